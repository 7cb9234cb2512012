//! The values to prefer: those of a start, and then those of the best solution.

use crate::engine::{Context, IntVar, Literal, Reversible, Setup};

pub(in crate::search) struct Phases {
    /// The raw values of the best solution so far, or before that, of the start.
    values: Vec<Option<i64>>,
    /// The first run's first decisions, and how many of them are behind it.
    start: Vec<Literal>,
    started: Reversible,
}

impl Phases {
    pub fn new(setup: &mut Setup) -> Self {
        Self { values: Vec::new(), start: Vec::new(), started: setup.reversible(0) }
    }

    #[inline]
    pub fn of(&self, var: IntVar) -> Option<i64> {
        Some(var.apply((*self.values.get(var.index())?)?))
    }

    /// Makes the first run try these values before any other, and free search prefer them after it.
    pub fn suggest(&mut self, start: &[Literal]) {
        for &Literal { var, value, .. } in start {
            self.values.resize(self.values.len().max(var.index() + 1), None);
            self.values[var.index()] =
                Some(var.unapply(value).clamp(-IntVar::LIMIT, IntVar::LIMIT));
        }
        self.start = start.to_vec();
    }

    #[inline]
    pub fn is_suggesting(&self) -> bool {
        !self.start.is_empty()
    }

    /// The first value of the start that is still open.
    pub fn suggestion(&mut self, context: &mut Context) -> Option<Literal> {
        let from = context.get(self.started) as usize;
        let open = self.start[from..].iter().position(|&literal| context.truth(literal).is_none());
        let at = open.map_or(self.start.len(), |open| from + open);
        context.set(self.started, at as i64);
        self.start.get(at).copied()
    }

    pub fn end_suggestions(&mut self) {
        self.start.clear();
    }

    /// The literal or its opposite, whichever the best solution satisfies.
    pub fn towards_best(&self, literal: Literal) -> Literal {
        match self.values.get(literal.var.index()) {
            Some(&Some(raw)) if !literal.accepts(literal.var.apply(raw)) => !literal,
            _ => literal,
        }
    }

    /// Makes free search try a solution's values first.
    pub fn follow(&mut self, values: impl Iterator<Item = i64>) {
        self.values.clear();
        self.values.extend(values.map(Some));
    }
}
