//! A parameter's value that is given apart from any file, as with `-D`.

use std::str::FromStr;

use super::lexer::{Kind, Lexer, Token};

/// `NAME=VALUE`, where the value is one MiniZinc expression.
#[derive(Clone)]
pub(crate) struct Parameter {
    pub name: String,
    pub value: String,
}

impl Parameter {
    /// The item that a data file would have for it.
    pub(super) fn assignment(&self) -> String {
        format!("{}={};", self.name, self.value)
    }
}

impl FromStr for Parameter {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (name, value) = text.split_once('=').unwrap_or_default();
        let (name, value) = (name.trim(), value.trim());
        // MiniZinc's own -D is often typed with a semicolon.
        let value = value.strip_suffix(';').unwrap_or(value);
        let is_name = name.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
            && name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
        if !is_name || value.is_empty() {
            return Err("expected NAME=VALUE, such as n=8");
        }
        if Lexer::new(value).any(ends_or_hides_end) {
            return Err("expected one value, with no `;`, comment or open quote; \
                give -D once for each parameter");
        }
        Ok(Self { name: name.into(), value: value.into() })
    }
}

/// Whether a token would end an assignment early, or take in the semicolon that follows it.
fn ends_or_hides_end(token: Token<'_>) -> bool {
    token.text == ";" || token.kind == Kind::Comment || !token.is_closed
}
