//! The names and shapes of a model's variables.
//!
//! A [`Schema`] is a list of [`Entry`]s. Each is a flat list of variables, and a [`layout`] that says
//! how they make up arrays, records, sets and optional values. Names such as `x[1,2]` are made
//! from that structure when they are asked for, and are never taken apart again.

mod entry;
pub(crate) mod layout;
pub(crate) mod values;

use rustc_hash::FxHashMap;

pub use self::entry::Entry;
use self::layout::Part;
pub use self::values::{Datum, IndexSet};
use super::solution::Solution;
use crate::engine::{IntVar, Literal, Op};

/// What a model calls its variables and their values. [`Model::schema`](crate::Model::schema) gives it.
///
/// The variables of all its entries, in order, are numbered by *position* from 0.
/// A variable that has several names has several positions.
///
/// ```
/// use ferz::{Entry, Model, Solver};
///
/// let mut model = Model::new();
/// let [low, high] = [(); 2].map(|()| model.int_var(0..=1));
/// model.name(low, "low");
/// model.declare(Entry::variable("high", high).booleans());
/// model.post(low.lt(high));
///
/// let solution = Solver::new(&model).solve()?.complete()?.expect("0 is below 1");
/// let values = model.schema().values(&solution).expect("it is of this model");
/// assert_eq!(values.to_string(), "(low: 0, high: true)");
/// assert_eq!(model.schema().name(1).as_deref(), Some("high"));
/// # Ok::<(), ferz::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Schema {
    entries: Vec<Entry>,
    /// For each entry, the number of variables up to its end.
    ends: Vec<usize>,
    /// The number of the entry with each name.
    numbers: FxHashMap<String, usize>,
}

impl Schema {
    /// Adds an entry, or says why it is malformed.
    pub(crate) fn add(&mut self, entry: Entry) -> Result<(), String> {
        let (name, wanted, given) = (entry.name(), entry.layout.width(), entry.vars.len());
        if wanted != given {
            return Err(format!("`{name}` has {wanted} elements, but is given {given} variables"));
        }
        if self.numbers.contains_key(name) {
            return Err(format!("the name `{name}` is given twice"));
        }
        self.numbers.insert(name.into(), self.entries.len());
        self.ends.push(self.ends.last().unwrap_or(&0) + given);
        self.entries.push(entry);
        Ok(())
    }

    /// The entries, in the order in which they were declared.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// The entry with this name.
    pub fn get(&self, name: &str) -> Option<&Entry> {
        Some(&self.entries[*self.numbers.get(name)?])
    }

    /// The variable at each position.
    pub fn vars(&self) -> impl Iterator<Item = IntVar> + Clone {
        self.entries.iter().flat_map(|entry| entry.vars().iter().copied())
    }

    /// The variable at a position.
    #[inline]
    pub fn var(&self, position: usize) -> Option<IntVar> {
        let number = self.number_at(position)?;
        Some(self.entries[number].vars[position - self.start(number)])
    }

    /// The name of the variable at a position, such as `start[2,1]`.
    pub fn name(&self, position: usize) -> Option<String> {
        Some(self.leaf(position)?.variable_name(position))
    }

    /// A value of the variable at a position, in the model's words.
    pub fn value(&self, position: usize, value: i64) -> Option<Datum> {
        let number = self.number_at(position)?;
        Some(self.entries[number].layout.value_at(position - self.start(number), value))
    }

    /// A record of each entry's value in a solution, or `None` if that is of another model.
    pub fn values(&self, solution: &Solution) -> Option<Datum> {
        let field = |entry: &Entry| Some((entry.name().into(), entry.value(solution)?));
        self.entries.iter().map(field).collect::<Option<_>>().map(Datum::Record)
    }

    #[inline]
    fn number_at(&self, position: usize) -> Option<usize> {
        let number = self.ends.partition_point(|&end| end <= position);
        (number < self.entries.len()).then_some(number)
    }

    /// The position of the first variable of the entry with this number.
    #[inline]
    fn start(&self, number: usize) -> usize {
        self.ends[number] - self.entries[number].vars.len()
    }

    /// The entry that has a position, and the number of its variables before that.
    #[cfg(feature = "python")]
    pub(crate) fn entry_at(&self, position: usize) -> Option<(&Entry, usize)> {
        let number = self.number_at(position)?;
        Some((&self.entries[number], position - self.start(number)))
    }

    /// The whole of the entry with this name.
    #[cfg(feature = "cli")]
    pub(crate) fn part(&self, name: &str) -> Option<Part<'_>> {
        Some(self.whole(*self.numbers.get(name)?))
    }

    /// The whole of each entry.
    #[cfg(feature = "cli")]
    pub(crate) fn parts(&self) -> impl Iterator<Item = Part<'_>> {
        (0..self.entries.len()).map(|number| self.whole(number))
    }

    /// The value of a part in a solution, or `None` if that is of another model.
    #[cfg(feature = "cli")]
    pub(crate) fn value_of(&self, part: &Part<'_>, solution: &Solution) -> Option<Datum> {
        part.layout.datum(&mut (part.first..).map_while(|at| solution.get(self.var(at)?)))
    }

    fn whole(&self, number: usize) -> Part<'_> {
        let entry = &self.entries[number];
        Part { name: entry.name().into(), layout: &entry.layout, first: self.start(number) }
    }

    /// The single value, optional value or set that the variable at a position belongs to.
    pub(crate) fn leaf(&self, position: usize) -> Option<Part<'_>> {
        Some(self.whole(self.number_at(position)?).leaf(position))
    }

    /// The position of this very view, or else of the first view of the same variable.
    pub(super) fn position_of(&self, var: IntVar) -> Option<usize> {
        let same_view = self.vars().position(|named| named == var);
        same_view.or_else(|| self.vars().position(|named| named.base() == var.base()))
    }
}

/// The same literal, as a comparison of another view of its variable.
pub(crate) fn restated(literal: Literal, view: IntVar) -> Literal {
    let op = match (literal.op, literal.var.sign() == view.sign()) {
        (Op::Le, false) => Op::Ge,
        (Op::Ge, false) => Op::Le,
        (op, _) => op,
    };
    Literal::new(view, op, view.apply(literal.var.unapply(literal.value)))
}
