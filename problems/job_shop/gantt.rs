//! A schedule as a Gantt chart: a lane for each machine, and a colour for each job.

use ferz::puzzle::{Anchor, Color, Picture};

use super::read::Shop;

const LEFT: f64 = 36.0;
const LANE: f64 = 32.0;
const BAR: f64 = 24.0;
const TEXT: f64 = 12.0;

pub(super) fn chart(shop: &Shop, starts: &[i64], makespan: i64) -> Picture {
    let jobs = starts.len() / shop.machines;
    let width = (40.0 * jobs.max(shop.machines) as f64).clamp(900.0, 4000.0);
    let bottom = LANE * shop.machines as f64;
    let x = |time: i64| LEFT + width * time as f64 / makespan.max(1) as f64;
    let name = shop.name.as_deref().unwrap_or("Job shop");
    let size = (LEFT + width + 20.0, bottom + 24.0);
    let mut picture = Picture::new(format!("{name:.80}: makespan {makespan}"), size);
    picture.note("A lane for each machine. Bars carry the number of their job, from 1.");

    let steps = (0..18).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_i64.pow(power)));
    let step = steps.into_iter().find(|step| makespan / step < 12).unwrap_or(makespan);
    for time in (0..=makespan / step).map(|tick| tick * step) {
        picture.line((x(time), 0.0), (x(time), bottom), 1.0, Color::RULE);
        picture.label((x(time), bottom + TEXT), time, TEXT, Anchor::Middle, Color::MUTED);
    }
    let middle = |machine: usize| LANE * (machine as f64 + 0.5);
    for machine in 0..shop.machines {
        let at = (LEFT - 8.0, middle(machine));
        picture.label(at, format!("M{machine}"), TEXT, Anchor::End, Color::MUTED);
    }
    for (at, (operation, &start)) in shop.operations.iter().zip(starts).enumerate() {
        let (job, y) = (at / shop.machines, middle(operation.machine));
        let (from, to) = (x(start), x(start + operation.duration));
        // A sliver of paper keeps neighbours of one colour apart.
        let size = ((to - from - 1.0).max(1.0), BAR);
        picture.rectangle((from, y - BAR / 2.0), size, Color::series(job));
        let label = (job + 1).to_string();
        if size.0 >= 0.6 * TEXT * label.len() as f64 {
            picture.label((from + size.0 / 2.0, y), label, TEXT, Anchor::Middle, Color::INK);
        }
    }
    picture.line((x(makespan), 0.0), (x(makespan), bottom), 1.5, Color::INK);
    picture
}
