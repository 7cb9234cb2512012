//! Each method under symmetries, threads and limits, on models so small that it would not be chosen.

use std::collections::BTreeMap;
use std::ops::ControlFlow::Continue;

use num_bigint::BigUint;

use super::method::Method;
use super::{Count, Observer, Work};
use crate::count::components::tests::passes_chi_squared;
use crate::count::components::{Cache, Graph};
use crate::packed::Classes;
use crate::problems::queens::Queens;
use crate::search::planter::Planter;
use crate::{Kernel, Model, Options, Solver, all_different};

fn total(mut count: Count<'_>, work: Work, is_observed: bool) -> BigUint {
    let observer: Observer<'_> = &mut |_, _| Continue(());
    let outcome = count.finish(work, is_observed.then_some(observer)).unwrap();
    outcome.total(true).unwrap().into_so_far()
}

#[test]
fn joins_use_symmetries_on_any_threads_and_kernel() {
    let published = [2_u32, 10, 4, 40, 92, 352, 724, 2680, 14200];
    for (size, expected) in (4..).zip(published) {
        let queens = Queens::new(size);
        for (threads, kernel) in [(1, Kernel::Auto), (2, Kernel::Packed), (2, Kernel::General)] {
            if size > 9 && kernel == Kernel::General {
                continue;
            }
            let options = Options::new().threads(threads).kernel(kernel);
            let mut count = Count::new(&Solver::new(queens.model()).options(options)).unwrap();
            let table = count.run.any_table().unwrap();
            let classes = Box::new(Classes::find(&table).unwrap());
            count.scheme.method = Method::Join(table, classes);
            let work = count.work_for_method(Work::new(None));
            assert!(work.branches.iter().any(|branch| branch.weight == 8));
            assert_eq!(total(count, work, size % 2 == 0), expected.into(), "{size}");
        }
    }
}

#[test]
fn components_agree_with_visits_on_any_threads_and_stop_at_a_limit() {
    for seed in 0..60 {
        let mut planter = Planter::loose(seed, 6, 4);
        if seed % 2 == 0 {
            planter.model.project(&planter.vars[1..]);
        }
        let plain = Options::new().var_order(crate::VarOrder::Dom).failure_limit(20_000);
        let solver = Solver::new(&planter.model);
        let listed = solver.clone().options(plain).solutions().unwrap().take(5000).count();
        for limit in [None, Some(1 + seed as u128)].into_iter().filter(|_| listed < 5000) {
            let mut count = Count::new(&solver.clone().options(Options::new().threads(3))).unwrap();
            let graph =
                Graph::new(&planter.model, count.run.search.domains(), &mut count.run.budget);
            (count.scheme.method, count.scheme.limit) =
                (Method::Components(Box::new(graph), Cache::new(1 << 17)), limit);
            let found = total(count, Work::new(None), seed % 3 == 0);
            let least = limit.map_or(listed, |limit| listed.min(limit as usize));
            assert!(found >= least.into() && found <= listed.into(), "{seed}: {found} of {listed}");
        }
    }
}

/// Lone vertices, whose colours can be rotated, and one edge.
fn nearly_edgeless(vertices: usize) -> Model {
    let mut model = Model::new();
    let colours = model.int_vars(vertices, 0..3);
    model.post(colours[0].ne(colours[1]));
    model.symmetry(&colours, |at, colour| (at, (colour + 1) % 3));
    model
}

#[test]
fn the_method_that_pays_is_chosen() {
    let method = |model: &Model| {
        let mut count = Count::new(&Solver::new(model)).unwrap();
        count.whole();
        match count.scheme.method {
            Method::Visit => "visit",
            Method::Join(..) => "join",
            Method::Components(..) => "components",
        }
    };
    let mut permutations = Model::new();
    let places = permutations.int_vars(18, 0..18);
    permutations.post(all_different(places));
    assert_eq!(method(Queens::new(12).model()), "visit");
    assert_eq!(method(Queens::new(19).model()), "join");
    assert_eq!(method(&permutations), "components");
    for vertices in [25, 100] {
        let count = Solver::new(&nearly_edgeless(vertices)).count_big().unwrap().complete();
        assert_eq!(
            count.map(|count| count.0),
            Ok(BigUint::from(3_u8).pow(vertices as u32 - 1) * 2_u8)
        );
    }
}

/// Queens that declare no symmetry.
fn plain_queens(size: usize) -> Model {
    let mut model = Queens::new(size).model().clone();
    model.symmetries.clear();
    model
}

#[test]
fn a_stored_count_is_not_cut_on_hidden_variables() {
    let mut model = plain_queens(14);
    model.project(Vec::from_iter(model.vars().take(2)));
    let mut count = Count::new(&Solver::new(&model).options(Options::new().threads(2))).unwrap();
    count.scheme.needs_parts = true;
    let work = count.whole();
    // Any two queens that do not attack each other can be completed.
    assert_eq!(total(count, work, false), (13_u32 * 12).into());
}

#[test]
fn a_loose_part_is_seen_behind_a_tight_one() {
    let mut model = plain_queens(6);
    let (digits, path) = (model.int_vars(8, 0..2), model.int_vars(60, 0..3));
    model.post(crate::predicate(&digits, |values| !values.contains(&1)));
    path.windows(2).for_each(|pair| model.post(pair[0].ne(pair[1])));
    model.branch(crate::Branching::new(model.vars()).var_order(crate::VarOrder::Input));
    for needs_parts in [false, true] {
        let mut count = Count::new(&Solver::new(&model)).unwrap();
        count.scheme.needs_parts = needs_parts;
        let work = count.whole();
        assert!(matches!(count.scheme.method, Method::Components(..)));
        assert_eq!(total(count, work, false), (12_u128 << 59).into());
    }
}

#[test]
fn a_small_limit_is_reached_by_visiting() {
    let model = nearly_edgeless(40);
    let mut count = Count::new(&Solver::new(&model)).unwrap();
    (count.scheme.limit, count.scheme.needs_parts) = (Some(2), true);
    count.whole();
    assert!(matches!(count.scheme.method, Method::Visit));
}

#[test]
#[cfg(feature = "cli")]
fn a_join_gives_way_on_fine_parts_and_on_threads_without_room() {
    let model = plain_queens(14);
    let options = Options::new().threads(256).memory(16 << 20);
    let mut count = Count::new(&Solver::new(&model).options(options)).unwrap();
    let mut work = count.whole();
    count.resume(&work);
    assert!(matches!(count.scheme.method, Method::Join(..)) && (16..64).contains(&count.threads()));
    work.parts[0].literals.push(model.var(0).eq(3));
    count.resume(&work);
    assert!(matches!(count.scheme.method, Method::Visit) && count.threads() == 256);
}

#[test]
fn samples_are_uniform_and_the_same_on_any_threads() {
    let (queens, loose) = (Queens::new(8), nearly_edgeless(30));
    let some: Vec<_> = loose.vars().take(4).collect();
    for (model, shown, cells) in [(queens.model(), queens.columns(), 92), (&loose, &some[..], 54)] {
        let sample = |size, options| {
            Solver::new(model).options(options).sample(size).unwrap().complete().unwrap()
        };
        let mut tallies = BTreeMap::new();
        for solution in sample(100 * cells, Options::new()) {
            *tallies.entry(solution.values(shown)).or_default() += 1;
        }
        assert!(
            tallies.len() == cells && passes_chi_squared(&Vec::from_iter(tallies.into_values()))
        );
        assert_eq!(sample(5, Options::new()), sample(5, Options::new().threads(2)));
        assert_ne!(sample(5, Options::new()), sample(5, Options::new().seed(1)));
    }
}

#[test]
fn a_few_samples_of_many_are_found_by_halving() {
    let queens = Queens::new(9);
    let first = |solution: crate::Solution| solution.value(queens.columns()[0]) as usize;
    let (mut expected, mut drawn) = ([0.0; 9], [0.0; 9]);
    Solver::new(queens.model())
        .solutions()
        .unwrap()
        .for_each(|it| expected[first(it)] += 600.0 / 352.0);
    for seed in 0..300 {
        let sample = Solver::new(queens.model()).options(Options::new().seed(seed)).sample(2);
        sample.unwrap().complete().unwrap().into_iter().for_each(|it| drawn[first(it)] += 1.0);
    }
    let statistic: f64 =
        expected.iter().zip(drawn).map(|(e, d): (&f64, f64)| (d - e).powi(2) / e).sum();
    assert!(statistic < 30.0, "{drawn:?}");
}
