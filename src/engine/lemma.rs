//! Conclusions that were reached outside the engine, and their reasons, which it keeps until it backtracks.

use std::ops::Range;

use super::context::Context;
use super::domains::Fail;
use super::fixpoint::Engine;
use super::log::{LEMMA, Premise, ROOT};
use super::trail::Reversible;
use super::var::Literal;

/// Literals that hold now, and what follows from them in every solution.
#[derive(Debug)]
pub(crate) struct Lemma {
    pub premises: Vec<Literal>,
    /// Each is a literal, or none for a contradiction, with the position of the first premise that it needs.
    pub conclusions: Vec<(Option<Literal>, usize)>,
}

impl Lemma {
    /// Literals that hold in every solution.
    pub fn of_facts(facts: impl IntoIterator<Item = Literal>) -> Self {
        Self {
            premises: Vec::new(),
            conclusions: facts.into_iter().map(|it| (Some(it), 0)).collect(),
        }
    }
}

pub(super) struct Lemmas {
    premises: Vec<Premise>,
    /// By note, the premises of a conclusion.
    reasons: Vec<Range<u32>>,
    /// How many of each belong to the current branch.
    lengths: [Reversible; 2],
}

impl Lemmas {
    pub fn new(context: &mut Context) -> Self {
        let lengths = [(); 2].map(|()| context.trail.add_cell(0));
        Self { premises: Vec::new(), reasons: Vec::new(), lengths }
    }

    pub fn explain(&self, note: u32, out: &mut Vec<Premise>) {
        let Range { start, end } = self.reasons[note as usize];
        let premises = &self.premises[start as usize..end as usize];
        out.extend(premises.iter().filter(|premise| premise.change != ROOT));
    }
}

impl Engine {
    /// Makes a lemma's conclusions true. Propagate afterwards, or on a failure, backtrack.
    pub fn apply(&mut self, lemma: &Lemma) -> Result<(), Fail> {
        let Self { context, lemmas, culprit, .. } = self;
        let keeps = context.is_learning() && context.depth() > 0;
        lemmas.premises.truncate(context.get(lemmas.lengths[0]) as usize);
        lemmas.reasons.truncate(context.get(lemmas.lengths[1]) as usize);
        let locate =
            |literal: Literal, context: &Context| context.log.locate(literal.into(), context);
        let start = lemmas.premises.len();
        if keeps {
            lemmas.premises.extend(lemma.premises.iter().map(|&it| locate(it, context)));
        }
        (context.cause, *culprit) = (LEMMA, Some(LEMMA));
        let applied = lemma.conclusions.iter().try_for_each(|&(conclusion, first)| {
            let denied = conclusion.filter(|&literal| context.truth(literal) == Some(false));
            if keeps {
                lemmas.premises.extend(denied.map(|literal| locate(!literal, context)));
                context.note(lemmas.reasons.len());
                lemmas.reasons.push((start + first) as u32..lemmas.premises.len() as u32);
            }
            context.enforce(conclusion.ok_or(Fail)?)
        });
        context.set(lemmas.lengths[0], lemmas.premises.len() as i64);
        context.set(lemmas.lengths[1], lemmas.reasons.len() as i64);
        applied
    }
}
