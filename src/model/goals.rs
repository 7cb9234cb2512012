//! What a model minimises or maximises: one objective, or several goals in order.

use super::Model;
use crate::constraints::Sum;
use crate::decimal::{Decimal, Precision, Unit};
use crate::engine::{IntVar, Literal};

#[derive(Clone)]
pub(crate) struct Goal {
    /// As it was stated, in its unit.
    pub value: Sum,
    pub maximizes: bool,
    pub unit: Unit,
}

impl Goal {
    /// Turns a value as it was stated into one to minimise, and back.
    pub fn directed(&self, value: i64) -> i64 {
        if self.maximizes { value.saturating_neg() } else { value }
    }

    /// Its value as it was stated, given the raw value of each variable.
    pub fn read(&self, values: &[i64]) -> Option<i64> {
        self.value.value(&|var| var.read(values))?.try_into().ok()
    }

    /// The view to minimise, if it is no more than a variable.
    pub fn view(&self) -> Option<IntVar> {
        self.value.as_var().map(|var| if self.maximizes { -var } else { var })
    }
}

impl Model {
    /// Asks for the solution with the smallest `objective`, in place of any earlier goals.
    /// It is a variable, a [`Sum`] or a [`Decimal`].
    pub fn minimize(&mut self, objective: impl Into<Decimal>) {
        self.drop_objective();
        self.then_minimize(objective);
    }

    /// Asks for the solution with the largest `objective`, in place of any earlier goals.
    pub fn maximize(&mut self, objective: impl Into<Decimal>) {
        self.drop_objective();
        self.then_maximize(objective);
    }

    /// Adds a goal, which decides only between solutions that are equally good by all earlier ones.
    ///
    /// ```
    /// # use ferz::{Model, Solver};
    /// let mut model = Model::new();
    /// let (late, cost) = (model.int_var(0..10), model.int_var(0..10));
    /// model.post((2 * late + cost).ge(11));
    /// model.minimize(late);
    /// model.then_minimize(cost);
    /// let best = Solver::new(&model).solve()?.complete()?;
    /// assert_eq!(best.map(|best| best.values(&[late, cost])), Some(vec![1, 9]));
    /// # Ok::<(), ferz::Error>(())
    /// ```
    pub fn then_minimize(&mut self, goal: impl Into<Decimal>) {
        self.aim(&goal.into(), false);
    }

    /// Like [`Self::then_minimize`], for the largest value.
    pub fn then_maximize(&mut self, goal: impl Into<Decimal>) {
        self.aim(&goal.into(), true);
    }

    fn aim(&mut self, goal: &Decimal, maximizes: bool) {
        let scaled = Precision::choose(|precision| {
            ((), vec![goal.scaled(precision, &|var| self.magnitude(var))])
        });
        match scaled.and_then(|((), mut scaled)| scaled.remove(0).into_parts()) {
            Ok((value, unit)) => self.add_goal(Goal { value, maximizes, unit }),
            Err(mistake) => _ = self.mistake.get_or_insert(mistake),
        }
    }

    pub(crate) fn add_goal(&mut self, goal: Goal) {
        self.check(&goal.value.clone().eq(0).statement);
        self.admit(goal.view().as_slice());
        self.goals.push(goal);
        self.objective = self.goals[0].view();
    }

    /// A bound on the absolute value of a view, which may be of another model.
    pub(crate) fn magnitude(&self, var: IntVar) -> f64 {
        if self.validate([var]).is_err() {
            return 0.0;
        }
        let (min, max) = self.bounds(var);
        let defined = self.defined.get(&var.index()).map(|most| most + var.apply(0).abs() as f64);
        defined.unwrap_or(min.abs().max(max.abs()) as f64)
    }

    /// The first goal, if it is no view. Flattening gives it one, if a best solution is sought.
    pub(crate) fn objective_sum(&self) -> Option<&Sum> {
        self.goals.first().filter(|_| self.objective.is_none()).map(|goal| &goal.value)
    }

    /// Gives that sum a variable, which is returned.
    pub(crate) fn define_objective(&mut self) -> Option<IntVar> {
        let var = self.define(self.objective_sum()?.clone());
        self.goals[0].value = var.into();
        self.objective = self.goals[0].view();
        Some(var)
    }

    /// Leaves only the goal that follows those with these values, which no solution may then be worse than.
    pub(crate) fn pursue(&mut self, held: &[i64]) {
        for (at, goal) in std::mem::take(&mut self.goals).into_iter().enumerate() {
            match held.get(at) {
                Some(&value) if goal.maximizes => self.post(goal.value.ge(value)),
                Some(&value) => self.post(goal.value.le(value)),
                None if at == held.len() => self.add_goal(goal),
                // A solution has a value for each goal.
                None if goal.value.is_partial() => _ = self.define(goal.value),
                None => {}
            }
        }
    }

    /// A start from which a search finds this solution again. Naming a variable would keep presolve from removing it,
    /// so those that a constraint defines are left to follow.
    pub(crate) fn start_from(&self, values: &[i64]) -> Vec<Literal> {
        let mut is_defined = vec![false; self.vars().len()];
        for var in self.statements.iter().filter_map(|statement| statement.defines()) {
            is_defined[var.index()] = true;
        }
        let decisions = self.vars().zip(values).filter(|(var, _)| !is_defined[var.index()]);
        decisions.map(|(var, &value)| var.eq(value)).collect()
    }

    pub(crate) fn drop_objective(&mut self) {
        (self.objective, self.goals) = (None, Vec::new());
    }

    pub(crate) fn optimizes(&self) -> bool {
        !self.goals.is_empty()
    }

    /// For each goal, the value to minimise, given the raw value of each variable.
    pub(crate) fn costs(&self, values: &[i64]) -> Option<Vec<i64>> {
        self.goals.iter().map(|goal| Some(goal.directed(goal.read(values)?))).collect()
    }
}
