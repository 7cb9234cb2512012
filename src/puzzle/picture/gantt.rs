//! A schedule as a Gantt chart.

use std::fmt::Display;
use std::ops::Range;

use super::{Anchor, Color, Picture, Point, breadth, legible};

const LANE: f64 = 32.0;
const BAR: f64 = 24.0;
const TEXT: f64 = 12.0;
/// The room beside the names of the lanes, and after the last time.
const GAP: f64 = 8.0;
const RIGHT: f64 = 20.0;

/// Bars in named lanes, along an axis of time that reaches from 0 to the last of them.
pub struct Gantt {
    lanes: Vec<String>,
    bars: Vec<Bar>,
}

struct Bar {
    lane: usize,
    times: Range<i64>,
    label: String,
    color: Color,
}

impl Gantt {
    /// A chart with these lanes, from the top, and no bars.
    pub fn new(lanes: impl IntoIterator<Item = impl Display>) -> Self {
        Self { lanes: lanes.into_iter().map(legible).collect(), bars: Vec::new() }
    }

    /// Adds a bar to the lane at a position. Its label is drawn if it fits.
    pub fn bar(&mut self, lane: usize, times: Range<i64>, label: impl Display, color: Color) {
        self.bars.push(Bar { lane, times, label: legible(label), color });
    }

    /// Its width and its height.
    pub fn size(&self) -> Point {
        (self.left() + self.axis() + RIGHT, LANE * self.lanes.len() as f64 + 2.0 * TEXT)
    }

    fn left(&self) -> f64 {
        self.lanes.iter().map(|lane| breadth(lane, TEXT)).fold(0.0, f64::max).ceil() + GAP
    }

    /// The length of the axis grows with the bars that a lane has to hold.
    fn axis(&self) -> f64 {
        (40.0 * (self.bars.len() / self.lanes.len().max(1)) as f64).clamp(900.0, 4000.0)
    }

    /// Draws it, given its top left corner.
    pub fn draw(&self, picture: &mut Picture, (left, top): Point) {
        let first = self.bars.iter().map(|bar| i128::from(bar.times.start)).fold(0, i128::min);
        let last = self.bars.iter().map(|bar| i128::from(bar.times.end)).fold(0, i128::max);
        let (left, axis, bottom) =
            (left + self.left(), self.axis(), top + LANE * self.lanes.len() as f64);
        let x = |time: i128| left + axis * (time - first) as f64 / (last - first).max(1) as f64;
        let mut steps = (0..20).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_i128.pow(power)));
        let step = steps.find(|step| (last - first) / step < 12).unwrap_or(last - first);
        for time in (first / step..=last / step).map(|tick| tick * step) {
            picture.line((x(time), top), (x(time), bottom), 1.0, Color::RULE);
            picture.label((x(time), bottom + TEXT), time, TEXT, Anchor::Middle, Color::MUTED);
        }
        let middle = |lane: usize| top + LANE * (lane as f64 + 0.5);
        for (lane, name) in self.lanes.iter().enumerate() {
            picture.label((left - GAP, middle(lane)), name, TEXT, Anchor::End, Color::MUTED);
        }
        for Bar { lane, times, label, color } in &self.bars {
            let (from, to, y) = (x(times.start.into()), x(times.end.into()), middle(*lane));
            // A sliver of paper keeps neighbours of one colour apart.
            let size = ((to - from - 1.0).max(1.0), BAR);
            picture.rectangle((from, y - BAR / 2.0), size, *color);
            if !label.is_empty() && size.0 >= breadth(label, TEXT) {
                picture.label((from + size.0 / 2.0, y), label, TEXT, Anchor::Middle, Color::INK);
            }
        }
        picture.line((x(last), top), (x(last), bottom), 1.5, Color::INK);
    }
}
