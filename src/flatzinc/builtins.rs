//! The constraints that a file may name, and the arguments that each takes.

use super::call::{Builtin, Comparison, FloatKind, Kind, Mode, Shape, Sign};
use super::floats;
use super::lexer::quote;
use super::pool::Pool;
use super::value::Value;
use crate::IntVar;

/// A name's meaning and its parameters, one letter each: `i`, `b` and `f` for an integer, a Boolean and a float,
/// `n`, `t` and `r` for constant ones, `s` for a constant set, and capitals for arrays of them.
fn signature(name: &str) -> Option<(Kind, &'static str)> {
    use Kind::*;
    Some(match name {
        "bool_clause" => (Clause, "BB"),
        "array_bool_and" => (And, "B"),
        "array_bool_or" => (Or, "B"),
        "array_bool_xor" => (Xor, "B"),
        "bool_and" => (And, "bb"),
        "bool_or" => (Or, "bb"),
        "bool_not" | "bool_xor" => (Boolean(Comparison::Ne), "bb"),
        "ferz_bool_eq" => (Boolean(Comparison::Eq), "bb"),
        "bool2int" | "ferz_bool2int" => (Linear(Comparison::Eq), "bi"),
        "set_in" => (Member, "is"),
        "int_plus" => (Plus, "iii"),
        "int_times" => (Times, "iii"),
        "int_div" => (Div, "iii"),
        "int_mod" => (Mod, "iii"),
        "int_pow" => (Pow, "iii"),
        "int_pow_fixed" => (Pow, "ini"),
        "int_abs" => (Abs, "ii"),
        "int_min" => (Min, "iii"),
        "int_max" => (Max, "iii"),
        "array_int_minimum" => (Min, "iI"),
        "array_int_maximum" => (Max, "iI"),
        "array_int_element" => (Element, "iNi"),
        "array_bool_element" => (Element, "iTb"),
        "array_var_int_element" | "array_var_int_element_nonshifted" => (Element, "iIi"),
        "array_var_bool_element" | "array_var_bool_element_nonshifted" => (Element, "iBb"),
        "fzn_all_different_int" | "all_different_int" => (AllDifferent, "I"),
        "fzn_lex_less_int" => (LexLess, "II"),
        "fzn_lex_less_bool" => (LexLess, "BB"),
        "fzn_lex_lesseq_int" => (LexLessEq, "II"),
        "fzn_lex_lesseq_bool" => (LexLessEq, "BB"),
        "fzn_global_cardinality" => (Cardinality, "INI"),
        "ferz_bin_packing" => (BinPacking, "IINn"),
        "ferz_diffn" => (Diffn, "IInt"),
        "fzn_cumulative" => (Cumulative, "IIIi"),
        "fzn_disjunctive" => (Disjunctive, "II"),
        "ferz_cumulative_opt" => (Cumulative, "IIIiB"),
        "ferz_disjunctive_opt" => (Disjunctive, "IIB"),
        "ferz_alternative" => (Alternative, "IIB"),
        "ferz_span" => (Span, "IIB"),
        "ferz_table_int" => (Table, "IN"),
        "ferz_table_bool" => (Table, "BT"),
        "ferz_regular" => (Regular, "InnNns"),
        "ferz_inverse" => (Inverse, "InIn"),
        "ferz_circuit" => (Circuit, "In"),
        "ferz_subcircuit" => (Subcircuit, "In"),
        "ferz_connected" => (Graph(Shape::Connected), "NNntBB"),
        "ferz_reachable" => (Graph(Shape::Reachable), "NNntBBi"),
        "ferz_tree" => (Graph(Shape::Tree), "NNntBBi"),
        "ferz_path" => (Graph(Shape::Path), "NNntBBii"),
        "int2float" => (Float(FloatKind::Linear(Comparison::Eq)), "if"),
        "float_plus" => (Float(FloatKind::Plus), "fff"),
        "float_times" => (Float(FloatKind::Times), "fff"),
        "float_div" => (Float(FloatKind::Div), "fff"),
        "float_pow" => (Float(FloatKind::Pow), "fff"),
        "float_abs" => (Float(FloatKind::Abs), "ff"),
        "float_min" => (Float(FloatKind::Max(Sign::Minus)), "fff"),
        "float_max" => (Float(FloatKind::Max(Sign::Plus)), "fff"),
        "array_float_minimum" => (Float(FloatKind::Max(Sign::Minus)), "fF"),
        "array_float_maximum" => (Float(FloatKind::Max(Sign::Plus)), "fF"),
        "array_float_element" => (Float(FloatKind::Element), "iRf"),
        "array_var_float_element" | "array_var_float_element_nonshifted" => {
            (Float(FloatKind::Element), "iFf")
        }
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
                "int" => (Linear(comparison), "ii"),
                "int_lin" => (Linear(comparison), "NIi"),
                "bool_lin" => (Linear(comparison), "NBi"),
                "bool" => (Boolean(comparison), "bb"),
                "float" => (Float(FloatKind::Linear(comparison)), "ff"),
                "float_lin" => (Float(FloatKind::Linear(comparison)), "RFr"),
                _ => return None,
            }
        }
    })
}

/// The builtin that `name` stands for, if `arguments` suit it.
pub(super) fn resolve(name: &str, arguments: &[Value], pool: &Pool) -> Result<Builtin, String> {
    use Kind::*;
    let (stem, mut mode) = match name.rsplit_once('_') {
        Some((stem, "reif")) => (stem, Mode::Reified),
        Some((stem, "imp")) => (stem, Mode::Implied),
        _ => (name, Mode::Plain),
    };
    let reifies = |kind| {
        matches!(kind, Linear(_) | Boolean(_) | And | Or | Clause | Xor | Member)
            || matches!(
                kind,
                AllDifferent | Circuit | Subcircuit | Graph(_) | Float(FloatKind::Linear(_))
            )
    };
    let (kind, letters) = signature(stem)
        .filter(|&(kind, _)| mode == Mode::Plain || reifies(kind))
        .ok_or_else(|| {
            floats::unknown(name).unwrap_or_else(|| format!("unknown constraint {}", quote(name)))
        })?;
    // The connectives are reified without a suffix.
    let is_connective = matches!(kind, And | Or) || stem == "bool_xor";
    if is_connective && mode == Mode::Plain && arguments.len() != letters.len() {
        mode = Mode::Reified;
    }
    let wanted = letters.len() + usize::from(mode != Mode::Plain);
    if arguments.len() != wanted {
        let (given, plural) = (arguments.len(), if wanted == 1 { "" } else { "s" });
        return Err(format!("`{name}` takes {wanted} argument{plural}, not {given}"));
    }
    for (at, (&argument, letter)) in arguments.iter().zip(letters.bytes().chain(*b"b")).enumerate()
    {
        if !fits(argument, letter, pool) {
            let (place, wanted) = (at + 1, describe(letter));
            return Err(format!("argument {place} of `{name}` must be {wanted}"));
        }
    }
    check_shape(kind, arguments, pool).map_err(|rule| format!("`{name}` needs {rule}"))?;
    if let Graph(_) = kind {
        check_ends(arguments, pool).map_err(|why| format!("in `{name}`, {why}"))?;
    }
    Ok(Builtin { kind, mode })
}

/// Whether `value` has the type that a letter of a signature stands for.
pub(super) fn fits(value: Value, letter: u8, pool: &Pool) -> bool {
    match value {
        Value::Int(_) => matches!(letter, b'i' | b'n' | b'f' | b'r'),
        Value::Float(_) => matches!(letter, b'f' | b'r'),
        Value::FloatVar(_) => letter == b'f',
        Value::Bool(_) => matches!(letter, b'b' | b't'),
        Value::IntVar(_) => letter == b'i',
        Value::BoolVar(_) => letter == b'b',
        Value::Set(_) => letter == b's',
        Value::Array(..) => {
            let item_fits = |&item| fits(item, letter.to_ascii_lowercase(), pool);
            letter.is_ascii_uppercase() && pool.array(value).iter().all(item_fits)
        }
    }
}

pub(super) fn describe(letter: u8) -> &'static str {
    match letter {
        b'i' => "an integer",
        b'b' => "a Boolean",
        b'n' => "a constant integer",
        b't' => "a constant Boolean",
        b'f' => "a float",
        b'r' => "a constant float",
        b'F' => "an array of floats",
        b'R' => "an array of constant floats",
        b's' => "a constant set",
        b'I' => "an array of integers",
        b'B' => "an array of Booleans",
        b'N' => "an array of constant integers",
        b'T' => "an array of constant Booleans",
        _ => "an array of constant sets",
    }
}

/// The rule that arguments of the right types still break, if any.
fn check_shape(kind: Kind, arguments: &[Value], pool: &Pool) -> Result<(), &'static str> {
    let length = |at: usize| pool.array(arguments[at]).len();
    let number = |at: usize| arguments[at].constant().unwrap_or(0);
    let is_small = |number: i64| number.unsigned_abs() <= IntVar::LIMIT as u64 / 2;
    let require = |holds: bool, rule| if holds { Ok(()) } else { Err(rule) };
    let (same_length, small_start) = ("arrays of the same length", "indices within ±2^59");
    match kind {
        Kind::Linear(_) | Kind::Float(FloatKind::Linear(_)) => {
            require(length(0) == length(1), same_length)
        }
        Kind::Cardinality => require(length(1) == length(2), "one count for each value"),
        Kind::Cumulative | Kind::Disjunctive | Kind::Alternative | Kind::Span => {
            let mut arrays =
                arguments.iter().filter(|argument| matches!(argument, Value::Array(..)));
            require(arrays.all(|&array| pool.array(array).len() == length(0)), same_length)?;
            require(length(0) > 0 || matches!(kind, Kind::Cumulative | Kind::Disjunctive), "a task")
        }
        Kind::BinPacking => {
            require(length(1) == length(2), "one weight for each item")?;
            require(
                pool.constants(arguments[2]).all(|weight| weight >= 0),
                "weights of 0 or more",
            )?;
            require(is_small(number(3)), small_start)
        }
        Kind::Diffn => {
            require(length(0) == length(1), same_length)?;
            require(
                number(2) > 0 && length(0) as i64 % number(2) == 0,
                "some axes, and whole boxes",
            )
        }
        Kind::Min | Kind::Max | Kind::Float(FloatKind::Max(_)) => {
            require(arguments.len() == 3 || length(1) > 0, "an operand")
        }
        Kind::Circuit | Kind::Subcircuit => require(is_small(number(1)), small_start),
        Kind::Graph(_) => {
            require(is_small(number(2)), small_start)?;
            require(length(0) == length(5) && length(1) == length(5), "two ends for each edge")
        }
        Kind::Inverse => require(is_small(number(1)) && is_small(number(3)), small_start),
        Kind::Table => {
            require(length(1).checked_rem(length(0)) == Some(0), "some variables, and whole rows")
        }
        Kind::Regular => {
            let states = number(1);
            let is_whole = states > 0 && length(3) > 0 && length(3) as i64 % states == 0;
            require(is_whole, "a row of transitions for each state")?;
            require(is_small(number(2)), small_start)?;
            let is_state = |state| (1..=states).contains(&state);
            let mut ends = pool.set(arguments[5]).iter().flat_map(|run| [run.0, run.1]);
            let mut targets = pool.constants(arguments[3]).filter(|&state| state != 0);
            require(
                is_state(number(4)) && ends.all(is_state) && targets.all(is_state),
                "states from 1 to their number",
            )
        }
        _ => Ok(()),
    }
}

/// What the refusal of an edge to a missing node says.
pub(crate) const NO_NODE: &str = "there is no node";

/// Refuses an edge of a graph whose end is no node.
fn check_ends(arguments: &[Value], pool: &Pool) -> Result<(), String> {
    let first = arguments[2].constant().unwrap_or(0);
    let nodes = first..first + pool.array(arguments[4]).len() as i64;
    let edges = pool.constants(arguments[0]).zip(pool.constants(arguments[1]));
    for (from, to) in edges {
        if let Some(end) = [from, to].into_iter().find(|end| !nodes.contains(end)) {
            return Err(format!("an edge goes from node {from} to node {to}, but {NO_NODE} {end}"));
        }
    }
    Ok(())
}
