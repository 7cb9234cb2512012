//! `generate` for every puzzle with blanks: givens that leave one solution, drawn until they are new.

use std::collections::{HashMap, HashSet};

use super::{Report, STOPPED, counted};
use crate::cli::ending::{Cause, Ending};
use crate::cli::output::UNKNOWN;
use crate::cli::task::Task;
use crate::problems::picture::{Picture, SVG};
use crate::problems::problem::{Blanks, Format, Marks, Refusal, write_line};
use crate::{Error, Generated, Inquiry, IntVar, Solver, Stats, Stop};

/// Where few givens are prized, a puzzle is the best of so many draws, or of those that fit in so many nodes.
const DRAWS: usize = 300;
const NODES: u64 = 150_000;

/// There seem to be no more puzzles after so many repeats in a row, and as many again for every 8 that were made.
const PATIENCE: usize = 200;

/// The places that are given, with their values.
type Givens = Vec<(usize, i64)>;

struct Setter<'a> {
    puzzle: &'a dyn Blanks,
    inquiry: Inquiry<'a>,
    places: HashMap<IntVar, usize>,
    made: HashSet<Givens>,
    stats: Stats,
    stop: Option<Stop>,
}

struct Draw {
    givens: Givens,
    generated: Generated,
    is_minimal: bool,
}

pub(in crate::cli) fn answer(task: &Task, puzzle: &dyn Blanks) -> Result<(), Ending> {
    // The number of draws depends on their effort, which repeats only on one thread.
    let threads = if puzzle.prizes_few() { 1 } else { task.threads };
    let solver = Solver::new(puzzle.model()).options(task.options().threads(threads));
    let inquiry = solver.inquiry(&puzzle.clues())?;
    let places = puzzle.cells().iter().copied().zip(0..).collect();
    let (made, stats) = (HashSet::new(), Stats::default());
    let mut setter = Setter { puzzle, inquiry, places, made, stats, stop: None };
    let (format, wanted, mut count) = (task.format(), task.request.puzzles, 0);
    // A puzzle that is not yet minimal is still worth waiting for.
    task.spool.hold(true);
    while count < wanted && setter.stop.is_none() {
        let Some(draw) = setter.next()? else { break };
        let mut text = Vec::new();
        write(puzzle, &draw, format, &mut text)?;
        task.spool.write(|out| {
            task.separate(count, out);
            out.append(&mut text);
        });
        count += 1;
    }
    let result = task.record(setter.stop, &setter.stats);
    match result {
        Err(Ending::Stopped(cause)) => mark_partial(task, cause, count),
        Ok(()) if count == 0 => task.print(&unsolvable(format)),
        Ok(()) if count < wanted => {
            let (found, repeats) =
                (counted(setter.made.len(), "different puzzle"), setter.patience());
            let why =
                format!("found only {found}, not {wanted}; {repeats} more draws gave no other");
            task.spool.note(format!("warning: {}", task.locate(why)));
        }
        _ => {}
    }
    task.spool.hold(false);
    result
}

impl Setter<'_> {
    /// A puzzle that was not made before, unless there is no solution, it is stopped, or it finds no other.
    fn next(&mut self) -> Result<Option<Draw>, Error> {
        let (mut best, nodes) = (None::<Draw>, self.stats.nodes);
        for draws in 1.. {
            let outcome = self.inquiry.generate()?;
            self.stats += *outcome.stats();
            self.stop = outcome.stop();
            let Some(generated) = outcome.into_so_far() else { break };
            let given = |var| (self.places[var], generated.solution().value(*var));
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
fn write(
    draft: &dyn Blanks,
    draw: &Draw,
    format: Format,
    out: &mut Vec<u8>,
) -> Result<(), Refusal> {
    let (puzzle, kept) = (draft.with_values(&draw.givens), draft.clues().len());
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
            Report::new("generated", &meaning).write(&*puzzle, format, out)?
        }
        Format::Own(_) => {
            puzzle.draw(&Marks::default(), format, out)?;
            if !draw.is_minimal {
                out.pop();
                write_line(out, " # not minimal");
            }
        }
        Format::Json | Format::Jsonl => {
            out.extend(br#"{"givens":"#);
            puzzle.draw(&Marks::default(), format, out)?;
            out.extend(br#","solution":"#);
            draft.write_solution(draw.generated.solution(), format, out)?;
            write_line(out, format_args!(r#","minimal":{}}}"#, draw.is_minimal));
        }
    }
    Ok(())
}

fn unsolvable(format: Format) -> Vec<u8> {
    let mut out = Vec::new();
    match format {
        Format::Text => write_line(&mut out, "# none: there is no solution to make a puzzle of"),
        Format::Json | Format::Jsonl => write_line(&mut out, r#"{"status":"none"}"#),
        Format::Own(SVG) => Picture::new("No solution", (0.0, 0.0)).write(&mut out),
        Format::Own(_) => write_line(&mut out, "no solution"),
    }
    out
}

/// Says that a puzzle is missing. One that is not minimal says so itself.
fn mark_partial(task: &Task, cause: Cause, count: u64) {
    let (goes_on, is_short) = (matches!(cause, Cause::InstanceLimit), count < task.request.puzzles);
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
