//! Reads a file item by item, resolving names, checking arguments and posting constraints as it goes.

use smallvec::SmallVec;

use super::annotation::{self, Annotation, RULE};
use super::builtins;
use super::call::{Call, Comparison, Kind, Mode};
use super::floats::Floats;
use super::lexer::{Cursor, Fault, Token, quote};
use super::names::Names;
use super::output::Output;
use super::pool::Pool;
use super::post::Poster;
use super::search::Search;
use super::second_value::SecondValue;
use super::value::Value;
use crate::decimal::Span;
use crate::runs::{self, Run, merged};
use crate::{Consistency, IntVar};

type Runs = Vec<Run>;

/// The values that a declaration allows.
enum Domain {
    Any,
    Whole(Runs),
    Floats(Span),
}

/// All that a file states but its solve item.
#[derive(Default)]
pub(super) struct Items {
    pub poster: Poster,
    pub floats: Floats,
    pub outputs: Vec<Output>,
    /// Each variable that is declared without a finite domain, and where.
    pub unbounded: Vec<(IntVar, usize)>,
    pub second_values: Vec<SecondValue>,
}

/// The solve item.
pub(super) struct SolveItem {
    /// The objective and then the goals of the annotations, each with whether larger is better.
    pub goals: Vec<(Value, bool)>,
    pub search: Search,
    pub at: usize,
}

struct Parser<'a> {
    cursor: Cursor<'a>,
    names: Names<'a>,
    pool: Pool,
    items: Items,
    /// Whether the file comes from ferz's library, and uses a Boolean as a number.
    restores_clauses: bool,
}

pub(super) fn parse(source: &str) -> Result<(Items, SolveItem), Fault> {
    let mut parser = Parser {
        cursor: Cursor::new(source),
        names: Names::new(source.len()),
        pool: Pool::default(),
        items: Items::default(),
        restores_clauses: false,
    };
    loop {
        match parser.cursor.text {
            "constraint" => parser.constraint()?,
            "var" if parser.cursor.is_at_leftover_set() => parser.cursor.skip_item(),
            "var" | "array" | "int" | "bool" | "set" | "float" => parser.declaration()?,
            "predicate" => parser.predicate()?,
            "test" => parser.test(),
            "solve" => return parser.solve(),
            _ => {
                let wanted = "a declaration, a constraint or the solve item";
                return Err(parser.cursor.unexpected(wanted));
            }
        }
        parser.cursor.expect(";")?;
    }
}

impl<'a> Parser<'a> {
    /// Passes a predicate's declaration. Only its uses matter.
    fn predicate(&mut self) -> Result<(), Fault> {
        let cursor = &mut self.cursor;
        cursor.advance();
        self.restores_clauses |= cursor.name()? == "ferz_bool2int";
        cursor.expect("(")?;
        while !matches!(cursor.text, "(" | ")" | ";" | "") && cursor.token != Token::Stray {
            cursor.advance();
        }
        cursor.expect(")")
    }

    /// Passes a test with its body, which MiniZinc 2.10 prints for a builtin that has only constants.
    fn test(&mut self) {
        while !matches!(self.cursor.text, ";" | "") {
            self.cursor.advance();
        }
    }

    /// A type's letter, as in a builtin's signature, and its domain if it states one.
    fn basic_type(&mut self, is_empty: bool) -> Result<(u8, Domain), Fault> {
        let is_var = self.cursor.eat("var");
        let (int, at) = (if is_var { b'i' } else { b'n' }, self.cursor.at);
        let float = if is_var { b'f' } else { b'r' };
        let letter = match self.cursor.text {
            "int" => int,
            "bool" if is_var => b'b',
            "bool" => b't',
            "float" => float,
            _ if self.cursor.is_at_floats() => {
                let least = self.cursor.float()?;
                self.cursor.expect("..")?;
                return Ok((float, Domain::Floats(Span(least, self.cursor.float()?))));
            }
            // MiniZinc 2.6 leaves an empty array of set variables as it is.
            "set" if is_var && !is_empty => {
                let message = "set variables are not supported in FlatZinc; \
                    `minizinc --solver ferz` turns them into Booleans";
                return Err(Fault::new(at, message));
            }
            "set" => {
                self.cursor.advance();
                self.cursor.expect("of")?;
                if !self.cursor.eat("int") {
                    self.domain()?;
                }
                return Ok((b's', Domain::Any));
            }
            _ => return Ok((int, Domain::Whole(self.domain()?))),
        };
        self.cursor.advance();
        Ok((letter, Domain::Any))
    }

    fn domain(&mut self) -> Result<Runs, Fault> {
        let at = self.cursor.at;
        let checked = |end: i64| match end.unsigned_abs() <= IntVar::LIMIT as u64 {
            true => Ok(end),
            false => Err(Fault::out_of_range(at, &format!("`{end}`"))),
        };
        let end = |cursor: &mut Cursor<'_>| match cursor.token {
            Token::Int => checked(cursor.int()?),
            _ => cursor.bound(),
        };
        match (self.cursor.token, self.cursor.text) {
            (_, "{") => {
                let runs = self.listed_set()?;
                runs.iter().try_for_each(|run| checked(run.0).and(checked(run.1)).map(drop))?;
                Ok(runs)
            }
            (Token::Int | Token::Infinity, _) => {
                let first = end(&mut self.cursor)?;
                self.cursor.expect("..")?;
                Ok(span(first, end(&mut self.cursor)?))
            }
            _ => Err(self.cursor.unexpected("a type")),
        }
    }

    fn range(&mut self) -> Result<Runs, Fault> {
        let first = self.cursor.bound()?;
        self.cursor.expect("..")?;
        Ok(span(first, self.cursor.bound()?))
    }

    fn listed_set(&mut self) -> Result<Runs, Fault> {
        self.cursor.expect("{")?;
        let mut runs = Runs::new();
        while self.cursor.has_item(runs.is_empty(), "}")? {
            runs.push(self.cursor.int().map(|member| (member, member))?);
        }
        Ok(merged(runs))
    }

    /// The length that `array [1..n] of` states.
    fn array_length(&mut self) -> Result<i64, Fault> {
        for text in ["array", "[", "1", ".."] {
            self.cursor.expect(text)?;
        }
        let length = self.cursor.int()?;
        self.cursor.expect("]")?;
        self.cursor.expect("of")?;
        Ok(length.max(0))
    }

    fn declaration(&mut self) -> Result<(), Fault> {
        let is_array = self.cursor.text == "array";
        let length = is_array.then(|| self.array_length()).transpose()?;
        let (letter, domain) = self.basic_type(length == Some(0))?;
        self.cursor.expect(":")?;
        let (at, name) = (self.cursor.at, self.cursor.name()?);
        let refuse = |why: &str| Err(Fault::new(at, format!("{} {why}", quote(name))));
        let annotations = annotation::parse_all(&mut self.cursor)?;

        let (runs, bounds) = match domain {
            Domain::Any => (None, None),
            Domain::Whole(runs) => (Some(runs), None),
            Domain::Floats(span) => (None, Some(span)),
        };
        let is_float = matches!(letter, b'f' | b'r');
        let value = if is_array || !matches!(letter, b'i' | b'b' | b'f') || self.cursor.text == "="
        {
            self.cursor.expect("=")?;
            self.expression()?
        } else if is_float {
            self.items.floats.variable(name, at)
        } else {
            self.variable(letter == b'b', runs.as_deref(), at)?
        };
        let letter = if is_array { letter.to_ascii_uppercase() } else { letter };
        if !builtins::fits(value, letter, &self.pool) {
            return refuse(&format!("must be {}", builtins::describe(letter)));
        }
        let given = self.pool.array(value).len();
        if let Some(length) = length.filter(|&length| length != given as i64) {
            return refuse(&format!("is declared with {length} elements, but has {given}"));
        }
        if matches!(name, "true" | "false") || !self.names.insert(name, value) {
            return refuse("is already defined");
        }
        if let Some(runs) = runs {
            self.confine(value, &runs);
        } else if is_float {
            self.items.floats.declare(name, self.pool.operands(&[value]), bounds, at);
        }
        if let Some(output) = Output::new(name, value, self.pool.array(value), &annotations, at)? {
            self.items.outputs.push(output);
        }
        Ok(())
    }

    /// A new variable, which is yet to be confined to its domain.
    fn variable(
        &mut self,
        is_bool: bool,
        domain: Option<&[Run]>,
        at: usize,
    ) -> Result<Value, Fault> {
        let model = &mut self.items.poster.model;
        let var = if is_bool { model.bool_var() } else { model.int_var(..) };
        model.validate([]).map_err(|error| Fault::new(at, error.to_string()))?;
        if is_bool {
            return Ok(Value::BoolVar(var.index() as u32));
        }
        let is_infinite = |&(first, last): &Run| first == i64::MIN || last == i64::MAX;
        if domain.is_none_or(|runs| runs.iter().any(is_infinite)) {
            model.unbounded.push(var.index());
            self.items.unbounded.push((var, at));
        }
        Ok(Value::IntVar(var.index() as u32))
    }

    /// Keeps a value, or each element of an array, within a declared domain.
    fn confine(&mut self, value: Value, domain: &[Run]) {
        let model = &mut self.items.poster.model;
        for item in self.pool.operands(&[value]) {
            match (item.var(), item.constant()) {
                (Some(index), _) => _ = model.restrict(model.var(index as usize), domain),
                (_, Some(constant)) if !runs::contains(domain, constant) => model.refute(),
                _ => {}
            }
        }
    }

    fn expression(&mut self) -> Result<Value, Fault> {
        if !self.cursor.eat("[") {
            return self.basic_expression();
        }
        let start = self.pool.values.len();
        while self.cursor.has_item(self.pool.values.len() == start, "]")? {
            let (at, item) = (self.cursor.at, self.basic_expression()?);
            if let Value::Array(..) = item {
                return Err(Fault::new(at, "an array cannot hold an array"));
            }
            self.pool.values.push(item);
        }
        Ok(Value::Array(start as u32, self.pool.values.len() as u32))
    }

    fn basic_expression(&mut self) -> Result<Value, Fault> {
        let mut runs = match (self.cursor.token, self.cursor.text) {
            (Token::Word, _) => return self.named(),
            (Token::Float, _) => return self.cursor.float().map(Value::Float),
            (Token::Int, _) => match self.cursor.int()? {
                first if self.cursor.eat("..") => span(first, self.cursor.bound()?),
                number => return Ok(Value::Int(number)),
            },
            (Token::Infinity, _) => self.range()?,
            (_, "{") => self.listed_set()?,
            (_, "[") => return Err(Fault::new(self.cursor.at, "arrays cannot be nested")),
            _ => return Err(self.cursor.unexpected("a name, a number or a set")),
        };
        // MiniZinc writes a set with an infinite end in pieces.
        while self.cursor.eat("union") {
            runs.extend(if self.cursor.text == "{" { self.listed_set()? } else { self.range()? });
        }
        Ok(self.pool.add_set(merged(runs)))
    }

    /// The value of a name, or of an element such as `x[2]`.
    fn named(&mut self) -> Result<Value, Fault> {
        let (at, name) = (self.cursor.at, self.cursor.advance());
        let value = self.look_up(name, at)?;
        if !self.cursor.eat("[") {
            return Ok(value);
        }
        let index = self.cursor.int()?;
        self.cursor.expect("]")?;
        self.element(name, value, index, at)
    }

    fn look_up(&self, name: &str, at: usize) -> Result<Value, Fault> {
        match name {
            "true" => Ok(Value::Bool(true)),
            "false" => Ok(Value::Bool(false)),
            _ => (self.names.get(name))
                .ok_or_else(|| Fault::new(at, format!("unknown name {}", quote(name)))),
        }
    }

    /// `name[index]`, where `name` stands for `array`.
    fn element(&self, name: &str, array: Value, index: i64, at: usize) -> Result<Value, Fault> {
        let position = usize::try_from(index.saturating_sub(1)).ok();
        let item = position.and_then(|position| self.pool.array(array).get(position).copied());
        item.ok_or_else(|| Fault::new(at, format!("{} has no element {index}", quote(name))))
    }

    /// The variables and constants that an argument of a search annotation lists.
    fn listed(&self, list: &Annotation<'_>, at: usize) -> Result<Vec<Value>, Fault> {
        let wrong = || Fault::new(at, "a search annotation takes an array of variables first");
        let value = |item: &Annotation<'_>| match *item {
            Annotation::Name(name, at) => self.look_up(name, at),
            Annotation::Element(name, at, index) => {
                self.element(name, self.look_up(name, at)?, index, at)
            }
            Annotation::Int(value) => Ok(Value::Int(value)),
            Annotation::Float(value) => Ok(Value::Float(value)),
            _ => Err(wrong()),
        };
        match *list {
            Annotation::Name(name, at) => match self.look_up(name, at)? {
                array @ Value::Array(..) => Ok(self.pool.array(array).to_vec()),
                _ => Err(wrong()),
            },
            Annotation::List(ref items) => items.iter().map(value).collect(),
            // MiniZinc 2.6 leaves the index sets on an array that does not count from 1.
            Annotation::Call(name, _, ref arguments) if name.starts_with("array") => {
                self.listed(arguments.last().ok_or_else(wrong)?, at)
            }
            _ => Err(wrong()),
        }
    }

    fn constraint(&mut self) -> Result<(), Fault> {
        self.cursor.advance();
        let (at, name) = (self.cursor.at, self.cursor.name()?);
        let (named_values, named_sets) = (self.pool.values.len(), self.pool.sets.len());
        let mut arguments = SmallVec::<[Value; 6]>::new();
        self.cursor.expect("(")?;
        while self.cursor.has_item(arguments.is_empty(), ")")? {
            arguments.push(self.expression()?);
        }
        if let ("ferz_second_value", &[value, domain]) = (name, &arguments[..]) {
            let domain = self.pool.set(domain).to_vec();
            self.items.second_values.push(SecondValue { value, domain, at });
            return annotation::parse_all(&mut self.cursor).map(drop);
        }
        let mut builtin = builtins::resolve(name, &arguments, &self.pool)
            .map_err(|message| Fault::new(at, message))?;
        let annotations = annotation::parse_all(&mut self.cursor)?;
        let consistency = annotations.iter().find_map(|annotation| match annotation {
            Annotation::Name("domain" | "domain_propagation", _) => Some(Consistency::Domain),
            Annotation::Name("bounds" | "bounds_propagation", _) => Some(Consistency::Bounds),
            Annotation::Name("value_propagation", _) => Some(Consistency::Value),
            _ => None,
        });
        let is_equation =
            builtin.kind == Kind::Linear(Comparison::Eq) && builtin.mode == Mode::Plain;
        let defines =
            if is_equation && arguments.len() == 3 { self.defined(&annotations) } else { None };
        if self.restores_clauses
            && (builtin.kind, builtin.mode) == (Kind::Clause, Mode::Plain)
            && let Some((negative, truth)) = self.split_defined(arguments[1], &annotations)
        {
            arguments[1] = negative;
            arguments.push(truth);
            builtin.mode = Mode::Reified;
        }
        let rule = annotations.iter().find_map(|annotation| match annotation {
            Annotation::Call(RULE, _, arguments) => match arguments[..] {
                [Annotation::Text(name)] => Some(name),
                _ => None,
            },
            _ => None,
        });
        let unquoted = |name: &str| {
            serde_json::from_str(name).unwrap_or_else(|_| name.trim_matches('"').into())
        };
        let call = Call {
            builtin,
            arguments: &arguments,
            consistency,
            defines,
            rule: rule.map(unquoted),
            at,
        };
        let Items { poster, floats, .. } = &mut self.items;
        match builtin.kind {
            Kind::Float(kind) => floats.add(kind, call, &self.pool, poster)?,
            _ => {
                poster.post(call, &self.pool).map_err(|error| Fault::new(at, error.to_string()))?
            }
        }
        // Nothing can name the arrays and sets that were written in the call.
        self.pool.values.truncate(named_values);
        self.pool.sets.truncate(named_sets);
        Ok(())
    }

    /// The variable that a constraint says that it defines.
    fn defined(&self, annotations: &[Annotation<'_>]) -> Option<Value> {
        annotations.iter().find_map(|annotation| match annotation {
            Annotation::Call("defines_var", _, arguments) => match arguments[..] {
                [Annotation::Name(name, _)] => {
                    self.names.get(name).filter(|value| value.var().is_some())
                }
                _ => None,
            },
            _ => None,
        })
    }

    /// Takes the Boolean that a clause defines out of its negative literals.
    ///
    /// Such a clause is a half reification, which MiniZinc before 2.8.4 also makes where both
    /// directions are needed. So it is read as a full one, and weakened again where that is safe.
    fn split_defined(
        &mut self,
        negative: Value,
        annotations: &[Annotation<'_>],
    ) -> Option<(Value, Value)> {
        let defined = self.defined(annotations)?.var()?;
        let mut others = self.pool.array(negative).to_vec();
        let truth = others.remove(others.iter().position(|item| item.var() == Some(defined))?);
        Some((self.pool.add_array(&others), truth))
    }

    fn solve(mut self) -> Result<(Items, SolveItem), Fault> {
        let at = self.cursor.at;
        self.cursor.advance();
        let annotations = annotation::parse_all(&mut self.cursor)?;
        let goal = self.cursor.text;
        let objective = match goal {
            "minimize" | "maximize" => {
                let maximizes = self.cursor.advance() == "maximize";
                let (at, value) = (self.cursor.at, self.basic_expression()?);
                if matches!(value, Value::Set(_) | Value::Array(..)) {
                    return Err(Fault::new(at, "the objective must be a number"));
                }
                Some((value, maximizes))
            }
            _ if self.cursor.eat("satisfy") => None,
            _ => {
                return Err(self.cursor.unexpected("`satisfy`, `minimize` or `maximize`"));
            }
        };
        self.cursor.expect(";")?;
        if self.cursor.token != Token::End {
            return Err(self.cursor.unexpected("nothing after the solve item"));
        }
        let mut search = Search::default();
        for annotation in &annotations {
            search.add(annotation, &|list, at| self.listed(list, at))?;
        }
        let goals = objective.into_iter().chain(std::mem::take(&mut search.goals)).collect();
        Ok((self.items, SolveItem { goals, search, at }))
    }
}

fn span(first: i64, last: i64) -> Runs {
    (first <= last).then_some((first, last)).into_iter().collect()
}
