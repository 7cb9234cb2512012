//! Goals in order, the gap, and repairs with priorities.

use std::time::Duration;

use ferz::{Fraction, IntVar, Model, Options, Score, Solver, Stop, Sum, all_different};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

/// The factors of a sum of four variables, each from 0 to 3.
type Row = [i64; 4];

fn points() -> impl Iterator<Item = Row> {
    (0..256).map(|number| [0, 2, 4, 6].map(|shift| number >> shift & 3))
}

fn row(random: &mut impl Rng) -> Row {
    [(); 4].map(|()| random.random_range(-2..=2))
}

fn sum(row: Row, vars: &[IntVar]) -> Sum {
    row.iter().zip(vars).map(|(&factor, &var)| factor * var).sum()
}

fn value(row: Row, point: Row) -> i64 {
    row.iter().zip(point).map(|(factor, value)| factor * value).sum()
}

#[test]
fn goals_in_order_give_the_least_list_of_values() {
    for seed in 0..150 {
        let (mut random, mut model) = (Xoshiro256PlusPlus::seed_from_u64(seed), Model::new());
        let (vars, limit, bound) =
            (model.int_vars(4, 0..4), row(&mut random), random.random_range(-7..3));
        model.post(sum(limit, &vars).le(bound));
        let goals = [(); 3].map(|()| (row(&mut random), if random.random() { 1 } else { -1 }));
        for (goal, sign) in goals {
            if sign == 1 {
                model.then_minimize(sum(goal, &vars))
            } else {
                model.then_maximize(0.5 * sum(goal, &vars))
            }
        }
        let costs = |point: Row| goals.map(|(goal, sign)| sign * value(goal, point));
        let best = points().filter(|&point| value(limit, point) <= bound).map(costs).min();
        let solver =
            Solver::new(&model).options(Options::new().time_limit(Duration::from_secs(600)));
        let mut solutions = solver.solutions().unwrap();
        let found = Vec::from_iter(
            solutions.by_ref().map(|it| costs(it.values(&vars).try_into().unwrap())),
        );
        assert!(found.is_sorted_by(|a, b| a > b) && solutions.stop().is_none(), "seed {seed}");
        assert_eq!(found.last(), best.as_ref(), "seed {seed}");
        for (at, score) in solutions.scores().iter().enumerate() {
            let stated = best.and_then(|best| {
                Fraction::new((goals[at].1 * best[at]).into(), if goals[at].1 == 1 { 1 } else { 2 })
            });
            assert_eq!(
                (score.objective(), score.bound(), score.is_proved()),
                (stated, stated, best.is_some()),
                "seed {seed}"
            );
        }
    }
}

/// A Golomb ruler of 13 marks, whose shortest length takes hours to prove.
fn ruler() -> (Model, IntVar) {
    let mut model = Model::new();
    let marks = model.int_vars(13, 0..=200);
    marks.windows(2).for_each(|pair| model.post(pair[0].lt(pair[1])));
    let pairs = (0..13).flat_map(|later| (0..later).map(move |earlier| (earlier, later)));
    let gaps =
        Vec::from_iter(pairs.map(|(earlier, later)| model.define(marks[later] - marks[earlier])));
    model.post(all_different(gaps) & marks[12].ge(78));
    (model, marks[12])
}

#[test]
fn a_later_goal_gets_time_though_the_first_is_not_proved() {
    let (mut model, length) = ruler();
    let spare = model.int_var(0..=1000);
    model.minimize(length);
    model.then_maximize(spare);
    let outcome = Solver::new(&model)
        .options(Options::new().time_limit(Duration::from_secs(3)))
        .solve()
        .unwrap();
    assert_eq!(outcome.stop(), Some(Stop::TimeLimit));
    assert_eq!(outcome.scores()[1].bound(), Some(1000.into()));
    assert!(!outcome.scores().iter().any(Score::is_proved));
}

#[test]
fn a_gap_stops_each_goal_and_never_looks_complete() {
    let (mut model, length) = ruler();
    model.minimize(length);
    for has_second_goal in [false, true] {
        let spare = model.int_var(0..=1000);
        if has_second_goal {
            model.then_maximize(spare);
        }
        let outcome = Solver::new(&model).options(Options::new().gap(0.6)).solve().unwrap();
        assert_eq!(outcome.stop(), Some(Stop::Gap));
        assert!(
            outcome
                .scores()
                .iter()
                .all(|score| score.gap().unwrap().to_f64() <= 0.6 && !score.is_proved())
        );
    }
}

/// Some are kept, and some cost nothing.
fn weights<const COUNT: usize>(random: &mut impl Rng) -> [Option<i64>; COUNT] {
    [(); COUNT].map(|()| Some(random.random_range(0..7)).filter(|_| random.random_ratio(5, 6)))
}

/// The cost of breaking what `is_broken`, unless one of those is kept or they are over `most`.
fn cost(weights: &[Option<i64>], most: usize, is_broken: impl Fn(usize) -> bool) -> Option<i64> {
    let broken = Vec::from_iter((0..weights.len()).filter(|&at| is_broken(at)));
    broken.iter().map(|&at| weights[at]).sum::<Option<i64>>().filter(|_| broken.len() <= most)
}

fn prioritise(inquiry: &mut ferz::Inquiry<'_>, weights: &[Option<i64>]) {
    for (at, weight) in weights.iter().enumerate() {
        match weight {
            Some(halves) => inquiry.weigh(at, *halves as f64 / 2.0).unwrap(),
            None => inquiry.keep(at).unwrap(),
        }
    }
}

#[test]
fn the_cheapest_rules_are_dropped_and_none_in_vain() {
    for seed in 0..200 {
        let (mut random, mut model) = (Xoshiro256PlusPlus::seed_from_u64(seed), Model::new());
        let (vars, weights) = (model.int_vars(4, 0..4), weights::<7>(&mut random));
        let rules = weights.map(|_| (row(&mut random), random.random_range(-6..1)));
        for (at, &(limit, bound)) in rules.iter().enumerate() {
            model.rule(at.to_string(), sum(limit, &vars).le(bound));
        }
        let most = [2, 3, usize::MAX][seed as usize % 3];
        let breaks = |point: Row, at: usize| value(rules[at].0, point) > rules[at].1;
        let least = points().filter_map(|point| cost(&weights, most, |at| breaks(point, at))).min();
        let mut inquiry = Solver::new(&model).inquiry(&[]).unwrap();
        prioritise(&mut inquiry, &weights);
        let repair = inquiry.drop_rules(most).unwrap().complete().unwrap();
        assert_eq!(
            repair.as_ref().map(|it| it.cost()),
            least.and_then(|halves| Fraction::new(halves.into(), 2)),
            "seed {seed}"
        );
        if let Some(repair) = repair {
            let point: Row = repair.solution().values(&vars).try_into().unwrap();
            assert_eq!(
                repair.dropped(),
                Vec::from_iter((0..7).filter(|&at| breaks(point, at))),
                "seed {seed}"
            );
        }
    }
}

#[test]
fn an_answer_gets_the_cheapest_repair_then_the_nearest_then_the_best() {
    for seed in 0..300 {
        let (mut random, mut model) = (Xoshiro256PlusPlus::seed_from_u64(seed), Model::new());
        let (vars, weights, goal) =
            (model.int_vars(4, 0..4), weights::<3>(&mut random), row(&mut random));
        let laws = [(); 2].map(|()| (row(&mut random), random.random_range(-4..2)));
        laws.iter().for_each(|&(limit, bound)| model.post(sum(limit, &vars).le(bound)));
        model.minimize(sum(goal, &vars));
        // The last variable is blank, and a value may be outside its domain.
        let answer = [(); 3].map(|()| random.random_range(0..5_i64));
        let most = [1, 2, usize::MAX][seed as usize % 3];
        let rank = |point: Row| {
            let distance: i64 = (0..3).map(|at| (point[at] - answer[at]).abs()).sum();
            Some((
                cost(&weights, most, |at| point[at] != answer[at])?,
                distance,
                value(goal, point),
            ))
        };
        let solutions = points()
            .filter(|&point| laws.iter().all(|&(limit, bound)| value(limit, point) <= bound));
        let mut inquiry =
            Solver::new(&model).inquiry(&[0, 1, 2].map(|at| vars[at].eq(answer[at]))).unwrap();
        prioritise(&mut inquiry, &weights);
        let repair = inquiry.repair(most).unwrap().complete().unwrap();
        assert!(repair.as_ref().is_none_or(|repair| model.is_solution(repair.solution())));
        let found = repair.map(|repair| rank(repair.solution().values(&vars).try_into().unwrap()));
        assert_eq!(found, solutions.filter_map(rank).min().map(Some), "seed {seed}");
    }
}

#[test]
fn a_long_answer_is_repaired_in_the_same_order() {
    let mut model = Model::new();
    let starts = model.int_vars(600, 0..=9000);
    starts.windows(2).for_each(|pair| model.post((pair[0] + 5).le(pair[1])));
    let mut answer = Vec::from_iter((0..600).map(|at| 10 * at));
    answer[300] = 2990;
    let clues = Vec::from_iter(starts.iter().zip(&answer).map(|(var, &value)| var.eq(value)));
    let mut inquiry = Solver::new(&model).inquiry(&clues).unwrap();
    inquiry.weigh(300, 3.0).unwrap();
    assert!(inquiry.weigh(299, -1.0).is_err() && inquiry.keep(600).is_err());
    let repair = inquiry.repair(usize::MAX).unwrap().complete().unwrap().unwrap();
    assert_eq!((repair.dropped(), repair.solution().value(starts[299])), (&[299][..], 2985));
}
