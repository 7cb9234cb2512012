//! What the command line asks of an instance.

/// A question that can be asked of an instance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verb {
    /// Find a solution or the best one, or list them.
    Solve,
    /// Count the solutions.
    Count,
    /// Say whether there is exactly one solution, and if not, why.
    Check,
    /// Reach a solution with the fewest changes.
    Repair,
    /// Find a blank whose value is forced.
    Hint,
    /// Make a puzzle that has exactly one solution.
    Generate,
}

impl Verb {
    /// Every verb.
    pub const ALL: &[Self] =
        &[Self::Solve, Self::Count, Self::Check, Self::Repair, Self::Hint, Self::Generate];

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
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
#[non_exhaustive]
pub enum Format {
    /// Lines for people, in which all but solutions and puzzles are comments.
    Text,
    /// One JSON value for each instance.
    Json,
    /// One JSON value on each line.
    Jsonl,
    /// One document of pictures.
    Svg,
    /// A format of lines that only one problem has, and prints itself.
    Own(&'static str),
}

impl Format {
    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Text => "text",
            Self::Json => "json",
            Self::Jsonl => "jsonl",
            Self::Svg => "svg",
            Self::Own(name) => name,
        }
    }
}

/// What is asked of every instance in a run.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Question {
    /// The verb. Under `bench` it is `solve` or `count`.
    pub verb: Verb,
    /// The value of `--format`.
    pub format: Format,
    /// Whether this is `text` for a terminal that takes colour and glyphs.
    pub is_colored: bool,
    /// Whether `solve` was asked for more than any one solution.
    pub is_listing: bool,
    /// The value of the problem's own [option](super::Problem::option).
    pub option: Option<u32>,
}

impl Question {
    /// Whether any one solution will do, so that a model may leave out symmetric ones.
    pub fn seeks_one(self) -> bool {
        self.verb == Verb::Solve && !self.is_listing
    }
}
