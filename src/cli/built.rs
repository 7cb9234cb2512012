//! A model that the calling program has built, as an instance of the verbs.
//!
//! It stands in for each flattening of a MiniZinc model: plain, with its named rules, or with every constraint as a rule.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::minizinc::rules::Scope;
use crate::puzzle::{Instance, Printed, Verb};
use crate::{Model, Solution};

/// The characters of a constraint that its name quotes.
const MAX_QUOTED: usize = 100;

pub(super) struct Built {
    model: Arc<Model>,
    /// Whether there is an objective, and the verb heeds it.
    optimises: bool,
}

impl Built {
    pub(super) fn new(stated: &Arc<Model>, verb: Verb, scope: Option<Scope>) -> Self {
        let mut model = Arc::clone(stated);
        match scope {
            None if !stated.rules().is_empty() => Arc::make_mut(&mut model).enact_rules(),
            None | Some(Scope::Named) => {}
            Some(_) => name_laws(stated, Arc::make_mut(&mut model)),
        }
        Self { optimises: verb == Verb::Solve && model.optimizes(), model }
    }
}

#[cfg(feature = "python")]
impl From<Arc<Model>> for Built {
    fn from(model: Arc<Model>) -> Self {
        Self { model, optimises: false }
    }
}

impl Instance for Built {
    fn model(&self) -> &Model {
        &self.model
    }

    /// The caller has the variables, so it gets their values by number.
    fn write_json(&self, solution: &Solution, out: &mut Vec<u8>) -> Printed {
        let (opening, closing) = if self.optimises { (r#"{"solution":"#, "}") } else { ("", "") };
        out.extend(opening.bytes());
        serde_json::to_writer(&mut *out, &solution.values[..self.model.vars().len()])?;
        out.extend(closing.bytes());
        Ok(())
    }
}

/// Makes each law but the definitions a rule of a `copy`, which goes by its number and its text.
fn name_laws(stated: &Model, copy: &mut Model) {
    let mut undefined = FxHashSet::from_iter(stated.defined.keys().copied());
    // The first statement that has a variable is its definition.
    let constraints = stated.statements.iter().enumerate().filter(|(_, statement)| {
        !statement.scope().iter().any(|var| undefined.remove(&var.index()))
    });
    for (number, (at, statement)) in (1..).zip(constraints) {
        if statement.rule.is_none() {
            let name = format!("constraint {number}: {}", quote(statement, stated));
            Arc::make_mut(&mut copy.statements[at]).rule = Some(copy.rule_number(name));
        }
    }
}

/// The beginning of a sum or a constraint, with the model's names for its variables.
pub(crate) fn quote(printed: impl ToString, model: &Model) -> String {
    let (printed, mut text) = (printed.to_string(), String::new());
    for piece in printed.split_inclusive(|symbol: char| !symbol.is_alphanumeric()) {
        if text.len() > MAX_QUOTED {
            return text + "…";
        }
        let word = piece.trim_end_matches(|symbol: char| !symbol.is_alphanumeric());
        match word.strip_prefix('x').and_then(|number| number.parse().ok()) {
            Some(index) => text.extend([&name(index, model), &piece[word.len()..]]),
            None => text.push_str(piece),
        }
    }
    text
}

fn name(index: usize, model: &Model) -> String {
    let named = position(index, model).and_then(|position| model.schema().name(position));
    let constant = (index < model.vars().len()).then(|| model.value(model.var(index))).flatten();
    named.or(constant.map(|value| value.to_string())).unwrap_or_else(|| format!("_{index}"))
}

/// Where the schema has the variable with this index. Variables are named as they are made, and so in order.
pub(crate) fn position(index: usize, model: &Model) -> Option<usize> {
    let index_at = |position| model.schema().var(position).map(|var| var.index());
    let (mut low, mut high) = (0, index);
    while low < high {
        let middle = low.midpoint(high);
        match index_at(middle) {
            Some(found) if found < index => low = middle + 1,
            _ => high = middle,
        }
    }
    (index_at(low) == Some(index)).then_some(low)
}
