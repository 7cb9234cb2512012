//! What a propagator explains itself with: the domains as they were, and the facts that it cites.

use super::atoms::Atom;
use super::context::Context;
use super::fact::{FIXED, Fact, HOLE, MAX, MIN};
use super::log::{Premise, ROOT};
use super::var::{IntVar, Literal};

/// Domains in which a constraint has no solution, and the part of them that is to blame.
///
/// They are the domains at the time of a failure. To explain a removal instead, they are the domains
/// just before it, with the opposite of the removal supposed. See [`Propagator::explain`].
///
/// [`Propagator::explain`]: super::Propagator::explain
#[derive(Debug)]
pub struct Reason<'a> {
    context: &'a Context,
    /// The changes before this place in the log have happened.
    time: u32,
    /// The variable of `supposed`, or none.
    focus: usize,
    supposed: Fact,
    note: u32,
    premises: &'a mut Vec<Premise>,
    /// Whether the engine must cite every domain of the constraint instead.
    pub(super) is_lacking: bool,
}

impl<'a> Reason<'a> {
    pub(super) fn new(
        context: &'a Context,
        time: u32,
        supposed: Option<Fact>,
        note: u32,
        premises: &'a mut Vec<Premise>,
    ) -> Self {
        let (focus, supposed) =
            (supposed.map_or(usize::MAX, Fact::index), supposed.unwrap_or_default());
        Self { context, time, focus, supposed, note, premises, is_lacking: false }
    }

    /// A lower bound on the variable. It may be a value that is missing.
    #[inline]
    pub fn min(&self, var: IntVar) -> i64 {
        let (index, side) = (var.index(), var.sign());
        let bound = self.context.log.bound(index, side, self.time);
        var.offset + if index == self.focus { self.supposed_bound(side, bound) } else { bound }
    }

    /// An upper bound on the variable. It may be a value that is missing.
    #[inline]
    pub fn max(&self, var: IntVar) -> i64 {
        -self.min(-var)
    }

    /// The value, if the bounds leave only one.
    #[inline]
    pub fn value(&self, var: IntVar) -> Option<i64> {
        Some(self.min(var)).filter(|&min| min == self.max(var))
    }

    /// Whether `value` is possible.
    #[inline]
    pub fn contains(&self, var: IntVar, value: i64) -> bool {
        self.min(var) <= value && value <= self.max(var) && {
            let hole = Fact::from(var.ne(value));
            !self.is_supposed(hole) && self.locate(hole).change >= self.time
        }
    }

    /// Cites a literal that these domains make true. Given any other, it acts as [`Self::add_all`].
    #[inline]
    pub fn add(&mut self, literal: Literal) {
        self.add_fact(literal.into());
    }

    #[inline]
    pub(crate) fn add_each(&mut self, literals: impl IntoIterator<Item = Literal>) {
        literals.into_iter().for_each(|literal| self.add(literal));
    }

    /// Cites all that is known of a variable.
    pub fn add_domain(&mut self, var: IntVar) {
        let (min, max) = (self.min(var), self.max(var));
        if min == max {
            return self.add(var.eq(min));
        }
        self.add(var.ge(min));
        self.add(var.le(max));
        self.add_holes(var, min, max);
    }

    /// Cites the domain of each of the constraint's variables, which is always enough.
    pub fn add_all(&mut self) {
        self.is_lacking = true;
    }

    /// What the propagator passed to [`Context::note`].
    pub(crate) fn note(&self) -> usize {
        self.note as usize
    }

    /// Whether this is the variable of the removal that is explained.
    #[inline]
    pub(crate) fn is_focus(&self, var: IntVar) -> bool {
        var.index() == self.focus
    }

    /// The minimum at the root.
    #[inline]
    pub(crate) fn root_min(&self, var: IntVar) -> i64 {
        var.offset + self.context.log.vars[var.index()].root.bounds[var.sign()]
    }

    /// The minimum that costs no citing: the root's, or the supposed one.
    #[inline]
    pub(crate) fn free_min(&self, var: IntVar) -> i64 {
        let root = self.root_min(var) - var.offset;
        var.offset + if self.is_focus(var) { self.supposed_bound(var.sign(), root) } else { root }
    }

    /// Whether a literal holds without any citing.
    #[inline]
    pub(crate) fn is_free(&self, literal: Literal) -> bool {
        self.is_supposed(literal.into()) || self.locate(literal.into()).change == ROOT
    }

    /// Whether a literal is true.
    #[inline]
    pub(crate) fn holds(&self, literal: Literal) -> bool {
        let fact = Fact::from(literal);
        let var = Literal::from(fact).var;
        match fact.form() {
            HOLE => !self.contains(var, fact.value),
            FIXED => self.value(var) == Some(fact.value),
            _ => self.min(var) >= fact.value,
        }
    }

    /// The item whose literal has been true for longest, or costs no citing, if any is true.
    #[inline]
    pub(crate) fn earliest<T>(
        &self,
        items: impl IntoIterator<Item = T>,
        literal: impl Fn(&T) -> Literal,
    ) -> Option<T> {
        let mut earliest: Option<(u32, T)> = None;
        for item in items.into_iter().filter(|item| self.holds(literal(item))) {
            let fact = Fact::from(literal(&item));
            match if self.is_supposed(fact) { ROOT } else { self.locate(fact).change } {
                ROOT => return Some(item),
                time if earliest.as_ref().is_none_or(|&(least, _)| time < least) => {
                    earliest = Some((time, item))
                }
                _ => {}
            }
        }
        earliest.map(|(_, item)| item)
    }

    /// The possible values in increasing order, at a cost for each value between the bounds.
    pub(crate) fn values(&self, var: IntVar) -> impl Iterator<Item = i64> + '_ {
        let (min, max, history) =
            (self.min(var), self.max(var), &self.context.log.vars[var.index()]);
        // A word's holes are gathered in one walk.
        let mut bits = history.root.bits;
        if history.root.bits != 0 {
            for (at, hole) in self.context.log.holes(var.index()) {
                bits ^= u64::from(at < self.time) << (hole.fact.value - history.root.min());
            }
        }
        (min..=max).filter(move |&value| match history.root.bits {
            0 => self.contains(var, value),
            _ => {
                bits >> (var.unapply(value) - history.root.min()) & 1 == 1
                    && !self.is_supposed(var.ne(value).into())
            }
        })
    }

    /// Cites one of two literals, the first if it holds, unless either costs nothing.
    pub(crate) fn add_either(&mut self, first: Literal, second: Literal) {
        if !self.is_free(first) && !self.is_free(second) {
            self.add(if self.holds(first) { first } else { second });
        }
    }

    /// Cites that `x` exceeds `y`, as their bounds show, with the weakest bounds that do.
    #[inline]
    pub(crate) fn add_above(&mut self, x: IntVar, y: IntVar) {
        let (low, high) = (self.max(y) + 1, self.min(x));
        let between = match (self.free_min(x), 1 - self.free_min(-y)) {
            (free, _) if free >= low => free,
            (_, free) if free <= high => free,
            _ => low.midpoint(high),
        };
        self.add(x.ge(between));
        self.add(y.le(between - 1));
    }

    /// Cites that two variables have no value in common, which must be so.
    pub(crate) fn add_disjoint(&mut self, x: IntVar, y: IntVar) {
        let (low, high) = (self.min(x).max(self.min(y)), self.max(x).min(self.max(y)));
        let [x, y] = if self.is_focus(y) { [y, x] } else { [x, y] };
        for (x, y) in [(x, y), (y, x)] {
            // Among few values, which one a variable has says more than which side it is on.
            let by_value = match self.focus {
                focus if focus == x.index() || focus == y.index() => self.supposed.form() >= HOLE,
                _ => self.context.log.vars[x.index()].root.bits != 0,
            };
            if let Some(value) = self.value(x).filter(|_| by_value || low <= high) {
                self.add(x.eq(value));
                return self.add(y.ne(value));
            }
        }
        if low > high {
            let (x, y) = if self.min(x) > self.max(y) { (x, y) } else { (y, x) };
            return self.add_above(x, y);
        }
        for (x, y, bound) in [(x, y, low), (-x, -y, -high)] {
            let is_own = self.min(x) == bound && (self.free_min(y) < bound);
            self.add(if is_own { x } else { y }.ge(bound));
        }
        self.add_holes(x, low, high);
        self.add_holes(y, low, high);
    }

    /// Cites the holes from `first` to `last`.
    pub(crate) fn add_holes(&mut self, var: IntVar, first: i64, last: i64) {
        let (a, b) = (var.unapply(first), var.unapply(last));
        for (change, hole) in self.context.log.holes(var.index()) {
            let is_within = hole.fact.value <= a.max(b) && a.min(b) <= hole.other;
            if change < self.time && is_within && (hole.is_gap() || !self.is_supposed(hole.fact)) {
                self.premises.push(Premise { fact: hole.fact, change, atom: Atom::TRUE });
            }
        }
    }

    #[inline]
    pub(super) fn add_fact(&mut self, mut fact: Fact) {
        if fact.index() == self.focus {
            if self.supposed.implies(fact) {
                return;
            } else if fact.form() == FIXED {
                return self.add_both_bounds(fact);
            } else if self.supposed.form() == HOLE && self.supposed.as_bound(fact.form()) == fact {
                fact.value -= 1;
            }
        }
        match self.locate(fact) {
            Premise { change: ROOT, .. } => {}
            premise if premise.change < self.time => self.premises.push(premise),
            _ => self.add_all(),
        }
    }

    pub(super) fn add_both_bounds(&mut self, fixed: Fact) {
        self.add_fact(Fact::new(fixed.index(), MIN, fixed.value));
        self.add_fact(Fact::new(fixed.index(), MAX, -fixed.value));
    }

    #[inline]
    fn locate(&self, fact: Fact) -> Premise {
        self.context.log.locate(fact, self.context)
    }

    #[inline]
    fn is_supposed(&self, fact: Fact) -> bool {
        fact.index() == self.focus && self.supposed.implies(fact)
    }

    /// A bound of the focus, raised by what is supposed.
    fn supposed_bound(&self, side: usize, bound: i64) -> i64 {
        let value = self.supposed.value;
        match self.supposed.form() {
            FIXED => bound.max(if side == MIN { value } else { -value }),
            HOLE => bound + i64::from({ self.supposed.as_bound(side).value } == bound + 1),
            form if form == side => bound.max(value),
            _ => bound,
        }
    }
}
