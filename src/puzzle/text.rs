//! Turns the bytes of a file into text. Every file that ferz reads passes through here.

use std::io::Read;

use encoding_rs_io::DecodeReaderBytes;

pub(crate) const NOT_TEXT: &str = "this is not text: it holds a NUL byte (save it as plain UTF-8)";

/// A byte-order mark in UTF-8.
const MARK: &[u8] = "\u{feff}".as_bytes();

/// The contents of a file in UTF-8, without its byte-order mark. With no mark, it is UTF-8 already.
pub(crate) fn decode(file: impl Read) -> impl Read {
    DecodeReaderBytes::new(file)
}

/// Overwrites with spaces the byte-order marks that joining files leaves inside a text.
pub(crate) fn blank_marks(text: &mut [u8]) {
    if !text.contains(&MARK[0]) {
        return;
    }
    for start in 0..text.len() {
        if text[start..].starts_with(MARK) {
            text[start..][..MARK.len()].fill(b' ');
        }
    }
}

/// Replaces what is not UTF-8 by U+FFFD, since titles and comments may be in any encoding.
pub(crate) fn lossy(text: Vec<u8>) -> String {
    String::from_utf8(text).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into())
}
