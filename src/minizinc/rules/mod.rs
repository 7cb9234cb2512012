//! A model's rules, kept apart through flattening.
//!
//! MiniZinc folds constraints into domains and into each other, and their names go with them. So the model is
//! [`rewrite`]n with each rule behind a guard. A part that cannot be is *rigid*, as a global without a reified form
//! is. It is flattened by itself for each rule that has it, and joined to the [`flat`] model.
//!
//! Under a wide [`Scope`], a constraint without a name is [`split`] into rules, which get [`names`] from their
//! places. What does not flatten in that way is kept whole.

mod domains;
mod flat;
mod functions;
mod leaves;
mod names;
mod rewrite;
mod shape;
mod split;

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;
use std::process::Command;
use std::rc::Rc;

use self::flat::Guarded;
pub(crate) use self::flat::mark_names;
use self::functions::{Callees, Function};
use self::leaves::{Found, Leaf};
use self::names::MAX_RIGID_PARTS;
pub(crate) use self::rewrite::Scope;
use self::rewrite::{Rewriter, Survey};
use self::split::Splitting;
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
    let (files, mut plain) = (Rc::clone(&invocation.own_files), Some(invocation.command()));
    let stand_ins = files
        .iter()
        .enumerate()
        .map(|(at, file)| StandIn { file: stand_in(at), original: file.name.clone() });
    invocation.replace_models(stand_ins.collect());
    invocation.add_text("guards.mzn", include_bytes!("guards.mzn"))?;

    let mut functions: Vec<_> =
        files.iter().flat_map(|file| Function::all_in(&file.tokens)).collect();
    let callees = Callees::new(&functions);
    let mut splitting = match scope {
        Scope::Named => Splitting::default(),
        Scope::Items | Scope::Domains => Splitting::new(&files, &callees),
    };
    let standard = match callees.named.is_empty() && !splitting.opens_any() {
        true => Vec::new(),
        false => files::read_standard(invocation.standard_library()?, &files)?,
    };
    for function in standard.iter().flat_map(Function::all_in) {
        // A call of this name may be meant for the standard library's overload.
        splitting.close(function.name);
        functions.push(function);
    }
    let twinned = overloads(functions, &callees.named);
    let (definitions, has_optionals) =
        (definitions::find(&files), invocation.may_declare_optionals());
    let mut survey = Survey { scope, callees, definitions, splitting, has_optionals };

    loop {
        let flattener = Flattener { invocation, files: &files, survey: &survey, twinned: &twinned };
        let found = flattener.write(&|_| Leaf::Erased)?;
        // A verb may open the model under several scopes.
        if scope == Scope::Named {
            for warning in found.strays.iter() {
                invocation.warn(warning);
            }
        }
        let mut rigid = found.promising.clone();
        let why = match flattener.attempt(&found, &mut rigid, &mut plain, as_json)? {
            Attempt::Flattened(text, driver) => return Ok((text, driver)),
            Attempt::Failed(why) => why,
        };
        // The least that may help is kept whole. At last nothing is split, and the failure has another cause.
        let with_rigid = found.outermost().filter(|split| split.has_any(&rigid));
        let splitting = &mut survey.splitting;
        if !splitting.keep_whole(found.inseparable(&rigid))
            && !splitting.keep_whole(with_rigid.map(|split| split.site.clone()))
            && !splitting.keep_whole(found.outermost().map(|split| split.site.clone()))
        {
            return Err(Error::Failed(why));
        }
    }
}

enum Attempt {
    Flattened(String, Option<Driver>),
    /// It may succeed if less is split.
    Failed(String),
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
    /// Flattens the model as it is split now, and adds to the `rigid` leaves.
    /// `plain` flattens the user's own files, unless that has been done.
    fn attempt(
        &self,
        found: &Found,
        rigid: &mut BTreeSet<usize>,
        plain: &mut Option<Command>,
        as_json: bool,
    ) -> Result<Attempt, Error> {
        let mut started = self.start(found, rigid, as_json);
        if matches!(started, Err(Error::Failed(_))) && self.objection(found, rigid).is_none() {
            // A fault of the model's own is shown in its own files.
            if let Some(mut plain) = plain.take() {
                self.invocation.compile(&mut plain)?;
            }
            self.find_rigid(found, 0..found.leaves, rigid)?;
            started = self.start(found, rigid, as_json);
        }
        match started.and_then(|(text, driver)| Ok((self.join(text, rigid)?, driver))) {
            Ok((text, driver)) => Ok(Attempt::Flattened(text, driver)),
            Err(Error::Failed(why)) => Ok(Attempt::Failed(why)),
            Err(error) => Err(error),
        }
    }

    /// Writes the model with each leaf in some form.
    fn write<'f>(&self, forms: &dyn Fn(usize) -> Leaf<'f>) -> Result<Found, Error> {
        let (forms, mut found) = (|leaf| forms(leaf), Found::default());
        // The twins of the standard library's predicates go into the first file.
        let home = |predicate: &Function<'_>| {
            let is_home = |file: &ModelFile| std::ptr::eq(&file.tokens, predicate.tokens);
            self.files.iter().position(is_home).unwrap_or(0)
        };
        for (at, file) in self.files.iter().enumerate() {
            let mut rewriter = Rewriter::new(self.survey, (at, file), &forms, &mut found);
            let mut text = rewriter.items();
            for predicate in self.twinned.iter().filter(|predicate| home(predicate) == at) {
                text += &rewriter.twins(predicate);
            }
            self.invocation.write(&stand_in(at), text.as_bytes())?;
        }
        Ok(found)
    }

    /// Why these leaves are not to be flattened apart, if they are not.
    fn objection(&self, found: &Found, rigid: &BTreeSet<usize>) -> Option<String> {
        if found.count_parts(rigid) > MAX_RIGID_PARTS || !found.inseparable(rigid).is_empty() {
            return Some("the constraints cannot be split into rules".into());
        }
        rigid.iter().find_map(|&leaf| found.objection(leaf))
    }

    /// Starts the driver on the model with the `rigid` leaves only listed, and the others guarded.
    fn start(
        &self,
        found: &Found,
        rigid: &BTreeSet<usize>,
        as_json: bool,
    ) -> Result<(String, Option<Driver>), Error> {
        if let Some(why) = self.objection(found, rigid) {
            // What the trials said is beside the point.
            self.invocation.write("messages", b"")?;
            return Err(Error::Failed(why));
        }
        self.write(&|leaf| if rigid.contains(&leaf) { Leaf::Listed } else { Leaf::Guarded })?;
        Driver::start(self.invocation, as_json)
    }

    /// The guarded model `flat`, marked, and joined with the `rigid` leaves of each rule that it lists.
    fn join(&self, flat: String, rigid: &BTreeSet<usize>) -> Result<String, Error> {
        let guarded = self.invocation.wait_for(move || Guarded::new(flat))?;
        let mut apart = Vec::new();
        for (key, _) in &guarded.rigid {
            let only = |leaf| if rigid.contains(&leaf) { Leaf::Only(key) } else { Leaf::Dropped };
            apart.push(self.flatten(&only)?);
        }
        self.invocation.wait_for(move || guarded.mark(&apart))
    }

    fn flatten<'f>(&self, forms: &dyn Fn(usize) -> Leaf<'f>) -> Result<String, Error> {
        self.write(forms)?;
        self.invocation.compile(&mut self.invocation.command())
    }

    /// Finds by halving the leaves that cannot be guarded, among some that cannot all be.
    /// It gives up once they are too many.
    fn find_rigid(
        &self,
        found: &Found,
        leaves: Range<usize>,
        rigid: &mut BTreeSet<usize>,
    ) -> Result<(), Error> {
        if leaves.len() <= 1 {
            rigid.extend(leaves);
            return Ok(());
        }
        let middle = leaves.start.midpoint(leaves.end);
        for half in [leaves.start..middle, middle..leaves.end] {
            if found.count_parts(rigid) > MAX_RIGID_PARTS {
                break;
            }
            let forms = |leaf| if half.contains(&leaf) { Leaf::Guarded } else { Leaf::Erased };
            match self.flatten(&forms) {
                Err(Error::Failed(_)) => self.find_rigid(found, half, rigid)?,
                other => drop(other?),
            }
        }
        Ok(())
    }
}
