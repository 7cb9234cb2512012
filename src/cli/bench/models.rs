//! The instances of the user's own models: one for each data file and each value of the parameters.

use std::fs;
use std::path::{Path, PathBuf};

use super::args::Bench;
use super::range;
use super::suite::{Case, MAX_CASES, Suite, bar, cross, fault, refusal};
use crate::cli::ending::Ending;
use crate::cli::input::is_stdin;
use crate::cli::minizinc::{self, Data, Extras, is_model};
use crate::cli::subject::{NO_PARAMETERS, NOT_COUNTED};
use crate::cli::watch::Watch;
use crate::minizinc::{Parameter, has_extension};
use crate::puzzle::{Instance, Question, Verb};

/// Models in a row, and the data files after them, which they share.
struct Group<'a> {
    models: &'a [PathBuf],
    files: &'a [PathBuf],
}

pub(super) fn read(
    first: &Path,
    bench: &Bench,
    question: Question,
    watch: &Watch,
) -> Result<Suite, Ending> {
    let paths = [&[first.to_owned()], &bench.instances[..]].concat();
    let groups = groups(&paths, bench)?;
    let values = bench.parameters.iter().map(values).collect::<Result<Vec<_>, _>>()?;
    let pairs = groups.iter().map(|group| group.models.len() * group.files.len().max(1)).sum();
    let total = values.iter().fold(pairs, |total: usize, list| total.saturating_mul(list.len()));
    if total > MAX_CASES {
        let why =
            format!("models, data files and ranges multiply to more than {MAX_CASES} instances");
        return Err(Ending::Failed(why));
    }
    let ranges = Vec::from_iter((0..values.len()).filter(|&at| values[at].len() > 1));

    let mut suite = Suite::of(Vec::new());
    suite.scale = ranges.first().map(|&at| bench.parameters[at].name.clone());
    let shares = groups.iter().any(|group| group.models.len() > 1 && !group.files.is_empty());
    let models =
        Vec::from_iter(groups.iter().flat_map(|group| group.models).map(|path| name(path)));
    let compares = models.iter().any(|model| *model != models[0]) && (shares || !values.is_empty());
    if compares {
        let distinct = (0..models.len()).filter(|&at| !models[..at].contains(&models[at]));
        suite.models = distinct.map(|at| models[at].clone()).collect();
    }

    let (choices, progress) = (cross(&values), bar(total as u64, "models read"));
    for Group { models, files } in groups {
        for file in files.iter().map(Some).chain(files.is_empty().then_some(None)) {
            // One for all that read it, since standard input can be read only once.
            let mut data = Data::new(Vec::from_iter(file.cloned()), Vec::new());
            let file = file.map(|path| name(path));
            for choice in &choices {
                data.parameters.clone_from(choice);
                let label = |shown: &[usize]| {
                    let values =
                        shown.iter().map(|&at| format!("{}={}", choice[at].name, choice[at].value));
                    Vec::from_iter(file.clone().into_iter().chain(values)).join(" ")
                };
                for model in models {
                    let problem = name(model);
                    let label_of_case = match label(&ranges) {
                        label if !label.is_empty() => label,
                        _ if compares => label(&Vec::from_iter(0..choice.len())),
                        _ => problem.clone(),
                    };
                    let instance = match open(model, &data, question, watch) {
                        Err(Ending::Failed(why)) => Err(why),
                        opened => Ok(opened?),
                    };
                    suite.cases.push(Case {
                        model: suite.models.iter().position(|model| *model == problem).unwrap_or(0),
                        problem,
                        label: label_of_case,
                        size: ranges.first().and_then(|&at| choice[at].value.parse().ok()),
                        variant: ranges.get(1..).map(label).unwrap_or_default(),
                        parameters: choice.clone(),
                        instance,
                    });
                    progress.inc(1);
                }
            }
        }
    }
    Ok(suite)
}

/// It refuses arguments that are mistaken whatever the files hold.
fn groups<'a>(paths: &'a [PathBuf], bench: &Bench) -> Result<Vec<Group<'a>>, Ending> {
    for path in paths.iter().filter(|path| !is_stdin(path)) {
        fs::metadata(path).map_err(|error| Ending::unread(path, error))?;
    }
    let takes_data = |path: &Path| has_extension(path, "mzn");
    let chunks =
        paths.chunk_by(|last, next| !is_model(next) || takes_data(last) && takes_data(next));
    let group = |chunk: &'a [PathBuf]| {
        let (models, files) = chunk.split_at(chunk.partition_point(|path| is_model(path)));
        let why = match takes_data(&models[0]) {
            false if !bench.parameters.is_empty() => NO_PARAMETERS,
            false if !files.is_empty() => {
                "a FlatZinc model takes no data; that goes with the .mzn model"
            }
            _ => return Ok(Group { models, files }),
        };
        Err(refusal(&name(&models[0]), why))
    };
    chunks.map(group).collect()
}

/// Each whole number of a range, or else the value as it is.
fn values(parameter: &Parameter) -> Result<Vec<Parameter>, Ending> {
    let Parameter { name, value } = parameter;
    match range::parse(value) {
        None => Ok(vec![parameter.clone()]),
        Some(Ok(values)) => Ok(values
            .map(|value| Parameter { name: name.clone(), value: value.to_string() })
            .collect()),
        Some(Err(why)) => Err(Ending::Failed(format!(
            "-D {name}={value}: {why}; a set is written '{name}=({value})'"
        ))),
    }
}

fn open(
    model: &Path,
    data: &Data,
    question: Question,
    watch: &Watch,
) -> Result<Box<dyn Instance>, Ending> {
    let extras = Extras { is_benched: true, ..Extras::default() };
    let source = minizinc::open(model, data, question, extras, watch)?;
    let read = watch.wait_for(move || source().next())?.expect("a model is one instance");
    let (_, instance) = read.map_err(|error| fault(&name(model), error))?;
    match question.verb == Verb::Count && instance.model().optimizes() {
        true => Err(Ending::Failed(format!("{}: {NOT_COUNTED}", name(model)))),
        false => Ok(instance),
    }
}

fn name(path: &Path) -> String {
    path.display().to_string()
}
