//! Which cards on the table a list holds. Values have no identity, so this goes by what has been seen, and then by
//! what is equal.

use std::cmp::Reverse;

use foldhash::HashSet;

use super::decks::Packet;
use super::entry::written;
use super::table::{CardId, Table, cards_of, face_down, is_face_up};
use crate::frontend::Pile;
use crate::value::{Kind, List, Value};

/// Where the cards of a list that has not been met may come from.
#[derive(Clone, Copy)]
pub enum Origin<'a> {
    /// It is an argument of a move, and so a second deck if it is as large as any so far.
    Argument,
    /// The table, if it has them.
    Anywhere,
    /// These cards, and then the table.
    Preferably(&'a [CardId]),
    /// These cards, or one that has been singled out. Any others are new.
    Only(&'a [CardId]),
}

/// The items of one list, face down, and the cards that have been found for them so far.
#[derive(Clone)]
struct Search {
    items: Vec<Value>,
    found: Vec<Option<CardId>>,
}

impl Table {
    /// The piles that some packets would make. No card is used twice, so a second copy gets cards of its own.
    pub fn identify(&mut self, packets: &[Packet], origin: Origin<'_>) -> Vec<Pile> {
        let mut used = HashSet::default();
        let mut start = |Packet { items, .. }: &Packet| Search {
            items: items.iter().map(face_down).collect(),
            found: match self.known.get(&address(items)) {
                Some((_, cards)) => cards.iter().map(|&card| used.insert(card).then_some(card)).collect(),
                None => vec![None; items.len()],
            },
        };
        let searches: Vec<_> = packets.iter().map(&mut start).collect();
        let mut piles = Vec::new();
        for (Packet { items, key }, mut search) in packets.iter().zip(searches) {
            if let Origin::Preferably(pool) | Origin::Only(pool) = origin {
                self.find_in(pool, &mut search, &mut used);
            }
            if search.found.contains(&None) {
                self.find_on_table(origin, &mut search, &mut used);
            }
            let found = search.found.into_iter().zip(search.items);
            let ids: Vec<_> = found.map(|(card, item)| card.unwrap_or_else(|| self.add_card(item))).collect();
            let cards = ids.iter().copied().zip(items.iter().map(|item| is_face_up(&item))).collect();
            piles.push(Pile { cards, name: key.as_ref().map(written), ..Pile::default() });
            self.known.insert(address(items), (items.clone(), ids));
        }
        piles
    }

    fn add_card(&mut self, card: Value) -> CardId {
        self.cards.push(card);
        self.cards.len() - 1
    }

    fn find_on_table(&self, origin: Origin<'_>, search: &mut Search, used: &mut HashSet<CardId>) {
        let lying: Vec<_> = cards_of(&self.piles).collect();
        let singled_out: Vec<_> = self.singled_out.iter().rev().copied().filter(|id| lying.contains(id)).collect();
        let lies_so = |pile: &Pile| pile.cards.iter().map(|&(id, _)| &self.cards[id]).eq(&search.items);
        let is_whole_deck = (self.largest_deck..=lying.len()).contains(&search.items.len());
        let may_be_any = match origin {
            Origin::Argument => !is_whole_deck || self.piles.iter().any(lies_so),
            Origin::Anywhere | Origin::Preferably(_) => true,
            Origin::Only(_) => false,
        };
        let pool = if may_be_any { [singled_out, lying].concat() } else { singled_out };
        let (mut tried, mut then_used) = (search.clone(), used.clone());
        self.find_in(&pool, &mut tried, &mut then_used);
        // There is only one ace of spades, but two decks may well have some names or numbers in common.
        if !tried.found.contains(&None) || (may_be_any && tried.items.iter().all(|item| item.kind() == Kind::Card)) {
            (*search, *used) = (tried, then_used);
        }
    }

    /// Of equal cards, this takes those that keep the longest runs together, as a cut does.
    fn find_in(&self, pool: &[CardId], Search { items, found }: &mut Search, used: &mut HashSet<CardId>) {
        for index in 0..items.len() {
            let fits = |&(card, at): &(&CardId, usize)| {
                found[at].is_none() && self.cards[*card] == items[at] && !used.contains(card)
            };
            let run = |start: usize| pool[start..].iter().zip(index..items.len()).take_while(fits).count();
            let starts = if found[index].is_none() { 0..pool.len() } else { 0..0 };
            if let Some((len, Reverse(start))) = starts.map(|start| (run(start), Reverse(start))).max() {
                for (place, &card) in found[index..].iter_mut().zip(&pool[start..start + len]) {
                    *place = used.insert(card).then_some(card);
                }
            }
        }
    }

    /// The card of a pool that a value is.
    pub fn single_out(&mut self, value: &Value, pool: impl IntoIterator<Item = CardId>) -> Option<CardId> {
        const MOST_REMEMBERED: usize = 32;
        let value = face_down(value.clone());
        let card = pool.into_iter().find(|&id| self.cards[id] == value)?;
        self.singled_out.retain(|&other| other != card);
        self.singled_out.drain(..self.singled_out.len().saturating_sub(MOST_REMEMBERED));
        self.singled_out.push(card);
        Some(card)
    }

    /// Whether a list came from the table. One that is only written out, as of cards to look for, did not.
    pub fn has_given(&self, list: &List) -> bool {
        let is_singled_out = |item: Value| self.singled_out.iter().any(|&id| self.cards[id] == item);
        match self.known.get(&address(list)) {
            Some((_, cards)) => cards.first().is_none_or(|&card| cards_of(&self.piles).any(|id| id == card)),
            None => list.iter().map(face_down).all(is_singled_out),
        }
    }
}

fn address(list: &List) -> Option<usize> {
    Value::from(list.clone()).address()
}
