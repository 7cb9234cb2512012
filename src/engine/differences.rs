//! Disequalities between small variables, merged into one mask for each pair.
//!
//! However many constraints say `x ≠ y + c`, fixing `x` costs one rotation and one AND for `y`.
//! Bit `d mod 64` of a pair's mask forbids `y - x = d`. Both variables span at most 32 values,
//! so no two possible differences share a bit.

use std::mem::{replace, take};
use std::ops::Range;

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

/// A view in a group, while the groups are merged.
struct Member {
    index: usize,
    offset: i64,
    min: i64,
    max: i64,
    /// The places of its group's members.
    group: Range<usize>,
    /// The place of another member on the same variable, or one past them all.
    next: usize,
}

#[derive(Debug, Default)]
pub(super) struct Differences {
    /// Until [`Self::link`]: the groups of views that must differ, end to end, and where each ends.
    members: Vec<IntVar>,
    ends: Vec<usize>,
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
        if self.members.is_empty() {
            self.members.reserve(4 * domains.slots.len().min(256));
        }
        self.members.extend(vars.iter().map(|&var| if var.sign() == 1 { -var } else { var }));
        self.ends.push(self.members.len());
        self.pairs = pairs;
        true
    }

    /// Merges the groups into each variable's neighbours.
    pub fn link(&mut self, domains: &Domains) {
        if self.is_empty() {
            return;
        }
        let count = domains.slots.len();
        let (members, firsts) = self.take_members(domains);
        self.neighbours.reserve(self.pairs);
        self.starts.reserve(count + 1);
        // For the variable at hand: the mask of each other one, and those whose mask is not empty.
        let mut masks = vec![0_u64; count];
        let mut met = vec![0; count + 1];
        for mut place in firsts {
            self.starts.push(self.neighbours.len() as u32);
            let mut found = 0;
            while let Some(x) = members.get(place) {
                for others in [&members[x.group.start..place], &members[place + 1..x.group.end]] {
                    for y in others.iter().filter(|y| y.max >= x.min && y.min <= x.max) {
                        let mask = &mut masks[y.index];
                        met[found] = y.index;
                        found += usize::from(*mask == 0);
                        *mask |= 1 << ((x.offset - y.offset) & 63);
                    }
                }
                place = x.next;
            }
            let neighbour =
                |&index: &usize| Neighbour { index, forbidden: take(&mut masks[index]) };
            self.neighbours.extend(met[..found].iter().map(neighbour));
        }
        self.starts.push(self.neighbours.len() as u32);
    }

    /// The members of all groups, and for each variable the place of its first, or one past them all.
    fn take_members(&mut self, domains: &Domains) -> (Vec<Member>, Vec<usize>) {
        let (views, ends) = (take(&mut self.members), take(&mut self.ends));
        let mut firsts = vec![views.len(); domains.slots.len()];
        let mut members = Vec::with_capacity(views.len());
        for end in ends {
            let group = members.len()..end;
            members.extend(group.clone().zip(&views[group.clone()]).map(|(place, &var)| Member {
                index: var.index(),
                offset: var.offset,
                min: domains.min(var),
                max: domains.max(var),
                group: group.clone(),
                next: replace(&mut firsts[var.index()], place),
            }));
        }
        (members, firsts)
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
