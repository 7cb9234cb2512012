//! The examples in the README and the manual print what they show.
//!
//! An example is a block of `$ ` commands. It is run if it shows any output, in a folder of its page's
//! own. `$ cat FILE` makes a file that is not there, `…` stands for any text, and `cargo` is left out.

use std::fs;
use std::path::{Path, PathBuf};

use crate::examples::{self, blocks, steps};

#[test]
fn examples_print_what_they_show() {
    run_examples(false);
}

#[test]
#[ignore = "needs minizinc"]
fn examples_with_minizinc_print_what_they_show() {
    run_examples(true);
}

fn run_examples(with_minizinc: bool) {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let binaries = Path::new(env!("CARGO_BIN_EXE_ferz")).parent().unwrap();
    let (mut ran, mut faults) = (0, String::new());
    for page in [vec![root.join("README.md")], pages(&root.join("docs"))].concat() {
        let folder = tempfile::tempdir().unwrap();
        for block in blocks(&fs::read_to_string(&page).unwrap()) {
            let steps = steps(&block);
            let needs_minizinc = (steps.iter())
                .any(|(command, _)| command.contains(".mzn") || command.contains("minizinc"));
            // `tests/own_puzzle` runs those of the tutorial's own program.
            if steps.iter().any(|(command, _)| command.contains("pencil ")) {
                continue;
            }
            if needs_minizinc != with_minizinc || steps.iter().all(|(_, shown)| shown.is_empty()) {
                continue;
            }
            ran += steps.len();
            for fault in examples::faults(&steps, binaries, folder.path()) {
                faults += &format!("{}: {fault}", page.display());
            }
        }
    }
    assert!(ran > 0 && faults.is_empty(), "of {ran} commands:\n{faults}");
}

fn pages(path: &Path) -> Vec<PathBuf> {
    if path.extension().is_some_and(|extension| extension == "md") {
        return vec![path.into()];
    }
    let entries = path.read_dir().into_iter().flatten();
    entries.flat_map(|entry| pages(&entry.unwrap().path())).collect()
}

/// `cargo install --git` searches all but hidden folders and `target`, and must find one package.
/// It sees only what is committed, which `node_modules` is not.
#[test]
fn the_repository_shows_one_package() {
    fn manifests(folder: &Path) -> usize {
        let entries = folder.read_dir().into_iter().flatten().map(Result::unwrap);
        (entries.map(|entry| match &*entry.file_name().to_string_lossy() {
            "Cargo.toml" => 1,
            name if name.starts_with('.') || ["target", "node_modules"].contains(&name) => 0,
            _ => manifests(&entry.path()),
        }))
        .sum()
    }
    assert_eq!(manifests(Path::new(env!("CARGO_MANIFEST_DIR"))), 1);
}
