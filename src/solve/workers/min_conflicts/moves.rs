//! The values that a variable may move to.

use std::ops::Range;

use rand::Rng;
use rand::seq::SliceRandom;

use crate::engine::IntVar;
use crate::model::Model;

const NO_GROUP: u32 = u32::MAX;

/// The permutations in a model. Their variables move by swapping, and the rest one at a time.
pub(super) struct Moves<'a> {
    model: &'a Model,
    /// For each variable, its permutation.
    group_of: Vec<u32>,
    /// Each permutation's place in `members`, and in `unused`.
    groups: Vec<Range<usize>>,
    /// The indices of the permutations' variables that are not frozen.
    members: Vec<u32>,
    /// For each member in turn, a value that no frozen variable has.
    unused: Vec<i64>,
    /// For each constraint, whether swapping keeps it.
    pub is_kept: Vec<bool>,
}

impl<'a> Moves<'a> {
    /// `None` if two frozen variables of a permutation have one value.
    pub fn new(model: &'a Model, is_frozen: &[bool], values: &[i64]) -> Option<Self> {
        let mut moves = Self {
            model,
            group_of: vec![NO_GROUP; values.len()],
            groups: Vec::new(),
            members: Vec::new(),
            unused: Vec::new(),
            is_kept: Vec::new(),
        };
        for statement in &model.statements {
            let permutation = statement.as_all_different().filter(|vars| moves.claim(vars));
            moves.is_kept.push(permutation.is_some());
            let Some(vars) = permutation else { continue };
            let start = moves.members.len();
            let (min, max) = model.bounds(vars[0].base());
            let mut is_taken = vec![false; vars.len()];
            for index in vars.iter().map(|var| var.index()) {
                if !is_frozen[index] {
                    moves.members.push(index as u32);
                } else if std::mem::replace(&mut is_taken[(values[index] - min) as usize], true) {
                    return None;
                }
            }
            moves.unused.extend((min..=max).filter(|value| !is_taken[(value - min) as usize]));
            moves.groups.push(start..moves.members.len());
        }
        Some(moves)
    }

    /// Makes `vars` a group, if they are in no other, and share a range with one value for each.
    fn claim(&mut self, vars: &[IntVar]) -> bool {
        let (model, group) = (self.model, self.groups.len() as u32);
        let Some(&first) = vars.first() else {
            return false;
        };
        let (min, max) = model.bounds(first);
        let claimed = vars.iter().take_while(|&&var| {
            let is_alike = (var.apply(0), var.sign()) == (first.apply(0), first.sign())
                && model.bounds(var) == (min, max);
            let fits = max - min + 1 == vars.len() as i64
                && is_alike
                && model.gaps(var.index()).is_empty();
            fits && self.group_of[var.index()] == NO_GROUP && {
                self.group_of[var.index()] = group;
                true
            }
        });
        let claimed = claimed.count();
        if claimed < vars.len() {
            vars[..claimed].iter().for_each(|var| self.group_of[var.index()] = NO_GROUP);
        }
        claimed == vars.len()
    }

    /// Gives each free variable a first value: the one that `cost` finds best among up to `tries`
    /// random ones. `place` hears each choice, and ends the work by answering false.
    pub fn initialise<S>(
        &mut self,
        is_frozen: &[bool],
        random: &mut impl Rng,
        state: &mut S,
        cost: impl Fn(&S, usize, i64) -> u64,
        mut place: impl FnMut(&mut S, usize, i64) -> bool,
    ) -> Option<()> {
        const TRIES: usize = 256;
        let mut unused = std::mem::take(&mut self.unused);
        // Shuffled once and tried in order, a value that is passed over stays in the cache for the next.
        self.groups.iter().for_each(|group| unused[group.clone()].shuffle(random));
        for (at, end) in
            self.groups.iter().flat_map(|group| group.clone().map(|at| (at, group.end)))
        {
            let index = self.members[at] as usize;
            let draws = at..end.min(at + TRIES);
            let best = cheapest(draws, |&other| cost(state, index, unused[other]))?;
            unused.swap(at, best);
            if !place(state, index, unused[at]) {
                return None;
            }
        }
        for index in (0..is_frozen.len())
            .filter(|&index| !is_frozen[index] && self.group_of[index] == NO_GROUP)
        {
            let draws = (0..TRIES).map(|_| self.any_value(index, random));
            let best = cheapest(draws, |&value| cost(state, index, value))?;
            if !place(state, index, best) {
                return None;
            }
        }
        Some(())
    }

    /// Another variable to swap with, if this one is in a permutation.
    pub fn any_partner(&self, index: usize, random: &mut impl Rng) -> Option<usize> {
        let group = self.groups.get(self.group_of[index] as usize)?;
        Some(
            self.members[random.random_range(group.start as u32..group.end as u32) as usize]
                as usize,
        )
    }

    pub fn any_value(&self, index: usize, random: &mut impl Rng) -> i64 {
        let (min, max) = self.model.bounds(self.model.var(index));
        let value = random.random_range(min..=max);
        let beside = |(first, last)| {
            if value - first < last - value { first - 1 } else { last + 1 }
        };
        self.model.gap_at(index, value).map_or(value, beside)
    }
}

/// The first choice that costs nothing, or else the cheapest.
#[inline]
fn cheapest<T>(choices: impl Iterator<Item = T>, cost: impl Fn(&T) -> u64) -> Option<T> {
    let mut best: Option<(u64, T)> = None;
    for choice in choices {
        match cost(&choice) {
            0 => return Some(choice),
            cost if best.as_ref().is_none_or(|best| cost < best.0) => best = Some((cost, choice)),
            _ => {}
        }
    }
    best.map(|best| best.1)
}
