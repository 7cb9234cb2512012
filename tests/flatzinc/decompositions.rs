//! MiniZinc's own decompositions, as an oracle for the globals that have propagators.

use std::collections::BTreeSet;

use crate::{FZN_FERZ, Folder};

/// The solutions of some FlatZinc.
pub fn list(flat: &str) -> BTreeSet<String> {
    let listing = Folder::with(&[("m.fzn", flat)]).run(FZN_FERZ, "-a m.fzn").answer();
    let solutions = listing.split("----------\n").filter(|block| !block.starts_with("====="));
    solutions.map(String::from).collect()
}

/// The solutions of a model under the standard library alone.
pub fn decomposed(model: &str) -> BTreeSet<String> {
    let folder = Folder::with(&[("m.mzn", model)]);
    let run =
        folder.command("minizinc", "-c --solver gecode -G std m.mzn --no-output-ozn").output();
    assert!(run.unwrap().status.success(), "{model}");
    let flat = folder.read("m.fzn");
    assert!(!flat.contains("ferz_"));
    list(&flat)
}
