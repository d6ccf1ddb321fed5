//! Lines that share one note.

use super::input::Input;
use super::text::short;
use crate::wording::{counted, grouped};

const MOST_KEPT: usize = 20;

#[derive(Default)]
pub struct Mentions<'a> {
    first: Vec<&'a str>,
    pub count: usize,
}

impl<'a> Mentions<'a> {
    pub fn push(&mut self, line: &'a str) {
        self.count += 1;
        if self.first.len() < MOST_KEPT {
            self.first.push(line);
        }
    }

    /// A note at the first line, if there is one. `word` is given "5 lines" and "`a`, `b` and 3 more".
    pub fn note(&self, input: Input<'_>, most_quoted: usize, word: fn(&str, &str) -> String) -> Option<String> {
        let first = self.first.first()?;
        let quoted: Vec<String> =
            self.first.iter().take(most_quoted).map(|line| format!("`{}`", short(line))).collect();
        let more = match self.count - quoted.len() {
            0 => String::new(),
            more => format!(" and {} more", grouped(more)),
        };
        Some(input.about(first, word(&counted(self.count, "line"), &(quoted.join(", ") + &more))))
    }
}
