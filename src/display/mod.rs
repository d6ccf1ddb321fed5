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
    for word in words(text, room) {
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

/// The pieces between which a line may break. Code in backticks is one piece, if a line has room for it.
fn words<'a>(text: &'a str, room: usize) -> Vec<&'a str> {
    let mut in_code = false;
    let pieces = text.split_inclusive(move |character| {
        in_code ^= character == '`';
        character == ' ' && !in_code
    });
    let split = |piece: &'a str| if piece.width() > room { piece.split_inclusive(' ').collect() } else { vec![piece] };
    pieces.flat_map(split).collect()
}

/// The text with spaces after it, up to a width in columns.
pub fn pad(text: &str, width: usize) -> String {
    format!("{text}{}", " ".repeat(width.saturating_sub(text.width())))
}
