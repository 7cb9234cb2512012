//! Puzzles that are two sizes and then a clue a line, the rows first.
//!
//! `.nin` gives the width first. `.mk` gives the height first, and has `#` before the columns.

use super::{Draft, Entry, List, MAX_SIDE, bare, is_separator, runs};
use crate::problems::kit::fields::{Fields, whole};
use crate::problems::kit::input::{InputError, Lines};

/// The two numbers that are all of a line.
pub(super) fn sizes(text: &str) -> Option<[usize; 2]> {
    let text = text.split('#').next()?;
    let words = text.split(is_separator).filter(|word| !word.is_empty()).take(3);
    words.map(|word| whole(word)?.try_into().ok()).collect::<Option<Vec<_>>>()?.try_into().ok()
}

/// Reads the clues that follow the sizes on `line`.
pub(super) fn draft(
    line: usize,
    [first, second]: [usize; 2],
    lines: &mut Lines,
    fields: &mut Fields,
) -> Result<Draft, InputError> {
    let fault = |why: String| Err(InputError::at(line, why));
    if ![first, second].iter().all(|size| (1..=MAX_SIDE).contains(size)) {
        return fault(format!("the width and the height must be from 1 to {MAX_SIDE}"));
    }
    let mut entries: Vec<Entry> = Vec::new();
    // Whether a comment, and whether a lone `#`, stands where `.mk` has one.
    let (mut is_mk, mut is_sure) = (false, false);
    while entries.len() < first + second {
        let found = entries.len();
        let Some(next) = lines.next().transpose()? else {
            return fault(format!(
                "these sizes need {} clues, but only {found} follow; an empty line is written `0`",
                first + second
            ));
        };
        let here = |why| InputError::at(next.number, why);
        let text = bare(&next.text, fields).map_err(here)?;
        let (clue, comment) = text.split_once('#').unwrap_or((&text, ""));
        if !clue.is_empty() {
            entries.push((next.number, Some(runs(clue.trim_end()).map_err(here)?)));
        } else if !text.is_empty() && found == first {
            (is_mk, is_sure) = (true, is_sure || comment.is_empty());
        } else if text == "#" && ![0, second].contains(&found) {
            return Err(here(format!(
                "`#` ends the rows after {found}, but the height is {first}"
            )));
        }
    }
    let filled = |entries: &[Entry]| entries.iter().flat_map(|it| &it.1).flatten().sum::<usize>();
    let is_balanced = |height: usize| filled(&entries[..height]) == filled(&entries[height..]);
    let [height, width] = if is_mk { [first, second] } else { [second, first] };
    // Any other comment in the place of `#` leaves open whether the file is a `.mk`.
    if !is_sure && height != width && is_balanced(width) && (is_mk || !is_balanced(height)) {
        return fault(format!(
            "this puzzle has {height} rows, or it has {width} lines of one kind before {height} of \
             the other; put `rows` and `columns` above their clues, in place of this line"
        ));
    }
    let columns = entries.split_off(height);
    let lists = [entries, columns].map(|entries| Some(List { line, entries }));
    Ok(Draft { start: Some(line), lists, ..Draft::default() })
}
