//! The stored form of checkpoints and shards, as `docs/long-counts.md` gives it.
//!
//! Checksums are taken over these types' JSON, so the names and the order of their fields are frozen.

use std::num::NonZero;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::count::{self, Tally, Work};
use crate::engine::Op;
use crate::problems::kit::problem::Instance;
use crate::{Literal, Model};

pub(super) const CHECKPOINT: &str = "ferz-checkpoint";
pub(in crate::cli) const SHARD: &str = "ferz-shard";
pub(super) const MAX_SHARDS: usize = 10_000;
/// The newest. A record has the oldest version that can hold it.
const VERSION: u64 = 2;

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::cli) struct Record {
    pub format: String,
    version: u64,
    pub fingerprint: String,
    pub shard: Option<Shard>,
    pub branches: Vec<Branch>,
    pub unfinished: Vec<Part>,
    /// Each denominator and its numerator, as strings, since JSON's readers round large numbers.
    tally: Vec<(String, String)>,
    /// The estimated millionths of the work that are done.
    pub progress: u32,
    checksum: String,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::cli) struct Shard {
    pub index: usize,
    pub of: usize,
    pub plan: String,
    pub parts: Vec<Part>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::cli) struct Branch {
    literals: Vec<Raw>,
    orbit: Vec<(usize, i64)>,
    anchor: Option<(usize, i64)>,
    /// Absent for 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    weight: Option<NonZero<u64>>,
}

/// The position of a branch, and more literals.
#[derive(Clone, Serialize, Deserialize)]
pub(in crate::cli) struct Part(usize, Vec<Raw>);

/// A literal on the variable at an index, rather than on a view.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Raw(usize, Comparison, i64);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Comparison {
    Eq,
    Ge,
    Le,
    Ne,
}

impl From<&Literal> for Raw {
    fn from(&Literal { var, op, value }: &Literal) -> Self {
        let comparison = match (op, var.sign()) {
            (Op::Eq, _) => Comparison::Eq,
            (Op::Ne, _) => Comparison::Ne,
            (Op::Le, 0) | (Op::Ge, 1) => Comparison::Le,
            (Op::Le | Op::Ge, _) => Comparison::Ge,
        };
        Self(var.index(), comparison, var.unapply(value))
    }
}

impl From<&count::Part> for Part {
    fn from(part: &count::Part) -> Self {
        Self(part.branch, part.literals.iter().map(Raw::from).collect())
    }
}

impl Record {
    /// A checkpoint that holds the branches of `work`, and no parts yet.
    pub fn new(fingerprint: String, work: &Work) -> Self {
        let branch = |branch: &count::Branch| Branch {
            literals: branch.literals.iter().map(Raw::from).collect(),
            orbit: branch.orbit.clone(),
            anchor: branch.anchor,
            weight: NonZero::new(branch.weight).filter(|it| it.get() > 1),
        };
        Self {
            format: CHECKPOINT.into(),
            version: if work.branches.iter().any(|it| it.weight > 1) { 2 } else { 1 },
            fingerprint,
            shard: None,
            branches: work.branches.iter().map(branch).collect(),
            unfinished: Vec::new(),
            tally: Vec::new(),
            progress: 0,
            checksum: String::new(),
        }
    }

    /// Checks a record of the given format.
    pub fn read(value: Value, format: &str) -> Result<Self, String> {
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
        if std::mem::take(&mut record.checksum) != digest(&record) {
            return Err(damaged("the checksum does not match"));
        }
        let is_numbered =
            |shard: &Shard| (1..=shard.of).contains(&shard.index) && shard.of <= MAX_SHARDS;
        if record.version == 0 || !record.shard.iter().all(is_numbered) {
            return Err(damaged("the version or the shard's number is out of range"));
        }
        Ok(record)
    }

    /// One line of JSON, with its checksum.
    pub fn write(&self) -> String {
        let sealed = Self { checksum: digest(self), ..self.clone() };
        format!("{}\n", serde_json::json!(sealed))
    }

    pub fn update(&mut self, parts: &[count::Part], tally: &Tally) {
        self.unfinished = parts.iter().map(Part::from).collect();
        let fractions = tally.0.iter();
        self.tally = fractions.map(|(k, sum)| (k.to_string(), sum.to_string())).collect();
        if tally.0.values().any(|sum| sum.bits() > 128) {
            self.version = 2;
        }
    }

    pub fn tally(&self) -> Result<Tally, String> {
        let mut tally = Tally::default();
        for (k, sum) in &self.tally {
            let k = k.parse().ok().filter(|&k| k > 0);
            let fraction = sum.parse().ok().zip(k);
            let (sum, k) = fraction.ok_or_else(|| damaged("the tally is out of range"))?;
            tally.add(sum, k);
        }
        Ok(tally)
    }

    pub fn work(&self, model: &Model) -> Result<Work, String> {
        let pair = |&(index, value): &(usize, i64)| {
            let var = (index < model.vars().len()).then(|| model.var(index))?;
            let (min, max) = model.bounds(var);
            (min..=max).contains(&value).then_some(var)
        };
        let literal = |&Raw(index, comparison, value): &Raw| {
            let op = match comparison {
                Comparison::Eq => Op::Eq,
                Comparison::Ge => Op::Ge,
                Comparison::Le => Op::Le,
                Comparison::Ne => Op::Ne,
            };
            Some(Literal::new(pair(&(index, value))?, op, value))
        };
        let literals = |raw: &[Raw]| raw.iter().map(literal).collect::<Option<_>>();
        let branch = |branch: &Branch| {
            let mut pairs = branch.orbit.iter().chain(&branch.anchor);
            pairs.all(|it| pair(it).is_some()).then_some(count::Branch {
                literals: literals(&branch.literals)?,
                orbit: branch.orbit.clone(),
                anchor: branch.anchor,
                weight: branch.weight.map_or(1, NonZero::get),
            })
        };
        let part = |Part(branch, raw): &Part| {
            self.branches.get(*branch)?;
            Some(count::Part::new(*branch, literals(raw)?))
        };
        let branches = self.branches.iter().map(branch).collect::<Option<_>>();
        let parts = self.unfinished.iter().map(part).collect::<Option<_>>();
        let (branches, parts) =
            branches.zip(parts).ok_or_else(|| damaged("a part is out of the model's range"))?;
        Ok(Work { branches, parts, tally: self.tally()?, ..Work::default() })
    }
}

pub(super) fn damaged(why: impl std::fmt::Display) -> String {
    format!("it is damaged: {why}")
}

/// The digest of a plan: its branches, and the parts of each shard in order.
pub(in crate::cli) fn plan(branches: &[Branch], shards: &[Vec<Part>]) -> String {
    digest(&(branches, shards))
}

/// What is being counted, in terms that no heuristic or propagator affects.
pub(in crate::cli) fn fingerprint(
    problem: &str,
    instance: &dyn Instance,
    up_to_symmetry: bool,
) -> String {
    let model = instance.model();
    let domains: Vec<_> = model.vars().map(|var| model.bounds(var)).collect();
    let assumptions = sorted(instance.assumptions().iter().map(Raw::from));
    let projection =
        (model.projection.as_ref()).map(|vars| sorted(vars.iter().map(|var| var.index())));
    digest(&(
        problem,
        instance.identity(),
        domains,
        model.gaps(),
        assumptions,
        projection,
        up_to_symmetry,
    ))
}

fn sorted<T: Ord>(items: impl Iterator<Item = T>) -> std::collections::BTreeSet<T> {
    items.collect()
}

/// SHA-256 of compact JSON, in hexadecimal.
fn digest(value: &impl Serialize) -> String {
    let json = serde_json::to_vec(value).expect("records hold no maps, and memory takes any write");
    format!("{:x}", Sha256::digest(json))
}
