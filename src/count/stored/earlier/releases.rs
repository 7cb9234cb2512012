//! How the releases that wrote versions 1 and 2 flattened a model.
//!
//! Some of those flattenings count wrongly. A count goes on only if it shows no sign of a known fault.

use crate::flatzinc::{self, LIBRARY};
use crate::minizinc::shown::Shown;
use crate::minizinc::{Driver, Error, Invocation, Library};
use crate::{Options, Solver};

/// A contradiction that MiniZinc's optimiser sees is found within this many failures.
const REFUTING_FAILURES: u64 = 100;

/// The files of the standard library that a release used, and that ferz has since replaced to mend a fault.
/// A file that is replaced only for speed does not belong here, since it would make sound counts start again.
/// The faults of the standard sets show in the outputs, so `nosets.mzn` is not needed either.
const MENDED_FILES: &[&str] = &[
    "fzn_alternative.mzn",
    "fzn_array_opt_int_union.mzn",
    "fzn_circuit_reif.mzn",
    "fzn_cumulative_opt.mzn",
    "fzn_cumulative_opt_reif.mzn",
    "fzn_cumulative_reif.mzn",
    "fzn_disjunctive_opt.mzn",
    "fzn_disjunctive_strict_opt.mzn",
    "fzn_global_cardinality_low_up_closed_reif.mzn",
    "fzn_global_cardinality_reif.mzn",
    "fzn_mdd_nondet_reif.mzn",
    "fzn_regular_reif.mzn",
    "fzn_regular_set_reif.mzn",
    "fzn_sliding_sum_reif.mzn",
    "fzn_span.mzn",
    "fzn_span_reif.mzn",
    "fzn_subcircuit_reif.mzn",
    "fzn_symmetric_all_different_reif.mzn",
    "fzn_table_bool_reif.mzn",
    "fzn_table_int_reif.mzn",
];

pub(super) struct Release {
    /// Each file of its library, after a line of two percent signs and the file's name.
    library: &'static str,
    half_reifies: bool,
}

pub(super) const ALL: [Release; 2] = [
    Release { library: include_str!("format-2.txt"), half_reifies: false },
    Release { library: include_str!("format-1.txt"), half_reifies: true },
];

impl Release {
    /// This release's invocation of the same model, and its FlatZinc. `None` if it could not flatten the model.
    pub fn flatten<'a>(
        &self,
        invocation: &Invocation<'a>,
    ) -> Result<Option<(Invocation<'a>, String)>, Error> {
        let mut earlier = invocation.again()?;
        self.library().apply(&mut earlier)?;
        Shown::request(&mut earlier);
        match Driver::start(&earlier, false) {
            Ok((text, _)) => Ok(Some((earlier, text))),
            Err(Error::Failed(_)) => Ok(None),
            Err(Error::Stopped) => Err(Error::Stopped),
        }
    }

    /// Whether what [`Self::flatten`] gave shows a sign of a known fault. `current` is today's FlatZinc.
    pub fn may_count_wrongly(
        &self,
        earlier: &Invocation<'_>,
        text: &str,
        current: &str,
    ) -> Result<bool, Error> {
        Ok(Shown::read(earlier).has_loose_outputs()
            || earlier.frees_absent_values()
            || self.uses_mended_part(earlier, text)?
            || self.half_reifies
                && (may_index_by_condition(earlier)? || is_refuted(current, earlier)?))
    }

    fn library(&self) -> Library<'static> {
        let files = self.library.split("\n%% ").skip(1).filter_map(|file| file.split_once('\n'));
        let flags: &[&str] = if self.half_reifies { &[] } else { &["--no-half-reifications"] };
        Library {
            files: files.collect(),
            flags,
            mends_older_versions: false,
            ignores_search_aids: false,
        }
    }

    /// Whether the FlatZinc changes once the faults that ferz now mends are mended.
    fn uses_mended_part(&self, invocation: &Invocation<'_>, text: &str) -> Result<bool, Error> {
        let mut library = Library { mends_older_versions: true, ..self.library() };
        // These flags would change every half reification, which is judged apart.
        if !self.half_reifies {
            library.flags = &["--no-half-reifications", "--no-chain-compression"];
        }
        for &(name, file) in LIBRARY {
            // The files whose names start with `ferz_` count only where a mended one includes them.
            let is_mend = MENDED_FILES.contains(&name) || name.starts_with("ferz_");
            if is_mend && library.files.iter().all(|&(own, _)| own != name) {
                library.files.push((name, file));
            }
        }
        let mut mended = invocation.again()?;
        library.apply(&mut mended)?;
        let (mended_text, _) = Driver::start(&mended, false)?;
        Ok(mended_text != text)
    }
}

/// MiniZinc before 2.8.4 half-reifies wrongly where a condition becomes a number in an array's index.
fn may_index_by_condition(earlier: &Invocation<'_>) -> Result<bool, Error> {
    let unoptimised = earlier.compile(earlier.command().arg("--no-optimize"))?;
    Ok(unoptimised.contains("bool2int(") && unoptimised.contains("_element("))
}

/// Under the first release's library, MiniZinc before 2.7 can lose a contradiction that today's FlatZinc has.
fn is_refuted(current: &str, invocation: &Invocation<'_>) -> Result<bool, Error> {
    let (text, options) =
        (current.to_owned(), Options::new().threads(1).failure_limit(REFUTING_FAILURES));
    // If today's FlatZinc cannot be read, the count is sent to it, and ends with the reader's error.
    invocation.wait_for(move || {
        let Ok(program) = flatzinc::read(&text) else { return true };
        let outcome = Solver::new(program.model()).options(options).solve();
        outcome.is_ok_and(|outcome| outcome.is_complete() && outcome.so_far().is_none())
    })
}
