//! The text and the JSON that any schema gets, for a solution and for a puzzle's givens.

use std::io::Write;

use rustc_hash::FxHashMap;

use super::drawing::{Drawing, Marks, Printed};
use super::instance::Puzzle;
use crate::model::schema::layout::{Layout, Part};
use crate::{Datum, Model, Solution};

/// The value at each position of a schema, unless it is blank.
type Values<'a> = &'a dyn Fn(usize) -> Option<i64>;

/// Some entries of a model's schema.
pub(super) struct Entries<'a> {
    model: &'a Model,
    parts: Vec<Part<'a>>,
}

impl<'a> Entries<'a> {
    /// Those with these names, or all if there are no names.
    pub(super) fn named(model: &'a Model, names: &[&str]) -> Self {
        let is_named = |part: &Part<'_>| names.is_empty() || names.contains(&part.name.as_str());
        Self { model, parts: model.schema().parts().filter(is_named).collect() }
    }

    pub(super) fn write_solution(&self, solution: &Solution, out: &mut Vec<u8>) {
        self.write_text(&|position| solution.get(self.model.schema().var(position)?), out);
    }

    /// One list or grid is rows of values, with `.` for a blank. Anything else is assignments, as in a `.dzn` file.
    fn write_text(&self, values: Values<'_>, out: &mut Vec<u8>) {
        if let [only] = &self.parts[..]
            && let Layout::Array(array) = only.layout
            && let Layout::Single(kind) = only.layout.element()
            && array.dimensions.len() <= 2
            && kind.words().into_iter().all(is_bare)
        {
            let length = array.dimensions.last().map_or(0, |columns| columns.len());
            let width = if array.dimensions.len() == 2 { self.widest(only) } else { 0 };
            for (number, position) in (1_usize..).zip(only.range()) {
                let end = if number.is_multiple_of(length) { '\n' } else { ' ' };
                // Writing to a vector cannot fail.
                let _ = match values(position).map(|value| kind.datum(value)) {
                    Some(value) => write!(out, "{:>width$}{end}", as_digit(value)),
                    None => write!(out, "{:>width$}{end}", '.'),
                };
            }
            return;
        }
        for part in &self.parts {
            out.extend(
                format!("{} ={};\n", quoted(&part.name), self.literal(part, values)).bytes(),
            );
        }
    }

    /// What follows the `=` of an assignment.
    fn literal(&self, part: &Part<'_>, values: Values<'_>) -> String {
        let word = |position| match self.datum(position, values) {
            Datum::Absent => "_".into(),
            Datum::Label(word) => quoted(&word),
            value => as_digit(value).to_string(),
        };
        let words: Vec<_> = part.range().map(word).collect();
        match part.layout {
            Layout::Array(array) if array.dimensions.len() == 2 && !words.is_empty() => {
                let width = self.widest(part);
                let words: Vec<_> = words.iter().map(|word| format!("{word:>width$}")).collect();
                let rows = words.chunks(array.dimensions[1].len()).map(|row| row.join(", "));
                format!("\n  [| {} |]", Vec::from_iter(rows).join("\n   | "))
            }
            Layout::Array(array) => {
                format!(" {}", array.nest(words, |items| format!("[{}]", items.join(", "))))
            }
            _ => format!(" {}", words.concat()),
        }
    }

    /// The characters in the longest value that an array's elements can take.
    fn widest(&self, part: &Part<'_>) -> usize {
        let Layout::Single(kind) = part.layout.element() else { return 1 };
        let vars = part.range().filter_map(|position| self.model.schema().var(position));
        let bounds = vars.map(|var| self.model.bounds(var));
        let (min, max) = bounds.reduce(|(a, b), (c, d)| (a.min(c), b.max(d))).unwrap_or_default();
        let mut words = Vec::from([min, max].map(|value| as_digit(kind.datum(value)).to_string()));
        if let Datum::Label(_) = kind.datum(min) {
            words.extend(kind.words().into_iter().map(String::from));
        }
        words.iter().map(|word| word.chars().count()).max().unwrap_or(1)
    }

    fn datum(&self, position: usize, values: Values<'_>) -> Datum {
        let datum = values(position).and_then(|value| self.model.schema().value(position, value));
        datum.unwrap_or(Datum::Absent)
    }

    /// One array is its rows, and anything else is an object. A blank is `null`.
    fn json(&self, values: Values<'_>) -> Datum {
        let value = |part: &Part<'_>| match part.layout {
            Layout::Array(array) => {
                array.nest(part.range().map(|at| self.datum(at, values)).collect(), Datum::List)
            }
            _ => self.datum(part.first, values),
        };
        match &self.parts[..] {
            [only] if matches!(only.layout, Layout::Array(_)) => value(only),
            all => Datum::Record(all.iter().map(|part| (part.name.clone(), value(part))).collect()),
        }
    }
}

/// In text a Boolean is 0 or 1, which keeps a grid narrow.
fn as_digit(value: Datum) -> Datum {
    match value {
        Datum::Boolean(truth) => Datum::Integer(truth.into()),
        value => value,
    }
}

/// Whether a label reads back from a row of values.
fn is_bare(word: &str) -> bool {
    let is_special = |symbol: char| symbol.is_whitespace() || "#%=,;\"'[{".contains(symbol);
    !matches!(word, "" | ".") && !word.contains(is_special)
}

/// A name or a label as an assignment has it.
fn quoted(word: &str) -> String {
    let is_plain = |symbol: char| symbol.is_ascii_alphanumeric() || symbol == '_';
    match !word.is_empty() && word.chars().all(is_plain) {
        true => word.into(),
        false => serde_json::Value::from(word).to_string(),
    }
}

/// A puzzle's givens, after any hint, change or addition.
pub(super) struct Givens<'a> {
    entries: Entries<'a>,
    values: FxHashMap<usize, i64>,
}

impl<'a> Givens<'a> {
    pub(super) fn new(puzzle: &'a (impl Puzzle + ?Sized), marks: &Marks<'_>) -> Self {
        let (model, givens) = (puzzle.model(), puzzle.givens());
        let givens = givens.iter().chain(marks.added).chain(&marks.hint);
        let mut values: FxHashMap<_, _> = givens.map(|given| (given.cell, given.value)).collect();
        for given in &marks.changed.givens {
            if let Some((solution, var)) = marks.solution.zip(model.schema().var(given.cell)) {
                values.insert(given.cell, solution.value(var));
            }
        }
        let names = match puzzle.clue_names() {
            [] => puzzle.solution_names(),
            names => names,
        };
        Self { entries: Entries::named(model, names), values }
    }
}

impl Drawing for Givens<'_> {
    fn write_text(&self, out: &mut Vec<u8>) {
        self.entries.write_text(&|position| self.values.get(&position).copied(), out);
    }

    fn write_json(&self, out: &mut Vec<u8>) -> Printed {
        let json = self.entries.json(&|position| self.values.get(&position).copied());
        Ok(serde_json::to_writer(out, &json)?)
    }
}
