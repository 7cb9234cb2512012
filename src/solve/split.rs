//! Cutting a search tree into parts, each a list of literals, for a count or a listing.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::symmetry::Pair;
use crate::budget::{BIT, Budget};
use crate::engine::Literal;
use crate::search::Search;

/// What holds in each half of a part, in the order of the search.
pub(crate) type Halves = [Vec<Literal>; 2];

/// The solutions in which `literals` hold.
#[derive(Clone, Debug)]
pub(crate) struct Branch {
    pub anchor: Option<Pair>,
    pub orbit: Vec<Pair>,
    pub literals: Vec<Literal>,
    /// The number of such branches that it stands for, as their images.
    pub weight: u64,
}

impl Branch {
    pub const WHOLE: Self =
        Self { anchor: None, orbit: Vec::new(), literals: Vec::new(), weight: 1 };
}

/// The solutions of a branch in which some more literals hold.
#[derive(Clone, Debug)]
pub(crate) struct Part {
    pub branch: usize,
    pub literals: Vec<Literal>,
    /// The estimated fraction of the work that was last split.
    pub share: f64,
    /// The logarithm of its estimated cost, in [`BIT`]s.
    pub(crate) cost: u64,
    pub(crate) halves: Option<Halves>,
}

impl Part {
    pub fn new(branch: usize, literals: Vec<Literal>) -> Self {
        Self { branch, literals, share: 1.0, cost: 0, halves: None }
    }
}

/// Where to cut.
pub(crate) trait Cut: Sync {
    /// The [cost](Part::cost) of the part just entered, and its halves, which must share no solution.
    fn cut(&self, search: &mut Search) -> (u64, Option<Halves>);

    /// Whether a part's literals are propagated one at a time, as a search that came this way would have.
    fn is_stepwise(&self) -> bool;
}

/// Enters and cuts parts. A part that is stopped looks like one that fails, so callers ask the budget before
/// they believe a result.
pub(crate) struct Splitter<'a> {
    pub rule: &'a dyn Cut,
    pub branches: &'a [Branch],
}

impl Splitter<'_> {
    /// Starts the search over in a part. Returns false if that fails.
    pub fn enter(&self, part: &Part, search: &mut Search, budget: &mut Budget) -> bool {
        let literals = self.branches[part.branch].literals.iter().chain(&part.literals);
        match self.rule.is_stepwise() {
            true => search.enter(literals.map(|literal| [literal]), budget),
            false => search.enter([literals], budget),
        }
    }

    /// Enters a part for the first time, which counts as a node unless it is the root.
    pub fn visit(&self, part: &Part, search: &mut Search, budget: &mut Budget) -> bool {
        let is_new = !(part.literals.is_empty() && self.branches[part.branch].literals.is_empty());
        let is_open = self.enter(part, search, budget);
        let has_failed = is_new && !is_open && budget.stop().is_none();
        budget.spend(is_new.into(), has_failed.into());
        is_open
    }

    /// Visits a part, to find its cost and its halves. `None` if it fails.
    pub fn assess(&self, part: Part, search: &mut Search, budget: &mut Budget) -> Option<Part> {
        self.visit(&part, search, budget).then(|| {
            let (cost, halves) = self.rule.cut(search);
            Part { cost, halves, ..part }
        })
    }

    /// Halves the largest part until there are `target` of them. They are returned smallest first.
    pub fn largest_first(
        &self,
        parts: &[Part],
        target: usize,
        search: &mut Search,
        budget: &mut Budget,
    ) -> Vec<Part> {
        let mut serial = (0..).map(Reverse::<usize>);
        let mut keyed = |part: Part| ((part.halves.is_some(), part.cost, serial.next()), part);
        let open = parts.iter().filter_map(|part| self.assess(part.clone(), search, budget));
        let mut parts: BTreeMap<_, _> = open.map(&mut keyed).collect();
        // Halves may fail, so the attempts are bounded as well as the parts.
        for _ in 0..4 * target {
            let is_short = parts.len() < target && budget.stop().is_none();
            let Some(largest) = parts.last_entry().filter(|largest| is_short && largest.key().0)
            else {
                break;
            };
            let halves = self.halves(&largest.remove(), search, budget);
            parts.extend(halves.into_iter().map(&mut keyed));
        }
        let mut parts: Vec<_> = parts.into_values().collect();
        apportion(1.0, &mut parts);
        parts
    }

    /// The halves that do not fail, the search's first one last; or the part, if it has no halves.
    pub fn halves(&self, part: &Part, search: &mut Search, budget: &mut Budget) -> Vec<Part> {
        let Some(halves) = &part.halves else {
            return vec![part.clone()];
        };
        let half = |more: &Vec<Literal>| {
            let literals = [&part.literals[..], more].concat();
            self.assess(Part::new(part.branch, literals), search, budget)
        };
        let mut halves: Vec<_> = halves.iter().filter_map(half).collect();
        halves.reverse();
        apportion(part.share, &mut halves);
        halves
    }
}

/// Divides a share among parts, in proportion to their costs.
fn apportion(share: f64, parts: &mut [Part]) {
    let most = parts.iter().map(|part| part.cost).max().unwrap_or(0);
    let weight = |part: &Part| (-((most - part.cost) as f64) / BIT as f64).exp2();
    let sum: f64 = parts.iter().map(weight).sum();
    for part in parts {
        part.share = share * weight(part) / sum;
    }
}
