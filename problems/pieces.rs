//! Lines, with every innermost `[…]` of a JSON or Python list made a line of its own.

use std::collections::VecDeque;
use std::io::Read;

use serde_json::{Deserializer, Value};

use super::input::{InputError, Line, Lines};

/// The most bytes in a line, or in a row or an object that spans lines.
const MAX_BYTES: usize = 16 << 20;

pub(super) struct Pieces {
    lines: Lines,
    waiting: VecDeque<Line>,
}

impl Pieces {
    pub(super) fn new(lines: Lines) -> Self {
        let waiting = VecDeque::new();
        Self { lines, waiting }
    }

    pub(super) fn next(&mut self) -> Result<Option<Line>, InputError> {
        while self.waiting.is_empty() {
            let Some(Line { number, mut text }) = self.lines.next().transpose()? else {
                return Ok(None);
            };
            check_length(&text, number)?;
            if text.trim_start().starts_with('{') {
                text = self.puzzle_field(&text).map_err(|why| InputError::at(number, why))?;
            }
            let code = text.split('#').next().unwrap_or_default();
            if !code.contains(['[', ']'])
                || !code.trim_start().starts_with(['[', ']', ',']) && !code.contains("= [")
            {
                return Ok(Some(Line { number, text }));
            }
            let mut is_open = text.rfind('[') > text.rfind(']');
            while is_open {
                let unclosed = || InputError::at(number, "this `[` is never closed");
                let more = self.lines.next().ok_or_else(unclosed)??.text;
                is_open = more.rfind('[') >= more.rfind(']');
                text.push_str(&more);
                check_length(&text, number)?;
            }
            let closed = text.split_inclusive(']').filter_map(|part| part.strip_suffix(']'));
            let lists = closed.filter_map(|part| Some(part.rsplit_once('[')?.1.trim()));
            let lists = lists.filter(|list| !list.is_empty());
            self.waiting.extend(lists.map(|list| Line { number, text: list.into() }));
        }
        Ok(self.waiting.pop_front())
    }

    /// The puzzle in the JSON object that starts with `start`, as the verbs print it.
    fn puzzle_field(&mut self, start: &str) -> Result<String, String> {
        let source = start.as_bytes().chain(Read::take(&mut self.lines, MAX_BYTES as u64));
        let object = Deserializer::from_reader(source).into_iter::<Value>().next();
        let object =
            object.transpose().map_err(|why| format!("this JSON object is malformed: {why}"))?;
        let field =
            object.as_ref().and_then(|object| object.get("puzzle").or(object.get("givens")));
        Ok(field.ok_or("this JSON object has no \"puzzle\"")?.to_string())
    }
}

fn check_length(text: &str, number: usize) -> Result<(), InputError> {
    if text.len() > MAX_BYTES {
        let cause = format!("this line is over the limit of {} MiB", MAX_BYTES >> 20);
        return Err(InputError::at(number, cause));
    }
    Ok(())
}
