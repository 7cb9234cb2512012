//! Where a list of edges starts: under a heading such as `source target`, or under any titles.

use ferz::puzzle::InputError;

use super::ends::has_vertex;
use super::table::Cell::{self, Empty, Whole, Word};
use super::table::{MAX_HEAD, Row};
use crate::problems::kit::fault::fail;

/// What a heading may call one end of an edge.
struct Names {
    sure: &'static [&'static str],
    /// These are usual names of vertices too, so they head only a column of numbers.
    above_numbers: &'static [&'static str],
}

const SOURCE: Names = Names {
    sure: &["source", "src", "origin", "from", "fromnodeid", "node1", "nodea", "vertex1", "id1"],
    above_numbers: &["start", "tail", "v1", "u", "i"],
};
const TARGET: Names = Names {
    sure: &[
        "target",
        "destination",
        "dest",
        "dst",
        "to",
        "tonodeid",
        "node2",
        "nodeb",
        "vertex2",
        "id2",
    ],
    above_numbers: &["end", "head", "v2", "v", "j"],
};

const HEADING: &str = "this line is a heading, or an edge; put `source target` in place of a \
    heading, or above the first edge";
pub(super) const WIDTH: &str = "expected rows of one width, `FROM TO` or `FROM TO WEIGHT`, or a \
    square matrix with any labels in one order; quote names with spaces, and put `source target …` \
    above other data; lists of neighbours and lone vertices are not read";
pub(super) const SEPARATORS: &str = "this line and the first have different separators; use one, \
    and quote names that hold another";

/// The columns of the two ends, if `row` names them. `last` is the last row of the table.
pub(super) fn named_columns(row: &Row, last: &[Cell]) -> Option<[usize; 2]> {
    let plain = |cell: &Cell| {
        cell.word().to_lowercase().replace(|symbol: char| !symbol.is_alphanumeric(), "")
    };
    let cells: Vec<String> = row.iter().take(MAX_HEAD).map(plain).collect();
    let find =
        |names: &[&str]| names.iter().find_map(|name| cells.iter().position(|cell| cell == name));
    let has_numbers = |&column: &usize| last.get(column).is_some_and(Cell::is_whole);
    let column = |names: Names| find(names.sure).or(find(names.above_numbers).filter(has_numbers));
    Some([column(SOURCE)?, column(TARGET)?])
}

/// The columns of the two ends, if `row` is a data frame's heading. That is empty above the index,
/// and numbers the columns that have no names.
fn frame_columns(row: &Row, last: &Row) -> Option<[usize; 2]> {
    let is_named = last[0].is_word();
    match &row[..] {
        [Empty, Word(_), Word(_), rest @ ..] | [Empty, Whole(0), Whole(1), rest @ ..]
            if rest.is_empty() || rest.len() == 1 && !is_named && heads_weights(&rest[0]) =>
        {
            Some([1, 2])
        }
        [Whole(0), Whole(1)] | [Whole(0), Whole(1), Whole(2)]
            if row.line == 1 && is_named && !last.cell(2).is_word() =>
        {
            Some([0, 1])
        }
        _ => None,
    }
}

/// Whether the heading of the column after the ends is missing, unnamed or that of weights.
fn heads_weights(cell: &Cell) -> bool {
    matches!(cell, Empty | Whole(2))
        || matches!(&*cell.word().to_lowercase(), "weight" | "w" | "cost")
}

/// The index of the heading, if there is one. The rows below it are cut down to their ends.
pub(super) fn apply(rows: &mut [Row]) -> Result<Option<usize>, InputError> {
    let last = &rows[rows.len() - 1];
    let is_named = last[0].is_word();
    let found = rows.iter().take(MAX_HEAD).enumerate().find_map(|(index, row)| {
        Some((index, named_columns(row, last).or(frame_columns(row, last))?))
    });
    let Some((index, columns)) = found else { return Ok(None) };
    let (above, edges) = rows.split_at_mut(index + 1);
    let (heading, titles) = (&above[index], &above[..index]);
    let ends = |row: &Row| columns.map(|column| row.cell(column).clone());
    for row in edges.iter_mut() {
        let holds_separator = |cell: &Cell| cell.word().contains(heading.separator);
        if ![' ', row.separator].contains(&heading.separator) && row.iter().any(holds_separator) {
            fail!(row.line, "{SEPARATORS}");
        }
        if row.len() > heading.len() {
            fail!(row.line, "{WIDTH}");
        }
        if columns
            .iter()
            .all(|&column| heading[column].is_word() && *row.cell(column) == heading[column])
        {
            fail!(
                row.line,
                "this heading starts another graph, or more of this one; split the file here, or \
                delete the line"
            );
        }
        row.is_cut &= columns.contains(&(row.len() - 1));
        row.cells = ends(row).into();
    }
    // If a line above it is an edge, `source` and `target` may be vertices too.
    let is_edge = |row: &Row| {
        row.len() == heading.len() && ends(row).iter().any(|end| has_vertex(edges, end))
    };
    if is_named && titles.iter().any(is_edge) {
        fail!(heading.line, "{HEADING}");
    }
    Ok(Some(index))
}

/// Whether a row could give the numbers of vertices and edges.
pub(super) fn may_be_counts(row: &Row) -> bool {
    row.len() <= 3 && row.iter().all(Cell::is_whole)
}

/// How many rows stand above edges that have no known heading: those of another width, and text
/// above numbers.
pub(super) fn rows_above_edges(rows: &[Row]) -> Result<usize, InputError> {
    let (last, others) = (&rows[rows.len() - 1], &rows[..rows.len() - 1]);
    let is_text = |row: &Row, column| last[0].is_whole() && row.cell(column).number().is_none();
    let is_above = |row: &&Row| match row.len() == last.len() {
        true => is_text(row, 0) && is_text(row, 1),
        false => is_text(row, 0) || may_be_counts(row),
    };
    let count = others.iter().take(MAX_HEAD).take_while(is_above).count();
    let mut headings = rows[..count].iter().filter(|row| row.len() == last.len());
    if let Some(heading) = headings.next() {
        if headings.next().is_some() {
            fail!(heading.line, "{HEADING}");
        }
        if !heads_weights(heading.cell(2)) {
            fail!(
                heading.line,
                "name the two columns that hold an edge's ends `source` and `target`"
            );
        }
        return Ok(count);
    }
    // An edge between names that never come again may be a heading.
    let (first, rest) = (&rows[count], &rows[count + 1..]);
    let is_alone = |column| first.cell(column).is_word() && !has_vertex(rest, &first[column]);
    if !rest.is_empty() && is_alone(0) && is_alone(1) && first.cell(2).number().is_none() {
        fail!(first.line, "{HEADING}");
    }
    Ok(count)
}

/// Refuses a first edge `0,1`, which could head a data frame whose columns have no names. It makes
/// no difference if that edge comes again.
pub(super) fn check_first_edge(edges: &[Row]) -> Result<(), InputError> {
    let [first, rest @ ..] = edges else { return Ok(()) };
    // Published lists have tabs too, but under comments.
    let is_sheet =
        matches!(first.separator, ',' | ';' | '|') || first.separator == '\t' && first.line == 1;
    let counts_up = matches!(first[..], [Whole(0), Whole(1)] | [Whole(0), Whole(1), Whole(2)]);
    let is_same_edge =
        |row: &Row| matches!(row[..], [Whole(0), Whole(1), ..] | [Whole(1), Whole(0), ..]);
    if is_sheet && counts_up && !rest.is_empty() && !rest.iter().any(is_same_edge) {
        fail!(first.line, "{HEADING}");
    }
    Ok(())
}
