use ferz::{Error, IntVar, Kernel, Model, Options, Restarts, Solver, Sum, VarOrder, all_different};

fn count(build: impl FnOnce(&mut Model, IntVar)) -> Result<u128, Error> {
    let mut model = Model::new();
    let x = model.int_var(0..3);
    build(&mut model, x);
    Solver::new(&model).count()?.complete()
}

#[test]
fn an_empty_domain_has_no_solution_and_an_empty_model_has_one() {
    assert_eq!(count(|model, _| _ = model.int_var(4..4)), Ok(0));
    assert_eq!(count(|model, _| _ = model.int_var_from([])), Ok(0));
    assert_eq!(Solver::new(&Model::new()).count().unwrap().complete(), Ok(1));
}

#[test]
fn arithmetic_is_exact_or_refused() {
    assert_eq!(count(|model, x| model.post(x.lt(i64::MIN))), Ok(0));
    assert_eq!(count(|model, x| model.post(!(-x).gt(i64::MAX))), Ok(3));
    assert_eq!(count(|model, x| model.post((x * i64::MAX).ge(i64::MAX))), Ok(2));
    assert_eq!(count(|model, _| _ = model.int_var(0..i64::MAX)), Err(Error::OutOfRange));
    assert_eq!(count(|model, _| _ = model.int_var(IntVar::LIMIT + 1..)), Err(Error::OutOfRange));
    assert_eq!(count(|model, _| _ = model.int_var(..-IntVar::LIMIT)), Err(Error::OutOfRange));
    assert_eq!(
        count(|model, x| model.post((x + i64::MAX - i64::MAX).eq(0))),
        Err(Error::OutOfRange)
    );
    assert_eq!(count(|model, x| model.post((x * i64::MAX * 2).eq(0))), Err(Error::OutOfRange));
    let past_128_bits = |model: &mut Model, _| {
        let sum: Sum = model.int_vars(40, ..).iter().map(|&var| i64::MAX * var).sum();
        model.post(sum.le(0));
    };
    assert_eq!(count(past_128_bits), Err(Error::OutOfRange));
}

#[test]
fn sizes_past_a_limit_are_refused() {
    assert!(matches!(
        count(|model, _| _ = model.int_vars(usize::MAX, 0..2)),
        Err(Error::TooLarge(_))
    ));
    assert!(matches!(count(|model, _| _ = model.int_vars(128, 0..2)), Err(Error::TooLarge(_))));
}

#[test]
fn a_variable_of_another_model_is_an_error() {
    let foreign = Model::new().bool_var();
    assert_eq!(count(|model, x| model.post(x.ne(foreign))), Err(Error::ForeignVariable));
    let mut model = Model::new();
    model.bool_var();
    assert_eq!(Solver::new(&model).assume([foreign]).solve(), Err(Error::ForeignVariable));
    assert_eq!(Solver::new(&model).solutions().unwrap().next().unwrap().get(foreign), None);
}

#[test]
fn options_that_cannot_be_honoured_are_refused() {
    let mut model = Model::new();
    let vars = model.int_vars(4, 0..4);
    model.post(all_different(&vars));
    let is_refused = |model: &Model, options| {
        matches!(Solver::new(model).options(options).count(), Err(Error::Unsupported(_)))
    };
    let packed = Options::new().kernel(Kernel::Packed);
    assert!(!is_refused(&model, packed.clone()));
    assert!(is_refused(&model, packed.clone().var_order(VarOrder::Input)));
    assert!(is_refused(&model, Options::new().restarts(Restarts::Luby)));
    model.post((vars[0] + vars[1]).le(vars[2]));
    assert!(is_refused(&model, packed));
}

#[test]
fn models_and_results_cross_threads() {
    fn shared<T: Send + Sync>() {}
    shared::<(Model, Options, Solver<'_>, ferz::Outcome<ferz::Solution>, Error)>();
    let model = crate::random::pigeons(3);
    let solutions = Solver::new(&model).solutions().unwrap();
    assert_eq!(std::thread::scope(|scope| scope.spawn(|| solutions.count()).join().unwrap()), 0);
}
