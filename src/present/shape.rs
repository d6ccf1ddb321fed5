//! Decides how a value is best drawn, and gives cards, decks and piles as things on a table. Only the value is looked
//! at, so equal values look the same however they were made.

use foldhash::HashSet;

use super::figure::Figures;
use super::grid::Grid;
use super::table::{Csv, Table};
use crate::core::cards::Card;
use crate::value::{Kind, List, Value};
use crate::wording::clipped;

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
    /// A strategy for several players: each one's name, and a table or a grid.
    Players(Vec<(String, Shape)>),
    /// A text that a spreadsheet can open.
    Csv(Csv),
}

impl Shape {
    /// For any value but odds, the counts of a `simulate` and the answers about a game, which the presenter looks for first.
    pub(super) fn of(value: &Value) -> Shape {
        let shape = match value {
            _ if is_cards(value) => Some(Shape::Cards(View::of(value))),
            Value::Text(text) => Csv::in_text(text).map(Shape::Csv),
            Value::Map(map) => match Grid::of(map, "the key") {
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

const MOST_CARDS: usize = 208;
const MOST_PILES: usize = 26;
/// About four lines.
const LONGEST_TEXT: usize = 240;

/// A value to draw. Of a long list it has only the start.
#[derive(Clone, Debug, PartialEq)]
pub enum View {
    /// A playing card.
    Card(Card),
    /// A number, as source.
    Number(String),
    /// A text, which in a deck is the name of a card.
    Name {
        /// Its own characters.
        text: String,
        /// With its quotes and escapes.
        source: String,
    },
    /// The first items of a list, none of them a deck, and how many the list has.
    Deck(Vec<View>, usize),
    /// The first decks of a list of lists, and how many the list has.
    Piles(Vec<View>, usize),
    /// Anything else, as source.
    Other(String),
}

impl View {
    pub(crate) fn of(value: &Value) -> View {
        let is_pile = |pile: Value| pile.kind() == Kind::List;
        match value {
            Value::List(piles) if !piles.is_empty() && piles.iter().take(MOST_PILES).all(is_pile) => {
                let deck =
                    |pile: Value| if let Value::List(cards) = &pile { View::deck(cards) } else { View::item(pile) };
                View::Piles(piles.iter().take(MOST_PILES).map(deck).collect(), piles.len())
            }
            Value::List(cards) => View::deck(cards),
            other => View::item(other.clone()),
        }
    }

    fn deck(cards: &List) -> View {
        View::Deck(cards.iter().take(MOST_CARDS).map(View::item).collect(), cards.len())
    }

    fn item(item: Value) -> View {
        let source = || item.shortened(LONGEST_TEXT);
        match &item {
            Value::Card(word) => View::Card(word.card()),
            Value::Int(_) | Value::Big(_) => View::Number(source()),
            Value::Text(text) => View::Name { text: clipped(text, LONGEST_TEXT).into_owned(), source: source() },
            _ => View::Other(source()),
        }
    }
}
