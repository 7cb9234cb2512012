//! Writes the MiniZinc constraints that label a model's variables and values with its own words.

use serde_json::Value;

/// The most dimensions whose index sets MiniZinc gives.
pub(super) const MAX_DIMENSIONS: usize = 6;

/// A declaration that `--model-types-only` lists.
pub(super) struct Declaration<'a> {
    pub(super) name: &'a str,
    pub(super) kind: &'a Value,
    /// Whether its value is wanted, if it is a parameter.
    pub(super) with_value: bool,
}

/// The constraints for some declarations, and the declaration that each part belongs to.
pub(super) fn write(declarations: &[Declaration<'_>]) -> (String, Vec<String>) {
    let mut writer = Writer::default();
    let mut owners = Vec::new();
    for declaration in declarations {
        let (expr, label) = (format!("'{}'", declaration.name), identifier(declaration.name));
        let term = Term { expr, label, loops: Vec::new(), arrays: Vec::new() };
        writer.term(term, declaration.kind, declaration);
        owners.resize(writer.parts, declaration.name.to_owned());
    }
    // MiniZinc 2.6 cannot parse those functions.
    let inner = if writer.has_inner_arrays { include_str!("inner.mzn") } else { "" };
    ([include_str!("labels.mzn"), inner, &writer.text].concat(), owners)
}

#[derive(Default)]
struct Writer {
    text: String,
    parts: usize,
    has_inner_arrays: bool,
}

impl Writer {
    /// Labels all that is within a term of this `kind`.
    fn term(&mut self, mut term: Term, kind: &Value, whole: &Declaration<'_>) {
        if let Some(dimensions) = kind["dims"].as_array() {
            term = term.element(dimensions);
        }
        let is_array = |kind: &Value| kind["dims"].is_array();
        match (&kind["field_types"], kind["type"].as_str()) {
            (Value::Array(only), _) if is_array(kind) && only.len() == 1 && is_array(&only[0]) => {
                self.has_inner_arrays = true;
                self.term(term.inner_array(), &only[0], whole);
            }
            (Value::Array(fields), _) => {
                for (number, kind) in (1..).zip(fields) {
                    let field = term.field(&number.to_string(), &format!("\"{number}\""));
                    self.term(field, kind, whole);
                }
            }
            (Value::Object(fields), _) => {
                for (name, kind) in fields {
                    self.term(term.field(&format!("'{name}'"), &identifier(name)), kind, whole);
                }
            }
            (_, Some(base @ ("int" | "bool"))) => self.leaf(term, Some(base), kind, whole),
            (_, Some("float")) if kind["set"] != true => {
                self.leaf(term, Some("float"), kind, whole)
            }
            (_, Some("float" | "string")) if whole.with_value => self.leaf(term, None, kind, whole),
            _ => {}
        }
    }

    /// Labels a term without fields. `base` is its type, if ferz has variables of that type.
    fn leaf(&mut self, term: Term, base: Option<&str>, kind: &Value, whole: &Declaration<'_>) {
        let (expr, loops) = (&term.expr, term.loops_after("'ferz never' in 1..0"));
        self.text += &format!("constraint if 'ferz is var'([{expr} = {expr} | {loops}]) then true");
        if let Some(base) = base {
            self.variable(term.clone(), base, kind);
        }
        self.text += " else true";
        if whole.with_value {
            self.parameter(&term, kind["enum_type"].as_str().filter(|&name| name != whole.name));
        }
        self.text += " endif;\n";
    }

    fn parameter(&mut self, term: &Term, enumeration: Option<&str>) {
        let (Term { expr, label, .. }, part) = (term, self.parts);
        self.parts += 1;
        for shape in &term.arrays {
            self.require(shape);
        }
        let assignment = format!(r#"{label} ++ "\n" ++ showJSON({expr})"#);
        self.require(&term.for_all(&format!("ferz_name_parameter(0, {part}, {assignment})")));
        if let Some(values) = enumeration {
            self.enum_values(values, part);
        }
    }

    fn enum_values(&mut self, enumeration: &str, part: usize) {
        let word = format!("ferz_name_value('ferz value', {part}, showDzn('ferz value'))");
        self.require(&format!("forall('ferz value' in {enumeration})({word})"));
    }

    fn variable(&mut self, mut term: Term, base: &str, kind: &Value) {
        let (expr, enumeration) = (term.expr.clone(), kind["enum_type"].as_str());
        for shape in &term.arrays {
            self.require(shape);
        }
        let is_optional = kind["optional"] == true;
        if is_optional {
            let occurs = format!("occurs({expr})");
            let label = format!(r#""occurs(" ++ {} ++ ")""#, term.label);
            self.part(&Term { expr: occurs.clone(), label, ..term.clone() }, "bool");
            term.expr = format!("deopt({expr})");
            let may_occur = format!("if is_fixed({occurs}) then fix({occurs}) else true endif");
            term.loops.push(format!("'ferz present' in 1..1 where {may_occur}"));
        }
        if kind["set"] == true {
            let members = enumeration.map_or(format!("ub({})", term.expr), String::from);
            let words = line(
                &word("'ferz member'", enumeration.is_some()),
                &format!("'ferz member' in {members}"),
            );
            self.require(&term.for_all(&format!("ferz_name_set(0, 0, {}{words})", term.label)));
            self.part(&term.member(enumeration), "bool");
            return;
        }
        let part = self.part(&term, base);
        if let Some(values) = enumeration {
            self.enum_values(values, part);
        }
        if is_optional && base == "int" {
            // MiniZinc holds an absent value as 0.
            let absent = format!(r#"ferz_name_value(0, {part}, "<>")"#);
            let lacks_zero = match enumeration {
                Some(_) => "true".into(),
                None => term.for_all(&format!("not (0 in dom({expr}))")),
            };
            self.require(&format!("if {lacks_zero} then {absent} else true endif"));
        }
    }

    /// Labels the integers or Booleans of a term as a new part, and gives its number.
    fn part(&mut self, term: &Term, base: &str) -> usize {
        let (Term { expr, label, .. }, part) = (term, self.parts);
        self.parts += 1;
        self.require(&term.for_all(&format!("ferz_name_{base}({expr}, {part}, {label})")));
        if base == "bool" {
            self.require(&format!(r#"ferz_name_value(0, {part}, "false")"#));
            self.require(&format!(r#"ferz_name_value(1, {part}, "true")"#));
        }
        part
    }

    fn require(&mut self, conjunct: &str) {
        self.text += &format!("\n  /\\ {conjunct}");
    }
}

/// Something within a declaration, in pieces of MiniZinc.
#[derive(Clone)]
struct Term {
    expr: String,
    /// A string expression for the term as the user would write it.
    label: String,
    /// The generators of the indices that both use.
    loops: Vec<String>,
    /// A constraint that gives the indices of each array around it.
    arrays: Vec<String>,
}

impl Term {
    /// Any element of an array, each of whose dimensions is `int` or an enum.
    fn element(mut self, dimensions: &[Value]) -> Self {
        let count = dimensions.len();
        if count > MAX_DIMENSIONS {
            self.expr = format!("array1d({})", self.expr);
            self.label = format!(r#""array1d(" ++ {} ++ ")""#, self.label);
            return self.element(&["int".into()]);
        }
        let (mut indices, mut words) = (Vec::new(), Vec::new());
        let (whole, mut shape) = (self.clone(), self.label.clone());
        for (number, dimension) in (1..).zip(dimensions) {
            let index = format!("'ferz index {}'", self.loops.len());
            let which = if count == 1 { String::new() } else { format!("_{number}of{count}") };
            let generator = format!("{index} in index_set{which}({})", self.expr);
            let word = word(&index, dimension != "int");
            shape += &line(&word, &generator);
            self.loops.push(generator);
            words.push(word);
            indices.push(index);
        }
        self.arrays.push(whole.for_all(&format!("ferz_name_array(0, 0, {shape})")));
        self.expr += &format!("[{}]", indices.join(", "));
        self.label += &format!(r#" ++ "[" ++ {} ++ "]""#, words.join(r#" ++ "," ++ "#));
        self
    }

    fn field(&self, name: &str, label: &str) -> Self {
        let expr = format!("({}).{name}", self.expr);
        Self { expr, label: format!(r#"{} ++ "." ++ {label}"#, self.label), ..self.clone() }
    }

    /// The array that an array's element is, or holds as its only field.
    fn inner_array(self) -> Self {
        let label = format!("{} ++ 'ferz suffix'({})", self.label, self.expr);
        Self { expr: format!("'ferz inner'({})", self.expr), label, ..self }
    }

    /// Whether a set holds any one of its possible members.
    fn member(mut self, enumeration: Option<&str>) -> Self {
        let possible = format!("'ferz member' in ub({})", self.expr);
        // MiniZinc 2.6 forgets that the bound of a set of enums holds enums.
        self.loops.push(match enumeration {
            Some(values) => format!("'ferz member' in {values} where {possible}"),
            None => possible,
        });
        let member = word("'ferz member'", enumeration.is_some());
        self.expr = format!("'ferz member' in {}", self.expr);
        self.label = format!(r#""(" ++ {member} ++ " in " ++ {} ++ ")""#, self.label);
        self
    }

    fn for_all(&self, condition: &str) -> String {
        format!("forall({})({condition})", self.loops_after("'ferz once' in 1..1"))
    }

    fn loops_after(&self, first: &str) -> String {
        self.loops.iter().fold(first.into(), |loops, next| format!("{loops}, {next}"))
    }
}

/// A string expression for a value. MiniZinc 2.6 has `showDzn` for enums alone.
fn word(value: &str, is_enum: bool) -> String {
    format!("{}({value})", if is_enum { "showDzn" } else { "show" })
}

/// What appends a line to a string expression: each word that the generator gives, after a tab.
fn line(word: &str, generator: &str) -> String {
    format!(r#" ++ "\n" ++ concat(["\t" ++ {word} | {generator}])"#)
}

/// A string expression for a name, which is in quotes if it needs them.
fn identifier(name: &str) -> String {
    format!("showDznId(\"{}\")", name.replace('\\', r"\\").replace('"', r#"\""#))
}
