//! Shops: a line `JOBS MACHINES`, and then a row for each job.
//!
//! In OR-Library's form a row has machines and durations in turn. Taillard's has a block of
//! durations and one of machines. Between shops, lines of words are descriptions.

use std::iter;

use crate::problems::kit::fields::{Fields, looks_numeric, whole};
use crate::problems::kit::input::{InputError, Lines};

const MAX_OPERATIONS: usize = 20_000;
const MAX_DURATION: u64 = 1_000_000_000_000;
/// An operation of length 0 is ordered against every other on its machine.
const MAX_INSTANT_PAIRS: usize = 500_000;

const NO_HEADER: &str = "expected a shop's header: its numbers of jobs and of machines, each at \
    least 1, and in Taillard's form perhaps two seeds and two bounds";

const SURPLUS: &str = "expected a shop's header, but this may be one job more than the header \
    above promises; correct that header, or start a description with `#`";

#[derive(Clone, Copy)]
pub(super) struct Operation {
    pub(super) machine: usize,
    pub(super) duration: i64,
}

#[derive(Clone)]
pub(super) struct Shop {
    /// What follows `instance` in the description.
    pub(super) name: Option<String>,
    /// Also the number of operations in each job.
    pub(super) machines: usize,
    /// Job after job.
    pub(super) operations: Vec<Operation>,
}

/// Each shop, and the line of its header. A shop is given once the header after it is found, since
/// a surplus job is an error.
pub(super) fn shops(lines: Lines) -> impl Iterator<Item = Result<(usize, Shop), InputError>> {
    let mut rows = Rows { lines, fields: Fields::default(), name: None, last: None, header: None };
    iter::from_fn(move || shop(&mut rows).transpose())
}

fn shop(rows: &mut Rows) -> Result<Option<(usize, Shop)>, InputError> {
    if rows.last.is_none() {
        rows.find_header()?;
    }
    let Some((header, [jobs, machines])) = rows.header.take() else { return Ok(None) };
    let name = rows.name.take();
    let fault = |why: String| header.fault(why);
    if jobs.saturating_mul(machines) > MAX_OPERATIONS {
        return Err(fault(format!("this shop is over the limit of {MAX_OPERATIONS} operations")));
    }
    let mut body = Body { rows, header: &header, jobs, machines };
    let mut first = body.row(0)?;
    // A spreadsheet may have headings here.
    if first.numbers == 0 && first.label()?.is_none() {
        first = body.row(0)?;
    }
    let operations = if first.label()?.is_some() || first.count == machines {
        body.taillard(first)?
    } else if header.count == 2 {
        body.or_library(first)?
    } else {
        return Err(fault(NO_HEADER.into()));
    };
    let mut loads = vec![0; machines];
    operations.iter().for_each(|step| loads[step.machine] += 1);
    let instant = operations.iter().filter(|step| step.duration == 0);
    if instant.map(|step| loads[step.machine]).sum::<usize>() > MAX_INSTANT_PAIRS {
        return Err(fault(format!(
            "operations of length 0 may share a machine in at most {MAX_INSTANT_PAIRS} pairs"
        )));
    }
    rows.find_header()?;
    Ok(Some((header.line, Shop { name, machines, operations })))
}

/// The rows under a header.
struct Body<'a> {
    rows: &'a mut Rows,
    header: &'a Row,
    jobs: usize,
    machines: usize,
}

impl Body<'_> {
    /// The next row, when `found` jobs have been read.
    fn row(&mut self, found: usize) -> Result<Row, InputError> {
        let why = format!("the header promises {} jobs, but only {found} follow", self.jobs);
        self.rows.next()?.ok_or_else(|| self.header.fault(why))
    }

    /// A row of `wanted` entries for each job.
    fn block(&mut self, first: Row, wanted: usize, what: &str) -> Result<Vec<Row>, InputError> {
        let (mut block, mut row) = (Vec::new(), first);
        loop {
            let (found, machines) = (row.count, self.machines);
            if found != wanted {
                return Err(row.fault(format!(
                    "this job has {found} entries, but needs {wanted}: {what} for each of \
                     {machines} operations"
                )));
            }
            block.push(row);
            if block.len() == self.jobs {
                return Ok(block);
            }
            row = self.row(block.len())?;
        }
    }

    fn or_library(&mut self, first: Row) -> Result<Vec<Operation>, InputError> {
        let block = self.block(first, 2 * self.machines, "a machine and a duration")?;
        let cells = block.iter().flat_map(|row| (0..self.machines).map(move |at| (row, 2 * at)));
        cells.map(|(row, at)| self.operation((row, at), (row, at + 1), 0)).collect()
    }

    fn taillard(&mut self, first: Row) -> Result<Vec<Operation>, InputError> {
        let (label, mut times) = self.labelled(first)?;
        let Some(next) = self.rows.next()? else {
            return Err(self.header.fault(
                "this shop has one number for each operation, but needs a machine and a duration: \
                 in turn, or in blocks under `Times` and `Machines`",
            ));
        };
        let line = next.line;
        let (other, mut machines) = self.labelled(next)?;
        if label.is_some() && label == other {
            return Err(InputError::at(line, "a shop has one block `Times`, and one `Machines`"));
        } else if label == Some(Label::Machines) || other == Some(Label::Times) {
            (times, machines) = (machines, times);
        } else if label.or(other).is_none() && !self.is_plain(&times, &machines) {
            return Err(self.header.fault(
                "these rows are durations and then machines, or they are in another order; put \
                 `Times` and `Machines` above the blocks, or each job on one line",
            ));
        }
        let has_zero = machines.iter().flat_map(|row| &row.words).any(|it| whole(it) == Some(0));
        let rows = machines.iter().zip(&times);
        let cells = rows.flat_map(|rows| (0..self.machines).map(move |at| (rows, at)));
        cells.map(|((a, b), at)| self.operation((a, at), (b, at), (!has_zero).into())).collect()
    }

    fn labelled(&mut self, first: Row) -> Result<(Option<Label>, Vec<Row>), InputError> {
        let label = first.label()?;
        let first = if label.is_some() { self.row(0)? } else { first };
        Ok((label, self.block(first, self.machines, "in Taillard's form, a number")?))
    }

    /// Whether blocks without labels can only be durations and then machines: in the second alone
    /// each job visits every machine, and they are not OR-Library's rows cut in half.
    fn is_plain(&self, times: &[Row], machines: &[Row]) -> bool {
        let count = self.machines as u64;
        let is_route = |row: &Row, first: u64| {
            let mut visits: Vec<_> = row.words.iter().map(|word| whole(word)).collect();
            visits.sort_unstable();
            visits.into_iter().eq((first..first + count).map(Some))
        };
        let are_routes = |rows: &[Row]| (0..2).any(|at| rows.iter().all(|row| is_route(row, at)));
        let mut in_turn = times.iter().chain(machines).flat_map(|row| &row.words).step_by(2);
        are_routes(machines)
            && (!are_routes(times) || times.iter().zip(machines).all(|(a, b)| a.words == b.words))
            && !in_turn.all(|word| whole(word) < Some(count))
    }

    /// The operation in two cells, where machines count from `first`.
    fn operation(
        &self,
        machine: Cell,
        duration: Cell,
        first: u64,
    ) -> Result<Operation, InputError> {
        let number = |(row, at): Cell, what: &str, least: u64, most: u64| {
            let word = &row.words[at];
            let number = word.parse::<i64>().map_or_else(|_| whole(word), |it| it.try_into().ok());
            number.filter(|it| (least..=most).contains(it)).ok_or_else(|| {
                row.fault(format!(
                    "{what} must be a whole number from {least} to {most}, not `{word:.20}`"
                ))
            })
        };
        let last = first + self.machines as u64 - 1;
        Ok(Operation {
            machine: (number(machine, "a machine", first, last)? - first) as usize,
            duration: number(duration, "a duration", 0, MAX_DURATION)? as i64,
        })
    }
}

type Cell<'a> = (&'a Row, usize);

#[derive(Clone, Copy, PartialEq)]
enum Label {
    Times,
    Machines,
}

/// What stands on a line before any `#`, apart by spaces, commas or semicolons.
struct Row {
    line: usize,
    /// No more than a job can have.
    words: Vec<String>,
    /// How many words the line has, and how many of them are numbers.
    count: usize,
    numbers: usize,
}

impl Row {
    fn label(&self) -> Result<Option<Label>, InputError> {
        if self.numbers > 0 {
            return Ok(None);
        }
        match self.words.concat().to_lowercase().trim_end_matches(':') {
            "times" | "durations" => Ok(Some(Label::Times)),
            "machines" => Ok(Some(Label::Machines)),
            "processingtimes" => Err(self.fault(
                "Taillard heads open shops and flow shops so, and neither is solved here; if this \
                 is a job shop, write `Times`",
            )),
            _ => Ok(None),
        }
    }

    /// The numbers of jobs and of machines, if this is a header. Taillard adds two seeds and two bounds.
    fn sizes(&self) -> Option<[usize; 2]> {
        let size = |at: usize| whole(self.words.get(at)?)?.try_into().ok().filter(|&size| size > 0);
        Some([size(0)?, size(1)?]).filter(|_| matches!(self.count, 2 | 6))
    }

    /// Whether it may be a job of `width` numbers with a label or a mistake: it is mostly numbers,
    /// or has three in a row.
    fn may_be_job(&self, width: usize) -> bool {
        let numeric: Vec<bool> = self.words.iter().map(|word| looks_numeric(word)).collect();
        let numbers = numeric.iter().filter(|&&is_numeric| is_numeric).count();
        numbers >= width.clamp(2, 3) && 2 * numbers > numeric.len()
            || numeric.windows(3).any(|run| run == [true; 3])
    }

    fn fault(&self, why: impl std::fmt::Display) -> InputError {
        InputError::at(self.line, why)
    }
}

struct Rows {
    lines: Lines,
    fields: Fields,
    /// What last followed `instance`.
    name: Option<String>,
    /// The line of the last row, and its number of words.
    last: Option<(usize, usize)>,
    /// The next shop's header, with its sizes.
    header: Option<(Row, [usize; 2])>,
}

impl Rows {
    /// Passes over descriptions, up to the next header or the end.
    fn find_header(&mut self) -> Result<(), InputError> {
        let last_job = self.last;
        self.name = None;
        while let Some(row) = self.next()? {
            let is_numbers = row.numbers == row.count;
            // Taillard's six numbers are a job too, directly under rows of six.
            let continues = row.count == 6 && last_job == Some((row.line - 1, 6));
            if let Some(sizes) = row.sizes().filter(|_| is_numbers && !continues) {
                self.header = Some((row, sizes));
                break;
            } else if last_job.is_some_and(|(_, width)| is_numbers || row.may_be_job(width)) {
                return Err(row.fault(SURPLUS));
            } else if is_numbers {
                return Err(row.fault(NO_HEADER));
            }
        }
        Ok(())
    }

    /// The next row that has a word.
    fn next(&mut self) -> Result<Option<Row>, InputError> {
        while let Some(line) = self.lines.next().transpose()? {
            let text = line.text.trim_start_matches(['#', ' ', '\t']);
            if let Some(name) = text.strip_prefix("instance ") {
                self.name = Some(name.trim().into());
            }
            let text = line.text.split('#').next().unwrap_or_default();
            // A comma in quotes parts nothing, unless they hold the whole row: `"1,5"` is one entry.
            let is_quoted = text.contains('"') && text.matches('"').count() % 2 == 0;
            let cells = if is_quoted { self.fields.of(text) } else { Ok(vec![text]) };
            let cells = cells.map_err(|why| InputError::at(line.number, why))?;
            if let Some(name) = cells.first().and_then(|it| it.strip_prefix("instance "))
                && is_quoted
            {
                self.name = Some(name.into());
            }
            let is_parted = cells.iter().filter(|it| !it.is_empty()).count() > 1;
            let parts = |it: char| it.is_whitespace() || !is_parted && matches!(it, ',' | ';');
            let words = cells.iter().flat_map(|it| it.split(parts)).filter(|it| !it.is_empty());
            let (count, numbers) = words.clone().fold((0, 0), |(count, numbers), word| {
                (count + 1, numbers + usize::from(word.parse::<f64>().is_ok()))
            });
            if count > 0 {
                let words = words.take(2 * MAX_OPERATIONS).map(String::from).collect();
                self.last = Some((line.number, count));
                return Ok(Some(Row { line: line.number, words, count, numbers }));
            }
        }
        Ok(None)
    }
}
