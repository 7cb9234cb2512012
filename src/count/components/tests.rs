//! Counting by components against enumeration, on seeded random models.

use std::collections::BTreeMap;

use num_bigint::BigUint;
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;

use super::{Cache, Components, Graph};
use crate::budget::Budget;
use crate::engine::Engine;
use crate::search::planter::{Planter, seeds};
use crate::{IntVar, Kernel, Model, Options, Solver, Sum, regular};

/// The model's root, unless it fails.
fn root(model: &Model) -> Option<Engine> {
    let (mut setup, mut budget) = (model.setup(), Budget::default());
    model.post_all(&[], &mut setup, &mut budget).ok()?;
    let mut engine = setup.finish().unwrap();
    engine.propagate(&mut budget).ok().map(|()| engine)
}

/// The count, and the nodes that it took.
pub fn count(model: &Model, memory: usize, descends: bool) -> (BigUint, u64) {
    let (Some(mut engine), mut budget) = (root(model), Budget::default()) else {
        return (BigUint::ZERO, 0);
    };
    let (graph, cache) = (Graph::new(model, &engine.context, &mut budget), Cache::new(memory));
    let count = Components::new(&graph, &cache, None, descends).count(&mut engine, &mut budget);
    (count, budget.stats.nodes)
}

/// A loose model of every kind of constraint, at times projected, with the shown part of each solution.
fn loose(seed: u64) -> Option<(Model, Vec<IntVar>, Vec<Vec<i64>>)> {
    let mut planter = Planter::loose(seed, 5 + seed as usize % 4, 2 + seed as usize % 5);
    let mut shown: Vec<IntVar> = planter.model.vars().collect();
    if seed % 2 == 1 {
        shown.retain(|_| planter.int(0, 2) > 0);
        planter.model.project(&shown);
    }
    let solver = Solver::new(&planter.model).options(Options::new().kernel(Kernel::General));
    let all: Vec<_> = solver.solutions().unwrap().take(3000).map(|it| it.values(&shown)).collect();
    (all.len() < 3000).then_some((planter.model, shown, all))
}

#[test]
fn counts_equal_enumeration_under_any_cache() {
    let mut tried = 0;
    for seed in seeds(300) {
        let Some((model, _, all)) = loose(seed) else { continue };
        for (memory, descends) in [(1 << 30, false), (1 << 16, true), (0, false)] {
            assert_eq!(count(&model, memory, descends).0, all.len().into(), "{seed}, {memory}");
        }
        tried += 1;
    }
    assert!(tried > 100);
}

#[test]
fn a_stopped_count_is_a_lower_bound_and_can_go_on() {
    for seed in 0..60 {
        let Some((model, _, all)) = loose(seed) else { continue };
        let (mut engine, mut budget) = (root(&model).unwrap(), Budget::default());
        let (graph, cache) =
            (Graph::new(&model, &engine.context, &mut budget), Cache::new(1 << 20));
        let (mut components, mut last) =
            (Components::new(&graph, &cache, None, false), BigUint::ZERO);
        components.start(&engine, &mut budget);
        let total = loop {
            if let Some(total) = components.resume(&mut engine, budget.work() + 20, &mut budget) {
                break total;
            }
            assert!(last <= components.found(true), "{seed}");
            last = components.found(true);
        };
        assert!(last <= total && total == all.len().into(), "{seed}");
    }
}

/// Lamps that show whether a hidden level rose. The levels that explain a row of lamps so far are a state of an automaton.
#[test]
fn a_hidden_chain_is_forgotten_as_it_is_passed() {
    let mut model = Model::new();
    let (lamps, levels) = (model.int_vars(40, 0..=1), model.int_vars(41, 0..5));
    let rises = [[1, 4], [-1, 0]];
    for (lamp, pair) in lamps.iter().zip(levels.windows(2)) {
        for (value, [least, most]) in [1, 0].into_iter().zip(rises) {
            model.post((pair[1] - pair[0]).ge(least).only_if(lamp.eq(value)));
            model.post((pair[1] - pair[0]).le(most).only_if(lamp.eq(value)));
        }
    }
    model.project(&lamps);
    let mut rows = BTreeMap::from([(vec![0, 1, 2, 3, 4], 1_u64)]);
    for _ in &lamps {
        for ((from, count), [least, most]) in
            std::mem::take(&mut rows).iter().flat_map(|row| rises.map(|rise| (row, rise)))
        {
            let is_reached =
                |to: &i64| from.iter().any(|level| (least..=most).contains(&(to - level)));
            *rows.entry((0..5).filter(is_reached).collect()).or_default() += count;
        }
        rows.remove(&vec![]);
    }
    let (total, nodes) = count(&model, 1 << 20, false);
    assert!(total == rows.values().sum::<u64>().into() && nodes < 5000, "{total} in {nodes}");
    let samples = Solver::new(&model).sample(20).unwrap().complete().unwrap();
    assert!(samples.len() == 20 && samples.iter().all(|sample| model.is_solution(sample)));
}

/// Whether some tallies are as even as chance would make them, but for one time in 10,000 or so.
pub fn passes_chi_squared(tallies: &[usize]) -> bool {
    let (cells, draws) = (tallies.len() as f64, tallies.iter().sum::<usize>() as f64);
    let statistic: f64 =
        tallies.iter().map(|&it| (it as f64 - draws / cells).powi(2) * cells / draws).sum();
    // Wilson and Hilferty: the cube root is nearly normal.
    let variance = 2.0 / (9.0 * (cells - 1.0));
    ((statistic / (cells - 1.0)).cbrt() - 1.0 + variance).abs() < 4.0 * variance.sqrt()
}

#[test]
fn samples_are_uniform_solutions() {
    let small = (0..).filter_map(loose).filter(|it| (8..60).contains(&it.2.len()));
    for (model, shown, all) in small.take(12) {
        let (mut engine, mut budget) = (root(&model).unwrap(), Budget::default());
        let (graph, cache) =
            (Graph::new(&model, &engine.context, &mut budget), Cache::new(1 << 17));
        let (mut components, mut random) =
            (Components::new(&graph, &cache, None, false), Random::seed_from_u64(1));
        let mut tallies: BTreeMap<_, _> = all.iter().map(|it| (it.clone(), 0)).collect();
        for _ in 0..20 * all.len() {
            let values = components.sample(&mut engine, &mut random, &mut budget).unwrap();
            engine.context.backtrack(0);
            assert!(model.accepts(&values));
            *tallies.get_mut(&model.solution(values).values(&shown)).unwrap() += 1;
        }
        assert!(passes_chi_squared(&Vec::from_iter(tallies.into_values())));
    }
}

/// Variables that are declared in a random order.
fn shuffled(model: &mut Model, count: usize, max: i64) -> Vec<IntVar> {
    let mut vars = model.int_vars(count, 0..=max);
    vars.shuffle(&mut Random::seed_from_u64(3));
    vars
}

#[test]
fn a_grid_is_swept_whatever_the_order_of_its_variables() {
    // Three colours, and independent sets.
    for (max, size) in [(2_i64, 7), (1, 9)] {
        let fits = |x: &i64, y: &i64| if max == 2 { x != y } else { x + y <= 1 };
        let digits =
            |code: i64| (0..size as u32).map(|at| code / (max + 1).pow(at) % (max + 1)).collect();
        let rows = (0..(max + 1).pow(size as u32)).map(digits);
        let rows: Vec<Vec<i64>> = rows.filter(|row: &Vec<i64>| row.is_sorted_by(fits)).collect();
        let transfer = |ways: Vec<u128>, _| {
            let after = |row: &Vec<i64>| {
                let above = rows
                    .iter()
                    .zip(&ways)
                    .filter(|it| it.0.iter().zip(row).all(|(x, y)| fits(x, y)));
                above.map(|it| it.1).sum()
            };
            rows.iter().map(after).collect()
        };
        let expected: u128 = (1..size).fold(vec![1; rows.len()], transfer).iter().sum();

        let mut model = Model::new();
        let cells = shuffled(&mut model, size * size, max);
        for (row, column) in (0..size).flat_map(|row| (1..size).map(move |column| (row, column))) {
            let across = [row * size + column - 1, row * size + column];
            for [x, y] in [across, across.map(|at| at % size * size + at / size)]
                .map(|it| it.map(|at| cells[at]))
            {
                if max == 2 { model.post(x.ne(y)) } else { model.post((x + y).le(1)) }
            }
        }
        let (count, nodes) = count(&model, 1 << 30, false);
        assert!(count == expected.into() && nodes < 12_000, "{count} in {nodes}");
    }
}

#[test]
fn trees_sums_and_words_take_few_nodes() {
    let (mut tree, mut random) = (Model::new(), Random::seed_from_u64(5));
    let vertices = shuffled(&mut tree, 500, 2);
    (1..500).for_each(|at| tree.post(vertices[at].ne(vertices[random.random_range(0..at)])));

    let mut sum = Model::new();
    let terms = shuffled(&mut sum, 60, 1);
    sum.post(terms.iter().sum::<Sum>().eq(30));
    let binomial = (1..=30_u8).fold(BigUint::from(1_u8), |ways, k| ways * (30 + k) / k);

    let mut word = Model::new();
    let letters = shuffled(&mut word, 200, 1);
    word.post(regular(letters, 0, [(0, 0, 0), (0, 1, 1), (1, 0, 0)], [0, 1]));
    let one = || BigUint::from(1_u8);
    let fibonacci = (0..200).fold((one(), one()), |(a, b), _| (b.clone(), a + b)).1;

    for (model, expected) in
        [(tree, BigUint::from(3_u8) << 499), (sum, binomial), (word, fibonacci)]
    {
        let (count, nodes) = count(&model, 1 << 30, false);
        assert!(count == expected && nodes < 4000, "{count} in {nodes}");
    }
}
