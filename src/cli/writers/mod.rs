//! One writer for each format. A writer frames solutions and findings alike for every problem, and
//! asks the instance only for its grid: as text, as a JSON value or as a picture.

mod dzn;
pub(super) mod events;
mod givens;
mod json;
mod marking;
mod own;
mod sketch;
mod steps;
mod svg;
mod text;
mod wording;
mod writer;

pub(crate) use self::sketch::Sketch;
pub(super) use self::wording::{PARTIAL, counted};
pub(super) use self::writer::{Listed, Listing, Proof, Report, Writer};
use super::request::Request;
use crate::puzzle::{Format, Verb};

pub(super) fn of(format: Format) -> &'static dyn Writer {
    match format {
        Format::Text => &text::Text,
        Format::Json => &json::Json { is_lines: false },
        Format::Jsonl => &json::Json { is_lines: true },
        Format::Svg => &svg::Svg,
        Format::Own(_) => &own::Own,
    }
}

/// What stands for an answer that was stopped before it began. A count has nothing, since any line
/// would be taken for one.
pub(super) fn unanswered(request: &Request) -> String {
    match request.question.verb {
        Verb::Count => String::new(),
        _ => of(request.question.format).unanswered(request),
    }
}
