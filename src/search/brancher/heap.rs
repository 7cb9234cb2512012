//! Finding the best of very many variables without reading them all.
//!
//! Going down the tree, only a variable that has changed can get a better key. So a long descent keeps a heap, adds
//! those to it, and corrects any other entry when it comes to the top. The choice is that of a full scan, but for rounding in weights.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::engine::{Context, IntVar};
use crate::tuning::Search;

#[derive(Default)]
pub(super) struct Heap {
    /// The step of the last choice, and the moves and the depth at the node below it.
    below: (usize, u64, usize),
    /// The choices in a row that were each made just below the last, after few changes.
    descent: usize,
    /// The index and the position of each variable of a step, sorted; and that step.
    positions: (Vec<(usize, usize)>, Option<usize>),
    /// Keys with positions.
    keys: BinaryHeap<Reverse<(i128, usize)>>,
}

impl Heap {
    /// Hears of each choice in a step, which has `len` variables, and says whether [`Self::choose`] is to make it.
    pub fn pays(&mut self, step: usize, len: usize, context: &Context) -> bool {
        let Search { heap_descent, heap_ratio, .. } = context.tuning.search;
        let is_light = heap_ratio * context.changed().size_hint().0 < len;
        let is_below = self.below == (step, context.moves(), context.depth());
        let descends =
            is_below && is_light && (self.descent < heap_descent || self.keys.len() < 2 * len);
        self.descent = if descends { self.descent + 1 } else { 0 };
        self.below = (step, context.moves() + 1, context.depth() + 1);
        self.descent >= heap_descent
    }

    /// The first unfixed variable of a step with the least key, and about how many reads that took.
    pub fn choose(
        &mut self,
        (step, vars): (usize, &[IntVar]),
        context: &Context,
        key: impl Fn(IntVar) -> i128,
    ) -> Option<(IntVar, usize)> {
        let entry = |at: usize| (!context.is_fixed(vars[at])).then(|| Reverse((key(vars[at]), at)));
        let (positions, own) = &mut self.positions;
        if own.replace(step) != Some(step) {
            *positions = vars.iter().map(|var| var.index()).zip(0..).collect();
            positions.sort_unstable();
        }
        let mut read = 8 * context.changed().size_hint().0;
        if self.descent == context.tuning.search.heap_descent {
            read += vars.len();
            self.keys = (0..vars.len()).filter_map(entry).collect();
        }
        for index in context.changed() {
            let from = &positions[positions.partition_point(|&(own, _)| own < index)..];
            self.keys.extend(
                from.iter().take_while(|&&(own, _)| own == index).filter_map(|&(_, at)| entry(at)),
            );
        }
        loop {
            let top = *self.keys.peek()?;
            if entry(top.0.1) == Some(top) {
                return Some((vars[top.0.1], read));
            }
            self.keys.pop();
            self.keys.extend(entry(top.0.1));
            read += 8;
        }
    }
}
