//! The pruning of [`super::connected`] on bit masks, for up to 64 nodes.

use crate::engine::{Context, Fail, IntVar, Propagator, Status};

pub(super) struct Narrow {
    next: Vec<IntVar>,
    /// Each node's successors at the start of a run.
    arcs: [u64; 64],
}

impl Narrow {
    pub fn new(next: &[IntVar]) -> Self {
        Self { next: next.to_vec(), arcs: [0; 64] }
    }

    /// Searches from `node`, and returns the successors of its subtree, which must lead out of it.
    fn visit(&self, node: usize, seen: &mut u64) -> Result<u64, Fail> {
        let (earlier, arcs) = (*seen, self.arcs[node]);
        let mut reach = arcs;
        *seen |= 1 << node;
        while arcs & !*seen != 0 {
            reach |= self.visit((arcs & !*seen).trailing_zeros() as usize, seen)?;
        }
        if reach & earlier == 0 { Err(Fail) } else { Ok(reach) }
    }
}

impl Propagator for Narrow {
    fn propagate(&mut self, context: &mut Context) -> Result<Status, Fail> {
        for (arcs, &var) in self.arcs.iter_mut().zip(&self.next) {
            *arcs = context.word(var, 0);
        }
        let root = super::root(&self.next, context);
        let (mut seen, mut previous) = (1 << root, 1 << root);
        while self.arcs[root] & !seen != 0 {
            let earlier = seen;
            self.visit((self.arcs[root] & !seen).trailing_zeros() as usize, &mut seen)?;
            let subtree = seen & !earlier;
            let (mut rest, mut leavers) = (subtree, 0u64);
            while rest != 0 {
                let node = rest.trailing_zeros() as usize;
                if self.arcs[node] & earlier & !previous != 0 {
                    context.keep_word(self.next[node], 0, subtree | previous)?;
                }
                leavers |= u64::from(self.arcs[node] & previous != 0) << node;
                rest &= rest - 1;
            }
            if leavers == 0 {
                return Err(Fail);
            } else if leavers.is_power_of_two() {
                context.keep_word(self.next[leavers.ilog2() as usize], 0, previous)?;
            }
            previous = subtree;
        }
        if seen.count_ones() as usize != self.next.len() {
            return Err(Fail);
        }
        context.keep_word(self.next[root], 0, previous)?;
        Ok(Status::Again)
    }
}
