//! Writes the MiniZinc constraints that label a model's variables and values with its own words.

use serde_json::Value;

/// The most dimensions whose index sets MiniZinc gives.
const MAX_DIMENSIONS: usize = 6;

/// The constraints for declarations that `--model-types-only` lists, and the declaration that
/// each part belongs to.
pub(super) fn write<'a>(
    declarations: impl Iterator<Item = (&'a String, &'a Value)>,
) -> (String, Vec<String>) {
    let mut writer = Writer { text: include_str!("labels.mzn").into(), parts: 0 };
    let mut owners = Vec::new();
    for (name, kind) in declarations {
        let (expr, label) = (format!("'{name}'"), identifier(name));
        let term = Term { expr, label, loops: Vec::new(), arrays: Vec::new() };
        writer.declaration(term, kind);
        owners.resize(writer.parts, name.clone());
    }
    (writer.text, owners)
}

struct Writer {
    text: String,
    parts: usize,
}

impl Writer {
    fn declaration(&mut self, mut term: Term, kind: &Value) {
        if let Some(dimensions) = kind["dims"].as_array() {
            term = term.element(dimensions);
        }
        match (&kind["field_types"], kind["type"].as_str()) {
            (Value::Array(fields), _) => {
                for (number, kind) in (1..).zip(fields) {
                    self.declaration(
                        term.field(&number.to_string(), &format!("\"{number}\"")),
                        kind,
                    );
                }
            }
            (Value::Object(fields), _) => {
                for (name, kind) in fields {
                    self.declaration(term.field(&format!("'{name}'"), &identifier(name)), kind);
                }
            }
            (_, Some(base @ ("int" | "bool"))) => {
                let (expr, loops) = (&term.expr, term.loops_after("ferz_never in 1..0"));
                let guard = format!("ferz_is_var([{expr} = {expr} | {loops}])");
                self.text += &format!("constraint if {guard} then true");
                self.variable(term, base, kind);
                self.text += " else true endif;\n";
            }
            _ => {}
        }
    }

    fn variable(&mut self, mut term: Term, base: &str, kind: &Value) {
        let (expr, enumeration) = (term.expr.clone(), kind["enum_type"].as_str());
        term.arrays.iter().for_each(|shape| self.require(shape));
        let is_optional = kind["optional"] == true;
        if is_optional {
            let occurs = format!("occurs({expr})");
            let label = format!(r#""occurs(" ++ {} ++ ")""#, term.label);
            self.part(&Term { expr: occurs.clone(), label, ..term.clone() }, "bool");
            term.expr = format!("deopt({expr})");
            let may_occur = format!("if is_fixed({occurs}) then fix({occurs}) else true endif");
            term.loops.push(format!("ferz_present in 1..1 where {may_occur}"));
        }
        if kind["set"] == true {
            let members = enumeration.map_or(format!("ub({})", term.expr), String::from);
            let words = line(
                &word("ferz_member", enumeration.is_some()),
                &format!("ferz_member in {members}"),
            );
            self.require(&term.for_all(&format!("ferz_name_set(0, 0, {}{words})", term.label)));
            self.part(&term.member(enumeration), "bool");
            return;
        }
        let part = self.part(&term, base);
        if let Some(values) = enumeration {
            let word = format!("ferz_name_value(ferz_value, {part}, showDzn(ferz_value))");
            self.require(&format!("forall(ferz_value in {values})({word})"));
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
            let index = format!("ferz_index{}", self.loops.len());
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

    /// Whether a set holds any one of its possible members.
    fn member(mut self, enumeration: Option<&str>) -> Self {
        let possible = format!("ferz_member in ub({})", self.expr);
        // MiniZinc 2.6 forgets that the bound of a set of enums holds enums.
        self.loops.push(match enumeration {
            Some(values) => format!("ferz_member in {values} where {possible}"),
            None => possible,
        });
        let member = word("ferz_member", enumeration.is_some());
        self.expr = format!("ferz_member in {}", self.expr);
        self.label = format!(r#""(" ++ {member} ++ " in " ++ {} ++ ")""#, self.label);
        self
    }

    fn for_all(&self, condition: &str) -> String {
        format!("forall({})({condition})", self.loops_after("ferz_once in 1..1"))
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
