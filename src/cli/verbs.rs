//! The verbs, for one instance of any problem.

use super::ending::Ending;
use super::inquiry;
use super::subject::Subject;
use super::task::Task;
use super::{clues, count, solve};
use crate::problems::problem::{Blanks, NO_BLANKS, Verb};

pub(super) fn answer(task: &Task) -> Result<(), Ending> {
    match task.request.question.verb {
        Verb::Solve => solve::answer(task),
        Verb::Count => count::answer(task),
        _ if matches!(task.request.subject, Subject::Model(_)) => inquiry::answer(task),
        Verb::Check => check(task),
        Verb::Repair => repair(task),
        Verb::Hint => hint(task),
        Verb::Generate => clues::generate::answer(task, blanks(task)?),
    }
}

fn blanks<'a>(task: &Task<'a>) -> Result<&'a dyn Blanks, Ending> {
    task.instance.blanks().ok_or_else(|| Ending::refused(NO_BLANKS))
}

fn hint(task: &Task) -> Result<(), Ending> {
    let answer = task.request.start.as_ref().map(|answer| answer.values(task)).transpose()?;
    let (answer, mut text) = (answer.unwrap_or_default(), Vec::new());
    let outcome =
        clues::hint::answer(blanks(task)?, &answer, task.options(), task.format(), &mut text);
    let outcome = outcome?;
    task.print_verdict(&text, task.record(outcome.stop(), outcome.stats()))
}

fn check(task: &Task) -> Result<(), Ending> {
    let (options, format, mut text) = (task.options(), task.format(), Vec::new());
    let outcome = match task.instance.puzzle() {
        Some(puzzle) => clues::check(puzzle, options, format, &mut text),
        None => task.instance.check(options, format, &mut text),
    };
    let outcome = outcome?;
    task.totals.borrow_mut().some_did_not_pass |= !outcome.so_far();
    task.print_verdict(&text, task.record(outcome.stop(), outcome.stats()))
}

fn repair(task: &Task) -> Result<(), Ending> {
    let (options, format, mut text) = (task.options(), task.format(), Vec::new());
    let moves = task.request.moves;
    let outcome = match task.instance.puzzle() {
        Some(puzzle) => clues::repair(puzzle, moves, options, format, &mut text),
        None => task.instance.repair(moves, options, format, &mut text),
    };
    let outcome = outcome?;
    task.print_verdict(&text, task.record(outcome.stop(), outcome.stats()))
}
