//! What a schema does not say of a MiniZinc model, but reading and writing its data needs.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use crate::model::schema::values::ValueType;

/// The default serves any other model: all its entries are sought, and it has no parameters.
#[derive(Clone, Default)]
pub(crate) struct Interface {
    /// The declarations that even a full answer need not give.
    pub(super) unsought: HashSet<String>,
    /// The declarations that have a definition, so that a data file cannot assign them.
    pub(super) defined: HashSet<String>,
    /// The parameters that an answer mentions, by the name of each single value or set within them.
    pub(super) parameters: HashMap<String, ParameterValue>,
    /// How MiniZinc writes each name and value that needs quotes. The schema has them without.
    spellings: HashMap<String, String>,
    /// Whether some variable without a definition is not sought, as when only others are marked as outputs.
    pub(crate) hides_variables: bool,
    /// Whether the model as it is written has an objective.
    pub(crate) optimises: bool,
    /// Whether flattening has left no variable, as when MiniZinc sees that there is no solution.
    pub(crate) is_refuted: bool,
}

/// The value of a parameter, or of one of its elements or fields.
#[derive(Clone)]
pub(crate) struct ParameterValue {
    /// As MiniZinc's JSON.
    pub(crate) json: Value,
    /// The enum that its values are from, unless it is that enum's own definition.
    pub(crate) values: ValueType,
    pub(crate) is_optional: bool,
}

impl Interface {
    pub(crate) fn new(optimises: bool) -> Self {
        Self { optimises, ..Self::default() }
    }

    /// Whether a full answer gives this declaration.
    pub(crate) fn seeks(&self, name: &str) -> bool {
        !self.unsought.contains(name)
    }

    /// Whether this declaration has a definition.
    pub(crate) fn defines(&self, name: &str) -> bool {
        self.defined.contains(name)
    }

    pub(crate) fn parameter(&self, name: &str) -> Option<&ParameterValue> {
        self.parameters.get(name)
    }

    /// A name or a value as MiniZinc writes it.
    pub(crate) fn spell<'a>(&'a self, word: &'a str) -> &'a str {
        self.spellings.get(word).map_or(word, String::as_str)
    }

    /// A label without its quotes. It notes how to write the label again, and each name within it.
    pub(super) fn unquote(&mut self, written: &str) -> String {
        let bare = written.replace('\'', "");
        for name in written.split('\'').skip(1).step_by(2) {
            self.spellings.insert(name.into(), format!("'{name}'"));
        }
        if bare != written {
            self.spellings.insert(bare.clone(), written.into());
        }
        bare
    }
}
