//! Ordinary loops are linear: four times the size takes about four times the work.
//!
//! Work is counted as the bytes allocated, since copying is how a loop over values that never change goes quadratic.
//! This file is a program of its own because the count is the whole process's.

use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<std::alloc::System> = &INSTRUMENTED_SYSTEM;

/// How many times as much a program allocates at four times the size. It must give its size back.
fn growth(program: &str) -> f64 {
    let [small, large] = [2_000, 8_000].map(|size| {
        let region = Region::new(ALLOCATOR);
        let result = trick::Session::new().eval(&format!("let n = {size}; {program}")).unwrap();
        assert_eq!(result.as_i64(), Some(size), "{program}");
        region.change().bytes_allocated as f64
    });
    large / small
}

#[test]
fn building_item_by_item_is_linear() {
    let programs = [
        "1..n | fold [] { acc x -> acc ++ [x] } | len",
        "1..n | fold [] { acc x -> acc ++ [[x]] } | len",
        "1..n | fold [:] { acc x -> put x x acc } | len",
        "1..n | fold \"\" { acc x -> acc ++ \"x\" } | len",
        "(1..n | group_by { it }) ++ tally 1..n | len",
    ];
    for program in programs {
        assert!(growth(program) < 6.0, "{program} grows {} times", growth(program));
    }
    // This one keeps the old list while it makes the new, so it must copy, and the count must show that.
    assert!(growth("1..n | fold [] { acc x -> [acc ++ [x], acc] | top } | len") > 12.0);
}
