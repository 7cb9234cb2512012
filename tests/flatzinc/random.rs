//! Seeded random models over every constraint, against brute force.

use std::collections::BTreeSet;

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::builtins::{self, Builtin};
use crate::{FERZ, FZN_FERZ, Folder, listed, value};

const VAR_ORDERS: [&str; 9] = [
    "input_order",
    "first_fail",
    "anti_first_fail",
    "smallest",
    "largest",
    "occurrence",
    "most_constrained",
    "max_regret",
    "dom_w_deg",
];
const VALUE_ORDERS: [&str; 9] = [
    "indomain",
    "indomain_min",
    "indomain_max",
    "indomain_middle",
    "indomain_median",
    "indomain_random",
    "indomain_split",
    "indomain_reverse_split",
    "indomain_interval",
];

/// Variables below this index are integers, and the rest Booleans.
const INTS: usize = 4;
const VARS: usize = 7;

#[derive(Clone, Copy)]
enum Term {
    Var(usize),
    Constant(i64),
}

impl Term {
    fn value(self, values: &[i64]) -> i64 {
        match self {
            Self::Var(index) => values[index],
            Self::Constant(value) => value,
        }
    }
}

/// A model, both as text and in a form that brute force can judge.
struct Sketch<'a> {
    random: Xoshiro256PlusPlus,
    declarations: String,
    items: String,
    domains: Vec<Vec<i64>>,
    shown: Vec<usize>,
    constraints: Vec<(&'a Builtin, Vec<Vec<Term>>)>,
    /// Aliases that narrow a variable, with their values.
    narrowed: Vec<(Term, Vec<i64>)>,
    names: usize,
}

fn join(items: impl IntoIterator<Item = impl ToString>) -> String {
    let items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    items.join(", ")
}

impl<'a> Sketch<'a> {
    /// A model with `focus` in it, and sometimes others of `all`.
    fn new(seed: u64, focus: &'a Builtin, all: &'a [Builtin]) -> Self {
        let mut sketch = Self {
            random: Xoshiro256PlusPlus::seed_from_u64(seed),
            declarations: String::new(),
            items: String::new(),
            domains: Vec::new(),
            shown: Vec::new(),
            constraints: Vec::new(),
            narrowed: Vec::new(),
            names: 0,
        };
        (0..VARS).for_each(|index| sketch.declare(index));
        sketch.constrain(focus);
        while sketch.random.random_bool(0.4) {
            let other = all.choose(&mut sketch.random).unwrap();
            sketch.constrain(other);
        }
        sketch
    }

    fn declare(&mut self, index: usize) {
        let (kind, values) = if index < INTS { self.set() } else { ("bool".into(), vec![0, 1]) };
        let is_shown = self.random.random_bool(0.85);
        let annotation = if is_shown { " :: output_var" } else { "" };
        self.declarations += &format!("var {kind}: v{index}{annotation};\n");
        self.shown.extend(is_shown.then_some(index));
        self.domains.push(values);
    }

    fn set(&mut self) -> (String, Vec<i64>) {
        if self.random.random_bool(0.6) {
            let (min, max) = (self.random.random_range(-2..=1), self.random.random_range(1..=4));
            return (format!("{min}..{max}"), (min..=max).collect());
        }
        let mut values: Vec<i64> = (-3..=4).filter(|_| self.random.random_bool(0.5)).collect();
        // A far value takes the domain out of one machine word.
        values.extend((values.is_empty() || self.random.random_bool(0.2)).then_some(100));
        (format!("{{{}}}", join(&values)), values)
    }

    /// A variable, an alias or a constant, by one of the letters of [`Builtin::signature`].
    fn term(&mut self, letter: char) -> (String, Term) {
        let is_bool = "btc".contains(letter);
        let (mut text, term) = if "ktp".contains(letter) || self.random.random_bool(0.15) {
            let range = if is_bool {
                0..=1
            } else if letter == 'p' {
                0..=3
            } else {
                -2..=3
            };
            let value = self.random.random_range(range);
            let text = if is_bool { (value == 1).to_string() } else { value.to_string() };
            (text, Term::Constant(value))
        } else {
            let index = self.random.random_range(if is_bool { INTS..VARS } else { 0..INTS });
            (format!("v{index}"), Term::Var(index))
        };
        if letter == 'n' || (!"ktp".contains(letter) && self.random.random_bool(0.15)) {
            let kind = match letter {
                _ if is_bool => "bool".into(),
                'n' => self.narrow(term, ("0..4".into(), (0..=4).collect())),
                _ if self.random.random_bool(0.7) => "int".into(),
                _ => {
                    let set = self.set();
                    self.narrow(term, set)
                }
            };
            text = self.name(&format!("var {kind}"), &text);
        }
        (text, term)
    }

    fn narrow(&mut self, term: Term, (text, values): (String, Vec<i64>)) -> String {
        self.narrowed.push((term, values));
        text
    }

    /// Declares a new name for `text`.
    fn name(&mut self, kind: &str, text: &str) -> String {
        self.names += 1;
        self.declarations += &format!("{kind}: n{} = {text};\n", self.names);
        format!("n{}", self.names)
    }

    fn array(&mut self, letter: char, length: usize) -> (String, Vec<Term>) {
        let (texts, terms): (Vec<_>, _) = (0..length).map(|_| self.term(letter)).unzip();
        let mut text = format!("[{}]", join(texts));
        if !"ktp".contains(letter) && self.random.random_bool(0.3) {
            let kind = if "bc".contains(letter) { "bool" } else { "int" };
            text = self.name(&format!("array [1..{length}] of var {kind}"), &text);
        }
        (text, terms)
    }

    fn constrain(&mut self, builtin: &'a Builtin) {
        let length = self.random.random_range(builtin.shortest..=4);
        let constants = |values: &[i64]| values.iter().copied().map(Term::Constant).collect();
        let mut argument = |letter: char| match letter {
            's' => {
                let (text, values) = self.set();
                (text, constants(&values))
            }
            'F' => {
                let states: Vec<_> = (1..=3).filter(|_| self.random.random_bool(0.6)).collect();
                (format!("{{{}}}", join(&states)), constants(&states))
            }
            'W' => {
                let rows = self.random.random_range(1..6);
                self.array('t', length * rows)
            }
            'R' | 'D' => {
                let (count, range) = match letter {
                    'R' => (length * self.random.random_range(1..12), -1..=3),
                    _ => (9, 0..=3),
                };
                let values: Vec<_> =
                    (0..count).map(|_| self.random.random_range(range.clone())).collect();
                (format!("[{}]", join(&values)), constants(&values))
            }
            '0'..='9' => (letter.into(), constants(&[letter as i64 - '0' as i64])),
            'J' | 'C' => {
                let own = self.random.random_range(0..=3);
                self.array(letter.to_ascii_lowercase(), own)
            }
            'A'..='Z' => self.array(letter.to_ascii_lowercase(), length),
            _ => {
                let (text, term) = self.term(letter);
                (text, vec![term])
            }
        };
        let (texts, terms): (Vec<_>, _) = builtin.signature.chars().map(&mut argument).unzip();
        let strength = ["", "", " :: bounds", " :: domain"].choose(&mut self.random).unwrap();
        self.items += &format!("constraint {}({}){strength};\n", builtin.name, join(texts));
        self.constraints.push((builtin, terms));
    }

    fn search(&mut self, depth: usize) -> String {
        if depth < 2 && self.random.random_bool(0.3) {
            let (first, second) = (self.search(depth + 1), self.search(depth + 1));
            return format!("seq_search([{first}, {second}])");
        }
        let (kind, letter) = *[("int", 'j'), ("bool", 'c')].choose(&mut self.random).unwrap();
        let length = self.random.random_range(0..=4);
        let (vars, _) = self.array(letter, length);
        let var_order = VAR_ORDERS.choose(&mut self.random).unwrap();
        let value_order = VALUE_ORDERS.choose(&mut self.random).unwrap();
        format!("{kind}_search({vars}, {var_order}, {value_order}, complete)")
    }

    /// The model up to its goal.
    fn text(&mut self) -> String {
        let search = match self.random.random_bool(0.7) {
            true => format!(":: {}", self.search(0)),
            false => String::new(),
        };
        format!("{}{}solve {search}", self.declarations, self.items)
    }

    /// The shown values of every solution, sorted and without repeats.
    fn brute_force(&self) -> Vec<Vec<i64>> {
        let mut found = BTreeSet::new();
        for mut number in 0..self.domains.iter().map(Vec::len).product() {
            let values: [i64; VARS] = std::array::from_fn(|index| {
                let domain = &self.domains[index];
                let value = domain[number % domain.len()];
                number /= domain.len();
                value
            });
            let evaluate =
                |terms: &Vec<Term>| terms.iter().map(|term| term.value(&values)).collect();
            if self.narrowed.iter().all(|(term, set)| set.contains(&term.value(&values)))
                && self.constraints.iter().all(|(builtin, arguments)| {
                    builtin.holds(&arguments.iter().map(evaluate).collect::<Vec<_>>())
                })
            {
                found.insert(self.shown.iter().map(|&index| values[index]).collect());
            }
        }
        found.into_iter().collect()
    }
}

/// Calls `check` with models of each constraint, until enough of them had a solution.
/// It gets a model without its goal, the names shown, and the solutions.
fn each_model(first_seed: u64, enough: usize, check: impl Fn(&str, &[String], &[Vec<i64>])) {
    let scale = std::env::var("FERZ_TEST_SCALE").map_or(1, |scale| scale.parse().unwrap());
    let all = builtins::all();
    let mut seeds = first_seed..;
    for focus in &all {
        let (mut solvable, mut unsolvable) = (0, 0);
        while solvable < enough * scale {
            let mut sketch = Sketch::new(seeds.next().unwrap(), focus, &all);
            let (text, solutions) = (sketch.text(), sketch.brute_force());
            *if solutions.is_empty() { &mut unsolvable } else { &mut solvable } += 1;
            assert!(unsolvable < 500 * scale, "{} never holds", focus.name);
            if !solutions.is_empty() || unsolvable <= enough * scale {
                let names: Vec<_> = sketch.shown.iter().map(|index| format!("v{index}")).collect();
                check(&text, &names, &solutions);
            }
        }
    }
}

fn answer(program: &str, arguments: &str, model: &str) -> String {
    let run = Folder::with(&[("m.fzn", model)]).run(program, &format!("{arguments} m.fzn"));
    let is_quiet = run.err.lines().all(|line| line.contains("`indomain_interval`"));
    assert!(run.status == 0 && is_quiet, "{model}\n{run:?}");
    run.out
}

#[test]
fn listings_equal_brute_force() {
    each_model(0, 3, |text, names, solutions| {
        let model = format!("{text} satisfy;");
        let flags =
            ["-a", "-a --learning on", "-a -f", "-a -p 2", "-a -f --learning on"][text.len() % 5];
        assert!(listed(&answer(FZN_FERZ, flags, &model), names) == solutions, "{flags}\n{model}");
    });
}

#[test]
fn counts_equal_brute_force() {
    each_model(1 << 32, 1, |text, _, solutions| {
        let model = format!("{text} satisfy;");
        assert_eq!(answer(FERZ, "count", &model), format!("{}\n", solutions.len()), "{model}");
    });
}

#[test]
fn optima_equal_brute_force() {
    each_model(2 << 32, 1, |text, names, solutions| {
        let Some(name) = names.first().filter(|&name| *name < format!("v{INTS}")) else {
            return;
        };
        let (goal, best) = match text.len() % 2 {
            0 => ("minimize", solutions.first()),
            _ => ("maximize", solutions.last()),
        };
        let model = format!("{text} {goal} {name};");
        let out = answer(
            FZN_FERZ,
            ["", "--learning on", "-f", "-f --learning on"][text.len() % 4],
            &model,
        );
        assert!(listed(&out, names).iter().all(|row| solutions.contains(row)), "{model}");
        let found = out.contains("---").then(|| value(&out, name));
        assert_eq!(found, best.map(|row| row[0]), "{model}");
    });
}
