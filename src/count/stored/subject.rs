//! What is counted, as a stored count identifies it and names its variables.

use std::collections::BTreeSet;

use super::digest;
use super::numbering::Numbering;
use super::origin::Origin;
use super::record::Flattening;
use crate::flatzinc::Program;
use crate::{Entry, IntVar, Literal, Model};

pub(crate) struct Subject<'a> {
    pub(super) model: &'a Model,
    pub(super) fingerprint: String,
    pub(super) flattening: Option<&'a Flattening>,
    pub(super) numbering: Numbering,
    pub(super) alias: Option<Alias<'a>>,
}

/// How a checkpoint of an earlier version knows the same subject.
pub(super) struct Alias<'a> {
    pub fingerprint: &'a str,
    /// `None` if what that count has found may be wrong.
    pub numbering: Option<Numbering>,
}

impl<'a> Subject<'a> {
    /// An instance of a built-in problem, whose `identity` tells its constraints from those of any other.
    /// Its variables are numbered in the order in which its model states them.
    pub fn puzzle(
        problem: &str,
        identity: &str,
        model: &'a Model,
        assumptions: &[Literal],
        up_to_symmetry: bool,
    ) -> Self {
        let numbering = Numbering::new(model, model.vars().enumerate());
        let bounds: Vec<_> = model.vars().map(|var| model.bounds(var)).collect();
        let assumed: BTreeSet<_> =
            assumptions.iter().map(|literal| numbering.store(literal)).collect();
        let indices = |vars: &Vec<IntVar>| BTreeSet::from_iter(vars.iter().map(|var| var.index()));
        let projection = model.projection.as_ref().map(indices);
        let gaps_of =
            |index| model.gaps(index).iter().map(move |&(first, last)| (index, first, last));
        let gaps: Vec<_> = (0..bounds.len()).flat_map(gaps_of).collect();
        let stated = (problem, identity, bounds, gaps, assumed, projection, up_to_symmetry);
        Self {
            model,
            fingerprint: digest::of_json(&stated),
            flattening: None,
            numbering,
            alias: None,
        }
    }

    /// A user's model. Its variables are the elements of its outputs, numbered in the order of the FlatZinc.
    pub fn program(origin: &'a Origin, program: &'a Program) -> Self {
        let model = program.model();
        let outputs = program.outputs().iter();
        let elements: Vec<IntVar> = outputs.flat_map(Entry::vars).copied().collect();
        let alias = origin.earlier.as_ref().map(|earlier| Alias {
            fingerprint: &earlier.fingerprint,
            numbering: earlier.numbering(model, &elements),
        });
        Self {
            model,
            fingerprint: origin.fingerprint.clone(),
            flattening: origin.flattening.as_ref(),
            numbering: Numbering::new(model, elements.into_iter().enumerate()),
            alias,
        }
    }
}
