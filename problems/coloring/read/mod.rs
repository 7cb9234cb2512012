//! Graphs in files: DIMACS, or else one table, which is an adjacency matrix or a list of edges.

mod edges;
mod matrix;
mod table;

use std::iter::Peekable;

use super::graph::Graph;
use crate::problems::kit::input::{InputError, Line, Lines};

const MAX_VERTICES: usize = 100_000;
const MAX_EDGES: usize = 5_000_000;

type Read<T> = Result<T, InputError>;

/// The next graph. When counting colourings, the order of the vertices does not bear on the answer.
pub(super) fn graph(lines: &mut Peekable<Lines>, is_counting: bool) -> Read<Option<Draft>> {
    // What DIMACS skips may be edges, such as `c d`, until a `p` line shows that it is not.
    let (mut table, mut is_all_comment) = (Ok(table::Table::default()), true);
    while let Some(Ok(line)) = lines.next_if(|it| it.as_ref().is_ok_and(is_skipped)) {
        is_all_comment &=
            words(&line).first().is_none_or(|it| *it == "c" || it.starts_with(['#', '%']));
        table = table.and_then(|mut table| table.take(&line).map(|()| table));
    }
    if let Some(header) = lines.next_if(|it| it.as_ref().is_ok_and(is_header)) {
        return dimacs(&header?, lines).map(Some);
    } else if is_all_comment && lines.peek().is_none() {
        return Ok(None);
    }
    let mut table = table?;
    lines.try_for_each(|line| table.take(&line?))?;
    let rows @ [_, ..] = &mut table.rows()?[..] else { return Ok(None) };
    matrix::read(rows)?.map_or_else(|| edges::read(rows, is_counting), Ok).map(Some)
}

/// The first words of a line: one more than any record of DIMACS has.
fn words(line: &Line) -> Vec<&str> {
    line.text.split_whitespace().take(5).collect()
}

fn is_header(line: &Line) -> bool {
    matches!(words(line)[..], ["p" | "P", _, _, _])
}

/// Comments, and weights of vertices.
fn is_skipped(line: &Line) -> bool {
    let words = words(line);
    matches!(words[..], [] | ["n", _, _]) || words[0].starts_with(['c', 'C', '#', '%'])
}

/// The graph of `p edge VERTICES EDGES`, and the lines `e FROM TO` below it.
fn dimacs(header: &Line, lines: &mut Peekable<Lines>) -> Read<Draft> {
    let number = |line: &Line, word: &str, what: &str, least: usize, most: usize| {
        let why = || format!("{what} must be from {least} to {most}, not `{word:.20}`");
        let number = word.parse().ok().filter(|it| (least..=most).contains(it));
        number.ok_or_else(|| InputError::at(line.number, why()))
    };
    if !matches!(&*words(header)[1].to_lowercase(), "edge" | "edges" | "col") {
        return Err(InputError::at(header.number, table::NO_HEADER));
    }
    let vertices = number(header, words(header)[2], "the number of vertices", 0, MAX_VERTICES)?;
    let edges = number(header, words(header)[3], "the number of edges", 0, MAX_EDGES)?;
    let mut draft = Draft::new(header.number, vertices)?;
    while let Some(line) = lines.next_if(|it| !it.as_ref().is_ok_and(is_header)).transpose()? {
        if let ["e" | "E", from, to] = words(&line)[..] {
            let vertex = |word| number(&line, word, "a vertex", 1, vertices);
            draft.join(line.number, vertex(from)? - 1, vertex(to)? - 1)?;
        } else if !is_skipped(&line) {
            let why = "expected an edge, `e FROM TO`, or a comment after `c`";
            return Err(InputError::at(line.number, why));
        }
    }
    let (listed, loops) = (draft.listed, draft.loops.len());
    let graph = Graph::new(draft.neighbours.clone());
    let distinct = graph.neighbours.iter().map(Vec::len).sum::<usize>() / 2;
    // A published header counts the lines, or each edge once, or twice where it is listed once.
    let counts_once = (distinct..=distinct + loops).contains(&edges);
    let counts_twice = edges == 2 * listed && distinct + loops == listed;
    if edges != listed && !counts_once && !counts_twice {
        let why = format!(
            "the header promises {edges} edges, but {listed} follow; if the file is whole, write \
             `p edge {vertices} {listed}`"
        );
        return Err(InputError::at(header.number, why));
    }
    Ok(draft)
}

/// A graph as a file lists it, from `line` on.
#[derive(Default)]
pub(super) struct Draft {
    pub(super) line: usize,
    pub(super) neighbours: Vec<Vec<usize>>,
    listed: usize,
    /// The line of each self-loop.
    pub(super) loops: Vec<usize>,
}

impl Draft {
    fn new(line: usize, vertices: usize) -> Read<Self> {
        if vertices > MAX_VERTICES {
            return Err(over(line, MAX_VERTICES, "vertices"));
        }
        Ok(Self { line, neighbours: vec![Vec::new(); vertices], ..Self::default() })
    }

    fn join(&mut self, line: usize, from: usize, to: usize) -> Read<()> {
        self.listed += 1;
        if self.listed > MAX_EDGES {
            return Err(over(line, MAX_EDGES, "edges"));
        } else if from == to {
            self.loops.push(line);
        } else {
            self.neighbours[from].push(to);
            self.neighbours[to].push(from);
        }
        Ok(())
    }
}

fn over(line: usize, most: usize, what: &str) -> InputError {
    InputError::at(line, format!("this is over the limit of {most} {what}"))
}
