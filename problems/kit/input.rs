//! Numbered lines of text from a file or a pipe, and the error that every puzzle reader gives.

use std::collections::BTreeMap;
use std::fmt;
use std::io::{self, BufRead, BufReader, Read};
use std::sync::Arc;

use encoding_rs_io::DecodeReaderBytesBuilder;
use serde::de::{Deserialize, Deserializer, Error, MapAccess, Visitor};

/// The longest line, in bytes. Twenty million column numbers fit.
pub(crate) const MAX_LINE: usize = 256 << 20;

pub(crate) const NOT_TEXT: &str = "this is not text: it holds a NUL byte (save it as plain UTF-8)";

/// What a spreadsheet saves in place of a value. Every reader would take these for comments.
const SHEET_ERRORS: [&str; 6] = ["#N/A", "#REF!", "#DIV/0!", "#VALUE!", "#NAME?", "#NUM!"];

const MARK: &[u8] = "\u{feff}".as_bytes();

/// A fault in the input. Whoever opened the file adds its name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct InputError {
    pub(crate) line: Option<usize>,
    pub(crate) message: String,
}

impl InputError {
    pub(crate) fn at(line: usize, message: impl fmt::Display) -> Self {
        let line = Some(line);
        let message = message.to_string();
        Self { line, message }
    }

    pub(crate) fn new(message: impl fmt::Display) -> Self {
        Self { line: None, message: message.to_string() }
    }
}

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "line {line}: {}", self.message),
            None => f.write_str(&self.message),
        }
    }
}

impl From<io::Error> for InputError {
    fn from(error: io::Error) -> Self {
        Self::new(error)
    }
}

/// What the JSON parser objects to. Its position is left out, since it counts from the start of the value.
pub(crate) fn json_cause(error: &serde_json::Error) -> String {
    let message = error.to_string();
    message.rsplit_once(" at line ").map_or(&*message, |parts| parts.0).into()
}

/// The fields of a JSON object. A name that comes twice is refused, since either value may be meant.
pub(crate) struct Object<T>(pub(crate) BTreeMap<String, T>);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Object<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(BTreeMap::new()))
    }
}

impl<'de, T: Deserialize<'de>> Visitor<'de> for Object<T> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some((name, value)) = map.next_entry::<String, T>()? {
            if self.0.insert(name.clone(), value).is_some() {
                return Err(Error::custom(format!("{name:?} is given twice; delete one")));
            }
        }
        Ok(self)
    }
}

/// Text without the byte-order marks that joining files leaves inside it. One that starts a line
/// is dropped, and any other is a space, unless it stands in quotes.
pub(crate) fn unmarked(text: Vec<u8>) -> Vec<u8> {
    if !text.contains(&MARK[0]) {
        return text;
    }
    let (mut kept, mut is_quoted) = (Vec::with_capacity(text.len()), false);
    for byte in text {
        kept.push(byte);
        is_quoted = !matches!(byte, b'\n' | b'\r') && is_quoted != (byte == b'"');
        if !is_quoted && kept.ends_with(MARK) {
            kept.truncate(kept.len() - MARK.len());
            kept.extend((!matches!(kept.last(), None | Some(b'\n' | b'\r'))).then_some(b' '));
        }
    }
    kept
}

/// Hears of what a reader leaves out by the convention of its format.
pub(crate) type Warn = Arc<dyn Fn(InputError) + Send + Sync>;

/// One line without its ending, numbered from 1.
#[derive(Debug)]
pub(crate) struct Line {
    pub(crate) number: usize,
    pub(crate) text: String,
}

/// The lines of UTF-8 or UTF-16 text, ended by LF, CRLF or CR. Iteration stops after an error.
///
/// For formats that are not made of lines, the same text can be taken byte by byte.
pub(crate) struct Lines {
    reader: BufReader<Box<dyn Read + Send>>,
    number: usize,
    /// The LF of a CRLF is dropped when it arrives, so that a line never waits for the next byte.
    after_cr: bool,
    /// Whether a file that was joined to this one may start here: after a line, or after JSON.
    at_seam: bool,
    ended: bool,
    pub(crate) warn: Warn,
}

impl Lines {
    pub(crate) fn new(reader: impl Read + Send + 'static) -> Self {
        let decoder = DecodeReaderBytesBuilder::new().build(reader);
        Self {
            reader: BufReader::with_capacity(1 << 16, Box::new(decoder)),
            number: 1,
            after_cr: false,
            at_seam: true,
            ended: false,
            warn: Arc::new(drop),
        }
    }

    /// The number of the line that the next byte is on.
    pub(crate) fn number(&self) -> usize {
        self.number
    }

    /// The next byte, which stays unread.
    pub(crate) fn peek_byte(&mut self) -> io::Result<Option<u8>> {
        while !self.ended {
            let byte = match self.reader.fill_buf() {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                buffer => buffer?.first().copied(),
            };
            match (std::mem::take(&mut self.after_cr), byte) {
                (true, Some(b'\n')) => self.reader.consume(1),
                (_, Some(0xef)) if self.at_seam && self.reader.buffer().starts_with(MARK) => {
                    self.reader.consume(MARK.len());
                }
                (_, None) => self.ended = true,
                _ => return Ok(byte),
            }
        }
        Ok(None)
    }

    pub(crate) fn next_byte(&mut self) -> io::Result<Option<u8>> {
        let byte = self.peek_byte()?;
        if let Some(byte) = byte {
            self.reader.consume(1);
            self.after_cr = byte == b'\r';
            self.at_seam = matches!(byte, b'\n' | b'\r' | b'}' | b']');
            self.number += usize::from(matches!(byte, b'\n' | b'\r'));
        }
        Ok(byte)
    }

    fn line(&mut self) -> Result<Option<Line>, InputError> {
        if self.peek_byte()?.is_none() {
            return Ok(None);
        }
        let number = self.number;
        let mut bytes = Vec::new();
        while !matches!(self.peek_byte()?, None | Some(b'\n' | b'\r')) {
            let buffer = self.reader.buffer();
            let end = buffer.iter().position(|b| matches!(b, b'\n' | b'\r' | 0));
            let end = end.unwrap_or(buffer.len());
            if buffer.get(end) == Some(&0) {
                return Err(InputError::at(number, NOT_TEXT));
            }
            if bytes.len() + end > MAX_LINE {
                let cause = format!("this line is over the limit of {} MiB", MAX_LINE >> 20);
                return Err(InputError::at(number, cause));
            }
            bytes.extend_from_slice(&buffer[..end]);
            self.reader.consume(end);
            self.at_seam = false;
        }
        self.next_byte()?;
        let text = String::from_utf8(unmarked(bytes))
            .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned());
        let comment = text.find('#').map_or("", |at| &text[at..]);
        if let Some(error) = SHEET_ERRORS.iter().find(|&error| comment.starts_with(error)) {
            let cause = format!("`{error}` is a spreadsheet's error; put the value in its place");
            return Err(InputError::at(number, cause));
        }
        Ok(Some(Line { number, text }))
    }
}

impl Iterator for Lines {
    type Item = Result<Line, InputError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.line().inspect_err(|_| self.ended = true).transpose()
    }
}

/// Gives one byte a call, so that a parser takes no more than it asked for.
impl Read for Lines {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Some(slot) = buffer.first_mut() else {
            return Ok(0);
        };
        Ok(self.next_byte()?.map_or(0, |byte| {
            *slot = byte;
            1
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(bytes: &[u8]) -> Vec<String> {
        Lines::new(io::Cursor::new(bytes.to_vec()))
            .map(|line| line.unwrap())
            .map(|line| format!("{}:{}", line.number, line.text))
            .collect()
    }

    #[test]
    fn every_line_ending_ends_one_line() {
        assert_eq!(read(b"a\nb\r\nc\r\rd"), ["1:a", "2:b", "3:c", "4:", "5:d"]);
        assert_eq!(read(b"a\r\n"), ["1:a"]);
        assert!(read(b"").is_empty());
    }

    #[test]
    fn a_byte_order_mark_names_the_encoding() {
        let text = "\u{feff}♛.\r\n.♛";
        let little: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for bytes in [text.as_bytes(), &little, &big] {
            assert_eq!(read(bytes), ["1:♛.", "2:.♛"]);
        }
    }

    #[test]
    fn a_later_byte_order_mark_is_white_space() {
        let text = "a\n\u{feff}1\u{feff}2\n\"\u{feff}\"\u{feff}";
        assert_eq!(read(text.as_bytes()), ["1:a", "2:1 2", "3:\"\u{feff}\" "]);
    }

    #[test]
    fn endless_input_is_refused_once() {
        for (byte, cause) in [(0, "not text"), (b'a', "over the limit")] {
            let mut lines = Lines::new(io::repeat(byte));
            assert!(lines.next().unwrap().unwrap_err().message.contains(cause));
            assert!(lines.next().is_none());
        }
    }
}
