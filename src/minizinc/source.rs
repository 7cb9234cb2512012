//! What a model is flattened from: the files and the parameters that the user gives.

use std::io::{self, Write};
use std::iter;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use super::parameter::Parameter;
use crate::threads::lock;

pub(crate) struct Source {
    pub model: GivenFile,
    /// Data files, solution checkers and further parts of the model.
    pub others: Vec<GivenFile>,
    pub parameters: Vec<Parameter>,
    /// Where MiniZinc's warnings and errors go, unless that is standard error.
    pub messages: Option<Arc<Mutex<String>>>,
}

#[derive(Clone)]
pub(crate) struct GivenFile {
    pub path: PathBuf,
    /// The text in UTF-8, without byte-order marks.
    pub text: Vec<u8>,
    /// Whether reading the path gives just that text. If not, MiniZinc gets a copy.
    pub is_plain: bool,
}

impl Source {
    /// The model's file, and then the others.
    pub(super) fn files(&self) -> impl Iterator<Item = &GivenFile> {
        iter::once(&self.model).chain(&self.others)
    }
}

impl GivenFile {
    /// The extension by which MiniZinc is to know the file. A file of no known kind is data.
    pub(super) fn extension(&self) -> &'static str {
        let mut known = ["mzn", "mzc", "json"].into_iter();
        known.find(|known| has_extension(&self.path, known)).unwrap_or("dzn")
    }

    /// Whether the file is a part of the model, and neither data nor a solution checker.
    pub(super) fn is_model(&self) -> bool {
        let stem = Path::new(self.path.file_stem().unwrap_or_default());
        self.extension() == "mzn" && !has_extension(stem, "mzc")
    }
}

pub(crate) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// Passes on whole lines of warnings or errors: to a source's `messages`, or else to standard error.
pub(crate) fn tell(messages: Option<&Mutex<String>>, lines: &str) {
    match messages {
        Some(messages) => lock(messages).push_str(lines),
        None => _ = io::stderr().write_all(lines.as_bytes()),
    }
}
