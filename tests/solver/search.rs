use std::collections::BTreeSet;

use ferz::{
    Branching, Domains, IntVar, Kernel, Model, Options, Restarts, Solver, Sum, ValueOrder,
    VarOrder, all_different, predicate,
};
use rand::Rng;

use crate::random::{Random, pigeons};

#[test]
fn kernels_and_threads_agree_with_brute_force() {
    for seed in 0..200 {
        let case = Random::new(seed, seed % 2 == 0);
        let kernels = [Kernel::Auto, Kernel::General, Kernel::Packed];
        for &kernel in &kernels[..if seed % 2 == 0 { 3 } else { 2 }] {
            for threads in [1, 3] {
                let solver = Solver::new(&case.model)
                    .options(Options::new().kernel(kernel).threads(threads));
                assert_eq!(
                    solver.count().unwrap().complete(),
                    Ok(case.solutions.len() as u128),
                    "seed {seed}"
                );
                assert_eq!(case.read(solver.solutions().unwrap()), case.solutions, "seed {seed}");
                let one = solver.solve().unwrap().complete().unwrap();
                assert_eq!(one.is_some(), !case.solutions.is_empty());
                assert!(one.is_none_or(|one| case.solutions.contains(&one.values(&case.vars))));
            }
        }
    }
}

#[test]
fn every_heuristic_lists_every_solution_in_an_order_that_threads_keep() {
    let orders = VarOrder::ALL
        .iter()
        .flat_map(|&var| ValueOrder::ALL.iter().map(move |&value| (var, value)));
    for ((var, value), seed) in orders.cycle().zip(0..250) {
        let case = Random::new(seed, false);
        let options = Options::new().var_order(var).value_order(value).seed(seed);
        let list = |threads| {
            case.read(
                Solver::new(&case.model)
                    .options(options.clone().threads(threads))
                    .solutions()
                    .unwrap(),
            )
        };
        let mut listed = list(1);
        assert_eq!(list(2), listed, "{var} {value}");
        listed.sort();
        assert_eq!(listed, case.solutions, "{var} {value}");
    }
}

#[test]
fn each_order_makes_its_own_first_decision() {
    let mut model = Model::new();
    let x = model.int_var_from([1, 2, 3, 7, 11]);
    let first = |order| {
        Solver::new(&model)
            .options(Options::new().value_order(order))
            .solutions()
            .unwrap()
            .next()
            .unwrap()
            .value(x)
    };
    use ValueOrder::*;
    assert_eq!([Min, Max, Middle, Median, Split, ReverseSplit].map(first), [1, 11, 7, 3, 1, 11]);

    // The variable that is branched on first is the last to change in a listing.
    let mut model = Model::new();
    let vars =
        [vec![2, 3, 4], vec![3, 4], vec![2, 3, 4, 5], vec![0, 1, 2], vec![4, 5, 9], vec![1, 7, 8]]
            .map(|values| model.int_var_from(values));
    let first = |order| {
        let all: Vec<_> = Solver::new(&model)
            .options(Options::new().var_order(order))
            .solutions()
            .unwrap()
            .collect();
        let steady =
            |var| all.iter().take_while(|next| next.value(var) == all[0].value(var)).count();
        (0..vars.len()).max_by_key(|&at| steady(vars[at])).unwrap()
    };
    use VarOrder::*;
    assert_eq!([Input, Dom, MaxDom, Smallest, Largest, MaxRegret].map(first), [0, 1, 2, 3, 4, 5]);
}

#[test]
fn assumptions_restrict_without_changing_the_model() {
    for seed in 0..100 {
        let case = Random::new(seed, seed % 2 == 0);
        let solver = Solver::new(&case.model).assume([case.vars[0].ge(0), case.vars[2].ne(1)]);
        let expected: Vec<_> =
            case.solutions.iter().filter(|v| v[0] >= 0 && v[2] != 1).cloned().collect();
        assert_eq!(case.read(solver.solutions().unwrap()), expected);
        assert_eq!(case.read(Solver::new(&case.model).solutions().unwrap()), case.solutions);
    }
}

#[test]
fn projection_gives_each_visible_solution_once_whatever_is_searched_first() {
    for seed in 0..200 {
        let mut case = Random::new(seed, false);
        case.model.project([case.vars[0], case.vars[2]]);
        if seed % 2 == 0 {
            case.model.branch(Branching::new(case.vars.iter().rev()).var_order(VarOrder::Input));
        }
        let expected: BTreeSet<_> = case.solutions.iter().map(|v| (v[0], v[2])).collect();
        for threads in [1, 2] {
            let solver = Solver::new(&case.model).options(Options::new().threads(threads));
            let mut listed: Vec<_> =
                case.read(solver.solutions().unwrap()).iter().map(|v| (v[0], v[2])).collect();
            listed.sort_unstable();
            assert_eq!(listed, Vec::from_iter(expected.clone()), "seed {seed}");
            assert_eq!(
                solver.count().unwrap().complete(),
                Ok(expected.len() as u128),
                "seed {seed}"
            );
        }
    }
}

#[test]
fn optimisation_improves_to_the_optimum() {
    for seed in 0..200 {
        let mut case = Random::new(seed, false);
        let weights: Vec<i64> = case.vars.iter().map(|_| case.rng.random_range(-9..=9)).collect();
        let score = |v: &Vec<i64>| v.iter().zip(&weights).map(|(v, w)| v * w).sum::<i64>();
        let total = case.model.int_var(..);
        case.model
            .post(case.vars.iter().zip(&weights).map(|(&var, &w)| w * var).sum::<Sum>().eq(total));
        case.model.maximize(total);
        let fixed = Options::new().var_order(VarOrder::Input);
        for options in [
            Options::new(),
            Options::new().restarts(Restarts::Luby),
            fixed.clone(),
            fixed.restarts(Restarts::Geometric),
        ] {
            let mut solutions = Solver::new(&case.model).options(options).solutions().unwrap();
            let scores: Vec<i64> = case.read(solutions.by_ref()).iter().map(score).collect();
            assert!(scores.is_sorted_by(|a, b| a < b));
            assert_eq!(
                (scores.last().copied(), solutions.stop()),
                (case.solutions.iter().map(score).max(), None)
            );
        }
    }
}

#[test]
fn restarts_neither_lose_the_only_solution_nor_invent_one() {
    for (seed, restarts) in (0..20).zip([Restarts::Geometric, Restarts::Luby].into_iter().cycle()) {
        let mut model = Model::new();
        let vars = model.int_vars(6, 0..4);
        let secret: Vec<i64> = (0..6).map(|at| ((seed * 2_654_435_761) >> (2 * at)) % 4).collect();
        let expected = secret.clone();
        model.post(predicate(&vars, move |v| v == secret));
        let value = [ValueOrder::Random, ValueOrder::Split, ValueOrder::Middle][seed as usize % 3];
        let options = Options::new()
            .restarts(restarts)
            .var_order(VarOrder::Random)
            .value_order(value)
            .seed(seed as u64);
        let found = Solver::new(&model).options(options).solve().unwrap().complete().unwrap();
        assert_eq!(found.map(|found| found.values(&vars)), Some(expected));
    }
    let outcome = Solver::new(&pigeons(6)).solve().unwrap();
    assert!(outcome.stats().restarts > 5);
    assert_eq!(outcome.complete(), Ok(None));
}

#[test]
fn a_heuristic_from_outside_is_followed_and_may_pass() {
    let mut model = Model::new();
    let vars = model.int_vars(3, 0..3);
    model.post(all_different(&vars));
    let last_is_one = |vars: &[IntVar], _: &Domains| Some(vars[2].eq(1));
    let listed: Vec<_> = Solver::new(&model)
        .options(Options::new().heuristic(last_is_one))
        .solutions()
        .unwrap()
        .map(|s| s.values(&vars))
        .collect();
    assert_eq!(listed, [[0, 2, 1], [2, 0, 1], [0, 1, 2], [1, 0, 2], [1, 2, 0], [2, 1, 0]]);
}

#[test]
fn huge_domains_cost_nothing_for_each_value() {
    let mut model = Model::new();
    let vars = model.int_vars(2, 0..1_000_000_000);
    model.post(vars[0].ne(500));
    assert_eq!(Solver::new(&model).count().unwrap().complete(), Ok(999_999_999_000_000_000));
    let total = model.int_var(..);
    model.post((vars[0] + 2 * vars[1]).eq(total));
    model.post(all_different(&vars));
    model.maximize(total);
    let outcome = Solver::new(&model).solve().unwrap();
    assert!(outcome.stats().nodes < 100_000);
    assert_eq!(outcome.complete().unwrap().unwrap().values(&vars), [999_999_998, 999_999_999]);
}
