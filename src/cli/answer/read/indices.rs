//! Reads the fields by which a printed solution describes itself, so that it can be matched to other data.

use serde_json::{Map, Value};

use crate::minizinc::extras::{DEFINED, INDICES};
use crate::puzzle::legible;

/// Leaves out the defined variables, and gives each list along an enum its indices as keys.
pub(super) fn key_by_name(fields: &mut Map<String, Value>) -> Result<(), String> {
    let defined = fields.shift_remove(DEFINED).unwrap_or_default();
    for name in defined.as_array().into_iter().flatten().filter_map(Value::as_str) {
        fields.shift_remove(name);
    }
    let indices = fields.shift_remove(INDICES).unwrap_or_default();
    for (name, dimensions) in indices.as_object().into_iter().flatten() {
        if let (Some(array), Some(dimensions)) = (fields.get_mut(name), dimensions.as_array()) {
            key(array, dimensions).ok_or_else(|| {
                format!("`{}` does not have the indices that `{INDICES}` gives it; change both, or delete `{INDICES}`", legible(name))
            })?;
        }
    }
    Ok(())
}

fn key(array: &mut Value, dimensions: &[Value]) -> Option<()> {
    let (Some((words, inner)), Some(items)) = (dimensions.split_first(), array.as_array_mut())
    else {
        return Some(());
    };
    items.iter_mut().try_for_each(|item| key(item, inner))?;
    let Some(words) = words.as_array() else { return Some(()) };
    let count = items.len();
    // A quoted name is an index without its quotes.
    let keys = words.iter().filter_map(Value::as_str).map(|word| word.replace('\'', ""));
    let keyed: Map<String, Value> = keys.zip(items.drain(..)).collect();
    (keyed.len() == count && words.len() == count).then(|| *array = keyed.into())
}
