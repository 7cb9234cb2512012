//! Searching for one solution or the best with several workers, which share what they find.
//!
//! The first worker starts alone, so that an easy model pays for no other. After that all work in
//! rounds of counted work. Each sees only what was known when the round began, and their reports are
//! merged in a fixed order, so more threads only finish a round sooner.

mod cores;
mod costs;
mod decisions;
mod member;
pub(super) mod min_conflicts;
mod neighbourhoods;
mod relaxation;
mod rows;
mod shares;
mod shop;
mod tabu;
#[cfg(test)]
mod tests;
mod tree;
mod worker;

use std::cmp::Reverse;
use std::sync::Mutex;

use crate::budget::{Budget, Cancel, Stats, Stop};
use crate::model::Model;
use crate::search::Search;
use crate::threads;
use member::Member;
pub(crate) use member::Role;
pub(crate) use worker::Config;
use worker::{Report, Round};

/// The work of the head start and of the shortest round. Unit tests change workers all the time.
const ROUND: u64 = if cfg!(test) { 1 << 12 } else { 1 << 23 };
const LONGEST_ROUND: u64 = 8 * ROUND;
/// A descent that needs no backtracking is left alone while it looks set to take less work than this,
const DESCENT: u64 = 256 * ROUND;
/// and this for each value that it may have to remove by itself, up to so many.
const DESCENT_PER_VALUE: u64 = 256;
const MOST_VALUES: u64 = 1 << 27;

pub(crate) struct Portfolio<'a> {
    config: Config<'a>,
    members: Vec<Member>,
    threads: usize,
    /// About the work of posting the model once more.
    setup: u64,
    /// The budget's work at the end of the head start.
    alone_until: u64,
    /// The work that the first worker may take alone, if it hardly fails.
    descent: u64,
    best: Option<Vec<i64>>,
    is_new: bool,
    /// The best solution's objective, which is `MIN` if any solution will do, and `MAX` before there is one.
    value: i64,
    /// No solution is below both this and the value.
    bound: i64,
}

impl<'a> Portfolio<'a> {
    /// `search` has propagated its root. It is the first worker, unless the first role is another.
    pub fn new(
        config: Config<'a>,
        search: Search,
        roles: &[Role],
        threads: usize,
        budget: &Budget,
    ) -> Self {
        let setup = budget.work() + search.encoding_cost();
        // Under the model's own search the others pay less often, so they wait for longer.
        let wait = if config.first.is_free { setup / 2 } else { 4 * (setup + ROUND) };
        let stated = config.first.objective.map_or(i64::MIN, |var| config.model.bounds(var).0);
        let bound = stated.max(search.lower_bound());
        let mut members: Vec<Member> = roles.iter().map(|&role| Member::new(role)).collect();
        members[0].adopt(search);
        let alone_until = budget.work() + ROUND + wait;
        let descent = allowed_descent(config.model);
        let (best, is_new, value) = (None, false, i64::MAX);
        Self { config, members, threads, setup, alone_until, descent, best, is_new, value, bound }
    }

    /// Whether the best solution is optimal, or there is none.
    pub fn is_finished(&self) -> bool {
        self.bound >= self.value
    }

    /// The best solution's objective and the bound, as stated, unless there is no objective or the model is infeasible.
    pub fn standing(&self) -> Option<(Option<i64>, i64)> {
        let (model, bound) = (self.config.model, self.bound.min(self.value));
        let value = self.best.as_ref().map(|_| self.value);
        (self.config.first.objective.is_some() && bound < i64::MAX)
            .then(|| (value.map(|value| model.as_stated(value)), model.as_stated(bound)))
    }

    /// The best solution, if it has changed since it was last taken.
    pub fn take_solution(&mut self) -> Option<Vec<i64>> {
        std::mem::take(&mut self.is_new).then(|| self.best.clone())?
    }

    /// Works for a round, or while the first worker is alone, up to its next solution.
    pub fn advance(&mut self, budget: &mut Budget) {
        if !self.members.iter().any(|member| member.is_active(self.value)) {
            return budget.halt(Stop::GaveUp);
        }
        let (Stats { nodes, failures, .. }, vars) =
            (budget.stats, self.config.model.vars().len() as u64);
        // Its first nodes are the dearest.
        let is_on_course =
            budget.work() < self.descent / 4 + self.descent / vars.max(1) * nodes.min(vars);
        let is_descending = self.best.is_none() && 256 * failures < nodes && is_on_course;
        if is_descending
            && self.members[0].role == Role::First
            && !self.members[1..].iter().any(Member::is_built)
        {
            self.alone_until = self.alone_until.max(budget.work() + ROUND);
        }
        let Self { config, members, value, .. } = self;
        let rest = if members.len() == 1 { u64::MAX } else { self.alone_until }
            .saturating_sub(budget.work());
        let is_alone = rest > 0 && members[0].is_active(*value);
        let work = (budget.work() / 32).clamp(ROUND, LONGEST_ROUND);
        // In a large shop, orders give a first schedule far sooner than propagation does.
        let opens =
            |it: &Member| it.role == Role::Shop(0) && !it.is_built() && it.is_active(*value);
        let opener =
            members.iter().position(opens).filter(|_| self.setup > ROUND / 4 && config.schedules);
        let is_alone = is_alone && opener.is_none();
        let slices = match is_alone {
            _ if opener.is_some() => {
                (0..members.len()).map(|at| u64::from(Some(at) == opener)).collect()
            }
            true => vec![rest.min(LONGEST_ROUND)],
            false => shares::allocate(members, work, self.setup, *value, config),
        };
        let (best, value, bound) = (self.best.as_deref(), *value, self.bound);
        let round = Round { config, best, value, bound, is_alone };
        let mut slices: Vec<_> = members.iter_mut().zip(slices).enumerate().collect();
        slices.retain(|(_, (_, slice))| *slice > 0);
        let reports = match self.threads.min(slices.len()) {
            // One budget for all lets a limit on failures be met exactly.
            ..=1 => Vec::from_iter(slices.into_iter().map_while(|(at, (member, slice))| {
                budget.stop().is_none().then(|| (at, member.work(&round, slice, budget), None))
            })),
            threads => work_at_once(slices, threads, &round, budget),
        };
        for (at, report, own) in reports {
            own.iter().for_each(|own| budget.join(own));
            self.merge(at, report, budget);
        }
    }

    fn merge(&mut self, from: usize, report: Report, budget: &mut Budget) {
        if let Some(values) = report.solution {
            let Config { model, first, .. } = &self.config;
            let is_assumed = first.assumptions.iter().all(|literal| literal.holds_in(&values));
            if !is_assumed || !model.accepts(&values) {
                return budget.halt(Stop::WrongSolution);
            }
            let value = first.objective.map_or(i64::MIN, |var| var.read(&values));
            if value < self.value {
                (self.best, self.value, self.is_new) = (Some(values), value, true);
                (0..).zip(&mut self.members).for_each(|(at, it)| it.share.score(at == from));
            }
        }
        self.bound = self.bound.max(report.bound);
        if matches!(self.members[from].role, Role::Shop(_)) && self.members[from].is_built() {
            // Whatever suits the search on orders is hopeless for one on times.
            self.members.iter_mut().filter(|it| it.role == Role::Tabu).for_each(Member::retire);
        }
        let (stated, role) = (self.config.model.vars().len(), self.members[from].role);
        for (_, member) in self.members.iter_mut().enumerate().filter(|it| it.0 != from) {
            member.deliver(&report.nogoods, role, stated);
        }
    }
}

/// A domain with more values than there are variables is narrowed by its bounds, so it earns nothing.
fn allowed_descent(model: &Model) -> u64 {
    let sizes = model.vars().map(|var| model.bounds(var)).map(|(min, max)| max.abs_diff(min));
    let values: u64 = sizes.filter(|&size| size <= model.vars().len() as u64).sum();
    DESCENT + DESCENT_PER_VALUE * values.min(MOST_VALUES)
}

/// Gives each member its slice. Threads take the largest first, and the reports are in the members' order all the same.
/// Each comes with the member's position, and the budget that it used.
fn work_at_once(
    mut slices: Vec<(usize, (&mut Member, u64))>,
    threads: usize,
    round: &Round<'_>,
    budget: &Budget,
) -> Vec<(usize, Report, Option<Budget>)> {
    slices.sort_by_key(|(_, (_, slice))| Reverse(*slice));
    let queue = Mutex::new(slices.into_iter());
    let take = || {
        let slices = std::iter::from_fn(|| queue.lock().ok()?.next());
        Vec::from_iter(slices.map(|(at, (member, slice))| {
            let mut own = budget.fork(&Cancel::new());
            (at, member.work(round, slice, &mut own), Some(own))
        }))
    };
    let reports = threads::scoped(threads, &Cancel::new(), take, |_| take());
    let mut reports: Vec<_> = reports.into_iter().flatten().collect();
    reports.sort_by_key(|report| report.0);
    reports
}
