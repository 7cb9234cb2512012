//! Job shops: each job visits machines in its own order, and the last is to end as early as it can.

mod model;
mod read;

use ferz::puzzle::{
    Color, Gantt, Instance, Picture, Printed, Problem, Scene, Verb, legible, located, write_line,
};
use ferz::{Model, Solution};

use model::Schedule;
use read::Shop;

pub(super) const PROBLEM: Problem =
    Problem::new("job-shop", "schedule jobs on machines with the shortest makespan", |lines, _| {
        located(read::shops(lines), |shop| JobShopInstance { schedule: Schedule::new(&shop), shop })
    })
    .expects(|_| "a file of shops in OR-Library's or Taillard's form")
    .verbs(&[Verb::Solve]);

struct JobShopInstance {
    shop: Shop,
    schedule: Schedule,
}

impl Instance for JobShopInstance {
    fn model(&self) -> &Model {
        &self.schedule.model
    }

    /// Two operations of length 0 can share a start in either order, which is one schedule.
    fn with_all_optima(&self, _optimum: i64, _up_to_symmetry: bool) -> Option<Box<dyn Instance>> {
        let mut schedule = Schedule::new(&self.shop);
        schedule.model.project(&schedule.starts);
        Some(Box::new(Self { shop: self.shop.clone(), schedule }))
    }

    fn footprint(&self) -> usize {
        256 * self.shop.operations.len().pow(2) / self.shop.machines
    }

    fn write_text(&self, solution: &Solution, out: &mut Vec<u8>) -> Printed {
        if let Some(name) = &self.shop.name {
            write_line(out, format_args!("# instance {}", legible(name)));
        }
        let width = solution.value(self.schedule.makespan).to_string().len();
        for job in solution.values(&self.schedule.starts).chunks(self.shop.machines) {
            let job: Vec<_> = job.iter().map(|start| format!("{start:width$}")).collect();
            write_line(out, job.join(" "));
        }
        Ok(())
    }

    fn picture(&self, scene: &Scene<'_>) -> Picture {
        let Some(solution) = scene.marks().solution else { return scene.grids() };
        let Shop { name, machines, operations } = &self.shop;
        let mut chart = Gantt::new((0..*machines).map(|machine| format!("M{machine}")));
        for (at, (operation, &start)) in operations.iter().zip(&self.schedule.starts).enumerate() {
            let (job, start) = (at / machines, solution.value(start));
            chart.bar(
                operation.machine,
                start..start + operation.duration,
                job + 1,
                Color::series(job),
            );
        }
        let (name, makespan) =
            (name.as_deref().unwrap_or("Job shop"), solution.value(self.schedule.makespan));
        let mut picture = Picture::new(format!("{name:.80}: makespan {makespan}"), chart.size());
        picture.note("A lane for each machine. Bars carry the number of their job, from 1.");
        chart.draw(&mut picture, (0.0, 0.0));
        picture
    }
}
