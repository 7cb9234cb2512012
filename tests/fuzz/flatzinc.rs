//! Reads arbitrary text as FlatZinc, and briefly searches whatever is accepted.
//!
//!     fuzz=tests/fuzz/.package
//!     mkdir -p $fuzz/corpus
//!     cargo +nightly fuzz run --fuzz-dir $fuzz flatzinc $fuzz/corpus tests/flatzinc/cases

#![no_main]

use std::time::Duration;

use ferz::{Options, Solver, cli};

libfuzzer_sys::fuzz_target!(|source: &str| {
    let model = match cli::read_flatzinc(source) {
        Ok(model) => model,
        Err(line) => return assert!((1..=source.len() + 1).contains(&line)),
    };
    let options = Options::new().failure_limit(20).time_limit(Duration::from_millis(5));
    let outcome = Solver::new(&model).options(options).solve();
    if let Ok(Some(solution)) = outcome.map(|outcome| outcome.into_so_far()) {
        assert!(model.is_solution(&solution));
    }
});
