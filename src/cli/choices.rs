//! Choices by name, for which help has a list and a mistyped one gets a suggestion.

use clap::builder::{PossibleValuesParser, TypedValueParser};

/// The similarity from which clap suggests a name.
const SIMILAR: f64 = 0.7;

pub(super) fn one_of<T: Copy + Send + Sync + 'static>(
    all: &[T],
    name: fn(&T) -> &'static str,
) -> impl TypedValueParser<Value = T> + use<T> {
    let all = all.to_vec();
    PossibleValuesParser::new(all.iter().map(name)).try_map(move |chosen| {
        let found = all.iter().find(|item| name(item) == chosen);
        found.copied().ok_or("unknown name")
    })
}

/// The end of a message in clap's words, or nothing, for names that depend on other arguments.
pub(super) fn tip<'a>(typed: &str, names: impl Iterator<Item = &'a str>) -> String {
    let typed = typed.to_lowercase();
    (names.map(|name| (strsim::jaro(&typed, name), name)))
        .filter(|&(similarity, _)| similarity > SIMILAR)
        .max_by(|one, other| one.0.total_cmp(&other.0))
        .map(|(_, name)| format!("\n\n  tip: a similar value exists: '{name}'"))
        .unwrap_or_default()
}
