//! Where instances come from: the argument itself, a file, or standard input.

use std::fs::File;
use std::io::{self, IsTerminal};
use std::iter;
use std::path::Path;

use super::args::{Request, Subject};
use super::ending::{Ending, tell};
use super::minizinc;
use super::watch::Watch;
use crate::problems::input::{InputError, Lines};
use crate::problems::problem::{Instances, Problem, Question};

const END_OF_INPUT: &str = if cfg!(windows) { "Ctrl-Z" } else { "Ctrl-D" };

/// Opens the instances. This may block, as may the iterator.
pub(super) type Source = Box<dyn FnOnce() -> Instances + Send>;

/// Does at once whatever must be tidied up however the run ends, and leaves the rest for later.
pub(super) fn source(request: &Request, watch: &Watch) -> Result<Source, Ending> {
    let question = request.question;
    match &request.subject {
        Subject::Model(path) => minizinc::open(path, &request.instances, question, watch),
        &Subject::Builtin(problem) => {
            let path = file(request).map(Path::to_owned);
            Ok(Box::new(move || {
                let opened = open(problem, path.as_deref(), question);
                opened.unwrap_or_else(|error| Box::new(iter::once(Err(error))))
            }))
        }
    }
}

/// What messages are about. `None` stands for standard input.
fn file(request: &Request) -> Option<&Path> {
    let path = match &request.subject {
        Subject::Model(path) => path,
        Subject::Builtin(_) => request.instances.first()?,
    };
    (path.as_os_str() != "-").then_some(path)
}

/// Standard input. Someone at a terminal is told what is `wanted`.
pub(super) fn stdin(wanted: &str) -> io::Stdin {
    if io::stdin().is_terminal() {
        tell(format_args!(
            "{wanted}; reading standard input, which {END_OF_INPUT} ends"
        ));
    }
    io::stdin()
}

pub(super) fn open(
    problem: &dyn Problem,
    path: Option<&Path>,
    question: Question,
) -> Result<Instances, InputError> {
    let wanted = format!(
        "`{} {}` takes {}",
        question.verb.name(),
        problem.name(),
        problem.expects(question.verb)
    );
    let lines = if let Some(path) = path {
        if let Some(instance) = path.to_str().and_then(|text| problem.parse(text, question)) {
            return Ok(Box::new(iter::once(Ok((None, instance?)))));
        }
        let unopened = |error| InputError::new(format!("cannot open it: {error}; {wanted}"));
        Lines::new(File::open(path).map_err(unopened)?)
    } else {
        Lines::new(stdin(&wanted))
    };
    let mut instances = problem.read(lines, question).peekable();
    if instances.peek().is_none() && !problem.allows_empty_input(question) {
        return Err(InputError::new(format!("there is no instance; {wanted}")));
    }
    Ok(Box::new(instances))
}

/// A message about an instance, with its place as compilers give it: `boards.txt:7: message`.
pub(super) fn locate(request: &Request, line: Option<usize>, message: &str) -> String {
    let name = match file(request) {
        Some(path) => path.to_string_lossy(),
        None => "<stdin>".into(),
    };
    match line {
        Some(line) => format!("{name}:{line}: {message}"),
        None => format!("{name}: {message}"),
    }
}
