//! A model's rules, kept apart through flattening.
//!
//! MiniZinc folds constraints into domains and into each other, and their names go with them. So the model is
//! [`rewrite`]n with each rule behind a guard. A part that cannot be, such as a global without a reified form, is
//! flattened by itself for each rule that has it, and joined to the [`flat`] model.

mod flat;
mod rewrite;
mod sources;
mod tokens;

use std::fs::File;
use std::ops::Range;

pub(super) use self::flat::mark_names;
use self::rewrite::{Form, Rewriter};
use self::sources::{Source, stand_in};
use super::invocation::{Invocation, NOT_FLATTENED};
use crate::cli::ending::{Ending, tell};
use crate::cli::input::whole_text;

/// Which constraints are rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::cli) enum Scope {
    Named,
    /// Each other item too, called `FILE:LINE`.
    Items,
}

/// The rules that were flattened apart: each one's name, as a string literal, and FlatZinc.
pub(super) struct Guards(Vec<(String, String)>);

impl Guards {
    /// Makes later commands flatten the model with guards. All its variables must have labels.
    pub fn add(invocation: &mut Invocation<'_>, scope: Scope) -> Result<Self, Ending> {
        let (sources, plain) = (sources::read(invocation)?, invocation.command());
        invocation.replace_models(stand_in);
        invocation.add_text("guards.mzn", include_bytes!("guards.mzn"))?;
        let trial = Trial { invocation, sources: &sources, scope };
        let (leaves, strays) = trial.write(&|_| Form::Guarded)?;
        // A verb may open the model under both scopes.
        for place in strays.iter().filter(|_| scope == Scope::Named) {
            tell(format_args!(
                "warning: {place}: this name is on a part of a constraint that need not hold by itself, so it makes no rule"
            ));
        }
        match trial.flatten(&|_| Form::Guarded, false) {
            Err(Ending::Failed(_)) => {}
            other => return other.map(|_| Self(Vec::new())),
        }
        // A fault of the model's own is shown in its own files.
        trial.compile(plain, true)?;
        let mut rigid = Vec::new();
        trial.search(0..leaves, &mut rigid)?;
        let main = |leaf| if rigid.contains(&leaf) { Form::Listed } else { Form::Guarded };
        let names = flat::listed(&trial.flatten(&main, true)?);
        let apart = |name: &String| {
            Ok((
                name.clone(),
                trial.flatten(
                    &|leaf| if rigid.contains(&leaf) { Form::Only(name) } else { Form::Omitted },
                    true,
                )?,
            ))
        };
        let apart = names.iter().map(apart).collect::<Result<_, Ending>>()?;
        trial.write(&main)?;
        Ok(Self(apart))
    }

    /// The FlatZinc of the guarded model, with the constraints of its rules marked for the reader.
    pub fn mark(&self, flat: &str) -> String {
        flat::mark_guards(flat, &self.0)
    }
}

struct Trial<'a> {
    invocation: &'a Invocation<'a>,
    sources: &'a [Source],
    scope: Scope,
}

impl Trial<'_> {
    /// Writes the model with each leaf in some form. Returns their number, and the places of stray names.
    fn write<'f>(&self, forms: &dyn Fn(usize) -> Form<'f>) -> Result<(usize, Vec<String>), Ending> {
        let forms = |leaf| forms(leaf);
        let mut rewriter = Rewriter::new(self.sources, self.scope, &forms);
        for (at, source) in self.sources.iter().enumerate() {
            self.invocation.write(&stand_in(at), rewriter.file(source).as_bytes())?;
        }
        Ok((rewriter.leaves, rewriter.strays.into_iter().collect()))
    }

    fn flatten<'f>(&self, forms: &dyn Fn(usize) -> Form<'f>, must: bool) -> Result<String, Ending> {
        self.write(forms)?;
        self.compile(self.invocation.command(), must)
    }

    /// MiniZinc's messages are passed on only if it fails where it `must` not.
    fn compile(&self, mut command: std::process::Command, must: bool) -> Result<String, Ending> {
        let (invocation, flat) = (self.invocation, self.invocation.path("guarded.fzn"));
        command.args(["--compile", "--no-output-ozn", "--fzn"]).arg(&flat);
        if invocation.try_output(&mut command)?.is_none() {
            let said =
                File::open(invocation.path("messages")).and_then(whole_text).unwrap_or_default();
            let restore = |said: String, (at, source): (usize, &Source)| {
                said.replace(&*invocation.path(&stand_in(at)).to_string_lossy(), &source.name)
            };
            if must {
                tell(self.sources.iter().enumerate().fold(said, restore).trim_end());
            }
            return Err(invocation.refuse(NOT_FLATTENED));
        }
        File::open(flat).and_then(whole_text).map_err(|error| invocation.refuse(error))
    }

    /// Finds by halving the leaves that cannot be guarded, among some that cannot all be.
    fn search(&self, leaves: Range<usize>, rigid: &mut Vec<usize>) -> Result<(), Ending> {
        if leaves.len() <= 1 {
            rigid.extend(leaves);
            return Ok(());
        }
        let middle = leaves.start.midpoint(leaves.end);
        for half in [leaves.start..middle, middle..leaves.end] {
            match self.flatten(
                &|leaf| if half.contains(&leaf) { Form::Guarded } else { Form::Omitted },
                false,
            ) {
                Err(Ending::Failed(_)) => self.search(half, rigid)?,
                other => drop(other?),
            }
        }
        Ok(())
    }
}
