//! `cryptarithm`, `magic-square` and `golomb`.

use std::collections::BTreeSet;

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde_json::{from_value, json};

use crate::{Run, answer, assert_refused, command, records, run};

#[test]
fn rulers_have_the_published_lengths() {
    let found = records("solve golomb", "1\n2\n3\n4 # four\n\n5\n6\n7\n8\n");
    for (at, length) in [0, 1, 3, 6, 11, 17, 25, 34].into_iter().enumerate() {
        let marks: Vec<i64> = from_value(found[at]["marks"].clone()).unwrap();
        let pairs = marks.iter().flat_map(|a| marks.iter().map(move |b| a - b));
        let distances: BTreeSet<_> = pairs.filter(|&distance| distance > 0).collect();
        assert!(marks.is_sorted() && distances.len() == at * (at + 1) / 2);
        assert_eq!((marks.len(), marks[0], marks[at]), (at + 1, 0, length));
        assert!(found[at]["objective"] == length && found[at]["optimal"] == true);
    }
}

#[test]
fn squares_have_the_published_counts() {
    assert_eq!(answer("count magic-square", "1\n2\n3\n4"), "1\n0\n8\n7040\n");
    assert_eq!(answer("count magic-square 4 --up-to-symmetry", ""), "880\n");
    assert_eq!(records("solve magic-square 3 --all", "").len(), 8);
}

#[test]
fn squares_are_magic() {
    for n in 3..=8 {
        let found = records(&format!("solve magic-square {n}"), "").remove(0);
        let rows: Vec<Vec<usize>> = from_value(found).unwrap();
        let mut sums = vec![0; 2 * n + 2];
        for at in 0..n {
            sums[at] = rows[at].iter().sum();
            sums[n + at] = rows.iter().map(|row| row[at]).sum();
            sums[2 * n] += rows[at][at];
            sums[2 * n + 1] += rows[at][n - 1 - at];
        }
        assert!(sums.iter().all(|&sum| sum == sums[0]));
        assert!(BTreeSet::from_iter(rows.concat()).into_iter().eq(1..=n * n));
    }
}

#[test]
fn sizes_past_the_limits_are_refused() {
    for problem in ["golomb", "magic-square"] {
        for size in ["0", "-1", "99999999999999999999999"] {
            assert_refused(&format!("solve {problem} {size}"), "", "from 1 to");
        }
        assert_refused(&format!("solve {problem}"), "3\n4 5", ":2: the size");
    }
}

/// The value of words joined by spaced operators, or `None` if one starts with a letter worth 0.
fn evaluate(side: &str, digits: [i64; 3]) -> Option<i64> {
    let digit = |byte: u8| match byte {
        b'A'.. => digits[usize::from(byte - b'A')],
        _ => i64::from(byte - b'0'),
    };
    let (mut total, mut product) = (0, 1);
    for token in side.split(' ') {
        match token.as_bytes() {
            b"+" => (total, product) = (total + product, 1),
            b"-" => (total, product) = (total + product, -1),
            b"*" => {}
            &[first @ b'A'..=b'C', _, ..] if digit(first) == 0 => return None,
            word => product *= word.iter().fold(0, |value, &byte| 10 * value + digit(byte)),
        }
    }
    Some(total + product)
}

#[test]
fn equations_match_brute_force() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(2);
    let mut pick = |from: &[&'static str]| from[random.random_range(0..from.len())];
    let words = ["A", "B", "C", "AB", "BA", "CA", "BC", "ABC", "CCB", "2", "1A", "C0"];
    let equations: Vec<_> = std::iter::repeat_with(|| {
        let parts = (0..9).map(|at| match at {
            5 => "=",
            1 | 3 | 7 => pick(&["+", "-", "*"]),
            _ => pick(&words),
        });
        parts.collect::<Vec<_>>().join(" ")
    })
    .filter(|text| "ABC".chars().all(|letter| text.contains(letter)))
    .take(800)
    .collect();
    let count = |text: &String| {
        let (left, right) = text.split_once(" = ").unwrap();
        let all = (0..1000).map(|n| [n / 100, n / 10 % 10, n % 10]);
        all.filter(|&[a, b, c]| a != b && b != c && a != c)
            .filter(|&it| evaluate(left, it).is_some_and(|sum| evaluate(right, it) == Some(sum)))
            .count()
    };
    let counts: Vec<_> = equations.iter().map(count).collect();
    assert!(counts.iter().filter(|&&count| count > 0).count() > 40);
    assert_eq!(records("count cryptarithm", &equations.join("\n")), counts);
}

#[test]
fn an_equation_may_be_an_argument_in_any_case() {
    let output = command("solve cryptarithm").arg("Send+more == MONEY").output();
    let expected = "9567+1085 == 10652\nS=9 E=5 N=6 D=7 M=1 O=0 R=8 Y=2\n";
    assert_eq!(Run::from(output.unwrap()).out, expected);
}

#[test]
fn long_words_do_not_overflow() {
    let text = format!("{} + B = BC{}", "A".repeat(60), "C".repeat(59));
    assert_eq!(records("solve cryptarithm --all", &text), [json!({"A": 9, "B": 1, "C": 0})]);
}

#[test]
fn check_passes_only_a_unique_solution() {
    for (text, verdict, status) in [
        ("TO + GO = OUT", "unique", 0),
        ("-1 + 3 = 2", "unique", 0),
        ("A + B = C", "several", 1),
        ("ABCDEF + GHIJK = ABCDEF", "none", 1),
    ] {
        let run = run("check cryptarithm", text);
        assert!(run.out.starts_with(&format!("# {verdict}:")), "{}", run.out);
        assert_eq!(run.status, status);
    }
}

#[test]
fn malformed_equations_are_refused() {
    for (input, cause) in [
        ("A + B", ":1: expected one `=`"),
        ("A = A\nA + = B", ":2: a word is missing"),
        ("A / B = C", "unexpected '/'"),
        ("A*A*A*A*A = B", "a product is limited"),
        (&"A".repeat(20_000), "over the limit"),
    ] {
        assert_refused("solve cryptarithm", input, cause);
    }
}

#[test]
fn an_optimum_is_one_line_of_jsonl_even_when_listing() {
    let listed = |format| crate::answer(&format!("solve golomb 6 --all --format {format}"), "");
    assert!(listed("json").lines().count() > 1);
    let best = listed("jsonl");
    assert!(best.lines().count() == 1 && best.starts_with(r#"{"objective":17,"optimal":true"#));
}
