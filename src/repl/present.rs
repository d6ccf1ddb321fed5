//! Results as the REPL shows them: shortened, with a fraction's decimal, or as a chart. Each ends with a line end.

use dashu_base::Abs;
use dashu_int::UBig;
use dashu_ratio::RBig;
use unicode_width::UnicodeWidthStr;

use super::entry::range;
use crate::cli::style::{DIM, colored_card, paint};
use crate::display;
use crate::error::{Result, clipped, counted, grouped};
use crate::frontend::Origin;
use crate::help::Layout;
use crate::limits::Budget;
use crate::syntax::token::Kind;
use crate::syntax::tokenize;
use crate::value::number::{decimal, leading_zeros, percent};
use crate::value::print::terminal_safe;
use crate::value::{Map, Value, Weights};

/// Enough for a deck of sixty names.
const LONGEST_VALUE: usize = 1_200;
/// Enough for a whole pack as one outcome.
const LONGEST_OUTCOME: usize = 300;
/// Enough for one row for each card of a pack.
const LONGEST_CHART: usize = 60;
const ROWS_OF_A_LONG_CHART: usize = 20;

pub fn value(value: &Value, layout: Layout) -> String {
    let (mut shown, is_whole) = match value.as_text() {
        Some(text) => match clipped(text, LONGEST_VALUE) {
            start if start == text => (terminal_safe(text).into_owned(), true),
            start => (format!("{} ({})", terminal_safe(&start), counted(text.chars().count(), "character")), false),
        },
        None => {
            let source = value.shortened(LONGEST_VALUE);
            (laid_out(&source, layout), !is_shortened(&source))
        }
    };
    if let Some(fraction) = value.as_number().filter(|number| !number.is_int()) {
        shown += &paint(&format!("  {}", as_decimal(&fraction)), DIM, layout.is_colored);
    }
    shown + "\n" + &if is_whole { String::new() } else { layout.aside("`| print` shows it all.") }
}

/// A shortened value ends with its length in parentheses, and no whole one ends with a parenthesis.
fn is_shortened(source: &str) -> bool {
    source.ends_with(')')
}

/// Colours the cards in a printed value, and breaks its lines after commas, so that no card or number is split.
fn laid_out(source: &str, layout: Layout) -> String {
    let (mut shown, mut column, mut copied) = (String::new(), 0, 0);
    let tokens = tokenize(source, 0);
    let mut items = tokens.chunk_by(|token, next| token.kind != Kind::Comma || !next.spaced).peekable();
    while let Some(item @ [first, ..]) = items.next() {
        let start = range(first.span).start;
        let end = items.peek().and_then(|next| next.first()).map_or(source.len(), |next| range(next.span).start);
        if column > 0 && column + source[start..end].trim_end().width() > layout.width {
            (column, copied) = (1, start);
            shown += "\n ";
        }
        column += source[start..end].width();
        for token in item {
            let place = range(token.span);
            shown += &source[copied..place.start];
            match token.kind {
                Kind::Card(card) if layout.is_colored => drop(colored_card(card, &mut shown)),
                _ => shown += &source[place.clone()],
            }
            copied = place.end;
        }
    }
    shown
}

/// The fraction after `=` if its decimal is short and exact, and otherwise after `≈`.
fn as_decimal(fraction: &RBig) -> String {
    const MOST_DIGITS: usize = 12;
    let power = |exponent: usize| RBig::from(UBig::from(10u8).pow(exponent));
    let (zeros, digits) = (leading_zeros(fraction), fraction.clone().abs().trunc().to_string().len());
    if zeros >= MOST_DIGITS {
        return format!("≈ {} × 10^-{}", decimal(&(fraction * power(zeros + 1)), 3), zeros + 1);
    } else if digits > MOST_DIGITS {
        return format!("≈ {} × 10^{}", decimal(&(fraction / power(digits - 1)), 3), digits - 1);
    }
    // Counting from the nearest whole number keeps what is nearly certain from looking certain.
    let places = leading_zeros(&(fraction - RBig::from(fraction.round()))).min(MOST_DIGITS) + 4;
    match (fraction * power(places)).is_int() {
        true => format!("= {}", decimal(fraction, places).trim_end_matches('0')),
        false => format!("≈ {}", decimal(fraction, places)),
    }
}

pub fn chart(map: &Map, origin: Origin, layout: Layout, budget: &Budget) -> Result<String> {
    let mut weights = Weights::of(map, budget)?;
    let mut asides = Vec::from_iter((origin == Origin::Simulate).then(|| estimate(&weights)));
    if weights.rows.len() > LONGEST_CHART {
        asides.insert(0, keep_likeliest(&mut weights));
    }
    for (outcome, _) in &mut weights.rows {
        let label = outcome.shortened(LONGEST_OUTCOME);
        if is_shortened(&label) {
            *outcome = label.into();
        }
    }
    Ok(display::chart(&weights, layout.width, budget)? + "\n" + &layout.aside(&asides.join("\n")))
}

/// Drops all but the likeliest rows, which keep their order and their shares, and says what was dropped.
fn keep_likeliest(weights: &mut Weights) -> String {
    let rows = &weights.rows;
    let mut kept = Vec::from_iter(0..rows.len());
    kept.select_nth_unstable_by(ROWS_OF_A_LONG_CHART, |&a, &b| rows[b].1.cmp(&rows[a].1).then(a.cmp(&b)));
    kept.truncate(ROWS_OF_A_LONG_CHART);
    kept.sort_unstable();
    let dropped = rows.len() - kept.len();
    weights.rows = kept.into_iter().map(|index| rows[index].clone()).collect();
    let rest = weights.rows.iter().fold(weights.total.clone(), |rest, (_, weight)| rest - weight);
    format!(
        "Not shown: {} more outcomes, none likelier than these, with {} between them. `| chart` shows them all.",
        grouped(dropped),
        percent(&weights.chance(&rest))
    )
}

fn estimate(counts: &Weights) -> String {
    let trials = counts.total.to_f64().value();
    let margins = counts.rows.iter().map(|(_, count)| margin(count.to_f64().value() / trials, trials));
    let points = 100.0 * margins.fold(0.0, f64::max);
    // Two significant digits, rounded up, so that the margin is never made to look smaller than it is.
    let places = (1.0 - points.log10().floor()).max(0.0) as usize;
    let scale = 10f64.powi(places as i32);
    format!(
        "An estimate from {}: each percentage is within ±{:.places$} points, at 95% confidence.",
        counted(&counts.total, "trial"),
        (points * scale).ceil() / scale
    )
}

/// The distance from a share to the far end of its 95% Wilson interval. The usual formula would claim a margin of
/// zero for an outcome that came up every time.
fn margin(share: f64, trials: f64) -> f64 {
    const DEVIATIONS: f64 = 1.96;
    let pull = DEVIATIONS * DEVIATIONS / trials;
    let centre = (share + pull / 2.0) / (1.0 + pull);
    let reach = DEVIATIONS * ((share * (1.0 - share) + pull / 4.0) / trials).sqrt() / (1.0 + pull);
    (centre - share).abs() + reach
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::limits::Limits;
    use crate::value::List;

    const NARROW: Layout = Layout { width: 12, is_colored: false };
    const WIDE: Layout = Layout { width: 100, is_colored: false };

    fn simulated(counts: impl IntoIterator<Item = i64>) -> String {
        let map = (0i64..).zip(counts).map(|(outcome, count)| (outcome.into(), count.into())).collect();
        chart(&map, Origin::Simulate, WIDE, &Budget::new(Limits::default())).unwrap()
    }

    #[test]
    fn a_decimal_says_whether_it_is_exact_and_keeps_its_significant_digits() {
        let cases = [
            ("1/4", "= 0.25"),
            ("-2/3", "≈ -0.6667"),
            ("1/221", "≈ 0.004525"),
            ("999999/1000000", "= 0.999999"),
            ("2999999/3000000", "≈ 0.9999996667"),
            ("1/3000000000000000", "≈ 3.333 × 10^-16"),
            ("-10000000000000000/3", "≈ -3.333 × 10^15"),
        ];
        for (fraction, expected) in cases {
            assert_eq!(as_decimal(&fraction.parse().unwrap()), expected);
        }
    }

    #[test]
    fn lines_break_between_items_and_never_inside_a_text() {
        assert_eq!(laid_out(r#"[10H, 10S, "a, b, c, d", 1]"#, NARROW), "[10H, 10S,\n \"a, b, c, d\",\n 1]");
    }

    #[test]
    fn a_long_value_gives_its_length() {
        assert!(value(&List::range(1, 1_000_000_000).into(), WIDE).contains("(1,000,000,000 items)\n`| print`"));
        assert!(value(&"é".repeat(2_000).into(), WIDE).contains("é… (2,000 characters)\n`| print`"));
        assert_eq!(value(&"(\u{1b})".into(), WIDE), "(\\u{1b})\n");
    }

    #[test]
    fn the_margin_is_that_of_the_least_certain_row_and_is_never_zero() {
        assert!(simulated([5_000, 4_999, 1]).contains("from 10,000 trials: each percentage is within ±0.98 points"));
        assert!(simulated([10]).contains("±28 points"));
    }

    #[test]
    fn a_long_chart_keeps_the_likeliest_rows_and_accounts_for_the_rest() {
        let chart = simulated(1..=100);
        assert!(chart.starts_with("80 ") && chart.contains("5050  100.00%"), "{chart}");
        assert!(chart.contains("80 more outcomes, none likelier than these, with 64.16%"), "{chart}");
    }
}
