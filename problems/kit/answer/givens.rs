//! Writes some of a declaration's values as an assignment, which is both an answer and a model's data.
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

use super::dzn::absent_is_false;
use super::form::{Form, Type};
use super::shape::{ABSENT, Shape, Values, held, is_tuple};
use super::value::BLANK;

/// The assignment of `values` to the declaration with this name and shape, which is not all blank.
pub(crate) fn assignment(name: &str, shape: &Shape, values: &Values<'_>, form: &Form) -> String {
    let members = integer_members(shape);
    let (least, most) = (members.iter().min().unwrap_or(&1), members.iter().max().unwrap_or(&0));
    let integer_members = format!("{least}..{most}");
    let mut writer = Writer { form, values, integer_members, locals: Vec::new() };
    let value = writer.value(shape, Position::Whole);
    format!("{} = {value};", form.spell(name)).replace(" \n", "\n")
}

/// The integers that the sets within a shape may hold.
fn integer_members(shape: &Shape) -> Vec<i64> {
    match shape {
        Shape::Variable(..) => Vec::new(),
        Shape::Set(members, _) => {
            members.iter().filter_map(|(word, _)| word.parse().ok()).collect()
        }
        Shape::Array(_, items) => items.iter().flat_map(integer_members).collect(),
        Shape::Fields(fields) => {
            fields.iter().flat_map(|(_, field)| integer_members(field)).collect()
        }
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

/// A given value of this type.
fn given(value: &str, kind: &str, position: Position) -> String {
    match position {
        Position::First => format!("let {{ var {kind}: _v = {value} }} in _v"),
        _ => value.into(),
    }
}

struct Writer<'a> {
    form: &'a Form,
    values: &'a Values<'a>,
    /// A range that holds each set of integers.
    integer_members: String,
    /// The type and the length of each local array.
    locals: Vec<(String, usize)>,
}

impl Writer<'_> {
    fn value(&mut self, shape: &Shape, position: Position) -> String {
        let form = self.form;
        match shape {
            Shape::Variable(name, Type { base, is_optional }) => {
                let kind = if *is_optional { format!("opt {base}") } else { base.clone() };
                match self.values.get(&**name) {
                    Some(word) => given(form.spell(word), &kind, position),
                    None if position == Position::Element && !is_optional => BLANK.into(),
                    None => self.blank(kind),
                }
            }
            Shape::Set(members, Type { base, .. }) => {
                let universe = if base == "int" { &self.integer_members } else { base };
                let kind = format!("set of {universe}");
                if shape.is_blank(self.values) {
                    return self.blank(kind);
                }
                let words = held(members, self.values).map(|word| form.spell(word));
                given(&format!("{{{}}}", Vec::from_iter(words).join(", ")), &kind, position)
            }
            Shape::Array(indices, items) => {
                let mut written = Vec::new();
                for item in items {
                    let inner = match (position, item) {
                        (_, Shape::Array(..)) => Position::InnerArray,
                        (Position::Whole, _) => Position::Element,
                        (Position::InnerArray | Position::First, _) if written.is_empty() => {
                            Position::First
                        }
                        _ => Position::Other,
                    };
                    written.push(self.value(item, inner));
                }
                array(indices, &written, &self.locals_at(position), form)
            }
            Shape::Fields(fields) => {
                let inner = if position == Position::First { position } else { Position::Other };
                let mut items = Vec::new();
                for (name, field) in fields {
                    let value = self.value(field, inner);
                    items.push(match is_tuple(fields) {
                        true => value,
                        false => format!("{}: {value}", form.spell(name)),
                    });
                }
                format!("{}({},)", self.locals_at(position), items.join(", "))
            }
        }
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
fn array(indices: &[Vec<String>], items: &[String], locals: &str, form: &Form) -> String {
    if items.is_empty() {
        return "[]".into();
    }
    let with_index_sets = |list: String| {
        let range = |words: &Vec<String>| {
            format!("{}..{}", form.spell(&words[0]), form.spell(&words[words.len() - 1]))
        };
        let ranges = Vec::from_iter(indices.iter().map(range)).join(", ");
        format!("array{}d({ranges}, {locals}{list})", indices.len())
    };
    let rows = |between: &str| {
        let width = items.iter().map(|item| item.chars().count()).max().unwrap_or(0);
        let padded = Vec::from_iter(items.iter().map(|item| format!("{item:>width$}")));
        let rows = padded.chunks(indices.last().map_or(1, Vec::len)).map(|row| row.join(", "));
        Vec::from_iter(rows).join(between)
    };
    // MiniZinc 2.6 cannot tell the type of a list of `<>`, and fails on `[A: B, B: <>]`.
    let absent_count = items.iter().filter(|&item| item == ABSENT).count();
    let is_plain = locals.is_empty() && indices.iter().all(|words| words[0] == "1");
    match indices {
        _ if absent_count == items.len() => {
            with_index_sets(format!("[{ABSENT} | _i in 1..{absent_count}]"))
        }
        [_] if is_plain => format!("[{}]", items.join(", ")),
        [only] if locals.is_empty() && absent_count == 0 => {
            let pairs = only.iter().zip(items);
            let pairs = pairs.map(|(index, item)| format!("{}: {item}", form.spell(index)));
            format!("[{}]", Vec::from_iter(pairs).join(", "))
        }
        [_] => with_index_sets(format!("[{}]", items.join(", "))),
        [_, _] if is_plain => format!("\n  [| {} |]", rows("\n   | ")),
        _ => with_index_sets(format!("[\n  {}]", rows(",\n  "))),
    }
}
