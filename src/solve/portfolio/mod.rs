//! Searching for one solution or the best with several workers, which share what they find.
//!
//! The first worker starts alone, so that an easy model pays for no other. After that all work in
//! rounds of counted work. Each sees only what was known when the round began, and their reports are
//! merged in a fixed order, so more threads only finish a round sooner.

mod member;
mod opening;
mod shares;
#[cfg(test)]
pub(super) mod tests;

use std::cmp::Reverse;
use std::sync::{Arc, Mutex};
use std::time::Instant;

pub(crate) use opening::open;

use super::options::ProgressCallback;
use super::plan::Plan;
use super::workers::Worker;
use super::workers::contract::{Config, Report, Round};
use super::{Progress, Score};
use crate::budget::{Budget, Cancel, Kernel, Stats, Stop};
use crate::engine::Literal;
use crate::error::Error;
use crate::model::Model;
use crate::relaxation::Estimate;
use crate::search::Search;
use crate::{threads, tuning};
use member::Member;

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
    /// The clauses that the model has gained. Solutions are checked against these too.
    restrictions: Vec<Vec<Literal>>,
    /// The solution of the relaxation's root.
    estimates: Option<Arc<[Estimate]>>,
    began: Instant,
    callback: Option<ProgressCallback>,
    /// What the callback was last told.
    reported: Option<Score>,
    /// The gap at which it stops.
    gap: Option<f64>,
}

impl<'a> Portfolio<'a> {
    /// Builds the first search, and propagates its root.
    pub fn start(plan: &Plan<'a, '_>, budget: &mut Budget) -> Result<Self, Error> {
        let first = plan.first_strategy()?;
        let root = Search::new(&plan.model, &first, budget)?;
        let (config, tuning) = (plan.config(first, &root), &budget.tuning().portfolio);
        let setup = budget.work() + root.encoding_cost();
        // Under the model's own search the others pay less often, so they wait for longer.
        let wait = if config.is_free() { setup / 2 } else { 4 * (setup + tuning.round) };
        let stated = config.first.objective.map_or(i64::MIN, |var| config.model.bounds(var).0);
        // The local kernel never says that there is no solution.
        let is_refuted = root.is_unsatisfiable()
            && budget.stop().is_none()
            && plan.options.kernel != Kernel::Local;
        let bound = if is_refuted { i64::MAX } else { stated.max(root.lower_bound()) };
        let seats = plan.seats().into_iter();
        let mut members: Vec<Member> =
            seats.filter_map(|(name, variant)| Member::new(name, variant)).collect();
        let searcher = if config.first.learns { Worker::Learning } else { Worker::Plain };
        if let Some(member) = members.iter_mut().find(|member| member.name == searcher) {
            member.adopt(root);
        }
        Ok(Self {
            members,
            threads: plan.options.thread_count(),
            setup,
            alone_until: budget.work() + tuning.round + wait,
            descent: allowed_descent(&config.model, tuning),
            best: None,
            is_new: false,
            value: i64::MAX,
            bound,
            restrictions: Vec::new(),
            estimates: None,
            began: plan.began,
            callback: plan.options.progress.clone(),
            reported: None,
            gap: plan.options.gap,
            config,
        })
    }

    /// Works until there is a better solution, or none is left, or the budget stops it.
    pub fn next(&mut self, budget: &mut Budget) -> Option<Vec<i64>> {
        let found = self.next_until(u64::MAX, budget);
        if found.is_none() && !self.is_finished() {
            budget.halt(Stop::GaveUp);
        }
        found
    }

    /// Like [`Self::next`], but it pauses once the budget has counted this much `work`, or no worker can go on.
    pub fn next_until(&mut self, work: u64, budget: &mut Budget) -> Option<Vec<i64>> {
        self.work_until(work, None, budget);
        if std::mem::take(&mut self.is_new) { self.best.clone() } else { None }
    }

    /// Works until it has a better solution, or can go no further, and returns true. Or it pauses at this much `work`,
    /// or after the round in which a `pause` comes. That changes nothing of what it does later.
    pub fn work_until(&mut self, work: u64, pause: Option<Instant>, budget: &mut Budget) -> bool {
        loop {
            self.report_progress();
            let gap = self.gap.and_then(|most| Some((self.score()?.gap()?, most)));
            if gap.is_some_and(|(gap, most)| gap.to_f64() <= most) && !self.is_finished() {
                budget.halt(Stop::Gap);
            }
            let is_idle = !self.members.iter().any(|member| member.is_active(self.value));
            if self.is_new || self.is_finished() || is_idle || !budget.burn(64) {
                return true;
            } else if budget.work() >= work || pause.is_some_and(|pause| Instant::now() >= pause) {
                return false;
            }
            self.advance(work, budget);
        }
    }

    /// After a solution of a model without an objective, looks for one in which a clause holds too. The complete searches
    /// keep what they have learnt. Returns false, and does nothing, if presolve is in the way.
    pub fn restrict(&mut self, clause: &[Literal], budget: &mut Budget) -> bool {
        let Some(model) = self.config.model.with_clause(clause) else { return false };
        self.config.model = model.into();
        self.restrictions.push(clause.to_vec());
        (self.best, self.value, self.bound) = (None, i64::MAX, i64::MIN);
        for member in &mut self.members {
            member.restrict(clause, budget);
        }
        true
    }

    fn report_progress(&mut self) {
        let (Some(callback), Some(score)) = (&self.callback, self.score()) else { return };
        if let (objective, Some(bound)) = score.rounded()
            && self.reported.replace(score) != Some(score)
        {
            let (elapsed, goal) = (self.began.elapsed(), self.config.model.goal);
            callback.0(Progress { elapsed, objective, bound, goal, score });
        }
    }

    /// Whether the best solution is optimal, or there is none.
    pub fn is_finished(&self) -> bool {
        self.bound >= self.value
    }

    /// Where the objective stands, if there is one. An infeasible model has no bound.
    pub fn score(&self) -> Option<Score> {
        let goal =
            self.config.model.goals.first().filter(|_| self.config.first.objective.is_some())?;
        let value = self.best.as_ref().map(|_| goal.directed(self.value));
        let bound = Some(self.bound.min(self.value)).filter(|&bound| bound < i64::MAX);
        Some(Score::new(goal, value, bound.map(|bound| goal.directed(bound))))
    }

    /// Works for a round, or while the first worker is alone, up to its next solution.
    fn advance(&mut self, until: u64, budget: &mut Budget) {
        let tuning = &budget.tuning().portfolio;
        let (Stats { nodes, failures, .. }, vars) =
            (budget.stats, self.config.model.vars().len() as u64);
        // Its first nodes are the dearest.
        let is_on_course =
            budget.work() < self.descent / 4 + self.descent / vars.max(1) * nodes.min(vars);
        let is_descending = self.best.is_none() && 256 * failures < nodes && is_on_course;
        if is_descending
            && self.members[0].name == Worker::Plain
            && !self.members[1..].iter().any(Member::is_built)
        {
            self.alone_until = self.alone_until.max(budget.work() + tuning.round);
        }
        let Self { config, members, value, .. } = self;
        let rest = if members.len() == 1 { u64::MAX } else { self.alone_until }
            .saturating_sub(budget.work());
        let is_alone = rest > 0 && members[0].is_active(*value);
        let work = (budget.work() / 32).clamp(tuning.round, tuning.longest_round);
        let leads =
            |member: &Member| member.role.leads && member.variant == 0 && member.is_active(*value);
        let has_lead =
            |member: &Member| *value == i64::MAX && member.account.spent < tuning.lead * self.setup;
        let opens = |member: &Member| leads(member) && (!member.is_built() || has_lead(member));
        let is_large =
            self.setup > tuning.round / 4 || is_descending && budget.work() > 2 * tuning.round;
        let opener = members.iter().position(opens).filter(|_| is_large);
        let is_alone = is_alone && opener.is_none();
        let slices = match is_alone {
            _ if opener.is_some() => (0..members.len())
                .map(|at| if Some(at) == opener { tuning.round } else { 0 })
                .collect(),
            true => vec![rest.min(tuning.longest_round).min(until.saturating_sub(budget.work()))],
            false => shares::allocate(members, work, self.setup, *value, config, tuning),
        };
        let (best, value, bound) = (self.best.as_deref(), *value, self.bound);
        let round =
            Round { config, best, value, bound, estimates: self.estimates.as_deref(), is_alone };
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
            if let Some(own) = own {
                budget.join(&own);
            }
            self.merge(at, report, budget);
        }
    }

    fn merge(&mut self, from: usize, report: Report, budget: &mut Budget) {
        let Member { name, role, .. } = self.members[from];
        if let Some(values) = report.solution {
            let Config { model, first, .. } = &self.config;
            let holds = |literal: &Literal| literal.holds_in(&values);
            let is_assumed = first.assumptions.iter().all(holds)
                && self.restrictions.iter().all(|clause| clause.iter().any(holds));
            if !is_assumed || !model.accepts(&values) {
                return budget.halt(Stop::WrongSolution);
            }
            let value = first.objective.map_or(i64::MIN, |var| var.read(&values));
            if value < self.value {
                (self.best, self.value, self.is_new) = (Some(values), value, true);
                budget.stats.efforts[name as usize].solutions += 1;
                for (at, member) in self.members.iter_mut().enumerate() {
                    member.account.score(at == from);
                }
            }
        }
        if report.estimates.is_some() {
            self.estimates = report.estimates;
            self.members.iter_mut().for_each(|member| member.awaits_estimates = false);
        }
        if report.bound > self.bound {
            // Where any solution will do, the first one is the answer, and proves nothing more.
            budget.stats.efforts[name as usize].bounds += u64::from(self.bound < self.value);
            self.bound = report.bound;
        }
        if role.replaces_tabu && self.members[from].is_built() {
            self.members
                .iter_mut()
                .filter(|member| member.name == Worker::Tabu)
                .for_each(Member::retire);
        }
        let stated = self.config.model.vars().len();
        for (_, member) in self.members.iter_mut().enumerate().filter(|&(at, _)| at != from) {
            member.deliver(&report.nogoods, role, stated);
        }
    }
}

/// A domain with more values than there are variables is narrowed by its bounds, so it earns nothing.
fn allowed_descent(model: &Model, tuning: &tuning::Portfolio) -> u64 {
    let sizes = model.vars().map(|var| model.bounds(var)).map(|(min, max)| max.abs_diff(min));
    let values: u64 = sizes.filter(|&size| size <= model.vars().len() as u64).sum();
    tuning.descent + tuning.descent_per_value * values.min(tuning.descent_values)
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
