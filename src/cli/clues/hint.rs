//! `hint`: a cell whose value is forced, and the clues and rules that force it.

use super::puzzle::{cells_by_var, clues, draw};
use crate::cli::ending::Ending;
use crate::cli::report::{Report, STOPPED};
use crate::cli::subject::NO_BLANKS;
use crate::cli::task::Task;
use crate::problems::kit::problem::{Marks, Puzzle, plain};
use crate::{Hint, Solver};

pub(super) fn answer(task: &Task, puzzle: &dyn Puzzle) -> Result<(), Ending> {
    // Values that the puzzle's own file has no room for.
    let answer = task.start_values()?;
    let cells = cells_by_var(puzzle);
    let more = answer.iter().filter_map(|(var, value)| Some((*cells.get(var)?, *value)));
    let puzzle = puzzle.with_givens(&more.collect::<Vec<_>>());
    let puzzle = &*puzzle.ok_or_else(|| Ending::refused(NO_BLANKS))?;

    let mut model = puzzle.model().clone();
    model.project(puzzle.cells());
    let mut inquiry = Solver::new(&model).options(task.options()).inquiry(&puzzle.assumptions())?;
    let outcome = inquiry.hint()?;
    let (clues, givens) = (clues(puzzle, None), puzzle.givens().len());
    let cite = |at: usize| {
        let (name, value) = clues.get(at)?;
        Some(if at < givens { format!("{name} = {}", plain(value)) } else { name.clone() })
    };
    // Rules first, since they say where to look.
    let names = |positions: &[usize]| -> Vec<String> {
        let rules = positions.iter().filter_map(|&at| inquiry.rule(at).map(String::from));
        rules.chain(positions.iter().filter_map(|&at| cite(at))).collect()
    };
    let minimal = |report: Report| {
        let is_minimal = outcome.is_complete();
        let warning = (!is_minimal).then(|| format!("not minimal: {STOPPED}, so fewer may do"));
        report.field("minimal", is_minimal).lines(warning)
    };
    let mut marks = Marks::default();
    let report = match outcome.so_far() {
        &Hint::Forced { var, value, ref reason } => {
            let (cell, because) = (cells_by_var(puzzle)[&var], names(reason));
            let why = match because.split_last() {
                None => "whatever the clues".into(),
                Some((only, [])) => format!("because of {only}"),
                Some((last, rest)) => format!("because of {} and {last}", rest.join(", ")),
            };
            (marks.hint, marks.because) = (Some((cell, value)), reason);
            let report = Report::new("hint", format!("{}, {why}", puzzle.statement(cell, value)))
                .field("variable", puzzle.cell_name(cell))
                .field("value", puzzle.spell(value));
            minimal(report.field("because", because))
        }
        Hint::Finished(solution) => {
            marks.solution = Some(solution);
            Report::new("finished", "no blank is left, and this is a solution")
        }
        Hint::Open => Report::new("open", "every blank can take more than one value"),
        Hint::Clash(clash) => {
            let meaning = match clash.len() {
                0 => "there is no solution, whatever the clues",
                1 => "there is no solution, since this cannot hold",
                _ => "there is no solution, since these clash",
            };
            marks.clash = &clash[..clash.partition_point(|&at| at < clues.len())];
            minimal(Report::new("none", meaning).names("clash", names(clash)))
        }
        _ => Report::new("unknown", STOPPED),
    };
    let mut text = Vec::new();
    draw(report, puzzle, marks, task.format(), &mut text)?;
    task.print_verdict(&text, task.record(outcome.stop(), outcome.stats()))
}
