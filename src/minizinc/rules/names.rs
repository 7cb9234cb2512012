//! What the parts of constraints without a name are called.
//!
//! MiniZinc gives each part a *key*: `FILE:LINE`, the column, and `i = 3` for each loop variable, with a
//! [`SEPARATOR`] between them. The key of any other rule is its name. Where loops have too many turns, their keys
//! are cut short, and the turns that then share a key are one rule.
//!
//! Keys and names are the contents of string literals, with their escapes.

use std::collections::{BTreeMap, BinaryHeap, HashMap, HashSet};

use crate::minizinc::tokens::quoted;

/// The most rules that loops are split into, and that one conjunction is.
pub(super) const MAX_PARTS: usize = 2000;

/// The most parts that are flattened by themselves, since each takes a run of MiniZinc.
pub(super) const MAX_RIGID_PARTS: usize = 32;

/// The most characters of a loop variable's value that a name shows.
const MAX_VALUE: usize = 40;

/// A character for private use, so no text has it.
const SEPARATOR: char = '\u{e000}';
const AFTER_SEPARATOR: char = '\u{e001}';

/// An expression for a part's key. `turn` is an expression from [`turn`], if the part is in a loop.
pub(super) fn key(place: &str, column: usize, turn: Option<&str>) -> String {
    let conjunct = quoted(&format!("{place}{SEPARATOR}{column}"));
    match turn {
        Some(turn) => format!("({conjunct} ++ {turn})"),
        None => conjunct,
    }
}

/// An expression for the end of a key, in a loop over `variables` that may be within an `outer` one.
pub(super) fn turn<'a>(outer: Option<&str>, variables: impl Iterator<Item = &'a str>) -> String {
    let mut pieces: Vec<String> = outer.map(String::from).into_iter().collect();
    for variable in variables {
        let label = quoted(&format!("{SEPARATOR}{variable} = "));
        pieces.push(format!("{label} ++ show({variable})"));
    }
    pieces.join(" ++ ")
}

/// An expression for whether the expression `key` is the key `rule`, or is cut short to it.
pub(super) fn belongs(key: &str, rule: &str) -> String {
    format!(
        r#"{key} = "{rule}" \/ ("{rule}{SEPARATOR}" < {key} /\ {key} < "{rule}{AFTER_SEPARATOR}")"#
    )
}

pub(super) fn is_part(key: &str) -> bool {
    key.contains(SEPARATOR)
}

/// A key with no more than its first loop variables.
fn cut(key: &str, variables: usize) -> &str {
    key.match_indices(SEPARATOR).nth(variables + 1).map_or(key, |(at, _)| &key[..at])
}

/// Each `i = 3` of a key, as the variable and its value.
fn bindings(key: &str) -> impl Iterator<Item = (&str, &str)> {
    key.split(SEPARATOR).skip(2).map(|binding| binding.split_once(" = ").unwrap_or((binding, "")))
}

/// Whether a value has a variable that MiniZinc shows by an identifier of its own, which differs between flattenings.
fn is_internal(value: &str) -> bool {
    value.contains("X_INTRODUCED_")
}

/// The rules that some keys make.
pub(super) struct Naming<'a> {
    /// By a conjunct's key, how many loop variables its rules keep, if not all.
    kept: HashMap<&'a str, usize>,
}

impl<'a> Naming<'a> {
    /// `rigid` are the keys that are flattened by themselves.
    pub fn new(guarded: &[&'a str], rigid: &[&'a str]) -> Self {
        let mut naming = Self { kept: HashMap::new() };
        for key in rigid {
            let rule = naming.rule(key);
            if let Some(variables) = bindings(rule).position(|(_, value)| is_internal(value)) {
                naming.kept.insert(cut(key, 0), variables);
            }
        }
        naming.limit(rigid, MAX_RIGID_PARTS);
        // Each rule may take a search of its own, whose time grows with the number of turns.
        naming.limit(guarded, MAX_PARTS * MAX_PARTS / guarded.len().max(MAX_PARTS));
        naming
    }

    /// The key of the rule that a key belongs to.
    pub fn rule(&self, key: &'a str) -> &'a str {
        self.kept.get(cut(key, 0)).map_or(key, |&variables| cut(key, variables))
    }

    /// Takes the last loop variable from the conjunct with the most rules, until loops make at most `most` rules.
    fn limit(&mut self, keys: &[&'a str], most: usize) {
        let mut conjuncts: BTreeMap<&str, HashSet<&str>> = BTreeMap::new();
        for rule in keys.iter().map(|key| self.rule(key)) {
            if bindings(rule).next().is_some() {
                conjuncts.entry(cut(rule, 0)).or_default().insert(rule);
            }
        }
        let mut total: usize = conjuncts.values().map(HashSet::len).sum();
        let mut largest: BinaryHeap<_> =
            conjuncts.iter().map(|(&conjunct, rules)| (rules.len(), conjunct)).collect();
        while total > most
            && let Some((count, conjunct)) = largest.pop()
        {
            let rules = conjuncts.entry(conjunct).or_default();
            let variables = rules.iter().map(|rule| bindings(rule).count()).max().unwrap_or(0);
            let kept = variables.saturating_sub(1);
            self.kept.insert(conjunct, kept);
            *rules = rules.iter().map(|rule| cut(rule, kept)).collect();
            total -= count;
            if kept > 0 {
                total += rules.len();
                largest.push((rules.len(), conjunct));
            }
        }
    }

    /// The name of the rule of each key. The keys are in the order of their turns.
    pub fn names(&self, keys: &[&'a str]) -> HashMap<&'a str, String> {
        let mut seen = HashSet::new();
        let rules: Vec<&str> =
            keys.iter().map(|key| self.rule(key)).filter(|rule| seen.insert(*rule)).collect();
        // A column is shown only if the line and the loop variables leave a doubt.
        let outline = |rule: &'a str| {
            let variables: Vec<&str> = bindings(rule).map(|(variable, _)| variable).collect();
            (rule.split(SEPARATOR).next(), variables)
        };
        let mut conjuncts: HashMap<_, HashSet<&str>> = HashMap::new();
        for &rule in &rules {
            conjuncts.entry(outline(rule)).or_default().insert(cut(rule, 0));
        }
        let mut turns: HashMap<&str, HashMap<&str, usize>> = HashMap::new();
        let mut names = HashMap::new();
        for rule in rules {
            let mut fields = rule.split(SEPARATOR);
            let mut name = String::from(fields.next().unwrap_or_default());
            if let Some(column) = fields.next()
                && conjuncts[&outline(rule)].len() > 1
            {
                name += &format!(":{column}");
            }
            let mut shown = Vec::new();
            for (outer, (variable, value)) in bindings(rule).enumerate() {
                let numbers = turns.entry(cut(rule, outer)).or_default();
                let next = numbers.len() + 1;
                let number = *numbers.entry(value).or_insert(next);
                shown.push(match is_internal(value) || value.chars().count() > MAX_VALUE {
                    true => format!("{variable} = #{number}"),
                    false => format!("{variable} = {value}"),
                });
            }
            if !shown.is_empty() {
                name += &format!(" ({})", shown.join(", "));
            }
            names.insert(rule, name);
        }
        keys.iter().map(|&key| (key, names[self.rule(key)].clone())).collect()
    }
}
