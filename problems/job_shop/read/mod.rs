//! Shops: a line `JOBS MACHINES`, and then a row for each job.
//!
//! In OR-Library's form a row has machines and durations in turn. Taillard's has a block of
//! durations and one of machines. Between shops, lines of words are descriptions.

mod rows;

use std::iter;

use ferz::puzzle::{InputError, Lines};

use self::rows::{Header, MAX_OPERATIONS, NO_HEADER, Row, Rows};
use crate::problems::kit::fault::fail;
use crate::problems::kit::lexer;

const MAX_DURATION: u64 = 1_000_000_000_000;
/// An operation of length 0 is ordered against every other on its machine.
const MAX_INSTANT_PAIRS: usize = 500_000;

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
    let (mut rows, mut found) = (Rows::new(lines), None);
    let mut next = move || {
        if found.is_none() {
            found = rows.next_header()?;
        }
        let Some(header) = found.take() else { return Ok(None) };
        let shop = Body { rows: &mut rows, header: &header }.shop()?;
        found = rows.next_header()?;
        Ok(Some((header.line, shop)))
    };
    iter::from_fn(move || next().transpose())
}

/// What stands above a block in Taillard's form.
#[derive(Clone, Copy, PartialEq)]
enum Label {
    Times,
    Machines,
}

/// The rows under a header.
struct Body<'a> {
    rows: &'a mut Rows,
    header: &'a Header,
}

impl Body<'_> {
    fn shop(&mut self) -> Result<Shop, InputError> {
        let Header { line, jobs, machines, is_taillards } = *self.header;
        let name = self.rows.name.take();
        if jobs.saturating_mul(machines) > MAX_OPERATIONS {
            fail!(line, "this shop is over the limit of {MAX_OPERATIONS} operations");
        }
        let mut first = self.row(0)?;
        // A spreadsheet may have headings here.
        if first.numbers == 0 && label(&first)?.is_none() {
            first = self.row(0)?;
        }
        let operations = if label(&first)?.is_some() || first.width == machines {
            self.taillard(first)?
        } else if is_taillards {
            fail!(line, "{NO_HEADER}");
        } else {
            self.or_library(first)?
        };
        let mut loads = vec![0; machines];
        for operation in &operations {
            loads[operation.machine] += 1;
        }
        let instant = operations.iter().filter(|operation| operation.duration == 0);
        if instant.map(|operation| loads[operation.machine]).sum::<usize>() > MAX_INSTANT_PAIRS {
            fail!(
                line,
                "operations of length 0 may share a machine in at most {MAX_INSTANT_PAIRS} pairs"
            );
        }
        Ok(Shop { name, machines, operations })
    }

    fn or_library(&mut self, first: Row) -> Result<Vec<Operation>, InputError> {
        let mut operations = Vec::new();
        for row in self.block(first, 2, "a machine and a duration")? {
            for column in (0..row.width).step_by(2) {
                let machine = self.machine(&row, column, 0)?;
                operations.push(Operation { machine, duration: duration(&row, column + 1)? });
            }
        }
        Ok(operations)
    }

    fn taillard(&mut self, first: Row) -> Result<Vec<Operation>, InputError> {
        let (first_label, mut times) = self.labelled_block(first)?;
        let Some(next) = self.rows.next()? else {
            fail!(
                self.header.line,
                "this shop has one number for each operation, but needs a machine and a duration: \
                in turn, or in blocks under `Times` and `Machines`"
            );
        };
        let line = next.line;
        let (second_label, mut routes) = self.labelled_block(next)?;
        match (first_label, second_label) {
            (None, None) if !self.are_in_order(&times, &routes) => fail!(
                self.header.line,
                "these rows are durations and then machines, or they are in another order; put \
                `Times` and `Machines` above the blocks, or each job on one line"
            ),
            (Some(first), Some(second)) if first == second => {
                fail!(line, "a shop has one block `Times`, and one `Machines`")
            }
            (Some(Label::Machines), _) | (_, Some(Label::Times)) => {
                std::mem::swap(&mut times, &mut routes);
            }
            _ => {}
        }
        let has_zero =
            routes.iter().flat_map(|row| &row.words).any(|word| lexer::whole(word, 0) == Some(0));
        let mut operations = Vec::new();
        for (route, times) in routes.iter().zip(&times) {
            for column in 0..route.width {
                let machine = self.machine(route, column, u64::from(!has_zero))?;
                operations.push(Operation { machine, duration: duration(times, column)? });
            }
        }
        Ok(operations)
    }

    /// Whether blocks without labels can only be durations and then machines: in the second alone
    /// each job visits every machine, and they are not OR-Library's rows cut in half.
    fn are_in_order(&self, times: &[Row], routes: &[Row]) -> bool {
        let machines = self.header.machines;
        let is_route = |row: &Row, first: usize| {
            let mut visits =
                Vec::from_iter(row.words.iter().map(|word| lexer::whole(word, machines)));
            visits.sort_unstable();
            visits.into_iter().eq((first..first + machines).map(Some))
        };
        let are_routes =
            |rows: &[Row]| (0..2).any(|first| rows.iter().all(|row| is_route(row, first)));
        let are_equal = times.iter().zip(routes).all(|(one, other)| one.words == other.words);
        let mut every_other = times.iter().chain(routes).flat_map(|row| &row.words).step_by(2);
        let may_be_in_turn = every_other.all(|word| lexer::whole(word, machines - 1).is_some());
        are_routes(routes) && (!are_routes(times) || are_equal) && !may_be_in_turn
    }

    fn labelled_block(&mut self, first: Row) -> Result<(Option<Label>, Vec<Row>), InputError> {
        let label = label(&first)?;
        let first = if label.is_some() { self.row(0)? } else { first };
        Ok((label, self.block(first, 1, "in Taillard's form, a number")?))
    }

    /// A row for each job, which has so many `entries` for each operation. They are `what`.
    fn block(&mut self, first: Row, entries: usize, what: &str) -> Result<Vec<Row>, InputError> {
        let Header { jobs, machines, .. } = *self.header;
        let wanted = entries * machines;
        let (mut block, mut row) = (Vec::new(), first);
        loop {
            if row.width != wanted {
                fail!(
                    row.line,
                    "this job has {} entries, but needs {wanted}: {what} for each of {machines} operations",
                    row.width
                );
            }
            block.push(row);
            if block.len() == jobs {
                return Ok(block);
            }
            row = self.row(block.len())?;
        }
    }

    /// The next row, when `found` jobs have been read.
    fn row(&mut self, found: usize) -> Result<Row, InputError> {
        let Header { line, jobs, .. } = *self.header;
        match self.rows.next()? {
            Some(row) => Ok(row),
            None => fail!(line, "the header promises {jobs} jobs, but only {found} follow"),
        }
    }

    /// The machine in a column, from 0, where the file counts them from `first`.
    fn machine(&self, row: &Row, column: usize, first: u64) -> Result<usize, InputError> {
        let last = first + self.header.machines as u64 - 1;
        Ok((row.number(column, "a machine", first..=last)? - first) as usize)
    }
}

fn duration(row: &Row, column: usize) -> Result<i64, InputError> {
    Ok(row.number(column, "a duration", 0..=MAX_DURATION)? as i64)
}

fn label(row: &Row) -> Result<Option<Label>, InputError> {
    match row.words.concat().to_lowercase().trim_end_matches(':') {
        "times" | "durations" => Ok(Some(Label::Times)),
        "machines" => Ok(Some(Label::Machines)),
        "processingtimes" => fail!(
            row.line,
            "Taillard heads open shops and flow shops so, and neither is solved here; if this is a \
            job shop, write `Times`"
        ),
        _ => Ok(None),
    }
}
