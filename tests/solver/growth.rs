//! Jobs that need no backtracking take effort in proportion to their size.

use ferz::problems::queens::{self, Board, Repair};
use ferz::{
    Diagnosis, Domains, IntVar, Learning, Model, Options, Solver, Sum, VarOrder, all_different,
    disjunctive, element, global_cardinality, lex_less, maximum,
};
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;

const BOTH: [Learning; 2] = [Learning::Off, Learning::On];

#[test]
fn a_chain_settles_in_a_few_passes_whatever_its_order() {
    let (size, mut random) = (4000, Random::seed_from_u64(1));
    for has_third in [false, true] {
        let mut model = Model::new();
        let (mut chain, gap) = (model.int_vars(size, 1..=size as i64), model.int_var(1..=2));
        chain.shuffle(&mut random);
        let mut links: Vec<_> = chain.windows(2).collect();
        links.shuffle(&mut random);
        for link in links {
            let gap = if has_third { model.int_var(1..=2) } else { gap };
            model.post(if has_third {
                (link[0] + gap).le(link[1])
            } else {
                (link[0] - link[1]).lt(0)
            });
        }
        for learning in BOTH {
            let outcome =
                Solver::new(&model).options(Options::new().learning(learning)).solve().unwrap();
            assert!(outcome.stats().propagations < 50 * size as u64, "{:?}", outcome.stats());
            assert!(
                outcome.complete().unwrap().unwrap().values(&chain).into_iter().eq(1..=size as i64)
            );
        }
    }
}

#[test]
fn a_cycle_is_refuted_without_creeping() {
    for case in 0..8 {
        let mut model = Model::new();
        let [x, y, z] = [(); 3].map(|()| model.int_var(0..1_000_000_000));
        let (small, is_on) = (model.int_var(1..=3), model.bool_var());
        model.post(x.lt(y));
        match case {
            0 => model.post(y.lt(x)),
            1 => model.post((y + small).eq(x)),
            2 => model.post((3 * y + 2 * small).le(3 * x)),
            3 => model.post(maximum([y, z], x)),
            4 => [(2 * y).lt(3 * z), (3 * z).lt(2 * y)].into_iter().for_each(|it| model.post(it)),
            5 => {
                let last = model.int_var(0..1_000_000_000);
                model.post((3 * y).le(2 * last));
                model.post((2 * last).le(3 * x));
            }
            6 => {
                let index = model.constant(1);
                model.post(element(index, [z, y], x));
            }
            _ => {
                model.post((y - x).le(0).only_if(is_on));
                model.post((y - x).eq(-1).only_if(is_on.eq(0)));
            }
        }
        let outcome = Solver::new(&model).count().unwrap();
        assert!(outcome.stats().propagations < 50_000 && outcome.complete() == Ok(0), "{case}");
    }
}

#[test]
fn parity_products_and_maxima_are_refuted_without_creeping() {
    for (case, learning) in (0..10).flat_map(|case| BOTH.map(|learning| (case, learning))) {
        let mut model = Model::new();
        let [x, y, z, w] = [(); 4].map(|()| model.int_var(1..1_000_000_000));
        model.post(match case {
            0 => x.eq(2 * y) & x.eq(2 * z + 1),
            1 => x.eq(2 * y + 4 * w) & x.eq(6 * z + 1),
            2 => (x + y).eq(2 * z) & (x - y).eq(2 * w + 1),
            3 => (x % 2).eq(0) & (x % 4).eq(1),
            4 => z.eq(x * y) & z.lt(x),
            5 => z.eq(x / y) & z.gt(x),
            6 => maximum([x, y], z) & x.lt(z) & y.lt(z),
            7 => element(w, [x, x, y], z) & x.lt(z) & y.lt(z),
            8 => (2 * z).le(x + y) & x.lt(z) & y.lt(z),
            _ => lex_less([x, y], [z, w]) & lex_less([z, w], [x, y]),
        });
        let options = Options::new().learning(learning).failure_limit(10);
        let outcome = Solver::new(&model).options(options).solve().unwrap();
        assert!(outcome.stats().propagations < 50_000 && outcome.complete() == Ok(None), "{case}");
    }
}

#[test]
fn wide_constraints_with_a_solution_are_never_refuted() {
    let mut random = Random::seed_from_u64(3);
    for round in 0..400 {
        let mut model = Model::new();
        let mut known = Vec::new();
        let mut plant = |value: i64, model: &mut Model, random: &mut Random| {
            let [below, above] = [(); 2].map(|()| random.random_range(0..3) * 100_000);
            known.push((model.int_var(value - below..=value + above), value));
            known.clone()
        };
        let mut all = plant(random.random_range(-5..200_000), &mut model, &mut random);
        for _ in 0..4 {
            let [(x, a), (y, b)] = [(); 2].map(|()| all[random.random_range(0..all.len())]);
            let (k, small) = (random.random_range(2..9), (y - b + 3, 3));
            let (result, value) = match random.random_range(0..6) {
                0 => (k * x - y, k * a - b),
                1 => (x * small.0, a * small.1),
                2 => (x / small.0, a / small.1),
                3 => (x % k, a % k),
                4 => (x % small.0, a % small.1),
                _ => ((x - y).abs(), (a - b).abs()),
            };
            all = plant(value, &mut model, &mut random);
            model.post(result.eq(all[all.len() - 1].0));
            model.post((x - y).le(a - b));
        }
        let options = Options::new().learning(BOTH[round % 2]).failure_limit(1);
        let outcome = Solver::new(&model).options(options).solve().unwrap();
        assert!(outcome.complete() != Ok(None), "{round}");
    }
}

#[test]
fn a_long_chain_of_rules_clashes_in_a_few_searches() {
    let (size, mut model) = (3000, Model::new());
    let chain = model.int_vars(size + 1, 0..size as i64);
    for (at, link) in chain.windows(2).enumerate() {
        model.rule(at.to_string(), link[0].lt(link[1]));
    }
    let outcome = Solver::new(&model).inquiry(&[]).unwrap().diagnose().unwrap();
    assert!(outcome.stats().nodes < 100 * size as u64, "{:?}", outcome.stats());
    assert_eq!(outcome.complete(), Ok(Diagnosis::Clash((0..size).collect())));
}

#[test]
fn running_totals_and_equal_groups_need_no_pass_for_each_decision() {
    let (size, mut model) = (3000, Model::new());
    let (steps, totals) = (model.int_vars(size, 0..=1), model.int_vars(size + 1, 0..=size as i64));
    for (&step, pair) in steps.iter().zip(totals.windows(2)) {
        model.post((pair[0] + step).eq(pair[1]));
    }
    model.post(totals[0].eq(0) & totals[size].eq(size as i64 / 2));
    let mut groups = Model::new();
    let (members, each) = (groups.int_vars(size, 0..5), groups.constant(size as i64 / 5));
    groups.post(global_cardinality(&members, (0..5).map(|value| (value, each))));
    for model in [model, groups] {
        let outcome = Solver::new(&model).solve().unwrap();
        let work: u64 = outcome.stats().workers().iter().map(|worker| worker.work).sum();
        assert!(work < 10_000 * size as u64 && outcome.stats().failures == 0, "{work}");
        assert!(model.is_solution(&outcome.complete().unwrap().unwrap()));
    }
}

#[test]
fn wide_domains_come_back_whole_after_backtracking() {
    let mut random = Random::seed_from_u64(2);
    let mut model = Model::new();
    let domains: Vec<Vec<i64>> =
        (0..2).map(|_| (0..200).filter(|_| random.random_ratio(9, 10)).collect()).collect();
    let few = [[0, 1, 90, 199], [0, 2, 90, 198], [1, 91, 198, 199]];
    let mut vars: Vec<_> = few.iter().map(|values| model.int_var_from(*values)).collect();
    vars.extend(domains.iter().map(|values| model.int_var_from(values.clone())));
    model.post(all_different(&vars));
    model.post((vars[3] - vars[2]).le(150));
    let mut expected = 0;
    for taken in (0..64).map(|code| [0, 1, 2].map(|at| few[at][code >> (2 * at) & 3])) {
        let [left, right] =
            [0, 1].map(|at| Vec::from_iter(domains[at].iter().filter(|it| !taken.contains(it))));
        if taken[0] != taken[1] && taken[1] != taken[2] && taken[0] != taken[2] {
            let firsts = left.iter().filter(|&&&it| it - taken[2] <= 150);
            expected +=
                firsts.map(|it| right.len() - usize::from(right.contains(it))).sum::<usize>();
        }
    }
    assert_eq!(Solver::new(&model).count().unwrap().complete(), Ok(expected as u128));
}

#[test]
fn long_sums_and_maxima_reach_their_optimum() {
    let mut model = Model::new();
    let terms = model.int_vars(3000, 0..=3);
    let (total, highest) = (model.int_var(..), model.int_var(..));
    model.post(terms.iter().sum::<Sum>().eq(total));
    model.post(total.ge(4000));
    model.post(maximum(&terms, highest));
    model.minimize(highest);
    for learning in BOTH {
        let best = Solver::new(&model).options(Options::new().learning(learning)).solve().unwrap();
        assert_eq!(best.complete().unwrap().map(|it| it.value(highest)), Some(2));
    }
}

#[test]
fn a_wide_board_is_judged_and_repaired_at_once() {
    // A knight's moves give a solution where the size is coprime to 6.
    let mut columns: Vec<usize> = (0..5003).map(|row| 2 * row % 5003).collect();
    for is_valid in [true, false] {
        let board = Board::from_columns(&columns).unwrap();
        let check = queens::check(&board, Options::new()).unwrap().complete().unwrap();
        assert_eq!(check == queens::Check::Valid, is_valid);
        let outcome = queens::repair(&board, 1, Options::new()).unwrap();
        assert!(outcome.stats().propagations < 1000);
        assert_eq!(matches!(outcome.complete(), Ok(Repair::Repaired { .. })), !is_valid);
        columns[77] = 5;
    }
}

#[test]
fn an_order_among_many_variables_chooses_as_a_full_scan_does() {
    let (mut model, mut random) = (Model::new(), Random::seed_from_u64(3));
    let vars: Vec<_> = (0..1200).map(|_| model.int_var(0..random.random_range(12..16))).collect();
    for at in 1..vars.len() {
        (0..2).for_each(|_| model.post(vars[at].ne(vars[random.random_range(0..at)])));
    }
    type Key = fn(IntVar, &Domains) -> i64;
    let orders: [(VarOrder, Key); 4] = [
        (VarOrder::Dom, |var, domains| domains.size(var) as i64),
        (VarOrder::MaxDom, |var, domains| -(domains.size(var) as i64)),
        (VarOrder::Smallest, |var, domains| domains.min(var)),
        (VarOrder::Largest, |var, domains| -domains.max(var)),
    ];
    let first = |options| {
        Vec::from_iter(Solver::new(&model).options(options).solutions().unwrap().take(30))
    };
    for (order, key) in orders {
        let scan = move |vars: &[IntVar], domains: &Domains| {
            let open = vars.iter().filter(|&&var| !domains.is_fixed(var));
            let var = open.min_by_key(|&&var| key(var, domains))?;
            Some(var.eq(domains.min(*var)))
        };
        assert_eq!(first(Options::new().var_order(order)), first(Options::new().heuristic(scan)));
    }
}

#[test]
fn a_large_shop_without_an_objective_is_scheduled_without_search() {
    let mut model = Model::new();
    let (starts, three) = (model.int_vars(600, 0..6000), model.constant(3));
    model.post(disjunctive(starts.iter().map(|&start| (start, three))));
    let outcome = Solver::new(&model).solve().unwrap();
    assert!(outcome.stats().nodes < 10, "{:?}", outcome.stats());
    let mut times = outcome.complete().unwrap().unwrap().values(&starts);
    times.sort_unstable();
    assert!(times.windows(2).all(|pair| pair[0] + 3 <= pair[1]));
}
