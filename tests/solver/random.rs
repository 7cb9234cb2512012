//! Seeded random models, each with its solutions by brute force.

use ferz::{IntVar, Model, Solution, all_different, at_least, clause, predicate};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

pub struct Random {
    pub model: Model,
    pub vars: Vec<IntVar>,
    /// In lexicographic order.
    pub solutions: Vec<Vec<i64>>,
    pub rng: Xoshiro256PlusPlus,
}

/// Every assignment, in lexicographic order.
pub fn assignments(domains: &[Vec<i64>]) -> Vec<Vec<i64>> {
    domains.iter().fold(vec![vec![]], |heads, values| {
        let extend = |head: &Vec<i64>| {
            values.iter().map(|&value| [&head[..], &[value]].concat()).collect::<Vec<_>>()
        };
        heads.iter().flat_map(extend).collect()
    })
}

impl Random {
    /// With `pairwise`, only constraints that the packed kernel takes.
    pub fn new(seed: u64, pairwise: bool) -> Self {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        let n = rng.random_range(3..=6);
        let domain = |_| (-2..=3).filter(|&value| value == 0 || rng.random_ratio(3, 4)).collect();
        let domains: Vec<Vec<i64>> = (0..n).map(domain).collect();
        let mut model = Model::new();
        let vars: Vec<_> =
            domains.iter().map(|values| model.int_var_from(values.clone())).collect();
        let mut solutions = assignments(&domains);
        for _ in 0..rng.random_range(1..=6) {
            let [i, j, k] = [(); 3].map(|()| rng.random_range(0..n));
            let (x, y, z, c) = (vars[i], vars[j], vars[k], rng.random_range(-2..=2));
            match rng.random_range(0..if pairwise { 4 } else { 8 }) {
                0 => {
                    model.post(all_different([x, y + c, 1 - z]));
                    solutions
                        .retain(|v| v[i] != v[j] + c && v[i] != 1 - v[k] && v[j] + c != 1 - v[k]);
                }
                1 => {
                    model.post(x.ne(y + c));
                    solutions.retain(|v| v[i] != v[j] + c);
                }
                2 => {
                    model.post(predicate([x, y], move |v| (v[0] * 3 + v[1] * v[1] + c) % 4 != 0));
                    solutions.retain(|v| (v[i] * 3 + v[j] * v[j] + c) % 4 != 0);
                }
                3 => {
                    model.post((2 * x).le(y + c + 2));
                    solutions.retain(|v| 2 * v[i] <= v[j] + c + 2);
                }
                4 => {
                    model.post(clause([x.eq(c), y.ge(1), z.ne(0)]));
                    solutions.retain(|v| v[i] == c || v[j] >= 1 || v[k] != 0);
                }
                5 => {
                    model.post((x + y).eq(c).iff(z.le(0)));
                    solutions.retain(|v| (v[i] + v[j] == c) == (v[k] <= 0));
                }
                6 => {
                    model.post(at_least(2, [x.le(c), y.ne(c), z.ge(0)]));
                    solutions.retain(|v| {
                        [v[i] <= c, v[j] != c, v[k] >= 0].iter().filter(|is| **is).count() >= 2
                    });
                }
                _ => {
                    model.post(predicate([x, y, z], |v| (v[0] + v[1] * v[2]) % 3 == 0));
                    solutions.retain(|v| (v[i] + v[j] * v[k]) % 3 == 0);
                }
            }
        }
        Self { model, vars, solutions, rng }
    }

    pub fn read(&self, solutions: impl IntoIterator<Item = Solution>) -> Vec<Vec<i64>> {
        solutions.into_iter().map(|solution| solution.values(&self.vars)).collect()
    }
}

/// More pigeons than holes, stated pairwise: no solution, and factorial time to prove it.
pub fn pigeons(holes: i64) -> Model {
    let mut model = Model::new();
    let pigeons = model.int_vars(holes as usize + 1, 0..holes);
    // A bystander keeps a kernel from seeing at once that the variables outnumber the values.
    let bystander = model.int_var(0..holes);
    model.post(bystander.ne(pigeons[0]));
    for (at, x) in pigeons.iter().enumerate() {
        pigeons[..at].iter().for_each(|&y| model.post(x.ne(y)));
    }
    model
}
