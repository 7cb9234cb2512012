//! Decimals over discrete decisions.
//!
//! The engine has only integers. So a [`Decimal`] is kept as it was written until it is compared or made an objective, and is
//! then [`Scaled`] to a sum over a denominator: exactly, or for an objective whose denominator would be too long, with its numbers rounded.

mod fraction;
mod operators;
mod scaled;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;
use std::fmt;

pub use fraction::Fraction;
pub(crate) use scaled::{Precision, Scaled, Span, Unit};

use crate::constraints::{Relation, Sum};
use crate::engine::{IntVar, Op};

/// An expression with decimal numbers, such as prices and shares, over integer variables.
///
/// It is made by `+`, `-` and `*` with an `f64` or another decimal, by `/` with an `f64`, and by [`Iterator::sum`].
/// Its arithmetic is exact on [the numbers as they were written](Fraction::from_f64). Only in an objective are numbers such as
/// square roots rounded, and its [`Score`](crate::Score) then has a precision. A scale that would overflow comes back from the solver as an error.
///
/// ```
/// use ferz::{Fraction, Model, Solver};
///
/// let mut model = Model::new();
/// let (tea, cake) = (model.int_var(0..=9), model.int_var(0..=9));
/// model.post((0.1 * tea + 0.2 * cake).eq(0.7));
/// model.minimize(2.45 * tea + cake / 3.0);
/// let outcome = Solver::new(&model).solve()?;
/// assert_eq!(outcome.scores()[0].objective(), Fraction::new(345, 100));
/// # Ok::<(), ferz::Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Decimal {
    /// Each after its operands, so that no depth of nesting needs recursion.
    nodes: VecDeque<Node>,
}

#[derive(Clone)]
enum Node {
    Whole(Sum),
    Number(f64),
    Reciprocal(f64),
    Plus,
    Negated,
    Times,
    Abs,
    /// These two take so many operands. The second picks the one at a position.
    Max(usize),
    Element(usize, Sum),
}

impl Decimal {
    /// Its absolute value.
    pub fn abs(self) -> Decimal {
        self.then(Node::Abs)
    }

    /// The larger of this and `other`.
    pub fn max(self, other: impl Into<Decimal>) -> Decimal {
        Self::max_of([self, other.into()])
    }

    /// The smaller of this and `other`.
    pub fn min(self, other: impl Into<Decimal>) -> Decimal {
        Self::min_of([self, other.into()])
    }

    /// The largest of some decimals. That of none has no value, so any comparison of it is false.
    pub fn max_of(operands: impl IntoIterator<Item = impl Into<Decimal>>) -> Decimal {
        Self::call(operands, Node::Max)
    }

    /// The smallest of some decimals.
    pub fn min_of(operands: impl IntoIterator<Item = impl Into<Decimal>>) -> Decimal {
        -Self::max_of(operands.into_iter().map(|operand| -operand.into()))
    }

    /// The one of some floats or decimals that is at a position, counting from 0. At any other position it has no value.
    pub fn element(
        position: impl Into<Sum>,
        entries: impl IntoIterator<Item = impl Into<Decimal>>,
    ) -> Decimal {
        Self::call(entries, |count| Node::Element(count, position.into()))
    }

    fn call(
        operands: impl IntoIterator<Item = impl Into<Decimal>>,
        node: impl FnOnce(usize) -> Node,
    ) -> Decimal {
        let (mut joined, mut count) = (Self { nodes: VecDeque::new() }, 0);
        for operand in operands {
            (joined, count) = (joined.join(operand.into()), count + 1);
        }
        joined.then(node(count))
    }

    fn leaf(node: Node) -> Self {
        Self { nodes: [node].into() }
    }

    fn then(mut self, node: Node) -> Self {
        self.nodes.push_back(node);
        self
    }

    fn join(self, other: Self) -> Self {
        Self { nodes: crate::lists::concatenated(self.nodes, other.nodes) }
    }

    /// The same in integers. `magnitude` bounds the absolute value of each variable.
    pub(crate) fn scaled(&self, precision: Precision, magnitude: &dyn Fn(IntVar) -> f64) -> Scaled {
        let mut stack: Vec<Scaled> = Vec::new();
        for node in &self.nodes {
            let mut pop = || stack.pop().expect("a node follows its operands");
            let result = match node {
                Node::Whole(sum) => {
                    let most = sum.magnitude(magnitude);
                    Scaled::whole(sum.clone(), Span(-most, most))
                }
                Node::Number(float) => Scaled::number(*float, precision),
                Node::Reciprocal(float) => Scaled::reciprocal(*float, precision),
                Node::Plus | Node::Times => {
                    let (right, left) = (pop(), pop());
                    if matches!(node, Node::Plus) { left.plus(right) } else { left.times(right) }
                }
                Node::Negated => pop().negated(),
                Node::Abs => pop().abs(),
                Node::Max(count) => Scaled::max_of(stack.split_off(stack.len() - count)),
                Node::Element(count, position) => {
                    Scaled::element(position.clone(), stack.split_off(stack.len() - count))
                }
            };
            stack.push(result);
        }
        stack.pop().expect("a decimal has a node")
    }

    fn compare(self, shift: i64, op: Op, right: Self) -> Relation {
        let [left, right] = [self, right].map(|side| side.scaled(Precision::Exact, &|_| 0.0));
        left.compare(shift, op, right)
    }
}

/// Defines each comparison, as `left + shift·ε op right`.
macro_rules! comparisons {
    ($($name:ident $words:literal $shift:literal $op:ident;)+) => {
        impl Decimal {$(
            #[doc = concat!("States that this decimal is ", $words, " a number, a variable, a sum or another decimal.")]
            pub fn $name(self, right: impl Into<Decimal>) -> Relation {
                self.compare($shift, Op::$op, right.into())
            }
        )+}
    };
}

comparisons! {
    eq "equal to" 0 Eq;
    ne "different from" 0 Ne;
    le "at most" 0 Le;
    lt "less than" 1 Le;
    ge "at least" 0 Ge;
    gt "greater than" -1 Ge;
}

impl<T: Into<Sum>> From<T> for Decimal {
    fn from(whole: T) -> Self {
        Self::leaf(Node::Whole(whole.into()))
    }
}

impl From<f64> for Decimal {
    fn from(float: f64) -> Self {
        Self::leaf(Node::Number(float))
    }
}

/// It prints as its numerator and its denominator.
impl fmt::Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.scaled(Precision::Exact, &|_| 0.0).into_parts() {
            Ok((sum, Unit { denominator: 1, .. })) => sum.fmt(f),
            Ok((sum, Unit { denominator, .. })) => write!(f, "({sum}) / {denominator}.0"),
            Err(_) => f.write_str("a decimal with long numbers"),
        }
    }
}

impl fmt::Debug for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Decimal({self})")
    }
}
