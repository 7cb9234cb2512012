//! Puzzles that are two sizes and then a clue a line, the rows first.
//!
//! `.nin` gives the width first. `.mk` gives the height first, and has `#` before the columns.

use ferz::puzzle::{InputError, Lines};

use super::draft::{Draft, Entry, List, MAX_SIDE, runs, words};
use crate::problems::kit::fault::fail;
use crate::problems::kit::lexer;

/// The two numbers that are all of a line.
pub(super) fn sizes(line: &str) -> Option<[usize; 2]> {
    let mut numbers = words(lexer::uncommented(line)).map(|word| lexer::whole(word, usize::MAX));
    match (numbers.next(), numbers.next(), numbers.next()) {
        (Some(first), Some(second), None) => Some([first?, second?]),
        _ => None,
    }
}

/// Reads the clues that follow the sizes on the line `start`.
pub(super) fn draft(
    start: usize,
    [first, second]: [usize; 2],
    lines: &mut Lines,
) -> Result<Draft, InputError> {
    if ![first, second].iter().all(|size| (1..=MAX_SIDE).contains(size)) {
        fail!(start, "the width and the height must be from 1 to {MAX_SIDE}");
    }
    let mut entries = Vec::new();
    // Whether a comment, and whether a lone `#`, stands where `.mk` has one.
    let (mut has_comment, mut has_mark) = (false, false);
    while entries.len() < first + second {
        let found = entries.len();
        let Some(line) = lines.next().transpose()? else {
            fail!(
                start,
                "these sizes need {} clues, but only {found} follow; an empty line is written `0`",
                first + second
            );
        };
        let clue = lexer::uncommented(&line.text);
        let is_mark = words(&line.text).eq(["#"]);
        if words(clue).next().is_some() {
            let runs = runs(clue).map_err(|why| InputError::at(line.number, why))?;
            entries.push(Entry { line: line.number, runs: Some(runs) });
        } else if line.text.contains('#') && found == first {
            has_comment = true;
            has_mark |= is_mark;
        } else if is_mark && found != 0 && found != second {
            fail!(line.number, "`#` ends the rows after {found}, but the height is {first}");
        }
    }
    let filled =
        |entries: &[Entry]| entries.iter().flat_map(|entry| &entry.runs).flatten().sum::<usize>();
    let is_balanced = |height: usize| filled(&entries[..height]) == filled(&entries[height..]);
    let (height, width) = if has_comment { (first, second) } else { (second, first) };
    // Any other comment in the place of `#` leaves open whether the file is a `.mk`.
    if !has_mark && height != width && is_balanced(width) && (has_comment || !is_balanced(height)) {
        fail!(
            start,
            "this puzzle has {height} rows, or it has {width} lines of one kind before {height} of \
            the other; put `rows` and `columns` above their clues, in place of this line"
        );
    }
    let columns = entries.split_off(height);
    let lists = [entries, columns].map(|entries| Some(List { line: start, entries }));
    Ok(Draft { start: Some(start), lists, ..Draft::default() })
}
