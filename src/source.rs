//! The texts that a session has read, laid end to end so that one number is a place in any of them.

use std::ops::Range;

/// A range of bytes in a session's [`Sources`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// From the start of this span to the end of a later one.
    pub fn to(self, last: Span) -> Span {
        Span { start: self.start, end: last.end }
    }

    pub fn contains(self, inner: Span) -> bool {
        self.start <= inner.start && inner.end <= self.end
    }

    /// The span as a range of a text that starts at offset zero.
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A stretch of one file, for a front end that has the file's text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Place {
    /// The file's name.
    pub file: String,
    /// Counted after any byte order mark, with each line end as one byte.
    pub bytes: Range<usize>,
}

/// A script, or one entry of the REPL.
#[derive(Debug)]
pub struct Source {
    pub name: String,
    pub text: String,
    /// The offset of the first byte among all sources.
    pub start: u32,
}

impl Source {
    /// A span within this source, as a range of its own text.
    pub fn range_of(&self, span: Span) -> Range<usize> {
        (span.start - self.start) as usize..(span.end - self.start) as usize
    }
}

#[derive(Debug, Default)]
pub struct Sources {
    all: Vec<Source>,
}

impl Sources {
    /// Gives `None` if the offsets have run out.
    pub fn add(&mut self, name: &str, text: String) -> Option<&Source> {
        // A gap of one byte keeps the end of one source apart from the start of the next.
        let start = self.all.last().map_or(0, |last| last.start as usize + last.text.len() + 1);
        if start.saturating_add(text.len()) >= u32::MAX as usize {
            return None;
        }
        self.all.push(Source { name: name.to_owned(), text, start: start as u32 });
        self.all.last()
    }

    pub fn containing(&self, span: Span) -> &Source {
        &self.all[self.all.partition_point(|source| source.start <= span.start) - 1]
    }

    pub fn place(&self, span: Span) -> Place {
        let source = self.containing(span);
        Place { file: source.name.clone(), bytes: source.range_of(span) }
    }

    pub fn text(&self, span: Span) -> &str {
        let source = self.containing(span);
        &source.text[source.range_of(span)]
    }
}

/// The line and column of a byte, both from 1. Columns count characters.
pub fn line_and_column(text: &str, offset: usize) -> (usize, usize) {
    let before = &text[..offset];
    let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
    (before.bytes().filter(|&byte| byte == b'\n').count() + 1, before[line_start..].chars().count() + 1)
}
