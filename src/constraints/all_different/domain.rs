//! Domain consistency by Régin's matching, on bit masks while the values fit one word.
//!
//! Match each variable to a value, and let a matched value point to the other values of its
//! variable. A variable keeps the values that lead back to its own, or to an unmatched one.

use super::hall;
use super::wide::Matching;
use crate::engine::{
    Context, Event, Fail, IntVar, Priority, Propagator, Reason, Reversible, Setup, Status,
};

/// It ignores fixed variables, so a cheaper propagator must remove their values from the rest.
pub(in crate::constraints) fn post(vars: &[IntVar], setup: &mut Setup) {
    let node = |&var| Node { var, word: 0, mate: 0 };
    let propagator = ByDomain {
        nodes: vars.iter().map(node).collect(),
        open: setup.reversible(vars.len() as i64),
        origin: 0,
        wide: None,
    };
    let values = vars.iter().map(|&var| setup.size(var).min(1 << 12)).sum::<u64>().min(1 << 30);
    let run = 512 + 64 * vars.len() as u32;
    setup.add(propagator, Priority::Slow).on(Event::Domain, vars).costs(run, 0, values as u32 / 4);
}

#[derive(Clone, Copy)]
struct Node {
    var: IntVar,
    /// The domain, during a run.
    word: u64,
    /// The bit of the matched value. Between runs it is only a hint, so it needs no trail.
    mate: u64,
}

struct ByDomain {
    /// A sparse set: the first `open` are not known to be fixed.
    nodes: Vec<Node>,
    open: Reversible,
    /// The value of bit 0. It moves only when it must, which keeps the hints good.
    origin: i64,
    wide: Option<Box<Matching>>,
}

impl Propagator for ByDomain {
    fn propagate(&mut self, context: &mut Context) -> Result<Status, Fail> {
        let before = context.get(self.open) as usize;
        let (mut open, mut min, mut max) = (before, i64::MAX, i64::MIN);
        // One narrow domain, such as a search has just halved, uses up nothing by itself.
        let (mut least, mut second) = (u64::MAX, u64::MAX);
        for at in (0..before).rev() {
            let var = self.nodes[at].var;
            if context.is_fixed(var) {
                open -= 1;
                self.nodes.swap(at, open);
            } else {
                (min, max) = (min.min(context.min(var)), max.max(context.max(var)));
                let size = context.size(var);
                (least, second) = (least.min(size), second.min(least.max(size)));
            }
        }
        // Two unfixed variables always leave each other a value.
        if open <= 2 {
            return Ok(Status::Entailed);
        } else if open != before {
            context.set(self.open, open as i64);
        }
        let nodes = &mut self.nodes[..open];
        let differ = |a: usize, b: usize| context.runs(nodes[a].var).ne(context.runs(nodes[b].var));
        if second >= open as u64 {
            // No set of variables but the whole can use up its values.
        } else if max - min >= 64
            && second + 1 == open as u64
            && open > 3
            && (1..4).all(|a| (0..a).all(|b| differ(a, b)))
        {
            // All but one could, if those other than the narrowest had one domain.
        } else if max - min >= 64 {
            let vars = nodes.iter().map(|node| node.var);
            self.wide.get_or_insert_default().prune(vars, context)?;
        } else {
            if min < self.origin || max >= self.origin + 64 {
                self.origin = min;
            }
            prune(nodes, self.origin, context)?;
        }
        Ok(Status::Fixpoint)
    }

    fn explain(&self, reason: &mut Reason<'_>) {
        hall::explain(self.nodes.iter().map(|node| node.var), reason);
    }
}

fn prune(mut nodes: &mut [Node], origin: i64, context: &mut Context) -> Result<(), Fail> {
    let (mut values, mut matched, mut is_whole) = (0, 0, true);
    for node in &mut *nodes {
        node.word = context.word(node.var, origin);
        node.mate &= node.word & !matched;
        values |= node.word;
        matched |= node.mate;
        is_whole &= node.mate != 0;
    }
    if !is_whole {
        for at in 0..nodes.len() {
            if nodes[at].mate == 0 {
                matched |= augment(nodes, at, matched, &mut 0).ok_or(Fail)?;
            }
        }
    }
    // First the values that lead to an unmatched one, then one strong component after another.
    let mut part = values & !matched;
    if part != 0 {
        part = component(nodes, values, values, part);
    }
    while part != values {
        let mut done = 0;
        for at in 0..if part == 0 { 0 } else { nodes.len() } {
            let node = nodes[at];
            if node.mate & part != 0 {
                if node.word & !part != 0 {
                    keep(node, origin, part, context)?;
                }
                nodes.swap(at, done);
                done += 1;
            }
        }
        nodes = &mut nodes[done..];
        values &= !part;
        part = component(nodes, values, nodes[0].mate, nodes[0].mate);
    }
    for &node in nodes.iter().filter(|node| node.word & !part != 0) {
        keep(node, origin, part, context)?;
    }
    Ok(())
}

#[inline(never)]
fn keep(node: Node, origin: i64, part: u64, context: &mut Context) -> Result<(), Fail> {
    context.keep_word(node.var, origin, part)
}

/// Matches the node `at`, moving others aside, and returns the value that this newly uses.
fn augment(nodes: &mut [Node], at: usize, matched: u64, seen: &mut u64) -> Option<u64> {
    let word = nodes[at].word;
    let free = word & !matched;
    if free != 0 {
        nodes[at].mate = free & free.wrapping_neg();
        return Some(nodes[at].mate);
    }
    let fresh = word & !*seen;
    *seen |= fresh;
    for other in 0..nodes.len() {
        let mate = nodes[other].mate;
        if mate & fresh != 0
            && let Some(used) = augment(nodes, other, matched, seen)
        {
            nodes[at].mate = mate;
            return Some(used);
        }
    }
    None
}

/// Those of `values` that can be reached from `ahead` and can reach `behind`.
#[inline]
fn component(nodes: &[Node], values: u64, mut ahead: u64, mut behind: u64) -> u64 {
    loop {
        let before = (ahead, behind);
        for node in nodes {
            ahead |= node.word * u64::from(node.mate & ahead != 0);
            behind |= node.mate * u64::from(node.word & behind != 0);
        }
        if ahead & behind == values || (ahead, behind) == before {
            return ahead & behind;
        }
    }
}
