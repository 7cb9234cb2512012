//! The numbers of vertices and edges, which a list of edges may start with.

use rustc_hash::FxHashSet;

use ferz::puzzle::InputError;

use super::ends::{ends, has_vertex, least_vertices, missing_number};
use super::heading::WIDTH;
use super::table::Cell::Whole;
use super::table::Row;
use crate::problems::kit::fault::fail;

/// Whether there are `count` edges, perhaps listed in both directions.
fn number_is(edges: &[Row], count: u64) -> bool {
    let listed = edges.len() as u64;
    let pairs =
        edges.iter().map(|row| [row.cell(0).min(row.cell(1)), row.cell(0).max(row.cell(1))]);
    listed == count || listed / 2 == count && FxHashSet::from_iter(pairs).len() as u64 == count
}

/// Whether a first row that is as wide as the rest gives their counts, and is not an edge.
pub(super) fn come_first(rows: &[Row]) -> Result<bool, InputError> {
    let (first, rest) = (&rows[0], &rows[1..]);
    let (least, listed) = (least_vertices(rest), rest.len() as u64);
    let (vertices, edges) = match first[..] {
        [Whole(vertices), Whole(edges)] if listed > 0 || edges == 0 => (vertices, edges),
        // Matrix Market gives rows, columns and entries.
        [Whole(height), Whole(width), Whole(_)] => return Ok(height == width && least <= height),
        _ => return Ok(false),
    };
    let is_loop = vertices == edges;
    let counts = if are_several_graphs(rows) {
        "the first of several graphs, which need a file each".into()
    } else if least <= vertices && number_is(rest, edges) {
        // As an edge it would have to be a new one, and to leave no number out.
        let is_repeated =
            least == vertices && rest.iter().any(|row| first.iter().all(|end| row.contains(end)));
        let is_named = ends(rest).any(|end| end.is_word());
        if is_loop || is_repeated || is_named || missing_number(ends(rows)).is_some() {
            return Ok(true);
        }
        format!("{vertices} vertices and {edges} edges")
    } else if least <= vertices
        && (is_loop || listed < edges && edges < vertices.saturating_mul(vertices))
    {
        format!("{vertices} vertices and {edges} edges, though {listed} follow")
    } else if least <= edges && vertices == listed && listed > 1 && !has_vertex(rest, &first[0]) {
        "edges and of vertices, which go the other way round".into()
    } else {
        return Ok(false);
    };
    fail!(
        first.line,
        "this line is the counts of {counts}, or an edge from {vertices} to {edges}; put a line \
        `source target` below it for counts, or above it for an edge"
    )
}

/// Whether the rows fall into two or more lists, each under its counts.
fn are_several_graphs(mut rows: &[Row]) -> bool {
    let mut graphs = 0;
    while let [counts, rest @ ..] = rows {
        let [Whole(vertices), Whole(edges @ 1..)] = counts[..] else { return false };
        match rest.split_at_checked(edges.try_into().unwrap_or(usize::MAX)) {
            Some((list, after)) if least_vertices(list) <= vertices => rows = after,
            _ => return false,
        }
        graphs += 1;
    }
    graphs > 1
}

/// The number of vertices that the rows of `counts` declare. It is refused unless they fit the edges.
pub(super) fn vertices(counts: &[&Row], edges: &[Row]) -> Result<Option<u64>, InputError> {
    let Some(&&Row { line, .. }) = counts.first() else { return Ok(None) };
    let (least, listed) = (least_vertices(edges), edges.len() as u64);
    match &Vec::from_iter(counts.iter().flat_map(|row| row.iter().cloned()))[..] {
        // One number that is too small for the vertices counts the edges.
        &[Whole(count)] if count == listed && count < least => Ok(None),
        &[Whole(count)] if count == listed && count > least => {
            fail!(
                line,
                "this is the number of vertices, or of edges; write both, as `{least} {count}`"
            )
        }
        &[_, .., Whole(count)] if !number_is(edges, count) => {
            fail!(
                line,
                "as counts, this line promises {count} edges, but {listed} follow; or {WIDTH}"
            )
        }
        [height, width, _, more @ ..] if height != width || !more.is_empty() => {
            fail!(line, "{WIDTH}")
        }
        &[Whole(vertices), ..] if least <= vertices => Ok(Some(vertices)),
        _ => fail!(line, "the edges need {least} vertices, which is more than this line promises"),
    }
}
