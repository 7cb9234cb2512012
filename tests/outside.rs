//! Mounts `problems/` in a crate of its own, so the compiler proves that it needs only the public API.

#[allow(dead_code, unused_imports)]
#[path = "../problems/mod.rs"]
mod problems;

fn main() {
    let outcome = problems::queens::count(6, ferz::Options::new()).unwrap();
    assert_eq!(outcome.complete().unwrap(), 4);
}
