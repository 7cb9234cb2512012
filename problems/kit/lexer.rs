//! The lexer of every puzzle's reader: the words or the fields of a line, and the numbers they spell.
//!
//! [`Gaps::words`] suit lines in which only the order counts. [`fields`] suit a spreadsheet's rows, in which
//! a blank cell holds its place, and quotes protect a separator.

/// What a spreadsheet puts between its cells.
pub(crate) const DELIMITERS: [char; 3] = ['\t', ';', ','];

/// Words that only white space sets apart.
pub(crate) const SPACES: Gaps = Gaps::new(&[]);
/// Words that a spreadsheet's delimiters set apart too.
pub(crate) const SHEET: Gaps = Gaps::new(&DELIMITERS);

/// Whether a character may surround a word without being part of it: white space other than a tab,
/// a quote, or the Ctrl-Z that ends a DOS file.
pub(crate) const fn is_padding(symbol: char) -> bool {
    symbol != '\t' && symbol.is_whitespace() || matches!(symbol, '"' | '\'' | '\u{1a}')
}

/// The characters that end a word: padding, tabs and some separators.
pub(crate) struct Gaps {
    separators: &'static [char],
    /// The answer for each ASCII character, since nearly every byte of a file is looked up.
    is_gap: [bool; 128],
}

impl Gaps {
    pub(crate) const fn new(separators: &'static [char]) -> Self {
        let mut is_gap = [false; 128];
        let mut code = 0;
        while code < 128 {
            is_gap[code as usize] = code == b'\t' || is_padding(code as char);
            code += 1;
        }
        let mut rest = separators;
        while let [separator, others @ ..] = rest {
            if separator.is_ascii() {
                is_gap[*separator as usize] = true;
            }
            rest = others;
        }
        Self { separators, is_gap }
    }

    #[inline]
    pub(crate) fn contains(&self, symbol: char) -> bool {
        match self.is_gap.get(symbol as usize) {
            Some(&is_gap) => is_gap,
            None => self.contains_wide(symbol),
        }
    }

    #[cold]
    fn contains_wide(&self, symbol: char) -> bool {
        is_padding(symbol) || self.separators.contains(&symbol)
    }

    #[inline]
    pub(crate) fn words<'a>(
        &self,
        line: &'a str,
    ) -> impl DoubleEndedIterator<Item = &'a str> + Clone {
        line.split(|symbol| self.contains(symbol)).filter(|word| !word.is_empty())
    }
}

/// The fields between the separators that stand outside quotes, each trimmed and unquoted.
#[inline]
pub(crate) fn fields(
    line: &str,
    is_separator: impl Fn(char) -> bool + Clone,
) -> impl Iterator<Item = &str> + Clone {
    let mut is_quoted = false;
    let ends_field = move |symbol| {
        is_quoted ^= symbol == '"';
        !is_quoted && is_separator(symbol)
    };
    line.split(ends_field).map(|field| unquoted(field.trim(), '"'))
}

/// The first of the `candidates` that the line holds outside quotes.
pub(crate) fn separator(line: &str, candidates: &[char]) -> Option<char> {
    let parts_line = |&candidate: &char| {
        line.contains(candidate) && fields(line, |symbol| symbol == candidate).nth(1).is_some()
    };
    candidates.iter().copied().find(parts_line)
}

/// The fields of a line that has this `separator`. With none, white space parts them, and none is blank.
pub(crate) fn record(line: &str, separator: Option<char>) -> Vec<&str> {
    match separator {
        Some(separator) => fields(line, |symbol| symbol == separator).collect(),
        None => fields(line, char::is_whitespace).filter(|field| !field.is_empty()).collect(),
    }
}

/// The text of the line's only filled cell, if that is in quotes, and otherwise the line. A
/// spreadsheet saves a row in that way when it was pasted into one cell.
pub(crate) fn unwrapped(line: &str) -> &str {
    if !line.trim_start().starts_with('"') {
        return line;
    }
    let mut cells = fields(line, |symbol| DELIMITERS.contains(&symbol));
    match cells.next() {
        Some(first) if !first.is_empty() && cells.all(str::is_empty) => first,
        _ => line,
    }
}

/// The trimmed inside of a text that stands in quotes, and otherwise the text.
pub(crate) fn unquoted(text: &str, quote: char) -> &str {
    let inside = text.strip_prefix(quote).and_then(|rest| rest.strip_suffix(quote));
    inside.map_or(text, str::trim)
}

/// Whether a `quote` is left open. Among numbers it may then be a mistyped digit.
pub(crate) fn has_open(text: &str, quote: char) -> bool {
    text.matches(quote).count() % 2 == 1
}

/// What stands before the first `#`.
pub(crate) fn uncommented(line: &str) -> &str {
    line.split_once('#').map_or(line, |(before, _comment)| before)
}

pub(crate) fn is_digits(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}

/// The whole number from 0 to `most` that a word spells: `3`, or as programs write it, `3.`, `3.0`
/// or `3.000e+00`. Since `3.000` may be three thousand, it is 3 only where that would be too many.
#[inline]
pub(crate) fn whole<N: TryFrom<u64> + TryInto<u64>>(word: &str, most: N) -> Option<N> {
    let most = most.try_into().ok()?;
    let number = word.parse().ok().or_else(|| whole_decimal(word, most))?;
    if number <= most { number.try_into().ok() } else { None }
}

fn whole_decimal(word: &str, most: u64) -> Option<u64> {
    /// Every whole number below this is exact as a float.
    const EXACT: f64 = 1e15;

    // With no sign in the exponent, `1E0` is three cells of a large sudoku.
    let is_decimal =
        if word.contains(['e', 'E']) { word.contains('+') } else { word.contains('.') };
    if !is_decimal || !word.starts_with(|first: char| first.is_ascii_digit()) {
        return None;
    }
    let float: f64 = word.parse().ok()?;
    let may_be_thousands =
        word.ends_with(".000") && (1000.0..=most as f64).contains(&(float * 1e3));
    (float.fract() == 0.0 && float < EXACT && !may_be_thousands).then_some(float as u64)
}

/// The truth value that a word spells in Python, in a spreadsheet or in JSON.
pub(crate) fn truth(word: &str) -> Option<bool> {
    match word {
        "True" | "TRUE" | "true" => Some(true),
        "False" | "FALSE" | "false" => Some(false),
        _ => None,
    }
}

/// Whether a word is what JSON, Python, pandas or R writes for a missing value.
pub(crate) fn is_missing(word: &str) -> bool {
    matches!(word, "null" | "None" | "nan" | "NaN" | "NA" | "<NA>")
}

/// Whether a word is a number, or may be a mistyped one, as `1O`, `l2` and `3e` are.
pub(crate) fn looks_numeric(word: &str) -> bool {
    let others = word.chars().filter(|&symbol| !"0123456789lIOo".contains(symbol)).count();
    let starts_with_digit = word.starts_with(|first: char| first.is_ascii_digit());
    !word.is_empty() && others <= usize::from(starts_with_digit)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fields_keep_blanks_and_quoted_separators_but_words_do_not() {
        let line = r#"a b, "c;""d"", e" ,,'f'"#;
        assert_eq!(separator(line, &DELIMITERS), Some(','));
        assert_eq!(record(line, Some(',')), ["a b", r#"c;""d"", e"#, "", "'f'"]);
        assert_eq!(record("a \u{a0}\"b c\"", None), ["a", "b c"]);
        assert_eq!(Vec::from_iter(SHEET.words(line)), ["a", "b", "c", "d", "e", "f"]);
    }

    #[test]
    fn only_a_lone_cell_is_unwrapped() {
        assert_eq!(unwrapped(r#""1,2",,"#), "1,2");
        assert_eq!(unwrapped(r#""1,2",3"#), r#""1,2",3"#);
    }

    #[test]
    fn a_whole_number_may_be_written_as_a_float() {
        for word in ["12", "012", "12.", "12.0", "12.000", "1.2e+01", "12E+00"] {
            assert_eq!(whole(word, 12), Some(12), "{word}");
        }
        for word in ["", "13", "1.5", ".0", "-0.0", "1E0", "1,0", "nan", "1e+300", "0x1"] {
            assert_eq!(whole(word, 12), None, "{word}");
        }
    }

    #[test]
    fn a_number_that_may_be_thousands_is_not_guessed() {
        assert_eq!(whole("2.000", 1999), Some(2));
        assert_eq!(whole("2.000", 2000), None);
        assert_eq!(whole("0.000", u64::MAX), Some(0));
    }
}
