//! A model's rules, kept apart through flattening.
//!
//! MiniZinc folds constraints into domains and into each other, and their names go with them. So the model is
//! [`rewrite`]n with each rule behind a guard. A part that cannot be, such as a global without a reified form, is
//! flattened by itself for each rule that has it, and joined to the [`flat`] model.

mod files;
mod flat;
mod rewrite;

use std::fs::File;
use std::ops::Range;
use std::process::Command;

use self::files::{ModelFile, stand_in};
pub(super) use self::flat::mark_names;
pub(in crate::cli) use self::rewrite::Scope;
use self::rewrite::{Found, Leaf, Rewriter};
use super::driver::Driver;
use super::invocation::{Invocation, NOT_FLATTENED};
use crate::cli::ending::{Ending, tell};
use crate::cli::input::whole_text;

/// Like [`Driver::start`], but with the constraints of rules marked for the reader. All the model's
/// variables must have labels. After a failure, the invocation's last messages say why.
pub(super) fn flatten(
    invocation: &mut Invocation<'_>,
    scope: Scope,
    as_json: bool,
) -> Result<(String, Option<Driver>), Ending> {
    let (files, plain) = (files::read(invocation)?, invocation.command());
    let names = files.iter().enumerate().map(|(at, it)| (stand_in(at), it.name.clone()));
    invocation.replace_models(names.collect());
    invocation.add_text("guards.mzn", include_bytes!("guards.mzn"))?;
    let flattener = Flattener { invocation, files: &files, scope };
    let found = flattener.write(&|_| Leaf::Guarded)?;
    // A verb may open the model under several scopes.
    for warning in found.strays.iter().filter(|_| scope == Scope::Named) {
        tell(format_args!("warning: {warning}"));
    }
    let ((text, driver), apart) = match Driver::start(invocation, as_json) {
        Err(Ending::Failed(_)) => {
            // A fault of the model's own is shown in its own files.
            flattener.compile(plain)?;
            let rigid = flattener.list_rigid(&found)?;
            let started = Driver::start(invocation, as_json)?;
            let apart = flattener.flatten_apart(flat::listed(&started.0), &rigid)?;
            (started, apart)
        }
        started => (started?, Vec::new()),
    };
    Ok((invocation.watch.wait_for(move || flat::mark_guards(&text, &apart))?, driver))
}

struct Flattener<'a> {
    invocation: &'a Invocation<'a>,
    files: &'a [ModelFile],
    scope: Scope,
}

impl Flattener<'_> {
    /// Writes the model with each leaf in some form.
    fn write<'f>(&self, forms: &dyn Fn(usize) -> Leaf<'f>) -> Result<Found, Ending> {
        let forms = |leaf| forms(leaf);
        let mut rewriter = Rewriter::new(self.files, self.scope, &forms);
        for (at, file) in self.files.iter().enumerate() {
            self.invocation.write(&stand_in(at), rewriter.rewrite(file).as_bytes())?;
        }
        Ok(rewriter.found)
    }

    fn flatten<'f>(&self, forms: &dyn Fn(usize) -> Leaf<'f>) -> Result<String, Ending> {
        self.write(forms)?;
        self.compile(self.invocation.command())
    }

    fn compile(&self, mut command: Command) -> Result<String, Ending> {
        let (invocation, flat) = (self.invocation, self.invocation.path("guarded.fzn"));
        command.args(["--compile", "--no-output-ozn", "--fzn"]).arg(&flat);
        invocation.try_output(&mut command)?.ok_or_else(|| invocation.refuse(NOT_FLATTENED))?;
        File::open(flat).and_then(whole_text).map_err(|error| invocation.refuse(error))
    }

    /// Finds the leaves that cannot be guarded, and writes the model with those only listed.
    fn list_rigid(&self, found: &Found) -> Result<Vec<usize>, Ending> {
        let mut rigid = Vec::new();
        self.search(0..found.leaves, &mut rigid)?;
        // Only the model's own variables have labels, by which flattenings are joined.
        if let Some(place) = rigid.iter().find_map(|&leaf| found.sharing(leaf)) {
            // What the trials said is beside the point.
            self.invocation.write("messages", b"")?;
            return Err(Ending::Failed(format!(
                "{place}: a variable of this `let` may be shared by several rules, one of which \
                MiniZinc cannot reify; declare it at the top level, or name only the whole `let`"
            )));
        }
        self.write(&|leaf| if rigid.contains(&leaf) { Leaf::Listed } else { Leaf::Guarded })?;
        Ok(rigid)
    }

    /// Each of these rules, with the FlatZinc of its `rigid` leaves alone.
    fn flatten_apart(
        &self,
        names: Vec<String>,
        rigid: &[usize],
    ) -> Result<Vec<(String, String)>, Ending> {
        let flatten = |name: String| {
            let only = |leaf| if rigid.contains(&leaf) { Leaf::Only(&name) } else { Leaf::Omitted };
            self.flatten(&only).map(|flat| (name, flat))
        };
        names.into_iter().map(flatten).collect()
    }

    /// Finds by halving the leaves that cannot be guarded, among some that cannot all be.
    fn search(&self, leaves: Range<usize>, rigid: &mut Vec<usize>) -> Result<(), Ending> {
        if leaves.len() <= 1 {
            rigid.extend(leaves);
            return Ok(());
        }
        let middle = leaves.start.midpoint(leaves.end);
        for half in [leaves.start..middle, middle..leaves.end] {
            let forms = |leaf| if half.contains(&leaf) { Leaf::Guarded } else { Leaf::Omitted };
            match self.flatten(&forms) {
                Err(Ending::Failed(_)) => self.search(half, rigid)?,
                other => drop(other?),
            }
        }
        Ok(())
    }
}
