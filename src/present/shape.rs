//! Decides how a value is best drawn. Only the value is looked at, so equal values look the same however they were made.

use foldhash::HashSet;

use super::figure::Figures;
use super::grid::Grid;
use super::table::{Csv, Table};
use super::view::View;
use crate::value::{Kind, List, Value};

/// A list may be a range of any length, so a long one is judged by its start.
const MOST_ITEMS_JUDGED: usize = 10_000;

/// What to draw for a value.
#[derive(Clone, Debug)]
pub enum Shape {
    /// Nothing is better than its [`Summary`](super::summary::Summary).
    Plain,
    /// A card, a deck or some piles.
    Cards(View),
    /// Odds, or the counts of a `simulate`.
    Chart(Box<Figures>),
    /// A map from pairs to a few options.
    Grid(Box<Grid>),
    /// Any other map, a list of rows, or a list with fractions in it.
    Table(Table),
    /// A text that a spreadsheet can open.
    Csv(Csv),
}

impl Shape {
    /// For any value but odds and counts, which only the run can tell from a tally.
    pub(super) fn of(value: &Value) -> Shape {
        let shape = match value {
            _ if is_cards(value) => Some(Shape::Cards(View::of(value))),
            Value::Text(text) => Csv::in_text(text).map(Shape::Csv),
            Value::Map(map) => match Grid::of(map) {
                Some(grid) => Some(Shape::Grid(grid.into())),
                None => Table::of_map(map).map(Shape::Table),
            },
            Value::List(list) => Table::of_list(list).map(Shape::Table),
            _ => None,
        };
        shape.unwrap_or(Shape::Plain)
    }
}

fn is_cards(value: &Value) -> bool {
    let Value::List(list) = value else { return value.kind() == Kind::Card };
    let piles: Option<Vec<List>> = list.iter().take(MOST_ITEMS_JUDGED).map(|pile| pile.as_list().cloned()).collect();
    let Some(piles) = piles else { return is_deck(list.iter(), list.len()) };
    let seen = piles.iter().map(List::len).fold(0, usize::saturating_add);
    let len = if piles.len() < list.len() { usize::MAX } else { seen };
    is_deck(piles.iter().flat_map(List::iter), len)
}

/// Cards and names make a deck. Numbers are more often counts, ranks or positions, so they make one only if they are
/// a range in some order. A deck that is written out misleads nobody, but counts that are drawn as cards do.
fn is_deck(items: impl Iterator<Item = Value>, len: usize) -> bool {
    let items: Vec<_> = items.take(MOST_ITEMS_JUDGED).collect();
    items.iter().all(is_card_or_name) || is_range(&items, len)
}

fn is_card_or_name(item: &Value) -> bool {
    // `decimal` and `percent` give their figures as texts.
    let is_figure = |text: &str| text.contains('.') && text.trim_end_matches('%').parse::<f64>().is_ok();
    item.kind() == Kind::Card || item.as_text().is_some_and(|text| !is_figure(text))
}

/// Whether the items could be the start of so many numbers that follow one another, each once.
fn is_range(items: &[Value], len: usize) -> bool {
    let Some(numbers) = items.iter().map(Value::as_count).collect::<Option<HashSet<usize>>>() else { return false };
    let ends = numbers.iter().min().zip(numbers.iter().max());
    len > 1 && numbers.len() == items.len() && ends.is_some_and(|(least, greatest)| greatest - least < len)
}
