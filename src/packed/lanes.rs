//! The two layouts of a search node: one lane for each variable, one bit for each value.

/// One bit mask for each of `WIDTH` variables, each of `WIDTH` bits.
///
/// The AVX2 code relies on every implementor being whole 32-byte registers of plain integers.
pub(super) trait Lanes: Copy + Default + 'static {
    const WIDTH: usize;
    /// How many nodes a level gathers before it is swept. Their bytes must fit an `Item`'s offset.
    const BATCH: usize;
    /// For each lane, what to OR into `Node::ranks` to mark that lane as assigned.
    const TAKEN: &'static [Self];

    fn get(&self, lane: usize) -> u32;
    /// Keeps the low `WIDTH` bits of `mask`.
    fn set(&mut self, lane: usize, mask: u32);
    fn and(&self, other: &Self) -> Self;
    fn or(&self, other: &Self) -> Self;
    /// The values that some lane holds.
    fn union(&self) -> u32;
    /// How many lanes are not empty.
    fn occupied(&self) -> usize;
    /// The least `Key` of any lane, given the lanes' ranks.
    fn least_key(&self, ranks: &Self) -> Key;
}

/// A lane's domain size times `KEY_UNIT`, plus its number, plus `ASSIGNED` once it is assigned.
///
/// The least key of a node shows a wipe-out, or else names the smallest open domain.
pub(super) type Key = u16;
pub(super) const KEY_UNIT: Key = 32;
const ASSIGNED: Key = 0x8000;

macro_rules! layout {
    ($name:ident, $mask:ty, $batch:expr) => {
        #[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
        #[repr(C, align(32))]
        pub(super) struct $name([$mask; <$mask>::BITS as usize]);

        impl Lanes for $name {
            const WIDTH: usize = <$mask>::BITS as usize;
            const BATCH: usize = $batch;
            const TAKEN: &'static [Self] = &{
                let mut taken = [Self([0; Self::WIDTH]); Self::WIDTH];
                let mut lane = 0;
                while lane < Self::WIDTH {
                    taken[lane].0[lane] = ASSIGNED as $mask;
                    lane += 1;
                }
                taken
            };

            #[inline(always)]
            fn get(&self, lane: usize) -> u32 {
                self.0[lane] as u32
            }

            #[inline(always)]
            fn set(&mut self, lane: usize, mask: u32) {
                self.0[lane] = mask as $mask;
            }

            #[inline(always)]
            fn and(&self, other: &Self) -> Self {
                Self(std::array::from_fn(|lane| self.0[lane] & other.0[lane]))
            }

            #[inline(always)]
            fn or(&self, other: &Self) -> Self {
                Self(std::array::from_fn(|lane| self.0[lane] | other.0[lane]))
            }

            #[inline(always)]
            fn union(&self) -> u32 {
                self.0.iter().fold(0, |all, mask| all | mask) as u32
            }

            #[inline(always)]
            fn occupied(&self) -> usize {
                self.0.iter().map(|&mask| mask.min(1)).sum::<$mask>() as usize
            }

            #[inline(always)]
            fn least_key(&self, ranks: &Self) -> Key {
                let key =
                    |(mask, &rank): (&$mask, _)| mask.count_ones() as Key * KEY_UNIT | rank as Key;
                self.0.iter().zip(&ranks.0).map(key).fold(Key::MAX, Key::min)
            }
        }
    };
}

layout!(Narrow, u16, 256);
layout!(Wide, u32, 64);

impl Wide {
    pub fn from_fn(mask: impl FnMut(usize) -> u32) -> Self {
        Self(std::array::from_fn(mask))
    }

    /// Without the lanes that are not bits of `lanes`.
    pub fn only(&self, lanes: u32) -> Self {
        Self::from_fn(|lane| self.0[lane] * (lanes >> lane & 1))
    }

    /// Every lane and bit that it holds.
    pub fn pairs(self) -> impl Iterator<Item = (usize, usize)> {
        (0..Self::WIDTH).flat_map(move |lane| bits(self.0[lane]).map(move |bit| (lane, bit)))
    }

    /// The number of its pairs.
    pub fn count(&self) -> usize {
        self.0.iter().map(|mask| mask.count_ones() as usize).sum()
    }
}

/// A search node. An assigned lane keeps its value as a singleton, so a leaf is a solution.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub(super) struct Node<L> {
    pub domains: L,
    /// The part of each lane's `Key` that is not its size.
    pub ranks: L,
}

impl<L: Lanes> Node<L> {
    /// A node whose first `open` lanes are unassigned. The other lanes must be empty.
    pub fn new(domains: L, open: usize) -> Self {
        let mut ranks = L::default();
        for lane in 0..L::WIDTH {
            let unused = if lane < open { 0 } else { ASSIGNED };
            ranks.set(lane, u32::from(unused) | lane as u32);
        }
        Self { domains, ranks }
    }

    pub fn is_open(&self, lane: usize) -> bool {
        self.ranks.get(lane) as Key & ASSIGNED == 0
    }
}

/// The positions of the set bits, lowest first.
pub(super) fn bits(mut mask: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        bit
    })
}

/// The loops over a batch may touch this many entries past the end of their nodes and items.
pub(super) const SLACK: usize = 8;

/// A node of a batch, as its position and its least key.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(super) struct Item {
    /// In bytes, which saves the innermost loop a shift.
    pub offset: u16,
    pub key: Key,
}

impl Item {
    #[inline(always)]
    pub fn node<L>(self, nodes: &[Node<L>]) -> &Node<L> {
        &nodes[usize::from(self.offset) / size_of::<Node<L>>()]
    }

    /// The open lane with the smallest domain.
    #[inline(always)]
    pub fn lane(self) -> usize {
        usize::from(self.key % KEY_UNIT)
    }

    /// The size of that domain.
    #[inline(always)]
    pub fn size(self) -> usize {
        usize::from(self.key / KEY_UNIT)
    }
}
