//! Where instances come from: the argument itself, a file, or standard input.

use std::fs::File;
use std::io::{self, IsTerminal};
use std::iter;

use super::args::Request;
use super::ending::tell;
use crate::problems::input::{InputError, Lines};
use crate::problems::problem::Instances;

const END_OF_INPUT: &str = if cfg!(windows) { "Ctrl-Z" } else { "Ctrl-D" };

/// The instances of `request`. This may block, as may the iterator.
pub(super) fn instances(request: &Request) -> Instances {
    open(request).unwrap_or_else(|error| Box::new(iter::once(Err(error))))
}

fn open(request: &Request) -> Result<Instances, InputError> {
    let (problem, question) = (request.problem, request.question);
    let wanted = format!(
        "`{} {}` takes {}",
        question.verb.name(),
        problem.name(),
        problem.expects(question.verb)
    );
    let lines = if let Some(path) = &request.instance {
        if let Some(instance) = path.to_str().and_then(|text| problem.parse(text, question)) {
            return Ok(Box::new(iter::once(Ok((None, instance?)))));
        }
        let unopened = |error| InputError::new(format!("cannot open it: {error}; {wanted}"));
        Lines::new(File::open(path).map_err(unopened)?)
    } else {
        if io::stdin().is_terminal() {
            tell(format_args!(
                "{wanted}; reading standard input, which {END_OF_INPUT} ends"
            ));
        }
        Lines::new(io::stdin())
    };
    let mut instances = problem.read(lines, question).peekable();
    if instances.peek().is_none() && !problem.allows_empty_input(question) {
        return Err(InputError::new(format!("there is no instance; {wanted}")));
    }
    Ok(Box::new(instances))
}

/// A message about an instance, with its place as compilers give it: `boards.txt:7: message`.
pub(super) fn locate(request: &Request, line: Option<usize>, message: &str) -> String {
    let name = match &request.instance {
        Some(path) => path.to_string_lossy(),
        None => "<stdin>".into(),
    };
    match line {
        Some(line) => format!("{name}:{line}: {message}"),
        None => format!("{name}: {message}"),
    }
}
