//! Posting a model to an engine.

use super::Model;
use crate::budget::Budget;
use crate::constraints::Statement;
use crate::engine::{Fail, Halt, Literal, Setup};

impl Model {
    /// An engine under construction, with each variable over its whole range.
    pub(crate) fn setup(&self) -> Setup {
        Setup::new(self.bounds.iter().copied())
    }

    /// Posts the domains, the `assumptions` and every constraint.
    pub(crate) fn post_all(
        &self,
        assumptions: &[Literal],
        setup: &mut Setup,
        budget: &mut Budget,
    ) -> Result<(), Halt> {
        self.post_domains(setup)?;
        for &literal in assumptions {
            setup.enforce(literal)?;
        }
        for statement in &self.statements {
            // Each clause of a reified connective adds to the degrees of its variables, and so steers the search.
            match statement.condition.and_then(|_| statement.as_clauses()) {
                Some(clauses) => {
                    for clause in clauses {
                        post_one(&Statement::new(clause), setup, budget)?;
                    }
                }
                None => post_one(statement, setup, budget)?,
            }
        }
        Ok(())
    }

    /// Removes the values that the domains leave out.
    pub(crate) fn post_domains(&self, setup: &mut Setup) -> Result<(), Fail> {
        if self.has_empty_domain {
            return Err(Fail);
        }
        for (&index, gaps) in &self.gaps {
            for &(first, last) in gaps {
                setup.remove_range(self.var(index), first, last)?;
            }
        }
        Ok(())
    }
}

fn post_one(statement: &Statement, setup: &mut Setup, budget: &mut Budget) -> Result<(), Halt> {
    let scope = statement.scope();
    setup.begin(&scope);
    statement.post(setup)?;
    if budget.burn(256 + 8 * scope.len() as u32) { Ok(()) } else { Err(Halt::Stopped) }
}
