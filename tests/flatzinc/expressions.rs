//! Seeded random MiniZinc constraints with optional values, sets and conditions in indices, against brute force.

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;

use crate::versions::{Version, with_each_version};
use crate::{FERZ, Folder};

/// The independent constraints in one model, whose count is the product of theirs.
const GROUPS: usize = 24;

/// An absent value. A Boolean is 0 or 1, and a set has a bit for each member.
const ABSENT: i64 = i64::MIN;

/// A type is `i` for an integer, `b` for a Boolean, `o` for an optional integer and `s` for a set.
/// Each variable has its type, its name, its declaration and its values.
const VARIABLES: [(u8, &str, &str, &[i64]); 8] = [
    (b'i', "x", "var 0..2", &[0, 1, 2]),
    (b'i', "y", "var 1..2", &[1, 2]),
    (b'b', "p", "var bool", &[0, 1]),
    (b'b', "q", "var bool", &[0, 1]),
    (b'o', "o", "var opt 0..1", &[ABSENT, 0, 1]),
    (b'o', "u", "var opt 1..2", &[ABSENT, 1, 2]),
    (b's', "s", "var set of 0..1", &[0, 1, 2, 3]),
    (b's', "t", "var set of {1, 3}", &[0, 2, 8, 10]),
];

/// The types of the result and the operands, the text with `#` for each operand, and the meaning.
type Operator = (&'static str, &'static str, fn(&[i64]) -> i64);

const OPERATORS: &[Operator] = &[
    ("bbb", r"(# /\ #)", |v| v[0] & v[1]),
    ("bbb", r"(# \/ #)", |v| v[0] | v[1]),
    ("bbb", "(# -> #)", |v| (v[0] <= v[1]).into()),
    ("bbb", "(# <-> #)", |v| (v[0] == v[1]).into()),
    ("bb", "(not #)", |v| 1 - v[0]),
    ("bbbb", "xorall([#, #, #])", |v| v[0] ^ v[1] ^ v[2]),
    ("bii", "(# <= #)", |v| (v[0] <= v[1]).into()),
    ("bii", "(# != #)", |v| (v[0] != v[1]).into()),
    ("iii", "min(# + #, 3)", |v| (v[0] + v[1]).min(3)),
    ("ib", "[3, 1][1 + #]", |v| [3, 1][v[0] as usize]),
    ("iiib", "[#, #][2 - #]", |v| v[1 - v[2] as usize]),
    ("ibii", "if # then # else # endif", |v| v[2 - v[0] as usize]),
    ("bo", "occurs(#)", |v| (v[0] != ABSENT).into()),
    ("boo", "(# = #)", |v| (v[0] == v[1]).into()),
    ("boi", "(# = #)", |v| (v[0] == v[1]).into()),
    ("ioi", "(# default #)", |v| if v[0] == ABSENT { v[1] } else { v[0] }),
    ("obi", "if # then # else <> endif", |v| if v[0] == 1 { v[1] } else { ABSENT }),
    ("ooob", "[#, #][1 + #]", |v| v[v[2] as usize]),
    ("boo", "disjunctive([#, #], [2, 1])", |v| {
        (v.contains(&ABSENT) || v[0] + 2 <= v[1] || v[1] < v[0]).into()
    }),
    ("boioo", "alternative(#, #, [#, #], [1, 2])", |v| match v {
        [ABSENT, ..] => (v[1..] == [0, ABSENT, ABSENT]).into(),
        _ => (v[1..] == [1, v[0], ABSENT] || v[1..] == [2, ABSENT, v[0]]).into(),
    }),
    ("bis", "(# in #)", |v| v[1] >> v[0] & 1),
    ("bss", "(# = #)", |v| (v[0] == v[1]).into()),
    ("bss", "(# != #)", |v| (v[0] != v[1]).into()),
    ("bss", "(# subset #)", |v| (v[0] & !v[1] == 0).into()),
    ("bss", "(# < #)", |v| (members(v[0]) < members(v[1])).into()),
    ("bss", "(# <= #)", |v| (members(v[0]) <= members(v[1])).into()),
    ("is", "card(#)", |v| v[0].count_ones().into()),
    ("sss", "(# union #)", |v| v[0] | v[1]),
    ("sss", "(# intersect #)", |v| v[0] & v[1]),
    ("sss", "(# diff #)", |v| v[0] & !v[1]),
    ("sss", "(# symdiff #)", |v| v[0] ^ v[1]),
    ("sii", "{#, #}", |v| 1 << v[0] | 1 << v[1]),
    ("sssb", "[#, #][1 + #]", |v| v[v[2] as usize]),
    ("sb", "{i | i in 1..1 where #}", |v| 2 * v[0]),
];

fn members(set: i64) -> Vec<i64> {
    (0..8).filter(|member| set >> member & 1 == 1).collect()
}

/// Its text, with `@` after each variable, and its value at each point.
struct Expression(String, Vec<i64>);

/// Every assignment of the variables.
fn points() -> Vec<Vec<i64>> {
    VARIABLES.iter().fold(vec![Vec::new()], |points, &(.., values)| {
        let longer =
            |point: &Vec<i64>| Vec::from_iter(values.iter().map(|&v| [&point[..], &[v]].concat()));
        points.iter().flat_map(longer).collect()
    })
}

fn expression(kind: u8, depth: u32, points: &[Vec<i64>], random: &mut Random) -> Expression {
    if depth == 0 {
        let at = VARIABLES.iter().position(|variable| variable.0 == kind).unwrap()
            + random.random_range(0..2);
        return Expression(
            format!("{}@", VARIABLES[at].1),
            points.iter().map(|point| point[at]).collect(),
        );
    }
    let fitting =
        Vec::from_iter(OPERATORS.iter().filter(|operator| operator.0.as_bytes()[0] == kind));
    let &&(kinds, template, meaning) = fitting.choose(random).unwrap();
    let operand = |kind| expression(kind, random.random_range(0..depth), points, random);
    let operands: Vec<_> = kinds.bytes().skip(1).map(operand).collect();
    let text = operands
        .iter()
        .fold(template.into(), |text: String, operand| text.replacen('#', &operand.0, 1));
    let value = |at: usize| meaning(&Vec::from_iter(operands.iter().map(|operand| operand.1[at])));
    Expression(text, (0..points.len()).map(value).collect())
}

/// A model and its count.
fn model(seed: u64, points: &[Vec<i64>]) -> (String, String) {
    let random = &mut Random::seed_from_u64(seed);
    let mut text = String::from(r#"include "alternative.mzn"; include "disjunctive_opt.mzn";"#);
    let mut count = num_bigint::BigUint::from(1_u8);
    for group in 0..GROUPS {
        let Expression(constraint, truths) = expression(b'b', 3, points, random);
        if truths.contains(&1) {
            count *= truths.iter().filter(|&&truth| truth == 1).count();
            let declarations =
                VARIABLES.map(|(_, name, kind, _)| format!("{kind}: {name}@; ")).concat();
            text += &format!("\n{declarations}constraint {constraint};")
                .replace('@', &group.to_string());
        }
    }
    (text, format!("{count}\n"))
}

#[test]
#[ignore = "needs minizinc"]
fn every_version_counts_as_brute_force_does() {
    let scale = std::env::var("FERZ_TEST_SCALE").map_or(1, |scale| scale.parse().unwrap());
    let points = points();
    let (models, counts): (Vec<_>, Vec<_>) =
        (0..6 * scale).map(|seed| model(seed, &points)).unzip();
    with_each_version(|version| {
        let (texts, file) = match version {
            Version::Installed => (models.clone(), "m.mzn"),
            Version::Wasm(_) => (version.flatten(&models), "m.fzn"),
        };
        for ((text, count), model) in texts.iter().zip(&counts).zip(&models) {
            let run = Folder::with(&[(file, text)]).run(FERZ, &format!("count {file}"));
            assert_eq!(&run.out, count, "{version:?}: {}\n{model}", run.err);
        }
    });
}
