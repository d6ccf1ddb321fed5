//! The kinds of line in a deck list.

use crate::load::builder::is_total;
use crate::load::deck_line::{Count, DeckLine, whole_count};
use crate::load::input::Input;
use crate::load::sections::{Heading, heading, heading_among_counts};
use crate::load::text::{is_comment, is_rule, label};

/// Says what a line is. A format looks for its own kinds of line, and leaves the rest to [`Line::parse`].
pub type Classify = fn(&str) -> Line<'_>;

pub enum Line<'a> {
    Blank,
    Comment,
    Heading(Heading),
    /// Something else that is no card, such as the deck's name. It is skipped with a note.
    Remark,
    Total(usize),
    Card(DeckLine<'a>),
}

impl<'a> Line<'a> {
    pub fn parse(line: &str) -> Line<'_> {
        if line.is_empty() {
            Line::Blank
        } else if let Some(heading) = heading(line) {
            Line::Heading(heading)
        } else if is_comment(line) {
            Line::Comment
        } else if is_rule(line) {
            Line::Remark
        } else if let Some(total) = total(line) {
            Line::Total(total)
        } else {
            Line::Card(DeckLine::parse(line))
        }
    }

    /// The line as it reads in a list whose cards have counts.
    pub fn among_counts(self, written: &str) -> Line<'a> {
        match self {
            Line::Comment | Line::Card(DeckLine { count: Count::Absent, quoted: false, .. }) => {
                heading_among_counts(written).map_or(self, Line::Heading)
            }
            _ => self,
        }
    }

    pub fn is_counted(&self) -> bool {
        matches!(self, Line::Card(entry) if !matches!(entry.count, Count::Absent | Count::Unclear))
    }
}

pub fn has_counts(input: Input<'_>, classify: Classify) -> bool {
    input.head().lines().any(|line| classify(line).is_counted())
}

/// The number in `Total: 60` or `60 cards`.
fn total(line: &str) -> Option<usize> {
    let label = label(line);
    let words = label.trim_matches(char::is_numeric);
    if words == "cards" || is_total(words) { whole_count(label.trim_matches(char::is_alphabetic)) } else { None }
}
