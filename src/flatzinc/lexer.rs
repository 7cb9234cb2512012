//! FlatZinc's tokens, a cursor that looks one ahead, and errors at a place in the text.

use logos::Logos;

/// The most characters of the source that a message quotes.
const QUOTED: usize = 60;

/// An error at a byte of the source. Lines are counted only when one is reported.
pub(crate) struct Fault {
    pub at: usize,
    pub message: String,
    /// The user's variable that it is about, if its declaration is the place to show.
    pub name: Option<String>,
}

impl Fault {
    pub fn new(at: usize, message: impl Into<String>) -> Self {
        Self { at, message: message.into(), name: None }
    }

    pub fn out_of_range(at: usize, what: &str) -> Self {
        Self::new(at, format!("{what} is out of range: variables hold values from -2^60 to 2^60"))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Logos)]
#[logos(skip r"[ \t\r\n\f\u{a0}\u{feff}]+")]
#[logos(skip(r"%[^\r\n]*", allow_greedy = true))]
pub(crate) enum Token {
    /// A name or a keyword.
    #[regex("[A-Za-z_][A-Za-z0-9_]*")]
    Word,
    #[regex("-?([0-9]+|0x[0-9A-Fa-f]+|0o[0-7]+)")]
    Int,
    /// Without a sign, `infinity` is a word, which a file may define.
    #[regex("[-+]infinity")]
    Infinity,
    #[regex(r"-?[0-9]+(\.[0-9]+([Ee][-+]?[0-9]+)?|[Ee][-+]?[0-9]+)")]
    Float,
    #[regex(r#""([^"\n\\]|\\[^\n])*""#)]
    Text,
    #[regex(r"[:;,=(){}\[\]]|::|\.\.")]
    Mark,
    Stray,
    End,
}

pub(crate) struct Cursor<'a> {
    lexer: logos::Lexer<'a, Token>,
    pub token: Token,
    pub text: &'a str,
    /// The byte at which the token starts; at the end, where the last one started.
    pub at: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(source: &'a str) -> Self {
        let mut cursor = Self { lexer: Token::lexer(source), token: Token::End, text: "", at: 0 };
        cursor.advance();
        cursor
    }

    /// Moves on, and gives the text of the token that it leaves.
    pub fn advance(&mut self) -> &'a str {
        let left = self.text;
        (self.token, self.text, self.at) = match self.lexer.next() {
            Some(token) => {
                (token.unwrap_or(Token::Stray), self.lexer.slice(), self.lexer.span().start)
            }
            None => (Token::End, "", self.at),
        };
        left
    }

    /// Whether this `var` starts a set that MiniZinc has replaced with Booleans, and yet declares.
    /// It does so for a set that a definition puts into a record, a tuple or an inner array.
    pub fn is_at_leftover_set(&self) -> bool {
        let rest = self.lexer.remainder().strip_prefix(" set of ");
        let item = rest.and_then(|rest| rest.split_once(';'));
        item.is_some_and(|(item, _)| item.trim_end().ends_with("::var_is_introduced"))
    }

    /// Moves on to the end of the item.
    pub fn skip_item(&mut self) {
        while !matches!(self.text, ";" | "") {
            self.advance();
        }
    }

    /// Passes a keyword or a mark, if it is next.
    #[inline]
    pub fn eat(&mut self, text: &str) -> bool {
        let is_next = self.text == text;
        if is_next {
            self.advance();
        }
        is_next
    }

    #[inline]
    pub fn expect(&mut self, text: &str) -> Result<(), Fault> {
        match self.eat(text) {
            true => Ok(()),
            false => Err(self.unexpected(&format!("`{text}`"))),
        }
    }

    /// Whether a list goes on. It passes the comma before an item, or else the closing mark.
    #[inline]
    pub fn has_item(&mut self, is_first: bool, close: &str) -> Result<bool, Fault> {
        if !is_first && !self.eat(",") && self.text != close {
            return Err(self.unexpected(&format!("`,` or `{close}`")));
        }
        Ok(!self.eat(close))
    }

    pub fn name(&mut self) -> Result<&'a str, Fault> {
        match self.token {
            Token::Word => Ok(self.advance()),
            _ => Err(self.unexpected("a name")),
        }
    }

    pub fn int(&mut self) -> Result<i64, Fault> {
        if self.token != Token::Int {
            return Err(self.unexpected("an integer"));
        }
        let text = self.text;
        let value = if text.contains('x') {
            i64::from_str_radix(&text.replace("0x", ""), 16)
        } else if text.contains('o') {
            i64::from_str_radix(&text.replace("0o", ""), 8)
        } else {
            text.parse()
        };
        let value = value.map_err(|_| Fault::out_of_range(self.at, &quote(text)))?;
        self.advance();
        Ok(value)
    }

    /// An end of a range. An infinite one is the least or the greatest `i64`.
    pub fn bound(&mut self) -> Result<i64, Fault> {
        if self.token != Token::Infinity && self.text != "infinity" {
            return self.int();
        }
        Ok(if self.advance().starts_with('-') { i64::MIN } else { i64::MAX })
    }

    /// A float, or an integer or an infinity that stands for one.
    pub fn float(&mut self) -> Result<f64, Fault> {
        let is_number = matches!(self.token, Token::Float | Token::Int | Token::Infinity)
            || self.text == "infinity";
        let float = self
            .text
            .parse()
            .ok()
            .filter(|_| is_number)
            .ok_or_else(|| self.unexpected("a float"))?;
        self.advance();
        Ok(float)
    }

    /// Whether a range of floats comes next.
    pub fn is_at_floats(&self) -> bool {
        let mut rest = self.lexer.clone().skip(1);
        self.token == Token::Float
            || self.token == Token::Infinity && rest.next() == Some(Ok(Token::Float))
    }

    #[cold]
    pub fn unexpected(&self, wanted: &str) -> Fault {
        let found = match self.token {
            Token::End => "the end of the file".into(),
            _ => quote(self.text),
        };
        let message = format!("syntax error: expected {wanted}, but found {found}");
        Fault::new(self.at, message)
    }
}

/// Source text as a message shows it: short, and with invisible characters spelt out.
pub(super) fn quote(text: &str) -> String {
    let start: String = text.chars().take(QUOTED).collect();
    let more = if start.len() < text.len() { "…" } else { "" };
    format!("`{}{more}`", start.escape_debug())
}
