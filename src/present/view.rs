//! A value as things on a table: cards, decks and piles.

use crate::core::cards::Card;
use crate::value::{Kind, List, Value};
use crate::wording::clipped;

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
