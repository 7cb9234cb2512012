//! What ferz says of itself, to people and to shells: `problems` and `completions`.

use std::io::{self, Write};

use clap::CommandFactory;
use clap_complete::Shell;

use super::args::Arguments;
use super::output::print_now;
use super::subject::{MODELS, format_names};
use crate::problems::ALL;
use crate::problems::kit::problem::Verb;

pub(super) fn problems() -> io::Result<()> {
    let mut out = io::stdout().lock();
    for problem in ALL.iter().chain([&&MODELS]) {
        writeln!(out, "{}: {}", problem.name, problem.summary)?;
        for &verb in problem.verbs {
            let (expects, formats) = ((problem.expects)(verb), format_names(problem, verb));
            writeln!(out, "  {:<8}  {expects}; formats: {formats}", verb.name())?;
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
        let names: Vec<_> = ALL.iter().map(|problem| problem.name).collect();
        let names = names.join(" ");
        let condition = format!(
            "__fish_seen_subcommand_from {verbs} bench; and not __fish_seen_subcommand_from {names}"
        );
        writeln!(script, "complete -c ferz -n '{condition}' -a '{names}'")?;
    }
    print_now(&script)
}
