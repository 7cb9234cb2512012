//! The names and shapes of an instance's variables, by which an answer's values find them.

use std::collections::{HashMap, HashSet};

use ferz::IntVar;

use super::parameter::Parameter;
use super::value::Words;

pub(crate) enum Place {
    /// It is optional if there is also a variable `occurs(NAME)`.
    Variable(IntVar, Words),
    /// The indices of each dimension. Its elements are the places `NAME[I,J]`.
    Array(Vec<Vec<String>>),
    /// What it might hold, in order. Each possible member has a variable `(MEMBER in NAME)`.
    Set(Vec<String>),
    /// Only those that the answer mentions are known.
    Parameter(Parameter),
}

/// The type of a declaration's or a field's single values, or of the members of its sets.
#[derive(Clone, Default)]
pub(crate) struct Type {
    /// As MiniZinc writes it: `int`, `bool` or an enum's name.
    pub(crate) base: String,
    pub(crate) is_optional: bool,
}

#[derive(Default)]
pub(crate) struct Form {
    pub(crate) places: HashMap<String, Place>,
    /// Each name, and each field as `name.field`, even of what holds no variable.
    pub(crate) declared: HashMap<String, Type>,
    /// The declarations that a full answer gives, in order.
    pub(crate) sought: Vec<String>,
    /// The declarations that have a definition, so that a data file cannot assign them.
    pub(crate) defined: HashSet<String>,
    /// How MiniZinc writes each name and value that needs quotes. Everything else here is without them.
    pub(crate) spellings: HashMap<String, String>,
    /// Whether the model has an objective.
    pub(crate) optimises: bool,
    /// The array that an answer without names is for, and its number of dimensions.
    pub(super) sole: Option<(String, usize)>,
}

impl Form {
    /// The form of one array, whose indices count from 1.
    pub(crate) fn array(
        name: &str,
        sizes: &[usize],
        vars: impl IntoIterator<Item = IntVar>,
    ) -> Self {
        let mut form = Self { sole: Some((name.into(), sizes.len())), ..Self::default() };
        let indices = sizes.iter().map(|&size| (1..=size).map(|it| it.to_string()).collect());
        form.add(name, indices.collect(), vars, &Words::default());
        form
    }

    /// Declares an array with these indices, or with none, a variable.
    pub(crate) fn add(
        &mut self,
        name: &str,
        indices: Vec<Vec<String>>,
        vars: impl IntoIterator<Item = IntVar>,
        words: &Words,
    ) {
        for (at, var) in vars.into_iter().enumerate() {
            self.places.insert(element(name, &indices, at), Place::Variable(var, words.clone()));
        }
        if !indices.is_empty() {
            self.places.insert(name.into(), Place::Array(indices));
        }
        self.declared.insert(name.into(), Type::default());
        self.sought.push(name.into());
    }

    /// A name or a value as a `.dzn` file writes it.
    pub(super) fn spell<'a>(&'a self, word: &'a str) -> &'a str {
        self.spellings.get(word).map_or(word, String::as_str)
    }

    /// The path of an element of the array at `path`. MiniZinc declares an array within an array as
    /// the one field of a tuple.
    pub(super) fn element_path(&self, element: &str, path: &str) -> String {
        match self.places.get(element) {
            Some(Place::Array(_)) => format!("{path}.1"),
            _ => path.into(),
        }
    }
}

/// The name of the element at a position in reading order.
pub(crate) fn element(name: &str, indices: &[Vec<String>], mut at: usize) -> String {
    let mut words = Vec::new();
    for dimension in indices.iter().rev() {
        words.insert(0, &*dimension[at % dimension.len()]);
        at /= dimension.len();
    }
    if words.is_empty() { name.into() } else { format!("{name}[{}]", words.join(",")) }
}
