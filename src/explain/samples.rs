//! Small random puzzles for the tests, with their meaning apart from the model.

use std::sync::Arc;

use rand::seq::index::sample;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::{IntVar, Model, Relation, Sum, all_different, clause, predicate};

pub const VARS: usize = 6;
pub const VALUES: i64 = 3;

type Test = Arc<dyn Fn(&[i64]) -> bool + Send + Sync>;

pub struct Condition {
    /// The number of its rule, unless it is a law.
    pub rule: Option<usize>,
    pub scope: Vec<usize>,
    pub is_all_different: bool,
    /// It reads the values of all variables.
    pub holds: Test,
}

pub struct Sample {
    pub model: Model,
    pub vars: Vec<IntVar>,
    pub conditions: Vec<Condition>,
    /// A solution.
    pub planted: Vec<i64>,
    pub random: Xoshiro256PlusPlus,
}

impl Sample {
    /// A model of `count` conditions, most of them in rules of one or two.
    pub fn new(seed: u64, count: usize) -> Self {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut model = Model::new();
        let vars = model.int_vars(VARS, 0..VALUES);
        let planted = (0..VARS).map(|_| random.random_range(0..VALUES)).collect();
        let mut sample = Self { model, vars, conditions: Vec::new(), planted, random };
        while sample.conditions.len() < count {
            let (relation, mut condition) = sample.condition();
            if !(condition.holds)(&sample.planted) {
                continue;
            }
            let rules = sample.model.rules().len();
            condition.rule = match sample.random.random_range(0..5) {
                0 => None,
                1 => rules.checked_sub(1),
                _ => Some(rules),
            };
            match condition.rule {
                Some(rule) => sample.model.rule(rule.to_string(), relation),
                None => sample.model.post(relation),
            }
            sample.conditions.push(condition);
        }
        sample
    }

    fn condition(&mut self) -> (Relation, Condition) {
        let picked = sample(&mut self.random, VARS, 3).into_vec();
        let ([a, b, c], k) =
            ([picked[0], picked[1], picked[2]], self.random.random_range(0..VALUES));
        let [x, y, z] = [a, b, c].map(|at| self.vars[at]);
        let kind = self.random.random_range(0..7);
        let (relation, width, holds): (Relation, usize, Test) = match kind {
            0 => (
                all_different([x, y, z]).into(),
                3,
                Arc::new(move |v| v[a] != v[b] && v[b] != v[c] && v[a] != v[c]),
            ),
            1 => (x.ne(y), 2, Arc::new(move |v| v[a] != v[b])),
            2 => ((x + y).eq(z + k), 3, Arc::new(move |v| v[a] + v[b] == v[c] + k)),
            3 => (
                clause([x.eq(k), y.ne(k), z.ge(2)]),
                3,
                Arc::new(move |v| v[a] == k || v[b] != k || v[c] >= 2),
            ),
            4 => ((Sum::from(x) * y).ne(z), 3, Arc::new(move |v| v[a] * v[b] != v[c])),
            5 => (x.lt(y) | (x + z).eq(k), 3, Arc::new(move |v| v[a] < v[b] || v[a] + v[c] == k)),
            _ => (
                predicate([x, y, z], move |v| (v[0] + v[1] + v[2]) % VALUES == k),
                3,
                Arc::new(move |v| (v[a] + v[b] + v[c]) % VALUES == k),
            ),
        };
        let scope = picked[..width].to_vec();
        (relation, Condition { rule: None, scope, is_all_different: kind == 0, holds })
    }

    /// The assignments that satisfy the laws, and the rules that `is_kept`.
    pub fn solutions(&self, is_kept: impl Fn(usize) -> bool) -> Vec<Vec<i64>> {
        let kept = Vec::from_iter(
            self.conditions.iter().filter(|condition| condition.rule.is_none_or(&is_kept)),
        );
        assignments()
            .filter(|values| kept.iter().all(|condition| (condition.holds)(values)))
            .collect()
    }
}

pub fn assignments() -> impl Iterator<Item = Vec<i64>> {
    let digits =
        |number: i64| (0..VARS as u32).map(|at| number / VALUES.pow(at) % VALUES).collect();
    (0..VALUES.pow(VARS as u32)).map(digits)
}
