//! The answers about a game as shapes to draw: a strategy, each player's worth, a comparison of plays, and a playtest.

use std::collections::BTreeSet;

use super::grid::Grid;
use super::players::{PLAYTEST_REMARK, chances_in, mixed, playtest_rows};
use super::shape::Shape;
use super::table::{Cell, Gauge, PlayedOption, Table, for_reading};
use crate::chance::Form;
use crate::seats::spoken;
use crate::value::print::plain_card;
use crate::value::{Kind, Map, Value};

/// What `strategy`, `compare_plays` or `worth` gave. These are plain maps, which do not say what their keys and values
/// mean. So each is kept, and a value that is equal to one gets its headings.
pub(super) struct GameAnswer {
    pub form: Form,
    pub table: Map,
    /// As in [`Landmark::Answer`](crate::frontend::Landmark::Answer).
    pub seen: Vec<String>,
}

impl GameAnswer {
    /// The shape for a map that is this answer, or one player's part of it.
    pub fn shape_of(&self, map: &Map) -> Option<Shape> {
        let is_it = |table: &Map| table.entries() == map.entries();
        match (self.form, self.players()) {
            (Form::Strategy, Some(players)) if is_it(&self.table) => {
                let part = |(player, plays): (&Value, &Map)| Some((for_reading(player), strategy(plays, &[], false)?));
                players.into_iter().map(part).collect::<Option<_>>().map(Shape::Players)
            }
            (Form::Strategy, Some(players)) if players.iter().any(|(_, plays)| is_it(plays)) => {
                strategy(map, &[], false)
            }
            _ if !is_it(&self.table) => None,
            (Form::Strategy, _) => strategy(map, &self.seen, true),
            (Form::ComparePlays, _) => means(map, ["first play", "mean outcome"]),
            _ => means(map, ["player", "worth"]),
        }
    }

    /// Each player's plays, if this is a strategy for several.
    fn players(&self) -> Option<Vec<(&Value, &Map)>> {
        let entries = self.table.entries().iter();
        let parts = entries.map(|(player, plays)| match plays {
            Value::Map(plays) if player.is_player() && self.seen.is_empty() => Some((player, plays)),
            _ => None,
        });
        parts.collect()
    }
}

/// One player's plays. For a player who `is_alone`, a list may be several options, and not one option that is a list.
fn strategy(plays: &Map, seen: &[String], is_alone: bool) -> Option<Shape> {
    let plays = Map::from_iter(plays.entries().iter().map(|(key, play)| (with_names(key, seen), play.clone())));
    let heading = match seen {
        [only] if only != "none" => only,
        _ => "sees",
    };
    // Among several players a key is a little history, which reads best as a row until there are many.
    let is_long = plays.entries().len() > Table::SHORT;
    let suits_a_grid = is_alone || (is_long && plays.entries().values().all(|play| play.kind() != Kind::List));
    let pair = if heading == "sees" { "what is seen" } else { heading };
    if let Some(grid) = Grid::of(&plays, pair).filter(|_| suits_a_grid) {
        return Some(Shape::Grid(grid.into()));
    }
    let written = |play: &Value| mixed(play, plain_card).map_or_else(|| in_words(play), Value::from);
    let mut table = Table::of_keys(&plays, heading, in_words, vec!["plays".into()], |play| vec![Some(written(play))])?;
    let options: BTreeSet<Value> = plays.entries().values().flat_map(options_in).map(|(option, _)| option).collect();
    let has_colours = options.len() <= Grid::MOST_OPTIONS;
    for (row, play) in table.rows.iter_mut().zip(plays.entries().values()) {
        let played = |(option, chance): (Value, Option<(String, f64)>)| PlayedOption {
            name: spoken(&option, plain_card),
            colour: has_colours.then(|| options.range(..&option).count()),
            chance,
        };
        row.last_mut()?.options = options_in(play).into_iter().map(played).collect();
    }
    Some(Shape::Table(table))
}

/// Turns `[16, 10]` into `[total: 16, up: 10]`, if the player was shown `[total, up]`.
fn with_names(key: &Value, seen: &[String]) -> Value {
    match key.as_list() {
        Some(parts) if seen.len() > 1 && parts.len() == seen.len() => {
            Map::from_iter(seen.iter().map(|name| name.as_str().into()).zip(parts.iter())).into()
        }
        _ => key.clone(),
    }
}

/// The options that a play is made of, with their chances if it has several.
fn options_in(play: &Value) -> Vec<(Value, Option<(String, f64)>)> {
    match chances_in(play) {
        Some(chances) => {
            chances.into_iter().map(|(option, text, share)| (option.clone(), Some((text, share)))).collect()
        }
        None => vec![(play.clone(), None)],
    }
}

/// A list or a map as a player would write it down.
fn in_words(value: &Value) -> Value {
    match value {
        Value::List(_) | Value::Map(_) => spoken(value, plain_card).into(),
        Value::None => "nothing".into(),
        other => other.clone(),
    }
}

fn means(map: &Map, [keys, values]: [&str; 2]) -> Option<Shape> {
    let mut table = Table::of_keys(map, keys, in_words, vec![values.into()], |mean| vec![Some(mean.clone())])?;
    let figures: Vec<_> = map.entries().values().map(|mean| Some((rough(mean)?, 0.0))).collect();
    table.gauges = gauges(&figures);
    Some(Shape::Table(table))
}

/// The shares of the games, or the players' scores, are drawn. The counts of turns and options have nothing to be
/// compared with.
pub(super) fn playtest(report: &Value) -> Option<Shape> {
    let (rows, Value::Map(map)) = (playtest_rows(report)?, report) else { return None };
    let is_share = |[_, mean, _]: &[String; 3]| mean.ends_with('%');
    let has_shares = is_share(&rows[0]);
    let figure = |(index, (row, figures)): (usize, (_, &Value))| {
        let Value::Map(figures) = figures else { return None };
        let [mean, margin] = [0, 1].map(|place| rough(figures.entries().values().nth(place)?));
        (index + 2 < rows.len() && is_share(row) == has_shares).then_some((mean?, margin.unwrap_or(0.0)))
    };
    let figures: Vec<_> = rows.iter().zip(map.entries().values()).enumerate().map(figure).collect();
    let cells = |row: &[String; 3]| row.iter().map(|text| Cell { text: text.clone(), ..Cell::default() }).collect();
    Some(Shape::Table(Table {
        rows: rows.iter().map(cells).collect(),
        gauges: if has_shares { gauges_between(&figures, 0.0, 1.0) } else { gauges(&figures) },
        remark: Some(PLAYTEST_REMARK),
        ..Table::of_map(map)?
    }))
}

fn rough(number: &Value) -> Option<f64> {
    Some(number.as_number()?.to_f64().value()).filter(|number| number.is_finite())
}

/// A gauge for each number and its margin, on an axis that holds them all, and zero.
fn gauges(figures: &[Option<(f64, f64)>]) -> Vec<Option<Gauge>> {
    let ends = || figures.iter().flatten().flat_map(|(number, margin)| [number - margin, number + margin]);
    gauges_between(figures, ends().fold(0.0, f64::min), ends().fold(0.0, f64::max))
}

fn gauges_between(figures: &[Option<(f64, f64)>], least: f64, most: f64) -> Vec<Option<Gauge>> {
    let place = |number: f64| if most > least { ((number - least) / (most - least)).clamp(0.0, 1.0) } else { 0.0 };
    let gauge = |(number, margin): (f64, f64)| Gauge {
        zero: place(0.0),
        end: place(number),
        margin: (margin > 0.0).then(|| [number - margin, number + margin].map(place)),
    };
    figures.iter().map(|figure| figure.map(gauge)).collect()
}
