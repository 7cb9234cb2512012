//! What a model calls its variables and their values: `g[2,1]`, `col[WA]`, `Red`, `'my var'`.
//!
//! Flattening loses these words, in a way that differs from version to version. So MiniZinc is asked
//! for the model's declarations, and then flattens one more file, of [`labels`] for each
//! variable and value. They arrive in the FlatZinc beside whatever the variable has become.

use std::collections::{HashMap, HashSet};
use std::fmt::Write;

use serde_json::Value;

use super::labels::{self, Declaration};
use crate::flatzinc::{self, Program, ReadError};
use crate::minizinc::{Error, Invocation, definitions, shown};
use crate::model::schema::{layout::Layout, values::ValueType};
use crate::problems::kit::answer::{Form, Parameter, Place, Type, Words, element, mentions};
use crate::{Entry, IndexSet, IntVar};

/// What starts the name of each predicate in `labels.mzn`.
const PREFIX: &str = "ferz_name_";

/// What starts the name of each output that a label becomes. No MiniZinc identifier has two underscores first.
const OUTPUT: &str = "__label_";

/// A model's integer and Boolean variables, in the order of their declarations.
///
/// A set is a Boolean such as `(Red in s)` for each possible member, and an optional variable also
/// has `occurs(x)`. Several names may share a variable.
#[derive(Default)]
pub(super) struct Names {
    /// Each with the position of its part.
    variables: Vec<(String, IntVar, usize)>,
    parts: Vec<Part>,
    /// Each array and set: whether it is a set, and its name and lists as `labels.mzn` has them.
    shapes: Vec<(bool, String)>,
    /// The name, the value and the part of each parameter that an answer mentions.
    parameters: Vec<(String, Value, usize)>,
    /// Every declaration and field of the model, labelled or not.
    declared: HashMap<String, Type>,
    /// The declarations that a full answer gives, if they were asked for.
    sought: Vec<String>,
    /// The declarations that are known to have a definition.
    defined: HashSet<String>,
    /// Whether the model has an objective, if `sought` was asked for.
    optimises: bool,
}

/// The variables of one declaration that share a type, such as one field in an array of records.
#[derive(Default)]
struct Part {
    declaration: String,
    /// The values that are not written as numbers.
    words: HashMap<i64, String>,
}

impl Names {
    /// The outputs of a FlatZinc model, which has no other words.
    pub(super) fn plain(program: &Program) -> Self {
        let mut variables = Vec::new();
        for output in program.outputs() {
            let (indices, items) = (indices(output), output.vars().iter().enumerate());
            variables
                .extend(items.map(|(at, &var)| (element(output.name(), &indices, at), var, 0)));
        }
        Self { variables, parts: vec![Part::default()], ..Self::default() }
    }

    pub(super) fn variables(&self) -> impl Iterator<Item = (String, IntVar)> {
        self.variables.iter().map(|(name, var, _)| (name.clone(), *var))
    }

    /// A value of the variable at this position in [`Self::variables`].
    pub(super) fn value_text(&self, variable: usize, value: i64) -> String {
        let word = self.parts[self.variables[variable].2].words.get(&value);
        word.cloned().unwrap_or_else(|| value.to_string())
    }

    pub(super) fn is_labelled(&self) -> bool {
        !self.declared.is_empty()
    }

    /// The labelled variables and parameters, for an answer to fill.
    pub(super) fn form(&self) -> Form {
        let mut form = Form::default();
        form.declared.clone_from(&self.declared);
        form.sought.clone_from(&self.sought);
        form.defined.clone_from(&self.defined);
        form.optimises = self.optimises;
        let mut bare = |written: &str| unquote(written, &mut form.spellings);
        let mut words = Vec::new();
        for part in &self.parts {
            let values = part.words.iter().map(|(&value, word)| (bare(word), value));
            words.push(Words::new(values.collect()));
        }
        for (name, var, part) in &self.variables {
            form.places.insert(bare(name), Place::Variable(*var, words[*part].clone()));
        }
        for (name, value, part) in &self.parameters {
            let parameter = Parameter { value: value.clone(), words: words[*part].clone() };
            form.places.insert(bare(name), Place::Parameter(parameter));
        }
        for (is_set, shape) in &self.shapes {
            let (name, lines) = shape.split_once('\n').unwrap_or_default();
            let list = |line: &str| line.split('\t').skip(1).map(&mut bare).collect();
            let lists: Vec<Vec<_>> = lines.split('\n').map(list).collect();
            let place = if *is_set { Place::Set(lists.concat()) } else { Place::Array(lists) };
            form.places.insert(bare(name), place);
        }
        form
    }
}

/// A label without its quotes. It notes how to write the label again, and each name within it.
fn unquote(written: &str, spellings: &mut HashMap<String, String>) -> String {
    let bare = written.replace('\'', "");
    for name in written.split('\'').skip(1).step_by(2) {
        spellings.insert(name.into(), format!("'{name}'"));
    }
    if bare != written {
        spellings.insert(bare.clone(), written.into());
    }
    bare
}

/// The outputs of a FlatZinc model, for an answer to fill.
pub(super) fn output_form(program: &Program) -> Form {
    let truths = Words::new([("false".into(), 0), ("true".into(), 1)].into());
    let (mut form, numbers) = (Form::default(), Words::default());
    form.optimises = program.objective().is_some();
    for output in program.outputs() {
        let values = if *output.layout.element() == Layout::Single(ValueType::Boolean) {
            &truths
        } else {
            &numbers
        };
        form.add(output.name(), indices(output), output.vars().iter().copied(), values);
    }
    form
}

/// The indices of each dimension. Those of an empty array are left out, since they may be countless.
fn indices(output: &Entry) -> Vec<Vec<String>> {
    let words = |set: &IndexSet| {
        (0..set.len()).take(output.vars().len()).map(|position| set.word(position)).collect()
    };
    output.dimensions().iter().map(words).collect()
}

/// Labels that were added to a model, and are yet to be read from its FlatZinc.
pub(super) struct Labels(Names);

impl Labels {
    /// Labels the variables and parameters that an `answer` mentions. `with_all` adds every variable, and
    /// `with_sought` those that MiniZinc prints in JSON: by default, the variables without a definition.
    /// A label keeps a variable that MiniZinc would drop.
    pub(super) fn ask(
        invocation: &mut Invocation<'_>,
        with_sought: bool,
        with_all: bool,
        answer: Option<&Value>,
    ) -> Result<Self, Error> {
        let list = |option| {
            let listed = invocation.output(invocation.command().arg(option))?;
            serde_json::from_str::<Value>(&listed).map_err(|error| {
                invocation
                    .refuse(format_args!("MiniZinc's list of variables is malformed: {error}"))
            })
        };
        let types = list("--model-types-only")?;
        let interface = if with_sought { list("--model-interface-only")? } else { Value::Null };
        let mentioned = answer.map(mentions).unwrap_or_default();
        let optimises = interface["method"] == "min" || interface["method"] == "max";
        let definitions = definitions::find(&invocation.own_files);
        let mut names = Names { optimises, defined: definitions.all, ..Names::default() };
        let mut labelled = Vec::new();
        for (name, kind) in types["var_types"]["vars"].as_object().into_iter().flatten() {
            declare(name.clone(), kind, &mut names.declared);
            // MiniZinc takes a variable that an assignment defines for one without a definition.
            let is_sought = interface["output"].get(name).is_some()
                && (!definitions.assigned.contains(name) || definitions.marked.contains(name));
            if is_sought {
                names.sought.push(name.clone());
            }
            let with_value =
                mentioned.contains(name.as_str()) && !definitions.for_output.contains(name);
            if with_all || is_sought || with_value {
                labelled.push(Declaration { name, kind, with_value });
            }
        }
        let (text, declarations) = labels::write(&labelled);
        invocation.add_text("labels.mzn", text.as_bytes())?;
        let part = |declaration| Part { declaration, words: HashMap::new() };
        names.parts = declarations.into_iter().map(part).collect();
        Ok(Self(names))
    }

    /// The variables that make up some declarations, as the FlatZinc writes them.
    pub(super) fn variables_of<'a>(
        &self,
        declarations: &HashSet<String>,
        flat: &'a str,
    ) -> Vec<shown::Variable<'a>> {
        let is_wanted = |part: usize| {
            self.0.parts.get(part).is_some_and(|part| declarations.contains(&part.declaration))
        };
        let calls = flat.lines().filter_map(|item| arguments(after(item, "constraint ")?));
        let labels: Vec<_> = calls
            .filter(|&(kind, _, part, _)| matches!(kind, "int" | "bool") && is_wanted(part))
            .collect();
        let subjects: HashMap<&str, &str> =
            labels.iter().map(|(_, subject, _, name)| (&**name, *subject)).collect();
        let variables = labels.iter().map(|(kind, subject, _, name)| shown::Variable {
            value: subject,
            is_bool: *kind == "bool",
            occurs: subjects.get(&*format!("occurs({name})")).copied(),
        });
        variables.collect()
    }

    /// Reads the FlatZinc with each variable's label turned into an output, on the same line.
    pub(super) fn read(mut self, flat: &str) -> Result<(Program, Names), ReadError> {
        let (mut text, mut labels) = (String::new(), Vec::new());
        for (line, item) in (1..).zip(flat.lines()) {
            let malformed = || ReadError { line, message: "a variable's name is malformed".into() };
            if let Some(call) = after(item, "constraint ") {
                let (kind, subject, part, word) = arguments(call).ok_or_else(malformed)?;
                let words = &mut self.0.parts.get_mut(part).ok_or_else(malformed)?.words;
                if kind == "value" {
                    words.insert(subject.parse().map_err(|_| malformed())?, word);
                } else if kind == "array" || kind == "set" {
                    self.0.shapes.push((kind == "set", word));
                } else if kind == "parameter" {
                    // A value that is not JSON, such as `infinity`, cannot be compared.
                    let (name, value) = word.split_once('\n').ok_or_else(malformed)?;
                    if let Ok(value) = value.parse() {
                        self.0.parameters.push((name.into(), value, part));
                    }
                } else {
                    // Writing to a `String` cannot fail.
                    let _ = write!(text, "var {kind}: {OUTPUT}{line} :: output_var = {subject};");
                    labels.push((word, part));
                }
            } else if after(item, "predicate ").is_none() {
                text += item;
            }
            text.push('\n');
        }
        let mut program = flatzinc::read(&text)?;
        let labelled = labels.into_iter().zip(program.take_outputs(OUTPUT));
        let mut variables: Vec<_> = labelled.map(|((name, part), var)| (name, var, part)).collect();
        variables.sort_by_key(|it| it.2);
        Ok((program, Names { variables, ..self.0 }))
    }
}

/// Adds a name, and each of its fields as `name.field`.
fn declare(name: String, kind: &Value, declared: &mut HashMap<String, Type>) {
    let mut field = |field: &str, kind| declare(format!("{name}.{field}"), kind, declared);
    match &kind["field_types"] {
        Value::Array(kinds) => {
            (1..).zip(kinds).for_each(|it: (usize, _)| field(&it.0.to_string(), it.1))
        }
        Value::Object(kinds) => kinds.iter().for_each(|it| field(it.0, it.1)),
        _ => {}
    }
    let base = kind["enum_type"].as_str().or(kind["type"].as_str()).unwrap_or_default().into();
    declared.insert(name, Type { base, is_optional: kind["optional"] == true });
}

fn after<'a>(item: &'a str, keyword: &str) -> Option<&'a str> {
    item.strip_prefix(keyword)?.strip_prefix(PREFIX)
}

/// The pieces of `int(x,3,"g[2,1]");`.
fn arguments(call: &str) -> Option<(&str, &str, usize, String)> {
    let (kind, rest) = call.split_once('(')?;
    let (subject, rest) = rest.split_once(',')?;
    let (part, rest) = rest.split_once(',')?;
    let word = serde_json::Deserializer::from_str(rest).into_iter().next()?.ok()?;
    Some((kind, subject, part.parse().ok()?, word))
}
