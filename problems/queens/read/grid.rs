//! Collects the rows of one board, and tells its empty rows from rules and frames.

use super::super::super::input::InputError;
use super::super::board::{Board, MAX_SIZE, Square};
use super::line::{Entry, Row, too_many_queens};
use super::{MAX_GAP, Reader, Run};

impl Reader {
    /// Reads a grid from its first row. `model` is a row that shows how it is drawn.
    pub(super) fn grid(
        &mut self,
        start: usize,
        first: Row,
        mut model: Row,
        given: Option<usize>,
    ) -> Result<Board, InputError> {
        if given.is_none()
            && model.margins != [0, 0]
            && let Entry::Row(next) = self.entries.peek(0)
        {
            model.widen(next.width);
        }
        let size = given.unwrap_or_else(|| self.width(&model));
        // A Markdown table must have a header, and people leave it blank.
        let mut header = first.framed
            && first.is_faint()
            && (0..3).all(|index| self.entries.peek(index).divides(&model) == (index == 0));
        let mut queens: Vec<Square> = Vec::new();
        let mut rows = 0;
        // Set once a line was taken as part of the grid that may not be.
        let mut doubt = match given {
            None if size < model.width => Some("its outer bars may be a frame or not".to_owned()),
            None if model.margins != [0, 0] => Some("its blank cells may be squares".to_owned()),
            _ => None,
        };
        let mut open_ended = true;
        let (mut line, mut entry) = (start, Entry::Row(first));
        loop {
            if let Entry::Row(row) = &mut entry {
                row.widen(size);
                open_ended &= row.open_ended && !row.framed;
            }
            match entry {
                Entry::Row(row) => match margin(&row, &model, size) {
                    Some(margin) if !row.is_faint() || row.is_drawn_like(&model) => {
                        if row.is_faint() && row.empties != Row::HASH {
                            doubt = Some(format!("line {line} may be an empty row or a divider"));
                        }
                        if queens.len() + row.queens.len() > MAX_SIZE {
                            return Err(InputError::at(start, too_many_queens()));
                        }
                        model.empties |= row.empties;
                        queens.extend(
                            row.queens
                                .iter()
                                .map(|column| Square { row: rows, column: column - margin }),
                        );
                        rows += 1;
                    }
                    _ if row.is_faint() => {}
                    _ => {
                        let width = row.width - 2 * usize::from(row.framed && model.framed);
                        let squares = plural(width, "square");
                        let cause = match given {
                            Some(_) if rows == 0 => format!("its size is given as {size}"),
                            _ => format!("the board is {size} wide"),
                        };
                        let cause = format!("this row has {squares}, but {cause}");
                        return Err(InputError::at(line, cause));
                    }
                },
                Entry::Rule => {}
                Entry::Gap if given.is_some() => {}
                Entry::Gap => doubt = Some(format!("it may end at line {line} with rows missing")),
                Entry::Fault { cause, .. } => return Err(InputError::at(line, cause)),
                other => {
                    let found = plural(rows, "row");
                    let mut cause = format!("this board has {found}, but it is {size} wide");
                    if open_ended && rows + 1 == size && given.is_none() {
                        cause += "; if each row has a trailing separator, put the size above them";
                    }
                    if let Entry::Title { stray, .. } = other {
                        cause += &format!("; line {line} has the stray character {stray:?}");
                    }
                    return Err(self.cut_short(start, cause));
                }
            }
            if rows == size {
                let Some(doubt) = doubt.as_ref().filter(|_| self.row_follows(&model, size)) else {
                    break;
                };
                if !std::mem::take(&mut header) {
                    let cause = format!("cannot tell where this board ends: {doubt}");
                    return Err(InputError::at(start, cause));
                }
                queens.iter_mut().for_each(|queen| queen.row -= 1);
                rows -= 1;
            }
            (line, entry) = self.entries.take();
        }
        if size > 2 && model.empties == 0 && model.mixes_queens {
            let cause = "this board has no empty square: `Q`, `X`, `*` and `1` all mean a queen";
            return Err(InputError::at(start, cause));
        }
        self.sized_end = given.filter(|&size| size > 1);
        Board::new(size, queens).map_err(|error| InputError::at(start, error))
    }

    /// The width of the grid that `row` is in. It has a frame only if all its rows have.
    fn width(&mut self, row: &Row) -> usize {
        let framed = row.framed && self.run(row, 0, |row| row.framed) != Run::Rows;
        row.width - 2 * usize::from(framed)
    }

    /// If a faint line is a board's first row, the row that shows how that board is drawn.
    pub(super) fn model_for(&mut self, faint: &Row, size: Option<usize>) -> Option<Row> {
        let width = size.unwrap_or_else(|| self.width(faint));
        margin(faint, faint, width)?;
        let mut alike = 1;
        for index in 0..2 * width {
            if alike == width {
                return (width > 1 || size.is_some()).then(|| faint.clone());
            }
            match self.entries.peek(index) {
                Entry::Row(row) => {
                    let same = row.width == faint.width && faint.is_drawn_like(row);
                    if !row.is_faint() {
                        return same.then(|| row.clone());
                    }
                    alike += usize::from(same);
                }
                Entry::Rule => {}
                _ => break,
            }
        }
        None
    }

    /// Whether another row of this grid comes next, with no blank line before it.
    fn row_follows(&mut self, model: &Row, size: usize) -> bool {
        for index in 0..MAX_GAP {
            match self.entries.peek(index) {
                Entry::Row(row) if !row.is_faint() => return margin(row, model, size).is_some(),
                Entry::Row(row) if row.framed && row.empties == Row::BLANK => return true,
                Entry::Row(_) | Entry::Rule => {}
                _ => break,
            }
        }
        false
    }
}

/// How many cells of `row` come before its first square, if it fits a board `size` wide.
pub(super) fn margin(row: &Row, model: &Row, size: usize) -> Option<usize> {
    // Blank cells are placed by the separators alone, so every row needs as many.
    if row.empties & model.empties & Row::BLANK != 0 && row.width != model.width {
        return None;
    }
    match row.width.checked_sub(size)? {
        0 => Some(0),
        1 if row.open_ended && !(row.framed && model.framed) => Some(0),
        2 if row.framed => Some(1),
        _ => None,
    }
}

fn plural(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
