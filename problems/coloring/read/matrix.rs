//! Adjacency matrices, with or without labels and a line that gives the size.

use rustc_hash::FxHashSet;

use super::table::Cell::{self, Empty, Whole, Word};
use super::table::{MAX_HEAD, Row, are_labels};
use super::{Draft, Read, edges::heading};

const STRAY: &str = "this is neither a title nor the size of the square matrix at the end; \
    correct it, or start a title with `# `";
const ONE_WAY: &str = "this matrix is neither symmetric nor a triangle, so it is mistyped or \
    directed; give each entry its mirror image, or make one triangle zeros";
const ENTRY: &str =
    "a matrix has 0 for no edge and more for an edge, but this row has another entry";
const EDGES: &str = "this is a matrix, or edges with weights or other data; put a row of names \
    such as `a b c` above a matrix, or `source target weight …` above edges";
const LABELS: &str = "the first row and column are labels, or weights; empty the corner if they \
    are labels, or else put a row of names above them";

/// The graph, or `None` if the rows are no matrix.
pub(super) fn read(rows: &[Row]) -> Read<Option<Draft>> {
    let mut layouts = (0..rows.len().min(MAX_HEAD)).flat_map(|at| layout(rows, at));
    let Some((head, body, left)) = layouts.next() else { return Ok(None) };
    let (size, is_bare) = (body.len(), left == 0 && head.len() + body.len() == rows.len());
    let weight = |cell: &Cell| cell.number().unwrap_or(if *cell == Empty { 0.0 } else { -1.0 });
    let entry = |from: usize, to: usize| weight(body[from].cell(left + to));
    let pairs = || (0..size).flat_map(|from| (0..size).map(move |to| (from, to)));
    let is_binary = pairs().all(|(from, to)| matches!(entry(from, to), 0.0 | 1.0));
    let is_symmetric = pairs().all(|(from, to)| entry(from, to) == entry(to, from));
    let is_loopless = (0..size).all(|at| entry(at, at) == 0.0);
    let is_size = |row: &Row| row.len() <= 2 && row.iter().all(|cell| *cell == Whole(size as u64));
    let stray = head.iter().find(|row| !row.is_title(row.len() / 2) && !is_size(row));
    // Two or three columns are as wide as a list of edges, which may have an index.
    let is_narrow = size <= 3 && !matches!(body[0][0], Word(_));
    let is_odd = is_narrow && !is_binary && !(is_symmetric && is_loopless);
    if is_odd && (size < 3 || !is_loopless && left == 0) || is_narrow && stray.is_some() {
        return Ok(None);
    }
    let counts_up = (1..size).all(|at| [entry(0, at), entry(at, 0)] == [at as f64; 2]);
    let is_unnamed = left == 0 && !matches!(rows[head.len()][0], Word(_));
    stray.unwrap_or(&body[0]).check(&[
        (stray.is_some(), STRAY),
        (is_bare && size > 2 && counts_up, LABELS),
        (rows.len() == 2 && !(is_binary && is_loopless), EDGES),
        (is_odd && (is_bare || left == 1), EDGES),
        (is_unnamed && !is_symmetric && !is_binary && !is_loopless, EDGES),
    ])?;
    let mut draft = Draft::new(rows[0].line, size)?;
    let joined = || pairs().filter(|&(from, to)| entry(from, to) != 0.0);
    let is_triangle =
        joined().all(|(from, to)| from <= to) || joined().all(|(from, to)| from >= to);
    for (from, to) in joined() {
        let is_one_way = !is_triangle && entry(to, from) == 0.0;
        body[from].check(&[(entry(from, to) < 0.0, ENTRY), (is_one_way, ONE_WAY)])?;
        if from <= to || is_triangle {
            draft.join(body[from].line, from, to)?;
        }
    }
    Ok(Some(draft))
}

/// If a matrix starts at a row: those above it and its labels, its own, and its columns of labels.
fn layout(rows: &[Row], at: usize) -> Option<(&[Row], &[Row], usize)> {
    let ((head, body), size) = (rows.split_at(at), rows.len() - at);
    let (top, firsts) = (head.last().map_or(&[][..], |row| row), body.iter().map(|row| &row[0]));
    let labels = if let [Empty | Word(_), rest @ ..] = top
        && rest.len() == size
    {
        rest
    } else {
        top
    };
    let left = body.iter().map(|row| row.len()).max()?.saturating_sub(size);
    // With labels on both sides, cells may be empty.
    let is_labelled = labels.len() == size
        && labels
            .iter()
            .zip(firsts.clone())
            .all(|(a, b)| a == b || matches!(a, Word(a) if a.eq_ignore_ascii_case(b.word())))
        && (left == 1 || left == 0 && top[0] == Empty)
        && (size > 2 || size == 2 && matches!(body[0].cell(1), Empty | Whole(0)))
        && FxHashSet::from_iter(labels).len() == size;
    let is_full = |row: &Row| {
        row.len() == size + left && !row.contains(&Empty) && row[left].number().is_some()
    };
    let is_square = size >= 2 + left
        && body.iter().all(is_full)
        && (top.len() != size || top[0] != Empty)
        && (left == 0 || left == 1 && top.len() < size && are_labels(firsts))
        && head.iter().all(|row| heading(row, &[]).is_none());
    let has_top = is_labelled || top.len() == size && size > 2 && are_labels(top.iter());
    (is_labelled || is_square)
        .then(|| (&head[..at - usize::from(has_top)], body, left.max(is_labelled.into())))
}
