//! Nested expressions against brute force, with presolve on and off.

use std::collections::BTreeSet;
use std::rc::Rc;

use ferz::*;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

type Truth = Rc<dyn Fn(&[i64]) -> bool>;
type Number = Rc<dyn Fn(&[i64]) -> Option<i64>>;
type Apply = fn(i64, i64) -> Option<i64>;

/// Makes random expressions over a few variables, each with its meaning in plain Rust.
struct Maker {
    random: Xoshiro256PlusPlus,
    model: Model,
    vars: Vec<IntVar>,
    domains: Vec<Vec<i64>>,
}

impl Maker {
    fn new(seed: u64) -> Self {
        let (mut random, mut model) = (Xoshiro256PlusPlus::seed_from_u64(seed), Model::new());
        let choices: [&[i64]; 7] =
            [&[0, 1], &[0, 1], &[-1, 0, 1, 2], &[0, 1, 2, 3], &[-2, 0, 3], &[2], &[4, 5]];
        let domains: Vec<Vec<i64>> =
            (0..5).map(|_| choices.choose(&mut random).unwrap().to_vec()).collect();
        let vars =
            domains.iter().map(|values| model.int_var_from(values.iter().copied())).collect();
        Self { random, model, vars, domains }
    }

    fn pick(&mut self) -> (IntVar, usize) {
        let at = self.random.random_range(0..self.vars.len());
        (self.vars[at], at)
    }

    fn number(&mut self, depth: u32) -> (Sum, Number) {
        let ((x, i), c) = (self.pick(), self.random.random_range(-2..=3_i64));
        if depth == 0 {
            return match self.random.random_range(0..4) {
                0 => (c.into(), Rc::new(move |_| Some(c))),
                1 => ((c - x).into(), Rc::new(move |v| Some(c - v[i]))),
                _ => (x.into(), Rc::new(move |v| Some(v[i]))),
            };
        }
        let ((a, f), (b, g)) = (self.number(depth - 1), self.shallow_number(depth));
        let (sum, apply): (Sum, Apply) = match self.random.random_range(0..10) {
            0 | 1 => (a + b, |a, b| Some(a + b)),
            2 => (a - 2 * b, |a, b| Some(a - 2 * b)),
            3 => (a * b, |a, b| Some(a * b)),
            4 => (a / b, i64::checked_div),
            5 => (a % b, i64::checked_rem),
            6 => (a.max(b), |a, b| Some(a.max(b))),
            7 => (a.abs().min(b), |a, b| Some(a.abs().min(b))),
            _ => {
                let (relation, holds) = self.relation(depth - 1);
                return (a + c * relation, Rc::new(move |v| Some(f(v)? + c * i64::from(holds(v)))));
            }
        };
        (sum, Rc::new(move |v| apply(f(v)?, g(v)?)))
    }

    fn shallow_number(&mut self, depth: u32) -> (Sum, Number) {
        let depth = self.random.random_range(0..depth);
        self.number(depth)
    }

    fn simple(&mut self) -> (Relation, Truth) {
        let ([(x, i), (y, j), (z, k)], c) =
            ([(); 3].map(|()| self.pick()), self.random.random_range(-1..=3));
        match self.random.random_range(0..14) {
            0 => (x.into(), Rc::new(move |v| v[i] >= 1)),
            1 => (x.eq(c).into(), Rc::new(move |v| v[i] == c)),
            2 => (x.le(c).into(), Rc::new(move |v| v[i] <= c)),
            3 => (x.lt(y), Rc::new(move |v| v[i] < v[j])),
            4 => (x.eq(y + c), Rc::new(move |v| v[i] == v[j] + c)),
            5 => ((x + y).eq(c), Rc::new(move |v| v[i] + v[j] == c)),
            6 => (x.eq(c).iff(y), Rc::new(move |v| (v[i] == c) == (v[j] >= 1))),
            7 => ((x + y).le(c).iff(z), Rc::new(move |v| (v[i] + v[j] <= c) == (v[k] >= 1))),
            8 => (
                all_different([x, y, z]).into(),
                Rc::new(move |v| v[i] != v[j] && v[j] != v[k] && v[i] != v[k]),
            ),
            9 => (times(x, y, z), Rc::new(move |v| v[i] * v[j] == v[k])),
            10 => {
                (member(x, [c..=c, 2..=4]), Rc::new(move |v| v[i] == c || (2..=4).contains(&v[i])))
            }
            11 => (
                predicate([x, y], |v| (v[0] + v[1]) % 2 == 0),
                Rc::new(move |v| (v[i] + v[j]) % 2 == 0),
            ),
            12 => (Odd([x]).into_relation(), Rc::new(move |v| v[i] % 2 != 0)),
            _ => ((2 * x + y).ge(z), Rc::new(move |v| 2 * v[i] + v[j] >= v[k])),
        }
    }

    fn relation(&mut self, depth: u32) -> (Relation, Truth) {
        if depth == 0 {
            return self.simple();
        }
        if self.random.random_ratio(1, 4) {
            let ((a, f), (b, g)) = (self.number(depth), self.shallow_number(depth));
            let (relation, test): (Relation, fn(&i64, &i64) -> bool) =
                match self.random.random_range(0..4) {
                    0 => (a.eq(b), i64::eq),
                    1 => (a.ne(b), i64::ne),
                    2 => (a.lt(b), i64::lt),
                    _ => (a.ge(b), i64::ge),
                };
            return (relation, Rc::new(move |v| f(v).zip(g(v)).is_some_and(|(a, b)| test(&a, &b))));
        }
        let depths = [depth - 1, self.random.random_range(0..depth), 0];
        let [(a, f), (b, g), (c, h)] = depths.map(|depth| self.relation(depth));
        let (relation, test): (Relation, fn(bool, bool, bool) -> bool) =
            match self.random.random_range(0..11) {
                0 => (!a, |a, _, _| !a),
                1 => (a & b, |a, b, _| a && b),
                2 => (b | a, |a, b, _| a || b),
                3 => (a ^ b, |a, b, _| a != b),
                4 => (a.implies(b), |a, b, _| !a || b),
                5 => (a.only_if(b), |a, b, _| a || !b),
                6 => (a.iff(b), |a, b, _| a == b),
                7 => (clause([a, b, c]), |a, b, c| a || b || c),
                8 => (!all_of([a, b, c]), |a, b, c| !(a && b && c)),
                9 => (xor([a, b, c]), |a, b, c| a ^ b ^ c),
                _ => (at_least(2, [a, b, c]), |a, b, c| if a { b || c } else { b && c }),
            };
        (relation, Rc::new(move |v| test(f(v), g(v), h(v))))
    }

    /// Posts a few relations, as rules or as laws, and returns their meanings.
    fn post(&mut self, as_rules: bool) -> Vec<Truth> {
        let mut meanings = Vec::new();
        for number in 0..self.random.random_range(1..=4) {
            let depth = *[0, 0, 0, 1, 2, 3].choose(&mut self.random).unwrap();
            let (relation, holds) = self.relation(depth);
            println!("{relation}");
            if as_rules {
                self.model.rule(format!("rule {number}"), relation);
            } else {
                self.model.post(relation);
            }
            meanings.push(holds);
        }
        meanings
    }

    /// The assignments that satisfy all of some meanings, in lexicographic order.
    fn brute_force<'t>(
        &self,
        meanings: impl IntoIterator<Item = &'t Truth> + Clone,
    ) -> Vec<Vec<i64>> {
        let mut rows = vec![Vec::new()];
        for domain in &self.domains {
            rows = rows
                .iter()
                .flat_map(|row| domain.iter().map(move |&value| [&row[..], &[value]].concat()))
                .collect();
        }
        rows.retain(|row| meanings.clone().into_iter().all(|holds| holds(row)));
        rows
    }
}

/// A user's constraint: the variable is odd.
struct Odd([IntVar; 1]);

impl Constraint for Odd {
    fn vars(&self) -> &[IntVar] {
        &self.0
    }

    fn holds(&self, values: &[i64]) -> bool {
        values[0] % 2 != 0
    }

    fn post(&self, setup: &mut Setup) -> Result<(), Fail> {
        predicate(self.0, |values| values[0] % 2 != 0).post(setup)
    }
}

fn both_ways(model: &Model) -> [Solver<'_>; 2] {
    [true, false].map(|is_on| Solver::new(model).options(Options::new().presolve(is_on)))
}

#[test]
fn nested_expressions_have_the_solutions_of_brute_force() {
    let mut solvable = 0;
    for seed in 0..2500 {
        println!("seed {seed}");
        let mut maker = Maker::new(seed);
        let meanings = maker.post(seed % 5 == 0);
        let mut expected = maker.brute_force(&meanings);
        let (assumed, at) = maker.pick();
        let assumption = (seed % 3 == 0).then(|| assumed.ne(1));
        expected.retain(|row| assumption.is_none() || row[at] != 1);
        for solver in both_ways(&maker.model) {
            let solver = solver.assume(assumption);
            let listed: Vec<_> =
                solver.solutions().unwrap().map(|found| found.values(&maker.vars)).collect();
            assert_eq!(listed, expected);
            assert_eq!(solver.count().unwrap().complete(), Ok(expected.len() as u128));
            let found = solver.solve().unwrap().complete().unwrap();
            assert_eq!(found.is_some(), !expected.is_empty());
            let drawn = solver.sample(2).unwrap().complete().unwrap();
            for found in found.iter().chain(&drawn) {
                assert!(
                    expected.contains(&found.values(&maker.vars)) && maker.model.is_solution(found)
                );
            }
        }
        solvable += usize::from(!expected.is_empty());
    }
    assert!(solvable > 800, "{solvable}");
}

#[test]
fn projected_solutions_are_whole_and_come_once() {
    for seed in 0..1500 {
        println!("seed {seed}");
        let mut maker = Maker::new(seed);
        let meanings = maker.post(false);
        let (shown, all) = (1 + seed as usize % 4, maker.brute_force(&meanings));
        maker.model.project(&maker.vars[shown..]);
        let expected: BTreeSet<&[i64]> = all.iter().map(|row| &row[shown..]).collect();
        for solver in both_ways(&maker.model) {
            let listed: Vec<_> =
                solver.solutions().unwrap().map(|found| found.values(&maker.vars)).collect();
            assert!(listed.iter().all(|row| all.contains(row)));
            assert_eq!(listed.iter().map(|row| &row[shown..]).collect::<BTreeSet<_>>(), expected);
            assert_eq!(listed.len(), expected.len());
            assert_eq!(solver.count().unwrap().complete(), Ok(expected.len() as u128));
        }
    }
}

#[test]
fn a_nested_objective_has_the_optimum_of_brute_force() {
    for seed in 0..1500 {
        println!("seed {seed}");
        let mut maker = Maker::new(seed);
        let (meanings, (objective, value)) = (maker.post(false), maker.number(2));
        let objective = maker.model.define(objective);
        maker.model.maximize(objective);
        let expected = maker.brute_force(&meanings).iter().filter_map(|row| value(row)).max();
        for solver in both_ways(&maker.model) {
            let best = solver.solve().unwrap().complete().unwrap();
            assert_eq!(best.as_ref().map(|best| best.value(objective)), expected);
            assert_eq!(best.and_then(|best| value(&best.values(&maker.vars))), expected);
        }
    }
}

#[test]
fn a_clash_of_nested_rules_is_minimal() {
    let mut clashes = 0;
    for seed in 0..1500 {
        println!("seed {seed}");
        let mut maker = Maker::new(seed);
        let (law, holds) = maker.relation(seed as u32 % 2);
        maker.model.post(law);
        let rules = maker.post(true);
        let count = |kept: &[usize]| {
            maker.brute_force(kept.iter().map(|&at| &rules[at]).chain([&holds])).len()
        };
        let all: Vec<usize> = (0..rules.len()).collect();
        for solver in both_ways(&maker.model) {
            let mut inquiry = solver.inquiry(&[]).unwrap();
            match inquiry.diagnose().unwrap().complete().unwrap() {
                Diagnosis::Clash(clash) => {
                    assert_eq!(count(&clash), 0);
                    for at in 0..clash.len() {
                        assert!(count(&[&clash[..at], &clash[at + 1..]].concat()) > 0);
                    }
                    clashes += 1;
                }
                Diagnosis::Unique(only) => {
                    assert!(count(&all) == 1 && maker.model.is_solution(&only))
                }
                Diagnosis::Several(one, other) => {
                    assert!(
                        one != other
                            && maker.model.is_solution(&one)
                            && maker.model.is_solution(&other)
                    );
                }
                other => panic!("{other:?}"),
            }
            if let Some(repair) = inquiry.drop_rules(usize::MAX).unwrap().complete().unwrap() {
                let row = repair.solution().values(&maker.vars);
                assert!(
                    holds(&row)
                        && all.iter().all(|at| repair.dropped().contains(at) || rules[*at](&row))
                );
            }
        }
    }
    assert!(clashes > 500, "{clashes}");
}

#[test]
fn later_assumptions_may_name_any_variable() {
    for seed in 0..500 {
        let mut maker = Maker::new(seed);
        let meanings = maker.post(false);
        let all = maker.brute_force(&meanings);
        let mut search = Solver::new(&maker.model).incremental().unwrap();
        for (at, value) in (0..5).flat_map(|at| [(at, 0), (at, 1)]) {
            match search.solve(&[maker.vars[at].eq(value)]).unwrap().complete().unwrap() {
                Answer::Solution(found) => {
                    assert!(found.value(maker.vars[at]) == value && maker.model.is_solution(&found))
                }
                _ => assert!(all.iter().all(|row| row[at] != value), "seed {seed}"),
            }
        }
    }
}

fn count(model: &Model) -> Result<u128, Error> {
    Solver::new(model).count()?.complete()
}

#[test]
fn the_short_forms_mean_what_they_say() {
    let mut model = Model::new();
    let [x, y, z] = [(); 3].map(|()| model.int_var(1..=4));
    let [a, b] = [(); 2].map(|()| model.bool_var());
    let with = |relation: Relation| {
        let mut model = model.clone();
        model.post(relation);
        count(&model).unwrap()
    };
    assert_eq!(with([x.eq(1), y.eq(1), z.eq(1)].into_iter().sum::<Sum>().eq(2)), 9 * 4);
    assert_eq!(with((x.eq(1) + y.eq(1)).le(1)), 15 * 16);
    assert_eq!([with(a | b), with(a & b), with((!a).into())], [3 * 64, 64, 2 * 64]);
    assert_eq!(with(x.eq(1).iff(y.eq(2))), 10 * 16);
    assert_eq!(with(clause([x.lt(y), y.lt(z)])), (64 - 20) * 4);
    assert_eq!(with((x * y).eq(12)), 2 * 16);
    assert_eq!(with(all_different([x, y, z]).only_if(a)), (24 + 64) * 2);
    assert_eq!((3 - y).le(2).to_string(), "-x1 + 3 <= 2");
    assert_eq!(((x * (y + z)).gt(5) | !a).to_string(), "((x0 * (x1 + x2)) - 6 >= 0) | (x3 <= 0)");
}

#[test]
fn nesting_a_hundred_thousand_deep_needs_no_stack() {
    let mut model = Model::new();
    let (x, y) = (model.int_var(0..10), model.int_var(0..10));
    let steps = || (0..100_000_i64).map(|step| step % 7);
    let start = || Relation::from(x.eq(9));
    let any = steps().fold(start(), |any, step| x.eq(step) | any);
    let all = steps().fold(!start(), |all, step| all & y.ne(step));
    let chain = steps().fold(start(), |rest, _| !(rest.only_if(x.ge(0)) ^ y.ge(0)));
    let highest = steps().fold(Sum::from(x), |highest, step| highest.max(step));
    for (relation, expected) in [(any, 80), (all, 27), (chain, 10), (highest.eq(6), 70)] {
        let mut model = model.clone();
        assert!(relation.to_string().len() > 100_000);
        model.post(relation.clone());
        assert_eq!(count(&model), Ok(expected));
    }
}

#[test]
fn a_product_is_refused_only_if_it_can_leave_the_range() {
    let mut model = Model::new();
    let [x, y] = [(); 2].map(|()| model.int_var(1..));
    let mut bounded = model.clone();
    bounded.post((x * y).eq(12));
    assert_eq!(count(&bounded), Ok(6));
    model.post((x * y).ge(12));
    assert!(matches!(count(&model), Err(Error::TooLarge(why)) if why.contains("`x0 * x1`")));
}

#[test]
fn a_mistake_deep_in_an_expression_is_an_error() {
    let (mut model, foreign) = (Model::new(), Model::new().int_var(0..5));
    let x = model.int_var(0..5);
    let with = |relation: Relation| {
        let mut model = model.clone();
        model.post(x.eq(1) | !relation);
        count(&model).unwrap_err()
    };
    assert_eq!(with((x * foreign).eq(4)), Error::ForeignVariable);
    assert_eq!(with((x * i64::MAX * 2 * x).eq(4)), Error::OutOfRange);
    assert!(with(table([x], [vec![1], vec![1, 2]])).to_string().contains("a table has 2 values"));
}

#[test]
fn symmetries_hold_through_nested_expressions() {
    let mut model = Model::new();
    let queens = model.int_vars(6, 0..6);
    for (row, other) in (0..6).flat_map(|row| (0..row).map(move |other| (row, other))) {
        let distance = (queens[row] - queens[other]).abs();
        model.post(queens[row].ne(queens[other]) & distance.ne((row - other) as i64));
    }
    model.symmetry(&queens, |row, column| (row, 5 - column));
    model.symmetry(&queens, |row, column| (column as usize, row as i64));
    let solver = Solver::new(&model);
    assert!(solver.verify_symmetries().is_ok());
    assert_eq!(count(&model), Ok(4));
    assert_eq!(
        solver.options(Options::new().up_to_symmetry(true)).count().unwrap().complete(),
        Ok(1)
    );
}

fn best(model: &Model) -> Result<Option<i64>, Error> {
    Ok(Solver::new(model).solve()?.bound())
}

#[test]
fn an_objective_is_no_constraint_and_no_variable() {
    let mut model = Model::new();
    let [x, y] = [(); 2].map(|()| model.int_var(0..3));
    model.maximize(x / y);
    assert_eq!((best(&model), count(&model)), (Ok(Some(2)), Ok(9)));
    model.minimize(y);
    assert_eq!(best(&model), Ok(Some(0)));

    model.post(x.ne(y));
    model.symmetry(&[x, y], |at, value| (1 - at, value));
    model.minimize(2 * x - y);
    assert_eq!((best(&model), count(&model)), (Ok(Some(-2)), Ok(6)));

    let wide = model.int_var(0..1 << 40);
    model.minimize(wide * wide);
    assert!(best(&model).unwrap_err().to_string().contains("x2 * x2"));
    assert_eq!(count(&model), Ok(6 << 40));
}

#[test]
fn laws_bound_a_product_in_any_order() {
    for (end, reverses) in [(IntVar::LIMIT, false), (IntVar::LIMIT, true), (1 << 40, false)] {
        let mut model = Model::new();
        let mut chain = model.int_vars(60, 0..=end);
        let (first, last) = (chain[0], chain[59]);
        model.post(last.le(100));
        if reverses {
            chain = chain.into_iter().rev().map(|var| -var).collect();
        }
        for pair in chain.windows(2) {
            model.post(pair[0].lt(pair[1]));
        }
        model.maximize(first * first);
        assert_eq!(best(&model), Ok(Some(41 * 41)));
    }
}

#[test]
fn a_projected_listing_keeps_its_order() {
    let mut model = Model::new();
    let [hidden, shown] = [(); 2].map(|()| model.int_var(0..3));
    model.post((hidden + shown).eq(2));
    model.project([shown]);
    let listed = Solver::new(&model).solutions().unwrap().map(|solution| solution.value(shown));
    assert_eq!(listed.collect::<Vec<_>>(), [0, 1, 2]);
}

#[test]
fn a_heuristic_sees_the_stated_variables_and_may_name_no_others() {
    let (mut model, foreign) = (Model::new(), Model::new().int_vars(9, 0..5)[8]);
    let [x, y] = [(); 2].map(|()| model.int_var(1..4));
    model.post(x.eq(y));
    model.post((x * y).ge(2) | x.eq(1));
    let largest = move |vars: &[IntVar], domains: &Domains| {
        assert_eq!(vars, [x, y]);
        Some(y.eq(domains.max(y)))
    };
    let solve = |options| Solver::new(&model).options(options).solve().unwrap().complete().unwrap();
    let found = solve(Options::new().presolve(true).heuristic(largest));
    assert_eq!(found.unwrap().values(&[x, y]), [3, 3]);
    let astray = move |_: &[IntVar], _: &Domains| Some(foreign.eq(1));
    assert!(solve(Options::new().heuristic(astray)).is_some());
}
