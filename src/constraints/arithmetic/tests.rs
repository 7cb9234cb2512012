use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::*;
use crate::constraints::harness::{Strength, check};
use crate::{Constraint, Model, Options, Solver};

type Meaning = fn(i128, i128) -> Option<i128>;

const PRODUCT: Meaning = |x, y| Some(x * y);
const QUOTIENT: Meaning = |x, y| (y != 0).then(|| x.abs() / y.abs() * x.signum() * y.signum());
const REMAINDER: Meaning = |x, y| Some(x - y * QUOTIENT(x, y)?);
const POWER: Meaning = |x, y| {
    // Past 200, only an exponent's parity can matter.
    let steps = y.abs().min(200 + y.abs() % 2);
    let power = (0..steps).fold(1_i128, |power, _| power.saturating_mul(x).max(-i128::MAX));
    if y < 0 { QUOTIENT(1, power) } else { Some(power) }
};

/// Tests tiny domains, then windows around solutions of every magnitude, then huge domains.
fn test<C: Constraint>(build: fn(IntVar, IntVar, IntVar) -> C, meaning: Meaning) {
    let holds = move |v: &[i64]| meaning(v[0].into(), v[1].into()) == Some(v[2].into());
    check(Strength::Checked, |case| {
        let vars = case.vars(3);
        case.post(build(vars[0], vars[1], vars[2]), &vars, holds);
    });
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let limit = i128::from(IntVar::LIMIT);
    for _ in 0..600 {
        let [x, y] = [(); 2].map(|()| {
            let most = [3, 6, 30, 59][random.random_range(0..4)];
            let size = 1_i64 << random.random_range(0..=most);
            random.random_range(-size..=size)
        });
        let z = meaning(x.into(), y.into()).unwrap_or(0).clamp(-limit, limit) as i64;
        let reach = 1_i64 << random.random_range(0..60);
        let ranges = [(x, 6), (y, 6), (z, reach)].map(|(value, reach)| {
            let [below, above] = [(); 2].map(|()| random.random_range(0..=reach));
            (value - below).max(-IntVar::LIMIT)..=(value + above).min(IntVar::LIMIT)
        });
        let mut model = Model::new();
        let vars = ranges.clone().map(|range| model.int_var(range));
        model.post(build(vars[0], vars[1], vars[2]));
        let pairs = ranges[0].clone().flat_map(|x| ranges[1].clone().map(move |y| (x, y)));
        let results = pairs.filter_map(|(x, y)| i64::try_from(meaning(x.into(), y.into())?).ok());
        let count = results.filter(|z| ranges[2].contains(z)).count() as u128;
        assert_eq!(Solver::new(&model).count().unwrap().complete(), Ok(count), "{ranges:?}");
    }
    converges(build, holds);
}

/// However a variable with a billion values or more is repeated, few nodes give an answer.
fn converges<C: Constraint>(
    build: fn(IntVar, IntVar, IntVar) -> C,
    holds: impl Fn(&[i64]) -> bool,
) {
    const BILLION: i64 = 1_000_000_000;
    let wide = [0..=BILLION, 2..=BILLION, -BILLION..=-2, -IntVar::LIMIT..=IntVar::LIMIT];
    let narrow = [0..=0, 1..=1, 2..=9, -7..=-2, BILLION + 7..=BILLION + 7];
    for places in [[0, 0, 0], [0, 0, 1], [0, 1, 0], [1, 0, 0]] {
        for (repeated, other) in
            wide.iter().flat_map(|a| wide.iter().chain(&narrow).map(move |b| (a, b)))
        {
            let mut model = Model::new();
            let pair = [repeated, other].map(|range| model.int_var(range.clone()));
            let vars = places.map(|place| pair[place]);
            model.post(build(vars[0], vars[1], vars[2]));
            let options = Options::new().failure_limit(100);
            let outcome = Solver::new(&model).options(options).solve().unwrap();
            let is_quick = outcome.is_complete() && outcome.stats().propagations < 1000;
            assert!(is_quick, "{places:?} of {repeated:?} and {other:?}");
            assert!(outcome.so_far().iter().all(|found| holds(&found.values(&vars))));
        }
    }
}

#[test]
fn products() {
    test(times, PRODUCT);
}

#[test]
fn quotients() {
    test(div, QUOTIENT);
}

#[test]
fn remainders() {
    test(modulo, REMAINDER);
}

#[test]
fn powers() {
    test(pow, POWER);
}
