//! What a format has to write, and what it is told.

use crate::Solution;
use crate::cli::ending::Cause;
use crate::cli::finding::{Finding, Generated};
use crate::cli::progress::Standing;
use crate::cli::request::Request;
use crate::cli::task::Task;
use crate::cli::verbs::Focus;
use crate::puzzle::{Drawing, Given, Instance, Printed, Verb};

/// Each method appends to `out`, or leaves it as it is if the format has nothing to say.
pub(in crate::cli) trait Writer {
    /// One solution of `solve`, with whatever stands between it and the one before.
    fn solution(&self, task: &Task, listed: &Listed<'_>, out: &mut Vec<u8>) -> Printed;

    /// Whether it says of each solution whether it is optimal, which only the search after it tells.
    fn marks_optimum(&self) -> bool {
        false
    }

    /// What follows the solutions of a search that was not stopped. `is_exhausted` says whether it
    /// is proved that there is no other, or no better one.
    fn close(&self, task: &Task, listing: &Listing<'_>, is_exhausted: bool, out: &mut Vec<u8>);

    /// What follows the solutions of a search that was stopped.
    fn interrupt(&self, task: &Task, listing: &Listing<'_>, cause: Cause, out: &mut Vec<u8>);

    /// What follows the solutions of a search that ends in an error.
    fn abandon(&self, _listing: &Listing<'_>, _out: &mut Vec<u8>) {}

    /// The finding of any other verb but `count`.
    fn report(&self, report: &Report<'_>, out: &mut Vec<u8>) -> Printed;

    /// What stands for an answer that was stopped before it began. A format in which any line would
    /// be taken for a solution has nothing.
    fn unanswered(&self, _request: &Request) -> String {
        String::new()
    }

    /// The line that keeps an unanswered instance's place, where each instance has one line.
    fn placeholder(&self) -> &'static str {
        "unknown"
    }
}

/// A solution in a listing.
pub(in crate::cli) struct Listed<'a> {
    pub(in crate::cli) solution: &'a Solution,
    /// How many came before it.
    pub(in crate::cli) earlier: u64,
    /// In an optimisation, how good it is.
    pub(in crate::cli) standing: Option<&'a Standing>,
    pub(in crate::cli) is_optimal: bool,
}

/// The solutions that have been printed.
pub(in crate::cli) struct Listing<'a> {
    pub(in crate::cli) count: u64,
    /// What is left to say of the last one, in an optimisation.
    pub(in crate::cli) proof: Option<Proof<'a>>,
}

#[derive(Clone, Copy)]
pub(in crate::cli) struct Proof<'a> {
    pub(in crate::cli) standing: &'a Standing,
    pub(in crate::cli) is_optimal: bool,
}

impl Proof<'_> {
    pub(super) fn sentence(self) -> &'static str {
        if self.is_optimal { "proved optimal" } else { "not proved optimal" }
    }
}

/// A finding, and what it is about.
pub(in crate::cli) struct Report<'a> {
    pub(in crate::cli) task: &'a Task<'a>,
    pub(in crate::cli) finding: &'a Finding<'a>,
    /// The givens that `--answer` adds to a puzzle.
    pub(in crate::cli) added: &'a [Given],
    pub(in crate::cli) focus: &'a Focus,
}

impl Report<'_> {
    pub(super) fn verb(&self) -> Verb {
        self.task.request.question.verb
    }

    pub(super) fn is_of_puzzle(&self) -> bool {
        self.task.instance.puzzle().is_some()
    }

    /// The entries that the verdict looks at, if it may say something else of all the variables.
    pub(super) fn narrowed(&self) -> &[String] {
        use Finding::*;
        match self.finding {
            Unique { .. } | Several { .. } | Finished(_) | Open | Path(_) | Generated(_) => {
                &self.focus.solution
            }
            NothingToGenerate { has_solutions: true } => &self.focus.solution,
            _ => &[],
        }
    }

    /// The instance that prints the finding's solutions.
    pub(super) fn instance(&self) -> &dyn Instance {
        match self.finding {
            Finding::RulesDropped { flattening: Some(flattening), .. } => &**flattening,
            Finding::Generated(Generated { flattening: Some(flattening), .. }) => *flattening,
            _ => self.task.instance,
        }
    }

    /// Lets `write` use the drawing that goes with the finding. Only a puzzle has one, and under
    /// `generate` only a new puzzle, so that nothing else reads back as one.
    pub(super) fn with_drawing<T>(&self, write: impl FnOnce(&dyn Drawing) -> T) -> Option<T> {
        match self.finding {
            Finding::Judged(judgement) => Some(write(&*judgement.draw())),
            Finding::NothingToGenerate { .. } | Finding::Unknown(_)
                if self.verb() == Verb::Generate =>
            {
                None
            }
            finding => Some(write(&*self.task.instance.puzzle()?.draw(&finding.marks(self.added)))),
        }
    }
}
