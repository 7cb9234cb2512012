//! The fields of a line, as a spreadsheet or a script parts and quotes them.

use std::io::{Cursor, SeekFrom};

use csv::{Position, Reader, ReaderBuilder, StringRecord};

/// A line is parted by the first of these that it holds outside quotes.
const SEPARATORS: [u8; 5] = *b"\t;,| ";

/// The longest line that is parted, in bytes.
const MAX_BYTES: usize = 16 << 20;

/// Keeps a parser for each separator, since making one costs far more than reading a line.
#[derive(Default)]
pub(crate) struct Fields {
    parsers: [Option<Reader<Cursor<Vec<u8>>>>; SEPARATORS.len()],
    record: StringRecord,
}

impl Fields {
    /// Each field, trimmed and unquoted. Spaces leave no empty fields, but other separators do.
    pub(crate) fn of(&mut self, text: &str) -> Result<Vec<&str>, String> {
        if text.len() > MAX_BYTES {
            return Err(format!("this line is over the limit of {} MiB", MAX_BYTES >> 20));
        }
        let at = choice(text);
        let parser = self.parsers[at].get_or_insert_with(|| {
            let mut builder = ReaderBuilder::new();
            builder.delimiter(SEPARATORS[at]).has_headers(false).flexible(true);
            builder.from_reader(Cursor::default())
        });
        let spaced = text.chars().map(|it| if it != '\t' && it.is_whitespace() { ' ' } else { it });
        *parser.get_mut() = Cursor::new(spaced.collect::<String>().into());
        (parser.seek_raw(SeekFrom::Start(0), Position::new()))
            .and_then(|()| parser.read_record(&mut self.record))
            .map_err(|error| error.to_string())?;
        // The parser takes a quote after a space for text.
        let fields = self.record.iter().map(|field| unquoted(field.trim(), '"').trim());
        Ok(fields.filter(|field| SEPARATORS[at] != b' ' || !field.is_empty()).collect())
    }
}

fn choice(text: &str) -> usize {
    let holds = |&it: &u8| text.split('"').step_by(2).any(|bare| bare.contains(char::from(it)));
    SEPARATORS.iter().position(holds).unwrap_or(SEPARATORS.len() - 1)
}

/// What parts the fields of a line.
pub(crate) fn separator(text: &str) -> char {
    SEPARATORS[choice(text)].into()
}

pub(crate) fn unquoted(text: &str, quote: char) -> &str {
    text.strip_prefix(quote).and_then(|it| it.strip_suffix(quote)).unwrap_or(text)
}

/// Whether a word is a number, or may be a mistyped one, as `1O`, `l2` and `3e` are.
pub(crate) fn looks_numeric(word: &str) -> bool {
    let others = word.chars().filter(|&symbol| !"0123456789lIOo".contains(symbol)).count();
    let starts_with_digit = word.starts_with(|first: char| first.is_ascii_digit());
    !word.is_empty() && others <= usize::from(starts_with_digit)
}

/// A whole number from 0, also as NumPy writes it: `3.`, `3.0` or `3.000000000000000000e+00`.
pub(crate) fn whole(text: &str) -> Option<u64> {
    // `3.000` may be three thousand.
    let is_decimal = text.contains(['.', '+']) && !text.ends_with(".000");
    let is_exact = |it: &f64| is_decimal && it.fract() == 0.0 && (0.0..1e15).contains(it);
    text.parse().ok().or_else(|| text.parse().ok().filter(is_exact).map(|it| it as u64))
}
