//! `--start` and `--answer`: a file of values to try first, or to ask about.

mod elements;
mod fill;
mod parameter;
pub(super) mod read;

use std::path::PathBuf;

use serde_json::{Value, json};

use self::fill::Filler;
pub(super) use self::fill::{Filled, Stated, Stray};
use self::read::Listing;
use super::ending::Ending;
use super::input::{self, locate};
use super::subject::Subject;
use crate::Model;
use crate::puzzle::{Given, Instance, Puzzle, Verb};

const NO_ANSWER: &str = "it holds no answer";

pub(super) struct Start {
    path: PathBuf,
    /// For each instance in turn.
    listings: Vec<Listing>,
    text: String,
    /// Whether it is a `--start`, which cannot change a result. An `--answer` is refused for what would
    /// only be left out of a start.
    is_advice: bool,
}

impl Start {
    /// This may block.
    pub(super) fn read(path: PathBuf, subject: &Subject, verb: Verb) -> Result<Self, Ending> {
        let text = input::read(&path, Some("an answer is expected")).map_err(Ending::Failed)?;
        Self::parse(path, text, subject, verb)
    }

    /// `path` is what messages call the text.
    pub(super) fn parse(
        path: PathBuf,
        text: String,
        subject: &Subject,
        verb: Verb,
    ) -> Result<Self, Ending> {
        let listings = match subject {
            Subject::Problem(problem) => read::each(&text, problem.answers),
            _ => read::of_model(&text).map(|listing| vec![listing]),
        };
        let listings =
            listings.map_err(|error| Ending::Failed(locate(&path, error.line, error.message)))?;
        let start = Self { path, listings, text, is_advice: verb == Verb::Solve };
        if !start.is_advice {
            if start.listings.is_empty() {
                return Err(start.refuse(None, NO_ANSWER));
            }
            start.refuse_several(true)?;
        }
        Ok(start)
    }

    fn refuse(&self, line: Option<usize>, why: &str) -> Ending {
        Ending::Failed(locate(&self.path, line, why))
    }

    /// Refuses several answers to one instance, unless they may be an optimisation's improving solutions.
    fn refuse_several(&self, may_optimise: bool) -> Result<(), Ending> {
        for &Listing { count, is_improving, .. } in &self.listings {
            if count > 1 && !(may_optimise && is_improving) {
                let why =
                    format!("it holds {count} answers, but --answer takes one; delete the others");
                return Err(self.refuse(None, &why));
            }
        }
        Ok(())
    }

    /// The number of instances that an `--answer` is for, and what to say of any other number.
    pub(super) fn instance_count(&self) -> Option<(usize, String)> {
        if self.is_advice {
            return None;
        }
        let (count, path) = (self.listings.len(), input::place(&self.path, None));
        let answers = if count == 1 { "answer" } else { "answers" };
        Some((
            count,
            format!("{path} holds {count} {answers}; give --answer exactly one for each instance"),
        ))
    }

    /// What the `--answer` to a model says.
    pub(super) fn fill(&self, instance: &dyn Instance) -> Result<Filled, Ending> {
        self.refuse_several(instance.interface().optimises)?;
        let Value::Object(fields) = self.answer(0) else {
            // A puzzle without givens is only a comment.
            let is_comment = |line: &str| line.starts_with('%') || line.is_empty();
            if self.text.contains('%') && self.text.lines().map(str::trim).all(is_comment) {
                return Ok(Filled::default());
            }
            return Err(self.refuse(None, NO_ANSWER));
        };
        let mut filler = Filler::new(instance.model().schema(), instance.interface());
        for (name, value) in fields {
            let refuse = |why: &str| self.refuse(self.line_of(name), why);
            filler.assign(name, value).map_err(|why| refuse(&why))?;
            if let Some(why) = filler.filled.mismatches.first() {
                return Err(refuse(why));
            }
        }
        filler.filled.lost.iter_mut().for_each(|lost| *lost = locate(&self.path, None, &lost));
        Ok(filler.filled)
    }

    /// The last line that gives a value to `name`.
    fn line_of(&self, name: &str) -> Option<usize> {
        let gives = |line: &str| {
            let line = line.split(['%', '#']).next().unwrap_or_default();
            line.match_indices(name).any(|(at, _)| {
                let after = line[at + name.len()..].trim_start_matches('\'');
                !line[..at].ends_with(|last: char| last.is_alphanumeric() || last == '_')
                    && match after.strip_prefix('"') {
                        Some(after) => after.trim_start().starts_with(':'),
                        None => after.trim_start().starts_with('=') || after.trim().is_empty(),
                    }
            })
        };
        let lines = self.text.lines().flat_map(|line| line.split('\r'));
        (1..).zip(lines).filter(|&(_, line)| gives(line)).last().map(|(number, _)| number)
    }

    /// The answer to the instance with this many before it.
    pub(super) fn answer(&self, index: u64) -> &Value {
        let listing = usize::try_from(index).ok().and_then(|index| self.listings.get(index));
        listing.map_or(&Value::Null, |listing| &listing.last)
    }

    /// The values for the instance with `index` before it. Of a start, it `warn`s of those that it
    /// cannot take.
    pub(super) fn values(
        &self,
        instance: &dyn Instance,
        index: u64,
        warn: impl Fn(String),
    ) -> Result<Vec<Given>, Ending> {
        let about = |message: &str| locate(&self.path, None, message);
        let answer = self.answer(index);
        if answer.is_null() {
            let is_empty = self.listings.len() == 1 && index == 0;
            if self.is_advice && (is_empty || self.listings.len() as u64 == index) {
                warn(about(&format!("{NO_ANSWER} to start from")));
            }
            return Ok(Vec::new());
        }
        let (model, refuse) = (instance.model(), |why: String| Ending::Refused(about(&why)));
        let reshaped = instance.reshape(&read::value::datum(answer));
        let reshaped = reshaped.map_err(|why| refuse(why.to_string()))?.map(|answer| json!(answer));
        let mut filler = Filler::new(model.schema(), instance.interface());
        let names = instance.puzzle().map(Puzzle::solution_names).unwrap_or_default();
        filler.answer(reshaped.as_ref().unwrap_or(answer), names).map_err(refuse)?;
        let Filled { values, mismatches: mut faults, lost, .. } = filler.filled;
        lost.iter().for_each(|lost| warn(about(lost)));
        let values = instance.adapt(values.into_iter().map(|stated| stated.given).collect());
        let (possible, impossible): (Vec<_>, Vec<_>) =
            values.into_iter().partition(|&given| fits(given, model));
        if let [first, others @ ..] = &impossible[..] {
            let name = model.schema().name(first.cell).unwrap_or_default();
            let others = match others.len() {
                0 => String::new(),
                more => format!(" (nor can {more} more)"),
            };
            let outcome = if self.is_advice { "the rest is used" } else { "change it or blank it" };
            faults.push(format!("`{name}` cannot take its value{others}; {outcome}"));
        }
        for why in faults {
            if !self.is_advice {
                return Err(refuse(why));
            }
            warn(about(&why));
        }
        Ok(possible)
    }
}

/// Whether a value is in its variable's domain.
pub(super) fn fits(Given { cell, value }: Given, model: &Model) -> bool {
    let Some(var) = model.schema().var(cell) else { return false };
    let (min, max) = model.bounds(var);
    (min..=max).contains(&value) && model.allows(var.index(), var.unapply(value))
}
