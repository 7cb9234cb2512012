//! Lines, with every innermost list of JSON, Python or NumPy made a line of its own.
//!
//! Lists are taken as their bytes arrive, so an array of solutions never has to fit in memory.

use std::io::Read;

use ferz::puzzle::{InputError, Line, Lines};
use serde::Deserialize;
use serde_json::Deserializer;
use serde_json::value::RawValue;

use super::fault::fail;
use super::json::{Object, json_cause};
use super::lexer;

/// Why a list of pairs is no grid.
pub(crate) const PAIRS: &str = "pairs may count from 0 or 1; write a grid instead";

/// How deep lists may lie.
const MAX_DEPTH: usize = 16;

/// What may follow a list or an object on its line, and means nothing.
const PUNCTUATION: [char; 6] = [')', ']', ',', ';', ' ', '\t'];

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    Line,
    /// What stands before a list, such as `grid =`.
    Name,
    /// The inside of an innermost list or tuple.
    List {
        /// How many others lie around it.
        depth: usize,
        /// Whether it is one in a list of pairs, as in `[(1, 2), (2, 4)]`.
        is_pair: bool,
    },
    /// The end of a list of lists, or an object or a list that holds nothing.
    Close,
}

pub(crate) struct Piece {
    pub(crate) line: usize,
    pub(crate) text: String,
    pub(crate) kind: Kind,
}

/// A bracket that is not yet closed.
struct Bracket {
    line: usize,
    /// Whether it is that of a call, such as `array(…)` or `np.int64(3)`, which stands for its argument.
    is_call: bool,
}

pub(crate) struct Pieces {
    lines: Lines,
    /// The fields of an object that may hold the puzzle, best first.
    keys: &'static [&'static str],
    /// The most bytes in a line, a list or an object.
    limit: usize,
    open: Vec<Bracket>,
    /// Whether the next byte shares its line with a list, its name or an object.
    is_in_code: bool,
    /// The last line that was read whole, and found to hold a list.
    list_line: usize,
}

impl Pieces {
    pub(crate) fn new(lines: Lines, keys: &'static [&'static str], limit: usize) -> Self {
        Self { lines, keys, limit, open: Vec::new(), is_in_code: false, list_line: 0 }
    }

    pub(crate) fn next(&mut self) -> Result<Option<Piece>, InputError> {
        loop {
            let piece = if !self.open.is_empty() {
                self.scan()?
            } else if let Some(first) = self.skip_blanks()? {
                self.start(first)?
            } else {
                return Ok(None);
            };
            if piece.is_some() {
                return Ok(piece);
            }
        }
    }

    /// Passes over spaces, and in code over punctuation too. Gives the byte after them.
    fn skip_blanks(&mut self) -> Result<Option<u8>, InputError> {
        while let Some(byte) = self.lines.peek_byte()? {
            if byte != b' ' && !(self.is_in_code && PUNCTUATION.contains(&byte.into())) {
                return Ok(Some(byte));
            }
            self.lines.next_byte()?;
        }
        Ok(None)
    }

    /// Reads what begins with the byte `first`, outside any list.
    fn start(&mut self, first: u8) -> Result<Option<Piece>, InputError> {
        if first == b'[' && !self.is_in_code {
            // JSON may be one endless line, so it is known by its first two bytes.
            self.lines.next_byte()?;
            self.is_in_code = matches!(self.lines.peek_byte()?, Some(b'[' | b'{' | b'"'));
            self.lines.put_back(self.lines.number(), "[");
        }
        match first {
            b'{' => self.object(),
            b'[' | b'(' if self.is_in_code => self.scan(),
            _ => match self.lines.next() {
                Some(line) => self.line(line?),
                None => Ok(None),
            },
        }
    }

    /// The piece for a line, or for the name of a list in it. That list is put back to be scanned.
    fn line(&mut self, Line { number, text, .. }: Line) -> Result<Option<Piece>, InputError> {
        if text.len() > self.limit {
            return Err(self.too_long(number));
        }
        let follows_code = std::mem::take(&mut self.is_in_code);
        let bare = lexer::unwrapped(&text).trim();
        if follows_code || bare.starts_with([')', ']']) || bare.starts_with("dtype=") {
            let rest = bare.trim_start_matches(PUNCTUATION);
            let is_type = rest.starts_with("dtype=") && !rest.contains('[');
            if rest.is_empty() || rest.starts_with('#') || is_type {
                // A list on a line of its own may be a row. After other code comes another puzzle.
                let gap = Piece { line: number, text: String::new(), kind: Kind::Line };
                return Ok((number != self.list_line).then_some(gap));
            }
        }
        // A line is put back only once, so that many names on it take no more than linear time.
        let Some((name, list)) = split_at_list(bare).filter(|_| number != self.list_line) else {
            return Ok(Some(Piece { line: number, text, kind: Kind::Line }));
        };
        self.lines.put_back_line(number, list);
        self.list_line = number;
        self.is_in_code = true;
        Ok((!name.is_empty()).then(|| Piece { line: number, text: name.into(), kind: Kind::Name }))
    }

    /// Reads up to the end of the next list or object.
    fn scan(&mut self) -> Result<Option<Piece>, InputError> {
        // What has come since the last bracket, and whether that bracket opened a list.
        let (mut text, mut is_innermost) = (Vec::new(), false);
        while let Some(byte) = self.lines.next_byte()? {
            let line = self.lines.number();
            match byte {
                _ if text.len() > self.limit => return Err(self.too_long(line)),
                0 => return Err(InputError::not_text(line)),
                b'\n' | b'\r' | b'\t' => text.push(b' '),
                b'#' if !is_innermost || trimmed(&text).is_empty() => {
                    while !matches!(self.lines.next_byte()?, None | Some(b'\n' | b'\r')) {}
                }
                b'(' if text.last().is_some_and(u8::is_ascii_alphanumeric) => {
                    let is_name = |byte: &mut u8| byte.is_ascii_alphanumeric() || *byte == b'.';
                    while text.pop_if(is_name).is_some() {}
                    self.open_bracket(Bracket { line, is_call: true })?;
                }
                b')' if self.open.pop_if(|bracket| bracket.is_call).is_some() => {}
                b']' | b')' if is_innermost => return Ok(Some(self.list(text, byte == b')'))),
                // NetworkX ends an edge with a dictionary.
                b'{' if is_innermost && has_value(&text) => text.push(byte),
                b'[' | b'(' | b'{' | b']' | b')' if has_value(&text) => {
                    fail!(line, "bad JSON: this list holds both lists and values")
                }
                b']' | b')' => {
                    self.open.pop();
                    return Ok(Some(Piece { line, text: String::new(), kind: Kind::Close }));
                }
                b'{' => {
                    self.lines.put_back(line, "{");
                    return self.object();
                }
                b'[' | b'(' => {
                    self.open_bracket(Bracket { line, is_call: false })?;
                    text.clear();
                    is_innermost = true;
                }
                _ => text.push(byte),
            }
        }
        let line = self.open.last().map_or(self.lines.number(), |bracket| bracket.line);
        fail!(line, "bad JSON: this `[` is never closed")
    }

    fn open_bracket(&mut self, bracket: Bracket) -> Result<(), InputError> {
        if self.open.len() == MAX_DEPTH {
            fail!(bracket.line, "bad JSON: lists lie over {MAX_DEPTH} deep");
        }
        self.open.push(bracket);
        Ok(())
    }

    /// Closes the innermost list, which holds `text`.
    fn list(&mut self, text: Vec<u8>, is_tuple: bool) -> Piece {
        let line = self.open.pop().map_or(self.lines.number(), |bracket| bracket.line);
        let text = unescaped(
            String::from_utf8(text)
                .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into()),
        );
        let depth = self.open.iter().filter(|bracket| !bracket.is_call).count();
        let is_pair = is_tuple && depth > 0 && text.matches(',').count() == 1;
        let kind = if text.trim().is_empty() { Kind::Close } else { Kind::List { depth, is_pair } };
        Piece { line, text, kind }
    }

    /// Reads a JSON object. If its puzzle is a list, that is put back to be scanned.
    fn object(&mut self) -> Result<Option<Piece>, InputError> {
        let line = self.lines.number();
        let Some(best_key) = self.keys.first() else {
            fail!(line, "expected lines or lists, not a JSON object");
        };
        let mut parser = Deserializer::from_reader(Read::take(&mut self.lines, self.limit as u64));
        let fields = match Object::<Box<RawValue>>::deserialize(&mut parser) {
            Ok(Object(fields)) => fields,
            Err(error) => fail!(line, "bad JSON: {}", json_cause(&error)),
        };
        self.is_in_code = true;
        let puzzle = self.keys.iter().find_map(|&key| fields.get(key)).map(|field| field.get());
        match puzzle {
            Some(text) if text.starts_with(['[', '{']) => {
                // The puzzle counts as on the object's first line, and later lines keep their numbers.
                let (inside, bracket) = text.split_at(text.len() - 1);
                let endings = "\n".repeat(self.lines.number() - line);
                self.lines
                    .put_back(line, &(inside.replace(['\n', '\r'], " ") + &endings + bracket));
                Ok(None)
            }
            None if !fields.contains_key("status") => {
                fail!(line, "this JSON object has no {best_key:?}")
            }
            None | Some("null") => Ok(Some(Piece { line, text: String::new(), kind: Kind::Close })),
            Some(text) => {
                let kind = Kind::List { depth: 0, is_pair: false };
                Ok(Some(Piece { line, text: unescaped(text.into()), kind }))
            }
        }
    }

    fn too_long(&self, line: usize) -> InputError {
        InputError::at(line, format!("this line is over the limit of {} MiB", self.limit >> 20))
    }
}

/// The name before a list, and the rest of the line, if the line starts a list or an object.
fn split_at_list(line: &str) -> Option<(&str, &str)> {
    let is_tuple =
        line.starts_with('(') && lexer::uncommented(line).trim_end().ends_with(['(', ')', ',']);
    let start = if is_tuple || line.starts_with('{') { 0 } else { line.find('[')? };
    let (name, list) = line.split_at(start);
    let name = name.trim_matches([' ', '\t', ',']);
    let is_name = ["=", " be", "array(", "matrix("].iter().any(|end| name.ends_with(end));
    let is_comment = name.contains('#') || name.starts_with(['/', '%', '$']);
    // A line with more data after its list is no list, and neither is `[Q][.]`.
    let after =
        list.rsplit_once(']').map_or("", |(_, after)| after.trim_start_matches(PUNCTUATION));
    let goes_on = after.starts_with(|first: char| first.is_alphanumeric() || first == '.')
        && !after.starts_with("dtype=");
    let has_cells_in_brackets = !list.contains(',') && list.contains("][");
    let is_list = (name.is_empty() || is_name && !is_comment) && !goes_on && !has_cells_in_brackets;
    is_list.then_some((name, list))
}

/// The inside of a list, from its first byte that is neither a comma nor a space.
fn trimmed(text: &[u8]) -> &[u8] {
    &text[text.iter().take_while(|byte| matches!(byte, b',' | b' ')).count()..]
}

/// Whether text between two brackets is a value. It is not if it stands for a missing puzzle, or
/// gives NumPy's type or Essence's index set.
fn has_value(text: &[u8]) -> bool {
    let text = trimmed(text);
    !text.is_empty()
        && !["null", "None", "dtype=", ";"].iter().any(|word| text.starts_with(word.as_bytes()))
}

/// The inside of a list with its strings as they read, since JSON may spell `♛` as `\u265b`.
fn unescaped(list: String) -> String {
    if list.contains('\\')
        && let Ok(strings) = serde_json::from_str::<Vec<String>>(&format!("[{list}]"))
    {
        return format!("\"{}\"", strings.join("\",\"").replace('\t', " "));
    }
    list
}
