//! Checkpoints of `.mzn` models that an earlier ferz began.
//!
//! A checkpoint belongs to its FlatZinc, so the model is flattened again with each released library.
//! Some of those flattenings count wrongly. A count goes on only if it shows no sign of a known fault.

use super::instance::UserModel;
use super::names::Names;
use crate::cli::stored::Saved;
use crate::flatzinc::{self, LIBRARY};
use crate::minizinc::shown::Shown;
use crate::minizinc::{Driver, Error, FLAGS, Invocation, Library};
use crate::problems::kit::problem::Verb;
use crate::{Options, Solver};

/// A contradiction that MiniZinc's optimiser sees is found within this many failures.
const REFUTING_FAILURES: u64 = 100;

struct Release {
    /// Each file of its library, after a line of two percent signs and the file's name.
    library: &'static str,
    half_reifies: bool,
}

const RELEASES: [Release; 2] = [
    Release { library: include_str!("format-2.txt"), half_reifies: false },
    Release { library: include_str!("format-1.txt"), half_reifies: true },
];

pub(super) enum Earlier {
    /// The count goes on with this FlatZinc.
    Sound(String),
    /// The count is of this model, but what it has found may be wrong.
    Suspect,
}

/// What an earlier release made of the model, if the saved count is of that rather than of `current`.
pub(super) fn find(
    invocation: &Invocation<'_>,
    current: &UserModel,
    saved: &Saved,
) -> Result<Option<Earlier>, Error> {
    if saved.is_of(current) {
        return Ok(None);
    }
    for release in &RELEASES {
        let mut earlier = release.library().apply(invocation.again()?)?;
        Shown::request(&mut earlier);
        let text = match Driver::start(&earlier, false) {
            Ok((text, _)) => text,
            // That release could not flatten this model, so it saved another.
            Err(Error::Failed(_)) => continue,
            Err(ending) => return Err(ending),
        };
        if !is_saved(&text, saved, invocation)? {
            continue;
        }
        let is_suspect = Shown::read(&earlier).has_loose_outputs()
            || invocation.frees_absent_values()
            || release.uses_mended_part(invocation, &text)?
            || release.half_reifies
                && (may_index_by_condition(&earlier)? || is_refuted(current, invocation));
        return Ok(Some(if is_suspect { Earlier::Suspect } else { Earlier::Sound(text) }));
    }
    Ok(None)
}

impl Release {
    fn library(&self) -> Library {
        let files = self.library.split("\n%% ").skip(1).filter_map(|file| file.split_once('\n'));
        let flags: &[&str] = if self.half_reifies { &[] } else { &["--no-half-reifications"] };
        Library {
            files: files.collect(),
            flags,
            mends_older_versions: false,
            ignores_search_aids: false,
        }
    }

    /// Whether the FlatZinc changes once the parts of the standard library that ferz now replaces are replaced.
    /// The faults of the standard sets show in the outputs, so those stay.
    fn uses_mended_part(&self, invocation: &Invocation<'_>, text: &str) -> Result<bool, Error> {
        let mut library = Library { mends_older_versions: true, ..self.library() };
        // Today's flags would change every half reification, which is judged apart.
        if !self.half_reifies {
            library.flags = FLAGS;
        }
        for &(name, file) in LIBRARY {
            if name != "nosets.mzn" && library.files.iter().all(|&(own, _)| own != name) {
                library.files.push((name, file));
            }
        }
        let (mended, _) = Driver::start(&library.apply(invocation.again()?)?, false)?;
        Ok(mended != text)
    }
}

fn is_saved(text: &str, saved: &Saved, invocation: &Invocation<'_>) -> Result<bool, Error> {
    let (text, saved) = (text.to_owned(), saved.clone());
    invocation.wait_for(move || {
        flatzinc::read(&text).is_ok_and(|program| {
            saved.is_of(&UserModel::new(program, Names::default(), text, None, Verb::Count))
        })
    })
}

/// MiniZinc before 2.8.4 half-reifies wrongly where a condition becomes a number in an array's index.
fn may_index_by_condition(earlier: &Invocation<'_>) -> Result<bool, Error> {
    let unoptimised = earlier.compile(earlier.command().arg("--no-optimize"))?;
    Ok(unoptimised.contains("bool2int(") && unoptimised.contains("_element("))
}

/// Under the first release's library, MiniZinc before 2.7 can lose a contradiction.
fn is_refuted(model: &UserModel, invocation: &Invocation<'_>) -> bool {
    let options =
        invocation.interrupt.limit(Options::new().threads(1).failure_limit(REFUTING_FAILURES));
    let outcome = Solver::new(model.program.model()).options(options).solve();
    outcome.is_ok_and(|outcome| outcome.is_complete() && outcome.so_far().is_none())
}
