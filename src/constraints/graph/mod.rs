//! The nodes and edges that are on form one piece, a tree or a path.
//!
//! All are one constraint, [`Connected`], with degrees added for a path. [`pieces`] keeps it in one piece,
//! whatever the edges' directions. [`reach`] follows the directions, and [`forest`] rules out cycles.

mod connected;
mod forest;
mod network;
mod pieces;
mod reach;
#[cfg(test)]
mod tests;

pub(crate) use connected::Connected;
pub(super) use network::{Edge, Network};
pub(super) use pieces::Pieces;

use super::{Relation, all_of, at_least, clause};
use crate::engine::{IntVar, Literal};

/// Requires the nodes and edges that are on to form one piece.
///
/// Each node has a literal that says whether it is on. An edge is its two ends, as positions among the nodes, and such a literal.
/// As in MiniZinc, some node must be on, and an edge that is on has both its ends on. That holds for all graph constraints.
///
/// ```
/// # use ferz::{Model, Solver, connected};
/// let mut model = Model::new();
/// let (towns, roads) = ([(); 3].map(|()| model.bool_var()), [(); 2].map(|()| model.bool_var()));
/// model.post(connected(towns, [(0, 1, roads[0]), (1, 2, roads[1])]));
/// // Three single towns, two pairs, and all three.
/// assert_eq!(Solver::new(&model).count()?.complete()?, 6);
/// # Ok::<(), ferz::Error>(())
/// ```
pub fn connected(
    nodes: impl IntoIterator<Item = impl Into<Literal>>,
    edges: impl IntoIterator<Item = (usize, usize, impl Into<Literal>)>,
) -> Relation {
    Relation::new(Connected::new(nodes, edges))
}

/// Like [`connected`], and the node at the position `root` is on.
pub fn reachable(
    root: impl Into<IntVar>,
    nodes: impl IntoIterator<Item = impl Into<Literal>>,
    edges: impl IntoIterator<Item = (usize, usize, impl Into<Literal>)>,
) -> Relation {
    Relation::new(Connected::new(nodes, edges).rooted(root.into()))
}

/// Like [`reachable`], and the edges that are on form no cycle.
pub fn tree(
    root: impl Into<IntVar>,
    nodes: impl IntoIterator<Item = impl Into<Literal>>,
    edges: impl IntoIterator<Item = (usize, usize, impl Into<Literal>)>,
) -> Relation {
    Relation::new(Connected::new(nodes, edges).rooted(root.into()).acyclic())
}

/// Requires the nodes and edges that are on to form one path, from the node at `source` to that at `target`.
/// If those are the same, the path is that node alone. The graph is given as for [`connected`].
pub fn path(
    source: impl Into<IntVar>,
    target: impl Into<IntVar>,
    nodes: impl IntoIterator<Item = impl Into<Literal>>,
    edges: impl IntoIterator<Item = (usize, usize, impl Into<Literal>)>,
) -> Relation {
    let (source, target) = (source.into(), target.into());
    let graph = Connected::new(nodes, edges).rooted(source).acyclic();
    let degrees = degree(&graph, 2, &[source, target], |edge| [edge.from, edge.to]);
    Relation::new(graph) & degrees
}

/// Like [`connected`], where each edge leads from its first end to its second, and some node leads to all that are on.
pub fn directed_connected(
    nodes: impl IntoIterator<Item = impl Into<Literal>>,
    edges: impl IntoIterator<Item = (usize, usize, impl Into<Literal>)>,
) -> Relation {
    Relation::new(Connected::new(nodes, edges).directed())
}

/// Like [`directed_connected`], where the node at the position `root` leads to all that are on.
pub fn directed_reachable(
    root: impl Into<IntVar>,
    nodes: impl IntoIterator<Item = impl Into<Literal>>,
    edges: impl IntoIterator<Item = (usize, usize, impl Into<Literal>)>,
) -> Relation {
    Relation::new(Connected::new(nodes, edges).directed().rooted(root.into()))
}

/// Like [`tree`], where every edge that is on leads away from the root.
pub fn directed_tree(
    root: impl Into<IntVar>,
    nodes: impl IntoIterator<Item = impl Into<Literal>>,
    edges: impl IntoIterator<Item = (usize, usize, impl Into<Literal>)>,
) -> Relation {
    let root = root.into();
    let graph = Connected::new(nodes, edges).directed().rooted(root).acyclic();
    let entries = degree(&graph, 1, &[root], |edge| [edge.to]);
    Relation::new(graph) & entries
}

/// Like [`path`], where every edge that is on leads towards the target.
pub fn directed_path(
    source: impl Into<IntVar>,
    target: impl Into<IntVar>,
    nodes: impl IntoIterator<Item = impl Into<Literal>>,
    edges: impl IntoIterator<Item = (usize, usize, impl Into<Literal>)>,
) -> Relation {
    let (source, target) = (source.into(), target.into());
    let graph = Connected::new(nodes, edges).directed().rooted(source).acyclic();
    let entries = degree(&graph, 1, &[source], |edge| [edge.to]);
    let exits = degree(&graph, 1, &[target], |edge| [edge.from]);
    Relation::new(graph) & entries & exits
}

/// Each node that is on is among the `ends` of `count` edges that are on. Being a terminal counts as one such edge.
fn degree<const N: usize>(
    graph: &Connected,
    count: usize,
    terminals: &[IntVar],
    ends: impl Fn(&Edge) -> [usize; N],
) -> Relation {
    let mut incident = vec![Vec::new(); graph.nodes.len()];
    for edge in &graph.edges {
        for end in ends(edge) {
            // An end that does not exist is the graph's mistake to report.
            if let Some(literals) = incident.get_mut(end) {
                literals.push(edge.literal);
            }
        }
    }
    let mut parts = Vec::new();
    for &terminal in terminals {
        parts.push(all_of([terminal.ge(0), terminal.lt(graph.nodes.len() as i64)]));
    }
    for ((mut literals, &node), position) in incident.into_iter().zip(&graph.nodes).zip(0..) {
        for &terminal in terminals {
            literals.push(terminal.eq(position));
            parts.push(clause([terminal.ne(position), node]));
        }
        let spare = literals.len().saturating_sub(count);
        parts.push(at_least(spare, literals.iter().map(|&literal| !literal)));
        parts.push(at_least(count, literals).only_if(node));
    }
    all_of(parts)
}
