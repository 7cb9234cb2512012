//! Running propagators until none has anything left to remove.

use std::ops::Range;

use super::clauses::Clauses;
use super::context::Context;
use super::differences::Differences;
use super::propagator::{Fail, Propagator, Status};
use super::queue::{CLAUSES, DIFFERENCES, Subscriber};
use super::var::Literal;
use crate::budget::Budget;

/// Nogoods only save work, so past this many stored literals further ones are dropped.
const MAX_NOGOOD_LITERALS: usize = 1 << 24;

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
    /// A rough price of one run, which decides how often the clock is read.
    pub cost: u32,
    /// Whether its constraint names a variable twice.
    pub aliased: bool,
}

/// A model's domains, propagators and clauses: the state of one search.
pub(crate) struct Engine {
    pub context: Context,
    /// For each variable, the number of constraints on it.
    pub degrees: Vec<u32>,
    pub(super) entries: Vec<Entry>,
    pub(super) scopes: Vec<u32>,
    pub(super) clauses: Clauses,
    pub(super) differences: Differences,
    /// The propagator that failed, if the last propagation did.
    culprit: Option<u32>,
}

impl Engine {
    pub(super) fn new(context: Context) -> Self {
        Self {
            degrees: vec![0; context.slots.len()],
            context,
            entries: Vec::new(),
            scopes: Vec::new(),
            clauses: Clauses::default(),
            differences: Differences::default(),
            culprit: None,
        }
    }

    /// Runs to the fixpoint. After a failure, backtrack before anything else.
    pub fn propagate(&mut self, budget: &mut Budget) -> Result<(), Halt> {
        self.culprit = None;
        loop {
            let (id, cost) = if let Some(notice) = self.context.queue.next_notice() {
                (notice.propagator, self.notify(notice))
            } else if let Some(id) = self.context.queue.next_ready() {
                (id, self.run(id))
            } else {
                return Ok(());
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
        if id == DIFFERENCES {
            return Ok(4 + self.differences.notify(tag, context)?);
        } else if id == CLAUSES {
            return Ok(4 + self.clauses.notify(tag, context)?);
        }
        let entry = &mut self.entries[id as usize];
        if !context.queue.is_entailed(id) && entry.propagator.notify(tag as usize, context)? {
            context.queue.schedule(id);
        }
        Ok(entry.cost)
    }

    /// Runs one propagator, and returns its cost.
    #[inline]
    fn run(&mut self, id: u32) -> Result<u32, Fail> {
        let (context, entry) = (&mut self.context, &mut self.entries[id as usize]);
        let before = context.changes;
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

    /// The indices of the variables of the propagator or clause that failed last.
    pub fn conflict(&self) -> &[u32] {
        match self.culprit {
            None => &[],
            Some(CLAUSES) => &self.clauses.conflict,
            Some(DIFFERENCES) => &self.differences.conflict,
            Some(id) => {
                let scope = &self.entries[id as usize].scope;
                &self.scopes[scope.start as usize..scope.end as usize]
            }
        }
    }

    /// Whether every assignment from the current domains is known to be a solution.
    pub fn is_entailed(&self) -> bool {
        self.context.queue.entailed() == self.entries.len()
            && self.clauses.is_empty()
            && self.differences.is_empty()
    }

    /// At the root, adds a clause that the search has proved. Needs `Setup::allow_nogoods`.
    pub fn add_nogood(&mut self, literals: impl IntoIterator<Item = Literal>) -> Result<(), Fail> {
        if self.clauses.stored() > MAX_NOGOOD_LITERALS {
            return Ok(());
        }
        self.clauses.add(literals, &mut self.context, |_| {})
    }
}
