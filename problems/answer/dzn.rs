//! Assignments of literal values, as in a `.dzn` file, turned into MiniZinc's JSON.
//!
//! MiniZinc itself would take them for constraints, and refuse a value outside a domain.
//! A dimension whose indices are written out becomes an object with those keys.

use logos::Logos;
use serde_json::{Map, Value, json};

use super::super::input::InputError;
use super::super::picture::legible;

const MAX_DEPTH: usize = 32;
const FORMS: &str = "an answer is assignments such as `x = [1, _, 3];`, or JSON without comments";

#[derive(Clone, Copy, PartialEq, Logos)]
#[logos(skip r"[\s\u{feff}\u{200b}]+")]
#[logos(skip(r"[%#][^\n]*", allow_greedy = true))]
#[logos(skip r"/\*([^*]|\*+[^*/])*\*+/")]
enum Token {
    #[regex(r"[A-Za-z_][A-Za-z0-9_]*|'[^'\n]*'")]
    #[regex(r"[-+]?[0-9]+(\.[0-9]+)?")]
    #[regex(r#""[^"\n]*""#)]
    Word,
    #[regex(r"[:;,=|(){}\[\]∪]|\.\.|<>")]
    Mark,
}

/// The one answer in a text, or none if it has only comments.
pub(crate) fn read(text: &str) -> Result<Vec<Value>, InputError> {
    let mut parser = Parser { lexer: Token::lexer(text), token: None, text: "", at: 0, depth: 0 };
    parser.advance();
    let fields = parser
        .assignments()
        .map_err(|why| InputError::at(1 + text[..parser.at].matches('\n').count(), why))?;
    Ok(Vec::from_iter((!fields.is_empty()).then(|| fields.into())))
}

/// An item of a list, after its index if that is written.
type Item = (Option<String>, Value);

struct Parser<'a> {
    lexer: logos::Lexer<'a, Token>,
    token: Option<Token>,
    /// Empty at the end.
    text: &'a str,
    at: usize,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn advance(&mut self) -> &'a str {
        let left = self.text;
        (self.token, self.text, self.at) = match self.lexer.next() {
            Some(token) => (token.ok(), self.lexer.slice(), self.lexer.span().start),
            None => (None, "", self.at),
        };
        left
    }

    fn eat(&mut self, mark: &str) -> bool {
        (self.text == mark).then(|| self.advance()).is_some()
    }

    fn expect(&mut self, mark: &str) -> Result<(), String> {
        self.eat(mark).then_some(()).ok_or_else(|| self.unexpected(&format!("`{mark}`")))
    }

    fn unexpected(&self, wanted: &str) -> String {
        match self.text {
            "" => format!("expected {wanted}, but the file ends"),
            text => format!("expected {wanted}, but found `{}`", legible(text)),
        }
    }

    fn word(&mut self, wanted: &str) -> Result<String, String> {
        match self.token {
            Some(Token::Word) => Ok(self.advance().trim_matches(['\'', '"']).into()),
            _ => Err(self.unexpected(wanted)),
        }
    }

    fn assignments(&mut self) -> Result<Map<String, Value>, String> {
        let mut fields = Map::new();
        while !self.text.is_empty() {
            let name = self.word("a variable's name").map_err(|why| format!("{why}; {FORMS}"))?;
            if fields.contains_key(&name) {
                return Err(format!("`{name}` is given twice"));
            }
            self.expect("=").map_err(|why| format!("after `{name}`: {why}; {FORMS}"))?;
            let value = self.value().map_err(|why| format!("in `{name}`: {why}"))?;
            if !self.text.is_empty() {
                self.expect(";").map_err(|why| format!("after `{name}`: {why}"))?;
            }
            fields.insert(name, value);
        }
        Ok(fields)
    }

    fn value(&mut self) -> Result<Value, String> {
        if self.depth == MAX_DEPTH {
            return Err(format!("values are nested more than {MAX_DEPTH} deep"));
        }
        self.depth += 1;
        let mut value = self.term()?;
        while self.eat("union") || self.eat("∪") {
            let (Value::Array(more), Some(Value::Array(members))) =
                (members(self.term()?), value.get_mut("set"))
            else {
                return Err("`union` joins sets".into());
            };
            members.extend(more);
        }
        self.depth -= 1;
        Ok(value)
    }

    fn term(&mut self) -> Result<Value, String> {
        let first = self.atom()?;
        Ok(if self.eat("..") { json!({ "set": [[first, self.atom()?]] }) } else { first })
    }

    fn atom(&mut self) -> Result<Value, String> {
        if self.eat("<>") || self.eat("null") {
            return Ok(Value::Null);
        } else if self.eat("{") {
            return Ok(json!({ "set": list(self.items("}")?)? }));
        } else if self.eat("(") {
            return list(self.items(")")?);
        } else if self.eat("[") {
            return if self.eat("|") { self.table() } else { list(self.items("]")?) };
        }
        let word = self.word("a value")?;
        if !self.eat("(") {
            return Ok(word.into());
        }
        let mut arguments: Vec<_> = self.items(")")?.into_iter().map(|item| item.1).collect();
        let is_array = word.strip_prefix("array").and_then(|rest| rest.strip_suffix('d'));
        if is_array.is_some_and(|count| count.parse::<u8>().is_ok()) {
            return match arguments.pop() {
                Some(Value::Array(items)) if arguments.len() <= MAX_DEPTH => {
                    nest(&arguments, items)
                }
                _ => Err(format!("`{word}` takes index sets and then a list")),
            };
        }
        let words: Option<Vec<_>> = arguments.iter().map(Value::as_str).collect();
        let words = words.ok_or_else(|| format!("`{word}(…)` is not a literal value"))?;
        Ok(format!("{word}({})", words.join(",")).into())
    }

    /// The items up to the closing mark, which it passes.
    fn items(&mut self, close: &str) -> Result<Vec<Item>, String> {
        let (_, items) = self.row(close)?;
        Ok(items)
    }

    /// The same, and the indices that no value follows, as in a table's heading.
    fn row(&mut self, close: &str) -> Result<(Vec<String>, Vec<Item>), String> {
        let (mut indices, mut items) = (Vec::new(), Vec::new());
        while !self.eat(close) {
            let value = self.value()?;
            if let Some(index) = value.as_str().filter(|_| self.eat(":")) {
                indices.push(index.into());
                continue;
            }
            items.push((indices.pop(), value));
            if !indices.is_empty() || !self.eat(",") && self.text != close {
                return Err(self.unexpected(&format!("`,` or `{close}`")));
            }
        }
        match indices.is_empty() || items.is_empty() && close == "|" {
            true => Ok((indices, items)),
            false => Err("an index has no value".into()),
        }
    }

    /// What follows `[|`: rows, or tables of rows.
    fn table(&mut self) -> Result<Value, String> {
        if !self.eat("|") {
            return self.rows().and_then(|rows| self.expect("]").map(|()| rows));
        }
        let mut tables = Vec::new();
        while !self.eat("]") {
            tables.push(self.rows()?);
            self.eat(",");
            self.expect("|")?;
        }
        Ok(tables.into())
    }

    fn rows(&mut self) -> Result<Value, String> {
        let (mut heading, mut rows) = (Vec::new(), Vec::new());
        while !["]", ",", "|"].contains(&self.text) {
            let (indices, mut items) = self.row("|")?;
            let Some(first) = items.first_mut() else {
                heading = indices;
                continue;
            };
            let index = first.0.take();
            items.iter_mut().zip(&heading).for_each(|(item, index)| item.0 = Some(index.clone()));
            rows.push((index, list(items)?));
        }
        list(rows)
    }
}

fn members(mut set: Value) -> Value {
    set.get_mut("set").map(Value::take).unwrap_or_default()
}

/// An array, or an object if the first item has an index. A missing index follows the one before.
fn list(items: Vec<Item>) -> Result<Value, String> {
    if items.iter().all(|item| item.0.is_none()) {
        return Ok(items.into_iter().map(|item| item.1).collect());
    }
    let (mut fields, mut next) = (Map::new(), None::<i64>);
    for (index, value) in items {
        let index = index.or(next.map(|next| next.to_string())).ok_or("a value has no index")?;
        next = index.parse::<i64>().ok().and_then(|index| index.checked_add(1));
        if fields.insert(index.clone(), value).is_some() {
            return Err(format!("the index `{index}` is given twice"));
        }
    }
    Ok(fields.into())
}

/// The items of an `arrayNd`, by dimension. They stay flat if two of its sizes are given by name.
fn nest(sets: &[Value], mut items: Vec<Value>) -> Result<Value, String> {
    let range = |set: &Value| {
        let end = |at: usize| set["set"][0][at].as_str()?.parse::<i64>().ok();
        let (first, last) = (end(0)?, end(1)?);
        let size = (i128::from(last) - i128::from(first) + 1).max(0);
        Some((first, usize::try_from(size).unwrap_or(usize::MAX)))
    };
    let ranges: Vec<_> = sets.iter().map(range).collect();
    let known = ranges.iter().flatten().map(|range| range.1).fold(1, usize::saturating_mul);
    let (named, count) = (ranges.iter().filter(|range| range.is_none()).count(), items.len());
    let fits = if named == 0 { count == known } else { count.is_multiple_of(known) };
    if !fits && !sets.is_empty() {
        return Err(format!("the index sets do not fit a list of {count}"));
    } else if named > 1 || count == 0 || sets.is_empty() {
        return Ok(items.into());
    }
    for range in ranges.into_iter().rev() {
        let size = range.map_or(count / known, |range| range.1);
        let (groups, mut rest) = (items.len() / size, items.into_iter());
        let group = |_| {
            let mut first = range.map(|range| range.0.to_string());
            list(rest.by_ref().take(size).map(|item| (first.take(), item)).collect())
        };
        items = (0..groups).map(group).collect::<Result<_, _>>()?;
    }
    Ok(items.swap_remove(0))
}
