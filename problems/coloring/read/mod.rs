//! Graphs in files: DIMACS, or else one table, which is an adjacency matrix or a list of edges.

mod edges;
mod matrix;
mod table;

use std::iter::Peekable;

use super::super::input::{InputError, Line, Lines};
use super::graph::Graph;

const MAX_VERTICES: usize = 100_000;
const MAX_EDGES: usize = 5_000_000;
const TITLE: &str = "skipped this line as a title";

/// The line on which a graph starts, the graph, and warnings about it.
type Found = (usize, Graph, Vec<InputError>);
type Read<T> = Result<T, InputError>;

/// The next graph. If `seeks_one` colouring, vertices without edges do not bear on the answer.
pub(super) fn graph(lines: &mut Peekable<Lines>, seeks_one: bool) -> Read<Option<Found>> {
    // What DIMACS skips may be edges, such as `c d`, until a `p` line shows that it is not.
    let (mut table, mut is_all_comment) = (Ok(table::Table::default()), true);
    while let Some(Ok(line)) = lines.next_if(|it| it.as_ref().is_ok_and(is_skipped)) {
        is_all_comment &=
            words(&line).first().is_none_or(|it| *it == "c" || it.starts_with(['#', '%']));
        table = table.and_then(|mut table| table.take(&line).map(|()| table));
    }
    if let Some(header) = lines.next_if(|it| it.as_ref().is_ok_and(is_header)) {
        return Ok(Some(dimacs(&header?, lines)?.finish()));
    } else if is_all_comment && lines.peek().is_none() {
        return Ok(None);
    }
    let mut table = table?;
    lines.try_for_each(|line| table.take(&line?))?;
    let rows @ [_, ..] = &mut table.rows()?[..] else { return Ok(None) };
    Ok(Some(matrix::read(rows)?.map_or_else(|| edges::read(rows, seeks_one), Ok)?.finish()))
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
    // Published headers count each edge once or twice, however often it is listed.
    if draft.listed < edges && 2 * draft.listed != edges {
        let why = format!("the header promises {edges} edges, but only {} follow", draft.listed);
        draft.warnings.push(InputError::at(header.number, why));
    }
    Ok(draft)
}

/// A graph that is being read.
#[derive(Default)]
struct Draft {
    line: usize,
    neighbours: Vec<Vec<usize>>,
    listed: usize,
    /// The line of each self-loop.
    loops: Vec<usize>,
    warnings: Vec<InputError>,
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

    fn finish(mut self) -> Found {
        if let (Some(&first), count) = (self.loops.first(), self.loops.len()) {
            let why = format!("dropped {count} self-loop(s), which no colouring could satisfy");
            self.warnings.insert(0, InputError::at(first, why));
        }
        (self.line, Graph::new(self.neighbours), self.warnings)
    }
}

fn over(line: usize, most: usize, what: &str) -> InputError {
    InputError::at(line, format!("this is over the limit of {most} {what}"))
}
