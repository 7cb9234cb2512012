//! A checkpoint's file: read once, and then replaced whole.

use std::fs::{self, File};
use std::io::{self, BufReader, ErrorKind, Write};
use std::iter;
use std::path::{self, Path, PathBuf};

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::record::{CHECKPOINT, Record, damaged};
use crate::cli::ending::Ending;

/// More links in a row than any system follows.
const MAX_LINKS: usize = 100;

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
            self.replace(&bytes).map_err(|error| {
                let (path, why) = (self.path.display(), error.kind());
                Ending::Failed(format!("{path}: cannot save the checkpoint: {why}"))
            })?;
            self.contents = Some(bytes);
        }
        Ok(())
    }

    fn replace(&self, bytes: &[u8]) -> io::Result<()> {
        // A link stays a link, even if its target is yet to be made.
        let follow = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
        let chain = iter::successors(Some(path::absolute(&self.path)?), follow);
        let path = chain.take(MAX_LINKS).last().unwrap_or_default();
        let folder = path.parent().unwrap_or(&path);
        let mut draft = tempfile::Builder::new()
            .prefix(".ferz-")
            .make_in(folder, |path| File::create_new(path))?;
        if let Ok(old) = fs::metadata(&path) {
            draft.as_file().set_permissions(old.permissions())?;
        }
        draft.write_all(bytes)?;
        draft.as_file().sync_all()?;
        draft.persist(&path)?;
        // Not every system can sync a folder. Without it, a power cut leaves an earlier save.
        let _ = File::open(folder).and_then(|folder| folder.sync_all());
        Ok(())
    }
}
