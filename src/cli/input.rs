//! Where instances come from: the argument itself, a file, or standard input.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::iter;
use std::path::Path;
use std::sync::Arc;

use super::ending::tell;
use crate::puzzle::text::{NOT_TEXT, blank_marks, decode, lossy};
use crate::puzzle::{InputError, Instances, Lines, Problem, Question};

/// The path that stands for standard input.
pub(super) const STDIN: &str = "-";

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
    let file = path.unwrap_or(Path::new(STDIN)).to_owned();
    lines.warn = Arc::new(move |InputError { line, message }| {
        tell(format_args!("warning: {}", locate(&file, line, message)));
    });
    let mut instances = (problem.read)(lines, question).peekable();
    if instances.peek().is_none() && !(problem.allows_empty_input)(question) {
        return Err(InputError::new(format!("there is no instance; {wanted}")));
    }
    Ok(Box::new(instances))
}

pub(super) fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == STDIN
}

/// A message with its place, as compilers give it: `boards.txt:7: message`.
pub(super) fn locate(path: &Path, line: Option<usize>, message: impl Display) -> String {
    format!("{}: {message}", place(path, line))
}

pub(super) fn place(path: &Path, line: Option<usize>) -> String {
    let name = if is_stdin(path) { "<stdin>".into() } else { path.to_string_lossy() };
    line.map_or_else(|| name.to_string(), |line| format!("{name}:{line}"))
}

/// The text of a file or of standard input, or a message. Someone at a terminal is told what is `wanted`.
pub(super) fn read(path: &Path, wanted: Option<&str>) -> Result<String, String> {
    let text = match is_stdin(path) {
        true => whole_text(wanted.map_or_else(io::stdin, stdin)),
        false => File::open(path).and_then(whole_text),
    };
    text.map_err(|error| locate(path, None, format_args!("cannot read it: {error}")))
}

/// All of a text, in UTF-8 and without byte-order marks. Binary and endless input are refused.
pub(super) fn whole(file: impl Read) -> io::Result<Vec<u8>> {
    let (mut file, mut text) = (decode(file), Vec::new());
    loop {
        let start = text.len();
        if file.by_ref().take(1 << 20).read_to_end(&mut text)? == 0 {
            blank_marks(&mut text);
            return Ok(text);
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
    whole(file).map(lossy)
}
