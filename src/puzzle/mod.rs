//! What a puzzle supplies to get the command line, from [`cli::run`](crate::cli::run).
//!
//! A [`Problem`] reads instances from [`Lines`]. An [`Instance`] gives a model, whose schema names its
//! variables; that is enough to solve, count, trace and benchmark it. A [`Puzzle`] adds its clues, and
//! gets the other verbs. No puzzle implements a verb, or frames an answer in a format.
//!
//! Only the reader, the model and the givens have to be written. Text, JSON and a picture follow from
//! the schema, and each can be replaced. `docs/tutorial.md` has a whole program for Slitherlink.
//!
//! ```no_run
//! use ferz::puzzle::{InputError, Instance, Line, Problem, Verb, paragraphs};
//! use ferz::{Entry, Model};
//!
//! /// Two digits with the sum that a line gives.
//! struct Pair(Model);
//!
//! impl Instance for Pair {
//!     fn model(&self) -> &Model {
//!         &self.0
//!     }
//! }
//!
//! fn read(lines: &[Line]) -> Result<Pair, InputError> {
//!     let Line { number, text, .. } = &lines[0];
//!     let sum: i64 = text.parse().map_err(|_| InputError::at(*number, "expected a number"))?;
//!     let mut model = Model::new();
//!     let digits = model.int_vars(2, 0..=9);
//!     model.post((digits[0] + digits[1]).eq(sum));
//!     model.declare(Entry::list("digits", "digit", digits));
//!     Ok(Pair(model))
//! }
//!
//! const PAIR: Problem = Problem::new("pair", "find two digits", |lines, _| paragraphs(lines, read))
//!     .verbs(&[Verb::Solve, Verb::Count]);
//!
//! fn main() -> std::process::ExitCode {
//!     ferz::cli::run(&[&PAIR])
//! }
//! ```
//!
//! The built-in problems are written on this module alone.

mod drawing;
mod grids;
mod input;
mod instance;
pub(crate) mod picture;
mod plain;
mod problem;
mod question;
mod scene;
mod tasks;
pub(crate) mod text;

pub use self::drawing::{Drawing, Given, Marks, Printed, Refusal, Selection, write_line};
pub use self::input::{InputError, Line, Lines};
pub use self::instance::{Instance, Judged, Judgement, Puzzle, Status};
pub use self::picture::{Anchor, Cells, Color, Gantt, Picture, Point, legible};
pub use self::problem::{AnswerReader, Instances, Located, Parsed, Problem, located, paragraphs};
pub use self::question::{Format, Question, Verb};
pub use self::scene::Scene;
