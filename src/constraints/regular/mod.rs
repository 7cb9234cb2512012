//! The variables spell a word that an automaton accepts.

mod clauses;
mod layers;

use super::{Builtin, Relation, Scope, Substitution, Values};
use crate::engine::{Domains, Fail, IntVar, Setup};

/// Requires `vars` to spell a word that leads from the state `start` to an `accepting` one.
///
/// A transition is `(from, value, to)`. States may have any numbers, and any number of
/// transitions for one value. It removes every value that is in no accepted word.
///
/// ```
/// # use ferz::{Model, Solver, regular};
/// let mut model = Model::new();
/// let bits = model.int_vars(5, 0..=1);
/// // No 1 follows a 1.
/// model.post(regular(&bits, 0, [(0, 0, 0), (0, 1, 1), (1, 0, 0)], [0, 1]));
/// assert_eq!(Solver::new(&model).count()?.complete()?, 13);
/// # Ok::<(), ferz::Error>(())
/// ```
pub fn regular(
    vars: impl IntoIterator<Item = impl Into<IntVar>>,
    start: usize,
    transitions: impl IntoIterator<Item = (usize, i64, usize)>,
    accepting: impl IntoIterator<Item = usize>,
) -> Relation {
    let mut transitions: Vec<_> = transitions.into_iter().collect();
    transitions.sort_unstable();
    let states = distinct((transitions.iter().flat_map(|t| [t.0, t.2])).chain([start]));
    let rank = |state| states.partition_point(|&other| other < state);
    for (from, _, to) in &mut transitions {
        (*from, *to) = (rank(*from), rank(*to));
    }
    let accepting = distinct(accepting);
    Relation::new(Regular {
        vars: super::collect(vars),
        start: rank(start),
        transitions,
        accepts: (states.iter().map(|s| accepting.binary_search(s).is_ok())).collect(),
    })
}

/// Sorted, without repeats.
fn distinct<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items: Vec<T> = items.into_iter().collect();
    items.sort_unstable();
    items.dedup();
    items
}

/// Its states are numbered from 0 without gaps.
#[derive(Clone)]
pub(crate) struct Regular {
    pub vars: Vec<IntVar>,
    start: usize,
    /// In increasing order.
    transitions: Vec<(usize, i64, usize)>,
    accepts: Vec<bool>,
}

impl Regular {
    #[cfg(feature = "cli")]
    pub fn symbols(&self) -> impl Iterator<Item = i64> + '_ {
        self.transitions.iter().map(|&(_, symbol, _)| symbol)
    }

    pub fn state_count(&self) -> usize {
        self.accepts.len()
    }

    /// The states that a word leads to from any of `states`, in order.
    fn follow(&self, mut states: Vec<usize>, word: impl Iterator<Item = i64>) -> Vec<usize> {
        let mut next = Vec::new();
        for value in word {
            for state in states.drain(..) {
                let first = (self.transitions).partition_point(|t| (t.0, t.1) < (state, value));
                let rest = self.transitions[first..].iter();
                next.extend(rest.map_while(|t| ((t.0, t.1) == (state, value)).then_some(t.2)));
            }
            next.sort_unstable();
            next.dedup();
            std::mem::swap(&mut states, &mut next);
        }
        states
    }
}

impl Builtin for Regular {
    fn scope(&self) -> Scope<'_> {
        Scope::Listed(&self.vars)
    }

    fn substitute(&mut self, by: &dyn Substitution) {
        by.vars(&mut self.vars);
    }

    fn holds(&self, value: Values<'_>) -> bool {
        let states = self.follow(vec![self.start], self.vars.iter().map(|&var| value(var)));
        states.iter().any(|&state| self.accepts[state])
    }

    /// The states after the fixed beginning, those from which the fixed end is accepted, and the values between.
    fn residue(&self, domains: &Domains, residue: &mut Vec<i64>) -> bool {
        let is_open = |&var: &IntVar| !domains.is_fixed(var);
        let ends = self.vars.iter().position(is_open).zip(self.vars.iter().rposition(is_open));
        let Some((first, last)) = ends else { return false };
        let beginning = self.vars[..first].iter().map(|&var| domains.min(var));
        residue.extend(self.follow(vec![self.start], beginning).iter().map(|&state| state as i64));
        let (mut accepts, mut after) = (self.accepts.clone(), self.accepts.clone());
        for &var in self.vars[last + 1..].iter().rev() {
            std::mem::swap(&mut accepts, &mut after);
            accepts.fill(false);
            let taken = self.transitions.iter().filter(|t| t.1 == domains.min(var));
            taken.for_each(|t| accepts[t.0] |= after[t.2]);
        }
        let word = |bits: &[bool]| bits.iter().fold(0, |word, &bit| word << 1 | i64::from(bit));
        residue.extend(accepts.chunks(63).map(word));
        residue.extend(self.vars[first..last].iter().filter_map(|&var| domains.value(var)));
        true
    }

    fn post(&self, setup: &mut Setup) -> Result<(), Fail> {
        if self.vars.is_empty() {
            return if self.accepts[self.start] { Ok(()) } else { Err(Fail) };
        }
        if !setup.learns {
            setup.encodes(self.vars.len().saturating_mul(self.transitions.len()));
        }
        match setup.learns.then(|| clauses::unroll(self, setup)).flatten() {
            Some(steps) => clauses::post(self, &steps, setup),
            None => layers::post(self, setup),
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;
    use crate::constraints::harness::{Strength, check};
    use crate::{Kernel, Model, Options, Solver};

    fn accepted(word: &[i64], state: usize, moves: &[(usize, i64, usize)], ends: &[usize]) -> bool {
        let Some((&value, rest)) = word.split_first() else {
            return ends.contains(&state);
        };
        (moves.iter()).any(|t| (t.0, t.1) == (state, value) && accepted(rest, t.2, moves, ends))
    }

    #[test]
    fn the_word_is_accepted() {
        for last_value in [7, 11] {
            check(Strength::Domain, |case| {
                let vars = case.some_vars(0..=5);
                let values = [-3, -2, -1, 0, 1, 2, 3, 4, 70, -200, i64::MIN, i64::MAX];
                let states = [0, 1, 7, usize::MAX];
                let moves: Vec<_> = (0..case.int(0..=40))
                    .map(|_| [3, last_value, 3].map(|last| case.int(0..=last) as usize))
                    .map(|[from, value, to]| (states[from], values[value], states[to]))
                    .collect();
                let [start, ends @ ..] = [(); 3].map(|()| states[case.int(0..=3) as usize]);
                let constraint = regular(vars.clone(), start, moves.clone(), ends);
                case.post(constraint, &vars, move |v| accepted(v, start, &moves, &ends));
            });
        }
    }

    #[test]
    fn large_automata_list_their_words_without_a_failure() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(2);
        for (states, values, length, reach) in
            [(50, 2, 13, 50), (100, 3, 8, 2), (300, 3, 8, 300), (70, 100, 2, 70)]
        {
            let mut moves = Vec::new();
            for from in 0..states {
                for value in 0..values {
                    let to = (from + random.random_range(0..=reach)) % states;
                    moves.extend(random.random_ratio(9, 10).then_some((from, value, to)));
                }
            }
            let start = 60 % states;
            let ends: Vec<usize> = (0..states).filter(|_| random.random_ratio(1, 3)).collect();
            let mut paths = vec![0; states];
            paths[start] = 1;
            for _ in 0..length {
                let before = std::mem::replace(&mut paths, vec![0; states]);
                moves.iter().for_each(|t| paths[t.2] += before[t.0]);
            }
            let expected: u128 = ends.iter().map(|&end| paths[end]).sum();
            let mut model = Model::new();
            let vars = model.int_vars(length, ..);
            model.post(regular(vars, start, moves, ends));
            let solver = Solver::new(&model).options(Options::new().kernel(Kernel::General));
            let outcome = solver.count().unwrap();
            assert!(expected > 0 && outcome.stats().failures == 0);
            assert_eq!(outcome.complete(), Ok(expected));
        }
    }
}
