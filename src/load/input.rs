//! The text being read, and messages that point into it.
//!
//! Readers pass slices of the text around instead of offsets. A slice knows where it lies, so it can be blamed.

use std::borrow::Cow;
use std::fmt::Display;
use std::ops::Range;
use std::path::Path;

use super::text::{is_comment, trim_cells};
use crate::error::{Code, DataPlace, Error, Result};
use crate::limits::Budget;
use crate::source::line_and_column;
use crate::wording::grouped;

/// A format is recognised from this many bytes, so that a huge file is not read once for each format.
const HEAD_BYTES: usize = 1 << 16;

#[derive(Clone, Copy)]
pub struct Input<'a> {
    pub name: &'a str,
    pub text: &'a str,
    /// The part of the text that is still to be read.
    pub body: &'a str,
    pub budget: &'a Budget,
    /// Whether to keep what the file says of each card besides its name.
    pub keeps_details: bool,
}

impl<'a> Input<'a> {
    pub fn with_body(self, body: &'a str) -> Input<'a> {
        Input { body, ..self }
    }

    pub fn lines(self) -> impl Iterator<Item = &'a str> {
        self.body.lines().map(trim_cells)
    }

    /// The lines that are neither blank nor comments.
    pub fn content(self) -> impl Iterator<Item = &'a str> {
        self.lines().filter(|line| !line.is_empty() && !is_comment(line))
    }

    /// The start of the body, cut at the end of a line if there is one.
    pub fn head(self) -> Input<'a> {
        if self.body.len() <= HEAD_BYTES {
            return self;
        }
        let head = &self.body[..self.body.floor_char_boundary(HEAD_BYTES)];
        self.with_body(head.rsplit_once('\n').map_or(head, |(whole_lines, _)| whole_lines))
    }

    /// What follows a slice of the text.
    pub fn after(self, part: &str) -> Input<'a> {
        self.with_body(&self.text[self.range_of(part).end..])
    }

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
