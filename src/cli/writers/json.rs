//! `json` and `jsonl`. They differ only for `solve`, whose solutions are one array or one line each.

use serde::Serialize;
use serde_json::{Value, json};

use super::givens::Givens;
use super::wording::citations;
use super::writer::{Listed, Listing, Report, Writer};
use crate::cli::ending::Cause;
use crate::cli::finding::{Change, Difference, Finding, Generated, NamedStep, Reason};
use crate::cli::progress::Standing;
use crate::cli::request::Request;
use crate::cli::task::Task;
use crate::puzzle::{Instance, Printed, Verb, write_line};
use crate::{Datum, Score};

const UNKNOWN: &str = r#"{"status":"unknown"}"#;
const UNKNOWN_PATH: &str = r#"{"status":"unknown","grade":null,"steps":[]}"#;

pub(super) struct Json {
    pub(super) is_lines: bool,
}

impl Writer for Json {
    fn solution(&self, task: &Task, listed: &Listed<'_>, out: &mut Vec<u8>) -> Printed {
        if !self.is_lines {
            out.extend_from_slice(if listed.earlier == 0 { b"[" } else { b",\n " });
        }
        match listed.standing {
            Some(standing) => write_best(task.instance, listed, standing, out)?,
            None => task.instance.write_json(listed.solution, out)?,
        }
        if self.is_lines {
            out.push(b'\n');
        }
        Ok(())
    }

    fn marks_optimum(&self) -> bool {
        true
    }

    fn close(&self, _task: &Task, listing: &Listing, _is_exhausted: bool, out: &mut Vec<u8>) {
        match (self.is_lines, listing.count) {
            (false, 0) => write_line(out, "[]"),
            (false, _) => write_line(out, ']'),
            (true, 0) => write_line(out, "null"),
            (true, _) => {}
        }
    }

    /// An array is left open, so that no parser takes it for the whole answer. The best solution so
    /// far needs no such mark, since it says that it is not known to be optimal. Where other answers
    /// follow, each instance must end its own and keep its place.
    fn interrupt(&self, _task: &Task, listing: &Listing, cause: Cause, out: &mut Vec<u8>) {
        let goes_on = matches!(cause, Cause::InstanceLimit);
        match (self.is_lines, listing.count) {
            (true, 0) if goes_on => write_line(out, UNKNOWN),
            (true, _) => {}
            (false, 0) => write_line(out, UNKNOWN),
            (false, _) if listing.proof.is_some() => write_line(out, ']'),
            (false, _) if goes_on => write_line(out, format_args!(",\n {UNKNOWN}]")),
            (false, _) => out.push(b'\n'),
        }
    }

    /// Each solution of an optimisation says that it is not known to be optimal, so their array can be closed.
    fn abandon(&self, listing: &Listing, out: &mut Vec<u8>) {
        if !self.is_lines && listing.proof.is_some() {
            write_line(out, ']');
        }
    }

    fn report(&self, report: &Report<'_>, out: &mut Vec<u8>) -> Printed {
        let mut object = Object::open(out);
        if let Some(status) = report.finding.status() {
            object.field("status", status.name())?;
        }
        if let names @ [_, ..] = report.narrowed() {
            object.field("on", names)?;
        }
        match report.finding {
            Finding::Generated(generated) => write_generated(report, generated, &mut object)?,
            Finding::Judged(judgement) => {
                for (name, value) in judgement.fields() {
                    object.field(name, value)?;
                }
                judgement.draw().write_json(object.key("board"))?;
            }
            _ => {
                write_details(report, &mut object)?;
                write_subject(report, &mut object)?;
            }
        }
        out.extend_from_slice(b"}\n");
        Ok(())
    }

    fn unanswered(&self, request: &Request) -> String {
        match request.question.verb {
            Verb::Solve if self.is_lines => String::new(),
            Verb::Hint if request.flags.all_steps => format!("{UNKNOWN_PATH}\n"),
            _ => format!("{UNKNOWN}\n"),
        }
    }

    fn placeholder(&self) -> &'static str {
        UNKNOWN
    }
}

/// An object whose closing brace is yet to be written. A huge board goes straight into it.
struct Object<'a> {
    out: &'a mut Vec<u8>,
    is_empty: bool,
}

impl<'a> Object<'a> {
    fn open(out: &'a mut Vec<u8>) -> Self {
        out.push(b'{');
        Self { out, is_empty: true }
    }

    /// Starts a field, whose name needs no escaping, and gives the place for its value.
    fn key(&mut self, name: &str) -> &mut Vec<u8> {
        if !self.is_empty {
            self.out.push(b',');
        }
        self.is_empty = false;
        for piece in ["\"", name, "\":"] {
            self.out.extend_from_slice(piece.as_bytes());
        }
        self.out
    }

    fn field(&mut self, name: &str, value: impl Serialize) -> Printed {
        Ok(serde_json::to_writer(self.key(name), &value)?)
    }
}

/// The fields of an optimisation's solution follow those that say how good it is.
pub(super) fn write_best(
    instance: &dyn Instance,
    listed: &Listed<'_>,
    standing: &Standing,
    out: &mut Vec<u8>,
) -> Printed {
    let mut object = Object::open(out);
    object.field("objective", standing.each(Score::objective))?;
    object.field("optimal", listed.is_optimal)?;
    object.field("bound", standing.each(Score::bound))?;
    if standing.0.len() > 1 {
        object.field("proved", standing.each(Score::is_proved))?;
    }
    write_precision(standing, &mut object)?;
    let start = out.len();
    instance.write_json(listed.solution, out)?;
    match out[start..] {
        [b'{', b'}'] => _ = out.remove(start),
        [b'{', ..] => out[start] = b',',
        _ => return Err("the solution of an optimisation must be a JSON object".into()),
    }
    Ok(())
}

fn write_precision(standing: &Standing, object: &mut Object<'_>) -> Printed {
    let is_rounded = standing.0.iter().any(|score| score.precision().is_some());
    if is_rounded { object.field("precision", standing.each(Score::precision)) } else { Ok(()) }
}

/// The fields that say what was found.
fn write_details(report: &Report<'_>, object: &mut Object<'_>) -> Printed {
    let is_of_puzzle = report.is_of_puzzle();
    match report.finding {
        Finding::Unique { redundant: Some(rules), .. } => object.field("redundant", rules),
        Finding::Several { differences, .. } => {
            // A model's solutions have its variables by name, but a puzzle's are only rows.
            let entry = |Difference { name, values }: &Difference| match is_of_puzzle {
                true => json!({"place": name, "values": values}),
                false => json!(name),
            };
            object.field("differences", Value::from_iter(differences.iter().map(entry)))
        }
        Finding::Unsolvable(clash) if is_of_puzzle && report.verb() == Verb::Check => {
            // Here the clues are all in `puzzle`, so their names are enough.
            let clues = clash.clues.iter().map(|clue| &clue.name);
            object.field("clash", Vec::from_iter(clash.rules.iter().chain(clues)))?;
            object.field("minimal", clash.is_minimal)
        }
        Finding::Unsolvable(clash) | Finding::Uncompletable(clash) => {
            write_reason("clash", clash, object)
        }
        Finding::Valid(standing) if standing.has_solution() => {
            object.field("objective", standing.each(Score::objective))?;
            write_precision(standing, object)
        }
        Finding::Invalid { rules, values } => object.field("broken", citations(rules, values)),
        Finding::RulesDropped { rules, cost, is_optimal, .. } => {
            object.field("drop", rules)?;
            cost.iter().try_for_each(|cost| object.field("cost", cost))?;
            object.field("optimal", is_optimal)
        }
        Finding::CluesChanged { changes, cost, is_optimal, has_several, .. } => {
            // A puzzle's clue need not be the value of a variable.
            let what = if is_of_puzzle { "clue" } else { "variable" };
            let entry = |Change { clue, to }: &Change| json!({what: clue.name, "from": clue.value, "to": to});
            object.field("changes", Value::from_iter(changes.iter().map(entry)))?;
            cost.iter().try_for_each(|cost| object.field("cost", cost))?;
            if *has_several {
                object.field("several", true)?;
            }
            object.field("optimal", is_optimal)
        }
        Finding::NoCluesToChange { .. } | Finding::Unknown(_)
            if is_of_puzzle && report.verb() == Verb::Repair =>
        {
            object.field("changes", Datum::List(Vec::new()))
        }
        Finding::Unknown(_) if report.task.request.flags.all_steps => {
            object.field("grade", Value::Null)?;
            object.field("steps", Datum::List(Vec::new()))
        }
        Finding::Path(path) => {
            let entry = |NamedStep { name, value, reason, pattern, .. }: &NamedStep| {
                let because = citations(&reason.rules, &reason.clues);
                json!({"variable": name, "value": value, "because": because, "level": pattern.level()})
            };
            object.field("grade", path.grade)?;
            object.field("steps", Value::from_iter(path.steps.iter().map(entry)))
        }
        Finding::Hint(NamedStep { name, value, reason, .. }) => {
            object.field("variable", name)?;
            object.field("value", value)?;
            write_reason("because", reason, object)
        }
        _ => Ok(()),
    }
}

fn write_reason(name: &str, reason: &Reason, object: &mut Object<'_>) -> Printed {
    object.field(name, citations(&reason.rules, &reason.clues))?;
    object.field("minimal", reason.is_minimal)
}

/// The puzzle and the solutions. A file holds many puzzles, so each record has its own, and always a
/// list of solutions. A model's record has only what was found.
fn write_subject(report: &Report<'_>, object: &mut Object<'_>) -> Printed {
    let drawn = report.with_drawing(|drawing| drawing.write_json(object.key("puzzle")));
    match (drawn.transpose()?, report.finding.solutions()) {
        (None, []) => Ok(()),
        (None, [solution]) if report.verb() == Verb::Repair => {
            report.instance().write_json(solution, object.key("solution"))
        }
        (_, solutions) => {
            let out = object.key("solutions");
            out.push(b'[');
            for (number, solution) in solutions.iter().enumerate() {
                if number > 0 {
                    out.push(b',');
                }
                report.instance().write_json(solution, out)?;
            }
            out.push(b']');
            Ok(())
        }
    }
}

fn write_generated(report: &Report<'_>, generated: &Generated, object: &mut Object<'_>) -> Printed {
    let instance = report.instance();
    match report.with_drawing(|drawing| drawing.write_json(object.key("givens"))) {
        Some(drawn) => drawn?,
        None => object.field("givens", Givens::new(report, generated).json())?,
    }
    instance.write_json(&generated.solution, object.key("solution"))?;
    if let Some(grade) = report.task.request.flags.grade {
        object.field("grade", grade)?;
    }
    object.field("minimal", generated.is_minimal)
}
