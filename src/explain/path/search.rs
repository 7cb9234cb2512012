//! Level 4: values that only a search shows to be forced. It also makes any reason shorter, with a bounded effort.

use super::marks::Cited;
use super::{Blanks, Found, Pattern};
use crate::engine::{IntVar, Literal};
use crate::error::Error;
use crate::explain::Inquiry;
use crate::explain::oracle::Reply;
use crate::model::Solution;

impl Inquiry<'_> {
    /// Notes the blanks that other solutions soon show not to be forced, so that no level tries in vain to fix them.
    /// If the first few are not such, there may well be only one solution, and it looks no further.
    pub(super) fn look_for_free(
        &mut self,
        blanks: &mut Blanks,
        known: usize,
        solution: &Solution,
    ) -> Result<(), Error> {
        let (all, tuning) = (Vec::from_iter(0..known), &self.options.limits.tuning.explain);
        let mut misses = 0;
        for var in Vec::from_iter(blanks.vars()) {
            if misses == tuning.hint_candidates && !blanks.has_free() {
                break;
            } else if !blanks.is_free(var.index()) {
                match self.oracle.attempt(
                    &all,
                    &[var.ne(solution.value(var))],
                    tuning.hint_efforts[1],
                )? {
                    Some(Reply::Solution(other)) => blanks.free_where_differing(solution, &other),
                    _ => misses += 1,
                }
            }
        }
        Ok(())
    }

    /// A blank that is forced, given the first `known` positions. Of those that take the least effort, it has a short reason.
    /// Blanks that turn out not to be forced are noted.
    pub(super) fn search_step(
        &mut self,
        blanks: &mut Blanks,
        known: usize,
        solution: &Solution,
    ) -> Result<Option<Found>, Error> {
        let tuning = &self.options.limits.tuning.explain;
        let (all, mut forced): (Vec<usize>, _) = ((0..known).collect(), Vec::new());
        let mut open: Vec<IntVar> = blanks.vars().collect();
        for effort in tuning.hint_efforts.map(Some).into_iter().chain([None]) {
            let enough =
                if effort == Some(tuning.hint_efforts[0]) { tuning.hint_candidates } else { 1 };
            let mut hard = Vec::new();
            for var in open {
                if forced.len() == enough || blanks.is_free(var.index()) {
                    continue;
                }
                let value = var.eq(solution.value(var));
                let reply = match effort {
                    Some(failures) => self.oracle.attempt(&all, &[!value], failures)?,
                    None => Some(self.oracle.ask(&all, &[!value])?),
                };
                match reply {
                    Some(Reply::Core(core)) => forced.push((value, core)),
                    Some(Reply::Solution(other)) => blanks.free_where_differing(solution, &other),
                    None => hard.push(var),
                }
            }
            open = if forced.is_empty() { hard } else { Vec::new() };
        }
        let Some((value, mut reason)) = forced.into_iter().min_by_key(|(_, core)| core.len())
        else {
            return Ok(None);
        };
        self.trim(&mut reason, value)?;
        Ok(Some(Found { value, cited: Cited::from_iter(reason), pattern: Pattern::Search }))
    }

    /// Leaves out what a value's reason does not need, as far as a bounded effort shows. Returns whether the rest is all needed.
    pub(super) fn trim(&mut self, reason: &mut Vec<usize>, value: Literal) -> Result<bool, Error> {
        let tuning = &self.options.limits.tuning.explain;
        let (until, mut is_minimal) = (self.oracle.work + tuning.trim_work, true);
        for position in reason.clone() {
            let Ok(at) = reason.binary_search(&position) else { continue };
            if self.oracle.work >= until {
                return Ok(false);
            }
            let rest = [&reason[..at], &reason[at + 1..]].concat();
            match self.oracle.attempt(&rest, &[!value], tuning.patience)? {
                Some(Reply::Core(core)) => *reason = core,
                Some(Reply::Solution(_)) => {}
                None => is_minimal = false,
            }
        }
        Ok(is_minimal)
    }
}
