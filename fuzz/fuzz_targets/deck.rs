//! Any bytes load as a deck, or give an error that renders safely. The first byte picks the file's extension, and
//! `load` or `load_table`. The samples in `tests/decks` make a good starting corpus, each behind one such byte.

#![no_main]

use std::io;
use std::path::Path;

struct OneFile<'a>(&'a [u8]);

impl trick::Host for OneFile<'_> {
    fn print(&mut self, _: &str) -> io::Result<()> {
        Ok(())
    }

    fn read_file(&mut self, _: &Path) -> io::Result<Vec<u8>> {
        Ok(self.0.to_vec())
    }
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((first, bytes)) = input.split_first() else { return };
    let extension = ["txt", "csv", "tsv", "json", "dck", "dek", "svf", "ydk"][usize::from(first % 8)];
    let operation = ["load", "load_table"][usize::from(first / 8 % 2)];
    let script = format!("{operation} \"deck.{extension}\"");
    let mut limits = trick::Limits::default();
    limits.max_memory = 1 << 20;
    if let Err(error) = trick::Session::with_limits(limits).run("fuzz", &script, &mut OneFile(bytes)) {
        let report = error.report();
        assert!(error.place().is_some() && report.contains("╭─["), "{report}");
        assert!(!report.contains(|character: char| character.is_control() && character != '\n'), "{report:?}");
    }
});
