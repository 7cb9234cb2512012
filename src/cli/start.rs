//! `--start`: an answer whose values are tried first.

use std::fs::File;
use std::path::PathBuf;

use serde_json::Value;

use super::ending::Ending;
use super::input::{stdin, whole_text};
use super::subject::Subject;
use super::task::Task;
use crate::IntVar;
use crate::problems::answer::{self, Given};
use crate::problems::input::InputError;

pub(super) struct Start {
    /// The file, as messages call it.
    name: String,
    /// For each instance in turn.
    answers: Vec<Value>,
}

impl Start {
    /// This may block.
    pub(super) fn read(path: PathBuf, subject: &Subject) -> Result<Self, Ending> {
        let (name, text) = match path.as_os_str() == "-" {
            true => ("<stdin>".into(), whole_text(stdin("--start takes an answer"))),
            false => (path.display().to_string(), File::open(path).and_then(whole_text)),
        };
        let unread = |error| InputError::new(format!("cannot read it: {error}"));
        let answers = text.map_err(unread).and_then(|text| match subject {
            Subject::Builtin(problem) => answer::each(&text, problem.about().answers),
            Subject::Model(_) => answer::of_model(&text).map(|answer| vec![answer]),
        });
        match answers {
            Ok(answers) => Ok(Self { name, answers }),
            Err(InputError { line, message }) => {
                let line = line.map(|line| format!(":{line}")).unwrap_or_default();
                Err(Ending::Failed(format!("{name}{line}: {message}")))
            }
        }
    }

    /// The answer to the instance with this many before it.
    pub(super) fn answer(&self, index: u64) -> &Value {
        let answer = usize::try_from(index).ok().and_then(|index| self.answers.get(index));
        answer.unwrap_or(&Value::Null)
    }

    /// The values for a task's instance. Those that it cannot take get a warning.
    pub(super) fn values(&self, task: &Task<'_>) -> Result<Vec<(IntVar, i64)>, Ending> {
        let about = |message: &str| task.locate(format_args!("{}: {message}", self.name));
        let warn = |message: &str| task.spool.note(format!("warning: {}", about(message)));
        let (answer, model) = (self.answer(task.index), task.instance.model());
        if answer.is_null() {
            if self.answers.len() as u64 == task.index
                || self.answers == [Value::Null] && task.index == 0
            {
                warn("it holds no answer to start from");
            }
            return Ok(Vec::new());
        }
        let filled =
            task.instance.start(answer).map_err(|it| Ending::Failed(about(&it.message)))?;
        for name in filled.parameters {
            warn(&format!("`{name}` is not a variable, so its value is ignored"));
        }
        let (possible, impossible): (Vec<_>, Vec<_>) = filled.given.into_iter().partition(|it| {
            let (min, max) = model.bounds(it.var);
            (min..=max).contains(&it.value)
                && model.allows(it.var.index(), it.var.unapply(it.value))
        });
        if let [Given { name, .. }, others @ ..] = &impossible[..] {
            let others = if others.is_empty() {
                String::new()
            } else {
                format!(" (nor can {} more)", others.len())
            };
            warn(&format!("`{name}` cannot take its value{others}; the rest is used"));
        }
        Ok(possible.into_iter().map(|it| (it.var, it.value)).collect())
    }
}
