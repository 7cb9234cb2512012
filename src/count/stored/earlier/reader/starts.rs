//! Gives an optional task the start that it equals whenever it is present.

use std::collections::HashMap;

use super::items::{Call, Comparison, Kind, Value};
use super::variables::{Variables, View};

/// The search from a presence to an equation visits at most this many Booleans.
const MAX_VISITS: usize = 32;

/// That a root with two values has the greater one, or that it has not.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Truth {
    root: usize,
    is_high: bool,
}

impl Truth {
    fn opposite(self) -> Self {
        Self { is_high: !self.is_high, ..self }
    }
}

struct Links<'a> {
    variables: &'a Variables,
    /// What a variable equals under a condition, or under none.
    equals: HashMap<(View, Option<Truth>), Value>,
    implies: HashMap<Truth, Vec<Truth>>,
}

pub(super) fn share(calls: &mut [Call], variables: &Variables) {
    let mut links = Links { variables, equals: HashMap::new(), implies: HashMap::new() };
    for call in &*calls {
        links.add(call);
    }
    for call in calls.iter_mut().filter(|call| call.kind != Kind::Alternative) {
        let Some(presences) = call.presences() else { continue };
        let tasks = call.arguments[0].elements().iter().zip(call.arguments[presences].elements());
        let starts =
            tasks.map(|(start, presence)| links.original(start, presence).unwrap_or(start));
        call.arguments[0] = Value::Array(starts.cloned().collect());
    }
}

impl Links<'_> {
    /// That a Boolean is true, unless it is fixed.
    fn truth(&self, value: &Value) -> Option<Truth> {
        let view = self.variables.view(value).filter(|_| self.variables.range(value) == (0, 1))?;
        Some(Truth { root: view.root, is_high: view.sign > 0 })
    }

    fn truths(&self, array: &Value) -> Vec<Option<Truth>> {
        array.elements().iter().map(|value| self.truth(value)).collect()
    }

    fn add(&mut self, call: &Call) {
        match (call.kind, &call.arguments[..], &call.truth) {
            (Kind::Alternative, [starts, _, presences], _) => {
                let starts = starts.elements();
                for (start, presence) in starts.iter().zip(presences.elements()).skip(1) {
                    self.equate(start, &starts[0], presence);
                }
            }
            (
                Kind::Linear(Comparison::Eq),
                [x @ Value::Variable(_), y @ Value::Variable(_)],
                Some(when),
            ) => {
                self.equate(x, y, when);
                self.equate(y, x, when);
            }
            (Kind::And, [all], Some(when)) => {
                for each in self.truths(all) {
                    self.require(&[self.truth(when).map(Truth::opposite), each]);
                }
            }
            (Kind::Or, [any], Some(when)) if self.variables.fixed(when) == Some(1) => {
                self.require(&self.truths(any));
            }
            (Kind::Clause, [positive, negative], None) => {
                let mut clause = self.truths(positive);
                clause.extend(self.truths(negative).iter().map(|truth| truth.map(Truth::opposite)));
                self.require(&clause);
            }
            _ => {}
        }
    }

    fn equate(&mut self, copy: &Value, original: &Value, when: &Value) {
        if let Some(copy) = self.variables.view(copy)
            && self.variables.fixed(when) != Some(0)
        {
            self.equals.entry((copy, self.truth(when))).or_insert_with(|| original.clone());
        }
    }

    /// Takes in a clause, if it has two literals and neither is fixed.
    fn require(&mut self, clause: &[Option<Truth>]) {
        if let [Some(a), Some(b)] = *clause {
            self.implies.entry(a.opposite()).or_default().push(b);
            self.implies.entry(b.opposite()).or_default().push(a);
        }
    }

    /// What `start` equals if `presence` is true, by a breadth-first search of its consequences.
    fn original(&self, start: &Value, presence: &Value) -> Option<&Value> {
        let start = self.variables.view(start)?;
        let (mut known, mut visited) = (Vec::from_iter(self.truth(presence)), 0);
        while let Some(&next) = known.get(visited) {
            if let Some(original) = self.equals.get(&(start, Some(next))) {
                return Some(original);
            }
            for consequence in self.implies.get(&next).into_iter().flatten().take(MAX_VISITS) {
                if known.len() < MAX_VISITS && !known.contains(consequence) {
                    known.push(*consequence);
                }
            }
            visited += 1;
        }
        self.equals.get(&(start, None))
    }
}
