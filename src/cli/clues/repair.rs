//! `repair`: the fewest clues to drop so that a solution exists, and what each could be changed to.

use serde_json::{Value, json};

use super::puzzle::{clues, draw};
use crate::cli::report::{Report, STOPPED, counted};
use crate::problems::problem::{Format, Marks, Puzzle, Refusal, plain};
use crate::{Options, Outcome, Solver, clause};

pub(super) fn verdict(
    puzzle: &dyn Puzzle,
    most: Option<usize>,
    options: Options,
    format: Format,
    out: &mut Vec<u8>,
) -> Result<Outcome<()>, Refusal> {
    let solver = Solver::new(puzzle.model()).options(options.clone());
    let (assumed, most) = (puzzle.assumptions(), most.unwrap_or(usize::MAX));
    let outcome = solver.inquiry(&assumed)?.drop_clues(most)?;
    let found = outcome.so_far().as_ref();
    let solution = found.map(|relaxation| relaxation.solution());
    let changed = found.map_or(&[][..], |relaxation| relaxation.dropped());
    let second = solution.filter(|_| changed.is_empty() && puzzle.seeks_second()).map(|first| {
        let mut model = puzzle.model().clone();
        model.post(clause(puzzle.cells().iter().map(|&cell| cell.ne(first.value(cell)))));
        Solver::new(&model).options(options).assume(&assumed).solve()
    });
    let second = second.transpose()?;
    let has_several = second.as_ref().is_some_and(|second| second.so_far().is_some());
    let report = match found.map(|_| changed.len()) {
        Some(0) if has_several => {
            Report::new("valid", "this puzzle has several solutions as it is")
        }
        Some(0) => Report::new("valid", "this puzzle has a solution as it is"),
        Some(count) => {
            Report::new("repaired", format!("drop or change {}", counted(count, "clue")))
        }
        None if !outcome.is_complete() => Report::new("unknown", STOPPED),
        None if most < assumed.len() => {
            let most = counted(most, "clue");
            Report::new("unrepairable", format!("no change of at most {most} gives a solution"))
        }
        None => Report::new("unrepairable", "no change of clues gives a solution"),
    };
    let [old, new] = [None, solution].map(|solution| clues(puzzle, solution));
    let changes = changed.iter().map(|&clue| (&old[clue].0, &old[clue].1, &new[clue].1));
    let lines = (changes.clone())
        .map(|(name, from, to)| format!("change {name} from {} to {}", plain(from), plain(to)));
    let entries = changes.map(|(name, from, to)| json!({"clue": name, "from": from, "to": to}));
    let mut report = report.lines(lines).field("changes", Value::from_iter(entries));
    if has_several {
        report = report.field("several", true);
    }
    draw(report, puzzle, Marks { solution, changed, ..Marks::default() }, format, out)?;
    Ok(match second {
        Some(second) => second.after(outcome.stats()).map(drop),
        None => outcome.map(drop),
    })
}
