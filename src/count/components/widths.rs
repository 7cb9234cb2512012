//! What a count has to keep in mind as it follows an order, and so how many subproblems it meets.

use super::graph::{Graph, NONE};
use crate::budget::{BIT, log_size};
use crate::constraints::{Body, Statement};
use crate::engine::{Domains, Op};
use crate::lists::Lists;

/// A constraint on more variables is never taken pair by pair.
const MAX_PAIRED: usize = 16;
/// With more things in mind at once, an order is hopeless.
const MAX_CONTEXT: usize = 128;

/// Its edges are things to keep in mind, each until its *members* are fixed. First comes each variable's value, whose members are
/// its neighbours. The rest are residues, which are in mind from when one of their members is fixed.
pub(super) struct Hypergraph {
    pub vars: usize,
    /// The information in each, in [`BIT`]s.
    pub bits: Vec<u64>,
    pub members: Lists,
    /// By variable, the edges that it is a member of.
    pub memberships: Lists,
}

/// The estimate for an order.
pub(super) struct Widths {
    pub nodes: f64,
    /// By variable: whether its component keeps half of itself in mind.
    pub is_dense: Vec<bool>,
}

impl Hypergraph {
    pub fn new(graph: &Graph, root: &Domains) -> Self {
        let vars = graph.vars.len();
        let mut bits: Vec<u64> = graph.vars.iter().map(|&var| log_size(root.size(var))).collect();
        let all = || graph.constraints.iter().zip(graph.scopes.iter());
        let total = |scope: &[u32]| scope.iter().map(|&var| bits[var as usize]).sum::<u64>();
        let sizes: Vec<u64> = all()
            .map(|(statement, scope)| residue_bits(statement, root).min(total(scope)))
            .collect();
        // Where residues overlap much, as sliding windows do, the values themselves are shorter.
        let mut loads = vec![0; vars];
        for ((_, scope), size) in all().zip(&sizes).filter(|((_, scope), _)| scope.len() > 2) {
            scope.iter().for_each(|&var| loads[var as usize] += size / scope.len() as u64);
        }
        let (mut paired, mut residues) = (Lists::default(), Vec::new());
        for ((constraint, scope), &size) in all().zip(&sizes) {
            let load = scope.iter().map(|&var| loads[var as usize]).sum::<u64>();
            if let Some(Body::Regular(regular)) = constraint.unconditional() {
                let word = regular.vars.iter().map(|var| graph.numbers[var.index()]);
                let word: Vec<u32> = word.filter(|&number| number != NONE).collect();
                let steps = word.windows(2).filter(|pair| pair[0] != pair[1]);
                residues.extend(steps.map(|pair| (size, pair.to_vec())));
                // A word does not fall apart where a letter is fixed.
                residues.push((0, scope.to_vec()));
            } else if scope.len() > MAX_PAIRED || scope.len() > 2 && load < total(scope) {
                residues.push((size, scope.to_vec()));
            } else {
                paired.push(scope.iter().copied());
            }
        }
        let mut members = Lists::default();
        for (uses, var) in paired.transposed(vars).iter().zip(0..) {
            let near = uses.iter().flat_map(|&at| paired.get(at));
            let mut near: Vec<u32> = near.copied().filter(|&other| other != var).collect();
            near.sort_unstable();
            near.dedup();
            members.push(near);
        }
        for (size, scope) in residues {
            bits.push(size);
            members.push(scope);
        }
        Self { vars, bits, memberships: members.transposed(vars), members }
    }

    /// Builds the order's elimination tree from its leaves. A variable's *context* is the edges that join its subtree to
    /// what comes before, and the subtree is counted once for each state of that. `None` if the order is hopeless.
    pub fn widths(&self, order: &[u32]) -> Option<Widths> {
        let mut places = vec![0; self.vars];
        order.iter().zip(0..).for_each(|(&var, place)| places[var as usize] = place);
        let mut openers = Lists::default();
        for (members, edge) in self.members.iter().zip(0..) {
            let mut own: Vec<u32> = match places.get(edge) {
                Some(&place) => vec![place],
                None => members.iter().map(|&var| places[var as usize]).collect(),
            };
            own.sort_unstable();
            openers.push(own);
        }
        // By place: the context, the parent, and the subtree's bits and widest context.
        let mut contexts = vec![Vec::new(); self.vars];
        let mut tree = vec![(NONE, 0, 0); self.vars];
        let mut nodes = 0.0;
        for (place, &var) in order.iter().enumerate().rev() {
            let mut context = std::mem::take(&mut contexts[place]);
            context.extend(self.memberships.get(var));
            context.retain(|&edge| (openers.get(edge)[0] as usize) < place);
            context.sort_unstable();
            context.dedup();
            if context.len() > MAX_CONTEXT {
                return None;
            }
            let (mut width, mut parent) = (0, 0);
            for &edge in &context {
                let (openers, bits) = (openers.get(edge), self.bits[edge as usize]);
                let fixed = openers.partition_point(|&other| (other as usize) < place);
                let last = openers[fixed - 1];
                parent = parent.max(last);
                let is_rival = |other: &u32| *other < edge && context.binary_search(other).is_ok();
                let near = self.members.get(edge).iter().take(MAX_CONTEXT);
                width += match edge as usize {
                    // Neighbours rule out some of each other's values.
                    edge if edge < self.vars && near.clone().any(is_rival) => bits * 2 / 3,
                    edge if edge < self.vars => bits,
                    _ => bits.min(
                        fixed.min(openers.len() - fixed) as u64
                            * self.bits[order[last as usize] as usize]
                            + BIT,
                    ),
                };
            }
            let own = self.bits[var as usize];
            nodes +=
                if context.is_empty() && tree[place].1 == 0 { 1.0 } else { power(width + own) };
            let (bits, widest) = (tree[place].1 + own, tree[place].2.max(width));
            tree[place] = (if context.is_empty() { NONE } else { parent }, bits, widest);
            if !context.is_empty() {
                let above = &mut tree[parent as usize];
                (above.1, above.2) = (above.1 + bits, above.2.max(widest));
                contexts[parent as usize].append(&mut context);
            }
        }
        let mut is_dense = vec![false; self.vars];
        for (&var, (parent, bits, widest)) in order.iter().zip(tree) {
            is_dense[var as usize] = match parent {
                NONE => 2 * widest > bits,
                _ => is_dense[order[parent as usize] as usize],
            };
        }
        Some(Widths { nodes, is_dense })
    }
}

/// Two to a power in [`BIT`]s, by operations on which every processor agrees.
fn power(bits: u64) -> f64 {
    let whole = f64::from_bits((1023 + (bits / BIT).min(900)) << 52);
    whole * (BIT + bits % BIT) as f64 / BIT as f64
}

/// The logarithm of how many residues a statement has, if its kind tells.
fn residue_bits(statement: &Statement, root: &Domains) -> u64 {
    let log = |count: i128| log_size(count.clamp(1, u64::MAX.into()) as u64);
    let conditions = i128::from(statement.condition.is_some());
    if let Some(vars) = statement.as_all_different() {
        let ends = vars.iter().map(|&var| (root.min(var), root.max(var)));
        let (min, max) = ends.fold((i64::MAX, i64::MIN), |a, b| (a.0.min(b.0), a.1.max(b.1)));
        // About the number of ways to take half of the values.
        let values = max.abs_diff(min) + 1;
        return values.saturating_mul(BIT) - log_size(values) / 2;
    }
    match &statement.body {
        Body::Linear(linear) => {
            let (mut least, mut most) = (linear.constant, linear.constant);
            for &(factor, var) in &linear.terms {
                let ends =
                    [root.min(var), root.max(var)].map(|end| i128::from(factor) * i128::from(end));
                least = least.saturating_add(ends[0].min(ends[1]));
                most = most.saturating_add(ends[0].max(ends[1]));
            }
            let room = if linear.op == Op::Ne {
                most.saturating_sub(least)
            } else {
                most.min(least.saturating_neg())
            };
            log(room.saturating_add(1 + conditions))
        }
        Body::AtLeast(at_least) => {
            let (count, len) = (at_least.count, at_least.literals.len());
            log(count.min(len.saturating_sub(count) + 1) as i128 + 1 + conditions)
        }
        _ if statement.condition.is_some() => u64::MAX,
        Body::Cardinality(cardinality) => {
            cardinality.counts.iter().map(|&(_, count)| log(i128::from(root.max(count)) + 1)).sum()
        }
        Body::BinPacking(packing) => {
            packing.loads.iter().map(|&load| log(i128::from(root.max(load)) + 1)).sum()
        }
        Body::Maximum(maximum) => log_size(root.size(maximum.result)),
        Body::Regular(regular) => log(regular.state_count() as i128),
        _ => u64::MAX,
    }
}
