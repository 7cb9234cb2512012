use ferz::{Answer, Diagnosis, Options, Solver, Stop};
use rand::Rng;

use crate::random::{Random, pigeons};

#[test]
fn diagnosis_and_relaxation_agree_with_brute_force() {
    let mut kinds = [0; 3];
    for seed in 0..300 {
        let mut case = Random::new(seed, false);
        let (count, rng) = (case.vars.len(), &mut case.rng);
        let given: Vec<(usize, i64)> = match case.solutions.last().filter(|_| seed % 2 == 0) {
            Some(solution) => solution.iter().copied().enumerate().skip(1).collect(),
            None => {
                (0..6).map(|_| (rng.random_range(0..count), rng.random_range(-1..=2))).collect()
            }
        };
        let clues: Vec<_> = given.iter().map(|&(at, value)| case.vars[at].eq(value)).collect();
        let broken = |v: &[i64]| {
            Vec::from_iter((0..given.len()).filter(|&clue| v[given[clue].0] != given[clue].1))
        };
        let can_hold = |set: &[usize]| {
            case.solutions.iter().any(|v| broken(v).iter().all(|clue| !set.contains(clue)))
        };
        let fitting: Vec<_> =
            case.solutions.iter().filter(|v| broken(v).is_empty()).cloned().collect();

        let solver = Solver::new(&case.model);
        match solver.diagnose(&clues).unwrap().complete().unwrap() {
            Diagnosis::Unique(only) => {
                assert_eq!(case.read([only]), fitting);
                kinds[0] += 1;
            }
            Diagnosis::Several(a, b) => {
                assert!(a != b && case.read([a, b]).iter().all(|v| fitting.contains(v)));
                kinds[1] += 1;
            }
            Diagnosis::Clash(set) => {
                assert!(!can_hold(&set));
                assert!((0..set.len()).all(|at| can_hold(&[&set[..at], &set[at + 1..]].concat())));
                kinds[2] += 1;
            }
            other => panic!("{other:?}"),
        }
        let relaxed = solver.relax(&clues).unwrap().complete().unwrap();
        let fewest = case.solutions.iter().map(|v| broken(v).len()).min();
        assert_eq!(relaxed.as_ref().map(|relaxed| relaxed.dropped().len()), fewest);
        if let Some(relaxed) = relaxed {
            assert!(case.model.is_solution(relaxed.solution()));
            assert_eq!(broken(&relaxed.solution().values(&case.vars)), relaxed.dropped());
        }
    }
    assert!(kinds.iter().all(|&cases| cases >= 10), "{kinds:?}");
}

#[test]
fn incremental_answers_agree_with_brute_force() {
    let mut kinds = [0; 2];
    for seed in 0..60 {
        let case = Random::new(seed, false);
        let (mut search, mut rng) =
            (Solver::new(&case.model).incremental().unwrap(), case.rng.clone());
        for _ in 0..8 {
            let bounds =
                [(); 3].map(|()| (rng.random_range(0..case.vars.len()), rng.random_range(-1..=2)));
            let holds =
                |v: &[i64], set: &[usize]| set.iter().all(|&it| v[bounds[it].0] <= bounds[it].1);
            let assumptions = bounds.map(|(at, most)| case.vars[at].le(most));
            match search.solve(&assumptions).unwrap().complete().unwrap() {
                Answer::Solution(found) => {
                    let values = found.values(&case.vars);
                    assert!(
                        case.solutions.contains(&values) && holds(&values, &[0, 1, 2]),
                        "{seed}"
                    );
                    kinds[0] += 1;
                }
                Answer::Core(core) => {
                    assert!(
                        core.is_sorted() && !case.solutions.iter().any(|v| holds(v, &core)),
                        "{seed}"
                    );
                    kinds[1] += usize::from(!core.is_empty());
                }
                other => panic!("{other:?}"),
            }
        }
    }
    assert!(kinds.iter().all(|&cases| cases >= 30), "{kinds:?}");
}

#[test]
fn a_stopped_series_says_so() {
    let model = pigeons(20);
    let solver = Solver::new(&model).options(Options::new().failure_limit(50));
    let outcome = solver.diagnose(&[]).unwrap();
    assert_eq!((outcome.stop(), outcome.so_far()), (Some(Stop::FailureLimit), &Diagnosis::Unknown));
    assert_eq!(solver.relax(&[]).unwrap().stop(), Some(Stop::FailureLimit));
}

#[test]
fn a_counting_argument_gives_a_minimal_clash() {
    let mut model = ferz::Model::new();
    let (projects, sizes) = (model.int_vars(40, 0..14), model.int_vars(14, 0..=4));
    model.post(ferz::global_cardinality(&projects, (0..).zip(sizes.iter().copied())));
    for (project, size) in (0..).zip(&sizes) {
        let led = projects[..6].iter().map(|senior| senior.eq(project));
        model.rule(format!("{project} has a senior"), ferz::clause(led.chain([size.eq(0)])));
    }
    let mut inquiry = Solver::new(&model).inquiry(&[]).unwrap();
    // Six seniors lead 24 people, so the rest need four projects without a rule.
    let diagnosis = inquiry.diagnose().unwrap().complete().unwrap();
    assert!(matches!(&diagnosis, Diagnosis::Clash(rules) if rules.len() == 11), "{diagnosis:?}");
}
