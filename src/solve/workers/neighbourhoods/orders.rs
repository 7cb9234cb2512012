//! Holding the order of tasks, and not their times, so that a gain in one place moves all that follows.
//!
//! Where the engine has a Boolean for an order, that is held. On a resource, each task is chained to
//! those that it takes its units from: a partial order schedule, in which any times keep the capacity.

use std::sync::{Arc, Mutex};

use rand::Rng;
use rand::seq::IndexedRandom;

use crate::budget::Budget;
use crate::constraints::{Body, Constraint, Task};
use crate::engine::{
    Context, Domains, Event, Fail, IntVar, Literal, Priority, Propagator, Reason, Setup, Status,
};
use crate::model::Model;
use crate::search::Search;

/// A task's start and duration, and a start that follows its end.
type Link = (IntVar, IntVar, IntVar);
/// A demand or a capacity. `None` is 1.
type Amount = Option<IntVar>;

pub(super) struct Orders {
    resources: Vec<(Vec<(Task, Amount)>, Amount)>,
    chains: PartialOrder,
    /// The engine's conditional precedences, and whether the current solution makes each condition true.
    precedences: Vec<(IntVar, IntVar, Literal)>,
    truths: Vec<bool>,
    /// By variable: whether it is a time, or an order of times.
    is_timed: Vec<bool>,
}

impl Orders {
    /// Adds a constraint for the chains to the model, and a variable that switches it on.
    pub fn new(model: &mut Model) -> Self {
        let mut resources = Vec::new();
        for body in model.statements.iter().filter_map(|statement| statement.unconditional()) {
            let (mut tasks, capacity): (Vec<(Task, Amount)>, Amount) = match body {
                Body::Disjunctive(machine) => {
                    (machine.tasks.iter().map(|&task| (task, None)).collect(), None)
                }
                Body::Cumulative(resource) => {
                    let demands = resource.demands.iter().copied().map(Some);
                    (resource.tasks.iter().copied().zip(demands).collect(), Some(resource.capacity))
                }
                _ => continue,
            };
            tasks.retain(|(task, _)| {
                task.start + model.bounds(task.duration).1 != IntVar::OVERFLOWED
            });
            resources.push((tasks, capacity));
        }
        let tasks = resources.iter().flat_map(|resource| &resource.0);
        let mut vars: Vec<_> =
            tasks.flat_map(|(task, _)| [task.start.base(), task.duration.base()]).collect();
        vars.sort_unstable_by_key(|var| var.index());
        vars.dedup();
        vars.insert(0, model.bool_var());
        let chains = PartialOrder { vars, links: Arc::default() };
        model.post(chains.clone());
        Self {
            resources,
            chains,
            precedences: Vec::new(),
            truths: Vec::new(),
            is_timed: Vec::new(),
        }
    }

    /// Finds the times: starts, the two sides of conditional precedences, and what sums tie to them.
    pub fn read(&mut self, model: &Model, search: &Search) {
        let root = search.domains();
        self.precedences = search.precedences().to_vec();
        self.precedences.retain(|&(first, next, _)| root.size(first) > 2 && root.size(next) > 2);
        let mut is_timed = vec![false; root.minima().count()];
        self.starts().for_each(|var| is_timed[var.index()] = true);
        let ordered = self.precedences.iter().flat_map(|&(first, next, _)| [first, next]);
        ordered.for_each(|var| is_timed[var.index()] = true);
        let is_start = is_timed.clone();
        for statement in &model.statements {
            let is_tied = match &statement.body {
                Body::Linear(linear) => linear.terms.len() <= 3,
                body => matches!(body, Body::Maximum(_)),
            };
            let vars = statement.scope();
            if is_tied && vars.iter().any(|var| is_start[var.index()]) {
                vars.iter().for_each(|&var| is_timed[var.index()] |= root.size(var) > 2);
            }
        }
        for &(.., condition) in &self.precedences {
            is_timed[condition.var.index()] |= root.size(condition.var) == 2;
        }
        self.is_timed = is_timed;
    }

    fn starts(&self) -> impl Iterator<Item = IntVar> + '_ {
        self.resources.iter().flat_map(|resource| &resource.0).map(|task| task.0.start.base())
    }

    /// The decisions with the times that are ordered, if they have none of them.
    pub fn complete(&self, mut decisions: Vec<IntVar>, model: &Model) -> Vec<IntVar> {
        let ordered =
            self.precedences.iter().flat_map(|(first, next, _)| [first.index(), next.index()]);
        let mut times: Vec<usize> = self.starts().map(IntVar::index).chain(ordered).collect();
        times.retain(|&index| index < model.vars().len());
        times.sort_unstable();
        times.dedup();
        let is_time =
            |var: &IntVar| self.is_timed(*var) && model.bounds(*var).0 + 1 < model.bounds(*var).1;
        if !decisions.iter().any(is_time) {
            decisions.retain(|&var| !self.is_timed(var));
            decisions.extend(times.into_iter().map(|index| model.var(index)));
        }
        decisions
    }

    pub fn exist(&self) -> bool {
        !self.resources.is_empty() || !self.precedences.is_empty()
    }

    pub fn is_timed(&self, var: IntVar) -> bool {
        self.is_timed[var.index()]
    }

    /// Reads the orders of a solution.
    pub fn observe(&mut self, domains: &Domains) {
        self.truths.clear();
        self.truths.extend(
            self.precedences.iter().map(|&(.., condition)| domains.truth(condition) == Some(true)),
        );
    }

    /// Adds the literals that keep the solution's order among the times that are held.
    pub fn hold(
        &self,
        values: &[i64],
        is_held: impl Fn(IntVar) -> bool,
        held: &mut Vec<Literal>,
        random: &mut impl Rng,
        budget: &mut Budget,
    ) {
        for (&(first, next, condition), &is_true) in self.precedences.iter().zip(&self.truths) {
            if is_true && is_held(first) && is_held(next) {
                held.push(condition);
            }
        }
        held.push(self.chains.vars[0].into());
        let mut links = Vec::new();
        for (tasks, capacity) in &self.resources {
            let amount = |var: Amount| var.map_or(1, |var| var.read(values));
            let runs = |task: &Task| {
                task.duration.read(values) > 0
                    && task.presence.is_none_or(|presence| presence.holds_in(values))
            };
            let mut tasks: Vec<_> =
                tasks.iter().filter(|(task, _)| runs(task) && is_held(task.start)).collect();
            tasks.sort_by_key(|(task, _)| task.start.read(values));
            // The last task on some units, if they have had one, and how many those are.
            let mut lanes: Vec<(Option<&Task>, i64)> = vec![(None, amount(*capacity))];
            let end = |task: &Task| task.start.read(values) + task.duration.read(values);
            for (task, demand) in tasks {
                let mut need = amount(*demand);
                while need > 0 && budget.pay(lanes.len(), 8) {
                    let is_idle = |&at: &usize| {
                        lanes[at].0.is_none_or(|last| end(last) <= task.start.read(values))
                    };
                    let idle: Vec<usize> = (0..lanes.len()).filter(is_idle).collect();
                    let Some(&at) = idle.choose(random) else { break };
                    let (taken, last) = (need.min(lanes[at].1), lanes[at].0);
                    links.extend(last.map(|last| (last.start, last.duration, task.start)));
                    (need, lanes[at].1) = (need - taken, lanes[at].1 - taken);
                    lanes.retain(|lane| lane.1 > 0);
                }
                if amount(*demand) > 0 {
                    lanes.push((Some(task), amount(*demand)));
                }
            }
        }
        links.retain(|link| link.0.index() != link.2.index());
        links.sort_unstable_by_key(|(start, _, next)| {
            (next.read(values), next.index(), start.index())
        });
        links.dedup();
        budget.pay(self.precedences.len() + 16 * links.len(), 4);
        if let Ok(mut own) = self.chains.links.lock() {
            *own = links;
        }
    }
}

/// While its first variable is true, the links hold. They are in order of time, and change only while it is open.
#[derive(Clone)]
struct PartialOrder {
    vars: Vec<IntVar>,
    links: Arc<Mutex<Vec<Link>>>,
}

impl Constraint for PartialOrder {
    fn vars(&self) -> &[IntVar] {
        &self.vars
    }

    fn holds(&self, _: &[i64]) -> bool {
        true
    }

    fn post(&self, setup: &mut Setup) -> Result<(), Fail> {
        let cost = 16 * self.vars.len() as u32;
        setup.add(self.clone(), Priority::Medium).on(Event::Bounds, &self.vars).costs(cost, 0, 3);
        Ok(())
    }
}

impl Propagator for PartialOrder {
    fn propagate(&mut self, context: &mut Context) -> Result<Status, Fail> {
        let (Ok(links), 1) = (self.links.lock(), context.min(self.vars[0])) else {
            return Ok(Status::Fixpoint);
        };
        for (at, &(start, duration, next)) in links.iter().enumerate() {
            context.note(at);
            context.set_min(next, context.min(start) + context.min(duration).max(0))?;
        }
        for (at, &(start, duration, next)) in links.iter().enumerate().rev() {
            context.note(at);
            context.set_max(start, context.max(next) - context.min(duration).max(0))?;
        }
        Ok(Status::Fixpoint)
    }

    /// What holds throughout a neighbourhood needs no reason, so the switch is not cited.
    fn explain(&self, reason: &mut Reason<'_>) {
        let link = self.links.lock().ok().and_then(|links| links.get(reason.note()).copied());
        let Some((start, duration, next)) = link else { return reason.add_all() };
        let length = reason.min(duration);
        reason.add(duration.ge(length));
        reason.add_above(start + length.max(0), next);
    }
}
