//! OR-Library shops: a line `JOBS MACHINES`, then for each job its machines and durations in turn.
//!
//! Between shops, lines with anything but numbers are descriptions.

use super::super::input::{InputError, Line, Lines};

const MAX_OPERATIONS: usize = 20_000;
const MAX_DURATION: i64 = 1_000_000_000_000;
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

/// The next shop, and the line of its header.
pub(super) fn shop(lines: &mut Lines) -> Result<Option<(usize, Shop)>, InputError> {
    let mut name = None;
    let header = loop {
        let Some(line) = lines.next().transpose()? else {
            return Ok(None);
        };
        let is_numeric = |word: &str| word.parse::<f64>().is_ok();
        if words(&line).next().is_some() && words(&line).all(is_numeric) {
            break line;
        }
        let text = line.text.trim_start_matches(['#', ' ', '\t']);
        name = (text.strip_prefix("instance ").map(|name| name.trim().into())).or(name);
    };
    let fault = |why: String| InputError::at(header.number, why);
    let sizes: Vec<_> = words(&header).take(3).map(str::parse::<usize>).collect();
    let [Ok(jobs @ 1..), Ok(machines @ 1..)] = sizes[..] else {
        let why = "expected a shop's header: its numbers of jobs and of machines, each at least 1";
        return Err(fault(why.into()));
    };
    if jobs.saturating_mul(machines) > MAX_OPERATIONS {
        return Err(fault(format!("this shop is over the limit of {MAX_OPERATIONS} operations")));
    }
    let mut operations = Vec::new();
    while operations.len() < jobs * machines {
        let found = operations.len() / machines;
        let line = lines.next().ok_or_else(|| {
            fault(format!("the header promises {jobs} jobs, but only {found} follow"))
        })??;
        if words(&line).next().is_some() {
            operations
                .extend(job(&line, machines).map_err(|why| InputError::at(line.number, why))?);
        }
    }
    let mut loads = vec![0; machines];
    operations.iter().for_each(|step| loads[step.machine] += 1);
    let instant = operations.iter().filter(|step| step.duration == 0);
    if instant.map(|step| loads[step.machine]).sum::<usize>() > MAX_INSTANT_PAIRS {
        return Err(fault(format!(
            "operations of length 0 may share a machine in at most {MAX_INSTANT_PAIRS} pairs"
        )));
    }
    Ok(Some((header.number, Shop { name, machines, operations })))
}

fn job(line: &Line, machines: usize) -> Result<Vec<Operation>, String> {
    let (found, wanted) = (words(line).count(), 2 * machines);
    if found != wanted {
        return Err(format!(
            "this job has {found} entries, but needs {wanted}: a machine and a duration for each \
             of {machines} operations"
        ));
    }
    let number = |word: &str, what: &str, most: i64| {
        let number = word.parse().ok().filter(|n| (0..=most).contains(n));
        number.ok_or_else(|| {
            format!("{what} must be a whole number from 0 to {most}, not `{word:.20}`")
        })
    };
    let words: Vec<_> = words(line).collect();
    let operations = words.chunks(2).map(|pair| {
        Ok(Operation {
            machine: number(pair[0], "a machine", machines as i64 - 1)? as usize,
            duration: number(pair[1], "a duration", MAX_DURATION)?,
        })
    });
    operations.collect()
}

/// What stands before any `#`, apart by spaces, commas or semicolons.
fn words(line: &Line) -> impl Iterator<Item = &str> {
    let text = line.text.split('#').next().unwrap_or_default();
    let words = text.split(|c: char| c.is_whitespace() || matches!(c, ',' | ';'));
    words.filter(|word| !word.is_empty())
}
