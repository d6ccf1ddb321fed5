//! What is gathered over the performances of one form, for the slips that no single call shows.

use foldhash::fast::RandomState;
use indexmap::IndexMap;

use super::finding::Finding;
use crate::source::Span;
use crate::value::{List, Value};
use crate::warning::{DRAWN_TWICE, FACING};

pub const PERFORMANCES: u64 = 48;
/// The fewest from which "every time" is believed.
const ENOUGH: usize = 8;

/// For each deck, by its number, where it has been drawn from.
type Draws = IndexMap<usize, Vec<Span>, RandomState>;

#[derive(Default)]
pub struct Rehearsal {
    pub is_proof: bool,
    /// The lists that choices have been made from.
    pub decks: Vec<List>,
    draws: Draws,
    /// The draws of each earlier performance, with whether it came to its end.
    performances: Vec<(bool, Draws)>,
    /// For each comparison of two cards, its face-up side and how often it was made, as long as just one was face up.
    facings: IndexMap<Span, Option<(Span, usize)>, RandomState>,
}

impl Rehearsal {
    pub fn new(is_proof: bool) -> Rehearsal {
        Rehearsal { is_proof, ..Rehearsal::default() }
    }

    /// Notes a choice from a deck, and where it was made if it takes cards out.
    pub fn chose_from(&mut self, deck: &List, draw: Option<Span>) {
        const MOST_DECKS: usize = 64;
        let same = self.decks.iter().position(|known| Value::from(known.clone()).is_same(&deck.clone().into()));
        let Some(index) = same.or((self.decks.len() < MOST_DECKS).then_some(self.decks.len())) else { return };
        self.decks.extend(same.is_none().then(|| deck.clone()));
        self.draws.entry(index).or_default().extend(draw);
    }

    pub fn compared_cards(&mut self, at: Span, only_face_up: Option<Span>) {
        let tally = self.facings.entry(at).or_insert(only_face_up.map(|side| (side, 0)));
        *tally = tally.zip(only_face_up).map(|((side, times), _)| (side, times + 1));
    }

    pub fn end_performance(&mut self, is_complete: bool) {
        self.performances.push((is_complete, std::mem::take(&mut self.draws)));
    }

    pub fn findings(&self) -> impl Iterator<Item = Finding> {
        let always_unlike =
            self.facings.iter().filter_map(|(&at, tally)| Some((at, tally.filter(|tally| tally.1 >= ENOUGH)?.0)));
        always_unlike.map(|(at, face_up)| unlike_facing(at, face_up)).chain(self.drawn_twice())
    }

    /// A second draw that is made only sometimes is a mulligan, which does put the first back.
    fn drawn_twice(&self) -> Option<Finding> {
        let complete = self.performances.iter().filter(|(is_complete, _)| *is_complete).count();
        let telling = || self.performances.iter().filter(|(is_complete, _)| *is_complete || complete < ENOUGH);
        let mut repeats = telling().map(|(_, draws)| draws.values().find(|places| places.len() > 1));
        let places = repeats.next()??;
        (repeats.all(|repeat| repeat.is_some()) && telling().count() >= ENOUGH).then(|| {
            let error = DRAWN_TWICE
                .at(places[1], "this draws from the whole deck again, so it can get a card that is already out");
            if places[0] == places[1] { error } else { error.label(places[0], "these cards are still in the deck") }
                .into()
        })
    }
}

pub fn unlike_facing(at: Span, face_up: Span) -> Finding {
    let error =
        FACING.at(at, "one side is face up and the other face down, so they differ even if they are the same card");
    Finding::mended(error, face_up, "", "face_down ({})")
}
