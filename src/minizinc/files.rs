//! The files of a model: those that are given, and those that they include.

use std::collections::{HashMap, HashSet, VecDeque};
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::error::Error;
use super::source::Source;
use super::tokens::Tokens;

/// One of the user's own files.
pub(crate) struct ModelFile {
    /// As the user would write it.
    pub(super) name: String,
    pub(super) tokens: Tokens,
    /// By the position of an item that includes another of them, the file that stands for that one.
    pub(super) includes: HashMap<usize, String>,
}

/// The text of a file that MiniZinc reads or writes.
pub(super) fn read_text(path: &Path) -> io::Result<String> {
    File::open(path).and_then(decode)
}

/// MiniZinc knows only UTF-8, but lets stray bytes pass in comments and strings. They are replaced.
pub(super) fn decode(mut input: impl Read) -> io::Result<String> {
    let mut bytes = Vec::new();
    input.read_to_end(&mut bytes)?;
    let text = String::from_utf8(bytes);
    Ok(text.unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into()))
}

/// The file that stands for the one at a position.
pub(super) fn stand_in(at: usize) -> String {
    format!("ferz-ruled-{at}.mzn")
}

/// The position of each include item, and the file that it names.
fn includes(tokens: &Tokens) -> impl Iterator<Item = (usize, &str)> {
    let starts = tokens.items().into_iter().map(|item| item.start);
    starts
        .filter(|&at| tokens.get(at) == "include")
        .map(|at| (at, tokens.get(at + 1).trim_matches('"')))
}

/// The user's own files, of which those that are given come first.
/// Finding the standard library takes a process, so it is done only if need be.
pub(super) fn read_own<'a>(
    source: &Source,
    include_folders: &[PathBuf],
    standard_library: impl Fn() -> Result<&'a Path, Error>,
) -> Result<Vec<ModelFile>, Error> {
    let given = source.files().filter(|file| file.is_model());
    let mut unread: VecDeque<(PathBuf, String)> =
        given.map(|file| (file.path.clone(), String::from_utf8_lossy(&file.text).into())).collect();
    let mut positions: HashMap<PathBuf, usize> =
        unread.iter().map(|(path, _)| whereabouts(path)).zip(0..).collect();
    let mut files = Vec::new();
    while let Some((path, text)) = unread.pop_front() {
        let tokens = Tokens::new(text);
        let mut stand_ins = HashMap::new();
        for (item, name) in includes(&tokens) {
            let Some(included) = find_own(name, &path, include_folders, &standard_library)? else {
                continue;
            };
            let next = files.len() + 1 + unread.len();
            let position = *positions.entry(whereabouts(&included)).or_insert(next);
            if position == next {
                let text = read_text(&included).map_err(|error| Error::unread(&included, error))?;
                unread.push_back((included, text));
            }
            stand_ins.insert(item, stand_in(position));
        }
        files.push(ModelFile { name: path.display().to_string(), tokens, includes: stand_ins });
    }
    Ok(files)
}

/// The file that an include item names, if it is one of the user's. MiniZinc looks in the `include_folders`, in its
/// standard library, beside the including file once that file's links are followed, and in the working folder.
fn find_own<'a>(
    name: &str,
    includer: &Path,
    include_folders: &[PathBuf],
    standard_library: impl Fn() -> Result<&'a Path, Error>,
) -> Result<Option<PathBuf>, Error> {
    let mut found =
        include_folders.iter().map(|folder| folder.join(name)).find(|place| place.is_file());
    if found.is_none() {
        let nearby = [whereabouts(includer).with_file_name(name), name.into()];
        found = nearby.into_iter().find(|place| place.is_file());
        if found.is_some()
            && Path::new(name).is_relative()
            && standard_library()?.join(name).is_file()
        {
            return Ok(None);
        }
    }
    // Messages name the file as the user would, where that leads to it.
    let familiar = includer.with_file_name(name);
    Ok(found
        .map(|found| if whereabouts(&found) == whereabouts(&familiar) { familiar } else { found }))
}

/// The one path by which a file is known, however it is named.
fn whereabouts(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| path.into())
}

/// The files of the standard library that are part of the model.
pub(super) fn read_standard(library: &Path, own: &[ModelFile]) -> Result<Vec<Tokens>, Error> {
    let mut names = vec![String::from("stdlib.mzn")];
    for file in own {
        let standard = includes(&file.tokens).filter(|(item, _)| !file.includes.contains_key(item));
        names.extend(standard.map(|(_, name)| name.into()));
    }
    let (mut files, mut seen) = (Vec::new(), HashSet::new());
    while let Some(name) = names.pop() {
        let path = library.join(&name);
        if path.is_file() && seen.insert(name) {
            let text = read_text(&path);
            let tokens = Tokens::new(text.map_err(|error| Error::unread(&path, error))?);
            names.extend(includes(&tokens).map(|(_, name)| name.into()));
            files.push(tokens);
        }
    }
    Ok(files)
}
