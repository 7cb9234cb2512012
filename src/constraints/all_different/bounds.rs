//! Bounds consistency: no bound lies in a Hall interval that other variables fill.
//!
//! This is the algorithm of López-Ortiz, Quimper, Tromp and van Beek with bit sets in place of its
//! union-find trees. Variables, by increasing maximum, each take the first free slot from their
//! minimum on. When a maximum's slot is taken, the taken run that ends there is a Hall interval.

use crate::engine::{Context, Event, Fail, IntVar, Priority, Propagator, Reason, Setup, Status};

/// Up to this many values for each variable, every value has a slot of its own.
const SLOTS_PER_VAR: i64 = 256;
/// Up to this many variables, insertion restores the order of the last run fastest.
const INSERTION_SORT: usize = 256;
/// A reason that would take more steps than this cites every domain.
const MAX_VISITS: usize = 1 << 22;

pub(super) fn post(vars: &[IntVar], setup: &mut Setup) {
    let spans = |var: fn(IntVar) -> IntVar| {
        let span = |&x| Span { var: var(x), min: 0, max: 0 };
        vars.iter().map(span).collect()
    };
    let propagator =
        ByBounds { sides: [spans(|var| var), spans(|var| -var)], line: Line::default() };
    setup.add(propagator, Priority::Slow).on(Event::Bounds, vars);
}

#[derive(Clone, Copy)]
struct Span {
    var: IntVar,
    min: i64,
    max: i64,
}

struct ByBounds {
    /// The variables and their negations, each sorted by maximum as of the last run.
    sides: [Vec<Span>; 2],
    line: Line,
}

impl Propagator for ByBounds {
    fn propagate(&mut self, context: &mut Context) -> Result<Status, Fail> {
        let mut status = Status::Fixpoint;
        for spans in &mut self.sides {
            // Both sides have the same Hall intervals.
            if !self.line.raise_minima(spans, context, &mut status)? {
                break;
            }
        }
        Ok(status)
    }

    /// Cites an interval that holds more variables than values.
    fn explain(&self, reason: &mut Reason<'_>) {
        let bounds = |&Span { var, .. }| Span { var, min: reason.min(var), max: reason.max(var) };
        let mut spans: Vec<Span> = self.sides[0].iter().map(bounds).collect();
        spans.sort_unstable_by_key(|span| span.max);
        let focus = spans.iter().find(|span| reason.is_focus(span.var)).map(|span| span.min);
        let mut starts: Vec<i64> = spans.iter().map(|span| span.min).collect();
        starts.retain(|&start| focus.is_none_or(|min| start <= min));
        starts.sort_unstable_by(|a, b| b.cmp(a));
        starts.dedup();
        for start in starts.into_iter().take(MAX_VISITS / spans.len()) {
            let inside = spans.iter().filter(|span| span.min >= start);
            let overfull =
                inside.clone().zip(0..).find(|(span, before)| span.max - start < *before);
            if let Some((last, before)) = overfull {
                for span in inside.take(before as usize + 1) {
                    reason.add(span.var.ge(start));
                    reason.add(span.var.le(last.max.max(start + before - 1)));
                }
                return;
            }
        }
        reason.add_all();
    }
}

/// The slots, and scratch space for one pass over them.
#[derive(Default)]
struct Line {
    taken: Slots,
    hall: Slots,
    /// The value of each slot, if the values lie too far apart to have one each.
    values: Vec<i64>,
}

impl Line {
    /// Returns whether a Hall interval holds an unfixed variable.
    fn raise_minima(
        &mut self,
        spans: &mut [Span],
        context: &mut Context,
        status: &mut Status,
    ) -> Result<bool, Fail> {
        let origin = refresh(spans, context);
        let width = spans[spans.len() - 1].max - origin + 1;
        if width <= SLOTS_PER_VAR * spans.len() as i64 {
            let slot = |value| (value - origin) as usize;
            let value = |slot| origin + slot as i64;
            return self.sweep(spans, width as usize, slot, value, context, status);
        }
        let mut values = std::mem::take(&mut self.values);
        compress(spans, &mut values);
        let slot = |value| values.partition_point(|&other| other <= value) - 1;
        let value = |slot| values[slot];
        let found = self.sweep(spans, values.len(), slot, value, context, status);
        self.values = values;
        found
    }

    #[inline]
    fn sweep(
        &mut self,
        spans: &[Span],
        width: usize,
        slot: impl Fn(i64) -> usize,
        value: impl Fn(usize) -> i64,
        context: &mut Context,
        status: &mut Status,
    ) -> Result<bool, Fail> {
        let Self { taken, hall, .. } = self;
        taken.reset(width);
        for span in spans.iter().filter(|span| span.min == span.max) {
            taken.insert(slot(span.min));
        }
        hall.0.clone_from(&taken.0);
        let mut found = false;
        for span in spans.iter().filter(|span| span.min != span.max) {
            let (min, max) = (slot(span.min), slot(span.max));
            let free = taken.next_free(min);
            if free > max {
                return Err(Fail);
            }
            taken.insert(free);
            if hall.contains(min) {
                let bound = value(hall.next_free(min));
                context.set_min(span.var, bound)?;
                if context.min(span.var) != bound || context.is_fixed(span.var) {
                    *status = Status::Again;
                }
            }
            if taken.contains(max) {
                hall.copy_run(taken, max);
                found = true;
            }
        }
        Ok(found)
    }
}

/// Reads the bounds, sorts by maximum, and returns the least minimum.
fn refresh(spans: &mut [Span], context: &Context) -> i64 {
    let mut least = i64::MAX;
    let is_short = spans.len() <= INSERTION_SORT;
    for mut at in 0..spans.len() {
        let var = spans[at].var;
        let (min, max) = (context.min(var), context.max(var));
        least = least.min(min);
        while is_short && at > 0 && spans[at - 1].max > max {
            spans[at] = spans[at - 1];
            at -= 1;
        }
        spans[at] = Span { var, min, max };
    }
    if !is_short {
        spans.sort_unstable_by_key(|span| span.max);
    }
    least
}

/// Lists the values that a sweep takes, which do not depend on its order, and after each run of
/// them one that stays free and stands for the whole gap.
fn compress(spans: &[Span], values: &mut Vec<i64>) {
    values.clear();
    values.extend(spans.iter().map(|span| span.min));
    values.sort_unstable();
    let mut next = values[0];
    for at in 0..spans.len() {
        if values[at] > next {
            values.push(next);
            next = values[at];
        }
        values.push(next);
        next += 1;
    }
    values.push(next);
    values.drain(..spans.len());
}

/// A set of slots. At least one past the end is always free.
#[derive(Default)]
struct Slots(Vec<u64>);

impl Slots {
    fn reset(&mut self, width: usize) {
        self.0.clear();
        self.0.resize(width / 64 + 1, 0);
    }

    fn insert(&mut self, slot: usize) {
        self.0[slot / 64] |= 1 << (slot % 64);
    }

    fn contains(&self, slot: usize) -> bool {
        self.0[slot / 64] >> (slot % 64) & 1 == 1
    }

    fn next_free(&self, from: usize) -> usize {
        let mut at = from / 64;
        let mut free = !self.0[at] & u64::MAX << (from % 64);
        while free == 0 {
            at += 1;
            free = !self.0[at];
        }
        64 * at + free.trailing_zeros() as usize
    }

    /// Adds the unbroken run of `other` that ends at `last`.
    fn copy_run(&mut self, other: &Self, last: usize) {
        let mut below = u64::MAX >> (63 - last % 64);
        for at in (0..=last / 64).rev() {
            let free = !other.0[at] & below;
            if free != 0 {
                self.0[at] |= below & !(u64::MAX >> free.leading_zeros());
                return;
            }
            self.0[at] |= std::mem::replace(&mut below, u64::MAX);
        }
    }
}
