//! Which values of a model's variables cannot be taken together.

use smallvec::SmallVec;

use crate::constraints::Statement;
use crate::engine::{Domains, IntVar};
use crate::lists::Lists;
use crate::model::Model;

/// The most values of a variable. They are the bits of a mask.
pub(super) const MAX_VALUES: usize = 32;

/// The index of an unfixed variable, and one of its values.
pub(super) type Pair = (usize, i64);

pub(super) enum Clash<'a> {
    /// No solution holds all of these: none, one or two pairs.
    Together(&'a [Pair]),
    /// A solution holds at most one of these.
    AtMostOne(&'a [Pair]),
    ExactlyOne(&'a [Pair]),
}

/// By variable, the values that it may take, in increasing order. None is without.
pub(super) struct Candidates(Lists<i64>);

impl Candidates {
    /// The values in `domains`, unless a variable has too many.
    pub fn within(model: &Model, domains: &Domains) -> Result<Self, String> {
        let mut values = Lists::default();
        for var in model.vars() {
            let size = domains.size(var);
            if size > MAX_VALUES as u64 {
                return Err(format!(
                    "it has a variable with {size} values, and the limit is {MAX_VALUES}"
                ));
            }
            values.push(domains.values(var));
        }
        Ok(Self(values))
    }

    pub fn of(&self, index: usize) -> &[i64] {
        self.0.get(index as u32)
    }

    pub fn pairs(&self, index: usize) -> impl Iterator<Item = Pair> + '_ {
        self.of(index).iter().map(move |&raw| (index, raw))
    }

    /// The indices of the variables with several values.
    pub fn unfixed(&self) -> impl Iterator<Item = usize> + '_ {
        (0..self.0.len()).filter(|&index| self.of(index).len() > 1)
    }

    /// The least value of each variable.
    pub fn least(&self) -> Vec<i64> {
        self.0.iter().map(|values| values[0]).collect()
    }

    /// Checks that clashes say all that the model does, and that finding them passes at most `most` values to `holds`.
    pub fn check_fit(&self, model: &Model, most: usize) -> Result<(), String> {
        let mut work = 0;
        for statement in &model.statements {
            let views = statement.scope();
            let trials = match statement.as_all_different() {
                Some(_) => MAX_VALUES,
                None => match self.unfixed_among(&views)[..] {
                    ref few @ ([] | [_] | [_, _]) => {
                        few.iter().map(|&index| self.of(index).len()).product()
                    }
                    ref many => {
                        return Err(format!(
                            "it has a constraint on {} unfixed variables, \
                             and only all-different may have more than 2",
                            many.len()
                        ));
                    }
                },
            };
            work += trials * views.len();
            if work > most {
                return Err("it has too many constraints to try every pair of values".into());
            }
        }
        Ok(())
    }

    /// Reports the clashes of the all-differents.
    pub fn compare_all(&self, model: &Model, report: &mut dyn FnMut(Clash<'_>)) {
        let lists = model.statements.iter().filter_map(|statement| statement.as_all_different());
        lists.for_each(|views| self.compare(views, report));
    }

    /// Reports those of the other constraints, in a model that fits.
    pub fn try_others(&self, model: &Model, report: &mut dyn FnMut(Clash<'_>)) {
        for statement in &model.statements {
            if statement.as_all_different().is_none() {
                self.try_values(statement, report);
            }
        }
    }

    fn unfixed_among(&self, views: &[IntVar]) -> SmallVec<[usize; 8]> {
        let indices = views.iter().map(|view| view.index());
        let mut unfixed = SmallVec::from_iter(indices.filter(|&index| self.of(index).len() > 1));
        unfixed.sort_unstable();
        unfixed.dedup();
        unfixed
    }

    /// The clashes of an all-different.
    fn compare(&self, views: &[IntVar], report: &mut dyn FnMut(Clash<'_>)) {
        // Each value of each view, with the pair that gives it.
        let mut takers = Vec::new();
        for view in views {
            takers.extend(self.pairs(view.index()).map(|pair| (view.apply(pair.1), pair)));
        }
        takers.sort_unstable();
        let by_value = || takers.chunk_by(|a, b| a.0 == b.0);
        let values = by_value().count();
        if values < views.len() {
            return report(Clash::Together(&[]));
        }
        let mut rivals = Vec::new();
        for takers in by_value() {
            let is_fixed = |pair: Pair| self.of(pair.0).len() == 1;
            let fixed = takers.iter().filter(|taker| is_fixed(taker.1)).count();
            if fixed > 1 {
                return report(Clash::Together(&[]));
            }
            rivals.clear();
            for repeats in takers.chunk_by(|a, b| a == b).filter(|repeats| !is_fixed(repeats[0].1))
            {
                match fixed + repeats.len() {
                    1 => rivals.push(repeats[0].1),
                    _ => report(Clash::Together(&[repeats[0].1])),
                }
            }
            let is_needed = fixed == 0 && values == views.len();
            report(if is_needed { Clash::ExactlyOne(&rivals) } else { Clash::AtMostOne(&rivals) });
        }
    }

    /// The clashes of a constraint with at most two unfixed variables.
    fn try_values(&self, statement: &Statement, report: &mut dyn FnMut(Clash<'_>)) {
        let mut try_pairs = |pairs: &[Pair]| {
            let value = |view: IntVar| {
                let tried = pairs.iter().find(|pair| pair.0 == view.index());
                view.apply(tried.map_or_else(|| self.of(view.index())[0], |pair| pair.1))
            };
            if !statement.holds(&value) {
                report(Clash::Together(pairs));
            }
        };
        match self.unfixed_among(&statement.scope())[..] {
            [] => try_pairs(&[]),
            [index] => self.pairs(index).for_each(|pair| try_pairs(&[pair])),
            [first, second, ..] => {
                self.pairs(first).for_each(|a| self.pairs(second).for_each(|b| try_pairs(&[a, b])));
            }
        }
    }
}
