//! A map of weights as a bar chart.

use dashu_int::UBig;
use dashu_ratio::RBig;
use unicode_width::UnicodeWidthStr;

use super::{pad, wrap};
use crate::error::Result;
use crate::limits::Budget;
use crate::value::Weights;
use crate::value::number::percent;
use crate::value::print::line_safe;

const LONGEST_BAR: usize = 40;
const SHORTEST_BAR: usize = 8;

/// One line for each outcome and one for the total, with no line end after the last. An outcome or an exact weight
/// that is too long for its column gets lines of its own, so that nothing is cut short.
pub fn chart(weights: &Weights, width: usize, budget: &Budget) -> Result<String> {
    let row = |label: String, weight: &RBig| [label, weight.to_string(), percent(&weights.chance(weight))];
    let mut rows = Vec::new();
    for (outcome, weight) in &weights.rows {
        rows.push((row(line_safe(&outcome.printed(budget)?), weight), Some(weight)));
    }
    rows.push((row("total".to_owned(), &weights.total), None));

    let widest = |column: usize, most: usize| {
        rows.iter().map(|(row, _)| row[column].width()).filter(|&width| width <= most).max()
    };
    let percent_width = widest(2, usize::MAX).unwrap_or(0);
    let spare = width.saturating_sub(percent_width + SHORTEST_BAR + 6);
    let weight_width = widest(1, spare / 2).unwrap_or(0);
    let label_width = widest(0, spare - weight_width).unwrap_or(0);
    let bar_width = (SHORTEST_BAR + spare - weight_width - label_width).min(LONGEST_BAR);
    let heaviest = weights.rows.iter().map(|(_, weight)| weight).max().unwrap_or(&weights.total);

    let mut lines = Vec::new();
    for ([label, weight, percent], drawn) in &rows {
        budget.poll()?;
        let [label_fits, weight_fits] = [label.width() <= label_width, weight.len() <= weight_width];
        lines.extend(if label_fits { Vec::new() } else { wrap(label, width, 1) });
        let label = pad(if label_fits { label } else { "" }, label_width);
        let bar = pad(&drawn.map(|weight| bar(&(weight / heaviest), bar_width)).unwrap_or_default(), bar_width);
        let right = |text: &str, width: usize| " ".repeat(width - text.len()) + text;
        let (short_weight, percent) =
            (right(if weight_fits { weight } else { "" }, weight_width), right(percent, percent_width));
        lines.push(format!("{label}  {bar}  {short_weight}  {percent}"));
        lines.extend(if weight_fits { Vec::new() } else { wrap(&format!("  = {weight}"), width, 4) });
    }
    Ok(lines.join("\n"))
}

/// A bar drawn to an eighth of a column. Anything that can happen at all gets a sliver.
fn bar(share: &RBig, width: usize) -> String {
    let eighths =
        usize::try_from((share * UBig::from(8 * width)).round()).unwrap_or(0).max(usize::from(!share.is_zero()));
    "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8]
}
