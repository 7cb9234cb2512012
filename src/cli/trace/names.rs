//! Variables, values and domains in the instance's own words.

use std::collections::BTreeMap;

use crate::engine::Op;
use crate::problems::kit::picture::legible;
use crate::problems::kit::problem::Instance;
use crate::{Domains, IntVar, Literal};

/// A variable with more values than this has no words for them.
const MAX_WORDS: i64 = 1024;
/// A longer set is cut short.
const MAX_RUNS: usize = 32;

/// Unbroken runs of raw values, in order.
pub(super) type Runs = Vec<(i64, i64)>;

struct Named {
    name: String,
    /// The view that bears the name.
    view: IntVar,
    /// Its least value, and the word for each from there, unless they are plain numbers.
    words: Option<(i64, Vec<String>)>,
}

pub(super) struct Names {
    /// By a variable's index.
    named: BTreeMap<usize, Named>,
    /// Those indices in the instance's order.
    pub order: Vec<usize>,
    objective: Option<IntVar>,
}

impl Names {
    pub fn of(instance: &dyn Instance) -> Self {
        let own = (0..).zip(instance.variables()).map(|(at, (name, view))| {
            let ((min, max), text) =
                (instance.model().bounds(view), |value| instance.value_text(at, value));
            let has_words =
                max - min < MAX_WORDS && [min, max].iter().any(|&it| text(it) != it.to_string());
            Named { name, view, words: has_words.then(|| (min, (min..=max).map(text).collect())) }
        });
        let objective = instance.objective();
        let (mut named, mut order) = (BTreeMap::new(), Vec::new());
        for next in
            own.chain(objective.map(|view| Named { name: "objective".into(), view, words: None }))
        {
            let index = next.view.index();
            order.extend((!named.contains_key(&index)).then_some(index));
            named.entry(index).or_insert(next);
        }
        Self { named, order, objective }
    }

    pub fn name(&self, index: usize) -> String {
        self.named.get(&index).map_or_else(|| format!("#{}", index + 1), |it| legible(&it.name))
    }

    fn view(&self, index: usize) -> IntVar {
        self.named.get(&index).map_or(IntVar::new(0, index), |it| it.view)
    }

    fn word(&self, index: usize, value: i64) -> Option<&str> {
        let (min, words) = self.named.get(&index)?.words.as_ref()?;
        Some(words.get(usize::try_from(value - min).ok()?)?)
    }

    pub fn value(&self, index: usize, raw: i64) -> String {
        let value = self.view(index).apply(raw);
        self.word(index, value).map_or_else(|| value.to_string(), legible)
    }

    pub fn literal(&self, Literal { var, op, value }: Literal) -> String {
        let index = var.index();
        let sign = match (op, var.sign() == self.view(index).sign()) {
            (Op::Eq, _) => '=',
            (Op::Ne, _) => '≠',
            (Op::Le, true) | (Op::Ge, false) => '≤',
            (Op::Ge, true) | (Op::Le, false) => '≥',
        };
        format!("{} {sign} {}", self.name(index), self.value(index, var.unapply(value)))
    }

    /// `solution 3`, and the value of the objective that a literal gives.
    pub fn solution(&self, number: u64, objective: Option<Literal>) -> String {
        match objective.zip(self.objective) {
            Some((it, view)) => {
                format!("solution {number}, objective {}", view.apply(it.var.unapply(it.value)))
            }
            None => format!("solution {number}"),
        }
    }

    /// `{1, 2, 5..20}`.
    pub fn set(&self, index: usize, runs: &[(i64, i64)]) -> String {
        let mut runs = runs.to_vec();
        if self.view(index).sign() == 1 {
            runs = runs.iter().rev().map(|&(first, last)| (last, first)).collect();
        }
        let run = |&(first, last): &(i64, i64)| match first.abs_diff(last) {
            8.. => format!("{}..{}", self.value(index, first), self.value(index, last)),
            steps => {
                let values = (0..=steps as i64).map(|step| first + step * (last - first).signum());
                values.map(|raw| self.value(index, raw)).collect::<Vec<_>>().join(", ")
            }
        };
        let more = (runs.len() > MAX_RUNS).then(|| "…".to_string());
        format!(
            "{{{}}}",
            runs.iter().take(MAX_RUNS).map(run).chain(more).collect::<Vec<_>>().join(", ")
        )
    }
}

pub(super) fn runs(domains: &Domains, index: usize) -> Runs {
    domains.runs(IntVar::new(0, index)).collect()
}
