//! `solve --trace`: each step of the search as indented lines.

use std::fmt::Display;

use super::names::{Names, Runs, runs};
use crate::trace::{Failure, Origin, Step};
use crate::{Domains, Literal};

/// Deeper lines are numbered, and not indented further.
const MAX_INDENT: usize = 32;
/// The most variables that one line names.
const MAX_NAMED: usize = 16;

#[derive(Default)]
pub(super) struct Text {
    /// The domains of the named variables before the next node.
    before: Vec<Runs>,
    decisions: Vec<Literal>,
    /// The depth of the lines about the last node.
    depth: usize,
    has_started: bool,
    solutions: u64,
    /// Where local search stands.
    values: Vec<i64>,
    lines: String,
}

impl Text {
    /// The lines for a step.
    pub fn lines(&mut self, step: &Step<'_>, names: &Names) -> String {
        match *step {
            Step::Parent(domains) => {
                self.before = names.order.iter().map(|&index| runs(domains, index)).collect()
            }
            Step::Node { origin, depth, domains, ref failure } => {
                self.arrive(origin, depth, names);
                self.removals(origin, domains, failure.as_ref(), names);
                if let Some(failure) = failure {
                    self.add_line(self.depth, fails(failure, origin, domains, names));
                }
            }
            Step::Solution(objective) => {
                self.solutions += 1;
                self.add_line(self.depth, names.solution(self.solutions, objective));
            }
            Step::Nogood(ref clause) => {
                let causes: Vec<_> =
                    clause.iter().rev().map(|&literal| names.literal(!literal)).collect();
                self.add_line(
                    self.depth,
                    format_args!("learns the nogood: not ({})", causes.join(" and ")),
                );
            }
            Step::Attempt => self.values.clear(),
            Step::Move(values, conflicts) => self.walk(values, conflicts, names),
        }
        std::mem::take(&mut self.lines)
    }

    fn add_line(&mut self, depth: usize, line: impl Display) {
        let number = if depth > MAX_INDENT { format!("[{depth}] ") } else { String::new() };
        self.lines += &format!("{:1$}{number}{line}\n", "", 2 * depth.min(MAX_INDENT));
    }

    fn arrive(&mut self, origin: Origin, depth: usize, names: &Names) {
        let undone = self.decisions.split_off(depth.min(self.decisions.len()));
        let line = match origin {
            Origin::Root if std::mem::replace(&mut self.has_started, true) => "restart".into(),
            Origin::Root => "start".into(),
            Origin::Backjump(literal) => {
                let target =
                    self.decisions.last().map_or("the start".into(), |&last| names.literal(last));
                self.add_line(
                    depth,
                    format_args!("backjump to {target}, undoing {} decision(s)", undone.len()),
                );
                format!("{}, by the nogood", names.literal(literal))
            }
            Origin::Decision(literal) | Origin::Refutation(literal) => {
                for (at, &decision) in undone.iter().enumerate().rev() {
                    self.add_line(
                        depth + at,
                        format_args!("backtrack from {}", names.literal(decision)),
                    );
                }
                if matches!(origin, Origin::Decision(_)) {
                    self.decisions.push(literal);
                }
                names.literal(literal)
            }
        };
        self.add_line(depth, line);
        self.depth = depth + 1;
    }

    fn removals(
        &mut self,
        origin: Origin,
        domains: &Domains,
        failure: Option<&Failure>,
        names: &Names,
    ) {
        let emptied = failure.and_then(|failure| failure.emptied);
        let decided = match origin {
            Origin::Root => None,
            Origin::Decision(literal) | Origin::Refutation(literal) | Origin::Backjump(literal) => {
                Some(literal.var.index())
            }
        };
        for (&index, before) in names.order.iter().zip(std::mem::take(&mut self.before)) {
            let after = if emptied == Some(index) { Runs::new() } else { runs(domains, index) };
            if after != before && decided != Some(index) {
                let [lost, left] =
                    [&without(&before, &after), &after].map(|runs| names.set(index, runs));
                self.add_line(
                    self.depth,
                    format_args!("removes {lost} from {}, leaving {left}", names.name(index)),
                );
            }
        }
    }

    fn walk(&mut self, values: &[i64], conflicts: u128, names: &Names) {
        let before = std::mem::replace(&mut self.values, values.to_vec());
        let moved = names.order.iter().filter(|&&index| before.get(index) != Some(&values[index]));
        let change = |&index: &usize| {
            let (name, value) = (names.name(index), names.value(index, values[index]));
            match before.get(index) {
                Some(&old) => format!("{name} from {} to {value}", names.value(index, old)),
                None => format!("{name} = {value}"),
            }
        };
        let moved = list(moved.map(change));
        if before.is_empty() {
            self.add_line(
                0,
                format_args!("local search starts with {moved}: {conflicts} conflict(s)"),
            );
        } else if !moved.is_empty() {
            self.add_line(1, format_args!("moves {moved}: {conflicts} conflict(s) left"));
        }
    }
}

fn fails(failure: &Failure, origin: Origin, domains: &Domains, names: &Names) -> String {
    if let Some(index) = failure.emptied {
        return format!("fails: {} has no value left", names.name(index));
    }
    let own = if let Origin::Decision(literal) = origin { Some(literal.var.index()) } else { None };
    let others = names
        .order
        .iter()
        .filter(|&&index| Some(index) != own && failure.culprits.contains(&index));
    let state = |&index: &usize| match runs(domains, index)[..] {
        [(first, last)] if first == last => {
            format!("{} = {}", names.name(index), names.value(index, first))
        }
        ref runs => format!("{} in {}", names.name(index), names.set(index, runs)),
    };
    match list(others.map(state)) {
        others if others.is_empty() => "fails".into(),
        others => format!("fails: it breaks a constraint, given {others}"),
    }
}

fn list(mut items: impl Iterator<Item = String>) -> String {
    let named: Vec<_> = items.by_ref().take(MAX_NAMED).collect();
    named.join(", ") + if items.next().is_some() { ", …" } else { "" }
}

/// The values of `all` that are not `kept`, which lie within it.
fn without(all: &[(i64, i64)], kept: &[(i64, i64)]) -> Runs {
    let (mut kept, mut lost) = (kept.iter().peekable(), Runs::new());
    for &(mut first, last) in all {
        while let Some(&(kept_first, kept_last)) = kept.next_if(|&&(start, _)| start <= last) {
            if first < kept_first {
                lost.push((first, kept_first - 1));
            }
            first = kept_last + 1;
        }
        if first <= last {
            lost.push((first, last));
        }
    }
    lost
}
