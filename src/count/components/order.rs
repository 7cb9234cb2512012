//! The order in which to branch: of a few candidates, the one with the least [widths](super::widths).

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};
use std::sync::Arc;

use super::graph::{Graph, NONE};
use super::widths::{Hypergraph, Widths};
use crate::budget::Budget;
use crate::constraints::Statement;
use crate::engine::Domains;
use crate::model::Model;

/// An edge with more members says little of which are near each other, and is dear to follow.
const MAX_MEMBERS: usize = 64;
/// The fronts that are tried, each from another pair of corners.
const FRONTS: usize = 4;
/// Elimination leaves the variables that have more neighbours than this.
const MAX_DEGREE: usize = 32;
/// Fronts and elimination follow every pair of neighbours, unchecked by limits, so there may be only this many.
const MAX_PAIRS: usize = 1 << 22;
/// Scores are in this fraction of a bit's unit, which small numbers divide.
const SCALE: i64 = 5040;

struct Order {
    vars: Vec<u32>,
    is_dense: Vec<bool>,
    nodes: f64,
}

impl Graph {
    /// The graph at the root, with its variables in the chosen order.
    pub fn new(model: &Model, root: &Domains, budget: &mut Budget) -> Self {
        let is_live = |statement: &&Arc<Statement>| {
            statement.scope().iter().any(|&var| !root.is_fixed(var))
                && statement.residue(root, &mut Vec::new())
        };
        let constraints = model.statements.iter().filter(is_live).cloned().collect();
        let vars = model.vars().filter(|&var| !root.is_fixed(var)).collect();
        let declared = Self::link(model, vars, constraints);
        let Order { mut vars, is_dense, nodes } = choose(&declared, root, budget);
        let is_shown = declared.determined(model, root);
        vars.sort_by_key(|&var| !is_shown[var as usize]);
        let ordered = vars.iter().map(|&var| declared.vars[var as usize]).collect();
        Self {
            shown: is_shown.iter().filter(|&&is_shown| is_shown).count(),
            is_dense: vars.iter().map(|&var| is_dense[var as usize]).collect(),
            nodes,
            ..Self::link(model, ordered, declared.constraints)
        }
    }
}

fn choose(graph: &Graph, root: &Domains, budget: &mut Budget) -> Order {
    let hypergraph = Hypergraph::new(graph, root);
    let declared: Vec<u32> = (0..hypergraph.vars as u32).collect();
    let mut best =
        Order { vars: declared.clone(), is_dense: vec![true; hypergraph.vars], nodes: f64::MAX };
    let (mut sides, mut is_stated) = (Vec::new(), false);
    let cost = hypergraph.members.iter().map(|members| 1 + members.len()).sum();
    let near = |var| hypergraph.opened_by(var).map(|edge| hypergraph.near(edge).len());
    let pairs: usize = declared.iter().copied().flat_map(near).sum();
    for candidate in 0..if pairs > MAX_PAIRS { 2 } else { FRONTS + 3 } {
        // With a few nodes for each mention, no order can be much better.
        if best.nodes <= 16.0 * cost as f64 || !budget.pay(cost, 64) {
            break;
        }
        sides = if candidate == 2 { self::sides(&hypergraph) } else { sides };
        let vars = match candidate {
            0 => declared.clone(),
            1 => mentioned(graph),
            _ if candidate == FRONTS + 2 => eliminate(&hypergraph),
            _ => Front::new(&hypergraph).advance(sides.iter().map(|side| &side[candidate - 2][..])),
        };
        // A model tends to name variables before those that follow from them, which is worth something.
        let margin = if candidate > 1 && is_stated { 2.0 } else { 1.0 };
        if let Some(Widths { nodes, is_dense }) =
            hypergraph.widths(&vars).filter(|widths| widths.nodes * margin < best.nodes)
        {
            (best, is_stated) = (Order { vars, is_dense, nodes }, candidate < 2);
        }
    }
    best
}

/// The order in which the constraints first name the variables.
fn mentioned(graph: &Graph) -> Vec<u32> {
    let named = graph
        .constraints
        .iter()
        .flat_map(|statement| statement.scope().to_vec())
        .chain(graph.vars.iter().copied());
    let mut is_seen = vec![false; graph.vars.len()];
    let is_new = |&var: &u32| var != NONE && !std::mem::replace(&mut is_seen[var as usize], true);
    named.map(|var| graph.numbers[var.index()]).filter(is_new).collect()
}

impl Hypergraph {
    /// The members of an edge, or none if they are too many, or it holds no information.
    fn near(&self, edge: u32) -> &[u32] {
        Some(self.members.get(edge))
            .filter(|members| members.len() <= MAX_MEMBERS && self.bits[edge as usize] > 0)
            .unwrap_or_default()
    }

    /// The edges that fixing `var` brings to mind.
    fn opened_by(&self, var: u32) -> impl Iterator<Item = u32> {
        let residues = self.memberships.get(var).iter().filter(|&&edge| edge as usize >= self.vars);
        residues.copied().chain([var])
    }

    /// With repeats, and perhaps `var` itself.
    fn neighbours(&self, var: u32) -> impl Iterator<Item = u32> {
        self.opened_by(var).flat_map(|edge| self.near(edge)).copied()
    }
}

/// The reverse of an elimination by least degree, which suits graphs that are like trees.
fn eliminate(hypergraph: &Hypergraph) -> Vec<u32> {
    let mut near = vec![BTreeSet::new(); hypergraph.vars];
    for var in 0..hypergraph.vars as u32 {
        for other in hypergraph.neighbours(var).filter(|&other| other != var).take(2 * MAX_MEMBERS)
        {
            near[var as usize].insert(other);
            near[other as usize].insert(var);
        }
    }
    let mut queue: BTreeSet<_> =
        near.iter().map(BTreeSet::len).zip((0..hypergraph.vars as u32).map(Reverse)).collect();
    let mut order = Vec::new();
    while let Some((degree, Reverse(var))) = queue.pop_first() {
        order.push(var);
        let clique = std::mem::take(&mut near[var as usize]);
        if degree <= MAX_DEGREE {
            for &other in clique.iter() {
                let own = &mut near[other as usize];
                queue.remove(&(own.len(), Reverse(other)));
                own.extend(clique.iter().filter(|&&member| member != other));
                own.remove(&var);
                queue.insert((own.len(), Reverse(other)));
            }
        }
    }
    order.reverse();
    order
}

/// For each connected part, paths from which a front may start: a corner with its shortest residue, and from there
/// to other corners.
/// A corner has few neighbours, and is far from the others. So on a grid, some of the paths are its sides.
fn sides(hypergraph: &Hypergraph) -> Vec<[Vec<u32>; FRONTS]> {
    let degrees: Vec<usize> =
        (0..hypergraph.vars as u32).map(|var| hypergraph.neighbours(var).count()).collect();
    let (mut sides, mut is_done) = (Vec::new(), vec![false; hypergraph.vars]);
    // By variable: the last walk that reached it, its distance and the step before; and how far the corners are.
    let (mut steps, mut walks, mut gaps) =
        (vec![(0, 0, NONE); hypergraph.vars], 0, vec![u64::MAX; hypergraph.vars]);
    let is_hub = |var: u32| hypergraph.members.get(var).len() > MAX_MEMBERS;
    // A step costs the degree, so that paths keep to the border.
    let mut walk = |start: u32, steps: &mut [(u32, u64, u32)]| {
        let (mut queue, mut reached) = (BinaryHeap::from([Reverse((0, start, NONE))]), Vec::new());
        walks += 1;
        while let Some(Reverse((distance, var, before))) = queue.pop() {
            if steps[var as usize].0 != walks {
                steps[var as usize] = (walks, distance, before);
                reached.push(var);
                let next =
                    hypergraph.neighbours(var).filter(|&near| steps[near as usize].0 != walks);
                let next = next.filter(|&near| !is_hub(near) && !is_hub(var));
                queue.extend(
                    next.map(|near| Reverse((distance + degrees[near as usize] as u64, near, var))),
                );
            }
        }
        reached
    };
    for var in 0..hypergraph.vars as u32 {
        if is_done[var as usize] {
            continue;
        }
        let part = walk(var, &mut steps);
        let corner = |gap: &dyn Fn(usize) -> u64| {
            let farthest = part.iter().map(|&member| gap(member as usize)).max().unwrap_or(0);
            let far = part.iter().copied().filter(|&member| 2 * gap(member as usize) >= farthest);
            far.min_by_key(|&member| (degrees[member as usize], Reverse(gap(member as usize))))
                .unwrap_or(var)
        };
        let mut corners = [corner(&|index| steps[index].1); FRONTS];
        for at in 1..FRONTS {
            walk(corners[at - 1], &mut steps);
            part.iter().for_each(|&member| {
                gaps[member as usize] = gaps[member as usize].min(steps[member as usize].1)
            });
            corners[at] = corner(&|index| gaps[index]);
        }
        walk(corners[0], &mut steps);
        let before = |&var: &u32| Some(steps[var as usize].2).filter(|&step| step != NONE);
        let mut paths: [Vec<u32>; FRONTS] =
            corners.map(|end| std::iter::successors(Some(end), before).collect());
        let residues = hypergraph
            .opened_by(corners[0])
            .filter(|&edge| edge != corners[0])
            .map(|edge| hypergraph.near(edge));
        paths[0].extend(
            residues
                .filter(|members| !members.is_empty())
                .min_by_key(|members| members.len())
                .unwrap_or_default(),
        );
        sides.push(paths);
        part.iter().for_each(|&member| is_done[member as usize] = true);
    }
    sides
}

/// A greedy order: next comes the variable that opens the least, and does most towards closing what is open.
struct Front<'a> {
    hypergraph: &'a Hypergraph,
    order: Vec<u32>,
    /// By edge.
    is_open: Vec<bool>,
    unfixed: Vec<usize>,
    /// By variable: its score, and when the front reached it.
    scores: Vec<(i64, usize)>,
    is_fixed: Vec<bool>,
    queue: BTreeSet<((i64, usize), u32)>,
}

impl<'a> Front<'a> {
    fn new(hypergraph: &'a Hypergraph) -> Self {
        let unfixed: Vec<usize> =
            (0..hypergraph.members.len() as u32).map(|edge| hypergraph.near(edge).len()).collect();
        let opens = |var| hypergraph.opened_by(var).filter(|&edge| unfixed[edge as usize] > 0);
        let score =
            |var| opens(var).map(|edge| hypergraph.bits[edge as usize] as i64 * SCALE).sum();
        Self {
            hypergraph,
            order: Vec::new(),
            is_open: vec![false; unfixed.len()],
            scores: (0..hypergraph.vars as u32).map(|var| (score(var), usize::MAX)).collect(),
            is_fixed: vec![false; hypergraph.vars],
            queue: BTreeSet::new(),
            unfixed,
        }
    }

    /// Starts from each of some paths in turn. Every variable must be connected to one.
    fn advance<'p>(mut self, paths: impl Iterator<Item = &'p [u32]>) -> Vec<u32> {
        for path in paths {
            path.iter().for_each(|&var| self.fix(var));
            while let Some((_, var)) = self.queue.pop_first() {
                self.fix(var);
            }
        }
        self.order
    }

    fn fix(&mut self, var: u32) {
        let hypergraph = self.hypergraph;
        if std::mem::replace(&mut self.is_fixed[var as usize], true) {
            return;
        }
        self.order.push(var);
        for &edge in hypergraph
            .memberships
            .get(var)
            .iter()
            .chain([&var])
            .filter(|&&member| !hypergraph.near(member).is_empty())
        {
            let (at, before) = (edge as usize, self.weight(edge));
            self.unfixed[at] -= usize::from(edge != var);
            self.is_open[at] |= edge == var || at >= hypergraph.vars;
            let change = self.weight(edge) - before;
            if self.is_open[at] {
                hypergraph.near(edge).iter().for_each(|&member| self.adjust(member, change));
            } else if self.unfixed[at] == 0 {
                self.adjust(edge, -(hypergraph.bits[at] as i64) * SCALE);
            }
        }
    }

    /// What an edge adds to the score of each of its members.
    fn weight(&self, edge: u32) -> i64 {
        let (at, bits) = (edge as usize, self.hypergraph.bits[edge as usize] as i64 * SCALE);
        match self.is_open[at] {
            true => -bits / self.unfixed[at].max(1) as i64,
            false => bits * i64::from(at >= self.hypergraph.vars),
        }
    }

    fn adjust(&mut self, var: u32, change: i64) {
        if !self.is_fixed[var as usize] {
            let score = &mut self.scores[var as usize];
            self.queue.remove(&(*score, var));
            *score = (score.0 + change, score.1.min(self.order.len()));
            self.queue.insert((*score, var));
        }
    }
}
