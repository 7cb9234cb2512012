use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::*;
use crate::budget::Budget;
use crate::constraints::harness::{Strength, check};
use crate::{Kernel, Model, Options, Solver};

/// The meaning of both constraints. The load is highest where some task starts.
fn is_valid(tasks: &[[i64; 3]], capacity: i64) -> bool {
    let load = |time: i64| -> i128 {
        let running = tasks.iter().filter(|t| t[0] <= time && time < t[0] + t[1]);
        running.map(|t| i128::from(t[2])).sum()
    };
    (tasks.iter()).all(|t| t[1] >= 0 && t[2] >= 0 && load(t[0]) <= capacity.into())
}

#[test]
fn tasks_do_not_overlap() {
    check(Strength::Checked, |case| {
        let tasks: Vec<_> =
            (0..case.int(0..=3)).map(|_| (case.var(), case.var_in(-1..=4))).collect();
        let vars: Vec<_> = tasks.iter().flat_map(|t| [t.0, t.1]).collect();
        case.post(disjunctive(tasks), &vars, |v| {
            is_valid(&v.chunks(2).map(|t| [t[0], t[1], 1]).collect::<Vec<_>>(), 1)
        });
    });
}

#[test]
fn tasks_stay_within_the_capacity() {
    check(Strength::Checked, |case| {
        let count = case.int(0..=3);
        let mut tasks = Vec::new();
        for _ in 0..count {
            let [duration, demand] = [(); 2].map(|()| {
                let low = case.int(0..=3);
                let range = if count < 3 { -1..=3 } else { low..=low + case.int(0..=1) };
                case.var_in(range)
            });
            tasks.push((case.var(), duration, demand));
        }
        let capacity = case.var_in(-1..=5);
        let vars: Vec<_> = (tasks.iter().flat_map(|t| [t.0, t.1, t.2]).chain([capacity])).collect();
        case.post(cumulative(tasks, capacity), &vars, |v| {
            let tasks: Vec<_> = v.chunks_exact(3).map(|t| [t[0], t[1], t[2]]).collect();
            is_valid(&tasks, v[v.len() - 1])
        });
    });
}

/// A task's first and last start, duration and demand.
type Spec = [i64; 4];

/// A model of fixed-size tasks, disjunctive if there is no capacity, and its starts.
fn model(specs: &[Spec], capacity: Option<i64>) -> (Model, Vec<IntVar>) {
    let mut model = Model::new();
    let task = |s: &Spec| (model.int_var(s[0]..=s[1]), model.constant(s[2]), model.constant(s[3]));
    let tasks: Vec<_> = specs.iter().map(task).collect();
    let starts = tasks.iter().map(|task| task.0).collect();
    match capacity.map(|capacity| model.constant(capacity)) {
        Some(capacity) => model.post(cumulative(tasks, capacity)),
        None => model.post(disjunctive(tasks.into_iter().map(|t| (t.0, t.1)))),
    }
    (model, starts)
}

fn schedules(specs: &[Spec], placed: &mut Vec<[i64; 3]>, capacity: i64) -> u128 {
    let Some(&[first, last, duration, demand]) = specs.get(placed.len()) else {
        return 1;
    };
    let mut count = 0;
    for start in first..=last {
        placed.push([start, duration, demand]);
        if is_valid(placed, capacity) {
            count += schedules(specs, placed, capacity);
        }
        placed.pop();
    }
    count
}

fn random_specs(random: &mut impl Rng, capacity: Option<i64>) -> Vec<Spec> {
    let mut spec = |_| {
        let first = random.random_range(0..if capacity.is_some() { 7 } else { 15 });
        let last = first + random.random_range(0..7);
        let demand = random.random_range(1..=capacity.unwrap_or(1).min(3));
        [first, last, random.random_range(1..=4), demand]
    };
    (0..7).map(&mut spec).collect()
}

#[test]
fn larger_instances_have_as_many_schedules_as_brute_force_finds() {
    let (mut random, mut solvable) = (Xoshiro256PlusPlus::seed_from_u64(3), 0);
    for round in 0..450 {
        let capacity = [None, Some(3), Some(4)][round % 3];
        let specs = random_specs(&mut random, capacity);
        let expected = schedules(&specs, &mut Vec::new(), capacity.unwrap_or(1));
        let (model, _) = model(&specs, capacity);
        let solver = Solver::new(&model).options(Options::new().kernel(Kernel::General));
        assert_eq!(solver.count().unwrap().complete(), Ok(expected), "{specs:?}");
        solvable += usize::from(expected > 0);
    }
    assert!(solvable > 100);
}

/// The tasks with the bounds that propagation leaves at the root.
fn propagated(specs: &[Spec], capacity: Option<i64>) -> Option<Vec<Spec>> {
    let (model, starts) = model(specs, capacity);
    let mut setup = model.setup();
    model.constraints()[0].post(&mut setup).ok()?;
    let mut engine = setup.finish().unwrap();
    engine.propagate(&mut Budget::default()).ok()?;
    let domains = &engine.context;
    let bounds = |(&var, s): (_, &Spec)| [domains.min(var), domains.max(var), s[2], s[3]];
    Some(starts.iter().zip(specs).map(bounds).collect())
}

/// Checks the rules for earliest starts as they are defined, over every set of tasks.
fn assert_no_rule_applies(specs: &[Spec], capacity: Option<i64>) {
    let limit = capacity.unwrap_or(1);
    let members = |set: usize| (0..specs.len()).filter(move |i| set >> i & 1 == 1);
    let est = |set| members(set).map(|i| specs[i][0]).min().unwrap();
    let lct = |set| members(set).map(|i| specs[i][1] + specs[i][2]).max().unwrap();
    let energy = |set| -> i64 { members(set).map(|i| specs[i][2] * specs[i][3]).sum() };
    for set in 1..1 << specs.len() {
        assert!(energy(set) <= limit * (lct(set) - est(set)), "overload in {specs:?}");
        for task in members(!set) {
            let ([first, _, duration, demand], both) = (specs[task], set | 1 << task);
            if energy(both) > limit * (lct(set) - est(both)) {
                for part in (1..=set).filter(|part| part & !set == 0) {
                    let rest = energy(part) - (limit - demand) * (lct(part) - est(part));
                    let is_late = (first - est(part)) * demand >= rest;
                    assert!(rest <= 0 || is_late, "edge finding in {specs:?}");
                }
            }
            if capacity.is_none() && members(set).all(|i| specs[i][1] < first + duration) {
                assert!(first >= est(set) + energy(set), "precedences in {specs:?}");
            }
            if capacity.is_none() && first + energy(both) > lct(set) {
                let follows = members(set).any(|i| first >= specs[i][0] + specs[i][2]);
                assert!(follows, "not-first in {specs:?}");
            }
        }
    }
}

#[test]
fn the_fixpoint_leaves_no_rule_to_apply() {
    let (mut random, mut narrowed) = (Xoshiro256PlusPlus::seed_from_u64(4), 0);
    for round in 0..3000 {
        let capacity = [None, Some(3), Some(4)][round % 3];
        let specs = random_specs(&mut random, capacity);
        if let Some(after) = propagated(&specs, capacity) {
            let mirror = |s: &Spec| [-s[1] - s[2], -s[0] - s[2], s[2], s[3]];
            assert_no_rule_applies(&after, capacity);
            assert_no_rule_applies(&after.iter().map(mirror).collect::<Vec<_>>(), capacity);
            narrowed += usize::from(after != specs);
        }
    }
    assert!(narrowed > 500);
}

#[test]
fn the_largest_numbers_do_not_overflow() {
    const BIG: i64 = IntVar::LIMIT;
    for (count, capacity, solvable) in
        [(3, None, true), (20, None, false), (3, Some(BIG), true), (20, Some(BIG), false)]
    {
        let (model, _) = model(&vec![[-BIG, BIG, BIG, BIG]; count], capacity);
        let found = Solver::new(&model).solve().unwrap().complete().unwrap();
        assert_eq!(found.is_some_and(|s| model.is_solution(&s)), solvable);
    }
    let mut model = Model::new();
    let mut huge = || model.int_var(..) + BIG;
    let tasks: Vec<_> = (0..12).map(|_| (huge(), huge(), huge())).collect();
    let capacity = huge();
    model.post(disjunctive(tasks.iter().map(|t| (t.0, t.1))));
    model.post(cumulative(tasks.clone(), capacity));
    let sizes = tasks.iter().flat_map(|t| [t.1.ge(BIG / 8), t.2.ge(BIG)]);
    let found = Solver::new(&model).assume(sizes).solve().unwrap();
    assert!(model.is_solution(&found.complete().unwrap().unwrap()));
}

#[test]
fn wide_starts_keep_their_schedules_when_time_is_stretched() {
    const STRETCH: i64 = 1000;
    let mut random = Xoshiro256PlusPlus::seed_from_u64(5);
    for _ in 0..150 {
        let specs = random_specs(&mut random, Some(4));
        let stretch = |s: &Spec| [s[0] * STRETCH, s[1] * STRETCH, s[2] * STRETCH, s[3]];
        let wide: Vec<_> = specs.iter().map(stretch).collect();
        let (mut model, starts) = model(&wide, Some(4));
        for (start, spec) in starts.into_iter().zip(&specs) {
            let times = (spec[0]..=spec[1]).map(|time| [time * STRETCH]);
            model.post(crate::table([start], times));
        }
        let solver = Solver::new(&model).options(Options::new().kernel(Kernel::General));
        let expected = schedules(&specs, &mut Vec::new(), 4);
        assert_eq!(solver.count().unwrap().complete(), Ok(expected));
    }
}
