//! As much of MiniZinc's syntax as it takes to find declarations, constraints and their names: tokens, and brackets that pair.

use std::ops::Range;

use logos::{Lexer, Logos};

#[derive(Clone, Copy, PartialEq, Logos)]
#[logos(skip r"[ \t\r\n\f]+")]
#[logos(skip(r"%[^\n]*", allow_greedy = true))]
#[logos(skip r"/\*[^*]*\*+([^/*][^*]*\*+)*/")]
pub(super) enum Kind {
    #[regex(r"[A-Za-z0-9_$[^\x00-\x7f∧∨→←↔¬∈⊆⊇∪∩≠≤≥]]+")]
    #[regex("'[^'\n]*'")]
    Word,
    #[token("\"", text)]
    Text,
    #[regex(r"::|/\\|\\/|<?->|<-")]
    Sign,
}

/// Passes the rest of a string, with any expressions and strings inside it.
fn text(lexer: &mut Lexer<'_, Kind>) {
    // For each string around an open `\(`, the brackets that are open in it.
    let (mut open, mut in_string) = (Vec::new(), true);
    let mut bytes = lexer.remainder().bytes().enumerate();
    while let Some((at, byte)) = bytes.next() {
        match (byte, in_string, open.last_mut()) {
            (b'"', true, None) => return lexer.bump(at + 1),
            (b'"', ..) => in_string = !in_string,
            (b'\\', true, _) if bytes.next().is_some_and(|next| next.1 == b'(') => {
                open.push(0);
                in_string = false;
            }
            (b'(', false, Some(depth)) => *depth += 1,
            (b')', false, Some(0)) => in_string = open.pop().is_some(),
            (b')', false, Some(depth)) => *depth -= 1,
            _ => {}
        }
    }
    lexer.bump(lexer.remainder().len());
}

/// Positions of tokens.
pub(super) type Span = Range<usize>;

pub(super) struct Tokens {
    source: String,
    /// Each token's kind, bytes and line, and the position after it and all that it opens.
    all: Vec<(Option<Kind>, Range<usize>, usize, usize)>,
}

impl Tokens {
    pub fn new(source: String) -> Self {
        let (mut all, mut open, mut line, mut read) =
            (Vec::<(_, _, _, usize)>::new(), Vec::new(), 1, 0);
        for (kind, bytes) in Kind::lexer(&source).spanned() {
            line += source[std::mem::replace(&mut read, bytes.start)..read].matches('\n').count();
            all.push((kind.ok(), bytes.clone(), line, all.len() + 1));
            match &source[bytes] {
                "(" | "[" | "{" | "if" => open.push(all.len() - 1),
                ")" | "]" | "}" | "endif" => {
                    open.pop().into_iter().for_each(|at| all[at].3 = all.len())
                }
                _ => {}
            }
        }
        Self { source, all }
    }

    pub fn len(&self) -> usize {
        self.all.len()
    }

    /// A token, with a connective in its plain form.
    pub fn get(&self, at: usize) -> &str {
        match self.all.get(at).map_or("", |token| &self.source[token.1.clone()]) {
            "∧" => r"/\",
            "∨" => r"\/",
            "→" => "->",
            "←" => "<-",
            "↔" => "<->",
            other => other,
        }
    }

    pub fn is(&self, at: usize, kind: Kind) -> bool {
        self.all.get(at).is_some_and(|token| token.0 == Some(kind))
    }

    pub fn line(&self, at: usize) -> usize {
        self.all.get(at).map_or(0, |token| token.2)
    }

    /// The position after a token and all that it opens.
    pub fn after(&self, at: usize) -> usize {
        self.all.get(at).map_or(at + 1, |token| token.3)
    }

    /// What the bracket at a position holds.
    pub fn inside(&self, at: usize) -> Span {
        at + 1..(self.after(at) - 1).max(at + 1)
    }

    pub fn text(&self, span: Span) -> &str {
        match self.all.get(span).unwrap_or_default() {
            [first, .., last] | [first @ last] => &self.source[first.1.start..last.1.end],
            [] => "",
        }
    }

    /// The positions in a span that no bracket in it holds.
    pub fn top(&self, span: Span) -> impl Iterator<Item = usize> + Clone + '_ {
        std::iter::successors(Some(span.start), |&at| Some(self.after(at)))
            .take_while(move |&at| at < span.end)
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
            let end = self.all[at - 1].1.end;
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
