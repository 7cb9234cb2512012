//! Blank cells around a grid: a spreadsheet's margins, trailing separators, the outside of a frame.

use std::ops::Range;

use super::row::Row;
use super::{InputError, Legend, MAX_MARGIN, Reader, fail};

/// The rows and the columns in which `rows` have cells that are not blank.
fn extent(rows: &[&Row]) -> [Range<usize>; 2] {
    let filled = rows.iter().enumerate().filter(|it| !it.1.span.is_empty());
    let join = |a: &Range<usize>, b: &Range<usize>| a.start.min(b.start)..a.end.max(b.end);
    let each = filled.map(|(at, row)| [at..at + 1, row.span.clone()]);
    each.reduce(|a, b| [join(&a[0], &b[0]), join(&a[1], &b[1])]).unwrap_or_default()
}

impl<L: Legend> Reader<L> {
    /// Finds the columns of the grid that starts here and has blank cells, as `model` has, and
    /// drops the rows above it. What fits no reading is left whole, to be refused later.
    pub(super) fn margins(
        &mut self,
        model: &Row,
        given: Option<usize>,
    ) -> Result<Range<usize>, InputError> {
        let ([noun, cell], line) = (L::NOUNS, self.ahead[0].line);
        let (hinted, left) = self.hint.take().unzip();
        let mut indices = self.rows(0, model.width, model.width.max(4) - 2, model);
        let mut rows = indices.iter().filter_map(|&it| self.ahead[it].entry.row());
        let is_framed = rows.all(|row| row.is_framed() || row.width != model.width);
        let frame = usize::from(is_framed && given != Some(model.width));
        let (all, width) = (frame..model.width - frame, model.width - 2 * frame);
        let rows: Vec<_> = indices.iter().filter_map(|&it| self.ahead[it].entry.row()).collect();
        let [tall, wide] = extent(&rows);
        if tall == (0..width) && wide == all {
            return Ok(all);
        }
        // A gap ends the grid only once there are rows enough for one.
        let gaps = if tall.len() < wide.len() { width.min(tall.start + wide.len()) } else { 0 };
        indices = self.rows(0, 2 * width + MAX_MARGIN, gaps, model);
        let mut rows: Vec<_> =
            indices.iter().filter_map(|&it| self.ahead[it].entry.row()).collect();
        // Of several grids, the first ends at a blank row.
        let [tall, wide] = extent(&rows);
        let mut ends = (tall.start + wide.len()..tall.end).filter(|_| tall.len() > width);
        rows.truncate(
            ends.find(|&at| rows[at].span.is_empty() && at <= tall.start + width)
                .unwrap_or(rows.len()),
        );
        let [tall, wide] = extent(&rows);
        let cells = rows.iter().flat_map(|row| row.cells.chars());
        let filled: Vec<char> = cells.filter(|&cell| L::kind(cell) == Row::FILLED).collect();
        let fitting = tall.len().max(wide.len())..=width.min(rows.len());
        let is_full = |size: &usize| *size > 3 && size * size == filled.len();
        let known =
            given.or(hinted).or(Some(wide.len()).filter(is_full)).filter(|it| fitting.contains(it));
        let suits = |&size: &usize| {
            if size == width { L::is_size(size) } else { frame == 0 && L::suits(size, &filled) }
        };
        let mut sizes = fitting.filter(|size| known.map_or_else(|| suits(size), |it| it == *size));
        let edit = format!("or write each empty {cell} as `.`");
        let size = match (sizes.next(), sizes.next_back()) {
            (Some(size), None) => size,
            (Some(small), Some(large)) => fail!(
                line,
                "this could be a {small} by {small} {noun} \
                with a blank margin, or a {large} by {large} one; put the line `{small}x{small}` \
                or `{large}x{large}` above it, {edit}"
            ),
            _ => {
                let has_margin = tall.start > 0 || wide.len() < width;
                let is_doubtful = has_margin && tall.len() > width && given.is_none();
                if is_doubtful
                    && !self.rows(0, width * MAX_MARGIN, 0, model).len().is_multiple_of(width)
                {
                    fail!(
                        line,
                        "these could be {noun}s {width} wide, or {noun}s with blank \
                        margins; put a blank line between them, {edit}"
                    );
                }
                return Ok(given.map_or(all, |size| frame..frame + size));
            }
        };
        // The first place for the grid along one side, and whether there is another.
        let place = |used: &Range<usize>, all: Range<usize>| {
            let first = used.end.saturating_sub(size).max(all.start);
            (first, first < used.start.min(all.end - size))
        };
        let (top, may_sink) = place(&tall, 0..rows.len());
        let (left, may_shift) = left.flatten().map_or_else(|| place(&wide, all), |it| (it, false));
        for (side, at, may_move) in [("row", top, may_sink), ("column", left - frame, may_shift)] {
            if may_move {
                let at = at + 1;
                fail!(
                    line,
                    "this {noun} could start in {side} {at} or a later one; \
                    delete the blank {side}s around it, {edit}"
                );
            }
        }
        let may_be_inset = known.is_none() && frame == 0 && tall.start > top && wide.start > left;
        if may_be_inset && (tall.len().max(wide.len())..size).any(|less| L::admits(less, &filled)) {
            fail!(
                line,
                "this could be a {size} by {size} {noun}, or a smaller one with a blank margin; \
                put its size above it, as in `{size}x{size}`, {edit}"
            );
        }
        self.ahead.drain(..indices[top]);
        Ok(left..left + size)
    }
}
