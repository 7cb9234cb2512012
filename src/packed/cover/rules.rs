//! From a model's clashes to a cover's options, items and rows.

use super::{Bit, Plane};
use crate::lists::Lists;
use crate::model::Model;
use crate::packed::clashes::{Candidates, Clash, MAX_VALUES, Pair};

/// A model's clashes, between the options that are not ruled out by themselves.
pub(super) struct Rules {
    pub options: Vec<Pair>,
    pub items: Lists,
    /// The other sets of which a solution takes at most one.
    rivals: Lists,
    pub is_satisfiable: bool,
}

impl Rules {
    /// `None` if the permutations have fewer values than half the unfixed variables.
    pub fn find(model: &Model, candidates: &Candidates) -> Option<Self> {
        let number = |(index, raw): Pair| {
            index * MAX_VALUES + candidates.of(index).partition_point(|&other| other < raw)
        };
        let [mut items, mut rivals] = [(); 2].map(|()| Lists::<usize>::default());
        candidates.unfixed().for_each(|index| items.push(candidates.pairs(index).map(number)));
        let mut numbers = vec![Some(0); model.vars().len() * MAX_VALUES];
        let mut is_satisfiable = true;
        let places = items.len();
        let mut add = |clash: Clash<'_>, items: &mut Lists<usize>| match clash {
            Clash::Together([]) => is_satisfiable = false,
            Clash::Together(&[pair]) => numbers[number(pair)] = None,
            Clash::ExactlyOne(pairs) if pairs.len() <= MAX_VALUES => {
                items.push(pairs.iter().copied().map(number));
            }
            Clash::Together(pairs) | Clash::AtMostOne(pairs) | Clash::ExactlyOne(pairs) => {
                rivals.push(pairs.iter().copied().map(number));
            }
        };
        candidates.compare_all(model, &mut |clash| add(clash, &mut items));
        if items.len() < places + places / 2 {
            return None;
        }
        candidates.try_others(model, &mut |clash| add(clash, &mut items));
        let mut options = Vec::new();
        for pair in candidates.unfixed().flat_map(|index| candidates.pairs(index)) {
            if let Some(option) = &mut numbers[number(pair)] {
                *option = options.len() as u32;
                options.push(pair);
            }
        }
        let [items, rivals] = [items, rivals].map(|sets| {
            let mut left = Lists::default();
            sets.iter().for_each(|set| left.push(set.iter().filter_map(|&pair| numbers[pair])));
            left
        });
        Some(Self { options, items, rivals, is_satisfiable })
    }

    /// Each option rules out its rivals, wherever they stand, and marks its own items as taken.
    pub fn rows(&self, bits: &Lists<Bit>, height: usize, planes: usize) -> Vec<Plane> {
        let mut rows = vec![Plane::default(); self.options.len() * planes];
        let mut all = vec![Plane::default(); planes];
        for set in self.items.iter().chain(self.rivals.iter()) {
            all.fill(Plane::default());
            set.iter().flat_map(|&option| bits.get(option)).for_each(|bit| bit.put(&mut all, true));
            for &option in set {
                for (plane, more) in rows[option as usize * planes..].iter_mut().zip(&all) {
                    *plane = *plane | *more;
                }
            }
        }
        for (row, own) in rows.chunks_mut(planes).zip(bits.iter()) {
            for bit in own {
                bit.put(row, false);
                Bit { plane: bit.plane - bit.plane % height as u16, ..*bit }.put(row, true);
            }
        }
        rows
    }
}
