//! `svg`: a picture for each solution or finding. The output sets them on one sheet, with any lines
//! of text at its foot, and marks it if the run was stopped.

use super::writer::{Listed, Listing, Report, Writer};
use super::{Sketch, wording};
use crate::Solution;
use crate::cli::ending::Cause;
use crate::cli::finding::Finding;
use crate::cli::progress::Standing;
use crate::cli::task::Task;
use crate::puzzle::{Marks, Picture, Printed, Scene, Verb, write_line};

pub(super) struct Svg;

impl Writer for Svg {
    fn solution(&self, task: &Task, listed: &Listed<'_>, out: &mut Vec<u8>) -> Printed {
        let note = listed.standing.map(Standing::objective);
        solved(task, Some(listed.solution), note.as_slice()).write(out);
        Ok(())
    }

    fn close(&self, task: &Task, listing: &Listing, _is_exhausted: bool, out: &mut Vec<u8>) {
        if let Some(proof) = listing.proof {
            write_line(out, proof.sentence());
        }
        if listing.count == 0 {
            solved(task, None, &["no solution".into()]).write(out);
        }
    }

    fn interrupt(&self, _task: &Task, _listing: &Listing, _cause: Cause, _out: &mut Vec<u8>) {}

    fn report(&self, report: &Report<'_>, out: &mut Vec<u8>) -> Printed {
        let (instance, verb, finding) = (report.instance(), report.verb(), report.finding);
        // Under `generate` only a new puzzle is drawn, so that nothing else is taken for one.
        match finding {
            Finding::NothingToGenerate { has_solutions: false } => {
                Picture::new("No solution", (0.0, 0.0)).write(out)
            }
            Finding::NothingToGenerate { has_solutions: true } => {
                Picture::new(wording::lines(report).concat(), (0.0, 0.0)).write(out);
            }
            Finding::Unknown(_) if verb == Verb::Generate => {}
            _ => {
                let sketch = Sketch::of(report)?;
                let scene = sketch.scene(instance);
                match finding {
                    Finding::Judged(judgement) => judgement.picture(&scene).write(out),
                    _ => instance.picture(&scene).write(out),
                }
            }
        }
        Ok(())
    }
}

fn solved(task: &Task, solution: Option<&Solution>, notes: &[String]) -> Picture {
    let marks = Marks { solution, ..Marks::default() };
    task.instance.picture(&Scene::new(task.instance, Verb::Solve, marks, &[], notes))
}
