//! Naming the edge of a graph that leads to no node. The standard library only says that there is one.

use super::error::Error;
use super::invocation::Invocation;
use super::library::Library;
use crate::flatzinc::{self, NO_NODE};

/// Each of these has a file of its name, which also holds its directed form.
const CONSTRAINTS: [&str; 4] = ["connected", "reachable", "tree", "path"];

/// After a failed flattening, flattens again without the standard library's checks, so that the reader makes its own.
pub(super) fn find_missing_node(invocation: &Invocation<'_>) -> Option<Error> {
    let is_used =
        |name: &&str| invocation.mentions(name) || invocation.mentions(&format!("d{name}"));
    let mut unchecked = Vec::new();
    for name in CONSTRAINTS.into_iter().filter(is_used) {
        let file = format!("{name}.mzn");
        let mut text =
            std::fs::read_to_string(invocation.standard_library().ok()?.join(&file)).ok()?;
        for ends in ["from", "to"] {
            text = text.replace(&format!("dom_array({ends}) subset index_set(ns)"), "true");
        }
        unchecked.push((file, text));
    }
    if unchecked.is_empty() {
        return None;
    }
    let (mut again, mut library) = (invocation.again().ok()?, Library::current());
    library.files.extend(unchecked.iter().map(|(file, text)| (file.as_str(), text.as_str())));
    library.apply(&mut again).ok()?;
    let why = flatzinc::read(&again.compile(&mut again.command()).ok()?).err()?.message;
    let (_, edge) = why.split_once(", ").filter(|_| why.contains(NO_NODE))?;
    Some(invocation.refuse(edge))
}
