//! The linear relaxation, which a search consults once propagation has reached its fixpoint.
//!
//! The model is written as a [`program`] in integers. At each node the [`simplex`] goes on from its last basis, and its
//! multipliers become a [`certificate`]: a bound, a failure or narrower domains, each with its reason. [`cuts`] tighten the
//! program, and its solution guides [`branching`].

mod branching;
mod certificate;
mod cuts;
mod estimate;
mod lp;
mod pool;
mod program;
mod simplex;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub(crate) use self::estimate::Estimate;
pub(crate) use self::program::is_close;

use self::branching::Brancher;
use self::cuts::Cutter;
use self::lp::Lp;
use self::program::Program;
use self::simplex::Outcome;
use crate::budget::Budget;
use crate::engine::{Domains, Engine, IntVar, Lemma, Literal};
use crate::model::Model;
use crate::parts::Parts;

/// What a search wants of its relaxation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Effort {
    /// A small tree, for which it cuts as long as that gains, and tries branches before it takes them.
    Proof,
    /// A solution soon.
    Dive,
    /// Bounds alone, since it has an order of its own to follow.
    Bound,
}

#[derive(Clone, Copy)]
pub(crate) struct Settings {
    pub effort: Effort,
    pub parts: Parts,
    pub seed: u64,
}

/// What a step has come to.
pub(crate) enum Step {
    /// It has more to do at this node.
    Again,
    /// The search is to apply this, and propagate.
    Lemma(Lemma),
    /// It has nothing to add at this node.
    Done,
}

/// What is still to be done with the simplex's solution.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Narrow,
    Cut,
    Branch,
}

pub(crate) struct Relaxation {
    lp: Lp,
    cutter: Cutter,
    brancher: Brancher,
    /// The node that it is at, as the engine counts them, and its work there.
    node: u64,
    work: usize,
    /// The solution that it has last read, as the simplex counts them.
    solution: u64,
    stage: Stage,
    /// About the least that the objective can be, by the program at the root.
    pub root_level: Option<f64>,
    /// That program's solution.
    pub estimates: Option<Arc<[Estimate]>>,
}

impl Relaxation {
    /// `None` if the model has no rows or too many, or the budget has stopped.
    pub fn new(
        model: &Model,
        objective: Option<IntVar>,
        root: &Domains,
        settings: Settings,
        budget: &mut Budget,
    ) -> Option<Self> {
        let (program, structures) = Program::new(model, objective, root, budget)?;
        if program.rows.is_empty() && structures.resources.is_empty() {
            return None;
        }
        let tuning = &budget.tuning().relaxation;
        Some(Self {
            cutter: Cutter::new(structures, &program.columns, root, settings),
            brancher: Brancher::new(program.columns.len(), settings, tuning),
            lp: Lp::new(program, root, settings, tuning),
            node: 0,
            work: 0,
            solution: 0,
            stage: Stage::Narrow,
            root_level: None,
            estimates: None,
        })
    }

    /// One whose terms are too large is left out.
    pub fn has_objective(&self) -> bool {
        self.lp.objective.is_some()
    }

    /// Hears that the first levels will hold so many assumptions, under which it is to cut as at the root.
    pub fn assume(&mut self, count: usize) {
        self.cutter.assume(count);
    }

    /// Does a bounded piece of work at the engine's fixpoint.
    pub fn step(&mut self, engine: &mut Engine, budget: &mut Budget) -> Step {
        let (moves, tuning) = (engine.context.moves(), self.lp.tuning);
        let last = std::mem::replace(&mut self.node, moves);
        if moves != last {
            self.work = 0;
            if self.brancher.follows(moves == last + 1, &engine.context) {
                return Step::Done;
            }
        }
        if self.work > if engine.context.depth() == 0 { tuning.root_work } else { tuning.node_work }
        {
            return Step::Done;
        }
        let step = self.solve(engine, budget);
        let work = self.lp.take_work();
        budget.pay(work, 1);
        self.brancher.earn(work);
        // Probing has moved the engine too.
        (self.node, self.work) = (engine.context.moves(), self.work + work);
        step
    }

    /// The branch that its solution suggests at a node where it is done.
    pub fn decision(&mut self, domains: &Domains) -> Option<Literal> {
        self.brancher.take_decision().filter(|&literal| domains.truth(literal).is_none())
    }

    fn solve(&mut self, engine: &mut Engine, budget: &mut Budget) -> Step {
        let (lp, domains, depth) = (&mut self.lp, &engine.context, engine.context.depth());
        lp.enter(domains, depth == 0);
        let outcome = lp.solve(domains);
        if outcome != Outcome::Infeasible {
            self.brancher.observe(lp, depth);
            if depth == 0 && lp.objective.is_some() {
                self.root_level = Some(lp.objective_level());
            }
        }
        match outcome {
            Outcome::Optimal => self.use_solution(engine, budget),
            Outcome::Infeasible => lp.prove_infeasible().map_or(Step::Done, Step::Lemma),
            Outcome::CutOff => lp.prove_bound(domains, depth == 0).map_or(Step::Done, Step::Lemma),
            Outcome::Paused if depth == 0 => {
                lp.prove_bound(domains, true).map_or(Step::Again, Step::Lemma)
            }
            Outcome::Paused => Step::Again,
        }
    }

    /// Adds the rows that the solution breaks, or narrows domains by it, or cuts it off, or else branches on it.
    fn use_solution(&mut self, engine: &mut Engine, budget: &mut Budget) -> Step {
        let (lp, depth) = (&mut self.lp, engine.context.depth());
        if self.solution != lp.simplex.changes {
            self.solution = lp.simplex.changes;
            lp.read_solution();
            self.stage = Stage::Narrow;
            if lp.add_broken() {
                return Step::Again;
            }
            lp.age_rows();
        }
        if (depth == 0 || self.stage == Stage::Narrow && lp.may_narrow(&engine.context))
            && let Some(lemma) = lp.prove_bound(&engine.context, depth == 0)
        {
            self.stage = Stage::Cut;
            return Step::Lemma(lemma);
        }
        if depth == 0 {
            lp.keep_tight_cuts();
            self.estimates = Some(lp.estimates());
        }
        if std::mem::replace(&mut self.stage, Stage::Branch) != Stage::Branch
            && let step @ (Step::Again | Step::Lemma(_)) = self.cutter.separate(lp, engine, budget)
        {
            return step;
        }
        self.brancher.choose(lp, &engine.context, depth);
        Step::Done
    }
}
