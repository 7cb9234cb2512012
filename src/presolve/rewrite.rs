//! What the passes work on: the model so far, what the question needs of it, and the way back.

use std::borrow::Cow;
use std::sync::Arc;

use super::aliases::Aliases;
use crate::budget::Budget;
use crate::constraints::{Body, Statement};
use crate::engine::{IntVar, Literal};
use crate::model::Model;

/// What is asked of a model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Question {
    /// One solution, or better and better ones.
    Solve,
    /// Every solution, in an order.
    List,
    Count,
    /// A count whose parts are stored, and so may name only stated variables.
    StoredCount,
    /// Solutions under assumptions that come later, on any of the stated variables.
    Assume,
    /// Solutions under any of the rules, and under literals that come later, on the variables that they show.
    Explain,
    /// Nothing yet, so the model must stay fit for any question.
    Any,
}

/// How a variable gets its value back.
#[derive(Clone)]
pub(super) enum Undo {
    /// The variable at this index equals a view of another.
    View { index: usize, view: IntVar },
    /// The view of a flag is 1 if the literal is true, and else 0.
    Literal { indicator: IntVar, literal: Literal },
    /// The view of a flag is 1 if the statement's body holds, and else 0.
    Truth { indicator: IntVar, statement: Arc<Statement> },
    /// The variable at this index is the result of the statement.
    Result { index: usize, statement: Arc<Statement> },
}

impl Undo {
    /// The index of the variable.
    pub fn index(&self) -> usize {
        match self {
            Self::View { index, .. } | Self::Result { index, .. } => *index,
            Self::Literal { indicator, .. } | Self::Truth { indicator, .. } => indicator.index(),
        }
    }

    pub fn apply(&self, values: &mut [i64]) {
        match self {
            Self::View { index, view } => values[*index] = view.read(values),
            Self::Literal { indicator, literal } => {
                values[indicator.index()] = indicator.unapply(literal.holds_in(values).into())
            }
            Self::Result { index, statement } => {
                let value = statement.body.compute(&|var| var.read(values));
                values[*index] =
                    statement.defines().zip(value).map_or(0, |(var, it)| var.unapply(it));
            }
            Self::Truth { indicator, statement } => {
                let holds = statement.body.holds(&|var| var.read(values));
                values[indicator.index()] = indicator.unapply(holds.into());
            }
        }
    }
}

/// A view with a larger offset might leave the range of views if its variable were replaced.
const MAX_OFFSET: u64 = IntVar::LIMIT as u64 / 2;

pub(super) struct Rewrite<'m, 'q> {
    /// It is copied when a pass first changes it.
    pub model: Cow<'m, Model>,
    pub question: Question,
    /// The number of stated variables.
    stated: usize,
    named: &'q [&'q [Literal]],
    /// The laws that are set aside for the passes that replace variables.
    pub aliases: Aliases,
    /// In the order of the changes that they undo.
    pub undo: Vec<Undo>,
    /// The origin of the first statement that takes an unbounded variable past the range.
    pub excess: Option<u32>,
    /// The request's limits, for a pass that may be cut short.
    pub budget: Budget,
}

impl<'m, 'q> Rewrite<'m, 'q> {
    pub fn new(
        model: Cow<'m, Model>,
        stated: usize,
        question: Question,
        named: &'q [&'q [Literal]],
    ) -> Self {
        Self {
            model,
            question,
            stated,
            named,
            aliases: Aliases::default(),
            undo: Vec::new(),
            excess: None,
            budget: Budget::default(),
        }
    }

    pub fn finish(self) -> (Cow<'m, Model>, Vec<Undo>) {
        (self.model, self.undo)
    }

    /// Whether a statement holds in every answer, so that a pass may draw on it.
    pub fn is_law(&self, statement: &Statement) -> bool {
        statement.rule.is_none() || !matches!(self.question, Question::Explain | Question::Any)
    }

    /// The laws, each with its position among the statements.
    pub fn laws(&self) -> impl Iterator<Item = (usize, &Arc<Statement>)> {
        self.model.statements.iter().enumerate().filter(|(_, statement)| self.is_law(statement))
    }

    /// The statement at a position, to be changed.
    pub fn statement_mut(&mut self, at: usize) -> &mut Statement {
        Arc::make_mut(&mut self.model.to_mut().statements[at])
    }

    /// Moves some of the laws that are aliases out of the model.
    pub fn set_aliases_aside(&mut self, is_wanted: fn(&Statement) -> bool) {
        let mut aliases = std::mem::take(&mut self.aliases);
        let taken = self.laws().filter(|(_, law)| is_wanted(law) && aliases.take(law));
        self.remove(taken.map(|(at, _)| at).collect());
        self.aliases = aliases;
    }

    /// Removes the statements at some positions.
    pub fn remove(&mut self, mut positions: Vec<usize>) {
        if positions.is_empty() {
            return;
        }
        positions.sort_unstable();
        let (mut positions, mut at) = (positions.into_iter().peekable(), 0);
        self.model.to_mut().statements.retain(|_| {
            at += 1;
            positions.next_if_eq(&(at - 1)).is_none()
        });
    }

    /// By variable, whether something names it that presolve cannot rewrite. No pass may eliminate such a variable.
    pub fn pinned(&self) -> Vec<bool> {
        let model = &self.model;
        let mut is_pinned = vec![false; model.vars().len()];
        // A heuristic may read any variable.
        let has_heuristic =
            model.branchings.iter().take(model.stated_steps).any(|step| step.heuristic.is_some());
        let asks_shown = matches!(self.question, Question::StoredCount | Question::Explain);
        if has_heuristic
            || self.question == Question::Assume
            || asks_shown && model.projection.is_none()
        {
            is_pinned[..self.stated].fill(true);
        }
        let named =
            self.named.iter().flat_map(|literals| literals.iter().map(|literal| literal.var));
        let symmetric = model.symmetries.iter().flat_map(|symmetry| symmetry.vars.iter().copied());
        // A listing comes in the order of the variables that it shows.
        let keeps_shown = asks_shown || self.question == Question::List;
        let shown = model.projection.iter().flatten().copied().filter(|_| keeps_shown);
        for var in named.chain(symmetric).chain(shown) {
            is_pinned[var.index()] = true;
        }
        for statement in &model.statements {
            if let Body::Custom(custom) = &statement.body {
                custom.0.vars().iter().for_each(|var| is_pinned[var.index()] = true);
            }
        }
        is_pinned
    }

    /// By variable, whether its value matters during the search: it is pinned, searched, or tells solutions apart.
    /// Any other may be wrong until [`Undo`] mends it.
    pub fn observed(&self) -> Vec<bool> {
        let mut is_observed = self.pinned();
        let projection = self.model.projection.as_ref();
        if projection.is_none()
            && matches!(self.question, Question::List | Question::Count | Question::StoredCount)
        {
            is_observed.fill(true);
        }
        for var in self.model.searched_vars().chain(projection.into_iter().flatten().copied()) {
            is_observed[var.index()] = true;
        }
        is_observed
    }

    /// Like [`Self::pinned`], with the variables that have a view too far from them to be shifted further.
    pub fn irreplaceable(&self) -> Vec<bool> {
        let (mut is_pinned, model) = (self.pinned(), &self.model);
        let mut note =
            |var: IntVar| is_pinned[var.index()] |= var.apply(0).unsigned_abs() > MAX_OFFSET;
        model.searched_vars().chain(model.projection.iter().flatten().copied()).for_each(&mut note);
        for statement in &model.statements {
            statement.scope().iter().copied().for_each(&mut note);
        }
        is_pinned
    }
}
