//! The instances that the arguments name. All are read before any run, so that a fault in the last
//! does not cost the time spent on the others.

use std::path::PathBuf;

use super::args::Bench;
use super::models;
use super::suite::{Case, MAX_CASES, MAX_RANGE, Suite, fault, place, refusal};
use crate::cli::ending::Ending;
use crate::cli::input;
use crate::cli::subject::{NO_PARAMETERS, Subject};
use crate::cli::watch::Watch;
use crate::problems::kit::problem::{Format, Instances, Problem, Question};

/// The most that the instances' footprints add up to.
const MAX_FOOTPRINT: usize = 256 << 20;

pub(super) fn read(bench: &Bench, watch: &Watch) -> Result<Suite, Ending> {
    if let Some(why) = bench.problem.objection(bench.task, bench.colors) {
        return Err(refusal(&bench.problem.name(), why));
    }
    let question = Question {
        verb: bench.task,
        format: Format::Text,
        is_colored: false,
        is_listing: false,
        colors: bench.colors,
    };
    match bench.problem {
        Subject::Model(ref model) => models::read(model, bench, question, watch),
        Subject::Builtin(_) if !bench.parameters.is_empty() => {
            Err(refusal(&bench.problem.name(), NO_PARAMETERS))
        }
        Subject::Builtin(problem) => {
            let arguments = bench.instances.clone();
            watch.wait_for(move || puzzles(problem, arguments, question))?.map(Suite::of)
        }
    }
}

fn puzzles(
    problem: &Problem,
    mut arguments: Vec<PathBuf>,
    question: Question,
) -> Result<Vec<Case>, Ending> {
    if arguments.is_empty() {
        arguments.push("-".into());
    }
    let mut list = List::default();
    for argument in arguments {
        let text = argument.to_string_lossy();
        // A small sudoku on one line can look like a range.
        let is_spelled = || matches!((problem.parse)(&text, question), Some(Ok(_)));
        let Some(ends) = range_ends(&text).filter(|_| !argument.exists() && !is_spelled()) else {
            let path = (text != "-").then_some(argument.as_path());
            let name = if path.is_some() { &text } else { "<stdin>" };
            let opened = input::open(problem, path, question);
            list.add(problem.name, name, opened.map_err(|it| fault(name, it))?)?;
            continue;
        };
        let refuse = |why: String| Ending::Failed(format!("{text}: {why}"));
        for size in sizes(ends).map_err(refuse)? {
            let (size, name) = (size.to_string(), problem.name);
            let parsed = (problem.parse)(&size, question).ok_or_else(|| {
                let expected = (problem.expects)(question.verb);
                refuse(format!("{name} has no sizes; it takes {expected}"))
            })?;
            let instance = parsed.map_err(|error| refuse(format!("at {size}, {error}")))?;
            list.add(name, &size, Box::new([Ok((None, instance))].into_iter()))?;
        }
    }
    Ok(list.cases)
}

fn range_ends(text: &str) -> Option<(&str, &str)> {
    let (first, last) = text.split_once("..")?;
    let last = last.strip_prefix('=').unwrap_or(last);
    let is_numeric = |end: &str| end.bytes().all(|byte| byte.is_ascii_digit());
    (is_numeric(first) && is_numeric(last)).then_some((first, last))
}

fn sizes((first, last): (&str, &str)) -> Result<impl Iterator<Item = u64> + use<>, String> {
    if first.is_empty() || last.is_empty() {
        return Err("a range needs both ends, as in 8..40".into());
    }
    match (first.parse::<u64>(), last.parse::<u64>()) {
        (Ok(first), Ok(last)) if first > last => {
            Err(format!("this range is empty; the smaller size comes first, as in {last}..{first}"))
        }
        (Ok(first), Ok(last)) if last - first < MAX_RANGE => Ok(first..=last),
        _ => Err(format!("a range holds at most {MAX_RANGE} sizes")),
    }
}

#[derive(Default)]
struct List {
    cases: Vec<Case>,
    footprint: usize,
}

impl List {
    /// Adds the instances of one argument. Several are told apart by their lines.
    fn add(&mut self, problem: &str, name: &str, instances: Instances) -> Result<(), Ending> {
        let (before, mut instances) = (self.cases.len(), instances.peekable());
        while let Some(found) = instances.next() {
            let (line, instance) = found.map_err(|error| fault(name, error))?;
            self.footprint += instance.footprint();
            if self.cases.len() == MAX_CASES || self.footprint > MAX_FOOTPRINT {
                return Err(Ending::Failed(format!(
                    "{name}: a benchmark holds at most {MAX_CASES} instances, or {} MiB of them",
                    MAX_FOOTPRINT >> 20
                )));
            }
            let is_alone = self.cases.len() == before && instances.peek().is_none();
            self.cases.push(Case {
                problem: problem.into(),
                label: place(name, line.filter(|_| !is_alone)),
                model: 0,
                size: name.parse().ok().map(|size: u64| size as f64),
                variant: String::new(),
                parameters: Vec::new(),
                instance: Ok(instance),
            });
        }
        Ok(())
    }
}
