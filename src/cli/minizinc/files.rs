//! The files of a model: those that are given, and those that they include.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use super::tokens::Tokens;
use crate::cli::ending::Ending;
use crate::cli::input::{whole, whole_text};

/// One of the user's own files.
pub(super) struct ModelFile {
    /// As the user would write it.
    pub name: String,
    pub tokens: Tokens,
    /// By the position of an item that includes another of them, the file that stands for that one.
    pub includes: HashMap<usize, String>,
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

/// The user's own files. Those that are `given`, each with its text, come first.
/// Finding the standard library takes a process, so it is done only if need be.
pub(super) fn read_own<'a>(
    given: &[(PathBuf, Vec<u8>)],
    standard_library: impl Fn() -> Result<&'a Path, Ending>,
) -> Result<Vec<ModelFile>, Ending> {
    let mut texts = given.to_vec();
    let whereabouts = |path: &Path| fs::canonicalize(path).unwrap_or_else(|_| path.into());
    let mut known: HashMap<PathBuf, usize> =
        texts.iter().map(|(path, _)| whereabouts(path)).zip(0..).collect();
    let mut files = Vec::new();
    while let Some((path, bytes)) = texts.get(files.len()).cloned() {
        let tokens = Tokens::new(String::from_utf8_lossy(&bytes).into());
        let mut stand_ins = HashMap::new();
        for (item, name) in includes(&tokens) {
            let places = [path.with_file_name(name), name.into()];
            let Some(own) = places.into_iter().find(|place| place.is_file()) else { continue };
            // MiniZinc looks in its standard library first.
            if Path::new(name).is_relative() && standard_library()?.join(name).is_file() {
                continue;
            }
            let at = *known.entry(whereabouts(&own)).or_insert(texts.len());
            if at == texts.len() {
                let unread = |error| Ending::unread(&own, error);
                texts.push((own.clone(), File::open(&own).and_then(whole).map_err(unread)?));
            }
            stand_ins.insert(item, stand_in(at));
        }
        files.push(ModelFile { name: path.display().to_string(), tokens, includes: stand_ins });
    }
    Ok(files)
}

/// The files of the standard library that are part of the model.
pub(super) fn read_standard(library: &Path, own: &[ModelFile]) -> Result<Vec<Tokens>, Ending> {
    let mut names = vec![String::from("stdlib.mzn")];
    for file in own {
        let standard = includes(&file.tokens).filter(|(item, _)| !file.includes.contains_key(item));
        names.extend(standard.map(|(_, name)| name.into()));
    }
    let (mut files, mut seen) = (Vec::new(), HashSet::new());
    while let Some(name) = names.pop() {
        let path = library.join(&name);
        if path.is_file() && seen.insert(name) {
            let text = File::open(&path).and_then(whole_text);
            let tokens = Tokens::new(text.map_err(|error| Ending::unread(&path, error))?);
            names.extend(includes(&tokens).map(|(_, name)| name.into()));
            files.push(tokens);
        }
    }
    Ok(files)
}
