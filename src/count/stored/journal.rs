//! What a checkpoint's file holds: a record, and perhaps later ones.
//!
//! A save usually replaces the file. But the first record may keep a large FlatZinc, which is not worth writing
//! once a second. Later records then leave it out and are appended, one a line, until they outweigh it.
//! Every record is a whole count, so a last line that was cut short costs only the time since the one before.

use serde_json::Deserializer;

use super::record::{CHECKPOINT, Record, damaged};

/// A FlatZinc of up to this many bytes is written with each save, so that most checkpoints are one JSON object.
const SMALL_TEXT: usize = 1 << 18;

/// The latest record in a checkpoint's text, with the FlatZinc of the first.
pub fn read(text: &[u8]) -> Result<Record, String> {
    let mut values = Deserializer::from_slice(text).into_iter();
    let first = values.next().ok_or_else(|| damaged("it is empty"))?.map_err(damaged)?;
    let first = Record::read(first, CHECKPOINT)?;
    let later = text[values.byte_offset()..].trim_ascii();
    if later.is_empty() {
        return Ok(first);
    } else if first.text().is_none() {
        return Err(damaged("something follows its record"));
    }
    let read_line =
        |line: &[u8]| Record::read(serde_json::from_slice(line).map_err(damaged)?, CHECKPOINT);
    let mut lines = later.rsplit(|&byte| byte == b'\n').map(read_line);
    let mut latest = match (lines.next(), lines.next()) {
        (Some(Ok(last)), _) => last,
        (_, Some(before_last)) => before_last?,
        (_, None) => return Ok(first),
    };
    if latest.fingerprint != first.fingerprint || latest.flatzinc != first.without_text().flatzinc {
        return Err(damaged("its records are of different counts"));
    }
    latest.flatzinc = first.flatzinc;
    Ok(latest)
}

/// What a save does to the file.
pub enum Change {
    None,
    Replace(Vec<u8>),
    Append(Vec<u8>),
}

/// Decides how each record of one run is saved.
#[derive(Clone)]
pub struct Writer {
    /// The latest record in the file, without its FlatZinc.
    latest: Option<Record>,
    /// How many more bytes may be appended. There is no room until this run has replaced the file.
    room: usize,
}

impl Writer {
    /// For a file in which this record is the latest, or for a new one.
    pub fn new(latest: Option<&Record>) -> Self {
        Self { latest: latest.map(Record::without_text), room: 0 }
    }

    pub fn save(&mut self, record: &Record) -> Change {
        let short = record.without_text();
        if self.latest.as_ref() == Some(&short) {
            return Change::None;
        }
        let latest = self.latest.insert(short);
        if self.room > 0 {
            let line = latest.line();
            self.room = self.room.saturating_sub(line.len());
            return Change::Append(line);
        }
        self.room =
            record.text().map(|text| text.len()).filter(|&size| size > SMALL_TEXT).unwrap_or(0);
        Change::Replace(record.line())
    }
}
