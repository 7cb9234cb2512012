//! Running propagators until none has anything left to remove.

use std::ops::Range;

use super::atoms::Atom;
use super::clauses::Clauses;
use super::context::Context;
use super::differences::Differences;
use super::domains::Fail;
use super::lemma::Lemmas;
use super::log::{CLAUSES, DECISION, DIFFERENCES, LEMMA};
use super::propagator::{Propagator, Status};
use super::queue::Subscriber;
use super::var::{IntVar, Literal};
use crate::budget::Budget;

/// Why propagation ended short of its fixpoint.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Halt {
    Failed,
    /// By the budget, which says nothing about the domains.
    Stopped,
}

impl From<Fail> for Halt {
    fn from(Fail: Fail) -> Self {
        Self::Failed
    }
}

pub(super) struct Entry {
    pub propagator: Box<dyn Propagator>,
    /// Its variables' place in [`Engine::scopes`].
    pub scope: Range<u32>,
    /// While learning, the place in [`Engine::named`] of all its constraint's variables.
    pub named: Range<u32>,
    /// A rough price of a run and of a notice, in the budget's units, and of a reason, in variables read.
    pub cost: u32,
    pub notice_cost: u32,
    pub reason_cost: u32,
    /// Whether its constraint names a variable twice.
    pub aliased: bool,
}

/// A model's domains, propagators and clauses: the state of one search.
pub(crate) struct Engine {
    pub context: Context,
    /// For each variable, the number of constraints on it.
    pub degrees: Vec<u32>,
    /// The literals that encodings take, or would take if it learnt.
    pub encoded: usize,
    /// Whether a constraint has named starts of tasks.
    pub schedules: bool,
    /// The precedences of its graph that have a condition.
    pub conditional: Vec<(IntVar, IntVar, Literal)>,
    pub(super) entries: Vec<Entry>,
    pub(super) scopes: Vec<u32>,
    pub(super) named: Vec<u32>,
    pub(super) clauses: Clauses,
    pub(super) differences: Differences,
    pub(super) lemmas: Lemmas,
    /// The propagator that failed, if the last propagation did.
    pub(super) culprit: Option<u32>,
    /// Whether the model's clauses failed as they were added.
    pub(super) is_refuted: bool,
}

impl Engine {
    pub(super) fn new(mut context: Context) -> Self {
        Self {
            degrees: vec![0; context.slots.len()],
            lemmas: Lemmas::new(&mut context),
            context,
            entries: Vec::new(),
            scopes: Vec::new(),
            clauses: Clauses::default(),
            differences: Differences::default(),
            encoded: 0,
            schedules: false,
            conditional: Vec::new(),
            culprit: None,
            is_refuted: false,
            named: Vec::new(),
        }
    }

    /// Runs to the fixpoint. After a failure, backtrack before anything else.
    #[inline]
    pub fn propagate(&mut self, budget: &mut Budget) -> Result<(), Halt> {
        self.culprit = None;
        if self.is_refuted {
            return Err(Halt::Failed);
        }
        if self.run_up_to(self.run_limit(), budget)? {
            Ok(())
        } else {
            self.propagate_creeping(budget)
        }
    }

    /// Runs up to so many propagators, and delivers all notices. Returns whether that reached the fixpoint.
    #[inline(never)]
    pub(super) fn run_up_to(&mut self, mut runs: usize, budget: &mut Budget) -> Result<bool, Halt> {
        loop {
            let (id, cost) = if self.context.atoms.has_pending() {
                (CLAUSES, self.clauses.propagate(&mut self.context))
            } else if let Some(notice) = self.context.queue.next_notice() {
                (notice.propagator, self.notify(notice))
            } else if runs == 0 {
                return Ok(false);
            } else if let Some(id) = self.context.queue.next_ready() {
                runs -= 1;
                (id, self.run(id))
            } else {
                self.context.cause = DECISION;
                return Ok(true);
            };
            budget.stats.propagations += 1;
            if !budget.burn(cost.inspect_err(|_| self.culprit = Some(id))?) {
                return Err(Halt::Stopped);
            }
        }
    }

    /// Delivers one notice, and returns its cost.
    #[inline]
    fn notify(&mut self, Subscriber { propagator: id, tag }: Subscriber) -> Result<u32, Fail> {
        let context = &mut self.context;
        context.cause = id;
        if id == DIFFERENCES {
            return Ok(4 + self.differences.notify(tag, context)?);
        }
        let entry = &mut self.entries[id as usize];
        if !context.queue.is_entailed(id) && entry.propagator.notify(tag as usize, context)? {
            context.queue.schedule(id);
        }
        Ok(entry.notice_cost)
    }

    /// Runs one propagator, and returns its cost.
    #[inline]
    fn run(&mut self, id: u32) -> Result<u32, Fail> {
        let (context, entry) = (&mut self.context, &mut self.entries[id as usize]);
        let before = context.changes;
        context.cause = id;
        let status = entry.propagator.propagate(context);
        context.queue.release(id);
        let status = status?;
        if context.changes != before && (entry.aliased || status == Status::Again) {
            context.queue.schedule(id);
        } else if status == Status::Entailed {
            context.queue.entail(id);
        }
        Ok(entry.cost)
    }

    /// The work of making, logging and undoing the changes since the last call.
    #[inline]
    pub fn take_cost(&mut self) -> u32 {
        let changes = std::mem::take(&mut self.context.changes);
        (changes * if self.context.is_learning() { 128 } else { 16 }).try_into().unwrap_or(u32::MAX)
    }

    /// Visits the index of each of the model's variables in the propagator or clause that failed last.
    pub fn for_each_in_conflict(&self, mut visit: impl FnMut(usize)) {
        let mut visit = |index: usize| {
            if index < self.context.stated() {
                visit(index);
            }
        };
        let indices = match self.culprit {
            None | Some(LEMMA) => &[][..],
            Some(CLAUSES) => {
                let atoms = self.clauses.atoms(self.context.note);
                return atoms.for_each(|atom| visit(self.index_of(atom)));
            }
            Some(DIFFERENCES) => &self.differences.conflict,
            Some(id) => self.scope(id),
        };
        indices.iter().for_each(|&index| visit(index as usize));
    }

    /// The indices of the variables that a propagator watches.
    pub(super) fn scope(&self, propagator: u32) -> &[u32] {
        let scope = &self.entries[propagator as usize].scope;
        &self.scopes[scope.start as usize..scope.end as usize]
    }

    /// About how many variables a propagator reads to give a reason.
    pub(super) fn reason_cost(&self, propagator: u32) -> usize {
        self.entries[propagator as usize].reason_cost as usize
    }

    /// Whether every assignment from the current domains is known to be a solution.
    pub fn is_entailed(&self) -> bool {
        self.context.queue.entailed() == self.entries.len()
            && self.clauses.is_empty()
            && self.differences.is_empty()
    }

    /// At the root, adds a clause that the search has proved.
    pub fn add_nogood(&mut self, literals: impl IntoIterator<Item = Literal>) -> Result<(), Fail> {
        self.clauses.reduce(&mut self.context);
        self.clauses.add(literals.into_iter().map(Into::into), &mut self.context)
    }

    /// At the root, adds a clause that the model has gained. It lasts until [`Self::forget`].
    pub fn restrict(&mut self, literals: &[Literal]) -> Result<(), Fail> {
        self.clauses.add_for_good(literals.iter().map(|&literal| literal.into()), &mut self.context)
    }

    /// At the root, deletes every nogood.
    pub fn forget(&mut self) {
        self.clauses.forget(&mut self.context);
    }

    /// The index of an atom's variable.
    pub fn index_of(&self, atom: Atom) -> usize {
        self.context.atoms.fact(atom).index()
    }

    /// The literal of an atom that is undecided, or of its opposite if that held last.
    #[inline]
    pub fn open_phase(&self, atom: Atom) -> Option<Literal> {
        let atoms = &self.context.atoms;
        atoms.truth(atom).is_none().then(|| atoms.fact(atoms.phase(atom)).into())
    }
}
