//! Graphs in files: [`dimacs`], or else one [`table`], which is a [`matrix`] or a list of [`edges`].

mod counts;
mod dimacs;
mod draft;
mod edges;
mod ends;
mod heading;
mod matrix;
mod table;

pub(super) use self::draft::Draft;
use ferz::puzzle::{InputError, Lines};

use self::draft::over;

/// When counting colourings, the order of the vertices does not bear on the answer.
pub(super) fn graphs(
    lines: Lines,
    is_counting: bool,
) -> impl Iterator<Item = Result<Draft, InputError>> {
    let mut unread = Some(lines);
    std::iter::from_fn(move || {
        let mut lines = unread.take()?;
        match find_form(&mut lines) {
            Ok(Some(Form::Dimacs)) => Some(dimacs::read(unread.insert(lines))),
            Ok(Some(Form::Table)) => read_table(lines, is_counting).transpose(),
            Ok(None) => None,
            Err(error) => Some(Err(error)),
        }
    })
}

enum Form {
    Dimacs,
    Table,
}

/// The form of the next graph, whose lines stay unread. What DIMACS skips may be edges, such as
/// `c d`, so it is kept until a `p` line shows that it is not.
fn find_form(lines: &mut Lines) -> Result<Option<Form>, InputError> {
    let (start, mut seen, mut is_all_comment) = (lines.number(), String::new(), true);
    while let Some(line) = lines.next().transpose()? {
        if dimacs::is_header(&line.text) {
            lines.put_back_line(line.number, &line.text);
            return Ok(Some(Form::Dimacs));
        }
        seen += &line.text;
        seen.push('\n');
        if seen.len() > table::MAX_BYTES {
            return Err(over(line.number, table::MAX_BYTES >> 20, "MiB of cells"));
        }
        is_all_comment &= dimacs::is_surely_comment(&line.text);
        if !dimacs::is_skipped(&line.text) {
            break;
        }
    }
    if is_all_comment {
        return Ok(None);
    }
    lines.put_back_line(start, &seen[..seen.len() - 1]);
    Ok(Some(Form::Table))
}

fn read_table(lines: Lines, is_counting: bool) -> Result<Option<Draft>, InputError> {
    let mut rows = table::rows(lines)?;
    if rows.is_empty() {
        return Ok(None);
    }
    match matrix::read(&rows)? {
        Some(draft) => Ok(Some(draft)),
        None => edges::read(&mut rows, is_counting).map(Some),
    }
}
