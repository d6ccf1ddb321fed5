//! A document's text. The language counts it in bytes, and the protocol in lines and UTF-16 units.

use gen_lsp_types::{Position, Range};
use line_index::{LineIndex, TextSize, WideEncoding, WideLineCol};

#[derive(Clone)]
pub struct Text {
    /// As a session would keep it, so that spans fit it. No place moves for that: each line ends in LF, and a byte order
    /// mark is a space.
    string: String,
    lines: LineIndex,
}

impl Text {
    pub fn new(text: &str) -> Text {
        let mut string = text.replace("\r\n", "\n").replace('\r', "\n");
        if string.starts_with('\u{FEFF}') {
            string = string.replacen('\u{FEFF}', " ", 1);
        }
        Text { lines: LineIndex::new(&string), string }
    }

    pub fn as_str(&self) -> &str {
        &self.string
    }

    pub fn edited(&self, Range { start, end }: Range, new: &str) -> Text {
        let (start, end) = (self.offset(start.min(end)), self.offset(start.max(end)));
        Text::new(&[&self.string[..start], new, &self.string[end..]].concat())
    }

    /// A place past the end of its line, or of the text, is that end.
    pub fn offset(&self, Position { line, character }: Position) -> usize {
        let Some(whole_line) = self.lines.line(line) else { return self.string.len() };
        let content = self.string[whole_line].trim_end_matches('\n');
        let column = self.lines.to_utf8(WideEncoding::Utf16, WideLineCol { line, col: character });
        usize::from(whole_line.start()) + content.floor_char_boundary(column.map_or(usize::MAX, |at| at.col as usize))
    }

    pub fn position(&self, offset: usize) -> Position {
        let place = self.lines.try_line_col(TextSize::new(offset as u32));
        let wide = place.and_then(|place| self.lines.to_wide(WideEncoding::Utf16, place));
        wide.map(|WideLineCol { line, col }| Position { line, character: col }).unwrap_or_default()
    }

    pub fn range(&self, bytes: std::ops::Range<usize>) -> Range {
        Range { start: self.position(bytes.start), end: self.position(bytes.end) }
    }
}
