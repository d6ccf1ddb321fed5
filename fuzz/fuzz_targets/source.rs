//! Any source runs, or gives an error that renders safely. The golden scripts make a good starting corpus.

#![no_main]

use std::time::Duration;

libfuzzer_sys::fuzz_target!(|source: &str| {
    let mut limits = trick::Limits::default();
    (limits.max_memory, limits.max_cases, limits.threads) = (1 << 20, 500, Some(1));
    limits.timeout = Some(Duration::from_millis(20));
    let mut session = trick::Session::with_limits(limits);
    session.set_seed(0);
    if let Err(error) = session.run("fuzz", source, &mut String::new()) {
        let report = error.report();
        assert!(error.place().is_some() && report.contains("╭─["), "{report}");
        assert!(!report.contains(|character: char| character.is_control() && character != '\n'), "{report:?}");
    }
});
