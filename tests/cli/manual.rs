//! The examples in the README and the manual print what they show.
//!
//! An example is a block of `$ ` commands. It is run if it shows any output, in a folder of its page's
//! own. `$ cat FILE` makes a file that is not there, `…` stands for any text, and `cargo` is left out.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs};

use pulldown_cmark::{Event, Parser, Tag, TextMergeStream};

use crate::Run;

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
    let (mut ran, mut faults) = (0, String::new());
    for page in [vec![root.join("README.md")], pages(&root.join("docs"))].concat() {
        let folder = tempfile::tempdir().unwrap();
        for block in blocks(&fs::read_to_string(&page).unwrap()) {
            let steps = steps(&block);
            let needs_minizinc = (steps.iter())
                .any(|(command, _)| command.contains(".mzn") || command.contains("minizinc"));
            if needs_minizinc != with_minizinc || steps.iter().all(|(_, shown)| shown.is_empty()) {
                continue;
            }
            for (command, shown) in steps {
                let printed = print(command, shown, folder.path());
                if !fits(shown, printed.trim_end()) {
                    let page = page.display();
                    faults += &format!("{page}: $ {command}\n{printed}\nbut it shows\n{shown}\n\n");
                }
                ran += 1;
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

/// The text of each code block, after a line break.
fn blocks(page: &str) -> Vec<String> {
    let events: Vec<_> = TextMergeStream::new(Parser::new(page)).collect();
    let blocks = events.windows(2).filter_map(|pair| match pair {
        [Event::Start(Tag::CodeBlock(_)), Event::Text(text)] => Some(format!("\n{text}")),
        _ => None,
    });
    blocks.collect()
}

/// Each command, and the output that is shown for it.
fn steps(block: &str) -> Vec<(&str, &str)> {
    (block.split("\n$ ").skip(1))
        .filter(|step| !step.starts_with("cargo "))
        .map(|step| step.split_once('\n').unwrap_or((step, "")))
        .map(|(command, shown)| (command, shown.trim_end()))
        .collect()
}

/// Standard output and standard error together, as a terminal shows them.
fn print(command: &str, shown: &str, folder: &Path) -> String {
    let file = command.strip_prefix("cat ").map(|name| folder.join(name));
    if let Some(file) = file.filter(|file| !file.exists()) {
        fs::write(file, format!("{shown}\n")).unwrap();
    }
    let binaries = Path::new(env!("CARGO_BIN_EXE_ferz")).parent().unwrap();
    let mut shell = assert_cmd::Command::new("sh");
    shell
        .args(["-c", &format!("exec 2>&1; {command}")])
        .current_dir(folder)
        .env("HOME", folder)
        .env("PATH", format!("{}:{}", binaries.display(), env::var("PATH").unwrap()))
        .timeout(Duration::from_secs(60));
    Run::from(shell.output().unwrap()).out
}

fn fits(shown: &str, printed: &str) -> bool {
    let Some((start, rest)) = shown.split_once('…') else {
        return shown == printed;
    };
    printed.strip_prefix(start).is_some_and(|tail| {
        (0..=tail.len()).any(|at| tail.get(at..).is_some_and(|tail| fits(rest, tail)))
    })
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
