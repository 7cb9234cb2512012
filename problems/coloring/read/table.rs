//! Text as rows of cells. They are held, since what the first row means depends on the others.

use std::{mem::take, ops::Deref, rc::Rc};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{MAX_EDGES, Read, over};
use crate::problems::kit::fields::{Fields, looks_numeric, separator, unquoted, whole};
use crate::problems::kit::input::{InputError, Line};
use Cell::{Empty, Real, Whole, Word};

const MAX_BYTES: usize = 512 << 20;
/// The most rows of titles, headings and counts.
pub(super) const MAX_HEAD: usize = 20;
pub(super) const NO_HEADER: &str =
    "expected `p edge VERTICES EDGES`, with only comments after `c` above it";
pub(super) const COMMENT: &str = "this line holds a comment, or a name with `#` or `%` in it; put \
    a name in quotes, or a comment on a line of its own after `# `";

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

    pub(super) fn word(&self) -> &str {
        if let Word(word) = self { word } else { "" }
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
    pub(super) fn cell(&self, at: usize) -> &Cell {
        self.cells.get(at).unwrap_or(&Empty)
    }

    /// Whether it starts with a word, and holds at most `most` numbers, sound or mistyped.
    pub(super) fn is_title(&self, most: usize) -> bool {
        let is_numeric = |cell: &&Cell| cell.number().is_some() || looks_numeric(cell.word());
        !is_numeric(&self.cell(0)) && self.iter().filter(is_numeric).count() <= most
    }

    /// Refuses with the first cause that holds.
    pub(super) fn check(&self, causes: &[(bool, &str)]) -> Read<()> {
        let cause = causes.iter().find(|cause| cause.0);
        cause.map_or(Ok(()), |cause| Err(InputError::at(self.line, cause.1)))
    }
}

impl Deref for Row {
    type Target = [Cell];

    fn deref(&self) -> &[Cell] {
        &self.cells
    }
}

#[derive(Default)]
pub(super) struct Table {
    fields: Fields,
    rows: Vec<Row>,
    /// Each word is held once.
    words: FxHashSet<Rc<String>>,
    bytes: usize,
    /// For each separator and number of cells, the first comment such as `#rust,#go` that has them.
    comments: FxHashMap<(char, usize), usize>,
    /// In a printed list or array: how many brackets are open, and the text since the last one.
    depth: usize,
    open: String,
}

impl Table {
    pub(super) fn take(&mut self, &Line { number: line, ref text }: &Line) -> Read<()> {
        let fault = |why: &str| Err(InputError::at(line, why));
        let bare = text.trim_start().trim_end_matches([',', ';', '\t', ' ']);
        if bare.starts_with(['#', '%']) && bare[1..].starts_with(char::is_alphanumeric) {
            let width = self.fields.of(bare).map_or(0, |fields| fields.len());
            self.comments.entry((separator(bare), width)).or_insert(line);
        }
        let (text, comment) = text.split_at(uncommented(text).len());
        let is_cut = comment.starts_with(' ') && !text.ends_with('"');
        let text = text.trim_end_matches('\u{1a}');
        let list = text.trim_start().trim_start_matches("array(");
        if self.rows.is_empty() && list.starts_with(['{', '<', '>']) {
            return fault("expected DIMACS, edges or a matrix, not JSON, XML or graph6");
        } else if self.depth == 0 && !list.starts_with(['[', '(']) {
            return self.row(line, text, separator(without_data(text)), is_cut);
        }
        // Each innermost bracket is a row.
        let list = list.split("dtype=").next().unwrap_or_default().trim_end_matches([',', ' ']);
        for (at, piece) in list.split_inclusive(['[', '(', ']', ')']).enumerate() {
            let inside = take(&mut self.open) + piece.trim_end_matches(['[', '(', ']', ')']) + " ";
            let is_blank = inside.trim_matches([',', ' ', '\t']).is_empty();
            match (piece.chars().last(), self.depth, at) {
                (Some('[' | '('), 0, 0) | (Some('[' | '('), 1, _) if is_blank => self.depth += 1,
                (Some(']' | ')'), 1.., _) => {
                    self.row(line, &inside, ' ', false).map(|()| self.depth -= 1)?
                }
                (Some(')'), 0, _) if is_blank => {}
                (Some(last), 1.., _) if !"[(".contains(last) && inside.len() < MAX_BYTES => {
                    self.open = inside
                }
                _ => return fault("expected rows or edges, with no brackets inside them"),
            }
        }
        Ok(())
    }

    fn row(&mut self, line: usize, text: &str, separator: char, is_cut: bool) -> Read<()> {
        let text = without_data(text);
        let fault = |why: &str| InputError::at(line, why);
        let mut fields = self.fields.of(text).map_err(|why| fault(&why))?;
        fields.iter_mut().for_each(|field| *field = unquoted(field, '\'').trim());
        while fields.pop_if(|last| last.is_empty()).is_some() {}
        let is_rule = fields.iter().all(|it| it.chars().all(|it| "-=+: ".contains(it)));
        let first = fields.iter().find(|field| !field.is_empty());
        match fields[..] {
            _ if text.matches('"').count() % 2 == 1 => return Err(fault("a quote is not closed")),
            _ if is_rule || first.is_some_and(|it| it.starts_with("# ")) => return Ok(()),
            [_, "-" | "--" | "->", _] if separator == ' ' => drop(fields.remove(1)),
            ["p" | "P", "edge" | "edges" | "col", ..] => return Err(fault(NO_HEADER)),
            ["e" | "E", a, b] if whole(a).and(whole(b)).is_some() => return Err(fault(NO_HEADER)),
            _ => {}
        }
        let mut cells = Vec::with_capacity(fields.len());
        let is_parted = fields.len() > 1;
        for field in fields {
            let words = field.split_whitespace();
            // In a cell among others, `1 500` is one number. It is fit for a weight, but not a vertex.
            let is_grouped = is_parted && words.clone().nth(1).is_some_and(|word| word.len() >= 3);
            if field.is_empty() {
                cells.push(Empty);
            } else if is_grouped
                && let Ok(weight) = field.replace(' ', "").replace(',', ".").parse()
            {
                cells.push(Real(f64::to_bits(weight)));
            } else if words.clone().all(|word| number(word).is_some()) {
                cells.extend(words.flat_map(number));
            } else {
                let text = field.to_owned();
                let word = self.words.get(&text).cloned().unwrap_or_else(|| {
                    self.bytes += field.len() + 96;
                    let word = Rc::new(text);
                    self.words.insert(word.clone());
                    word
                });
                cells.push(Word(word));
            }
        }
        self.bytes += size_of_val(&cells[..]);
        self.rows.push(Row {
            line,
            separator,
            cells: cells.into(),
            is_cut: is_cut && separator != ' ',
        });
        match (self.rows.len() > MAX_EDGES + MAX_HEAD, self.bytes > MAX_BYTES) {
            (true, _) => Err(over(line, MAX_EDGES, "edges")),
            (_, true) => Err(over(line, MAX_BYTES >> 20, "MiB of cells")),
            _ => Ok(()),
        }
    }

    pub(super) fn rows(mut self) -> Read<Vec<Row>> {
        let indent = |row: &Row| row.iter().take_while(|it| **it == Empty).count();
        // A title may stand in the margin, so the lower half sets it.
        let margin = self.rows[self.rows.len() / 2..].iter().map(indent).min().unwrap_or(0);
        for row in self.rows.iter_mut().filter(|_| margin > 0) {
            row.cells = row[indent(row).min(margin)..].into();
        }
        // Among rows that start with a name, a comment that has the shape of a row may be one.
        let is_named = self.rows.last().is_some_and(|row| matches!(row.cell(0), Word(_)));
        let mut shapes = self.rows.iter().filter(|row| is_named && row.len() > 1);
        match shapes.find_map(|row| self.comments.get(&(row.separator, row.len()))) {
            Some(&line) => Err(InputError::at(line, COMMENT)),
            None if self.depth > 0 => Err(InputError::new("a bracket is never closed")),
            None => Ok(self.rows),
        }
    }
}

/// NetworkX ends an edge with a dictionary of its data.
fn without_data(text: &str) -> &str {
    let data = text.find('{').filter(|_| text.trim_end().ends_with('}'));
    &text[..data.unwrap_or(text.len())]
}

/// A truth value, or a finite number, which may have a decimal point or comma.
fn number(text: &str) -> Option<Cell> {
    let real = || text.replace(',', ".").parse().ok().filter(|it: &f64| it.is_finite());
    match text {
        "False" | "FALSE" | "false" => Some(Whole(0)),
        "True" | "TRUE" | "true" => Some(Whole(1)),
        _ if text.starts_with(char::is_alphabetic) => None,
        _ => whole(text).map(Whole).or_else(|| real().map(|it| Real(it.to_bits()))),
    }
}

/// What stands before a comment. In quotes, or as in `C#`, `#` starts none.
fn uncommented(text: &str) -> &str {
    let is_comment = |mark| text.trim_start().starts_with(mark);
    let mut is_quoted = false;
    let mut marks = text.match_indices(['"', '#', '%']).filter(|&(at, mark)| {
        is_quoted ^= mark == "\"";
        !is_quoted && mark != "\"" && text[..at].ends_with([' ', '\t'])
    });
    let code = marks.next().map_or(text, |(at, _)| text[..at].trim_end());
    if ["#", "%", "//", "sep=", "```"].into_iter().any(is_comment) { "" } else { code }
}

/// Whether cells are names, or count up from 0 or 1.
pub(super) fn are_labels<'a>(mut cells: impl Iterator<Item = &'a Cell> + Clone) -> bool {
    (0..2).any(|first| cells.clone().zip(first..).all(|(cell, at)| *cell == Whole(at)))
        || cells.all(|cell| matches!(cell, Word(_)))
}
