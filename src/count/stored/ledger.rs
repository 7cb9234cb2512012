//! A count that is under way, and the record that follows it.

use super::numbering::Numbering;
use super::record::{Record, Shard, Share, damaged, plan_digest, store_parts};
use super::subject::Subject;
use crate::count::{Count, Part, Tally, Work};

pub(crate) struct Ledger<'a> {
    pub record: Record,
    numbering: &'a Numbering,
}

impl<'a> Ledger<'a> {
    /// Plans the whole count, or one share of it.
    pub fn begin(
        subject: &'a Subject<'_>,
        count: &mut Count<'_>,
        share: Option<Share>,
    ) -> Result<(Self, Work), String> {
        let mut work = count.whole();
        let mut ledger = Self::new(subject, &work)?;
        if let Some(Share { index, of }) = share {
            let mut shares = count.shards(&work, of);
            let stored = shares.iter().map(|parts| store_parts(parts, ledger.numbering));
            let mut stored = stored.collect::<Result<Vec<_>, _>>()?;
            let plan = plan_digest(&ledger.record.branches, &stored);
            ledger.record.shard =
                Some(Shard { index, of, plan, parts: stored.swap_remove(index - 1) });
            work.parts = shares.swap_remove(index - 1);
            ledger.update(&work.parts, &work.tally, 0)?;
        }
        Ok((ledger, work))
    }

    /// Goes on from a checkpoint. It gives `None` if the checkpoint is of this count but may be wrong, and
    /// an error if it is damaged or of another count.
    pub fn resume(
        subject: &'a Subject<'_>,
        record: Record,
        share: Option<Share>,
    ) -> Result<Option<(Self, Work)>, String> {
        const OTHER: &str = "it belongs to another count";
        let alias = subject.alias.as_ref().filter(|alias| alias.fingerprint == record.fingerprint);
        if alias.is_none() && record.fingerprint != subject.fingerprint {
            return Err(format!("{OTHER}: the problem, the instance or --up-to-symmetry differs"));
        }
        if record.share() != share {
            return Err(match record.share() {
                Some(Share { index, of }) => format!("{OTHER}, with --shard {index}/{of}"),
                None => format!("{OTHER}, without --shard"),
            });
        }
        let Some(alias) = alias else {
            if record.flatzinc.as_ref() != subject.flattening {
                return Err(damaged("its FlatZinc does not match its digest"));
            }
            let work = record.work(&subject.numbering, subject.model)?;
            return Ok(Some((Self { record, numbering: &subject.numbering }, work)));
        };
        let Some(numbering) = &alias.numbering else { return Ok(None) };
        let work = record.work(numbering, subject.model)?;
        // A shard keeps its version and its numbers, to merge with the others. A whole count moves to today's.
        if share.is_some() {
            return Ok(Some((Self { record, numbering }, work)));
        }
        let mut ledger = Self::new(subject, &work)?;
        ledger.record.progress = record.progress;
        Ok(Some((ledger, work)))
    }

    fn new(subject: &'a Subject<'_>, work: &Work) -> Result<Self, String> {
        let Subject { fingerprint, flattening, numbering, .. } = subject;
        let record =
            Record::new(fingerprint.clone(), flattening.cloned(), &work.branches, numbering)?;
        let mut ledger = Self { record, numbering };
        ledger.update(&work.parts, &work.tally, 0)?;
        Ok(ledger)
    }

    /// Records the unfinished parts, the tally of the others, and the millionths of the work that are done.
    pub fn update(&mut self, parts: &[Part], tally: &Tally, progress: u32) -> Result<(), String> {
        self.record.unfinished = store_parts(parts, self.numbering)?;
        self.record.set_tally(tally);
        self.record.progress = progress;
        Ok(())
    }
}
