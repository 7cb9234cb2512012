//! `ferz merge`: proves that shards are exactly one plan, and adds them up.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use num_bigint::BigUint;
use serde_json::Deserializer;

use super::record::{self, Branch, Part, Record, SHARD, damaged};
use crate::cli::ending::Ending;
use crate::cli::{input, output};
use crate::count::Tally;

/// The most faults, or runs of missing shards, that are spelt out.
const MAX_NAMED: usize = 20;

/// What all shards of a count agree on.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct PlanId {
    fingerprint: String,
    of: usize,
    plan: String,
}

/// A shard, and where it was read.
struct Found {
    place: String,
    id: PlanId,
    index: usize,
    parts: Vec<Part>,
    tally: Tally,
}

#[derive(Default)]
struct Merger {
    shards: Vec<Found>,
    /// Those of each plan's first shard.
    branches: BTreeMap<PlanId, Vec<Branch>>,
    faults: Vec<String>,
}

pub(in crate::cli) fn run(files: &[PathBuf]) -> Result<(), Ending> {
    let mut merger = Merger::default();
    files.iter().for_each(|path| merger.read(path));
    if files.is_empty() {
        merger.read(Path::new(input::STDIN));
    }
    let total = merger.total().map_err(Ending::Failed)?;
    output::print_now(format!("{total}\n").as_bytes()).map_err(Ending::unwritten)
}

impl Merger {
    fn read(&mut self, path: &Path) {
        let text = match input::read(path, Some("`merge` takes what `count --shard` printed")) {
            Ok(text) => text,
            Err(fault) => return self.faults.push(fault),
        };
        if text.trim().is_empty() {
            let why = "it is empty; a shard that is stopped prints nothing";
            return self.faults.push(input::locate(path, None, why));
        }
        let mut values = Deserializer::from_str(&text).into_iter();
        let (mut line, mut counted) = (1, 0);
        loop {
            let start = text.len() - text[values.byte_offset()..].trim_start().len();
            line += text[counted..start].matches('\n').count();
            counted = start;
            let place = input::place(path, Some(line));
            match values.next() {
                None => return,
                Some(Err(error)) => {
                    return self.faults.push(format!("{place}: {}", damaged(error)));
                }
                Some(Ok(value)) => {
                    let added =
                        Record::read(value, SHARD).and_then(|record| self.add(record, &place));
                    self.faults.extend(added.err().map(|why| format!("{place}: {why}")));
                }
            }
        }
    }

    fn add(&mut self, record: Record, place: &str) -> Result<(), String> {
        let tally = record.tally()?;
        let shard = record.shard.filter(|_| record.unfinished.is_empty());
        let shard = shard.ok_or_else(|| damaged("it is not a finished shard"))?;
        let id = PlanId { fingerprint: record.fingerprint, of: shard.of, plan: shard.plan };
        let branches = self.branches.entry(id.clone());
        if *branches.or_insert_with(|| record.branches.clone()) != record.branches {
            return Err(damaged("its branches are not those of the shards before it"));
        }
        self.shards.push(Found {
            place: place.into(),
            id,
            index: shard.index,
            parts: shard.parts,
            tally,
        });
        Ok(())
    }

    fn total(mut self) -> Result<BigUint, String> {
        // The plan is that of the most shards, so that the odd one out is named even if it is first.
        let mut votes = BTreeMap::<&PlanId, usize>::new();
        for shard in &self.shards {
            *votes.entry(&shard.id).or_default() += 1;
        }
        let Some(reference) = self.shards.iter().rev().max_by_key(|shard| votes[&shard.id]) else {
            return Err(list(&self.faults, "\nerror: "));
        };
        let mut by_index: Vec<Option<&Found>> = vec![None; reference.id.of];
        for shard in &self.shards {
            let (Found { place, id, index, .. }, other) = (shard, &reference.place);
            let why = if id.fingerprint != reference.id.fingerprint {
                format!("is foreign: it counts something other than {other}")
            } else if id.of != reference.id.of {
                format!("is foreign: {other} is one of {}", reference.id.of)
            } else if id.plan != reference.id.plan {
                format!(
                    "is foreign: it was planned with other options or another release than {other}"
                )
            } else if let Some(first) = by_index[index - 1] {
                format!("is repeated: it is also at {}", first.place)
            } else {
                by_index[index - 1] = Some(shard);
                continue;
            };
            self.faults.push(format!("{place}: shard {index}/{} {why}", id.of));
        }
        let missing: Vec<_> =
            (1..=by_index.len()).filter(|index| by_index[index - 1].is_none()).collect();
        if !missing.is_empty() {
            let runs = missing.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
                [first, .., last] => format!("{first}-{last}"),
                _ => run[0].to_string(),
            });
            let runs = list(&runs.collect::<Vec<_>>(), ", ");
            let fault = format!("missing shard(s) {runs} of {}", by_index.len());
            self.faults.insert(self.faults.len().min(MAX_NAMED - 1), fault);
        }
        if !self.faults.is_empty() {
            return Err(list(&self.faults, "\nerror: "));
        }
        let parts: Vec<_> = by_index.iter().flatten().map(|shard| shard.parts.clone()).collect();
        if record::plan(&self.branches[&reference.id], &parts) != reference.id.plan {
            return Err(
                "the shards are damaged: their parts are not the plan that they name".into()
            );
        }
        let mut tally = Tally::default();
        self.shards.iter().for_each(|shard| tally.absorb(&shard.tally));
        tally.total().map_err(|error| error.to_string())
    }
}

fn list(items: &[String], separator: &str) -> String {
    let (named, others) = items.split_at(items.len().min(MAX_NAMED));
    match others.len() {
        0 => named.join(separator),
        more => format!("{}{separator}and {more} more", named.join(separator)),
    }
}
