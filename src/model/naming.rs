//! The methods by which a model names its variables, and prints them by name.

use std::ops::RangeBounds;
use std::sync::Arc;

use super::Model;
use super::array::{Array, Grid, product};
use super::schema::{Datum, Entry, IndexSet, Schema, restated};
use crate::engine::{IntVar, Literal, Op};
use crate::error::Error;

impl Model {
    /// Names a variable or a view.
    pub fn name(&mut self, var: IntVar, name: impl Into<String>) {
        self.declare(Entry::variable(name, var));
    }

    /// Names a variable or an array, with its index sets and the words for its values.
    ///
    /// It is a mistake to give a name twice, or an array the wrong number of variables.
    pub fn declare(&mut self, entry: Entry) {
        self.admit(entry.vars());
        if let Err(why) = Arc::make_mut(&mut self.schema).add(entry) {
            self.mistake.get_or_insert(Error::Invalid(why));
        }
    }

    /// A named array of new variables over one range, with the length of each dimension.
    /// Past the limit of 2^26 variables it is empty.
    pub fn int_array(
        &mut self,
        name: impl Into<String>,
        sizes: impl IntoIterator<Item = usize>,
        values: impl RangeBounds<i64>,
    ) -> Array {
        let sizes: Vec<usize> = sizes.into_iter().collect();
        let vars = self.int_vars(product(sizes.iter().copied()), values);
        let array = Array::new(sizes, vars);
        let dimensions = array.sizes().iter().map(|&size| IndexSet::counting(0, size));
        self.declare(Entry::array(name, dimensions, Arc::clone(&array.vars)));
        array
    }

    /// A named grid of new variables over one range. Past the limit of 2^26 variables it is empty.
    pub fn int_grid(
        &mut self,
        name: impl Into<String>,
        height: usize,
        width: usize,
        values: impl RangeBounds<i64>,
    ) -> Grid {
        Grid(self.int_array(name, [height, width], values))
    }

    /// The names that have been given.
    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    /// A literal in the model's own words. It takes time in proportion to the named variables.
    ///
    /// ```
    /// let mut model = ferz::Model::new();
    /// let age = model.int_var(0..100);
    /// model.name(age, "age");
    /// assert_eq!(model.display((age + 1).gt(18)), "age >= 18");
    /// assert_eq!(model.display_var(3 - age), "-age + 3");
    /// ```
    pub fn display(&self, literal: Literal) -> String {
        let named = || {
            let position = self.schema.position_of(literal.var)?;
            let Literal { op, value, .. } = restated(literal, self.schema.var(position)?);
            let (name, value) = (self.schema.name(position)?, self.schema.value(position, value)?);
            Some(match (op, &value) {
                // This is how a Boolean variable is made a literal.
                (Op::Ge, Datum::Boolean(true)) | (Op::Le, Datum::Boolean(false)) => {
                    format!("{name} = {value}")
                }
                _ => format!("{name} {op} {value}"),
            })
        };
        named().unwrap_or_else(|| literal.to_string())
    }

    /// A variable or a view by its name, as [`Self::display`] shows a literal.
    pub fn display_var(&self, var: IntVar) -> String {
        let position = self.schema.position_of(var);
        let named = position.and_then(|at| self.schema.var(at).zip(self.schema.name(at)));
        let Some((view, name)) = named else { return var.to_string() };
        let sign = if var.sign() == view.sign() { "" } else { "-" };
        match var.apply(view.unapply(0)) {
            0 => format!("{sign}{name}"),
            shift @ 1.. => format!("{sign}{name} + {shift}"),
            shift => format!("{sign}{name} - {}", -shift),
        }
    }
}
