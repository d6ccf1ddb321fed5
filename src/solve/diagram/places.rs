//! The random variables of one case: its shuffles, and the order in which diagrams test their places.
//!
//! A place is *read* once it has a level. Until then no diagram ties it to any other place, and the path condition says
//! nothing about it.

use std::rc::Rc;

use dashu_int::UBig;

use super::dealing::falling_factorial;
use super::ids::{DeckId, Face, Level, ShuffleId, identified_by};
use super::node::Diagram;
use crate::solve::effort::{Result, SolverStop};

/// Diagrams are walked by recursion, one call for each level, so this bounds the stack that they need.
const MOST_LEVELS: usize = 4096;

/// The cards that a shuffle mixes, as a multiset.
pub struct Deck {
    pub id: DeckId,
    /// How many copies there are of each face.
    pub copies: Vec<usize>,
    pub size: usize,
    /// The table that maps each face to its own card. It is the value of a place before anything is done to it.
    pub card: Diagram,
    /// Whether its cards all differ, and are all numbers, all texts or all face-down cards. Then one matches another only
    /// if it is the same one.
    pub is_plain: bool,
    /// The faces of a *weighted* deck, such as the totals of many dice, may come in more ways than a count of copies
    /// could hold, so this has the ways of each face, and their sum. Only its top card is ever dealt.
    pub weights: Option<(Vec<UBig>, UBig)>,
}

identified_by!(Deck.id);

impl Deck {
    /// The ways to deal so many more cards, once some have been taken.
    pub fn ways_to_deal(&self, taken: usize, more: usize) -> UBig {
        match &self.weights {
            Some((_, total)) => total.pow(more),
            None => falling_factorial(self.size - taken, more),
        }
    }

    /// The ways for its top card to be one of these faces.
    pub fn ways_of(&self, faces: &[Face]) -> UBig {
        let faces = faces.iter().map(|face| face.index());
        match &self.weights {
            Some((weights, _)) => faces.map(|face| &weights[face]).sum(),
            None => faces.map(|face| self.copies[face]).sum::<usize>().into(),
        }
    }
}

/// A position in a shuffled deck.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CardPlace {
    pub shuffle: ShuffleId,
    pub index: u32,
    /// How many [`Renewal`]s this position has been through.
    pub generation: u32,
}

impl CardPlace {
    pub fn renewed(self) -> CardPlace {
        CardPlace { generation: self.generation + 1, ..self }
    }
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Places {
    pub shuffles: Vec<Rc<Deck>>,
    /// The variable order: the place at each level. A place gets the next level when it is first needed in a diagram
    /// with other places. So the order follows how the program reads the cards, however they were cut and dealt before,
    /// which tends to keep diagrams small.
    pub levels: Vec<CardPlace>,
    pub renewals: Vec<Rc<Renewal>>,
}

/// A second shuffle of some unread places of one shuffle, which costs nothing.
///
/// Unread places are *exchangeable*: swapping their cards changes no probability. So to shuffle them again, it is
/// enough to rename them, by adding one to each generation. The old names become *stale*. Nothing records how the old
/// arrangement is related to the new one, so a program that reads a stale place cannot use this shortcut.
#[derive(PartialEq, Eq, Hash)]
pub struct Renewal {
    /// Sorted.
    pub places: Vec<CardPlace>,
    /// Present if the places had different tables, as when only some of the cards had been turned over.
    pub tables: Option<TableShuffle>,
}

/// Where the tables went in a renewal whose places did not all have the same one. Say that the top card of a shuffled
/// deck is turned over. Its table gives a face-up card, and the others' give a face-down one. After another shuffle the
/// face-up card may be anywhere, so which place has which table is random too. The different tables are numbered, and
/// that is a shuffle of their numbers.
#[derive(PartialEq, Eq, Hash)]
pub struct TableShuffle {
    /// The number of the table at each old place.
    pub before: Vec<u32>,
    /// A shuffle of those numbers, which gives the table at each new place.
    pub after: ShuffleId,
}

impl Renewal {
    pub fn has(&self, place: CardPlace) -> bool {
        self.places.binary_search(&place).is_ok()
    }
}

impl Places {
    pub fn add_shuffle(&mut self, deck: Rc<Deck>) -> ShuffleId {
        self.shuffles.push(deck);
        (self.shuffles.len() - 1).into()
    }

    /// Whether two neighbouring levels belong to the same shuffle, as they do when a hand of cards is read.
    pub fn has_a_hand(&self) -> bool {
        self.levels.windows(2).any(|pair| pair[0].shuffle == pair[1].shuffle)
    }

    pub fn add_level(&mut self, place: CardPlace) -> Result<Level> {
        self.levels.push(place);
        if self.levels.len() > MOST_LEVELS { Err(SolverStop::TooLarge) } else { Ok((self.levels.len() - 1).into()) }
    }

    pub fn level_of(&self, place: CardPlace) -> Option<Level> {
        self.levels.iter().position(|&read| read == place).map(Level::from)
    }

    pub fn at(&self, level: Level) -> CardPlace {
        self.levels[level]
    }

    pub fn deck(&self, shuffle: ShuffleId) -> &Rc<Deck> {
        &self.shuffles[shuffle]
    }

    /// Every place of a shuffle, each in its newest generation.
    pub fn current(&self, shuffle: ShuffleId) -> impl Iterator<Item = CardPlace> {
        (0..self.deck(shuffle).size as u32).filter_map(move |index| {
            (0..).map(|generation| CardPlace { shuffle, index, generation }).find(|&place| !self.is_stale(place))
        })
    }

    /// Whether no place of a shuffle has been read or renewed.
    pub fn is_untouched(&self, shuffle: ShuffleId) -> bool {
        let mut touched = self.levels.iter().chain(self.renewals.iter().map(|renewal| &renewal.places[0]));
        !touched.any(|place| place.shuffle == shuffle)
    }

    /// Whether a renewal has replaced this place.
    pub fn is_stale(&self, place: CardPlace) -> bool {
        self.renewals.iter().any(|renewal| renewal.has(place))
    }
}
