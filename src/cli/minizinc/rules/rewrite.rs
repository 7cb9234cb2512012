//! Rewrites a model so that each rule holds only under a guard.
//!
//! A name is followed down through what keeps a constraint a constraint: conjunctions, `forall`, `let`, conditions,
//! and predicates, which get a twin that is told the name. A part with no further name in it is a *leaf*, and only
//! leaves are guarded. So where names nest, the innermost counts.

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

use super::files::ModelFile;
use crate::cli::minizinc::tokens::{Kind, Span, Tokens, quoted};

/// Past this depth all is one leaf.
const MAX_DEPTH: usize = 200;
/// Calls that stand for their last argument.
const WRAPPERS: [&str; 5] = [
    "assert",
    "trace",
    "redundant_constraint",
    "implied_constraint",
    "symmetry_breaking_constraint",
];

/// Which constraints are rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::cli) enum Scope {
    Named,
    /// Each other item too, called `FILE:LINE`.
    Items,
    /// Also the domain of each variable that has a definition.
    Domains,
}

/// What a leaf becomes.
#[derive(Clone, Copy)]
pub(super) enum Leaf<'a> {
    Guarded,
    Omitted,
    /// A call that lists its rule, for a leaf that cannot be guarded.
    Listed,
    /// Itself in the rule with this name, which is a string literal, and else nothing.
    Only(&'a str),
}

/// The rule that an expression belongs to.
#[derive(Clone, Copy)]
enum Owner<'a> {
    Law,
    /// An expression for its name.
    Rule(&'a str),
    /// In a predicate's twin: the caller's, which is a law if its name is empty.
    Caller,
}

const CALLER: &str = "ferz_caller";

/// What rewriting has met so far.
#[derive(Default)]
pub(super) struct Found {
    pub leaves: usize,
    /// Warnings about names that are on no constraint.
    pub strays: BTreeSet<String>,
    /// The leaves in predicates.
    called: Vec<Range<usize>>,
    /// Each `let` whose free variable may be in several rules: its place, its leaves, and whether
    /// it calls a predicate with more.
    lets: Vec<(String, Range<usize>, bool)>,
}

impl Found {
    /// The place of a `let` through whose variable this leaf may be tied to another.
    pub fn sharing(&self, leaf: usize) -> Option<&str> {
        let is_called = self.called.iter().any(|leaves| leaves.contains(&leaf));
        let found = self.lets.iter().find(|it| it.1.contains(&leaf) || it.2 && is_called);
        found.map(|it| &*it.0)
    }
}

pub(super) struct Rewriter<'a> {
    scope: Scope,
    /// The predicates that have names in them, or call one that has.
    predicates: HashSet<&'a str>,
    /// What `type` items define.
    synonyms: HashSet<&'a str>,
    forms: &'a dyn Fn(usize) -> Leaf<'a>,
    pub found: Found,
    file: &'a ModelFile,
    /// For each token of the file, how many before it are names or such predicates.
    names: Vec<usize>,
}

/// The position of a predicate's name, and its body.
fn definition(tokens: &Tokens, item: &Span) -> Option<(usize, Span)> {
    let head: Vec<&str> = item.clone().take(4).map(|at| tokens.get(at)).collect();
    let name = match head[..] {
        ["predicate", ..] => item.start + 1,
        ["function", "var", "bool", ":"] => item.start + 4,
        _ => return None,
    };
    Some((name, tokens.top(item.clone()).find(|&at| tokens.get(at) == "=")? + 1..item.end))
}

/// The expression of a name, if the annotation that follows the `::` at this position is one.
fn name_at(tokens: &Tokens, at: usize) -> Option<Span> {
    let is_call = matches!(
        tokens.get(at + 1),
        "mzn_expression_name" | "expression_name" | "mzn_constraint_name" | "constraint_name"
    );
    match tokens.get(at) {
        "::" if tokens.is(at + 1, Kind::Text) => Some(at + 1..at + 2),
        "::" if is_call && tokens.get(at + 2) == "(" => Some(at + 2..tokens.after(at + 2)),
        _ => None,
    }
}

fn bare(word: &str) -> &str {
    word.trim_matches('\'')
}

impl<'a> Rewriter<'a> {
    /// There is at least one file.
    pub fn new(files: &'a [ModelFile], scope: Scope, forms: &'a dyn Fn(usize) -> Leaf<'a>) -> Self {
        let definitions = |ModelFile { tokens, .. }: &'a ModelFile| {
            tokens
                .items()
                .into_iter()
                .filter_map(move |item| Some((tokens, definition(tokens, &item)?)))
        };
        let (mut rest, mut predicates) =
            (Vec::from_iter(files.iter().flat_map(definitions)), HashSet::new());
        loop {
            let has_name = |(tokens, (_, body)): &mut (&Tokens, (usize, Span))| {
                body.clone().any(|at| {
                    name_at(tokens, at).is_some() || predicates.contains(bare(tokens.get(at)))
                })
            };
            let found: Vec<_> = rest.extract_if(.., has_name).collect();
            if found.is_empty() {
                break;
            }
            predicates.extend(found.into_iter().map(|(tokens, (name, _))| bare(tokens.get(name))));
        }
        let synonyms = |ModelFile { tokens, .. }: &'a ModelFile| {
            let items = tokens.items().into_iter().filter(|item| tokens.get(item.start) == "type");
            items.map(|item| tokens.get(item.start + 1))
        };
        let synonyms = files.iter().flat_map(synonyms).collect();
        let (found, names) = Default::default();
        Self { scope, predicates, synonyms, forms, found, file: &files[0], names }
    }

    pub fn rewrite(&mut self, file: &'a ModelFile) -> String {
        let (tokens, mut count) = (&file.tokens, 0);
        let before = |at: usize| {
            let is_name =
                name_at(tokens, at).is_some() || self.predicates.contains(bare(tokens.get(at)));
            count += usize::from(is_name);
            count - usize::from(is_name)
        };
        (self.names, self.file) = ((0..=tokens.len()).map(before).collect(), file);
        // Each item keeps its line, for MiniZinc's messages.
        let (mut text, mut twins, mut line) = (String::new(), String::new(), 1);
        for item in tokens.items() {
            text.extend((line..tokens.line(item.start)).map(|_| '\n'));
            line = line.max(tokens.line(item.start));
            let place = quoted(&format!("{}:{}", file.name, tokens.line(item.start)));
            let twin = definition(tokens, &item)
                .filter(|it| self.predicates.contains(bare(tokens.get(it.0))));
            if let Some((name, body)) = twin {
                let head = self.twin(name, &format!("string: {CALLER}"));
                let first = self.found.leaves;
                twins +=
                    &format!("\npredicate {head} = {};", self.expression(body, Owner::Caller, 0));
                self.found.called.push(first..self.found.leaves);
            } else if !matches!(tokens.get(item.start), "constraint" | "output" | "solve") {
                self.stray(item.clone());
            }
            let new = match (tokens.get(item.start), file.includes.get(&item.start)) {
                ("constraint", _) if self.scope != Scope::Named => {
                    self.constraint(item, Owner::Rule(&place), 0)
                }
                ("constraint", _) => self.constraint(item, Owner::Law, 0),
                (_, Some(file)) => format!("include {}", quoted(file)),
                _ => match self.domain(&item).filter(|_| self.scope == Scope::Domains) {
                    Some(domain) => {
                        let name = quoted(&format!("the domain of {}", tokens.get(domain.end + 1)));
                        self.loosened(item, domain, Owner::Rule(&name))
                    }
                    None => tokens.text(item).into(),
                },
            };
            line += new.matches('\n').count();
            text.extend([&new, ";"]);
        }
        text + &twins
    }

    /// The call or the head of a predicate's twin, with one more argument.
    fn twin(&self, name: usize, first: &str) -> String {
        let tokens = &self.file.tokens;
        let rest =
            if tokens.get(name + 1) == "(" { tokens.text(tokens.inside(name + 1)) } else { "" };
        format!(
            "'ferz_ruled_{}'({first}{}{rest})",
            bare(tokens.get(name)),
            if rest.is_empty() { "" } else { ", " }
        )
    }

    fn has_name(&self, span: &Span) -> bool {
        span.start < span.end && self.names.get(span.start) != self.names.get(span.end)
    }

    /// The domain of a declaration, if it restricts a definition, as in `var 0..8: n = sum(x)`.
    fn domain(&self, item: &Span) -> Option<Span> {
        let tokens = &self.file.tokens;
        let top = tokens.top(item.clone());
        let colon = top.clone().find(|&at| tokens.get(at) == ":")?;
        let var = top.clone().take_while(|&at| at < colon).find(|&at| tokens.get(at) == "var")?;
        let first = (var + 1..colon).find(|&at| !matches!(tokens.get(at), "opt" | "set" | "of"))?;
        let is_type = |word: &str| {
            matches!(word, "int" | "bool" | "float" | "tuple" | "record")
                || word.starts_with('$')
                || self.synonyms.contains(word)
        };
        let is_defined = matches!(tokens.get(item.start), "var" | "array" | "list")
            && top.clone().any(|at| tokens.get(at) == "=")
            // Only the domain bounds an anonymous variable.
            && item.clone().all(|at| tokens.get(at) != "_");
        (is_defined && !is_type(tokens.get(first))).then_some(first..colon)
    }

    /// A declaration without its domain, and then that domain as a constraint.
    fn loosened(&mut self, item: Span, domain: Span, owner: Owner<'_>) -> String {
        let tokens = &self.file.tokens;
        let (kind, name) = (tokens.text(item.start..domain.end), tokens.get(domain.end + 1));
        let leaf = self.leaf(&format!("let {{ {kind}: ferz_defined = {name} }} in true"), owner);
        let wide = format!("enum_of({})", tokens.text(domain.clone()));
        format!("{}; constraint {leaf}", tokens.edit(item, [(domain, wide)]))
    }

    /// A constraint item, of the model or of a `let`.
    fn constraint(&mut self, item: Span, owner: Owner<'_>, depth: usize) -> String {
        let body = match name_at(&self.file.tokens, item.start + 1) {
            Some(name) => self.named(name.end..item.end, name, depth),
            None => self.expression(item.start + 1..item.end, owner, depth),
        };
        format!("constraint {body}")
    }

    fn named(&mut self, span: Span, name: Span, depth: usize) -> String {
        let (own, name) = (format!("ferz_rule_{depth}"), self.file.tokens.text(name));
        format!(
            "(let {{ string: {own} = {name} }} in ({}))",
            self.expression(span, Owner::Rule(&own), depth + 1)
        )
    }

    fn expression(&mut self, span: Span, owner: Owner<'_>, depth: usize) -> String {
        let has_name = self.has_name(&span);
        let nested =
            (has_name && depth < MAX_DEPTH).then(|| self.nested(span.clone(), owner, depth + 1));
        nested.flatten().unwrap_or_else(|| {
            if has_name {
                self.stray(span.clone());
            }
            self.leaf(self.file.tokens.text(span), owner)
        })
    }

    fn stray(&mut self, mut span: Span) {
        let Some(at) = span.find(|&at| self.has_name(&(at..at + 1))) else { return };
        let ModelFile { name, tokens, .. } = self.file;
        let before = tokens.get(at.saturating_sub(1));
        let tip = match tokens.get(at) == "::" && !matches!(before, ")" | "constraint") {
            true => r#"; to name a comparison, put it in brackets: `(x = y) :: "name"`"#,
            false => "",
        };
        self.found.strays.insert(format!(
            "{name}:{}: this name is on a part of a constraint that need not hold by itself, \
            so it makes no rule{tip}",
            tokens.line(at)
        ));
    }

    /// An expression with names in it, unless they are where no constraint is.
    fn nested(&mut self, span: Span, owner: Owner<'_>, depth: usize) -> Option<String> {
        let tokens = &self.file.tokens;
        // A `let` takes all that follows it.
        let top = tokens.top(span.clone()).take_while(|&at| tokens.get(at) != "let");
        let operands = |sign: &str| {
            let parts = tokens.cut(span.clone(), top.clone().filter(|&at| tokens.get(at) == sign));
            (parts.len() > 1).then_some(parts)
        };
        let parts = if operands("<->").is_some() {
            return None;
        } else if let Some(parts) = operands("->") {
            operands("<-").is_none().then_some(())?;
            parts.last().cloned().into_iter().filter(|part| self.has_name(part)).collect()
        } else if let Some(parts) = operands("<-") {
            parts.into_iter().take(1).filter(|part| self.has_name(part)).collect()
        } else if operands("xor").is_some() {
            return None;
        } else if let Some(parts) = operands(r"\/") {
            parts.into_iter().filter(|part| self.has_name(part)).collect()
        } else if let Some(parts) = operands(r"/\") {
            parts
        } else if tokens.get(span.start) == "let" {
            return self.local(span, owner, depth);
        } else {
            return self.atom(span, owner, depth);
        };
        self.parts(span, parts, owner, depth)
    }

    /// A `let` with names in it.
    fn local(&mut self, span: Span, owner: Owner<'_>, depth: usize) -> Option<String> {
        let (tokens, first) = (&self.file.tokens, self.found.leaves);
        let mut parts = tokens.split(tokens.inside(span.start + 1), &[";", ","]);
        let has = |item: &Span, word| tokens.top(item.clone()).any(|at| tokens.get(at) == word);
        let is_free = parts.iter().any(|item| has(item, "var") && !has(item, "="));
        parts.retain(|item| {
            tokens.get(item.start) == "constraint"
                || !matches!(owner, Owner::Law) && self.domain(item).is_some()
        });
        parts.push(tokens.after(span.start + 1) + 1..span.end);
        let text = self.parts(span.clone(), parts, owner, depth);
        let calls = span.clone().any(|at| self.predicates.contains(bare(tokens.get(at))));
        let repeats = |at| {
            tokens.get(at) == "forall" && self.has_name(&(at..tokens.after(tokens.after(at + 1))))
        };
        let leaves = first..self.found.leaves;
        if is_free && (leaves.len() > 1 || calls || span.clone().any(repeats)) {
            let place = format!("{}:{}", self.file.name, tokens.line(span.start));
            self.found.lets.push((place, leaves, calls));
        }
        text
    }

    /// Rewrites the parts of an expression that are constraints, if there are any.
    fn parts(
        &mut self,
        span: Span,
        mut parts: Vec<Span>,
        owner: Owner<'_>,
        depth: usize,
    ) -> Option<String> {
        let tokens = &self.file.tokens;
        parts.retain(|part| !part.is_empty() && part.end <= span.end);
        let mut from = span.start;
        parts.first()?;
        for part in parts.iter().chain([&(span.end..span.end)]) {
            self.stray(std::mem::replace(&mut from, part.end)..part.start);
        }
        let rewrite = |part: Span| {
            let new = match (tokens.get(part.start), self.domain(&part)) {
                ("constraint", _) => self.constraint(part.clone(), owner, depth),
                (_, Some(domain)) => {
                    self.stray(part.clone());
                    self.loosened(part.clone(), domain, owner)
                }
                _ => format!("({})", self.expression(part.clone(), owner, depth)),
            };
            (part, new)
        };
        Some(tokens.edit(span, parts.into_iter().map(rewrite)))
    }

    /// An expression without operators, and its annotations.
    fn atom(&mut self, span: Span, owner: Owner<'_>, depth: usize) -> Option<String> {
        let tokens = &self.file.tokens;
        let is_atom = |part: &Span| {
            let is_head = tokens.is(part.start, Kind::Word)
                || tokens.is(part.start, Kind::Text)
                || tokens.get(part.start) == "(";
            is_head
                && tokens.get(part.start) != "not"
                && tokens.top(part.clone()).skip(1).all(|at| matches!(tokens.get(at), "(" | "["))
        };
        let pieces = tokens.split(span.clone(), &["::"]);
        pieces.iter().all(is_atom).then_some(())?;
        let atom = pieces[0].clone();
        if let Some((piece, name)) =
            pieces[1..].iter().find_map(|it| Some((it, name_at(tokens, it.start - 1)?)))
        {
            return Some(self.named(span.start..piece.start - 1, name, depth));
        }
        let (head, groups) =
            (tokens.get(atom.start), Vec::from_iter(tokens.top(atom.clone()).skip(1)));
        let last = groups.last().map(|&group| tokens.inside(group));
        let parts = match (head, groups.len(), last) {
            ("(", 0, _) => vec![tokens.inside(atom.start)],
            ("if", 0, _) => {
                let parts = tokens.split(tokens.inside(atom.start), &["then", "elseif", "else"]);
                parts
                    .into_iter()
                    .filter(|it| matches!(tokens.get(it.start - 1), "then" | "else"))
                    .collect()
            }
            ("forall", 2, Some(body)) => vec![body],
            ("forall", 1, Some(array))
                if tokens.get(array.start) == "[" && tokens.after(array.start) == array.end =>
            {
                tokens.split(tokens.split(tokens.inside(array.start), &["|"]).remove(0), &[","])
            }
            (_, 0 | 1, _) if self.predicates.contains(bare(head)) => {
                self.stray(atom.start + 1..atom.end);
                let name = match owner {
                    Owner::Law => "\"\"",
                    Owner::Rule(name) => name,
                    Owner::Caller => CALLER,
                };
                return Some(self.twin(atom.start, name));
            }
            (_, 1, Some(arguments)) if WRAPPERS.contains(&head) => {
                let last = tokens.split(arguments, &[","]).pop().filter(|it| self.has_name(it))?;
                // Such a call would take its argument out of the root.
                return Some(match head {
                    "assert" | "trace" => self.parts(atom, vec![last], owner, depth)?,
                    _ => self.expression(last, owner, depth),
                });
            }
            _ => return None,
        };
        self.parts(span, parts, owner, depth)
    }

    fn leaf(&mut self, text: &str, owner: Owner<'_>) -> String {
        let name = match owner {
            Owner::Law => return text.into(),
            Owner::Rule(name) => name,
            Owner::Caller => CALLER,
        };
        self.found.leaves += 1;
        let ruled = match (self.forms)(self.found.leaves - 1) {
            // The `let` makes a guard also for a rule that always holds.
            Leaf::Guarded => format!(
                "(let {{ var int: ferz_on = ferz_guard({name}) }} in (ferz_on = 1 -> ({text})))"
            ),
            Leaf::Omitted => "true".into(),
            Leaf::Listed => format!("(ferz_apart({name}) = 1)"),
            Leaf::Only(rule) => format!("if {name} = {rule} then ({text}) else true endif"),
        };
        match owner {
            Owner::Caller => format!("if {CALLER} = \"\" then ({text}) else {ruled} endif"),
            _ => ruled,
        }
    }
}
