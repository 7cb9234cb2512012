//! One test for every constraint. A constraint's test only states it and an independent predicate.
//!
//! On seeded random domains, with holes, negative values, views and repeated variables, it checks
//! that `holds` and the search agree with brute force. Along random walks it checks that pruning
//! loses no solution, that a fixpoint is one, that the claimed strength is reached, and that
//! backtracking restores everything. A false entailment shows as a solution that is none.
//! Negated, reified and under a condition, it must give the solutions of brute force too.
//! All that is done again with learning on, where each reason must hold at its time and be valid.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::budget::Budget;
use crate::constraints::Statement;
use crate::engine::{Domains, Engine, IntVar, Literal, Op};
use crate::model::Model;
use crate::tuning::Tuning;
use crate::{Constraint, Kernel, Learning, Options, Relation, Solver};

const CASES: u64 = 300;

/// What a constraint's propagators achieve at their fixpoint, if no variable is repeated.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Strength {
    /// Only what every constraint must: non-solutions fail.
    Checked,
    /// Each bound is part of a solution in which the others lie anywhere between their bounds.
    Bounds,
    /// Each value is part of a solution.
    Domain,
}

type Oracle = Box<dyn Fn(&[i64]) -> bool>;

/// One random instance, which the test fills in.
pub struct Case {
    random: Xoshiro256PlusPlus,
    model: Model,
    /// The raw values of each of the model's variables.
    domains: Vec<Vec<i64>>,
    /// The views handed out, each with the range that it was asked to lie in.
    views: Vec<(IntVar, RangeInclusive<i64>)>,
    /// Whether variables may be repeated, and whether some values lie far apart.
    repeats: bool,
    far: bool,
    posted: Option<(Vec<IntVar>, Oracle)>,
}

impl Case {
    pub fn int(&mut self, range: RangeInclusive<i64>) -> i64 {
        self.random.random_range(range)
    }

    /// A view with a few values, mostly between -3 and 4. In some cases others lie far outside.
    pub fn var(&mut self) -> IntVar {
        let far = self.far && self.random.random();
        if far { self.view(-3..=4, true) } else { self.var_in(-3..=4) }
    }

    /// A view with up to five values, all in `range`.
    pub fn var_in(&mut self, range: RangeInclusive<i64>) -> IntVar {
        self.view(range, false)
    }

    pub fn vars(&mut self, count: usize) -> Vec<IntVar> {
        (0..count).map(|_| self.var()).collect()
    }

    pub fn some_vars(&mut self, count: RangeInclusive<i64>) -> Vec<IntVar> {
        let count = self.int(count);
        self.vars(count as usize)
    }

    /// A random literal on `var`, and its meaning.
    pub fn literal(&mut self, var: IntVar) -> (Literal, impl Fn(i64) -> bool + use<>) {
        let (kind, c) = (self.int(0..=3) as usize, self.int(-2..=3));
        let literal = Literal::new(var, [Op::Eq, Op::Ne, Op::Le, Op::Ge][kind], c);
        (literal, move |v| [v == c, v != c, v <= c, v >= c][kind])
    }

    /// States the constraint under test, and what it means for the values of `vars`.
    pub fn post(
        &mut self,
        constraint: impl Constraint,
        vars: &[IntVar],
        oracle: impl Fn(&[i64]) -> bool + 'static,
    ) {
        self.model.post(constraint);
        self.posted = Some((vars.to_vec(), Box::new(oracle)));
    }

    fn view(&mut self, range: RangeInclusive<i64>, far: bool) -> IntVar {
        let (low, high) = (*range.start(), *range.end());
        let earlier: Vec<IntVar> =
            self.views.iter().filter(|view| view.1 == range).map(|view| view.0).collect();
        if self.repeats && !earlier.is_empty() && self.random.random_ratio(1, 3) {
            let var = earlier[self.random.random_range(0..earlier.len())];
            return if self.random.random() { var } else { low + high - var };
        }
        let count = self.int(1..=5);
        let mut values: BTreeSet<i64> = if self.random.random() {
            let first = self.int(low..=(high - count + 1).max(low));
            (first..first + count).filter(|value| *value <= high).collect()
        } else {
            (0..count).map(|_| self.int(low..=high)).collect()
        };
        if far {
            values.extend([self.int(-90..=90), [70, -200, 40_000][self.int(0..=2) as usize]]);
        }
        let (shift, negate): (i64, bool) = (self.int(-2..=2), self.random.random());
        let raw: BTreeSet<i64> =
            values.iter().map(|v| if negate { shift - v } else { v - shift }).collect();
        let var = self.model.int_var_from(raw.iter().copied());
        self.domains.push(raw.into_iter().collect());
        let view = if negate { shift - var } else { var + shift };
        self.views.push((view, range));
        view
    }

    fn is_solution(&self, raw: &[i64]) -> bool {
        let (vars, oracle) = self.posted.as_ref().expect("the test posts a constraint");
        oracle(&vars.iter().map(|var| var.apply(raw[var.index()])).collect::<Vec<_>>())
    }

    fn snapshot(&self, domains: &Domains) -> Vec<Vec<i64>> {
        let values = |var| {
            let values: Vec<i64> = domains.values(var).collect();
            assert_eq!(values.len() as u64, domains.size(var));
            values
        };
        self.model.vars().map(values).collect()
    }

    /// A fresh engine on these domains, at its fixpoint.
    fn engine(&self, domains: &[Vec<i64>], learns: bool) -> Option<Engine> {
        let (mut setup, constraint) = (self.model.setup(), &self.model.statements[0]);
        (setup.learns, setup.tuning) = (learns, &Tuning::SMALL);
        self.model.post_domains(&mut setup).ok()?;
        for (var, values) in self.model.vars().zip(domains) {
            setup.retain(var, |_, value| values.contains(&value)).ok()?;
        }
        setup.begin(&constraint.scope());
        let posted = constraint.post(&mut setup);
        let mut engine = setup.finish().expect("the constraint is not refused");
        posted
            .map_err(Into::into)
            .and_then(|()| engine.propagate(&mut Budget::default()))
            .ok()
            .map(|()| engine)
    }

    /// Checks one propagation, from the domains `before` to those `after`, or to a failure.
    fn verify(
        &self,
        strength: Strength,
        all: &[Vec<i64>],
        before: &[Vec<i64>],
        after: Option<&[Vec<i64>]>,
    ) {
        let within =
            |raw: &[i64], domains: &[Vec<i64>]| raw.iter().zip(domains).all(|(v, d)| d.contains(v));
        let solutions: Vec<_> = all.iter().filter(|raw| within(raw, before)).collect();
        let kept = solutions.iter().all(|raw| after.is_some_and(|after| within(raw, after)));
        assert!(kept, "a solution was lost from {before:?} to {after:?}");
        let Some(after) = after else { return };
        if after.iter().all(|values| values.len() == 1) {
            assert!(!solutions.is_empty(), "{after:?} is no solution");
        }
        let vars = self.model.statements[0].scope();
        if vars.iter().map(|var| var.index()).collect::<BTreeSet<_>>().len() < vars.len() {
            return;
        }
        let ranges: Vec<Vec<i64>> =
            after.iter().map(|d| (d[0]..=d[d.len() - 1]).take(50).collect()).collect();
        for (index, values) in after.iter().enumerate() {
            if strength == Strength::Domain {
                let supported = values.iter().all(|&v| solutions.iter().any(|raw| raw[index] == v));
                assert!(supported, "{after:?} is not domain consistent");
            } else if strength == Strength::Bounds && !self.far {
                for bound in [values[0], values[values.len() - 1]] {
                    let mut ranges = ranges.clone();
                    ranges[index] = vec![bound];
                    assert!(
                        assignments(&ranges).any(|raw| self.is_solution(&raw)),
                        "{after:?} is not bounds consistent"
                    );
                }
            }
        }
        if strength != Strength::Checked {
            let again = self.engine(after, false).map(|engine| self.snapshot(&engine.context));
            assert_eq!(again.as_deref(), Some(after), "the fixpoint is not one");
        }
    }

    /// Checks that no solution breaks a reason. One that names the engine's own variables is checked by
    /// the searches instead.
    fn audit(&self, engine: &Engine, has_failed: bool, all: &[Vec<i64>]) {
        for (premises, conclusion) in engine.inferences(has_failed) {
            let nogood: Vec<_> = premises.iter().copied().chain(conclusion.map(|it| !it)).collect();
            let holds = |raw: &[i64], it: &Literal| {
                raw.get(it.var.index()).is_some_and(|&raw| it.accepts(it.var.apply(raw)))
            };
            let broken = all.iter().find(|raw| nogood.iter().all(|literal| holds(raw, literal)));
            assert_eq!(broken, None, "{premises:?} do not imply {conclusion:?}");
        }
    }

    /// Checks that equal residues over equal domains leave the same solutions, and that an entailed constraint leaves all.
    fn check_residues(&mut self) {
        let Some(mut engine) = self.engine(&self.domains, false) else { return };
        let (mut seen, constraint) = (BTreeMap::new(), self.model.statements[0].clone());
        let is_chosen: Vec<bool> = self.domains.iter().map(|_| self.random.random()).collect();
        for _ in 0..8 {
            engine.context.backtrack(0);
            engine.context.push_level();
            let mut is_open = true;
            for var in self.model.vars().filter(|var| is_chosen[var.index()]) {
                let value =
                    engine.context.nth(var, self.random.random_range(0..engine.context.size(var)));
                is_open = is_open
                    && engine.context.fix(var, value).is_ok()
                    && engine.propagate(&mut Budget::default()).is_ok();
            }
            let (mut domains, mut residue) = (self.snapshot(&engine.context), Vec::new());
            if !is_open || domains.iter().all(|values| values.len() == 1) {
                continue;
            }
            let truths: Vec<bool> =
                assignments(&domains).map(|raw| self.is_solution(&raw)).collect();
            let is_live = constraint.residue(&engine.context, &mut residue);
            assert!(is_live || !truths.contains(&false), "{domains:?} do not entail it");
            domains.iter_mut().filter(|values| values.len() == 1).for_each(Vec::clear);
            let earlier = seen.entry((is_live, residue, domains)).or_insert(truths.clone());
            assert_eq!(*earlier, truths, "equal residues leave different solutions");
        }
    }

    /// Checks the constraint where a new variable says whether it holds, whether it must, and whether it must not.
    fn check_nested(&self, seed: u64) {
        let mut model = self.model.clone();
        let relation = Relation::from(Statement::clone(&model.statements.remove(0)));
        let switch = model.bool_var();
        let (nested, allows): (Relation, fn(bool, bool) -> bool) = match seed % 3 {
            0 => (relation.iff(switch), |holds, is_on| holds == is_on),
            1 => (relation.only_if(switch), |holds, is_on| holds || !is_on),
            _ => (!relation | !switch, |holds, is_on| !holds || !is_on),
        };
        model.post(nested);
        let domains = [&self.domains[..], &[vec![0, 1]]].concat();
        let is_solution = |raw: &Vec<i64>| allows(self.is_solution(raw), raw[switch.index()] == 1);
        let all: Vec<_> = assignments(&domains).filter(is_solution).collect();
        for learning in [Learning::Off, Learning::On] {
            let solver = Solver::new(&model).options(Options::small().learning(learning));
            let mut listed: Vec<_> =
                solver.solutions().unwrap().map(|solution| solution.values).collect();
            listed.sort();
            assert_eq!(listed, all, "{}", model.statements[0]);
        }
    }

    fn walk(&mut self, strength: Strength, learns: bool, all: &[Vec<i64>]) {
        let engine = self.engine(&self.domains, learns);
        let root = engine.as_ref().map(|engine| self.snapshot(&engine.context));
        self.verify(strength, all, &self.domains, root.as_deref());
        let (Some(mut engine), Some(root)) = (engine, root) else {
            return;
        };
        let mut path = vec![root];
        for _ in 0..12 * self.domains.len().min(2) {
            engine.context.push_level();
            let mut applied = Ok(());
            for _ in 0..self.int(1..=2) {
                let index = self.random.random_range(0..self.domains.len());
                let (var, op) = (
                    self.model.var(index),
                    [Op::Eq, Op::Ne, Op::Ne, Op::Le, Op::Ge][self.int(0..=4) as usize],
                );
                let value =
                    engine.context.nth(var, self.random.random_range(0..engine.context.size(var)));
                if !engine.context.is_fixed(var) {
                    applied = applied.and(engine.context.enforce(Literal::new(var, op, value)));
                }
            }
            let before = self.snapshot(&engine.context);
            let after = applied.ok().and_then(|()| engine.propagate(&mut Budget::default()).ok());
            if learns && applied.is_ok() {
                self.audit(&engine, after.is_none(), all);
            }
            let after = after.map(|()| self.snapshot(&engine.context));
            self.verify(strength, all, &before, after.as_deref());
            match after {
                Some(after) if self.random.random_ratio(3, 4) => path.push(after),
                _ => {
                    path.truncate(self.random.random_range(1..=path.len()));
                    engine.context.backtrack(path.len() - 1);
                    assert_eq!(
                        Some(&self.snapshot(&engine.context)),
                        path.last(),
                        "backtracking restores the domains"
                    );
                }
            }
        }
    }
}

/// Every choice of one value from each domain, in lexicographic order.
fn assignments(domains: &[Vec<i64>]) -> impl Iterator<Item = Vec<i64>> + '_ {
    (0..domains.iter().map(Vec::len).product()).map(move |mut rank: usize| {
        let mut raw = vec![0; domains.len()];
        for (value, values) in raw.iter_mut().zip(domains).rev() {
            (*value, rank) = (values[rank % values.len()], rank / values.len());
        }
        raw
    })
}

/// Tests the constraint that `build` posts, on many cases.
pub fn check(strength: Strength, build: impl Fn(&mut Case)) {
    let mut satisfiable = 0;
    for seed in 0..CASES {
        let mut case = Case {
            random: Xoshiro256PlusPlus::seed_from_u64(seed),
            model: Model::new(),
            domains: Vec::new(),
            views: Vec::new(),
            repeats: seed % 3 == 0,
            far: seed % 5 == 0,
            posted: None,
        };
        build(&mut case);
        // Shown only if the test fails, and then the last line is the case at fault.
        println!("seed {seed}: {:?} on {:?}", &case.model.statements[0].scope()[..], case.domains);
        let mut all = Vec::new();
        for raw in assignments(&case.domains) {
            let is_solution = case.is_solution(&raw);
            assert_eq!(case.model.accepts(&raw), is_solution, "`holds` is wrong on {raw:?}");
            all.extend(is_solution.then_some(raw));
        }
        let solver = Solver::new(&case.model).options(Options::small().kernel(Kernel::General));
        let listed: Vec<_> = solver.solutions().unwrap().map(|solution| solution.values).collect();
        assert_eq!(listed, all);
        assert_eq!(solver.count().unwrap().complete(), Ok(all.len() as u128));
        let learner = solver.options(Options::small().learning(Learning::On));
        let mut listed: Vec<_> = learner.solutions().unwrap().map(|it| it.values).collect();
        listed.sort();
        assert_eq!(listed, all, "with learning");
        if seed % 4 == 0 {
            case.check_nested(seed / 4);
        }
        case.check_residues();
        case.walk(strength, false, &all);
        (0..3).for_each(|_| case.walk(Strength::Checked, true, &all));
        satisfiable += u64::from(!all.is_empty());
    }
    assert!(satisfiable >= CASES / 20, "too few cases have a solution to test much");
}
