//! Finds what gives each float variable its value, and posts the other items as constraints.
//!
//! An equation with one unknown defines that. Failing those, a variable may be defined by *cases*: equations under
//! conditions of which a short search proves that one always holds. Any other variable is continuous, and refused.

use std::collections::{BTreeSet, HashSet, VecDeque};

use super::formula::Formula;
use super::{Floats, INTRODUCED, Item, Scaler};
use crate::constraints::Statement;
use crate::flatzinc::call::Comparison;
use crate::flatzinc::lexer::{Fault, quote};
use crate::flatzinc::post::Poster;
use crate::{Answer, Literal, Options, Solver, clause};

/// The failures that proving one variable's cases may take.
const PATIENCE: u64 = 2000;

/// A formula that a variable equals whenever a literal is true, and the item that says so.
type Case = (Literal, Formula, usize);

struct Finder<'a> {
    floats: &'a Floats,
    /// By variable, the items that name it.
    readers: Vec<Vec<usize>>,
    /// By item, the number of its variables that have no definition yet, unless it has been dealt with.
    unknowns: Vec<Option<usize>>,
    /// The items that have at most one.
    queue: VecDeque<usize>,
    /// By variable. Those that have gained one since they were last tried are listed too.
    cases: Vec<Vec<Case>>,
    untried: BTreeSet<usize>,
}

impl Item {
    fn vars(&self) -> BTreeSet<usize> {
        self.left.operands().into_iter().chain(self.right.float_var()).collect()
    }
}

pub(super) fn find(floats: &Floats, scaler: &mut Scaler, poster: &mut Poster) -> Result<(), Fault> {
    let count = floats.vars.len();
    let (mut readers, mut unknowns) = (vec![Vec::new(); count], Vec::new());
    for (at, item) in floats.items.iter().enumerate() {
        let vars = item.vars();
        vars.iter().for_each(|&var| readers[var].push(at));
        unknowns.push(Some(vars.len()));
    }
    let queue = (0..unknowns.len()).filter(|&at| unknowns[at] <= Some(1)).collect();
    let (cases, untried) = (vec![Vec::new(); count], BTreeSet::new());
    let mut finder = Finder { floats, readers, unknowns, queue, cases, untried };
    // MiniZinc fixes a variable by its bounds.
    for &(value, span, _) in floats.bounds.iter().filter(|(_, span, _)| span.0 >= span.1) {
        if let Some(var) = value.float_var().filter(|&var| !scaler.defines(var)) {
            finder.define(var, Formula::Product(vec![super::Value::Float(span.0)]), scaler, poster);
        }
    }
    while !finder.queue.is_empty() {
        while let Some(at) = finder.queue.pop_front() {
            finder.visit(at, scaler, poster)?;
        }
        for var in finder.settled_by_cases(scaler, poster) {
            let chosen = match &finder.cases[var][..] {
                // It is an equation behind a rule's guard, and need not be exact until something reads it.
                [(_, formula, at)] => {
                    finder.unknowns[*at] = None;
                    formula.clone()
                }
                cases => scaler.choice(
                    cases.iter().map(|case| &case.1),
                    &mut poster.model,
                    floats.vars[var].at,
                )?,
            };
            finder.define(var, chosen, scaler, poster);
        }
    }
    let open = (0..count).filter(|&var| !scaler.defines(var)).map(|var| &floats.vars[var]);
    let Some(declared) = open.min_by_key(|declared| declared.name.starts_with(INTRODUCED)) else {
        return Ok(());
    };
    let name = Some(declared.name.clone()).filter(|name| !name.starts_with(INTRODUCED));
    let message = format!(
        "{} is a continuous decision, and ferz decides only whole numbers and choices; \
         define it by those with `=`, or count it in small units, as an `int`",
        name.as_deref().map_or("a float variable".into(), quote)
    );
    Err(Fault { at: declared.at, message, name })
}

impl Finder<'_> {
    fn visit(&mut self, at: usize, scaler: &mut Scaler, poster: &mut Poster) -> Result<(), Fault> {
        let item = &self.floats.items[at];
        if self.unknowns[at].is_none() {
            return Ok(());
        }
        let Some(var) = item.vars().into_iter().find(|&var| !scaler.defines(var)) else {
            self.unknowns[at] = None;
            return scaler.post(item, &mut poster.model);
        };
        let condition = match (item.comparison, item.condition) {
            (Comparison::Eq, condition) => condition.map(|condition| condition.literal),
            (Comparison::Ne, Some(condition)) if condition.is_equivalence => {
                Some(!condition.literal)
            }
            _ => return Ok(()),
        };
        match (item.left.solved_for(var, item.right), condition) {
            (Some(formula), None) => {
                self.unknowns[at] = None;
                self.define(var, formula, scaler, poster);
            }
            (Some(formula), Some(literal)) => {
                self.cases[var].push((literal, formula, at));
                self.untried.insert(var);
            }
            (None, _) => {}
        }
        Ok(())
    }

    fn define(&mut self, var: usize, formula: Formula, scaler: &mut Scaler, poster: &Poster) {
        scaler.define(var, formula, &poster.model);
        for &at in &self.readers[var] {
            if let Some(unknowns) = &mut self.unknowns[at] {
                *unknowns -= 1;
                self.queue.extend((*unknowns <= 1).then_some(at));
            }
        }
    }

    /// The open variables of which some case holds in every solution of what has been posted.
    fn settled_by_cases(&mut self, scaler: &Scaler, poster: &mut Poster) -> Vec<usize> {
        let mut vars = Vec::from_iter(std::mem::take(&mut self.untried));
        vars.retain(|&var| !scaler.defines(var));
        let conditions = |var: usize| self.cases[var].iter().map(|&(literal, ..)| literal);
        let cited = HashSet::<usize>::from_iter(
            vars.iter().flat_map(|&var| conditions(var)).map(|case| case.var.index()),
        );
        // Rules that clash would prove anything, so as few are heeded as will do: none, those that state the cases, or all.
        let states_case = |statement: &Statement| {
            statement.scope().iter().any(|var| cited.contains(&var.index()))
        };
        let has_rules = !poster.model.rules().is_empty();
        let choices: &[&dyn Fn(&Statement) -> bool] =
            if has_rules { &[&|_| false, &states_case, &|_| true] } else { &[&|_| true] };
        let mut proofs = choices.iter().map(|is_heeded| self.proved(&vars, is_heeded, poster));
        let proved = proofs.find(|proved| !proved.is_empty()).unwrap_or_default();

        // Of two variables that an equation ties, one then follows from the other.
        let (mut settled, mut tying) = (Vec::new(), HashSet::<usize>::new());
        for var in proved {
            let is_equation = |&&at: &&usize| {
                let item = &self.floats.items[at];
                item.comparison == Comparison::Eq
                    && item.condition.is_none()
                    && self.unknowns[at] == Some(2)
            };
            let equations = self.readers[var].iter().filter(is_equation);
            if equations.clone().all(|at| !tying.contains(at)) {
                tying.extend(equations);
                settled.push(var);
                // A definition holds whichever rules are dropped.
                poster.model.post(clause(conditions(var)));
            }
        }
        if has_rules && !settled.is_empty() {
            self.untried.extend(vars);
        }
        settled
    }

    /// Those of some variables whose cases leave no gap, by the laws and the statements of rules that are heeded.
    fn proved(
        &self,
        vars: &[usize],
        is_heeded: &dyn Fn(&Statement) -> bool,
        poster: &Poster,
    ) -> Vec<usize> {
        if vars.is_empty() {
            return Vec::new();
        }
        let mut model = poster.model.clone();
        model.statements.retain(|statement| statement.rule.is_none() || is_heeded(statement));
        poster.aliases.statements().for_each(|statement| model.add(statement));
        let solver = Solver::new(&model).options(Options::new().failure_limit(PATIENCE));
        let Ok(mut search) = solver.incremental() else { return Vec::new() };
        let is_proved = |var: &usize| {
            let none_holds = Vec::from_iter(self.cases[*var].iter().map(|&(literal, ..)| !literal));
            search
                .solve(&none_holds)
                .is_ok_and(|outcome| matches!(outcome.so_far(), Answer::Core(_)))
        };
        vars.iter().copied().filter(is_proved).collect()
    }
}
