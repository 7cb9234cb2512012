//! Stored counts: checkpoints and shards, in the formats that `docs/long-counts.md` gives.
//!
//! A [`Subject`] says what is counted, by a fingerprint, and how its variables are numbered. Neither depends on what
//! a reader or a presolve makes of it. A [`Ledger`] keeps a count of that subject as a [`Record`], which goes to a
//! checkpoint's [`journal`] or, as a finished shard, to a [`Merger`]. What only old files need is in [`earlier`].

mod digest;
mod earlier;
pub(crate) mod journal;
mod ledger;
mod merge;
mod numbering;
mod origin;
mod record;
mod shares;
mod subject;

pub(crate) use self::ledger::Ledger;
pub(crate) use self::merge::Merger;
pub(crate) use self::origin::{Origin, Storing};
pub(crate) use self::record::{MAX_SHARDS, Record, Share};
pub(crate) use self::subject::Subject;
