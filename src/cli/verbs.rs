//! The verbs, for one instance of any problem.

use super::ending::{Ending, Tally};
use super::inquiry;
use super::subject::Subject;
use super::task::Task;
use super::{clues, count, solve};
use crate::Outcome;
use crate::problems::problem::{Blanks, NO_BLANKS, Verb};

pub(super) fn answer(task: &Task, tally: &mut Tally) -> Result<(), Ending> {
    match task.request.question.verb {
        Verb::Solve => solve::answer(task, tally),
        Verb::Count => count::answer(task, tally),
        _ if matches!(task.request.subject, Subject::Model(_)) => inquiry::answer(task, tally),
        Verb::Check => check(task, tally),
        Verb::Repair => repair(task, tally),
        Verb::Hint => hint(task, tally),
        Verb::Generate => clues::generate::answer(task, blanks(task)?, tally),
    }
}

fn blanks<'a>(task: &Task<'a>) -> Result<&'a dyn Blanks, Ending> {
    task.instance.blanks().ok_or_else(|| task.refuse(NO_BLANKS))
}

fn hint(task: &Task, tally: &mut Tally) -> Result<(), Ending> {
    let answer = task.request.start.as_ref().map(|answer| answer.values(task)).transpose()?;
    let (answer, mut text) = (answer.unwrap_or_default(), Vec::new());
    let outcome =
        clues::hint::answer(blanks(task)?, &answer, task.options(), task.format(), &mut text);
    report(task, &text, &outcome.map_err(|error| task.refuse(error))?, tally)
}

fn check(task: &Task, tally: &mut Tally) -> Result<(), Ending> {
    let (options, format, mut text) = (task.options(), task.format(), Vec::new());
    let outcome = match task.instance.puzzle() {
        Some(puzzle) => clues::check(puzzle, options, format, &mut text),
        None => task.instance.check(options, format, &mut text),
    };
    let outcome = outcome.map_err(|error| task.refuse(error))?;
    tally.some_did_not_pass |= !outcome.so_far();
    report(task, &text, &outcome, tally)
}

fn repair(task: &Task, tally: &mut Tally) -> Result<(), Ending> {
    let (options, format, mut text) = (task.options(), task.format(), Vec::new());
    let moves = task.request.moves;
    let outcome = match task.instance.puzzle() {
        Some(puzzle) => clues::repair(puzzle, moves, options, format, &mut text),
        None => task.instance.repair(moves, options, format, &mut text),
    };
    let outcome = outcome.map_err(|error| task.refuse(error))?;
    report(task, &text, &outcome, tally)
}

/// Prints a verdict, which says itself if its search was stopped.
fn report<T>(
    task: &Task,
    text: &[u8],
    outcome: &Outcome<T>,
    tally: &mut Tally,
) -> Result<(), Ending> {
    let result = task.account(outcome.stop(), outcome.stats(), tally);
    match result {
        Ok(()) => task.print(text),
        Err(Ending::Stopped(cause)) if !text.is_empty() => task.print_stop(cause, |out| {
            task.separate(0, out);
            out.extend_from_slice(text);
        }),
        Err(_) => {}
    }
    result
}
