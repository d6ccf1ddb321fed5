//! Results as plain lines of text, for a pipe, a golden file or an embedding program.

use dashu_int::UBig;
use dashu_ratio::RBig;
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use super::chart::{Bar, Chart};
use crate::error::Result;
use crate::frontend::Event;
use crate::limits::Budget;
use crate::value::print::line_safe;
use crate::wording::{counted, grouped};

/// The columns that text is laid out for, where there is no window to ask.
pub const WIDTH: usize = 80;

/// What an event puts on standard output, with no line end. Notes and traces put nothing there.
pub fn printed(event: Event<'_>, width: usize, budget: &Budget) -> Result<Option<String>> {
    Ok(match event {
        Event::Result(value, _) | Event::Print(value) => Some(value.printed(budget)?),
        Event::Chart(weights) => Some(chart(&Chart::whole(weights, budget)?, width)),
        Event::Proved { covered, dropped } => Some(proved(covered, dropped)),
        Event::Note(_) | Event::Trace(_) => None,
    })
}

/// The line that a proof prints.
pub fn proved(covered: u64, dropped: u64) -> String {
    match (covered, dropped) {
        (1, 0) => "proved for the 1 case there is".to_owned(),
        (_, 0) => format!("proved for all {} cases", grouped(covered)),
        _ => format!("proved for {}; `given` dropped {}", counted(covered, "case"), grouped(dropped)),
    }
}

/// One line for each outcome and one for the total, with no line end after the last. An outcome or an exact weight
/// that is too long for its column gets lines of its own, so that nothing is cut short.
pub fn chart(chart: &Chart, width: usize) -> String {
    const LONGEST_BAR: usize = 40;
    const SHORTEST_BAR: usize = 8;
    let rows = || chart.bars.iter().chain([&chart.total]);
    let widest =
        |cell: fn(&Bar) -> usize, most: usize| rows().map(cell).filter(|&width| width <= most).max().unwrap_or(0);
    let percent_width = widest(|row| row.percent.len(), usize::MAX);
    let spare = width.saturating_sub(percent_width + SHORTEST_BAR + 6);
    let weight_width = widest(|row| row.weight.len(), spare / 2);
    let label_width = widest(|row| line_safe(&row.label).width(), spare - weight_width);
    let bar_width = (SHORTEST_BAR + spare - weight_width - label_width).min(LONGEST_BAR);

    let mut lines = Vec::new();
    for Bar { label, weight, percent, share } in rows() {
        let label = line_safe(label);
        let label_fits = label.width() <= label_width;
        let weight_fits = weight.len() <= weight_width;
        let right = |text: &str, width: usize| " ".repeat(width - text.len()) + text;
        let cells = [
            pad(if label_fits { &label } else { "" }, label_width),
            pad(&bar(share, bar_width), bar_width),
            right(if weight_fits { weight } else { "" }, weight_width),
            right(percent, percent_width),
        ];
        lines.extend(if label_fits { Vec::new() } else { wrap(&label, width, 1) });
        lines.push(cells.join("  "));
        lines.extend(if weight_fits { Vec::new() } else { wrap(&format!("  = {weight}"), width, 4) });
    }
    lines.join("\n")
}

/// A bar drawn to an eighth of a column. Anything that can happen at all gets a sliver.
fn bar(share: &RBig, width: usize) -> String {
    let eighths =
        usize::try_from((share * UBig::from(8 * width)).round()).unwrap_or(0).max(usize::from(!share.is_zero()));
    "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8]
}

/// Breaks text into lines of at most `width` columns, at spaces where it can. Later lines are indented.
pub fn wrap(text: &str, width: usize, indent: usize) -> Vec<String> {
    let mut lines = Vec::new();
    let mut line = String::new();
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
