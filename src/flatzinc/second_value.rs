//! A fault of MiniZinc before 2.8: an optional integer can get a second value, which its constraints use
//! while solutions show the first. The library marks each, and a model that uses one is refused.

use rustc_hash::FxHashSet;

use super::flat::Flat;
use super::lexer::Fault;
use super::value::Value;
use super::variables::hull;

const REFUSAL: &str = "this model needs MiniZinc 2.8 or later: earlier versions lose the value of \
    an optional integer that is known to occur; or run it with `ferz solve`, which mends that";

pub(super) struct SecondValue {
    pub value: Value,
    /// The set that the value was declared in.
    pub domain: Value,
    pub at: usize,
}

/// Refuses a second value that is narrowed, tied to another variable, shown or constrained.
pub(super) fn refuse_used(
    seconds: &[SecondValue],
    objective: Option<Value>,
    flat: &Flat,
) -> Result<(), Fault> {
    if seconds.is_empty() {
        return Ok(());
    }
    let variables = &flat.variables;
    let calls = flat.calls.iter().chain(flat.rules.iter().map(|(_, call)| call));
    let mentioned = calls.flat_map(|&call| flat.scope(call)).chain(flat.shown()).chain(objective);
    let views = (0..variables.len()).filter(|&var| variables.view(var).root != var);
    let used: FxHashSet<u32> = mentioned
        .chain(views.map(Value::IntVar))
        .filter_map(|value| variables.root_of(value))
        .collect();
    let listed = variables.listed_domains(&flat.sets);
    for &SecondValue { value, domain, at } in seconds {
        let (root, runs) = (variables.root_of(value), flat.set(domain));
        let size = runs.iter().map(|&(first, last)| u128::from(last.abs_diff(first)) + 1).sum();
        let has_lost_values = variables.range(value) != hull(runs)
            || root
                .and_then(|root| listed.get(&root))
                .is_some_and(|values| (values.len() as u128) < size);
        if has_lost_values || root.is_some_and(|root| used.contains(&root)) {
            return Err(Fault::new(at, REFUSAL));
        }
    }
    Ok(())
}
