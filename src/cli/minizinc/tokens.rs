//! As much of MiniZinc's syntax as it takes to find declarations, constraints and their names: tokens, and brackets that pair.

use std::ops::Range;

use logos::{Lexer, Logos};

#[derive(Clone, Copy, PartialEq, Logos)]
#[logos(skip r"[ \t\r\n\f]+")]
#[logos(skip(r"%[^\n]*", allow_greedy = true))]
// The stars that open a doc comment do not close it, so `/**/` is no whole comment.
#[logos(skip(r"/\*{1,3}", pass_comment))]
pub(super) enum Kind {
    #[regex("[A-Za-z0-9_$]+|∀|∃")]
    #[regex("'[^'\n]*'")]
    Word,
    /// A string. The lexer gives only its opening quote, and [`pass_string`] takes the rest.
    #[token("\"")]
    Text,
    #[regex(r"::|/\\|\\/|<?->|<-|<?\.\.<?")]
    Sign,
}

fn pass_comment(lexer: &mut Lexer<'_, Kind>) {
    let rest = lexer.remainder();
    lexer.bump(rest.find("*/").map_or(rest.len(), |at| at + "*/".len()));
}

/// Passes the rest of a string, with the expressions that it holds in `\(…)` and their own strings.
fn pass_string(lexer: &mut Lexer<'_, Kind>) {
    // For each open `\(`, the number of brackets that are open within it.
    let mut depths: Vec<usize> = Vec::new();
    loop {
        if pass_characters(lexer) {
            depths.push(0);
        }
        // An expression goes on until a string starts in it, or the string around it resumes.
        loop {
            let Some(depth) = depths.last_mut() else { return };
            let Some(_) = lexer.next() else { return };
            match lexer.slice() {
                "\"" => break,
                "(" => *depth += 1,
                ")" if *depth > 0 => *depth -= 1,
                ")" => {
                    depths.pop();
                    break;
                }
                _ => {}
            }
        }
    }
}

/// Passes a string's characters up to its closing quote, or up to a `\(`. Returns true for a `\(`.
fn pass_characters(lexer: &mut Lexer<'_, Kind>) -> bool {
    let rest = lexer.remainder();
    let mut is_escaped = false;
    for (at, byte) in rest.bytes().enumerate() {
        if matches!((is_escaped, byte), (false, b'"') | (true, b'(')) {
            lexer.bump(at + 1);
            return is_escaped;
        }
        is_escaped = !is_escaped && byte == b'\\';
    }
    lexer.bump(rest.len());
    false
}

/// Positions of tokens.
pub(super) type Span = Range<usize>;

struct Token {
    /// `None` for a character that stands by itself, such as a bracket or an operator.
    kind: Option<Kind>,
    bytes: Range<usize>,
    line: usize,
    /// The position after this token and all that it opens.
    after: usize,
}

pub(super) struct Tokens {
    source: String,
    all: Vec<Token>,
}

impl Tokens {
    pub fn new(source: String) -> Self {
        let mut all: Vec<Token> = Vec::new();
        let mut open_brackets = Vec::new();
        let (mut line, mut counted) = (1, 0);
        let mut lexer = Kind::lexer(&source);
        while let Some(kind) = lexer.next() {
            let start = lexer.span().start;
            if kind == Ok(Kind::Text) {
                pass_string(&mut lexer);
            }
            let bytes = start..source.len() - lexer.remainder().len();
            line += source[counted..start].matches('\n').count();
            counted = start;
            let after = all.len() + 1;
            match &source[bytes.clone()] {
                "(" | "[" | "{" | "if" => open_brackets.push(all.len()),
                ")" | "]" | "}" | "endif" => {
                    if let Some(opening) = open_brackets.pop() {
                        all[opening].after = after;
                    }
                }
                _ => {}
            }
            all.push(Token { kind: kind.ok(), bytes, line, after });
        }
        Self { source, all }
    }

    pub fn len(&self) -> usize {
        self.all.len()
    }

    /// A token, with a Unicode connective, `∀` or `∈` in its ASCII form.
    pub fn get(&self, at: usize) -> &str {
        match self.all.get(at).map_or("", |token| &self.source[token.bytes.clone()]) {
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
        self.all.get(at).is_some_and(|token| token.kind == Some(kind))
    }

    pub fn line(&self, at: usize) -> usize {
        self.all.get(at).map_or(0, |token| token.line)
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

#[cfg(test)]
mod tests {
    use super::Tokens;

    fn words(source: &str) -> Vec<String> {
        let tokens = Tokens::new(source.into());
        (0..tokens.len()).map(|at| tokens.get(at).into()).collect()
    }

    #[test]
    fn comments_end_where_minizinc_ends_them() {
        assert_eq!(words("a /**/ b; /* */ c"), ["a", "c"]);
        assert_eq!(words("a /***/ b */ c /****/ d /* % */ e % /*\n f"), ["a", "c", "d", "e", "f"]);
        assert_eq!(words("a /* b"), ["a"]);
    }

    #[test]
    fn a_string_is_one_token_whatever_it_holds() {
        for string in [
            r#""a\\""#,
            r#""a \"; \('b"c') d""#,
            r#""\(1 /* 5" ) */)""#,
            r#""\(f("\((1))", ")") % )"
            ) \(2)""#,
        ] {
            assert_eq!(words(&format!("x {string} y")), ["x", string, "y"]);
        }
        assert_eq!(words(r#"x "\("é"#), ["x", r#""\("é"#]);
    }

    #[test]
    fn operators_are_those_of_minizinc() {
        assert_eq!(words("∀(¬a∧b≠∞)"), ["forall", "(", "not", "a", r"/\", "b", "≠", "∞", ")"]);
        assert_eq!(words("0..<-1<-a"), ["0", "..<", "-", "1", "<-", "a"]);
    }
}
