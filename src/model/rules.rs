//! Constraints with names, which can be blamed or dropped.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Model;
use crate::constraints::{Constraint, Statement};

#[derive(Clone, Default)]
pub(super) struct Rules {
    names: Vec<String>,
    numbers: FxHashMap<String, u32>,
}

#[cfg(feature = "python")]
impl Rules {
    pub(super) fn truncate(&mut self, count: usize) {
        for name in self.names.drain(count..) {
            self.numbers.remove(&name);
        }
    }
}

impl Model {
    /// Posts a constraint as a rule, or as one more part of the rule with this name.
    ///
    /// Solving and counting treat it like any other. An [`Inquiry`](crate::Inquiry) can blame it or
    /// drop it, which it never does to the *laws*: the other constraints, and the domains.
    pub fn rule(&mut self, name: impl Into<String>, constraint: impl Constraint) {
        let rule = Some(self.rule_number(name.into()));
        self.add(Statement {
            rule,
            origin: self.next_origin(),
            ..constraint.into_relation().statement
        });
    }

    /// The names of the rules, in the order in which each was first posted.
    pub fn rules(&self) -> &[String] {
        &self.rules.names
    }

    /// The position of the rule with this name, which is made if there is none.
    pub(crate) fn rule_number(&mut self, name: String) -> u32 {
        let Rules { names, numbers } = &mut self.rules;
        *numbers.entry(name).or_insert_with_key(|name| {
            names.push(name.clone());
            names.len() as u32 - 1
        })
    }

    /// Makes each rule a law, in its place.
    #[cfg(feature = "cli")]
    pub(crate) fn enact_rules(&mut self) {
        self.rules = Rules::default();
        for statement in self.statements.iter_mut().filter(|statement| statement.rule.is_some()) {
            Arc::make_mut(statement).rule = None;
        }
    }

    /// Takes the rules out of the model, and returns the statements of each.
    pub(crate) fn take_rules(&mut self) -> Vec<Vec<Arc<Statement>>> {
        let mut rules = vec![Vec::new(); std::mem::take(&mut self.rules).names.len()];
        self.statements.retain(|statement| match statement.rule {
            Some(rule) => {
                rules[rule as usize]
                    .push(Arc::new(Statement { rule: None, ..Statement::clone(statement) }));
                false
            }
            None => true,
        });
        rules
    }

    /// Posts again, as laws, what [`Self::take_rules`] took.
    pub(crate) fn restore(&mut self, rule: &[Arc<Statement>]) {
        self.statements.extend_from_slice(rule);
    }
}
