//! The results of games for several players, as tables to read: a playtest, each player's worth, and their strategies.

use dashu_int::UBig;
use dashu_ratio::RBig;
use unicode_width::UnicodeWidthStr;

use super::columns::pad;
use super::summary::decimal_of;
use crate::frontend::Origin;
use crate::seats::spoken;
use crate::value::number::{decimal, percent};
use crate::value::print::{CardStyle, plain_card};
use crate::value::{Entries, Value};

pub(super) const PLAYTEST_REMARK: &str = "Each figure is within its margin, at 95% confidence.";

/// The table for a value that has just the shape of a playtest's. It is known by that shape, so that it keeps its table
/// through any names and functions.
pub fn playtest(value: &Value) -> Option<String> {
    let cells = playtest_rows(value)?;
    let [names, means] = [0, 1].map(|column| cells.iter().map(|row| row[column].width()).max().unwrap_or(0));
    let line = |[name, mean, margin]: &[String; 3]| format!("{}  {mean:>means$}  {margin}\n", pad(name, names));
    Some(cells.iter().map(line).collect::<String>() + PLAYTEST_REMARK)
}

/// The title, the mean and the margin of each row.
pub(super) fn playtest_rows(value: &Value) -> Option<Vec<[String; 3]>> {
    let rows = entries(value)?;
    if !rows.keys().skip(rows.len().checked_sub(2)?).map(Value::as_text).eq([Some("turns"), Some("options")]) {
        return None;
    }
    rows.iter().map(|(name, figures)| playtest_row(name, entries(figures)?)).collect()
}

/// The mean gets as many places as its margin.
fn playtest_row(name: &Value, figures: &Entries) -> Option<[String; 3]> {
    if !figures.keys().map(Value::as_text).eq([Some("mean"), Some("margin")]) {
        return None;
    }
    let (title, is_share) = match name.as_text()? {
        "turns" => ("turns in a game".to_owned(), false),
        "options" => ("options in a turn".to_owned(), false),
        other => (spoken(name, plain_card), !other.starts_with("score")),
    };
    let (scale, unit) = if is_share { (RBig::from(100), "%") } else { (RBig::ONE, "") };
    let mean = figures.values().next()?.as_number()? * &scale;
    let Some(margin) = figures.values().nth(1)?.as_number().map(|margin| margin * scale) else {
        return Some([title, decimal(&mean, 1) + unit, "(too few games for a margin)".to_owned()]);
    };
    let places_of = |number: &RBig, most| (0..most).find(|&places| (number * UBig::from(10u8).pow(places)).is_int());
    let places = if margin.is_zero() { places_of(&mean, 4).unwrap_or(4) } else { places_of(&margin, 12)? };
    Some([title, decimal(&mean, places) + unit, format!("± {}{unit}", decimal(&margin, places))])
}

/// A table for the result of `worth` or `strategy`, if it is a map with an entry for each player, and is short enough.
#[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only a terminal shows these"))]
pub fn for_each_player(value: &Value, origin: Origin, style: CardStyle) -> Option<String> {
    const MOST_LINES: usize = 400;
    let players = entries(value).filter(|players| !players.is_empty() && players.keys().all(Value::is_player))?;
    let mut lines = Vec::new();
    match origin {
        Origin::Worth => lines = aligned(players, "", style, worth),
        Origin::Strategy => {
            for (player, plays) in players {
                lines.push(spoken(player, style));
                let plays = entries(plays).filter(|plays| plays.len() < MOST_LINES)?;
                lines.extend(aligned(plays, "  ", style, |play| {
                    mixed(play, style).unwrap_or_else(|| spoken(play, style))
                }));
            }
        }
        Origin::Odds | Origin::Simulate => return None,
    }
    Some(lines.join("\n"))
}

fn worth(mean: &Value) -> String {
    let exact = mean.shortened(60);
    let sign = if exact.starts_with('-') { "" } else { " " };
    format!("{sign}{exact}{}", decimal_of(mean).map(|decimal| format!("  {decimal}")).unwrap_or_default())
}

/// A play that is left to chance, such as `Check (2/3) or Bet (1/3)`.
pub(super) fn mixed(play: &Value, style: CardStyle) -> Option<String> {
    let written = |(option, chance, _)| format!("{} ({chance})", spoken(option, style));
    Some(Vec::from_iter(chances_in(play)?.into_iter().map(written)).join(" or "))
}

/// If a play is left to chance: each option, with its chance as a text and as a number. A long fraction is written as a
/// percentage.
pub(super) fn chances_in(play: &Value) -> Option<Vec<(&Value, String, f64)>> {
    let chances = entries(play)?.iter().map(|(option, chance)| Some((option, chance.as_number()?)));
    let chances: Vec<_> = chances.collect::<Option<_>>()?;
    let are_short = chances.iter().all(|(_, chance)| *chance.denominator() < UBig::from(100u8));
    let total = chances.iter().fold(RBig::ZERO, |total, (_, chance)| total + chance);
    let written = |(option, chance): (_, RBig)| {
        (option, if are_short { chance.to_string() } else { percent(&chance) }, chance.to_f64().value())
    };
    (total == RBig::ONE).then(|| chances.into_iter().map(written).collect())
}

/// A line for each entry, with the values in a column.
fn aligned(rows: &Entries, indent: &str, style: CardStyle, cell: impl Fn(&Value) -> String) -> Vec<String> {
    let width = |key: &Value| spoken(key, plain_card).width();
    let column = rows.keys().map(width).filter(|&width| width <= 50).max().unwrap_or(0);
    let line = |(key, value)| {
        format!("{indent}{}{}  {}", spoken(key, style), pad("", column.saturating_sub(width(key))), cell(value))
    };
    rows.iter().map(line).collect()
}

fn entries(value: &Value) -> Option<&Entries> {
    if let Value::Map(map) = value { Some(map.entries()) } else { None }
}
