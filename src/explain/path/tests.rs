use std::collections::BTreeSet;

use rand::Rng;

use crate::explain::samples::{Condition, Sample, VALUES, VARS, assignments};
use crate::*;

type Candidates = Vec<BTreeSet<i64>>;

fn candidates(placed: &[Option<i64>]) -> Candidates {
    let values = |placed: &Option<i64>| {
        (0..VALUES).filter(|&value| placed.is_none_or(|own| own == value)).collect()
    };
    placed.iter().map(values).collect()
}

/// The levels of reasoning, by brute force.
struct Grader<'a> {
    conditions: &'a [Condition],
    /// The solutions of each rule, and of each law.
    units: Vec<Vec<Vec<i64>>>,
}

impl<'a> Grader<'a> {
    fn new(Sample { model, conditions, .. }: &'a Sample) -> Self {
        let rule = |rule| Vec::from_iter(conditions.iter().filter(|own| own.rule == Some(rule)));
        let laws = conditions.iter().filter(|own| own.rule.is_none()).map(|law| vec![law]);
        let solutions = |unit: Vec<&Condition>| {
            assignments().filter(|values| unit.iter().all(|own| (own.holds)(values))).collect()
        };
        Self {
            conditions,
            units: (0..model.rules().len()).map(rule).chain(laws).map(solutions).collect(),
        }
    }

    fn singles(&self, placed: &[Option<i64>]) -> Candidates {
        let mut left = candidates(placed);
        for Condition { scope, is_all_different, holds, .. } in self.conditions {
            let open: Vec<usize> =
                scope.iter().copied().filter(|&var| placed[var].is_none()).collect();
            for &var in &open {
                left[var].retain(|&value| match open.len() {
                    _ if *is_all_different => {
                        scope.iter().all(|&other| placed[other] != Some(value))
                    }
                    1 => holds(&Vec::from_iter(placed.iter().map(|own| own.unwrap_or(value)))),
                    _ => true,
                });
            }
        }
        let mut singles = left.clone();
        for condition in self.conditions.iter().filter(|own| own.is_all_different) {
            for value in 0..VALUES {
                let places = condition.scope.iter().filter(|&&var| left[var].contains(&value));
                if let [&var] = Vec::from_iter(places)[..] {
                    singles[var] = [value].into();
                }
            }
        }
        singles
    }

    fn rules(&self, mut left: Candidates) -> Candidates {
        loop {
            let before = left.clone();
            for unit in &self.units {
                let fits =
                    |values: &&Vec<i64>| (0..VARS).all(|var| left[var].contains(&values[var]));
                let fitting: Vec<_> = unit.iter().filter(fits).collect();
                left = (0..VARS)
                    .map(|var| fitting.iter().map(|values| values[var]).collect())
                    .collect();
            }
            if left == before {
                return left;
            }
        }
    }

    fn suppositions(&self, mut left: Candidates) -> Candidates {
        loop {
            let before = left.clone();
            for (var, value) in
                (0..VARS).flat_map(|var| before[var].iter().map(move |&value| (var, value)))
            {
                let mut supposed = left.clone();
                supposed[var] = [value].into();
                if self.rules(supposed)[var].is_empty() {
                    left[var].remove(&value);
                }
            }
            if left == before {
                return left;
            }
        }
    }

    /// The weakest level that fixes a blank, and the blanks that it fixes unless that is 4.
    fn easiest(&self, placed: &[Option<i64>]) -> (u8, Vec<usize>) {
        for level in 1..4 {
            let left = match level {
                1 => self.singles(placed),
                2 => self.rules(candidates(placed)),
                _ => self.suppositions(candidates(placed)),
            };
            let fixed = (0..VARS).filter(|&var| placed[var].is_none() && left[var].len() == 1);
            if let fixed @ [_, ..] = &Vec::from_iter(fixed)[..] {
                return (level, fixed.to_vec());
            }
        }
        (4, (0..VARS).collect())
    }
}

#[test]
fn each_step_is_forced_by_its_reason_and_is_the_easiest_left() {
    let (mut levels, mut open) = ([0; 5], 0);
    for seed in 0..120 {
        let mut sample = Sample::new(seed, 5 + seed as usize % 6);
        let mut placed: Vec<Option<i64>> = Vec::new();
        for &value in &sample.planted {
            placed.push(sample.random.random_ratio(1, 8).then_some(value));
        }
        // The variable and the value at each position that is no rule.
        let mut facts: Vec<_> =
            (0..VARS).filter_map(|var| Some(Some((var, placed[var]?)))).collect();
        let clues: Vec<_> =
            facts.iter().flatten().map(|&(var, value)| sample.vars[var].eq(value)).collect();
        facts.resize(clues.len() + sample.model.rules().len(), None);
        let path =
            Solver::new(&sample.model).inquiry(&clues).unwrap().path().unwrap().complete().unwrap();

        let grader = Grader::new(&sample);
        for Step { var, value, reason, pattern } in &path.steps {
            let var = var.index();
            let mut left = sample.solutions(|rule| reason.contains(&(clues.len() + rule)));
            left.retain(|values| {
                reason.iter().filter_map(|&at| facts[at]).all(|(var, value)| values[var] == value)
            });
            assert!(left.iter().all(|values| values[var] == *value), "seed {seed}: {reason:?}");
            let (level, fixed) = grader.easiest(&placed);
            assert!(
                pattern.level() == level && fixed.contains(&var),
                "seed {seed}: {pattern:?} for {level}"
            );
            assert_eq!(placed[var].replace(*value), None);
            facts.push(Some((var, *value)));
            levels[level as usize] += 1;
        }
        let mut all = sample.solutions(|_| true);
        all.retain(|values| {
            facts[..clues.len()].iter().flatten().all(|&(var, value)| values[var] == value)
        });
        for var in 0..VARS {
            let is_forced = all.iter().all(|values| values[var] == all[0][var]);
            assert_eq!(placed[var].is_some(), is_forced, "seed {seed}");
        }
        assert_eq!(matches!(path.end, Hint::Finished(_)), all.len() == 1, "seed {seed}");
        assert_eq!(path.end == Hint::Open, all.len() > 1, "seed {seed}");
        open += usize::from(all.len() > 1);
    }
    assert!(levels[1] > 50 && levels[2] > 10 && levels[3] > 10 && open > 10, "{levels:?}, {open}");
}

#[test]
fn pigeons_that_differ_only_in_pairs_take_a_search() {
    let mut model = Model::new();
    let (is_roomy, pigeons) = (model.bool_var(), model.int_vars(5, 0..5));
    for (at, &pigeon) in pigeons.iter().enumerate() {
        model.rule(format!("room for {at}"), pigeon.lt(4).only_if(!is_roomy));
        pigeons[..at].iter().for_each(|&other| model.post(pigeon.ne(other)));
    }
    model.rule("beside the point", pigeons[0].ne(pigeons[1] + 1));
    let path = Solver::new(&model).inquiry(&[]).unwrap().path().unwrap().complete().unwrap();
    let step = Step { var: is_roomy, value: 1, reason: (0..5).collect(), pattern: Pattern::Search };
    assert_eq!((path.grade(), path.steps, path.end), (4, vec![step], Hint::Open));
}

#[test]
fn a_stopped_path_has_true_steps_and_no_end() {
    let sample = (0..)
        .map(|seed| Sample::new(seed, 10))
        .find(|sample| sample.solutions(|_| true).len() == 1)
        .unwrap();
    let mut stops = 0;
    for failures in 1..40 {
        let solver = Solver::new(&sample.model).options(Options::new().failure_limit(failures));
        let outcome = solver.inquiry(&[]).unwrap().path().unwrap();
        let SolvingPath { steps, end } = outcome.so_far();
        assert!(steps.iter().all(|step| sample.planted[step.var.index()] == step.value));
        assert_eq!(*end == Hint::Unknown, !outcome.is_complete());
        stops += usize::from(!outcome.is_complete());
    }
    assert!(stops > 0);
}

/// The value and the level of each step.
fn levels(model: &Model) -> Vec<(i64, u8)> {
    let path = Solver::new(model).inquiry(&[]).unwrap().path().unwrap().complete().unwrap();
    path.steps.iter().map(|step| (step.value, step.pattern.level())).collect()
}

fn among(var: IntVar, values: &[i64]) -> Relation {
    clause(values.iter().map(|&value| var.eq(value)))
}

#[test]
fn levels_do_not_depend_on_the_number_of_values() {
    for top in [60, 100, 1024] {
        let mut model = Model::new();
        let x = model.int_var(1..=top);
        for values in [[1, 10, top], [1, 20, top], [10, 20, top]] {
            model.post(among(x, &values));
        }
        assert_eq!(levels(&model), [(top, 1)]);

        let mut model = Model::new();
        let [x, y] = [(); 2].map(|()| model.int_var(1..=top));
        model.post(table([x, y], [[1, 1], [9, 9], [top, top]]));
        model.post(table([x, y], [[1, top], [9, 9], [top, 5]]));
        assert_eq!(levels(&model), [(9, 2), (9, 1)], "{top}");

        let mut model = Model::new();
        let [x, y] = [(); 2].map(|()| model.int_var(1..=top));
        model.post(Sum::from(x).eq(y));
        model.post((Sum::from(x) + y).eq(top));
        assert_eq!(levels(&model), [(top / 2, 3), (top / 2, 1)], "{top}");
    }
}

#[test]
fn a_wide_variable_is_tried_value_by_value_once_it_is_narrow() {
    let sets = [[1, 500, 9000], [1, 500, 700], [500, 700, 9000]];
    for first in 0..3 {
        let mut model = Model::new();
        let x = model.int_var(1..=9000);
        for at in 0..3 {
            model.post(table([x], sets[(first + at) % 3].map(|value| [value])));
        }
        assert_eq!(levels(&model), [(500, 1)], "{first}");
    }
}
