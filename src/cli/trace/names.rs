//! Finds a search's variables in the model's schema, and writes their values and domains in its words.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::minizinc::Interface;
use crate::model::schema::restated;
use crate::problems::kit::picture::legible;
use crate::problems::kit::problem::Instance;
use crate::{Datum, Domains, IntVar, Literal, Schema};

/// A longer set is cut short.
const MAX_RUNS: usize = 32;

/// Unbroken runs of raw values, in order.
pub(super) type Runs = Vec<(i64, i64)>;

pub(super) struct Names {
    schema: Arc<Schema>,
    /// It knows which of the schema's words MiniZinc writes in quotes.
    interface: Interface,
    /// The first position in the schema of each variable that has one, by its index.
    positions: FxHashMap<usize, usize>,
    /// The indices of the named variables in the schema's order, and then the objective's.
    pub order: Vec<usize>,
    objective: Option<IntVar>,
}

impl Names {
    pub fn of(instance: &dyn Instance) -> Self {
        let (schema, objective) = (Arc::clone(&instance.model().schema), instance.objective());
        let (mut positions, mut order) = (FxHashMap::default(), Vec::new());
        for (position, var) in schema.vars().enumerate() {
            positions.entry(var.index()).or_insert_with(|| {
                order.push(var.index());
                position
            });
        }
        if let Some(objective) = objective.filter(|var| !positions.contains_key(&var.index())) {
            order.push(objective.index());
        }
        Self { schema, interface: instance.interface().clone(), positions, order, objective }
    }

    pub fn name(&self, index: usize) -> String {
        match self.positions.get(&index).and_then(|&position| self.schema.name(position)) {
            Some(name) => legible(self.interface.spell(&name)),
            None if self.objective_at(index).is_some() => "objective".into(),
            None => format!("#{}", index + 1),
        }
    }

    fn objective_at(&self, index: usize) -> Option<IntVar> {
        self.objective.filter(|objective| objective.index() == index)
    }

    /// The view that bears the name of a variable.
    fn view(&self, index: usize) -> IntVar {
        let named = self.positions.get(&index).and_then(|&position| self.schema.var(position));
        named.or(self.objective_at(index)).unwrap_or(IntVar::new(0, index))
    }

    /// A value of that view.
    fn word(&self, index: usize, value: i64) -> String {
        match self.positions.get(&index).and_then(|&position| self.schema.value(position, value)) {
            Some(Datum::Label(word)) => legible(self.interface.spell(&word)),
            Some(datum) => datum.to_string(),
            None => value.to_string(),
        }
    }

    pub fn value(&self, index: usize, raw: i64) -> String {
        self.word(index, self.view(index).apply(raw))
    }

    pub fn literal(&self, literal: Literal) -> String {
        let index = literal.var.index();
        let (sign, value) = restated(literal, self.view(index));
        format!("{} {sign} {}", self.name(index), self.word(index, value))
    }

    /// `solution 3`, and the value of the objective that a literal gives.
    pub fn solution(&self, number: u64, objective: Option<Literal>) -> String {
        match objective.zip(self.objective) {
            Some((literal, view)) => {
                let (_, value) = restated(literal, view);
                format!("solution {number}, objective {value}")
            }
            None => format!("solution {number}"),
        }
    }

    /// `{1, 2, 5..20}`.
    pub fn set(&self, index: usize, runs: &[(i64, i64)]) -> String {
        let mut runs = runs.to_vec();
        if self.view(index).sign() == 1 {
            runs = runs.iter().rev().map(|&(first, last)| (last, first)).collect();
        }
        let run = |&(first, last): &(i64, i64)| match first.abs_diff(last) {
            8.. => format!("{}..{}", self.value(index, first), self.value(index, last)),
            steps => {
                let values = (0..=steps as i64).map(|step| first + step * (last - first).signum());
                values.map(|raw| self.value(index, raw)).collect::<Vec<_>>().join(", ")
            }
        };
        let more = (runs.len() > MAX_RUNS).then(|| "…".to_string());
        format!(
            "{{{}}}",
            runs.iter().take(MAX_RUNS).map(run).chain(more).collect::<Vec<_>>().join(", ")
        )
    }
}

pub(super) fn runs(domains: &Domains, index: usize) -> Runs {
    domains.runs(IntVar::new(0, index)).collect()
}
