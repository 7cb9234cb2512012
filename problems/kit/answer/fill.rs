//! Gives each of an answer's values to its variable in a form, and refuses what does not fit.

use std::collections::{BTreeSet, HashSet};

use ferz::IntVar;
use serde_json::Value;

use super::super::input::InputError;
use super::super::picture::legible;
use super::form::{Form, Place, element};
use super::parameter::is_index_set;
use super::value::{BLANK, ELEMENTS, INDEX_SETS, Words, describe, set_items, word};

/// What MiniZinc adds to a solution.
const EXTRAS: [&str; 3] = ["_objective", "_checker", "_output"];

/// A range such as `1..1000000000` is not spelt out.
const MAX_STRAYS: usize = 10_000;

/// A value that an answer gives to a variable, which may lie outside its domain.
pub(crate) struct Given {
    /// As the model writes it, without quotes: `x[5,9]`, `(Red in s)`.
    pub(crate) name: String,
    pub(crate) var: IntVar,
    pub(crate) value: i64,
    /// The number as it is written, if 64 bits do not hold it. `value` is then the nearest that they do.
    pub(crate) huge: Option<String>,
}

/// What an answer says.
#[derive(Default)]
pub(crate) struct Filled {
    /// In the answer's own order.
    pub(crate) given: Vec<Given>,
    /// Each sign that it is for other data than the model's, as a message.
    pub(crate) mismatches: Vec<String>,
    /// The names and words of values that no variable is left to take: members that a set cannot hold,
    /// and values of optional variables that are always absent.
    pub(crate) strays: Vec<(String, String)>,
}

impl Form {
    pub(crate) fn fill(&self, answer: &Value) -> Result<Filled, InputError> {
        let mut filler = Filler { form: self, filled: Filled::default() };
        let filled = match (answer, &self.sole) {
            (Value::Null, _) => Ok(()),
            (Value::Object(fields), _) => (fields.iter())
                .filter(|(name, _)| {
                    self.declared.contains_key(*name) || !EXTRAS.contains(&&***name)
                })
                .try_for_each(|(name, value)| filler.assign(name, value)),
            // Text may have a list in one row, or in several.
            (Value::Array(rows), Some((name, 1))) if rows.iter().all(Value::is_array) => {
                let items = rows.iter().filter_map(Value::as_array).flatten();
                filler.visit(name, name, &items.cloned().collect())
            }
            (_, Some((name, depth))) => filler.visit(name, name, last(answer, *depth)),
            (_, None) => Err(format!("expected values by name, but found {}", describe(answer))),
        };
        filled.map(|()| filler.filled).map_err(InputError::new)
    }

    fn parameter(&self, name: &str) -> Option<&Value> {
        match self.places.get(name)? {
            Place::Parameter(parameter) => Some(&parameter.value),
            _ => None,
        }
    }

    /// Whether a place, or a field of it, is or holds a variable.
    fn has_variable(&self, name: &str) -> bool {
        let is_within = |place: &str| {
            let rest = place.strip_prefix("occurs(").unwrap_or(place).strip_prefix(name);
            rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['[', '.', ')']))
        };
        let is_variable = |place: &Place| matches!(place, Place::Variable(..) | Place::Set(_));
        self.places.iter().any(|(name, place)| is_variable(place) && is_within(name))
    }
}

struct Filler<'a> {
    form: &'a Form,
    filled: Filled,
}

impl Filler<'_> {
    /// Whatever is wrong with the value of a parameter shows that the answer is for other data.
    fn assign(&mut self, name: &str, value: &Value) -> Result<(), String> {
        match self.visit(name, name, value) {
            Err(why) if self.form.declared.contains_key(name) && !self.form.has_variable(name) => {
                let edit = format!("give the model the same data, or leave `{name}` out");
                self.filled.mismatches.push(format!("{why}; {edit}"));
                Ok(())
            }
            visited => visited,
        }
    }

    /// `path` is `name` without its indices.
    fn visit(&mut self, name: &str, path: &str, value: &Value) -> Result<(), String> {
        let (form, place) = (self.form, self.form.places.get(name));
        let Some(kind) = form.declared.get(path) else { return Err(self.unknown(name)) };
        if value == BLANK || value.is_null() && !kind.is_optional {
            return Ok(());
        }
        self.give(format!("occurs({name})"), (!value.is_null()).into(), None);
        match (place, value) {
            (Some(Place::Parameter(parameter)), _) => {
                let agrees = parameter.agrees(value, &|name| form.parameter(name));
                if !agrees.ok_or_else(|| incomparable(name))? {
                    return Err(differs(name, value, &parameter.value));
                }
            }
            (_, Value::Null) => {}
            (Some(Place::Variable(_, words)), _) => {
                let number = number(name, value, words)?;
                let huge = [i64::MIN, i64::MAX].contains(&number).then(|| word(value)).flatten();
                self.give(name.into(), number, huge)
            }
            (Some(Place::Array(indices)), _) => {
                let items = match (&value[INDEX_SETS], &value[ELEMENTS]) {
                    (Value::Array(sets), Value::Array(items)) => {
                        self.check_index_sets(name, indices, sets)?;
                        flat_elements(name, indices, items)?
                    }
                    _ => elements(name, indices, value)?,
                };
                for (at, item) in items {
                    let name = element(name, indices, at);
                    self.visit(&name, &form.element_path(&name, path), item)?;
                }
            }
            (Some(Place::Set(members)), _) => {
                let (held, strays) = held(name, members, value)?;
                let stray = |member| (format!("({member} in {name})"), "true".into());
                self.filled.strays.extend(strays.iter().map(i64::to_string).map(stray));
                for (member, is_held) in members.iter().zip(held) {
                    let (name, word) = stray(member.clone());
                    if is_held && !self.form.places.contains_key(&name) {
                        self.filled.strays.push((name.clone(), word));
                    }
                    self.give(name, is_held.into(), None);
                }
            }
            (None, _) => self.fields(name, path, value)?,
        }
        Ok(())
    }

    /// Refuses the index sets of an `arrayNd` unless they are the model's, in the same order.
    fn check_index_sets(
        &mut self,
        name: &str,
        indices: &[Vec<String>],
        sets: &[Value],
    ) -> Result<(), String> {
        let form = self.form;
        if sets.len() != indices.len() {
            let (own, given) = (indices.len(), sets.len());
            return Err(format!("`{name}` takes `array{own}d`, but is given `array{given}d`"));
        }
        for (number, (set, dimension)) in (1..).zip(sets.iter().zip(indices)) {
            let which = format!("index set {number} of `{name}`");
            let edit = format!("write the model's index sets in its order; {}", span(dimension));
            match is_index_set(set, dimension, &|name| form.parameter(name)) {
                Some(true) => {}
                Some(false) => return Err(format!("{which} is not the model's; {edit}")),
                None => {
                    let why = "cannot be compared with the model's";
                    self.filled.mismatches.push(format!("{which} {why}; {edit}"));
                }
            }
        }
        Ok(())
    }

    /// A value that has no place of its own: that of a record or a tuple, or one that nothing can take.
    fn fields(&mut self, name: &str, path: &str, value: &Value) -> Result<(), String> {
        let (form, prefix) = (self.form, format!("{path}."));
        // MiniZinc leaves nothing of a model that it refutes.
        if form.places.is_empty() {
            return Ok(());
        }
        if form.places.contains_key(&format!("occurs({name})")) {
            self.filled.strays.push((name.into(), word(value).unwrap_or_else(|| describe(value))));
            return Ok(());
        }
        if !form.declared.keys().any(|known| known.starts_with(&prefix)) {
            // `solve` also prints values that are only worked out for its output.
            let is_output = form.sought.iter().any(|sought| sought == path);
            return if is_output { Ok(()) } else { Err(incomparable(name)) };
        }
        let mut field = |field: &str, value| {
            self.visit(&format!("{name}.{field}"), &format!("{prefix}{field}"), value)
        };
        match value {
            Value::Object(fields) => fields.iter().try_for_each(|(key, item)| field(key, item)),
            Value::Array(items) => {
                (1_usize..).zip(items).try_for_each(|(key, item)| field(&key.to_string(), item))
            }
            _ => Err(format!("`{name}` has fields, but is given {}", describe(value))),
        }
    }

    fn give(&mut self, name: String, value: i64, huge: Option<String>) {
        if let Some(&Place::Variable(var, _)) = self.form.places.get(&name) {
            self.filled.given.push(Given { name, var, value, huge });
        }
    }

    fn unknown(&self, name: &str) -> String {
        let similarity = |known: &str| strsim::jaro(&name.to_lowercase(), &known.to_lowercase());
        let near = self.form.declared.keys().map(|known| (similarity(known), known));
        let near = near
            .filter(|&(score, _)| score > 0.7)
            .max_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cmp(a.1)));
        let tip = near.map(|(_, known)| format!("; a similar name is `{known}`"));
        format!("there is no variable `{}`{}", legible(name), tip.unwrap_or_default())
    }
}

fn incomparable(name: &str) -> String {
    format!("the parameter `{name}` cannot be compared with the model's")
}

fn differs(name: &str, given: &Value, own: &Value) -> String {
    if own.get("set").is_some() {
        return format!("the parameter `{name}` is not as the model has it");
    }
    format!("the parameter `{name}` is {}, but the model has {}", describe(given), describe(own))
}

/// Such as `2 by 3`.
fn sizes(indices: &[Vec<String>]) -> String {
    Vec::from_iter(indices.iter().map(|dimension| dimension.len().to_string())).join(" by ")
}

fn element_count(indices: &[Vec<String>]) -> usize {
    indices.iter().map(Vec::len).fold(1, usize::saturating_mul)
}

/// Each item of a list in reading order, with its position.
fn flat_elements<'a>(
    name: &str,
    indices: &[Vec<String>],
    items: &'a [Value],
) -> Result<Vec<(usize, &'a Value)>, String> {
    if items.len() != element_count(indices) {
        let (sizes, count) = (sizes(indices), items.len());
        return Err(format!("`{name}` is an array of {sizes}, but it is given a list of {count}"));
    }
    Ok(items.iter().enumerate().collect())
}

/// Each item of an array, with its position in reading order. It is nested by dimension, or flat.
fn elements<'a>(
    name: &str,
    indices: &[Vec<String>],
    value: &'a Value,
) -> Result<Vec<(usize, &'a Value)>, String> {
    let total = element_count(indices);
    let is_nested = |items: &[Value]| {
        total == indices[0].len() && items.iter().any(|item| item.is_array() || item.is_object())
    };
    let is_flat = |items: &&Vec<Value>| items.len() == total && !is_nested(items);
    if let Some(items) = value.as_array().filter(is_flat) {
        return flat_elements(name, indices, items);
    }
    let mut level = vec![(0, value)];
    for (depth, dimension) in indices.iter().enumerate() {
        let (mut next, size) = (Vec::new(), dimension.len());
        for (at, part) in level {
            let items: Vec<_> = match part {
                Value::Array(items) => items.iter().enumerate().collect(),
                Value::Object(items) => {
                    let position = |(at, (key, item)): (usize, (&String, _))| {
                        let unknown = || {
                            format!("`{name}` has no index `{}`; {}", legible(key), span(dimension))
                        };
                        Ok::<_, String>((position(dimension, key, at).ok_or_else(unknown)?, item))
                    };
                    items.iter().enumerate().map(position).collect::<Result<_, _>>()?
                }
                _ if part.is_null() || part == BLANK => continue,
                _ => Vec::new(),
            };
            if items.len() != size {
                let (shape, found) = (sizes(indices), describe(part));
                let whole = element(name, &indices[..depth], at);
                let whole = if depth == 0 {
                    "it".into()
                } else {
                    format!("`{},…]`", &whole[..whole.len() - 1])
                };
                return Err(format!(
                    "`{name}` is an array of {shape}, but {whole} is given {found}"
                ));
            }
            next.extend(items.into_iter().map(|(index, item)| (at * size + index, item)));
        }
        level = next;
    }
    Ok(level)
}

/// Where `word` is among `words`, most likely `at`.
fn position(words: &[String], word: &str, at: usize) -> Option<usize> {
    if words.get(at).is_some_and(|own| own == word) {
        return Some(at);
    }
    words.iter().position(|own| own == word)
}

fn span(words: &[String]) -> String {
    match words {
        [first, .., last] | [first @ last] => format!("there they run from {first} to {last}"),
        [] => "it is empty".into(),
    }
}

/// Which of `members` a set holds, and the values that it is given besides.
fn held(name: &str, members: &[String], set: &Value) -> Result<(Vec<bool>, BTreeSet<i64>), String> {
    let wrong = || format!("`{name}` is a set, but is given {}", describe(set));
    let rank = |word: &str, at: usize| word.parse().unwrap_or(at as i64 + 1);
    let end = |value: &Value| {
        let word = word(value).ok_or_else(wrong)?;
        let at = members.iter().position(|own| *own == word).map(|at| rank(&word, at));
        at.or(word.parse().ok())
            .ok_or_else(|| format!("`{name}` has no member `{}`", legible(word)))
    };
    let range = |item: &Value| match item.as_array().map(Vec::as_slice) {
        Some([first, last]) => Ok(end(first)?..=end(last)?),
        _ => end(item).map(|member| member..=member),
    };
    let items = set_items(set).ok_or_else(wrong)?;
    let ranges = items.iter().map(range).collect::<Result<Vec<_>, String>>()?;
    let is_held =
        |(at, word): (usize, &String)| ranges.iter().any(|range| range.contains(&rank(word, at)));
    let ranks: HashSet<i64> = members.iter().enumerate().map(|(at, word)| rank(word, at)).collect();
    let strays = ranges.iter().cloned().flatten().filter(|member| !ranks.contains(member));
    let strays: Vec<_> = strays.take(MAX_STRAYS + 1).collect();
    if strays.len() > MAX_STRAYS {
        return Err(format!("`{name}` is given over {MAX_STRAYS} members that it cannot hold"));
    }
    Ok((members.iter().enumerate().map(is_held).collect(), strays.into_iter().collect()))
}

fn number(name: &str, value: &Value, words: &Words) -> Result<i64, String> {
    let word = word(value)
        .ok_or_else(|| format!("`{name}` is one value, but is given {}", describe(value)))?;
    // Such as `3.0`, and numbers that are outside every domain.
    let whole =
        || word.parse::<f64>().ok().filter(|real| real.fract() == 0.0).map(|real| real as i64);
    words.get(&word).copied().or_else(|| word.parse().ok()).or_else(whole).ok_or_else(|| {
        let mut known: Vec<_> = words.iter().map(|(word, value)| (value, &**word)).collect();
        known.sort_unstable();
        let shown: Vec<_> = known.iter().take(8).map(|&(_, word)| word).collect();
        let more = if known.len() > shown.len() { ", …" } else { "" };
        let takes = if known.is_empty() { "whole numbers".into() } else { shown.join(", ") };
        format!("`{name}` has no value `{}`; it takes {takes}{more}", legible(&word))
    })
}

/// The last of a listing of arrays that are `depth` deep, or the one such array.
pub(crate) fn last(mut answer: &Value, depth: usize) -> &Value {
    let depth_of = |value| std::iter::successors(Some(value), |it: &&Value| it.get(0)).count() - 1;
    while let Some(last) =
        answer.as_array().and_then(|all| all.last()).filter(|_| depth_of(answer) > depth)
    {
        answer = last;
    }
    answer
}
