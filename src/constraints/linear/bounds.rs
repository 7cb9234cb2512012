//! Bounds reasoning on a sum, in `i64` where that is known to fit and in `i128` otherwise.

use std::ops::{Add, Div, Mul, Rem, Sub};

use smallvec::SmallVec;

use super::pair::refute;
use crate::engine::{
    Consequences, Context, Domains, Event, Fail, IntVar, Literal, Op, Priority, Propagator, Reason,
    Reversible, Setup, Status,
};

pub(super) trait Number:
    Copy
    + Ord
    + Send
    + 'static
    + From<i64>
    + Into<i128>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Rem<Output = Self>
{
    /// Whether it is an `i64`, as reversible numbers are.
    const IS_NARROW: bool;

    /// Converts a number that the form has shown to fit.
    fn fit(number: i128) -> Self;
    /// Converts a number that is known to lie within a domain's span, or a narrow form's reach.
    fn narrow(self) -> i64;
}

impl Number for i64 {
    const IS_NARROW: bool = true;

    fn fit(number: i128) -> Self {
        number as i64
    }

    fn narrow(self) -> i64 {
        self
    }
}

impl Number for i128 {
    const IS_NARROW: bool = false;

    fn fit(number: i128) -> Self {
        number
    }

    fn narrow(self) -> i64 {
        self as i64
    }
}

type Term<N> = (N, IntVar);

pub(super) fn post<N: Number>(
    given: &[Term<i128>],
    bound: i128,
    op: Op,
    condition: Option<Literal>,
    setup: &mut Setup,
) {
    let terms = given.iter().map(|&(a, var)| (N::fit(a), var));
    let test = Test { bound: N::fit(bound), op, condition };
    let term = |at: usize| (N::fit(given[at].0), given[at].1);
    let mut watches = match given.len() {
        len if len > setup.tuning.propagators.long_sum && N::IS_NARROW && op != Op::Ne => {
            return Huge::post(terms.collect(), test, setup);
        }
        3 if op == Op::Eq && condition.is_none() && given.iter().all(|&(a, _)| a == 1) => {
            setup.add(Triple { vars: [0, 1, 2].map(|at| given[at].1), test }, Priority::Fast)
        }
        2 => setup.add(Short { terms: [0, 1].map(term), test }, Priority::Fast),
        3 => setup.add(Short { terms: [0, 1, 2].map(term), test }, Priority::Fast),
        len if len < 6 || !N::IS_NARROW => {
            setup.add(Short { terms: terms.collect::<Box<_>>(), test }, Priority::Medium)
        }
        len => {
            let (open, fixed_sum) = (setup.reversible(len as i64), setup.reversible(0));
            setup.add(Long { terms: terms.collect(), open, fixed_sum, test }, Priority::Medium)
        }
    };
    let event = match op {
        Op::Eq => Event::Bounds,
        Op::Ne => Event::Fixed,
        _ => Event::Min,
    };
    watches.on(event, given.iter().map(|term| term.1)).on_true(condition);
}

/// Of two numbers that are not negative.
pub(crate) fn gcd(a: i128, b: i128) -> i128 {
    match a {
        0 => b,
        1 => 1,
        _ => gcd(b % a, a),
    }
}

/// A sum whose terms are read afresh at each run. In an array, the loops over them unroll.
struct Short<N, T> {
    terms: T,
    test: Test<N>,
}

impl<N: Number, T: AsRef<[Term<N>]> + Send> Propagator for Short<N, T> {
    fn propagate(&mut self, context: &mut Context) -> Result<Status, Fail> {
        let Some(is_required) = self.test.applies(context) else {
            return Ok(Status::Entailed);
        };
        let mut range = Range::new(N::from(0));
        for &term in self.terms.as_ref() {
            range.add(term, context);
        }
        self.test.prune(self.terms.as_ref(), range, is_required, context)
    }

    fn explain(&self, reason: &mut Reason<'_>) {
        self.test.explain(self.terms.as_ref(), reason);
    }

    fn consequences(&self, all: &mut Consequences<'_>) {
        self.test.consequences(self.terms.as_ref(), all);
    }
}

/// The commonest equation, `x + y = z`: three factors of 1 and no condition. A run has no loop and no product.
struct Triple<N> {
    vars: [IntVar; 3],
    test: Test<N>,
}

impl<N: Number> Triple<N> {
    #[inline(always)]
    fn terms(&self) -> [Term<N>; 3] {
        let [x, y, z] = self.vars;
        [(N::from(1), x), (N::from(1), y), (N::from(1), z)]
    }
}

impl<N: Number> Propagator for Triple<N> {
    fn propagate(&mut self, context: &mut Context) -> Result<Status, Fail> {
        let [x, y, z] = self.terms();
        let zero = N::from(0);
        let mut range = Range::new(zero);
        range.add(x, context);
        range.add(y, context);
        range.add(z, context);
        let rise = self.test.bound - range.min;
        let fall = range.spread - rise;
        if rise < zero || fall < zero {
            return Err(Fail);
        } else if range.spread == zero {
            return Ok(Status::Entailed);
        }
        let mut is_exact = cap_term(x, rise, fall, context)?;
        is_exact &= cap_term(y, rise, fall, context)?;
        is_exact &= cap_term(z, rise, fall, context)?;
        Ok(if is_exact { Status::Fixpoint } else { Status::Again })
    }

    fn explain(&self, reason: &mut Reason<'_>) {
        self.test.explain(&self.terms(), reason);
    }

    fn consequences(&self, all: &mut Consequences<'_>) {
        self.test.consequences(&self.terms(), all);
    }
}

/// A sum that moves its fixed terms past the first `open`, and keeps their total.
struct Long<N> {
    terms: Box<[Term<N>]>,
    open: Reversible,
    fixed_sum: Reversible,
    test: Test<N>,
}

impl<N: Number> Propagator for Long<N> {
    fn propagate(&mut self, context: &mut Context) -> Result<Status, Fail> {
        let Some(is_required) = self.test.applies(context) else {
            return Ok(Status::Entailed);
        };
        let mut fixed_sum = N::from(context.get(self.fixed_sum));
        let mut range = Range::new(fixed_sum);
        let terms = &mut self.terms[..context.get(self.open) as usize];
        let mut open = 0;
        for at in 0..terms.len() {
            let (low, is_fixed) = range.add(terms[at], context);
            terms.swap(at, open);
            open += usize::from(!is_fixed);
            fixed_sum = fixed_sum + low * N::from(is_fixed.into());
        }
        if open < terms.len() {
            context.set(self.open, open as i64);
            context.set(self.fixed_sum, fixed_sum.narrow());
        }
        self.test.prune(&terms[..open], range, is_required, context)
    }

    fn explain(&self, reason: &mut Reason<'_>) {
        self.test.explain(&self.terms, reason);
    }

    fn consequences(&self, all: &mut Consequences<'_>) {
        self.test.consequences(&self.terms, all);
    }
}

/// A sum so long that a run must not read it all. Notices keep its range, and a run reads the terms that could be too wide.
struct Huge<N> {
    /// Widest first, with each one's width at the root, and its minimum and width as last noticed.
    terms: Box<[Term<N>]>,
    widths: Box<[N]>,
    noticed: Box<[[Reversible; 2]]>,
    /// Their sums.
    range: [Reversible; 2],
    /// How far each term is known to lie within, from its minimum and from its maximum.
    caps: [Reversible; 2],
    test: Test<N>,
}

impl<N: Number> Huge<N> {
    fn post(mut terms: Box<[Term<N>]>, test: Test<N>, setup: &mut Setup) {
        terms.sort_by_key(|&term| std::cmp::Reverse(Self::extent(term, setup)[1]));
        let extents: Vec<_> = terms.iter().map(|&term| Self::extent(term, setup)).collect();
        let (vars, condition): (Vec<_>, _) =
            (terms.iter().map(|term| term.1).collect(), test.condition);
        let huge = Self {
            terms,
            widths: extents.iter().map(|it| it[1].into()).collect(),
            noticed: extents.iter().map(|it| it.map(|value| setup.reversible(value))).collect(),
            range: [0, 1].map(|at| setup.reversible(extents.iter().map(|it| it[at]).sum())),
            caps: [(); 2].map(|()| setup.reversible(i64::MAX)),
            test,
        };
        let len = vars.len() as u32;
        setup
            .add(huge, Priority::Medium)
            .tagged(Event::Bounds, vars)
            .on_true(condition)
            .costs(64, 24, len);
    }

    fn extent(term: Term<N>, domains: &Domains) -> [i64; 2] {
        let mut range = Range::new(N::from(0));
        range.add(term, domains);
        [range.min.narrow(), range.spread.narrow()]
    }
}

impl<N: Number> Propagator for Huge<N> {
    fn notify(&mut self, tag: usize, context: &mut Context) -> Result<bool, Fail> {
        for (at, now) in Self::extent(self.terms[tag], context).into_iter().enumerate() {
            let (own, total) = (self.noticed[tag][at], self.range[at]);
            context.set(total, context.get(total) - context.get(own) + now);
            context.set(own, now);
        }
        Ok(true)
    }

    fn propagate(&mut self, context: &mut Context) -> Result<Status, Fail> {
        // Changes during set-up are not noticed.
        if context.get(self.caps[0]) == i64::MAX {
            (0..self.terms.len()).try_for_each(|tag| self.notify(tag, context).map(drop))?;
            context.set(self.caps[0], i64::MAX - 1);
        }
        let Some(is_required) = self.test.applies(context) else {
            return Ok(Status::Entailed);
        };
        let [min, spread] = self.range.map(|it| N::from(context.get(it)));
        let (below, mut tightest) = (self.test.bound - min, self.widths[0]);
        let slacks = [Some(below), Some(spread - below).filter(|_| self.test.op == Op::Eq)];
        if is_required {
            for (slack, cap) in slacks.into_iter().zip(self.caps) {
                if let Some(slack) = slack.filter(|&slack| slack < context.get(cap).into()) {
                    tightest = tightest.min(slack);
                    context.set(cap, slack.narrow());
                }
            }
        }
        let wide = &self.terms[..self.widths.partition_point(|&width| width > tightest)];
        let range = Range { min, spread, widest: self.widths[0] };
        self.test.prune(wide, range, is_required, context)
    }

    fn explain(&self, reason: &mut Reason<'_>) {
        self.test.explain(&self.terms, reason);
    }
}

/// The least that a sum can be, how much more it can be, and the most that one term can add.
#[derive(Clone, Copy)]
struct Range<N> {
    min: N,
    spread: N,
    widest: N,
}

impl<N: Number> Range<N> {
    fn new(constant: N) -> Self {
        Self { min: constant, spread: N::from(0), widest: N::from(0) }
    }

    /// Returns the term's minimum, and whether it is fixed.
    #[inline(always)]
    fn add(&mut self, (a, var): Term<N>, domains: &Domains) -> (N, bool) {
        let (min, max) = (domains.min(var), domains.max(var));
        let (low, width) = (a * N::from(min), a * N::from(max - min));
        *self = Self {
            min: self.min + low,
            spread: self.spread + width,
            widest: self.widest.max(width),
        };
        (low, min == max)
    }
}

/// What is asked of the sum.
struct Test<N> {
    bound: N,
    op: Op,
    condition: Option<Literal>,
}

impl<N: Number> Test<N> {
    /// `None` if the condition is false, or else whether it is true yet.
    #[inline]
    fn applies(&self, domains: &Domains) -> Option<bool> {
        domains.applies(self.condition).map_or(Some(false), |is| is.then_some(true))
    }

    fn explain(&self, terms: &[Term<N>], reason: &mut Reason<'_>) {
        reason.add_each(self.condition);
        if self.op == Op::Ne {
            return terms.iter().for_each(|term| reason.add_domain(term.1));
        }
        let (terms, bound) = (terms.iter().copied(), self.bound);
        let is_explained = add_excess(terms.clone(), bound, reason)
            || self.op == Op::Eq
                && add_excess(terms.map(|(a, x)| (a, -x)), N::from(0) - bound, reason);
        if !is_explained {
            reason.add_all();
        }
    }

    fn consequences(&self, terms: &[Term<N>], all: &mut Consequences<'_>) {
        if self.applies(all) == Some(true) {
            let terms = Vec::from_iter(terms.iter().map(|&(factor, var)| (factor.into(), var)));
            all.add(&terms, self.op, self.bound.into());
        }
    }

    #[inline(always)]
    fn prune(
        &self,
        terms: &[Term<N>],
        range: Range<N>,
        is_required: bool,
        context: &mut Context,
    ) -> Result<Status, Fail> {
        let (zero, Range { min, spread, widest }) = (N::from(0), range);
        // How far the sum's minimum is below the bound, and its maximum above it.
        let below = self.bound - min;
        let above = spread - below;
        let is_out = below < zero || above < zero;
        let (is_false, is_true) = match self.op {
            Op::Eq => (is_out, spread == zero),
            Op::Ne => (below == zero && spread == zero, is_out),
            _ => (below < zero, above <= zero),
        };
        match self.op {
            _ if is_false => refute(self.condition, context),
            _ if is_true => Ok(Status::Entailed),
            _ if !is_required => Ok(Status::Fixpoint),
            Op::Ne if widest == spread => remove_last(terms, below, context),
            Op::Eq if widest > below.min(above) => cap(terms, below, above, context),
            Op::Le if widest > below => {
                cap(terms, below, widest, context).map(|_| Status::Fixpoint)
            }
            _ => Ok(Status::Fixpoint),
        }
    }
}

/// Cites that the terms' minima add up to more than `bound`, if they do. What they have to spare
/// goes first to leaving terms out, and then to weakening the rest.
fn add_excess<N: Number>(
    terms: impl Iterator<Item = Term<N>>,
    bound: N,
    reason: &mut Reason<'_>,
) -> bool {
    let mut raised = SmallVec::<[(N, N, IntVar, i64); 16]>::new();
    let mut spare = N::from(-1) - bound;
    for (a, var) in terms {
        let (min, free) = (reason.min(var), reason.free_min(var));
        spare = spare + a * N::from(min);
        if min > free {
            raised.push((a * N::from(min - free), a, var, min));
        }
    }
    if spare < N::from(0) {
        return false;
    } else if spare > N::from(0) {
        raised.sort_unstable_by_key(|term| term.0);
    }
    for (rise, a, var, min) in raised {
        if rise <= spare {
            spare = spare - rise;
        } else {
            let steps = if a <= spare { spare / a } else { N::from(0) };
            spare = spare - a * steps;
            reason.add(var.ge(min - steps.narrow()));
        }
    }
    true
}

/// Keeps each term within `rise` of its minimum, and within `fall` of its maximum. An equation is
/// then at its fixpoint, unless rounding or a hole took a bound further than was asked.
#[inline(always)]
fn cap<N: Number>(
    terms: &[Term<N>],
    rise: N,
    fall: N,
    context: &mut Context,
) -> Result<Status, Fail> {
    let mut is_exact = true;
    for &term in terms {
        is_exact &= cap_term(term, rise, fall, context)?;
    }
    Ok(if is_exact { Status::Fixpoint } else { Status::Again })
}

/// Caps one term, and returns whether its bounds went no further than was asked.
#[inline(always)]
fn cap_term<N: Number>(
    (a, var): Term<N>,
    rise: N,
    fall: N,
    context: &mut Context,
) -> Result<bool, Fail> {
    let (min, max) = (context.min(var), context.max(var));
    let width = a * N::from(max - min);
    let steps = |slack: N| if a == N::from(1) { slack } else { slack / a }.narrow();
    let mut is_exact = true;
    if width > rise {
        context.set_min(-var, -(min + steps(rise)))?;
        is_exact = a * N::from(context.max(var) - min) == rise;
    }
    if width > fall {
        context.set_min(var, max - steps(fall))?;
        is_exact &= a * N::from(max - context.min(var)) == fall;
    }
    Ok(is_exact)
}

/// With one variable unfixed, removes the value that is `slack` above the sum's minimum.
fn remove_last<N: Number>(
    terms: &[Term<N>],
    slack: N,
    context: &mut Context,
) -> Result<Status, Fail> {
    let last = terms.iter().find(|term| !context.is_fixed(term.1));
    if let Some(&(a, var)) = last.filter(|term| slack % term.0 == N::from(0)) {
        context.remove(var, context.min(var) + (slack / a).narrow())?;
    }
    Ok(Status::Entailed)
}
