//! Text as rows of cells. They are held, since what the first row means depends on the others.

use std::ops::Deref;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use ferz::puzzle::{InputError, Lines};

use self::Cell::{Empty, Real, Whole, Word};
use super::dimacs::NO_HEADER;
use super::draft::{MAX_EDGES, over};
use crate::problems::kit::fault::fail;
use crate::problems::kit::lexer;
use crate::problems::kit::pieces::{Kind, Piece, Pieces};

/// The most bytes in all cells.
pub(super) const MAX_BYTES: usize = 512 << 20;
/// The most bytes in a row.
const MAX_LINE: usize = 16 << 20;
/// The most rows of titles, headings and counts.
pub(super) const MAX_HEAD: usize = 20;
/// What holding a word costs besides its text, in bytes.
const WORD_OVERHEAD: usize = 96;

/// A line is parted by the first of these that it holds, and otherwise by spaces.
const SEPARATORS: [char; 4] = ['\t', ';', ',', '|'];

pub(super) const COMMENT: &str = "this line holds a comment, or a name with `#` or `%` in it; put \
    a name in quotes, or a comment on a line of its own after `# `";
const BRACKETS: &str = "expected rows or edges, with no brackets inside them";

#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Cell {
    Empty,
    Whole(u64),
    /// The bits of any other finite number.
    Real(u64),
    Word(Rc<String>),
}

impl Cell {
    pub(super) fn number(&self) -> Option<f64> {
        match *self {
            Whole(number) => Some(number as f64),
            Real(bits) => Some(f64::from_bits(bits)),
            _ => None,
        }
    }

    /// Its text, which is empty unless it is a word.
    pub(super) fn word(&self) -> &str {
        if let Word(word) = self { word } else { "" }
    }

    pub(super) fn is_word(&self) -> bool {
        matches!(self, Word(_))
    }

    pub(super) fn is_whole(&self) -> bool {
        matches!(self, Whole(_))
    }
}

/// A row that is not blank, without the margin or empty cells at its end.
pub(super) struct Row {
    pub(super) line: usize,
    /// Rows in brackets count as parted by spaces.
    pub(super) separator: char,
    pub(super) cells: Box<[Cell]>,
    /// Whether a comment was cut off that could be the rest of the last cell.
    pub(super) is_cut: bool,
}

impl Row {
    pub(super) fn cell(&self, column: usize) -> &Cell {
        self.cells.get(column).unwrap_or(&Empty)
    }

    /// Whether it starts with a word, and holds at most `most` numbers, sound or mistyped.
    pub(super) fn is_title(&self, most: usize) -> bool {
        let is_numeric =
            |cell: &&Cell| cell.number().is_some() || lexer::looks_numeric(cell.word());
        !is_numeric(&self.cell(0)) && self.iter().filter(is_numeric).count() <= most
    }
}

impl Deref for Row {
    type Target = [Cell];

    fn deref(&self) -> &[Cell] {
        &self.cells
    }
}

/// Whether cells are names, or count up from 0 or 1.
pub(super) fn are_labels<'a>(mut cells: impl Iterator<Item = &'a Cell> + Clone) -> bool {
    let count_from = |first| cells.clone().zip(first..).all(|(cell, place)| *cell == Whole(place));
    count_from(0) || count_from(1) || cells.all(Cell::is_word)
}

/// Each line or innermost list that is neither blank, a comment nor a rule.
pub(super) fn rows(lines: Lines) -> Result<Vec<Row>, InputError> {
    let (mut table, mut pieces) = (Table::default(), Pieces::new(lines, &[], MAX_LINE));
    while let Some(Piece { line, text, kind }) = pieces.next()? {
        let shares_line = table.rows.last().is_some_and(|row| row.line == line);
        match kind {
            Kind::Line => table.add_line(line, &text)?,
            // In `(0, 0) (0, 1)` the vertices are pairs.
            Kind::List { depth: 0, .. } if shares_line => fail!(line, "{BRACKETS}"),
            Kind::List { depth: 2.., .. } => fail!(line, "{BRACKETS}"),
            Kind::List { .. } => {
                table.add_row(line, &text, false)?;
                if let Some(row) = table.rows.last_mut().filter(|row| row.line == line) {
                    row.separator = ' ';
                }
            }
            Kind::Name | Kind::Close => {}
        }
    }
    table.finish()
}

#[derive(Default)]
struct Table {
    rows: Vec<Row>,
    /// Each word is held once.
    words: FxHashSet<Rc<String>>,
    bytes: usize,
    /// For each separator and number of cells, the first comment such as `#rust,#go` that has them.
    comments: FxHashMap<(char, usize), usize>,
}

impl Table {
    fn add_line(&mut self, line: usize, text: &str) -> Result<(), InputError> {
        let bare = text.trim_start().trim_end_matches([',', ';', '\t', ' ']);
        if bare.starts_with(['#', '%']) && bare[1..].starts_with(char::is_alphanumeric) {
            let separator = lexer::separator(bare, &SEPARATORS);
            let shape = (separator.unwrap_or(' '), lexer::record(bare, separator).len());
            self.comments.entry(shape).or_insert(line);
        }
        if ["#", "%", "//", "sep=", "```"].iter().any(|mark| bare.starts_with(mark)) {
            return Ok(());
        }
        if bare.starts_with(['[', '(']) {
            fail!(line, "{BRACKETS}");
        }
        if self.rows.is_empty() && bare.starts_with(['<', '>']) {
            fail!(line, "expected DIMACS, edges or a matrix, not XML or graph6");
        }
        let (code, comment) = split_at_comment(text.trim_end_matches('\u{1a}'));
        self.add_row(line, code, comment.starts_with(' ') && !code.ends_with('"'))
    }

    fn add_row(&mut self, line: usize, text: &str, is_cut: bool) -> Result<(), InputError> {
        let text = without_data(text);
        if lexer::has_open(text, '"') {
            fail!(line, "a quote is not closed");
        }
        let separator = lexer::separator(text, &SEPARATORS);
        let mut fields = lexer::record(text, separator);
        for field in &mut fields {
            *field = lexer::unquoted(field, '\'');
        }
        while fields.pop_if(|last| last.is_empty()).is_some() {}
        let is_rule =
            fields.iter().all(|field| field.chars().all(|symbol| "-=+: ".contains(symbol)));
        let is_comment = fields
            .iter()
            .find(|field| !field.is_empty())
            .is_some_and(|first| first.starts_with("# "));
        match fields[..] {
            _ if is_rule || is_comment => return Ok(()),
            [from, "-" | "--" | "->", to] if separator.is_none() => fields = vec![from, to],
            ["p" | "P", "edge" | "edges" | "col", ..] => fail!(line, "{NO_HEADER}"),
            ["e" | "E", from, to] if lexer::is_digits(from) && lexer::is_digits(to) => {
                fail!(line, "{NO_HEADER}")
            }
            _ => {}
        }
        let cells = self.cells(&fields);
        self.bytes += size_of_val(&*cells);
        let is_cut = is_cut && separator.is_some();
        self.rows.push(Row { line, separator: separator.unwrap_or(' '), cells, is_cut });
        if self.rows.len() > MAX_EDGES + MAX_HEAD {
            return Err(over(line, MAX_EDGES, "edges"));
        }
        if self.bytes > MAX_BYTES {
            return Err(over(line, MAX_BYTES >> 20, "MiB of cells"));
        }
        Ok(())
    }

    fn cells(&mut self, fields: &[&str]) -> Box<[Cell]> {
        let mut cells = Vec::with_capacity(fields.len());
        for &field in fields {
            let words = lexer::SPACES.words(field);
            if field.is_empty() {
                cells.push(Empty);
            } else if let Some(number) = number(field) {
                cells.push(number);
            } else if fields.len() > 1
                && let Some(weight) = grouped_number(field)
            {
                cells.push(weight);
            } else if words.clone().nth(1).is_some()
                && words.clone().all(|word| number(word).is_some())
            {
                cells.extend(words.flat_map(number));
            } else {
                cells.push(self.word(field));
            }
        }
        cells.into()
    }

    fn word(&mut self, text: &str) -> Cell {
        let text = text.replace(char::is_whitespace, " ");
        if let Some(known) = self.words.get(&text) {
            return Word(known.clone());
        }
        self.bytes += text.len() + WORD_OVERHEAD;
        let word = Rc::new(text);
        self.words.insert(word.clone());
        Word(word)
    }

    fn finish(mut self) -> Result<Vec<Row>, InputError> {
        let indent = |row: &Row| row.iter().take_while(|&cell| *cell == Empty).count();
        // A title may stand in the margin, so the lower half sets it.
        let margin = self.rows[self.rows.len() / 2..].iter().map(indent).min().unwrap_or(0);
        if margin > 0 {
            for row in &mut self.rows {
                row.cells = row[indent(row).min(margin)..].into();
            }
        }
        // Among rows that start with a name, a comment that has the shape of a row may be one.
        if self.rows.last().is_some_and(|row| row.cell(0).is_word()) {
            for row in self.rows.iter().filter(|row| row.len() > 1) {
                if let Some(&line) = self.comments.get(&(row.separator, row.len())) {
                    fail!(line, "{COMMENT}");
                }
            }
        }
        Ok(self.rows)
    }
}

/// NetworkX ends an edge with a dictionary of its data.
fn without_data(text: &str) -> &str {
    match text.split_once('{') {
        Some((edge, data)) if data.trim_end().ends_with('}') => edge,
        _ => text,
    }
}

/// A truth value, or a finite number, which may have a decimal point or comma.
fn number(text: &str) -> Option<Cell> {
    if text.starts_with(char::is_alphabetic) {
        return lexer::truth(text).map(|truth| Whole(truth.into()));
    }
    lexer::whole(text, u64::MAX).map(Whole).or_else(|| real(text))
}

fn real(text: &str) -> Option<Cell> {
    let number: f64 = text.replace(',', ".").parse().ok()?;
    number.is_finite().then_some(Real(number.to_bits()))
}

/// In a cell among others, `1 500` is one number. It is fit for a weight, but not for a vertex.
fn grouped_number(field: &str) -> Option<Cell> {
    let groups = lexer::SPACES.words(field);
    if groups.clone().nth(1)?.len() < 3 { None } else { real(&String::from_iter(groups)) }
}

/// What stands before a comment, and the rest. In quotes, or as in `C#`, `#` starts none.
fn split_at_comment(text: &str) -> (&str, &str) {
    let mut is_quoted = false;
    for (position, mark) in text.match_indices(['"', '#', '%']) {
        if mark == "\"" {
            is_quoted = !is_quoted;
        } else if !is_quoted && text[..position].ends_with([' ', '\t']) {
            return text.split_at(text[..position].trim_end().len());
        }
    }
    (text, "")
}
