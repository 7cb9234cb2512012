//! `hint` for every puzzle with blanks: a place whose value is forced, and the clues and rules that force it.

use std::collections::HashMap;

use super::{Report, STOPPED};
use crate::problems::problem::{Blanks, Format, Refusal};
use crate::{Hint, IntVar, Options, Outcome, Solver};

/// `answer` holds values that the puzzle's own file has no room for.
pub(in crate::cli) fn answer(
    puzzle: &dyn Blanks,
    answer: &[(IntVar, i64)],
    options: Options,
    format: Format,
    out: &mut Vec<u8>,
) -> Result<Outcome<()>, Refusal> {
    let places = |puzzle: &dyn Blanks| -> HashMap<IntVar, usize> {
        puzzle.cells().iter().copied().zip(0..).collect()
    };
    let known = places(puzzle);
    let values = answer.iter().filter_map(|(var, value)| Some((*known.get(var)?, *value)));
    let puzzle = &*puzzle.with_values(&values.collect::<Vec<_>>());

    let (mut model, clues) = (puzzle.model().clone(), puzzle.clues());
    model.project(puzzle.cells());
    let mut inquiry = Solver::new(&model).options(options).inquiry(&clues)?;
    let outcome = inquiry.hint()?;
    let is_minimal = outcome.is_complete();
    // Rules first, since they say where to look.
    let names = |positions: &[usize]| -> Vec<String> {
        let rules = positions.iter().filter_map(|&at| inquiry.rule(at).map(String::from));
        let cited = positions.iter().filter(|&&at| at < clues.len());
        rules.chain(cited.map(|&clue| puzzle.citation(clue))).collect()
    };
    let mut report = Report::new("unknown", STOPPED);
    match outcome.so_far() {
        &Hint::Forced(var, value, ref reason) => {
            let (place, because) = (places(puzzle)[&var], names(reason));
            let why = match because.split_last() {
                None => "whatever the clues".into(),
                Some((only, [])) => format!("because of {only}"),
                Some((last, rest)) => format!("because of {} and {last}", rest.join(", ")),
            };
            report = Report::new("hint", &format!("{}, {why}", puzzle.statement(place, value)));
            (report.marks.hint, report.marks.because) = (Some((place, value)), reason);
            let (variable, value) = puzzle.place(place, value);
            report.fields = vec![
                ("variable", variable.into()),
                ("value", value),
                ("because", because.into()),
                ("minimal", is_minimal.into()),
            ];
        }
        Hint::Finished(solution) => {
            report = Report::new("finished", "no blank is left, and this is a solution");
            report.marks.solution = Some(solution);
        }
        Hint::Open => report = Report::new("open", "every blank can take more than one value"),
        Hint::Clash(clash) => {
            let meaning = match clash.len() {
                0 => "there is no solution, whatever the clues",
                1 => "there is no solution, since this cannot hold",
                _ => "there is no solution, since these clash",
            };
            report = Report::new("none", meaning);
            report.details = names(clash);
            report.marks.clash = &clash[..clash.partition_point(|&at| at < clues.len())];
            report.fields = vec![("clash", names(clash).into()), ("minimal", is_minimal.into())];
        }
        _ => {}
    }
    if !is_minimal && !report.fields.is_empty() {
        report.details.push(format!("not minimal: {STOPPED}, so fewer may do"));
    }
    report.write(puzzle, format, out)?;
    Ok(outcome.map(drop))
}
