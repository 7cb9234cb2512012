//! The functions and predicates that a model declares, as far as its rules depend on them.

use std::collections::HashSet;

use crate::minizinc::lexer::Kind;
use crate::minizinc::tokens::{Span, Tokens};

/// The standard library's functions that promise to be total and are not, each with its number of arguments.
const FALSE_PROMISES: [(&str, usize); 2] = [("global_cardinality_closed", 2), ("writes", 3)];

/// One overload of a function, a predicate or a test.
pub(super) struct Function<'a> {
    pub tokens: &'a Tokens,
    pub name: &'a str,
    /// What its brackets hold, or `None` if it is declared without any.
    pub parameters: Option<Span>,
    pub body: Option<Span>,
    /// Whether a call of it is a constraint.
    pub is_predicate: bool,
    pub promises_total: bool,
}

impl<'a> Function<'a> {
    /// The function that an item declares, if it declares one.
    pub fn of_item(tokens: &'a Tokens, item: Span) -> Option<Self> {
        let keyword = tokens.get(item.start);
        let (name, is_predicate) = if matches!(keyword, "predicate" | "test") {
            (item.start + 1, true)
        } else {
            let colon = tokens.find(item.clone(), ":")?;
            let mut result = item.start..colon;
            (
                colon + 1,
                result.all(|at| matches!(tokens.get(at), "function" | "var" | "par" | "bool")),
            )
        };
        let parameters = (tokens.get(name + 1) == "(").then(|| tokens.inside(name + 1));
        if parameters.is_none() && !matches!(keyword, "predicate" | "test" | "function") {
            return None;
        }
        let equals = tokens.find(item.clone(), "=");
        let head = item.start..equals.unwrap_or(item.end);
        Some(Self {
            tokens,
            name: tokens.name(name),
            parameters,
            body: equals.map(|equals| equals + 1..item.end),
            is_predicate,
            promises_total: tokens.find(head, "promise_total").is_some(),
        })
    }

    pub fn all_in(tokens: &'a Tokens) -> impl Iterator<Item = Self> {
        tokens.items().into_iter().filter_map(|item| Self::of_item(tokens, item))
    }

    /// The type and the name of each parameter.
    pub fn typed_parameters(&self) -> Vec<(Vec<&'a str>, &'a str)> {
        let tokens = self.tokens;
        let parameters = tokens.split(self.parameters.clone().unwrap_or_default(), &[","]);
        let typed = |parameter: Span| {
            let colon = tokens.find(parameter.clone(), ":")?;
            let kind = (parameter.start..colon).map(|at| tokens.get(at)).collect();
            Some((kind, tokens.get(colon + 1)))
        };
        parameters.into_iter().filter_map(typed).collect()
    }
}

/// What the user's functions mean for the constraints that call them. Overloads are not told apart.
#[derive(Default)]
pub(super) struct Callees<'a> {
    /// The predicates that have a rule's name in them, or call one that has.
    pub named: HashSet<&'a str>,
    /// The functions that are declared without brackets, and so are called without.
    bare: HashSet<&'a str>,
    /// The functions that promise to be total and may not be, or call such a one.
    promising: HashSet<&'a str>,
    /// The functions that may have a free variable, and so a value that their arguments do not determine.
    choosing: HashSet<&'a str>,
}

impl<'a> Callees<'a> {
    pub fn new(functions: &[Function<'a>]) -> Self {
        let bare = functions.iter().filter(|function| function.parameters.is_none());
        let mut callees =
            Self { bare: bare.map(|function| function.name).collect(), ..Self::default() };
        let mut is_growing = true;
        while is_growing {
            is_growing = false;
            for function in functions {
                let (tokens, body) = (function.tokens, function.body.clone().unwrap_or_default());
                if function.is_predicate && body.clone().any(|at| callees.leads_to_name(tokens, at))
                {
                    is_growing |= callees.named.insert(function.name);
                }
                let is_doubtful = function.promises_total && may_be_partial(tokens, body.clone());
                if is_doubtful || callees.has_promise(tokens, body.clone()) {
                    is_growing |= callees.promising.insert(function.name);
                }
                let declares = body.clone().any(|at| tokens.get(at) == "var");
                if !function.is_predicate && (declares || callees.may_choose(tokens, body)) {
                    is_growing |= callees.choosing.insert(function.name);
                }
            }
        }
        callees
    }

    /// Whether a call of a predicate with names in it starts at a position.
    pub fn is_named_call(&self, tokens: &Tokens, at: usize) -> bool {
        let name = tokens.name(at);
        self.named.contains(name) && (tokens.get(at + 1) == "(" || self.bare.contains(name))
    }

    /// Whether a rule's name starts at a position, or a call that leads to one.
    pub fn leads_to_name(&self, tokens: &Tokens, at: usize) -> bool {
        name_at(tokens, at).is_some() || self.is_named_call(tokens, at)
    }

    /// Whether an expression may bring in a free variable, which each flattening would choose for itself.
    pub fn may_choose(&self, tokens: &Tokens, mut expression: Span) -> bool {
        expression.any(|at| {
            let is_anonymous = tokens.get(at) == "_" && tokens.get(at + 1) != "in";
            is_anonymous || self.choosing.contains(tokens.name(at))
        })
    }

    /// Whether an expression may call a function that promises to be total. MiniZinc posts what such a
    /// function requires for the whole model, whatever condition the call is under.
    pub fn has_promise(&self, tokens: &Tokens, mut expression: Span) -> bool {
        let is_false_promise = |at: usize| {
            let count = || {
                tokens
                    .split(tokens.inside(at + 1), &[","])
                    .into_iter()
                    .filter(|argument| !argument.is_empty())
                    .count()
            };
            FALSE_PROMISES
                .iter()
                .any(|&(name, arguments)| name == tokens.name(at) && arguments == count())
        };
        expression.any(|at| self.promising.contains(tokens.name(at)) || is_false_promise(at))
    }
}

/// Whether an expression has anything but names, numbers and operations that are defined for all values.
pub(super) fn may_be_partial(tokens: &Tokens, mut expression: Span) -> bool {
    expression.any(|at| match tokens.name(at) {
        "let" | "[" | "div" | "mod" | "^" | "/" | "~/" | "`" | "⁻" => true,
        "abs" | "bool2int" | "if" | "then" | "elseif" | "else" | "not" | "xor" => false,
        "in" | "where" | "index_set" | "index_set_1of2" | "index_set_2of2" | "length" => false,
        _ => tokens.is(at, Kind::Word) && tokens.get(at + 1) == "(",
    })
}

/// The calls or the heads of a predicate's twins.
///
/// MiniZinc 2.6 makes a predicate's arguments defined for the whole model if it meets the same call twice.
/// So `in_rule` takes a fresh variable, and `defined` is no predicate.
pub(super) struct Twins {
    /// For a call from a law.
    pub in_law: String,
    /// For a call from a rule, whose name it is told.
    pub in_rule: String,
    /// This is 1 where the arguments are defined.
    pub defined: String,
}

impl Twins {
    /// `added` are the arguments that `in_rule` takes before the predicate's own.
    pub fn new(name: &str, added: &str, own: &str) -> Self {
        let comma = if own.is_empty() { "" } else { ", " };
        Self {
            in_law: format!("'ferz in law {name}'({own})"),
            in_rule: format!("'ferz in rule {name}'({added}{comma}{own})"),
            defined: format!("'ferz defined {name}'({own})"),
        }
    }
}

/// The expression of a name, if the annotation that follows the `::` at this position is one.
pub(super) fn name_at(tokens: &Tokens, at: usize) -> Option<Span> {
    if tokens.get(at) != "::" {
        return None;
    }
    if tokens.is(at + 1, Kind::Text) {
        return Some(at + 1..at + 2);
    }
    let is_naming = matches!(
        tokens.name(at + 1),
        "mzn_expression_name" | "expression_name" | "mzn_constraint_name" | "constraint_name"
    );
    (is_naming && tokens.get(at + 2) == "(").then(|| at + 2..tokens.after(at + 2))
}
