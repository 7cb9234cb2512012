//! Job shops: each job visits machines in its own order, and the last is to end as early as it can.

mod gantt;
mod model;
mod read;

use ferz::{IntVar, Model, Solution};
use serde_json::{Value, json};

use crate::problems::kit::answer::{Filled, Form};
use crate::problems::kit::input::InputError;
use crate::problems::kit::picture::{SVG, legible};
use crate::problems::kit::problem::{
    Format, Instance, Printed, Problem, Verb, located, write_line,
};
use model::Schedule;
use read::Shop;

pub(super) const PROBLEM: Problem = Problem {
    name: "job-shop",
    summary: "schedule jobs on machines with the shortest makespan",
    expects: |_| "a file of shops in OR-Library's or Taillard's form",
    verbs: &[Verb::Solve],
    read: |lines, _| {
        located(read::shops(lines), |shop| JobShopInstance { schedule: Schedule::new(&shop), shop })
    },
    own_formats: |verb| if verb == Verb::Solve { &[SVG] } else { &[] },
    ..Problem::DEFAULT
};

struct JobShopInstance {
    shop: Shop,
    schedule: Schedule,
}

impl Instance for JobShopInstance {
    fn model(&self) -> &Model {
        &self.schedule.model
    }

    fn objective(&self) -> Option<IntVar> {
        Some(self.schedule.makespan)
    }

    /// Two operations of length 0 can share a start in either order, which is one schedule.
    fn with_all_optima(&self, _optimum: i64, _up_to_symmetry: bool) -> Option<Box<dyn Instance>> {
        let mut schedule = Schedule::new(&self.shop);
        schedule.model.project(&schedule.starts);
        Some(Box::new(Self { shop: self.shop.clone(), schedule }))
    }

    fn variables(&self) -> Vec<(String, IntVar)> {
        let name = |at: usize| {
            format!("start[{},{}]", at / self.shop.machines + 1, at % self.shop.machines + 1)
        };
        (0..).map(name).zip(self.schedule.starts.iter().copied()).collect()
    }

    fn start(&self, answer: &Value) -> Result<Filled, InputError> {
        let sizes = [self.shop.operations.len() / self.shop.machines, self.shop.machines];
        Form::array("starts", &sizes, self.schedule.starts.iter().copied()).fill(answer)
    }

    fn footprint(&self) -> usize {
        256 * self.shop.operations.len().pow(2) / self.shop.machines
    }

    fn write_solution(&self, solution: &Solution, format: Format, out: &mut Vec<u8>) -> Printed {
        let starts = solution.values(&self.schedule.starts);
        let jobs: Vec<_> = starts.chunks(self.shop.machines).collect();
        let makespan = solution.value(self.schedule.makespan);
        match format {
            Format::Text => {
                if let Some(name) = &self.shop.name {
                    write_line(out, format_args!("# instance {}", legible(name)));
                }
                let width = makespan.to_string().len();
                for job in jobs {
                    let job: Vec<_> = job.iter().map(|start| format!("{start:width$}")).collect();
                    write_line(out, job.join(" "));
                }
            }
            Format::Own(_) => gantt::chart(&self.shop, &starts, makespan).write(out),
            _ => serde_json::to_writer(out, &json!({ "starts": jobs }))?,
        }
        Ok(())
    }
}
