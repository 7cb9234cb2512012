//! A puzzle as a file gives it, in any format, and the checks that make clues of it.

use ferz::puzzle::{InputError, legible};

use super::super::Clues;
use crate::problems::kit::fault::fail;
use crate::problems::kit::lexer;

/// The most rows, and the most columns.
pub(super) const MAX_SIDE: usize = 500;

pub(super) const COLORED: &str =
    "this is a colour puzzle; only black-and-white nonograms are supported";

/// The words for the rows, or for the columns.
pub(super) struct Axis {
    /// What one of them is called.
    pub(super) line: &'static str,
    /// The keyword of their clues.
    pub(super) list: &'static str,
    /// The keyword of their number.
    pub(super) size: &'static str,
}

pub(super) const ROWS: usize = 0;
pub(super) const COLUMNS: usize = 1;
pub(super) const AXES: [Axis; 2] = [
    Axis { line: "row", list: "rows", size: "height" },
    Axis { line: "column", list: "columns", size: "width" },
];

#[derive(Default)]
pub(super) struct Draft {
    /// Its first line.
    pub(super) start: Option<usize>,
    pub(super) title: Option<String>,
    pub(super) sizes: [Option<usize>; 2],
    pub(super) lists: [Option<List>; 2],
}

/// The line of a keyword, and the lines under it.
pub(super) struct List {
    pub(super) line: usize,
    pub(super) entries: Vec<Entry>,
}

pub(super) struct Entry {
    pub(super) line: usize,
    /// `None` for a blank line, which is an empty clue or only spacing.
    pub(super) runs: Option<Vec<usize>>,
}

impl Draft {
    pub(super) fn set_title(&mut self, text: &str) {
        self.title = Some(legible(text)).filter(|title| !title.is_empty());
    }

    pub(super) fn set_size(&mut self, axis: usize, text: &str) -> Result<(), String> {
        let name = AXES[axis].size;
        let Some(size @ 1..) = lexer::whole(text, MAX_SIDE) else {
            return Err(format!(
                "the {name} must be from 1 to {MAX_SIDE}, not `{}`",
                legible(text)
            ));
        };
        match self.sizes[axis].replace(size) {
            Some(_) => Err(format!("this puzzle already has `{name}`")),
            None => Ok(()),
        }
    }

    pub(super) fn set_list(&mut self, axis: usize, list: List) -> Result<(), String> {
        match self.lists[axis].replace(list) {
            Some(_) => Err(format!("this puzzle already has `{}`", AXES[axis].list)),
            None => Ok(()),
        }
    }

    /// The puzzle's first line, and its clues.
    pub(super) fn finish(self) -> Result<(usize, Clues), InputError> {
        let start = self.start.unwrap_or(1);
        let lists = match &self.lists {
            [Some(rows), Some(columns)] => [rows, columns],
            [None, _] => fail!(start, "this puzzle has no `rows`"),
            [_, None] => fail!(start, "this puzzle has no `columns`"),
        };
        let clues_of = |axis: usize| lists[axis].clues(self.sizes[axis], &AXES[axis]);
        let entries = [clues_of(ROWS)?, clues_of(COLUMNS)?];
        let [rows, columns] = entries.each_ref().map(|entries| {
            entries.iter().map(|entry| entry.runs.clone().unwrap_or_default()).collect()
        });
        let clues = Clues { title: self.title, rows, columns };
        for (axis, across) in [(ROWS, COLUMNS), (COLUMNS, ROWS)] {
            let (count, length) = (entries[axis].len(), entries[across].len());
            // A blank line at either end may be an empty clue, or spacing where one is lost.
            let ends_in_blank = [0, count - 1].iter().any(|&end| entries[axis][end].runs.is_none());
            if ends_in_blank && !clues.is_balanced() {
                return Err(lists[axis].miscounted(count - 1, count, &AXES[axis]));
            }
            for entry in &entries[axis] {
                let needed =
                    entry.runs.iter().flatten().map(|run| run + 1).sum::<usize>().saturating_sub(1);
                if needed > length {
                    let name = AXES[axis].line;
                    fail!(entry.line, "this clue needs {needed} cells, but a {name} has {length}");
                }
            }
        }
        Ok((start, clues))
    }
}

impl List {
    /// The entries that are clues. Blank lines are spacing if the others are enough.
    fn clues(&self, size: Option<usize>, axis: &Axis) -> Result<Vec<&Entry>, InputError> {
        let is_written = |entry: &Entry| entry.runs.is_some();
        let written = Vec::from_iter(self.entries.iter().filter(|entry| is_written(entry)));
        let span = self.entries.iter().rposition(is_written).map_or(0, |last| last + 1);
        match size {
            Some(size) if written.len() == size => Ok(written),
            Some(size) if (span..=self.entries.len()).contains(&size) => {
                Ok(self.entries[..size].iter().collect())
            }
            Some(size) => Err(self.miscounted(span, size, axis)),
            None if span > written.len() => {
                fail!(self.line, "blank lines among the {} need a `{}`", axis.list, axis.size)
            }
            None if (1..=MAX_SIDE).contains(&span) => Ok(written),
            None => fail!(self.line, "a puzzle has from 1 to {MAX_SIDE} {}, not {span}", axis.list),
        }
    }

    fn miscounted(&self, count: usize, expected: usize, axis: &Axis) -> InputError {
        let Axis { line, list, size } = axis;
        let why = format!(
            "`{list}` has {count} clue(s), but the {size} is {expected}; an empty {line} is written `0`"
        );
        InputError::at(self.line, why)
    }
}

pub(super) fn words(line: &str) -> impl Iterator<Item = &str> {
    lexer::SHEET.words(line)
}

/// The lengths of the runs in a clue.
pub(super) fn runs(clue: &str) -> Result<Vec<usize>, String> {
    if lexer::has_open(clue, '"') || lexer::has_open(clue, '\'') {
        return Err("a quote is not closed".into());
    }
    let mut runs = Vec::new();
    for word in words(clue) {
        let has_color =
            word.strip_suffix(|last: char| last.is_ascii_lowercase()).is_some_and(lexer::is_digits);
        match lexer::whole(word, MAX_SIDE) {
            Some(0) if words(clue).count() == 1 => {}
            Some(0) => return Err("`0` stands alone, for a line with no runs".into()),
            Some(length) if runs.len() < MAX_SIDE => runs.push(length),
            _ if lexer::is_digits(word) => {
                return Err(format!("this clue needs over {MAX_SIDE} cells, which no line has"));
            }
            _ if has_color => return Err(COLORED.into()),
            _ => return Err(format!("expected the length of a run, not `{}`", legible(word))),
        }
    }
    Ok(runs)
}
