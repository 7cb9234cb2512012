//! `hint`: a blank whose value is forced, and what forces it; or with `--all`, one after another to the end.

use std::collections::{HashMap, HashSet};

use super::cells::Cell;
use super::check::blame;
use super::frame::Frame;
use super::session::Session;
use crate::cli::ending::Ending;
use crate::cli::finding::{Finding, NamedClue, NamedStep, Path};
use crate::puzzle::{Given, Status};
use crate::{Hint, IntVar, Literal, Model, Pattern, SolvingPath, Step, Sum};

pub(super) fn answer(session: &mut Session, frame: &Frame) -> Result<Finding<'static>, Ending> {
    if !session.hides_rules() {
        return among_all(session, frame, &[]);
    }
    // These two verdicts are quicker to reach without the rules.
    let Some(solution) = session.solve(frame.model(), &frame.literals())? else {
        return Ok(Finding::Unsolvable(blame(session)?));
    };
    if frame.blanks().is_empty() && !session.task.request.flags.all_steps {
        return Ok(Finding::Finished(None));
    }
    let ruled = session.flatten_rules(true)?;
    match among_all(session, &ruled, &ruled.carry(&solution, frame))? {
        // A solution of that flattening cannot be printed by this one. Where the path finishes, the two agree.
        Finding::Path(path) => {
            Ok(Finding::Path(Path { solution: path.solution.and(Some(solution)), ..path }))
        }
        finding @ (Finding::Hint(_) | Finding::Open) => Ok(finding),
        _ => Err(session.missing()),
    }
}

/// A value that the model states outright is no news. It is no step of a path, and is the last resort of a hint.
/// `start` has the values of a solution, if one is known.
fn among_all(
    session: &mut Session,
    frame: &Frame,
    start: &[Literal],
) -> Result<Finding<'static>, Ending> {
    let (fixed, open): (Vec<_>, Vec<_>) =
        frame.blanks().into_iter().partition(|cell| frame.model().value(cell.var).is_some());
    if session.task.request.flags.all_steps {
        return Blanks::new(frame, &open, start).path(session);
    } else if open.is_empty() {
        return Blanks::new(frame, &fixed, start).hint(session);
    }
    match Blanks::new(frame, &open, start).hint(session)? {
        Finding::Open if !fixed.is_empty() => Blanks::new(frame, &fixed, start).hint(session),
        finding => Ok(finding),
    }
}

/// A frame's model, projected on some of its blanks.
struct Blanks<'a> {
    frame: &'a Frame<'a>,
    model: Model,
    start: &'a [Literal],
    /// The position in the schema of each projected variable.
    positions: HashMap<IntVar, usize>,
}

impl<'a> Blanks<'a> {
    fn new(frame: &'a Frame<'a>, blanks: &[Cell], start: &'a [Literal]) -> Self {
        let (mut model, mut vars) = (frame.model().clone(), Vec::new());
        let mut taken: HashSet<_> =
            frame.clues.iter().map(|clue| clue.literal.var.index()).collect();
        for &Cell { mut var, .. } in blanks {
            // Flattening may have made a blank the same variable as a given, or as another blank.
            if !taken.insert(var.index()) {
                let (min, max) = model.bounds(var);
                let copy = model.int_var(min..=max);
                model.post(Sum::from(copy).eq(var));
                var = copy;
            }
            vars.push(var);
        }
        model.project(&vars);
        let positions = vars.into_iter().zip(blanks.iter().map(|cell| cell.position)).collect();
        Self { frame, model, start, positions }
    }

    fn hint(&self, session: &mut Session) -> Result<Finding<'static>, Ending> {
        let mut inquiry = session.inquiry(&self.model, &self.frame.literals())?;
        let (SolvingPath { steps, end }, is_minimal) =
            session.so_far(|| inquiry.first_step(self.start))?;
        if let Some(step) = steps.first() {
            self.frame.confirm(1)?;
            return Ok(Finding::Hint(self.name(step, &[], is_minimal)));
        }
        Ok(match end {
            Hint::Open => Finding::Open,
            Hint::Finished(solution) => Finding::Finished(Some(solution)),
            Hint::Clash(clash) => {
                Finding::Unsolvable(self.frame.reason(&clash, session.is_complete()))
            }
            _ => return Err(session.missing()),
        })
    }

    fn path(&self, session: &mut Session) -> Result<Finding<'static>, Ending> {
        let mut inquiry = session.inquiry(&self.model, &self.frame.literals())?;
        let path = session.so_far(|| inquiry.path_from(self.start))?;
        let grade = session.is_complete().then(|| path.grade());
        let (status, solution) = match path.end {
            Hint::Clash(clash) => {
                return Ok(Finding::Unsolvable(self.frame.reason(&clash, session.is_complete())));
            }
            Hint::Finished(solution) => (Status::Finished, Some(solution)),
            Hint::Open => (Status::Open, None),
            _ => (Status::Unknown, None),
        };
        if !path.steps.is_empty() {
            self.frame.confirm(1)?;
        }
        let mut steps = Vec::new();
        for step in &path.steps {
            steps.push(self.name(step, &steps, false));
        }
        let filled =
            session.added.iter().copied().chain(steps.iter().map(|step| step.given)).collect();
        Ok(Finding::Path(Path { steps, status, grade, solution, filled }))
    }

    fn name(&self, step: &Step, earlier: &[NamedStep], is_minimal: bool) -> NamedStep {
        let (frame, cell) = (self.frame, self.positions[&step.var]);
        let first_step = frame.clues.len() + self.model.rules().len();
        let (stated, found) =
            step.reason.split_at(step.reason.partition_point(|&at| at < first_step));
        let mut reason = frame.reason(stated, is_minimal);
        for NamedStep { name, value, .. } in found.iter().map(|at| &earlier[at - first_step]) {
            reason.clues.push(NamedClue {
                name: name.clone(),
                value: value.clone(),
                is_given: true,
            });
        }
        let rule = match step.pattern {
            // A reason that was shortened may do without that rule.
            Pattern::LastPlace { rule: Some(rule), .. } if stated.contains(&rule) => {
                Some(self.model.rules()[rule - frame.clues.len()].clone())
            }
            _ => None,
        };
        NamedStep {
            given: Given { cell, value: step.value },
            name: frame.name(cell),
            value: frame.datum(cell, step.value),
            pattern: step.pattern,
            rule,
            reason,
        }
    }
}
