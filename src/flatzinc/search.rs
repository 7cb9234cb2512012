//! The solve item's annotations: the steps of a search, its start, its neighbourhood and its goals.

use rustc_hash::FxHashSet;

use super::annotation::Annotation;
use super::lexer::{Fault, quote};
use super::value::Value;
use crate::model::RestartPolicy;
use crate::{ValueOrder, VarOrder};

/// The annotations of MiniZinc's standard library that may stand on a solve item, and go unused.
const UNSUPPORTED: &[&str] = &["float_search", "on_restart", "outdomain_median", "set_search"];

/// An `int_search` or a `bool_search`.
pub(super) struct Step {
    pub vars: Vec<Value>,
    pub var_order: VarOrder,
    pub value_order: ValueOrder,
}

#[derive(Default)]
pub(super) struct Search {
    pub steps: Vec<Step>,
    pub restarts: Option<RestartPolicy>,
    /// The values to try first.
    pub start: Vec<(Value, i64)>,
    /// The variables of `relax_and_reconstruct`, and the percentage of them to hold.
    pub neighbourhood: Option<(Vec<Value>, u32)>,
    /// Those of `goal_hierarchy`, each with whether larger is better.
    pub goals: Vec<(Value, bool)>,
    /// One for each name that is not known.
    pub warnings: Vec<String>,
    unknown: FxHashSet<String>,
}

impl Search {
    /// Takes one annotation of the solve item. `array` gives what an argument lists, or a fault at the byte given.
    pub fn add(
        &mut self,
        annotation: &Annotation<'_>,
        array: &impl Fn(&Annotation<'_>, usize) -> Result<Vec<Value>, Fault>,
    ) -> Result<(), Fault> {
        let (name, at, arguments) = match annotation {
            Annotation::Call(name, at, arguments) => (*name, *at, &arguments[..]),
            Annotation::Name(name, at) => (*name, *at, &[][..]),
            _ => return Ok(()),
        };
        let scale = |failures: i64| failures.max(1).unsigned_abs();
        match (self.stand_in(name), arguments) {
            ("seq_search" | "warm_start_array", [Annotation::List(steps)]) => {
                for step in steps {
                    self.add(step, array)?;
                }
            }
            ("int_search" | "bool_search", [vars, var_choice, value_choice, ..]) => {
                let mut vars = array(vars, at)?;
                // Constants need no search.
                vars.retain(|value| value.var().is_some());
                let var_order = self.choice(var_choice, var_order).unwrap_or(VarOrder::Input);
                let value_order = self.choice(value_choice, value_order).unwrap_or(ValueOrder::Min);
                self.steps.push(Step { vars, var_order, value_order });
            }
            ("warm_start" | "warm_start_array" | "relax_and_reconstruct", _) => {
                if self.advise(name, arguments, |list| array(list, at).ok()).is_none() {
                    self.warn(name, format!("`{name}` has the wrong arguments, and is ignored"));
                }
            }
            ("goal_hierarchy", [Annotation::List(goals)]) => {
                for annotation in goals {
                    self.goals.push(goal(annotation, array).ok_or_else(|| {
                        Fault::new(at, "`goal_hierarchy` takes a list of `min_goal(x)`, `max_goal(x)` and `sat_goal(b)`")
                    })?);
                }
            }
            ("restart_none", _) => self.restarts = Some(RestartPolicy::Never),
            ("restart_constant", &[Annotation::Int(failures)]) => {
                self.restarts = Some(RestartPolicy::Constant(scale(failures)));
            }
            ("restart_linear", &[Annotation::Int(failures)]) => {
                self.restarts = Some(RestartPolicy::Linear(scale(failures)));
            }
            ("restart_luby", &[Annotation::Int(failures)]) => {
                self.restarts = Some(RestartPolicy::Luby(scale(failures)));
            }
            ("restart_geometric", &[Annotation::Float(base), Annotation::Int(failures)]) => {
                self.restarts = Some(RestartPolicy::Geometric(scale(failures), base.max(1.0)));
            }
            ("restart_geometric", &[Annotation::Int(base), Annotation::Int(failures)]) => {
                self.restarts = Some(RestartPolicy::Geometric(scale(failures), base.max(1) as f64));
            }
            ("restart_constant" | "restart_linear" | "restart_luby", _) => {
                let why = format!("`{name}` takes a number of failures, as in `{name}(100)`");
                return Err(Fault::new(at, why));
            }
            ("restart_geometric", _) => {
                let why = "takes a factor and a number of failures, as in";
                return Err(Fault::new(at, format!("`{name}` {why} `{name}(1.5, 100)`")));
            }
            ("seq_search" | "int_search" | "bool_search" | "goal_hierarchy", _) => {
                return Err(Fault::new(at, format!("`{name}` has the wrong arguments")));
            }
            _ => self.ignore(name),
        }
        Ok(())
    }

    /// Takes a start or a neighbourhood, if its arguments are of the right kinds.
    fn advise(
        &mut self,
        name: &str,
        arguments: &[Annotation<'_>],
        array: impl Fn(&Annotation<'_>) -> Option<Vec<Value>>,
    ) -> Option<()> {
        let vars = array(arguments.first()?)?;
        let values = match (name, &arguments[1..]) {
            ("warm_start", [values]) => values,
            ("relax_and_reconstruct", [Annotation::Int(percentage), rest @ ..]) => {
                let open = vars.iter().copied().filter(|value| value.var().is_some());
                self.neighbourhood = Some((open.collect(), *percentage.clamp(&0, &100) as u32));
                let Some(values) = rest.first() else { return Some(()) };
                values
            }
            _ => return None,
        };
        let pair = |(var, value): (Value, Value)| var.var().and(Some((var, value.constant()?)));
        self.start.extend(vars.into_iter().zip(array(values)?).filter_map(pair));
        Some(())
    }

    fn choice<T>(
        &mut self,
        annotation: &Annotation<'_>,
        meaning: fn(&str) -> Option<T>,
    ) -> Option<T> {
        let (Annotation::Name(name, _) | Annotation::Call(name, ..)) = annotation else {
            return None;
        };
        meaning(self.stand_in(name)).or_else(|| {
            self.ignore(name);
            None
        })
    }

    /// The annotation that runs for `name`, with a warning if that is another.
    fn stand_in<'a>(&mut self, name: &'a str) -> &'a str {
        let other = match name {
            "impact" => "activity",
            "indomain_interval" => "indomain_split",
            "indomain_split_random" | "outdomain_random" => "indomain_random",
            // Ruling out the smallest value again and again meets the largest first.
            "outdomain_min" => "indomain_max",
            "outdomain_max" => "indomain_min",
            _ => return name,
        };
        self.warn(name, format!("`{name}` is not supported; `{other}` runs in its place"));
        other
    }

    fn ignore(&mut self, name: &str) {
        let warning = match UNSUPPORTED.contains(&name) {
            true => format!("`{name}` is not supported, and is ignored"),
            false => format!("ignoring the unknown search annotation {}", quote(name)),
        };
        self.warn(name, warning);
    }

    fn warn(&mut self, name: &str, warning: String) {
        if self.unknown.insert(name.into()) {
            self.warnings.push(warning);
        }
    }
}

/// What one goal is about, and whether larger is better.
fn goal(
    annotation: &Annotation<'_>,
    array: &impl Fn(&Annotation<'_>, usize) -> Result<Vec<Value>, Fault>,
) -> Option<(Value, bool)> {
    let Annotation::Call(name, at, arguments) = annotation else { return None };
    let maximizes = match *name {
        "min_goal" | "int_min_goal" | "float_min_goal" => false,
        "max_goal" | "int_max_goal" | "float_max_goal" | "sat_goal" => true,
        _ => return None,
    };
    match array(&Annotation::List(arguments.clone()), *at).ok()?[..] {
        [Value::Set(_) | Value::Array(..)] => None,
        [value] => Some((value, maximizes)),
        _ => None,
    }
}

fn var_order(name: &str) -> Option<VarOrder> {
    Some(match name {
        "input_order" => VarOrder::Input,
        "first_fail" => VarOrder::Dom,
        "anti_first_fail" => VarOrder::MaxDom,
        "smallest" => VarOrder::Smallest,
        "largest" => VarOrder::Largest,
        "occurrence" => VarOrder::Deg,
        "most_constrained" => VarOrder::DomThenDeg,
        "max_regret" => VarOrder::MaxRegret,
        "dom_w_deg" => VarOrder::DomWdeg,
        "activity" => VarOrder::Activity,
        "random" | "random_order" => VarOrder::Random,
        _ => return None,
    })
}

fn value_order(name: &str) -> Option<ValueOrder> {
    Some(match name {
        "indomain" | "indomain_min" => ValueOrder::Min,
        "indomain_max" => ValueOrder::Max,
        "indomain_middle" => ValueOrder::Middle,
        "indomain_median" => ValueOrder::Median,
        "indomain_split" => ValueOrder::Split,
        "indomain_reverse_split" => ValueOrder::ReverseSplit,
        "indomain_random" => ValueOrder::Random,
        _ => return None,
    })
}
