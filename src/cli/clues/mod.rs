//! `check` and `repair` for every puzzle that is a model and some clues, and the report that
//! they share with [`hint`] and [`generate`].
//!
//! A [`Puzzle`] supplies the names and the drawing. Every line of text added here starts with `# `.

pub(super) mod generate;
pub(super) mod hint;

use serde_json::{Value, json};

use crate::problems::problem::{Format, Marks, Puzzle, Refusal, plain, write_line};
use crate::{Diagnosis, Options, Outcome, Solution, Solver, clause};

/// The most differences that text names. JSON has them all.
const MAX_DIFFERENCES_NAMED: usize = 20;

/// Says whether the puzzle has no solution, one or several, and passes it if it has one.
pub(super) fn check(
    puzzle: &dyn Puzzle,
    options: Options,
    format: Format,
    out: &mut Vec<u8>,
) -> Result<Outcome<bool>, Refusal> {
    let solver = Solver::new(puzzle.model()).options(options);
    let outcome = solver.diagnose(&puzzle.clues())?;
    let mut report = Report::new("unknown", STOPPED);
    match outcome.so_far() {
        Diagnosis::Unique(solution) => {
            report = Report::new("unique", "this puzzle has exactly one solution");
            report.marks.solution = Some(solution);
        }
        Diagnosis::Several(first, second) => report = several(puzzle, first, second),
        Diagnosis::Clash(clash) => report = none(puzzle, clash, outcome.is_complete()),
        _ => {}
    }
    report.write(puzzle, format, out)?;
    Ok(outcome.map(|diagnosis| matches!(diagnosis, Diagnosis::Unique(_))))
}

fn several<'a>(puzzle: &dyn Puzzle, first: &'a Solution, second: &'a Solution) -> Report<'a> {
    let differences: Vec<_> = (puzzle.places(first).into_iter())
        .zip(puzzle.places(second))
        .filter(|(one, other)| one != other)
        .map(|((place, one), (_, other))| (place, one, other))
        .collect();
    let count = differences.len();
    let meaning = format!("two solutions differ in {}", counted(count, "place"));
    let mut report = Report::new("several", &meaning);
    (report.marks.solution, report.marks.other) = (Some(first), Some(second));
    for (place, one, other) in differences.iter().take(MAX_DIFFERENCES_NAMED) {
        let detail = format!("{place} is {} or {}", plain(one), plain(other));
        report.details.push(detail);
    }
    if count > MAX_DIFFERENCES_NAMED {
        let more = count - MAX_DIFFERENCES_NAMED;
        report.details.push(format!("and {more} more"));
    }
    let entry = |(place, one, other)| json!({"place": place, "values": [one, other]});
    report.fields = vec![("differences", differences.into_iter().map(entry).collect())];
    report
}

fn none<'a>(puzzle: &dyn Puzzle, clash: &'a [usize], is_minimal: bool) -> Report<'a> {
    let meaning = match (clash.len(), is_minimal) {
        (0, _) => "there is no solution, whatever the clues".into(),
        (1, _) => "this clue cannot hold".into(),
        (count, true) => format!("these {count} clues clash, and each is needed"),
        (count, false) => format!("these {count} clues clash; {STOPPED}, so fewer may"),
    };
    let mut report = Report::new("none", &meaning);
    report.marks.clash = clash;
    let mut names = Vec::new();
    for &clue in clash {
        let (name, value) = (puzzle.clue_name(clue), puzzle.clue_value(clue, None));
        report.details.push(format!("{name} is {}", plain(&value)));
        names.push(name);
    }
    report.fields = vec![("clash", names.into()), ("minimal", is_minimal.into())];
    report
}

/// Names the fewest clues to drop so that a solution exists, and what each could be changed to.
pub(super) fn repair(
    puzzle: &dyn Puzzle,
    most: Option<usize>,
    options: Options,
    format: Format,
    out: &mut Vec<u8>,
) -> Result<Outcome<()>, Refusal> {
    let solver = Solver::new(puzzle.model()).options(options.clone());
    let (clues, most) = (puzzle.clues(), most.unwrap_or(usize::MAX));
    let outcome = solver.inquiry(&clues)?.drop_clues(most)?;
    let found = outcome.so_far().as_ref();
    let valid = found.filter(|it| it.dropped().is_empty() && puzzle.seeks_second());
    let second = valid.zip(puzzle.blanks()).map(|(valid, blanks)| {
        let mut model = puzzle.model().clone();
        model.post(clause(blanks.cells().iter().map(|&it| it.ne(valid.solution().value(it)))));
        Solver::new(&model).options(options).assume(&clues).solve()
    });
    let second = second.transpose()?;
    let has_several = second.as_ref().is_some_and(|second| second.so_far().is_some());
    let mut report = match found.map(|relaxation| relaxation.dropped().len()) {
        Some(0) if has_several => {
            Report::new("valid", "this puzzle has several solutions as it is")
        }
        Some(0) => Report::new("valid", "this puzzle has a solution as it is"),
        Some(count) => {
            let meaning = format!("drop or change {}", counted(count, "clue"));
            Report::new("repaired", &meaning)
        }
        None if !outcome.is_complete() => Report::new("unknown", STOPPED),
        None if most < clues.len() => {
            let meaning =
                format!("no change of at most {} gives a solution", counted(most, "clue"));
            Report::new("unrepairable", &meaning)
        }
        None => Report::new("unrepairable", "no change of clues gives a solution"),
    };
    report.marks.solution = found.map(|relaxation| relaxation.solution());
    report.marks.changed = found.map_or(&[], |relaxation| relaxation.dropped());
    let mut changes = Vec::new();
    for &clue in report.marks.changed {
        let name = puzzle.clue_name(clue);
        let [from, to] = [None, report.marks.solution].map(|at| puzzle.clue_value(clue, at));
        let detail = format!("change {name} from {} to {}", plain(&from), plain(&to));
        report.details.push(detail);
        changes.push(json!({"clue": name, "from": from, "to": to}));
    }
    report.fields = vec![("changes", changes.into())];
    report.fields.extend(has_several.then(|| ("several", true.into())));
    report.write(puzzle, format, out)?;
    Ok(match second {
        Some(second) => second.after(outcome.stats()).map(drop),
        None => outcome.map(drop),
    })
}

const STOPPED: &str = "the search was stopped";

/// A verdict, with its details both as lines of text and as JSON fields.
#[derive(Default)]
struct Report<'a> {
    status: &'static str,
    caption: String,
    details: Vec<String>,
    fields: Vec<(&'static str, Value)>,
    marks: Marks<'a>,
}

impl Report<'_> {
    fn new(status: &'static str, meaning: &str) -> Self {
        Self { status, caption: format!("{status}: {meaning}"), ..Self::default() }
    }

    fn write(&self, puzzle: &dyn Puzzle, format: Format, out: &mut Vec<u8>) -> Result<(), Refusal> {
        let marks = Marks { caption: &self.caption, ..self.marks };
        match format {
            Format::Own(_) => puzzle.draw(&marks, format, out)?,
            Format::Text => {
                for line in [&self.caption].into_iter().chain(&self.details) {
                    write_line(out, format_args!("# {line}"));
                }
                puzzle.draw(&marks, format, out)?;
            }
            Format::Json | Format::Jsonl => {
                out.extend(format!(r#"{{"status":"{}""#, self.status).bytes());
                for (key, value) in &self.fields {
                    out.extend(format!(r#","{key}":{value}"#).bytes());
                }
                out.extend(br#","puzzle":"#);
                puzzle.draw(&marks, format, out)?;
                out.extend(br#","solutions":["#);
                for (at, solution) in marks.solution.into_iter().chain(marks.other).enumerate() {
                    out.extend((at > 0).then_some(b','));
                    puzzle.write_solution(solution, format, out)?;
                }
                write_line(out, "]}");
            }
        }
        Ok(())
    }
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
