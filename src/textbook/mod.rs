//! Plain backtracking, forward checking and maintained arc consistency, in place of the constraints' propagators.
//!
//! A variable is *assigned* by a decision, and not by being left with one value. Only those that are fixed from the start need none.

mod checker;

use std::collections::VecDeque;

pub(crate) use self::checker::Checker;
use self::checker::Clash;
use crate::budget::Budget;
use crate::engine::{Context, Engine, Fail, Halt, IntVar, Literal, Reversible, Setup};
use crate::model::Model;
use crate::named::named_enum;

named_enum! {
    /// What an assignment removes. Under all but the default, a search tries each value of a variable in turn,
    /// on one thread, and neither learns nor restarts.
    pub enum Propagation {
        /// Whatever each constraint's own propagator removes, up to a fixpoint.
        Default = "default",
        /// Nothing: it is tested against the variables that are assigned (plain backtracking).
        None = "none",
        /// The values that clash with it, and no more (forward checking).
        Forward = "forward",
        /// Every value that some other variable cannot support (maintained arc consistency).
        Arc = "arc",
    }
}

/// Why the last assignment failed.
#[derive(Clone, Copy)]
enum Cause {
    Clash(Clash),
    /// The variable at this index has no value left.
    Empty(usize),
}

pub(crate) struct Textbook {
    propagation: Propagation,
    checker: Checker,
    /// How many of the checker's values hold at this node.
    assigned: Reversible,
    /// The index of the variable whose values are being tried.
    current: Reversible,
    cause: Option<Cause>,
}

impl Textbook {
    /// Posts the domains and the assumptions. Under arc consistency, constraints on more than two variables add what their propagators remove.
    pub fn post(
        propagation: Propagation,
        model: &Model,
        assumptions: &[Literal],
        setup: &mut Setup,
    ) -> (Self, Result<(), Halt>) {
        let mut posted = model
            .post_domains(setup)
            .and_then(|()| assumptions.iter().try_for_each(|&literal| setup.enforce(literal)));
        let mut checker = Checker::new(model, setup);
        checker.adopt(setup);
        for (constraint, &is_pairwise) in checker.constraints.iter().zip(&checker.is_pairwise) {
            let vars = constraint.scope();
            setup.begin(&vars);
            if propagation == Propagation::Arc && !is_pairwise && vars.len() > 2 {
                posted = posted.and_then(|()| constraint.post(setup));
            }
        }
        let (assigned, current) = (setup.reversible(0), setup.reversible(-1));
        (Self { propagation, checker, assigned, current, cause: None }, posted.map_err(Halt::from))
    }

    /// Tests the variables that are fixed from the start, and lets them remove values.
    pub fn start(&mut self, engine: &mut Engine, budget: &mut Budget) -> Result<(), Halt> {
        let (checker, domains) = (&mut self.checker, &engine.context);
        let tested =
            (0..checker.constraints.len()).try_for_each(|at| checker.test(at, None, domains));
        let tested = tested.and_then(|()| checker.test_from(0, domains));
        let all = (0..checker.values.len()).filter(|&index| !checker.is_dependent[index]).collect();
        self.settle(tested, 0, all, engine, budget)
    }

    pub fn assign(
        &mut self,
        Literal { var, value, .. }: Literal,
        engine: &mut Engine,
        budget: &mut Budget,
    ) -> Result<(), Halt> {
        let first = self.checker(&engine.context).assigned.len();
        engine.context.fix(var, value)?;
        if self.checker.values[var.index()].is_some() {
            return Ok(());
        }
        let tested = self.checker.assign(var.index(), var.unapply(value), &engine.context);
        let looks_ahead = tested.is_ok() && self.propagation != Propagation::None;
        let neighbours =
            if looks_ahead { self.checker.neighbours(var.index()) } else { Vec::new() };
        self.settle(tested, first, neighbours, engine, budget)
    }

    /// Keeps the values from the `first` on, and looks ahead to some variables.
    fn settle(
        &mut self,
        tested: Result<(), Clash>,
        first: usize,
        mut neighbours: Vec<usize>,
        engine: &mut Engine,
        budget: &mut Budget,
    ) -> Result<(), Halt> {
        self.cause = tested.err().map(Cause::Clash);
        tested.map_err(|_| Fail)?;
        let Checker { assigned, values, .. } = &self.checker;
        for &index in &assigned[first..] {
            values[index]
                .map_or(Ok(()), |value| engine.context.fix(IntVar::new(0, index), value))?;
        }
        engine.context.set(self.assigned, assigned.len() as i64);
        neighbours
            .retain(|&index| values[index].is_none() && self.propagation != Propagation::None);
        for &index in &neighbours {
            self.revise(index, None, &mut engine.context, budget)?;
        }
        if self.propagation == Propagation::Arc {
            self.make_arc_consistent(neighbours.into(), engine, budget)?;
        }
        self.pay(budget)
    }

    /// AC-3, on a queue of the variables that have lost values. All constraints between two variables count as one.
    fn make_arc_consistent(
        &mut self,
        mut queue: VecDeque<usize>,
        engine: &mut Engine,
        budget: &mut Budget,
    ) -> Result<(), Halt> {
        loop {
            while let Some(other) = queue.pop_front() {
                for index in self.checker.neighbours(other) {
                    if self.revise(index, Some(other), &mut engine.context, budget)?
                        && !queue.contains(&index)
                    {
                        queue.push_back(index);
                    }
                }
            }
            let sizes: Vec<u64> = engine.context.sizes().collect();
            engine.propagate(budget)?;
            let shrunk =
                engine.context.sizes().zip(sizes).enumerate().filter(|(_, (now, was))| now < was);
            queue.extend(
                shrunk.map(|(index, _)| index).filter(|&index| !self.checker.is_dependent[index]),
            );
            if queue.is_empty() {
                return Ok(());
            }
        }
    }

    /// Removes a variable's values that clash with the assigned variables, or with every value of an `other`. Returns whether there were any.
    fn revise(
        &mut self,
        index: usize,
        other: Option<usize>,
        context: &mut Context,
        budget: &mut Budget,
    ) -> Result<bool, Halt> {
        let (var, checker) = (IntVar::new(0, index), &mut self.checker);
        let size = context.size(var);
        let kept = context.retain(var, |domains, value| {
            let is_supported = |checker: &mut Checker| {
                other.is_none_or(|other| {
                    domains
                        .values(IntVar::new(0, other))
                        .any(|support| checker.allows(other, support, domains, |_| true))
                })
            };
            !budget.pay(std::mem::take(&mut checker.cost), 2)
                || checker.allows(index, value, domains, is_supported)
        });
        self.pay(budget)?;
        kept.inspect_err(|_| self.cause = Some(Cause::Empty(index)))?;
        Ok(context.size(var) < size)
    }

    fn pay(&mut self, budget: &mut Budget) -> Result<(), Halt> {
        if budget.pay(std::mem::take(&mut self.checker.cost), 2) {
            Ok(())
        } else {
            Err(Halt::Stopped)
        }
    }

    /// The checker, with the values that hold at this node.
    pub fn checker(&mut self, context: &Context) -> &mut Checker {
        self.checker.undo(context.get(self.assigned) as usize);
        &mut self.checker
    }

    /// The variable whose last value was refuted, which stays until all are.
    pub fn current(&mut self, context: &Context) -> Option<usize> {
        let index = usize::try_from(context.get(self.current)).ok()?;
        self.checker(context).values[index].is_none().then_some(index)
    }

    pub fn set_current(&self, var: IntVar, context: &mut Context) {
        context.set(self.current, var.index() as i64);
    }

    /// The variable that the last failure left without a value.
    pub fn emptied(&self) -> Option<usize> {
        if let Some(Cause::Empty(index)) = self.cause { Some(index) } else { None }
    }

    /// The variables of the last failure, besides that of the decision.
    pub fn culprits(&self) -> Vec<usize> {
        match self.cause {
            Some(Cause::Clash(Clash(_, Some(index))) | Cause::Empty(index)) => vec![index],
            Some(Cause::Clash(Clash(at, None))) => {
                self.checker.scopes[at].iter().map(|var| var.index()).collect()
            }
            None => Vec::new(),
        }
    }
}
