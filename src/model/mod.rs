//! What the user states: variables, constraints, an objective, symmetries and a search.

mod array;
mod branching;
mod domains;
mod goals;
mod lowering;
mod memo;
mod naming;
mod restarts;
mod rewriting;
mod rules;
pub(crate) mod schema;
mod solution;

use std::collections::BTreeMap;
use std::fmt;
use std::ops::{Bound, RangeBounds};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

pub use array::{Array, Grid};
pub use branching::{Branching, Heuristic, ValueOrder, VarOrder};
pub(crate) use domains::{INFINITY, Range};
pub(crate) use goals::Goal;
pub(crate) use restarts::RestartPolicy;
pub use restarts::Restarts;
pub(crate) use rewriting::Views;
pub use schema::{Datum, Entry, IndexSet, Schema};
pub use solution::Solution;

use crate::constraints::{Constraint, Statement, Sum};
use crate::engine::{IntVar, Literal};
use crate::error::Error;
use crate::runs::{self, Run};

/// The most variables in a model, and the most mentions of variables in its constraints.
/// They keep every index of the engine within 32 bits.
pub(crate) const MAX_VARS: usize = 1 << 26;
const MAX_MENTIONS: usize = 1 << 28;

/// A permutation of the (position, value) pairs of some variables.
#[derive(Clone)]
pub(crate) struct Symmetry {
    pub vars: Arc<[IntVar]>,
    pub image: Arc<dyn Fn(usize, i64) -> (usize, i64) + Send + Sync>,
}

/// A problem to solve. It holds no search state, so it can be solved many times, on many threads.
///
/// Building a model never fails or panics. An empty domain makes it unsatisfiable. A mistake, such
/// as a value out of range or a variable from another model, is returned by the [`Solver`].
/// A clone accepts the original's variables, so a variant of a model is a clone with more posted.
///
/// ```
/// use ferz::{Model, Solver, all_different};
///
/// let mut model = Model::new();
/// let digits = model.int_vars(3, 1..=9);
/// model.post(all_different(&digits));
/// model.post((digits[0] + 2 * digits[1]).eq(digits[2]));
/// assert_eq!(Solver::new(&model).count()?.complete()?, 13);
/// # Ok::<(), ferz::Error>(())
/// ```
///
/// [`Solver`]: crate::Solver
#[derive(Clone)]
pub struct Model {
    id: u32,
    bounds: Vec<(i64, i64)>,
    /// By the index of a variable, the runs of values that are missing from inside its bounds.
    gaps: BTreeMap<usize, Vec<Run>>,
    has_empty_domain: bool,
    /// Clones share each until one of them changes it.
    pub(crate) statements: Vec<Arc<Statement>>,
    rules: rules::Rules,
    /// Clones share it until one of them gives another name.
    pub(crate) schema: Arc<Schema>,
    mentions: usize,
    mistake: Option<Error>,
    /// In order. A search pursues the first.
    pub(crate) goals: Vec<Goal>,
    /// The [view](Goal::view) of that one, if it has any.
    pub(crate) objective: Option<IntVar>,
    pub(crate) projection: Option<Vec<IntVar>>,
    pub(crate) branchings: Vec<Branching>,
    /// Any branchings after so many only keep the search away from unbounded variables.
    pub(crate) stated_steps: usize,
    /// The restarts of the model's own search.
    pub(crate) restarts: Option<RestartPolicy>,
    /// The values that its search tries first.
    pub(crate) start: Vec<Literal>,
    /// The variables of its own neighbourhood, and the percentage of them to hold.
    pub(crate) neighbourhood: Option<(Vec<IntVar>, u32)>,
    /// The indices, in order, of the variables whose bound of [`IntVar::LIMIT`] stands for none.
    pub(crate) unbounded: Vec<usize>,
    /// The variables from this index on are not the user's: presolve has added them.
    pub(crate) first_auxiliary: usize,
    /// The variables of [`Self::define`], whose bounds follow from their expressions: the index of each, and a bound on its absolute value.
    pub(crate) defined: BTreeMap<usize, f64>,
    pub(crate) symmetries: Vec<Symmetry>,
    /// Whether presolve has put back the views and literals that a flattening took apart.
    pub(crate) is_unflattened: bool,
    memo: memo::Memo,
}

impl Default for Model {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Model")
            .field("variables", &self.bounds.len())
            .field("constraints", &self.statements.len())
            .finish_non_exhaustive()
    }
}

impl Model {
    /// A model with no variables, which has one solution.
    pub fn new() -> Self {
        // Identities only catch mix-ups, so reuse after 2^31 models is harmless. They are odd,
        // which keeps them apart from an overflowed handle's.
        static NEXT_ID: AtomicU32 = AtomicU32::new(1);
        Self {
            id: NEXT_ID.fetch_add(2, Ordering::Relaxed),
            bounds: Vec::new(),
            gaps: BTreeMap::new(),
            has_empty_domain: false,
            statements: Vec::new(),
            rules: rules::Rules::default(),
            schema: Arc::default(),
            mentions: 0,
            mistake: None,
            objective: None,
            goals: Vec::new(),
            start: Vec::new(),
            neighbourhood: None,
            projection: None,
            branchings: Vec::new(),
            stated_steps: usize::MAX,
            restarts: None,
            unbounded: Vec::new(),
            first_auxiliary: usize::MAX,
            defined: BTreeMap::new(),
            symmetries: Vec::new(),
            is_unflattened: false,
            memo: memo::Memo::default(),
        }
    }

    /// A variable over a range. An open end stands for [`IntVar::LIMIT`].
    pub fn int_var(&mut self, values: impl RangeBounds<i64>) -> IntVar {
        let end = |bound: Bound<&i64>, inward: i64| match bound {
            Bound::Included(&value) => value,
            Bound::Excluded(&value) => value.saturating_add(inward),
            Bound::Unbounded => -inward * IntVar::LIMIT,
        };
        let mut bounds = (end(values.start_bound(), 1), end(values.end_bound(), -1));
        let is_open = [values.start_bound(), values.end_bound()].contains(&Bound::Unbounded);
        if bounds.0 > bounds.1 && !is_open {
            self.has_empty_domain = true;
            bounds = (0, 0);
        } else if bounds.0.min(bounds.1) < -IntVar::LIMIT || bounds.0.max(bounds.1) > IntVar::LIMIT
        {
            self.mistake.get_or_insert(Error::OutOfRange);
            bounds = (0, 0);
        }
        if !self.has_room(1) {
            return IntVar::OVERFLOWED;
        }
        self.bounds.push(bounds);
        self.var(self.bounds.len() - 1)
    }

    /// `count` variables over one range. Past the limit of 2^26 variables it makes none.
    pub fn int_vars(&mut self, count: usize, values: impl RangeBounds<i64>) -> Vec<IntVar> {
        let count = if self.has_room(count) { count } else { 0 };
        self.bounds.reserve(count);
        (0..count).map(|_| self.int_var((values.start_bound(), values.end_bound()))).collect()
    }

    /// A variable over the listed values.
    pub fn int_var_from(&mut self, values: impl IntoIterator<Item = i64>) -> IntVar {
        let runs = runs::merged(values.into_iter().map(|value| (value, value)).collect());
        let (min, max) = (runs.first().map_or(1, |run| run.0), runs.last().map_or(0, |run| run.1));
        let var = self.int_var(min..=max);
        if self.mistake.is_none() {
            self.restrict(var, &runs);
        }
        var
    }

    /// A variable that is 0 (false) or 1 (true).
    pub fn bool_var(&mut self) -> IntVar {
        self.int_var(0..=1)
    }

    /// A variable with one value, for a constraint that expects a variable.
    pub fn constant(&mut self, value: i64) -> IntVar {
        self.int_var(value..=value)
    }

    /// A variable that equals an expression, for a constraint that expects a variable.
    /// No solution has the expression divide by zero.
    ///
    /// ```
    /// # use ferz::{Model, Solver, all_different};
    /// let mut model = Model::new();
    /// let marks = model.int_vars(3, 0..3);
    /// let gaps = [0, 1].map(|at| model.define((marks[at] - marks[at + 1]).abs()));
    /// model.post(all_different(&marks) & all_different(gaps));
    /// assert_eq!(Solver::new(&model).count()?.complete()?, 4);
    /// # Ok::<(), ferz::Error>(())
    /// ```
    pub fn define(&mut self, expression: impl Into<Sum>) -> IntVar {
        let expression = expression.into();
        if let Some(var) = expression.as_var() {
            return var;
        }
        let var = self.int_var(..);
        self.defined.insert(var.index(), expression.magnitude(&|var| self.magnitude(var)));
        self.post(expression.eq(var));
        var
    }

    /// Requires every solution to satisfy `constraint`.
    pub fn post(&mut self, constraint: impl Constraint) {
        self.add(Statement { origin: self.next_origin(), ..constraint.into_relation().statement });
    }

    fn next_origin(&self) -> u32 {
        self.statements.len() as u32
    }

    /// Checks a statement, and keeps it.
    pub(crate) fn add(&mut self, statement: Statement) {
        self.check(&statement);
        self.statements.push(Arc::new(statement));
    }

    /// Notes any mistake in a statement.
    fn check(&mut self, statement: &Statement) {
        let scope = statement.scope();
        self.admit(&scope);
        self.mentions += scope.len().max(1);
        if self.mentions > MAX_MENTIONS {
            let reason = format!("the constraints name variables more than {MAX_MENTIONS} times");
            self.mistake.get_or_insert(Error::TooLarge(reason));
        }
        if let Some(mistake) = statement.body.mistake() {
            self.mistake.get_or_insert(mistake);
        }
    }

    /// Makes solutions that agree on `vars` one solution, for listing and counting.
    pub fn project(&mut self, vars: impl IntoIterator<Item = impl Into<IntVar>>) {
        let vars: Vec<IntVar> = vars.into_iter().map(Into::into).collect();
        self.admit(&vars);
        self.projection = Some(vars);
    }

    /// Adds a step to the model's search. Steps run in order, and the solver fixes what they leave.
    pub fn branch(&mut self, branching: Branching) {
        self.admit(&branching.vars);
        self.branchings.push(branching);
    }

    /// Makes the model's search for one solution, or for the best, restart. Options override it.
    pub fn restarts(&mut self, restarts: Restarts) {
        self.restarts = Some(restarts.into());
    }

    /// Adds a neighbourhood search to the search for the best solution: again and again it holds each
    /// of `vars` at its best value, with a chance of `percentage` in 100, and searches the rest.
    pub fn relax_and_reconstruct(
        &mut self,
        vars: impl IntoIterator<Item = impl Into<IntVar>>,
        percentage: u32,
    ) {
        let vars: Vec<_> = vars.into_iter().map(Into::into).collect();
        self.admit(&vars);
        self.neighbourhood = Some((vars, percentage.min(100)));
    }

    /// Declares that a permutation of (position in `vars`, value) pairs maps solutions to solutions.
    ///
    /// Other variables keep their values, those of [`Self::define`] too. Generators are enough: the solver composes them.
    /// Counting uses symmetries to search less, so a false one can give a wrong count. In a small
    /// pairwise model, one that does not map clashing pairs to clashing pairs is refused.
    /// Test others with [`Solver::verify_symmetries`].
    ///
    /// [`Solver::verify_symmetries`]: crate::Solver::verify_symmetries
    pub fn symmetry(
        &mut self,
        vars: &[IntVar],
        image: impl Fn(usize, i64) -> (usize, i64) + Send + Sync + 'static,
    ) {
        self.admit(vars);
        let same = self.symmetries.last().filter(|last| *last.vars == *vars);
        let vars = same.map_or_else(|| vars.into(), |last| last.vars.clone());
        self.symmetries.push(Symmetry { vars, image: Arc::new(image) });
    }

    /// Whether `solution` lies in every domain and satisfies every constraint, judged without propagators.
    pub fn is_solution(&self, solution: &Solution) -> bool {
        solution.model == self.id && self.accepts(&solution.values)
    }

    /// [`Self::is_solution`] for the raw value of each variable.
    pub(crate) fn accepts(&self, values: &[i64]) -> bool {
        self.mistake.is_none()
            && !self.has_empty_domain
            && values.len() == self.bounds.len()
            && (0..values.len()).all(|index| self.allows(index, values[index]))
            && self.statements.iter().all(|statement| statement.holds_in(values))
    }

    pub(crate) fn var(&self, index: usize) -> IntVar {
        IntVar::new(self.id, index)
    }

    pub(crate) fn vars(&self) -> impl ExactSizeIterator<Item = IntVar> + Clone + '_ {
        (0..self.bounds.len()).map(|index| self.var(index))
    }

    pub(crate) fn solution(&self, values: Vec<i64>) -> Solution {
        Solution { model: self.id, values }
    }

    /// The first mistake in the model, or among further `vars` to be used with it.
    pub(crate) fn validate(&self, vars: impl IntoIterator<Item = IntVar>) -> Result<(), Error> {
        if let Some(mistake) = &self.mistake {
            return Err(mistake.clone());
        }
        match vars
            .into_iter()
            .find(|var| var.model() != self.id || var.index() >= self.bounds.len())
        {
            None => Ok(()),
            Some(var) if var.model() == IntVar::OVERFLOWED.model() => Err(Error::OutOfRange),
            Some(_) => Err(Error::ForeignVariable),
        }
    }

    /// Adds variables, statements, steps of the search, or one name. After a mistake the model is as it was.
    #[cfg(feature = "python")]
    pub(crate) fn attempt<T>(&mut self, add: impl FnOnce(&mut Self) -> T) -> Result<T, Error> {
        let (vars, statements, mentions) =
            (self.bounds.len(), self.statements.len(), self.mentions);
        let (rules, steps) = (self.rules().len(), self.branchings.len());
        let added = add(self);
        let Some(mistake) = self.mistake.take() else { return Ok(added) };
        self.bounds.truncate(vars);
        self.gaps.split_off(&vars);
        self.defined.split_off(&vars);
        self.statements.truncate(statements);
        self.rules.truncate(rules);
        self.branchings.truncate(steps);
        self.mentions = mentions;
        Err(mistake)
    }

    fn admit(&mut self, vars: &[IntVar]) {
        self.mistake = self.validate(vars.iter().copied()).err();
    }

    fn has_room(&mut self, count: usize) -> bool {
        let fits = count <= MAX_VARS - self.bounds.len();
        if !fits {
            let reason = format!("a model holds at most {MAX_VARS} variables");
            self.mistake.get_or_insert(Error::TooLarge(reason));
        }
        fits
    }
}
