//! What a puzzle supplies to get the command line, from [`cli::run`](crate::cli::run).
//!
//! A [`Problem`] reads instances from [`Lines`]. An [`Instance`] gives a model, whose schema names its
//! variables; that is enough to solve, count, trace and benchmark it. A [`Puzzle`] adds its clues, and
//! gets the other verbs. No puzzle implements a verb, or frames an answer in a format.
//!
//! The built-in problems are written on this module alone.

mod drawing;
mod input;
mod instance;
pub(crate) mod picture;
mod problem;
mod question;
pub(crate) mod text;

pub use self::drawing::{Drawing, Given, Marks, Printed, Refusal, Selection, write_line};
pub use self::input::{InputError, Line, Lines};
pub use self::instance::{Instance, Judged, Judgement, Puzzle, Status};
pub use self::picture::{Anchor, Cells, Color, Picture, Point, legible};
pub use self::problem::{AnswerReader, Instances, Located, Parsed, Problem, located};
pub use self::question::{Format, Question, Verb};
