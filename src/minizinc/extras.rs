//! What a solution in JSON holds beyond MiniZinc's own fields: the defined variables that the output item prints,
//! and the enum indices of its arrays, by which it is matched to other data when it is read back.
//!
//! One more file declares them as outputs, under names that [`arrange`] then replaces.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use serde_json::{Map, Value};

use super::definitions::{self, Definitions};
use super::error::Error;
use super::invocation::Invocation;
use super::lexer::{Kind, Lexer};
use super::tokens::{Span, Tokens};

/// The field that has, by array, the words of each dimension whose indices are an enum, and `null` for any other.
pub(crate) const INDICES: &str = "_indices";
/// The field that names the defined variables. They are no part of an answer.
pub(crate) const DEFINED: &str = "_defined";

const SHOWN: &str = "ferz shown ";
const ASSIGNED: &str = "ferz assigned ";
const INDEX: &str = "ferz index ";

/// The most dimensions whose index sets MiniZinc gives.
const MAX_DIMENSIONS: usize = 6;

/// Gives the invocation's later commands the file, unless it would be empty.
pub(super) fn request(invocation: &mut Invocation<'_>) -> Result<(), Error> {
    let definitions = definitions::find(&invocation.own_files);
    let mut text = String::new();
    let mut output = |name: String, value: String| {
        text += &format!("any: '{name}' :: output :: output_only = {value};\n")
    };
    for name in printed(invocation, &definitions) {
        output(format!("{SHOWN}{name}"), format!("fix('{name}')"));
    }
    // MiniZinc prints a variable that an assignment defines. Where only some are marked, it may stand for the others.
    let assigned = BTreeSet::from_iter(definitions.assigned.intersection(&definitions.variables));
    for name in assigned.into_iter().filter(|_| definitions.marked.is_empty()) {
        output(format!("{ASSIGNED}{name}"), "true".into());
    }
    for (name, &count) in definitions.dimensions.iter().filter(|_| invocation.mentions("enum")) {
        let is_decided = !definitions.all.contains(name) || definitions.marked.contains(name);
        for number in (1..=count).filter(|_| is_decided && count <= MAX_DIMENSIONS) {
            let which = if count == 1 { String::new() } else { format!("_{number}of{count}") };
            output(
                format!("{INDEX}{number} {name}"),
                format!("['ferz at' | 'ferz at' in index_set{which}('{name}')]"),
            );
        }
    }
    if text.is_empty() { Ok(()) } else { invocation.add_text("extras.mzn", text.as_bytes()) }
}

/// The defined variables that an output item names, or a function or an `output_only` declaration that it uses.
fn printed<'a>(invocation: &Invocation<'_>, definitions: &'a Definitions) -> Vec<&'a String> {
    let (mut unread, mut uses) = (Vec::new(), BTreeMap::<&str, Vec<&str>>::new());
    for tokens in invocation.own_files.iter().map(|file| &file.tokens) {
        for item in tokens.items() {
            let name = tokens.find(item.clone(), ":").map_or("", |colon| tokens.name(colon + 1));
            if tokens.get(item.start) == "output" {
                unread.extend(names(tokens, item));
            } else if tokens.get(item.start) == "function" || definitions.for_output.contains(name)
            {
                uses.entry(name).or_default().extend(names(tokens, item));
            }
        }
    }
    let mut named = HashSet::new();
    while let Some(name) = unread.pop() {
        if named.insert(name) {
            unread.extend(uses.remove(name).unwrap_or_default());
        }
    }
    let is_variable =
        |name: &String| definitions.variables.contains(name) || definitions.inferred.contains(name);
    let mut printed = Vec::from_iter(
        definitions.all.iter().filter(|name| is_variable(name) && named.contains(name.as_str())),
    );
    printed.sort();
    printed
}

/// The words of an item, and those that its strings interpolate.
fn names(tokens: &Tokens, item: Span) -> Vec<&str> {
    let mut names = Vec::new();
    for at in item {
        if !tokens.is(at, Kind::Text) {
            names.push(tokens.name(at));
            continue;
        }
        let text = tokens.get(at);
        for (start, _) in text.match_indices(r"\(") {
            let mut depth = 0;
            let inside = Lexer::new(&text[start + 1..]).take_while(|token| {
                depth += i32::from(token.text == "(") - i32::from(token.text == ")");
                depth > 0
            });
            names.extend(inside.map(|token| token.text.trim_matches('\'')));
        }
    }
    names
}

/// Turns the fields of that file into the variables, and the two fields that describe them. `word` reads an index.
pub(crate) fn arrange(
    printed: Map<String, Value>,
    word: impl Fn(&Value) -> Option<String>,
) -> Map<String, Value> {
    let (mut fields, mut defined, mut indices) = (Map::new(), Vec::new(), Map::new());
    let (own, extras): (Vec<_>, Vec<_>) = printed
        .into_iter()
        .partition(|(key, _)| ![SHOWN, ASSIGNED, INDEX].iter().any(|own| key.starts_with(own)));
    fields.extend(own);
    let mut dimensions = BTreeMap::<&str, BTreeMap<&str, Value>>::new();
    for (key, value) in &extras {
        if let Some(name) = key.strip_prefix(SHOWN).filter(|&name| !fields.contains_key(name)) {
            fields.insert(name.into(), value.clone());
            defined.push(Value::from(name));
        } else if let Some(name) =
            key.strip_prefix(ASSIGNED).filter(|&name| fields.contains_key(name))
        {
            defined.push(Value::from(name));
        } else if let Some((number, name)) =
            key.strip_prefix(INDEX).and_then(|rest| rest.split_once(' '))
        {
            let members =
                value.as_array().filter(|members| members.iter().any(|it| !it.is_number()));
            let words =
                members.and_then(|members| members.iter().map(&word).collect::<Option<Vec<_>>>());
            dimensions.entry(name).or_default().insert(number, words.into());
        }
    }
    for (name, words) in dimensions {
        if fields.contains_key(name) && !words.values().all(Value::is_null) {
            indices.insert(name.into(), words.into_values().collect());
        }
    }
    defined.sort_by(|one, other| one.as_str().cmp(&other.as_str()));
    defined.dedup();
    fields.extend((!defined.is_empty()).then(|| (DEFINED.into(), defined.into())));
    fields.extend((!indices.is_empty()).then(|| (INDICES.into(), indices.into())));
    fields
}
