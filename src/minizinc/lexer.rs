//! The tokens of MiniZinc's models and data.

use logos::Logos;

/// What a token is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Logos)]
#[logos(skip r"[\s\u{feff}\u{200b}]+")]
pub enum Kind {
    /// A keyword, a name with any quotes that it has, or a number without its sign.
    #[regex("[A-Za-z0-9_$]+|∀|∃")]
    #[regex("'[^'\n]*'")]
    #[regex(r"[0-9]+(\.[0-9]+)?([Ee][-+]?[0-9]+)?", priority = 10)]
    Word,
    /// A string with its quotes, and with any expressions that it holds in `\(…)`.
    #[token("\"")]
    Text,
    /// An operator, a bracket or any other character.
    #[regex(r"::|/\\|\\/|<?->|<-|<?\.\.<?|<>|[<>=!]=|\+\+|~([-+*/=]|!=)")]
    #[regex(r".", priority = 0)]
    Sign,
    /// A comment of either form.
    #[regex(r"%[^\n]*", allow_greedy = true)]
    // The stars that open a doc comment do not close it, so `/**/` is no whole comment.
    #[regex(r"/\*{1,3}")]
    Comment,
}

/// A token, with its place in the text.
#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    /// What it is.
    pub kind: Kind,
    /// The token as it is written.
    pub text: &'a str,
    /// The byte at which it starts.
    pub start: usize,
    /// This is false for a string, a quoted name or a comment that lacks its closing mark.
    pub is_closed: bool,
}

/// The tokens of a text, in order. Any text has tokens, since what is not MiniZinc is a [`Kind::Sign`].
#[derive(Clone)]
pub struct Lexer<'a> {
    /// It finds only the opening mark of a string or of a comment in `/* */`.
    openings: logos::Lexer<'a, Kind>,
}

/// Where a run of a string's characters ends.
#[derive(PartialEq)]
enum RunEnd {
    ClosingQuote,
    /// At a `\(`.
    Expression,
    /// At the end of the line, which leaves the string open.
    Line,
}

impl<'a> Lexer<'a> {
    /// Starts at the beginning of a text.
    pub fn new(source: &'a str) -> Self {
        Self { openings: Kind::lexer(source) }
    }

    /// Passes over the rest of the line.
    pub fn skip_line(&mut self) {
        let rest = self.openings.remainder();
        self.openings.bump(rest.find('\n').unwrap_or(rest.len()));
    }

    /// Passes the rest of a comment, and says whether it is closed.
    fn pass_comment(&mut self) -> bool {
        let rest = self.openings.remainder();
        let closing = rest.find("*/");
        self.openings.bump(closing.map_or(rest.len(), |at| at + "*/".len()));
        closing.is_some()
    }

    /// Passes the rest of a string, with its expressions and their own strings, and says whether it is closed.
    fn pass_string(&mut self) -> bool {
        // For each open `\(`, the number of brackets that are open within it.
        let mut depths: Vec<usize> = Vec::new();
        loop {
            match self.pass_characters() {
                RunEnd::ClosingQuote => {}
                RunEnd::Expression => depths.push(0),
                RunEnd::Line => return false,
            }
            // An expression goes on until a string starts in it, or the string around it resumes.
            loop {
                let Some(depth) = depths.last_mut() else { return true };
                if self.openings.next().is_none() {
                    return false;
                }
                match self.openings.slice() {
                    "\"" => break,
                    "(" => *depth += 1,
                    ")" if *depth > 0 => *depth -= 1,
                    ")" => {
                        depths.pop();
                        break;
                    }
                    opening if opening.starts_with("/*") => {
                        self.pass_comment();
                    }
                    _ => {}
                }
            }
        }
    }

    fn pass_characters(&mut self) -> RunEnd {
        let rest = self.openings.remainder();
        let mut is_escaped = false;
        for (at, byte) in rest.bytes().enumerate() {
            let (length, end) = match byte {
                b'"' if !is_escaped => (at + 1, RunEnd::ClosingQuote),
                b'(' if is_escaped => (at + 1, RunEnd::Expression),
                b'\n' => (at, RunEnd::Line),
                _ => {
                    is_escaped = !is_escaped && byte == b'\\';
                    continue;
                }
            };
            self.openings.bump(length);
            return end;
        }
        self.openings.bump(rest.len());
        RunEnd::Line
    }
}

impl<'a> Iterator for Lexer<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        let kind = self.openings.next()?.unwrap_or(Kind::Sign);
        let (start, opening) = (self.openings.span().start, self.openings.slice());
        let is_closed = match kind {
            Kind::Text => self.pass_string(),
            Kind::Comment if opening.starts_with('/') => self.pass_comment(),
            Kind::Sign => opening != "'",
            Kind::Word | Kind::Comment => true,
        };
        let text = &self.openings.source()[start..self.openings.span().end];
        Some(Token { kind, text, start, is_closed })
    }
}

#[cfg(test)]
mod tests {
    use super::{Kind, Lexer};

    fn words(source: &str) -> Vec<&str> {
        let tokens = Lexer::new(source).filter(|token| token.kind != Kind::Comment);
        tokens.map(|token| token.text).collect()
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
    }

    #[test]
    fn what_lacks_its_closing_mark_says_so() {
        for text in ["\"a", "\"a\n\"", r#""\("é"#, r#""\(1"#, "'a b", "/* a", "/**/"] {
            assert!(!Lexer::new(text).next().unwrap().is_closed, "{text}");
        }
        assert!(Lexer::new("\"a\" 'b' /* c */ % d").all(|token| token.is_closed));
    }

    #[test]
    fn operators_and_numbers_are_those_of_minizinc() {
        assert_eq!(words("∀(¬a∧b≠∞)"), ["∀", "(", "¬", "a", "∧", "b", "≠", "∞", ")"]);
        assert_eq!(words("0..<-1<-a"), ["0", "..<", "-", "1", "<-", "a"]);
        assert_eq!(
            words("1..2.5e-3++<><=0x1e-3"),
            ["1", "..", "2.5e-3", "++", "<>", "<=", "0x1e", "-", "3"]
        );
        assert_eq!(
            words("a<.b~!c~!=t.1.x"),
            ["a", "<", ".", "b", "~", "!", "c", "~!=", "t", ".", "1", ".", "x"]
        );
    }
}
