//! The table: where each card lies, and what it is called.

use foldhash::{HashMap, HashSet};

use super::entry::MOST_CARDS;
use crate::frontend::Pile;
use crate::value::{Kind, List, Value};

/// An index into the table's cards.
pub type CardId = usize;

#[derive(Default)]
pub struct Table {
    /// Every card that has been met, face down.
    pub cards: Vec<Value>,
    pub piles: Vec<Pile>,
    /// The cards of each list that has been met, by its address. The list is kept so that no other can get that.
    pub known: HashMap<Option<usize>, (List, Vec<CardId>)>,
    /// The latest cards to be given on their own, which a list that is written out most likely holds.
    pub singled_out: Vec<CardId>,
    /// The most new cards that have been laid at once.
    pub largest_deck: usize,
    pub names: Vec<Name>,
}

#[derive(Clone)]
pub struct Name {
    text: String,
    value: Value,
    /// A playing card may be named before it is on the table.
    card: Option<CardId>,
}

impl Table {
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
                is_set_aside: false,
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
            if let Some((index, source)) = self.piles.iter_mut().enumerate().find(|(_, pile)| holds(pile, card)) {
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
        self.piles.retain(|pile| !pile.cards.is_empty());
        self.piles.iter_mut().for_each(|pile| pile.is_in_use = pile.cards.iter().any(|(id, _)| cards.contains(id)));
    }

    /// The pile that is just these cards, if there is one.
    pub fn pile_mut(&mut self, wanted: &Pile) -> Option<&mut Pile> {
        self.piles.iter_mut().find(|pile| has_same_cards(pile, wanted))
    }

    /// A name that is given again leaves its old card.
    pub fn name_card(&mut self, text: &str, value: &Value, card: Option<CardId>) {
        let name = Name { text: text.to_owned(), value: face_down(value.clone()), card };
        match self.names.iter_mut().find(|old| old.text == text) {
            Some(old) if card.is_none() && old.value == name.value && value.kind() == Kind::Card => {}
            Some(old) => *old = name,
            None => self.names.push(name),
        }
        self.names.retain(|name| name.card.is_some() || name.value.kind() == Kind::Card);
    }

    /// Goes back to the names from before a call, with any that were met in it but given outside it.
    pub fn restore_names(&mut self, mut outer: Vec<Name>) {
        self.names.retain(|name| name.card.is_none() && outer.iter().all(|old| old.text != name.text));
        outer.append(&mut self.names);
        self.names = outer;
    }

    /// Each name whose card is on the table.
    pub fn named_cards(&self) -> Vec<(String, CardId)> {
        let find = |Name { text, value, card }: &Name| {
            let is_it = |id: &CardId| card.map_or_else(|| self.cards[*id] == *value, |card| card == *id);
            Some((text.clone(), cards_of(&self.piles).find(is_it)?))
        };
        self.names.iter().filter_map(find).collect()
    }
}

pub fn cards_of(piles: &[Pile]) -> impl Iterator<Item = CardId> {
    piles.iter().flat_map(|pile| &pile.cards).map(|&(id, _)| id)
}

fn holds(pile: &Pile, card: CardId) -> bool {
    pile.cards.iter().any(|&(id, _)| id == card)
}

fn has_same_cards(a: &Pile, b: &Pile) -> bool {
    !a.cards.is_empty() && a.cards.len() == b.cards.len() && a.cards.iter().all(|&(id, _)| holds(b, id))
}

pub fn face_down(item: Value) -> Value {
    if let Value::Card(word) = item { word.card().facing(false).into() } else { item }
}

pub fn is_face_up(item: &Value) -> bool {
    matches!(item, Value::Card(word) if word.card().is_face_up())
}
