//! What a puzzle supplies: a [`Problem`] reads instances, and an [`Instance`] gives a model and prints
//! its solutions. That is enough to solve and count; a [`Puzzle`] has the other verbs too.

use std::any::Any;
use std::error::Error;
use std::fmt;

use ferz::{IntVar, Literal, Model, Options, Outcome, Solution};
use serde_json::{Value, json};

use super::answer::{self, Filled};
use super::input::{InputError, Lines};

/// A question that can be asked of an instance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verb {
    Solve,
    Count,
    Check,
    Repair,
    Hint,
    Generate,
}

impl Verb {
    pub(crate) const ALL: [Self; 6] =
        [Self::Solve, Self::Count, Self::Check, Self::Repair, Self::Hint, Self::Generate];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Solve => "solve",
            Self::Count => "count",
            Self::Check => "check",
            Self::Repair => "repair",
            Self::Hint => "hint",
            Self::Generate => "generate",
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
    /// Whether this is `text` for a terminal that takes colour and glyphs.
    pub(crate) is_colored: bool,
    /// Whether `solve` was asked for more than any one solution.
    pub(crate) is_listing: bool,
    /// The value of `--colors`.
    pub(crate) colors: Option<u32>,
}

impl Question {
    /// Whether any one solution will do, so that a model may leave out symmetric ones.
    pub(crate) fn seeks_one(self) -> bool {
        self.verb == Verb::Solve && !self.is_listing
    }
}

/// An instance and the line on which it starts, if it came from a file.
pub(crate) type Located = (Option<usize>, Box<dyn Instance>);

/// Instances in the order of the input, read as they are asked for. An error is the last item used.
pub(crate) type Instances = Box<dyn Iterator<Item = Result<Located, InputError>>>;

/// Why an instance cannot be answered.
pub(crate) type Refusal = Box<dyn Error + Send + Sync>;

/// The result of appending to the output.
pub(crate) type Printed = Result<(), Refusal>;

/// An instance, or the fault in its text.
pub(crate) type Parsed = Result<Box<dyn Instance>, String>;

/// How a listing that was not stopped has ended.
#[derive(Clone, Copy, Debug)]
pub(crate) struct End {
    /// The solutions printed.
    pub(crate) count: u64,
    /// Whether it is proved that there is no other, or no better one.
    pub(crate) is_exhausted: bool,
}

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
    pub(crate) own_formats: fn(Verb) -> &'static [&'static str],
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

/// A model, which many instances may share, and the clues assumed in it.
pub(crate) trait Instance: Any + Send {
    fn model(&self) -> &Model;

    /// The values to try first, so as to find this answer or one like it.
    fn start(&self, answer: &Value) -> Result<Filled, InputError>;

    /// Appends whole lines; for the JSON formats, one value without a line break. In an optimisation
    /// that value is an object with some field, ahead of which the verb puts its own.
    fn write_solution(&self, solution: &Solution, format: Format, out: &mut Vec<u8>) -> Printed;

    fn puzzle(&self) -> Option<&dyn Puzzle> {
        None
    }

    /// The clues, which start with the puzzle's givens.
    fn assumptions(&self) -> Vec<Literal> {
        let Some(puzzle) = self.puzzle() else { return Vec::new() };
        let cells = puzzle.cells();
        puzzle.givens().into_iter().map(|(cell, value)| cells[cell].eq(value)).collect()
    }

    /// Names for a search tree's labels, each with the view whose values the user would give.
    fn variables(&self) -> Vec<(String, IntVar)> {
        let Some(puzzle) = self.puzzle() else { return Vec::new() };
        (0..).zip(puzzle.cells()).map(|(cell, &var)| (puzzle.cell_name(cell), var)).collect()
    }

    /// A value of the variable at this position in [`Self::variables`], as the user writes it.
    fn value_text(&self, _variable: usize, value: i64) -> String {
        value.to_string()
    }

    /// What tells this instance's constraints from those of another with the same domains and
    /// assumptions. Stored counts are recognised by it, so its form must never change.
    fn identity(&self) -> String {
        String::new()
    }

    /// What the model minimises or maximises, as its value is to be printed.
    fn objective(&self) -> Option<IntVar> {
        None
    }

    /// An instance that has, once each, all solutions with this objective, if the model of this one does not.
    /// Where that has no objective, it has no other solutions.
    fn with_all_optima(&self, _optimum: i64, _up_to_symmetry: bool) -> Option<Box<dyn Instance>> {
        None
    }

    /// Roughly the bytes that this instance holds, which bounds how far reading runs ahead.
    fn footprint(&self) -> usize {
        self.puzzle().map_or(1 << 16, |puzzle| 256 * puzzle.cells().len())
    }

    /// What stands between two answers, or two solutions.
    fn separator(&self, format: Format) -> &'static str {
        if format == Format::Text { "\n" } else { "" }
    }

    /// Appends what follows the last solution. Not called for a stopped search, nor for the JSON
    /// formats, which the verb closes.
    fn write_end(&self, end: End, format: Format, out: &mut Vec<u8>) {
        if format == Format::Text && end.count == 0 && end.is_exhausted {
            write_line(out, "# no solution");
        }
    }
}

/// An instance with cells to fill. Cells are known by their positions in [`Self::cells`], and clues
/// by theirs in [`Instance::assumptions`].
///
/// For a hint, the model may have [rules](Model::rule), to be named in the reason.
pub(crate) trait Puzzle: Instance {
    fn cells(&self) -> &[IntVar];

    /// Such as `r1c3`.
    fn cell_name(&self, cell: usize) -> String;

    /// Appends the puzzle with its marks: whole lines for text, a whole picture for a format of its
    /// own, and for the JSON formats one value without a line break.
    fn draw(&self, marks: &Marks, format: Format, out: &mut Vec<u8>) -> Printed;

    /// The cells that are given, with their values.
    fn givens(&self) -> Vec<(usize, i64)> {
        Vec::new()
    }

    /// The same puzzle with more givens, each in a blank of its own. `hint` and `generate` need it.
    fn with_givens(&self, _more: &[(usize, i64)]) -> Option<Box<dyn Puzzle>> {
        None
    }

    /// A cell's value as the puzzle writes it.
    fn spell(&self, value: i64) -> Value {
        value.into()
    }

    /// That a cell has a value, as a sentence.
    fn statement(&self, cell: usize, value: i64) -> String {
        format!("{} is {}", self.cell_name(cell), plain(&self.spell(value)))
    }

    /// The name of each clue that follows the givens, and what it says, or else what it would have
    /// to say to agree with `solution`.
    fn other_clues(&self, _solution: Option<&Solution>) -> Vec<(String, Value)> {
        Vec::new()
    }

    /// Whether `repair` looks for a second solution to a puzzle that it leaves as it is.
    fn seeks_second(&self) -> bool {
        true
    }

    /// Whether `generate` looks for the puzzle with the fewest givens.
    fn prizes_few(&self) -> bool {
        false
    }

    /// Appends the findings of a `check` or `repair` that is the puzzle's own, in place of the one
    /// on clues, and says whether the puzzle passed. `moves` is the value of `--moves`.
    fn verdict(
        &self,
        _verb: Verb,
        _moves: Option<usize>,
        _options: Options,
        _format: Format,
        _out: &mut Vec<u8>,
    ) -> Result<Option<Outcome<bool>>, Refusal> {
        Ok(None)
    }
}

/// What a drawing shows besides the clues.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Marks<'a> {
    /// The verdict in one line, for a picture. Text has it already.
    pub(crate) caption: &'a str,
    pub(crate) solution: Option<&'a Solution>,
    /// A second solution, to be marked where it differs.
    pub(crate) other: Option<&'a Solution>,
    /// Clues that cannot all hold.
    pub(crate) clash: &'a [usize],
    /// Clues to be shown as they are in `solution`.
    pub(crate) changed: &'a [usize],
    /// A cell to be shown with this value.
    pub(crate) hint: Option<(usize, i64)>,
    /// What forces it: clues, and past them, rules.
    pub(crate) because: &'a [usize],
}

/// Makes an instance of each item that a reader finds, with its line.
pub(crate) fn located<T, I: Instance>(
    items: impl Iterator<Item = Result<(usize, T), InputError>> + 'static,
    mut make: impl FnMut(T) -> I + 'static,
) -> Instances {
    Box::new(items.map(move |item| item.map(|(line, it)| (Some(line), Box::new(make(it)) as _))))
}

/// The name of a cell, counted in reading order, such as `r1c3`.
pub(crate) fn cell_name(cell: usize, width: usize) -> String {
    format!("r{}c{}", cell / width + 1, cell % width + 1)
}

/// A value as people write it: a string without quotes, a list with spaces.
pub(crate) fn plain(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) if items.is_empty() => "empty".into(),
        Value::Array(items) => items.iter().map(plain).collect::<Vec<_>>().join(" "),
        _ => value.to_string(),
    }
}

/// Appends values as one line of text, or in JSON as the field `key`.
pub(crate) fn write_row(key: &str, values: &[i64], format: Format, out: &mut Vec<u8>) -> Printed {
    match format {
        Format::Text => {
            write_line(out, values.iter().map(i64::to_string).collect::<Vec<_>>().join(" "))
        }
        _ => serde_json::to_writer(out, &json!({ key: values }))?,
    }
    Ok(())
}

/// Appends a line to a buffer, which cannot fail.
pub(crate) fn write_line(out: &mut Vec<u8>, line: impl fmt::Display) {
    out.extend_from_slice(line.to_string().as_bytes());
    out.push(b'\n');
}
