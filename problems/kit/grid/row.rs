//! One line, cut into cells.

use std::ops::Range;

use super::Legend;

pub(crate) const DELIMITERS: [char; 3] = [',', ';', '\t'];
/// What sets boxes apart, or the cells of a line that has no delimiter.
pub(crate) const BARS: [char; 6] = ['|', '!', '│', '┃', '║', '/'];

/// White space and quotes around a cell.
pub(crate) fn is_padding(c: char) -> bool {
    c != '\t' && c.is_whitespace() || matches!(c, '"' | '\'' | '\u{feff}' | '\u{1a}')
}

pub(crate) fn is_gap(c: char) -> bool {
    !c.is_ascii_alphanumeric()
        && c != '.'
        && (is_padding(c) || DELIMITERS.contains(&c) || BARS.contains(&c))
}

pub(crate) fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> + Clone {
    text.split(is_gap).filter(|word| !word.is_empty())
}

pub(crate) fn is_number(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|b| b.is_ascii_digit())
}

/// The value of a run of digits. One too large for the type is still too large for a board.
pub(crate) fn value(digits: &str) -> usize {
    digits.parse().unwrap_or(usize::MAX)
}

/// A line of cells. Whether it is a row of a grid can depend on its neighbours.
#[derive(Clone, Default)]
pub(crate) struct Row {
    /// A character for each cell, and a space for a blank one.
    pub(crate) cells: String,
    pub(crate) width: usize,
    /// Which kinds of cell it has, a bit for each.
    pub(crate) kinds: u8,
    /// What stands between its cells, if anything.
    pub(crate) separator: Option<char>,
    /// Its cells run together in several groups, as in `12. .34`.
    pub(crate) is_grouped: bool,
    /// The columns from its first cell that is not blank to its last.
    pub(crate) span: Range<usize>,
    pub(crate) is_labelled: bool,
    /// It may as well be decoration: `----`, `####` or `,,,`.
    pub(crate) is_faint: bool,
}

impl Row {
    pub(crate) const BLANK: u8 = 1;
    pub(crate) const HASH: u8 = 2;
    pub(crate) const DASH: u8 = 4;
    pub(crate) const UNDERSCORE: u8 = 8;
    pub(crate) const PLAIN: u8 = 16;
    pub(crate) const FILLED: u8 = 32;
    pub(crate) const STRAY: u8 = 64;
    pub(crate) const EMPTY: u8 = Self::FILLED - 1;

    fn new<L: Legend>(cells: String, separator: Option<char>) -> Self {
        let (width, kinds) =
            cells.chars().fold((0, 0), |(n, kinds), c| (n + 1, kinds | L::kind(c)));
        let end = width - (cells.len() - cells.trim_end_matches(' ').len());
        let start = end.min(cells.len() - cells.trim_start_matches(' ').len());
        let is_faint = kinds & !L::FAINT == 0;
        Self { cells, width, kinds, separator, span: start..end, is_faint, ..Self::default() }
    }

    /// Cuts it to `columns`, if only blank cells lie outside them.
    pub(super) fn crop(&self, columns: Range<usize>) -> Option<Self> {
        let Range { start, end } = self.span;
        (start == end || columns.start <= start && end <= columns.end).then_some(())?;
        let bytes = columns.start..self.cells.len() - self.width.checked_sub(columns.end)?;
        let cells = self.cells.get(bytes)?.to_owned();
        let kinds = self.kinds & !(Self::BLANK * u8::from(!cells.contains(' ')));
        let span = start.saturating_sub(columns.start)..end.saturating_sub(columns.start);
        Some(Self { cells, width: columns.len(), kinds, span, ..*self })
    }

    /// Whether it is no decoration in a grid that has the row `model`.
    pub(crate) fn belongs<L: Legend>(&self, model: &Self) -> bool {
        // A board's row of queens alone does not show how empty squares are drawn.
        let kinds = || if !L::WAITS && model.is_full() { Self::EMPTY } else { model.kinds };
        let ends = Self::BLANK * u8::from(!self.span.is_empty());
        !self.is_faint
            || (self.separator == model.separator || model.is_grouped)
                && (self.width == model.width || self.span.len() == model.span.len() && ends > 0)
                && self.kinds & !kinds() & !ends == 0
    }

    /// Whether it has only filled cells, and so does not show how empty ones are drawn.
    pub(super) fn is_full(&self) -> bool {
        let is_long = self.span.len() > 2 || self.kinds == Self::FILLED;
        !self.is_marked() && is_long && !self.cells.trim().contains(' ')
    }

    /// Whether it has a symbol for an empty cell.
    pub(crate) fn is_marked(&self) -> bool {
        self.kinds & Self::EMPTY > Self::BLANK
    }

    /// Whether its first and last cells may be only the outside of a frame of bars.
    pub(super) fn is_framed(&self) -> bool {
        self.separator.is_some_and(|it| it != '/' && BARS.contains(&it))
            && self.width > 3
            && self.cells.starts_with(' ')
            && self.cells.ends_with(' ')
    }
}

/// Cuts a line into cells.
pub(crate) fn split<L: Legend>(text: &str) -> Row {
    let Some(gap) = text.find(is_gap) else { return Row::new::<L>(text.to_owned(), None) };
    let find = |set: &[char]| text[gap..].chars().find(|c| set.contains(c));
    let separator = find(&DELIMITERS).or_else(|| find(&BARS));
    if let Some(cells) = apart::<L>(text, separator) {
        return Row::new::<L>(cells, separator.or(Some(' ')));
    }
    let is_grouped = words(text).nth(1).is_some();
    let separator = separator.or(Some(' ')).filter(|_| is_grouped);
    Row { is_grouped, ..Row::new::<L>(words(text).collect(), separator) }
}

/// The cells of a line in which every word is one. No cell holds a separator, so quotes are only padding.
fn apart<L: Legend>(text: &str, separator: Option<char>) -> Option<String> {
    let cell = |word: &str| word.parse().ok().or_else(|| L::cell(word));
    let Some(separator) = separator else {
        return words(text).map(cell).collect::<Option<_>>().filter(|_| !L::is_in_pairs(text));
    };
    let is_delimited = DELIMITERS.contains(&separator);
    let fields = text.split(if is_delimited { &DELIMITERS[..] } else { &BARS[..] });
    let (mut cells, mut is_crowded) = (String::new(), false);
    for field in fields.clone() {
        let mut count = 0;
        for word in words(field) {
            cells.push(cell(word)?);
            count += 1;
        }
        if count == 0 && !field.contains(BARS) {
            cells.push(' ');
        }
        is_crowded |= count > 1;
    }
    // Separators between boxes place no blanks.
    if is_crowded {
        cells.retain(|cell| cell != ' ');
    }
    let is_placed = !is_crowded
        && fields.take(4).count() == 4
        && (is_delimited || cells.matches(' ').count() > 2);
    (is_placed || !L::is_in_pairs(text)).then_some(cells)
}
