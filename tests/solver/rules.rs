//! Every question of an inquiry against brute force, on random models with named rules.

use std::sync::Arc;

use ferz::*;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::random::pigeons;

type Test = Arc<dyn Fn(&[i64]) -> bool>;

/// Four variables from 0 to 3, of which the first three may be all that is shown.
struct Case {
    model: Model,
    vars: Vec<IntVar>,
    shown: usize,
    clues: Vec<Literal>,
    given: Vec<usize>,
    /// Each assignment that keeps the law, with the positions that it breaks, as bits.
    table: Vec<(Vec<i64>, u32)>,
    all: u32,
}

impl Case {
    fn new(seed: u64) -> Self {
        let (mut rng, mut model) = (Xoshiro256PlusPlus::seed_from_u64(seed), Model::new());
        let (vars, shown) = (model.int_vars(4, 0..=3), rng.random_range(3..=4));
        model.project(&vars[..shown]);
        model.minimize(vars[0]);
        model.post((vars[0] + vars[1] + vars[3]).ne(4));
        let given: Vec<usize> =
            (0..shown).filter(|_| rng.random_ratio(seed as u32 % 4, 3)).collect();
        let (mut clues, mut tests) = (Vec::new(), Vec::<Vec<Test>>::new());
        for &at in &given {
            let value = rng.random_range(0..=3);
            clues.push(vars[at].eq(value));
            tests.push(vec![Arc::new(move |v| v[at] == value)]);
        }
        for _ in 0..rng.random_range(1..3 + seed % 7) {
            let name = format!("rule {}", rng.random_range(0..7));
            let picked: Vec<usize> = [0, 1, 2, 3].choose_multiple(&mut rng, 3).copied().collect();
            let ([a, b, c], k) = ([picked[0], picked[1], picked[2]], rng.random_range(0..=3));
            let [x, y, z] = [a, b, c].map(|at| vars[at]);
            macro_rules! rule {
                ($constraint:expr, $test:expr) => {{
                    model.rule(&name, $constraint);
                    Arc::new($test) as Test
                }};
            }
            let test = match rng.random_range(0..9) {
                0 => rule!(x.ne(k), move |v: &[i64]| v[a] != k),
                1 => rule!(x.eq(y), move |v: &[i64]| v[a] == v[b]),
                2 => rule!((x + y + z).ge(3 * k + 1), move |v: &[i64]| v[a] + v[b] + v[c] > 3 * k),
                3 => rule!(x.lt(y).iff(z.ge(k)), move |v: &[i64]| (v[a] < v[b]) == (v[c] >= k)),
                4 => rule!((x + 1).eq(y).only_if(z.ne(k)), move |v: &[i64]| v[c] == k
                    || v[a] + 1 == v[b]),
                5 => rule!(clause([x.eq(k), y.le(1)]), move |v: &[i64]| v[a] == k || v[b] <= 1),
                6 => rule!(at_least(2, [x.eq(k), y.eq(k), z.gt(1)]), move |v: &[i64]| {
                    [v[a] == k, v[b] == k, v[c] > 1].iter().filter(|&&it| it).count() >= 2
                }),
                7 => rule!(all_different([x, y, z]), move |v: &[i64]| v[a] != v[b]
                    && v[b] != v[c]
                    && v[a] != v[c]),
                _ => rule!(predicate([x, y], move |v| v[0] * v[1] == k), move |v: &[i64]| v[a]
                    * v[b]
                    == k),
            };
            let at = given.len() + model.rules().iter().position(|own| *own == name).unwrap();
            tests.resize(tests.len().max(at + 1), Vec::new());
            tests[at].push(test);
        }
        let broken =
            |v: &[i64]| bits((0..tests.len()).filter(|&at| !tests[at].iter().all(|test| test(v))));
        let rows = (0..256).map(|code| Vec::from_iter((0..4).map(|at| code >> (2 * at) & 3)));
        let table =
            rows.filter(|v| v[0] + v[1] + v[3] != 4).map(|v| (v.clone(), broken(&v))).collect();
        Self { model, vars, shown, clues, given, table, all: (1 << tests.len()) - 1 }
    }

    fn inquiry(&self, seed: u64) -> Inquiry<'_> {
        Solver::new(&self.model).options(Options::new().seed(seed)).inquiry(&self.clues).unwrap()
    }

    /// What is shown of the assignments that keep these positions.
    fn solutions(&self, kept: u32) -> Vec<&[i64]> {
        let rows = self.table.iter().filter(|row| row.1 & kept == 0);
        let mut shown: Vec<&[i64]> = rows.map(|row| &row.0[..self.shown]).collect();
        shown.sort();
        shown.dedup();
        shown
    }

    fn breaks(&self, solution: &Solution) -> u32 {
        self.table.iter().find(|row| row.0 == solution.values(&self.vars)).unwrap().1
    }

    fn clue_bits(&self) -> u32 {
        (1 << self.clues.len()) - 1
    }
}

fn bits(positions: impl IntoIterator<Item = usize>) -> u32 {
    positions.into_iter().map(|at| 1 << at).sum()
}

/// Whether a set passes a test, and none with a member less does.
fn is_minimal(set: &[usize], passes: impl Fn(u32) -> bool) -> bool {
    let all = bits(set.iter().copied());
    passes(all) && set.iter().all(|at| !passes(all ^ 1 << at))
}

#[test]
fn each_verdict_clash_and_redundant_rule_is_right() {
    let mut kinds = [0; 4];
    for seed in 0..400 {
        let case = Case::new(seed);
        let (mut inquiry, solutions) = (case.inquiry(0), case.solutions(case.all));
        match inquiry.diagnose().unwrap().complete().unwrap() {
            Diagnosis::Unique(only) => {
                assert_eq!((solutions.len(), case.breaks(&only)), (1, 0), "seed {seed}");
                let rules = case.clues.len()..case.all.count_ones() as usize;
                let spare = rules.filter(|at| case.solutions(case.all ^ 1 << at).len() == 1);
                let found = inquiry.redundant(&only).unwrap().complete().unwrap();
                assert_eq!(found, Vec::from_iter(spare), "seed {seed}");
                kinds[usize::from(found.is_empty())] += 1;
            }
            Diagnosis::Several(a, b) => {
                assert_eq!((case.breaks(&a), case.breaks(&b)), (0, 0), "seed {seed}");
                let differ =
                    case.vars[..case.shown].iter().filter(|&&var| a.value(var) != b.value(var));
                let differ = Vec::from_iter(differ.copied());
                assert!(!differ.is_empty() && inquiry.differences(&a, &b) == differ, "seed {seed}");
                kinds[2] += 1;
            }
            Diagnosis::Clash(set) => {
                assert!(is_minimal(&set, |set| case.solutions(set).is_empty()), "seed {seed}");
                kinds[3] += 1;
            }
            other => panic!("{other:?}"),
        }
        if case.clues.len() == 4 {
            let row = case.table.iter().find(|row| row.1 & case.clue_bits() == 0);
            let broken = inquiry.broken().unwrap().complete().unwrap();
            assert_eq!(broken.map(bits), row.map(|row| row.1), "seed {seed}");
        }
    }
    assert!(kinds.iter().all(|&cases| cases >= 3), "{kinds:?}");
}

#[test]
fn each_repair_is_smallest() {
    for seed in 0..300 {
        let case = Case::new(seed);
        let (mut inquiry, most) = (case.inquiry(0), [usize::MAX, 1, 2][seed as usize % 3]);
        let repairs = [
            (inquiry.drop_clues(most), case.clue_bits()),
            (inquiry.drop_rules(most), case.all ^ case.clue_bits()),
        ];
        for (repair, open) in repairs {
            let costs = case
                .table
                .iter()
                .filter(|row| row.1 & !open == 0)
                .map(|row| row.1.count_ones() as usize);
            let repair = repair.unwrap().complete().unwrap();
            let size = repair.as_ref().map(|it| it.dropped().len());
            assert_eq!(size, costs.min().filter(|&it| it <= most), "seed {seed}");
            assert!(
                repair.is_none_or(|it| case.breaks(it.solution()) == bits(it.dropped().to_vec()))
            );
        }
    }
}

#[test]
fn a_repair_among_many_clues_is_smallest() {
    // Neighbours differ, so each run of equal values needs half of them changed.
    let (mut rng, mut model) = (Xoshiro256PlusPlus::seed_from_u64(1), Model::new());
    let cells = model.int_vars(500, 0..20);
    cells.windows(2).for_each(|pair| model.post(pair[0].ne(pair[1])));
    let values: Vec<i64> = cells.iter().map(|_| rng.random_range(0..20)).collect();
    let fewest: usize = values.chunk_by(|a, b| a == b).map(|run| run.len() / 2).sum();
    let clues: Vec<_> = cells.iter().zip(&values).map(|(cell, &value)| cell.eq(value)).collect();
    let mut inquiry = Solver::new(&model).inquiry(&clues).unwrap();
    let repair = inquiry.drop_clues(usize::MAX).unwrap().complete().unwrap().unwrap();
    let changed = (0..500).filter(|&at| repair.solution().value(cells[at]) != values[at]);
    assert_eq!(Vec::from_iter(changed), repair.dropped());
    assert!(repair.dropped().len() == fewest && model.is_solution(repair.solution()));
    assert_eq!(inquiry.drop_clues(fewest - 1).unwrap().complete(), Ok(None));
}

#[test]
fn each_hint_is_forced_by_all_of_its_reason() {
    let mut kinds = [0; 4];
    for seed in 0..400 {
        let case = Case::new(seed);
        let solutions = case.solutions(case.all);
        let blanks = Vec::from_iter((0..case.shown).filter(|at| !case.given.contains(at)));
        let (kind, is_right) = match case.inquiry(0).hint().unwrap().complete().unwrap() {
            Hint::Forced { var, value, reason } => {
                let at = case.vars.iter().position(|&own| own == var).unwrap();
                let forces = |set| case.solutions(set).iter().all(|v| v[at] == value);
                (0, !solutions.is_empty() && blanks.contains(&at) && is_minimal(&reason, forces))
            }
            Hint::Finished(solution) => (1, blanks.is_empty() && case.breaks(&solution) == 0),
            Hint::Open => {
                let is_open = |&at: &usize| solutions.iter().any(|v| v[at] != solutions[0][at]);
                (2, !blanks.is_empty() && blanks.iter().all(is_open))
            }
            Hint::Clash(set) => (3, is_minimal(&set, |set| case.solutions(set).is_empty())),
            other => panic!("{other:?}"),
        };
        assert!(is_right, "seed {seed}");
        kinds[kind] += 1;
    }
    assert!(kinds.iter().all(|&cases| cases >= 3), "{kinds:?}");
}

#[test]
fn each_generated_puzzle_is_unique_and_minimal() {
    let mut varied = 0;
    for seed in 0..200 {
        let case = Case::new(seed);
        let generate = |seed| case.inquiry(seed).generate().unwrap().complete().unwrap();
        let (solutions, puzzle) = (case.solutions(case.all), generate(1));
        assert_eq!(
            (puzzle.is_none(), &puzzle),
            (solutions.is_empty(), &generate(1)),
            "seed {seed}"
        );
        varied += usize::from(puzzle != generate(2));
        let Some(puzzle) = puzzle else { continue };
        let values = puzzle.solution().values(&case.vars);
        let givens = Vec::from_iter((0..4).filter(|&at| puzzle.givens().contains(&case.vars[at])));
        let fits = |v: &[i64], set: u32| {
            (0..case.shown).all(|at| set >> at & 1 == 0 || v[at] == values[at])
        };
        let is_unique = |set| solutions.iter().filter(|v| fits(v, set)).count() == 1;
        assert!(
            case.breaks(puzzle.solution()) == 0 && is_minimal(&givens, is_unique),
            "seed {seed}"
        );
    }
    assert!(varied > 20, "{varied}");
}

#[test]
fn a_stopped_question_says_so() {
    let model = pigeons(20);
    let mut inquiry =
        Solver::new(&model).options(Options::new().failure_limit(50)).inquiry(&[]).unwrap();
    let hint = inquiry.hint().unwrap();
    assert_eq!((hint.stop(), hint.so_far()), (Some(Stop::FailureLimit), &Hint::Unknown));
    assert_eq!(inquiry.generate().unwrap().stop(), Some(Stop::FailureLimit));
    assert_eq!(inquiry.broken().unwrap().stop(), Some(Stop::FailureLimit));
    assert_eq!(inquiry.drop_rules(1).unwrap().stop(), Some(Stop::FailureLimit));
}
