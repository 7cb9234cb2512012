//! Adjacency matrices, with or without labels and a line that gives the size.

use rustc_hash::FxHashSet;

use ferz::puzzle::InputError;

use super::draft::Draft;
use super::heading::named_columns;
use super::table::Cell::{self, Empty, Whole, Word};
use super::table::{MAX_HEAD, Row, are_labels};
use crate::problems::kit::fault::fail;

/// Rows that have the shape of a matrix.
struct Matrix<'a> {
    /// The rows above it and its labels.
    titles: &'a [Row],
    /// The row of labels above it, which is empty if there is none.
    top_labels: &'a [Cell],
    has_left_labels: bool,
    body: &'a [Row],
}

/// The graph, or `None` if the rows are no matrix.
pub(super) fn read(rows: &[Row]) -> Result<Option<Draft>, InputError> {
    let found = (0..rows.len().min(MAX_HEAD)).find_map(|start| Matrix::starting_at(rows, start));
    match found {
        Some(matrix) if matrix.is_meant()? => matrix.graph(rows[0].line).map(Some),
        _ => Ok(None),
    }
}

impl<'a> Matrix<'a> {
    /// The matrix whose body is all the rows from `start`, if they are square.
    fn starting_at(rows: &'a [Row], start: usize) -> Option<Self> {
        let (above, body) = rows.split_at(start);
        let (size, top) = (body.len(), above.last().map_or(&[][..], |row| row));
        let spare_columns = body.iter().map(|row| row.len()).max()?.saturating_sub(size);
        if is_labelled_twice(top, body, spare_columns) {
            let titles = &above[..start - 1];
            return Some(Self { titles, top_labels: top, has_left_labels: true, body });
        }
        let has_left_labels = match spare_columns {
            0 => false,
            1 if top.len() < size && are_labels(body.iter().map(|row| &row[0])) => true,
            _ => return None,
        };
        let is_full = |row: &Row| {
            row.len() == size + spare_columns
                && !row.contains(&Empty)
                && row[spare_columns].number().is_some()
        };
        // Under an empty corner or `source target`, the rows are something else.
        let has_corner = top.len() == size && top[0] == Empty;
        let has_heading = above.iter().any(|row| named_columns(row, &[]).is_some());
        if size < 2 + spare_columns || !body.iter().all(is_full) || has_corner || has_heading {
            return None;
        }
        let has_top_labels = top.len() == size && size > 2 && are_labels(top.iter());
        let titles = &above[..start - usize::from(has_top_labels)];
        let top_labels = if has_top_labels { top } else { &[] };
        Some(Self { titles, top_labels, has_left_labels, body })
    }

    /// An entry, which is negative if it is no number.
    fn entry(&self, from: usize, to: usize) -> f64 {
        match self.body[from].cell(usize::from(self.has_left_labels) + to) {
            Empty => 0.0,
            cell => cell.number().unwrap_or(-1.0),
        }
    }

    fn pairs(&self) -> impl Iterator<Item = (usize, usize)> {
        let size = self.body.len();
        (0..size).flat_map(move |from| (0..size).map(move |to| (from, to)))
    }

    /// Whether the rows are meant as a matrix, and not as edges. If they could be either, they are refused.
    fn is_meant(&self) -> Result<bool, InputError> {
        let (size, line) = (self.body.len(), self.body[0].line);
        let is_binary = self.pairs().all(|(from, to)| matches!(self.entry(from, to), 0.0 | 1.0));
        let is_symmetric =
            self.pairs().all(|(from, to)| self.entry(from, to) == self.entry(to, from));
        let is_loopless = (0..size).all(|vertex| self.entry(vertex, vertex) == 0.0);
        let is_size =
            |row: &Row| row.len() <= 2 && row.iter().all(|cell| *cell == Whole(size as u64));
        let stray = self.titles.iter().find(|row| !row.is_title(row.len() / 2) && !is_size(row));

        // Two or three columns are as wide as a list of edges, which may have an index.
        let is_narrow = size <= 3 && !self.body[0][0].is_word();
        let looks_like_edges = is_narrow && !is_binary && !(is_symmetric && is_loopless);
        if looks_like_edges && (size < 3 || !is_loopless && !self.has_left_labels)
            || is_narrow && stray.is_some()
        {
            return Ok(false);
        }
        if let Some(stray) = stray {
            fail!(
                stray.line,
                "this is neither a title nor the size of the square matrix at the end; correct \
                it, or start a title with `# `"
            );
        }
        let is_unlabelled = self.top_labels.is_empty() && !self.has_left_labels;
        let counts_up = (1..size)
            .all(|place| [self.entry(0, place), self.entry(place, 0)] == [place as f64; 2]);
        if is_unlabelled && size > 2 && counts_up {
            fail!(
                line,
                "the first row and column are labels, or weights; empty the corner if they are \
                labels, or else put a row of names above them"
            );
        }
        let is_two_edges =
            size == 2 && is_unlabelled && self.titles.is_empty() && !(is_binary && is_loopless);
        let is_irregular = !is_symmetric && !is_binary && !is_loopless;
        let has_names_on_top = self.top_labels.first().is_some_and(Cell::is_word);
        if is_two_edges
            || looks_like_edges && (is_unlabelled || self.has_left_labels)
            || is_irregular && !self.has_left_labels && !has_names_on_top
        {
            fail!(
                line,
                "this is a matrix, or edges with weights or other data; put a row of names such as \
                `a b c` above a matrix, or `source target weight …` above edges"
            );
        }
        Ok(true)
    }

    /// The graph, which starts on the line `start`.
    fn graph(&self, start: usize) -> Result<Draft, InputError> {
        let mut draft = Draft::new(start, self.body.len())?;
        let joined = || self.pairs().filter(|&(from, to)| self.entry(from, to) != 0.0);
        let is_triangle =
            joined().all(|(from, to)| from <= to) || joined().all(|(from, to)| from >= to);
        for (from, to) in joined() {
            let line = self.body[from].line;
            if self.entry(from, to) < 0.0 {
                fail!(
                    line,
                    "a matrix has 0 for no edge and more for an edge, but this row has another entry"
                );
            }
            if !is_triangle && self.entry(to, from) == 0.0 {
                fail!(
                    line,
                    "this matrix is neither symmetric nor a triangle, so it is mistyped or \
                    directed; give each entry its mirror image, or make one triangle zeros"
                );
            }
            if from <= to || is_triangle {
                draft.join(line, from, to)?;
            }
        }
        Ok(draft)
    }
}

/// Whether the row `top` has the same labels as the first column of `body`. Cells may then be empty.
fn is_labelled_twice(top: &[Cell], body: &[Row], spare_columns: usize) -> bool {
    let size = body.len();
    let labels = match top {
        [Empty | Word(_), labels @ ..] if labels.len() == size => labels,
        _ => top,
    };
    let agree = |(label, row): (&Cell, &Row)| {
        *label == row[0] || label.is_word() && label.word().eq_ignore_ascii_case(row[0].word())
    };
    labels.len() == size
        && labels.iter().zip(body).all(agree)
        && (spare_columns == 1 || spare_columns == 0 && top[0] == Empty)
        && (size > 2 || size == 2 && matches!(body[0].cell(1), Empty | Whole(0)))
        && FxHashSet::from_iter(labels).len() == size
}
