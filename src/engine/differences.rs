//! Disequalities between small variables, merged into one mask for each pair.
//!
//! However many constraints say `x ≠ y + c`, fixing `x` costs one rotation and one AND for `y`.
//! Bit `d mod 64` of a pair's mask forbids `y - x = d`. Both variables span at most 32 values,
//! so no two possible differences share a bit.

use super::context::Context;
use super::domains::{Domains, Fail};
use super::reason::Reason;
use super::var::IntVar;

const MAX_SPAN: i64 = 32;
/// Pairs grow with the square of a group's size, so past this many the rest get propagators.
const MAX_PAIRS: usize = 1 << 22;

#[derive(Clone, Copy, Debug)]
struct Neighbour {
    index: usize,
    forbidden: u64,
}

#[derive(Debug, Default)]
pub(super) struct Differences {
    /// Until [`Self::link`]: the groups of views that must differ, end to end.
    members: Vec<IntVar>,
    /// Until [`Self::link`]: for each member, its variable's index, its place, and its group's range.
    memberships: Vec<[u32; 4]>,
    pairs: usize,
    /// Each variable's neighbours lie between its start and the next one's.
    starts: Vec<u32>,
    neighbours: Vec<Neighbour>,
    /// The pair that failed last.
    pub conflict: [u32; 2],
}

impl Differences {
    pub fn is_empty(&self) -> bool {
        self.pairs == 0
    }

    /// Requires `vars` to differ, if they are small and of one sign. Returns whether they are.
    pub fn add(&mut self, vars: &[IntVar], domains: &Domains) -> bool {
        let pairs = self.pairs.saturating_add(vars.len().saturating_mul(vars.len()));
        let fits = |&var: &IntVar| {
            domains.max(var) - domains.min(var) < MAX_SPAN && var.sign() == vars[0].sign()
        };
        if pairs > MAX_PAIRS || !vars.iter().all(fits) {
            return false;
        }
        let (start, end) = (self.members.len() as u32, (self.members.len() + vars.len()) as u32);
        self.members.extend(vars.iter().map(|&var| if var.sign() == 1 { -var } else { var }));
        self.memberships.extend(
            vars.iter().zip(start..).map(|(var, place)| [var.index() as u32, place, start, end]),
        );
        self.pairs = pairs;
        true
    }

    /// Merges the groups into each variable's neighbours.
    pub fn link(&mut self, domains: &Domains) {
        if self.is_empty() {
            return;
        }
        let (members, mut memberships) =
            (std::mem::take(&mut self.members), std::mem::take(&mut self.memberships));
        memberships.sort_unstable_by_key(|membership| membership[0]);
        let spanned = |var: IntVar| (var, domains.min(var), domains.max(var));
        let members: Vec<_> = members.into_iter().map(spanned).collect();
        self.neighbours.reserve(self.pairs);
        self.starts.reserve(domains.slots.len() + 1);
        // For each variable, its last place in `neighbours`, plus one.
        let mut places = vec![0; domains.slots.len()];
        for groups in memberships.chunk_by(|a, b| a[0] == b[0]) {
            let first = self.neighbours.len();
            self.starts.resize(groups[0][0] as usize + 1, first as u32);
            for &[_, place, start, end] in groups {
                let (x, min, max) = members[place as usize];
                for (at, &(y, low, high)) in (start..).zip(&members[start as usize..end as usize]) {
                    if (at == place) | (high < min) | (low > max) {
                        continue;
                    }
                    if places[y.index()] <= first {
                        self.neighbours.push(Neighbour { index: y.index(), forbidden: 0 });
                        places[y.index()] = self.neighbours.len();
                    }
                    self.neighbours[places[y.index()] - 1].forbidden |=
                        1 << ((x.offset - y.offset) & 63);
                }
            }
        }
        self.starts.resize(domains.slots.len() + 1, self.neighbours.len() as u32);
    }

    /// The indices of the variables that have neighbours.
    pub fn vars(&self) -> impl DoubleEndedIterator<Item = u32> + Clone + '_ {
        let count = self.starts.len().saturating_sub(1);
        (0..count).filter(|&at| self.starts[at] != self.starts[at + 1]).map(|at| at as u32)
    }

    /// Prunes the neighbours of a variable that is now fixed. Returns how many it has.
    #[inline]
    pub fn notify(&mut self, index: u32, context: &mut Context) -> Result<u32, Fail> {
        let (start, end) = (self.starts[index as usize], self.starts[index as usize + 1]);
        let value = context.slots[index as usize].domain.min();
        context.note = index;
        for neighbours in self.neighbours[start as usize..end as usize].chunks(64) {
            let clash = |neighbour: &Neighbour, domains: &Domains| {
                let domain = &domains.slots[neighbour.index].domain;
                domain.bits & neighbour.forbidden.rotate_left((value - domain.min()) as u32 & 63)
            };
            // Which neighbours lose a value cannot be predicted, so they are found without a branch.
            let mut hit = neighbours
                .iter()
                .rev()
                .fold(0u64, |hit, next| hit << 1 | u64::from(clash(next, context) != 0));
            while hit != 0 {
                let neighbour = &neighbours[hit.trailing_zeros() as usize];
                if context.keep_bits(neighbour.index, !clash(neighbour, context)).is_err() {
                    self.conflict = [index, neighbour.index as u32];
                    return Err(Fail);
                }
                hit &= hit - 1;
            }
        }
        Ok(end - start)
    }

    /// A removal follows from the value of the noted variable. A failure needs its neighbour too.
    pub fn explain(&self, is_failure: bool, reason: &mut Reason<'_>) {
        reason.add_domain(IntVar::new(0, reason.note()));
        if is_failure {
            reason.add_domain(IntVar::new(0, self.conflict[1] as usize));
        }
    }
}
