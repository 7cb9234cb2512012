//! A model as the levels of reasoning read it: its units, and those that each variable is in.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::parts::{Part, cut};
use super::unit::{MAX_SEARCHED, Unit};
use crate::engine::{IntVar, Literal};
use crate::error::Error;
use crate::lists::Lists;
use crate::model::Model;
use crate::presolve::{Presolved, Question};

/// At most this many units keep their searches from one use to the next.
const MAX_AWAKE: usize = 1 << 13;

pub(in crate::explain) struct Book {
    /// It is flat, and its variables begin with the stated ones.
    pub(super) model: Model,
    /// The position of the first rule, in a reason.
    pub(super) first_rule: usize,
    /// The parts that are one literal, each with its rule.
    pub(super) facts: Vec<(Literal, Option<usize>)>,
    /// The other parts, and then each small rule that has several.
    pub(super) units: Vec<Unit>,
    /// For each of those parts, its variables if it says that they differ.
    pub(super) distinct: Vec<Option<Distinct>>,
    /// The units that make up the rules and laws: a small rule whole, and any other by its parts.
    pub(super) strongest: Vec<u32>,
    /// By variable, the parts that it is in, and the strongest units.
    pub(super) parts_of: Lists,
    pub(super) strongest_of: Lists,
    awake: VecDeque<u32>,
}

/// Variables that must differ.
pub(super) struct Distinct {
    pub vars: Vec<IntVar>,
    /// Their values, if they are so few that each must be taken.
    pub needed: Vec<i64>,
}

impl Book {
    /// No `observed` variable is taken for a mere step in a constraint.
    pub(in crate::explain) fn new(
        stated: &Model,
        observed: impl Iterator<Item = IntVar>,
        first_rule: usize,
    ) -> Result<Self, Error> {
        // Flattening FlatZinc again would only take apart the globals that are behind a switch.
        let model = match stated.is_unflattened {
            true => stated.clone(),
            false => Model::clone(&*Presolved::new(
                stated,
                Question::Explain,
                &[],
                None,
                Default::default(),
            )?),
        };
        let mut is_observed = vec![false; model.vars().len()];
        observed.for_each(|var| is_observed[var.index()] = true);
        let (mut facts, mut parts) = (Vec::new(), Vec::new());
        for part in cut(&model, &is_observed) {
            match part.only().and_then(|only| only.as_literal()) {
                Some(literal) => facts.push((literal, part.rule)),
                None => parts.push(part),
            }
        }
        let mut units: Vec<Unit> = parts.iter().map(|part| Unit::new([part])).collect();
        let strongest = join_rules(&parts, &mut units);
        let containing = |numbers: &mut dyn Iterator<Item = u32>| {
            let scope = |number: u32| {
                units[number as usize].scope.iter().map(move |&index| (index, number))
            };
            let entries: Vec<(usize, u32)> = numbers.flat_map(scope).collect();
            Lists::grouped(is_observed.len(), entries.into_iter().rev())
        };
        Ok(Self {
            distinct: parts.iter().map(|part| Distinct::of(part, &model)).collect(),
            parts_of: containing(&mut (0..parts.len() as u32)),
            strongest_of: containing(&mut strongest.iter().copied()),
            awake: VecDeque::new(),
            model,
            first_rule,
            facts,
            units,
            strongest,
        })
    }

    /// A unit that is about to be used, and the model. Some other may have to rest for it.
    pub(super) fn wake(&mut self, number: u32) -> (&mut Unit, &Model) {
        if self.units.len() > MAX_AWAKE {
            self.awake.push_back(number);
            if let Some(oldest) =
                self.awake.drain(..self.awake.len().saturating_sub(MAX_AWAKE)).next()
            {
                self.units[oldest as usize].rest();
            }
        }
        (&mut self.units[number as usize], &self.model)
    }

    /// The position of a rule in a reason. A law has none.
    pub(super) fn position(&self, rule: Option<usize>) -> Option<usize> {
        Some(self.first_rule + rule?)
    }
}

/// Adds a unit for each small rule of several parts, and gives the strongest units.
fn join_rules(parts: &[Part], units: &mut Vec<Unit>) -> Vec<u32> {
    let (mut strongest, mut rules) = (Vec::new(), BTreeMap::<usize, Vec<u32>>::new());
    for (part, number) in parts.iter().zip(0..) {
        match part.rule {
            Some(rule) => rules.entry(rule).or_default().push(number),
            None => strongest.push(number),
        }
    }
    for numbers in rules.into_values() {
        let own = numbers.iter().map(|&number| &parts[number as usize]);
        let scope: BTreeSet<_> = own.clone().flat_map(|part| &part.scope).collect();
        if numbers.len() > 1 && scope.len() <= MAX_SEARCHED {
            strongest.push(units.len() as u32);
            units.push(Unit::new(own));
        } else {
            strongest.extend(numbers);
        }
    }
    strongest
}

impl Distinct {
    fn of(part: &Part, model: &Model) -> Option<Self> {
        let vars = part.only()?.as_all_different()?.to_vec();
        let mut needed = BTreeSet::new();
        for &var in &vars {
            let runs = model.domain(var.index());
            let raw = runs.into_iter().flat_map(|(first, last)| first..=last);
            if !model.is_unbounded(var) {
                needed.extend(raw.take(vars.len() + 1).map(|raw| var.apply(raw)));
            }
            if model.is_unbounded(var) || needed.len() > vars.len() {
                return Some(Self { vars, needed: Vec::new() });
            }
        }
        Some(Self { vars, needed: needed.into_iter().collect() })
    }
}
