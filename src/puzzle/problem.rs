//! A family of instances, with a name on the command line.

use super::input::{InputError, Line, Lines};
use super::instance::Instance;
use super::question::{Format, Question, Verb};
use crate::Datum;

/// An instance and the line on which it starts, if it came from a file.
pub type Located = (Option<usize>, Box<dyn Instance>);

/// Instances in the order of the input, read as they are asked for. An error is the last item used.
pub type Instances = Box<dyn Iterator<Item = Result<Located, InputError>>>;

/// An instance, or the fault in its text.
pub type Parsed = Result<Box<dyn Instance>, String>;

/// Reads the answers in a text. Each has the shape of the schema: a [`Datum::Record`] of its entries,
/// or the [`Datum::List`] of its only array. A blank is [`Datum::Absent`].
pub type AnswerReader = fn(&str) -> Result<Vec<Datum>, InputError>;

/// A family of instances, with a name on the command line. Its methods are `const`, so it can be a constant.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Problem {
    pub(crate) name: &'static str,
    pub(crate) summary: &'static str,
    pub(crate) read: fn(Lines, Question) -> Instances,
    pub(crate) parse: fn(&str, Question) -> Option<Parsed>,
    pub(crate) expects: fn(Verb) -> &'static str,
    pub(crate) examples: &'static [&'static str],
    pub(crate) verbs: &'static [Verb],
    /// The name and the help of its own option.
    pub(crate) option: Option<(&'static str, &'static str)>,
    pub(crate) why_not: fn(Verb, Option<u32>) -> Option<&'static str>,
    pub(crate) answers: Option<AnswerReader>,
    pub(crate) own_formats: fn(Verb) -> &'static [Format],
    pub(crate) has_line_for_each: fn(Format) -> bool,
    pub(crate) allows_empty_input: fn(Question) -> bool,
    pub(crate) hints_from_answer: bool,
}

impl Problem {
    /// A problem with every verb, whose instances `read` finds in a file or in standard input.
    /// The `summary` is its line in the list that `problems` prints.
    pub const fn new(
        name: &'static str,
        summary: &'static str,
        read: fn(Lines, Question) -> Instances,
    ) -> Self {
        Self {
            name,
            summary,
            read,
            parse: |_, _| None,
            expects: |_| "a file of instances",
            examples: &[],
            verbs: Verb::ALL,
            option: None,
            why_not: |_, _| None,
            answers: None,
            own_formats: |_| &[],
            has_line_for_each: |_| false,
            allows_empty_input: |_| false,
            hints_from_answer: false,
        }
    }

    /// Its name on the command line.
    pub const fn name(&self) -> &'static str {
        self.name
    }

    /// Lets an argument spell out an instance, as a size does. With `None`, it is the name of a file.
    /// `bench` gives `parse` each number of a range such as `4..9`.
    pub const fn parse(self, parse: fn(&str, Question) -> Option<Parsed>) -> Self {
        Self { parse, ..self }
    }

    /// Says what a verb takes as an instance, such as "a size, or a file of boards".
    pub const fn expects(self, expects: fn(Verb) -> &'static str) -> Self {
        Self { expects, ..self }
    }

    /// Adds commands to the help of their verbs. They lack the program's name, as `solve queens 8` does.
    pub const fn examples(self, examples: &'static [&'static str]) -> Self {
        Self { examples, ..self }
    }

    /// Offers only these verbs. Any but `solve` and `count` need an instance that is a [`Puzzle`](super::Puzzle).
    pub const fn verbs(self, verbs: &'static [Verb]) -> Self {
        Self { verbs, ..self }
    }

    /// Adds the option `--NAME K`, whose value is a whole number from 1, and comes in [`Question::option`].
    /// The name must not be that of another option of the command line.
    pub const fn option(self, name: &'static str, help: &'static str) -> Self {
        Self { option: Some((name, help)), ..self }
    }

    /// Refuses a verb with a reason of its own, given the value of the problem's [option](Self::option).
    /// A verb that the problem lacks is refused in any case.
    pub const fn why_not(self, why_not: fn(Verb, Option<u32>) -> Option<&'static str>) -> Self {
        Self { why_not, ..self }
    }

    /// Reads back, for `--start` and `--answer`, the solutions that are printed in other formats than
    /// JSON. By default they are rows of values, or assignments as in a `.dzn` file.
    pub const fn answers(self, answers: AnswerReader) -> Self {
        Self { answers: Some(answers), ..self }
    }

    /// Gives each verb formats besides `text`, `json`, `jsonl` and `svg`.
    pub const fn own_formats(self, own_formats: fn(Verb) -> &'static [Format]) -> Self {
        Self { own_formats, ..self }
    }

    /// Says which of its own formats have a line for each instance, and so need one for an instance that is stopped.
    pub const fn has_line_for_each(self, has_line_for_each: fn(Format) -> bool) -> Self {
        Self { has_line_for_each, ..self }
    }

    /// Says when input without any instance is valid. By default it is not, since it mostly means that an earlier step failed.
    pub const fn allows_empty_input(self, allows_empty_input: fn(Question) -> bool) -> Self {
        Self { allows_empty_input, ..self }
    }

    /// Lets `hint` take `--answer`, for a puzzle whose own file cannot hold the values so far.
    pub const fn hints_from_answer(self) -> Self {
        Self { hints_from_answer: true, ..self }
    }
}

/// Makes an instance of each item that a reader finds, with its line.
pub fn located<T, I: Instance>(
    items: impl Iterator<Item = Result<(usize, T), InputError>> + 'static,
    mut make: impl FnMut(T) -> I + 'static,
) -> Instances {
    Box::new(
        items.map(move |item| item.map(|(line, found)| (Some(line), Box::new(make(found)) as _))),
    )
}

/// Makes an instance of each run of lines that are not blank. Lines that start with `#` are left out,
/// since the verbs print their verdicts so. `read` is given at least one line.
pub fn paragraphs<I: Instance>(
    mut lines: Lines,
    mut read: impl FnMut(&[Line]) -> Result<I, InputError> + 'static,
) -> Instances {
    Box::new(std::iter::from_fn(move || {
        let paragraph = lines.paragraph().transpose()?;
        Some(paragraph.and_then(|rows| Ok((Some(rows[0].number), Box::new(read(&rows)?) as _))))
    }))
}
