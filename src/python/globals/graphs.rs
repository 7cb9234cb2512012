//! Constraints on the part of a graph that is chosen.

use pyo3::prelude::*;

use super::constraint;
use crate::python::arguments::{Any, all, each, literals, natural, one, truths, vars};
use crate::python::expr::Expr;
use crate::{IntVar, Literal, Relation};

type Edges = Vec<(usize, usize, Literal)>;

/// `graph` has the two ends of each edge, the nodes and the edges. `state` also gets a variable for each of the `roots`.
fn on_graph(
    [from_nodes, to_nodes, nodes, edges]: [&Any<'_>; 4],
    roots: &[Expr],
    state: impl FnOnce(&[IntVar], Vec<Literal>, Edges) -> Relation,
) -> PyResult<Expr> {
    let (nodes, edges) = (truths(all(nodes)?)?, truths(all(edges)?)?);
    let ends = |ends: &Any<'_>, what: &str| -> PyResult<Vec<usize>> {
        each(ends, edges.len(), what)?.iter().map(|end| natural(end, what)).collect()
    };
    let ends = ends(from_nodes, "from_nodes")?.into_iter().zip(ends(to_nodes, "to_nodes")?);
    constraint(&[roots, &nodes, &edges], |definer| {
        let edges = ends
            .zip(literals(&edges, definer)?)
            .map(|((from, to), edge)| (from, to, edge))
            .collect();
        Ok(state(&vars(roots, definer)?, literals(&nodes, definer)?, edges))
    })
}

/// The chosen `nodes` are not none, and the chosen `edges` connect them.
///
/// Edge `i` joins `from_nodes[i]` to `to_nodes[i]`, counting from 0, and can be chosen only with both.
/// If `directed`, some node reaches all the others.
#[pyfunction]
#[pyo3(signature = (from_nodes, to_nodes, nodes, edges, *, directed = false))]
pub fn connected(
    from_nodes: &Any<'_>,
    to_nodes: &Any<'_>,
    nodes: &Any<'_>,
    edges: &Any<'_>,
    directed: bool,
) -> PyResult<Expr> {
    on_graph([from_nodes, to_nodes, nodes, edges], &[], |_, nodes, edges| {
        if directed {
            crate::directed_connected(nodes, edges)
        } else {
            crate::connected(nodes, edges)
        }
    })
}

/// The `root` is chosen, and reaches every chosen node. The graph is given as for `connected`.
#[pyfunction]
#[pyo3(signature = (from_nodes, to_nodes, root, nodes, edges, *, directed = false))]
pub fn reachable(
    from_nodes: &Any<'_>,
    to_nodes: &Any<'_>,
    root: &Any<'_>,
    nodes: &Any<'_>,
    edges: &Any<'_>,
    directed: bool,
) -> PyResult<Expr> {
    on_graph([from_nodes, to_nodes, nodes, edges], &[one(root)?], |root, nodes, edges| {
        if directed {
            crate::directed_reachable(root[0], nodes, edges)
        } else {
            crate::reachable(root[0], nodes, edges)
        }
    })
}

/// What is chosen is a tree with this `root`. The graph is given as for `connected`.
#[pyfunction]
#[pyo3(signature = (from_nodes, to_nodes, root, nodes, edges, *, directed = false))]
pub fn tree(
    from_nodes: &Any<'_>,
    to_nodes: &Any<'_>,
    root: &Any<'_>,
    nodes: &Any<'_>,
    edges: &Any<'_>,
    directed: bool,
) -> PyResult<Expr> {
    on_graph([from_nodes, to_nodes, nodes, edges], &[one(root)?], |root, nodes, edges| {
        if directed {
            crate::directed_tree(root[0], nodes, edges)
        } else {
            crate::tree(root[0], nodes, edges)
        }
    })
}

/// What is chosen is a path from `source` to `target`. The graph is given as for `connected`.
#[pyfunction]
#[pyo3(signature = (from_nodes, to_nodes, source, target, nodes, edges, *, directed = false))]
pub fn path(
    from_nodes: &Any<'_>,
    to_nodes: &Any<'_>,
    source: &Any<'_>,
    target: &Any<'_>,
    nodes: &Any<'_>,
    edges: &Any<'_>,
    directed: bool,
) -> PyResult<Expr> {
    on_graph(
        [from_nodes, to_nodes, nodes, edges],
        &[one(source)?, one(target)?],
        |ends, nodes, edges| {
            if directed {
                crate::directed_path(ends[0], ends[1], nodes, edges)
            } else {
                crate::path(ends[0], ends[1], nodes, edges)
            }
        },
    )
}
