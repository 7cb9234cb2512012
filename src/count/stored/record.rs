//! The JSON object that a checkpoint or a shard is.
//!
//! Checksums are taken over these types' JSON, so the names and the order of their fields are frozen.

use std::fmt::Display;
use std::num::NonZero;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::digest;
use super::numbering::{Numbering, Pair, StoredLiteral};
use crate::Model;
use crate::count::{Branch, Part, Tally, Work};

pub(super) const CHECKPOINT: &str = "ferz-checkpoint";
pub(super) const SHARD: &str = "ferz-shard";
pub(crate) const MAX_SHARDS: usize = 10_000;
const VERSION: u64 = 3;

/// A count is cut only on the variables that tell solutions apart, all of which have numbers.
const UNNUMBERED: &str = "internal error: the count was cut on a hidden variable; please report it";

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Record {
    format: String,
    version: u64,
    pub(super) fingerprint: String,
    /// This is absent unless a `.mzn` model is counted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) flatzinc: Option<Flattening>,
    pub(super) shard: Option<Shard>,
    pub(super) branches: Vec<StoredBranch>,
    pub(super) unfinished: Vec<StoredPart>,
    /// Each denominator and its numerator, as strings, since JSON's readers round large numbers.
    tally: Vec<(String, String)>,
    /// The estimated millionths of the work that are done.
    pub progress: u32,
    /// This is empty in memory.
    checksum: String,
}

/// The FlatZinc of a `.mzn` model.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Flattening {
    pub digest: String,
    /// Only a checkpoint's first record has the text. The digest vouches for it, so the checksum leaves it out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub text: Option<Arc<String>>,
}

/// The Ith of N shares of a count.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Share {
    pub index: usize,
    pub of: usize,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Shard {
    pub index: usize,
    pub of: usize,
    pub plan: String,
    pub parts: Vec<StoredPart>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct StoredBranch {
    literals: Vec<StoredLiteral>,
    orbit: Vec<Pair>,
    anchor: Option<Pair>,
    /// This is absent for 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    weight: Option<NonZero<u64>>,
}

/// The position of a branch, and more literals.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct StoredPart(usize, Vec<StoredLiteral>);

impl StoredBranch {
    fn new(branch: &Branch, numbering: &Numbering) -> Option<Self> {
        let anchor = match branch.anchor {
            Some(pair) => Some(numbering.store_pair(pair)?),
            None => None,
        };
        Some(Self {
            literals: all(&branch.literals, |literal| numbering.store(literal))?,
            orbit: all(&branch.orbit, |&pair| numbering.store_pair(pair))?,
            anchor,
            weight: NonZero::new(branch.weight).filter(|weight| weight.get() > 1),
        })
    }

    fn load(&self, numbering: &Numbering, model: &Model) -> Option<Branch> {
        let anchor = match self.anchor {
            Some(pair) => Some(numbering.load_pair(pair, model)?),
            None => None,
        };
        Some(Branch {
            literals: all(&self.literals, |literal| numbering.load(literal))?,
            orbit: all(&self.orbit, |&pair| numbering.load_pair(pair, model))?,
            anchor,
            weight: self.weight.map_or(1, NonZero::get),
        })
    }
}

pub(super) fn store_parts(
    parts: &[Part],
    numbering: &Numbering,
) -> Result<Vec<StoredPart>, String> {
    let store = |part: &Part| {
        Some(StoredPart(part.branch, all(&part.literals, |literal| numbering.store(literal))?))
    };
    all(parts, store).ok_or_else(|| UNNUMBERED.into())
}

/// Converts every item, or gives `None` if one cannot be converted.
fn all<T, U>(items: &[T], convert: impl Fn(&T) -> Option<U>) -> Option<Vec<U>> {
    items.iter().map(convert).collect()
}

impl Record {
    /// A checkpoint of a whole count that has these branches, and no parts yet.
    pub(super) fn new(
        fingerprint: String,
        flatzinc: Option<Flattening>,
        branches: &[Branch],
        numbering: &Numbering,
    ) -> Result<Self, String> {
        Ok(Self {
            format: CHECKPOINT.into(),
            version: VERSION,
            fingerprint,
            flatzinc,
            shard: None,
            branches: all(branches, |branch| StoredBranch::new(branch, numbering))
                .ok_or(UNNUMBERED)?,
            unfinished: Vec::new(),
            tally: Vec::new(),
            progress: 0,
            checksum: String::new(),
        })
    }

    /// Checks a record of the given format.
    pub(super) fn read(value: Value, format: &str) -> Result<Self, String> {
        match (value["format"].as_str(), value["version"].as_u64()) {
            (Some(own @ (CHECKPOINT | SHARD)), _) if own != format => {
                return Err(format!("this is a {own} file, not a {format} file"));
            }
            (own, _) if own != Some(format) => return Err(format!("this is not a {format} file")),
            (_, Some(version)) if version > VERSION => {
                return Err(format!("its format has version {version}, which needs a newer ferz"));
            }
            _ => {}
        }
        let mut record: Self = serde_json::from_value(value).map_err(damaged)?;
        if std::mem::take(&mut record.checksum) != digest::of_json(&record.without_text()) {
            return Err(damaged("the checksum does not match"));
        }
        let is_numbered =
            |share: Share| (1..=share.of).contains(&share.index) && share.of <= MAX_SHARDS;
        if record.version == 0 || !record.share().is_none_or(is_numbered) {
            return Err(damaged("the version or the shard's number is out of range"));
        }
        Ok(record)
    }

    /// One line of JSON, with its checksum.
    pub(super) fn line(&self) -> Vec<u8> {
        let sealed = Self { checksum: digest::of_json(&self.without_text()), ..self.clone() };
        let mut line =
            serde_json::to_vec(&sealed).expect("records hold no maps, and memory takes any write");
        line.push(b'\n');
        line
    }

    /// The line that a finished shard prints. `None` for a whole count.
    pub fn shard_line(&self) -> Option<Vec<u8>> {
        let as_shard = || Self { format: SHARD.into(), ..self.without_text() }.line();
        self.shard.is_some().then(as_shard)
    }

    /// The FlatZinc that the record keeps.
    pub(super) fn text(&self) -> Option<&Arc<String>> {
        self.flatzinc.as_ref()?.text.as_ref()
    }

    pub(super) fn without_text(&self) -> Self {
        let mut record = self.clone();
        if let Some(flattening) = &mut record.flatzinc {
            flattening.text = None;
        }
        record
    }

    /// Whether it is of version 1 or 2.
    pub(super) fn is_earlier(&self) -> bool {
        self.version <= 2
    }

    pub(super) fn share(&self) -> Option<Share> {
        self.shard.as_ref().map(|&Shard { index, of, .. }| Share { index, of })
    }

    pub(super) fn set_tally(&mut self, Tally(fractions): &Tally) {
        let texts =
            fractions.iter().map(|(denominator, sum)| (denominator.to_string(), sum.to_string()));
        self.tally = texts.collect();
        // Version 1 has no larger numerators.
        if fractions.values().any(|sum| sum.bits() > 128) {
            self.version = self.version.max(2);
        }
    }

    pub(super) fn tally(&self) -> Result<Tally, String> {
        let mut tally = Tally::default();
        for (denominator, sum) in &self.tally {
            match (sum.parse(), denominator.parse()) {
                (Ok(sum), Ok(denominator @ 1..)) => tally.add(sum, denominator),
                _ => return Err(damaged("the tally is out of range")),
            }
        }
        Ok(tally)
    }

    /// The count that is left to do, on the model's variables.
    pub(super) fn work(&self, numbering: &Numbering, model: &Model) -> Result<Work, String> {
        let load_part = |StoredPart(branch, literals): &StoredPart| {
            let literals = all(literals, |literal| numbering.load(literal))?;
            (*branch < self.branches.len()).then(|| Part::new(*branch, literals))
        };
        let branches = all(&self.branches, |branch| branch.load(numbering, model));
        let (Some(branches), Some(parts)) = (branches, all(&self.unfinished, load_part)) else {
            return Err(damaged("a part is out of the model's range"));
        };
        Ok(Work { branches, parts, tally: self.tally()?, ..Work::default() })
    }
}

pub(super) fn damaged(why: impl Display) -> String {
    format!("it is damaged: {why}")
}

/// The digest of a plan: its branches, and the parts of each shard in order.
pub(super) fn plan_digest(branches: &[StoredBranch], shards: &[Vec<StoredPart>]) -> String {
    digest::of_json(&(branches, shards))
}
