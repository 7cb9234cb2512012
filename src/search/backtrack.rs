//! Depth-first search as a loop over an explicit stack, with branch and bound and restarts.
//!
//! Branching is binary. A decision opens a level; its refutation is applied in the level below,
//! so a run through a billion values needs no more memory than one.

use std::collections::HashSet;

use super::brancher::{Brancher, first_fail};
use super::trace::Trace;
use crate::budget::Budget;
use crate::engine::{Consistency, Domains, Engine, Fail, IntVar, Literal, Op};
use crate::error::Error;
use crate::model::{Branching, Model, Schedule};

/// The model's order gives way once repeated solutions outnumber the new ones by this many.
const MIN_REPEATS: usize = 64;

/// Everything but the model that determines a search.
#[derive(Clone, Debug)]
pub(crate) struct Strategy {
    pub assumptions: Vec<Literal>,
    /// Between them, the steps cover every variable.
    pub steps: Vec<Branching>,
    pub restarts: Schedule,
    pub seed: u64,
    pub all_different: Option<Consistency>,
    /// The view to minimise, if each solution is to improve on the last.
    pub objective: Option<IntVar>,
    /// Whether to restart at each improvement, and aim well past it.
    pub leap: bool,
    /// The variables that tell solutions apart, if not all do.
    pub projection: Option<Vec<IntVar>>,
    pub trace: Option<Trace>,
}

/// A decision whose refutation is still to be searched.
#[derive(Clone, Copy)]
struct Choice {
    decision: Literal,
    /// The length of `Search::refuted` when it was made.
    refuted: usize,
    /// Whether it, or a literal above it, is on a hidden variable and left the projection unfixed.
    may_repeat: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    /// At a fixpoint that has not been looked at.
    Open,
    /// At a solution or a failure, to be backtracked from.
    Closed,
    Done,
}

pub(crate) struct Search {
    engine: Engine,
    brancher: Brancher,
    state: State,
    is_unsatisfiable: bool,
    choices: Vec<Choice>,
    /// The levels below the first choice: 1 inside a subproblem, else 0.
    floor: usize,

    objective: Option<IntVar>,
    /// The most that the objective may be in the next solution.
    bound: i64,
    /// How far under the bound the next run aims, if the strategy leaps.
    leap: Option<i64>,
    /// The bound at the last restart.
    aimed_from: i64,

    restarts: Schedule,
    /// The runs that used up their failures, and what the current one has left.
    runs: u64,
    failures_left: u64,
    /// The decisions refuted on the current branch, each with the number of choices above it.
    refuted: Vec<(usize, Literal)>,

    projection: Option<Vec<IntVar>>,
    is_hidden: Vec<bool>,
    may_repeat: bool,
    /// The number of choices when the whole projection was found fixed, if it is.
    projected_at: Option<usize>,
    /// The projections of the solutions that another branch could find again.
    seen: HashSet<Vec<i64>>,
    /// How often one of those was found again.
    repeats: usize,
    /// The number of choices from which on the projection is branched on first, if it is.
    projection_first: Option<usize>,

    trace: Option<Trace>,
}

impl Search {
    /// Posts the model and propagates its root.
    pub fn new(model: &Model, strategy: &Strategy, budget: &mut Budget) -> Result<Self, Error> {
        let count = model.vars().len();
        let mut setup = model.setup();
        setup.all_different = strategy.all_different;
        if strategy.restarts != Schedule::Never {
            setup.allow_nogoods();
        }
        let brancher = Brancher::new(strategy.steps.clone(), strategy.seed, model, &mut setup);
        let posted = model.post_domains(&mut setup).and_then(|()| {
            strategy.assumptions.iter().try_for_each(|&literal| setup.enforce(literal))?;
            model.constraints().iter().try_for_each(|constraint| {
                setup.begin(constraint.vars());
                constraint.post(&mut setup)?;
                let cost = 256 + 8 * constraint.vars().len() as u32;
                budget.burn(cost).then_some(()).ok_or(Fail)
            })
        });
        let mut is_hidden = vec![strategy.projection.is_some(); count];
        strategy.projection.iter().flatten().for_each(|var| is_hidden[var.index()] = false);
        let mut search = Self {
            engine: setup.finish()?,
            brancher,
            state: State::Open,
            is_unsatisfiable: false,
            choices: Vec::new(),
            floor: 0,
            objective: strategy.objective,
            bound: i64::MAX,
            leap: strategy.leap.then_some(0),
            aimed_from: i64::MAX,
            restarts: strategy.restarts,
            runs: 0,
            failures_left: strategy.restarts.allowance(0),
            refuted: Vec::new(),
            projection: strategy.projection.clone(),
            is_hidden,
            may_repeat: false,
            projected_at: None,
            seen: HashSet::new(),
            repeats: 0,
            projection_first: None,
            trace: strategy.trace.clone(),
        };
        if search.node(posted, budget) {
            search.engine.context.settle();
        } else {
            (search.is_unsatisfiable, search.state) = (true, State::Done);
        }
        search.record(None, budget);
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
        self.engine.is_entailed()
    }

    /// Whether a variable lies outside the projection.
    pub fn is_hidden(&self, var: IntVar) -> bool {
        self.is_hidden[var.index()]
    }

    /// Starts over in the subproblem where `literals` hold. Returns false if it fails at once.
    /// It records no effort: whoever made the subproblem knows whether it is a new node.
    pub fn enter(&mut self, literals: &[Literal], budget: &mut Budget) -> bool {
        self.engine.context.backtrack(0);
        self.engine.context.push_level();
        (self.floor, self.may_repeat, self.projected_at) = (1, false, None);
        self.choices.clear();
        self.projection_first = None;
        // One at a time, as a search that came this way would have propagated them.
        let is_open = !self.is_unsatisfiable
            && literals.iter().all(|&literal| {
                self.engine
                    .context
                    .enforce(literal)
                    .and_then(|()| self.engine.propagate(budget))
                    .is_ok()
            });
        self.state = if is_open { State::Open } else { State::Done };
        is_open
    }

    /// Like [`Self::enter`], with one propagation for all the literals.
    pub fn enter_at_once(&mut self, literals: [&[Literal]; 2], budget: &mut Budget) -> bool {
        let is_open = self.enter(&[], budget)
            && (literals.into_iter().flatten())
                .try_for_each(|&literal| self.engine.context.enforce(literal))
                .and_then(|()| self.engine.propagate(budget))
                .is_ok();
        self.state = if is_open { State::Open } else { State::Done };
        is_open
    }

    /// The decision that the search would make here.
    pub fn decision(&mut self) -> Option<Literal> {
        let first = self.projection_first.and(self.projection.as_ref());
        (first.and_then(|projection| first_fail(projection, &self.engine.context)))
            .or_else(|| self.brancher.decide(&mut self.engine))
    }

    /// Advances to the next solution, whose values are then in [`Self::domains`]. Returns false
    /// when there are no more, or when the budget has stopped the search.
    pub fn next(&mut self, budget: &mut Budget) -> bool {
        let is_found = self.advance(false, budget);
        if let (Some(trace), true) = (&self.trace, is_found) {
            trace.solve(self.objective.map(|var| var.eq(self.domains().min(var))));
        }
        is_found
    }

    /// Like [`Self::next`], but it may stop where all that is left is solutions. Returns their number.
    pub fn next_block(&mut self, budget: &mut Budget) -> Option<Result<u128, Error>> {
        self.advance(true, budget).then(|| {
            let sizes = self.domains().sizes().zip(&self.is_hidden).filter(|(_, hidden)| !**hidden);
            sizes
                .map(|(size, _)| u128::from(size))
                .try_fold(1, u128::checked_mul)
                .ok_or_else(Error::count_overflow)
        })
    }

    fn advance(&mut self, in_blocks: bool, budget: &mut Budget) -> bool {
        // Choosing a variable, or reading a solution, may visit every variable.
        let cost = 64 + self.is_hidden.len() as u32;
        loop {
            if !budget.burn(cost) {
                self.state = State::Done;
            }
            let literal = match self.state {
                State::Done => return false,
                State::Closed if self.failures_left == 0 => {
                    self.restart(budget);
                    continue;
                }
                State::Closed => match self.choices.pop() {
                    Some(choice) => match self.refute(choice) {
                        // A choice made after the objective reached its last value leads nowhere.
                        _ if self
                            .objective
                            .is_some_and(|var| self.domains().min(var) > self.bound) =>
                        {
                            continue;
                        }
                        refutation => refutation,
                    },
                    None => return false,
                },
                State::Open => {
                    let is_block = in_blocks && self.engine.is_entailed() && !self.may_repeat;
                    match if is_block { None } else { self.decision() } {
                        Some(decision) => self.choose(decision, budget),
                        None if self.accept() => return true,
                        None => continue,
                    }
                }
            };
            self.visit(literal, budget);
        }
    }

    /// Opens a level for a decision, and returns it.
    fn choose(&mut self, decision: Literal, budget: &mut Budget) -> Literal {
        if let (Some(projection), None) = (&self.projection, self.projected_at)
            && self.is_hidden(decision.var)
        {
            if projection.iter().all(|&var| self.domains().is_fixed(var)) {
                self.projected_at = Some(self.choices.len());
            } else if !self.may_repeat {
                (self.may_repeat, self.repeats) = (true, 0);
                self.seen.clear();
            }
        }
        self.choices.push(Choice {
            decision,
            refuted: self.refuted.len(),
            may_repeat: self.may_repeat,
        });
        self.engine.context.push_level();
        budget.stats.peak_depth = budget.stats.peak_depth.max(self.choices.len() as u64);
        decision
    }

    /// Backtracks past a choice just popped, and returns its opposite.
    fn refute(&mut self, choice: Choice) -> Literal {
        self.engine.context.backtrack(self.floor + self.choices.len());
        self.may_repeat = choice.may_repeat;
        self.projected_at = self.projected_at.filter(|&at| at <= self.choices.len());
        self.projection_first = self.projection_first.filter(|&at| at <= self.choices.len());
        if self.restarts != Schedule::Never && !self.choices.is_empty() {
            self.refuted.truncate(choice.refuted);
            self.refuted.push((self.choices.len(), choice.decision));
        } else {
            self.refuted.clear();
        }
        !choice.decision
    }

    /// Makes the node where `literal` holds.
    fn visit(&mut self, literal: Literal, budget: &mut Budget) {
        let applied = self.engine.context.enforce(literal);
        let failed = !self.node(applied, budget);
        self.brancher.observe(&self.engine, literal, failed);
        self.record(Some(&literal), budget);
    }

    /// Adds the node just made to the trace, if one is kept. A root has no `branch`.
    #[inline]
    fn record(&self, branch: Option<&Literal>, budget: &Budget) {
        if let Some(trace) = &self.trace {
            let has_failed = self.state != State::Open && budget.stop().is_none();
            trace.add(branch, self.choices.len(), has_failed);
        }
    }

    /// Propagates a new node under the objective's bound. Returns whether it is open.
    #[inline]
    fn node(&mut self, mut applied: Result<(), Fail>, budget: &mut Budget) -> bool {
        budget.stats.nodes += 1;
        if let Some(objective) = self.objective {
            applied = applied.and_then(|()| self.engine.context.set_max(objective, self.bound));
        }
        let is_open = applied.and_then(|()| self.engine.propagate(budget)).is_ok();
        if !is_open && budget.stop().is_none() {
            budget.fail();
            self.failures_left = self.failures_left.saturating_sub(1);
        }
        self.state = if is_open { State::Open } else { State::Closed };
        is_open
    }

    /// Closes a node that is a solution. Returns whether that solution is new.
    fn accept(&mut self) -> bool {
        self.state = State::Closed;
        let domains: &Domains = &self.engine.context;
        if let Some(objective) = self.objective {
            self.bound = domains.min(objective) - 1;
            self.brancher.follow(domains);
            if let Some(leap) = &mut self.leap {
                (*leap, self.failures_left) = (leap.saturating_mul(2).saturating_add(1), 0);
            }
        }
        let Some(projection) = &self.projection else {
            return true;
        };
        // Choices made once the projection was fixed lead only to this same solution.
        self.choices.truncate(self.projected_at.take().unwrap_or(usize::MAX));
        if !self.may_repeat {
            return true;
        }
        let shown = projection.iter().map(|&var| domains.min(var)).collect();
        if self.projection_first.is_some() {
            return !self.seen.contains(&shown);
        } else if self.seen.insert(shown) {
            return true;
        }
        self.repeats += 1;
        if self.repeats > MIN_REPEATS + self.seen.len() {
            // What is left under the first choice on a hidden variable is searched afresh.
            let first = self.choices.partition_point(|choice| !choice.may_repeat);
            self.choices.truncate(first);
            self.engine.context.backtrack(self.floor + first);
            (self.state, self.projected_at, self.projection_first) =
                (State::Open, None, Some(first));
        }
        false
    }

    /// Returns to the root, and forbids what the last run refuted: for each refuted decision,
    /// the clause that it and the choices above it do not all hold (reduced nld-nogoods).
    fn restart(&mut self, budget: &mut Budget) {
        let Some(last) = self.choices.pop() else {
            self.state = State::Done;
            return;
        };
        self.refuted.truncate(last.refuted);
        self.refuted.push((self.choices.len(), last.decision));
        self.engine.context.backtrack(0);
        budget.stats.restarts += 1;
        let learned = self.refuted.drain(..).try_for_each(|(above, refuted)| {
            let choices = self.choices[..above].iter().map(|choice| choice.decision);
            self.engine.add_nogood(choices.chain([refuted]).map(|literal| !literal))
        });
        self.choices.clear();
        self.brancher.restart();
        // A restart for an improvement does not lengthen the runs, or a wide objective would end them.
        self.runs += u64::from(self.leap.is_none() || self.aimed_from == self.bound);
        self.failures_left = self.restarts.allowance(self.runs);
        let is_open = self.node(learned, budget);
        self.record(None, budget);
        if is_open {
            self.aim(budget);
        }
    }

    /// After an improvement, first asks for one twice as large, so that a wide objective takes
    /// a logarithmic number of solutions.
    fn aim(&mut self, budget: &mut Budget) {
        let (Some(objective), Some(leap)) = (self.objective, &mut self.leap) else {
            return;
        };
        if std::mem::replace(&mut self.aimed_from, self.bound) == self.bound {
            *leap = 0;
        }
        let (min, max) = (self.engine.context.min(objective), self.engine.context.max(objective));
        let gain = (*leap / 2).min((max - min) / 2);
        if gain > 0 {
            let decision = self.choose(Literal::new(objective, Op::Le, max - gain), budget);
            self.visit(decision, budget);
        }
    }
}
