use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::*;
use crate::budget::Budget;
use crate::constraints::harness::{Case, Strength, check};
use crate::{Constraint, Kernel, Learning, Model, Options, Solver};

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

/// A task's start, duration and demand, and whether it is present.
type Placed = ([i64; 3], bool);
type Reader = Box<dyn Fn(&[i64]) -> Vec<Placed>>;

/// Up to `most` tasks with their demands, their variables, and a reader of those variables' values.
/// The more tasks there are, the less each varies.
fn optional_tasks(
    case: &mut Case,
    most: i64,
    has_demands: bool,
) -> (Vec<(Task, IntVar)>, Vec<IntVar>, Reader) {
    let count = case.int(1..=most);
    let (mut tasks, mut vars, mut tests) = (Vec::new(), Vec::<IntVar>::new(), Vec::new());
    for _ in 0..count {
        let [duration, demand] = [true, has_demands].map(|varies| {
            let (low, more) = (case.int(1..=3), case.int(0..=count) / count);
            let range = if count < 3 { -1..=2 } else { low - more..=low };
            case.var_in(if varies { range } else { 1..=1 })
        });
        let start = match case.int(0..=7) {
            0 if !vars.is_empty() => vars[0],
            _ if count < 4 => case.var(),
            first => case.var_in(first / 2..=first / 2 + 2),
        };
        let flag = if case.int(0..=7) == 0 { start } else { case.var_in(0..=1) };
        let (literal, test) = case.literal(flag);
        let kind = case.int(0..=4) as usize;
        let task = match kind {
            0 => Task::new(start, duration),
            1 => Task::optional(start, duration, literal),
            _ => Task::optional(start, duration, flag),
        };
        tests.push(move |value| [true, test(value), value >= 1][kind.min(2)]);
        tasks.push((task, demand));
        vars.extend([start, duration, demand, flag]);
    }
    let read = move |values: &[i64]| {
        values.chunks(4).zip(&tests).map(|(v, test)| ([v[0], v[1], v[2]], test(v[3]))).collect()
    };
    (tasks, vars, Box::new(read))
}

fn is_valid_if_present(tasks: &[Placed], capacity: i64) -> bool {
    let present: Vec<_> = tasks.iter().filter(|task| task.1).map(|task| task.0).collect();
    is_valid(&present, capacity) && tasks.iter().all(|(t, _)| t[1].min(t[2]).min(capacity) >= 0)
}

#[test]
fn present_tasks_do_not_overlap() {
    check(Strength::Checked, |case| {
        let (tasks, vars, read) = optional_tasks(case, 5, false);
        let constraint = optional_disjunctive(tasks.iter().map(|task| task.0));
        case.post(constraint, &vars, move |v| is_valid_if_present(&read(v), 1));
    });
}

#[test]
fn present_tasks_stay_within_the_capacity() {
    check(Strength::Checked, |case| {
        let (tasks, mut vars, read) = optional_tasks(case, 4, true);
        let capacity = case.var_in(if tasks.len() < 3 { -1..=3 } else { 3..=4 });
        vars.push(capacity);
        case.post(optional_cumulative(tasks, capacity), &vars, move |v| {
            is_valid_if_present(&read(v), v[v.len() - 1])
        });
    });
}

#[test]
fn a_task_equals_its_one_present_option() {
    check(Strength::Checked, |case| {
        let (tasks, vars, read) = optional_tasks(case, 4, false);
        case.post(alternative(tasks[0].0, tasks[1..].iter().map(|it| it.0)), &vars, move |v| {
            let tasks = read(v);
            tasks[1..].iter().filter(|it| it.1).eq(tasks[..1].iter().filter(|it| it.1))
        });
    });
}

#[test]
fn a_task_spans_its_present_parts() {
    check(Strength::Checked, |case| {
        let (tasks, vars, read) = optional_tasks(case, 4, false);
        case.post(span(tasks[0].0, tasks[1..].iter().map(|it| it.0)), &vars, move |v| {
            let tasks = read(v);
            let ends = |tasks: &[Placed]| {
                let present = tasks.iter().filter(|it| it.1).map(|it| it.0);
                (present.clone().map(|t| t[0]).min(), present.map(|t| t[0] + t[1]).max())
            };
            ends(&tasks[..1]) == ends(&tasks[1..])
        });
    });
}

#[test]
fn a_task_without_room_is_absent_before_any_decision() {
    // It meets a fixed task wherever it starts, or overfills the window of two that can move.
    let cases: [&[_]; 2] = [&[(2, 2, 3)], &[(0, 4, 2), (0, 4, 2)]];
    for (others, kind) in cases.into_iter().flat_map(|it| (0..6).map(move |kind| (it, kind))) {
        let mut model = Model::new();
        let (presence, one, three) = (model.bool_var(), model.constant(1), model.constant(3));
        let mut tasks = vec![Task::optional(model.int_var(0..=3), three, presence)];
        for &(first, last, length) in others {
            tasks.push(Task::new(model.int_var(first..=last), model.constant(length)));
        }
        let mut setup = model.setup();
        setup.learns = kind % 2 == 0;
        match kind / 2 {
            0 => optional_disjunctive(tasks).post(&mut setup),
            1 => optional_cumulative(tasks.iter().map(|&it| (it, one)), one).post(&mut setup),
            _ => {
                let demands = [presence, one, one];
                let users =
                    tasks.iter().zip(demands).map(|(it, demand)| (it.start, it.duration, demand));
                cumulative(users, one).post(&mut setup)
            }
        }
        .unwrap();
        let mut engine = setup.finish().unwrap();
        assert!(engine.propagate(&mut Budget::default()).is_ok());
        assert_eq!(engine.context.value(presence), Some(0), "{others:?} {kind}");
    }
}

/// The ways to put each task, a last start and a duration for each machine, on one of two machines.
fn placements(tasks: &[(i64, [i64; 2])], placed: &mut [Vec<[i64; 3]>; 2], capacity: i64) -> usize {
    let Some((&(last, durations), rest)) = tasks.split_first() else { return 1 };
    let mut count = 0;
    for (machine, start) in (0..2).flat_map(|it| (last - 2..=last).map(move |start| (it, start))) {
        placed[machine].push([start, durations[machine], capacity.min(2)]);
        if is_valid(&placed[machine], capacity) {
            count += placements(rest, placed, capacity);
        }
        placed[machine].pop();
    }
    count
}

#[test]
fn tasks_with_a_choice_of_machine_have_as_many_schedules_as_brute_force_finds() {
    let (mut random, mut solvable) = (Xoshiro256PlusPlus::seed_from_u64(6), 0);
    for round in 0..90 {
        let (capacity, latest, least) = [(1, 7, 1), (3, 7, 1), (4, 2, 2)][round % 3];
        let mut spec =
            |_| (random.random_range(0..=latest), [(); 2].map(|()| random.random_range(least..=5)));
        let specs: Vec<_> = (0..6 + round % 3 / 2 * 2).map(&mut spec).collect();
        let (mut model, mut machines) = (Model::new(), [vec![], vec![]]);
        for &(last, durations) in &specs {
            let task = Task::new(model.int_var(last - 2..=last), model.int_var(0..=5));
            let options = durations
                .map(|it| Task::optional(task.start, model.constant(it), model.bool_var()));
            model.post(alternative(task, options));
            machines.iter_mut().zip(options).for_each(|(machine, option)| machine.push(option));
        }
        let (two, limit) = (model.constant(2), model.constant(capacity));
        for tasks in machines {
            match capacity {
                1 => model.post(optional_disjunctive(tasks)),
                _ => model.post(optional_cumulative(tasks.into_iter().map(|it| (it, two)), limit)),
            }
        }
        let expected = placements(&specs, &mut [vec![], vec![]], capacity);
        for learning in [Learning::Off, Learning::On] {
            let solver = Solver::new(&model).options(Options::small().learning(learning));
            assert_eq!(solver.solutions().unwrap().count(), expected, "{specs:?} {learning:?}");
        }
        solvable += usize::from(expected > 0);
    }
    assert!((20..80).contains(&solvable), "{solvable}");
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
        let solver = Solver::new(&model).options(Options::small().kernel(Kernel::General));
        assert_eq!(solver.count().unwrap().complete(), Ok(expected), "{specs:?}");
        solvable += usize::from(expected > 0);
    }
    assert!(solvable > 100);
}

/// The tasks with the bounds that propagation leaves at the root.
fn propagated(specs: &[Spec], capacity: Option<i64>) -> Option<Vec<Spec>> {
    let (model, starts) = model(specs, capacity);
    let mut setup = model.setup();
    model.statements[0].post(&mut setup).ok()?;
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
        let solver = Solver::new(&model).options(Options::small().kernel(Kernel::General));
        let expected = schedules(&specs, &mut Vec::new(), 4);
        assert_eq!(solver.count().unwrap().complete(), Ok(expected));
    }
}
