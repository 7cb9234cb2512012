//! The files that a command writes besides its standard output.
//!
//! A file is [admitted](admit) before any work starts, and [saved](save) whole when the work is done.
//! So no slip in the arguments destroys an input, and no failure damages an earlier output.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{self, Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use same_file::Handle;

use super::ending::Ending;

/// More links in a row than any system follows.
const MAX_LINKS: usize = 100;

/// The extensions of models and their data. An empty file with such a name may be an include.
const MODEL_EXTENSIONS: [&str; 4] = ["mzn", "dzn", "fzn", "mzc"];

/// What an option writes.
#[derive(Clone, Copy)]
pub(super) enum Kind {
    Picture,
    Page,
    Configuration,
    Checkpoint,
}

/// A file to write, and the option that names it.
pub(super) struct Output<'a> {
    pub(super) option: &'static str,
    pub(super) path: &'a Path,
    pub(super) kind: Kind,
}

/// Refuses an output that would destroy one of `inputs`, another output or a file of another kind, or
/// that cannot be written. It changes no file.
pub(super) fn admit(outputs: &[Output<'_>], inputs: &[&Path]) -> Result<(), Ending> {
    for (position, output) in outputs.iter().enumerate() {
        let Output { option, path, .. } = *output;
        if is_stream(path) {
            continue;
        }
        let unsaved = |error| Ending::unsaved(path, error);
        let objection = match other_use(path, inputs, &outputs[..position]) {
            Some(other_use) => Some(other_use),
            None => output.objection().map_err(unsaved)?,
        };
        if let Some(why) = objection {
            return Err(Ending::Failed(format!(
                "{}: {why}, so {option} may not write it; give {option} a path of its own",
                path.display()
            )));
        }
    }
    Ok(())
}

/// What else the command does with a file, if anything.
fn other_use(path: &Path, inputs: &[&Path], outputs: &[Output<'_>]) -> Option<String> {
    let is_redirected = |stream: io::Result<Handle>| {
        stream.is_ok_and(|stream| handle(path).is_some_and(|file| file == stream))
    };
    if inputs.iter().any(|input| is_same_file(path, input)) || is_redirected(Handle::stdin()) {
        return Some("the command reads this file".into());
    }
    if is_redirected(Handle::stdout()) || is_redirected(Handle::stderr()) {
        return Some("the command's own output is redirected to this file".into());
    }
    let other = outputs.iter().find(|other| is_same_file(path, other.path))?;
    Some(format!("{} writes this file", other.option))
}

impl Output<'_> {
    /// Why the file is not this option's to replace, if it is not. It fails if a save would.
    fn objection(&self) -> io::Result<Option<String>> {
        let target = target(self.path)?;
        let extension = target.extension().unwrap_or_default();
        if MODEL_EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known)) {
            return Ok(Some("it is named as a model or its data".into()));
        }
        let (name, opening) = match self.kind {
            Kind::Picture => ("a picture that ferz drew", "<svg"),
            Kind::Page => ("a report that ferz wrote", "<!DOCTYPE html>\n<html lang=\"en\">"),
            Kind::Configuration => ("a solver configuration", "{"),
            // The count reads the whole file, and refuses any but its own.
            Kind::Checkpoint => return Ok(None),
        };
        let mut start = Vec::new();
        if target.exists() {
            let file = File::options().read(true).write(true).open(&target)?;
            file.take(opening.len() as u64).read_to_end(&mut start)?;
        }
        if !start.is_empty() && start != opening.as_bytes() {
            return Ok(Some(format!("this file exists and is not {name}")));
        }
        // A draft that is dropped is removed.
        AtomicWriteFile::open(&target)?;
        Ok(None)
    }
}

/// Whether a path names a device, a pipe or an output that is open already, such as `/dev/stdout`.
fn is_stream(path: &Path) -> bool {
    let open_outputs = ["/dev/stdout", "/dev/stderr", "/dev/fd/1", "/dev/fd/2"];
    open_outputs.iter().any(|open| path == Path::new(open))
        || fs::metadata(path).is_ok_and(|found| !found.is_file() && !found.is_dir())
}

/// Whether two paths lead to one file, which need not exist yet.
fn is_same_file(one: &Path, other: &Path) -> bool {
    match (handle(one), handle(other)) {
        (Some(one), Some(other)) => one == other,
        _ => matches!((target(one), target(other)), (Ok(one), Ok(other)) if one == other),
    }
}

/// The identity of a regular file. Opening a pipe could block.
fn handle(path: &Path) -> Option<Handle> {
    if path.is_file() { Handle::from_path(path).ok() } else { None }
}

/// Where a path leads after all its links, even if no file is there yet.
fn target(path: &Path) -> io::Result<PathBuf> {
    let mut path = path::absolute(path)?;
    for _ in 0..MAX_LINKS {
        let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else {
            return Err(ErrorKind::IsADirectory.into());
        };
        match path.read_link() {
            Ok(link) => path = folder.join(link),
            Err(_) => return Ok(folder.canonicalize()?.join(name)),
        }
    }
    Err(io::Error::other("its symbolic links form a loop"))
}

/// Replaces a file in one step, so that a failure leaves it whole. It keeps its permissions, and a
/// symbolic link stays a link. A stream is appended to.
pub(super) fn save(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if is_stream(path) {
        return File::options().append(true).open(path)?.write_all(bytes);
    }
    let mut draft = AtomicWriteFile::open(target(path)?)?;
    draft.write_all(bytes)?;
    draft.sync_all()?;
    match draft.commit() {
        // The file is in place, but its system cannot sync a folder. A power cut leaves an earlier save.
        Err(error) if matches!(error.kind(), ErrorKind::InvalidInput | ErrorKind::Unsupported) => {
            Ok(())
        }
        committed => committed,
    }
}
