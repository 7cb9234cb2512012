use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::*;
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
        let tasks: Vec<_> = (0..case.int(0..=3))
            .map(|_| (case.var(), case.var_in(-1..=4)))
            .collect();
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
                let range = if count < 3 {
                    -1..=3
                } else {
                    low..=low + case.int(0..=1)
                };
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
    let task = |s: &Spec| {
        (
            model.int_var(s[0]..=s[1]),
            model.constant(s[2]),
            model.constant(s[3]),
        )
    };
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
        assert_eq!(
            solver.count().unwrap().complete(),
            Ok(expected),
            "{specs:?}"
        );
        solvable += usize::from(expected > 0);
    }
    assert!(solvable > 100);
}
