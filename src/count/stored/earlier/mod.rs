//! Checkpoints of models in versions 1 and 2. Nothing else needs this module.
//!
//! Those versions identify a model by its FlatZinc and by the variables that the old [`reader`] made of it, and their
//! parts name those variables. A `.mzn` model is flattened again as the [`releases`] did, to find that FlatZinc.

mod reader;
mod releases;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use self::reader::{Shown, Table};
use super::digest;
use super::numbering::Numbering;
use super::record::Record;
use crate::flatzinc::lexer::{Cursor, Token};
use crate::minizinc::{Error, Invocation};
use crate::{IntVar, Model};

/// The fingerprint of an old checkpoint, and the option that went into it.
#[derive(Clone)]
pub(super) struct Sought {
    fingerprint: String,
    up_to_symmetry: bool,
}

/// An old checkpoint that is of the model at hand.
pub(super) struct Match {
    pub fingerprint: String,
    /// What each output element was to the old reader, or `None` if what the count has found may be wrong.
    shown: Option<Vec<Shown>>,
}

impl Sought {
    /// `None` if the record is of a later version.
    pub fn new(record: &Record, up_to_symmetry: bool) -> Option<Self> {
        record
            .is_earlier()
            .then(|| Self { fingerprint: record.fingerprint.clone(), up_to_symmetry })
    }

    /// Whether the checkpoint counts this FlatZinc.
    pub fn in_flatzinc(&self, text: &str) -> Option<Match> {
        let table = reader::read(text)?;
        let fingerprint = fingerprint(text, &table, self.up_to_symmetry);
        (fingerprint == self.fingerprint).then_some(Match { fingerprint, shown: Some(table.shown) })
    }

    /// Whether the checkpoint counts a `.mzn` model, of which `current` is today's FlatZinc.
    /// It also gives the FlatZinc that is to be counted.
    pub fn in_minizinc(
        &self,
        invocation: &Invocation<'_>,
        current: String,
    ) -> Result<(String, Option<Match>), Error> {
        let compare = |text: String| {
            let sought = self.clone();
            invocation.wait_for(move || (sought.in_flatzinc(&text), text))
        };
        let (found, current) = compare(current)?;
        if found.is_some() {
            return Ok((current, found));
        }
        for release in &releases::ALL {
            let Some((earlier, text)) = release.flatten(invocation)? else { continue };
            let (Some(found), text) = compare(text)? else { continue };
            if release.may_count_wrongly(&earlier, &text, &current)? {
                return Ok((current, Some(Match { shown: None, ..found })));
            }
            return Ok((text, Some(found)));
        }
        Ok((current, None))
    }
}

impl Match {
    /// The old reader's numbers for today's variables, given the output elements. `None` if the count has to start again.
    pub fn numbering(&self, model: &Model, elements: &[IntVar]) -> Option<Numbering> {
        let shown = self.shown.as_ref()?.iter().zip(elements);
        let variables = shown.map(|(&Shown { variable, is_negated, offset }, &element)| {
            (variable, if is_negated { -(element - offset) } else { element - offset })
        });
        Some(Numbering::new(model, variables))
    }
}

fn fingerprint(text: &str, table: &Table, up_to_symmetry: bool) -> String {
    let (mut cursor, mut tokens) = (Cursor::new(text), String::new());
    while cursor.token != Token::End {
        tokens.extend([cursor.advance(), " "]);
    }
    let projection: BTreeSet<usize> = table.shown.iter().map(|shown| shown.variable).collect();
    let (Table { bounds, gaps, .. }, assumptions) = (table, [(); 0]);
    digest::of_json(&("flatzinc", tokens, bounds, gaps, assumptions, projection, up_to_symmetry))
}
