//! The shuffles that one case has made, and the places in them that it has read.

use std::hash::{Hash, Hasher};
use std::rc::Rc;

use super::term::{Level, Term};
use crate::solve::effort::{Result, Stop};

/// Diagrams are walked by recursion, so their depth is bounded.
const MOST_LEVELS: usize = 4096;

/// Some cards, in no order. Equal cards are one face with a number of copies.
pub struct Deck {
    pub id: u32,
    /// How many there are of each face.
    pub copies: Vec<usize>,
    pub size: usize,
    /// The table from each face to itself.
    pub card: Term,
}

impl PartialEq for Deck {
    fn eq(&self, other: &Deck) -> bool {
        self.id == other.id
    }
}

impl Eq for Deck {}

impl Hash for Deck {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.id.hash(state);
    }
}

/// Where one unknown card lies.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    pub shuffle: u32,
    pub index: u32,
    /// Cards that nothing has read can be shuffled again for nothing, by calling them new. This counts how often.
    pub generation: u32,
}

impl Place {
    pub fn renewed(self) -> Place {
        Place { generation: self.generation + 1, ..self }
    }
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Places {
    pub shuffles: Vec<Rc<Deck>>,
    /// The place at each level. A place gets one when it is first combined with another, so levels follow the order of
    /// reading, whatever moves came before.
    pub levels: Vec<Place>,
    pub renewals: Vec<Rc<Renewal>>,
}

/// Some places of one shuffle whose cards were mixed again before anything had read them.
#[derive(PartialEq, Eq, Hash)]
pub struct Renewal {
    /// Sorted.
    pub places: Vec<Place>,
    /// If the cards were of several sorts, as when some were face up: the sort at each old place, and the shuffle of
    /// those sorts that says which is at each new one.
    pub sorts: Option<(Vec<u32>, u32)>,
}

impl Renewal {
    pub fn has(&self, place: Place) -> bool {
        self.places.binary_search(&place).is_ok()
    }
}

impl Places {
    /// Gives the new shuffle's number.
    pub fn add_shuffle(&mut self, deck: Rc<Deck>) -> u32 {
        self.shuffles.push(deck);
        self.shuffles.len() as u32 - 1
    }

    /// Whether some shuffle has been read at two places in a row.
    pub fn has_a_hand(&self) -> bool {
        self.levels.windows(2).any(|pair| pair[0].shuffle == pair[1].shuffle)
    }

    pub fn add_level(&mut self, place: Place) -> Result<Level> {
        self.levels.push(place);
        if self.levels.len() > MOST_LEVELS { Err(Stop::TooLarge) } else { Ok(self.levels.len() as Level - 1) }
    }

    pub fn level_of(&self, place: Place) -> Option<Level> {
        self.levels.iter().position(|&read| read == place).map(|level| level as Level)
    }

    pub fn deck(&self, shuffle: u32) -> &Rc<Deck> {
        &self.shuffles[shuffle as usize]
    }

    /// Every place of a shuffle, as it now is.
    pub fn current(&self, shuffle: u32) -> impl Iterator<Item = Place> {
        (0..self.deck(shuffle).size as u32).filter_map(move |index| {
            let generations = (0..).map(|generation| Place { shuffle, index, generation });
            generations.into_iter().find(|&place| !self.is_stale(place))
        })
    }

    /// Whether the place's card has since been mixed with others. Nothing ties it to where that card is now.
    pub fn is_stale(&self, place: Place) -> bool {
        self.renewals.iter().any(|renewal| renewal.has(place))
    }
}
