//! The instances that the arguments name. All are read before any run, so that a fault in the last
//! does not cost the time spent on the others.

use std::path::PathBuf;

use super::args::Bench;
use super::suite::{Case, MAX_CASES, Suite, fault, place, refusal};
use super::{models, range};
use crate::cli::ending::Ending;
use crate::cli::input;
use crate::cli::subject::{NO_PARAMETERS, Subject};
use crate::cli::watch::Watch;
use crate::puzzle::{Format, Instances, Problem, Question};

/// The most that the instances' footprints add up to.
const MAX_FOOTPRINT: usize = 256 << 20;

pub(super) fn read(bench: &Bench, watch: &Watch) -> Result<Suite, Ending> {
    if let Some(why) = bench.problem.objection(bench.task, &bench.own_options) {
        return Err(refusal(&bench.problem.name(), &why));
    }
    let question = Question {
        verb: bench.task,
        format: Format::Text,
        is_colored: false,
        is_listing: false,
        option: bench.own_options.value_for(bench.problem.about()),
    };
    match bench.problem {
        Subject::Model(ref model) => models::read(model, bench, question, watch),
        Subject::Built(_) => unreachable!("no argument names one"),
        Subject::Problem(_) if !bench.parameters.is_empty() => {
            Err(refusal(&bench.problem.name(), NO_PARAMETERS))
        }
        Subject::Problem(problem) => {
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
        // An instance that is spelled out can look like a range.
        let is_spelled = || matches!((problem.parse)(&text, question), Some(Ok(_)));
        let Some(sizes) = range::parse(&text).filter(|_| !argument.exists() && !is_spelled())
        else {
            let path = (text != "-").then_some(argument.as_path());
            let name = if path.is_some() { &text } else { "<stdin>" };
            let opened = input::open(problem, path, question);
            list.add(problem.name, name, opened.map_err(|error| fault(name, error))?)?;
            continue;
        };
        let refuse = |why: String| Ending::Failed(format!("{text}: {why}"));
        for size in sizes.map_err(refuse)? {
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
