//! A model's rules, kept apart through flattening.
//!
//! MiniZinc folds constraints into domains and into each other, and their names go with them. So the model is
//! [`rewrite`]n with each rule behind a guard. A part that cannot be is *rigid*, as a global without a reified form
//! is. It is flattened by itself for each rule that has it, and joined to the [`flat`] model.

mod domains;
mod flat;
mod functions;
mod leaves;
mod rewrite;

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;
use std::rc::Rc;

pub(crate) use self::flat::mark_names;
use self::functions::{Callees, Function};
use self::leaves::{Found, Leaf};
pub(crate) use self::rewrite::Scope;
use self::rewrite::{Rewriter, Survey};
use super::definitions;
use super::driver::Driver;
use super::error::Error;
use super::files::{self, ModelFile, stand_in};
use super::invocation::{Invocation, StandIn};

/// Like [`Driver::start`], but with the constraints of rules marked for the reader. All the model's
/// variables must have labels. After a failure, the invocation's last messages say why.
pub(super) fn flatten(
    invocation: &mut Invocation<'_>,
    scope: Scope,
    as_json: bool,
) -> Result<(String, Option<Driver>), Error> {
    let (files, mut plain) = (Rc::clone(&invocation.own_files), invocation.command());
    let stand_ins = files
        .iter()
        .enumerate()
        .map(|(at, file)| StandIn { file: stand_in(at), original: file.name.clone() });
    invocation.replace_models(stand_ins.collect());
    invocation.add_text("guards.mzn", include_bytes!("guards.mzn"))?;

    let mut functions: Vec<_> =
        files.iter().flat_map(|file| Function::all_in(&file.tokens)).collect();
    let survey =
        Survey { scope, callees: Callees::new(&functions), definitions: definitions::find(&files) };
    let standard = match survey.callees.named.is_empty() {
        true => Vec::new(),
        false => files::read_standard(invocation.standard_library()?, &files)?,
    };
    functions.extend(standard.iter().flat_map(Function::all_in));
    let twinned = overloads(functions, &survey.callees.named);
    let flattener = Flattener { invocation, files: &files, survey: &survey, twinned: &twinned };

    let found = flattener.write(&|_| Leaf::Erased)?;
    // A verb may open the model under several scopes.
    if scope == Scope::Named {
        for warning in found.strays.iter() {
            invocation.warn(warning);
        }
    }
    let mut rigid = found.promising.clone();
    flattener.write_guarded(&found, &rigid)?;
    let (text, driver) = match Driver::start(invocation, as_json) {
        Err(Error::Failed(_)) => {
            // A fault of the model's own is shown in its own files.
            invocation.compile(&mut plain)?;
            flattener.find_rigid(0..found.leaves, &mut rigid)?;
            flattener.write_guarded(&found, &rigid)?;
            Driver::start(invocation, as_json)?
        }
        started => started?,
    };
    let apart = match rigid.is_empty() {
        true => Vec::new(),
        false => flattener.flatten_apart(flat::listed(&text), &rigid)?,
    };
    Ok((invocation.wait_for(move || flat::mark_guards(&text, &apart))?, driver))
}

/// Each overload of these predicates once, with its body if it is declared again without.
fn overloads<'a>(mut functions: Vec<Function<'a>>, names: &HashSet<&str>) -> Vec<Function<'a>> {
    functions.retain(|function| function.is_predicate && names.contains(function.name));
    functions.sort_by_key(|function| function.body.is_none());
    let mut signatures = HashSet::new();
    functions.retain(|function| {
        let types: Vec<_> = function.typed_parameters().into_iter().map(|(kind, _)| kind).collect();
        signatures.insert((function.name, types)) || function.body.is_some()
    });
    functions
}

struct Flattener<'a> {
    invocation: &'a Invocation<'a>,
    files: &'a [ModelFile],
    survey: &'a Survey<'a>,
    /// The predicates that get twins.
    twinned: &'a [Function<'a>],
}

impl Flattener<'_> {
    /// Writes the model with each leaf in some form.
    fn write<'f>(&self, forms: &dyn Fn(usize) -> Leaf<'f>) -> Result<Found, Error> {
        let (forms, mut found) = (|leaf| forms(leaf), Found::default());
        // The twins of the standard library's predicates go into the first file.
        let home = |predicate: &Function<'_>| {
            let is_home = |file: &ModelFile| std::ptr::eq(&file.tokens, predicate.tokens);
            self.files.iter().position(is_home).unwrap_or(0)
        };
        for (at, file) in self.files.iter().enumerate() {
            let mut rewriter = Rewriter::new(self.survey, file, &forms, &mut found);
            let mut text = rewriter.items();
            for predicate in self.twinned.iter().filter(|predicate| home(predicate) == at) {
                text += &rewriter.twins(predicate);
            }
            self.invocation.write(&stand_in(at), text.as_bytes())?;
        }
        Ok(found)
    }

    /// Writes the model with the `rigid` leaves only listed, and the others guarded.
    fn write_guarded(&self, found: &Found, rigid: &BTreeSet<usize>) -> Result<(), Error> {
        if let Some(why) = rigid.iter().find_map(|&leaf| found.objection(leaf)) {
            // What the trials said is beside the point.
            self.invocation.write("messages", b"")?;
            return Err(Error::Failed(why));
        }
        self.write(&|leaf| if rigid.contains(&leaf) { Leaf::Listed } else { Leaf::Guarded })?;
        Ok(())
    }

    fn flatten<'f>(&self, forms: &dyn Fn(usize) -> Leaf<'f>) -> Result<String, Error> {
        self.write(forms)?;
        self.invocation.compile(&mut self.invocation.command())
    }

    /// Each of these rules, with the FlatZinc of its `rigid` leaves alone.
    fn flatten_apart(
        &self,
        names: Vec<String>,
        rigid: &BTreeSet<usize>,
    ) -> Result<Vec<(String, String)>, Error> {
        let flatten = |name: String| {
            let only = |leaf| if rigid.contains(&leaf) { Leaf::Only(&name) } else { Leaf::Dropped };
            self.flatten(&only).map(|flat| (name, flat))
        };
        names.into_iter().map(flatten).collect()
    }

    /// Finds by halving the leaves that cannot be guarded, among some that cannot all be.
    fn find_rigid(&self, leaves: Range<usize>, rigid: &mut BTreeSet<usize>) -> Result<(), Error> {
        if leaves.len() <= 1 {
            rigid.extend(leaves);
            return Ok(());
        }
        let middle = leaves.start.midpoint(leaves.end);
        for half in [leaves.start..middle, middle..leaves.end] {
            let forms = |leaf| if half.contains(&leaf) { Leaf::Guarded } else { Leaf::Erased };
            match self.flatten(&forms) {
                Err(Error::Failed(_)) => self.find_rigid(half, rigid)?,
                other => drop(other?),
            }
        }
        Ok(())
    }
}
