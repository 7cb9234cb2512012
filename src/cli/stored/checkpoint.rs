//! A checkpoint's file, which is read once and then saved again and again.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use crate::cli::ending::Ending;
use crate::cli::saving;
use crate::count::stored::Record;
use crate::count::stored::journal::{self, Change, Writer};
use crate::puzzle::text::decode;

/// How many of a file's last bytes are compared. Every save ends with its record's checksum, which is shorter.
const TAIL: usize = 128;

#[derive(Clone)]
pub(in crate::cli) struct Checkpoint {
    /// The latest record that the file had when it was opened.
    pub saved: Option<Record>,
    path: PathBuf,
    writer: Writer,
    /// How the file ended when this run last read or wrote it.
    tail: Option<Vec<u8>>,
}

impl Checkpoint {
    /// The file need not exist yet.
    pub fn open(path: &Path) -> Result<Self, Ending> {
        let (tail, saved) = read(path).map_err(|why| refuse(path, why))?.unzip();
        Ok(Self { path: path.into(), writer: Writer::new(saved.as_ref()), tail, saved })
    }

    pub fn refuse(&self, why: String) -> Ending {
        refuse(&self.path, why)
    }

    pub fn save(&mut self, record: &Record) -> Result<(), Ending> {
        let change = self.writer.save(record);
        let (Change::Replace(line) | Change::Append(line)) = &change else { return Ok(()) };
        // Each record is a whole count, so runs that race past this check lose only time.
        let tail = read_tail(&self.path).ok();
        if tail.is_some() && tail != self.tail {
            return Err(self.refuse("another run is saving to this checkpoint".into()));
        }
        let saved = match &change {
            Change::Append(line) if tail.is_some() => append(&self.path, line),
            // The file has been deleted, and its FlatZinc with it.
            Change::Append(_) => {
                self.writer = Writer::new(None);
                return self.save(record);
            }
            _ => saving::save(&self.path, line),
        };
        saved.map_err(|error| {
            let (path, why) = (self.path.display(), error.kind());
            Ending::Failed(format!("{path}: cannot save the checkpoint: {why}"))
        })?;
        self.tail = Some(line[line.len().saturating_sub(TAIL)..].into());
        Ok(())
    }
}

fn refuse(path: &Path, why: String) -> Ending {
    Ending::Failed(format!("{}: {why}; the file is left as it is", path.display()))
}

/// The file's tail and its latest record, if there is a file.
fn read(path: &Path) -> Result<Option<(Vec<u8>, Record)>, String> {
    let unread = |error| format!("cannot read it: {error}");
    match fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        Ok(metadata) if !metadata.is_file() => return Err("it is not a regular file".into()),
        other => other.map_err(unread)?,
    };
    let (tail, mut text) = (read_tail(path).map_err(unread)?, Vec::new());
    let file = File::open(path).map_err(unread)?;
    decode(file).read_to_end(&mut text).map_err(unread)?;
    Ok(Some((tail, journal::read(&text)?)))
}

fn read_tail(path: &Path) -> io::Result<Vec<u8>> {
    let (mut file, mut tail) = (File::open(path)?, Vec::new());
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(TAIL as u64)))?;
    file.read_to_end(&mut tail)?;
    Ok(tail)
}

fn append(path: &Path, line: &[u8]) -> io::Result<()> {
    let mut file = File::options().append(true).open(path)?;
    file.write_all(line)?;
    file.sync_data()
}
