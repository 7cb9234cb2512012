//! Lines, with every innermost list of JSON, Python or NumPy made a line of its own.
//!
//! Lists are taken as their bytes arrive, so an array of solutions never has to fit in memory.

use std::collections::VecDeque;
use std::io::Read;

use serde::Deserialize;
use serde_json::Deserializer;
use serde_json::value::RawValue;

use super::input::{InputError, Lines, NOT_TEXT, Object, json_cause};

/// How deep lists may lie.
const MAX_DEPTH: usize = 16;
/// Stands among the open lists for the parenthesis of a call.
const CALL: usize = 0;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    Line,
    /// What stands before a list, such as `grid =`.
    Name,
    /// The inside of an innermost list.
    List,
    /// The end of a list of lists, or an object or a list that holds nothing.
    Close,
}

pub(crate) struct Piece {
    pub(crate) number: usize,
    pub(crate) text: String,
    pub(crate) kind: Kind,
}

pub(crate) struct Pieces {
    lines: Lines,
    /// The fields of an object that may hold the puzzle, best first.
    keys: &'static [&'static str],
    /// The most bytes in a line, a list or an object.
    limit: usize,
    /// Text that is to be scanned before any more of `lines`.
    waiting: VecDeque<u8>,
    /// The lines on which the open lists start.
    open: Vec<usize>,
    number: usize,
}

impl Pieces {
    pub(crate) fn new(lines: Lines, keys: &'static [&'static str], limit: usize) -> Self {
        Self { lines, keys, limit, waiting: VecDeque::new(), open: Vec::new(), number: 1 }
    }

    pub(crate) fn next(&mut self) -> Result<Option<Piece>, InputError> {
        loop {
            let piece = if self.open.is_empty() && self.waiting.is_empty() {
                while self.lines.peek_byte()? == Some(b' ') {
                    self.lines.next_byte()?;
                }
                self.number = self.lines.number();
                match self.lines.peek_byte()? {
                    Some(b'{') => self.object(b"")?,
                    Some(b'[') => {
                        self.lines.next_byte()?;
                        if matches!(self.lines.peek_byte()?, Some(b'[' | b'{' | b'"')) {
                            self.scan(true)?
                        } else {
                            self.line("[")?
                        }
                    }
                    Some(_) => self.line("")?,
                    None => return Ok(None),
                }
            } else {
                self.scan(false)?
            };
            if piece.is_some() {
                return Ok(piece);
            }
        }
    }

    fn piece(&self, kind: Kind, text: impl Into<String>) -> Piece {
        Piece { number: self.number, text: text.into(), kind }
    }

    fn fault(&self, cause: impl std::fmt::Display) -> InputError {
        InputError::at(self.number, cause)
    }

    fn too_long(&self) -> InputError {
        self.fault(format!("this line is over the limit of {} MiB", self.limit >> 20))
    }

    /// Reads the rest of a line that began with `start`. Any list in it is left waiting.
    fn line(&mut self, start: &str) -> Result<Option<Piece>, InputError> {
        let mut text = self.lines.next().transpose()?.map_or_else(String::new, |line| line.text);
        text.insert_str(0, start);
        if text.len() > self.limit {
            return Err(self.too_long());
        }
        // A spreadsheet quotes a list that it holds in one cell.
        let bare = text.trim();
        let bare = bare
            .strip_prefix('"')
            .filter(|it| it.starts_with(['[', '(']))
            .map_or(bare, |it| it.trim_end_matches([',', '"']));
        // What closes a list on a line of its own holds nothing.
        let rest = bare.trim_start_matches([')', ']', ',', ';', ' ']);
        if bare.starts_with([')', ']']) && (rest.is_empty() || rest.starts_with('#'))
            || rest.starts_with("dtype=")
        {
            return Ok(None);
        }
        let is_tuple = bare.starts_with('(') && bare.ends_with([')', ',']);
        let at = if is_tuple || bare.starts_with('{') { Some(0) } else { bare.find('[') };
        let Some((name, list)) = at.map(|at| bare.split_at(at)) else {
            return Ok(Some(self.piece(Kind::Line, text)));
        };
        let name = name.trim_matches([' ', '\t', ',']);
        let is_name = ["=", " be", "array(", "matrix("].iter().any(|end| name.ends_with(end));
        let is_code =
            name.is_empty() || is_name && !name.contains('#') && !name.starts_with(['/', '%', '$']);
        // A line with more data after its list is no list, and neither is `[Q][.]`.
        let after = list.rsplit_once(']').map_or("", |(_, after)| after);
        let next = after.trim_start_matches([',', ';', ' ', '\t']);
        let goes_on = next.starts_with(|first: char| first.is_alphanumeric() || first == '.');
        if !is_code
            || goes_on && !next.starts_with("dtype=")
            || list.contains("][") && !list.contains(',')
        {
            return Ok(Some(self.piece(Kind::Line, text)));
        }
        self.waiting.extend(list.as_bytes());
        self.waiting.push_back(b'\n');
        Ok((!name.is_empty()).then(|| self.piece(Kind::Name, name)))
    }

    /// Makes `text` the next to be scanned.
    fn put_back(&mut self, text: &str) {
        text.bytes().rev().for_each(|byte| self.waiting.push_front(byte));
    }

    fn byte(&mut self) -> Result<Option<u8>, InputError> {
        match self.waiting.pop_front() {
            None if !self.open.is_empty() => {
                self.number = self.lines.number();
                Ok(self.lines.next_byte()?)
            }
            byte => Ok(byte),
        }
    }

    /// Reads to the end of a list or an object. With `is_leaf`, a `[` has just been taken.
    fn scan(&mut self, mut is_leaf: bool) -> Result<Option<Piece>, InputError> {
        self.open.extend(is_leaf.then_some(self.number));
        let mut text = Vec::new();
        while let Some(byte) = self.byte()? {
            let first = |text: &[u8]| text.iter().copied().find(|it| !b", \n".contains(it));
            match byte {
                _ if text.len() > self.limit => return Err(self.too_long()),
                0 => return Err(self.fault(NOT_TEXT)),
                b'\n' | b'\r' => text.push(b'\n'),
                b'\t' => text.push(b' '),
                b'#' if !is_leaf
                    || first(&text).is_none()
                        && !self.waiting.iter().any(|it| b"])".contains(it)) =>
                {
                    while !matches!(self.byte()?, None | Some(b'\n' | b'\r')) {}
                }
                // A call, such as `array(…)` or `np.int64(3)`, stands for its argument.
                b'(' if text.last().is_some_and(u8::is_ascii_alphanumeric) => {
                    while text.pop_if(|it| it.is_ascii_alphanumeric() || *it == b'.').is_some() {}
                    self.open.push(CALL);
                }
                b')' if self.open.pop_if(|line| *line == CALL).is_some() => {}
                b']' | b')' if self.open.is_empty() => {}
                b']' | b')' if is_leaf => {
                    let number =
                        self.open.pop().filter(|&line| line != CALL).unwrap_or(self.number);
                    let text = String::from_utf8_lossy(&text);
                    let text = unescaped(text.replace('\n', " ").trim_matches(' '));
                    if byte == b')' && !self.open.is_empty() && text.matches(',').count() == 1 {
                        return Err(self.fault("pairs may count from 0 or 1; write a grid instead"));
                    }
                    let kind = if text.is_empty() { Kind::Close } else { Kind::List };
                    return Ok(Some(Piece { number, text, kind }));
                }
                b'[' | b'(' | b'{' | b']' | b')'
                    if !self.open.is_empty()
                        && matches!(first(&text), Some(b'0'..=b'9' | b'"')) =>
                {
                    return Err(self.fault("bad JSON: this list holds both lists and values"));
                }
                b']' | b')' => return Ok(self.open.pop().map(|_| self.piece(Kind::Close, ""))),
                b'{' => return self.object(b"{"),
                b'[' | b'(' => {
                    self.open.push(self.number);
                    text.clear();
                    is_leaf = true;
                }
                _ => text.push(byte),
            }
            if self.open.len() > MAX_DEPTH {
                return Err(self.fault(format!("bad JSON: lists lie over {MAX_DEPTH} deep")));
            }
        }
        match std::mem::take(&mut self.open).into_iter().rfind(|&line| line != CALL) {
            Some(line) => Err(InputError::at(line, "bad JSON: this `[` is never closed")),
            None => Ok(None),
        }
    }

    /// Reads a JSON object, of which `start` is already taken, and leaves its puzzle waiting.
    fn object(&mut self, start: &[u8]) -> Result<Option<Piece>, InputError> {
        let text = start.chain(&mut self.waiting).chain(&mut self.lines).take(self.limit as u64);
        let Object::<Box<RawValue>>(object) =
            Object::deserialize(&mut Deserializer::from_reader(text))
                .map_err(|why| self.fault(format!("bad JSON: {}", json_cause(&why))))?;
        let field = self.keys.iter().find_map(|&key| object.get(key)).map(|field| field.get());
        match field {
            Some(text) if text.starts_with(['[', '{']) => {
                self.put_back(text);
                return Ok(None);
            }
            Some(text) if text != "null" => {
                return Ok(Some(self.piece(Kind::List, unescaped(text))));
            }
            None if !object.contains_key("status") => {
                return Err(self.fault(format!("this JSON object has no {:?}", self.keys[0])));
            }
            _ => {}
        }
        Ok(Some(self.piece(Kind::Close, "")))
    }
}

/// Strings as they read, since JSON may spell `♛` as `\u265b`.
fn unescaped(list: &str) -> String {
    let strings = list.contains('\\').then(|| serde_json::from_str(&format!("[{list}]")).ok());
    let quoted = |strings: Vec<String>| format!("\"{}\"", strings.join("\",\"").replace('\t', " "));
    strings.flatten().map_or_else(|| list.to_owned(), quoted)
}
