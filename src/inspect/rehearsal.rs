//! What is gathered over the performances of one form, for the slips that no single call shows.

use foldhash::fast::RandomState;
use indexmap::IndexMap;

use super::deal::{Deal, Takings};
use super::drawn_twice::{Evidence, draws_twice};
use super::finding::Finding;
use super::meetings::{Code, meetings};
use crate::source::Span;
use crate::value::{List, Value};
use crate::warning::{FACING, NOTHING_CHOSEN};

pub const PERFORMANCES: u64 = 48;
/// The fewest from which "every time" is believed.
pub const ENOUGH: usize = 8;

#[derive(Default)]
pub struct Rehearsal {
    form: Span,
    pub is_proof: bool,
    /// Whether it has made a choice that is no decision, and whether it has dealt a card off a deck that is not shuffled.
    pub has_chance: bool,
    pub deals_known_cards: bool,
    /// The options of the latest decision.
    pub options: Option<List>,
    /// The lists that choices have been made from.
    pub decks: Vec<List>,
    pub deal: Deal,
    /// The places that have drawn a sorted hand.
    pub hands: Vec<Span>,
    /// For each test of a list's items, whether the list has always been empty.
    pub tests: IndexMap<Span, bool, RandomState>,
    /// The takings of each earlier performance, with whether it came to its end.
    performances: Vec<(bool, Takings)>,
    asks_if_same: bool,
    /// For each comparison of two cards, its face-up side and how often it was made, as long as just one was face up.
    facings: IndexMap<Span, Option<(Span, usize)>, RandomState>,
}

impl Rehearsal {
    pub fn new(form: Span, is_proof: bool) -> Rehearsal {
        Rehearsal { form, is_proof, ..Rehearsal::default() }
    }

    /// Notes a choice from a deck, and gives the deck's number.
    pub fn chose_from(&mut self, deck: &List) -> Option<usize> {
        const MOST_DECKS: usize = 64;
        let same = self.decks.iter().position(|known| Value::from(known.clone()).is_same(&deck.clone().into()));
        let index = same.or((self.decks.len() < MOST_DECKS).then_some(self.decks.len()))?;
        self.decks.extend(same.is_none().then(|| deck.clone()));
        Some(index)
    }

    pub fn compared_cards(&mut self, at: Span, values: [&Value; 2], only_face_up: Option<Span>) {
        let tally = self.facings.entry(at).or_insert(only_face_up.map(|side| (side, 0)));
        *tally = tally.zip(only_face_up).map(|((side, times), _)| (side, times + 1));
        let taken = || self.deal.takings.values().flatten().filter_map(|taking| taking.card.as_ref());
        self.asks_if_same |= values[0] != values[1] && values.iter().all(|&card| taken().any(|it| it == card));
    }

    pub fn end_performance(&mut self, is_complete: bool) -> Option<Finding> {
        let deal = std::mem::take(&mut self.deal);
        let finding = deal.future_seen();
        self.performances.push((is_complete, deal.takings));
        finding
    }

    pub fn findings(&self, body: &Value, code: Code<'_>) -> impl Iterator<Item = Finding> {
        let always_unlike =
            self.facings.iter().filter_map(|(&at, tally)| Some((at, tally.filter(|tally| tally.1 >= ENOUGH)?.0)));
        let knows_the_deck = self.options.is_some() && self.deals_known_cards && !self.has_chance && !self.is_proof;
        let message = "this game deals from a deck that is never shuffled, so the player knows every card";
        let facings = always_unlike.map(|(at, face_up)| unlike_facing(at, face_up));
        facings
            .chain(knows_the_deck.then(|| NOTHING_CHOSEN.at(self.form, message).into()))
            .chain(self.drawn_twice(body, code))
    }

    fn drawn_twice(&self, body: &Value, code: Code<'_>) -> Option<Finding> {
        let complete = self.performances.iter().filter(|(is_complete, _)| *is_complete).count();
        let telling = self.performances.iter().filter(|(is_complete, _)| *is_complete || complete < ENOUGH);
        let performances: Vec<_> = telling.map(|(_, takings)| takings).collect();
        if performances.iter().all(|takings| takings.values().flatten().count() < 2) {
            return None;
        }
        Evidence {
            always_draws_twice: performances.len() >= ENOUGH && performances.iter().copied().all(draws_twice),
            performances,
            decks: &self.decks,
            meetings: meetings(body, code),
            asks_if_same: self.asks_if_same,
        }
        .finding()
    }
}

pub fn nothing_chosen(form: Span) -> Finding {
    NOTHING_CHOSEN.at(form, "nothing is left to chance in these braces, so there is just one outcome").into()
}

pub fn unlike_facing(at: Span, face_up: Span) -> Finding {
    let error =
        FACING.at(at, "one side is face up and the other face down, so they differ even if they are the same card");
    Finding::mended(error, face_up, "", "face_down ({})")
}
