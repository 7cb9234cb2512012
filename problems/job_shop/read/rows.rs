//! The lines of a file of shops, and the search among them for the next header.

use std::ops::RangeInclusive;

use ferz::puzzle::{InputError, Lines};

use crate::problems::kit::fault::fail;
use crate::problems::kit::lexer::{self, DELIMITERS};

pub(super) const MAX_OPERATIONS: usize = 20_000;

pub(super) const NO_HEADER: &str = "expected a shop's header: its numbers of jobs and of machines, \
    each at least 1, and in Taillard's form perhaps two seeds and two bounds";

const SURPLUS: &str = "expected a shop's header, but this may be one job more than the header \
    above promises; correct that header, or start a description with `#`";

/// How many numbers Taillard's header has, with its two seeds and two bounds.
const LONG_HEADER: usize = 6;

/// What stands on a line before any `#`.
pub(super) struct Row {
    pub(super) line: usize,
    /// Its words, but no more than a job can have.
    pub(super) words: Vec<String>,
    /// How many words the line has.
    pub(super) width: usize,
    /// How many of them are numbers.
    pub(super) numbers: usize,
}

impl Row {
    fn new<'a>(line: usize, words: impl Iterator<Item = &'a str>) -> Self {
        let mut row = Self { line, words: Vec::new(), width: 0, numbers: 0 };
        for word in words {
            row.width += 1;
            row.numbers += usize::from(word.parse::<f64>().is_ok());
            if row.width <= 2 * MAX_OPERATIONS {
                row.words.push(word.into());
            }
        }
        row
    }

    /// The number in a `column`, which is to be `what`.
    pub(super) fn number(
        &self,
        column: usize,
        what: &str,
        range: RangeInclusive<u64>,
    ) -> Result<u64, InputError> {
        let (word, (least, most)) = (&self.words[column], range.into_inner());
        match lexer::whole(word, most) {
            Some(number) if number >= least => Ok(number),
            _ => fail!(
                self.line,
                "{what} must be a whole number from {least} to {most}, not `{word:.20}`"
            ),
        }
    }

    fn as_header(&self) -> Option<Header> {
        if self.numbers < self.width || !matches!(self.width, 2 | LONG_HEADER) {
            return None;
        }
        let size =
            |column: usize| lexer::whole(&self.words[column], usize::MAX).filter(|&size| size > 0);
        Some(Header {
            line: self.line,
            jobs: size(0)?,
            machines: size(1)?,
            is_taillards: self.width > 2,
        })
    }

    /// Whether it may be a job of `width` numbers with a label or a mistake: it is mostly numbers,
    /// or has three in a row.
    fn may_be_job(&self, width: usize) -> bool {
        let is_numeric: Vec<bool> =
            self.words.iter().map(|word| lexer::looks_numeric(word)).collect();
        let numbers = is_numeric.iter().filter(|&&is_numeric| is_numeric).count();
        numbers >= width.clamp(2, 3) && 2 * numbers > is_numeric.len()
            || is_numeric.windows(3).any(|run| run == [true; 3])
    }
}

pub(super) struct Header {
    pub(super) line: usize,
    pub(super) jobs: usize,
    pub(super) machines: usize,
    /// Whether it goes on with seeds and bounds.
    pub(super) is_taillards: bool,
}

pub(super) struct Rows {
    lines: Lines,
    /// What last followed `instance`.
    pub(super) name: Option<String>,
    /// The line of the last row, and its width.
    last: Option<(usize, usize)>,
}

impl Rows {
    pub(super) fn new(lines: Lines) -> Self {
        Self { lines, name: None, last: None }
    }

    /// Passes over descriptions, up to the next header or the end.
    pub(super) fn next_header(&mut self) -> Result<Option<Header>, InputError> {
        let last_job = self.last;
        self.name = None;
        while let Some(row) = self.next()? {
            // Taillard's six numbers are a job too, directly under rows of six.
            let continues =
                row.width == LONG_HEADER && last_job == Some((row.line - 1, LONG_HEADER));
            if let Some(header) = row.as_header().filter(|_| !continues) {
                return Ok(Some(header));
            }
            let is_numbers = row.numbers == row.width;
            match last_job {
                Some((_, width)) if is_numbers || row.may_be_job(width) => {
                    fail!(row.line, "{SURPLUS}")
                }
                None if is_numbers => fail!(row.line, "{NO_HEADER}"),
                _ => {}
            }
        }
        Ok(None)
    }

    /// The next row that has a word.
    pub(super) fn next(&mut self) -> Result<Option<Row>, InputError> {
        while let Some(line) = self.lines.next().transpose()? {
            let text = lexer::unwrapped(&line.text);
            if let Some(name) = text.trim_start_matches(['#', ' ', '\t']).strip_prefix("instance ")
            {
                self.name = Some(name.trim().into());
            }
            // A comma in quotes parts nothing, so `"1,5"` is refused as a number.
            let text = lexer::uncommented(text);
            let fields = lexer::fields(text, |symbol| DELIMITERS.contains(&symbol));
            let row = Row::new(line.number, fields.flat_map(|field| lexer::SPACES.words(field)));
            let has_open_quote = lexer::has_open(text, '"') || lexer::has_open(text, '\'');
            if has_open_quote && row.numbers > 0 && row.numbers == row.width {
                fail!(row.line, "a quote is not closed");
            }
            if row.width > 0 {
                self.last = Some((row.line, row.width));
                return Ok(Some(row));
            }
        }
        Ok(None)
    }
}
