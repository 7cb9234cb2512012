//! Writes givens as a `.dzn` file, which is both an answer and a model's data.
//!
//! MiniZinc takes `_` only as a plain element of an array. In an optional array it would mean that the
//! value occurs, and in a record it is an error. Any other blank is an element of a local array:
//!
//! ```text
//! x = array1d(1..2, let { array[1..1] of var opt int: _blank :: promise_total; } in [_blank[1], 4]);
//! ```
//!
//! The `let` stands inside `array1d`, because MiniZinc mistranslates a `let` whose value is a list of over
//! ten elements. There it may declare free variables only with `promise_total`.
//!
//! The arrays within an array must have one type, so where the first element of one is given, it is
//! written as a variable: `let { var int: _v = 4 } in _v`.

use super::givens::{Givens, is_tuple};
use crate::cli::answer::read::BLANK;
use crate::cli::answer::read::dzn::absent_is_false;
use crate::minizinc::Interface;
use crate::model::schema::layout::{Layout, Part};
use crate::model::schema::values::ValueType;
use crate::puzzle::write_line;
use crate::{Datum, IndexSet};

/// How an optional variable without a value is written.
const ABSENT: &str = "<>";

/// Appends an assignment for each declaration that has a given. MiniZinc cannot tell the type of a
/// value that is all blanks.
pub(super) fn write(givens: &Givens<'_>, out: &mut Vec<u8>) {
    for part in givens.declarations().filter(|part| !givens.is_blank(part)) {
        let integer_members = integer_members(part.layout);
        let mut assignment = Assignment { givens, integer_members, locals: Vec::new() };
        let value = assignment.value(&part, Position::Whole);
        let name = givens.interface.spell(&part.name);
        write_line(out, format!("{name} = {value};").replace(" \n", "\n"));
    }
}

/// A range that holds each set of integers within a layout.
fn integer_members(layout: &Layout) -> String {
    let mut all: Vec<i64> = Vec::new();
    layout.visit_leaves(0, &mut |leaf, _| {
        if let Layout::Set { values: ValueType::Integer, members } = leaf {
            all.extend(members);
        }
    });
    format!("{}..{}", all.iter().min().unwrap_or(&1), all.iter().max().unwrap_or(&0))
}

/// The type as MiniZinc writes it: `int`, `bool` or an enum's name.
fn type_name(values: &ValueType) -> &str {
    match values {
        ValueType::Boolean => "bool",
        ValueType::Label(labels) => labels.name.as_deref().unwrap_or("int"),
        ValueType::Decimal(_) => "float",
        ValueType::Integer | ValueType::Ordinal => "int",
    }
}

fn literal(value: &Datum, interface: &Interface) -> String {
    match value {
        Datum::Label(word) => interface.spell(word).into(),
        Datum::Set(members) => {
            let members = members.iter().map(|member| literal(member, interface));
            format!("{{{}}}", Vec::from_iter(members).join(", "))
        }
        _ => value.to_string(),
    }
}

fn local_name(position: usize) -> String {
    if position == 0 { "_blank".into() } else { format!("_blank{}", position + 1) }
}

/// Where a value stands in its assignment.
#[derive(Clone, Copy, PartialEq)]
enum Position {
    Whole,
    /// In an array that is the whole value.
    Element,
    /// It is an array within an array.
    InnerArray,
    /// It is the first element of such an array, or a part of that element.
    First,
    Other,
}

/// The value of one declaration, while it is being written.
struct Assignment<'a> {
    givens: &'a Givens<'a>,
    /// A range that holds each set of integers.
    integer_members: String,
    /// The type and the length of each local array.
    locals: Vec<(String, usize)>,
}

impl Assignment<'_> {
    fn value(&mut self, part: &Part<'_>, position: Position) -> String {
        let interface = self.givens.interface;
        let kind = match part.layout {
            Layout::Array(layout) => {
                let items = self.elements(part, position);
                return array(&layout.dimensions, &items, &self.locals_at(position), interface);
            }
            Layout::Record(fields) => return self.record(part, fields, position),
            Layout::Constant => return BLANK.into(),
            Layout::Single(values) => type_name(values).into(),
            Layout::Optional { values, .. } => format!("opt {}", type_name(values)),
            Layout::Set { values: ValueType::Integer, .. } => {
                format!("set of {}", self.integer_members)
            }
            Layout::Set { values, .. } => format!("set of {}", type_name(values)),
        };
        match (self.givens.value(part).map(|value| literal(&value, interface)), position) {
            (Some(value), Position::First) => format!("let {{ var {kind}: _v = {value} }} in _v"),
            (Some(value), _) => value,
            (None, Position::Element) if matches!(part.layout, Layout::Single(_)) => BLANK.into(),
            (None, _) => self.blank(kind),
        }
    }

    fn elements(&mut self, array: &Part<'_>, position: Position) -> Vec<String> {
        let mut written = Vec::new();
        for element in array.children() {
            let inner = match (position, element.layout) {
                (_, Layout::Array(_)) => Position::InnerArray,
                (Position::Whole, _) => Position::Element,
                (Position::InnerArray | Position::First, _) if written.is_empty() => {
                    Position::First
                }
                _ => Position::Other,
            };
            written.push(self.value(&element, inner));
        }
        written
    }

    fn record(
        &mut self,
        part: &Part<'_>,
        fields: &[(String, Layout)],
        position: Position,
    ) -> String {
        let inner = if position == Position::First { position } else { Position::Other };
        let mut items = Vec::new();
        for ((name, _), field) in fields.iter().zip(part.children()) {
            let value = self.value(&field, inner);
            items.push(match is_tuple(fields) {
                true => value,
                false => format!("{}: {value}", self.givens.interface.spell(name)),
            });
        }
        format!("{}({},)", self.locals_at(position), items.join(", "))
    }

    /// A new element of the local array of this type.
    fn blank(&mut self, kind: String) -> String {
        let known = self.locals.iter().position(|(own, _)| *own == kind);
        let position = known.unwrap_or(self.locals.len());
        if known.is_none() {
            self.locals.push((kind, 0));
        }
        let (_, count) = &mut self.locals[position];
        *count += 1;
        format!("{}[{count}]", local_name(position))
    }

    /// The `let` that declares the local arrays, which only the whole value has.
    fn locals_at(&self, position: Position) -> String {
        if position != Position::Whole || self.locals.is_empty() {
            return String::new();
        }
        let mut items = String::new();
        for (number, (kind, count)) in self.locals.iter().enumerate() {
            let local = local_name(number);
            items += &format!("array[1..{count}] of var {kind}: {local} :: promise_total; ");
            if kind == "opt bool" {
                items += &format!("constraint {}; ", absent_is_false(&local));
            }
        }
        format!("let {{ {items}}} in ")
    }
}

/// An array of these items, which may use the arrays that `locals` declares.
fn array(indices: &[IndexSet], items: &[String], locals: &str, interface: &Interface) -> String {
    if items.is_empty() {
        return "[]".into();
    }
    let index = |set: &IndexSet, position| interface.spell(&set.word(position)).to_owned();
    let with_index_sets = |list: String| {
        let range = |set: &IndexSet| format!("{}..{}", index(set, 0), index(set, set.len() - 1));
        let ranges = Vec::from_iter(indices.iter().map(range)).join(", ");
        format!("array{}d({ranges}, {locals}{list})", indices.len())
    };
    let rows = |between: &str| {
        let width = items.iter().map(|item| item.chars().count()).max().unwrap_or(0);
        let padded = Vec::from_iter(items.iter().map(|item| format!("{item:>width$}")));
        let rows = padded.chunks(indices.last().map_or(1, IndexSet::len)).map(|row| row.join(", "));
        Vec::from_iter(rows).join(between)
    };
    // MiniZinc 2.6 cannot tell the type of a list of `<>`, and fails on `[A: B, B: <>]`.
    let absent_count = items.iter().filter(|&item| item == ABSENT).count();
    let is_from_one = |set: &IndexSet| set.range().is_some_and(|range| *range.start() == 1);
    let is_plain = locals.is_empty() && indices.iter().all(is_from_one);
    match indices {
        _ if absent_count == items.len() => {
            with_index_sets(format!("[{ABSENT} | _i in 1..{absent_count}]"))
        }
        [_] if is_plain => format!("[{}]", items.join(", ")),
        [only] if locals.is_empty() && absent_count == 0 => {
            let pairs = (0..).zip(items).map(|(at, item)| format!("{}: {item}", index(only, at)));
            format!("[{}]", Vec::from_iter(pairs).join(", "))
        }
        [_] => with_index_sets(format!("[{}]", items.join(", "))),
        [_, _] if is_plain => format!("\n  [| {} |]", rows("\n   | ")),
        _ => with_index_sets(format!("[\n  {}]", rows(",\n  "))),
    }
}
