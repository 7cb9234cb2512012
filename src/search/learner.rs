//! The state of a search that learns.

use std::sync::Arc;

use super::vsids::Vsids;
use crate::engine::{Analysis, Backjump, Engine, Literal};

/// A clause that every better solution satisfies.
pub(crate) type Nogood = Arc<[Literal]>;

#[derive(Default)]
pub(super) struct Learner {
    pub analysis: Analysis,
    /// Present in free search.
    pub vsids: Option<Vsids>,
    /// Whether every other run follows the steps alone.
    pub alternates: bool,
    /// Whether every solution is wanted, so that decisions must keep solutions apart.
    pub enumerates: bool,
    /// The number of pinned choices.
    pub pinned: usize,
    /// The first choices, one for each.
    pub assumptions: Vec<Literal>,
    /// The positions of the assumptions that were found to clash.
    pub core: Vec<usize>,
    /// For each assumption, how often nogoods have cited it or what followed from it.
    pub citations: Vec<u64>,
    /// Its short nogoods, if another search is to have them.
    pub exported: Option<Vec<Nogood>>,
}

impl Learner {
    /// Takes note of the nogood that the last analysis made.
    pub fn record(&mut self, backjump: &Backjump, engine: &Engine) {
        if let Some(vsids) = &mut self.vsids {
            vsids.bump(self.analysis.involved());
        }
        if !self.assumptions.is_empty() {
            for level in self.analysis.levels(engine) {
                if let Some(count) = self.citations.get_mut(level.wrapping_sub(1)) {
                    *count += 1;
                }
            }
        }
        let nogood = self.analysis.nogood(engine);
        if let Some(exported) = &mut self.exported
            && backjump.lbd <= 2
            && nogood.len() <= 16
        {
            exported.push(nogood.collect());
        }
    }
}
