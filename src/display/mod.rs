//! Results laid out as lines of text. Nothing here writes anywhere.

mod chart;

pub use chart::chart;
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use crate::error::{counted, grouped};

/// The line that a proof prints.
pub fn proved(covered: u64, dropped: u64) -> String {
    match (covered, dropped) {
        (1, 0) => "proved for the 1 case there is".to_owned(),
        (_, 0) => format!("proved for all {} cases", grouped(covered)),
        _ => format!("proved for {}; `given` dropped {}", counted(covered, "case"), grouped(dropped)),
    }
}

/// Breaks text into lines of at most `width` columns, at spaces where it can. Later lines are indented.
pub fn wrap(text: &str, width: usize, indent: usize) -> Vec<String> {
    let (mut lines, mut line) = (Vec::new(), String::new());
    let room = width.saturating_sub(indent).max(1);
    for word in text.split_inclusive(' ') {
        let pieces = if word.trim_end().width() > room { word.graphemes(true).collect() } else { vec![word] };
        for piece in pieces {
            if line.width() + piece.trim_end().width() > width && !line.trim().is_empty() {
                lines.push(std::mem::replace(&mut line, " ".repeat(indent)).trim_end().to_owned());
            }
            line += piece;
        }
    }
    lines.push(line);
    lines
}

/// The text with spaces after it, up to a width in columns.
pub fn pad(text: &str, width: usize) -> String {
    format!("{text}{}", " ".repeat(width.saturating_sub(text.width())))
}
