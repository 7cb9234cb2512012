//! Instances that are short enough to be an argument. A file holds one a line.

use ferz::puzzle::{InputError, Instances, Lines, Parsed};

use super::lexer;

/// Parses each line, leaving out blank ones and `#` comments.
pub(crate) fn one_a_line(lines: Lines, parse: fn(&str) -> Parsed) -> Instances {
    Box::new(lines.filter_map(move |line| {
        let line = match line {
            Ok(line) => line,
            Err(error) => return Some(Err(error)),
        };
        let text = lexer::unwrapped(lexer::uncommented(&line.text)).trim();
        if text.is_empty() {
            return None;
        }
        Some(match parse(text) {
            Ok(instance) => Ok((Some(line.number), instance)),
            Err(why) => Err(InputError::at(line.number, why)),
        })
    }))
}

/// Whether an argument is meant as a size, and not as a file's name.
pub(crate) fn is_size(argument: &str) -> bool {
    lexer::is_digits(argument.strip_prefix(['+', '-']).unwrap_or(argument))
}

pub(crate) fn size(text: &str, most: usize) -> Result<usize, String> {
    let size = lexer::whole(text, most).filter(|&size| size > 0);
    size.ok_or_else(|| format!("the size must be one whole number from 1 to {most}"))
}
