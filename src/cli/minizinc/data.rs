//! What a model is given on the command line: data files, and parameters with `-D`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Mutex;

use logos::Logos;

use crate::cli::ending::Ending;
use crate::threads::lock;

pub(in crate::cli) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

pub(in crate::cli) struct Data {
    pub(in crate::cli) files: Vec<PathBuf>,
    pub(in crate::cli) parameters: Vec<Parameter>,
    /// Standard input and pipes can be read only once, but a model may be flattened again.
    kept: Mutex<HashMap<PathBuf, Vec<u8>>>,
}

impl Data {
    pub(in crate::cli) fn new(files: Vec<PathBuf>, parameters: Vec<Parameter>) -> Self {
        Self { files, parameters, kept: Mutex::default() }
    }

    /// What `read` gives: a file's text, and whether reading it again gives just that.
    pub(super) fn keep(
        &self,
        path: &Path,
        read: impl FnOnce() -> Result<(Vec<u8>, bool), Ending>,
    ) -> Result<(Vec<u8>, bool), Ending> {
        let mut kept = lock(&self.kept);
        if let Some(text) = kept.get(path) {
            return Ok((text.clone(), false));
        }
        let (text, is_plain) = read()?;
        kept.extend((!is_plain).then(|| (path.into(), text.clone())));
        Ok((text, is_plain))
    }
}

/// `NAME=VALUE`, where the value is one MiniZinc expression.
#[derive(Clone)]
pub(in crate::cli) struct Parameter {
    pub(in crate::cli) name: String,
    pub(in crate::cli) value: String,
}

/// What could end an assignment or hide its end. A string that holds an expression is no `Quoted`.
#[derive(Clone, Copy, PartialEq, Logos)]
enum Token {
    #[regex(r#""([^"\\\r\n]|\\[^(\r\n])*"|'[^'\r\n]*'"#)]
    Quoted,
    #[regex(r#"[;%"']|/\*"#)]
    End,
    #[regex(r#"[^;%"'/]+|/"#)]
    Other,
}

impl FromStr for Parameter {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (name, value) = text.split_once('=').unwrap_or_default();
        let (name, value) = (name.trim(), value.trim());
        // As MiniZinc's own -D is often typed.
        let value = value.strip_suffix(';').unwrap_or(value);
        let is_name = name.starts_with(|it: char| it.is_ascii_alphabetic() || it == '_')
            && name.chars().all(|it| it.is_ascii_alphanumeric() || it == '_');
        if !is_name || value.is_empty() {
            return Err("expected NAME=VALUE, such as n=8");
        }
        if !Token::lexer(value).all(|token| token.is_ok_and(|token| token != Token::End)) {
            return Err("expected one value, with no `;`, comment, open quote or `\\(`; \
                give -D once for each parameter");
        }
        Ok(Self { name: name.into(), value: value.into() })
    }
}
