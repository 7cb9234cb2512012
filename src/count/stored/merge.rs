//! Proves that shards are exactly one plan, and adds them up.

use std::collections::BTreeMap;

use num_bigint::BigUint;
use serde_json::Deserializer;

use super::record::{Record, SHARD, StoredBranch, StoredPart, damaged, plan_digest};
use crate::count::Tally;

/// The most faults, or runs of missing shards, that are spelt out.
const MAX_NAMED: usize = 20;

/// What all shards of a count agree on.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct PlanId {
    fingerprint: String,
    /// The digest of a `.mzn` model's FlatZinc, whose outputs the parts name.
    flatzinc: Option<String>,
    of: usize,
    plan: String,
}

/// A shard, and where it was read.
struct Found {
    place: String,
    id: PlanId,
    is_earlier: bool,
    index: usize,
    parts: Vec<StoredPart>,
    tally: Tally,
}

#[derive(Default)]
pub(crate) struct Merger {
    shards: Vec<Found>,
    /// Those of each plan's first shard.
    branches: BTreeMap<PlanId, Vec<StoredBranch>>,
    faults: Vec<String>,
}

impl Merger {
    /// Takes all the shards in a text. `place` names a line of it for messages.
    pub fn read(&mut self, text: &str, place: impl Fn(usize) -> String) {
        let mut values = Deserializer::from_str(text).into_iter();
        let (mut line, mut counted) = (1, 0);
        loop {
            let start = text.len() - text[values.byte_offset()..].trim_start().len();
            line += text[counted..start].matches('\n').count();
            counted = start;
            let place = place(line);
            let record = match values.next() {
                None => return,
                Some(Err(error)) => return self.add_fault(format!("{place}: {}", damaged(error))),
                Some(Ok(value)) => Record::read(value, SHARD),
            };
            if let Err(why) = record.and_then(|record| self.add(record, &place)) {
                self.add_fault(format!("{place}: {why}"));
            }
        }
    }

    /// Notes a fault, such as a file that cannot be read, to be reported with the others.
    pub fn add_fault(&mut self, fault: String) {
        self.faults.push(fault);
    }

    fn add(&mut self, record: Record, place: &str) -> Result<(), String> {
        let (tally, is_earlier) = (record.tally()?, record.is_earlier());
        let shard = record.shard.filter(|_| record.unfinished.is_empty());
        let shard = shard.ok_or_else(|| damaged("it is not a finished shard"))?;
        let flatzinc = record.flatzinc.map(|flattening| flattening.digest);
        let id =
            PlanId { fingerprint: record.fingerprint, flatzinc, of: shard.of, plan: shard.plan };
        let branches = self.branches.entry(id.clone());
        if *branches.or_insert_with(|| record.branches.clone()) != record.branches {
            return Err(damaged("its branches are not those of the shards before it"));
        }
        let (place, index, parts) = (place.into(), shard.index, shard.parts);
        self.shards.push(Found { place, id, is_earlier, index, parts, tally });
        Ok(())
    }

    /// The count, or else every fault.
    pub fn total(mut self) -> Result<BigUint, Vec<String>> {
        // The plan is that of the most shards, so that the odd one out is named even if it is first.
        let mut votes = BTreeMap::<&PlanId, usize>::new();
        for shard in &self.shards {
            *votes.entry(&shard.id).or_default() += 1;
        }
        let Some(reference) = self.shards.iter().rev().max_by_key(|shard| votes[&shard.id]) else {
            return Err(abridged(self.faults));
        };
        let mut by_index: Vec<Option<&Found>> = vec![None; reference.id.of];
        for shard in &self.shards {
            let why = if let Some(difference) = shard.difference(reference) {
                format!("is foreign: {difference}")
            } else if let Some(first) = by_index[shard.index - 1] {
                format!("is repeated: it is also at {}", first.place)
            } else {
                by_index[shard.index - 1] = Some(shard);
                continue;
            };
            self.faults
                .push(format!("{}: shard {}/{} {why}", shard.place, shard.index, shard.id.of));
        }
        let missing: Vec<_> =
            (1..=by_index.len()).filter(|index| by_index[index - 1].is_none()).collect();
        if !missing.is_empty() {
            let fault = format!("missing shard(s) {} of {}", runs(&missing), by_index.len());
            self.faults.insert(self.faults.len().min(MAX_NAMED - 1), fault);
        }
        if !self.faults.is_empty() {
            return Err(abridged(self.faults));
        }
        let parts: Vec<_> = by_index.iter().flatten().map(|shard| shard.parts.clone()).collect();
        if plan_digest(&self.branches[&reference.id], &parts) != reference.id.plan {
            let fault = "the shards are damaged: their parts are not the plan that they name";
            return Err(vec![fault.into()]);
        }
        let mut tally = Tally::default();
        for shard in &self.shards {
            tally.absorb(&shard.tally);
        }
        tally.total().map_err(|error| vec![error.to_string()])
    }
}

impl Found {
    /// Why this shard is not of the same plan as another, if it is not.
    fn difference(&self, other: &Self) -> Option<String> {
        let place = &other.place;
        if self.id.fingerprint != other.id.fingerprint {
            let is_mixed = self.is_earlier != other.is_earlier;
            let or_else =
                if is_mixed { ", or an earlier release began one of the two" } else { "" };
            Some(format!("it counts something other than {place}{or_else}"))
        } else if self.id.flatzinc != other.id.flatzinc {
            Some(format!(
                "its model was flattened differently from that of {place}, as by another MiniZinc or release"
            ))
        } else if self.id.of != other.id.of {
            Some(format!("{place} is one of {}", other.id.of))
        } else if self.id.plan != other.id.plan {
            Some(format!("it was planned with other options or another release than {place}"))
        } else {
            None
        }
    }
}

/// Ascending numbers as a list such as `2, 5-7`.
fn runs(numbers: &[usize]) -> String {
    let runs = numbers.chunk_by(|one, next| one + 1 == *next).map(|run| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    });
    abridged(runs.collect()).join(", ")
}

/// The first few items, and then how many more there are.
fn abridged(mut items: Vec<String>) -> Vec<String> {
    if items.len() > MAX_NAMED {
        let more = items.len() - MAX_NAMED;
        items.truncate(MAX_NAMED);
        items.push(format!("and {more} more"));
    }
    items
}
