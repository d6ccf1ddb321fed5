//! The text being read, and the habits that all its readers share.
//!
//! Readers pass slices of the text around instead of offsets. A slice knows where it lies, so it can be blamed.

use std::borrow::Cow;
use std::fmt::Display;
use std::ops::Range;
use std::path::Path;

use crate::error::{Code, DataPlace, Error, Result};
use crate::limits::Budget;
use crate::source::line_and_column;
use crate::wording::{clipped, grouped};

/// What may stand between the cells of a row.
pub const SEPARATORS: [char; 3] = [',', ';', '\t'];

#[derive(Clone, Copy)]
pub struct Input<'a> {
    pub name: &'a str,
    pub text: &'a str,
    pub budget: &'a Budget,
}

impl Input<'_> {
    pub fn has_extension(self, wanted: &str) -> bool {
        Path::new(self.name).extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
    }

    /// Where a slice of the text lies in it.
    pub fn range_of(self, part: &str) -> Range<usize> {
        let start = part.as_ptr().addr().saturating_sub(self.text.as_ptr().addr()).min(self.text.len());
        start..(start + part.len()).min(self.text.len())
    }

    /// This counts from the top, so it is for messages, not for loops.
    pub fn line_of(self, part: &str) -> String {
        grouped(line_and_column(self.text, self.range_of(part).start).0)
    }

    /// A message or a note that starts by saying where it applies.
    pub fn about(self, part: &str, message: impl Display) -> String {
        format!("line {} of {}: {message}", self.line_of(part), self.name)
    }

    pub fn error(self, part: &str, message: impl Into<String>, help: impl Into<Cow<'static, str>>) -> Error {
        self.locate(part, Code::Data.error(message).help(help))
    }

    /// Points an error at a slice of the text.
    pub fn locate(self, part: &str, mut error: Error) -> Error {
        error.message = self.about(part, &error.message);
        error.data = Some(DataPlace { name: self.name.into(), text: self.text.into(), range: self.range_of(part) });
        error
    }

    /// Checks that the deck so far has room, and blames the newest part if not.
    pub fn reserve(self, part: &str, bytes: usize) -> Result<()> {
        self.budget.reserve(bytes, 1).map_err(|error| self.locate(part, error))
    }
}

/// White space, and the invisible marks that pasting or joining files leaves behind.
pub fn is_space(character: char) -> bool {
    character.is_whitespace()
        || matches!(character, '\u{1A}' | '\u{200B}' | '\u{200E}' | '\u{200F}' | '\u{2060}' | '\u{FEFF}')
}

pub fn trim(text: &str) -> &str {
    text.trim_matches(is_space)
}

/// A line without the empty cells that a spreadsheet puts around a single column.
pub fn trim_cells(mut line: &str) -> &str {
    loop {
        line = line.trim_matches(|character| is_space(character) || SEPARATORS.contains(&character));
        let before = line.strip_suffix("\"\"").filter(|rest| rest.is_empty() || rest.ends_with(SEPARATORS));
        match before.or_else(|| line.strip_prefix("\"\"").filter(|rest| rest.starts_with(SEPARATORS))) {
            Some(rest) => line = rest,
            None => return line,
        }
    }
}

/// What is inside a pair of double quotes, unless the text is really several quoted cells.
pub fn unquoted(text: &str) -> Option<&str> {
    let inside = text.strip_prefix('"')?.strip_suffix('"')?;
    let closes_a_cell = |piece: &str| ["\",", "\";", "\"\t", "\" \""].iter().any(|end| piece.contains(end));
    (!inside.split("\"\"").any(closes_a_cell)).then(|| trim(inside))
}

pub fn is_comment(line: &str) -> bool {
    let line = line.strip_prefix('"').unwrap_or(line);
    // A spreadsheet writes these in a cell that has gone wrong, and the rest of that row must not vanish.
    let faults = ["#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!", "#ERROR!"];
    line.starts_with("//") || (line.starts_with('#') && !faults.iter().any(|fault| line.starts_with(fault)))
}

/// Splits off a remark at the end of a line. `Agent #7` has none.
pub fn split_remark(line: &str) -> (&str, &str) {
    let starts_remark = |&place: &usize| {
        line[..place].ends_with(is_space) && !line[place + 1..].starts_with(|next: char| next.is_ascii_digit())
    };
    let place = line.match_indices('#').map(|(place, _)| place).find(starts_remark).unwrap_or(line.len());
    (trim(&line[..place]), &line[place..])
}

pub fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// A label's letters and digits in lower case, so that `Card_Name` and `card name` are alike. A text too long to be a
/// label gives none.
pub fn label(text: &str) -> String {
    let text = if text.len() > 64 { "" } else { text };
    text.chars().filter(|character| character.is_alphanumeric()).map(|letter| letter.to_ascii_lowercase()).collect()
}

/// The user's text, short enough for a message.
pub fn short(text: &str) -> Cow<'_, str> {
    clipped(text, 50)
}
