//! Which variables are the loads and times of which stops.
//!
//! A variable that comes up only with the arcs of one stop is that stop's own. Where the model makes the variables of
//! a few stops equal, they own one together. What is left of an arc's sums is a link between its tail's and its head's.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::interval::Interval;
use super::probe::Probe;
use super::sums::ShortSum;
use crate::engine::{Domains, IntVar};

const MAX_OWNERS: usize = 4;

/// What an arc allows of a variable of its head less one of its tail. One of them may be missing.
pub(super) struct Link {
    pub from: Option<usize>,
    pub to: Option<usize>,
    pub difference: Interval,
}

#[derive(Clone, Default)]
struct Ownership {
    stops: SmallVec<[u32; MAX_OWNERS]>,
    /// Whether it is read both on the way in and on the way out.
    is_carried: bool,
}

/// By variable.
pub(super) struct Owners(Vec<Ownership>);

impl Owners {
    /// `sightings` has, by variable, the arcs with which it has come up. One that `is_passing` belongs to no stop,
    /// unless it is carried.
    pub fn new(
        count: usize,
        sightings: FxHashMap<usize, Vec<[u32; 2]>>,
        is_passing: impl Fn(usize) -> bool,
    ) -> Self {
        let mut owners = vec![Ownership::default(); count];
        for (index, arcs) in sightings {
            let ownership = ownership(arcs).filter(|it| it.is_carried || !is_passing(index));
            owners[index] = ownership.unwrap_or_default();
        }
        Self(owners)
    }

    fn owns(&self, stop: usize, index: usize) -> bool {
        self.0[index].stops.contains(&(stop as u32))
    }

    /// Appends what the sums of the probe's arc come to, without the variables that only pass a value on.
    pub fn find_links(
        &self,
        [tail, head]: [usize; 2],
        probe: &mut Probe<'_>,
        root: &Domains,
        links: &mut Vec<Link>,
    ) {
        while let Some((at, index)) = self.find_pivot(&probe.sums) {
            let equation = probe.sums.swap_remove(at);
            probe.sums.retain_mut(|sum| sum.eliminate(index, &equation));
        }
        for sum in &probe.sums {
            // If a stop has several and none is carried, the departure is likely later than the wait is long.
            let side = |stop: usize| {
                let own = sum
                    .terms
                    .iter()
                    .map(|&(_, index)| index)
                    .filter(|&index| self.owns(stop, index));
                own.max_by_key(|&index| (self.0[index].is_carried, root.max(IntVar::new(0, index))))
            };
            let (from, to) = (side(tail), side(head));
            links.extend(sum.difference(from, to, root).map(|difference| Link {
                from,
                to,
                difference,
            }));
        }
        for &index in &probe.assigned {
            let value = probe.value(IntVar::new(0, index)).unwrap_or(0);
            let point = Interval { low: value, high: value };
            if self.owns(head, index) {
                links.push(Link { from: None, to: Some(index), difference: point });
            } else if self.owns(tail, index) {
                links.push(Link { from: Some(index), to: None, difference: -point });
            }
        }
    }

    /// An equation, and a variable of it that is not carried, has a unit factor, and is in another sum too.
    fn find_pivot(&self, sums: &[ShortSum]) -> Option<(usize, usize)> {
        let is_pivot = |&&(factor, index): &&(i128, usize)| {
            factor.abs() == 1
                && !self.0[index].is_carried
                && sums.iter().filter(|sum| sum.factor(index) != 0).count() > 1
        };
        let mut equations = sums.iter().enumerate().filter(|(_, sum)| sum.is_equation);
        equations.find_map(|(at, sum)| Some((at, sum.terms.iter().find(is_pivot)?.1)))
    }
}

/// The few stops that are an end of all these arcs between them, each of two or more.
fn ownership(mut arcs: Vec<[u32; 2]>) -> Option<Ownership> {
    arcs.sort_unstable();
    arcs.dedup();
    let mut ownership = Ownership::default();
    while !arcs.is_empty() {
        let mut ends: Vec<u32> = arcs.concat();
        ends.sort_unstable();
        let runs = ends.chunk_by(|a, b| a == b);
        let commonest = runs.max_by_key(|run| run.len()).filter(|run| run.len() > 1)?;
        let stop = commonest[0];
        if ownership.stops.len() == MAX_OWNERS {
            return None;
        }
        ownership.is_carried |= (0..2).all(|end| arcs.iter().any(|arc| arc[end] == stop));
        ownership.stops.push(stop);
        arcs.retain(|arc| !arc.contains(&stop));
    }
    Some(ownership)
}
