//! What the program says of itself, to people and to shells: `problems` and `completions`.

use std::io::{self, Write};

use clap_complete::Shell;

use super::output::print_now;
use super::program::Program;
use super::subject::{MODELS, format_names};
use crate::puzzle::Verb;

pub(super) fn problems(program: &Program) -> io::Result<()> {
    let mut out = io::stdout().lock();
    for problem in program.problems.iter().chain([&&MODELS]) {
        writeln!(out, "{}: {}", problem.name, problem.summary)?;
        for &verb in problem.verbs {
            let (expects, formats) = ((problem.expects)(verb), format_names(problem, verb));
            writeln!(out, "  {:<8}  {expects}; formats: {formats}", verb.name())?;
        }
    }
    out.flush()
}

pub(super) fn completions(program: &Program, shell: Shell) -> io::Result<()> {
    // The generator panics if a write fails, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut program.command(), &program.name, &mut script);
    if shell == Shell::Fish {
        // Its script leaves out the values of positional arguments.
        let verbs = Vec::from_iter(Verb::ALL.iter().map(|verb| verb.name())).join(" ");
        let names: Vec<_> = program.problems.iter().map(|problem| problem.name).collect();
        let names = names.join(" ");
        let condition = format!(
            "__fish_seen_subcommand_from {verbs} bench; and not __fish_seen_subcommand_from {names}"
        );
        writeln!(script, "complete -c {} -n '{condition}' -a '{names}'", program.name)?;
    }
    print_now(&script)
}
