//! `--shard` and `--checkpoint`, the options that store a count.

use std::path::PathBuf;

use super::input::Source;
use crate::problems::input::InputError;

pub(super) const MAX_SHARDS: usize = 10_000;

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

    /// Refuses a second instance, before the first is counted, if the count is stored.
    pub(super) fn admit(&self, source: Source) -> Source {
        if !self.is_used() {
            return source;
        }
        Box::new(|| {
            let mut instances = source();
            let only = instances.next().map(|first| {
                let first = first?;
                match instances.next().transpose()? {
                    None => Ok(first),
                    Some((line, _)) => Err(InputError {
                        line,
                        message:
                            "--shard and --checkpoint take one instance, but a second starts here"
                                .into(),
                    }),
                }
            });
            Box::new(only.into_iter())
        })
    }
}
