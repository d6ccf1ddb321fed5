//! Results as plain lines of text, for a pipe, a golden file or an embedding program.

use dashu_base::Abs;
use dashu_int::UBig;
use dashu_ratio::RBig;
use unicode_width::UnicodeWidthStr;

use super::chart::{Bar, Chart, plot};
use super::columns::{pad, wrap};
use super::players;
use super::prompt::Pen;
use crate::chance::Coverage;
use crate::error::Result;
use crate::frontend::Event;
use crate::limits::Budget;
use crate::value::print::line_safe;
use crate::wording::grouped;

/// What an event puts on standard output, with no line end. Notes, warnings and traces put nothing there.
pub fn printed(event: Event<'_>, width: usize, budget: &Budget) -> Result<Option<String>> {
    Ok(match event {
        Event::Result(value, _) if let Some(table) = players::playtest(value) => Some(table),
        Event::Result(value, _) | Event::Print(value) => Some(value.printed(budget)?),
        Event::Chart(weights) => Some(chart(&Chart::whole(weights, budget)?, width)),
        Event::Plot { points, .. } => Some(chart(&plot(points, budget)?, width)),
        Event::Proved(coverage) => Some(proved(coverage)),
        Event::GameOver { news, .. } => (!news.is_empty()).then(|| format!("\n{}", Pen::PLAIN.news(news))),
        Event::Note(_) | Event::Warning(..) | Event::Trace(_) => None,
    })
}

/// The line that a proof prints.
pub fn proved(
    Coverage { covered, dropped, goes_round, has_decisions, has_partners, counts_groups }: &Coverage,
) -> String {
    let play = match (has_decisions, has_partners) {
        (_, true) => ", with the players as partners, who agree on a code beforehand",
        (true, _) => ", with one player who makes every decision and remembers all",
        _ => "",
    };
    let count = readable(covered);
    match (covered.is_one(), dropped.is_zero()) {
        _ if *goes_round => {
            format!("proved for all {count} states of a game that goes round{play}; it ends with chance 1")
        }
        (is_one, keeps_all) if *counts_groups && !has_decisions => {
            let cases = if keeps_all { "all cases" } else { "all the cases that `given` keeps" };
            format!("proved for {cases}, which fall into {count} {}", if is_one { "group" } else { "groups" })
        }
        (true, true) => format!("proved for the 1 case there is{play}"),
        (true, false) => format!("proved for 1 case{play}; `given` dropped {}", readable(dropped)),
        (false, true) => format!("proved for all {count} cases{play}"),
        (false, false) => format!("proved for {count} cases{play}; `given` dropped {}", readable(dropped)),
    }
}

/// A count in full, or past 10^15, to three figures.
fn readable(count: &UBig) -> String {
    let ten = UBig::from(10u8);
    if *count <= ten.pow(15) {
        return grouped(count);
    }
    // Half of the last figure that is kept rounds it, and may carry.
    let rounded = (count + ten.pow(count.to_string().len() - 4) * 5u8).to_string();
    format!("{}.{} × 10^{}", &rounded[..1], &rounded[1..3], rounded.len() - 1)
}

/// One line for each bar and one for any total, with no line end after the last. An outcome or an exact weight
/// that is too long for its column gets lines of its own, so that nothing is cut short.
pub fn chart(chart: &Chart, width: usize) -> String {
    const LONGEST_BAR: usize = 40;
    const SHORTEST_BAR: usize = 8;
    let rows = || chart.bars.iter().chain(&chart.total);
    let widest =
        |cell: &dyn Fn(&Bar) -> usize, most: usize| rows().map(cell).filter(|&width| width <= most).max().unwrap_or(0);
    let series_column = widest(&|row| line_safe(&row.label).width(), width / 3);
    let heading = |row: &Bar| match &row.series {
        Some(series) => format!("{}  {}", pad(&line_safe(&row.label), series_column), line_safe(series)),
        None => line_safe(&row.label),
    };
    let percent_width = widest(&|row| row.percent.len(), usize::MAX);
    let spare = width.saturating_sub(percent_width + SHORTEST_BAR + 6);
    let weight_width = widest(&|row| row.weight.len(), spare / 2);
    let label_width = widest(&|row| heading(row).width(), spare - weight_width);
    let bar_width = (SHORTEST_BAR + spare - weight_width - label_width).min(LONGEST_BAR);
    let axis = Axis::new(&chart.bars, bar_width);

    let mut lines = Vec::new();
    for row @ Bar { weight, percent, share, .. } in rows() {
        let label = heading(row);
        let label_fits = label.width() <= label_width;
        let weight_fits = weight.len() <= weight_width;
        let right = |text: &str, width: usize| " ".repeat(width - text.len()) + text;
        let cells = [
            pad(if label_fits { &label } else { "" }, label_width),
            pad(&axis.bar(share), bar_width),
            right(if weight_fits { weight } else { "" }, weight_width),
            right(percent, percent_width),
        ];
        lines.extend(if label_fits { Vec::new() } else { wrap(&label, width, 1) });
        lines.push(cells.join("  ").trim_end().to_owned());
        lines.extend(if weight_fits { Vec::new() } else { wrap(&format!("  = {weight}"), width, 4) });
    }
    lines.join("\n")
}

/// Where bars start, and how long they are drawn.
struct Axis {
    /// The columns to the left of zero.
    zero: usize,
    /// The columns for a share of 1.
    scale: RBig,
}

impl Axis {
    fn new(bars: &[Bar], width: usize) -> Axis {
        let below = bars.iter().map(|bar| -&bar.share).fold(RBig::ZERO, RBig::max);
        let above = bars.iter().map(|bar| bar.share.clone()).fold(RBig::ZERO, RBig::max);
        let span = (&below + above).max(RBig::ONE);
        // Zero is moved right to the edge of a column, which may take one column from the bars.
        let scale = RBig::from(width - usize::from(!below.is_zero())) / span;
        Axis { zero: usize::try_from((below * &scale).ceil()).unwrap_or(0), scale }
    }

    /// A bar drawn to an eighth of a column, or if it is negative, shaded and to a whole one. Anything that is not zero
    /// gets a sliver.
    fn bar(&self, share: &RBig) -> String {
        let length = |parts: u8| {
            let exact = (share * &self.scale * UBig::from(parts)).abs();
            usize::try_from(exact.round()).unwrap_or(0).max(usize::from(!share.is_zero()))
        };
        if *share < RBig::ZERO {
            return format!("{:>1$}", "░".repeat(length(1)), self.zero);
        }
        let eighths = length(8);
        " ".repeat(self.zero) + &"█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8]
    }
}
