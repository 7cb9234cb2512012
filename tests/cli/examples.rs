//! Finds the commands that a page of the manual shows, and runs them.

use std::path::Path;
use std::time::Duration;
use std::{env, fs};

use pulldown_cmark::{Event, Parser, Tag, TextMergeStream};

use crate::Run;

/// The text of each code block, after a line break.
pub(crate) fn blocks(page: &str) -> Vec<String> {
    let events: Vec<_> = TextMergeStream::new(Parser::new(page)).collect();
    let blocks = events.windows(2).filter_map(|pair| match pair {
        [Event::Start(Tag::CodeBlock(_)), Event::Text(text)] => Some(format!("\n{text}")),
        _ => None,
    });
    blocks.collect()
}

/// Each command, and the output that is shown for it.
pub(crate) fn steps(block: &str) -> Vec<(&str, &str)> {
    (block.split("\n$ ").skip(1))
        .filter(|step| !step.starts_with("cargo "))
        .map(|step| step.split_once('\n').unwrap_or((step, "")))
        .map(|(command, shown)| (command, shown.trim_end()))
        .collect()
}

/// Runs the commands in `folder`, with the programs in `binaries`, and describes each that prints something else.
pub(crate) fn faults(steps: &[(&str, &str)], binaries: &Path, folder: &Path) -> Vec<String> {
    let mut faults = Vec::new();
    for (command, shown) in steps {
        let printed = print(command, shown, binaries, folder);
        if !fits(shown, printed.trim_end()) {
            faults.push(format!("$ {command}\n{printed}\nbut it shows\n{shown}\n\n"));
        }
    }
    faults
}

/// Standard output and standard error together, as a terminal shows them.
fn print(command: &str, shown: &str, binaries: &Path, folder: &Path) -> String {
    let file = command.strip_prefix("cat ").map(|name| folder.join(name));
    if let Some(file) = file.filter(|file| !file.exists()) {
        fs::write(file, format!("{shown}\n")).unwrap();
    }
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
