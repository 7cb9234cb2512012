//! Depth-first search as a loop over an explicit stack, with branch and bound and restarts.
//!
//! Branching is binary. A decision opens a level; its refutation is applied in the level below,
//! so a run through a billion values needs no more memory than one.

use num_bigint::BigUint;

use super::brancher::Brancher;
use super::guide::Guide;
use super::learner::{Learner, Nogood};
use super::objective::Objective;
use super::odds::Payoff;
use super::path::Path;
use super::projection::{Projection, Verdict};
use super::runs::Runs;
use super::strategy::{Root, Strategy};
use crate::budget::Budget;
use crate::engine::{Domains, Engine, Halt, IntVar, Literal};
use crate::error::Error;
use crate::model::Model;
use crate::relaxation::Relaxation;
use crate::textbook::Textbook;
use crate::trace::{Origin, Step, Trace};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum State {
    /// At a fixpoint that has not been looked at.
    Open,
    /// At a failure that is still to be learnt from.
    Conflict,
    /// At a solution or a failure, to be backtracked from.
    Closed,
    /// Exhausted, or stopped.
    Done,
}

pub(crate) struct Search {
    pub engine: Engine,
    pub(super) brancher: Brancher,
    pub(super) state: State,
    pub(super) is_unsatisfiable: bool,
    pub(super) path: Path,
    /// The levels below the first choice: 1 inside a subproblem, else 0.
    pub(super) floor: usize,
    pub(super) objective: Option<Objective>,
    pub(super) runs: Runs,
    pub(super) projection: Option<Projection>,
    pub(super) learner: Option<Learner>,
    /// Clauses from other searches, to be added at the root.
    pub(super) imported: Vec<Nogood>,
    pub payoff: Payoff,
    pub(super) textbook: Option<Box<Textbook>>,
    pub(super) trace: Option<Trace>,
    pub(super) guide: Option<Box<Guide>>,
    pub relaxation: Option<Box<Relaxation>>,
}

impl Search {
    /// Posts the model and propagates its root.
    pub fn new(model: &Model, strategy: &Strategy, budget: &mut Budget) -> Result<Self, Error> {
        let Root { engine, brancher, textbook, posted } = strategy.post(model, budget)?;
        let (count, restarts) = (model.vars().len(), strategy.has_restarts());
        let is_guided = !strategy.scouts.is_empty();
        let mut search = Self {
            engine,
            textbook,
            brancher,
            state: State::Open,
            is_unsatisfiable: false,
            path: Path::new(restarts && !strategy.learns, is_guided),
            floor: 0,
            objective: strategy
                .objective
                .map(|var| Objective::new(var, strategy.is_free && restarts)),
            runs: Runs::new(strategy.restarts),
            projection: strategy.projection.clone().map(|shown| Projection::new(shown, count)),
            learner: strategy.learner(budget.tuning()),
            imported: Vec::new(),
            payoff: Payoff::default(),
            trace: strategy.trace.clone(),
            guide: is_guided.then(|| Box::new(Guide::new(model, &strategy.scouts, budget))),
            relaxation: None,
        };
        if !strategy.start.is_empty() {
            search.brancher.phases.suggest(&strategy.start);
            search.runs.limit(budget.tuning().search.start_failures);
        }
        let is_open = search.node(Origin::Root, posted, budget);
        // A trace and a textbook show each step of a refutation.
        let is_shown = search.trace.is_some() || search.textbook.is_some();
        if is_open && (is_shown || !search.engine.is_plainly_refuted()) {
            search.engine.context.settle();
        } else {
            (search.is_unsatisfiable, search.state) = (true, State::Done);
        }
        Ok(search)
    }

    pub fn domains(&self) -> &Domains {
        &self.engine.context
    }

    /// Whether the root failed, or was stopped.
    pub fn is_unsatisfiable(&self) -> bool {
        self.is_unsatisfiable
    }

    /// Whether every assignment from the current domains is a solution.
    pub fn is_entailed(&self) -> bool {
        self.engine.is_entailed() && self.textbook.is_none()
    }

    /// Whether the model has tasks to put in order.
    pub fn schedules(&self) -> bool {
        self.engine.schedules
    }

    /// The precedences `x ≤ y` that have a condition.
    pub fn precedences(&self) -> &[(IntVar, IntVar, Literal)] {
        &self.engine.conditional
    }

    /// About the work of posting the model again, with learning.
    pub fn encoding_cost(&self) -> u64 {
        128 * self.engine.encoded as u64
    }

    /// Whether a variable lies outside the projection.
    pub fn is_hidden(&self, var: IntVar) -> bool {
        self.projection.as_ref().is_some_and(|projection| projection.hides(var.index()))
    }

    /// Starts over in the subproblem where each group of literals holds, with one propagation for each.
    /// Returns false if that fails, or is stopped.
    /// It records no effort: whoever made the subproblem knows whether it is a new node.
    pub fn enter<'a, G: IntoIterator<Item = &'a Literal>>(
        &mut self,
        groups: impl IntoIterator<Item = G>,
        budget: &mut Budget,
    ) -> bool {
        self.floor = 0;
        self.backtrack(0);
        if let Some(guide) = &mut self.guide {
            self.path.clear();
            guide.enter(budget);
        }
        if let Some(projection) = &mut self.projection {
            projection.backtrack(None);
        }
        self.engine.context.push_level();
        self.pin(0);
        self.floor = 1;
        let Self { engine, guide, .. } = self;
        let mut enforce = |literal: Literal, engine: &mut Engine| {
            if let Some(guide) = guide {
                guide.add_entered(literal);
            }
            engine.context.enforce(literal).is_ok()
        };
        let is_open = !self.is_unsatisfiable
            && groups.into_iter().all(|group| {
                group.into_iter().all(|&literal| enforce(literal, engine))
                    && engine.propagate(budget).is_ok()
            });
        self.state = if is_open { State::Open } else { State::Done };
        is_open
    }

    /// The decision that the search would make here.
    pub fn decision(&mut self) -> Option<Literal> {
        if let Some(textbook) = &mut self.textbook {
            return self.brancher.assignment(textbook, &mut self.engine);
        }
        if self.brancher.phases.is_suggesting()
            && let Some(suggestion) = self.brancher.phases.suggestion(&mut self.engine.context)
        {
            return Some(suggestion);
        }
        if let Some(relaxation) = &mut self.relaxation
            && let Some(decision) = relaxation.decision(&self.engine.context)
        {
            return Some(decision);
        }
        let first =
            self.projection.as_ref().and_then(|projection| projection.decide(&self.engine.context));
        first.or_else(|| self.most_active()).or_else(|| self.brancher.decide(&mut self.engine))
    }

    /// Advances to the next solution, whose values are then in [`Self::domains`]. Returns false
    /// when there are no more, or when the budget has stopped the search.
    pub fn next(&mut self, budget: &mut Budget) -> bool {
        self.next_until(u64::MAX, budget)
    }

    /// Like [`Self::next`], but it also pauses once the budget has counted this much `work`.
    pub fn next_until(&mut self, work: u64, budget: &mut Budget) -> bool {
        self.next_within(work, u64::MAX, budget)
    }

    /// Like [`Self::next_until`], but it also pauses once its [`Self::payoff`] has this many `failures`.
    pub fn next_within(&mut self, work: u64, failures: u64, budget: &mut Budget) -> bool {
        let is_found = self.advance(false, (work, failures), budget);
        if let (Some(trace), true) = (&self.trace, is_found) {
            trace.tell(Step::Solution(
                self.objective
                    .as_ref()
                    .map(|objective| objective.var.eq(self.domains().min(objective.var))),
            ));
        }
        is_found
    }

    /// Like [`Self::next`], but it may stop where all that is left is solutions. Returns their number.
    pub fn next_block(&mut self, budget: &mut Budget) -> Option<BigUint> {
        self.advance(true, (u64::MAX, u64::MAX), budget).then(|| {
            let is_shown =
                |at: usize| self.projection.as_ref().is_none_or(|projection| !projection.hides(at));
            let sizes = self.domains().sizes().enumerate();
            sizes.filter(|&(at, size)| size > 1 && is_shown(at)).map(|(_, size)| size).product()
        })
    }

    /// Whether its node has not failed, and holds no solution that it has given.
    pub fn is_open(&self) -> bool {
        self.state == State::Open
    }

    /// Whether the search is exhausted or stopped, and not only paused.
    pub fn is_done(&self) -> bool {
        self.state == State::Done
    }

    /// Asks only for less than `best` from now on.
    pub(super) fn improve(&mut self, best: i64) {
        if self.is_aimed_by_relaxation() {
            return self.improve_in_place(best);
        }
        let Some(objective) = &mut self.objective else { return };
        if objective.improve(best) || self.learner.is_some() || self.brancher.phases.is_suggesting()
        {
            self.runs.limit(0);
        }
        if self.state == State::Open && self.engine.context.min(objective.var) >= best {
            self.state = State::Closed;
        }
    }

    fn advance(
        &mut self,
        in_blocks: bool,
        (work, failures): (u64, u64),
        budget: &mut Budget,
    ) -> bool {
        loop {
            if !budget.burn(64 + self.brancher.take_cost()) {
                self.state = State::Done;
            }
            // While it learns, a search may leave a closed node only for a better solution.
            let may_leave = self.learner.is_none() || self.objective.is_some();
            match self.state {
                State::Done => return false,
                State::Conflict => self.backjump(budget),
                State::Closed if self.path.depth() == 0 => self.state = State::Done,
                _ if budget.work() >= work || self.payoff.failures >= failures => return false,
                State::Closed if self.runs.is_over() && may_leave => self.restart(budget),
                State::Closed => self.refute(budget),
                State::Open => {
                    if self.prepare(budget) || self.heed_guide(budget) || self.relax(budget) {
                        continue;
                    }
                    let is_block = in_blocks
                        && self.is_entailed()
                        && !self.projection.as_ref().is_some_and(Projection::may_repeat);
                    match if is_block { None } else { self.decision() } {
                        Some(decision) => self.choose(decision, budget),
                        None if self.accept(budget) => return true,
                        None => {}
                    }
                }
            }
        }
    }

    /// Opens a level for a decision.
    #[inline]
    pub(super) fn choose(&mut self, decision: Literal, budget: &mut Budget) {
        if let Some(projection) = &mut self.projection {
            projection.branch(decision, self.path.depth(), &self.engine.context);
        }
        self.path.push(decision);
        self.engine.context.push_level();
        budget.stats.peak_depth = budget.stats.peak_depth.max(self.path.depth() as u64);
        self.visit(decision, Origin::Decision(decision), budget);
    }

    /// Takes the other branch of the last choice.
    #[inline]
    fn refute(&mut self, budget: &mut Budget) {
        let Some(refutation) = self.path.refute() else { return };
        self.backtrack(self.path.depth());
        self.pin(self.path.depth());
        // A choice made after the objective reached its last value leads nowhere.
        if self
            .objective
            .as_ref()
            .is_some_and(|objective| self.domains().min(objective.var) > objective.bound)
        {
        } else if self.textbook.is_none() {
            self.visit(refutation, Origin::Refutation(refutation), budget);
        } else if self.engine.context.enforce(refutation).is_ok() {
            // The variable's next value is the next node.
            self.state = State::Open;
        }
    }

    /// Undoes all but the first `depth` choices.
    #[inline(always)]
    pub(super) fn backtrack(&mut self, depth: usize) {
        self.path.truncate(depth);
        self.engine.context.backtrack(self.floor + depth);
        if let Some(projection) = &mut self.projection {
            projection.backtrack(Some(depth));
        }
        if let Some(Learner { vsids: Some(vsids), .. }) = &mut self.learner {
            vsids.backtrack(self.floor + depth);
        }
    }

    #[inline]
    fn pin(&mut self, depth: usize) {
        if let Some(learner) = &mut self.learner {
            learner.pinned = depth;
        }
    }

    /// Makes the node where `literal` holds.
    #[inline(always)]
    fn visit(&mut self, literal: Literal, origin: Origin, budget: &mut Budget) {
        self.tell_parent();
        if self.textbook.is_some() {
            return self.assign(literal, budget);
        }
        let applied = self.engine.context.enforce(literal).map_err(Halt::from);
        let failed = !self.node(origin, applied, budget);
        self.brancher.observe(&self.engine, literal, failed);
    }

    /// Propagates a new node under the objective's bound. Returns whether it is open.
    #[inline(always)]
    pub(super) fn node(
        &mut self,
        origin: Origin,
        mut applied: Result<(), Halt>,
        budget: &mut Budget,
    ) -> bool {
        budget.stats.nodes += 1;
        // Only at the root does the bound need no reason.
        if let (Some(Objective { var, bound, .. }), Ok(())) = (&self.objective, applied)
            && (self.learner.is_none() || self.path.depth() == 0)
        {
            applied = self.engine.context.set_max(*var, *bound).map_err(Halt::from);
        }
        let result = applied.and_then(|()| self.engine.propagate(budget));
        budget.burn(self.engine.take_cost());
        self.state = match result {
            Ok(()) => State::Open,
            Err(Halt::Stopped) => State::Done,
            Err(Halt::Failed) => {
                budget.fail();
                self.runs.fail();
                self.payoff.failures += 1;
                self.payoff.depths += self.path.depth() as u64;
                self.is_unsatisfiable |= self.learner.is_some() && self.engine.context.depth() == 0;
                if self.learner.is_some() { State::Conflict } else { State::Closed }
            }
        };
        if self.engine.context.depth() == 0
            && let (Some(objective), State::Open) = (&mut self.objective, self.state)
        {
            objective.least = self.engine.context.min(objective.var);
            objective.most = self.engine.context.max(objective.var);
        }
        if let Some(trace) = &self.trace {
            self.tell_node(trace, origin, applied.is_ok());
        }
        self.state == State::Open
    }

    /// Closes a node that is a solution. Returns whether that solution is new.
    fn accept(&mut self, budget: &mut Budget) -> bool {
        self.state = State::Closed;
        if let Some(guide) = &mut self.guide {
            guide.note_solution();
        }
        // Reading a solution visits every variable.
        budget.burn(self.engine.degrees.len() as u32);
        if let Some(objective) = &self.objective {
            self.brancher.phases.follow(self.engine.context.minima());
            self.improve(self.domains().min(objective.var));
        }
        let domains: &Domains = &self.engine.context;
        let Some(verdict) = self.projection.as_mut().map(|projection| projection.judge(domains))
        else {
            return true;
        };
        match verdict {
            Verdict::New(depth) | Verdict::Repeat(depth) => self.path.truncate(depth),
            Verdict::Reopen(depth) => {
                self.backtrack(depth);
                self.pin(depth);
                self.state = State::Open;
            }
        }
        matches!(verdict, Verdict::New(_))
    }

    /// Starts a new run. Unless it has learnt from them, the last one's refutations are kept as nogoods.
    pub(super) fn restart(&mut self, budget: &mut Budget) {
        let mut added = Ok(());
        if let Some(learner) = self.learner.as_ref().filter(|_| self.state != State::Conflict) {
            self.backtrack(learner.pinned.max(learner.assumptions.len()));
        } else {
            self.engine.context.backtrack(0);
            added = self.path.drain_nogoods(|nogood| {
                budget.stats.nogoods += 1;
                self.engine.add_nogood(nogood)
            });
            self.backtrack(0);
        }
        budget.stats.restarts += 1;
        self.brancher.restart();
        // A restart for an improvement does not lengthen the runs, or a wide objective would end them.
        self.runs.start(!self.objective.as_ref().is_some_and(Objective::has_improved));
        self.tell_parent();
        let added = added.and_then(|()| self.add_imported());
        if self.node(Origin::Root, added.map_err(Halt::from), budget)
            && let Some(probe) =
                self.objective.as_mut().and_then(|objective| objective.probe(&self.engine.context))
        {
            self.choose(probe, budget);
        }
    }
}
