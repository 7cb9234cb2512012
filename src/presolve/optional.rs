//! Gives an optional task the start that it equals whenever it is present.
//!
//! MiniZinc makes an optional start a variable of its own, which is 0 if the task is absent. So its
//! bounds say nothing until the task is present, while those of the start that it copies do.

use rustc_hash::FxHashMap;

use super::rewrite::Rewrite;
use crate::constraints::{Body, Task};
use crate::engine::{IntVar, Literal, Op};
use crate::model::Model;

/// The search from a presence to an equation visits at most this many literals.
const MAX_VISITS: usize = 32;

/// Its literals are in [normal form](normal).
#[derive(Default)]
struct Links {
    /// What a variable equals if a literal is true, or always.
    equals: FxHashMap<(IntVar, Option<Literal>), IntVar>,
    implies: FxHashMap<Literal, Vec<Literal>>,
}

pub(super) fn share_starts(rewrite: &mut Rewrite<'_, '_>) {
    // An alternative is what ties its starts, so they stay.
    let has_optional_task = |body: &Body| {
        let is_alternative = matches!(body, Body::Span(span) if span.is_choice);
        !is_alternative && body.tasks().iter().any(|task| task.presence.is_some())
    };
    let resources: Vec<usize> =
        rewrite.laws().filter(|(_, law)| has_optional_task(&law.body)).map(|(at, _)| at).collect();
    if resources.is_empty() {
        return;
    }
    let links = Links::new(rewrite);
    for at in resources {
        let mut shared = rewrite.model.statements[at].body.tasks().to_vec();
        for task in &mut shared {
            task.start = links.original(task, &rewrite.model).unwrap_or(task.start);
        }
        match &mut rewrite.statement_mut(at).body {
            Body::Disjunctive(resource) => resource.tasks = shared,
            Body::Cumulative(resource) => resource.tasks = shared,
            Body::Span(span) => span.tasks = shared,
            _ => {}
        }
    }
}

/// One of the ways to write a literal, so that equal ones compare equal.
fn normal(literal: Literal, model: &Model) -> Literal {
    match model.indicator(literal) {
        Some(indicator) => Literal::from(indicator).on_base(),
        None => literal.on_base(),
    }
}

impl Links {
    fn new(rewrite: &Rewrite<'_, '_>) -> Self {
        let (mut links, model) = (Self::default(), &*rewrite.model);
        for (_, law) in rewrite.laws() {
            match (&law.body, law.condition) {
                (Body::Span(span), None) if span.is_choice => {
                    for option in &span.tasks[1..] {
                        links.equate(option.start, span.tasks[0].start, option.presence, model);
                    }
                }
                (Body::Linear(linear), Some(condition))
                    if linear.op == Op::Eq && linear.constant == 0 =>
                {
                    if let [(1, x), (-1, y)] | [(-1, x), (1, y)] = linear.terms[..] {
                        links.equate(x, y, Some(condition.literal), model);
                        links.equate(y, x, Some(condition.literal), model);
                    }
                }
                _ => {
                    for clause in
                        law.as_clauses().into_iter().flatten().filter(|clause| clause.count == 1)
                    {
                        if let [a, b] = clause.literals[..] {
                            links
                                .implies
                                .entry(normal(!a, model))
                                .or_default()
                                .push(normal(b, model));
                            links
                                .implies
                                .entry(normal(!b, model))
                                .or_default()
                                .push(normal(a, model));
                        }
                    }
                }
            }
        }
        links
    }

    fn equate(&mut self, copy: IntVar, original: IntVar, when: Option<Literal>, model: &Model) {
        let when = when.filter(|&when| model.truth(when) != Some(true));
        self.equals.entry((copy, when.map(|when| normal(when, model)))).or_insert(original);
    }

    /// What a task's start equals if it is present, by a breadth-first search of what follows from that.
    fn original(&self, task: &Task, model: &Model) -> Option<IntVar> {
        let mut known = Vec::from_iter(task.presence.map(|presence| normal(presence, model)));
        let mut at = 0;
        while let Some(&next) = known.get(at) {
            if let Some(&original) = self.equals.get(&(task.start, Some(next))) {
                return Some(original);
            }
            for consequence in self.implies.get(&next).into_iter().flatten().take(MAX_VISITS) {
                if known.len() < MAX_VISITS && !known.contains(consequence) {
                    known.push(*consequence);
                }
            }
            at += 1;
        }
        self.equals.get(&(task.start, None)).copied()
    }
}
