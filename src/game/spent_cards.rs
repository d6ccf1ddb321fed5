//! The cards that have been dealt from a shuffled deck by their positions, as in `deck[next]`.
//!
//! Those stay in the deck, so each order that they came in would make another state. So once a game proves very large, such
//! cards are tried as *spent*: the state keeps only that there is a card there. If the program reads one after all, the guess is
//! ruled out, just as a wrong one about a number is. See `counters.rs`.
//!
//! A deck is often held in several places at once, such as the closures that have captured it. So it is known by its length.

use super::hidden::Hidden;
use super::operations::hides_only_whole_items;
use super::run::Run;
use crate::value::{List, Value};

/// The positions of the cards that would be newly spent, if this is a deck that has been partly read, and there are any.
/// The last card that has been read is spared, since the present turn may look at it again.
pub fn newly_spent(run: &Run, deck: &List, cards: &[Value]) -> Option<Vec<usize>> {
    let is_read = |card: &Value| match Hidden::of(card) {
        Some(Hidden::Unread { pile, place, .. }) => run.type_at(pile, place).is_some(),
        Some(Hidden::Spent { .. }) => false,
        _ => true,
    };
    if cards.iter().all(is_read) {
        return None;
    }
    let last = cards.iter().rposition(is_read)?;
    let positions: Vec<_> = (0..last).filter(|&position| is_read(&cards[position])).collect();
    (!positions.is_empty() && hides_only_whole_items(deck)).then_some(positions)
}
