//! Conflict analysis: from a failure to a nogood, by resolving back to the first unique implication
//! point and minimising; and from a false assumption to a core.

use super::atoms::{Atom, DENSE_SPAN};
use super::domains::Fail;
use super::fact::{FIXED, MAX, MIN};
use super::fixpoint::Engine;
use super::log::{CLAUSES, DECISION, DIFFERENCES, DOMAIN, LEMMA, Premise, ROOT};
use super::var::Literal;
use crate::budget::Budget;

/// Minimisation follows reasons this deep, and asks no propagator of more variables than this.
const MAX_DEPTH: usize = 24;
const MAX_SCOPE: usize = 4;

/// The work of reading one premise, in the budget's units.
const PREMISE_COST: usize = 24;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum State {
    #[default]
    Unseen,
    /// It is in the nogood, or waits to be resolved.
    Needed,
    /// The nogood implies it.
    Implied,
    Independent,
}

#[derive(Default)]
pub(crate) struct Analysis {
    /// For each change in the log, what is known of it, and the fact that is wanted of it.
    marks: Vec<(State, Premise)>,
    marked: Vec<u32>,
    premises: Vec<Premise>,
    /// The changes in the nogood, less the one at the conflict's level.
    nogood: Vec<u32>,
    /// For each variable and form, its last change in the nogood.
    strongest: Vec<[u32; 4]>,
    /// For each level, whether the nogood has a fact there.
    levels: Vec<bool>,
    clause: Vec<Atom>,
    /// The atoms that the last conflict met.
    involved: Vec<Atom>,
    /// Facts up to this level are taken for granted, and left out of nogoods.
    trusted: u32,
    cost: usize,
}

/// What is known of a nogood that is ready to be added.
pub(crate) struct Backjump {
    /// The shallowest level at which it propagates.
    pub level: usize,
    /// The number of levels that it spans.
    pub lbd: usize,
}

impl Analysis {
    /// After a failure, the deepest level that it rests on. Analysis starts here.
    pub fn conflict_level(&mut self, engine: &mut Engine) -> usize {
        self.premises.clear();
        if engine.context.depth() > 0 {
            engine.explain_failure(&mut self.premises);
        }
        match engine.culprit {
            Some(CLAUSES) => engine.clauses.touch(engine.context.note),
            Some(cause @ ..DOMAIN) => self.cost += engine.reason_cost(cause),
            _ => {}
        }
        let last = self.premises.iter().map(|premise| premise.change).max();
        engine.context.log.changes[last.unwrap_or(ROOT) as usize].level as usize
    }

    /// Derives a nogood from a failure at a level that has one decision. `None` if it is stopped.
    /// The `assumed` levels count as one in its distance (Audemard, Lagniez and Simon, 2013).
    pub fn analyse(
        &mut self,
        level: usize,
        assumed: usize,
        engine: &mut Engine,
        budget: &mut Budget,
    ) -> Option<Backjump> {
        self.start(engine);
        let point = self.resolve(level as u32, engine, budget)?;
        let met = self.marked.len();
        self.minimise(point, engine);
        self.nogood.sort_unstable_by(|a, b| b.cmp(a));
        for at in 0..=self.nogood.len() {
            let change = at.checked_sub(1).map_or(point, |at| self.nogood[at]);
            let atom = self.intern(change, engine);
            self.clause.push(!atom);
        }
        #[cfg(test)]
        if self.trusted == 0 {
            let changes = self.nogood.iter().chain([&point]);
            let premises = Vec::from_iter(changes.map(|&at| self.marks[at as usize].1));
            engine.check_planted(&premises, None);
        }
        for at in 0..met {
            let change = self.marked[at];
            let Premise { fact, atom, .. } = self.marks[change as usize].1;
            let root = &engine.context.log.vars[fact.index()].root;
            // A wide variable would get new atoms without end.
            if atom != Atom::TRUE || root.max() - root.min() < DENSE_SPAN {
                let atom = self.intern(change, engine);
                self.involved.push(atom);
            }
        }
        let level_of = |change: &u32| engine.context.log.changes[*change as usize].level as usize;
        let backjump = Backjump {
            level: self.nogood.first().map_or(0, level_of),
            lbd: 1 + self
                .nogood
                .chunk_by(|a, b| level_of(a).max(assumed) == level_of(b).max(assumed))
                .count(),
        };
        self.pay(budget);
        Some(backjump)
    }

    /// Adds the nogood of the last analysis, after a backjump to its level or a deeper one.
    pub fn learn(&self, backjump: &Backjump, engine: &mut Engine) -> Result<(), Fail> {
        engine.clauses.learn(&self.clause, backjump.lbd, &mut engine.context)?;
        engine.clauses.reduce(&mut engine.context);
        Ok(())
    }

    /// The levels of the facts in the nogood of the last analysis, but for the last fact.
    pub fn levels(&self, engine: &Engine) -> impl Iterator<Item = usize> {
        self.nogood.iter().map(|&at| engine.context.log.changes[at as usize].level as usize)
    }

    /// The nogood of the last analysis, as a clause.
    pub fn nogood(&self, engine: &Engine) -> impl ExactSizeIterator<Item = Literal> {
        self.clause.iter().map(|&atom| engine.context.atoms.fact(atom).into())
    }

    /// Leaves the facts of the first level out of nogoods, which then hold only as long as it does.
    pub fn trust_first_level(&mut self) {
        self.trusted = 1;
    }

    /// The atoms that the last analysis met.
    pub fn involved(&self) -> &[Atom] {
        &self.involved
    }

    /// The levels whose decisions make a literal false.
    pub fn core_levels(&mut self, literal: Literal, engine: &Engine) -> Vec<usize> {
        if engine.context.is_log_full() {
            return (1..=engine.context.depth()).rev().collect();
        }
        self.start(engine);
        self.premises.clear();
        self.premises.push(engine.context.log.locate((!literal).into(), &engine.context));
        engine.open_gaps(0, &mut self.premises);
        let mut levels = Vec::new();
        for (at, change) in engine.context.log.changes.iter().enumerate().skip(1).rev() {
            while let Some(premise) = self.premises.pop() {
                self.need(premise, engine);
            }
            match self.marks[at] {
                (State::Needed, _) if change.cause == DECISION => {
                    levels.push(change.level as usize)
                }
                (State::Needed, premise) => engine.explain(premise, &mut self.premises),
                _ => {}
            }
        }
        levels
    }

    /// Adds a fact to those that are wanted. Returns whether its change is new among them.
    #[inline]
    fn need(&mut self, premise: Premise, engine: &Engine) -> bool {
        let (state, known) = &mut self.marks[premise.change as usize];
        if *state == State::Unseen {
            (*state, *known) = (State::Needed, premise);
            self.marked.push(premise.change);
            return true;
        }
        if premise.fact.implies(known.fact) {
            known.atom = if premise.fact == known.fact {
                known.atom.max(premise.atom)
            } else {
                premise.atom
            };
            known.fact = premise.fact;
        } else if !known.fact.implies(premise.fact) {
            // Only a bound makes two different facts true.
            let side = engine.context.log.changes[premise.change as usize].fact.form();
            known.fact = known.fact.as_bound(side).max(premise.fact.as_bound(side));
            known.atom = Atom::TRUE;
        }
        false
    }

    /// Resolves the premises until one is left at `level`, and returns that one. `None` if it is stopped.
    fn resolve(&mut self, level: u32, engine: &mut Engine, budget: &mut Budget) -> Option<u32> {
        let (mut open, mut at) = (0, engine.context.log.changes.len());
        loop {
            self.cost += self.premises.len();
            self.pay(budget).then_some(())?;
            while let Some(premise) = self.premises.pop() {
                let own = engine.context.log.changes[premise.change as usize].level;
                if own <= self.trusted || !self.need(premise, engine) {
                } else if own == level {
                    open += 1;
                } else {
                    self.nogood.push(premise.change);
                }
            }
            at = self.marks[..at].iter().rposition(|mark| mark.0 == State::Needed).unwrap_or(0);
            open -= 1;
            if open == 0 {
                return Some(at as u32);
            }
            let (change, premise) = (engine.context.log.changes[at], self.marks[at].1);
            if change.cause == CLAUSES {
                engine.clauses.touch(change.note);
            } else if change.cause < DOMAIN {
                self.cost += engine.reason_cost(change.cause);
            }
            engine.explain(premise, &mut self.premises);
        }
    }

    /// Records the strongest facts about each variable, or forgets them.
    fn index(&mut self, change: u32, is_kept: bool) {
        let fact = self.marks[change as usize].1.fact;
        let last = &mut self.strongest[fact.index()][fact.form()];
        *last = if is_kept { change.max(*last) } else { ROOT };
    }

    /// Whether a fact about the same variable implies a premise, among the changes that pass `test`.
    #[inline]
    fn is_subsumed(&self, premise: Premise, test: impl Fn(u32) -> bool) -> bool {
        let strongest = &self.strongest[premise.fact.index()];
        [MIN, MAX, FIXED].map(|form| strongest[form]).iter().any(|&change| {
            change != ROOT
                && test(change)
                && self.marks[change as usize].1.fact.implies(premise.fact)
        })
    }

    /// Whether earlier facts of the nogood imply a premise, through its reason.
    fn is_implied(&mut self, premise: Premise, depth: usize, engine: &Engine) -> bool {
        match engine.context.log.changes[premise.change as usize].cause {
            DECISION => return false,
            CLAUSES | DIFFERENCES | DOMAIN | LEMMA => {}
            cause if engine.reason_cost(cause) > MAX_SCOPE => return false,
            _ => {}
        }
        let start = self.premises.len();
        engine.explain(premise, &mut self.premises);
        self.cost += self.premises.len() - start;
        let is_implied = (start..self.premises.len()).all(|at| {
            let next = self.premises[at];
            let (state, known) = self.marks[next.change as usize];
            let is_known = matches!(state, State::Needed | State::Implied);
            if is_known && known.fact.implies(next.fact)
                || self.is_subsumed(next, |change| change < premise.change)
            {
                return true;
            }
            let level = engine.context.log.changes[next.change as usize].level;
            if level <= self.trusted {
                return true;
            } else if state != State::Unseen || depth == MAX_DEPTH || !self.levels[level as usize] {
                return false;
            }
            let is_implied = self.is_implied(next, depth + 1, engine);
            let state = if is_implied { State::Implied } else { State::Independent };
            self.marks[next.change as usize] = (state, next);
            self.marked.push(next.change);
            is_implied
        });
        self.premises.truncate(start);
        is_implied
    }

    /// Drops the facts that the others imply: first by their reasons, then by their meaning alone.
    fn minimise(&mut self, point: u32, engine: &Engine) {
        let level = |change: u32| engine.context.log.changes[change as usize].level as usize;
        let all = std::mem::take(&mut self.nogood);
        let mut kept = all.clone();
        for &change in &all {
            self.levels[level(change)] = true;
            self.index(change, true);
        }
        kept.retain(|&change| !self.is_implied(self.marks[change as usize].1, 0, engine));
        for &change in &all {
            self.levels[level(change)] = false;
            self.index(change, false);
        }
        kept.iter().chain([&point]).for_each(|&change| self.index(change, true));
        kept.retain(|&own| !self.is_subsumed(self.marks[own as usize].1, |change| change != own));
        all.iter().chain([&point]).for_each(|&change| self.index(change, false));
        self.nogood = kept;
    }

    /// The atom of a wanted fact.
    fn intern(&mut self, change: u32, engine: &mut Engine) -> Atom {
        let premise = &mut self.marks[change as usize].1;
        if premise.atom == Atom::TRUE {
            premise.atom = engine.context.intern(premise.fact);
        }
        premise.atom
    }

    #[inline]
    fn pay(&mut self, budget: &mut Budget) -> bool {
        budget.burn((PREMISE_COST * std::mem::take(&mut self.cost)).try_into().unwrap_or(u32::MAX))
    }

    fn start(&mut self, engine: &Engine) {
        let context = &engine.context;
        self.marked.drain(..).for_each(|change| self.marks[change as usize].0 = State::Unseen);
        self.marks.resize(self.marks.len().max(context.log.changes.len()), Default::default());
        self.levels.resize(self.levels.len().max(context.depth() + 1), false);
        self.strongest.resize(context.slots.len(), [ROOT; 4]);
        self.nogood.clear();
        self.involved.clear();
        self.clause.clear();
    }
}
