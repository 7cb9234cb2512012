//! Where instances come from: the argument itself, a file, or standard input.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::iter;
use std::path::Path;
use std::sync::Arc;

use encoding_rs_io::DecodeReaderBytes;

use super::ending::tell;
use crate::problems::input::{InputError, Lines, NOT_TEXT, unmarked};
use crate::problems::problem::{Instances, Problem, Question};

const END_OF_INPUT: &str = if cfg!(windows) { "Ctrl-Z" } else { "Ctrl-D" };

/// The most bytes in a model or its data, which are held whole.
const MAX_TEXT: usize = 1 << 30;

/// Opens the instances. This may block, as may the iterator.
pub(super) type Source = Box<dyn FnOnce() -> Instances + Send>;

/// Standard input. Someone at a terminal is told what is `wanted`.
pub(super) fn stdin(wanted: &str) -> io::Stdin {
    if io::stdin().is_terminal() {
        tell(format_args!("{wanted}; reading standard input, which {END_OF_INPUT} ends"));
    }
    io::stdin()
}

pub(super) fn open(
    problem: &Problem,
    path: Option<&Path>,
    question: Question,
) -> Result<Instances, InputError> {
    let wanted = format!(
        "`{} {}` takes {}",
        question.verb.name(),
        problem.name,
        (problem.expects)(question.verb)
    );
    let mut lines = if let Some(path) = path {
        if let Some(instance) = path.to_str().and_then(|text| (problem.parse)(text, question)) {
            return Ok(Box::new(iter::once(Ok((None, instance.map_err(InputError::new)?)))));
        }
        let unopened = |error| InputError::new(format!("cannot open it: {error}; {wanted}"));
        Lines::new(File::open(path).map_err(unopened)?)
    } else {
        Lines::new(stdin(&wanted))
    };
    let file = path.map(Path::to_owned);
    lines.warn = Arc::new(move |InputError { line, message }| {
        tell(format_args!("warning: {}", locate(file.as_deref(), line, &message)));
    });
    let mut instances = (problem.read)(lines, question).peekable();
    if instances.peek().is_none() && !(problem.allows_empty_input)(question) {
        return Err(InputError::new(format!("there is no instance; {wanted}")));
    }
    Ok(Box::new(instances))
}

/// A message with its place, as compilers give it: `boards.txt:7: message`.
pub(super) fn locate(file: Option<&Path>, line: Option<usize>, message: &str) -> String {
    let name = file.map_or("<stdin>".into(), Path::to_string_lossy);
    match line {
        Some(line) => format!("{name}:{line}: {message}"),
        None => format!("{name}: {message}"),
    }
}

/// All of a text, in UTF-8 and without byte-order marks. Binary and endless input are refused.
pub(super) fn whole(file: impl Read) -> io::Result<Vec<u8>> {
    let (mut file, mut text) = (DecodeReaderBytes::new(file), Vec::new());
    loop {
        let start = text.len();
        if file.by_ref().take(1 << 20).read_to_end(&mut text)? == 0 {
            return Ok(unmarked(text));
        }
        if text[start..].contains(&0) {
            return Err(io::Error::other(NOT_TEXT));
        }
        if text.len() > MAX_TEXT {
            let cause = format!("it is over the limit of {} GiB", MAX_TEXT >> 30);
            return Err(io::Error::other(cause));
        }
    }
}

/// As [`whole`], with stray bytes replaced, since comments may be in any encoding.
pub(super) fn whole_text(file: impl Read) -> io::Result<String> {
    let text = String::from_utf8(whole(file)?);
    Ok(text.unwrap_or_else(|bad| String::from_utf8_lossy(bad.as_bytes()).into()))
}
