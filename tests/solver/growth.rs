//! Jobs that need no backtracking take effort in proportion to their size.

use ferz::problems::queens::{self, Board, Repair};
use ferz::{
    Domains, IntVar, Learning, Model, Options, Solver, Sum, VarOrder, all_different, disjunctive,
    element, maximum,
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
