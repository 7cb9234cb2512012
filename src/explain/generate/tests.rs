use std::collections::BTreeSet;

use crate::explain::samples::{Sample, VARS};
use crate::*;

/// Sets of clues, and the values of their variables.
type Puzzles = BTreeSet<(Vec<usize>, Vec<i64>)>;

/// Every minimal puzzle, by brute force.
fn all_puzzles(solutions: &[Vec<i64>], groups: &[Vec<usize>], shown: &[usize]) -> Puzzles {
    let mut puzzles = Puzzles::new();
    for solution in solutions {
        let vars = |chosen: &[usize]| {
            Vec::from_iter(chosen.iter().flat_map(|&group| groups[group].clone()))
        };
        let is_unique = |chosen: &[usize]| {
            let agrees = |other: &Vec<i64>, vars: &[usize]| {
                vars.iter().all(|&var| other[var] == solution[var])
            };
            solutions.iter().all(|other| !agrees(other, &vars(chosen)) || agrees(other, shown))
        };
        for bits in 0..1 << groups.len() {
            let chosen: Vec<usize> =
                (0..groups.len()).filter(|group| bits >> group & 1 == 1).collect();
            let without = |at: usize| [&chosen[..at], &chosen[at + 1..]].concat();
            if is_unique(&chosen) && !(0..chosen.len()).any(|at| is_unique(&without(at))) {
                puzzles.insert((
                    chosen.clone(),
                    vars(&chosen).iter().map(|&var| solution[var]).collect(),
                ));
            }
        }
    }
    puzzles
}

#[test]
fn a_setter_makes_each_unique_and_minimal_puzzle_once() {
    let shapes: [(&[&[usize]], &[usize]); 4] = [
        (&[&[0], &[1], &[2], &[3]], &[0, 1, 2, 3]),
        (&[&[3], &[4], &[5]], &[0, 1, 2]),
        (&[&[0, 5], &[1, 4], &[2]], &[2, 3]),
        (&[&[0], &[1], &[4, 5]], &[0, 1]),
    ];
    let (mut made, mut barren) = (0, 0);
    for seed in 0..60 {
        let mut sample = Sample::new(seed, 3 + seed as usize % 3);
        let (groups, shown) = shapes[seed as usize % 4];
        let groups: Vec<Vec<usize>> = groups.iter().map(|group| group.to_vec()).collect();
        let expected = all_puzzles(&sample.solutions(|_| true), &groups, shown);

        let vars = |indices: &[usize]| Vec::from_iter(indices.iter().map(|&var| sample.vars[var]));
        let recipe = groups.iter().fold(Recipe::new(), |recipe, group| recipe.group(vars(group)));
        let shown = vars(shown);
        sample.model.project(shown);
        let mut setter = Solver::new(&sample.model).inquiry(&[]).unwrap().setter(recipe).unwrap();
        let mut puzzles = Puzzles::new();
        while let Some(puzzle) = setter.generate().unwrap().complete().unwrap() {
            assert!(
                puzzle.is_minimal() && sample.model.is_solution(puzzle.solution()),
                "seed {seed}"
            );
            assert!(puzzles.insert(puzzle.key()), "seed {seed}");
        }
        assert_eq!(puzzles, expected, "seed {seed}");
        (made, barren) = (made + puzzles.len(), barren + usize::from(puzzles.is_empty()));
    }
    assert!(made > 300 && barren > 0, "{made}, {barren}");
}

#[test]
fn a_graded_puzzle_has_the_grade_of_its_path() {
    let mut counts = [0; 4];
    for seed in 0..24 {
        let (sample, grade) = (Sample::new(seed, 5), 1 + seed as u8 % 3);
        let solver = Solver::new(&sample.model);
        let mut setter = solver.inquiry(&[]).unwrap().setter(Recipe::new().grade(grade)).unwrap();
        let outcome = setter.generate().unwrap();
        let Some(puzzle) = outcome.so_far() else {
            assert_eq!(outcome.stop(), Some(Stop::GaveUp));
            continue;
        };
        let givens = puzzle.givens().iter().map(|&var| var.eq(puzzle.solution().value(var)));
        let givens: Vec<_> = givens.collect();
        let path = solver.inquiry(&givens).unwrap().path().unwrap().complete().unwrap();
        assert_eq!((path.grade(), path.steps.len() + givens.len()), (grade, VARS), "seed {seed}");
        let count_without = |at: usize| {
            let rest = [&givens[..at], &givens[at + 1..]].concat();
            solver.clone().assume(rest).count().unwrap().complete().unwrap()
        };
        assert_eq!(puzzle.is_minimal(), (0..givens.len()).all(|at| count_without(at) > 1));
        counts[grade as usize] += 1;
    }
    assert!(counts[1..].iter().all(|&count| count >= 3), "{counts:?}");
}

/// Digits that differ in each line of a square, and the sum of each line.
fn kakuro(side: usize) -> (Model, Vec<IntVar>) {
    let mut model = Model::new();
    let digits = Grid::from_fn(side, side, |_, _| model.int_var(1..=9));
    let mut sums = Vec::new();
    for line in (0..side).flat_map(|at| [digits.row(at), digits.column(at)]) {
        model.post(all_different(&line));
        sums.push(model.define(line.iter().sum::<Sum>()));
    }
    model.project(digits.vars());
    (model, sums)
}

#[test]
fn a_walk_finds_the_rare_grid_that_its_sums_fix() {
    let (model, sums) = kakuro(3);
    let mut setter =
        Solver::new(&model).inquiry(&[]).unwrap().setter(Recipe::new().clues(sums)).unwrap();
    for _ in 0..3 {
        let puzzle = setter.generate().unwrap().complete().unwrap().unwrap();
        let givens = puzzle.givens().iter().map(|&var| var.eq(puzzle.solution().value(var)));
        assert_eq!(Solver::new(&model).assume(givens).count().unwrap().complete(), Ok(1));
    }
}

#[test]
fn clues_that_never_fix_a_solution_give_no_puzzle() {
    let (model, sums) = kakuro(3);
    let solver = Solver::new(&model).options(Options::new().failure_limit(20_000));
    let outcome = solver
        .inquiry(&[])
        .unwrap()
        .setter(Recipe::new().clues(&sums[..4]))
        .unwrap()
        .generate()
        .unwrap();
    assert_eq!((outcome.so_far(), outcome.stop()), (&None, Some(Stop::FailureLimit)));
}
