//! One name in a schema, with its variables.

use std::sync::Arc;

use super::layout::{Elements, Layout, Notation};
use super::values::{Datum, IndexSet, Labels, ValueType};
use crate::engine::IntVar;
use crate::model::array::Grid;
use crate::model::solution::Solution;

/// A named variable or array, for [`Model::declare`](crate::Model::declare).
///
/// Its values are integers, unless one of the methods that take `self` says otherwise.
/// It stores nothing for an element but the variable, and shares those of an `Arc` or a [`Grid`].
///
/// ```
/// use ferz::{Entry, IndexSet, Model};
///
/// let mut model = Model::new();
/// let colors = model.int_vars(3, 1..=2);
/// let states = IndexSet::labels(["WA", "NT", "SA"]);
/// model.declare(Entry::array("color", [states], &colors[..]).labels(1, ["red", "green"]));
/// assert_eq!(model.display(colors[1].ne(2)), "color[NT] != green");
/// ```
#[derive(Clone, Debug)]
pub struct Entry {
    name: String,
    pub(crate) layout: Layout,
    pub(super) vars: Arc<[IntVar]>,
}

impl Entry {
    pub(crate) fn new(name: String, layout: Layout, vars: Arc<[IntVar]>) -> Self {
        Self { name, layout, vars }
    }

    /// One variable or view.
    pub fn variable(name: impl Into<String>, var: IntVar) -> Self {
        Self::new(name.into(), Layout::Single(ValueType::Integer), Arc::new([var]))
    }

    /// An array with an index set for each dimension, and its variables in reading order.
    /// An element is named as in `start[2,1]`.
    pub fn array(
        name: impl Into<String>,
        dimensions: impl IntoIterator<Item = impl Into<IndexSet>>,
        vars: impl Into<Arc<[IntVar]>>,
    ) -> Self {
        let dimensions = dimensions.into_iter().map(Into::into).collect();
        Self::of_integers(name.into(), dimensions, Notation::Brackets, vars.into())
    }

    /// A list whose elements are named by a noun and a number from 1, as in `vertex 3`.
    pub fn list(
        name: impl Into<String>,
        noun: impl Into<String>,
        vars: impl Into<Arc<[IntVar]>>,
    ) -> Self {
        let vars = vars.into();
        let dimensions = vec![IndexSet::counting(1, vars.len())];
        Self::of_integers(name.into(), dimensions, Notation::Noun(noun.into()), vars)
    }

    /// A grid whose cells are named by row and column from 1, as in `r1c3`.
    pub fn cells(name: impl Into<String>, grid: &Grid) -> Self {
        let dimensions = [grid.height(), grid.width()].map(|size| IndexSet::counting(1, size));
        let vars = Arc::clone(&grid.0.vars);
        Self::of_integers(name.into(), dimensions.into(), Notation::RowAndColumn, vars)
    }

    fn of_integers(
        name: String,
        dimensions: Vec<IndexSet>,
        notation: Notation,
        vars: Arc<[IntVar]>,
    ) -> Self {
        let mut layout = Layout::Single(ValueType::Integer);
        if !dimensions.is_empty() {
            layout = Layout::uniform(dimensions, notation, layout);
        }
        Self::new(name, layout, vars)
    }

    /// Writes the values 0 and 1 as `false` and `true`.
    #[must_use]
    pub fn booleans(self) -> Self {
        self.with_values(ValueType::Boolean)
    }

    /// Writes the values from `first` on as these words.
    #[must_use]
    pub fn labels(self, first: i64, words: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let words = words.into_iter().map(Into::into).collect();
        self.with_values(ValueType::Label(Labels::new(None, first, words)))
    }

    /// Writes each value one higher. The values are positions, which the model counts from 0 and people from 1.
    #[must_use]
    pub fn ordinals(self) -> Self {
        self.with_values(ValueType::Ordinal)
    }

    fn with_values(mut self, values: ValueType) -> Self {
        let mut layout = &mut self.layout;
        if let Layout::Array(array) = layout {
            let Elements::Alike(element) = &mut array.elements else { return self };
            layout = element;
        }
        if let Layout::Single(own) = layout {
            *own = values;
        }
        self
    }

    /// The name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The variables, in reading order.
    pub fn vars(&self) -> &[IntVar] {
        &self.vars
    }

    /// The index set of each dimension. Only an array has any.
    pub fn dimensions(&self) -> &[IndexSet] {
        match &self.layout {
            Layout::Array(array) => &array.dimensions,
            _ => &[],
        }
    }

    /// Its value in a solution, or `None` if that is of another model.
    pub fn value(&self, solution: &Solution) -> Option<Datum> {
        if self.layout.width() != self.vars.len() {
            return None;
        }
        self.layout.datum(&mut self.vars.iter().map_while(|&var| solution.get(var)))
    }
}
