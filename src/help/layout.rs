//! Help as lines that fit a window.

use unicode_width::UnicodeWidthStr;

use crate::cli::style::{BOLD, DIM, paint};
use crate::display::{pad, wrap};

/// Longer lines than this are hard to read, however wide the window is.
const LONGEST_LINE: usize = 100;

/// Each method gives whole lines, the last with its line end.
#[derive(Clone, Copy)]
pub struct Layout {
    pub width: usize,
    pub is_colored: bool,
}

impl Layout {
    fn wrapped(self, line: &str, indent: usize) -> Vec<String> {
        let own_indent = line.len() - line.trim_start_matches(' ').len();
        let room = self.width.min(LONGEST_LINE).saturating_sub(indent);
        // The padding in a chart may be wider than the window.
        let fitted = |line: String| if line.width() > room { line.trim_start().to_owned() } else { line };
        wrap(line, room, own_indent.min(self.width / 4)).into_iter().map(fitted).collect()
    }

    fn styled(self, text: &str, indent: usize, style: anstyle::Style) -> String {
        let lines = text.lines().flat_map(|line| self.wrapped(line, indent));
        lines.map(|line| format!("{:indent$}{}\n", "", paint(line.trim_end(), style, self.is_colored))).collect()
    }

    pub fn lines(self, text: &str, indent: usize) -> String {
        self.styled(text, indent, anstyle::Style::new())
    }

    pub fn heading(self, text: &str) -> String {
        self.styled(text, 0, BOLD)
    }

    /// A remark that is not part of the result above it.
    pub fn aside(self, text: &str) -> String {
        self.styled(text, 0, DIM)
    }

    /// Terms with their meanings beside them, or below them where a term would take over a third of the line.
    pub fn table(self, rows: impl IntoIterator<Item = (String, String)>) -> String {
        let rows = Vec::from_iter(rows);
        let widths = rows.iter().map(|(term, _)| term.width());
        let column = widths.filter(|&width| self.width >= 60 && width <= self.width / 3).max().unwrap_or(0) + 2;
        let row = |(term, meaning): &(String, String)| {
            let meaning = self.lines(meaning, column);
            match meaning.get(column..).filter(|_| term.width() + 2 <= column) {
                Some(beside) => paint(&pad(term, column), BOLD, self.is_colored) + beside,
                None => self.heading(term) + &meaning,
            }
        };
        rows.iter().map(row).collect()
    }

    /// Programs, each with what it prints as a comment, so that the whole can be pasted into the REPL.
    pub fn examples(self, examples: &[(&str, &str)]) -> String {
        let example = |&(program, printed): &(&str, &str)| {
            let lines = printed.lines().flat_map(|line| self.wrapped(line, "  # => ".len()));
            let marks = std::iter::once("# =>").chain(std::iter::repeat("#   "));
            let comment =
                |(mark, line): (&str, String)| paint(&format!("  {mark} {line}"), DIM, self.is_colored) + "\n";
            format!("\n{}{}", self.lines(program, 2), String::from_iter(marks.zip(lines).map(comment)))
        };
        examples.iter().map(example).collect()
    }
}
