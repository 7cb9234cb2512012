//! `check`, `repair`, `hint` and `generate` for every built-in [`Puzzle`], which supplies the names
//! and the drawing. Every line of text added here starts with `# `.

mod check;
mod generate;
mod hint;
mod puzzle;
mod repair;

use super::ending::Ending;
use super::subject::NO_BLANKS;
use super::task::Task;
use crate::problems::kit::problem::{Puzzle, Verb};

pub(super) fn answer(task: &Task) -> Result<(), Ending> {
    let puzzle = task.instance.puzzle().ok_or_else(|| Ending::refused(NO_BLANKS))?;
    let verb = task.request.question.verb;
    // A stopped search may hold a verdict, and a large one takes a while to wind down.
    task.spool.set_pending(true);
    let answered = match verb {
        Verb::Hint => hint::answer(task, puzzle),
        Verb::Generate => generate::answer(task, puzzle),
        verb => judge(task, puzzle, verb),
    };
    task.spool.set_pending(false);
    answered
}

/// `check` or `repair`: the puzzle's own if it has one, or else that on its clues.
fn judge(task: &Task, puzzle: &dyn Puzzle, verb: Verb) -> Result<(), Ending> {
    let (moves, options, format) = (task.request.flags.moves, task.options(), task.format());
    let mut text = Vec::new();
    let outcome = match puzzle.verdict(verb, moves, options.clone(), format, &mut text)? {
        Some(outcome) => outcome,
        None if verb == Verb::Check => check::verdict(puzzle, options, format, &mut text)?,
        None => repair::verdict(puzzle, moves, options, format, &mut text)?.map(|()| true),
    };
    task.totals.borrow_mut().some_did_not_pass |= !outcome.so_far();
    task.print_verdict(&text, task.record(outcome.stop(), outcome.stats()))
}
