//! Pesant's layered graph, of which only the states are stored: a reversible bitset for each layer.
//!
//! A change to a variable revises the step between two layers, and spreads while layers shrink.

use super::{Regular, distinct};
use crate::engine::{
    Context, Event, Fail, IntVar, Priority, Propagator, Reason, Reversible, Setup, Status,
};

/// Transitions that one rotation takes from a word of states to another, on any of some symbols.
#[derive(Clone, Copy)]
struct Move {
    from: u64,
    symbols: u64,
    to_word: u32,
    symbol_word: u32,
    rotation: u32,
}

/// Merges the moves that agree on `key`.
fn merged<K: Ord>(mut moves: Vec<Move>, key: impl Fn(&Move) -> K) -> Vec<Move> {
    moves.sort_unstable_by_key(&key);
    moves.dedup_by(|next, kept| {
        let same = key(next) == key(kept);
        if same {
            kept.from |= next.from;
            kept.symbols |= next.symbols;
        }
        same
    });
    moves
}

struct Step {
    var: IntVar,
    /// The variable's size when the step was last revised.
    size: Reversible,
    is_dirty: bool,
}

struct Transitions {
    /// One bitset for each layer, end to end.
    states: Vec<Reversible>,
    /// The same transitions twice. A chain-like automaton has few moves for a whole word of states;
    /// in others it is quicker to visit the states that are left.
    by_word: Vec<Vec<Move>>,
    by_state: Vec<Vec<Move>>,
}

struct Layers {
    steps: Vec<Step>,
    graph: Transitions,
    /// The value of each symbol. If they fit a word, they have no gaps.
    values: Vec<i64>,
    fits_word: bool,
    /// The states of the first layer and of the last, as they were stated.
    ends: [Vec<u64>; 2],
    /// The steps to revise forwards, and then backwards.
    dirty: Vec<usize>,
    behind: Vec<usize>,
    /// Scratch bitsets for [`Transitions::cross`].
    reached: Vec<u64>,
    present: Vec<u64>,
    used: Vec<u64>,
}

pub fn post(regular: &Regular, setup: &mut Setup) -> Result<(), Fail> {
    let Regular { vars, accepts, .. } = regular;
    let low = vars.iter().map(|&var| setup.min(var)).min().unwrap_or(0);
    let high = vars.iter().map(|&var| setup.max(var)).max().unwrap_or(0);
    let transitions = (regular.transitions.iter()).filter(|t| (low..=high).contains(&t.1));
    let mut values = distinct(transitions.clone().map(|t| t.1));
    let runs: Vec<_> = values.iter().map(|&value| (value, value)).collect();
    (vars.iter()).try_for_each(|&var| setup.keep_runs(var, &runs))?;
    let (first, last) = (values[0], values[values.len() - 1]);
    let fits_word = last - first < 64;
    if fits_word {
        values = (first..=last).collect();
    }
    let mut by_state = vec![Vec::new(); accepts.len()];
    for &(from, value, to) in transitions {
        let symbol = values.partition_point(|&other| other < value);
        by_state[from].push(Move {
            from: 1 << (from % 64),
            symbols: 1 << (symbol % 64),
            to_word: (to / 64) as u32,
            symbol_word: (symbol / 64) as u32,
            rotation: (to.wrapping_sub(from) % 64) as u32,
        });
    }
    let route = |m: &Move| (m.to_word, m.rotation, m.symbol_word);
    let by_state: Vec<_> = by_state.into_iter().map(|m| merged(m, route)).collect();
    let by_word: Vec<_> = (by_state.chunks(64))
        .map(|moves| merged(moves.concat(), |m| (route(m), m.symbols)))
        .collect();
    let mut states = Vec::with_capacity((vars.len() + 1) * by_word.len());
    for layer in 0..=vars.len() {
        for (word, accepts) in accepts.chunks(64).enumerate() {
            states.push(setup.reversible(match layer {
                0 => i64::from(regular.start / 64 == word) << (regular.start % 64),
                _ if layer < vars.len() => (u64::MAX >> (64 - accepts.len())) as i64,
                _ => (accepts.iter().rev()).fold(0, |bits, &bit| bits << 1 | i64::from(bit)),
            }));
        }
    }
    let ends = [0, vars.len()].map(|layer| {
        let cells = &states[layer * by_word.len()..][..by_word.len()];
        cells.iter().map(|&cell| setup.get(cell) as u64).collect()
    });
    let step = |&var| Step { var, size: setup.reversible(0), is_dirty: true };
    let layers = Layers {
        steps: vars.iter().map(step).collect(),
        dirty: (0..vars.len()).collect(),
        behind: Vec::new(),
        reached: vec![0; by_word.len()],
        present: vec![0; values.len().div_ceil(64)],
        used: vec![0; values.len().div_ceil(64)],
        values,
        fits_word,
        ends,
        graph: Transitions { states, by_word, by_state },
    };
    (setup.add(layers, Priority::Medium)).tagged(Event::Domain, vars);
    Ok(())
}

/// Intersects a reversible word with `bits`, and answers whether it shrank.
#[inline]
fn shrink(context: &mut Context, cell: Reversible, bits: u64) -> bool {
    let old = context.get(cell);
    let shrinks = old & bits as i64 != old;
    if shrinks {
        context.set(cell, old & bits as i64);
    }
    shrinks
}

impl Transitions {
    /// Keeps the states that a transition on a `present` symbol joins, and adds its symbol to `used`.
    /// Answers whether the layer before the step shrank, and whether the one after it did.
    ///
    /// `reached` is an empty bitset of states, and is left so. Where a caller passes bitsets of one
    /// word, inlining and the clamped indices keep them in registers.
    #[inline(always)]
    fn cross(
        &self,
        step: usize,
        (present, used): (&[u64], &mut [u64]),
        reached: &mut [u64],
        context: &mut Context,
    ) -> (bool, bool) {
        let words = reached.len();
        let (before, after) = self.states[step * words..][..2 * words].split_at(words);
        let mut shrank = (false, false);
        for (word, &cell) in before.iter().enumerate() {
            let (live, mut kept) = (context.get(cell) as u64, 0);
            if live == 0 {
                continue;
            }
            let mut follow = |m: &Move| {
                let symbol_word = (m.symbol_word as usize).min(present.len() - 1);
                let to_word = (m.to_word as usize).min(words - 1);
                let symbols = m.symbols & present[symbol_word];
                let from = if symbols == 0 { 0 } else { m.from & live };
                let to = from.rotate_left(m.rotation) & context.get(after[to_word]) as u64;
                kept |= to.rotate_right(m.rotation);
                reached[to_word] |= to;
                used[symbol_word] |= if to == 0 { 0 } else { symbols };
            };
            let moves = &self.by_word[word];
            if moves.len() <= 4 || moves.len() <= 3 * live.count_ones() as usize {
                moves.iter().for_each(follow);
            } else {
                let mut rest = live;
                while rest != 0 {
                    let state = 64 * word + rest.trailing_zeros() as usize;
                    self.by_state[state].iter().for_each(&mut follow);
                    rest &= rest - 1;
                }
            }
            shrank.0 |= shrink(context, cell, kept);
        }
        for (word, reached) in reached.iter_mut().enumerate() {
            shrank.1 |= shrink(context, after[word], std::mem::take(reached));
        }
        shrank
    }
}

impl Layers {
    /// Keeps the states and values that a transition of this step uses; answers as [`Transitions::cross`].
    #[inline(always)]
    fn revise(&mut self, step: usize, context: &mut Context) -> Result<(bool, bool), Fail> {
        let (&Step { var, size, .. }, graph) = (&self.steps[step], &self.graph);
        let shrank;
        if self.fits_word {
            let (present, mut used) = ([context.word(var, self.values[0])], [0]);
            shrank = if self.reached.len() == 1 {
                graph.cross(step, (&present, &mut used), &mut [0], context)
            } else {
                graph.cross(step, (&present, &mut used), &mut self.reached, context)
            };
            if used != present {
                context.keep_word(var, self.values[0], used[0])?;
            }
        } else {
            let symbol = |value| self.values.partition_point(|&other| other < value);
            self.present.fill(0);
            self.used.fill(0);
            for symbol in context.values(var).map(symbol) {
                self.present[symbol / 64] |= 1 << (symbol % 64);
            }
            shrank = graph.cross(step, (&self.present, &mut self.used), &mut self.reached, context);
            if self.used != self.present {
                context.retain(var, |_, value| {
                    let symbol = symbol(value);
                    self.used[symbol / 64] >> (symbol % 64) & 1 == 1
                })?;
            }
        }
        if context.get(size) != context.size(var) as i64 {
            context.set(size, context.size(var) as i64);
        }
        Ok(shrank)
    }
}

impl Propagator for Layers {
    fn notify(&mut self, tag: usize, context: &mut Context) -> Result<bool, Fail> {
        let step = &mut self.steps[tag];
        let changed = context.get(step.size) != context.size(step.var) as i64;
        if changed && !std::mem::replace(&mut step.is_dirty, true) {
            self.dirty.push(tag);
        }
        Ok(changed)
    }

    fn propagate(&mut self, context: &mut Context) -> Result<Status, Fail> {
        self.dirty.sort_unstable_by(|a, b| b.cmp(a));
        self.behind.clear();
        while let Some(step) = self.dirty.pop() {
            self.steps[step].is_dirty = false;
            let (before, after) = self.revise(step, context)?;
            if before && step > 0 {
                self.behind.push(step - 1);
            }
            if after && self.steps.get(step + 1).is_some_and(|next| !next.is_dirty) {
                self.dirty.push(step + 1);
            }
        }
        // Dropping dead ends leaves every other state reachable, so no second round is needed.
        while let Some(step) = self.behind.pop() {
            if self.revise(step, context)?.0 && step > 0 && self.behind.last() != Some(&(step - 1))
            {
                self.behind.push(step - 1);
            }
        }
        Ok(Status::Fixpoint)
    }

    /// Walks from the start on any value, but for those that are gone and would lead to where the rest is accepted (Gange and others, 2011).
    fn explain(&self, reason: &mut Reason<'_>) {
        let (words, symbols) = (self.reached.len(), self.used.len());
        let moves = || {
            self.graph
                .by_word
                .iter()
                .enumerate()
                .flat_map(|(word, moves)| moves.iter().map(move |m| (word, m)))
        };
        let mut accepting = vec![0; self.steps.len() * words];
        accepting.extend(&self.ends[1]);
        let mut allowed = vec![0_u64; symbols];
        for (at, step) in self.steps.iter().enumerate().rev() {
            allowed.fill(0);
            let (min, max) = (reason.min(step.var), reason.max(step.var));
            for (symbol, &value) in self.values.iter().enumerate() {
                let is_left = (min..=max).contains(&value)
                    && (min == max || reason.contains(step.var, value));
                allowed[symbol / 64] |= u64::from(is_left) << (symbol % 64);
            }
            let (before, after) = accepting[at * words..].split_at_mut(words);
            for (word, m) in
                moves().filter(|(_, m)| m.symbols & allowed[m.symbol_word as usize] != 0)
            {
                before[word] |= m.from & after[m.to_word as usize].rotate_right(m.rotation);
            }
        }
        let (mut reached, mut next) = (self.ends[0].clone(), vec![0; words]);
        if reached.iter().zip(&accepting).any(|(start, accepting)| start & accepting != 0) {
            return reason.add_all();
        }
        for (step, after) in self.steps.iter().zip(accepting.chunks(words).skip(1)) {
            let targets = |word: usize, m: &Move| (m.from & reached[word]).rotate_left(m.rotation);
            allowed.fill(u64::MAX);
            for (_, m) in
                moves().filter(|&(word, m)| targets(word, m) & after[m.to_word as usize] != 0)
            {
                allowed[m.symbol_word as usize] &= !m.symbols;
            }
            next.fill(0);
            for (word, m) in
                moves().filter(|(_, m)| m.symbols & allowed[m.symbol_word as usize] != 0)
            {
                next[m.to_word as usize] |= targets(word, m);
            }
            std::mem::swap(&mut reached, &mut next);
            for (symbol, &value) in self.values.iter().enumerate() {
                if allowed[symbol / 64] >> (symbol % 64) & 1 == 0 {
                    reason.add(step.var.ne(value));
                }
            }
        }
    }
}
