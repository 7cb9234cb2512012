//! Rewrites a model so that each rule holds only under a guard.
//!
//! A name is followed down through what keeps a constraint a constraint: conjunctions, `forall`, `let`, conditions,
//! and predicates, which get twins that are told the name. A part with no further rule in it is a *leaf*, and only
//! leaves are guarded. So where names nest, the innermost counts. A constraint without a name is followed down
//! in the same way, as far as it is [split](super::split).
//!
//! Every identifier that is added has a space in it, so that it differs from the user's.

use std::iter;

use super::domains::loosen;
use super::functions::{Callees, Function, Twins, may_be_partial, name_at};
use super::leaves::{Found, Leaf, SharedLet, Split};
use super::names;
use super::shape::{Shape, loop_variables, unbracketed};
use super::split::{MAX_DEPTH, Site, Splitting};
use crate::minizinc::definitions::{Definitions, gives_whole_value};
use crate::minizinc::files::ModelFile;
use crate::minizinc::tokens::{Span, Tokens, quoted};

/// The parameter by which a predicate's twin is told the rule that calls it.
const CALLER: &str = "'ferz caller'";

/// The most bytes of an expression that are written twice. Nested copies would otherwise grow exponentially.
const MAX_COPY: usize = 1 << 18;

/// Which constraints are rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scope {
    Named,
    /// Each conjunct and each turn of the other items too, called `FILE:LINE`.
    Items,
    /// Also the domain of each variable that has a definition.
    Domains,
}

/// The rule that an expression belongs to.
#[derive(Clone, Copy)]
enum Owner<'a> {
    Law,
    /// An expression for its key.
    Rule(&'a str),
    /// Each of its parts is a rule. Within a loop, `turn` is the string that holds the loop variables.
    Parts {
        turn: Option<&'a str>,
    },
}

/// What is known of the whole model before any file is rewritten.
pub(super) struct Survey<'a> {
    pub scope: Scope,
    pub callees: Callees<'a>,
    pub definitions: Definitions,
    pub splitting: Splitting<'a>,
    /// Whether a leaf may be an optional Boolean.
    pub has_optionals: bool,
}

/// The rewriting of one file.
pub(super) struct Rewriter<'a, 'f> {
    survey: &'a Survey<'a>,
    forms: &'a dyn Fn(usize) -> Leaf<'a>,
    found: &'f mut Found,
    file: &'a ModelFile,
    /// The position of that file.
    position: usize,
    tokens: &'a Tokens,
    /// The positions of the tokens that start a name, or a call that leads to one.
    names: Vec<usize>,
}

impl<'a, 'f> Rewriter<'a, 'f> {
    pub fn new(
        survey: &'a Survey<'a>,
        (position, file): (usize, &'a ModelFile),
        forms: &'a dyn Fn(usize) -> Leaf<'a>,
        found: &'f mut Found,
    ) -> Self {
        let tokens = &file.tokens;
        let names =
            (0..tokens.len()).filter(|&at| survey.callees.leads_to_name(tokens, at)).collect();
        Self { survey, forms, found, file, position, tokens, names }
    }

    /// The file's items, each on its own line if it can be, for MiniZinc's messages.
    pub fn items(&mut self) -> String {
        let (mut text, mut line) = (String::new(), 1);
        for item in self.tokens.items() {
            while line < self.tokens.line(item.start) {
                text.push('\n');
                line += 1;
            }
            let new = self.item(item);
            line += new.matches('\n').count();
            text.extend([&new, ";"]);
        }
        text
    }

    fn item(&mut self, item: Span) -> String {
        let (tokens, Survey { scope, callees, definitions, splitting, .. }) =
            (self.tokens, self.survey);
        let keyword = tokens.get(item.start);
        if keyword == "constraint" {
            let place = quoted(&self.place(item.start));
            let owner = if *scope == Scope::Named {
                Owner::Law
            } else if self.has_parts(item.start + 1..item.end, 0) {
                Owner::Parts { turn: None }
            } else {
                Owner::Rule(&place)
            };
            return self.constraint(item, owner, 0);
        }
        if let Some(stand_in) = self.file.includes.get(&item.start) {
            return format!("include {}", quoted(stand_in));
        }
        let function = Function::of_item(tokens, item.clone());
        if let Some(predicate) = &function
            && splitting.opens(predicate.name)
            && let Some(body) = predicate.body.clone()
        {
            let parts = self.expression(body, Owner::Parts { turn: None }, 0);
            let Twins { in_rule, defined, .. } = twin_heads(predicate);
            let original = tokens.text(item);
            return format!(
                "{original}; predicate {in_rule} = {parts}; function var int: {defined} = 1"
            );
        }
        let has_twin = function
            .is_some_and(|function| function.is_predicate && callees.named.contains(function.name));
        if !has_twin && !matches!(keyword, "output" | "solve") {
            self.stray(item.clone());
        }
        if *scope == Scope::Domains
            && let Some(loosened) = loosen(tokens, item.clone(), definitions)
            && (gives_whole_value(tokens, item.clone())
                || definitions.assigned.contains(loosened.name))
        {
            let name = quoted(&format!("the domain of {}", loosened.name));
            let leaf = self.leaf(&loosened.constraint, item.start, Owner::Rule(&name));
            return format!("{}; constraint {leaf}", loosened.declaration);
        }
        tokens.text(item).into()
    }

    /// The declarations of the [`Twins`] of one overload of a predicate that leads to names.
    /// Every overload needs them, so that MiniZinc chooses among the twins as it does among the originals.
    pub fn twins(&mut self, predicate: &Function<'_>) -> String {
        let first = self.found.leaves;
        let is_own = std::ptr::eq(predicate.tokens, self.tokens);
        let names: Vec<_> = predicate.typed_parameters().iter().map(|&(_, name)| name).collect();
        let mut body = |owner| match predicate.body.clone().filter(|_| is_own) {
            Some(body) => self.expression(body, owner, 0),
            None => self.leaf(&format!("'{}'({})", predicate.name, names.join(", ")), 0, owner),
        };
        let (in_law, in_rule) = (body(Owner::Law), body(Owner::Rule(CALLER)));
        self.found.called.push(first..self.found.leaves);
        let heads = twin_heads(predicate);
        format!(
            "\npredicate {} = {in_law};\npredicate {} = {in_rule};\nfunction var int: {} = 1;",
            heads.in_law, heads.in_rule, heads.defined
        )
    }

    fn place(&self, at: usize) -> String {
        format!("{}:{}", self.file.name, self.tokens.line(at))
    }

    /// The position of the first name in a span, or of a call that leads to one.
    fn first_name(&self, span: &Span) -> Option<usize> {
        let next = self.names.get(self.names.partition_point(|&at| at < span.start));
        next.copied().filter(|at| span.contains(at))
    }

    fn has_name(&self, span: &Span) -> bool {
        self.first_name(span).is_some()
    }

    fn has_parts(&self, span: Span, depth: usize) -> bool {
        let (Survey { splitting, callees, .. }, file) = (self.survey, self.position);
        splitting.has_parts(self.tokens, Site { file, span }, callees, depth)
    }

    /// An expression for the key of the rule that has what starts at a position, unless that is a law.
    fn key(&self, at: usize, owner: Owner<'_>) -> Option<String> {
        match owner {
            Owner::Law => None,
            Owner::Rule(key) => Some(key.into()),
            Owner::Parts { turn } => {
                Some(names::key(&self.place(at), self.tokens.column(at), turn))
            }
        }
    }

    /// Whether a rule's expression may require something of the whole model, whatever guard it is under.
    /// It must then be within one leaf, which is flattened by itself.
    fn escapes_guards(&self, span: Span, owner: Owner<'_>) -> bool {
        !matches!(owner, Owner::Law) && self.survey.callees.has_promise(self.tokens, span)
    }

    /// A constraint item, of the model or of a `let`.
    fn constraint(&mut self, item: Span, owner: Owner<'_>, depth: usize) -> String {
        let body = match name_at(self.tokens, item.start + 1) {
            Some(name) => self.named(name.end..item.end, name, depth),
            None => self.expression(item.start + 1..item.end, owner, depth),
        };
        format!("constraint {body}")
    }

    fn named(&mut self, span: Span, name: Span, depth: usize) -> String {
        let (own, name) = (format!("'ferz rule {depth}'"), self.tokens.text(name));
        let body = self.expression(span, Owner::Rule(&own), depth + 1);
        format!("(let {{ string: {own} = {name} }} in ({body}))")
    }

    fn expression(&mut self, span: Span, owner: Owner<'_>, depth: usize) -> String {
        let tokens = self.tokens;
        let is_ignored = matches!(
            tokens.name(span.start),
            "symmetry_breaking_constraint" | "redundant_constraint" | "implied_constraint"
        );
        if is_ignored && tokens.after(span.start + 1) == span.end {
            return "true".into();
        }
        if let Owner::Parts { .. } = owner {
            return self.split(span, owner, depth);
        }
        if self.has_name(&span)
            && depth < MAX_DEPTH
            && let Some(text) = self.nested(span.clone(), owner, depth + 1)
        {
            return text;
        }
        self.stray(span.clone());
        if self.escapes_guards(span.clone(), owner) {
            self.found.promising.insert(self.found.leaves);
        }
        self.leaf(tokens.text(span.clone()), span.start, owner)
    }

    /// An expression without a name, as its parts or else as one rule.
    fn split(&mut self, span: Span, owner: Owner<'_>, depth: usize) -> String {
        let (tokens, first) = (self.tokens, self.found.leaves);
        if self.has_parts(span.clone(), depth)
            && let Some(text) = self.nested(span.clone(), owner, depth + 1)
        {
            self.found.splits.push(Split {
                shares_variable: self.brings_variable(span.clone()),
                site: Site { file: self.position, span },
                leaves: first..self.found.leaves,
                is_outermost: depth == 0,
            });
            return text;
        }
        match self.key(unbracketed(tokens, span.clone()).start, owner) {
            Some(key) if tokens.text(span.clone()) != "true" => {
                self.expression(span, Owner::Rule(&key), depth)
            }
            _ => tokens.text(span).into(),
        }
    }

    /// Whether an expression is a `let` or a loop that may bring in a free variable.
    fn brings_variable(&self, span: Span) -> bool {
        let (tokens, callees) = (self.tokens, &self.survey.callees);
        match Shape::of(tokens, span, callees) {
            Shape::Let { items, .. } => items.into_iter().any(|item| {
                is_free_variable(tokens, &item)
                    || !is_constraint(tokens, &item) && callees.may_choose(tokens, item)
            }),
            Shape::Forall { generators, .. } => callees.may_choose(tokens, generators),
            _ => false,
        }
    }

    /// Warns of a name in a span where it makes no rule.
    fn stray(&mut self, span: Span) {
        let Some(at) = self.first_name(&span) else { return };
        let before = self.tokens.get(at.saturating_sub(1));
        let tip = match self.tokens.get(at) == "::" && !matches!(before, ")" | "constraint") {
            true => r#"; to name a comparison, put it in brackets: `(x = y) :: "name"`"#,
            false => "",
        };
        let place = self.place(at);
        self.found.strays.insert(format!(
            "{place}: this name is on a part of a constraint that cannot be required by itself, \
            so it makes no rule{tip}"
        ));
    }

    /// An expression with rules in it, unless they are where no constraint is.
    fn nested(&mut self, span: Span, owner: Owner<'_>, depth: usize) -> Option<String> {
        let is_split = matches!(owner, Owner::Parts { .. });
        match Shape::of(self.tokens, span.clone(), &self.survey.callees) {
            Shape::Conjunction(parts) => self.parts(span, parts, owner, depth),
            Shape::Disjunction(mut parts) => {
                parts.retain(|part| self.has_name(part));
                self.parts(span, parts, owner, depth)
            }
            Shape::Conditional(parts)
                if is_split || parts.iter().any(|part| self.has_name(part)) =>
            {
                self.parts(span, parts, owner, depth)
            }
            Shape::Let { items, body } => self.local(span, &items, body, owner, depth),
            Shape::Forall { generators, elements } => {
                self.forall(span, generators, elements, owner, depth)
            }
            Shape::Call { arguments }
                if is_split || self.survey.callees.is_named_call(self.tokens, span.start) =>
            {
                self.call(span.start, arguments, owner)
            }
            Shape::Named { body, name } => Some(self.named(body, name, depth)),
            Shape::Conditional(_) | Shape::Call { .. } | Shape::Plain => None,
        }
    }

    /// A `let` with rules in it. It becomes one `let` for each constraint, free variable and run of definitions.
    fn local(
        &mut self,
        span: Span,
        items: &[Span],
        body: Span,
        owner: Owner<'_>,
        depth: usize,
    ) -> Option<String> {
        let (tokens, first) = (self.tokens, self.found.leaves);
        let is_constraint = |item: &Span| is_constraint(tokens, item);
        let is_definition =
            |item: &Span| !is_constraint(item) && tokens.find(item.clone(), "=").is_some();
        if items.iter().any(|item| !is_constraint(item) && self.escapes_guards(item.clone(), owner))
        {
            return None;
        }
        let mut text = self.expression(body, owner, depth);
        for run in items.chunk_by(|one, next| is_definition(one) && is_definition(next)).rev() {
            text = match run {
                [item] if is_constraint(item) => {
                    format!("let {{ {} }} in ({text})", self.constraint(item.clone(), owner, depth))
                }
                _ => self.declarations(run, text, owner),
            };
        }
        let leaves = first..self.found.leaves;
        let has_calls = span.clone().any(|at| self.survey.callees.is_named_call(tokens, at));
        let repeats_name = |at: usize| {
            tokens.get(at) == "forall" && self.has_name(&(at..tokens.after(tokens.after(at + 1))))
        };
        let has_free_variable = items.iter().any(|item| is_free_variable(tokens, item));
        let count =
            leaves.clone().filter(|leaf| !self.found.definedness.contains_key(leaf)).count();
        if has_free_variable && (count > 1 || has_calls || span.clone().any(repeats_name)) {
            let place = self.place(span.start);
            self.found.shared_lets.push(SharedLet { place, leaves, has_calls });
        }
        Some(text)
    }

    /// A `let` of one free variable or of some definitions, around `body`.
    fn declarations(&mut self, items: &[Span], mut body: String, owner: Owner<'_>) -> String {
        let (tokens, mut declarations) = (self.tokens, String::new());
        for item in items {
            self.stray(item.clone());
            if !matches!(owner, Owner::Law)
                && gives_whole_value(tokens, item.clone())
                && let Some(loosened) = loosen(tokens, item.clone(), &self.survey.definitions)
            {
                let domain = self.leaf(&loosened.constraint, item.start, owner);
                body = format!("{domain} /\\ ({body})");
                declarations += &loosened.declaration;
            } else {
                declarations += tokens.text(item.clone());
            }
            declarations += "; ";
        }
        let text = format!("let {{ {declarations}}} in ({body})");
        if tokens.find(items[0].clone(), "=").is_none() {
            return text;
        }
        self.where_defined(&format!("let {{ {declarations}}} in true"), text, items[0].start, owner)
    }

    /// Rewrites the parts of an expression that are constraints, if there are any.
    fn parts(
        &mut self,
        span: Span,
        parts: Vec<Span>,
        owner: Owner<'_>,
        depth: usize,
    ) -> Option<String> {
        self.parts_after("", span, parts, owner, depth)
    }

    /// Like [`Self::parts`], with a `prefix` before each.
    fn parts_after(
        &mut self,
        prefix: &str,
        span: Span,
        mut parts: Vec<Span>,
        owner: Owner<'_>,
        depth: usize,
    ) -> Option<String> {
        parts.retain(|part| !part.is_empty() && part.end <= span.end);
        if parts.is_empty() {
            return None;
        }
        let starts = iter::once(span.start).chain(parts.iter().map(|part| part.end));
        let ends = parts.iter().map(|part| part.start).chain([span.end]);
        let gaps: Vec<Span> = starts.zip(ends).map(|(start, end)| start..end).collect();
        if gaps.iter().any(|gap| self.escapes_guards(gap.clone(), owner)) {
            return None;
        }
        for gap in gaps {
            self.stray(gap);
        }
        let mut edits = Vec::new();
        for part in parts {
            let text = self.expression(part.clone(), owner, depth);
            edits.push((part, format!("({prefix}{text})")));
        }
        Some(self.tokens.edit(span, edits))
    }

    /// A `forall` over these generators, if it has any, of these elements.
    fn forall(
        &mut self,
        span: Span,
        generators: Span,
        elements: Vec<Span>,
        owner: Owner<'_>,
        depth: usize,
    ) -> Option<String> {
        let variables = loop_variables(self.tokens, generators.clone());
        let text = if let Owner::Parts { turn: outer } = owner
            && !variables.is_empty()
        {
            // The values are taken here, since the body may hide the loop variables.
            let turn = format!("'ferz turn {depth}'");
            let values = names::turn(outer, variables.iter().map(|&at| self.tokens.get(at)));
            let prefix = format!("let {{ string: {turn} = {values} }} in ");
            let owner = Owner::Parts { turn: Some(&turn) };
            self.parts_after(&prefix, span.clone(), elements.clone(), owner, depth)?
        } else {
            self.parts(span.clone(), elements.clone(), owner, depth)?
        };
        if !may_be_partial(self.tokens, generators.clone()) {
            return Some(text);
        }
        let defined =
            self.tokens.edit(span, elements.into_iter().map(|element| (element, "true".into())));
        Some(self.where_defined(&defined, text, generators.start, owner))
    }

    /// A call of a predicate that has rules in it.
    fn call(&mut self, head: usize, arguments: Span, owner: Owner<'_>) -> Option<String> {
        let (name, text) = (self.tokens.name(head), self.tokens.text(arguments.clone()));
        if self.escapes_guards(arguments.clone(), owner) {
            return None;
        }
        let call = match self.key(head, owner) {
            None => Twins::new(name, "", text).in_law,
            Some(caller) => {
                let calls = Twins::new(name, &format!("{caller}, 'ferz tried'"), text);
                self.where_defined(&format!("{} = 1", calls.defined), calls.in_rule, head, owner)
            }
        };
        self.stray(arguments);
        Some(call)
    }

    /// `text` has rules in it, and is false unless `defined` holds, as when an index is out of range. That
    /// condition is a leaf of the rule around them. Where it fails, the rules within say nothing.
    fn where_defined(
        &mut self,
        defined: &str,
        text: String,
        at: usize,
        owner: Owner<'_>,
    ) -> String {
        if let Owner::Law = owner {
            return text;
        }
        let leaf = self.found.leaves;
        self.found.definedness.insert(leaf, self.place(at));
        let otherwise = self.leaf("false", at, owner);
        if let Leaf::Erased = (self.forms)(leaf) {
            return text;
        }
        // Not `if`, whose branches take no free variable in MiniZinc 2.6.
        let partial =
            format!(r"('ferz is defined' -> ({text})) /\ ('ferz is defined' \/ {otherwise})");
        // What is always defined stays in the root context, which rigid leaves and recursion need.
        let body = match text.len() <= MAX_COPY {
            true => {
                format!("if 'ferz is true'('ferz is defined') then ({text}) else {partial} endif")
            }
            false => partial,
        };
        // A function with a free variable is first flattened in a positive context, and the condition reuses that.
        format!(
            "(let {{ var bool: 'ferz tried' :: promise_total; constraint 'ferz tried' -> ({defined}) }} in \
            let {{ var bool: 'ferz is defined' = ({defined}) }} in {body})"
        )
    }

    /// A leaf that starts at a position.
    fn leaf(&mut self, text: &str, at: usize, owner: Owner<'_>) -> String {
        let Some(key) = self.key(at, owner) else { return text.into() };
        let form = (self.forms)(self.found.leaves);
        self.found.leaves += 1;
        if self.survey.has_optionals {
            // MiniZinc 2.6 writes faulty FlatZinc where a guard implies an optional Boolean directly.
            return form.write(&format!("forall('ferz once' in 1..1)({text})"), &key);
        }
        form.write(text, &key)
    }
}

fn twin_heads(predicate: &Function<'_>) -> Twins {
    let parameters = predicate.tokens.text(predicate.parameters.clone().unwrap_or_default());
    Twins::new(predicate.name, &format!("string: {CALLER}, var bool: 'ferz fresh'"), parameters)
}

/// Whether an item of a `let` is a constraint.
fn is_constraint(tokens: &Tokens, item: &Span) -> bool {
    tokens.get(item.start) == "constraint"
}

/// Whether an item of a `let` declares a variable without a definition.
fn is_free_variable(tokens: &Tokens, item: &Span) -> bool {
    !is_constraint(tokens, item) && tokens.find(item.clone(), "=").is_none()
}
