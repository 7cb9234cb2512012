//! Statements that are true or false, and the connectives between them.

use std::fmt;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::{Expression, Node};
use crate::constraints::{AllDifferent, Body, Condition, Constraint, Statement};
use crate::engine::{Domains, Fail, IntVar, Literal, Setup};
use crate::error::Error;

/// Something that is true or false: a comparison, any constraint, or several of them connected.
///
/// Connect relations, literals and Boolean variables with `!`, `&`, `|`, `^`, [`implies`](Self::implies),
/// [`only_if`](Self::only_if) and [`iff`](Self::iff). In a [`Sum`](crate::Sum), each counts 1 if it is true.
///
/// ```
/// # use ferz::{Model, Solver, all_different};
/// let mut model = Model::new();
/// let [x, y, z] = [(); 3].map(|()| model.int_var(1..=3));
/// model.post(x.lt(y) | y.lt(z) & !x.eq(z));
/// model.post(all_different([x, y, z]).only_if(x.eq(1)));
/// assert_eq!(Solver::new(&model).count()?.complete()?, 8);
/// # Ok::<(), ferz::Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Relation {
    pub(crate) statement: Statement,
    /// It is listed when [`Constraint`] first asks for it. A model never does.
    listed: OnceLock<Box<ListedScope>>,
}

#[derive(Clone)]
struct ListedScope {
    vars: Vec<IntVar>,
    positions: FxHashMap<IntVar, usize>,
}

impl Relation {
    pub(crate) fn new(body: impl Into<Body>) -> Self {
        Statement::new(body).into()
    }

    /// One that makes the model that it is posted to answer with an error.
    pub(crate) fn mistaken(mistake: Error) -> Self {
        Self::new(Expression::leaf(Node::Mistake(Box::new(mistake))))
    }

    /// Requires this only when `condition` is true (half reification).
    pub fn only_if(self, condition: impl Into<Relation>) -> Relation {
        let condition = condition.into();
        match condition.statement.as_literal() {
            Some(literal) if self.takes_condition() => {
                self.statement.under(Condition::only_if(literal)).into()
            }
            _ => self.connect(condition, Node::OnlyIf),
        }
    }

    /// Requires `consequence` whenever this is true.
    pub fn implies(self, consequence: impl Into<Relation>) -> Relation {
        consequence.into().only_if(self)
    }

    /// Requires `other` to be true exactly when this is (reification).
    pub fn iff(self, other: impl Into<Relation>) -> Relation {
        let other = other.into();
        match (self.statement.as_literal(), other.statement.as_literal()) {
            (_, Some(literal)) if self.takes_condition() => {
                self.statement.under(Condition::iff(literal)).into()
            }
            (Some(literal), _) if other.takes_condition() => {
                other.statement.under(Condition::iff(literal)).into()
            }
            _ => self.connect(other, Node::Iff),
        }
    }

    fn takes_condition(&self) -> bool {
        !matches!(self.statement.unconditional(), None | Some(Body::Expression(_)))
    }

    pub(super) fn negated(self) -> Relation {
        if let Some(reifiable) = self.statement.unconditional().and_then(|body| body.reifiable()) {
            return Self::new(reifiable.negation());
        }
        let mut expression = self.into_expression();
        if expression.nodes.len() > 2 && matches!(expression.nodes.back(), Some(Node::Not)) {
            expression.nodes.pop_back();
            return Self::new(expression);
        }
        Self::new(expression.then(Node::Not))
    }

    pub(super) fn connect(self, other: Relation, connective: Node) -> Relation {
        Self::new(self.into_expression().join(other.into_expression()).then(connective))
    }

    pub(crate) fn into_expression(self) -> Expression {
        match (self.statement.as_literal(), self.statement) {
            (Some(literal), _) => Expression::leaf(Node::Literal(literal)),
            (_, Statement { body: Body::Expression(expression), .. }) => expression,
            (_, statement) => Expression::leaf(Node::Constraint(Box::new(statement))),
        }
    }

    fn listed(&self) -> &ListedScope {
        self.listed.get_or_init(|| {
            let vars = self.statement.scope().to_vec();
            let positions = vars.iter().copied().zip(0..).collect();
            Box::new(ListedScope { vars, positions })
        })
    }
}

impl Constraint for Relation {
    fn vars(&self) -> &[IntVar] {
        &self.listed().vars
    }

    fn holds(&self, values: &[i64]) -> bool {
        self.violations(values) == 0
    }

    fn post(&self, setup: &mut Setup) -> Result<(), Fail> {
        match self.statement.body.mistake() {
            Some(mistake) => setup.refuse(mistake),
            None => self.statement.post(setup),
        }
    }

    fn violations(&self, values: &[i64]) -> u64 {
        let positions = &self.listed().positions;
        self.statement.violations(&|var| values[positions[&var]])
    }

    fn is_all_different(&self) -> bool {
        self.statement.as_all_different().is_some()
    }

    fn residue(&self, domains: &Domains, residue: &mut Vec<i64>) -> bool {
        self.statement.residue(domains, residue)
    }

    fn into_relation(self) -> Relation {
        self
    }
}

impl Constraint for Literal {
    fn vars(&self) -> &[IntVar] {
        std::slice::from_ref(&self.var)
    }

    fn holds(&self, values: &[i64]) -> bool {
        self.accepts(values[0])
    }

    fn post(&self, setup: &mut Setup) -> Result<(), Fail> {
        setup.enforce(*self)
    }

    fn into_relation(self) -> Relation {
        self.into()
    }
}

impl From<Statement> for Relation {
    fn from(statement: Statement) -> Self {
        Self { statement, listed: OnceLock::new() }
    }
}

/// A literal, or a Boolean variable that stands for its being true.
impl<T: Into<Literal>> From<T> for Relation {
    fn from(literal: T) -> Self {
        Statement::from(literal.into()).into()
    }
}

impl From<AllDifferent> for Relation {
    fn from(all_different: AllDifferent) -> Self {
        Self::new(all_different)
    }
}

impl From<&Relation> for Relation {
    fn from(relation: &Relation) -> Self {
        relation.clone()
    }
}

impl fmt::Display for Relation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.statement.fmt(f)
    }
}

impl fmt::Debug for Relation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Relation({self})")
    }
}
