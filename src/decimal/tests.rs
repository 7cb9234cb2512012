//! Decimals against a brute force in exact fractions.

use num_rational::Ratio;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::search::planter::seeds;
use crate::{Decimal, Error, Fraction, IntVar, Model, Relation, Solver};

type Exact = Ratio<i128>;

#[test]
fn a_float_is_the_number_that_was_written() {
    for (float, numerator, denominator) in [
        (18.45, 369, 20),
        (-0.1 * 3.0, -3, 10),
        (0.1 + 0.2 - 0.3, 0, 1),
        (1000.4 - 1000.1, 3, 10),
        (0.1428571428571428, 1, 7),
        (1234.56 / 7.0, 30864, 175),
        (123456.7891 * 3.0, 3703703673, 10000),
        (0.3000000000001, 3000000000001, 10_i128.pow(13)),
        (12345678901.23, 1234567890123, 100),
        (2.0_f64.sqrt() - 1e-15, 1414213562373094, 10_i128.pow(15)),
        (1e22, 10_i128.pow(22), 1),
        (2.5e-20, 1, 4 * 10_i128.pow(19)),
    ] {
        assert_eq!(Fraction::from_f64(float), Fraction::new(numerator, denominator), "{float:?}");
    }
    assert_eq!([f64::NAN, f64::INFINITY, 1e300, 1e-300].map(Fraction::from_f64), [None; 4]);
}

/// A random expression, and its value for each of `points` unless it has none.
fn draw(
    depth: u32,
    vars: &[IntVar],
    points: &[Vec<i64>],
    random: &mut impl Rng,
) -> (Decimal, Vec<Option<Exact>>) {
    let denominator = [1, 3, 4, 7, 10, 100][random.random_range(0..6)];
    let number =
        Exact::new(random.random_range(1..30) * [1, -1][random.random_range(0..2)], denominator);
    let (float, at) = (Fraction(number).to_f64(), random.random_range(0..vars.len()));
    if depth == 0 {
        return match random.random_range(0..4) {
            0 => (float.into(), vec![Some(number); points.len()]),
            _ => (
                float * vars[at],
                points.iter().map(|point| Some(number * i128::from(point[at]))).collect(),
            ),
        };
    }
    let ((left, a), (right, b)) =
        (draw(depth - 1, vars, points, random), draw(depth - 1, vars, points, random));
    let kind = random.random_range(0..9);
    let value = |((a, b), point): ((Option<Exact>, Option<Exact>), &Vec<i64>)| {
        let (a, b) = (a?, b?);
        match kind {
            0 | 1 => Some(a + b),
            2 => Some(a - b),
            3 => Some(a * b),
            4 => Some(a / number + b),
            5 => Some(a.max(b)),
            6 => Some(a.min(b)),
            7 => Some(a.max(-a) + b),
            _ => [a, number, b].get(usize::try_from(point[at]).ok()?).copied(),
        }
    };
    let decimal = match kind {
        0 | 1 => left + right,
        2 => left - right,
        3 => left * right,
        4 => left / float + right,
        5 => left.max(right),
        6 => left.min(right),
        7 => left.abs() + right,
        _ => Decimal::element(vars[at], [left, float.into(), right]),
    };
    (decimal, a.into_iter().zip(b).zip(points).map(value).collect())
}

#[test]
fn counts_and_optima_are_those_of_exact_fractions() {
    type Comparison = (fn(Decimal, Decimal) -> Relation, fn(&Exact, &Exact) -> bool);
    let comparisons: [Comparison; 6] = [
        (Decimal::eq, Exact::eq),
        (Decimal::ne, Exact::ne),
        (Decimal::le, Exact::le),
        (Decimal::lt, Exact::lt),
        (Decimal::ge, Exact::ge),
        (Decimal::gt, Exact::gt),
    ];
    let points = Vec::from_iter(
        (0..125).map(|number| vec![number / 25 - 1, number / 5 % 5 - 1, number % 5 - 1]),
    );
    let mut solved = 0;
    for seed in seeds(600) {
        let (mut random, mut model) = (Xoshiro256PlusPlus::seed_from_u64(seed), Model::new());
        let (vars, (state, holds)) = (model.int_vars(3, -1..=3), comparisons[seed as usize % 6]);
        let (left, a) = draw(random.random_range(0..3), &vars, &points, &mut random);
        // A limit is often a value that the other side takes, where rounding would tell.
        let (right, b) = match a[random.random_range(0..125)]
            .filter(|ratio| ratio.denom() < &10_000 && random.random())
        {
            Some(limit) => (Fraction(limit).to_f64().into(), vec![Some(limit); 125]),
            None => draw(random.random_range(0..2), &vars, &points, &mut random),
        };
        let is_negated = seed % 5 == 0;
        model.post(if is_negated { !state(left, right) } else { state(left, right) });
        let fits =
            |at: &usize| a[*at].zip(b[*at]).is_some_and(|(a, b)| holds(&a, &b)) != is_negated;
        let count = Solver::new(&model).count().unwrap().complete().unwrap();
        assert_eq!(count, (0..125).filter(fits).count() as u128, "seed {seed}");

        let (goal, values) = draw(random.random_range(0..3), &vars, &points, &mut random);
        model.maximize(goal);
        let (score, best) = (
            Solver::new(&model).solve().unwrap().scores()[0],
            (0..125).filter(fits).filter_map(|at| values[at]).max(),
        );
        assert_eq!(
            (score.objective(), score.precision()),
            (best.map(Fraction), None),
            "seed {seed}"
        );
        solved += u32::from(score.is_proved());
    }
    assert!(solved > 400);
}

#[test]
fn square_roots_are_rounded_in_the_objective_alone_and_to_the_stated_precision() {
    for seed in seeds(20) {
        let (mut random, mut model) = (Xoshiro256PlusPlus::seed_from_u64(seed), Model::new());
        let unit = [1.0, 1e-4, 1e3][seed as usize % 3];
        let roots =
            Vec::from_iter((0..6).map(|_| unit * f64::from(random.random_range(2..9999)).sqrt()));
        let (picks, amount) = (model.int_vars(2, 0..6), model.int_var(1..=900));
        let cost = |pick: IntVar| Decimal::element(pick, roots.iter().copied());
        model.post((cost(picks[0]) + cost(picks[1])).ge(unit * 100.5));
        model.minimize(cost(picks[0]).max(cost(picks[1])) + roots[0] * amount);
        let pairs = roots.iter().flat_map(|a| roots.iter().map(move |b| (a, b)));
        let values =
            pairs.filter(|(a, b)| *a + *b >= unit * 100.5).map(|(a, b)| a.max(*b) + roots[0]);
        let score = Solver::new(&model).solve().unwrap().scores()[0];
        let precision = score.precision().unwrap().to_f64();
        assert!(precision < unit * 1e-3, "seed {seed}");
        let best = values.reduce(f64::min).unwrap();
        assert!((score.objective().unwrap().to_f64() - best).abs() <= precision, "seed {seed}");
    }
}

#[test]
fn a_number_that_cannot_be_scaled_is_named() {
    let refusal = |state: &dyn Fn(IntVar, IntVar) -> Relation| {
        let mut model = Model::new();
        let (x, y) = (model.int_var(0..9), model.int_var(0..9));
        model.post(state(x, y));
        Solver::new(&model).solve().unwrap_err()
    };
    let overflow = refusal(&|x, y| (1e-30 * x + y).le(3));
    assert!(matches!(&overflow, Error::TooLarge(why) if why.contains("1e-30")), "{overflow}");
    assert!(refusal(&|x, _| (f64::NAN * x).le(3)).to_string().contains("NaN"));
    assert!(refusal(&|x, y| (x / 0.0).le(y) | y.eq(1)).to_string().contains("0.0"));
}

#[test]
fn deep_and_long_decimals_take_no_recursion() {
    let mut model = Model::new();
    let vars = model.int_vars(20_000, 1..=1);
    let total: Decimal = vars.iter().map(|&var| 0.05 * var).sum();
    let chain = vars[..5000].iter().fold(Decimal::from(0.0), |time, &var| (time + 0.2).max(var));
    model.post(total.eq(1000) & chain.eq(1000.8));
    assert_eq!(Solver::new(&model).count().unwrap().complete().unwrap(), 1);
}
