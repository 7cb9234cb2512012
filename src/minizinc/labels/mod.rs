//! Finds out what a model calls its variables and their values: `g[2,1]`, `col[WA]`, `Red`, `'my var'`.
//!
//! Flattening loses these words, in a way that differs from version to version. So MiniZinc is asked
//! for the model's declarations, and then flattens one more file, of [`constraints`] that label each
//! variable and value. They arrive in the FlatZinc beside whatever the variable has become, and
//! the [`schema`] is built from them.

mod constraints;
mod interface;
mod schema;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fmt::Write;

use serde_json::{Map, Value};

use self::constraints::Declaration;
pub(crate) use self::interface::{Interface, ParameterValue};
use self::schema::Labelled;
use super::error::Error;
use super::invocation::Invocation;
use super::{definitions, shown};
use crate::flatzinc::{self, Program, ReadError};
use crate::model::schema::layout::Layout;
use crate::model::schema::values::ValueType;

/// What starts the name of each predicate in `labels.mzn`.
const PREFIX: &str = "ferz_name_";

/// What starts the name of each output that a label becomes. No MiniZinc identifier has two underscores first.
const OUTPUT: &str = "__label_";

/// Labels that were added to a model, and are yet to be read from its FlatZinc.
pub(crate) struct Labels {
    /// The type of each declaration, as `--model-types-only` lists it.
    types: Map<String, Value>,
    /// The declaration that each part belongs to. A *part* is its values of one type, such as one
    /// field in an array of records.
    owners: Vec<String>,
    interface: Interface,
}

impl Labels {
    /// Labels the variables and parameters that are `mentioned`. `with_all` adds every variable, and
    /// `with_sought` those that MiniZinc prints in JSON: by default, the variables without a definition.
    /// A label keeps a variable that MiniZinc would drop.
    pub(crate) fn ask(
        invocation: &mut Invocation<'_>,
        with_sought: bool,
        with_all: bool,
        mentioned: &HashSet<&str>,
    ) -> Result<Self, Error> {
        let list = |option| {
            let listed = invocation.output(invocation.command().arg(option))?;
            serde_json::from_str::<Value>(&listed).map_err(|error| {
                invocation
                    .refuse(format_args!("MiniZinc's list of variables is malformed: {error}"))
            })
        };
        let types = list("--model-types-only")?;
        let types = types["var_types"]["vars"].as_object().cloned().unwrap_or_default();
        let listed = if with_sought { list("--model-interface-only")? } else { Value::Null };
        let optimises = listed["method"] == "min" || listed["method"] == "max";
        let definitions = definitions::find(&invocation.own_files);
        let mut interface = Interface::new(optimises);
        let mut labelled = Vec::new();
        for (name, kind) in &types {
            // MiniZinc takes a variable that an assignment defines for one without a definition.
            let is_sought = listed["output"].get(name).is_some()
                && (!definitions.assigned.contains(name) || definitions.marked.contains(name));
            if !is_sought {
                interface.unsought.insert(name.clone());
                interface.hides_variables |= with_sought
                    && definitions.variables.contains(name)
                    && !definitions.all.contains(name);
            }
            let with_value =
                mentioned.contains(name.as_str()) && !definitions.for_output.contains(name);
            if with_all || is_sought || with_value {
                labelled.push(Declaration { name, kind, with_value });
            }
        }
        interface.defined = definitions.all;
        let (text, owners) = constraints::write(&labelled);
        invocation.add_text("labels.mzn", text.as_bytes())?;
        Ok(Self { types, owners, interface })
    }

    /// The variables that make up some declarations, as the FlatZinc writes them.
    pub(crate) fn variables_of<'a>(
        &self,
        declarations: &HashSet<String>,
        flat: &'a str,
    ) -> Vec<shown::Variable<'a>> {
        let is_wanted =
            |part: usize| self.owners.get(part).is_some_and(|owner| declarations.contains(owner));
        let calls = flat.lines().filter_map(|item| arguments(after(item, "constraint ")?));
        let labels: Vec<_> = calls
            .filter(|&(kind, _, part, _)| {
                matches!(kind, "int" | "bool" | "float") && is_wanted(part)
            })
            .collect();
        let subjects: HashMap<&str, &str> =
            labels.iter().map(|(_, subject, _, name)| (&**name, *subject)).collect();
        let variables = labels.iter().map(|(kind, subject, _, name)| shown::Variable {
            value: subject,
            kind,
            occurs: subjects.get(&*format!("occurs({name})")).copied(),
        });
        variables.collect()
    }

    /// Reads the FlatZinc into a model with a schema. Each variable's label is first turned into an
    /// output, on the same line.
    pub(crate) fn read(self, flat: &str) -> Result<(Program, Interface), ReadError> {
        let Self { types, owners, mut interface } = self;
        let mut labelled = Labelled::default();
        labelled.words.resize(owners.len(), BTreeMap::new());
        let (mut text, mut variables) = (String::new(), Vec::new());
        for (line, item) in (1..).zip(flat.lines()) {
            let malformed =
                || ReadError { line, message: "a variable's name is malformed".into(), name: None };
            if let Some(call) = after(item, "constraint ") {
                let (kind, subject, part, label) = arguments(call).ok_or_else(malformed)?;
                let words = labelled.words.get_mut(part).ok_or_else(malformed)?;
                match kind {
                    "value" => {
                        let value = subject.parse().map_err(|_| malformed())?;
                        words.insert(value, interface.unquote(&label));
                    }
                    "array" | "set" => {
                        let (name, lines) = label.split_once('\n').ok_or_else(malformed)?;
                        let name = interface.unquote(name);
                        let list = |line: &str| {
                            line.split('\t').skip(1).map(|word| interface.unquote(word)).collect()
                        };
                        let lists: Vec<Vec<String>> = lines.split('\n').map(list).collect();
                        if kind == "set" {
                            labelled.sets.insert(name, lists.concat());
                        } else {
                            labelled.arrays.insert(name, lists);
                        }
                    }
                    "parameter" => {
                        let (name, value) = label.split_once('\n').ok_or_else(malformed)?;
                        // A value that is not JSON, such as `infinity`, cannot be compared.
                        if let Ok(value) = value.parse() {
                            labelled.parameters.insert(interface.unquote(name), (value, part));
                        }
                    }
                    _ => {
                        // Writing to a `String` cannot fail.
                        let _ =
                            write!(text, "var {kind}: {OUTPUT}{line} :: output_var = {subject};");
                        variables.push((interface.unquote(&label), part));
                    }
                }
            } else if after(item, "predicate ").is_none() {
                text += item;
            }
            text.push('\n');
        }
        let mut program = flatzinc::read(&text)?;
        for ((name, part), output) in variables.into_iter().zip(program.take_outputs(OUTPUT)) {
            if let Layout::Single(values @ ValueType::Decimal(_)) = &output.layout {
                labelled.decimals.insert(name.clone(), values.clone());
            }
            labelled.variables.insert(name, (output.vars()[0], part));
        }
        interface.optimises |= program.model().optimizes();
        for entry in schema::build(&types, labelled, &mut interface) {
            program.model_mut().declare(entry);
        }
        Ok((program, interface))
    }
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
