//! `repair`: the fewest clues to drop so that a solution exists, and what each could be changed to.

use serde_json::{Value, json};

use super::puzzle::{clues, draw};
use crate::cli::report::{Report, STOPPED, counted};
use crate::problems::kit::problem::{Format, Marks, Puzzle, Refusal, plain};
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
    let is_unproved = !changed.is_empty() && !outcome.is_complete();
    let report = match found.map(|_| changed.len()) {
        Some(0) if has_several => {
            Report::new("valid", "this puzzle has several solutions as it is")
        }
        Some(0) => Report::new("valid", "this puzzle has a solution as it is"),
        Some(count) => {
            let caveat =
                if is_unproved { format!("; {STOPPED}, so fewer may do") } else { "".into() };
            Report::new("repaired", format!("drop or change {}{caveat}", counted(count, "clue")))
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
    if is_unproved {
        report = report.field("optimal", false);
    }
    draw(report, puzzle, Marks { solution, changed, ..Marks::default() }, format, out)?;
    Ok(match second {
        Some(second) => second.after(outcome.stats()).map(drop),
        None => outcome.map(drop),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problems::kit::answer::Filled;
    use crate::problems::kit::input::InputError;
    use crate::problems::kit::problem::{Instance, Printed};
    use crate::{IntVar, Model, Solution};

    /// Every cell is given as 0.
    struct Zeros(Model, Vec<IntVar>);

    impl Instance for Zeros {
        fn model(&self) -> &Model {
            &self.0
        }

        fn start(&self, _: &Value) -> Result<Filled, InputError> {
            Ok(Filled::default())
        }

        fn write_solution(&self, solution: &Solution, _: Format, out: &mut Vec<u8>) -> Printed {
            Ok(serde_json::to_writer(out, &solution.values(&self.1))?)
        }

        fn puzzle(&self) -> Option<&dyn Puzzle> {
            Some(self)
        }
    }

    impl Puzzle for Zeros {
        fn cells(&self) -> &[IntVar] {
            &self.1
        }

        fn cell_name(&self, cell: usize) -> String {
            cell.to_string()
        }

        fn draw(&self, marks: &Marks, _: Format, out: &mut Vec<u8>) -> Printed {
            Ok(serde_json::to_writer(out, marks.changed)?)
        }

        fn givens(&self) -> Vec<(usize, i64)> {
            (0..self.1.len()).map(|cell| (cell, 0)).collect()
        }
    }

    #[test]
    fn a_stopped_repair_says_that_fewer_may_do() {
        // Two of every three cells must change, and proving it takes a failure for each three.
        let mut model = Model::new();
        let cells = model.int_vars(402, 0..=1);
        for three in cells.chunks(3) {
            (0..3).for_each(|at| model.post(clause([three[at].eq(1), three[(at + 1) % 3].eq(1)])));
        }
        let puzzle = Zeros(model, cells);
        let repair = |format| {
            let (options, mut out) = (Options::new().threads(1).failure_limit(4), Vec::new());
            assert!(!verdict(&puzzle, None, options, format, &mut out).unwrap().is_complete());
            String::from_utf8(out).unwrap()
        };
        let text = repair(Format::Text);
        assert!(text.contains(" clues; the search was stopped, so fewer may do\n"), "{text}");
        assert_eq!(repair(Format::Json).parse::<Value>().unwrap()["optimal"], false);
    }
}
