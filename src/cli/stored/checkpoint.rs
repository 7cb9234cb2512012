//! A checkpoint's file: read once, and then replaced whole.

use std::fs;
use std::io::{BufReader, ErrorKind};
use std::path::{Path, PathBuf};

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::record::{CHECKPOINT, Record, damaged};
use crate::cli::ending::Ending;
use crate::cli::saving;

pub(in crate::cli) struct Checkpoint {
    path: PathBuf,
    /// What the file held when this run last read or wrote it.
    contents: Option<Vec<u8>>,
}

impl Checkpoint {
    /// With the record in the file, if there is a file.
    pub fn open(path: &Path) -> Result<(Self, Option<Record>), Ending> {
        let mut checkpoint = Self { path: path.into(), contents: None };
        let record = checkpoint.read().map_err(|why| checkpoint.refuse(why))?;
        Ok((checkpoint, record))
    }

    fn read(&mut self) -> Result<Option<Record>, String> {
        let unread = |error| format!("cannot read it: {error}");
        match fs::metadata(&self.path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            Ok(metadata) if !metadata.is_file() => return Err("it is not a regular file".into()),
            other => other.map_err(unread)?,
        };
        let bytes = self.contents.insert(fs::read(&self.path).map_err(unread)?);
        let text = DecodeReaderBytesBuilder::new().strip_bom(true).build(&bytes[..]);
        let value = serde_json::from_reader(BufReader::new(text)).map_err(damaged)?;
        Record::read(value, CHECKPOINT).map(Some)
    }

    pub fn refuse(&self, why: impl std::fmt::Display) -> Ending {
        let path = self.path.display();
        Ending::Failed(format!("{path}: {why}; the file is left as it is"))
    }

    pub fn save(&mut self, record: &Record) -> Result<(), Ending> {
        let bytes = record.write().into_bytes();
        if self.contents.as_ref() != Some(&bytes) {
            // Each save is a whole count, so runs that race past this check lose only time.
            if fs::read(&self.path).is_ok_and(|now| Some(now) != self.contents) {
                return Err(self.refuse("another run is saving to this checkpoint"));
            }
            saving::save(&self.path, &bytes).map_err(|error| {
                let (path, why) = (self.path.display(), error.kind());
                Ending::Failed(format!("{path}: cannot save the checkpoint: {why}"))
            })?;
            self.contents = Some(bytes);
        }
        Ok(())
    }
}
