//! `ferz merge`.

use std::path::PathBuf;

use crate::cli::ending::Ending;
use crate::cli::{input, output};
use crate::count::stored::Merger;

pub(in crate::cli) fn run(files: &[PathBuf]) -> Result<(), Ending> {
    let standard_input = [PathBuf::from(input::STDIN)];
    let mut merger = Merger::default();
    for path in if files.is_empty() { &standard_input } else { files } {
        match input::read(path, Some("`merge` takes what `count --shard` printed")) {
            Ok(text) if text.trim().is_empty() => {
                let why = "it is empty; a shard that is stopped prints nothing";
                merger.add_fault(input::locate(path, None, why));
            }
            Ok(text) => merger.read(&text, |line| input::place(path, Some(line))),
            Err(fault) => merger.add_fault(fault),
        }
    }
    let total = merger.total().map_err(|faults| Ending::Failed(faults.join("\nerror: ")))?;
    output::print_now(format!("{total}\n").as_bytes()).map_err(Ending::unwritten)
}
