//! Rewrites a model so that each rule holds only under a guard.
//!
//! A name is followed down through what keeps a constraint a constraint: conjunctions, `forall`, `let`, conditions,
//! and predicates, which get twins that are told the name. A part with no further name in it is a *leaf*, and only
//! leaves are guarded. So where names nest, the innermost counts.
//!
//! Every identifier that is added has a space in it, so that it differs from the user's.

use std::iter;

use super::domains::loosen;
use super::functions::{Callees, Function, Twins, name_at};
use super::leaves::{Found, Leaf, SharedLet};
use crate::minizinc::definitions::{Definitions, gives_whole_value};
use crate::minizinc::files::ModelFile;
use crate::minizinc::lexer::Kind;
use crate::minizinc::tokens::{Span, Tokens, quoted};

/// Past this depth all is one leaf.
const MAX_DEPTH: usize = 200;

/// The most bytes of an expression that are written twice. Nested copies would otherwise grow exponentially.
const MAX_COPY: usize = 1 << 18;

/// Which constraints are rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scope {
    Named,
    /// Each other item too, called `FILE:LINE`.
    Items,
    /// Also the domain of each variable that has a definition.
    Domains,
}

/// The rule that an expression belongs to.
#[derive(Clone, Copy)]
enum Owner<'a> {
    Law,
    /// An expression for its name.
    Rule(&'a str),
}

/// What is known of the whole model before any file is rewritten.
pub(super) struct Survey<'a> {
    pub scope: Scope,
    pub callees: Callees<'a>,
    pub definitions: Definitions,
}

/// The rewriting of one file.
pub(super) struct Rewriter<'a, 'f> {
    survey: &'a Survey<'a>,
    forms: &'a dyn Fn(usize) -> Leaf<'a>,
    found: &'f mut Found,
    file: &'a ModelFile,
    tokens: &'a Tokens,
    /// The positions of the tokens that start a name, or a call that leads to one.
    names: Vec<usize>,
}

impl<'a, 'f> Rewriter<'a, 'f> {
    pub fn new(
        survey: &'a Survey<'a>,
        file: &'a ModelFile,
        forms: &'a dyn Fn(usize) -> Leaf<'a>,
        found: &'f mut Found,
    ) -> Self {
        let tokens = &file.tokens;
        let names =
            (0..tokens.len()).filter(|&at| survey.callees.leads_to_name(tokens, at)).collect();
        Self { survey, forms, found, file, tokens, names }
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
        let (tokens, Survey { scope, callees, definitions }) = (self.tokens, self.survey);
        let keyword = tokens.get(item.start);
        if keyword == "constraint" {
            let place = quoted(&self.place(item.start));
            let owner = if *scope == Scope::Named { Owner::Law } else { Owner::Rule(&place) };
            return self.constraint(item, owner, 0);
        }
        if let Some(stand_in) = self.file.includes.get(&item.start) {
            return format!("include {}", quoted(stand_in));
        }
        let has_twin = Function::of_item(tokens, item.clone())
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
            let leaf = self.leaf(&loosened.constraint, Owner::Rule(&name));
            return format!("{}; constraint {leaf}", loosened.declaration);
        }
        tokens.text(item).into()
    }

    /// The declarations of the [`Twins`] of one overload of a predicate that leads to names.
    /// Every overload needs them, so that MiniZinc chooses among the twins as it does among the originals.
    pub fn twins(&mut self, predicate: &Function<'_>) -> String {
        const CALLER: &str = "'ferz caller'";
        let first = self.found.leaves;
        let is_own = std::ptr::eq(predicate.tokens, self.tokens);
        let names: Vec<_> = predicate.typed_parameters().iter().map(|&(_, name)| name).collect();
        let mut body = |owner| match predicate.body.clone().filter(|_| is_own) {
            Some(body) => self.expression(body, owner, 0),
            None => self.leaf(&format!("'{}'({})", predicate.name, names.join(", ")), owner),
        };
        let (in_law, in_rule) = (body(Owner::Law), body(Owner::Rule(CALLER)));
        self.found.called.push(first..self.found.leaves);
        let parameters = predicate.tokens.text(predicate.parameters.clone().unwrap_or_default());
        let added = format!("string: {CALLER}, var bool: 'ferz fresh'");
        let heads = Twins::new(predicate.name, &added, parameters);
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

    /// Whether a rule's expression may require something of the whole model, whatever guard it is under.
    /// It must then be within one leaf, which is flattened by itself.
    fn escapes_guards(&self, span: Span, owner: Owner<'_>) -> bool {
        matches!(owner, Owner::Rule(_)) && self.survey.callees.has_promise(self.tokens, span)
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
        self.leaf(tokens.text(span), owner)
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

    /// An expression with names in it, unless they are where no constraint is.
    fn nested(&mut self, span: Span, owner: Owner<'_>, depth: usize) -> Option<String> {
        let tokens = self.tokens;
        // A `let` takes all that follows it.
        let top = tokens.top(span.clone()).take_while(|&at| tokens.get(at) != "let");
        let has = |sign: &str| top.clone().any(|at| tokens.get(at) == sign);
        let operands =
            |sign: &str| tokens.cut(span.clone(), top.clone().filter(|&at| tokens.get(at) == sign));
        // The connectives go from the loosest to the tightest.
        let mut parts = if has("<->") || has("->") && has("<-") {
            return None;
        } else if has("->") {
            operands("->").pop().into_iter().collect()
        } else if has("<-") {
            operands("<-").into_iter().take(1).collect()
        } else if has("xor") {
            return None;
        } else if has(r"\/") {
            operands(r"\/")
        } else if has(r"/\") {
            return self.parts(span.clone(), operands(r"/\"), owner, depth);
        } else if tokens.get(span.start) == "let" {
            return self.local(span, owner, depth);
        } else {
            return self.atom(span, owner, depth);
        };
        parts.retain(|part| self.has_name(part));
        self.parts(span, parts, owner, depth)
    }

    /// A `let` with names in it. It becomes one `let` for each constraint, free variable and run of definitions.
    fn local(&mut self, span: Span, owner: Owner<'_>, depth: usize) -> Option<String> {
        let (tokens, first) = (self.tokens, self.found.leaves);
        let mut items = tokens.split(tokens.inside(span.start + 1), &[";", ","]);
        items.retain(|item| !item.is_empty());
        let is_constraint = |item: &Span| tokens.get(item.start) == "constraint";
        let has =
            |item: &Span, token| !is_constraint(item) && tokens.find(item.clone(), token).is_some();
        if items.iter().any(|item| !is_constraint(item) && self.escapes_guards(item.clone(), owner))
        {
            return None;
        }
        let body = (tokens.after(span.start + 1) + 1).min(span.end)..span.end;
        let mut text = self.expression(body, owner, depth);
        for run in items.chunk_by(|one, next| has(one, "=") && has(next, "=")).rev() {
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
        let has_free_variable = items.iter().any(|item| has(item, "var") && !has(item, "="));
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
            if let Owner::Rule(_) = owner
                && gives_whole_value(tokens, item.clone())
                && let Some(loosened) = loosen(tokens, item.clone(), &self.survey.definitions)
            {
                body = format!("{} /\\ ({body})", self.leaf(&loosened.constraint, owner));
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
            edits.push((part.clone(), format!("({})", self.expression(part, owner, depth))));
        }
        Some(self.tokens.edit(span, edits))
    }

    /// An expression without operators, and its annotations.
    fn atom(&mut self, span: Span, owner: Owner<'_>, depth: usize) -> Option<String> {
        let tokens = self.tokens;
        let pieces = tokens.split(span.clone(), &["::"]);
        if !pieces.iter().all(|piece| is_atom(tokens, piece.clone())) {
            return None;
        }
        for annotation in &pieces[1..] {
            if let Some(name) = name_at(tokens, annotation.start - 1) {
                return Some(self.named(span.start..annotation.start - 1, name, depth));
            }
        }
        let atom = pieces[0].clone();
        let head = atom.start;
        let groups: Vec<usize> = tokens.top(atom.clone()).skip(1).collect();
        if groups.iter().any(|&group| tokens.get(group) != "(") {
            return None;
        }
        let groups: Vec<Span> = groups.into_iter().map(|group| tokens.inside(group)).collect();
        match (tokens.name(head), &groups[..]) {
            ("(", []) => self.parts(span, vec![tokens.inside(head)], owner, depth),
            ("if", []) => {
                let mut branches = tokens.split(tokens.inside(head), &["then", "elseif", "else"]);
                branches.retain(|part| matches!(tokens.get(part.start - 1), "then" | "else"));
                self.parts(span, branches, owner, depth)
            }
            (_, [] | [_]) if self.survey.callees.is_named_call(tokens, head) => {
                self.call(head, groups.first().cloned().unwrap_or_default(), owner)
            }
            ("forall", [generators, body]) => {
                self.forall(span, generators.clone(), vec![body.clone()], owner, depth)
            }
            ("forall", [array])
                if tokens.get(array.start) == "[" && tokens.after(array.start) == array.end =>
            {
                let list = tokens.inside(array.start);
                let bar = tokens.find(list.clone(), "|").unwrap_or(list.end);
                let mut elements = tokens.split(list.start..bar, &[","]);
                for element in &mut elements {
                    if let Some(colon) = tokens.find(element.clone(), ":") {
                        element.start = colon + 1;
                    }
                }
                self.forall(span, bar..list.end, elements, owner, depth)
            }
            // These stand for their last argument.
            ("assert" | "trace", [arguments]) => {
                let mut arguments = tokens.split(arguments.clone(), &[","]);
                arguments.retain(|argument| !argument.is_empty());
                let last = arguments.pop().filter(|last| self.has_name(last))?;
                self.parts(atom, vec![last], owner, depth)
            }
            _ => None,
        }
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
        let text = self.parts(span.clone(), elements.clone(), owner, depth)?;
        if generators.is_empty() {
            return Some(text);
        }
        let defined =
            self.tokens.edit(span, elements.into_iter().map(|element| (element, "true".into())));
        Some(self.where_defined(&defined, text, generators.start, owner))
    }

    /// A call of a predicate that has names in it.
    fn call(&mut self, head: usize, arguments: Span, owner: Owner<'_>) -> Option<String> {
        let (name, text) = (self.tokens.name(head), self.tokens.text(arguments.clone()));
        if self.escapes_guards(arguments.clone(), owner) {
            return None;
        }
        let call = match owner {
            Owner::Law => Twins::new(name, "", text).in_law,
            Owner::Rule(caller) => {
                let calls = Twins::new(name, &format!("{caller}, 'ferz tried'"), text);
                self.where_defined(&format!("{} = 1", calls.defined), calls.in_rule, head, owner)
            }
        };
        self.stray(arguments);
        Some(call)
    }

    /// `text` has names in it, and is false unless `defined` holds, as when an index is out of range. That
    /// condition is a leaf of the rule around those names. Where it fails, the rules within say nothing.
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
        let otherwise = self.leaf("false", owner);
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

    fn leaf(&mut self, text: &str, owner: Owner<'_>) -> String {
        let Owner::Rule(name) = owner else { return text.into() };
        let form = (self.forms)(self.found.leaves);
        self.found.leaves += 1;
        form.write(text, name)
    }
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
