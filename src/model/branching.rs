//! How a model wants to be searched.

use std::fmt;
use std::sync::Arc;

use crate::engine::{Domains, IntVar, Literal};
use crate::named::named_enum;

named_enum! {
    /// Which unfixed variable to branch on. Ties go to the first.
    pub enum VarOrder {
        /// The first.
        Input = "input",
        /// The fewest values (first fail).
        Dom = "dom",
        /// The fewest values for each constraint on it.
        DomDeg = "dom-deg",
        /// The fewest values for each constraint on it and each failure that it took part in.
        DomWdeg = "dom-wdeg",
        /// The most often pruned of late, for each value.
        Activity = "activity",
        /// Any, with equal chance.
        Random = "random",
        /// The most values.
        MaxDom = "max-dom",
        /// The most constraints.
        Deg = "deg",
        /// The fewest values, then the most constraints.
        DomThenDeg = "dom-then-deg",
        /// The smallest minimum.
        Smallest = "smallest",
        /// The largest maximum.
        Largest = "largest",
        /// The widest gap between its two smallest values.
        MaxRegret = "max-regret",
        /// Minimum remaining values, the textbooks' name for `Dom`.
        Mrv = "mrv",
    }
}

named_enum! {
    /// What to try first for the chosen variable. The opposite is tried second.
    pub enum ValueOrder {
        /// Its smallest value.
        Min = "min",
        /// Its largest value.
        Max = "max",
        /// The value nearest the mean of its bounds, the lower of two.
        Middle = "middle",
        /// Its median value, the lower of two.
        Median = "median",
        /// The lower half of its range.
        Split = "split",
        /// The upper half of its range.
        ReverseSplit = "reverse-split",
        /// Any value, with equal chance.
        Random = "random",
        /// The least constraining value: that for which forward checking would remove the fewest others, the lower of two.
        Lcv = "lcv",
    }
}

/// A rule of your own for choosing decisions. Closures with the signature of `decide` are one.
pub trait Heuristic: Send + Sync + 'static {
    /// The literal to try next; its opposite is tried on backtracking.
    ///
    /// At least one of `vars` is unfixed. `None`, or a literal that is decided or of another model, passes
    /// the choice to the next step of the search. The answer should depend on the arguments alone,
    /// or the order of a listing will depend on the number of threads.
    fn decide(&self, vars: &[IntVar], domains: &Domains) -> Option<Literal>;
}

impl<F: Fn(&[IntVar], &Domains) -> Option<Literal> + Send + Sync + 'static> Heuristic for F {
    fn decide(&self, vars: &[IntVar], domains: &Domains) -> Option<Literal> {
        self(vars, domains)
    }
}

impl fmt::Debug for dyn Heuristic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Heuristic")
    }
}

/// One step of a model's search: a group of variables, and how to branch on them.
///
/// What it leaves unsaid, the solver chooses. [`Options`](crate::Options) override what it says.
#[derive(Clone, Debug)]
pub struct Branching {
    pub(crate) vars: Vec<IntVar>,
    pub(crate) var_order: Option<VarOrder>,
    pub(crate) value_order: Option<ValueOrder>,
    pub(crate) heuristic: Option<Arc<dyn Heuristic>>,
}

impl Branching {
    /// Branches on `vars`.
    pub fn new(vars: impl IntoIterator<Item = impl Into<IntVar>>) -> Self {
        let vars = vars.into_iter().map(Into::into).collect();
        Self { vars, var_order: None, value_order: None, heuristic: None }
    }

    /// Whether it says which variable comes next.
    pub(crate) fn is_ordered(&self) -> bool {
        self.var_order.is_some() || self.heuristic.is_some()
    }

    /// Sets the choice of variable.
    #[must_use]
    pub fn var_order(mut self, order: VarOrder) -> Self {
        self.var_order = Some(order);
        self
    }

    /// Sets the choice of value.
    #[must_use]
    pub fn value_order(mut self, order: ValueOrder) -> Self {
        self.value_order = Some(order);
        self
    }

    /// Lets `heuristic` make both choices.
    #[must_use]
    pub fn heuristic(mut self, heuristic: impl Heuristic) -> Self {
        self.heuristic = Some(Arc::new(heuristic));
        self
    }
}
