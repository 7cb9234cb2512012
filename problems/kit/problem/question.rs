//! What the command line asks of an instance.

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
    Svg,
    /// A format of lines that only one problem has, and prints itself.
    Own(&'static str),
}

impl Format {
    pub(crate) fn name(self) -> &'static str {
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
