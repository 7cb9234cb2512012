//! A constraint, its propagator and a heuristic, all defined outside the library.

use std::collections::HashSet;

use ferz::{
    Constraint, Context, Domains, Event, Fail, Heuristic, IntVar, Kernel, Learning, Literal, Model,
    Options, Priority, Propagator, Reversible, Setup, Solver, Status, Sum, all_different,
    predicate,
};

/// At most `most` of the variables are odd.
struct FewOdd {
    vars: Vec<IntVar>,
    most: i64,
}

impl Constraint for FewOdd {
    fn vars(&self) -> &[IntVar] {
        &self.vars
    }

    fn holds(&self, values: &[i64]) -> bool {
        values.iter().map(|value| value & 1).sum::<i64>() <= self.most
    }

    fn post(&self, setup: &mut Setup) -> Result<(), Fail> {
        let propagator = FewOddPropagator {
            vars: self.vars.iter().map(|&var| (var, setup.reversible(0))).collect(),
            allowance: setup.reversible(self.most),
        };
        setup.add(propagator, Priority::Medium).on(Event::Fixed, &self.vars);
        Ok(())
    }
}

struct FewOddPropagator {
    /// Each variable, and whether it is counted yet.
    vars: Vec<(IntVar, Reversible)>,
    allowance: Reversible,
}

impl Propagator for FewOddPropagator {
    fn propagate(&mut self, context: &mut Context) -> Result<Status, Fail> {
        for &(var, counted) in &self.vars {
            if let (Some(value), 0) = (context.value(var), context.get(counted)) {
                context.set(counted, 1);
                context.set(self.allowance, context.get(self.allowance) - (value & 1));
            }
        }
        match context.get(self.allowance) {
            ..0 => return Err(Fail),
            0 => {}
            _ => return Ok(Status::Fixpoint),
        }
        for &(var, counted) in &self.vars {
            if context.get(counted) == 0 {
                let odd: Vec<_> = context.values(var).filter(|value| value & 1 == 1).collect();
                odd.into_iter().try_for_each(|value| context.remove(var, value))?;
            }
        }
        Ok(Status::Entailed)
    }
}

/// The last unfixed variable, at its largest value.
struct Backwards;

impl Heuristic for Backwards {
    fn decide(&self, vars: &[IntVar], domains: &Domains) -> Option<Literal> {
        let &var = vars.iter().rfind(|&&var| !domains.is_fixed(var))?;
        Some(var.eq(domains.max(var)))
    }
}

#[test]
fn an_outside_propagator_and_heuristic_drive_the_search() {
    let mut model = Model::new();
    let vars = model.int_vars(4, 0..4);
    model.post(FewOdd { vars: vars.clone(), most: 1 });

    let digits = |number: i64| (0..4).map(|place| number >> (2 * place) & 3).collect::<Vec<_>>();
    let few_odd = |values: &Vec<i64>| values.iter().filter(|&value| value % 2 == 1).count() <= 1;
    let expected: Vec<_> = (0..256).rev().map(digits).filter(few_odd).collect();

    let solver = Solver::new(&model).options(Options::new().heuristic(Backwards));
    let mut solutions = solver.solutions().unwrap();
    let listed: Vec<_> = solutions.by_ref().map(|solution| solution.values(&vars)).collect();
    assert_eq!(listed, expected);
    assert_eq!(solutions.stats().failures, 0, "the propagator prunes every dead end");

    let count = Solver::new(&model).options(Options::new().threads(2)).count().unwrap();
    assert_eq!(count.complete().unwrap(), expected.len() as u128);
}

/// `y` is at most 1,000, or at least 1,000 times `x`. It watches nothing but `x`, and gives no reasons.
#[derive(Clone)]
struct Gap([IntVar; 2]);

impl Constraint for Gap {
    fn vars(&self) -> &[IntVar] {
        &self.0
    }

    fn holds(&self, values: &[i64]) -> bool {
        values[1] <= 1000 || values[1] >= 1000 * values[0]
    }

    fn post(&self, setup: &mut Setup) -> Result<(), Fail> {
        setup.add(self.clone(), Priority::Fast).on(Event::Min, [self.0[0]]);
        Ok(())
    }
}

impl Propagator for Gap {
    fn propagate(&mut self, context: &mut Context) -> Result<Status, Fail> {
        let [x, y] = self.0;
        context.remove_range(y, 1001, 1000 * context.min(x) - 1)?;
        Ok(Status::Again)
    }
}

#[test]
fn propagators_without_reasons_work_while_learning() {
    let mut model = Model::new();
    let (xs, ys) = (model.int_vars(5, 1..=6), model.int_vars(5, 0..=6000));
    model.post(FewOdd { vars: xs.clone(), most: 2 });
    model.post(all_different(&xs));
    for (&x, &y) in xs.iter().zip(&ys) {
        model.post(Gap([x, y]));
        model.post(y.ge(300 * x));
    }
    model.post(ys.iter().sum::<Sum>().le(14_000));
    model.project(&xs);
    // All three even values, and two odd ones. Up to 3, a value needs 300 times itself, then 1,000 times.
    let need = |x: i64| if x <= 3 { 300 * x } else { 1000 * x };
    let fits =
        |odd: &&[i64; 2]| [2, 4, 6].iter().chain(*odd).map(|&x| need(x)).sum::<i64>() <= 14_000;
    let expected = 120 * [[1, 3], [1, 5], [3, 5]].iter().filter(fits).count() as u128;
    let outcome =
        Solver::new(&model).options(Options::new().learning(Learning::On)).count().unwrap();
    assert!(outcome.stats().nogoods > 0);
    assert_eq!(outcome.complete(), Ok(expected));
}

/// An all-different that prunes only when one variable is left, and may keep quiet about what it is.
struct Distinct {
    vars: Vec<IntVar>,
    tells: bool,
}

fn are_distinct(values: &[i64]) -> bool {
    values.iter().collect::<HashSet<_>>().len() == values.len()
}

impl Constraint for Distinct {
    fn vars(&self) -> &[IntVar] {
        &self.vars
    }

    fn holds(&self, values: &[i64]) -> bool {
        are_distinct(values)
    }

    fn is_all_different(&self) -> bool {
        self.tells
    }

    fn post(&self, setup: &mut Setup) -> Result<(), Fail> {
        predicate(&self.vars, are_distinct).post(setup)
    }
}

fn queens(size: i64, tells: bool) -> (Model, Vec<IntVar>) {
    let mut model = Model::new();
    let columns = model.int_vars(size as usize, 0..size);
    for slope in -1..=1 {
        let vars = columns.iter().zip(0..).map(|(&var, row)| var + slope * row).collect();
        model.post(Distinct { vars, tells });
    }
    (model, columns)
}

#[test]
fn an_outside_all_different_gets_the_packed_kernel() {
    let outcome = Solver::new(&queens(8, true).0).count().unwrap();
    assert_eq!(outcome.stats().kernel, Kernel::Packed);
    assert_eq!(outcome.complete(), Ok(92));

    let packed = Options::new().kernel(Kernel::Packed);
    assert!(Solver::new(&queens(8, false).0).options(packed).count().is_err());
}

#[test]
fn an_outside_all_different_gets_the_local_kernel() {
    let (model, columns) = queens(200, true);
    let outcome = Solver::new(&model).solve().unwrap();
    assert_eq!(outcome.stats().kernel, Kernel::Local);
    let columns = outcome.complete().unwrap().unwrap().values(&columns);
    for (row, other) in (0..200).flat_map(|row| (0..row).map(move |other| (row, other))) {
        assert!(![0, (row - other) as u64].contains(&columns[row].abs_diff(columns[other])));
    }
}

#[test]
fn local_search_avoids_a_fixed_value_that_an_outside_all_different_has_not_removed() {
    let mut model = Model::new();
    let (mut vars, total) = (model.int_vars(4, 0..8), model.int_var(0..32));
    model.post(vars.iter().sum::<Sum>().eq(total));
    model.minimize(total);
    vars.push(model.constant(1));
    model.post(Distinct { vars, tells: true });
    let solver = Solver::new(&model).options(Options::new().kernel(Kernel::Local));
    let least = 2 + 3 + 4;
    let mut totals = solver.solutions().unwrap().map(|solution| solution.value(total));
    assert_eq!(totals.find(|&total| total <= least), Some(least));
}
