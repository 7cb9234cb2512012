//! Gives an optional task the start that it equals whenever it is present.
//!
//! MiniZinc makes an optional start a variable of its own, which is 0 if the task is absent. So its
//! bounds say nothing until the task is present, while those of the start that it copies do.

use rustc_hash::FxHashMap;

use super::call::{Comparison, Kind, Mode};
use super::flat::Flat;
use super::value::Value;
use super::variables::View;

/// The search from a presence to an equation visits at most this many Booleans.
const MAX_VISITS: usize = 32;

/// A root, and whether it has the greater of its two values.
type Truth = (u32, bool);

#[derive(Default)]
struct Links {
    /// What a variable equals if a Boolean is true.
    equals: FxHashMap<(View, Option<Truth>), Value>,
    implies: FxHashMap<Truth, Vec<Truth>>,
}

pub(super) fn share_starts(flat: &mut Flat) {
    let has_presences = |at: &usize| {
        let call = flat.calls[*at];
        matches!(
            (call.builtin.kind, flat.array(call.arguments).len()),
            (Kind::Disjunctive | Kind::Span, 3) | (Kind::Cumulative, 5)
        )
    };
    let calls: Vec<_> = (0..flat.calls.len()).filter(has_presences).collect();
    if calls.is_empty() {
        return;
    }
    let links = Links::new(flat);
    for at in calls {
        let mut arguments = flat.array(flat.calls[at].arguments).to_vec();
        let tasks = flat.array(arguments[0]).iter().zip(flat.array(arguments[arguments.len() - 1]));
        let shared = |(&start, &presence)| links.original(start, presence, flat).unwrap_or(start);
        arguments[0] = flat.add_array(&tasks.map(shared).collect::<Vec<_>>());
        flat.calls[at].arguments = flat.add_array(&arguments);
    }
}

/// That a Boolean is true, unless it is fixed.
fn truth(value: Value, flat: &Flat) -> Option<Truth> {
    flat.variables
        .view_of(value)
        .filter(|_| flat.variables.range(value) == (0, 1))
        .map(|it| (it.root, it.sign > 0))
}

fn not((root, is_high): Truth) -> Truth {
    (root, !is_high)
}

impl Links {
    fn new(flat: &Flat) -> Self {
        let mut links = Self::default();
        let is_true = |value| flat.variables.fixed(value) == Some(1);
        let truths = |array| flat.array(array).iter().map(|&value| truth(value, flat));
        for call in &flat.calls {
            match (call.builtin.kind, call.builtin.mode, flat.array(call.arguments)) {
                (Kind::Alternative, _, &[starts, _, presences]) => {
                    let (starts, presences) = (flat.array(starts), flat.array(presences));
                    for (&start, &presence) in starts.iter().zip(presences).skip(1) {
                        links.equate(start, starts[0], presence, flat);
                    }
                }
                (Kind::Linear(Comparison::Eq), Mode::Reified | Mode::Implied, &[x, y, when])
                    if x.var().is_some() && y.var().is_some() =>
                {
                    links.equate(x, y, when, flat);
                    links.equate(y, x, when, flat);
                }
                (Kind::And, Mode::Reified | Mode::Implied, &[all, when]) => {
                    let unless = truth(when, flat).map(not);
                    truths(all).for_each(|each| links.require([unless, each].into_iter()));
                }
                (Kind::Or, Mode::Reified | Mode::Implied, &[any, when]) if is_true(when) => {
                    links.require(truths(any));
                }
                (Kind::Clause, Mode::Plain, &[positive, negative]) => {
                    links.require(truths(positive).chain(truths(negative).map(|it| it.map(not))));
                }
                _ => {}
            }
        }
        links
    }

    fn equate(&mut self, copy: Value, original: Value, when: Value, flat: &Flat) {
        if let Some(copy) =
            flat.variables.view_of(copy).filter(|_| flat.variables.fixed(when) != Some(0))
        {
            self.equals.entry((copy, truth(when, flat))).or_insert(original);
        }
    }

    /// Takes in a clause, if it has two literals and neither is fixed.
    fn require(&mut self, mut clause: impl Iterator<Item = Option<Truth>>) {
        if let [Some(Some(a)), Some(Some(b)), None] = [(); 3].map(|()| clause.next()) {
            self.implies.entry(not(a)).or_default().push(b);
            self.implies.entry(not(b)).or_default().push(a);
        }
    }

    /// What `start` equals if `presence` is true, by a breadth-first search of its consequences.
    fn original(&self, start: Value, presence: Value, flat: &Flat) -> Option<Value> {
        let (start, mut known) =
            (flat.variables.view_of(start)?, Vec::from_iter(truth(presence, flat)));
        let mut at = 0;
        while let Some(&next) = known.get(at) {
            if let Some(&original) = self.equals.get(&(start, Some(next))) {
                return Some(original);
            }
            for consequence in self.implies.get(&next).into_iter().flatten().take(MAX_VISITS) {
                if known.len() < MAX_VISITS && !known.contains(consequence) {
                    known.push(*consequence);
                }
            }
            at += 1;
        }
        self.equals.get(&(start, None)).copied()
    }
}
