//! The decisions from the root to the current node, and those that were refuted on the way.

use crate::engine::Literal;

/// A guide can do without the refutations past this many.
const MAX_GUIDED: usize = 1 << 12;

/// A decision whose refutation is still to be searched.
#[derive(Clone, Copy)]
struct Choice {
    decision: Literal,
    /// The length of `Path::refuted` when it was made.
    refuted: usize,
}

#[derive(Default)]
pub(super) struct Path {
    choices: Vec<Choice>,
    /// Each refuted decision with the number of choices above it, if restarts or a guide will want them.
    refuted: Vec<(usize, Literal)>,
    /// How many of those it keeps.
    room: usize,
}

impl Path {
    pub fn new(makes_nogoods: bool, is_guided: bool) -> Self {
        let room = if makes_nogoods { usize::MAX } else { MAX_GUIDED * usize::from(is_guided) };
        Self { room, ..Self::default() }
    }

    /// What has been decided and refuted, from the root down.
    pub fn literals(&self) -> impl Iterator<Item = Literal> + '_ {
        let mut refuted = self.refuted.iter().peekable();
        let mut depth = 0;
        std::iter::from_fn(move || {
            if let Some(&(_, decision)) = refuted.next_if(|&&(above, _)| above <= depth) {
                return Some(!decision);
            }
            depth += 1;
            self.choices.get(depth - 1).map(|choice| choice.decision)
        })
    }

    pub fn clear(&mut self) {
        self.choices.clear();
        self.refuted.clear();
    }

    /// The number of open choices.
    #[inline]
    pub fn depth(&self) -> usize {
        self.choices.len()
    }

    #[inline]
    pub fn push(&mut self, decision: Literal) {
        self.choices.push(Choice { decision, refuted: self.refuted.len() });
    }

    /// Drops the choices past `depth`, which need no refutation.
    pub fn truncate(&mut self, depth: usize) {
        if let Some(first) = self.choices.get(depth) {
            self.refuted.truncate(first.refuted);
            self.choices.truncate(depth);
        }
    }

    /// Closes the last choice, and returns its opposite.
    #[inline]
    pub fn refute(&mut self) -> Option<Literal> {
        let Choice { decision, refuted } = self.choices.pop()?;
        if self.room > 0 {
            self.refuted.truncate(refuted);
            // At the root, a refutation needs no nogood.
            if refuted < self.room && (self.depth() > 0 || self.room != usize::MAX) {
                self.refuted.push((self.depth(), decision));
            }
        }
        Some(!decision)
    }

    /// At a closed node, empties the path. For each refuted decision, it gives the clause that it
    /// and the choices above it do not all hold (reduced nld-nogoods).
    pub fn drain_nogoods<E>(
        &mut self,
        mut add: impl FnMut(&mut dyn Iterator<Item = Literal>) -> Result<(), E>,
    ) -> Result<(), E> {
        if let Some(last) = self.choices.pop() {
            self.refuted.truncate(last.refuted);
            self.refuted.push((self.depth(), last.decision));
        }
        let added = self.refuted.drain(..).try_for_each(|(above, refuted)| {
            let choices = self.choices[..above].iter().map(|choice| choice.decision);
            add(&mut choices.chain([refuted]).map(|literal| !literal))
        });
        self.choices.clear();
        added
    }
}
