//! Annotations, the only part of FlatZinc that nests.

use smallvec::SmallVec;

use super::lexer::{Cursor, Fault, Token};

/// The annotation that makes a constraint part of the rule that it names.
pub(crate) const RULE: &str = "ferz_rule";

const MAX_DEPTH: usize = 100;

/// Names come with the byte at which they stand.
#[derive(Clone)]
pub(crate) enum Annotation<'a> {
    Name(&'a str, usize),
    Call(&'a str, usize, Vec<Annotation<'a>>),
    /// `name[index]`.
    Element(&'a str, usize, i64),
    List(Vec<Annotation<'a>>),
    Int(i64),
    Float(f64),
    Range(i64, i64),
    /// With its quotes.
    Text(&'a str),
    /// A range of floats or a listed set, which nothing reads.
    Other,
}

/// The annotations that come next, each after its `::`.
pub(crate) fn parse_all<'a>(
    cursor: &mut Cursor<'a>,
) -> Result<SmallVec<[Annotation<'a>; 3]>, Fault> {
    let mut annotations = SmallVec::new();
    while cursor.eat("::") {
        annotations.push(parse(cursor, 0)?);
    }
    Ok(annotations)
}

fn parse<'a>(cursor: &mut Cursor<'a>, depth: usize) -> Result<Annotation<'a>, Fault> {
    let at = cursor.at;
    if depth > MAX_DEPTH {
        let message = format!("annotations are nested more than {MAX_DEPTH} deep");
        return Err(Fault::new(at, message));
    }
    let token = cursor.token;
    Ok(match token {
        Token::Word => match cursor.advance() {
            name if cursor.eat("(") => Annotation::Call(name, at, list(cursor, ")", depth)?),
            name if cursor.eat("[") => {
                let index = cursor.int()?;
                cursor.expect("]")?;
                Annotation::Element(name, at, index)
            }
            name => Annotation::Name(name, at),
        },
        Token::Int => match cursor.int()? {
            first if cursor.eat("..") => Annotation::Range(first, cursor.int()?),
            number => Annotation::Int(number),
        },
        Token::Text => Annotation::Text(cursor.advance()),
        Token::Float => match cursor.advance().parse() {
            _ if cursor.eat("..") => parse(cursor, depth + 1).map(|_| Annotation::Other)?,
            number => number.map_or(Annotation::Other, Annotation::Float),
        },
        _ if cursor.eat("[") => Annotation::List(list(cursor, "]", depth)?),
        _ if cursor.eat("{") => match list(cursor, "}", depth)?[..] {
            [] => Annotation::Range(1, 0),
            _ => Annotation::Other,
        },
        _ => return Err(cursor.unexpected("an annotation")),
    })
}

fn list<'a>(
    cursor: &mut Cursor<'a>,
    close: &str,
    depth: usize,
) -> Result<Vec<Annotation<'a>>, Fault> {
    let mut items = Vec::new();
    while cursor.has_item(items.is_empty(), close)? {
        items.push(parse(cursor, depth + 1)?);
    }
    Ok(items)
}
