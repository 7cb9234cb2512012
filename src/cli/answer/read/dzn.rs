//! Assignments of literal values, as in a `.dzn` file, turned into MiniZinc's JSON.
//!
//! MiniZinc itself would take them for constraints, and refuse a value outside a domain.
//! A dimension whose indices are written out becomes an object with those keys.

use std::collections::{HashMap, HashSet};

use serde_json::{Map, Value, json};

use super::value::{BLANK, ELEMENTS, INDEX_SETS};
use crate::minizinc::{Kind, Lexer};
use crate::puzzle::{InputError, legible};

const MAX_DEPTH: usize = 32;
/// The most values that all of a text's `[<> | _i in 1..n]` may stand for.
const MAX_ABSENT: usize = 1 << 22;
const FORMS: &str = "an answer is assignments such as `x = [1, _, 3];`, or JSON without comments";

/// The one answer in a text, or none if it has only comments.
pub(in crate::cli) fn read(text: &str) -> Result<Vec<Value>, InputError> {
    let mut parser = Parser {
        source: text,
        lexer: Lexer::new(text),
        is_word: false,
        text: "",
        at: 0,
        depth: 0,
        locals: HashMap::new(),
        absent_count: 0,
    };
    parser.advance();
    let fields = parser
        .assignments()
        .map_err(|why| InputError::at(1 + text[..parser.at].matches('\n').count(), why))?;
    Ok(Vec::from_iter((!fields.is_empty()).then(|| fields.into())))
}

/// The constraint without which MiniZinc has two ways for each of some Booleans to be absent.
pub(in crate::cli) fn absent_is_false(array: &str) -> String {
    format!("forall(_b in {array})(deopt(_b) -> occurs(_b))")
}

/// An item of a list, after its index if that is written.
type Item = (Option<String>, Value);

struct Parser<'a> {
    source: &'a str,
    lexer: Lexer<'a>,
    /// Whether the token is a name, a number or a string.
    is_word: bool,
    /// Empty at the end.
    text: &'a str,
    at: usize,
    depth: usize,
    /// The assignment's local arrays of blanks, each with the indices that it has used.
    locals: HashMap<String, HashSet<String>>,
    absent_count: usize,
}

impl<'a> Parser<'a> {
    /// Moves on, and gives the token that it leaves. A number keeps its sign, and `#` also starts a comment.
    fn advance(&mut self) -> &'a str {
        let left = std::mem::take(&mut self.text);
        self.is_word = false;
        while let Some(mut token) = self.lexer.next() {
            if token.text == "#" {
                self.lexer.skip_line();
            } else if token.kind != Kind::Comment || !token.is_closed {
                self.at = token.start;
                let rest = &self.source[token.start + token.text.len()..];
                let is_before_digit = rest.starts_with(|next: char| next.is_ascii_digit());
                if matches!(token.text, "-" | "+") && is_before_digit {
                    token = self.lexer.next().unwrap_or(token);
                }
                self.text = &self.source[self.at..token.start + token.text.len()];
                self.is_word = matches!(token.kind, Kind::Word | Kind::Text) && token.is_closed;
                break;
            }
        }
        left
    }

    fn eat(&mut self, mark: &str) -> bool {
        let is_next = self.text == mark;
        if is_next {
            self.advance();
        }
        is_next
    }

    fn expect(&mut self, mark: &str) -> Result<(), String> {
        if self.eat(mark) { Ok(()) } else { Err(self.unexpected(&format!("`{mark}`"))) }
    }

    /// Passes each token of a text.
    fn expect_all(&mut self, text: &str) -> Result<(), String> {
        Lexer::new(text).try_for_each(|token| self.expect(token.text))
    }

    fn unexpected(&self, wanted: &str) -> String {
        match self.text {
            "" => format!("expected {wanted}, but the file ends"),
            text => format!("expected {wanted}, but found `{}`", legible(text)),
        }
    }

    fn word(&mut self, wanted: &str) -> Result<String, String> {
        if self.is_word { Ok(unquoted(self.advance())) } else { Err(self.unexpected(wanted)) }
    }

    fn assignments(&mut self) -> Result<Map<String, Value>, String> {
        let mut fields = Map::new();
        while !self.text.is_empty() {
            let name = self.word("a variable's name").map_err(|why| format!("{why}; {FORMS}"))?;
            if fields.contains_key(&name) {
                return Err(format!("`{name}` is given twice"));
            }
            self.expect("=").map_err(|why| format!("after `{name}`: {why}; {FORMS}"))?;
            self.locals.clear();
            let value = self.value().map_err(|why| format!("in `{name}`: {why}"))?;
            if !self.text.is_empty() {
                self.expect(";").map_err(|why| format!("after `{name}`: {why}"))?;
            }
            fields.insert(name, value);
        }
        Ok(fields)
    }

    /// What follows `let {` where `generate` declares its blanks.
    fn with_blanks(&mut self) -> Result<Value, String> {
        while !self.eat("}") {
            self.expect_all("array[1..")?;
            self.word("a number")?;
            self.expect_all("] of")?;
            let name = self.declaration()?;
            self.expect_all(":: promise_total;")?;
            if self.eat("constraint") {
                self.expect_all(&absent_is_false(&name))?;
                self.expect(";")?;
            }
            self.locals.insert(name, HashSet::new());
        }
        self.expect("in")?;
        self.value()
    }

    /// The name in a declaration such as `var opt int: name`.
    fn declaration(&mut self) -> Result<String, String> {
        self.expect("var")?;
        if self.eat("set") {
            self.expect("of")?;
        } else {
            self.eat("opt");
        }
        self.word("a type")?;
        if self.eat("..") {
            self.word("a number")?;
        }
        self.expect(":")?;
        self.word("a name")
    }

    /// What follows `let {` where a value is written as a variable.
    fn variable(&mut self) -> Result<Value, String> {
        let name = self.declaration()?;
        self.expect("=")?;
        let value = self.value()?;
        self.expect_all("} in")?;
        self.expect(&name)?;
        Ok(value)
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
            return self.array();
        } else if self.eat("let") {
            self.expect("{")?;
            return if self.text == "var" { self.variable() } else { self.with_blanks() };
        }
        let word = self.word("a value")?;
        if self.locals.contains_key(&word) {
            return self.blank(word);
        } else if !self.eat("(") {
            return Ok(word.into());
        }
        let mut arguments: Vec<_> = self.items(")")?.into_iter().map(|item| item.1).collect();
        let dimensions = word.strip_prefix("array").and_then(|rest| rest.strip_suffix('d'));
        if let Some(dimensions) = dimensions.and_then(|count| count.parse::<usize>().ok()) {
            return match arguments.pop() {
                Some(list @ Value::Array(_)) if arguments.is_empty() => Ok(list),
                Some(list @ Value::Array(_)) if arguments.len() == dimensions => {
                    Ok(Value::from_iter([(INDEX_SETS, arguments.into()), (ELEMENTS, list)]))
                }
                _ => {
                    Err(format!("`{word}` takes an index set for each dimension, and then a list"))
                }
            };
        }
        let words: Option<Vec<_>> = arguments.iter().map(Value::as_str).collect();
        let words = words.ok_or_else(|| format!("`{word}(…)` is not a literal value"))?;
        Ok(format!("{word}({})", words.join(",")).into())
    }

    /// The index that follows the name of a local array.
    fn blank(&mut self, array: String) -> Result<Value, String> {
        self.expect("[")?;
        let index = self.word("an index")?;
        self.expect("]")?;
        let used_twice = format!("`{array}[{index}]` stands for two values; give each its own");
        let is_new = self.locals.entry(array).or_default().insert(index);
        if is_new { Ok(BLANK.into()) } else { Err(used_twice) }
    }

    /// What follows `[`.
    fn array(&mut self) -> Result<Value, String> {
        if self.eat("|") {
            return self.table();
        } else if self.text != "<>" || self.lexer.clone().next().is_none_or(|next| next.text != "|")
        {
            return list(self.items("]")?);
        }
        self.expect_all("<> | _i in 1..")?;
        let count = self.word("a number")?.parse::<usize>().ok();
        let Some(count) = count.filter(|&count| count <= MAX_ABSENT - self.absent_count) else {
            return Err(format!("expected a number of absent values, up to {MAX_ABSENT} in all"));
        };
        self.absent_count += count;
        self.expect("]")?;
        Ok(vec![Value::Null; count].into())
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
                if !heading.is_empty() || !rows.is_empty() {
                    return Err("a row has no values; only the first may be a heading".into());
                }
                heading = indices;
                continue;
            };
            let index = first.0.take();
            let has_own_indices = items.iter().any(|(index, _)| index.is_some());
            if !heading.is_empty() && (has_own_indices || heading.len() != items.len()) {
                return Err("each row needs one plain value for each index of the heading".into());
            }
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

/// A name or a string without its quotes. MiniZinc's escapes are nearly all JSON's too.
fn unquoted(word: &str) -> String {
    match word.strip_prefix('"') {
        Some(rest) => serde_json::from_str(word).unwrap_or_else(|_| rest[..rest.len() - 1].into()),
        None => word.trim_matches('\'').into(),
    }
}
