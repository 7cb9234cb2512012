//! The loops over a batch of nodes, in portable form, and the choice of their AVX2 twins.
//!
//! None of them branches on what a node holds. Both forms give the same items in the same order.

#[cfg(target_arch = "x86_64")]
use super::avx2::Avx2;
use super::lanes::{Item, KEY_UNIT, Lanes, Node};

/// The instructions to use.
#[derive(Clone, Copy)]
pub(super) enum Cpu {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
}

impl Cpu {
    pub fn best() -> Self {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = Avx2::detect() {
            return Self::Avx2(avx2);
        }
        Self::Portable
    }

    /// Runs plain code, which the compiler may vectorise with these instructions if it is inlined.
    #[inline(always)]
    pub fn run<R>(self, code: impl FnOnce() -> R) -> R {
        match self {
            Self::Portable => code(),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(avx2) => avx2.run(code),
        }
    }

    /// For each item, moves the lowest value of its lane out of the parent and into a new child.
    /// Children go to fixed places, dead or alive, so no iteration waits for the one before.
    ///
    /// # Safety
    /// Every item was made by `screen` from `parents`, and occurs no more often than its lane has
    /// values left. `rows` has an entry for each value of each open lane, at `lane * WIDTH + bit`.
    pub unsafe fn branch<L: Lanes>(
        self,
        rows: &[L],
        parents: &mut [Node<L>],
        items: &[Item],
        children: &mut [Node<L>],
    ) {
        let parents = parents.as_mut_ptr();
        self.run(
            #[inline(always)]
            move || {
                for (item, child) in items.iter().zip(children) {
                    let lane = usize::from(item.key) % L::WIDTH;
                    // SAFETY: `screen` gave the item the offset of one of the parents.
                    let parent = unsafe { &mut *parents.byte_add(usize::from(item.offset)) };
                    let values = parent.domains.get(lane);
                    let pair = lane * L::WIDTH + values.trailing_zeros() as usize;
                    // SAFETY: the lane is open and has a value left, so `rows` has this pair.
                    let row = unsafe { rows.get_unchecked(pair) };
                    child.domains = parent.domains.and(row);
                    child.ranks = parent.ranks.or(&L::TAKEN[lane]);
                    parent.domains.set(lane, values & (values - 1));
                }
            },
        );
    }

    /// Writes an item for each of the first `len` nodes that has no empty lane and still holds
    /// every value of `cover`. Returns their number.
    pub fn screen<L: Lanes>(
        self,
        nodes: &[Node<L>],
        len: usize,
        cover: u32,
        items: &mut [Item],
    ) -> usize {
        #[cfg(target_arch = "x86_64")]
        if let Self::Avx2(avx2) = self {
            return avx2.screen(nodes, len, cover, items);
        }
        let mut kept = 0;
        for (index, node) in nodes[..len].iter().enumerate() {
            let key = node.domains.least_key(&node.ranks);
            let offset = (index * size_of::<Node<L>>()) as u16;
            items[kept] = Item { offset, key };
            kept += usize::from((key >= KEY_UNIT) & (node.domains.union() & cover == cover));
        }
        kept
    }

    /// Appends to the first `len` items until each occurs once for each value of its lane, and
    /// returns the new length. Each round copies the items of the round before that need more.
    pub fn repeat(self, items: &mut [Item], len: usize) -> usize {
        #[cfg(target_arch = "x86_64")]
        if let Self::Avx2(avx2) = self {
            return avx2.repeat(items, len);
        }
        let (mut round, mut end, mut copies) = (0..len, len, 1);
        while !round.is_empty() {
            for index in round.clone() {
                items[end] = items[index];
                end += usize::from(items[index].size() > copies);
            }
            round = round.end..end;
            copies += 1;
        }
        end
    }
}
