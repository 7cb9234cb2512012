//! What determines a search, and posting a model for it.

use super::brancher::Brancher;
use super::learner::Learner;
use super::vsids::Vsids;
use crate::budget::Budget;
use crate::engine::{Consistency, Engine, Halt, IntVar, Literal};
use crate::error::Error;
use crate::model::{Branching, Model, RestartPolicy};
use crate::parts::Parts;
use crate::textbook::{Propagation, Textbook};
use crate::trace::{Step, Trace};
use crate::tuning::Tuning;

/// Everything but the model that determines a search.
#[derive(Clone, Debug)]
pub(crate) struct Strategy {
    pub assumptions: Vec<Literal>,
    /// The values to try first.
    pub start: Vec<Literal>,
    /// Between them, the steps cover every variable.
    pub steps: Vec<Branching>,
    pub restarts: RestartPolicy,
    pub seed: u64,
    pub all_different: Option<Consistency>,
    pub propagation: Propagation,
    /// The view to minimise, if each solution is to improve on the last.
    pub objective: Option<IntVar>,
    /// Whether the solver picks the decisions. It then restarts at each improvement, and aims past it.
    pub is_free: bool,
    pub learns: bool,
    /// Those that a relaxation is to use.
    pub parts: Parts,
    /// Whether every solution is wanted.
    pub enumerates: bool,
    /// The variables that tell solutions apart, if not all do.
    pub projection: Option<Vec<IntVar>>,
    pub trace: Option<Trace>,
    /// The searches that are to scout for it, if it enumerates.
    pub scouts: Vec<Strategy>,
}

/// A model that is posted, but not yet propagated.
pub(super) struct Root {
    pub engine: Engine,
    pub brancher: Brancher,
    pub textbook: Option<Box<Textbook>>,
    pub posted: Result<(), Halt>,
}

impl Strategy {
    pub(super) fn has_restarts(&self) -> bool {
        self.restarts != RestartPolicy::Never
    }

    pub(super) fn learner(&self, tuning: &Tuning) -> Option<Learner> {
        let is_ordered = self.steps.iter().any(Branching::is_ordered);
        self.learns.then(|| Learner {
            vsids: self.is_free.then(|| Vsids::new(tuning.search.atom_decay)),
            alternates: is_ordered && self.has_restarts() && !self.enumerates,
            enumerates: self.enumerates,
            ..Learner::default()
        })
    }

    pub(super) fn post(&self, model: &Model, budget: &mut Budget) -> Result<Root, Error> {
        let mut setup = model.setup();
        setup.tuning = budget.tuning();
        (setup.all_different, setup.learns) = (self.all_different, self.learns);
        let mut brancher = Brancher::new(self.steps.clone(), self.seed, model, &mut setup);
        if let Some(trace) = &self.trace {
            let mut declared = model.setup();
            _ = model.post_domains(&mut declared);
            _ = self.assumptions.iter().try_for_each(|&literal| declared.enforce(literal));
            trace.tell(Step::Parent(&declared));
        }
        let (mut textbook, mut posted);
        if self.propagation == Propagation::Default {
            (textbook, posted) = (None, model.post_all(&self.assumptions, &mut setup, budget));
            brancher.prepare(model, &setup);
        } else {
            // Only posting tells whether a constraint is malformed.
            let mut whole = model.setup();
            _ = model.post_all(&self.assumptions, &mut whole, budget);
            whole.finish()?;
            let made = Textbook::post(self.propagation, model, &self.assumptions, &mut setup);
            (textbook, posted) = (Some(Box::new(made.0)), made.1);
        }
        let is_stated = |step: &Branching| step.is_ordered() || step.value_order.is_some();
        if self.is_free && self.has_restarts() && !self.steps.iter().any(is_stated) {
            brancher.schedule_first(setup.starts.clone());
        }
        let mut engine = setup.finish()?;
        if let Some(textbook) = &mut textbook {
            posted = posted.and_then(|()| textbook.start(&mut engine, budget));
        }
        Ok(Root { engine, brancher, textbook, posted })
    }
}
