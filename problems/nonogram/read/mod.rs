//! The `.non` format: keyword lines, of which `rows` and `columns` are followed by a clue a line.
//!
//! Unknown keywords are skipped, as the format asks, and so is `goal`. Where a puzzle may start,
//! so may one of the other formats, which fill in the same draft.

mod json;
mod sized;

use std::iter;

use super::Clues;
use crate::problems::kit::fields::{Fields, looks_numeric, whole};
use crate::problems::kit::input::{InputError, Line, Lines};
use crate::problems::kit::picture::legible;

/// The most rows, and the most columns.
const MAX_SIDE: usize = 500;

const COLORED: &str = "this is a colour puzzle; only black-and-white nonograms are supported";

/// The format's keywords. Any other is skipped, unless it may be a clue with a mistake.
const KEYWORDS: &str =
    "rows columns width height title goal color colour by author copyright license catalogue";

/// For the rows and then the columns: one of them, their keyword, and the keyword of their number.
const AXES: [[&str; 3]; 2] = [["row", "rows", "height"], ["column", "columns", "width"]];

/// Each puzzle, and its first line. Once a puzzle has both lists, the next starts at a list, or at
/// a size or title that is already given or comes after `goal`. In a bundle, `====` ends a puzzle.
pub(super) fn puzzles(lines: Lines) -> impl Iterator<Item = Result<(usize, Clues), InputError>> {
    let (fields, draft, waiting) = Default::default();
    let mut reader = Reader { lines, fields, draft, waiting, rest: None };
    iter::from_fn(move || reader.puzzle().transpose())
}

struct Reader {
    lines: Lines,
    fields: Fields,
    draft: Draft,
    /// The other puzzles of a JSON array, and what follows it on its line.
    waiting: std::vec::IntoIter<Draft>,
    rest: Option<Line>,
}

impl Reader {
    fn puzzle(&mut self) -> Result<Option<(usize, Clues)>, InputError> {
        loop {
            if let Some(draft) = self.waiting.next() {
                return draft.finish().map(Some);
            }
            let next = self.rest.take().map(Ok).or_else(|| self.lines.next());
            let Some(mut line) = next.transpose()? else {
                let last = std::mem::take(&mut self.draft);
                return last.start.map(|_| last.finish()).transpose();
            };
            let is_new =
                self.draft.sizes == [None; 2] && self.draft.lists.iter().all(Option::is_none);
            if is_new && line.text.trim_start().starts_with(['{', '[']) {
                self.draft = Draft::default();
                self.waiting = json::drafts(&mut line, &mut self.lines)?.into_iter();
                self.rest = Some(line);
                continue;
            }
            let text = bare(&line.text, &mut self.fields);
            let text = text.map_err(|why| InputError::at(line.number, why))?;
            if is_new && let Some(sizes) = sized::sizes(&text) {
                let draft = sized::draft(line.number, sizes, &mut self.lines, &mut self.fields)?;
                let title = std::mem::take(&mut self.draft).title;
                return Draft { title, ..draft }.finish().map(Some);
            }
            if let Some(finished) = self.draft.take(line.number, &text)? {
                return Ok(Some(finished));
            }
        }
    }
}

/// A line without separators at its ends, or the quotes that a spreadsheet gives its cells.
fn bare(text: &str, fields: &mut Fields) -> Result<String, String> {
    let text = text.trim_matches(is_separator);
    if text.contains('"') && text.starts_with(|it: char| it == '"' || it.is_ascii_digit()) {
        return Ok(fields.of(text)?.join(" ").trim().into());
    }
    Ok(text.into())
}

#[derive(Default)]
struct Draft {
    start: Option<usize>,
    title: Option<String>,
    has_goal: bool,
    sizes: [Option<usize>; 2],
    lists: [Option<List>; 2],
    /// The axis whose clues are being read.
    open: Option<usize>,
}

/// A line's number and its runs; `None` is a blank line.
type Entry = (usize, Option<Vec<usize>>);

/// The line of a keyword, and those under it.
struct List {
    line: usize,
    entries: Vec<Entry>,
}

impl Draft {
    /// Reads a line, and gives the puzzle before it if it starts another.
    fn take(&mut self, line: usize, text: &str) -> Result<Option<(usize, Clues)>, InputError> {
        let (word, value) = text.split_once(is_separator).unwrap_or((text, ""));
        let (word, value) = (word.trim_end_matches(':'), value.trim_start_matches(is_separator));
        let fault = |why| InputError::at(line, why);
        if text.starts_with('#') || text.starts_with("```") {
            return Ok(None);
        } else if text.starts_with("====") && self.lists.iter().any(Option::is_some) {
            return std::mem::take(self).finish().map(Some);
        }
        let is_keyword = word.starts_with(char::is_alphabetic) && word.chars().count() > 1;
        if !is_keyword || self.open.is_some() && looks_numeric(word) {
            return self.clue(line, text).map(|()| None).map_err(fault);
        }
        let word = word.to_ascii_lowercase();
        if let Some(axis) = self.open.filter(|&axis| self.sizes[axis].is_none())
            && !KEYWORDS.split(' ').any(|known| known == word)
        {
            let ([name, ..], word) = (AXES[axis], legible(&word));
            return Err(fault(format!(
                "`{word}` is a clue with a mistake, or an unknown keyword; write an empty {name} \
                 as `0`, or start a note with `#`"
            )));
        }
        let mut finished = None;
        if self.lists.iter().all(Option::is_some) && self.ends_at(&word) {
            finished = Some(std::mem::take(self).finish()?);
        }
        self.start.get_or_insert(line);
        self.keyword(line, &word, value).map_err(fault)?;
        Ok(finished)
    }

    fn ends_at(&self, word: &str) -> bool {
        match word {
            "rows" | "columns" => true,
            "title" => self.has_goal || self.title.is_some(),
            "height" => self.has_goal || self.sizes[0].is_some(),
            "width" => self.has_goal || self.sizes[1].is_some(),
            _ => false,
        }
    }

    fn keyword(&mut self, line: usize, word: &str, value: &str) -> Result<(), String> {
        self.open = None;
        match word {
            "color" | "colour" => return Err(COLORED.into()),
            "goal" => self.has_goal = true,
            "title" => {
                let bare = value.strip_prefix('"').and_then(|it| it.strip_suffix('"'));
                self.title = Some(legible(bare.unwrap_or(value))).filter(|it| !it.is_empty());
            }
            _ => {}
        }
        for (axis, [_, list, size]) in AXES.into_iter().enumerate() {
            let is_repeated = if word == size {
                let number = value.parse().ok().filter(|n| (1..=MAX_SIDE).contains(n));
                let why =
                    || format!("the {size} must be from 1 to {MAX_SIDE}, not `{}`", legible(value));
                self.sizes[axis].replace(number.ok_or_else(why)?).is_some()
            } else if word == list && value.is_empty() {
                self.open = Some(axis);
                let entries = Vec::new();
                self.lists[axis].replace(List { line, entries }).is_some()
            } else if word == list {
                return Err(format!(
                    "`{list}` stands alone on its line, with a clue on each line below"
                ));
            } else {
                false
            };
            if is_repeated {
                return Err(format!("this puzzle already has `{word}`"));
            }
        }
        Ok(())
    }

    fn clue(&mut self, line: usize, text: &str) -> Result<(), String> {
        let Some(list) = self.open.and_then(|axis| self.lists[axis].as_mut()) else {
            return match text {
                "" => Ok(()),
                _ => {
                    Err("expected a keyword such as `width`; clues follow `rows` or `columns`"
                        .into())
                }
            };
        };
        // Every clue may have a blank line after it.
        match (list.entries.len() <= 2 * MAX_SIDE, text) {
            (true, "") => list.entries.push((line, None)),
            (true, _) => list.entries.push((line, Some(runs(text)?))),
            (false, "") => {}
            (false, _) => return Err(format!("a puzzle has up to {MAX_SIDE} rows and columns")),
        }
        Ok(())
    }

    fn finish(self) -> Result<(usize, Clues), InputError> {
        let start = self.start.unwrap_or(1);
        let list = |axis: usize| {
            let why = format!("this puzzle has no `{}`", AXES[axis][1]);
            self.lists[axis].as_ref().ok_or(InputError::at(start, why))
        };
        let lists = [list(0)?, list(1)?];
        let counted = |axis: usize| lists[axis].counted(self.sizes[axis], axis);
        let entries = [counted(0)?, counted(1)?];
        let [rows, columns] = [0, 1].map(|axis| {
            let runs = entries[axis].iter().map(|(_, runs)| runs.clone());
            runs.map(Option::unwrap_or_default).collect()
        });
        let clues = Clues { title: self.title.clone(), rows, columns };
        for (axis, [name, ..]) in AXES.into_iter().enumerate() {
            let (length, count) = (entries[1 - axis].len(), entries[axis].len());
            // A blank line at either end may be an empty clue, or spacing where one is lost.
            let is_doubtful = entries[axis][0].1.is_none() || entries[axis][count - 1].1.is_none();
            if is_doubtful && !clues.is_balanced() {
                return Err(lists[axis].miscounted(count - 1, count, axis));
            }
            for (line, runs) in &entries[axis] {
                let needed = runs.iter().flatten().map(|run| run + 1).sum::<usize>();
                if needed > length + 1 {
                    let needed = needed - 1;
                    let why = format!("this clue needs {needed} cells, but a {name} has {length}");
                    return Err(InputError::at(*line, why));
                }
            }
        }
        Ok((start, clues))
    }
}

impl List {
    /// The entries that are clues. Blank lines are spacing if the others are enough.
    fn counted(&self, size: Option<usize>, axis: usize) -> Result<Vec<&Entry>, InputError> {
        let [_, list, measure] = AXES[axis];
        let written: Vec<_> = self.entries.iter().filter(|it| it.1.is_some()).collect();
        let span = self.entries.iter().rposition(|it| it.1.is_some()).map_or(0, |last| last + 1);
        let why = match size {
            Some(size) if written.len() == size => return Ok(written),
            Some(size) if (span..=self.entries.len()).contains(&size) => {
                return Ok(self.entries[..size].iter().collect());
            }
            Some(size) => return Err(self.miscounted(span, size, axis)),
            None if span > written.len() => {
                format!("blank lines among the {list} need a `{measure}`")
            }
            None if (1..=MAX_SIDE).contains(&span) => return Ok(written),
            None => format!("a puzzle has from 1 to {MAX_SIDE} {list}, not {span}"),
        };
        Err(InputError::at(self.line, why))
    }

    fn miscounted(&self, count: usize, size: usize, axis: usize) -> InputError {
        let [name, list, measure] = AXES[axis];
        let why = format!(
            "`{list}` has {count} clue(s), but the {measure} is {size}; an empty {name} is written `0`"
        );
        InputError::at(self.line, why)
    }
}

fn is_separator(symbol: char) -> bool {
    symbol.is_whitespace() || matches!(symbol, ',' | ';')
}

fn runs(text: &str) -> Result<Vec<usize>, String> {
    let mut runs = Vec::new();
    for word in text.split(is_separator).filter(|word| !word.is_empty()) {
        let number = word.strip_suffix(|c: char| c.is_ascii_lowercase());
        match whole(word).and_then(|it| it.try_into().ok()) {
            Some(0) if text == word => {}
            Some(length @ 1..=MAX_SIDE) if runs.len() < MAX_SIDE => runs.push(length),
            Some(0) => return Err("`0` stands alone, for a line with no runs".into()),
            _ if word.bytes().all(|byte| byte.is_ascii_digit()) => {
                return Err(format!("this clue needs over {MAX_SIDE} cells, which no line has"));
            }
            _ if number.is_some_and(|it| it.parse::<usize>().is_ok()) => return Err(COLORED.into()),
            _ => {
                return Err(format!("expected the length of a run, not `{}`", legible(word)));
            }
        }
    }
    Ok(runs)
}
