//! Hands that have been read as a whole, with no diagram. The case knows only the result, so nothing else of that shuffle
//! can be read. If anything is, the solver starts again, and does without this.

use std::rc::Rc;

use super::case::Branch;
use super::cases::Cases;
use super::sym::{NONE, Sym, WholeHand};
use crate::chance::choices::Weight;
use crate::solve::diagram::{Place, TABLE};
use crate::solve::effort::{Result, Stop};
use crate::value::{List, OperationId, Value};

impl Cases {
    pub fn hand_result(&self, reading: &(OperationId, Sym)) -> Option<Option<Sym>> {
        self.case.hands.iter().find(|hand| hand.reading == *reading).map(|hand| hand.result.clone())
    }

    /// What some cards may be, if they are alike, and nothing of their shuffle has been read or mixed.
    pub fn deck_of_untouched(&self, cards: &[Sym]) -> Result<Option<List>> {
        let Some((Place { shuffle, .. }, table)) = cards.first().and_then(Sym::as_table) else { return Ok(None) };
        let places = &self.case.places;
        let mut touched = places.levels.iter().chain(places.renewals.iter().map(|renewal| &renewal.places[0]));
        let is_untouched = self.reads_whole_hands
            && !self.is_probing
            && !touched.any(|place| place.shuffle == shuffle)
            && self.unread_alike(cards).len() == cards.len();
        self.effort.spend(cards.len() + if is_untouched { places.deck(shuffle).size } else { 0 })?;
        Ok(is_untouched.then(|| self.whole_deck(shuffle, table).into()))
    }

    /// The branch in which a hand has been read. The example has the cards in any order.
    pub fn branch_on_hand(&self, hand: WholeHand, cards: &[Sym], example: Value, weight: &Weight) -> Branch {
        let mut branch = self.branch(NONE, weight, Vec::new());
        let mut dealt: Vec<(Place, u32)> = Vec::new();
        for ((place, table), card) in cards.iter().filter_map(Sym::as_table).zip(example.parts()) {
            let is_left = |&(face, &copies): &(u32, &usize)| {
                table.after(TABLE, face).value().is_some_and(|value| value.is_same(&card))
                    && dealt.iter().filter(|&&(_, taken)| taken == face).count() < copies
            };
            let face = (0..).zip(&self.case.places.deck(place.shuffle).copies).find(is_left);
            dealt.extend(face.map(|(face, _)| (place, face)));
        }
        Rc::make_mut(&mut branch.case.hands).push(hand);
        Rc::make_mut(&mut branch.case.example).extend(dealt);
        branch
    }

    pub(super) fn is_in_whole_hand_shuffle(&self, place: Place) -> bool {
        self.case.example.iter().any(|(dealt, _)| dealt.shuffle == place.shuffle)
    }

    pub(super) fn check_no_whole_hand(&mut self, place: Place) -> Result<()> {
        if !self.is_in_whole_hand_shuffle(place) {
            return Ok(());
        }
        self.reads_whole_hands = false;
        Err(Stop::StartAgain)
    }
}
