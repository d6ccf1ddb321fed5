//! The checks for a player who knows what cards will come.
//!
//! In `decide options seen`, the best play may use all that is in `seen`, and all that is the same in every case of the
//! form. So there are four ways to let the player cheat by mistake, and each gives odds that are too good.
//!
//! | The slip | For example | Found by |
//! |---|---|---|
//! | `seen` holds the rest of the shuffled deck | `decide [Hit, Stand] [hand, stock]` | [`Knowledge::sees_the_deck`] |
//! | The deck is never shuffled | `odds { play pack }` | [`Knowledge::never_shuffled`] |
//! | The deck was shuffled before the form | `let d = shuffle pack; odds { play d }` | [`Knowledge::chosen_outside`] |
//! | `seen` holds the map of everyone's hands | `ask player hands[player] hands` | [`Knowledge::sees_all_hands`] |
//!
//! Correct programs come near each of these, such as a game with a face-up row to pick from. Most of this file is there to
//! tell those apart.

use std::ops::Range;

use super::deal::{Deal, TrackedCards, facing};
use super::finding::Finding;
use crate::check::{NOTHING_CHOSEN, SEES_ALL_HANDS, SEES_THE_DECK};
use crate::source::Span;
use crate::value::{Kind, List, Value};

/// The most values that any one list of notes in this file keeps.
const MOST_REMEMBERED: usize = 64;

/// Finds out, in one performance, whether the player is shown the *stock*: the cards that are yet to be dealt.
///
/// `deal.rs` numbers the cards of a shuffle from the top down, so cards that lie together are a range of numbers. If the
/// first shuffle is of a pack and `take 5` makes a hand, then the hand is `0..5` and the stock is `5..52`.
#[derive(Default)]
pub struct Stock {
    /// Each `decide` that was shown the rest of a shuffled deck, with the numbers of those cards.
    shown: Vec<(Span, Range<i64>)>,
    /// The numbers of the cards that the game deals from: each card that was taken alone, and each list whose order was
    /// read, as `top stock` reads that of `stock`.
    pub dealt_from: Vec<Range<i64>>,
    /// The counts that have been given to moves, such as the 5 of `take 5`. Any list of that many cards may be a hand.
    pub counts: Vec<Value>,
}

impl Stock {
    /// The numbers of these cards, if they are the rest of a shuffled deck: two or more that run down to its bottom.
    ///
    /// A hand that is dealt last also runs down to the bottom, and the player may see that. So the cards are taken to be a
    /// hand if they are face up, or if some move has asked for just that many.
    pub fn as_rest(&self, tracked: &TrackedCards, deal: &Deal) -> Option<Range<i64>> {
        let (numbers, taking) = (tracked.range()?, &deal.takings[*tracked.takings.first()?]);
        let len = numbers.end - numbers.start;
        let is_a_hand = self.counts.contains(&Value::Int(len)) || facing(&tracked.cards) == Some(true);
        (taking.operation.mixes() && numbers.end == taking.numbers.end && len > 1 && !is_a_hand).then_some(numbers)
    }

    /// Notes what a `decide` is shown. The stock may be one part of it, as in `[hand, stock]`.
    pub fn show(&mut self, seen: &Value, at: Span, deal: &Deal) {
        if let Some(numbers) = deal.tracked(seen).and_then(|tracked| self.as_rest(tracked, deal)) {
            self.shown.extend((self.shown.len() < MOST_REMEMBERED).then_some((at, numbers)));
        } else if is_nested(seen) {
            seen.parts().iter().for_each(|part| self.show(part, at, deal));
        }
    }

    /// Whether these cards are among those that a `decide` has been shown as the rest of a deck.
    pub fn has_shown(&self, cards: &TrackedCards) -> bool {
        cards.range().is_some_and(|numbers| self.shown.iter().any(|(_, shown)| is_within(&numbers, shown)))
    }

    /// The first `decide` that was shown cards which the game also deals from. To see cards that are never dealt tells the
    /// player nothing of the future.
    pub fn future_seen(&self) -> Option<Span> {
        let is_dealt = |rest: &Range<i64>| self.dealt_from.iter().any(|cards| is_within(cards, rest));
        self.shown.iter().find(|(_, rest)| is_dealt(rest)).map(|&(decision, _)| decision)
    }
}

/// Whether `seen` gives away another player's hand, as `hands` does in `ask Ann hands[Ann] hands`.
///
/// A map with this player among its keys is taken to be everyone's hands. Another entry of it is secret if it has cards that
/// are not face up, and that `show` has not been given. `shown` is all that `show` has been given.
///
/// Only the first `ask` of a game is checked. Later, such a map may be of cards that were played in the open, such as the
/// tricks that each has taken.
pub fn has_another_hand(seen: &Value, player: &Value, shown: &[Value], deal: &Deal) -> bool {
    let is_hand = |cards: &Value| facing(cards).map_or(deal.tracked(cards).is_some(), |is_face_up| !is_face_up);
    let is_hidden_hand = |cards: &Value| is_hand(cards) && !shown.iter().any(|shown| is_or_holds(shown, cards));
    match seen {
        Value::Map(map) if map.entries().contains_key(player) => {
            map.entries().iter().any(|(owner, cards)| owner != player && is_hidden_hand(cards))
        }
        _ => is_nested(seen) && seen.parts().iter().any(|part| has_another_hand(part, player, shown, deal)),
    }
}

/// Whether a value is this one, or has it inside at any depth.
fn is_or_holds(whole: &Value, part: &Value) -> bool {
    whole == part || (whole.address().is_some() && whole.parts().iter().any(|inner| is_or_holds(inner, part)))
}

/// What is gathered about the player over all the performances of a form.
#[derive(Default)]
pub struct Knowledge {
    /// The different values that `decide` has been given as `seen`. It is empty in a form with no decision.
    pub seen: Vec<Value>,
    /// The different lists of options. These show the player cards too, as in `decide hand none`.
    pub offered: Vec<Value>,
    /// What [`Stock::future_seen`] gave, in the first performance where it gave anything.
    pub future_seen: Option<Span>,
    /// Whether the cards that the player was shown are ever taken from the bottom, or from a place that the player picks.
    /// A stock is dealt only from the top. So those cards are no stock, but a row that lies open for all to see, as in a
    /// game of taking from either end.
    pub takes_from_a_row: bool,
    /// The lists that the form deals from without having shuffled them.
    pub dealt_unshuffled: Vec<Value>,
    /// The lists that the form shuffles, or draws from at random.
    pub shuffled: Vec<Value>,
    /// Whether a deck that is not shuffled is put in another order. That marks a puzzle, such as one about faro shuffles,
    /// whose player is meant to know the deck.
    pub rearranges: bool,
    /// The first `ask` that was shown another player's hand.
    pub other_hand_seen: Option<Span>,
}

impl Knowledge {
    pub fn has_a_player(&self) -> bool {
        !self.seen.is_empty()
    }

    pub fn sees_the_deck(&self) -> Option<Finding> {
        let message = "the player is shown the rest of the shuffled deck in its order, and so knows what will come";
        self.future_seen.filter(|_| !self.takes_from_a_row).map(|decision| SEES_THE_DECK.at(decision, message).into())
    }

    pub fn sees_all_hands(&self) -> Option<Finding> {
        let message = "the player is shown everyone's hands, and not only their own";
        self.other_hand_seen.map(|decision| SEES_ALL_HANDS.at(decision, message).into())
    }

    /// Checks a game that has decisions but no chance, in case its author forgot to shuffle.
    ///
    /// Suppose that it deals from 52 cards, and the player is never shown more than five. Its author must think that the
    /// other cards are hidden, but with no shuffle the best play knows them all. So the sign is a deck with more cards than
    /// the player is ever shown.
    ///
    /// A proof may well be about one known deal. So there the deck must also look new: large, and sorted, as `pack` is.
    pub fn never_shuffled(&self, form: Span, is_proof: bool) -> Option<Finding> {
        let most_shown = self.seen.iter().map(count_items).max()?;
        let is_new = |deck: &List| deck.len() > 20 && deck.iter().is_sorted();
        let is_hidden = |deck: &List| deck.len() > most_shown && is_deck(deck) && (!is_proof || is_new(deck));
        let message = "this game deals from a deck that is never shuffled, so the player knows every card";
        let has_hidden_deck = self.dealt_unshuffled.iter().filter_map(Value::as_list).any(is_hidden);
        (has_hidden_deck && !self.rearranges).then(|| NOTHING_CHOSEN.at(form, message).into())
    }

    /// Checks the `earlier` values: those that the form reads, and that came from chance before it began, as `d` does in
    /// `let d = shuffle pack; odds { play d }`.
    ///
    /// Such a value is the same in every case of the form, so the best play knows it. That is right if it is in `seen`. If
    /// it is not, there is a slip when either of these holds.
    ///
    /// - The form deals from it just as it lies.
    /// - Nothing could excuse the player's knowing it. The excuses are that the form shuffles it again, that it is the list
    ///   of options, and that the player sees something that may have been worked out from it, such as a total.
    pub fn chosen_outside(&self, earlier: &[(Value, Span)], form: Span) -> Option<Finding> {
        let parts = |seen: &Value| if is_nested(seen) { seen.parts() } else { vec![seen.clone()] };
        let shown: Vec<_> = self.seen.iter().flat_map(parts).chain(self.seen.iter().cloned()).collect();
        // There is no telling what a value was worked out from, so any but `none` and the earlier values may be a clue.
        let is_no_clue = |seen: Value| seen.kind() == Kind::None || earlier.iter().any(|it| it.0 == seen);
        let has_a_clue = !self.seen.iter().flat_map(parts).all(is_no_clue) || self.offered.iter().any(is_nested);
        let (_, made_at) = earlier.iter().find(|(value, _)| {
            let is_excused = self.shuffled.contains(value) || self.offered.contains(value) || has_a_clue;
            !shown.contains(value) && (self.dealt_unshuffled.contains(value) || !is_excused)
        })?;
        let error = SEES_THE_DECK.at(form, "a choice was made outside these braces, so the player knows how it fell");
        let help = "shuffle or choose inside the braces; if the player does see the result, put it in `seen`";
        Some(error.label(*made_at, "this came from chance").help(help).into())
    }
}

/// Adds a value to a list of different values, unless the list is full, or the value is large or cannot be compared.
pub fn remember(values: &mut Vec<Value>, value: &Value) {
    let has_room = values.len() < MOST_REMEMBERED && is_small(value) && !value.footprint().holds_function();
    values.extend((has_room && !values.contains(value)).then(|| value.clone()));
}

fn is_small(value: &Value) -> bool {
    value.footprint().bytes < 1 << 16 && value.as_list().is_none_or(|list| list.len() < 1 << 12)
}

/// Whether it is a list or a map with others inside it, such as `[hand, stock]`, and is small enough to search.
fn is_nested(value: &Value) -> bool {
    (2..5).contains(&value.footprint().depth()) && is_small(value)
}

/// How many cards or other items a value shows, counting those in its inner lists.
fn count_items(value: &Value) -> usize {
    let len = value.as_list().map_or(1, |list| list.len().min(1 << 12));
    if is_nested(value) { value.parts().iter().map(count_items).sum() } else { len }
}

/// Whether a list looks like a deck: playing cards, or names that are many or repeated. A list of numbers is more often
/// a puzzle, and a few different names are more often the known moves of an opponent.
fn is_deck(list: &List) -> bool {
    let has_copies = || list.iter().skip(1).any(|name| name == list.at(0));
    list.len() > 2 && (list.has_only(Kind::Card) || (list.has_only(Kind::Text) && (list.len() > 9 || has_copies())))
}

fn is_within(inner: &Range<i64>, outer: &Range<i64>) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}
