//! `--shard`, `--checkpoint` and `ferz merge`. The formats are those of [`crate::count::stored`].

pub(super) mod checkpoint;
pub(super) mod merge;

use std::path::PathBuf;

use self::checkpoint::Checkpoint;
use super::ending::Ending;
use crate::count::stored::{MAX_SHARDS, Share, Storing};

#[derive(clap::Args, Default)]
pub(super) struct Storage {
    /// Count the Ith of N shares, and print it for `merge`
    #[arg(long, value_name = "I/N", value_parser = parse_share, help_heading = "Long counts")]
    pub(super) shard: Option<Share>,
    /// Save to FILE about once a second, and resume from it if it exists
    #[arg(long, value_name = "FILE", help_heading = "Long counts")]
    pub(super) checkpoint: Option<PathBuf>,
    /// The checkpoint, once it is opened.
    #[arg(skip)]
    pub(super) file: Option<Box<Checkpoint>>,
}

fn parse_share(text: &str) -> Result<Share, String> {
    let (index, of) = text.split_once('/').unwrap_or_default();
    match (index.parse(), of.parse()) {
        (Ok(index), Ok(of)) if (1..=of).contains(&index) && of <= MAX_SHARDS => {
            Ok(Share { index, of })
        }
        _ => Err(format!(
            "expected I/N, such as 3/64, with I from 1 to N and N at most {MAX_SHARDS}"
        )),
    }
}

impl Storage {
    pub(super) fn is_used(&self) -> bool {
        self.shard.is_some() || self.checkpoint.is_some()
    }

    /// Reads the checkpoint, if there is to be one.
    pub(super) fn open(&mut self) -> Result<(), Ending> {
        if let Some(path) = &self.checkpoint {
            self.file = Some(Box::new(Checkpoint::open(path)?));
        }
        Ok(())
    }

    /// What opening a model has to know, if its count is to be stored.
    pub(super) fn storing(&self, up_to_symmetry: bool) -> Option<Storing> {
        let saved = self.file.as_ref().and_then(|file| file.saved.clone());
        self.is_used().then_some(Storing { up_to_symmetry, saved })
    }
}
