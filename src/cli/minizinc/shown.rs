//! What a model's output item shows, and so what tells its solutions apart.
//!
//! MiniZinc says so in the `.ozn` file, its program for printing a solution.

use std::collections::{HashMap, HashSet};
use std::fs::File;

use super::invocation::Invocation;
use super::names::Names;
use super::tokens::{Kind, Span, Tokens};
use crate::cli::input::whole_text;
use crate::{IntVar, Model, Sum};

const FILE: &str = "shown.ozn";

pub(super) struct Shown(Tokens);

impl Shown {
    /// Makes the invocation's commands write the file for [`Self::read`].
    pub fn request(invocation: &mut Invocation<'_>) {
        let path = invocation.path(FILE);
        invocation.add_arguments(["--ozn".into(), path.into()]);
    }

    /// What the last command wrote. It writes nothing for a model that MiniZinc refutes.
    pub fn read(invocation: &Invocation<'_>) -> Self {
        let text = File::open(invocation.path(FILE)).and_then(whole_text);
        Self(Tokens::new(text.unwrap_or_default()))
    }

    /// Whether the FlatZinc's outputs can differ where the printed variables do not. They can for an
    /// absent Boolean, which has a value all the same, and where a piece of a variable is computed from others.
    pub fn has_loose_outputs(&self) -> bool {
        let tokens = &self.0;
        let is_loose = |item: Span| match [0, 1, 2].map(|at| tokens.get(item.start + at)) {
            ["opt", "bool", _] => true,
            ["bool" | "int", ":", name] => {
                name.starts_with("X_INTRODUCED_") && tokens.find(item, "(").is_some()
            }
            _ => false,
        };
        tokens.items().into_iter().any(is_loose)
    }

    /// The names that follow a colon outside all brackets, other than those of functions.
    pub fn declarations(&self) -> HashSet<String> {
        let tokens = &self.0;
        let names =
            tokens.top(0..tokens.len()).filter(|&at| tokens.get(at) == ":").map(|at| at + 1);
        let names = names.filter(|&at| {
            tokens.is(at, Kind::Word) && !matches!(tokens.get(at + 1), "(" | "[" | "{")
        });
        names.map(|at| tokens.name(at).into()).collect()
    }
}

/// Tells solutions apart by these declarations. The value of an optional variable counts only if it occurs.
pub(super) fn project(model: &mut Model, names: &Names, declarations: &HashSet<String>) {
    let by_name: HashMap<&str, IntVar> = names.declared_as(declarations).collect();
    let mut projection = Vec::new();
    for (name, var) in names.declared_as(declarations) {
        let Some(&occurs) = by_name.get(&*format!("occurs({name})")) else {
            projection.push(var);
            continue;
        };
        let (min, max) = model.bounds(var);
        let value = model.int_var(min..=max);
        model.post(Sum::from(value).eq(var).only_if(occurs.eq(1)));
        model.post(Sum::from(value).eq(min).only_if(occurs.eq(0)));
        projection.push(value);
    }
    model.project(projection);
}
