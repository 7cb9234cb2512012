//! The variables that a solution shows, and their two forms: FlatZinc's and JSON.

use std::io::Write;

use super::annotation::Annotation;
use super::lexer::{Fault, quote};
use super::value::Value;
use crate::{IntVar, Solution};

const MAX_DIMENSIONS: usize = 32;

pub(crate) const SOLUTION_END: &str = "----------";
pub(crate) const UNSATISFIABLE: &str = "=====UNSATISFIABLE=====";

/// The line that follows the last of `count` solutions, if the search has left no other.
pub(crate) fn closing(is_exhausted: bool, count: u64) -> Option<&'static str> {
    is_exhausted.then_some(if count == 0 { UNSATISFIABLE } else { "==========" })
}

/// An output variable or array. `T` is a [`Value`] of the file, and then a variable of the model.
#[derive(Clone)]
pub(crate) struct Output<T> {
    pub name: String,
    /// The index range of each dimension. A lone variable has none.
    pub ranges: Vec<(i64, i64)>,
    pub is_bool: bool,
    pub items: Vec<T>,
    pub(super) at: usize,
}

impl Output<Value> {
    /// The output that a declaration's annotations ask for, if any. An array has `items`.
    pub(super) fn new(
        name: &str,
        value: Value,
        items: &[Value],
        annotations: &[Annotation<'_>],
        at: usize,
    ) -> Result<Option<Self>, Fault> {
        let refuse = |why: &str| Fault::new(at, format!("cannot output {}: {why}", quote(name)));
        let asks = |annotation: &&Annotation<'_>| {
            matches!(
                annotation,
                Annotation::Name("output_var", _) | Annotation::Call("output_array", ..)
            )
        };
        let (ranges, items) = match (annotations.iter().find(asks), value) {
            (None, _) => return Ok(None),
            (Some(Annotation::Call(.., arguments)), Value::Array(..)) => {
                let ranges = index_ranges(arguments, items.len()).ok_or_else(|| {
                    refuse("`output_array` needs a list of ranges that match its length")
                })?;
                (ranges, items.to_vec())
            }
            (Some(Annotation::Call(..)), _) | (_, Value::Array(..)) => {
                return Err(refuse("arrays take `output_array`, and the rest `output_var`"));
            }
            _ => (Vec::new(), vec![value]),
        };
        if let Some(Value::Set(_)) = items.first() {
            return Err(refuse("it holds a set"));
        }
        let is_bool = matches!(items.first(), Some(Value::Bool(_) | Value::BoolVar(_)));
        Ok(Some(Self { name: name.into(), ranges, is_bool, items, at }))
    }

    pub fn with_items(&self, items: Vec<IntVar>) -> Output<IntVar> {
        Output {
            name: self.name.clone(),
            ranges: self.ranges.clone(),
            is_bool: self.is_bool,
            items,
            at: self.at,
        }
    }
}

fn index_ranges(arguments: &[Annotation<'_>], length: usize) -> Option<Vec<(i64, i64)>> {
    let [Annotation::List(ranges)] = arguments else {
        return None;
    };
    let range = |range: &Annotation<'_>| match *range {
        Annotation::Range(first, last) => Some((first, last)),
        _ => None,
    };
    let ranges: Vec<_> = ranges.iter().map(range).collect::<Option<_>>()?;
    let product = ranges.iter().copied().map(size).fold(1, usize::saturating_mul);
    ((1..=MAX_DIMENSIONS).contains(&ranges.len()) && product == length).then_some(ranges)
}

fn size((first, last): (i64, i64)) -> usize {
    let size = (i128::from(last) - i128::from(first) + 1).max(0);
    size.try_into().unwrap_or(usize::MAX)
}

impl Output<IntVar> {
    pub fn write(&self, solution: &Solution, out: &mut Vec<u8>) {
        out.extend_from_slice(self.name.as_bytes());
        out.extend_from_slice(b" = ");
        let is_array = !self.ranges.is_empty();
        if is_array {
            // Writing to a `Vec` cannot fail.
            let _ = write!(out, "array{}d(", self.ranges.len());
            for (first, last) in &self.ranges {
                let _ = write!(out, "{first}..{last}, ");
            }
            out.push(b'[');
        }
        for (at, &item) in self.items.iter().enumerate() {
            out.extend_from_slice(if at == 0 { b"" } else { b", " });
            let _ = match solution.value(item) {
                value if self.is_bool => write!(out, "{}", value != 0),
                value => write!(out, "{value}"),
            };
        }
        out.extend_from_slice(if is_array { b"]);\n" } else { b";\n" });
    }

    /// The name and the value, with one level of lists for each dimension.
    pub fn to_json(&self, solution: &Solution) -> (String, serde_json::Value) {
        (self.name.clone(), self.nest(&self.items, &self.ranges, solution))
    }

    fn nest(
        &self,
        items: &[IntVar],
        ranges: &[(i64, i64)],
        solution: &Solution,
    ) -> serde_json::Value {
        match (ranges, items) {
            (_, []) => serde_json::Value::Array(Vec::new()),
            ([], &[item, ..]) if self.is_bool => (solution.value(item) != 0).into(),
            ([], &[item, ..]) => solution.value(item).into(),
            ([range, inner @ ..], _) => {
                let parts = items.chunks(items.len() / size(*range));
                parts.map(|part| self.nest(part, inner, solution)).collect()
            }
        }
    }
}
