//! The parts of presolve and of the relaxation that can be left out, to see what each gives.

use crate::named::named_enum;

named_enum! {
    /// A part of presolve or of the linear relaxation. Leaving one out changes the speed, and never the optimum.
    pub enum Part {
        /// Presolve reads chains of functions off their one small variable.
        Substitution = "substitution",
        /// Presolve tries both values of each Boolean, and merges those that are equivalent.
        Probing = "probing",
        /// Factors shrink as far as their row allows.
        Strengthening = "strengthening",
        /// Cuts from what a Boolean implies.
        Implications = "implications",
        /// Cuts from Booleans that exclude each other.
        Cliques = "cliques",
        /// Cuts from items that do not all fit a knapsack.
        Covers = "covers",
        /// Cuts from rounding a sum of a few rows.
        Rounding = "rounding",
        /// Cuts from the sets that a circuit must leave.
        Subtours = "subtours",
        /// Cuts from the energy of tasks on a resource.
        Energy = "energy",
        /// A few pivots try a branch before it is taken.
        Trials = "trials",
    }
}

/// The parts that are in use. By default all are.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Parts {
    left_out: u32,
}

impl Parts {
    pub fn without(parts: impl IntoIterator<Item = Part>) -> Self {
        Self { left_out: parts.into_iter().fold(0, |bits, part| bits | 1 << part as u32) }
    }

    pub fn has(self, part: Part) -> bool {
        self.left_out >> part as u32 & 1 == 0
    }
}
