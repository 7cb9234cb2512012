//! Which constraints without a name are split into *parts*: their conjuncts, and the turns of their loops.

use std::collections::{HashMap, HashSet};

use super::functions::{Callees, Function};
use super::names::MAX_PARTS;
use super::shape::{Shape, unbracketed};
use crate::minizinc::files::ModelFile;
use crate::minizinc::tokens::{Span, Tokens};

/// Past this depth all is one leaf.
pub(super) const MAX_DEPTH: usize = 200;

/// Where an expression is.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Site {
    /// The position of its file.
    pub file: usize,
    pub span: Span,
}

#[derive(Default)]
pub(super) struct Splitting<'a> {
    /// The predicates that are split as items are, each with its body.
    opened: HashMap<&'a str, Site>,
    /// The expressions that stay one rule, since the model does not flatten otherwise.
    whole: HashSet<Site>,
}

impl<'a> Splitting<'a> {
    /// Opens each predicate whose only call is a conjunct of an item, or of another such predicate. Its body is then
    /// just a piece of the model that stands elsewhere. Any other call says more than the lines that it leads to.
    pub fn new(files: &'a [ModelFile], callees: &Callees<'_>) -> Self {
        let mut mentions: HashMap<&str, usize> = HashMap::new();
        let (mut bodies, mut pending) = (HashMap::new(), Vec::new());
        for (file, ModelFile { tokens, .. }) in files.iter().enumerate() {
            for at in 0..tokens.len() {
                *mentions.entry(tokens.name(at)).or_default() += 1;
            }
            for item in tokens.items() {
                if tokens.get(item.start) == "constraint" {
                    pending.push(Site { file, span: item.start + 1..item.end });
                } else if let Some(function) = Function::of_item(tokens, item)
                    && function.is_predicate
                    && !function.promises_total
                    && !callees.named.contains(function.name)
                    && let Some(span) = function.body
                {
                    bodies.insert(function.name, Site { file, span });
                }
            }
        }
        bodies.retain(|name, _| mentions[name] == 2);
        let mut opened = HashMap::new();
        while let Some(Site { file, span }) = pending.pop() {
            let tokens = &files[file].tokens;
            let span = unbracketed(tokens, span);
            match Shape::of(tokens, span.clone(), callees) {
                Shape::Conjunction(conjuncts) => {
                    pending.extend(conjuncts.into_iter().map(|span| Site { file, span }));
                }
                Shape::Call { arguments } if !callees.may_choose(tokens, arguments.clone()) => {
                    if let Some((name, body)) = bodies.remove_entry(tokens.name(span.start)) {
                        pending.push(body.clone());
                        opened.insert(name, body);
                    }
                }
                _ => {}
            }
        }
        let mut splitting = Self { opened, whole: HashSet::new() };
        let has_parts =
            |body: &Site| splitting.has_parts(&files[body.file].tokens, body.clone(), callees, 0);
        let plain: Vec<Site> =
            splitting.opened.values().filter(|body| !has_parts(body)).cloned().collect();
        splitting.keep_whole(plain);
        splitting
    }

    pub fn opens_any(&self) -> bool {
        self.opened.keys().any(|name| self.opens(name))
    }

    pub fn opens(&self, predicate: &str) -> bool {
        self.opened.get(predicate).is_some_and(|body| !self.whole.contains(body))
    }

    /// Leaves a predicate's call as one part.
    pub fn close(&mut self, predicate: &str) {
        self.opened.remove(predicate);
    }

    /// Says whether any of these expressions was split until now.
    pub fn keep_whole(&mut self, sites: impl IntoIterator<Item = Site>) -> bool {
        let before = self.whole.len();
        self.whole.extend(sites);
        self.whole.len() > before
    }

    /// Whether an expression is to be split, because it requires a conjunction or a loop.
    pub fn has_parts(
        &self,
        tokens: &Tokens,
        site: Site,
        callees: &Callees<'_>,
        depth: usize,
    ) -> bool {
        if depth >= MAX_DEPTH || self.whole.contains(&site) {
            return false;
        }
        let has_parts = |span| self.has_parts(tokens, Site { span, ..site }, callees, depth + 1);
        match Shape::of(tokens, site.span.clone(), callees) {
            Shape::Conjunction(parts) | Shape::Forall { elements: parts, .. } => {
                (1..=MAX_PARTS).contains(&parts.len())
            }
            Shape::Conditional(parts) => parts.into_iter().any(has_parts),
            Shape::Let { items, body } => {
                items.iter().any(|item| tokens.get(item.start) == "constraint") || has_parts(body)
            }
            Shape::Call { .. } => self.opens(tokens.name(site.span.start)),
            Shape::Disjunction(_) | Shape::Named { .. } | Shape::Plain => false,
        }
    }
}
