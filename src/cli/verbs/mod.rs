//! The verbs, each written once for puzzles and users' models.
//!
//! [`solve`] hands each solution to a writer as it comes. The other four here ask their questions of a
//! [`Frame`], which is a model with its blanks and clues, and give a [`Finding`] for a writer to print.
//! The [`Session`] runs their searches under the command's limits.

mod cells;
mod check;
mod focus;
mod frame;
mod generate;
mod hint;
mod judge;
mod repair;
mod session;
mod solve;
#[cfg(test)]
mod tests;

pub(super) use self::cells::projected;
pub(super) use self::focus::Focus;
use self::frame::Frame;
use self::session::Session;
use super::count;
use super::ending::Ending;
use super::finding::Finding;
use super::subject::lacking;
use super::task::Task;
use crate::puzzle::{Status, Verb};

pub(super) fn answer(task: &Task) -> Result<(), Ending> {
    match task.request.question.verb {
        verb @ (Verb::Solve | Verb::Count) => {
            let model = projected(task.instance, &task.request.flags)?;
            let task = &Task { model: &model, ..*task };
            if verb == Verb::Solve { solve::answer(task) } else { count::answer(task) }
        }
        verb => {
            let answered = inquire(task, verb);
            task.spool.set_pending(false);
            answered
        }
    }
}

fn inquire(task: &Task, verb: Verb) -> Result<(), Ending> {
    let mut session = Session::new(task)?;
    let finding = match find(&mut session, verb) {
        Err(Ending::Stopped(cause)) => {
            session.stop = Some(cause);
            Some(Finding::Unknown(cause))
        }
        found => found?,
    };
    if verb == Verb::Check && session.is_complete() {
        let passes = finding.as_ref().and_then(Finding::status).is_some_and(Status::passes);
        task.totals.borrow_mut().some_did_not_pass |= !passes;
    }
    session.conclude(finding.as_ref())
}

/// The verdict that is left to print. `generate` prints its puzzles as it makes them.
fn find<'a>(session: &mut Session<'a>, verb: Verb) -> Result<Option<Finding<'a>>, Ending> {
    let task = session.task;
    if let Some(puzzle) = task.instance.puzzle() {
        task.spool.set_pending(true);
        if let Some(outcome) = puzzle.judge(verb, task.request.flags.moves, task.options())? {
            if task.request.flags.priorities.are_given() {
                return Err(Ending::refused(
                    "--keep and --weight are for clues and rules, and this repair moves pieces",
                ));
            }
            return Ok(Some(Finding::Judged(session.record(outcome)?)));
        }
    } else if !task.request.subject.is_model() {
        return Err(Ending::refused(format_args!("cannot {}: {}", verb.name(), lacking(verb))));
    }
    let frame: Frame<'a> = session.frame()?;
    match verb {
        Verb::Check if task.request.start.is_some() => judge::answer(session, &frame).map(Some),
        Verb::Check => check::answer(session, &frame).map(Some),
        Verb::Repair => repair::answer(session, &frame).map(Some),
        Verb::Hint => hint::answer(session, &frame).map(Some),
        _ => generate::answer(session, &frame),
    }
}
