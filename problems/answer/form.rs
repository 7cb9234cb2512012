//! The names and shapes of an instance's variables, by which an answer's values find them.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use ferz::IntVar;
use serde_json::Value;

use super::super::input::InputError;
use super::super::picture::legible;

pub(crate) const BLANK: &str = "_";

/// What MiniZinc adds to a solution.
const EXTRAS: [&str; 3] = ["_objective", "_checker", "_output"];

/// A range such as `1..1000000000` is not spelt out.
const MAX_STRAYS: usize = 10_000;

/// The values that have names, such as `Red` or `true`.
pub(crate) type Words = Arc<HashMap<String, i64>>;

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
    /// The names in it that are declared, but hold no variable.
    pub(crate) parameters: Vec<String>,
    /// The names and words of values that no variable is left to take: members that a set cannot hold,
    /// and values of optional variables that are always absent.
    pub(crate) strays: Vec<(String, String)>,
}

pub(crate) enum Place {
    /// It is optional if there is also a variable `occurs(NAME)`.
    Variable(IntVar, Words),
    /// The indices of each dimension. Its elements are the places `NAME[I,J]`.
    Array(Vec<Vec<String>>),
    /// What it might hold, in order. Each possible member has a variable `(MEMBER in NAME)`.
    Set(Vec<String>),
}

#[derive(Default)]
pub(crate) struct Form {
    pub(crate) places: HashMap<String, Place>,
    /// Each name, and each field as `name.field`, even of what holds no variable.
    pub(crate) declared: HashSet<String>,
    /// The declarations that a full answer gives, in order.
    pub(crate) sought: Vec<String>,
    /// The array that an answer without names is for, and its number of dimensions.
    sole: Option<(String, usize)>,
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
        self.declared.insert(name.into());
        self.sought.push(name.into());
    }

    pub(crate) fn fill(&self, answer: &Value) -> Result<Filled, InputError> {
        let mut filler = Filler { form: self, filled: Filled::default() };
        let filled = match (answer, &self.sole) {
            (Value::Null, _) => Ok(()),
            (Value::Object(fields), _) => (fields.iter())
                .filter(|(name, _)| self.declared.contains(*name) || !EXTRAS.contains(&&***name))
                .try_for_each(|(name, value)| filler.visit(name, name, value)),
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

struct Filler<'a> {
    form: &'a Form,
    filled: Filled,
}

impl Filler<'_> {
    /// `path` is `name` without its indices.
    fn visit(&mut self, name: &str, path: &str, value: &Value) -> Result<(), String> {
        let place = self.form.places.get(name);
        if !self.form.declared.contains(path) {
            return Err(self.unknown(name));
        } else if value == BLANK {
            return Ok(());
        }
        self.give(format!("occurs({name})"), (!value.is_null()).into(), None);
        match (place, value) {
            (_, Value::Null) => {}
            (Some(Place::Variable(_, words)), _) => {
                let number = number(name, value, words)?;
                let huge = [i64::MIN, i64::MAX].contains(&number).then(|| word(value)).flatten();
                self.give(name.into(), number, huge)
            }
            (Some(Place::Array(indices)), _) => {
                for (at, item) in elements(name, indices, value)? {
                    self.visit(&element(name, indices, at), path, item)?;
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

    /// A record, a tuple, or else what is not a variable.
    fn fields(&mut self, name: &str, path: &str, value: &Value) -> Result<(), String> {
        let prefix = format!("{path}.");
        if !self.form.declared.iter().any(|it| it.starts_with(&prefix)) {
            let is_optional = self.form.places.contains_key(&format!("occurs({name})"));
            self.filled.parameters.extend((name == path && !is_optional).then(|| name.into()));
            let stray = word(value).filter(|_| is_optional).map(|word| (name.into(), word));
            self.filled.strays.extend(stray);
            return Ok(());
        }
        let mut field = |field: &str, value| {
            self.visit(&format!("{name}.{field}"), &format!("{prefix}{field}"), value)
        };
        match value {
            Value::Object(fields) => fields.iter().try_for_each(|it| field(it.0, it.1)),
            Value::Array(items) => {
                (1..).zip(items).try_for_each(|it: (usize, _)| field(&it.0.to_string(), it.1))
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
        let near = self.form.declared.iter().map(|known| (similarity(known), known));
        let near =
            near.filter(|it| it.0 > 0.7).max_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cmp(a.1)));
        let tip = near.map(|(_, known)| format!("; a similar name is `{known}`"));
        format!("there is no variable `{}`{}", legible(name), tip.unwrap_or_default())
    }
}

/// Each item of an array, with its position in reading order. It is nested by dimension, or flat.
fn elements<'a>(
    name: &str,
    indices: &[Vec<String>],
    value: &'a Value,
) -> Result<Vec<(usize, &'a Value)>, String> {
    let total = indices.iter().map(Vec::len).fold(1, usize::saturating_mul);
    let is_nested = |items: &[Value]| {
        total == indices[0].len() && items.iter().any(|it| it.is_array() || it.is_object())
    };
    let is_flat = |items: &&Vec<Value>| items.len() == total && !is_nested(items);
    if let Some(items) = value.as_array().filter(is_flat) {
        return Ok(items.iter().enumerate().collect());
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
                let shape: Vec<_> = indices.iter().map(|it| it.len().to_string()).collect();
                let (shape, found) = (shape.join(" by "), describe(part));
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

/// Where `word` is among `words`, most likely `at`. Numbers stand for an enum's members, from 1.
fn position(words: &[String], word: &str, at: usize) -> Option<usize> {
    if words.get(at).is_some_and(|own| own == word) {
        return Some(at);
    }
    let is_enum = words.first()?.parse::<i64>().is_err();
    match word.parse::<usize>() {
        Ok(number) if is_enum => number.checked_sub(1).filter(|&at| at < words.len()),
        _ => words.iter().position(|own| own == word),
    }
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
    let items = set.get("set").unwrap_or(set).as_array().ok_or_else(wrong)?;
    let ranges = items.iter().map(range).collect::<Result<Vec<_>, String>>()?;
    let is_held =
        |(at, word): (usize, &String)| ranges.iter().any(|it| it.contains(&rank(word, at)));
    let ranks: HashSet<i64> = members.iter().enumerate().map(|it| rank(it.1, it.0)).collect();
    let strays = ranges.iter().cloned().flatten().filter(|it| !ranks.contains(it));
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
    let whole = || word.parse::<f64>().ok().filter(|it| it.fract() == 0.0).map(|it| it as i64);
    words.get(&word).copied().or_else(|| word.parse().ok()).or_else(whole).ok_or_else(|| {
        let mut known: Vec<_> = words.iter().map(|(word, value)| (value, &**word)).collect();
        known.sort_unstable();
        let shown: Vec<_> = known.iter().take(8).map(|it| it.1).collect();
        let more = if known.len() > shown.len() { ", …" } else { "" };
        let takes = if known.is_empty() { "whole numbers".into() } else { shown.join(", ") };
        format!("`{name}` has no value `{}`; it takes {takes}{more}", legible(&word))
    })
}

/// One value as a `.dzn` file writes it, from any of the ways in which MiniZinc's JSON does.
fn word(value: &Value) -> Option<String> {
    match value {
        Value::String(word) => Some(word.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => Some(match (word(value.get("e")?)?, value.get("c"), value.get("i")) {
            (inner, Some(constructor), _) => format!("{}({inner})", word(constructor)?),
            (anonymous, _, Some(number)) => format!("to_enum({anonymous},{number})"),
            (plain, ..) => plain,
        }),
    }
}

fn describe(value: &Value) -> String {
    match (word(value), value) {
        (Some(word), _) => format!("`{}`", legible(word)),
        (_, Value::Array(items)) => format!("a list of {}", items.len()),
        _ if value.get("set").is_some() => "a set".into(),
        _ => format!("a list of {}", value.as_object().map_or(0, |items| items.len())),
    }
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
