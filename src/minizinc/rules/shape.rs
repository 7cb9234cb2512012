//! The outermost construct of a constraint, as far as it says which parts are constraints themselves.

use super::functions::{Callees, name_at};
use crate::minizinc::lexer::Kind;
use crate::minizinc::tokens::{Span, Tokens};

pub(super) enum Shape {
    Conjunction(Vec<Span>),
    Disjunction(Vec<Span>),
    /// It requires each of these parts or not, as the rest says. They are the branches of an `if`, what is
    /// implied, what brackets hold, or the last argument of `assert` or `trace`.
    Conditional(Vec<Span>),
    Let {
        items: Vec<Span>,
        body: Span,
    },
    /// A `forall` of an array literal has no generators.
    Forall {
        generators: Span,
        elements: Vec<Span>,
    },
    /// A call or an identifier.
    Call {
        arguments: Span,
    },
    Named {
        body: Span,
        name: Span,
    },
    Plain,
}

impl Shape {
    pub fn of(tokens: &Tokens, span: Span, callees: &Callees<'_>) -> Self {
        // A `let` takes all that follows it.
        let top = tokens.top(span.clone()).take_while(|&at| tokens.get(at) != "let");
        let has = |sign: &str| top.clone().any(|at| tokens.get(at) == sign);
        let operands =
            |sign: &str| tokens.cut(span.clone(), top.clone().filter(|&at| tokens.get(at) == sign));
        // The connectives go from the loosest to the tightest.
        if span.is_empty() || has("<->") || has("->") && has("<-") {
            Self::Plain
        } else if has("->") {
            Self::Conditional(operands("->").pop().into_iter().collect())
        } else if has("<-") {
            Self::Conditional(operands("<-").into_iter().take(1).collect())
        } else if has("xor") {
            Self::Plain
        } else if has(r"\/") {
            Self::Disjunction(operands(r"\/"))
        } else if has(r"/\") {
            Self::Conjunction(operands(r"/\"))
        } else if tokens.get(span.start) == "let" {
            let items = listed(tokens, tokens.inside(span.start + 1), &[";", ","]);
            Self::Let { items, body: (tokens.after(span.start + 1) + 1).min(span.end)..span.end }
        } else {
            Self::of_atom(tokens, span, callees)
        }
    }

    /// The shape of an expression without connectives, and with any annotations.
    fn of_atom(tokens: &Tokens, span: Span, callees: &Callees<'_>) -> Self {
        let pieces = tokens.split(span.clone(), &["::"]);
        if !pieces.iter().all(|piece| is_atom(tokens, piece.clone())) {
            return Self::Plain;
        }
        for annotation in &pieces[1..] {
            if let Some(name) = name_at(tokens, annotation.start - 1) {
                return Self::Named { body: span.start..annotation.start - 1, name };
            }
        }
        let head = span.start;
        let groups: Vec<usize> = tokens.top(pieces[0].clone()).skip(1).collect();
        if groups.iter().any(|&group| tokens.get(group) != "(") {
            return Self::Plain;
        }
        let groups: Vec<Span> = groups.into_iter().map(|group| tokens.inside(group)).collect();
        let call = Self::Call { arguments: groups.first().cloned().unwrap_or_default() };
        match (tokens.name(head), &groups[..]) {
            ("(", []) => Self::Conditional(vec![tokens.inside(head)]),
            ("if", []) => {
                let mut branches = tokens.split(tokens.inside(head), &["then", "elseif", "else"]);
                branches.retain(|part| matches!(tokens.get(part.start - 1), "then" | "else"));
                Self::Conditional(branches)
            }
            (_, [] | [_]) if callees.is_named_call(tokens, head) => call,
            ("forall", [generators, body]) => {
                Self::Forall { generators: generators.clone(), elements: vec![body.clone()] }
            }
            ("forall", [array])
                if tokens.get(array.start) == "[" && tokens.after(array.start) == array.end =>
            {
                Self::of_array(tokens, tokens.inside(array.start))
            }
            ("assert" | "trace", [arguments]) => {
                let last = listed(tokens, arguments.clone(), &[","]).pop();
                Self::Conditional(last.into_iter().collect())
            }
            (_, [] | [_]) => call,
            _ => Self::Plain,
        }
    }

    /// The shape of a `forall` of an array literal or a comprehension, from what its brackets hold.
    fn of_array(tokens: &Tokens, list: Span) -> Self {
        let bar = tokens.find(list.clone(), "|").unwrap_or(list.end);
        let mut elements = listed(tokens, list.start..bar, &[","]);
        for element in &mut elements {
            if let Some(colon) = tokens.find(element.clone(), ":") {
                element.start = colon + 1;
            }
        }
        Self::Forall { generators: (bar + 1).min(list.end)..list.end, elements }
    }
}

/// The members of a list, which may end with a separator.
fn listed(tokens: &Tokens, list: Span, separators: &[&str]) -> Vec<Span> {
    let mut members = tokens.split(list, separators);
    members.retain(|member| !member.is_empty());
    members
}

/// Whether an expression has no operator outside brackets, so that an annotation after it is on all of it.
fn is_atom(tokens: &Tokens, span: Span) -> bool {
    let head = tokens.get(span.start);
    let is_head = tokens.is(span.start, Kind::Word) && head != "not"
        || tokens.is(span.start, Kind::Text)
        || matches!(head, "(" | "[");
    let is_access =
        |at: usize| matches!(tokens.get(at), "(" | "[" | ".") || tokens.get(at - 1) == ".";
    is_head && tokens.top(span).skip(1).all(is_access)
}

/// An expression without the brackets that hold all of it.
pub(super) fn unbracketed(tokens: &Tokens, mut span: Span) -> Span {
    while tokens.get(span.start) == "(" && tokens.after(span.start) == span.end {
        span = tokens.inside(span.start);
    }
    span
}

/// The positions of the variables that tell a loop's turns apart. That leaves out `_`, a variable that a
/// later generator hides, and the `k` of `k = i + 1`, which follows from the others.
pub(super) fn loop_variables(tokens: &Tokens, generators: Span) -> Vec<usize> {
    let mut variables: Vec<usize> = Vec::new();
    for generator in listed(tokens, generators, &[","]) {
        let name = tokens.name(generator.start);
        let is_hidden = variables.iter().any(|&at| tokens.name(at) == name);
        variables.retain(|&at| tokens.name(at) != name);
        let is_definition = generator.len() > 1 && tokens.get(generator.start + 1) != "in";
        if tokens.get(generator.start) != "_" && (is_hidden || !is_definition) {
            variables.push(generator.start);
        }
    }
    variables
}
