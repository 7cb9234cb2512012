//! Each strength under the harness, and against plain matching on larger instances.

use std::collections::HashMap;

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::all_different;
use crate::Constraint;
use crate::budget::Budget;
use crate::constraints::harness::{Strength, check};
use crate::engine::Consistency;
use crate::{Kernel, Model, Options, Solver};

fn check_strength(strength: Strength, consistency: Consistency) {
    check(strength, |case| {
        let vars = case.some_vars(0..=5);
        case.post(all_different(&vars).consistency(consistency), &vars, |v| {
            (0..v.len()).all(|i| !v[..i].contains(&v[i]))
        });
    });
}

#[test]
fn value() {
    check_strength(Strength::Checked, Consistency::Value);
}

#[test]
fn bounds() {
    check_strength(Strength::Bounds, Consistency::Bounds);
}

#[test]
fn domain() {
    check_strength(Strength::Domain, Consistency::Domain);
}

/// Kuhn's algorithm.
fn is_matchable(domains: &[Vec<i64>]) -> bool {
    fn place(
        at: usize,
        all: &[Vec<i64>],
        owners: &mut HashMap<i64, usize>,
        seen: &mut [bool],
    ) -> bool {
        !std::mem::replace(&mut seen[at], true)
            && all[at].iter().any(|&value| {
                let owner = owners.get(&value).copied();
                let is_free = owner.is_none_or(|owner| place(owner, all, owners, seen));
                owners.extend(is_free.then_some((value, at)));
                is_free
            })
    }
    let mut owners = HashMap::new();
    (0..domains.len()).all(|at| place(at, domains, &mut owners, &mut vec![false; domains.len()]))
}

/// What a strength leaves of the domains, by its definition.
fn closure(mut domains: Vec<Vec<i64>>, consistency: Consistency) -> Option<Vec<Vec<i64>>> {
    let len = domains.len();
    loop {
        let before = domains.clone();
        let mut relaxed = before.clone();
        if consistency == Consistency::Bounds {
            for values in &mut relaxed {
                *values = (values[0]..=values[values.len() - 1]).take(len).collect();
            }
        }
        for (at, values) in domains.iter_mut().enumerate() {
            values.retain(|&value| {
                let is_inner = before[at][0] < value && Some(&value) < before[at].last();
                if consistency == Consistency::Bounds && is_inner {
                    return !before.iter().any(|other| *other == [value]);
                }
                let own = std::mem::replace(&mut relaxed[at], vec![value]);
                let is_supported = is_matchable(&relaxed);
                relaxed[at] = own;
                is_supported
            });
        }
        if domains.iter().any(Vec::is_empty) {
            return None;
        } else if domains == before {
            return Some(domains);
        }
    }
}

#[test]
fn larger_instances_are_pruned_as_defined() {
    let mut pruned = 0;
    for seed in 0..120 {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let consistency = [Consistency::Bounds, Consistency::Domain][seed as usize % 2];
        let gap = [0, 50, 1 << 40][seed as usize % 3];
        let mut model = Model::new();
        let vars: Vec<_> = (0..12)
            .map(|at| {
                let values = (0..random.random_range(2..6))
                    .map(|_| at + random.random_range(-2..=2))
                    .map(|value| if value > 1 { value + gap } else { value });
                model.int_var_from(values)
            })
            .collect();
        let read = |domains: &crate::Domains| -> Vec<Vec<i64>> {
            vars.iter().map(|&var| domains.values(var).collect()).collect()
        };
        let mut setup = model.setup();
        model.post_domains(&mut setup).unwrap();
        let mut before = read(&setup);
        let posted = all_different(&vars).consistency(consistency).post(&mut setup);
        let mut engine = setup.finish().unwrap();
        for step in 0..8 {
            let result =
                posted.map_err(Into::into).and_then(|()| engine.propagate(&mut Budget::default()));
            let after = result.ok().map(|()| read(&engine.context));
            pruned += usize::from(after.as_ref().is_some_and(|after| *after != before));
            assert_eq!(after, closure(before, consistency), "seed {seed}");
            if after.is_none() && step == 0 {
                break;
            } else if after.is_none() || step == 4 {
                engine.context.backtrack(0);
            }
            engine.context.push_level();
            for _ in 0..3 {
                let var = vars[random.random_range(0..vars.len())];
                let rank = random.random_range(0..engine.context.size(var));
                if !engine.context.is_fixed(var) {
                    let value = engine.context.nth(var, rank);
                    engine.context.remove(var, value).unwrap();
                }
            }
            before = read(&engine.context);
        }
    }
    assert!(pruned > 200, "{pruned}");
}

#[test]
fn nearly_full_domains_and_a_narrow_one_are_pruned_as_defined() {
    let mut pruned = 0;
    for seed in 0..1000 {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let (len, mut model) = (random.random_range(4..7), Model::new());
        let narrow = random.random_range(0..len);
        let domain = |at| {
            let (gone, end) = (random.random_range(0..4), if at == narrow { 3 } else { len });
            Vec::from_iter((0..end).filter(|&it| it != gone).map(|it| 100 * it))
        };
        let before: Vec<Vec<i64>> = (0..len).map(domain).collect();
        let vars = Vec::from_iter(before.iter().map(|it| model.int_var_from(it.clone())));
        let mut setup = model.setup();
        model.post_domains(&mut setup).unwrap();
        all_different(&vars).consistency(Consistency::Domain).post(&mut setup).unwrap();
        let mut engine = setup.finish().unwrap();
        let after = (engine.propagate(&mut Budget::default()).ok())
            .map(|()| Vec::from_iter(vars.iter().map(|&var| engine.context.values(var).collect())));
        pruned += usize::from(after.as_ref() != Some(&before));
        assert_eq!(after, closure(before, Consistency::Domain), "seed {seed}");
    }
    assert!(pruned > 5, "{pruned}");
}

#[test]
fn a_hall_set_is_cut_from_an_unbounded_domain() {
    for consistency in [Consistency::Bounds, Consistency::Domain] {
        for len in [3, 63, 64, 65, 300] {
            let mut model = Model::new();
            let mut vars = model.int_vars(len, 0..len as i64);
            let (above, below) = (model.int_var(0..), model.int_var(..len as i64));
            vars.extend([above, below]);
            let mut setup = model.setup();
            setup.all_different = Some(consistency);
            all_different(&vars).post(&mut setup).unwrap();
            let mut engine = setup.finish().unwrap();
            engine.propagate(&mut Budget::default()).unwrap();
            assert_eq!(engine.context.min(above), len as i64);
            assert_eq!(engine.context.max(below), -1);
        }
    }
}

#[test]
fn the_same_view_twice_fails_at_once() {
    let mut model = Model::new();
    let (x, y) = (model.int_var(..), model.int_var(..));
    model.post(all_different([x + 1, y, x + 1]));
    let solver = Solver::new(&model).options(Options::new().kernel(Kernel::General));
    assert_eq!(solver.count().unwrap().complete(), Ok(0));
}
