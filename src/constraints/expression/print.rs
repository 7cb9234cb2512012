//! Expressions in infix notation, for messages.

use std::fmt;

use super::{Expression, Node, Operator};
use crate::constraints::linear::{signed, write_terms};

/// What is still to be written. The next piece is the last of a stack.
enum Piece {
    Text(String),
    /// The node at a position, in parentheses if it has operands or several words.
    Operand(usize),
    Node(usize),
}

impl Expression {
    /// The part of the expression whose root is the node at a position.
    pub fn part(&self, root: usize) -> Expression {
        let (mut first, mut missing) = (root, self.nodes[root].arity());
        while missing > 0 {
            first -= 1;
            missing = missing + self.nodes[first].arity() - 1;
        }
        Self { nodes: self.nodes.range(first..=root).cloned().collect() }
    }

    /// For each node, the positions of its operands.
    fn operands(&self) -> Vec<Vec<usize>> {
        let (mut operands, mut roots) = (Vec::new(), Vec::new());
        for (at, node) in self.nodes.iter().enumerate() {
            operands.push(roots.split_off(roots.len() - node.arity()));
            roots.push(at);
        }
        operands
    }
}

/// The pieces of a node, from left to right.
fn pieces(node: &Node, operands: &[usize]) -> Vec<Piece> {
    let text = |text: &str| Piece::Text(text.into());
    let infix =
        |symbol| vec![Piece::Operand(operands[0]), text(symbol), Piece::Operand(operands[1])];
    let call = |opening: &str| {
        let mut pieces =
            Vec::from_iter(operands.iter().flat_map(|&at| [text(", "), Piece::Node(at)]));
        pieces[0] = text(opening);
        pieces.push(text(")"));
        pieces
    };
    match node {
        Node::Literal(literal) => vec![Piece::Text(literal.to_string())],
        Node::Constraint(statement) => vec![Piece::Text(statement.to_string())],
        Node::Not => vec![text("!"), Piece::Operand(operands[0])],
        Node::And => infix(" & "),
        Node::Or => infix(" | "),
        Node::Iff => infix(" <-> "),
        Node::OnlyIf => infix(" <- "),
        Node::Compare(op) => vec![Piece::Node(operands[0]), Piece::Text(format!(" {op} 0"))],
        Node::Apply(Operator::Times) => infix(" * "),
        Node::Apply(Operator::Div) => infix(" / "),
        Node::Apply(Operator::Modulo) => infix(" % "),
        Node::Apply(Operator::Abs) => call("abs("),
        Node::Apply(Operator::Max(_)) => call("max("),
        Node::Apply(Operator::Lookup(_)) => call("lookup("),
        Node::Apply(Operator::Element(_)) => call("element("),
        Node::Mistake(_) => vec![text("mistake")],
        Node::Sum { terms, constant, factors } => {
            let mut pieces = Vec::new();
            for (&factor, &operand) in factors.iter().zip(operands) {
                pieces.push(Piece::Text(signed(factor, pieces.is_empty())));
                pieces.push(Piece::Operand(operand));
            }
            pieces.push(Piece::Text(write_terms(terms, *constant, pieces.is_empty())));
            pieces
        }
    }
}

/// Whether a node reads as one word, or brings its own parentheses.
fn is_tight(node: &Node) -> bool {
    match node {
        Node::Apply(Operator::Times | Operator::Div | Operator::Modulo) => false,
        Node::Apply(_) | Node::Not => true,
        Node::Sum { terms, constant, factors } if factors.is_empty() => match terms[..] {
            [] => true,
            [(1, var)] => *constant == 0 && var == var.base(),
            _ => false,
        },
        _ => false,
    }
}

impl fmt::Display for Expression {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let operands = self.operands();
        let mut stack = vec![Piece::Node(self.nodes.len() - 1)];
        while let Some(piece) = stack.pop() {
            match piece {
                Piece::Text(text) => f.write_str(&text)?,
                Piece::Operand(at) if !is_tight(&self.nodes[at]) => {
                    f.write_str("(")?;
                    stack.extend([Piece::Text(")".into()), Piece::Node(at)]);
                }
                Piece::Operand(at) | Piece::Node(at) => {
                    stack.extend(pieces(&self.nodes[at], &operands[at]).into_iter().rev());
                }
            }
        }
        Ok(())
    }
}
