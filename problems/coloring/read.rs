//! DIMACS graphs: `c` comments, a line `p edge VERTICES EDGES`, and lines `e FROM TO`.

use std::iter::Peekable;

use super::super::input::{InputError, Line, Lines};
use super::graph::Graph;

const MAX_VERTICES: usize = 100_000;
const MAX_EDGES: usize = 5_000_000;
const HEADER: &str = "`p edge VERTICES EDGES`";

/// The line of a graph's header, the graph, and warnings about it.
type Found = (usize, Graph, Vec<InputError>);

/// The next graph.
pub(super) fn graph(lines: &mut Peekable<Lines>) -> Result<Option<Found>, InputError> {
    let is_header = |line: &Result<Line, _>| {
        (line.as_ref()).is_ok_and(|line| matches!(words(line)[..], ["p" | "P", ..]))
    };
    let (mut header, mut neighbours) = (None, Vec::new());
    let (mut listed, mut loops) = (0, Vec::new());
    while let Some(line) = lines.next_if(|line| header.is_none() || !is_header(line)) {
        let line = line?;
        let fault = |why: &str| InputError::at(line.number, why);
        let number = |word: &str, what: &str, least: usize, most: usize| {
            let number = word.parse().ok().filter(|n| (least..=most).contains(n));
            number.ok_or_else(|| {
                fault(&format!("{what} must be from {least} to {most}, not `{word:.20}`"))
            })
        };
        match words(&line)[..] {
            // Vertex weights do not bear on a colouring.
            [] | ["n", _, _] => {}
            [first, ..] if first.starts_with(['c', 'C', '#', '%']) => {}
            ["p" | "P", _, vertices, edges] => {
                let vertices = number(vertices, "the number of vertices", 0, MAX_VERTICES)?;
                let edges = number(edges, "the number of edges", 0, MAX_EDGES)?;
                (header, neighbours) = (Some((line.number, edges)), vec![Vec::new(); vertices]);
            }
            _ if header.is_none() => {
                return Err(fault(&format!("expected {HEADER}, or a comment after `c`")));
            }
            ["e" | "E", from, to] => {
                let from = number(from, "a vertex", 1, neighbours.len())? - 1;
                let to = number(to, "a vertex", 1, neighbours.len())? - 1;
                listed += 1;
                if listed > MAX_EDGES {
                    return Err(fault(&format!("this is over the limit of {MAX_EDGES} edges")));
                } else if from == to {
                    loops.push(line.number);
                } else {
                    neighbours[from].push(to);
                    neighbours[to].push(from);
                }
            }
            _ => {
                return Err(fault("expected an edge, `e FROM TO`, or a comment after `c`"));
            }
        }
    }
    let Some((line, edges)) = header else {
        return Ok(None);
    };
    let mut warnings = Vec::new();
    let mut warn = |line, why: &str| warnings.push(InputError::at(line, why));
    if let Some(first) = loops.first() {
        let count = loops.len();
        warn(*first, &format!("dropped {count} self-loop(s), which no colouring could satisfy"));
    }
    // Published headers count each edge once or twice, however often it is listed.
    if listed < edges && 2 * listed != edges {
        warn(line, &format!("the header promises {edges} edges, but only {listed} follow"));
    }
    Ok(Some((line, Graph::new(neighbours), warnings)))
}

/// The first words of a line: one more than any record has.
fn words(line: &Line) -> Vec<&str> {
    line.text.split_whitespace().take(5).collect()
}
