//! Placeholder.
#![allow(unused_variables)]
use crate::{budget::Budget, engine::Domains, model::Model};
use std::ops::ControlFlow;
use std::sync::Arc;
pub(crate) struct Table;
impl Table {
    pub fn compile(model: &Model, root: &Domains) -> Result<Table, String> {
        Err("it is not built".into())
    }
    pub fn is_invariant(&self, image: impl Fn(usize, i64) -> (usize, i64)) -> bool {
        false
    }
}
pub(crate) struct Packed;
impl Packed {
    pub fn new(table: Arc<Table>) -> Self {
        Self
    }
    pub fn count(
        &mut self,
        domains: &Domains,
        marked: &[(usize, i64)],
        budget: &mut Budget,
        tally: &mut [u128],
    ) {
    }
    pub fn visit(
        &mut self,
        domains: &Domains,
        budget: &mut Budget,
        found: &mut dyn FnMut(&[i64]) -> ControlFlow<()>,
    ) {
    }
    pub fn start_listing(&mut self, domains: &Domains) {}
    pub fn next_listed(&mut self, budget: &mut Budget) -> Option<Vec<i64>> {
        None
    }
}
