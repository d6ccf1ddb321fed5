//! The dice of a game that a bot imagines. The bot supplies the luck of the past, and the luck of the future is random.
//!
//! A bot finds a past that fits what its player has seen by changing one a little and playing the game again. So the past is
//! kept in a form in which a small change has a small effect. It is a list of *lots*, one for each time that the dice were
//! used. A lot that draws cards is an order of the whole deck, from which the draw takes the top ones. If the deck is
//! different in the next run, because an earlier lot has changed, the cards that are still in it keep their places.
//!
//! The local search for an `example` changes its performances in the same way. For it, the whole performance is the past.

use std::collections::VecDeque;
use std::rc::Rc;

use super::choices::{Choice, Draw};
use super::dice::{Dice, Random};
use super::picks::{Pick, Site};
use crate::flow::{Exit, Flow};
use crate::limits::Budget;
use crate::source::Span;
use crate::value::{List, Value};

/// A longer list is drawn from by plain rolls, since it may be a range with billions of items.
const LONGEST_DECK: usize = 1024;
/// A game may go on for ever under random play, so an imagined one is broken off after so many choices and plays.
const LONGEST_FUTURE: usize = 5_000;
const LONGEST_PAST: usize = 100_000;

/// All the luck that a game has had so far, in the order that it was used.
pub type World = Vec<Lot>;

#[derive(Clone)]
pub struct Lot {
    /// The call that used it. A call gets its own lots in turn, however many choices other calls have made.
    pub site: Span,
    /// How many sights the bot's player had had by then.
    pub time: usize,
    pub luck: Luck,
}

#[derive(Clone)]
pub enum Luck {
    /// To be drawn afresh.
    Open,
    /// A fraction of 2⁶⁴, to be scaled to the number of sides of whatever die is rolled.
    Roll(u64),
    Order(Rc<DeckOrder>),
}

#[derive(Clone)]
pub struct DeckOrder {
    pub deck: List,
    /// For each place, from the top, the index in the deck of the card that lies there.
    pub cards: Vec<usize>,
    /// How many cards the draw took from the top.
    pub taken: usize,
}

impl DeckOrder {
    /// The order of another deck that is most like this one. A card that is new takes the place of one that has gone, so if
    /// an earlier draw has taken a queen in place of a king, this one gives the king where it gave the queen. If this
    /// order is uniformly random, so is the result.
    fn cards_for(&self, deck: &List, dice: &mut Random) -> Vec<usize> {
        let mut gone: VecDeque<(usize, Value)> = self.deck.iter().enumerate().collect();
        let mut successors = vec![None; gone.len()];
        let mut new = Vec::new();
        for (index, card) in deck.iter().enumerate() {
            match gone.iter().position(|(_, old)| old.is_same(&card)).and_then(|found| gone.remove(found)) {
                Some((old, _)) => successors[old] = Some(index),
                None => new.push(index),
            }
        }
        let mut new = new.into_iter();
        gone.into_iter().for_each(|(old, _)| successors[old] = new.next());
        let mut cards: Vec<usize> = self.cards.iter().filter_map(|&old| successors[old]).collect();
        new.for_each(|card| cards.insert(dice.index(cards.len() + 1), card));
        cards
    }
}

pub struct Imagination {
    /// The lots that were supplied, and have not been used yet.
    unused: VecDeque<Lot>,
    used: World,
    dice: Random,
    site: Span,
    /// What to write on the next lot. It is `None` once the game has come to the present.
    time: Option<usize>,
    choices_left: usize,
    /// Whether to take a riffle, or the like, for a complete shuffle.
    mixes_fully: bool,
    /// The result of each choice so far, if those are wanted.
    pub(super) picks: Option<Vec<Pick>>,
}

impl Imagination {
    pub fn new(world: World, seed: u64, mixes_fully: bool) -> Imagination {
        Imagination {
            used: Vec::with_capacity(world.len()),
            unused: world.into(),
            dice: Random::new(seed),
            site: Span::default(),
            time: Some(0),
            choices_left: LONGEST_PAST,
            mixes_fully,
            picks: None,
        }
    }

    /// The lots that the past has used.
    pub(super) fn into_world(self) -> World {
        self.used
    }

    pub fn set_time(&mut self, time: usize) {
        self.time = Some(time);
    }

    pub fn reach_present(&mut self) {
        (self.time, self.choices_left) = (None, LONGEST_FUTURE);
    }

    /// This is kept out of line, since every operation that makes a choice has its own copy of the code that calls it.
    #[inline(never)]
    pub(super) fn pick<C: Choice>(&mut self, choice: C, site: Site, budget: &Budget) -> Flow<Value> {
        self.choices_left = self.choices_left.checked_sub(1).ok_or(Exit::Paused)?;
        self.site = site.span;
        let value = if self.time.is_none() {
            choice.sample(&mut self.dice, budget)?
        } else if C::IS_PARTIAL_SHUFFLE && self.mixes_fully {
            let deck = List::from(choice.sample(&mut self.dice, budget)?.parts());
            Draw { count: deck.len(), deck }.sample(self, budget)?
        } else {
            choice.sample(self, budget)?
        };
        if let Some(picks) = &mut self.picks {
            picks.push(Pick { site, value: value.clone() });
        }
        Ok(value)
    }

    fn next_luck(&mut self) -> Luck {
        let found = self.unused.iter().position(|lot| lot.site == self.site);
        found.and_then(|index| self.unused.remove(index)).map_or(Luck::Open, |lot| lot.luck)
    }

    fn keep(&mut self, luck: Luck) {
        self.used.extend(self.time.map(|time| Lot { site: self.site, time, luck }));
    }
}

impl Dice for Imagination {
    fn below(&mut self, bound: u64) -> u64 {
        let roll = if let Luck::Roll(roll) = self.next_luck() { roll } else { self.dice.next_seed() };
        self.keep(Luck::Roll(roll));
        ((u128::from(roll) * u128::from(bound)) >> 64) as u64
    }

    fn draw(&mut self, taken: usize, deck: &List) -> Option<Vec<usize>> {
        if deck.len() > LONGEST_DECK {
            return None;
        }
        let is_same = |old: &List| Value::from(old.clone()).is_same(&deck.clone().into());
        let order = match self.next_luck() {
            Luck::Order(old) if old.taken == taken && is_same(&old.deck) => old,
            Luck::Order(old) => {
                Rc::new(DeckOrder { cards: old.cards_for(deck, &mut self.dice), deck: deck.clone(), taken })
            }
            Luck::Open | Luck::Roll(_) => {
                let mut cards = Vec::from_iter(0..deck.len());
                self.dice.swap_to_top(deck.len(), &mut cards);
                Rc::new(DeckOrder { cards, deck: deck.clone(), taken })
            }
        };
        let drawn = order.cards[..taken].to_vec();
        self.keep(Luck::Order(order));
        Some(drawn)
    }
}
