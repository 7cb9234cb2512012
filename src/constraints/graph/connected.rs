//! What a graph constraint means, and how it is posted.

use super::forest::Forest;
use super::network::{Edge, Network, flood};
use super::pieces::Pieces;
use super::reach::Reach;
use crate::constraints::body::Predicate;
use crate::constraints::statement::{Needs, Reifiable};
use crate::constraints::{
    Body, Builtin, Condition, Constraint, Relation, Scope, Statement, Substitution, Values,
};
use crate::disjoint_sets::DisjointSets;
use crate::engine::{Domains, Fail, IntVar, Literal, Setup};
use crate::error::Error;
use crate::lists::Lists;

/// Some node is on, each edge that is on has both its ends on, and one node leads to all that are on.
#[derive(Clone)]
pub(crate) struct Connected {
    pub(super) nodes: Vec<Literal>,
    pub(super) edges: Vec<Edge>,
    /// The position of that one node, unless any will do.
    root: Option<IntVar>,
    is_directed: bool,
    /// Whether the edges that are on must form no cycle, whatever their directions.
    is_acyclic: bool,
    /// Whether it requires the opposite of all that.
    is_negated: bool,
}

impl Connected {
    pub(super) fn new(
        nodes: impl IntoIterator<Item = impl Into<Literal>>,
        edges: impl IntoIterator<Item = (usize, usize, impl Into<Literal>)>,
    ) -> Self {
        let edges = edges.into_iter();
        Self {
            nodes: nodes.into_iter().map(Into::into).collect(),
            edges: edges.map(|(from, to, on)| Edge { from, to, literal: on.into() }).collect(),
            root: None,
            is_directed: false,
            is_acyclic: false,
            is_negated: false,
        }
    }

    pub(super) fn rooted(self, root: IntVar) -> Self {
        Self { root: Some(root), ..self }
    }

    pub(super) fn directed(self) -> Self {
        Self { is_directed: true, ..self }
    }

    pub(super) fn acyclic(self) -> Self {
        Self { is_acyclic: true, ..self }
    }

    fn literals(&self) -> impl Iterator<Item = Literal> + '_ {
        self.nodes.iter().copied().chain(self.edges.iter().map(|edge| edge.literal))
    }

    /// The number of loose ends, cycles, and pieces or unreached nodes too many.
    fn faults(&self, value: Values<'_>) -> u64 {
        let is_true = |literal: &Literal| literal.accepts(value(literal.var));
        let is_on: Vec<bool> = self.nodes.iter().map(is_true).collect();
        let (mut components, mut arcs) = (DisjointSets::new(is_on.len()), Vec::new());
        let (mut pieces, mut faults) = (is_on.iter().filter(|&&is_on| is_on).count(), 0);
        for edge in self.edges.iter().filter(|edge| is_true(&edge.literal)) {
            if !is_on[edge.from] || !is_on[edge.to] {
                faults += 1;
                continue;
            }
            arcs.push((edge.from, edge.to as u32));
            if components.join(edge.from, edge.to) {
                pieces -= 1;
            } else {
                faults += usize::from(self.is_acyclic);
            }
        }
        faults += pieces.abs_diff(1);
        let root = self.root.map(|root| usize::try_from(value(root)).unwrap_or(usize::MAX));
        if root.is_some_and(|root| is_on.get(root) != Some(&true)) {
            faults += 1;
        } else if self.is_directed {
            faults += unreached(&is_on, &Lists::grouped(is_on.len(), arcs.into_iter()), root);
        }
        faults as u64
    }

    /// Posts it under a condition, if it has one.
    fn post_if(&self, condition: Option<Literal>, setup: &mut Setup) -> Result<(), Fail> {
        if self.is_negated {
            let statement = Statement {
                condition: condition.map(Condition::only_if),
                ..Statement::new(self.clone())
            };
            let (vars, relation) = (statement.scope().to_vec(), Relation::from(statement));
            return Predicate::new(vars, move |values| relation.holds(values)).post(setup);
        }
        let mut require = |literals: &[Literal]| {
            setup.add_clause(literals.iter().copied().chain(condition.map(|literal| !literal)))
        };
        require(&self.nodes)?;
        for edge in &self.edges {
            require(&[!edge.literal, self.nodes[edge.from]])?;
            require(&[!edge.literal, self.nodes[edge.to]])?;
        }
        if let Some(root) = self.root {
            require(&[root.ge(0)])?;
            require(&[root.lt(self.nodes.len() as i64)])?;
            for (&node, position) in self.nodes.iter().zip(0..) {
                require(&[root.ne(position), node])?;
            }
        }
        let network = Network::new(&self.nodes, &self.edges, setup);
        if self.is_acyclic {
            Forest::post(network.clone(), condition, setup);
        }
        if self.is_directed {
            Reach::post(network.clone(), self.root, condition, setup);
        }
        Pieces::post(network, condition, setup);
        Ok(())
    }

    /// Writes what the decided part of an undirected graph means to the rest: how it joins the nodes
    /// of the frontier, and how many pieces it has closed.
    fn write_frontier(&self, domains: &Domains, residue: &mut Vec<i64>) {
        let truths: Vec<_> = self.nodes.iter().map(|&node| domains.truth(node)).collect();
        let mut is_frontier: Vec<bool> = truths.iter().map(Option::is_none).collect();
        let mut is_used: Vec<bool> = truths.iter().map(|&truth| truth == Some(true)).collect();
        let mut components = DisjointSets::new(truths.len());
        for edge in &self.edges {
            match domains.truth(edge.literal) {
                None => (is_frontier[edge.from], is_frontier[edge.to]) = (true, true),
                Some(true) => {
                    (is_used[edge.from], is_used[edge.to]) = (true, true);
                    components.join(edge.from, edge.to);
                }
                Some(false) => {}
            }
        }
        // A component is named by the first of its nodes on the frontier.
        let mut names = vec![None; truths.len()];
        for node in (0..truths.len()).filter(|&node| is_frontier[node]) {
            let name = *names[components.find(node)].get_or_insert(node as i64);
            residue.push(truths[node].map_or(2, i64::from));
            residue.push(if is_used[node] { name } else { -1 });
        }
        let is_closed =
            |&node: &usize| is_used[node] && components.find(node) == node && names[node].is_none();
        residue.push((0..truths.len()).filter(is_closed).count() as i64);
    }
}

/// The number of nodes that are on, and that the root does not lead to. Without a root, it is 0 if any node leads to all.
fn unreached(is_on: &[bool], successors: &Lists, root: Option<usize>) -> usize {
    let mut is_seen = vec![false; is_on.len()];
    let reach = |start: usize, is_seen: &mut [bool]| {
        flood([start as u32], is_seen, |node| successors.get(node).iter().copied()).len()
    };
    // If any node leads to all, so does the last that no earlier one leads to.
    let mut last = None;
    for node in (0..is_on.len()).filter(|&node| is_on[node]) {
        if reach(node, &mut is_seen) > 0 {
            last = Some(node);
        }
    }
    is_seen.fill(false);
    let reached = root.or(last).map_or(0, |start| reach(start, &mut is_seen));
    is_on.iter().filter(|&&is_on| is_on).count() - reached
}

impl Builtin for Connected {
    fn scope(&self) -> Scope<'_> {
        self.literals().map(|literal| literal.var).chain(self.root).collect()
    }

    fn substitute(&mut self, by: &dyn Substitution) {
        by.literals(&mut self.nodes);
        by.vars(self.root.as_mut_slice());
        for edge in &mut self.edges {
            edge.literal = by.literal(edge.literal);
        }
    }

    fn mistake(&self) -> Option<Error> {
        let count = self.nodes.len();
        let edge = self.edges.iter().find(|edge| edge.from.max(edge.to) >= count)?;
        let (Edge { from, to, .. }, missing) = (edge, edge.from.max(edge.to));
        Some(Error::Invalid(format!(
            "an edge goes from node {from} to node {to}, but there is no node {missing}: the graph has {count}, counted from 0"
        )))
    }

    fn holds(&self, value: Values<'_>) -> bool {
        self.violations(value) == 0
    }

    fn violations(&self, value: Values<'_>) -> u64 {
        let faults = self.faults(value);
        if self.is_negated { u64::from(faults == 0) } else { faults }
    }

    fn post(&self, setup: &mut Setup) -> Result<(), Fail> {
        self.post_if(None, setup)
    }

    fn residue(&self, domains: &Domains, residue: &mut Vec<i64>) -> bool {
        self.residue_under(Needs::TO_HOLD, domains, residue)
    }

    fn reifiable(&self) -> Option<&dyn Reifiable> {
        Some(self)
    }
}

impl Reifiable for Connected {
    fn negation(&self) -> Body {
        Self { is_negated: !self.is_negated, ..self.clone() }.into()
    }

    fn post_under(&self, condition: Condition, setup: &mut Setup) -> Result<(), Fail> {
        self.post_if(Some(condition.literal), setup)?;
        if condition.is_equivalence {
            Self { is_negated: !self.is_negated, ..self.clone() }
                .post_if(Some(!condition.literal), setup)?;
        }
        Ok(())
    }

    fn residue_under(&self, needs: Needs, domains: &Domains, residue: &mut Vec<i64>) -> bool {
        if !needs.to_hold && !needs.to_fail {
            return false;
        }
        let is_root_on = self.root.is_none_or(|root| {
            let node = domains.value(root).and_then(|at| self.nodes.get(usize::try_from(at).ok()?));
            node.is_some_and(|&node| domains.truth(node) == Some(true))
        });
        let code = |literal: Literal| domains.truth(literal).map_or(2, i64::from);
        // Only a graph that may have to hold is known to have no loose end or cycle so far.
        let is_frontier =
            needs.to_hold && !needs.to_fail && is_root_on && !self.is_negated && !self.is_directed;
        // The two encodings could otherwise give the same numbers.
        residue.push(is_frontier.into());
        if is_frontier {
            self.write_frontier(domains, residue);
        } else {
            residue.extend(self.literals().map(code));
            residue.extend(self.root.and_then(|root| domains.value(root)));
        }
        true
    }
}
