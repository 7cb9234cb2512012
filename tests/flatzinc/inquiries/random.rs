//! Seeded random models with named rules and with constraints to be split, against brute force.

use std::collections::{BTreeSet, HashSet};
use std::thread;

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;
use serde_json::{Value, json};

use crate::{FERZ, Folder};

const MODELS: u64 = 6;
const CELLS: [&str; 5] = ["x[1,0]", "x[1,1]", "x[2,0]", "x[2,1]", "hue"];
const HUES: [&str; 3] = ["Red", "Green", "Blue"];
const HEAD: &str = r#"include "all_different.mzn"; include "part.mzn"; enum Hue = {Red, Green, Blue};
int: n; array[1..2, 0..1] of var 1..3: x; var Hue: hue; var int: total = sum(x); solve minimize total;
"#;
const ORDERS: [(&str, Order); 4] =
    [("<", i64::lt), ("<=", i64::le), ("!=", i64::ne), (">", i64::gt)];

/// A value from 1 to 3 for each cell.
type Point = [i64; 5];
type Answer = [Option<i64>; 5];
type Test = Box<dyn Fn(&Point) -> bool>;
type Names = BTreeSet<String>;
type Order = fn(&i64, &i64) -> bool;

fn points() -> impl Iterator<Item = Point> {
    (0..243).map(|code| std::array::from_fn(|at| code / 3_i64.pow(at as u32) % 3 + 1))
}

/// One line of a model, and its constraints with their names. A law's name is its `place`.
fn item(random: &mut Random, name: &str, place: &str) -> (String, Vec<(String, Test)>) {
    let picked: Vec<usize> = [0, 1, 2, 3].choose_multiple(random, 3).copied().collect();
    let (a, b, c, k) = (picked[0], picked[1], picked[2], random.random_range(1..=3));
    let ([x, y, z], &(op, holds)) = ([a, b, c].map(|at| CELLS[at]), ORDERS.choose(random).unwrap());
    let one = |text: String, test: Test| (text, vec![(name.to_owned(), test)]);
    let named = |text: String, test| one(format!(r#"constraint :: "{name}" {text};"#), test);
    let law =
        |text: String, test: Test| (format!("constraint {text};"), vec![(place.into(), test)]);
    let part = |suffix: String, test: Test| (format!("{place}{suffix}"), test);
    match if name.is_empty() { random.random_range(0..7) } else { random.random_range(0..17) } {
        0 => law(format!("{x} {op} {y}"), Box::new(move |p| holds(&p[a], &p[b]))),
        1 => law(format!("{x} = {y}"), Box::new(move |p| p[a] == p[b])),
        2 => law(format!("{x} {op} {k}"), Box::new(move |p| holds(&p[a], &k))),
        3 => {
            let text = format!(r"constraint {x} {op} {y} /\ {z} != {k};");
            let parts = vec![
                part(":12".into(), Box::new(move |p| holds(&p[a], &p[b]))),
                part(format!(":{}", 30 + op.len()), Box::new(move |p| p[c] != k)),
            ];
            (text, parts)
        }
        4 => {
            let turn = |(i, j): (usize, usize)| {
                let test = move |p: &Point| p[4] != k || holds(&p[2 * i - 2 + j], &2);
                part(format!(" (i = {i}, j = {j})"), Box::new(test))
            };
            let text = format!(
                "constraint hue = {} -> forall(i in 1..2)(forall(j in 0..1)(x[i, j] {op} 2));",
                HUES[k as usize - 1]
            );
            (text, [(1, 0), (1, 1), (2, 0), (2, 1)].map(turn).into())
        }
        5 => {
            let turn = |value: i64| {
                let test = move |p: &Point| !holds(&p[c], &value) || p[a] + p[b] != value + k;
                part(format!(" (h = {})", HUES[value as usize - 1]), Box::new(test))
            };
            let text = format!(
                "constraint let {{ var int: s = {x} + {y} }} in forall(h in Hue where {z} {op} h)(s != h + {k});"
            );
            (text, [1, 2, 3].map(turn).into())
        }
        6 => {
            let turn =
                |j: usize| part(format!(" (j = {j})"), Box::new(move |p| holds(&p[j], &p[2 + j])));
            let name = format!("'{place}'");
            let text = format!(
                "predicate {name}(array[int, int] of var int: y) = forall([y[1, j] {op} y[2, j] | j in 0..1]); constraint {name}(x);"
            );
            (text, vec![turn(0), turn(1)])
        }
        7 => named(format!("{x} = {y}"), Box::new(move |p| p[a] == p[b])),
        8 => named(format!("{x} = {k}"), Box::new(move |p| p[a] == k)),
        9 => named(format!("n {op} {k}"), Box::new(move |_| holds(&2, &k))),
        10 => named(
            format!("total {op} {k} + 6"),
            Box::new(move |p| holds(&p[..4].iter().sum(), &(k + 6))),
        ),
        11 => named(
            format!("all_different([{x}, {y}, {z}])"),
            Box::new(move |p| p[a] != p[b] && p[b] != p[c] && p[a] != p[c]),
        ),
        12 => named(
            format!("hue = Green \\/ ({x} = {k} /\\ hue = Blue)"),
            Box::new(move |p| p[4] == 2 || p[a] == k && p[4] == 3),
        ),
        13 => named(format!("hue = to_enum(Hue, {x})"), Box::new(move |p| p[4] == p[a])),
        14 => one(
            format!(
                r#"constraint let {{ var int: s = {x} + {y} }} in (s {op} {k} + 2) :: "{name}";"#
            ),
            Box::new(move |p| holds(&(p[a] + p[b]), &(k + 2))),
        ),
        15 => one(
            format!(
                r#"predicate {name}(var int: v) = (v != {k}) :: "{name}"; constraint {name}({x}) /\ {name}({y});"#
            ),
            Box::new(move |p| p[a] != k && p[b] != k),
        ),
        _ => {
            let rule = |j: usize| {
                (format!("{name} {j}"), Box::new(move |p: &Point| holds(&p[j], &p[2 + j])) as Test)
            };
            let text = format!(
                r#"constraint forall(j in 0..1)((x[1, j] {op} x[2, j]) :: "{name} \(j)");"#
            );
            (text, vec![rule(0), rule(1)])
        }
    }
}

struct Case {
    folder: Folder,
    constraints: Vec<(String, Test)>,
    /// The names of what may be blamed, and of the laws.
    rules: Names,
    laws: Names,
}

impl Case {
    fn new(random: &mut Random) -> Self {
        let (mut files, mut constraints) =
            ([("m.mzn", HEAD.to_owned()), ("part.mzn", String::new())], Vec::new());
        let has_names = random.random_ratio(2, 3);
        for number in 0..random.random_range(2..9) {
            let (file, text) = &mut files[usize::from(random.random_ratio(1, 3))];
            let name = if has_names { format!("r{number}") } else { String::new() };
            let (line, tests) =
                item(random, &name, &format!("{file}:{}", text.lines().count() + 1));
            *text += &(line + "\n");
            constraints.extend(tests);
        }
        let (laws, rules) =
            constraints.iter().map(|it| it.0.clone()).partition(|it| it.contains(':'));
        let folder = Folder::with(&files.each_ref().map(|(name, text)| (*name, &**text)));
        let mut case = Self { folder, constraints, rules, laws };
        if case.rules.is_empty() || case.solutions(&Names::new()).is_empty() {
            case.rules.append(&mut case.laws);
        }
        case
    }

    /// The points at which the laws hold, and these rules and given values.
    fn solutions(&self, names: &Names) -> Vec<Point> {
        let holds =
            |point: &Point, name: &String| match self.constraints.iter().find(|it| it.0 == *name) {
                Some((_, test)) => test(point),
                None => givens(&point.map(Some)).contains(name),
            };
        points()
            .filter(|point| names.iter().chain(&self.laws).all(|name| holds(point, name)))
            .collect()
    }

    fn ask(&self, arguments: &str) -> Value {
        self.folder.ask(&format!("{arguments} m.mzn -D n=2")).0
    }

    /// Checks that the names are some of `among` that leave only points that are `wanted`, and no fewer do.
    #[track_caller]
    fn assert_minimal(&self, found: &Value, among: &Names, wanted: impl Fn(&Point) -> bool) {
        let (found, suffices) =
            (names(found), |names: &Names| self.solutions(names).iter().all(&wanted));
        assert!(found.is_subset(among) && suffices(&found), "{found:?}");
        assert!(!found.iter().any(|name| suffices(&without(&found, name))), "{found:?}");
    }

    fn check_and_repair(&self) {
        let (all, report) = (self.solutions(&self.rules), self.ask("check --redundant"));
        let shown = Vec::from_iter(report["solutions"].as_array().into_iter().flatten().map(point));
        assert_eq!(report["status"], ["none", "unique", "several"][all.len().min(2)]);
        assert!(shown.len() == all.len().min(2) && shown.iter().all(|it| all.contains(it)));
        match shown[..] {
            [] => self.assert_minimal(&report["clash"], &self.rules, |_| false),
            [_] => {
                let is_spare =
                    |name: &&String| self.solutions(&without(&self.rules, name)).len() == 1;
                let spare: Names = self.rules.iter().filter(is_spare).cloned().collect();
                let listed = names(&report["redundant"]);
                // A turn that always holds is no rule, if MiniZinc sees that it does.
                let is_idle = |name: &String| {
                    name.contains('(') && points().all(|point| !self.broken(&point).contains(name))
                };
                assert!(listed.is_subset(&spare) && spare.difference(&listed).all(is_idle));
            }
            _ => {
                let differences =
                    (0..5).filter(|&at| shown[0][at] != shown[1][at]).map(|at| CELLS[at]);
                assert!(
                    shown[0] != shown[1] && report["differences"] == Value::from_iter(differences)
                );
            }
        }
        let report = self.ask("repair");
        let fewest =
            self.solutions(&Names::new()).iter().map(|it| self.broken(it).len()).min().unwrap();
        let dropped = names(&report["drop"]);
        assert_eq!(report["status"], if fewest == 0 { "valid" } else { "repaired" });
        assert!(
            dropped.len() == fewest && dropped.is_subset(&self.rules) && report["optimal"] == true
        );
        assert_eq!(self.broken(&point(&report["solution"])), dropped);
    }

    fn broken(&self, point: &Point) -> Names {
        self.constraints.iter().filter(|it| !it.1(point)).map(|it| it.0.clone()).collect()
    }

    fn judge(&self, answer: Answer) {
        let cell = |at: usize| answer[at].map(|value| word(at, value));
        self.folder.write(
            "a.json",
            json!({"x": [[cell(0), cell(1)], [cell(2), cell(3)]], "hue": cell(4)}).to_string(),
        );
        let among = &self.rules | &givens(&answer);
        let (left, is_full) = (self.solutions(&among), answer.iter().all(Option::is_some));

        let report = self.ask("check --answer a.json");
        let statuses =
            if is_full { ["valid", "invalid"] } else { ["completable", "uncompletable"] };
        assert_eq!(report["status"], statuses[usize::from(left.is_empty())]);
        if left.is_empty() && is_full {
            assert_eq!(names(&report["broken"]), self.broken(&answer.map(Option::unwrap)));
        } else if left.is_empty() {
            self.assert_minimal(&report["clash"], &among, |_| false);
        }

        let (report, all) = (self.ask("repair --answer a.json"), self.solutions(&self.rules));
        let changes = |point: &Point| {
            let changed = (0..5).filter(|&at| answer[at].is_some_and(|value| value != point[at]));
            Vec::from_iter(changed.map(
                |at| json!({"variable": CELLS[at], "from": cell(at), "to": word(at, point[at])}),
            ))
        };
        if let Some(fewest) = all.iter().map(|it| changes(it).len()).min() {
            let found = point(&report["solution"]);
            assert_eq!(report["status"], if fewest == 0 { "valid" } else { "repaired" });
            assert!(
                all.contains(&found)
                    && changes(&found).len() == fewest
                    && report["optimal"] == true
            );
            assert_eq!(report["changes"], Value::from(changes(&found)));
        } else {
            assert_eq!(report["status"], "unrepairable");
        }

        let report = self.ask("hint --answer a.json");
        let is_forced =
            |at: usize| answer[at].is_none() && left.iter().all(|it| it[at] == left[0][at]);
        if left.is_empty() || !(0..5).any(is_forced) {
            assert_eq!(
                report["status"],
                if left.is_empty() {
                    "none"
                } else if is_full {
                    "finished"
                } else {
                    "open"
                }
            );
            return;
        }
        let at = CELLS.iter().position(|&name| report["variable"] == name).expect("a hint");
        assert!(is_forced(at) && report["value"] == word(at, left[0][at]));
        self.assert_minimal(&report["because"], &among, |it| it[at] == left[0][at]);
    }

    fn generate(&self, seed: u64) {
        let all = self.solutions(&self.rules);
        let fits = |answer: &Answer, point: &Point| {
            (0..5).all(|at| answer[at].is_none_or(|it| it == point[at]))
        };
        let is_unique = |answer: &Answer| all.iter().filter(|it| fits(answer, it)).count() == 1;
        let masked = |point: &Point, mask: usize| {
            std::array::from_fn(|at| (mask >> at & 1 == 1).then_some(point[at]))
        };
        let is_puzzle = |point: &Point, mask: usize| {
            let is_spare =
                |at: usize| mask >> at & 1 == 1 && is_unique(&masked(point, mask ^ 1 << at));
            is_unique(&masked(point, mask)) && !(0..5).any(is_spare)
        };
        let puzzles: HashSet<Answer> = (all.iter())
            .flat_map(|point| {
                (0..32)
                    .filter(move |&mask| is_puzzle(point, mask))
                    .map(move |mask| masked(point, mask))
            })
            .collect();
        let run = self
            .folder
            .run(FERZ, &format!("generate m.mzn -D n=2 --count 20 --seed {seed} --format jsonl"));
        if all.is_empty() {
            return assert_eq!(run.answer(), "{\"status\":\"none\"}\n");
        }
        assert_eq!(run.err.contains("found only"), puzzles.len() < 20, "{run:?}");
        let mut made = HashSet::new();
        for line in run.answer().lines() {
            let report: Value = serde_json::from_str(line).unwrap();
            let (givens, solution) = (answer(&report["givens"]), point(&report["solution"]));
            assert!(puzzles.contains(&givens) && made.insert(givens), "{line}");
            assert!(all.contains(&solution) && fits(&givens, &solution), "{line}");
        }
        assert_eq!(made.len(), puzzles.len().min(20));
    }
}

/// Shows the model of a case that fails.
impl Drop for Case {
    fn drop(&mut self) {
        for name in ["m.mzn", "part.mzn", "a.json"].iter().filter(|_| thread::panicking()) {
            eprintln!(
                "{name}:\n{}",
                std::fs::read_to_string(self.folder.path(name)).unwrap_or_default()
            );
        }
    }
}

fn word(cell: usize, value: i64) -> Value {
    if cell == 4 { HUES[value as usize - 1].into() } else { value.into() }
}

fn givens(answer: &Answer) -> Names {
    let given =
        |at: usize| Some(format!("{} = {}", CELLS[at], word(at, answer[at]?)).replace('"', ""));
    (0..5).filter_map(given).collect()
}

fn answer(printed: &Value) -> Answer {
    assert_eq!(Vec::from_iter(printed.as_object().unwrap().keys()), ["x", "hue"]);
    let hue = (1..).zip(HUES).find(|it| printed["hue"]["e"] == it.1).map(|it| it.0);
    std::array::from_fn(|at| if at == 4 { hue } else { printed["x"][at / 2][at % 2].as_i64() })
}

fn point(printed: &Value) -> Point {
    answer(printed).map(Option::unwrap)
}

fn names(list: &Value) -> Names {
    serde_json::from_value(list.clone()).unwrap()
}

fn without(names: &Names, name: &str) -> Names {
    names.iter().filter(|it| *it != name).cloned().collect()
}

fn run(seed: u64) {
    let random = &mut Random::seed_from_u64(seed);
    let case = Case::new(random);
    case.check_and_repair();
    case.generate(seed);
    // Half of the answers are drawn from a solution, or few would lead to a hint.
    let solution = case.solutions(&case.rules).choose(random).copied().filter(|_| random.random());
    let (point, is_full) = (
        solution.unwrap_or([(); 5].map(|()| random.random_range(1..=3))),
        random.random_ratio(1, 3),
    );
    case.judge(point.map(|value| (is_full || random.random()).then_some(value)));
}

#[test]
#[ignore = "needs minizinc"]
fn every_verdict_equals_brute_force() {
    let scale = std::env::var("FERZ_TEST_SCALE").map_or(1, |scale| scale.parse().unwrap());
    thread::scope(|scope| {
        for first in 0..2 {
            scope.spawn(move || (first..MODELS * scale).step_by(2).for_each(run));
        }
    });
}
