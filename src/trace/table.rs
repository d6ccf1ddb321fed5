//! The table: where each card lies, what it is called, and which of its cards a list holds.
//!
//! Values have no identity, so a list is recognised by its address if it has been met before. Otherwise its items are
//! matched with equal cards on the table.

use std::cmp::Reverse;

use foldhash::{HashMap, HashSet};

use super::decks::ListedPile;
use super::entry::{MOST_CARDS, written};
use crate::frontend::Pile;
use crate::value::{Kind, List, Value};

/// An index into the table's cards.
pub type CardId = usize;

#[derive(Default)]
pub struct Tabletop {
    /// Every card that has been met, face down.
    pub cards: Vec<Value>,
    pub piles: Vec<Pile>,
    /// The cards of each list that has been met, by its address. The list is kept alive, so that no other list can be
    /// given the same address.
    pub known: HashMap<Option<usize>, (List, Vec<CardId>)>,
    /// The latest cards to be given on their own, which a list that is written out most likely holds.
    pub singled_out: Vec<CardId>,
    /// The most new cards that have been laid at once.
    pub largest_deck: usize,
    pub names: Vec<CardName>,
}

#[derive(Clone)]
pub struct CardName {
    text: String,
    value: Value,
    /// A playing card may be named before it is on the table.
    card: Option<CardId>,
}

impl Tabletop {
    pub fn has_all_of(&self, pile: &Pile) -> bool {
        let lying: HashSet<_> = cards_of(&self.piles).collect();
        pile.cards.iter().all(|(id, _)| lying.contains(id))
    }

    /// Whether these cards lie together and in this order, perhaps among others.
    pub fn has_in_order(&self, Pile { cards, .. }: &Pile) -> bool {
        cards.is_empty() || self.piles.iter().any(|pile| pile.cards.windows(cards.len()).any(|run| run == cards))
    }

    pub fn has_as_they_are(&self, piles: &[Pile]) -> bool {
        piles.iter().all(|wanted| wanted.cards.is_empty() || self.piles.iter().any(|pile| pile.cards == wanted.cards))
    }

    /// Makes these piles, with cards from wherever they lie. One that is only put in another order keeps its place,
    /// its number and its name.
    pub fn lay(&mut self, piles: &[Pile]) {
        self.point_at(&[]);
        let new_cards = piles.iter().filter(|pile| !self.has_all_of(pile)).map(|pile| pile.cards.len()).sum();
        self.largest_deck = self.largest_deck.max(new_cards);
        let home = |pile: &Pile| self.piles.iter().position(|old| has_same_cards(old, pile));
        let mut homes: Vec<_> = piles.iter().map(home).collect();
        let old = self.piles.clone();
        let sources = self.pick_up(piles);
        let emptied: Vec<_> = sources.iter().copied().filter(|&index| self.piles[index].cards.is_empty()).collect();

        // When a hand gains a card from the deck, both keep their names. What is left after any other move has none.
        let grown = if let ([_], &[index]) = (piles, &emptied[..]) { Some(index) } else { None };
        sources.iter().filter(|_| grown.is_none()).for_each(|&index| self.piles[index].name = None);
        let inherit = |(pile, home): (&Pile, &Option<usize>)| {
            let was = home.or(grown).map(|index| &old[index]);
            let name = pile.name.clone().or_else(|| was?.name.clone());
            Pile {
                cards: pile.cards.clone(),
                number: was.and_then(|it| it.number),
                name,
                is_in_use: true,
                ..Pile::default()
            }
        };
        let mut laid: Vec<_> = piles.iter().zip(&homes).map(inherit).collect();
        if !homes.contains(&None) {
            // Piles that are given in another order swap their places.
            homes.sort_unstable();
        } else if laid.len() > 1 {
            self.number(&mut laid);
        }

        // A new pile goes where its cards came from: before what is left there, unless that was on top of it.
        let mut place = emptied.first().or(sources.first()).map_or(self.piles.len(), |&index| {
            index + usize::from(self.piles[index].cards.first() == old[index].cards.first())
        });
        let mut placed = Vec::new();
        for (pile, home) in laid.into_iter().zip(homes) {
            place = home.unwrap_or(place);
            placed.push((place, pile));
        }
        placed.extend(self.piles.drain(..).enumerate().filter(|(_, pile)| !pile.cards.is_empty()));
        placed.sort_by_key(|&(place, _)| place);
        self.piles = placed.into_iter().map(|(_, pile)| pile).collect();
        self.make_room();
    }

    /// Takes these piles' cards off the table, and gives the indexes of the piles that had any.
    fn pick_up(&mut self, piles: &[Pile]) -> Vec<usize> {
        let taken: HashSet<_> = cards_of(piles).collect();
        let mut sources = Vec::new();
        for card in cards_of(piles) {
            if let Some((index, source)) = self.piles.iter_mut().enumerate().find(|(_, pile)| pile.holds(card)) {
                source.cards.retain(|(id, _)| !taken.contains(id));
                source.is_set_aside = true;
                sources.push(index);
            }
        }
        sources
    }

    /// New piles go on from the highest number that is in use.
    fn number(&self, laid: &mut [Pile]) {
        let lying = self.piles.iter().filter(|pile| !pile.cards.is_empty());
        let highest = lying.chain(&*laid).filter_map(|pile| pile.number).max().unwrap_or(0);
        let unnumbered = laid.iter_mut().filter(|pile| pile.number.is_none());
        unnumbered.zip(highest + 1..).for_each(|(pile, number)| pile.number = Some(number));
    }

    /// A loop may bring new cards in each round, so some that are not in use go when the table is full.
    fn make_room(&mut self) {
        while cards_of(&self.piles).count() > 2 * MOST_CARDS
            && let Some(index) = self.piles.iter().position(|pile| !pile.is_in_use)
        {
            self.piles.remove(index);
        }
    }

    /// Makes a pile after all the others, and changes nothing else about those that its cards come from.
    pub fn lay_beside(&mut self, pile: Pile) {
        if let Some(same) = self.piles.iter_mut().find(|old| old.cards == pile.cards) {
            (same.name, same.is_set_aside) = (pile.name, pile.is_set_aside);
        } else {
            self.piles.iter_mut().for_each(|old| old.cards.retain(|&(card, _)| !pile.holds(card)));
            self.piles.push(pile);
        }
    }

    /// Turns a card where it lies, and gives whether that changed it.
    pub fn turn(&mut self, card: CardId, face_up: bool) -> bool {
        let lying = self.piles.iter_mut().flat_map(|pile| &mut pile.cards).find(|(id, _)| *id == card);
        lying.is_some_and(|(_, is_face_up)| std::mem::replace(is_face_up, face_up) != face_up)
    }

    /// Makes a pile of one card.
    pub fn take_out(&mut self, card: CardId) {
        let cards = self.piles.iter().flat_map(|pile| &pile.cards).copied().filter(|&(id, _)| id == card).collect();
        self.lay(&[Pile { cards, ..Pile::default() }]);
    }

    pub fn remove(&mut self, cards: &[CardId]) {
        self.piles.iter_mut().for_each(|pile| pile.cards.retain(|(id, _)| !cards.contains(id)));
    }

    /// Marks as in use the piles that have any of these cards, and no others.
    pub fn point_at(&mut self, cards: &[CardId]) {
        self.piles.retain(|pile| !pile.cards.is_empty() || pile.is_variable);
        self.piles.iter_mut().for_each(|pile| pile.is_in_use = pile.cards.iter().any(|(id, _)| cards.contains(id)));
    }

    /// The pile that is just these cards, if there is one.
    pub fn pile_mut(&mut self, wanted: &Pile) -> Option<&mut Pile> {
        self.piles.iter_mut().find(|pile| has_same_cards(pile, wanted))
    }

    /// A name that is given again leaves its old card.
    pub fn name_card(&mut self, text: &str, value: &Value, card: Option<CardId>) {
        let name = CardName { text: text.to_owned(), value: face_down(value.clone()), card };
        match self.names.iter_mut().find(|old| old.text == text) {
            Some(old) if card.is_none() && old.value == name.value && value.kind() == Kind::Card => {}
            Some(old) => *old = name,
            None => self.names.push(name),
        }
        self.names.retain(|name| name.card.is_some() || name.value.kind() == Kind::Card);
    }

    /// Goes back to the names from before a call, with any that were met in it but given outside it.
    pub fn restore_names(&mut self, mut outer: Vec<CardName>) {
        self.names.retain(|name| name.card.is_none() && outer.iter().all(|old| old.text != name.text));
        outer.append(&mut self.names);
        self.names = outer;
    }

    /// Each name whose card is on the table.
    pub fn named_cards(&self) -> Vec<(String, CardId)> {
        let find = |CardName { text, value, card }: &CardName| {
            let is_it = |id: &CardId| card.map_or_else(|| self.cards[*id] == *value, |card| card == *id);
            Some((text.clone(), cards_of(&self.piles).find(is_it)?))
        };
        self.names.iter().filter_map(find).collect()
    }
}

pub fn cards_of(piles: &[Pile]) -> impl Iterator<Item = CardId> {
    piles.iter().flat_map(|pile| &pile.cards).map(|&(id, _)| id)
}

impl Pile {
    /// The cards of a list, each facing the way that its item does.
    pub(super) fn facing_as(items: &List, cards: &[CardId]) -> Pile {
        Pile {
            cards: cards.iter().copied().zip(items.iter().map(|item| is_face_up(&item))).collect(),
            ..Pile::default()
        }
    }

    pub(super) fn holds(&self, card: CardId) -> bool {
        self.cards.iter().any(|&(id, _)| id == card)
    }
}

fn has_same_cards(a: &Pile, b: &Pile) -> bool {
    !a.cards.is_empty() && a.cards.len() == b.cards.len() && a.cards.iter().all(|&(id, _)| b.holds(id))
}

pub fn face_down(item: Value) -> Value {
    if let Value::Card(word) = item { word.card().facing(false).into() } else { item }
}

pub fn is_face_up(item: &Value) -> bool {
    matches!(item, Value::Card(word) if word.card().is_face_up())
}

/// Where the cards of a list that has not been met may come from.
#[derive(Clone, Copy)]
pub enum Provenance<'a> {
    /// The list is an argument of a move. Its cards come from the table, unless it is as large as the largest deck so
    /// far and does not lie there already: then it is taken for a second deck.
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
pub struct PartialMatch {
    pub items: Vec<Value>,
    pub found: Vec<Option<CardId>>,
}

impl PartialMatch {
    pub fn of(items: impl IntoIterator<Item = Value>) -> PartialMatch {
        let items: Vec<_> = items.into_iter().map(face_down).collect();
        PartialMatch { found: vec![None; items.len()], items }
    }
}

impl Tabletop {
    /// The piles that some packets would make. No card is used twice, so a second copy gets cards of its own.
    pub fn identify(&mut self, packets: &[ListedPile], origin: Provenance<'_>) -> Vec<Pile> {
        let mut used = HashSet::default();
        let mut start = |ListedPile { items, .. }: &ListedPile| PartialMatch {
            items: items.iter().map(face_down).collect(),
            found: match self.known.get(&address(items)) {
                Some((_, cards)) => cards.iter().map(|&card| used.insert(card).then_some(card)).collect(),
                None => vec![None; items.len()],
            },
        };
        let searches: Vec<_> = packets.iter().map(&mut start).collect();
        let mut piles = Vec::new();
        for (ListedPile { items, key }, mut search) in packets.iter().zip(searches) {
            if let Provenance::Preferably(pool) | Provenance::Only(pool) = origin {
                self.find_in(pool, &mut search, &mut used);
            }
            if search.found.contains(&None) {
                self.find_on_table(origin, &mut search, &mut used);
            }
            let found = search.found.into_iter().zip(search.items);
            let ids: Vec<_> = found.map(|(card, item)| card.unwrap_or_else(|| self.add_card(item))).collect();
            piles.push(Pile { name: key.as_ref().map(written), ..Pile::facing_as(items, &ids) });
            self.remember(items, ids);
        }
        piles
    }

    pub fn remember(&mut self, list: &List, cards: Vec<CardId>) {
        self.known.insert(address(list), (list.clone(), cards));
    }

    /// The cards of a list that has been met, if it has some and they are all on the table.
    pub fn lying_cards_of(&self, list: &Value) -> Option<Vec<CardId>> {
        let (_, cards) = self.known.get(&address(list.as_list()?))?;
        let lying: HashSet<_> = cards_of(&self.piles).collect();
        (!cards.is_empty() && cards.iter().all(|card| lying.contains(card))).then(|| cards.clone())
    }

    /// The card on the table that a value is, if it is a playing card.
    pub fn playing_card(&self, value: &Value) -> Option<CardId> {
        let value = Some(face_down(value.clone())).filter(|value| value.kind() == Kind::Card)?;
        cards_of(&self.piles).find(|&card| self.cards[card] == value)
    }

    pub fn add_card(&mut self, card: Value) -> CardId {
        self.cards.push(card);
        self.cards.len() - 1
    }

    fn find_on_table(&self, origin: Provenance<'_>, search: &mut PartialMatch, used: &mut HashSet<CardId>) {
        let lying: Vec<_> = cards_of(&self.piles).collect();
        let singled_out: Vec<_> = self.singled_out.iter().rev().copied().filter(|id| lying.contains(id)).collect();
        let lies_so = |pile: &Pile| pile.cards.iter().map(|&(id, _)| &self.cards[id]).eq(&search.items);
        let is_whole_deck = (self.largest_deck..=lying.len()).contains(&search.items.len());
        let may_be_any = match origin {
            Provenance::Argument => !is_whole_deck || self.piles.iter().any(lies_so),
            Provenance::Anywhere | Provenance::Preferably(_) => true,
            Provenance::Only(_) => false,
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
    pub fn find_in(
        &self,
        pool: &[CardId],
        PartialMatch { items, found }: &mut PartialMatch,
        used: &mut HashSet<CardId>,
    ) {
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
