//! The `.non` format: keyword lines, of which `rows` and `columns` are followed by a clue a line.
//!
//! Unknown keywords are skipped, as the format asks, and so is `goal`. Where a puzzle may start,
//! so may one of the other formats, which fill in the same [`draft`].

mod draft;
mod json;
mod sized;

use std::{iter, mem, vec};

use ferz::puzzle::{InputError, Line, Lines, legible};

use self::draft::{AXES, COLORED, COLUMNS, Draft, Entry, List, MAX_SIDE, ROWS, runs, words};
use super::Clues;
use crate::problems::kit::fault::fail;
use crate::problems::kit::lexer::{self, DELIMITERS};

/// The format's keywords. Any other is skipped, unless it may be a clue with a mistake.
const KEYWORDS: [&str; 13] = [
    "rows",
    "columns",
    "width",
    "height",
    "title",
    "goal",
    "color",
    "colour",
    "by",
    "author",
    "copyright",
    "license",
    "catalogue",
];

/// A puzzle's first line, and its clues.
type Puzzle = (usize, Clues);

/// Once a puzzle has both lists, the next starts at a list, or at a size or title that is already
/// given or comes after `goal`. In a bundle, `====` ends a puzzle.
pub(super) fn puzzles(lines: Lines) -> impl Iterator<Item = Result<Puzzle, InputError>> {
    let mut reader = Reader {
        lines,
        draft: Draft::default(),
        open: None,
        has_goal: false,
        waiting: Vec::new().into_iter(),
    };
    iter::from_fn(move || reader.puzzle().transpose())
}

struct Reader {
    lines: Lines,
    draft: Draft,
    /// The axis whose clues are being read.
    open: Option<usize>,
    has_goal: bool,
    /// The other puzzles of a JSON array.
    waiting: vec::IntoIter<Draft>,
}

impl Reader {
    fn puzzle(&mut self) -> Result<Option<Puzzle>, InputError> {
        loop {
            if let Some(draft) = self.waiting.next() {
                return draft.finish().map(Some);
            }
            let Some(line) = self.lines.next().transpose()? else {
                return if self.draft.start.is_some() { self.finish().map(Some) } else { Ok(None) };
            };
            let is_new = self.draft.sizes == [None; 2] && !self.has_a_list();
            if is_new && line.text.trim_start().starts_with(['{', '[']) {
                self.take_draft();
                self.lines.put_back_line(line.number, &line.text);
                self.waiting = json::drafts(&mut self.lines)?.into_iter();
            } else if is_new && let Some(sizes) = sized::sizes(&line.text) {
                let title = self.take_draft().title;
                let draft = sized::draft(line.number, sizes, &mut self.lines)?;
                return Draft { title, ..draft }.finish().map(Some);
            } else if let Some(finished) = self.read_line(&line)? {
                return Ok(Some(finished));
            }
        }
    }

    /// Reads a line, and gives the puzzle before it if it starts another.
    fn read_line(&mut self, line: &Line) -> Result<Option<Puzzle>, InputError> {
        let fault = |why| InputError::at(line.number, why);
        let is_gap = |symbol| lexer::SHEET.contains(symbol);
        let text = lexer::unwrapped(&line.text).trim_start_matches(is_gap);
        if text.starts_with('#') || text.starts_with("```") {
            return Ok(None);
        }
        if text.starts_with("====") && self.has_a_list() {
            return self.finish().map(Some);
        }
        let (word, value) = text.split_once(is_gap).unwrap_or((text, ""));
        let word = word.trim_end_matches(':');
        let is_keyword = word.starts_with(char::is_alphabetic) && word.chars().count() > 1;
        if !is_keyword || self.open.is_some() && lexer::looks_numeric(word) {
            return self.read_clue(line).map(|()| None).map_err(fault);
        }
        let keyword = word.to_ascii_lowercase();
        if let Some(axis) = self.open.take()
            && self.draft.sizes[axis].is_none()
            && !KEYWORDS.contains(&keyword.as_str())
        {
            fail!(
                line.number,
                "`{}` is a clue with a mistake, or an unknown keyword; write an empty {} as `0`, or \
                start a note with `#`",
                legible(&keyword),
                AXES[axis].line
            );
        }
        let finished = if self.ends_at(&keyword) { Some(self.finish()?) } else { None };
        self.draft.start.get_or_insert(line.number);
        let value = value
            .trim_matches(|symbol: char| symbol.is_whitespace() || DELIMITERS.contains(&symbol));
        self.read_keyword(line.number, &keyword, lexer::unwrapped(value)).map_err(fault)?;
        Ok(finished)
    }

    fn read_keyword(&mut self, line: usize, keyword: &str, value: &str) -> Result<(), String> {
        match keyword {
            "color" | "colour" => return Err(COLORED.into()),
            "goal" => self.has_goal = true,
            "title" => self.draft.set_title(lexer::unquoted(value, '"')),
            "height" => self.draft.set_size(ROWS, value)?,
            "width" => self.draft.set_size(COLUMNS, value)?,
            "rows" | "columns" if !value.is_empty() => {
                return Err(format!(
                    "`{keyword}` stands alone on its line, with a clue on each line below"
                ));
            }
            "rows" | "columns" => {
                let axis = if keyword == "rows" { ROWS } else { COLUMNS };
                self.draft.set_list(axis, List { line, entries: Vec::new() })?;
                self.open = Some(axis);
            }
            _ => {}
        }
        Ok(())
    }

    fn read_clue(&mut self, line: &Line) -> Result<(), String> {
        let is_blank = words(&line.text).next().is_none();
        let list = self.open.and_then(|axis| self.draft.lists[axis].as_mut());
        match list {
            // Every clue may have a blank line after it.
            Some(list) if list.entries.len() <= 2 * MAX_SIDE => {
                let runs = if is_blank { None } else { Some(runs(&line.text)?) };
                list.entries.push(Entry { line: line.number, runs });
                Ok(())
            }
            _ if is_blank => Ok(()),
            Some(_) => Err(format!("a puzzle has up to {MAX_SIDE} rows and columns")),
            None => {
                Err("expected a keyword such as `width`; clues follow `rows` or `columns`".into())
            }
        }
    }

    fn has_a_list(&self) -> bool {
        self.draft.lists.iter().any(Option::is_some)
    }

    /// Whether a keyword starts the next puzzle.
    fn ends_at(&self, keyword: &str) -> bool {
        let is_repeated = match keyword {
            "rows" | "columns" => true,
            "title" => self.has_goal || self.draft.title.is_some(),
            "height" => self.has_goal || self.draft.sizes[ROWS].is_some(),
            "width" => self.has_goal || self.draft.sizes[COLUMNS].is_some(),
            _ => false,
        };
        is_repeated && self.draft.lists.iter().all(Option::is_some)
    }

    fn take_draft(&mut self) -> Draft {
        (self.open, self.has_goal) = (None, false);
        mem::take(&mut self.draft)
    }

    fn finish(&mut self) -> Result<Puzzle, InputError> {
        self.take_draft().finish()
    }
}
