//! The input as a queue of entries, with lookahead. Lines of text and JSON may alternate.
//!
//! An outer JSON array is opened here and its elements are parsed one at a time, so a list of
//! solutions never has to fit in memory. An element stays text, since a tree of its numbers would
//! take forty times the room.

use std::collections::{HashMap, VecDeque};
use std::io::Read;

use serde_json::Deserializer;
use serde_json::value::RawValue;

use super::super::super::input::{InputError, Lines, MAX_LINE};
use super::super::board::Board;
use super::line::{Entry, classify};

/// The most arrays, objects and strings in one value, and how deep they may lie.
const MAX_PARTS: usize = 2_000_000;
const MAX_DEPTH: usize = 8;

pub(super) struct Entries {
    lines: Lines,
    /// Entries read but not yet taken, each with its line.
    pub(super) ahead: VecDeque<(usize, Entry)>,
    /// Whether an outer JSON array is open.
    in_array: bool,
    /// Why reading stopped early. From there on every entry is `End`.
    pub(super) failure: Option<InputError>,
}

impl Entries {
    pub(super) fn new(lines: Lines) -> Self {
        Self { lines, ahead: VecDeque::new(), in_array: false, failure: None }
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
        let parsed = Deserializer::from_reader(&mut text).into_iter::<Box<RawValue>>().next();
        let cause = match parsed {
            Some(Ok(value)) if parts(value.get()) > MAX_PARTS => {
                format!("a value has over {MAX_PARTS} arrays, objects and strings")
            }
            Some(Ok(value)) => {
                let mut emit = |entry| self.ahead.push_back((line, entry));
                if convert(value.get(), MAX_DEPTH, &mut emit).is_none() {
                    emit(Entry::fault(NOT_A_BOARD));
                }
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

fn parts(json: &str) -> usize {
    json.matches(['[', '{']).count() + json.matches('"').count() / 2
}

/// Gives the entries of a JSON value to `emit`, up to a part that is no board. An array of cells
/// or numbers reads as a line.
fn convert(json: &str, depth: usize, emit: &mut impl FnMut(Entry)) -> Option<()> {
    let depth = depth.checked_sub(1)?;
    let (kind, inside) = json.split_at_checked(1)?;
    match (kind, inside.trim_ascii_start().bytes().next()?) {
        ("{", _) => {
            let object: HashMap<String, &RawValue> = serde_json::from_str(json).ok()?;
            match ["board", "puzzle", "givens"].into_iter().find_map(|key| object.get(key)) {
                Some(board) => convert(board.get(), depth, emit)?,
                None if object.contains_key("status") => {}
                None => emit(Entry::fault("this JSON object has no \"board\"")),
            }
            emit(Entry::Remark);
        }
        ("[", b'[' | b'{' | b']') => {
            for item in serde_json::from_str::<Vec<&RawValue>>(json).ok()? {
                let item = Some(item.get()).filter(|item| item.starts_with(['[', '{']))?;
                convert(item, depth, emit)?;
            }
            emit(Entry::Remark);
        }
        ("[", b'"') => {
            let rows: Vec<String> = serde_json::from_str(json).ok()?;
            match rows.len() == 1 || rows.iter().any(|row| row.chars().count() > 1) {
                true => emit(Entry::board(Board::from_rows(&rows))),
                false => as_line(&serde_json::to_string(&rows).ok()?, emit),
            }
        }
        ("[", _) => {
            let line = json.replace(|c: char| c.is_ascii_whitespace(), "");
            let mut items = line[1..line.len() - 1].bytes();
            items.all(|byte| matches!(byte, b'0'..=b'9' | b',')).then(|| as_line(&line, emit))?;
        }
        ("n", _) => emit(Entry::Remark),
        _ => return None,
    }
    Some(())
}

fn as_line(array: &str, emit: &mut impl FnMut(Entry)) {
    classify(array, &mut |entry| match entry {
        Entry::Title { .. } | Entry::Size(_) => emit(Entry::fault(NOT_A_BOARD)),
        entry => emit(entry),
    });
}

const NOT_A_BOARD: &str = "a board in JSON is an array of row strings, or of columns from 1";
