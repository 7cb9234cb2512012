//! Stored counts: `--shard`, `--checkpoint`, their files, and `ferz merge`.

pub(super) mod checkpoint;
pub(super) mod merge;
pub(super) mod record;

use std::path::PathBuf;

use self::checkpoint::Checkpoint;
use self::record::MAX_SHARDS;
use crate::problems::kit::problem::Instance;

#[derive(clap::Args, Default)]
pub(super) struct Storage {
    /// Count the Ith of N shares, and print it for `ferz merge`
    #[arg(long, value_name = "I/N", value_parser = parse_shard, help_heading = "Long counts")]
    pub(super) shard: Option<(usize, usize)>,
    /// Save to FILE about once a second, and resume from it if it exists
    #[arg(long, value_name = "FILE", help_heading = "Long counts")]
    pub(super) checkpoint: Option<PathBuf>,
}

fn parse_shard(text: &str) -> Result<(usize, usize), String> {
    let numbers =
        text.split_once('/').and_then(|(index, of)| index.parse().ok().zip(of.parse().ok()));
    numbers.filter(|&(index, of)| (1..=of).contains(&index) && of <= MAX_SHARDS).ok_or_else(|| {
        format!("expected I/N, such as 3/64, with I from 1 to N and N at most {MAX_SHARDS}")
    })
}

impl Storage {
    pub(super) fn is_used(&self) -> bool {
        self.shard.is_some() || self.checkpoint.is_some()
    }
}

/// The problem's name in a model's fingerprint.
pub(super) const MODEL: &str = "flatzinc";

/// Tells which model a checkpoint counts.
#[derive(Clone)]
pub(super) struct Saved {
    pub(super) fingerprint: String,
    up_to_symmetry: bool,
}

impl Saved {
    /// `None` without a sound checkpoint. What is wrong with one is said when the count opens it.
    pub(super) fn find(storage: &Storage, up_to_symmetry: bool) -> Option<Self> {
        let record = Checkpoint::open(storage.checkpoint.as_deref()?).ok()?.1?;
        Some(Self { fingerprint: record.fingerprint, up_to_symmetry })
    }

    pub(super) fn is_of(&self, model: &dyn Instance) -> bool {
        self.fingerprint == record::fingerprint(MODEL, model, self.up_to_symmetry)
    }
}
