//! Gives arbitrary bytes to the reader of a built-in problem. The first byte picks it and the verb.
//!
//!     cargo +nightly fuzz run --fuzz-dir tests/fuzz/.package readers

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let [choice, text @ ..] = bytes
        && let Err(Some(line)) = ferz::cli::read_instances(*choice, text)
    {
        assert!((1..=text.len() + 1).contains(&line));
    }
});
