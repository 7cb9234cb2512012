//! One flattening of a model, with its own variables and the values that an answer gives them.

use std::collections::HashSet;

use crate::cli::ending::Ending;
use crate::cli::report::counted;
use crate::cli::start::{Start, fits};
use crate::problems::kit::answer::{ABSENT, Form, Given, Place, Shape, Words};
use crate::problems::kit::problem::Instance;
use crate::{IntVar, Literal, Model, Solution, Sum};

pub(super) struct Flattening {
    /// `None` if it is of the task's own instance.
    pub(super) reopened: Option<Box<dyn Instance>>,
    /// Without an objective, and projected on `own`.
    pub(super) model: Model,
    pub(super) form: Form,
    pub(super) shapes: Vec<(String, Shape)>,
    /// The variables that are declared without a definition, in order. Some may be one [`IntVar`].
    pub(super) own: Vec<String>,
    pub(super) clues: Vec<Clue>,
    /// Whether flattening has left no variable, as when MiniZinc sees that there is no solution.
    pub(super) is_refuted: bool,
}

/// A value that the answer gives.
pub(super) struct Clue {
    pub(super) name: String,
    pub(super) word: String,
    pub(super) literal: Literal,
    /// Whether the value is outside this flattening's domain, so that the literal is false.
    pub(super) is_outside: bool,
}

impl Clue {
    pub(super) fn text(&self) -> String {
        format!("{} = {}", self.name, self.word)
    }
}

impl Flattening {
    pub(super) fn new(instance: &dyn Instance, answer: Option<&Start>) -> Result<Self, Ending> {
        let (form, mut model) = (instance.form(), instance.model().clone());
        model.objective = None;
        let filled = answer.map(|answer| answer.fill(&form)).transpose()?.unwrap_or_default();
        let (is_refuted, never) = (form.places.is_empty(), model.constant(0).eq(1));
        let (shapes, own, clues) = Default::default();
        let mut flattening = Self { reopened: None, model, form, shapes, own, clues, is_refuted };
        let is_outside: Vec<_> =
            filled.given.iter().map(|it| !fits(it, &flattening.model)).collect();
        flattening.join_optionals();
        for (given, is_outside) in filled.given.into_iter().zip(is_outside) {
            let Given { name, value, huge, .. } = given;
            let optional = name.strip_prefix("occurs(").and_then(|it| it.strip_suffix(')'));
            let (name, value) = match optional {
                Some(_) if value == 1 => continue,
                Some(name) => (name.into(), flattening.model.bounds(flattening.var(name)).0),
                None => (name.clone(), value),
            };
            let word =
                Some(flattening.word(&name, value)).filter(|it| optional.is_some() || it != ABSENT);
            let literal = if is_outside { never } else { flattening.var(&name).eq(value) };
            let word = huge.or(word).unwrap_or_else(|| value.to_string());
            flattening.clues.push(Clue { name, word, literal, is_outside });
        }
        let stray = |(name, word)| Clue { name, word, literal: never, is_outside: true };
        flattening.clues.extend(filled.strays.into_iter().map(stray));
        flattening.shapes = flattening.form.shapes();
        let groups = flattening.shapes.iter().flat_map(|it| it.1.groups());
        flattening.own = groups.flatten().map(String::from).collect();
        let vars: Vec<_> = flattening.own.iter().map(|name| flattening.var(name)).collect();
        flattening.model.project(vars);
        Ok(flattening)
    }

    /// Makes each optional variable a single one, whose least value stands for absence.
    fn join_optionals(&mut self) {
        let names =
            self.form.places.keys().filter_map(|it| it.strip_prefix("occurs(")?.strip_suffix(')'));
        let mut names: Vec<_> = names.map(String::from).collect();
        names.sort_unstable();
        for name in names {
            let occurs = self.var(&format!("occurs({name})"));
            let (var, words) = match self.form.places.get(&name) {
                Some(Place::Variable(var, words)) => (*var, words.clone()),
                _ => (self.model.constant(0), Words::default()),
            };
            let (min, max) = self.model.bounds(var);
            let joined = self.model.int_var(min - 1..=max);
            self.model.post(Sum::from(joined).eq(var).only_if(occurs.eq(1)));
            self.model.post(Sum::from(joined).eq(min - 1).iff(occurs.eq(0)));
            let mut words = (*words).clone();
            words.retain(|_, value| *value >= min);
            words.insert(ABSENT.into(), min - 1);
            self.form.places.insert(name, Place::Variable(joined, words.into()));
        }
    }

    fn place(&self, name: &str) -> Option<(IntVar, &Words)> {
        match self.form.places.get(name) {
            Some(Place::Variable(var, words)) => Some((*var, words)),
            _ => None,
        }
    }

    /// The variable of one of the form's own names.
    pub(super) fn var(&self, name: &str) -> IntVar {
        self.place(name).expect("the form has named it").0
    }

    pub(super) fn is_optional(&self, name: &str) -> bool {
        self.place(&format!("occurs({name})")).is_some()
    }

    pub(super) fn word(&self, name: &str, value: i64) -> String {
        let found = self.place(name).and_then(|it| it.1.iter().find(|it| *it.1 == value));
        found.map_or_else(|| value.to_string(), |it| it.0.clone())
    }

    /// A value as the model writes it. What a set cannot hold, it does not.
    pub(super) fn value(&self, name: &str, solution: &Solution) -> String {
        self.place(name).map_or("false".into(), |it| self.word(name, solution.value(it.0)))
    }

    pub(super) fn literals(&self) -> Vec<Literal> {
        self.clues.iter().map(|clue| clue.literal).collect()
    }

    pub(super) fn blanks(&self) -> Vec<&str> {
        let given: HashSet<&str> = self.clues.iter().map(|clue| &*clue.name).collect();
        self.own.iter().map(|name| &**name).filter(|name| !given.contains(name)).collect()
    }

    /// The rules and then the given values, at these positions of an inquiry about all the clues.
    pub(super) fn names(&self, positions: &[usize]) -> Vec<String> {
        let (clues, rules) = self.split(positions);
        let rules = rules.iter().map(|at| self.model.rules()[at - self.clues.len()].clone());
        rules.chain(clues.iter().map(|&at| self.clues[at].text())).collect()
    }

    /// Such as "2 rules and 1 given value".
    pub(super) fn count(&self, positions: &[usize]) -> String {
        match self.split(positions) {
            ([], rules) => counted(rules.len(), "rule"),
            (clues, []) => counted(clues.len(), "given value"),
            (clues, rules) => format!("{} and {}", self.count(rules), self.count(clues)),
        }
    }

    fn split<'p>(&self, positions: &'p [usize]) -> (&'p [usize], &'p [usize]) {
        positions.split_at(positions.partition_point(|&at| at < self.clues.len()))
    }
}
