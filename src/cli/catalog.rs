//! What ferz says of itself, to people and to shells: `problems` and `completions`.

use std::io::{self, Write};

use clap::CommandFactory;
use clap_complete::Shell;

use super::args::Arguments;
use super::subject::Subject;
use crate::problems::ALL;
use crate::problems::problem::Verb;

pub(super) fn problems() -> io::Result<()> {
    let mut out = io::stdout().lock();
    let built_in = ALL.iter().map(|problem| problem.about());
    for about in built_in.chain([Subject::about_models()]) {
        writeln!(out, "{}: {}", about.name, about.summary)?;
        for verb in Verb::ALL {
            if (about.declines)(verb).is_none() {
                let (expects, formats) = ((about.expects)(verb), about.format_names(verb));
                writeln!(out, "  {:<8}  {expects}; formats: {formats}", verb.name())?;
            }
        }
    }
    out.flush()
}

pub(super) fn completions(shell: Shell) -> io::Result<()> {
    // The generator panics if a write fails, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "ferz", &mut script);
    if shell == Shell::Fish {
        // Its script leaves out the values of positional arguments.
        let verbs = Verb::ALL.map(Verb::name).join(" ");
        let names: Vec<_> = ALL.iter().map(|problem| problem.about().name).collect();
        let names = names.join(" ");
        let condition = format!(
            "__fish_seen_subcommand_from {verbs} bench; and not __fish_seen_subcommand_from {names}"
        );
        writeln!(script, "complete -c ferz -n '{condition}' -a '{names}'")?;
    }
    let mut out = io::stdout().lock();
    out.write_all(&script)?;
    out.flush()
}
