//! What a puzzle supplies to the command line.
//!
//! A [`Problem`] reads instances. An [`Instance`] gives a model, whose schema names its variables, and
//! prints its solutions; that is enough to solve and count. A [`Puzzle`] adds its clues and a
//! [`Drawing`], and gets the other verbs. No puzzle implements a verb, or frames an answer in a format.

mod drawing;
mod instance;
mod question;

use std::fmt;

pub(crate) use self::drawing::{Drawing, Given, Marks, Printed, Refusal, Selection};
pub(crate) use self::instance::{Instance, Judged, Judgement, Puzzle, Status};
pub(crate) use self::question::{Format, Question, Verb};
use super::answer;
use super::input::{InputError, Lines};

/// An instance and the line on which it starts, if it came from a file.
pub(crate) type Located = (Option<usize>, Box<dyn Instance>);

/// Instances in the order of the input, read as they are asked for. An error is the last item used.
pub(crate) type Instances = Box<dyn Iterator<Item = Result<Located, InputError>>>;

/// An instance, or the fault in its text.
pub(crate) type Parsed = Result<Box<dyn Instance>, String>;

/// A family of instances, with a name on the command line.
pub(crate) struct Problem {
    pub(crate) name: &'static str,
    /// One line for `ferz problems`.
    pub(crate) summary: &'static str,
    /// What a verb takes as an instance, such as "a size, or a file of boards".
    pub(crate) expects: fn(Verb) -> &'static str,
    /// Any but `solve` and `count` need an instance that is a [`Puzzle`].
    pub(crate) verbs: &'static [Verb],
    /// Why a verb is missing, where the usual reason would mislead.
    pub(crate) why_not: Option<(Verb, &'static str)>,
    pub(crate) read: fn(Lines, Question) -> Instances,
    /// The instance that an argument spells out, or `None` if it is to be taken as a file's name.
    pub(crate) parse: fn(&str, Question) -> Option<Parsed>,
    /// Reads back the solutions that are printed in other formats than JSON.
    pub(crate) answers: answer::Reader,
    /// The formats that a verb has besides `text`, `json` and `jsonl`.
    pub(crate) own_formats: fn(Verb) -> &'static [Format],
    /// Whether a format has a line for an instance without a solution.
    pub(crate) has_line_for_each: fn(Format) -> bool,
    /// Whether input without any instance is valid. Mostly it means that an earlier step failed.
    pub(crate) allows_empty_input: fn(Question) -> bool,
    /// Whether `--colors` means anything here.
    pub(crate) takes_colors: bool,
    /// Whether `hint` takes `--answer`, since an instance's own file cannot hold the values so far.
    pub(crate) hints_from_answer: bool,
}

impl Problem {
    /// A problem replaces at least `name`, `summary`, `expects` and `read`.
    pub(crate) const DEFAULT: Self = Self {
        name: "",
        summary: "",
        expects: |_| "",
        verbs: &[Verb::Solve, Verb::Count],
        why_not: None,
        read: |_, _| Box::new(std::iter::empty()),
        parse: |_, _| None,
        answers: answer::numbers,
        own_formats: |_| &[],
        has_line_for_each: |format| format == Format::Jsonl,
        allows_empty_input: |_| false,
        takes_colors: false,
        hints_from_answer: false,
    };
}

/// Makes an instance of each item that a reader finds, with its line.
pub(crate) fn located<T, I: Instance>(
    items: impl Iterator<Item = Result<(usize, T), InputError>> + 'static,
    mut make: impl FnMut(T) -> I + 'static,
) -> Instances {
    Box::new(
        items.map(move |item| item.map(|(line, found)| (Some(line), Box::new(make(found)) as _))),
    )
}

/// The name of a cell, counted in reading order, such as `r1c3`.
pub(crate) fn cell_name(cell: usize, width: usize) -> String {
    format!("r{}c{}", cell / width + 1, cell % width + 1)
}

/// Appends numbers as one line of text.
pub(crate) fn write_row(values: &[i64], out: &mut Vec<u8>) {
    write_line(out, values.iter().map(i64::to_string).collect::<Vec<_>>().join(" "));
}

/// Appends a line to a buffer, which cannot fail.
pub(crate) fn write_line(out: &mut Vec<u8>, line: impl fmt::Display) {
    out.extend_from_slice(line.to_string().as_bytes());
    out.push(b'\n');
}
