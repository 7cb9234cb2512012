//! What the command line needs to know of a problem.
//!
//! The verbs are written once against these two traits. A problem reads instances; an instance
//! gives a model and prints its own solutions.

use std::error::Error;
use std::fmt;

use ferz::{Literal, Model, Options, Outcome, Solution};

use super::input::{InputError, Lines};

/// A question that can be asked of an instance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verb {
    Solve,
    Count,
    Check,
    Repair,
}

impl Verb {
    pub(crate) const ALL: [Self; 4] = [Self::Solve, Self::Count, Self::Check, Self::Repair];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Solve => "solve",
            Self::Count => "count",
            Self::Check => "check",
            Self::Repair => "repair",
        }
    }
}

/// How answers are printed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Text,
    Json,
    Jsonl,
    /// One of [`Problem::own_formats`].
    Own(&'static str),
}

impl Format {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Text => "text",
            Self::Json => "json",
            Self::Jsonl => "jsonl",
            Self::Own(name) => name,
        }
    }
}

/// What is asked of every instance in a run.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Question {
    pub(crate) verb: Verb,
    pub(crate) format: Format,
}

/// An instance and the line on which it starts, if it came from a file.
pub(crate) type Located = (Option<usize>, Box<dyn Instance>);

/// Instances in the order of the input, read as they are asked for. An error is the last item used.
pub(crate) type Instances = Box<dyn Iterator<Item = Result<Located, InputError>>>;

/// Why an instance cannot be answered.
pub(crate) type Refusal = Box<dyn Error + Send + Sync>;

/// A family of instances, with a name on the command line.
pub(crate) trait Problem: Sync {
    fn name(&self) -> &'static str;

    /// One line for `ferz problems`.
    fn summary(&self) -> &'static str;

    /// What `verb` takes as an instance, such as "a size, or a file of boards".
    fn expects(&self, verb: Verb) -> &'static str;

    /// The formats that `verb` has besides `text`, `json` and `jsonl`.
    fn own_formats(&self, verb: Verb) -> &'static [&'static str];

    /// The instance that `argument` spells out, or `None` if it is to be taken as a file's name.
    fn parse(
        &self,
        argument: &str,
        question: Question,
    ) -> Option<Result<Box<dyn Instance>, InputError>>;

    fn read(&self, lines: Lines, question: Question) -> Instances;

    /// Whether input without any instance is valid. Mostly it means that an earlier step failed.
    fn allows_empty_input(&self, _question: Question) -> bool {
        false
    }
}

/// One puzzle: a model, which many instances may share, and the clues assumed in it.
pub(crate) trait Instance: Send {
    fn model(&self) -> &Model;

    fn assumptions(&self) -> Vec<Literal>;

    /// Roughly the bytes that this instance holds, which bounds how far reading runs ahead.
    fn footprint(&self) -> usize;

    /// What stands between two answers, or two solutions.
    fn separator(&self, format: Format) -> &'static str;

    /// Appends whole lines; for the JSON formats, one value without a line break.
    fn write_solution(&self, solution: &Solution, format: Format, out: &mut Vec<u8>);

    /// Appends what follows the last of `count` solutions. Not called for a stopped search, nor for
    /// `json`, whose array the verb closes.
    fn write_end(&self, count: u64, format: Format, out: &mut Vec<u8>);

    /// Appends the findings, and says whether the instance passed.
    fn check(
        &self,
        options: Options,
        format: Format,
        out: &mut Vec<u8>,
    ) -> Result<Outcome<bool>, Refusal>;

    /// Appends the nearest solution, or that there is none.
    fn repair(
        &self,
        options: Options,
        format: Format,
        out: &mut Vec<u8>,
    ) -> Result<Outcome<()>, Refusal>;
}

/// Appends a line to a buffer, which cannot fail.
pub(crate) fn write_line(out: &mut Vec<u8>, line: impl fmt::Display) {
    out.extend_from_slice(line.to_string().as_bytes());
    out.push(b'\n');
}
