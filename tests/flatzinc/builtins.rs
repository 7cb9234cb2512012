//! The meaning of every constraint that FlatZinc may name, written apart from the solver's.

/// The values of the arguments. A scalar is a list of one, and a set is its members.
type Arguments = [Vec<i64>];
type Meaning = fn(&Arguments) -> bool;

pub struct Builtin {
    pub name: String,
    /// A letter for each argument. `i`, `b`: an integer, a Boolean; `k`, `t`: constant ones;
    /// `n`, `p`: an integer and a constant that are not negative; capitals: arrays of these, all of
    /// one length; `J`, `C`: integers and Booleans of any length; `s`: a set; a digit: itself;
    /// `R`, `W`: rows of integers and of Booleans; `D`, `F`: an automaton's moves and final states.
    pub signature: String,
    /// The shortest length of its arrays.
    pub shortest: usize,
    meaning: Meaning,
    /// Given the truth of the meaning and of the last argument.
    link: fn(bool, bool) -> bool,
}

impl Builtin {
    pub fn holds(&self, arguments: &Arguments) -> bool {
        (self.link)((self.meaning)(arguments), arguments[arguments.len() - 1] == [1])
    }
}

/// Each of these also has a `_reif` and an `_imp` form.
const CONDITIONS: &[(&str, &str, Meaning)] = &[
    ("int_eq", "ii", |a| a[0] == a[1]),
    ("int_ne", "ii", |a| a[0] != a[1]),
    ("int_le", "ii", |a| a[0] <= a[1]),
    ("int_lt", "ii", |a| a[0] < a[1]),
    ("int_ge", "ii", |a| a[0] >= a[1]),
    ("int_gt", "ii", |a| a[0] > a[1]),
    ("bool_eq", "bb", |a| a[0] == a[1]),
    ("bool_ne", "bb", |a| a[0] != a[1]),
    ("bool_le", "bb", |a| a[0] <= a[1]),
    ("bool_lt", "bb", |a| a[0] < a[1]),
    ("bool_xor", "bb", |a| a[0] != a[1]),
    ("int_lin_eq", "KIk", |a| dot(a) == a[2][0]),
    ("int_lin_ne", "KIk", |a| dot(a) != a[2][0]),
    ("int_lin_le", "KIk", |a| dot(a) <= a[2][0]),
    ("int_lin_lt", "KIk", |a| dot(a) < a[2][0]),
    ("bool_lin_eq", "KBi", |a| dot(a) == a[2][0]),
    ("bool_lin_le", "KBk", |a| dot(a) <= a[2][0]),
    ("bool_clause", "BC", |a| a[0].contains(&1) || a[1].contains(&0)),
    ("set_in", "is", |a| a[1].contains(&a[0][0])),
];

/// These are reified without a suffix, and have an `_imp` form.
const CONNECTIVES: &[(&str, &str, Meaning)] = &[
    ("bool_and", "bb", |a| a[0] == [1] && a[1] == [1]),
    ("bool_or", "bb", |a| a[0] == [1] || a[1] == [1]),
    ("bool_xor", "bb", |a| a[0] != a[1]),
    ("array_bool_and", "B", |a| !a[0].contains(&0)),
    ("array_bool_or", "B", |a| a[0].contains(&1)),
];

/// With the shortest length of their arrays.
const PLAIN: &[(&str, &str, usize, Meaning)] = &[
    ("bool2int", "bi", 0, |a| a[0] == a[1]),
    ("bool_not", "bb", 0, |a| a[0] != a[1]),
    ("array_bool_xor", "B", 0, |a| a[0].iter().sum::<i64>() % 2 == 1),
    ("int_abs", "ii", 0, |a| a[0][0].abs() == a[1][0]),
    ("int_plus", "iii", 0, |a| gives(a, i64::checked_add)),
    ("int_times", "iii", 0, |a| gives(a, i64::checked_mul)),
    ("int_div", "iii", 0, |a| gives(a, i64::checked_div)),
    ("int_mod", "iii", 0, |a| gives(a, i64::checked_rem)),
    ("int_pow", "iii", 0, |a| gives(a, power)),
    ("int_pow_fixed", "iki", 0, |a| gives(a, power)),
    ("int_min", "iii", 0, |a| gives(a, |x, y| Some(x.min(y)))),
    ("int_max", "iii", 0, |a| gives(a, |x, y| Some(x.max(y)))),
    ("array_int_minimum", "iI", 1, |a| a[1].iter().min() == a[0].first()),
    ("array_int_maximum", "iI", 1, |a| a[1].iter().max() == a[0].first()),
    ("array_int_element", "iKi", 0, element),
    ("array_bool_element", "iTb", 0, element),
    ("array_var_int_element", "iIi", 0, element),
    ("array_var_bool_element", "iBb", 0, element),
    ("fzn_all_different_int", "I", 0, |a| (0..a[0].len()).all(|i| !a[0][..i].contains(&a[0][i]))),
    ("fzn_lex_less_int", "IJ", 0, |a| a[0] < a[1]),
    ("fzn_lex_less_bool", "BC", 0, |a| a[0] < a[1]),
    ("fzn_lex_lesseq_int", "IJ", 0, |a| a[0] <= a[1]),
    ("fzn_lex_lesseq_bool", "BC", 0, |a| a[0] <= a[1]),
    ("fzn_global_cardinality", "JKI", 0, cardinality),
    ("fzn_cumulative", "INNn", 0, cumulative),
    ("fzn_disjunctive", "IN", 0, disjunctive),
    ("ferz_cumulative_opt", "INNnB", 0, |a| {
        cumulative(&[a[0].clone(), if_present(&a[1], &a[4]), a[2].clone(), a[3].clone()])
    }),
    ("ferz_disjunctive_opt", "INB", 0, |a| disjunctive(&[a[0].clone(), if_present(&a[1], &a[2])])),
    ("ferz_alternative", "IIB", 1, |a| span(a) && a[2][1..].iter().sum::<i64>() <= 1),
    ("ferz_span", "IIB", 1, span),
    ("ferz_table_int", "IR", 1, table),
    ("ferz_table_bool", "BW", 1, table),
    ("ferz_regular", "I3kD2F", 0, regular),
    ("ferz_inverse", "IpIp", 1, |a| {
        undoes(&a[0], a[1][0], &a[2], a[3][0]) && undoes(&a[2], a[3][0], &a[0], a[1][0])
    }),
    ("ferz_circuit", "Ip", 2, circuit),
];

pub fn all() -> Vec<Builtin> {
    let plain = |&(name, signature, shortest, meaning): &(&str, &str, usize, Meaning)| Builtin {
        name: name.into(),
        signature: signature.into(),
        shortest,
        meaning,
        link: |truth, _| truth,
    };
    let mut all: Vec<_> = PLAIN.iter().map(plain).collect();
    all.extend(CONDITIONS.iter().map(|row| plain(&(row.0, row.1, 0, row.2))));
    for (rows, reified) in [(CONDITIONS, "_reif"), (CONNECTIVES, "")] {
        for &(name, signature, meaning) in rows {
            let linked = |suffix, link| Builtin {
                name: format!("{name}{suffix}"),
                signature: format!("{signature}b"),
                shortest: 0,
                meaning,
                link,
            };
            all.push(linked(reified, |truth, flag| truth == flag));
            all.push(linked("_imp", |truth, flag| truth || !flag));
        }
    }
    all
}

fn dot(a: &Arguments) -> i64 {
    a[0].iter().zip(&a[1]).map(|(weight, value)| weight * value).sum()
}

fn gives(a: &Arguments, operation: fn(i64, i64) -> Option<i64>) -> bool {
    operation(a[0][0], a[1][0]) == Some(a[2][0])
}

fn power(base: i64, exponent: i64) -> Option<i64> {
    let magnitude = base.checked_pow(exponent.unsigned_abs() as u32);
    match exponent {
        0.. => magnitude,
        _ => magnitude.map_or(Some(0), |magnitude| 1_i64.checked_div(magnitude)),
    }
}

/// The item at `index` of an array whose indices start at `first`.
fn item(array: &[i64], first: i64, index: i64) -> Option<i64> {
    array.get(usize::try_from(index - first).ok()?).copied()
}

fn element(a: &Arguments) -> bool {
    item(&a[1], 1, a[0][0]) == Some(a[2][0])
}

fn cardinality(a: &Arguments) -> bool {
    let count = |value| a[0].iter().filter(|&item| item == value).count() as i64;
    a[1].iter().map(count).eq(a[2].iter().copied())
}

fn cumulative(a: &Arguments) -> bool {
    let runs_at = |i: usize, time| (a[0][i]..a[0][i] + a[1][i]).contains(time);
    let load = |time| (0..a[0].len()).filter(|&i| runs_at(i, time)).map(|i| a[2][i]).sum::<i64>();
    a[0].iter().all(|start| load(start) <= a[3][0])
}

fn disjunctive(a: &Arguments) -> bool {
    cumulative(&[a[0].clone(), a[1].clone(), vec![1; a[0].len()], vec![1]])
}

fn if_present(durations: &[i64], presences: &[i64]) -> Vec<i64> {
    durations.iter().zip(presences).map(|(duration, presence)| duration * presence).collect()
}

fn span(a: &Arguments) -> bool {
    let ends = |tasks: std::ops::Range<usize>| {
        let present = tasks.filter(|&i| a[2][i] == 1);
        (present.clone().map(|i| a[0][i]).min(), present.map(|i| a[0][i] + a[1][i]).max())
    };
    ends(0..1) == ends(1..a[0].len())
}

fn table(a: &Arguments) -> bool {
    a[1].chunks(a[0].len()).any(|row| row == a[0])
}

fn regular(a: &Arguments) -> bool {
    let step = |state: i64, &symbol| {
        item(a[3].chunks(3).nth(usize::try_from(state - 1).ok()?)?, a[2][0], symbol)
    };
    a[0].iter().try_fold(a[4][0], step).is_some_and(|state| a[5].contains(&state))
}

fn undoes(f: &[i64], f_first: i64, g: &[i64], g_first: i64) -> bool {
    (f_first..).zip(f).all(|(index, &image)| item(g, g_first, image) == Some(index))
}

fn circuit(a: &Arguments) -> bool {
    let (next, first) = (&a[0], a[1][0]);
    let walk = std::iter::successors(Some(next[0]), |&node| item(next, first, node));
    walk.take(next.len()).position(|node| node == first) == Some(next.len() - 1)
}
