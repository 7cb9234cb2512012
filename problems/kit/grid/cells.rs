//! Cuts a line into the cells of a grid.

use super::legend::Legend;
use super::row::{BARS, Kinds, Row};
use crate::problems::kit::lexer::{self, DELIMITERS, Gaps};

/// What may stand between cells. In a line that has a delimiter, bars only set boxes apart.
pub(super) const SEPARATORS: [char; 9] = [';', ',', '\t', '|', '!', '│', '┃', '║', '/'];
const GAPS: Gaps = Gaps::new(&SEPARATORS);

pub(crate) fn is_gap(symbol: char) -> bool {
    GAPS.contains(symbol)
}

pub(crate) fn words(line: &str) -> impl DoubleEndedIterator<Item = &str> + Clone {
    GAPS.words(line)
}

/// The size in a line such as `9x9`.
pub(crate) fn dimensions(line: &str) -> Option<usize> {
    let line = line.trim_matches(is_gap);
    // `0x0` and `1x1` are rows of a board.
    if !matches!(line.as_bytes(), [b'1'..=b'9', ..]) || line == "1x1" || line == "1X1" {
        return None;
    }
    let (rows, rest) = line.split_at(line.find(|symbol: char| !symbol.is_ascii_digit())?);
    let columns = rest.trim_start().strip_prefix(['x', 'X', '×'])?;
    if rows == columns.trim_start() { lexer::whole(rows, u32::MAX as usize) } else { None }
}

/// The cells of a line: its words if each is a cell, and otherwise its characters.
pub(crate) fn split<L: Legend>(line: &str) -> Row {
    if !line.contains(is_gap) {
        return row::<L>(line.to_owned(), None);
    }
    if line.contains('"') {
        // No cell holds a separator, so quotes protect nothing.
        return split::<L>(&line.replace('"', " "));
    }
    let is_spaced = !line.contains(|symbol| symbol != ' ' && is_gap(symbol));
    let separator = if is_spaced { None } else { lexer::separator(line, &SEPARATORS) };
    let cells = match separator {
        Some(separator) => separated_cells::<L>(line, separator),
        None => spaced_cells::<L>(line),
    };
    let separator = separator.or(Some(' '));
    if let Some(cells) = cells {
        return row::<L>(cells, separator);
    }
    let is_grouped = words(line).nth(1).is_some();
    let length = |word: &str| word.chars().count();
    let is_uneven = line.trim().contains(DELIMITERS)
        && words(line).map(length).min() != words(line).map(length).max();
    Row {
        is_grouped,
        is_uneven,
        ..row::<L>(words(line).collect(), separator.filter(|_| is_grouped))
    }
}

fn row<L: Legend>(cells: String, separator: Option<char>) -> Row {
    let (mut width, mut kinds) = (0, Kinds::empty());
    for cell in cells.chars() {
        width += 1;
        kinds |= L::kind(cell);
    }
    let end = width - (cells.len() - cells.trim_end_matches(' ').len());
    let start = end.min(cells.len() - cells.trim_start_matches(' ').len());
    let may_be_rule = L::RULINGS.contains(kinds);
    Row { cells, width, kinds, separator, span: start..end, may_be_rule, ..Row::default() }
}

fn cell<L: Legend>(word: &str) -> Option<char> {
    word.parse().ok().or_else(|| L::cell(word))
}

fn spaced_cells<L: Legend>(line: &str) -> Option<String> {
    let cells = words(line).map(cell::<L>).collect::<Option<String>>()?;
    (!L::runs_together(line)).then_some(cells)
}

/// The cells of a line with this `separator`, where a field that holds nothing is a blank cell.
fn separated_cells<L: Legend>(line: &str, separator: char) -> Option<String> {
    let is_delimited = DELIMITERS.contains(&separator);
    let is_separator =
        |symbol| if is_delimited { DELIMITERS.contains(&symbol) } else { BARS.contains(&symbol) };
    let mut cells = String::with_capacity(line.len() / 2 + 1);
    let (mut fields, mut blanks, mut has_boxes) = (0, 0, false);
    for field in lexer::fields(line, is_separator) {
        let mut count = 0;
        for word in words(field) {
            cells.push(cell::<L>(word)?);
            count += 1;
        }
        if count == 0 && !field.contains(BARS) {
            cells.push(' ');
            blanks += 1;
        }
        fields += 1;
        has_boxes |= count > 1;
    }
    // Separators that part boxes of several cells place no blanks.
    if has_boxes {
        cells.retain(|cell| cell != ' ');
    }
    // The two blanks outside a frame do not show that each field is a cell.
    let has_field_for_each = !has_boxes && fields > 3 && (is_delimited || blanks > 2);
    (has_field_for_each || !L::runs_together(line)).then_some(cells)
}
