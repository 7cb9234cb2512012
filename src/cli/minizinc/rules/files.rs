//! The user's own files of a model: those that are given, and those that they include.

use std::collections::HashMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::cli::ending::Ending;
use crate::cli::input::whole;
use crate::cli::minizinc::invocation::Invocation;
use crate::cli::minizinc::tokens::Tokens;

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

/// The files that are given come first.
pub(super) fn read(invocation: &Invocation<'_>) -> Result<Vec<ModelFile>, Ending> {
    let mut texts = invocation.models().to_vec();
    let whereabouts = |path: &Path| fs::canonicalize(path).unwrap_or_else(|_| path.into());
    let mut known: HashMap<PathBuf, usize> =
        texts.iter().map(|it| whereabouts(&it.0)).zip(0..).collect();
    let (mut files, mut standard) = (Vec::new(), None);
    while let Some((path, bytes)) = texts.get(files.len()).cloned() {
        let (tokens, mut includes) =
            (Tokens::new(String::from_utf8_lossy(&bytes).into()), HashMap::new());
        for item in tokens.items().into_iter().filter(|item| tokens.get(item.start) == "include") {
            let name = tokens.get(item.start + 1).trim_matches('"');
            let Some(own) =
                [path.with_file_name(name), name.into()].into_iter().find(|it| it.is_file())
            else {
                continue;
            };
            if standard.is_none() {
                standard = Some(standard_library(invocation)?);
            }
            // MiniZinc looks there first.
            if Path::new(name).is_relative()
                && standard.as_ref().is_some_and(|it| it.join(name).is_file())
            {
                continue;
            }
            let at = *known.entry(whereabouts(&own)).or_insert(texts.len());
            if at == texts.len() {
                let unread = |error| Ending::unread(&own, error);
                texts.push((own.clone(), File::open(&own).and_then(whole).map_err(unread)?));
            }
            includes.insert(item.start, stand_in(at));
        }
        files.push(ModelFile { name: path.display().to_string(), tokens, includes });
    }
    Ok(files)
}

fn standard_library(invocation: &Invocation<'_>) -> Result<PathBuf, Ending> {
    let folders = invocation.output(invocation.command().arg("--config-dirs"))?;
    let folders: Value =
        serde_json::from_str(&folders).map_err(|error| invocation.refuse(error))?;
    Ok(Path::new(folders["mznStdlibDir"].as_str().unwrap_or_default()).join("std"))
}
