//! `generate`: givens that leave one solution, drawn until they are new.

use std::collections::{HashMap, HashSet};

use serde_json::json;

use super::puzzle::{self, cells_by_var};
use crate::cli::ending::{Cause, Ending};
use crate::cli::output::UNKNOWN;
use crate::cli::report::{Report, STOPPED, counted, json_of};
use crate::cli::subject::NO_BLANKS;
use crate::cli::task::Task;
use crate::problems::kit::picture::{Picture, SVG};
use crate::problems::kit::problem::{Format, Marks, Printed, Puzzle, write_line};
use crate::{Error, Generated, Inquiry, IntVar, Solver, Stats, Stop};

/// Where few givens are prized, a puzzle is the best of so many draws, or of those that fit in so many nodes.
const DRAWS: usize = 300;
const NODES: u64 = 150_000;

/// There seem to be no more puzzles after so many repeats in a row, and as many again for every 8 that were made.
const PATIENCE: usize = 200;

/// The cells that are given, with their values.
type Givens = Vec<(usize, i64)>;

struct Generator<'a> {
    puzzle: &'a dyn Puzzle,
    inquiry: Inquiry<'a>,
    cells: HashMap<IntVar, usize>,
    made: HashSet<Givens>,
    stats: Stats,
    stop: Option<Stop>,
}

struct Draw {
    givens: Givens,
    generated: Generated,
    is_minimal: bool,
}

pub(super) fn answer(task: &Task, puzzle: &dyn Puzzle) -> Result<(), Ending> {
    // The number of draws depends on their effort, which repeats only on one thread.
    let threads = if puzzle.prizes_few() { 1 } else { task.threads };
    let solver = Solver::new(puzzle.model()).options(task.options().threads(threads));
    let inquiry = solver.inquiry(&puzzle.assumptions())?;
    let cells = cells_by_var(puzzle);
    let (made, stats) = (HashSet::new(), Stats::default());
    let mut generator = Generator { puzzle, inquiry, cells, made, stats, stop: None };
    let (format, wanted, mut count) = (task.format(), task.request.flags.puzzles, 0);
    while count < wanted && generator.stop.is_none() {
        let Some(draw) = generator.next()? else { break };
        let mut text = Vec::new();
        write(puzzle, &draw, format, &mut text)?;
        task.spool.write(|out| {
            task.separate(count, out);
            out.append(&mut text);
        });
        count += 1;
    }
    let result = task.record(generator.stop, &generator.stats);
    match result {
        Err(Ending::Stopped(cause)) => mark_partial(task, cause, count),
        Ok(()) if count == 0 => task.print(&unsolvable(format)),
        Ok(()) if count < wanted => {
            let (found, repeats) =
                (counted(generator.made.len(), "different puzzle"), generator.patience());
            let why =
                format!("found only {found}, not {wanted}; {repeats} more draws gave no other");
            task.spool.note(format!("warning: {}", task.locate(why)));
        }
        _ => {}
    }
    result
}

impl Generator<'_> {
    /// A puzzle that was not made before, unless there is no solution, it is stopped, or it finds no other.
    fn next(&mut self) -> Result<Option<Draw>, Error> {
        let (mut best, nodes) = (None::<Draw>, self.stats.nodes);
        for draws in 1.. {
            let outcome = self.inquiry.generate()?;
            self.stats += *outcome.stats();
            self.stop = outcome.stop();
            let Some(generated) = outcome.into_so_far() else { break };
            let given = |var| (self.cells[var], generated.solution().value(*var));
            let givens: Givens = generated.givens().iter().map(given).collect();
            let is_minimal = self.stop.is_none();
            let is_better = |best: &Draw| is_minimal && givens.len() < best.givens.len();
            if !self.made.contains(&givens) && best.as_ref().is_none_or(is_better) {
                best = Some(Draw { givens, generated, is_minimal });
            }
            let is_done = match &best {
                // One given is the fewest, unless every draw has none.
                Some(best) if self.puzzle.prizes_few() && best.givens.len() > 1 => {
                    draws >= DRAWS || self.stats.nodes - nodes >= NODES
                }
                Some(_) => true,
                None => draws >= self.patience(),
            };
            if is_done || !is_minimal {
                break;
            }
        }
        self.made.extend(best.as_ref().map(|best| best.givens.clone()));
        Ok(best)
    }

    fn patience(&self) -> usize {
        PATIENCE * (1 + self.made.len() / 8)
    }
}

/// Appends whole lines, which read back as the puzzle.
fn write(draft: &dyn Puzzle, draw: &Draw, format: Format, out: &mut Vec<u8>) -> Printed {
    let puzzle = draft.with_givens(&draw.givens).ok_or(NO_BLANKS)?;
    let (kept, marks) = (draft.givens().len(), Marks::default());
    let count = match kept {
        0 => counted(draw.givens.len(), "given"),
        _ => format!("{} and {} more", counted(kept, "given"), draw.givens.len()),
    };
    let meaning = match (draw.is_minimal, kept) {
        _ if draw.givens.is_empty() => format!("one solution, from {count}"),
        (true, 0) => format!("one solution, from {count}, each needed"),
        (true, _) => format!("one solution, from {count}, each of the latter needed"),
        (false, _) => format!("one solution, from {count}; not minimal, as {STOPPED}"),
    };
    match format {
        Format::Text | Format::Own(SVG) => {
            puzzle::draw(Report::new("generated", meaning), &*puzzle, marks, format, out)?
        }
        Format::Own(_) => {
            puzzle.draw(&marks, format, out)?;
            if !draw.is_minimal {
                out.pop();
                write_line(out, " # not minimal");
            }
        }
        Format::Json | Format::Jsonl => {
            let givens = json_of(|out| puzzle.draw(&marks, format, out))?;
            let solution =
                json_of(|out| draft.write_solution(draw.generated.solution(), format, out))?;
            write_line(
                out,
                json!({"givens": givens, "solution": solution, "minimal": draw.is_minimal}),
            );
        }
    }
    Ok(())
}

fn unsolvable(format: Format) -> Vec<u8> {
    let mut out = Vec::new();
    match format {
        Format::Text => write_line(&mut out, "# none: there is no solution to make a puzzle of"),
        Format::Json | Format::Jsonl => write_line(&mut out, json!({"status": "none"})),
        Format::Own(SVG) => Picture::new("No solution", (0.0, 0.0)).write(&mut out),
        Format::Own(_) => write_line(&mut out, "no solution"),
    }
    out
}

/// Says that a puzzle is missing. One that is not minimal says so itself.
fn mark_partial(task: &Task, cause: Cause, count: u64) {
    let (goes_on, is_short) =
        (matches!(cause, Cause::InstanceLimit), count < task.request.flags.puzzles);
    task.print_stop(cause, |out| match task.format() {
        Format::Text if is_short => {
            task.separate(count, out);
            write_line(out, format_args!("# unknown: {STOPPED}"));
        }
        Format::Json | Format::Jsonl if is_short => write_line(out, UNKNOWN),
        Format::Own(own) if own != SVG && is_short && goes_on => {
            out.extend(task.placeholder().bytes())
        }
        _ => {}
    });
}
