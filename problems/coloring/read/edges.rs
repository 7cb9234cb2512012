//! Lists of edges: titles, a line of counts and a heading, each optional, and then an edge a row.

use rustc_hash::FxHashMap;

use ferz::puzzle::InputError;

use super::counts;
use super::draft::{Draft, MAX_VERTICES};
use super::ends::{check_spelling, missing_number, vertices};
use super::heading::{self, SEPARATORS, WIDTH};
use super::table::Cell::{self, Empty, Real, Whole};
use super::table::{COMMENT, Row, are_labels};
use crate::problems::kit::fault::fail;

pub(super) fn read(rows: &mut [Row], is_counting: bool) -> Result<Draft, InputError> {
    let heading = heading::apply(rows)?;
    let (above, mut edges) = match heading {
        Some(index) => (&rows[..index], &rows[index + 1..]),
        None => rows.split_at(heading::rows_above_edges(rows)?),
    };
    let (mut counts, titles): (Vec<_>, Vec<_>) =
        above.iter().partition(|row| heading::may_be_counts(row));
    for title in titles {
        check_title(title, edges)?;
    }
    if heading.is_none() && counts.is_empty() {
        if counts::come_first(edges)? {
            (counts, edges) = (vec![&edges[0]], &edges[1..]);
        } else {
            heading::check_first_edge(edges)?;
        }
    }
    check_each(edges)?;
    if heading.is_none() {
        check_columns(edges, !counts.is_empty())?;
    }

    let (declared, mut names) = (counts::vertices(&counts, edges)?, vertices(edges));
    let first_line = edges.first().unwrap_or(&rows[0]).line;
    if names.is_empty() && declared.is_none() {
        fail!(first_line, "no edge follows this heading");
    }
    let size = declared.map_or(names.len(), |size| size.try_into().unwrap_or(usize::MAX));
    let mut draft = Draft::new(rows[0].line, size)?;
    if !names.first().is_some_and(Cell::is_whole) {
        check_spelling(&names, edges)?;
    } else if let (None, Some(missing)) = (declared, missing_number(&names)) {
        fail!(
            first_line,
            "no edge names {missing}, which is a lone vertex or none at all; a first line \
            `VERTICES EDGES` makes it one, and a letter before each number makes them names"
        );
    } else {
        let has_zero = names.contains(&Whole(0));
        // Matrix Market, whose line has three counts, numbers the vertices from 1.
        let is_from_one =
            names.contains(&Whole(size as u64)) || counts.iter().any(|row| row.len() == 3);
        if !has_zero && !is_from_one && !is_counting {
            fail!(
                counts.first().map_or(first_line, |row| row.line),
                "no edge names 0 or {size}, so the vertices count from 0 or from 1; write this \
                line as `p edge {size} {}`, and each edge as `e FROM TO`, counted from 1",
                edges.len()
            );
        }
        names = (u64::from(!has_zero)..).take(size).map(Whole).collect();
    }
    let places: FxHashMap<&Cell, usize> = names.iter().zip(0..).collect();
    for row in edges {
        draft.join(row.line, places[&row[0]], places[&row[1]])?;
    }
    Ok(draft)
}

fn check_title(title: &Row, edges: &[Row]) -> Result<(), InputError> {
    // `n = 5` may give the number of vertices.
    let may_be_count = title.iter().any(|cell| cell.word().matches('=').count() == 1);
    let is_above_numbers = edges.last().is_some_and(|row| row[0].is_whole());
    if may_be_count || is_above_numbers && !title.is_title(1) {
        fail!(
            title.line,
            "this line is a title, or an edge or counts with a mistake; correct it, or start a \
            title with `# `"
        );
    }
    Ok(())
}

/// Refuses a row that is not an edge of the same kind as the first.
fn check_each(edges: &[Row]) -> Result<(), InputError> {
    let Some(first) = edges.first() else { return Ok(()) };
    let is_named = first[0].is_word();
    for row in edges {
        let ends = [row.cell(0), row.cell(1)];
        let width = if row.cell(2).number().is_some() { 3 } else { 2 };
        if row.separator != first.separator
            && ends.iter().any(|end| end.word().contains(first.separator))
        {
            fail!(row.line, "{SEPARATORS}");
        }
        if row.is_cut && is_named && row.len() == 2 {
            fail!(row.line, "{COMMENT}");
        }
        // `a: b` lists the neighbours of `a`.
        let lacks_end = ends.iter().any(|&end| *end == Empty || end.word().ends_with(':'));
        if row.len() != width || first.len() != width || lacks_end {
            fail!(row.line, "{WIDTH}");
        }
        if ends.iter().any(|end| matches!(end, Real(_)) || end.is_word() != is_named) {
            fail!(
                row.line,
                "some vertices are numbers and some are names, or are not whole; delete a line \
                that is no edge, or put a letter before each number to make it a name"
            );
        }
        if ends.iter().any(|end| end.word().contains(['\u{fffd}', '\u{1b}'])) {
            fail!(
                row.line,
                "a name is not in UTF-8, or holds a terminal's codes; save plain UTF-8"
            );
        }
    }
    Ok(())
}

/// Refuses columns without a heading that could mean something else than `FROM TO WEIGHT`.
fn check_columns(edges: &[Row], has_counts: bool) -> Result<(), InputError> {
    let Some(first) = edges.first() else { return Ok(()) };
    let firsts = edges.iter().map(|row| &row[0]);
    // A list of neighbours belongs to its row's number, or to its first cell.
    let are_numbered_lists =
        edges.len() > 3 && (0..2).any(|from| are_neighbours((from..).map(Whole), edges, 0));
    if are_numbered_lists || first.len() == 3 && are_neighbours(firsts.clone().cloned(), edges, 1) {
        fail!(
            first.line,
            "each row is an edge, or the neighbours of one vertex, which are not read; for edges, \
            put `source target` or `source target weight` above"
        );
    }
    let thirds = edges.iter().map(|row| row.cell(2));
    let (least, greatest) = (thirds.clone().min(), thirds.max());
    let may_be_indexed =
        first[0].is_whole() && greatest.is_some_and(Cell::is_whole) && are_labels(firsts);
    if !has_counts && may_be_indexed && !is_path(edges) {
        fail!(
            first.line,
            "the first column numbers the rows, or holds an end of each edge; put `row source \
            target` or `source target weight` above"
        );
    }
    if least == Some(&Whole(0)) && (!has_counts || greatest <= Some(&Whole(1))) {
        fail!(
            first.line,
            "the third column is a weight, or 0 for no edge, whose lines are to be deleted; for \
            weights, put `source target weight` above"
        );
    }
    Ok(())
}

/// The first ends of a path or a ring count up too. It is one if the other two columns make no graph.
fn is_path(edges: &[Row]) -> bool {
    let has_loop = edges.iter().any(|row| row.cell(1) == row.cell(2));
    edges.windows(2).all(|pair| pair[0][1] == pair[1][0])
        && (has_loop || missing_number(edges.iter().flat_map(|row| &row[1..])).is_some())
}

/// Whether the cells of each row, from column `left`, are other owners whose rows hold its own.
fn are_neighbours(owners: impl Iterator<Item = Cell>, rows: &[Row], left: usize) -> bool {
    let lists =
        FxHashMap::from_iter(owners.zip(rows.iter().map(|row| &row[left..])).take(MAX_VERTICES));
    let lists_back =
        |owner, other| owner != other && lists.get(other).is_some_and(|list| list.contains(owner));
    lists.len() == rows.len()
        && lists.iter().all(|(owner, list)| list.iter().all(|other| lists_back(owner, other)))
}
