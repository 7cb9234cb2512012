//! The same orders, as a textbook's search applies them.

use super::Brancher;
use crate::engine::{Engine, IntVar, Literal};
use crate::model::ValueOrder;
use crate::textbook::Textbook;

impl Brancher {
    /// The next assignment of a textbook's search, to which a variable is open until it is assigned. Dependents come last.
    #[cold]
    pub fn assignment(&mut self, textbook: &mut Textbook, engine: &mut Engine) -> Option<Literal> {
        let current = textbook.current(&engine.context);
        let checker = textbook.checker(&engine.context);
        let steps =
            (0..self.steps.len()).map(|at| (at, false)).chain([(self.steps.len() - 1, true)]);
        let (step, open) = steps.into_iter().find_map(|(at, takes_dependents)| {
            let vars = if takes_dependents {
                (0..checker.values.len()).map(|index| IntVar::new(0, index)).collect()
            } else {
                self.steps[at].vars.clone()
            };
            let is_open = |var: &IntVar| {
                let is_due = current
                    .map_or(takes_dependents || !checker.is_dependent[var.index()], |index| {
                        index == var.index()
                    });
                is_due && checker.values[var.index()].is_none()
            };
            self.cost += vars.len();
            Some((at, Vec::from_iter(vars.into_iter().filter(is_open))))
                .filter(|(_, open)| !open.is_empty())
        })?;
        let all = std::mem::replace(&mut self.steps[step].vars, open);
        let var = self.choose_var::<true>(step, 0, engine);
        self.steps[step].vars = all;
        let (var, domains) = (var?, &engine.context);
        let value = match self.steps[step].value_order {
            Some(ValueOrder::Lcv) => checker.least_constraining(var, domains),
            Some(ValueOrder::Split) => domains.min(var),
            Some(ValueOrder::ReverseSplit) => domains.max(var),
            _ => self.choose_value(step, var, domains).value,
        };
        textbook.set_current(var, &mut engine.context);
        Some(var.eq(value))
    }
}
