//! Numbered lines of text from a file or a pipe, and the error that every puzzle reader gives.

use std::fmt;
use std::io::{self, Read};
use std::sync::Arc;

use super::text::{self, NOT_TEXT};

/// The most bytes that are asked of the file at once.
const CHUNK: usize = 1 << 16;

/// What a spreadsheet saves in place of a value. Every reader would take these for comments.
const SHEET_ERRORS: [&str; 6] = ["#N/A", "#REF!", "#DIV/0!", "#VALUE!", "#NAME?", "#NUM!"];

/// A fault in the input. Whoever opened the file adds its name.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct InputError {
    /// The line that is at fault, from 1, if one is.
    pub line: Option<usize>,
    /// What is wrong, and what would be accepted.
    pub message: String,
}

impl InputError {
    /// A fault on a line.
    pub fn at(line: usize, message: impl fmt::Display) -> Self {
        let line = Some(line);
        let message = message.to_string();
        Self { line, message }
    }

    /// The fault of a line that holds a NUL byte, which only a reader that takes bytes has to look for.
    pub fn not_text(line: usize) -> Self {
        Self::at(line, NOT_TEXT)
    }

    /// A fault of the input as a whole.
    pub fn new(message: impl fmt::Display) -> Self {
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

impl std::error::Error for InputError {}

impl From<io::Error> for InputError {
    fn from(error: io::Error) -> Self {
        Self::new(error)
    }
}

/// One line without its ending, numbered from 1.
#[derive(Debug)]
#[non_exhaustive]
pub struct Line {
    /// Its number.
    pub number: usize,
    /// Its text, in which what is not UTF-8 is replaced by U+FFFD.
    pub text: String,
}

impl Line {
    /// The line with this number.
    pub fn new(number: usize, text: String) -> Self {
        Self { number, text }
    }
}

/// The lines of a text, ended by LF, CRLF or CR. Iteration stops after an error.
///
/// For formats that are not made of lines, the same text can be taken byte by byte.
pub struct Lines {
    file: Box<dyn Read + Send>,
    /// What has come from the file. The bytes from `start` to `end` are still unread.
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    number: usize,
    /// The LF of a CRLF is dropped when it arrives, so that a line never waits for the next byte.
    is_after_cr: bool,
    has_ended: bool,
    pub(crate) warn: Arc<dyn Fn(InputError) + Send + Sync>,
}

impl Lines {
    /// The longest line, in bytes. Twenty million numbers fit.
    pub const MAX_LINE: usize = 256 << 20;

    /// The lines of a file in UTF-8, or in UTF-16 with a byte-order mark.
    pub fn new(file: impl Read + Send + 'static) -> Self {
        Self {
            file: Box::new(text::decode(file)),
            buffer: vec![0; CHUNK],
            start: 0,
            end: 0,
            number: 1,
            is_after_cr: false,
            has_ended: false,
            warn: Arc::new(drop),
        }
    }

    /// A function that warns the user, as of what a reader leaves out by the convention of its format.
    pub fn warner(&self) -> impl Fn(InputError) + Send + Sync + use<> {
        let warn = Arc::clone(&self.warn);
        move |warning| warn(warning)
    }

    /// The number of the line that the next byte is on.
    pub fn number(&self) -> usize {
        self.number
    }

    /// The next byte, which stays unread.
    pub fn peek_byte(&mut self) -> io::Result<Option<u8>> {
        while self.start < self.end || self.refill()? {
            let byte = self.buffer[self.start];
            if !std::mem::take(&mut self.is_after_cr) || byte != b'\n' {
                return Ok(Some(byte));
            }
            self.start += 1;
        }
        Ok(None)
    }

    /// The next byte. A line ends in one byte, which is LF or CR.
    pub fn next_byte(&mut self) -> io::Result<Option<u8>> {
        let Some(byte) = self.peek_byte()? else { return Ok(None) };
        self.start += 1;
        if matches!(byte, b'\n' | b'\r') {
            self.is_after_cr = byte == b'\r';
            self.number += 1;
        }
        Ok(Some(byte))
    }

    /// Makes `text` the next to be read, as part of the line with this `number`.
    pub fn put_back(&mut self, number: usize, text: &str) {
        let start = self.start.saturating_sub(text.len());
        self.end += text.len() - (self.start - start);
        self.buffer.splice(start..self.start, text.bytes());
        self.start = start;
        self.number = number;
    }

    /// Puts back the line that was read last, or the part of it that is still to be used.
    pub fn put_back_line(&mut self, number: usize, text: &str) {
        let ending = if std::mem::take(&mut self.is_after_cr) { "\r" } else { "\n" };
        self.put_back(number, ending);
        self.put_back(number, text);
    }

    /// The next run of lines that are not blank, without its comments. It is never empty.
    pub(super) fn paragraph(&mut self) -> Result<Option<Vec<Line>>, InputError> {
        let (mut paragraph, mut bytes) = (Vec::new(), 0);
        for line in self {
            let line = line?;
            match line.text.trim_start().chars().next() {
                None if !paragraph.is_empty() => break,
                None | Some('#') => continue,
                Some(_) => bytes += size_of::<Line>() + line.text.len(),
            }
            if bytes > Self::MAX_LINE {
                let why =
                    format!("this instance is over the limit of {} MiB", Self::MAX_LINE >> 20);
                return Err(InputError::at(line.number, why));
            }
            paragraph.push(line);
        }
        Ok((!paragraph.is_empty()).then_some(paragraph))
    }

    /// Waits for more of the file, and tells whether there is any.
    #[cold]
    fn refill(&mut self) -> io::Result<bool> {
        while !self.has_ended {
            match self.file.read(&mut self.buffer) {
                Ok(0) => self.has_ended = true,
                Ok(length) => {
                    (self.start, self.end) = (0, length);
                    return Ok(true);
                }
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        Ok(false)
    }

    fn line(&mut self) -> Result<Option<Line>, InputError> {
        if self.peek_byte()?.is_none() {
            return Ok(None);
        }
        let number = self.number;
        let mut bytes = Vec::new();
        while !matches!(self.peek_byte()?, None | Some(b'\n' | b'\r')) {
            let unread = &self.buffer[self.start..self.end];
            let length = memchr::memchr3(b'\n', b'\r', 0, unread).unwrap_or(unread.len());
            if unread.get(length) == Some(&0) {
                return Err(InputError::not_text(number));
            }
            if bytes.len() + length > Self::MAX_LINE {
                let why = format!("this line is over the limit of {} MiB", Self::MAX_LINE >> 20);
                return Err(InputError::at(number, why));
            }
            bytes.extend_from_slice(&unread[..length]);
            self.start += length;
        }
        self.next_byte()?;
        text::blank_marks(&mut bytes);
        let text = text::lossy(bytes);
        if let Some(hash) = text.find('#')
            && let Some(error) = SHEET_ERRORS.iter().find(|&error| text[hash..].starts_with(error))
        {
            let why = format!("`{error}` is a spreadsheet's error; put the value in its place");
            return Err(InputError::at(number, why));
        }
        Ok(Some(Line { number, text }))
    }
}

impl Iterator for Lines {
    type Item = Result<Line, InputError>;

    fn next(&mut self) -> Option<Self::Item> {
        let line = self.line();
        if line.is_err() {
            self.start = self.end;
            self.has_ended = true;
        }
        line.transpose()
    }
}

/// Gives one byte a call, so that a parser takes no more than it asked for.
impl Read for Lines {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if let Some(slot) = buffer.first_mut()
            && let Some(byte) = self.next_byte()?
        {
            *slot = byte;
            return Ok(1);
        }
        Ok(0)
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
        assert_eq!(read("a\n\u{feff}1\u{feff}2".as_bytes()), ["1:a", "2:   1   2"]);
    }

    #[test]
    fn a_line_that_is_put_back_is_read_again() {
        let long = "x".repeat(CHUNK + 1);
        for ending in ["\n", "\r\n", "\r"] {
            let written = ["a", &long, "", "b"];
            let mut lines = Lines::new(io::Cursor::new(written.join(ending)));
            for (number, text) in (1..).zip(written) {
                let line = lines.next().unwrap().unwrap();
                lines.put_back_line(line.number, &line.text);
                let again = lines.next().unwrap().unwrap();
                assert_eq!((again.number, &*again.text), (number, text), "{ending:?}");
            }
            assert!(lines.next().is_none());
        }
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
