//! Constraints with names, which can be blamed or dropped.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Constraint, Model};

#[derive(Clone, Default)]
pub(super) struct Rules {
    names: Vec<String>,
    numbers: FxHashMap<String, usize>,
    /// For each constraint up to the last that is in a rule, the number of its rule.
    owners: Vec<Option<usize>>,
}

impl Model {
    /// Posts a constraint as a rule, or as one more part of the rule with this name.
    ///
    /// Solving and counting treat it like any other. An [`Inquiry`](crate::Inquiry) can blame it or
    /// drop it, which it never does to the *laws*: the other constraints, and the domains.
    pub fn rule(&mut self, name: impl Into<String>, constraint: impl Constraint) {
        self.post(constraint);
        self.name_constraints(self.constraints.len() - 1, name.into());
    }

    /// The names of the rules, in the order in which each was first posted.
    pub fn rules(&self) -> &[String] {
        &self.rules.names
    }

    /// Makes the constraints from this position on part of a rule. There need be none.
    pub(crate) fn name_constraints(&mut self, first: usize, name: String) {
        let Rules { names, numbers, owners } = &mut self.rules;
        let number = *numbers.entry(name).or_insert_with_key(|name| {
            names.push(name.clone());
            names.len() - 1
        });
        owners.resize(first, None);
        owners.resize(self.constraints.len(), Some(number));
    }

    /// Takes the rules out of the model, and returns the constraints of each.
    pub(crate) fn take_rules(&mut self) -> Vec<Vec<Arc<dyn Constraint>>> {
        let Rules { names, owners, .. } = std::mem::take(&mut self.rules);
        let (mut rules, mut owners) = (vec![Vec::new(); names.len()], owners.into_iter());
        self.constraints.retain(|constraint| {
            owners.next().flatten().map(|rule| rules[rule].push(constraint.clone())).is_none()
        });
        rules
    }

    /// Posts again what [`Self::take_rules`] took.
    pub(crate) fn restore(&mut self, rule: &[Arc<dyn Constraint>]) {
        self.constraints.extend_from_slice(rule);
    }
}
