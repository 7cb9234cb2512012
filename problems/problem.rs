//! What the command line needs to know of a problem.
//!
//! The verbs are written once against these traits. A problem reads instances; an instance
//! gives a model and prints its own solutions.

use std::error::Error;
use std::fmt;
use std::sync::Arc;

use ferz::{IntVar, Literal, Model, Options, Outcome, Solution};
use serde_json::Value;

use super::answer::{self, Filled, Form};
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

    /// Why a model alone cannot answer this verb, if it cannot.
    fn beyond_a_model(self) -> Option<&'static str> {
        match self {
            Self::Solve | Self::Count => None,
            Self::Check => Some(NOT_CHECKED),
            Self::Repair => Some(NOT_REPAIRED),
            Self::Hint | Self::Generate => Some(NO_BLANKS),
        }
    }

    /// The same for a problem that has its own `check` or `repair`, but no blanks.
    pub(crate) fn beyond_a_repair(self) -> Option<&'static str> {
        matches!(self, Self::Hint | Self::Generate).then_some(NO_BLANKS)
    }

    /// The same for a model with an objective.
    pub(crate) fn beyond_an_optimisation(self) -> Option<&'static str> {
        self.beyond_a_model().or((self == Self::Count).then_some(NOT_COUNTED))
    }
}

/// How answers are printed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Text,
    Json,
    Jsonl,
    /// One of [`About::own_formats`].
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

/// Turns a bound on the model's objective into one on the instance's, if it has one.
/// `None` where the two have the same solutions.
pub(crate) type Soundness = Option<Arc<dyn Fn(i64) -> Option<i64> + Send + Sync>>;

/// Why an optimisation is not counted.
pub(crate) const NOT_COUNTED: &str = "an optimisation asks for the best solution, not how many \
    there are; `solve` finds it, and `count --all-optimal` counts those that are as good";

const NOT_CHECKED: &str = "there is no answer or puzzle to check; `solve` answers an instance";
const NOT_REPAIRED: &str = "there are no moves to repair with; `solve` answers an instance";
pub(crate) const NO_BLANKS: &str = "there are no blanks to fill in; `solve` answers an instance";

/// How a listing that was not stopped has ended.
#[derive(Clone, Copy, Debug)]
pub(crate) struct End {
    /// The solutions printed.
    pub(crate) count: u64,
    /// Whether it is proved that there is no other, or no better one.
    pub(crate) is_exhausted: bool,
}

/// What can be said of a problem without an instance.
pub(crate) struct About {
    pub(crate) name: &'static str,
    /// One line for `ferz problems`.
    pub(crate) summary: &'static str,
    /// What a verb takes as an instance, such as "a size, or a file of boards".
    pub(crate) expects: fn(Verb) -> &'static str,
    /// Why a verb makes no sense here, if it does not.
    pub(crate) declines: fn(Verb) -> Option<&'static str>,
    /// The formats that a verb has besides `text`, `json` and `jsonl`.
    pub(crate) own_formats: fn(Verb) -> &'static [&'static str],
    /// Whether `--colors` means anything here.
    pub(crate) takes_colors: bool,
    /// Whether `hint` takes `--answer`, since an instance's own file cannot hold the values so far.
    pub(crate) hints_from_answer: bool,
    /// Reads back the solutions that are printed in other formats than JSON.
    pub(crate) answers: answer::Reader,
}

/// A model of the user's own, which has no more than every problem has.
impl Default for About {
    fn default() -> Self {
        Self {
            name: "FILE.mzn, FILE.fzn",
            summary: "a MiniZinc or FlatZinc model of your own",
            expects: |_| "any data files of a .mzn model",
            declines: Verb::beyond_a_model,
            own_formats: |_| &[],
            takes_colors: false,
            hints_from_answer: false,
            answers: answer::numbers,
        }
    }
}

impl About {
    pub(crate) fn formats(&self, verb: Verb) -> impl Iterator<Item = Format> {
        let own = (self.own_formats)(verb).iter().copied().map(Format::Own);
        [Format::Text, Format::Json, Format::Jsonl].into_iter().chain(own)
    }

    pub(crate) fn format_names(&self, verb: Verb) -> String {
        let names: Vec<_> = self.formats(verb).map(Format::name).collect();
        names.join(", ")
    }
}

/// A family of instances, with a name on the command line.
pub(crate) trait Problem: Sync {
    fn about(&self) -> About;

    /// The instance that `argument` spells out, or `None` if it is to be taken as a file's name.
    fn parse(
        &self,
        _argument: &str,
        _question: Question,
    ) -> Option<Result<Box<dyn Instance>, InputError>> {
        None
    }

    fn read(&self, lines: Lines, question: Question) -> Instances;

    /// Whether input without any instance is valid. Mostly it means that an earlier step failed.
    fn allows_empty_input(&self, _question: Question) -> bool {
        false
    }
}

/// One puzzle: a model, which many instances may share, and the clues assumed in it.
pub(crate) trait Instance: Send {
    fn model(&self) -> &Model;

    fn assumptions(&self) -> Vec<Literal> {
        Vec::new()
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
    fn unabridged(&self, _optimum: i64, _up_to_symmetry: bool) -> Option<Box<dyn Instance>> {
        None
    }

    /// Names for a search tree's labels, each with the view whose values the user would give.
    fn variables(&self) -> Vec<(String, IntVar)> {
        Vec::new()
    }

    /// A value of the variable at this position in [`Self::variables`], as the user writes it.
    fn value_text(&self, _variable: usize, value: i64) -> String {
        value.to_string()
    }

    /// The values to try first, so as to find this answer or one like it.
    fn start(&self, answer: &Value) -> Result<Filled, InputError>;

    /// For a model of the user's own, the variables that an answer may name.
    fn form(&self) -> Form {
        Form::default()
    }

    /// Checks that a search that ran to its end, with this last solution, proves what it seems to.
    fn confirm_exhausted(&self, _last: Option<&Solution>, _count: u128) -> Result<(), Refusal> {
        Ok(())
    }

    fn soundness(&self) -> Soundness {
        None
    }

    /// Roughly the bytes that this instance holds, which bounds how far reading runs ahead.
    fn footprint(&self) -> usize;

    /// What stands between two answers, or two solutions.
    fn separator(&self, format: Format) -> &'static str {
        if format == Format::Text { "\n" } else { "" }
    }

    /// What starts a line of `text` that is not part of a solution.
    fn comment_mark(&self) -> char {
        '#'
    }

    /// Whether `jsonl` prints `null` if there is no solution, as opposed to nothing.
    fn writes_null(&self) -> bool {
        true
    }

    /// Whether a format of the problem's own has a line for an instance without a solution.
    fn has_line_for_each(&self, _format: Format) -> bool {
        false
    }

    /// Appends whole lines; for the JSON formats, one value without a line break. In an optimisation
    /// that value is an object with some field, ahead of which the verb puts its own.
    fn write_solution(
        &self,
        solution: &Solution,
        format: Format,
        out: &mut Vec<u8>,
    ) -> Result<(), Refusal>;

    /// Appends what follows the last solution. Not called for a stopped search, nor for the JSON
    /// formats, which the verb closes.
    fn write_end(&self, end: End, format: Format, out: &mut Vec<u8>) {
        if format == Format::Text && end.count == 0 && end.is_exhausted {
            write_line(out, "# no solution");
        }
    }

    /// This instance as a model and some clues, which is all that `check` and `repair` need. They
    /// then call neither of the methods below.
    fn puzzle(&self) -> Option<&dyn Puzzle> {
        None
    }

    /// This instance as places to fill, which `hint` and `generate` need.
    fn blanks(&self) -> Option<&dyn Blanks> {
        None
    }

    /// Appends the findings, and says whether the instance passed.
    fn check(
        &self,
        _options: Options,
        _format: Format,
        _out: &mut Vec<u8>,
    ) -> Result<Outcome<bool>, Refusal> {
        Err(NOT_CHECKED.into())
    }

    /// Appends the nearest solution, or that there is none within `moves`, if the user gave them.
    fn repair(
        &self,
        _moves: Option<usize>,
        _options: Options,
        _format: Format,
        _out: &mut Vec<u8>,
    ) -> Result<Outcome<()>, Refusal> {
        Err(NOT_REPAIRED.into())
    }
}

/// An instance with clues, which are known by their positions in [`Self::clues`].
pub(crate) trait Puzzle: Instance {
    /// Each holds in [`Instance::model`] only where it is assumed.
    fn clues(&self) -> Vec<Literal> {
        self.assumptions()
    }

    /// The clue in the puzzle's own terms, such as `r1c3`.
    fn clue_name(&self, clue: usize) -> String;

    /// What the clue says, or else what it would have to say to agree with `solution`.
    fn clue_value(&self, clue: usize, solution: Option<&Solution>) -> Value;

    /// The name of every place that a solution fills, with its value there, always in one order.
    fn places(&self, solution: &Solution) -> Vec<(String, Value)>;

    /// Whether `repair` looks for a second solution to a puzzle that it leaves as it is.
    fn seeks_second(&self) -> bool {
        true
    }

    /// Appends the puzzle with its marks: whole lines for text, a whole picture for a format of its
    /// own, and for the JSON formats one value without a line break.
    fn draw(&self, marks: &Marks, format: Format, out: &mut Vec<u8>) -> Result<(), Refusal>;
}

/// A puzzle in which any place can be given its value. Places are known by their positions in [`Self::cells`].
///
/// For a hint, the model may have [rules](Model::rule), to be named in the reason.
pub(crate) trait Blanks: Puzzle {
    /// The variable of each place.
    fn cells(&self) -> &[IntVar];

    /// A place's name, and a value of its variable as the puzzle writes it.
    fn place(&self, place: usize, value: i64) -> (String, Value);

    /// The same puzzle with these values as further clues. No place has two, or has a clue already.
    fn with_values(&self, values: &[(usize, i64)]) -> Box<dyn Blanks>;

    /// That a place has a value, as a sentence.
    fn statement(&self, place: usize, value: i64) -> String {
        let (name, value) = self.place(place, value);
        format!("{name} is {}", plain(&value))
    }

    /// The clue as a reason names it.
    fn citation(&self, clue: usize) -> String {
        format!("{} = {}", self.clue_name(clue), plain(&self.clue_value(clue, None)))
    }

    /// Whether the best puzzle is the one with the fewest givens.
    fn prizes_few(&self) -> bool {
        false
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
    /// A place to be shown with this value.
    pub(crate) hint: Option<(usize, i64)>,
    /// What forces it: clues, and past them, rules.
    pub(crate) because: &'a [usize],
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

/// Appends a line to a buffer, which cannot fail.
pub(crate) fn write_line(out: &mut Vec<u8>, line: impl fmt::Display) {
    out.extend_from_slice(line.to_string().as_bytes());
    out.push(b'\n');
}
