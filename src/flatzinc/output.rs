//! The variables that a solution shows, and how FlatZinc prints them.

use std::io::Write;

use super::annotation::Annotation;
use super::lexer::{Fault, quote};
use super::value::Value;
use crate::decimal::Unit;
use crate::model::schema::layout::Layout;
use crate::model::schema::values::ValueType;
use crate::{Datum, Entry, IndexSet, IntVar, Solution};

const MAX_DIMENSIONS: usize = 32;

pub(crate) const SOLUTION_END: &str = "----------";
pub(crate) const UNSATISFIABLE: &str = "=====UNSATISFIABLE=====";

/// The line that follows the last of `count` solutions, if the search has left no other.
pub(crate) fn closing(is_exhausted: bool, count: u64) -> Option<&'static str> {
    is_exhausted.then_some(if count == 0 { UNSATISFIABLE } else { "==========" })
}

/// An output variable or array, before its values are variables of a model.
#[derive(Clone)]
pub(super) struct Output {
    name: String,
    /// A lone variable has none.
    dimensions: Vec<IndexSet>,
    pub(super) items: Vec<Value>,
    pub(super) at: usize,
}

impl Output {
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
        let (dimensions, items) = match (annotations.iter().find(asks), value) {
            (None, _) => return Ok(None),
            (Some(Annotation::Call(.., arguments)), Value::Array(..)) => {
                let dimensions = index_sets(arguments, items.len()).ok_or_else(|| {
                    refuse("`output_array` needs a list of ranges that match its length")
                })?;
                (dimensions, items.to_vec())
            }
            (Some(Annotation::Call(..)), _) | (_, Value::Array(..)) => {
                return Err(refuse("arrays take `output_array`, and the rest `output_var`"));
            }
            _ => (Vec::new(), vec![value]),
        };
        if let Some(Value::Set(_)) = items.first() {
            return Err(refuse("it holds a set"));
        }
        Ok(Some(Self { name: name.into(), dimensions, items, at }))
    }

    /// The output as an entry of a schema, given the variable of each item.
    pub(super) fn with_items(&self, items: Vec<(IntVar, Unit)>) -> Entry {
        let vars = Vec::from_iter(items.iter().map(|&(var, _)| var));
        match self.items.first() {
            _ if self.items.iter().any(|item| item.is_float()) => {
                let mut layouts =
                    items.iter().map(|&(_, unit)| Layout::Single(ValueType::Decimal(unit)));
                let lone = self.dimensions.is_empty().then(|| layouts.next()).flatten();
                let layout = lone
                    .unwrap_or_else(|| Layout::array(self.dimensions.clone(), layouts.collect()));
                Entry::new(self.name.clone(), layout, vars.into())
            }
            Some(Value::Bool(_) | Value::BoolVar(_)) => {
                Entry::array(&self.name, self.dimensions.clone(), vars).booleans()
            }
            _ => Entry::array(&self.name, self.dimensions.clone(), vars),
        }
    }
}

fn index_sets(arguments: &[Annotation<'_>], length: usize) -> Option<Vec<IndexSet>> {
    let [Annotation::List(ranges)] = arguments else {
        return None;
    };
    let index_set = |range: &Annotation<'_>| match *range {
        Annotation::Range(first, last) => Some(IndexSet::from(first..=last)),
        _ => None,
    };
    let sets: Vec<_> = ranges.iter().map(index_set).collect::<Option<_>>()?;
    let product = sets.iter().map(IndexSet::len).fold(1, usize::saturating_mul);
    ((1..=MAX_DIMENSIONS).contains(&sets.len()) && product == length).then_some(sets)
}

/// Appends the assignment of an output's value in a solution.
pub(super) fn write(output: &Entry, solution: &Solution, out: &mut Vec<u8>) {
    out.extend_from_slice(output.name().as_bytes());
    out.extend_from_slice(b" = ");
    let is_array = !output.dimensions().is_empty();
    if is_array {
        // Writing to a `Vec` cannot fail.
        let _ = write!(out, "array{}d(", output.dimensions().len());
        for range in output.dimensions().iter().filter_map(IndexSet::range) {
            let _ = write!(out, "{}..{}, ", range.start(), range.end());
        }
        out.push(b'[');
    }
    for (position, &var) in output.vars().iter().enumerate() {
        if position > 0 {
            out.extend_from_slice(b", ");
        }
        let _ = match output.layout.value_at(position, solution.value(var)) {
            Datum::Integer(number) => write!(out, "{number}"),
            // A float keeps its point, even if it is whole.
            Datum::Decimal(number) => write!(out, "{:?}", number.to_f64()),
            other => write!(out, "{other}"),
        };
    }
    out.extend_from_slice(if is_array { b"]);\n" } else { b";\n" });
}
