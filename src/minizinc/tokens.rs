//! As much of MiniZinc's syntax as it takes to find declarations, constraints and their names:
//! a text's tokens without its comments, and the brackets that pair.

use std::ops::Range;

use super::lexer::{Kind, Lexer};

/// Positions of tokens.
pub(super) type Span = Range<usize>;

/// A token, with what is known of its surroundings.
struct Placed {
    kind: Kind,
    bytes: Range<usize>,
    line: usize,
    /// The position after this token and all that it opens.
    after: usize,
}

pub(super) struct Tokens {
    source: String,
    all: Vec<Placed>,
}

impl Tokens {
    pub fn new(source: String) -> Self {
        let mut all: Vec<Placed> = Vec::new();
        let mut open_brackets = Vec::new();
        let (mut line, mut counted) = (1, 0);
        for token in Lexer::new(&source).filter(|token| token.kind != Kind::Comment) {
            let bytes = token.start..token.start + token.text.len();
            line += source[counted..token.start].matches('\n').count();
            counted = token.start;
            let after = all.len() + 1;
            match token.text {
                "(" | "[" | "{" | "if" => open_brackets.push(all.len()),
                ")" | "]" | "}" | "endif" => {
                    if let Some(opening) = open_brackets.pop() {
                        all[opening].after = after;
                    }
                }
                _ => {}
            }
            all.push(Placed { kind: token.kind, bytes, line, after });
        }
        Self { source, all }
    }

    pub fn len(&self) -> usize {
        self.all.len()
    }

    /// A token, with `==` as `=`, and a Unicode connective, `∀` or `∈` in its ASCII form.
    pub fn get(&self, at: usize) -> &str {
        match self.all.get(at).map_or("", |token| &self.source[token.bytes.clone()]) {
            "==" => "=",
            "∧" => r"/\",
            "∨" => r"\/",
            "→" => "->",
            "←" => "<-",
            "↔" => "<->",
            "¬" => "not",
            "∈" => "in",
            "∀" => "forall",
            other => other,
        }
    }

    /// A token as a name, for which quotes make no difference.
    pub fn name(&self, at: usize) -> &str {
        self.get(at).trim_matches('\'')
    }

    pub fn is(&self, at: usize, kind: Kind) -> bool {
        self.all.get(at).is_some_and(|token| token.kind == kind)
    }

    pub fn line(&self, at: usize) -> usize {
        self.all.get(at).map_or(0, |token| token.line)
    }

    /// The character of its line at which a token starts, counted from 1.
    pub fn column(&self, at: usize) -> usize {
        let start = self.all.get(at).map_or(0, |token| token.bytes.start);
        self.source[..start].chars().rev().take_while(|&letter| letter != '\n').count() + 1
    }

    /// The position after a token and all that it opens.
    pub fn after(&self, at: usize) -> usize {
        self.all.get(at).map_or(at + 1, |token| token.after)
    }

    /// What the bracket at a position holds.
    pub fn inside(&self, at: usize) -> Span {
        at + 1..(self.after(at) - 1).max(at + 1)
    }

    pub fn text(&self, span: Span) -> &str {
        match self.all.get(span).unwrap_or_default() {
            [first, .., last] | [first @ last] => &self.source[first.bytes.start..last.bytes.end],
            [] => "",
        }
    }

    /// The positions in a span that no bracket in it holds.
    pub fn top(&self, span: Span) -> impl Iterator<Item = usize> + Clone + '_ {
        std::iter::successors(Some(span.start), |&at| Some(self.after(at)))
            .take_while(move |&at| at < span.end)
    }

    /// The position of the first such token in a span that no bracket in it holds.
    pub fn find(&self, span: Span, token: &str) -> Option<usize> {
        self.top(span).find(|&at| self.get(at) == token)
    }

    /// The parts between these tokens, outside all brackets.
    pub fn split(&self, span: Span, separators: &[&str]) -> Vec<Span> {
        self.cut(span.clone(), self.top(span).filter(|&at| separators.contains(&self.get(at))))
    }

    /// The parts between these positions.
    pub fn cut(&self, span: Span, cuts: impl Iterator<Item = usize>) -> Vec<Span> {
        let mut start = span.start;
        cuts.chain([span.end]).map(|end| std::mem::replace(&mut start, end + 1)..end).collect()
    }

    pub fn items(&self) -> Vec<Span> {
        let mut items = self.split(0..self.len(), &[";"]);
        items.retain(|item| !item.is_empty());
        items
    }

    /// The whole text, with more after the tokens before these positions, which are in order.
    pub fn insert(&self, additions: Vec<(usize, String)>) -> String {
        let (mut text, mut from) = (String::new(), 0);
        for (at, new) in additions {
            let end = self.all[at - 1].bytes.end;
            text.extend([&self.source[std::mem::replace(&mut from, end)..end], &new]);
        }
        text + &self.source[from..]
    }

    /// The text of a span, with other text for some spans in it, which are in order.
    pub fn edit(&self, span: Span, edits: impl IntoIterator<Item = (Span, String)>) -> String {
        let (mut text, mut from) = (String::new(), span.start);
        for (part, new) in edits {
            text.extend([
                self.text(std::mem::replace(&mut from, part.end)..part.start),
                " ",
                &new,
                " ",
            ]);
        }
        text + self.text(from..span.end)
    }
}

/// A string literal for any text.
pub(super) fn quoted(text: &str) -> String {
    let escaped = text.replace('\\', r"\\").replace('"', "\\\"");
    format!("\"{}\"", escaped.replace(char::is_control, " "))
}
