//! The input as a queue of entries, with lookahead. Lines of text and JSON may alternate.
//!
//! An outer JSON array is opened here and its elements are parsed one at a time, so a list of
//! solutions never has to fit in memory.

use std::collections::VecDeque;
use std::io::Read;

use serde_json::{Deserializer, Value};

use super::super::super::input::{InputError, Lines, MAX_LINE};
use super::super::board::Board;
use super::line::{Entry, classify};

pub(super) struct Entries {
    lines: Lines,
    /// Entries read but not yet taken, each with its line.
    ahead: VecDeque<(usize, Entry)>,
    /// Whether an outer JSON array is open.
    in_array: bool,
    /// Why reading stopped early. From there on every entry is `End`.
    pub(super) failure: Option<InputError>,
}

impl Entries {
    pub(super) fn new(lines: Lines) -> Self {
        Self {
            lines,
            ahead: VecDeque::new(),
            in_array: false,
            failure: None,
        }
    }

    pub(super) fn peek(&mut self, index: usize) -> &Entry {
        while self.ahead.len() <= index {
            if self.failure.is_some() {
                self.ahead.push_back((self.lines.number(), Entry::End));
            } else {
                self.failure = self.read().err();
            }
        }
        &self.ahead[index].1
    }

    pub(super) fn take(&mut self) -> (usize, Entry) {
        self.peek(0);
        self.ahead.pop_front().unwrap_or((0, Entry::End))
    }

    fn read(&mut self) -> Result<(), InputError> {
        if self.in_array {
            return self.separator();
        }
        let first = self.skip(b" ")?;
        let line = self.lines.number();
        match first {
            Some(b'{') => self.value(b""),
            Some(b'[') => {
                self.lines.next_byte()?;
                match self.skip(WHITE_SPACE)? {
                    Some(b']') => self.separator(),
                    Some(b'[' | b'{') => {
                        self.in_array = true;
                        self.value(b"")
                    }
                    Some(b'"') | None => self.value(b"["),
                    _ if self.lines.number() > line => self.value(b"["),
                    _ => self.text(),
                }
            }
            _ => self.text(),
        }
    }

    fn text(&mut self) -> Result<(), InputError> {
        match self.lines.next().transpose()? {
            Some(line) => classify(&line.text, &mut |entry| {
                self.ahead.push_back((line.number, entry));
            }),
            None => self.ahead.push_back((self.lines.number(), Entry::End)),
        }
        Ok(())
    }

    /// Passes over any of `bytes`, and tells what comes next.
    fn skip(&mut self, bytes: &[u8]) -> Result<Option<u8>, InputError> {
        loop {
            match self.lines.peek_byte()? {
                Some(byte) if bytes.contains(&byte) => self.lines.next_byte()?,
                next => return Ok(next),
            };
        }
    }

    /// Reads what follows an element of the outer array: another one, or the end.
    fn separator(&mut self) -> Result<(), InputError> {
        self.skip(WHITE_SPACE)?;
        let line = self.lines.number();
        match self.lines.next_byte()? {
            Some(b',') => self.value(b""),
            Some(b']') => {
                self.in_array = false;
                self.ahead.push_back((line, Entry::Remark));
                Ok(())
            }
            _ => Err(InputError::at(line, "bad JSON: expected `,` or `]`")),
        }
    }

    /// Reads one JSON value, of which `start` is already taken.
    fn value(&mut self, start: &[u8]) -> Result<(), InputError> {
        self.skip(WHITE_SPACE)?;
        let line = self.lines.number();
        let mut text = start.chain(&mut self.lines).take(MAX_LINE as u64);
        let parsed = Deserializer::from_reader(&mut text).into_iter().next();
        let cause = match parsed {
            Some(Ok(value)) => {
                convert(&value, &mut |entry| self.ahead.push_back((line, entry)));
                return Ok(());
            }
            _ if text.limit() == 0 => format!("a value is over {} MiB", MAX_LINE >> 20),
            // The parser counts lines from the start of the value, so its position is left out.
            Some(Err(error)) => error.to_string().split(" at line ").take(1).collect(),
            None => "the input ends inside an array".to_owned(),
        };
        let cause = format!("bad JSON: {cause}");
        Err(InputError::at(self.lines.number(), cause))
    }
}

const WHITE_SPACE: &[u8] = b" \t\r\n";

/// Gives the entries of a JSON value to `emit`. An array of cells or numbers reads as a line.
fn convert(value: &Value, emit: &mut impl FnMut(Entry)) {
    match value {
        Value::Object(object) => match object.get("board") {
            Some(board) => {
                convert(board, emit);
                emit(Entry::Remark);
            }
            None if object.contains_key("status") => emit(Entry::Remark),
            None => emit(Entry::fault("this JSON object has no \"board\"")),
        },
        Value::Array(items) if items.iter().all(|item| item.is_array() || item.is_object()) => {
            items.iter().for_each(|item| convert(item, emit));
            emit(Entry::Remark);
        }
        Value::Array(items) => {
            let strings: Option<Vec<&str>> = items.iter().map(Value::as_str).collect();
            match strings {
                Some(rows) if rows.len() == 1 || rows.iter().any(|r| r.chars().count() > 1) => {
                    emit(Entry::board(Board::from_rows(&rows)));
                }
                None if !items.iter().all(Value::is_u64) => emit(Entry::fault(NOT_A_BOARD)),
                _ => classify(&value.to_string(), &mut |entry| match entry {
                    Entry::Title(_) | Entry::Size(_) => emit(Entry::fault(NOT_A_BOARD)),
                    entry => emit(entry),
                }),
            }
        }
        Value::Null => emit(Entry::Remark),
        _ => emit(Entry::fault(NOT_A_BOARD)),
    }
}

const NOT_A_BOARD: &str = "a board in JSON is an array of row strings, or of columns from 1";
