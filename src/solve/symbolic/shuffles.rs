//! The shuffles of a case: making their places, and telling which of those nothing has read.

use std::rc::Rc;

use dashu_int::UBig;
use foldhash::HashMap;
use foldhash::fast::RandomState;
use indexmap::IndexMap;

use super::cases::Cases;
use super::sym::Sym;
use crate::solve::diagram::{Deck, Place, Renewal, TABLE, Term};
use crate::solve::effort::Result;
use crate::value::{List, Value};

impl Cases {
    pub fn count_orders(&mut self, cards: usize, orders: impl FnOnce() -> UBig) -> Result<()> {
        if self.is_proof {
            self.effort.spend(cards.saturating_mul(cards / 256 + 1) / 4)?;
            self.case.orders *= orders();
        }
        Ok(())
    }

    pub fn deck(&mut self, cards: &List) -> Result<Rc<Deck>> {
        let list = self.diagrams.leaf(cards.clone().into())?;
        if let Some(deck) = self.decks.get(&list) {
            return Ok(deck.clone());
        }
        self.effort.spend(cards.len())?;
        let mut copies: IndexMap<Term, usize, RandomState> = IndexMap::default();
        for card in cards.iter() {
            *copies.entry(self.diagrams.leaf(card)?).or_default() += 1;
        }
        self.effort.hold(128 + 24 * copies.len() as u64)?;
        let card =
            if copies.is_empty() { list.clone() } else { self.diagrams.table(copies.keys().cloned().collect())? };
        let id = self.decks.len() as u32;
        let deck = Rc::new(Deck { id, copies: copies.into_values().collect(), size: cards.len(), card });
        self.decks.insert(list, deck.clone());
        Ok(deck)
    }

    /// The top cards of a fresh shuffle of the deck.
    pub fn new_shuffle(&mut self, deck: Rc<Deck>, count: usize) -> Result<Vec<Sym>> {
        self.effort.spend(1 + count / 4 + self.case.places.shuffles.len() / 16)?;
        self.effort.has_room_for((count as u64).saturating_mul(size_of::<Sym>() as u64))?;
        let card = deck.card.clone();
        let shuffle = Rc::make_mut(&mut self.case.places).add_shuffle(deck);
        let place = |index: u32| Sym::of_term(card.clone(), Some(Place { shuffle, index, generation: 0 }));
        Ok((0..count as u32).map(place).collect())
    }

    /// The number of a shuffle whose order nothing has read yet.
    pub fn put_off_shuffle(&mut self) -> usize {
        Rc::make_mut(&mut self.case.settled).push(None);
        self.case.settled.len() - 1
    }

    pub fn settled_shuffle(&self, number: usize) -> Option<&Sym> {
        self.case.settled[number].as_ref()
    }

    pub fn settle_shuffle(&mut self, number: usize, order: Sym) {
        Rc::make_mut(&mut self.case.settled)[number] = Some(order);
    }

    /// A list's items, in whichever order says the most about them. All the places of a shuffle are just its deck.
    pub fn unordered(&mut self, list: &Sym) -> Result<Sym> {
        let Sym::List(parts) = list.in_some_order() else { return Ok(list.in_some_order().clone()) };
        self.effort.spend((1 + self.case.places.renewals.len()) * parts.len() / 4)?;
        let mut items = parts.to_vec();
        for renewal in &self.case.places.renewals {
            // Mixing some cards among themselves changes nothing in a list that has them all.
            let is_member = |item: &Sym| item.as_table().is_some_and(|(place, _)| renewal.has(place));
            if alike_and_distinct(items.iter().filter(|item| is_member(item)))
                .is_some_and(|(_, len)| len == renewal.places.len())
            {
                items.iter_mut().filter(|item| is_member(item)).for_each(|item| *item = item.renewed());
            }
        }
        Ok(self.whole_decks(&items).map_or_else(|| Sym::list(items), Sym::known))
    }

    /// The items' values in some order, if every unknown among them is part of a whole shuffle.
    fn whole_decks(&self, items: &[Sym]) -> Option<Vec<Value>> {
        let mut values = Vec::new();
        let mut shuffles: IndexMap<u32, Vec<&Sym>, RandomState> = IndexMap::default();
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
    pub fn whole_deck(&self, shuffle: u32, table: &Term) -> Vec<Value> {
        let copies = (0..).zip(&self.case.places.deck(shuffle).copies);
        let values = copies.flat_map(|(face, &copies)| std::iter::repeat_n(table.after(TABLE, face).value(), copies));
        values.flatten().cloned().collect()
    }

    /// The cards that are tables of an unread place, which no other of them has: each as its index, shuffle and table.
    fn unread<'s>(&self, cards: &'s [Sym]) -> Vec<(usize, u32, &'s Term)> {
        let Some(kept) = &self.kept_places else { return Vec::new() };
        let mut only_use: IndexMap<Place, Option<(usize, u32, &Term)>, RandomState> = IndexMap::default();
        for (index, (place, table)) in
            cards.iter().enumerate().filter_map(|(index, card)| Some((index, card.as_table()?)))
        {
            only_use.entry(place).and_modify(|only| *only = None).or_insert(Some((index, place.shuffle, table)));
        }
        let places = &self.case.places;
        let is_read = |place: Place| places.level_of(place).is_some() || self.is_in_whole_hand_shuffle(place);
        only_use.retain(|&place, _| !is_read(place) && !places.is_stale(place) && !kept.contains(&place));
        only_use.into_values().flatten().collect()
    }

    /// Whether they are all unread, and from one shuffle.
    pub fn are_all_unread(&self, cards: &[Sym]) -> bool {
        let unread = self.unread(cards);
        unread.len() == cards.len() && unread.windows(2).all(|pair| pair[0].1 == pair[1].1)
    }

    /// The indexes of the largest group of unread cards that have one shuffle and one table.
    pub fn unread_alike(&self, cards: &[Sym]) -> Vec<usize> {
        let mut groups: IndexMap<(u32, &Term), Vec<usize>, RandomState> = IndexMap::default();
        self.unread(cards)
            .into_iter()
            .for_each(|(index, shuffle, table)| groups.entry((shuffle, table)).or_default().push(index));
        groups.into_values().filter(|group| group.len() > 1).max_by_key(Vec::len).unwrap_or_default()
    }

    /// Mixes some unread cards among themselves.
    pub fn renew(&mut self, alike: &[Sym]) -> Vec<Sym> {
        let mut places: Vec<_> = alike.iter().filter_map(|card| Some(card.as_table()?.0)).collect();
        places.sort_unstable();
        if !places.is_empty() {
            self.add_renewal(Renewal { places, sorts: None });
        }
        alike.iter().map(Sym::renewed).collect()
    }

    pub fn add_renewal(&mut self, renewal: Renewal) {
        Rc::make_mut(&mut self.case.places).renewals.push(renewal.into());
    }
}

/// The table that the items share and their number, if they are all that one table of different places.
fn alike_and_distinct<'a>(items: impl Iterator<Item = &'a Sym>) -> Option<(&'a Term, usize)> {
    let mut tables: HashMap<Place, &Term> = HashMap::default();
    for item in items {
        let (place, table) = item.as_table()?;
        tables.insert(place, table).is_none().then_some(())?;
    }
    let first = *tables.values().next()?;
    tables.values().all(|&table| table == first).then_some((first, tables.len()))
}
