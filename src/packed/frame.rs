//! What the lanes and bits of a subproblem stand for, and re-indexing into the narrow layout.

use std::cmp::Ordering;

use super::lanes::{Lanes, Narrow, Node, Wide, bits};

/// A solution: for each unfixed variable, in the model's order, the bit of its value in the table.
/// Bits rise with values, so these compare as the solutions do.
pub(super) type Choice = [u8; Wide::WIDTH];

/// The table as one subproblem sees it.
pub(super) struct Frame<'a, L> {
    /// At `lane * WIDTH + bit`, what every lane may still hold beside that pair.
    pub rows: &'a [L],
    pub lanes: usize,
    /// Whether no two lanes can take the same bit.
    pub distinct: bool,
    /// The pairs that a count tallies.
    pub marks: L,
    /// How many such pairs the variables without a lane hold.
    pub marked: usize,
    /// The values of the variables that lost their lane.
    pub settled: Choice,
    /// Each lane's place in a `Choice`.
    pub places: [u8; Wide::WIDTH],
    /// For each lane and bit, the bit in the table.
    pub origins: [[u8; Wide::WIDTH]; Wide::WIDTH],
}

impl<L: Lanes> Frame<'_, L> {
    /// The values that every solution within `domains` uses, because the lanes permute them.
    /// With fewer values than lanes there is no solution, so it asks for more than any node holds.
    pub fn cover(&self, domains: &L) -> u32 {
        let values = domains.union();
        match (values.count_ones() as usize).cmp(&self.lanes) {
            Ordering::Less if self.distinct => u32::MAX,
            Ordering::Equal if self.distinct => values,
            _ => 0,
        }
    }

    /// The solution in which every lane takes its lowest value. No lane may be empty.
    #[inline(always)]
    pub fn choice(&self, domains: &L) -> Choice {
        let mut choice = self.settled;
        for lane in 0..self.lanes.min(L::WIDTH) {
            let bit = domains.get(lane).trailing_zeros() as usize;
            choice[usize::from(self.places[lane])] = self.origins[lane][bit];
        }
        choice
    }

    /// Restates the open lanes of `node` in the narrow layout, if their values fit. There must be
    /// at most `Narrow::WIDTH` of them, and `self` must be the table's own frame.
    #[inline(always)]
    pub fn narrowed<'r>(
        &self,
        node: &Node<L>,
        rows: &'r mut Vec<Narrow>,
    ) -> Option<(Frame<'r, Narrow>, Narrow)> {
        const WIDTH: usize = Narrow::WIDTH;
        let fits = |values: u32| values.count_ones() as usize <= WIDTH;
        let (mut open, mut lanes, mut union, mut marked) = ([0; WIDTH], 0, 0, self.marked);
        for lane in 0..self.lanes {
            let values = node.domains.get(lane);
            if !node.is_open(lane) {
                marked += usize::from(values & self.marks.get(lane) != 0);
            } else if fits(values) {
                open[lanes] = lane;
                lanes += 1;
                union |= values;
            } else {
                return None;
            }
        }

        // One numbering for all lanes keeps a permutation recognisable.
        let shared = fits(union);
        let mut sources = [[0u32; WIDTH]; WIDTH];
        let mut origins = [[0; Wide::WIDTH]; Wide::WIDTH];
        let mut places = [0; Wide::WIDTH];
        for (lane, &old) in open[..lanes].iter().enumerate() {
            places[lane] = self.places[old];
            let values = if shared { union } else { node.domains.get(old) };
            for (bit, origin) in bits(values).enumerate() {
                sources[bit][lane] = 1 << origin;
                origins[lane][bit] = origin as u8;
            }
        }

        let domains = squeeze(&node.domains, &open, &sources);
        rows.resize(WIDTH * WIDTH, Narrow::default());
        for (lane, &old) in open[..lanes].iter().enumerate() {
            for bit in bits(domains.get(lane)) {
                let pair = old * L::WIDTH + usize::from(origins[lane][bit]);
                rows[lane * WIDTH + bit] = squeeze(&self.rows[pair], &open, &sources);
            }
        }
        let frame = Frame {
            rows,
            lanes,
            distinct: self.distinct && shared,
            marks: squeeze(&self.marks, &open, &sources),
            marked,
            settled: self.choice(&node.domains),
            places,
            origins,
        };
        Some((frame, domains))
    }
}

/// Sets `bit` of `lane` where lane `open[lane]` of `wide` has `sources[bit][lane]`.
#[inline(always)]
fn squeeze(
    wide: &impl Lanes,
    open: &[usize; Narrow::WIDTH],
    sources: &[[u32; Narrow::WIDTH]; Narrow::WIDTH],
) -> Narrow {
    let masks = open.map(|old| wide.get(old));
    let mut gathered = [0; Narrow::WIDTH];
    for source in sources.iter().rev() {
        for lane in 0..Narrow::WIDTH {
            gathered[lane] = gathered[lane] * 2 + u32::from(masks[lane] & source[lane] != 0);
        }
    }
    let mut narrow = Narrow::default();
    for (lane, &mask) in gathered.iter().enumerate() {
        narrow.set(lane, mask);
    }
    narrow
}
