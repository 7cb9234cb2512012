//! `--start` and `--answer`: a file of values to try first, or to ask about.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::ending::Ending;
use super::input::{self, locate};
use super::subject::Subject;
use crate::problems::answer::{self, Filled, Form, Given};
use crate::problems::problem::Instance;
use crate::{IntVar, Model};

pub(super) struct Start {
    path: PathBuf,
    /// For each instance in turn.
    answers: Vec<Value>,
    text: String,
}

impl Start {
    /// This may block.
    pub(super) fn read(path: PathBuf, subject: &Subject) -> Result<Self, Ending> {
        let text = input::read(&path, Some("an answer is expected")).map_err(Ending::Failed)?;
        let answers = match subject {
            Subject::Builtin(problem) => answer::each(&text, problem.answers),
            Subject::Model(_) => answer::of_model(&text).map(|answer| vec![answer]),
        };
        let answers = answers.map_err(|it| Ending::Failed(locate(&path, it.line, it.message)))?;
        Ok(Self { path, answers, text })
    }

    /// What the answer to a model says, and the warnings about it.
    pub(super) fn fill(&self, form: &Form) -> Result<(Filled, Vec<String>), Ending> {
        let at = |line, message: &str| locate(&self.path, line, message);
        let (mut all, mut warnings) = (Filled::default(), Vec::new());
        // A puzzle without givens is only a comment.
        let is_comment = |line: &str| line.starts_with('%') || line.is_empty();
        let fields = match self.answer(0) {
            Value::Object(fields) => fields,
            Value::Null
                if self.text.contains('%') && self.text.lines().map(str::trim).all(is_comment) =>
            {
                return Ok((all, warnings));
            }
            Value::Null => return Err(Ending::Failed(at(None, "it holds no answer"))),
            _ => {
                let why = r#"expected values by name, such as {"x": [1, null, 3]}"#;
                return Err(Ending::Failed(at(Some(1), why)));
            }
        };
        for (name, value) in fields {
            let filled = form.fill(&json!({ name: value }));
            let filled =
                filled.map_err(|it| Ending::Failed(at(self.line_of(name), &it.message)))?;
            all.given.extend(filled.given);
            all.strays.extend(filled.strays);
            warnings
                .extend(filled.parameters.iter().map(|it| at(self.line_of(name), &ignored(it))));
        }
        Ok((all, warnings))
    }

    /// The last line that gives a value to `name`.
    fn line_of(&self, name: &str) -> Option<usize> {
        let gives = |line: &str| {
            let line = line.split(['%', '#']).next().unwrap_or_default();
            line.match_indices(name).any(|(at, _)| {
                let after = line[at + name.len()..].trim_start_matches('\'');
                !line[..at].ends_with(|it: char| it.is_alphanumeric() || it == '_')
                    && match after.strip_prefix('"') {
                        Some(after) => after.trim_start().starts_with(':'),
                        None => after.trim_start().starts_with('=') || after.trim().is_empty(),
                    }
            })
        };
        let lines = self.text.lines().flat_map(|line| line.split('\r'));
        (1..).zip(lines).filter(|it| gives(it.1)).last().map(|it| it.0)
    }

    /// The answer to the instance with this many before it.
    pub(super) fn answer(&self, index: u64) -> &Value {
        let answer = usize::try_from(index).ok().and_then(|index| self.answers.get(index));
        answer.unwrap_or(&Value::Null)
    }

    /// The values for the instance with `index` before it. It `warn`s of those that it cannot take.
    pub(super) fn values(
        &self,
        instance: &dyn Instance,
        index: u64,
        warn: impl Fn(String),
    ) -> Result<Vec<(IntVar, i64)>, Ending> {
        let about = |message: &str| locate(&self.path, None, message);
        let answer = self.answer(index);
        if answer.is_null() {
            if self.answers.len() as u64 == index || self.answers == [Value::Null] && index == 0 {
                warn(about("it holds no answer to start from"));
            }
            return Ok(Vec::new());
        }
        let filled = instance.start(answer).map_err(|it| Ending::Refused(about(&it.message)))?;
        for name in filled.parameters {
            warn(about(&ignored(&name)));
        }
        let (possible, impossible): (Vec<_>, Vec<_>) =
            filled.given.into_iter().partition(|it| fits(it, instance.model()));
        if let [Given { name, .. }, others @ ..] = &impossible[..] {
            let others = match others.len() {
                0 => String::new(),
                more => format!(" (nor can {more} more)"),
            };
            warn(about(&format!("`{name}` cannot take its value{others}; the rest is used")));
        }
        Ok(possible.into_iter().map(|it| (it.var, it.value)).collect())
    }
}

/// Whether a value is in its variable's domain.
pub(super) fn fits(&Given { var, value, .. }: &Given, model: &Model) -> bool {
    let (min, max) = model.bounds(var);
    (min..=max).contains(&value) && model.allows(var.index(), var.unapply(value))
}

fn ignored(parameter: &str) -> String {
    format!("`{parameter}` is not a variable, so its value is ignored")
}
