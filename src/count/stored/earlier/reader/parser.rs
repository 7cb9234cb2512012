//! Reads a file item by item. A constraint that only states a domain or makes a view is taken into the variables.
//!
//! Types are not checked. Whatever the old reader would not have parsed gives `None`, or a numbering that matches nothing.

use std::collections::HashMap;
use std::rc::Rc;

use super::items::{Call, Comparison, Kind, Set, Value};
use super::variables::{INFINITY, Variables, hull};
use crate::flatzinc::annotation::{self, Annotation};
use crate::flatzinc::lexer::{Cursor, Token};

#[derive(Default)]
pub(super) struct File {
    pub variables: Variables,
    pub calls: Vec<Call>,
    /// The elements of all outputs, in order.
    pub shown: Vec<Value>,
    /// The variables that the search annotations branch on, in order.
    pub searched: Vec<Value>,
}

struct Parser<'a> {
    cursor: Cursor<'a>,
    names: HashMap<&'a str, Value>,
    file: File,
    /// Whether the file comes from the first release's library, and uses a Boolean as a number.
    restores_clauses: bool,
}

pub(super) fn parse(text: &str) -> Option<File> {
    let names = HashMap::from([("false", Value::Constant(0)), ("true", Value::Constant(1))]);
    let cursor = Cursor::new(text);
    let mut parser = Parser { cursor, names, file: File::default(), restores_clauses: false };
    while !parser.cursor.eat("solve") {
        if parser.cursor.eat("constraint") {
            parser.constraint()?;
        } else if parser.cursor.eat("predicate") {
            parser.restores_clauses |= parser.cursor.text == "ferz_bool2int";
            parser.pass_until(";")?;
        } else {
            parser.declaration()?;
        }
        parser.expect(";")?;
    }
    for annotation in &annotation::parse_all(&mut parser.cursor).ok()? {
        parser.search(annotation)?;
    }
    // An optimisation was never stored.
    parser.expect("satisfy")?;
    Some(parser.file)
}

impl Parser<'_> {
    fn expect(&mut self, text: &str) -> Option<()> {
        self.cursor.expect(text).ok()
    }

    fn pass_until(&mut self, text: &str) -> Option<()> {
        while self.cursor.text != text {
            if self.cursor.token == Token::End {
                return None;
            }
            self.cursor.advance();
        }
        Some(())
    }

    fn declaration(&mut self) -> Option<()> {
        if self.cursor.text == "array" {
            self.pass_until("of")?;
            self.cursor.advance();
        }
        self.cursor.eat("var");
        let is_bool = self.cursor.text == "bool";
        let mut domain = None;
        if !matches!(self.cursor.text, "int" | "bool" | "set") {
            domain = Some(Rc::new(Set { runs: self.runs()?, is_union: false }));
        }
        self.pass_until(":")?;
        self.cursor.advance();
        let name = self.cursor.name().ok()?;
        let annotations = annotation::parse_all(&mut self.cursor).ok()?;

        let is_defined = self.cursor.eat("=");
        let value = if is_defined { self.expression()? } else { self.file.variables.add() };
        if is_bool && !is_defined {
            self.file.variables.narrow(&value, (0, 1));
        }
        if let Some(domain) = domain {
            for element in value.elements() {
                self.file.variables.confine(element, &domain);
            }
        }
        let is_output = annotations.iter().any(|annotation| {
            matches!(
                annotation,
                Annotation::Name("output_var", _) | Annotation::Call("output_array", ..)
            )
        });
        if is_output {
            self.file.shown.extend_from_slice(value.elements());
        }
        self.names.insert(name, value);
        Some(())
    }

    /// A range, or a set that is listed.
    fn runs(&mut self) -> Option<Vec<(i64, i64)>> {
        if !self.cursor.eat("{") {
            let first = self.cursor.bound().ok()?;
            return self.range_from(first);
        }
        let mut runs = Vec::new();
        while self.cursor.has_item(runs.is_empty(), "}").ok()? {
            let member = self.cursor.int().ok()?;
            runs.push((member, member));
        }
        Some(joined(runs))
    }

    fn range_from(&mut self, first: i64) -> Option<Vec<(i64, i64)>> {
        self.expect("..")?;
        let last = self.cursor.bound().ok()?;
        Some(if first <= last { vec![(first, last)] } else { Vec::new() })
    }

    fn expression(&mut self) -> Option<Value> {
        if !self.cursor.eat("[") {
            return self.basic_expression();
        }
        let mut elements = Vec::new();
        while self.cursor.has_item(elements.is_empty(), "]").ok()? {
            elements.push(self.basic_expression()?);
        }
        Some(Value::Array(elements.into()))
    }

    fn basic_expression(&mut self) -> Option<Value> {
        let mut runs = match self.cursor.token {
            Token::Word => return self.named(),
            Token::Int => match self.cursor.int().ok()? {
                first if self.cursor.text == ".." => self.range_from(first)?,
                number => return Some(Value::Constant(number)),
            },
            _ => self.runs()?,
        };
        let is_union = self.cursor.text == "union";
        while self.cursor.eat("union") {
            runs.extend(self.runs()?);
        }
        Some(Value::Set(Rc::new(Set { runs: joined(runs), is_union })))
    }

    /// The value of a name, or of an element such as `x[2]`.
    fn named(&mut self) -> Option<Value> {
        let name = self.cursor.advance();
        if !self.cursor.eat("[") {
            return self.names.get(name).cloned();
        }
        let index = self.cursor.int().ok()?;
        self.expect("]")?;
        self.element(name, index)
    }

    fn element(&self, array: &str, index: i64) -> Option<Value> {
        let position = usize::try_from(index).ok()?.checked_sub(1)?;
        self.names.get(array)?.elements().get(position).cloned()
    }

    fn constraint(&mut self) -> Option<()> {
        let (name, mut arguments) = (self.cursor.advance(), Vec::new());
        self.expect("(")?;
        while self.cursor.has_item(arguments.is_empty(), ")").ok()? {
            arguments.push(self.expression()?);
        }
        let mut call = Call::new(name, arguments)?;
        let annotations = annotation::parse_all(&mut self.cursor).ok()?;
        // Such a clause was read as the reification of its other literals.
        if self.restores_clauses && call.kind == Kind::Clause && call.truth.is_none() {
            let negative = call.arguments[1].elements();
            if let Some(defined) = self.defined_variable(&annotations) {
                call.truth =
                    negative.iter().find(|literal| literal.variable() == Some(defined)).cloned();
            }
        }
        if call.truth.is_some() || !self.absorb(&call) {
            self.file.calls.push(call);
        }
        Some(())
    }

    fn defined_variable(&self, annotations: &[Annotation<'_>]) -> Option<usize> {
        annotations.iter().find_map(|annotation| match annotation {
            Annotation::Call("defines_var", _, arguments) => match arguments[..] {
                [Annotation::Name(name, _)] => self.names.get(name)?.variable(),
                _ => None,
            },
            _ => None,
        })
    }

    /// Takes a constraint into the variables, and says whether nothing of it is left.
    fn absorb(&mut self, call: &Call) -> bool {
        use Comparison::{Eq, Le, Lt, Ne};
        use Value::Constant;
        let variables = &mut self.file.variables;
        match (call.kind, &call.arguments[..]) {
            (Kind::Member, [x, Value::Set(set)]) if set.is_union && set.runs.len() > 1 => {
                variables.narrow(x, hull(set));
                false
            }
            (Kind::Member, [x, Value::Set(set)]) => {
                variables.confine(x, set);
                true
            }
            (Kind::Linear(order @ (Le | Lt)), [x, Constant(most)]) => {
                variables.narrow(x, (-INFINITY, i128::from(*most) - i128::from(order == Lt)));
                true
            }
            (Kind::Linear(order @ (Le | Lt)), [Constant(least), y]) => {
                variables.narrow(y, (i128::from(*least) + i128::from(order == Lt), INFINITY));
                true
            }
            (Kind::Boolean(Ne), [x, y]) => variables.merge(x, -1, y, 1),
            (Kind::Boolean(Eq) | Kind::Linear(Eq), [x, y]) => variables.merge(x, 1, y, 0),
            (Kind::Linear(Eq), [factors, operands, Constant(total)]) if *total != i64::MIN => {
                match (factors.elements(), operands.elements()) {
                    (&[Constant(a @ (-1 | 1)), Constant(b @ (-1 | 1))], [x, y]) => {
                        variables.merge(x, (-a * b) as i8, y, a * total)
                    }
                    _ => false,
                }
            }
            (Kind::Plus, [y, Constant(offset), x] | [Constant(offset), y, x]) => {
                variables.merge(x, 1, y, *offset)
            }
            _ => false,
        }
    }

    /// Notes the variables that an annotation of the solve item branches on.
    fn search(&mut self, annotation: &Annotation<'_>) -> Option<()> {
        let Annotation::Call(name, _, arguments) = annotation else { return Some(()) };
        match (*name, &arguments[..]) {
            ("seq_search" | "warm_start_array", [Annotation::List(steps)]) => {
                for step in steps {
                    self.search(step)?;
                }
            }
            ("int_search" | "bool_search", [list, ..]) => {
                let items = match list {
                    Annotation::List(items) => &items[..],
                    array => std::slice::from_ref(array),
                };
                for item in items {
                    let value = match *item {
                        Annotation::Name(name, _) => self.names.get(name)?.clone(),
                        Annotation::Element(name, _, index) => self.element(name, index)?,
                        _ => continue,
                    };
                    let variables =
                        value.elements().iter().filter(|value| value.variable().is_some());
                    self.file.searched.extend(variables.cloned());
                }
            }
            _ => {}
        }
        Some(())
    }
}

/// Sorts ranges, and joins those that touch.
fn joined(mut ranges: Vec<(i64, i64)>) -> Vec<(i64, i64)> {
    ranges.sort_unstable();
    let mut runs: Vec<(i64, i64)> = Vec::new();
    for (first, last) in ranges {
        match runs.last_mut() {
            Some((_, end)) if first <= end.saturating_add(1) => *end = last.max(*end),
            _ => runs.push((first, last)),
        }
    }
    runs
}
