//! Instances that are short enough to be an argument. A file holds one a line.

use super::grid::row::is_number;
use super::input::{InputError, Lines};
use super::problem::{Instances, Parsed};

/// Parses each line, leaving out blank ones and `#` comments.
pub(crate) fn one_a_line(lines: Lines, parse: fn(&str) -> Parsed) -> Instances {
    Box::new(lines.filter_map(move |line| {
        let found = line.and_then(|line| {
            let text = line.text.split('#').next().unwrap_or_default().trim();
            let instance = (!text.is_empty()).then(|| parse(text)).transpose();
            let instance = instance.map_err(|why| InputError::at(line.number, why))?;
            Ok(instance.map(|instance| (Some(line.number), instance)))
        });
        found.transpose()
    }))
}

/// Whether an argument is meant as a size, and not as a file's name.
pub(crate) fn is_size(argument: &str) -> bool {
    is_number(argument.strip_prefix(['+', '-']).unwrap_or(argument))
}

pub(crate) fn size(text: &str, most: usize) -> Result<usize, String> {
    let size = text.parse().ok().filter(|size| (1..=most).contains(size));
    size.ok_or_else(|| format!("the size must be one whole number from 1 to {most}"))
}
