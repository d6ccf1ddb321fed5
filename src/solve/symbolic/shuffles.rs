//! The shuffles of a case: making their places, finding those that are still unread, and renewing them.

use std::rc::Rc;

use dashu_int::UBig;
use foldhash::HashMap;
use foldhash::fast::RandomState;
use indexmap::IndexMap;

use super::SymbolicState;
use super::sym::{LazyId, Sym};
use crate::core::ids::with_ids;
use crate::solve::diagram::{CardPlace, Deck, DeckId, Diagram, Renewal, ShuffleId, TABLE};
use crate::solve::effort::Result;
use crate::value::{Kind, List, Value};

impl SymbolicState {
    /// Multiplies the number of orders that the case covers by those of a new shuffle or draw of so many cards. Only a
    /// proof reports that, so only a proof pays for the factorials.
    pub fn count_orders(&mut self, cards: usize, orders: impl FnOnce() -> UBig) -> Result<()> {
        if self.is_proof {
            self.effort.spend(cards.saturating_mul(cards / 256 + 1) / 4)?;
            self.case.orders *= orders();
        }
        Ok(())
    }

    /// The deck that holds these cards. The same list always gives the same deck, so its shuffles share their memos.
    pub fn deck(&mut self, cards: &List) -> Result<Rc<Deck>> {
        let list = self.builder.leaf(cards.clone().into())?;
        if let Some(deck) = self.decks.get(&list) {
            return Ok(deck.clone());
        }
        self.effort.spend(cards.len())?;
        let mut copies: IndexMap<Diagram, usize, RandomState> = IndexMap::default();
        for card in cards.iter() {
            *copies.entry(self.builder.leaf(card)?).or_default() += 1;
        }
        self.effort.hold(128 + 24 * copies.len() as u64)?;
        let card =
            if copies.is_empty() { list.clone() } else { self.builder.table(copies.keys().cloned().collect())? };
        let is_face_down = |card: Value| matches!(card, Value::Card(word) if !word.card().is_face_up());
        let is_plain = copies.len() == cards.len()
            && (cards.has_only(Kind::Number) || cards.has_only(Kind::Text) || cards.iter().all(is_face_down));
        let (id, copies) = (self.new_deck_id(), copies.into_values().collect());
        let deck = Rc::new(Deck { id, copies, size: cards.len(), card, is_plain, weights: None });
        self.decks.insert(list, deck.clone());
        Ok(deck)
    }

    /// A deck of different cards, in which each has so many ways to be on top.
    pub(super) fn weighted_deck(&mut self, cards: impl Iterator<Item = Value>, weights: Vec<UBig>) -> Result<Rc<Deck>> {
        let leaves = cards.map(|card| self.builder.leaf(card)).collect::<Result<_>>()?;
        let (id, card, size) = (self.new_deck_id(), self.builder.table(leaves)?, weights.len());
        let deck = self.weighted_decks.entry((card.clone(), weights.clone())).or_insert_with(|| {
            let all_ways = weights.iter().sum();
            Deck { id, copies: vec![1; size], size, card, is_plain: false, weights: Some((weights, all_ways)) }.into()
        });
        Ok(deck.clone())
    }

    fn new_deck_id(&self) -> DeckId {
        (self.decks.len() + self.weighted_decks.len()).into()
    }

    /// The top `count` cards of a new shuffle of the deck, which is independent of every other.
    pub fn new_shuffle(&mut self, deck: Rc<Deck>, count: usize) -> Result<Vec<Sym>> {
        self.effort.spend(1 + count / 4 + self.case.places.shuffles.len() / 16)?;
        self.effort.has_room_for((count as u64).saturating_mul(size_of::<Sym>() as u64))?;
        let card = deck.card.clone();
        let shuffle = Rc::make_mut(&mut self.case.places).add_shuffle(deck);
        let place = |index: u32| Sym::of_table(&card, CardPlace { shuffle, index, generation: 0 });
        Ok((0..count as u32).map(place).collect())
    }

    /// An id for a new lazy shuffle or cut.
    pub fn new_lazy_id(&mut self) -> LazyId {
        Rc::make_mut(&mut self.case.forced).push(None);
        LazyId(self.case.forced.len() - 1)
    }

    pub fn forced_order(&self, id: LazyId) -> Option<&Sym> {
        self.case.forced[id.0].as_ref()
    }

    pub fn set_forced_order(&mut self, id: LazyId, order: Sym) {
        Rc::make_mut(&mut self.case.forced)[id.0] = Some(order);
    }

    /// A list's items in some order, for a caller to which the order does not matter. It forces nothing, and makes the
    /// list known if it can: a list of all the places of a shuffle holds exactly that shuffle's deck.
    pub fn unordered(&mut self, list: &Sym) -> Result<Sym> {
        let Sym::List(parts) = list.in_some_order() else { return Ok(list.in_some_order().clone()) };
        self.effort.spend((1 + self.case.places.renewals.len()) * parts.len() / 4)?;
        let mut items = parts.to_vec();
        for renewal in &self.case.places.renewals {
            // A renewal only moved cards among its own places. So a list that has all of its stale places holds the
            // same cards as the new places do, and can use those.
            let is_member = |item: &Sym| item.as_table().is_some_and(|(place, _)| renewal.has(place));
            if alike_and_distinct(items.iter().filter(|item| is_member(item)))
                .is_some_and(|(_, len)| len == renewal.places.len())
            {
                items.iter_mut().filter(|item| is_member(item)).for_each(|item| *item = item.renewed());
            }
        }
        Ok(self.whole_decks(&items).map_or_else(|| Sym::list(items), Sym::known))
    }

    /// The items' values in some order, if the unknown ones make up complete shuffles.
    fn whole_decks(&self, items: &[Sym]) -> Option<Vec<Value>> {
        let mut values = Vec::new();
        let mut shuffles: IndexMap<ShuffleId, Vec<&Sym>, RandomState> = IndexMap::default();
        for item in items {
            match item.as_table() {
                Some((place, _)) if !self.case.places.is_stale(place) => {
                    shuffles.entry(place.shuffle).or_default().push(item)
                }
                _ => values.push(item.value()?.clone()),
            }
        }
        for (shuffle, items) in shuffles {
            let (table, _) =
                alike_and_distinct(items.into_iter()).filter(|&(_, len)| len == self.case.places.deck(shuffle).size)?;
            values.extend(self.whole_deck(shuffle, table));
        }
        Some(values)
    }

    /// What a table gives for each card of a shuffle's deck.
    pub fn whole_deck(&self, shuffle: ShuffleId, table: &Diagram) -> Vec<Value> {
        let copies = with_ids(&self.case.places.deck(shuffle).copies);
        let values =
            copies.flat_map(|(face, &copies)| std::iter::repeat_n(table.cofactor(TABLE, face).value(), copies));
        values.flatten().cloned().collect()
    }

    /// The cards that may be renewed, each with its index among `cards`, its shuffle and its table. Such a card is a table
    /// of an unread place. If two of the cards show the same place they are not independent, so both are left out.
    fn unread<'s>(&self, cards: &'s [Sym]) -> Vec<(usize, ShuffleId, &'s Diagram)> {
        let Some(kept) = &self.kept_places else { return Vec::new() };
        let mut only_use: IndexMap<CardPlace, Option<_>, RandomState> = IndexMap::default();
        for (index, card) in cards.iter().enumerate() {
            let Some((place, table)) = card.as_table() else { continue };
            only_use.entry(place).and_modify(|only| *only = None).or_insert(Some((index, place.shuffle, table)));
        }
        let places = &self.case.places;
        let is_read = |place: CardPlace| places.level_of(place).is_some() || self.stand_in_for(place.shuffle).is_some();
        only_use.retain(|&place, _| !is_read(place) && !places.is_stale(place) && !kept.contains(&place));
        only_use.into_values().flatten().collect()
    }

    /// Whether the cards are all unread and from one shuffle. Their tables may differ.
    pub fn are_all_unread(&self, cards: &[Sym]) -> bool {
        let unread = self.unread(cards);
        unread.len() == cards.len() && unread.windows(2).all(|pair| pair[0].1 == pair[1].1)
    }

    /// The indexes of the largest exchangeable group among the cards: two or more that are unread, and have the same
    /// shuffle and the same table.
    pub fn exchangeable(&self, cards: &[Sym]) -> Vec<usize> {
        let mut groups: IndexMap<(ShuffleId, &Diagram), Vec<usize>, RandomState> = IndexMap::default();
        for (index, shuffle, table) in self.unread(cards) {
            groups.entry((shuffle, table)).or_default().push(index);
        }
        groups.into_values().filter(|group| group.len() > 1).max_by_key(Vec::len).unwrap_or_default()
    }

    /// Shuffles the exchangeable cards at these indexes among themselves, by a [`Renewal`].
    pub fn renew(&mut self, cards: &mut [Sym], alike: &[usize]) {
        let mut places: Vec<_> = alike.iter().filter_map(|&index| Some(cards[index].as_table()?.0)).collect();
        places.sort_unstable();
        if !places.is_empty() {
            self.add_renewal(Renewal { places, tables: None });
        }
        alike.iter().for_each(|&index| cards[index] = cards[index].renewed());
    }

    pub fn add_renewal(&mut self, renewal: Renewal) {
        Rc::make_mut(&mut self.case.places).renewals.push(renewal.into());
    }
}

/// If the items are all the same table at different places, that table and the number of items.
fn alike_and_distinct<'a>(items: impl Iterator<Item = &'a Sym>) -> Option<(&'a Diagram, usize)> {
    let mut tables: HashMap<CardPlace, &Diagram> = HashMap::default();
    for item in items {
        let (place, table) = item.as_table()?;
        tables.insert(place, table).is_none().then_some(())?;
    }
    let first = *tables.values().next()?;
    tables.values().all(|&table| table == first).then_some((first, tables.len()))
}
