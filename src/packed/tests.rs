//! The kernel against plain backtracking that knows only `holds`, on seeded random models.

use std::ops::ControlFlow::{Break, Continue};
use std::sync::Arc;

use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;

use super::batch::Cpu;
use super::{Classes, Compiled, Cover, Descent, Join, Packed, Table};
use crate::all_different;
use crate::budget::{Budget, Limits, Stop};
use crate::constraints::Statement;
use crate::engine::{Domains, Fail, IntVar, Setup};
use crate::{Constraint, Model, Relation};

/// A condition without a propagator, so that only the table can enforce it.
struct Rule<F>(Vec<IntVar>, F);

impl<F: Fn(&[i64]) -> bool + Send + Sync + 'static> Constraint for Rule<F> {
    fn vars(&self) -> &[IntVar] {
        &self.0
    }

    fn holds(&self, values: &[i64]) -> bool {
        self.1(values)
    }

    fn post(&self, _: &mut Setup) -> Result<(), Fail> {
        Ok(())
    }
}

/// A relation that rejects about `percent` in a hundred of all tuples.
fn random_rule(random: &mut Random, vars: Vec<IntVar>, percent: u64) -> impl Constraint {
    let seed: u64 = random.random();
    Rule(vars, move |values: &[i64]| {
        let mix = |hash: u64, &value: &i64| {
            (hash.rotate_left(29) ^ value as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15)
        };
        (values.iter().chain(&[1]).fold(seed, mix) >> 32) % 100 >= percent
    })
}

/// The stated domains, unpropagated, without the `removed` pairs.
fn domains(model: &Model, removed: &[(usize, i64)]) -> Domains {
    let mut setup = model.setup();
    assert!(model.post_domains(&mut setup).is_ok());
    for &(index, value) in removed {
        assert!(setup.remove_range(model.var(index), value, value).is_ok());
    }
    Domains::clone(&setup)
}

fn compile(model: &Model) -> Arc<Table> {
    Arc::new(Table::compile(model, &domains(model, &[])).unwrap())
}

/// Every solution in lexicographic order. A constraint is asked once its variables have values;
/// an all-different is also asked about each prefix.
fn brute_force(model: &Model, domains: &Domains) -> Vec<Vec<i64>> {
    let (mut prefixes, mut scope) = (vec![Vec::new()], Vec::new());
    for var in model.vars() {
        let last = |c: &Relation| c.vars().iter().map(|view| view.index()).max();
        let is_due = |c: &Relation| last(c) == Some(var.index()) || c.is_all_different();
        let all =
            model.statements.iter().map(|statement| Relation::from(Statement::clone(statement)));
        let due: Vec<_> = all.filter(is_due).collect();
        let mut longer = Vec::new();
        for mut values in prefixes {
            values.push(0);
            for value in domains.values(var) {
                values[var.index()] = value;
                let holds = due.iter().all(|constraint| {
                    let known = constraint.vars().iter().filter(|view| view.index() <= var.index());
                    scope.clear();
                    scope.extend(known.map(|view| view.apply(values[view.index()])));
                    match constraint.is_all_different() {
                        true => (1..scope.len()).all(|at| !scope[..at].contains(&scope[at])),
                        false => constraint.holds(&scope),
                    }
                });
                longer.extend(holds.then(|| values.clone()));
            }
        }
        prefixes = longer;
    }
    prefixes
}

/// Checks counting, visiting and listing on both paths, within a random part of the domains.
/// Returns the number of solutions.
fn check(model: &Model, random: &mut Random) -> usize {
    let root = domains(model, &[]);
    let (mut removed, mut marked) = (Vec::new(), Vec::new());
    for var in model.vars() {
        let pairs = || root.values(var).map(|value| (var.index(), value));
        removed.extend(pairs().skip(1).filter(|_| random.random_ratio(1, 20)));
        marked.extend(pairs().filter(|_| random.random_ratio(1, 4)));
    }
    let part = domains(model, &removed);
    let expected = brute_force(model, &part);
    let mut expected_tally = vec![0; marked.len() + 1];
    for solution in &expected {
        expected_tally[marked.iter().filter(|pair| solution[pair.0] == pair.1).count()] += 1;
    }

    let compiled = Compiled::new(model, &root).unwrap();
    let [portable, best] = [Cpu::Portable, Cpu::best()].map(|cpu| {
        let (mut packed, mut budget) = (Packed::on(cpu, compiled.clone()), Budget::default());
        packed.visit(&part, &mut budget, &mut |_| Break(()));

        let mut tally = vec![0; marked.len() + 1];
        packed.count(&part, &marked, &mut budget, &mut tally);
        assert_eq!(tally, expected_tally);

        packed.start_listing(&part);
        let listed: Vec<_> = std::iter::from_fn(|| packed.next_listed(&mut budget)).collect();
        assert_eq!(listed, expected);

        let mut visited = Vec::new();
        packed.visit(&part, &mut budget, &mut |values| {
            visited.push(values.to_vec());
            Continue(())
        });
        (visited, budget.stats)
    });
    assert_eq!(portable, best);
    let mut visited = best.0;
    visited.sort();
    assert_eq!(visited, expected);
    expected.len()
}

/// Checks the model of each seed, and that a fair share of them have solutions.
fn check_all(seeds: u64, build: impl Fn(&mut Model, &mut Random)) {
    let solved = (0..seeds).filter(|&seed| {
        let (mut model, mut random) = (Model::new(), Random::seed_from_u64(seed));
        build(&mut model, &mut random);
        check(&model, &mut random) > 0
    });
    assert!(solved.count() as u64 > seeds / 4);
}

/// `count` different values below `span`.
fn some_values(random: &mut Random, count: usize, span: i64) -> Vec<i64> {
    let mut values: Vec<i64> = (0..span).collect();
    values.shuffle(random);
    values.truncate(count);
    values
}

#[test]
fn views_constants_and_repeated_variables() {
    check_all(600, |model, random| {
        let scale = if random.random_ratio(1, 5) { 1 << 40 } else { 1 };
        let mut vars = Vec::new();
        for _ in 0..random.random_range(1..6) {
            let count = random.random_range(1..6);
            let values = some_values(random, count, 7);
            vars.push(model.int_var_from(values.iter().map(|value| (value - 3) * scale)));
        }
        let view = |random: &mut Random| {
            let var = vars[random.random_range(0..vars.len())];
            (if random.random() { var } else { -var }) + random.random_range(-1..2)
        };
        for _ in 0..random.random_range(0..3) {
            let views: Vec<_> = (0..random.random_range(0..5)).map(|_| view(random)).collect();
            model.post(all_different(views));
            let (a, b) = (view(random), view(random));
            model.post(random_rule(random, vec![a, b, -a], 25));
        }
    });
}

/// Few variables with many values: some parts fit the narrow layout, with one numbering or one
/// for each variable, and some stay wide.
#[test]
fn large_domains() {
    check_all(40, |model, random| {
        let (count, span) = [(14, 16), (15, 32), (20, 32), (32, 70)][random.random_range(0..4)];
        let vars: Vec<_> =
            (0..5).map(|_| model.int_var_from(some_values(random, count, span))).collect();
        model.post(all_different(&vars));
        for (at, &a) in vars.iter().enumerate() {
            for &b in &vars[..at] {
                model.post(random_rule(random, vec![a, b], 30 + count as u64));
            }
        }
    });
}

/// Permutations, and one value more or fewer, which is where the cover check could go wrong.
#[test]
fn permutations() {
    check_all(40, |model, random| {
        let count = random.random_range(6..10);
        let vars = model.int_vars(count, 0..count as i64 + random.random_range(-1..2));
        model.post(all_different(&vars));
        for pair in vars.windows(2).chain(vars.windows(2)) {
            model.post(random_rule(random, pair.to_vec(), 28));
        }
    });
}

/// Numbered variable by variable, these would pass for a permutation of eight values.
#[test]
fn scattered_values_are_no_permutation() {
    check_all(20, |model, random| {
        let vars: Vec<_> = (0..8).map(|_| model.int_var_from(some_values(random, 8, 32))).collect();
        model.post(all_different(&vars));
        for pair in vars.windows(2) {
            model.post(random_rule(random, pair.to_vec(), 70));
        }
    });
}

/// Up to every lane, with fixed variables in between. Neighbours leave each other few values.
/// The search takes the free Booleans first, and a chain of sixteen then just fits the narrow layout.
#[test]
fn long_chains() {
    check_all(30, |model, random| {
        let (free, count, size) = [(0, 32, 32), (1, 31, 9), (2, 16, 16), (3, 16, 17), (1, 17, 12)]
            [random.random_range(0..5)];
        model.int_vars(free, 0..2);
        let mut last = model.int_var(0..size);
        for _ in 1..count {
            let (next, constant) = (model.int_var(0..size), model.constant(1));
            let (step, fork) = (random.random_range(0..size), random.random_range(0..size));
            model.post(Rule(vec![last, next, constant], move |v: &[i64]| {
                v[1] == (v[0] + step) % size || (v[0] == fork && v[1] == v[2])
            }));
            last = next;
        }
    });
}

#[test]
fn a_model_without_variables_has_one_solution() {
    assert_eq!(check(&Model::new(), &mut Random::seed_from_u64(0)), 1);
}

#[test]
fn listing_is_lazy_and_ordered_past_its_largest_cap() {
    let mut model = Model::new();
    model.int_vars(32, 0..32);
    let (mut packed, mut budget) =
        (Packed::new(Compiled::Table(compile(&model))), Budget::default());
    packed.start_listing(&domains(&model, &[]));
    for rank in 0..100_000 {
        let solution = packed.next_listed(&mut budget).unwrap();
        assert_eq!(solution.iter().fold(0, |number, digit| number * 32 + digit), rank);
    }
}

#[test]
fn a_stopped_search_keeps_what_it_found() {
    let mut model = Model::new();
    let vars = model.int_vars(20, 0..20);
    model.post(all_different(&vars));
    for pair in vars.windows(2) {
        model.post(random_rule(&mut Random::seed_from_u64(1), pair.to_vec(), 40));
    }
    let (mut packed, root) = (Packed::new(Compiled::Table(compile(&model))), domains(&model, &[]));
    let limited = || Budget::new(Limits { failures: Some(50_000), ..Limits::default() });

    let (mut budget, mut tally) = (limited(), [0]);
    packed.count(&root, &[], &mut budget, &mut tally);
    assert_eq!(budget.stop(), Some(Stop::FailureLimit));
    assert!(tally[0] > 0 && budget.stats.failures < 100_000);

    let mut budget = limited();
    packed.start_listing(&root);
    let listed: Vec<_> = std::iter::from_fn(|| packed.next_listed(&mut budget)).collect();
    assert_eq!(budget.stop(), Some(Stop::FailureLimit));
    assert!(!listed.is_empty());
    packed.start_listing(&root);
    for solution in listed {
        assert_eq!(packed.next_listed(&mut Budget::default()), Some(solution));
    }
}

#[test]
fn invariance_tells_symmetries_from_other_maps() {
    let mut model = Model::new();
    let vars = model.int_vars(4, 0..4);
    model.post(all_different(&vars));
    let transpose = |index: usize, value: i64| (value as usize, index as i64);
    assert!(compile(&model).is_invariant(transpose));

    model.post(Rule(vec![vars[0], vars[1]], |v: &[i64]| v[0] < v[1]));
    let table = compile(&model);
    assert!(table.is_invariant(|index, value| ([0, 1, 3, 2][index], value)));
    assert!(table.is_invariant(|index, value| ([1, 0, 2, 3][index], 3 - value)));
    assert!(!table.is_invariant(|index, value| (index, 3 - value)));
    assert!(!table.is_invariant(transpose));

    model.post(Rule(vec![vars[2]], |v: &[i64]| v[0] != 1));
    assert!(!compile(&model).is_invariant(|index, value| ([0, 1, 3, 2][index], value)));
}

#[test]
fn refusals_name_the_limit() {
    let reason = |count: usize, size: i64, arity: usize, copies: usize| {
        let mut model = Model::new();
        let vars = model.int_vars(count, 0..size);
        (0..copies).for_each(|_| model.post(Rule(vars[..arity].to_vec(), |_: &[i64]| true)));
        Table::compile(&model, &domains(&model, &[])).err().unwrap_or_default()
    };
    assert_eq!(reason(32, 32, 2, 1), "");
    assert_eq!(reason(99, 1, 99, 1), "");
    assert_eq!(reason(33, 2, 2, 1), "it has 33 unfixed variables, and the limit is 32");
    assert_eq!(reason(2, 33, 2, 1), "it has a variable with 33 values, and the limit is 32");
    assert!(reason(3, 2, 3, 1).contains("a constraint on 3 unfixed variables"));
    assert!(reason(2, 32, 2, 20_000).contains("too many constraints"));
}

/// A permutation whose other clashes lie within the classes of a random colouring of the pairs, but for `bridges` of them.
/// With `blocks`, the colouring is that of a chessboard whose rows and columns are shuffled.
fn split_model(random: &mut Random, size: usize, blocks: bool, bridges: usize) -> Model {
    let mut model = Model::new();
    let vars = model.int_vars(size, 0..size as i64);
    model.post(all_different(&vars));
    let sides: Vec<bool> = (0..size * size + size).map(|_| random.random()).collect();
    let class = move |var: usize, value: i64| match blocks {
        true => sides[var] ^ sides[size + value as usize],
        false => sides[var * size + value as usize],
    };
    let percent = random.random_range(15..50);
    for (x, y) in (0..size).flat_map(|x| (0..x).map(move |y| (x, y))) {
        let pairs = (0..size as i64).flat_map(|a| (0..size as i64).map(move |b| [a, b]));
        let is_free =
            |&[a, b]: &[i64; 2]| class(x, a) != class(y, b) || !random.random_ratio(percent, 100);
        model.post(crate::table([vars[x], vars[y]], pairs.filter(is_free).collect::<Vec<_>>()));
    }
    for _ in 0..bridges {
        let [x, y, a, b] = [(); 4].map(|()| random.random_range(0..size));
        model.post(crate::clause([vars[x].ne(a as i64), vars[y].ne(b as i64)]));
    }
    model
}

#[test]
fn joins_equal_brute_force_on_tables_that_split_or_nearly_do() {
    let (mut random, mut outcomes) = (Random::seed_from_u64(8), [0; 2]);
    for case in 0..70 {
        let model = split_model(&mut random, 2 + case % 7, case % 2 == 0, case % 3 * 2);
        let table = compile(&model);
        let classes = Classes::find(&table);
        outcomes[usize::from(classes.is_some())] += 1;
        let Some(classes) = classes else { continue };
        let pairs =
            model.vars().flat_map(|var| (1..2 + case as i64 % 7).map(move |it| (var.index(), it)));
        let removed: Vec<_> = pairs.filter(|_| random.random_ratio(1, 6)).collect();
        // With little memory some or all is left to the sweep.
        for (cpu, memory) in
            [(Cpu::best(), 1 << 30), (Cpu::Portable, 1 << 30), (Cpu::best(), 1 << 16)]
        {
            let mut join = Join::on(cpu, &table, &classes, memory).unwrap();
            for part in [domains(&model, &[]), domains(&model, &removed)] {
                let mut tally = [0];
                Packed::new(Compiled::Table(table.clone())).count(
                    &part,
                    &[],
                    &mut Budget::default(),
                    &mut tally,
                );
                assert_eq!(join.count(&part, &mut Budget::default()), tally[0], "{case}");
                if case % 7 < 5 && memory == 1 << 16 {
                    assert_eq!(brute_force(&model, &part).len() as u128, tally[0], "{case}");
                }
            }
        }
    }
    assert!(outcomes[0] > 5 && outcomes[1] > 40, "{outcomes:?}");
}

/// A Latin square of order 6 or 7 whose cells keep a few values each, under some shifted all-differents and loose rules.
fn square(model: &mut Model, random: &mut Random) {
    let size = random.random_range(6..=7);
    let cell = |at: usize| {
        let planted = ((at / size + at % size) % size) as i64;
        let count = random.random_range(2..=3);
        let others = some_values(random, count, size as i64);
        model.int_var_from(others.into_iter().chain([planted]))
    };
    let cells = Vec::from_iter((0..size * size).map(cell));
    for line in 0..size {
        model.post(all_different(&cells[line * size..][..size]));
        model.post(all_different(cells[line..].iter().step_by(size).map(|&cell| 9 - cell)));
    }
    for _ in 0..random.random_range(0..4) {
        let [a, b, c] = [(); 3].map(|()| cells[random.random_range(0..cells.len())]);
        match random.random() {
            true => model.post(all_different([a, b + 1, c - 2])),
            false => model.post(random_rule(random, vec![a, b], 5)),
        }
    }
}

#[test]
fn covers_have_the_solutions_of_their_models() {
    let solved = (0..40).filter(|&seed| {
        let (mut model, mut random) = (Model::new(), Random::seed_from_u64(seed));
        square(&mut model, &mut random);
        check(&model, &mut random) > 0
    });
    assert!(solved.count() > 4);
}

#[test]
fn a_cover_follows_assumptions_and_changes_to_its_model() {
    for seed in 0..40 {
        let (mut model, mut random) = (Model::new(), Random::seed_from_u64(seed));
        square(&mut model, &mut random);
        let mut all = brute_force(&model, &domains(&model, &[]));
        for _ in 0..3 {
            let mut literal = || {
                let (var, value) =
                    (model.var(random.random_range(0..36)), random.random_range(0..6));
                [var.eq(value), var.ne(value), (-var).le(-value), (var + 1).ne(value)]
                    [random.random_range(0..4)]
            };
            let (assumptions, lasting) = ([literal(), literal()], literal());
            let mut expected = all.clone();
            expected.retain(|values| assumptions.iter().all(|literal| literal.holds_in(values)));
            let Some(cover) = Cover::assuming(&model, &assumptions) else {
                assert!(expected.is_empty(), "{seed}");
                break;
            };
            let (mut descent, mut budget) =
                (Descent::assuming(cover, &assumptions), Budget::default());
            let next = || descent.next(u64::MAX, &mut budget).map(<[_]>::to_vec);
            let mut found = Vec::from_iter(std::iter::from_fn(next));
            found.sort();
            assert_eq!(found, expected, "{seed}");
            model.post(lasting);
            all.retain(|values| lasting.holds_in(values));
        }
    }
}
