//! Each worker by itself against plain search, and all of them together on any number of threads.

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::member::Member;
use crate::budget::Budget;
use crate::engine::Engine;
use crate::model::RestartPolicy;
use crate::presolve::{Presolved, Question};
use crate::search::Strategy;
use crate::search::planter::{Planter, seeds};
use crate::solve::workers::contract::{Config, Round};
use crate::*;

/// A worker and its variant.
type Seat = (Worker, u64);

/// A model, its objective, and the values of some solution.
type Case = (Model, IntVar, Vec<i64>);

fn planted(seed: u64) -> Case {
    let mut planter = Planter::new(seed, 12);
    let cost = planter.minimize();
    (planter.model, cost, planter.planted)
}

/// Its solution is the worst.
fn case(mut model: Model, cost: IntVar) -> Case {
    model.maximize(cost);
    let worst = plainly(&model).unwrap();
    model.minimize(cost);
    (model, cost, worst)
}

/// Items go to places of limited room, each at a price: all the shapes that have rows.
fn packing(seed: u64) -> Case {
    let (mut random, mut model) = (Xoshiro256PlusPlus::seed_from_u64(seed), Model::new());
    let places: Vec<_> = (0..6)
        .map(|at| if at % 2 == 0 { model.int_var(0..5) } else { -model.int_var(-6..-1) - 2 })
        .collect();
    model.post(all_different(&places[..4]));
    let counts = model.int_vars(2, 0..=3);
    model.post(global_cardinality(&places, [(0, counts[0]), (3, counts[1])]));
    let (peak, mut sum) = (model.int_var(0..900), Sum::from(counts[0]) - 2 * counts[1]);
    let mut prices = Vec::new();
    for &place in &places {
        let (price, is_near) = (model.int_var(0..900), model.bool_var());
        model.post(lookup(place, (0..5).map(|_| random.random_range(0..900)), price));
        model.post(Sum::from(place).le(random.random_range(0..4)).iff(is_near));
        model.post((price + peak).ge(random.random_range(0..900)).only_if(is_near));
        model.post(clause([price.lt(700), price.eq(800), place.ne(2), is_near.eq(0)]));
        sum += price + random.random_range(-99..99) * is_near;
        prices.push(price);
    }
    model.post(maximum(prices, peak));
    let cost = model.int_var(-9999..9999);
    model.post((sum + peak + 7).eq(cost + 3));
    case(model, cost - 5)
}

/// Jobs on machines, which for some seeds share a crew too, or go in any order.
fn shop(seed: u64) -> Case {
    let (mut random, mut model) = (Xoshiro256PlusPlus::seed_from_u64(seed), Model::new());
    let (mut machines, mut ends) = (vec![Vec::new(); 3], Vec::new());
    for _ in 0..4 {
        let (mut route, mut job) = ([0, 1, 2], Vec::new());
        route.shuffle(&mut random);
        for machine in route {
            let (shift, length) = (random.random_range(-9..9), random.random_range(0..6));
            let task = (model.int_var(-shift..70 - shift) + shift, model.constant(length));
            if let (Some(&end), 0..=2) = (ends.last().filter(|_| !job.is_empty()), seed % 4) {
                model.post(task.0.ge(end));
            }
            ends.push(task.0 + length);
            machines[machine].push(task);
            job.push(task);
        }
        machines.extend((seed % 4 == 3).then_some(job));
    }
    if seed % 4 == 2 {
        let (two, five) = (model.constant(2), model.constant(5));
        model.post(cumulative(machines.concat().iter().map(|task| (task.0, task.1, two)), five));
    }
    machines.into_iter().for_each(|tasks| model.post(disjunctive(tasks)));
    let makespan = model.int_var(0..70);
    model.post(maximum(ends, makespan));
    case(model, makespan)
}

/// Few values, but far from zero or far apart, under views, and named many times in one constraint.
/// Its solution is planted. `None` if a number leaves the range.
fn extreme(seed: u64) -> Option<Case> {
    let (mut random, mut model) = (Xoshiro256PlusPlus::seed_from_u64(seed), Model::new());
    let sizes = [1, 1, 1, 1, 300, 1 << 31, 1 << 41, 1 << 51, (IntVar::LIMIT >> 3) - 9];
    let sizes = &sizes[..*[4, 5, 9, 9].choose(&mut random).unwrap()];
    let large = |random: &mut Xoshiro256PlusPlus| {
        sizes.choose(random).unwrap() * [-1, 1].choose(random).unwrap()
    };
    let (mut vars, mut planted) = (Vec::new(), Vec::new());
    for _ in 0..8 {
        let (origin, stride) = (4 * large(&mut random), large(&mut random).abs());
        let stride = if random.random_ratio(1, 4) { stride } else { 1 };
        let count = *[1, 2, 2, 2, 4, 5].choose(&mut random).unwrap();
        let var = model.int_var_from((0..count).map(|at| origin + at * stride));
        planted.push(origin + stride * random.random_range(0..count));
        vars.extend([var - origin, var - origin, origin + 3 - var, var - origin + 1]);
    }
    let (cost, objective) = (model.int_var(..), random.random_range(0..4));
    let factors =
        [(); 5].map(|()| (large(&mut random) % 99_999, *vars.choose(&mut random).unwrap()));
    let total = factors.iter().map(|it| i128::from(it.0) * i128::from(it.1.read(&planted)));
    planted.push(total.sum::<i128>().try_into().ok().filter(|it| model.allows(8, *it))?);
    model.post(factors.iter().map(|it| it.0 * it.1).sum::<Sum>().eq(cost));
    for _ in 0..random.random_range(4..24) {
        let [x, y, z, u, v] = [(); 5].map(|()| *vars.choose(&mut random).unwrap());
        let [a, b, c] = [z, u, v].map(|var| {
            let value = var.read(&planted) + random.random_range(-1..=1);
            *[var.eq(value), var.ne(value), var.le(value), var.ge(value)]
                .choose(&mut random)
                .unwrap()
        });
        let (sum, limit) = (large(&mut random) * x + y - 2 * u, random.random_range(-3..4));
        let tasks = [Task::new(x, y), Task::optional(z, u, c), Task::new(v, z)];
        let mut trial = model.clone();
        match random.random_range(0..17) {
            0 => [clause([a, b]), clause([!a, !b])].into_iter().for_each(|it| trial.post(it)),
            1 => trial.post(Sum::from(x).le(limit).iff(a)),
            2 => trial.post(sum.eq(limit).iff(a)),
            3 => trial.post(sum.ge(limit).only_if(a)),
            4 => trial.post(sum.ne(limit)),
            5 => trial.post((x + limit).le(y)),
            6 => trial.post(x.ne(y)),
            7 => trial.post(
                all_different([x, y, z])
                    .consistency(*Consistency::ALL.choose(&mut random).unwrap()),
            ),
            8 => trial.post(at_least(2, [a, b, c])),
            9 => trial.post(maximum([x, y, z], u)),
            10 => trial.post(abs(x, y)),
            11 => trial.post(lookup(x, [1, 0, large(&mut random), 2, i64::MIN], y)),
            12 => trial.post(global_cardinality([x, y, z], [(1, u), (limit, v)])),
            13 => trial.post(optional_disjunctive(tasks)),
            14 => trial.post(optional_cumulative(tasks.into_iter().zip([u, v, x]), y + 2)),
            15 => trial.post(times(x, y, z)),
            _ => trial.post((x + y).eq(z)),
        }
        model = if trial.accepts(&planted) { trial } else { model };
    }
    let cost = [cost, -cost, cost + large(&mut random), vars[2]][objective];
    model.minimize(cost);
    Solver::new(&model).solutions().is_ok().then(|| (model.clone(), cost, planted))
}

pub(in crate::solve) fn plainly(model: &Model) -> Option<Vec<i64>> {
    let options = Options::small().learning(Learning::Off).kernel(Kernel::General);
    Solver::new(model).options(options).solve().unwrap().complete().unwrap().map(|it| it.values)
}

pub(in crate::solve) fn config(model: &Model) -> Config<'_> {
    let first = Strategy {
        assumptions: Vec::new(),
        start: Vec::new(),
        steps: vec![Branching::new(model.vars())],
        restarts: RestartPolicy::Luby(4),
        seed: 0,
        all_different: None,
        objective: model.objective,
        is_free: true,
        learns: false,
        enumerates: false,
        projection: None,
        propagation: crate::Propagation::Default,
        trace: None,
        scouts: Vec::new(),
        parts: Default::default(),
    };
    let learner = Some(Strategy { learns: true, ..first.clone() });
    let model =
        Presolved::new(model, Question::Solve, &[], None, Default::default()).unwrap().into();
    let (range, may_learn, is_linear) = (None, true, false);
    Config { model, first, learner, range, schedules: true, may_learn, is_linear, proves: true }
}

/// Lets one worker improve on a solution, and checks all that it says.
/// Returns whether it found the optimum, and how far from it its bound is.
fn employ(role: Seat, (model, cost, start): &Case, turns: u32, seed: u64) -> (bool, i64) {
    Engine::plant(None);
    let (optimum, config) = (plainly(model).unwrap(), config(model));
    let (mut member, mut budget) = (Member::new(role.0, role.1).unwrap(), Budget::small());
    let (mut best, mut bound, least) = (start.clone(), model.bounds(*cost).0, cost.read(&optimum));
    for _ in 0..turns {
        let value = cost.read(&best);
        if bound >= value || !member.is_active(value) {
            break;
        }
        let round = Round {
            config: &config,
            best: Some(&best),
            value,
            bound,
            estimates: None,
            is_alone: false,
        };
        let report = member.work(&round, 1 << 15, &mut budget);
        if let Some(found) = report.solution {
            assert!(model.accepts(&found) && cost.read(&found) < value, "{role:?}, seed {seed}");
            best = found;
        }
        bound = bound.max(report.bound);
        assert!(bound.min(cost.read(&best)) <= least, "{role:?}, seed {seed}");
        for nogood in report.nogoods.iter().filter(|_| least < cost.read(&best)) {
            let may_hold = |it: &Literal| it.var.index() >= best.len() || it.holds_in(&optimum);
            assert!(nogood.iter().any(may_hold), "{role:?}, seed {seed}");
        }
    }
    (cost.read(&best) == least, (least - bound.min(least)))
}

/// In how many of a dozen cases a worker's result passes.
fn score(role: Seat, make: fn(u64) -> Case, passes: fn((bool, i64)) -> bool) -> u64 {
    let passed = seeds(12).filter(|&seed| passes(employ(role, &make(seed), 60, seed))).count();
    passed as u64 / seeds(1).end
}

fn reaches_optimum((is_optimal, _): (bool, i64)) -> bool {
    is_optimal
}

fn proves_optimum((is_optimal, gap): (bool, i64)) -> bool {
    is_optimal && gap == 0
}

#[test]
fn neighbourhoods_reach_most_optima() {
    for make in [planted, packing, shop] {
        assert!(score((Worker::Neighbourhoods, 1), make, reaches_optimum) >= 9);
    }
}

#[test]
fn tabu_search_reaches_some_optima() {
    assert!(score((Worker::Tabu, 0), planted, reaches_optimum) >= 4);
    assert!(score((Worker::Tabu, 0), packing, reaches_optimum) >= 4);
    assert!(score((Worker::Tabu, 0), shop, reaches_optimum) >= 1);
    assert!(score((Worker::Shop, 0), shop, reaches_optimum) >= 8);
    assert_eq!(score((Worker::Shop, 0), packing, reaches_optimum), 0);
}

#[test]
fn cores_and_probes_prove_most_optima() {
    assert!(score((Worker::Cores, 0), planted, proves_optimum) >= 9);
    assert!(score((Worker::Cores, 0), packing, |(_, gap)| gap < 2000) >= 9);
    for make in [planted, packing, shop] {
        assert!(score((Worker::Prober, 0), make, proves_optimum) >= 9);
    }
}

#[test]
fn workers_are_right_about_extreme_values() {
    for (seed, case) in seeds(150).filter_map(|seed| Some((seed, extreme(seed)?))) {
        let is_tried = |worker: &&Worker| ![Worker::Dives, Worker::Packed].contains(worker);
        for &worker in Worker::ALL[Worker::Learning as usize..].iter().filter(is_tried) {
            let variant = if worker == Worker::Neighbourhoods { 2 } else { 0 };
            employ((worker, variant), &case, 3, seed);
        }
    }
}

#[test]
fn tabu_search_ties_a_flag_far_from_zero_to_its_test() {
    let (mut model, far) = (Model::new(), 1 << 59);
    let (var, flag) = (model.int_var(0..9), model.int_var(far..=far + 1));
    model.post(Sum::from(var).le(4).iff(flag.eq(far)));
    model.post(predicate([var, flag], move |it| it[0] % 2 == it[1] - far));
    let cost = model.int_var(-9..9);
    model.post(predicate([var, cost], |it| it[1] == (it[0] - 3).abs()));
    assert!(employ((Worker::Tabu, 0), &case(model, cost), 9, 0).0);
}

/// The work of a worker's first round, which is meant to be short.
fn first_turn(role: Seat, (model, cost, start): &Case) -> u64 {
    let (config, mut budget) = (config(model), Budget::small());
    let (value, bound) = (cost.read(start), model.bounds(*cost).0);
    let round = Round {
        config: &config,
        best: Some(start),
        value,
        bound,
        estimates: None,
        is_alone: false,
    };
    Member::new(role.0, role.1).unwrap().work(&round, 1, &mut budget);
    budget.work()
}

#[test]
fn tabu_search_takes_over_a_solution_in_linear_work() {
    let work = |count: i64| {
        let mut model = Model::new();
        let (vars, peak) = (model.int_vars(count as usize, 0..9999), model.int_var(0..9999));
        model.post(maximum(&vars, peak));
        model.post(predicate(&vars, |values| values[0] != 7));
        model.minimize(peak);
        first_turn((Worker::Tabu, 0), &(model, peak, (1..=count).chain([count]).collect()))
    };
    assert!(work(2000) < 3 * work(1000));
}

#[test]
fn local_search_gives_up_on_gains_without_end() {
    let mut model = Model::new();
    let vars = model.int_vars(2, 0..);
    model.post(vars[0].le(vars[1]));
    model.maximize(vars[0]);
    let solver = Solver::new(&model).options(Options::small().kernel(Kernel::Local));
    let mut solutions = solver.solutions().unwrap();
    assert!(solutions.by_ref().take(999).count() < 999);
    assert_eq!(solutions.stop(), Some(Stop::GaveUp));
}

#[test]
fn local_search_gives_up_after_fewer_steps_where_they_are_dear() {
    let mut model = Model::new();
    let vars = model.int_vars(2, 0..9);
    model.post(predicate(vars.repeat(4000), |_| false));
    let (config, mut budget) = (Config { proves: false, ..config(&model) }, Budget::small());
    let round = Round {
        config: &config,
        best: None,
        value: i64::MAX,
        bound: i64::MIN,
        estimates: None,
        is_alone: true,
    };
    let report = Member::new(Worker::Tabu, 0).unwrap().work(&round, 1 << 26, &mut budget);
    assert_eq!(report.waits_below, Some(i64::MAX));
}

#[test]
fn the_relaxation_proves_optima() {
    for seed in seeds(24) {
        let case = [planted, packing, shop][seed as usize % 3](seed / 3);
        assert!(
            proves_optimum(employ((Worker::Relaxation, 0), &case, 1 << 16, seed)),
            "seed {seed}"
        );
    }
}

#[test]
fn the_relaxation_sees_that_sums_cannot_add_up() {
    for (most, is_short) in [(14, true), (15, false)] {
        let mut model = Model::new();
        let rows: Vec<_> = (0..20).map(|_| model.int_vars(25, 0..=3)).collect();
        rows.iter().for_each(|row| model.post(at_least(25 - most, row.iter().map(|it| it.eq(0)))));
        for (day, (shift, need)) in
            (0..25).flat_map(|day| [(1, 5), (2, 4), (3, 3)].map(|it| (day, it)))
        {
            model.post(at_least(need, rows.iter().map(|row| row[day].eq(shift))));
        }
        let (config, mut budget) = (config(&model), Budget::small());
        let round = Round {
            config: &config,
            best: None,
            value: i64::MAX,
            bound: i64::MIN,
            estimates: None,
            is_alone: false,
        };
        let report = Member::new(Worker::Relaxation, 0).unwrap().work(&round, 1 << 24, &mut budget);
        assert_eq!(report.bound == i64::MAX && report.solution.is_none(), is_short);
    }
}

#[test]
fn a_portfolio_reports_the_same_true_steps_on_any_number_of_threads() {
    Engine::plant(None);
    for seed in seeds(18) {
        let (mut model, cost, _) = [planted, packing, shop][seed as usize % 3](seed / 3);
        if seed % 2 == 0 {
            model.relax_and_reconstruct(Vec::from_iter(model.vars().take(6)), 60);
        }
        let least = cost.read(&plainly(&model).unwrap());
        let steps = |threads| {
            let solver = Solver::new(&model).options(Options::small().threads(threads));
            let (mut found, mut steps) = (solver.solutions().unwrap(), Vec::new());
            while let Some(solution) = found.next() {
                assert!(found.bound() <= Some(least), "seed {seed}");
                steps.push((solution, found.bound()));
            }
            assert_eq!((found.stop(), found.bound()), (None, Some(least)), "seed {seed}");
            assert_eq!(steps.last().unwrap().0.value(cost), least, "seed {seed}");
            (steps, found.stats().failures)
        };
        assert_eq!(steps(1), steps(3), "seed {seed}");
    }
}

#[test]
fn a_long_descent_through_a_permutation_stays_alone() {
    let mut model = Model::new();
    let successors = model.int_vars(200, 0..200);
    model.post(circuit(successors));
    let [alone, by_default] = [Learning::Off, Learning::Auto].map(|learning| {
        let stats = *Solver::new(&model)
            .options(Options::small().learning(learning).without([Worker::Routes]))
            .solve()
            .unwrap()
            .stats();
        (stats.nodes, stats.failures, stats.propagations)
    });
    assert_eq!(alone.1, 0);
    assert_eq!(by_default, alone);
}

#[test]
fn tabu_search_swaps_in_a_model_of_zeros_and_ones() {
    for seed in seeds(4) {
        let (mut random, mut model) = (Xoshiro256PlusPlus::seed_from_u64(seed), Model::new());
        let rows: Vec<_> = (0..7).map(|_| model.int_vars(7, 0..=1)).collect();
        let (mut total, cost) = (Sum::default(), model.int_var(0..999));
        for at in 0..7 {
            model.post(rows[at].iter().sum::<Sum>().eq(1));
            model.post(rows.iter().map(|row| row[at]).sum::<Sum>().eq(1));
            total += rows[at].iter().map(|&cell| random.random_range(0..99) * cell).sum::<Sum>();
        }
        model.post(total.eq(cost));
        assert!(employ((Worker::Tabu, 0), &case(model, cost), 200, seed).0, "seed {seed}");
    }
}

#[test]
fn a_mixed_search_leaves_a_poor_order_to_one_worker() {
    let mut model = Model::new();
    let (vars, total) = (model.int_vars(40, 0..9), model.int_var(0..999));
    vars.windows(2).for_each(|pair| model.post(pair[0].ne(pair[1])));
    model.post(vars.iter().sum::<Sum>().eq(total));
    model.branch(Branching::new(&vars).var_order(VarOrder::Input).value_order(ValueOrder::Max));
    model.minimize(total);
    for is_mixed in [false, true] {
        let solver = Solver::new(&model).options(Options::small().mixed_search(is_mixed));
        let mut solutions = solver.solutions().unwrap();
        assert_eq!(solutions.next().unwrap().value(total), 300);
        assert_eq!(solutions.by_ref().last().unwrap().value(total), 20);
        let workers = solutions.stats().workers();
        assert_eq!(workers.iter().any(|stats| stats.worker == Worker::Tabu), is_mixed);
    }
}
