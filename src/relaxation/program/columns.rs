//! The column of each term. A term gets one when a row first names it.

use rustc_hash::FxHashMap;

use super::{Column, Quantity, Row};
use crate::engine::{Domains, Op};
use crate::model::Model;
use crate::rows::{self, Term, Test};

pub(super) struct Columns<'a> {
    pub all: Vec<Column>,
    /// Each term's column, and the term's value where that is 0.
    places: FxHashMap<Term, (u32, i64)>,
    model: &'a Model,
    root: &'a Domains,
}

impl<'a> Columns<'a> {
    pub fn new(model: &'a Model, root: &'a Domains) -> Self {
        Self { all: Vec::new(), places: FxHashMap::default(), model, root }
    }

    /// The terms of the model's variables, in order.
    pub fn terms(&self) -> Vec<Term> {
        let stated = self.places.keys().filter(|term| term.index < self.model.vars().len());
        let mut terms: Vec<Term> = stated.copied().collect();
        terms.sort_unstable();
        terms
    }

    /// The indices of their variables.
    pub fn indices(&self) -> Vec<usize> {
        self.all.iter().filter_map(|column| Some(column.var()?.index())).collect()
    }

    /// The terms and the limit of a row, over columns.
    pub fn translate(&mut self, row: &rows::Row) -> (Vec<(u32, i64)>, i64) {
        let mut limit = row.limit;
        let entry = |&(term, factor): &(Term, i64)| {
            let (column, least) = self.place(term);
            limit -= factor * least;
            (column, factor)
        };
        (row.terms.iter().map(entry).collect(), limit)
    }

    pub fn row(&mut self, row: &rows::Row) -> Option<Row> {
        (row.op != Op::Ne).then(|| {
            let (terms, limit) = self.translate(row);
            Row { terms, limit, is_equation: row.op == Op::Eq }
        })
    }

    /// The left side less the limit, of a row of at most one term.
    pub fn quantity(&mut self, row: &rows::Row) -> Quantity {
        let (terms, limit) = self.translate(row);
        let (column, factor) = terms.first().copied().unwrap_or((u32::MAX, 0));
        Quantity { column, factor, constant: -limit }
    }

    fn place(&mut self, term: Term) -> (u32, i64) {
        *self.places.entry(term).or_insert_with(|| {
            let var = (term.index < self.model.vars().len()).then(|| self.model.var(term.index));
            let (column, least) = match (var, term.test) {
                (None, _) => (Column::Hidden, 0),
                (Some(var), Test::Is(value)) => (Column::Test(var.eq(value)), 0),
                (Some(var), Test::AtMost(value)) => (Column::Test(var.le(value)), 0),
                (Some(var), Test::None) => {
                    (Column::Value(var - self.root.min(var)), self.root.min(var))
                }
            };
            self.all.push(column);
            (self.all.len() as u32 - 1, least)
        })
    }
}
