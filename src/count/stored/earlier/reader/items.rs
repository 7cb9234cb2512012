//! What the old reader kept of a file's items.

use std::rc::Rc;

/// What an argument or a name stands for. A Boolean is 0 or 1.
#[derive(Clone)]
pub(super) enum Value {
    Constant(i64),
    /// The position of a variable's declaration.
    Variable(usize),
    Set(Rc<Set>),
    Array(Rc<[Value]>),
}

pub(super) struct Set {
    /// Ascending ranges, with gaps between them.
    pub runs: Vec<(i64, i64)>,
    /// Whether the file writes it with `union`.
    pub is_union: bool,
}

impl Value {
    pub fn constant(&self) -> Option<i64> {
        if let Self::Constant(constant) = *self { Some(constant) } else { None }
    }

    pub fn variable(&self) -> Option<usize> {
        if let Self::Variable(variable) = *self { Some(variable) } else { None }
    }

    /// The elements of an array, or else the value itself.
    pub fn elements(&self) -> &[Value] {
        if let Self::Array(elements) = self { elements } else { std::slice::from_ref(self) }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Comparison {
    Eq,
    Ne,
    Le,
    Lt,
    Ge,
    Gt,
}

/// The kinds of constraint that the numbering tells apart.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// A comparison of two integers, or of a weighted sum and an integer.
    Linear(Comparison),
    /// A comparison of two Booleans.
    Boolean(Comparison),
    And,
    Or,
    Clause,
    Xor,
    Member,
    Plus,
    Times,
    Div,
    Mod,
    Pow,
    Abs,
    Min,
    Max,
    Element,
    Table,
    Regular,
    Cardinality,
    Cumulative,
    /// A disjunctive or a span.
    Tasks,
    Alternative,
    /// Any other constraint, all of whose arrays hold variables.
    OnArrays,
}

/// A constraint item.
pub(super) struct Call {
    pub kind: Kind,
    pub arguments: Vec<Value>,
    /// The Boolean that follows the arguments of a reified constraint.
    pub truth: Option<Value>,
    /// Whether that Boolean only implies the constraint.
    pub is_implied: bool,
}

impl Call {
    pub fn new(name: &str, mut arguments: Vec<Value>) -> Option<Self> {
        let (stem, has_suffix) = match name.rsplit_once('_') {
            Some((stem, "reif" | "imp")) => (stem, true),
            _ => (name, false),
        };
        let (kind, count) = signature(stem)?;
        // The connectives are also reified without a suffix.
        let truth = if has_suffix || arguments.len() > count { arguments.pop() } else { None };
        let is_implied = name.ends_with("_imp");
        (arguments.len() == count).then_some(Self { kind, arguments, truth, is_implied })
    }

    /// Every argument, with arrays spread out.
    pub fn scope(&self) -> impl Iterator<Item = &Value> {
        self.arguments.iter().flat_map(Value::elements)
    }

    /// The operands and the result of a minimum or a maximum.
    pub fn operands(&self) -> (&[Value], &Value) {
        match &self.arguments[..] {
            [result, array] => (array.elements(), result),
            arguments => (&arguments[..2], &arguments[2]),
        }
    }

    /// The position of the argument that says which tasks are present, if there is one.
    pub fn presences(&self) -> Option<usize> {
        match (self.kind, self.arguments.len()) {
            (Kind::Tasks | Kind::Alternative, 3) => Some(2),
            (Kind::Cumulative, 5) => Some(4),
            _ => None,
        }
    }
}

/// The kind of a constraint, and its number of arguments unless it is reified.
fn signature(name: &str) -> Option<(Kind, usize)> {
    use Kind::*;
    Some(match name {
        "bool_clause" => (Clause, 2),
        "array_bool_and" => (And, 1),
        "array_bool_or" => (Or, 1),
        "array_bool_xor" => (Xor, 1),
        "bool_and" => (And, 2),
        "bool_or" => (Or, 2),
        "bool_not" | "bool_xor" => (Boolean(Comparison::Ne), 2),
        "bool2int" | "ferz_bool2int" => (Linear(Comparison::Eq), 2),
        "set_in" => (Member, 2),
        "int_plus" => (Plus, 3),
        "int_times" => (Times, 3),
        "int_div" => (Div, 3),
        "int_mod" => (Mod, 3),
        "int_pow" | "int_pow_fixed" => (Pow, 3),
        "int_abs" => (Abs, 2),
        "int_min" => (Min, 3),
        "int_max" => (Max, 3),
        "array_int_minimum" => (Min, 2),
        "array_int_maximum" => (Max, 2),
        "array_int_element" | "array_bool_element" => (Element, 3),
        "array_var_int_element" | "array_var_int_element_nonshifted" => (Element, 3),
        "array_var_bool_element" | "array_var_bool_element_nonshifted" => (Element, 3),
        "fzn_all_different_int" | "all_different_int" => (OnArrays, 1),
        "fzn_lex_less_int" | "fzn_lex_less_bool" => (OnArrays, 2),
        "fzn_lex_lesseq_int" | "fzn_lex_lesseq_bool" => (OnArrays, 2),
        "ferz_circuit" => (OnArrays, 2),
        "ferz_inverse" => (OnArrays, 4),
        "fzn_global_cardinality" => (Cardinality, 3),
        "fzn_cumulative" => (Cumulative, 4),
        "ferz_cumulative_opt" => (Cumulative, 5),
        "fzn_disjunctive" => (Tasks, 2),
        "ferz_disjunctive_opt" | "ferz_span" => (Tasks, 3),
        "ferz_alternative" => (Alternative, 3),
        "ferz_table_int" | "ferz_table_bool" => (Table, 2),
        "ferz_regular" => (Regular, 6),
        _ => {
            let (family, ending) = name.rsplit_once('_')?;
            let comparison = match ending {
                "eq" => Comparison::Eq,
                "ne" => Comparison::Ne,
                "le" => Comparison::Le,
                "lt" => Comparison::Lt,
                "ge" => Comparison::Ge,
                "gt" => Comparison::Gt,
                _ => return None,
            };
            match family {
                "int" => (Linear(comparison), 2),
                "int_lin" | "bool_lin" => (Linear(comparison), 3),
                "bool" => (Boolean(comparison), 2),
                _ => return None,
            }
        }
    })
}
