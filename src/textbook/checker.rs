//! Testing assignments by what the constraints mean, as textbooks do, without their propagators.
//!
//! An all-different is taken pair by pair, and any other constraint is tested once all its variables have values. A model's
//! auxiliary variables are *dependents*: one takes its value as soon as a constraint leaves it just one. So `|x - y| ≠ 2`
//! is a constraint on `x` and `y`, however it was flattened.

use std::sync::Arc;

use smallvec::SmallVec;

use crate::constraints::{Body, Statement, Values};
use crate::engine::{Domains, IntVar, Op};
use crate::model::Model;

/// A variable with more values than this is a dependent too, as they cannot all be tried.
pub(crate) const MAX_TRIED: u64 = 1 << 12;
/// The most values read to find a least constraining one, as limits are not checked meanwhile.
const MAX_RATING: usize = 1 << 26;

/// The constraint that an assignment breaks, and for an all-different, the other variable.
#[derive(Clone, Copy)]
pub(crate) struct Clash(pub usize, pub Option<usize>);

pub(crate) struct Checker {
    pub constraints: Vec<Arc<Statement>>,
    pub scopes: Vec<Vec<IntVar>>,
    pub is_pairwise: Vec<bool>,
    /// By variable.
    uses: Vec<Vec<usize>>,
    pub is_dependent: Vec<bool>,
    pub values: Vec<Option<i64>>,
    /// The variables that have values, in order.
    pub assigned: Vec<usize>,
    /// The values read since it was last taken.
    pub cost: usize,
}

impl Checker {
    pub fn new(model: &Model, root: &Domains) -> Self {
        let (constraints, count) = (model.statements.clone(), model.vars().len());
        let scopes: Vec<Vec<IntVar>> =
            constraints.iter().map(|statement| statement.scope().to_vec()).collect();
        let mut uses = vec![Vec::new(); count];
        for (at, scope) in scopes.iter().enumerate() {
            scope.iter().for_each(|var| uses[var.index()].push(at));
        }
        uses.iter_mut().for_each(Vec::dedup);
        let searched = model.branchings.iter().flat_map(|step| step.vars.clone()).collect();
        let own =
            model.projection.clone().or(Some(searched).filter(|vars: &Vec<_>| !vars.is_empty()));
        let mut is_dependent = vec![own.is_some(); count];
        own.iter().flatten().for_each(|var| is_dependent[var.index()] = false);
        for var in model.vars() {
            let is_dependent = &mut is_dependent[var.index()];
            *is_dependent |= var.index() >= model.first_auxiliary;
            *is_dependent = *is_dependent && !root.is_fixed(var) || root.size(var) > MAX_TRIED;
        }
        let is_pairwise =
            constraints.iter().map(|statement| statement.as_all_different().is_some()).collect();
        Self {
            constraints,
            scopes,
            is_pairwise,
            uses,
            is_dependent,
            values: vec![None; count],
            assigned: Vec::new(),
            cost: 0,
        }
    }

    /// Takes the variables that are fixed as assigned, and no others.
    pub fn adopt(&mut self, domains: &Domains) {
        self.undo(0);
        for index in 0..self.values.len() {
            domains
                .value(IntVar::new(0, index))
                .into_iter()
                .for_each(|value| self.set(index, value));
        }
        self.cost += self.values.len();
    }

    /// Takes back all but the first so many values.
    pub fn undo(&mut self, len: usize) {
        self.assigned.drain(len..).for_each(|index| self.values[index] = None);
    }

    /// Gives a variable a value, without a test.
    pub fn set(&mut self, index: usize, value: i64) {
        self.values[index] = Some(value);
        self.assigned.push(index);
    }

    /// Gives a variable a value, and its dependents theirs, and tests them. It undoes nothing.
    pub fn assign(&mut self, index: usize, value: i64, domains: &Domains) -> Result<(), Clash> {
        let first = self.assigned.len();
        self.set(index, value);
        self.test_from(first, domains)
    }

    /// Tests the values from the `next`th on.
    pub fn test_from(&mut self, mut next: usize, domains: &Domains) -> Result<(), Clash> {
        while let Some(&index) = self.assigned.get(next) {
            (0..self.uses[index].len())
                .try_for_each(|at| self.test(self.uses[index][at], Some(index), domains))?;
            next += 1;
        }
        Ok(())
    }

    /// Whether a value could be assigned, and `then` would hold.
    pub fn allows(
        &mut self,
        index: usize,
        value: i64,
        domains: &Domains,
        then: impl FnOnce(&mut Self) -> bool,
    ) -> bool {
        let len = self.assigned.len();
        let holds = self.assign(index, value, domains).is_ok() && then(self);
        self.undo(len);
        holds
    }

    /// Tests a constraint, now that the variable at `last` has its value.
    pub fn test(&mut self, at: usize, last: Option<usize>, domains: &Domains) -> Result<(), Clash> {
        let (constraint, values) = (&*self.constraints[at], &self.values);
        let (vars, value) =
            (&self.scopes[at], |var: &IntVar| values[var.index()].map(|raw| var.apply(raw)));
        self.cost += 4 + vars.len();
        let mut open = vars.iter().filter(|var| value(var).is_none()).map(|var| var.base());
        let first = open.next();
        if self.is_pairwise[at] {
            let mut own = vars.iter().enumerate().filter(|(_, var)| Some(var.index()) == last);
            let rival = |(place, own)| {
                vars.iter().enumerate().find(|&(at, var)| at != place && value(var) == value(own))
            };
            return own
                .find_map(rival)
                .map_or(Ok(()), |(_, rival)| Err(Clash(at, Some(rival.index()))));
        }
        // The values, with this raw one for the variable that has none.
        let with = |raw: i64| move |var: IntVar| value(&var).unwrap_or(var.apply(raw));
        let Some(var) = first else {
            return if constraint.holds(&with(0)) { Ok(()) } else { Err(Clash(at, None)) };
        };
        if !self.is_dependent[var.index()] || open.any(|other| other != var) {
            return Ok(());
        }
        let holds = |&raw: &i64| domains.contains(var, raw) && constraint.holds(&with(raw));
        let left: SmallVec<[i64; 2]> = match solve(constraint, var, &with(domains.min(var))) {
            Some(raw) => raw.into_iter().filter(holds).collect(),
            None if domains.size(var) > MAX_TRIED => return Ok(()),
            None => {
                self.cost += vars.len() * domains.size(var) as usize;
                domains.values(var).filter(holds).take(2).collect()
            }
        };
        match left[..] {
            [] => return Err(Clash(at, None)),
            [only] => self.set(var.index(), only),
            _ => {}
        }
        Ok(())
    }

    /// The variables without a value that share a constraint with one, directly or through dependents. In order.
    pub fn neighbours(&mut self, index: usize) -> Vec<usize> {
        let (mut seen, mut open) = (rustc_hash::FxHashSet::from_iter([index]), vec![index]);
        while let Some(from) = open.pop() {
            for var in self.uses[from].iter().flat_map(|&at| &self.scopes[at]) {
                self.cost += 4;
                if seen.insert(var.index()) && self.is_dependent[var.index()] {
                    open.push(var.index());
                }
            }
        }
        let is_open = |&other: &usize| {
            other != index && !self.is_dependent[other] && self.values[other].is_none()
        };
        let mut neighbours: Vec<usize> = seen.into_iter().filter(is_open).collect();
        neighbours.sort_unstable();
        neighbours
    }

    /// The value of `var` that leaves its neighbours the most, of those that there is time to rate.
    pub fn least_constraining(&mut self, var: IntVar, domains: &Domains) -> i64 {
        if domains.size(var) > MAX_TRIED {
            return domains.min(var);
        }
        let (neighbours, end) = (self.neighbours(var.index()), self.cost + MAX_RATING);
        let left = |value: i64| {
            let mut count = 0;
            self.allows(var.index(), var.unapply(value), domains, |checker| {
                let pairs = neighbours.iter().flat_map(|&index| {
                    domains.values(IntVar::new(0, index)).map(move |raw| (index, raw))
                });
                let fits = pairs.map_while(|(index, raw)| {
                    (checker.cost < end).then(|| checker.allows(index, raw, domains, |_| true))
                });
                count = 1 + fits.filter(|&fits| fits).count();
                true
            });
            (self.cost < end).then_some((std::cmp::Reverse(count), value))
        };
        domains.values(var).map_while(left).min().map_or(domains.min(var), |(_, value)| value)
    }
}

/// The only value that `var` could take, given the others, if an equation or a function tells.
fn solve(statement: &Statement, var: IntVar, value: Values<'_>) -> Option<Option<i64>> {
    let body = statement.unconditional().filter(|body| body.scope().names_once(var))?;
    let is_own = |view: IntVar| view.index() == var.index();
    let (view, only) = match body {
        Body::Linear(equation) if equation.op == Op::Eq => {
            let &(factor, view) =
                equation.terms.iter().find(|&&(factor, view)| factor != 0 && is_own(view))?;
            let others = equation.terms.iter().filter(|&&(_, other)| !is_own(other));
            let rest: i128 =
                others.map(|&(factor, other)| i128::from(factor) * i128::from(value(other))).sum();
            (view, (-(rest + equation.constant) / i128::from(factor)).try_into().ok())
        }
        _ => (body.result().filter(|&result| is_own(result))?, body.compute(value)),
    };
    Some(
        only.filter(|only| only.unsigned_abs() <= 2 * IntVar::LIMIT as u64)
            .map(|only| view.unapply(only)),
    )
}
