//! Packings with a planted optimum: something whole is cut into pieces.

use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::engine::Engine;
use crate::search::planter::seeds;
use crate::*;

/// The objective that the worker reaches alone.
fn reach(model: &Model) -> Option<i64> {
    Engine::plant(None);
    let outcome =
        Solver::new(model).options(Options::small().workers([Worker::Packing])).solve().unwrap();
    assert_ne!(outcome.stop(), Some(Stop::WrongSolution));
    outcome.into_so_far().and_then(|found| model.costs(&found.values)).map(|costs| costs[0])
}

#[test]
fn it_fills_bins_to_the_brim_however_their_symmetry_is_broken() {
    for seed in seeds(12) {
        let (mut random, mut model) = (Xoshiro256PlusPlus::seed_from_u64(seed), Model::new());
        let cut = |_| {
            let [a, b] = [(); 2].map(|()| random.random_range(20..40));
            [a, b, 100 - a - b]
        };
        let mut weights: Vec<i64> = (0..8).flat_map(cut).chain([0]).collect();
        weights.shuffle(&mut random);
        let (bins, loads) = (model.int_vars(weights.len(), 0..12), model.int_vars(12, 0..=100));
        model.post(bin_packing(bins.iter().copied().zip(weights), &loads));
        if seed % 3 == 1 {
            loads.windows(2).for_each(|pair| model.post(pair[0].ge(pair[1])));
        }
        let used = model.int_var(0..=12);
        match seed % 3 {
            2 => model.post(maximum(bins.iter().map(|&bin| bin + 1), used)),
            _ => model.post(loads.iter().map(|load| load.gt(0)).sum::<Sum>().eq(used)),
        }
        model.minimize(used);
        assert_eq!(reach(&model), Some(8), "seed {seed}");
    }
}

#[test]
fn it_puts_a_cut_sheet_together_again_even_where_pieces_may_turn() {
    let mut hits = 0;
    for seed in seeds(12) {
        let (mut random, mut model) = (Xoshiro256PlusPlus::seed_from_u64(seed), Model::new());
        let mut pieces = vec![[20, 30]];
        while pieces.len() < 8 {
            let (at, axis) = (random.random_range(0..pieces.len()), random.random_range(0..2));
            if pieces[at][axis] > 5 {
                let mut part = pieces[at];
                part[axis] = random.random_range(2..part[axis] - 1);
                pieces[at][axis] -= part[axis];
                pieces.push(part);
            }
        }
        let (height, mut boxes) = (model.int_var(0..=300), Vec::new());
        for [a, b] in pieces {
            let [x, y, turn] =
                [-5..16, 0..300, 0..1 + seed as i64 % 2].map(|range| model.int_var(range));
            let [across, up] = [(); 2].map(|()| model.int_var(1..=30));
            model.post(lookup(turn, [a, b], across));
            model.post(lookup(turn, [b, a], up));
            model.post((x + across).le(15) & (y + up).le(height));
            boxes.push([(x, across), (y, up)]);
        }
        model.post(diffn(boxes));
        model.minimize(height);
        let found = reach(&model).unwrap();
        assert!(found >= 30, "seed {seed}");
        hits += u64::from(found == 30);
    }
    assert!(4 * hits >= 3 * seeds(12).end, "{hits}");
}
