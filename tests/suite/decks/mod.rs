//! What each kind of deck file gives, case by case, and the checks that the cases share.

mod apps;
mod bridge;
mod encodings;
mod json;
mod limits;
mod lines;
mod lists;
mod loose;
mod numbers;
mod rows;
mod sections;
mod tables;
mod workbooks;

use std::path::Path;

use trick::{Error, Limits, Session, Value};

use crate::support::on_one_line;

/// One file under any name, and the notes that reading it gave.
struct OneFile {
    bytes: Vec<u8>,
    notes: Vec<String>,
}

impl trick::Host for OneFile {
    fn print(&mut self, _: &str) -> std::io::Result<()> {
        Ok(())
    }

    fn note(&mut self, note: &str) -> std::io::Result<()> {
        self.notes.push(note.trim_end().to_owned());
        Ok(())
    }

    fn read_file(&mut self, _: &Path) -> std::io::Result<Vec<u8>> {
        Ok(self.bytes.clone())
    }
}

/// The value of a program whose every file holds these bytes, and its notes.
pub fn run(program: &str, bytes: impl Into<Vec<u8>>) -> Result<(Value, Vec<String>), Error> {
    run_within(Limits::default().max_memory, program, bytes)
}

fn run_within(max_memory: u64, program: &str, bytes: impl Into<Vec<u8>>) -> Result<(Value, Vec<String>), Error> {
    let mut file = OneFile { bytes: bytes.into(), notes: Vec::new() };
    let mut limits = Limits::default();
    limits.max_memory = max_memory;
    let value = Session::with_limits(limits).run("test", program, &mut file)?;
    Ok((value, file.notes))
}

#[derive(Debug)]
struct Loaded {
    deck: String,
    notes: Vec<String>,
}

fn load(name: &str, text: &str) -> Result<Loaded, Error> {
    run(&format!("load \"{name}\""), text).map(|(deck, notes)| Loaded { deck: shown(&deck), notes })
}

/// Names are like `4 Mage|1 Opt`, and other decks like `cards AS KH`. What is no deck is as it prints.
fn shown(deck: &Value) -> String {
    let Some(items) = deck.items().map(Vec::from_iter) else { return deck.to_string() };
    let printed: Vec<String> = items.iter().map(Value::to_string).collect();
    let all = |test: fn(&Value) -> bool| items.iter().all(test);
    if all(|item| item.as_str().is_some()) {
        Vec::from_iter(printed.chunk_by(|a, b| a == b).map(|run| format!("{} {}", run.len(), run[0]))).join("|")
    } else if all(|item| item.as_i64().is_some()) {
        format!("integers {}", printed.join(" "))
    } else if all(|item| item.to_f64().is_some()) {
        format!("numbers {}", printed.join(" "))
    } else if all(|item| item.as_str().is_none() && item.to_f64().is_none() && item.items().is_none()) {
        format!("cards {}", printed.join(" "))
    } else {
        deck.to_string()
    }
}

fn notes_of(text: &str, deck: &str) -> Vec<String> {
    let loaded = load("deck", text).unwrap_or_else(|error| panic!("{text:?}: {error}"));
    assert_eq!(loaded.deck, deck, "{text:?}");
    loaded.notes
}

/// Each text gives its deck, with no note.
fn assert_reads(cases: &[(&str, &str)]) {
    for (text, deck) in cases {
        assert_eq!(notes_of(text, deck), [""; 0], "{text:?}");
    }
}

/// Each text gives its deck, and one note with these words in it.
fn assert_noted(cases: &[(&str, &str, &str)]) {
    for (text, deck, words) in cases {
        let notes = notes_of(text, deck);
        assert!(matches!(&notes[..], [note] if note.contains(words)), "{text:?}: {notes:?}");
    }
}

/// Each text gives what is printed beside it, and has notes just if there are words to find in them.
fn assert_gives(operation: &str, cases: &[(&str, &str, &str)]) {
    for (text, printed, words) in cases {
        let (value, notes) = run(&format!("{operation} \"deck\""), *text).unwrap_or_else(|error| panic!("{error:?}"));
        assert_eq!(value.to_string().replace('"', "'"), *printed, "{text:?}");
        assert!(notes.concat().contains(words) && notes.is_empty() == words.is_empty(), "{text:?}: {notes:?}");
    }
}

/// Each marked text is refused there, with these words.
fn assert_refused(operation: &str, cases: &[(&str, &str)]) {
    for (marked, words) in cases {
        let report = refusal(operation, marked);
        assert!(report.contains(words), "{marked:?}: {report}");
    }
}

/// The report with which an operation refuses a text, at the part between `«` and `»`.
fn refusal(operation: &str, marked: &str) -> String {
    let (before, part) = marked.split_once('»').unwrap().0.split_once('«').unwrap();
    let error = run(&format!("{operation} \"deck\""), marked.replace(['«', '»'], "")).expect_err(marked);
    let (line, column) = (before.split('\n').count(), before.rsplit('\n').next().unwrap().chars().count() + 1);
    let report = on_one_line(&error.report());
    assert_eq!(error.code(), "trick::data", "{report}");
    assert!(report.contains(&format!("line {line} of deck: ")), "{marked:?}: {report}");
    assert!(report.contains(&format!("[deck:{line}:{column}]")), "{marked:?}: {report}");
    // Tabs and wide letters take more than one column each.
    if part.chars().all(|sign| sign == ' ' || sign.is_ascii_graphic()) {
        assert!(report.contains(&format!("· {} ", "─".repeat(part.len()))), "{marked:?}: {report}");
    }
    report
}

/// Each case is a marked text, words from its help, the text after following that help, and the deck it then gives.
fn assert_cured(cases: &[(&str, &str, &str, &str)]) {
    for (marked, words, cured, deck) in cases {
        let report = refusal("load", marked);
        assert!(report.split_once("help: ").unwrap().1.contains(words), "{marked:?}: {report}");
        notes_of(cured, deck);
    }
}
