//! States float variables as integers, once something reads them.

use rustc_hash::FxHashMap;

use super::formula::Formula;
use super::{Floats, Item, definitions};
use crate::constraints::Statement;
use crate::decimal::{Precision, Scaled, Span, Unit};
use crate::flatzinc::call::Comparison;
use crate::flatzinc::lexer::Fault;
use crate::flatzinc::post::Poster;
use crate::flatzinc::value::Value;
use crate::presolve::{Question, flatten};
use crate::{Error, IntVar, Model, Relation, Sum};

/// MiniZinc works out bounds in floats. They may be off by this share, but not by more than the amount.
const NOISE: (f64, f64) = (1e-12, 1e-6);

/// By float variable: its value in integers, and the terms that this spells out for want of a variable.
type Known = FxHashMap<usize, (Scaled, usize)>;

pub(in crate::flatzinc) struct Scaler {
    /// By float variable, once it has a definition.
    formulas: Vec<Option<(Formula, Span)>>,
    known: Known,
    /// The most terms that one value may spell out.
    room: usize,
    /// The widest value that has been given a variable, which is to blame if one does not fit, and where it is.
    widest: Option<(Scaled, usize)>,
}

impl Scaler {
    /// Posts the constraints on floats.
    pub fn new(floats: &Floats, poster: &mut Poster) -> Result<Self, Fault> {
        let room = floats.items.iter().map(|item| 1 + item.left.operands().len()).sum();
        let formulas = vec![None; floats.vars.len()];
        let mut scaler = Self { formulas, known: Known::default(), room, widest: None };
        definitions::find(floats, &mut scaler, poster)?;
        for &(value, bounds, at) in &floats.bounds {
            scaler.confine(value, bounds, at, &mut poster.model)?;
        }
        Ok(scaler)
    }

    pub(super) fn defines(&self, var: usize) -> bool {
        self.formulas[var].is_some()
    }

    /// Gives a variable a formula whose operands have theirs.
    pub(super) fn define(&mut self, var: usize, formula: Formula, model: &Model) {
        let span = self.span(&formula, model);
        self.formulas[var] = Some((formula, span));
    }

    fn definition(&self, var: usize) -> &(Formula, Span) {
        self.formulas[var].as_ref().expect("a variable is defined before it is read")
    }

    fn span(&self, formula: &Formula, model: &Model) -> Span {
        formula
            .scaled(Precision::Places(0), model, &|var| Scaled::unknown(self.definition(var).1))
            .span
    }

    /// A formula in integers. The variables that it reads become known, and get variables in the model where they fit one.
    fn lower(
        &self,
        formula: &Formula,
        precision: Precision,
        known: &mut Known,
        model: &mut Model,
    ) -> Scaled {
        let mut stack = formula.operands();
        while let Some(&var) = stack.last() {
            if known.contains_key(&var) {
                stack.pop();
                continue;
            }
            let (formula, _) = self.definition(var);
            let (operands, waiting) = (formula.operands(), stack.len());
            stack.extend(operands.iter().filter(|operand| !known.contains_key(operand)));
            if stack.len() == waiting {
                let scaled = formula.scaled(precision, model, &|var| known[&var].0.clone());
                let terms: usize = operands.iter().map(|operand| known[operand].1.max(1)).sum();
                let fits = scaled.size() < IntVar::LIMIT as f64 / 2.0;
                let name = |sum: Sum| match fits {
                    true if !sum.is_short() => Some(model.define(sum).into()),
                    _ => (terms <= self.room).then_some(sum),
                };
                known.insert(var, (scaled.map(name), if fits { 0 } else { terms }));
            }
        }
        formula.scaled(precision, model, &|var| known[&var].0.clone())
    }

    fn exact(&mut self, formula: &Formula, model: &mut Model) -> Scaled {
        let mut known = std::mem::take(&mut self.known);
        let scaled = self.lower(formula, Precision::Exact, &mut known, model);
        self.known = known;
        scaled
    }

    pub(super) fn post(&mut self, item: &Item, model: &mut Model) -> Result<(), Fault> {
        let [left, right] = [&item.left, &alone(item.right)].map(|side| self.exact(side, model));
        let (op, shift) = item.comparison.shifted();
        let mut relation = left.compare(shift, op, right);
        if let Some(condition) = item.condition {
            let connect = if condition.is_equivalence { Relation::iff } else { Relation::only_if };
            relation = connect(relation, condition.literal);
        }
        model.add(Statement { rule: item.rule, origin: item.at as u32, ..relation.statement });
        model.validate([]).map_err(fault(item.at))
    }

    /// Keeps a value within its declared bounds, unless its definition does.
    fn confine(
        &mut self,
        value: Value,
        bounds: Span,
        at: usize,
        model: &mut Model,
    ) -> Result<(), Fault> {
        let span = self.span(&alone(value), model);
        let noise = (NOISE.0 * span.magnitude()).min(NOISE.1);
        for (bound, reach, outwards, comparison) in
            [(bounds.0, span.0, -1.0, Comparison::Ge), (bounds.1, span.1, 1.0, Comparison::Le)]
        {
            if outwards * (reach - bound) > noise {
                // A long bound may be a sum of rounded floats, which is not to cut off that sum's true value.
                let is_long = format!("{bound:.11e}").parse() != Ok(bound);
                let right = Value::Float(if is_long {
                    bound + outwards * (NOISE.0 * bound.abs()).min(NOISE.1)
                } else {
                    bound
                });
                self.post(
                    &Item {
                        left: alone(value),
                        comparison,
                        right,
                        condition: None,
                        rule: None,
                        at,
                    },
                    model,
                )?;
            }
        }
        Ok(())
    }

    /// A new variable that can take the value of each of some formulas.
    pub(super) fn choice<'f>(
        &mut self,
        cases: impl Iterator<Item = &'f Formula>,
        model: &mut Model,
        at: usize,
    ) -> Result<Formula, Fault> {
        let cases = Scaled::among(cases.map(|case| self.exact(case, model)).collect());
        let (_, Unit { denominator, .. }) = cases.clone().into_parts().map_err(fault(at))?;
        if cases.size() >= IntVar::LIMIT as f64 / 2.0 {
            return Err(fault(at)(cases.overflow()));
        }
        // The span is in floats, so it gets a margin.
        let margin = (NOISE.0 * cases.size()) as i64;
        let end = |end: f64| (end * denominator as f64).round() as i64;
        let var = model.int_var(end(cases.span.0) - margin..=end(cases.span.1) + margin);
        Ok(Formula::Chosen(Box::new(cases.map(|_| Some(var.into())))))
    }

    /// A variable for each of some values that no constraint need read, and so may be rounded. They are at a byte.
    pub fn variables(
        &mut self,
        values: &[Value],
        at: usize,
        poster: &mut Poster,
    ) -> Result<Vec<(IntVar, Unit)>, Fault> {
        let floats = Vec::from_iter(
            values.iter().filter(|value| value.is_float()).map(|&value| alone(value)),
        );
        let mut scaled = Vec::new();
        if !floats.is_empty() {
            let attempt = |precision| {
                let (mut known, mut model) = (self.known.clone(), poster.model.clone());
                known.retain(|_, (scaled, _)| {
                    precision == Precision::Exact || !scaled.needs_rounding()
                });
                let lower = |formula| self.lower(formula, precision, &mut known, &mut model);
                let scaled = floats.iter().map(lower).collect();
                ((known, model), scaled)
            };
            ((self.known, poster.model), scaled) = Precision::choose(attempt).map_err(fault(at))?;
        }
        let (mut scaled, mut vars) = (scaled.into_iter(), Vec::new());
        for &value in values {
            let Some(number) = value.is_float().then(|| scaled.next()).flatten() else {
                vars.push((poster.var(value), Unit::WHOLE));
                continue;
            };
            if self.widest.as_ref().is_none_or(|(widest, _)| widest.size() < number.size()) {
                self.widest = Some((number.clone().map(|_| None), at));
            }
            let (sum, unit) = number.into_parts().map_err(fault(at))?;
            vars.push((poster.model.define(sum), unit));
        }
        Ok(vars)
    }

    /// Gives the parts of the formulas their variables and their bounds.
    pub fn finish(self, model: Model) -> Result<Model, Fault> {
        if self.formulas.is_empty() && self.room == 0 && self.widest.is_none() {
            return Ok(model);
        }
        let mut model = std::borrow::Cow::Owned(model);
        flatten(&mut model, Question::Any).map_err(|error| match self.widest {
            Some((widest, at)) => fault(at)(widest.overflow()),
            None => fault(0)(error),
        })?;
        let mut model = model.into_owned();
        // To the solver they are as much the user's as the file's own.
        model.first_auxiliary = usize::MAX;
        Ok(model)
    }
}

fn alone(value: Value) -> Formula {
    Formula::Product(vec![value])
}

fn fault(at: usize) -> impl Fn(Error) -> Fault {
    move |error| Fault::new(at, error.to_string())
}
