//! DIMACS: a line `p edge VERTICES EDGES`, and the lines `e FROM TO` below it.

use std::ops::RangeInclusive;

use ferz::puzzle::{InputError, Line, Lines};

use super::super::graph::Graph;
use super::draft::{Draft, MAX_EDGES, MAX_VERTICES};
use crate::problems::kit::fault::fail;
use crate::problems::kit::lexer;

pub(super) const NO_HEADER: &str =
    "expected `p edge VERTICES EDGES`, with only comments after `c` above it";

/// The first words of a line: one more than any record has.
fn words(line: &str) -> Vec<&str> {
    lexer::SPACES.words(line).take(5).collect()
}

pub(super) fn is_header(line: &str) -> bool {
    matches!(words(line)[..], ["p" | "P", _, _, _])
}

/// Whether a line is blank, a comment, or the weight of a vertex.
pub(super) fn is_skipped(line: &str) -> bool {
    match words(line)[..] {
        [] | ["n", _, _] => true,
        [first, ..] => first.starts_with(['c', 'C', '#', '%']),
    }
}

/// Whether a line is blank or a comment, even if no header follows.
pub(super) fn is_surely_comment(line: &str) -> bool {
    words(line).first().is_none_or(|&first| first == "c" || first.starts_with(['#', '%']))
}

/// Reads the graph whose header is the next line, up to the next header.
pub(super) fn read(lines: &mut Lines) -> Result<Draft, InputError> {
    let header = lines.next().expect("the header has been put back")?;
    let [_, format, vertices, edges] = words(&header.text)[..] else {
        fail!(header.number, "{NO_HEADER}");
    };
    if !matches!(&*format.to_lowercase(), "edge" | "edges" | "col") {
        fail!(header.number, "{NO_HEADER}");
    }
    let vertices = number(&header, vertices, "the number of vertices", 0..=MAX_VERTICES)?;
    let edges = number(&header, edges, "the number of edges", 0..=MAX_EDGES)?;
    let mut draft = Draft::new(header.number, vertices)?;
    while let Some(line) = lines.next().transpose()? {
        if let ["e" | "E", from, to] = words(&line.text)[..] {
            let vertex = |word| number(&line, word, "a vertex", 1..=vertices);
            draft.join(line.number, vertex(from)? - 1, vertex(to)? - 1)?;
        } else if is_header(&line.text) {
            lines.put_back_line(line.number, &line.text);
            break;
        } else if !is_skipped(&line.text) {
            fail!(line.number, "expected an edge, `e FROM TO`, or a comment after `c`");
        }
    }
    if !has_edges(&draft, edges) {
        let listed = draft.listed;
        fail!(
            header.number,
            "the header promises {edges} edges, but {listed} follow; if the file is whole, write \
            `p edge {vertices} {listed}`"
        );
    }
    Ok(draft)
}

fn number(
    line: &Line,
    word: &str,
    what: &str,
    range: RangeInclusive<usize>,
) -> Result<usize, InputError> {
    let (least, most) = range.into_inner();
    match lexer::whole(word, most) {
        Some(number) if number >= least => Ok(number),
        _ => fail!(line.number, "{what} must be from {least} to {most}, not `{word:.20}`"),
    }
}

/// A published header counts the lines, or each edge once, or twice where it is listed once.
fn has_edges(draft: &Draft, promised: usize) -> bool {
    if promised == draft.listed {
        return true;
    }
    let graph = Graph::new(draft.neighbours.clone());
    let distinct = graph.neighbours.iter().map(Vec::len).sum::<usize>() / 2;
    let with_loops = distinct + draft.loops.len();
    (distinct..=with_loops).contains(&promised)
        || promised == 2 * draft.listed && with_loops == draft.listed
}
