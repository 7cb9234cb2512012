//! Finds a search's variables in the model's schema, and writes their values and domains in its words.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::decimal::Unit;
use crate::engine::Op;
use crate::minizinc::Interface;
use crate::model::schema::restated;
use crate::puzzle::{Instance, legible};
use crate::{Datum, Domains, IntVar, Literal, Schema};

/// A longer set is cut short.
const MAX_RUNS: usize = 32;

/// Unbroken runs of raw values, in order.
pub(super) type Runs = Vec<(i64, i64)>;

/// The first of the names that a variable has.
struct Named {
    name: String,
    /// The view that bears the name.
    view: IntVar,
    /// Its position in the schema. The objective may have none.
    position: Option<usize>,
}

pub(super) struct Names {
    schema: Arc<Schema>,
    /// It knows which of the schema's words MiniZinc writes in quotes.
    interface: Interface,
    /// By a variable's index.
    named: FxHashMap<usize, Named>,
    /// Those indices in the schema's order, and then the objective's.
    pub order: Vec<usize>,
    objective: Option<IntVar>,
}

impl Names {
    pub fn of(instance: &dyn Instance) -> Self {
        let (schema, goals) = (Arc::clone(&instance.model().schema), &instance.model().goals);
        // The steps of a search on a later goal, or on decimals, are in other terms.
        let objective = goals.first().filter(|goal| goals.len() == 1 && goal.unit == Unit::WHOLE);
        let objective = objective.and_then(|goal| goal.value.as_var());
        let interface = instance.interface().clone();
        let (mut named, mut order) = (FxHashMap::default(), Vec::new());
        let own = schema.vars().enumerate().map(|(position, view)| (Some(position), view));
        for (position, view) in own.chain(objective.map(|view| (None, view))) {
            named.entry(view.index()).or_insert_with(|| {
                order.push(view.index());
                let name = position.and_then(|position| schema.name(position));
                let name = legible(interface.spell(name.as_deref().unwrap_or("objective")));
                Named { name, view, position }
            });
        }
        Self { schema, interface, named, order, objective }
    }

    pub fn name(&self, index: usize) -> String {
        self.named.get(&index).map_or_else(|| format!("#{}", index + 1), |named| named.name.clone())
    }

    fn view(&self, index: usize) -> IntVar {
        self.named.get(&index).map_or(IntVar::new(0, index), |named| named.view)
    }

    /// A value of that view.
    fn word(&self, index: usize, value: i64) -> String {
        let position = self.named.get(&index).and_then(|named| named.position);
        match position.and_then(|position| self.schema.value(position, value)) {
            None => value.to_string(),
            Some(Datum::Integer(number)) => number.to_string(),
            Some(datum) => legible(self.interface.spell(&datum.to_string())),
        }
    }

    pub fn value(&self, index: usize, raw: i64) -> String {
        self.word(index, self.view(index).apply(raw))
    }

    pub fn literal(&self, literal: Literal) -> String {
        let index = literal.var.index();
        let Literal { op, value, .. } = restated(literal, self.view(index));
        let sign = match op {
            Op::Eq => '=',
            Op::Ne => '≠',
            Op::Le => '≤',
            Op::Ge => '≥',
        };
        format!("{} {sign} {}", self.name(index), self.word(index, value))
    }

    /// `solution 3`, and the value of the objective that a literal gives.
    pub fn solution(&self, number: u64, objective: Option<Literal>) -> String {
        match objective.zip(self.objective) {
            Some((literal, view)) => {
                format!("solution {number}, objective {}", restated(literal, view).value)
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
        let mut shown: Vec<_> = runs.iter().take(MAX_RUNS).map(run).collect();
        if runs.len() > MAX_RUNS {
            shown.push("…".into());
        }
        format!("{{{}}}", shown.join(", "))
    }
}

pub(super) fn runs(domains: &Domains, index: usize) -> Runs {
    domains.runs(IntVar::new(0, index)).collect()
}
