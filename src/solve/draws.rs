//! Shuffles and draws, which is where unknown cards come from.

use std::rc::Rc;

use dashu_int::UBig;
use dashu_ratio::RBig;
use foldhash::fast::RandomState;
use indexmap::IndexMap;

use super::calls::Use;
use super::case::Branch;
use super::dealing::falling;
use super::effort::{Step, Stop};
use super::places::{Deck, Place};
use super::solver::Solver;
use super::sym::{FALSE, Order, Sym};
use super::term::{Holds, Term};
use crate::chance::choices::{Choice, Cursor};
use crate::ops::rule::{Drawing, Search};
use crate::value::{List, Value};

impl Solver<'_> {
    pub fn draw(&mut self, call: Use, drawing: Drawing, arguments: &[Sym]) -> Step<Option<Sym>> {
        let deck = &arguments[arguments.len() - 1];
        if drawing == Drawing::Hand && deck.holds().has(Holds::ANY_MAP) {
            return Ok(None);
        }
        self.has_drawn_a_hand |= drawing == Drawing::Hand;
        let count = if let [count, _] = arguments { self.count_of(count)? } else { 1 };
        self.settle_guards()?;
        let items = self.unordered(deck)?;
        let drawn = match drawing {
            Drawing::Shuffle => self.shuffle(items)?,
            Drawing::InOrder => Sym::list(self.draw_from(&items, Some(count), false)?),
            Drawing::Hand => match Sym::list(self.draw_from(&items, Some(count), true)?) {
                known @ Sym::Known(_) => self.sorted(&known)?,
                hand => Sym::pending(hand, Order::Sorted, Vec::new()),
            },
            Drawing::TopOfShuffle => Sym::list(self.top_of_shuffle(&items, count)?),
            Drawing::CardOfShuffle => match self.top_of_shuffle(&items, count)?.pop() {
                Some(card) => card,
                None => return self.fail(),
            },
        };
        self.case.record(call.site(), drawn.clone()).map(|()| Some(drawn))
    }

    /// Known cards become places at once, and so do those that nothing has read. Other shuffles wait to be needed.
    fn shuffle(&mut self, items: Sym) -> Step<Sym> {
        if items.value().is_some() || matches!(&items, Sym::List(cards) if self.are_all_unread(cards)) {
            return Ok(Sym::list(self.draw_from(&items, None, false)?));
        }
        Rc::make_mut(&mut self.case.settled).push(None);
        Ok(Sym::pending(items, Order::Shuffled(self.case.settled.len() - 1), Vec::new()))
    }

    /// The script shuffled the whole deck, so all its orders are what a proof covers.
    fn top_of_shuffle(&mut self, items: &Sym, count: usize) -> Step<Vec<Sym>> {
        match items.value().and_then(Value::as_list).filter(|list| list.len() >= count) {
            Some(list) => {
                let deck = self.deck(list)?;
                self.count_orders(deck.size, || orders(&deck))?;
                self.new_shuffle(deck, count)
            }
            None => self.draw_from(items, Some(count), false),
        }
    }

    /// So many of a list's items at random, or all of them. The conditions around the code must have been settled.
    pub fn draw_from(&mut self, items: &Sym, count: Option<usize>, is_hand: bool) -> Step<Vec<Sym>> {
        let Some(list) = items.value().and_then(Value::as_list) else {
            let cards = self.listed(items)?;
            return match Sym::list(cards.clone()) {
                known @ Sym::Known(_) => self.draw_from(&known, count, is_hand),
                _ if count > Some(cards.len()) => self.fail(),
                _ => self.draw_unknown(count.unwrap_or(cards.len()), cards, is_hand),
            };
        };
        if count > Some(list.len()) {
            return self.fail();
        }
        let deck = self.deck(list)?;
        let drawn = count.unwrap_or(deck.size);
        self.count_orders(drawn, || count.map_or_else(|| orders(&deck), |count| draws(deck.size, count, is_hand)))?;
        self.new_shuffle(deck, drawn)
    }

    pub fn count_orders(&mut self, cards: usize, orders: impl FnOnce() -> UBig) -> Step<()> {
        if self.task.is_proof {
            self.effort.spend(cards.saturating_mul(cards / 256 + 1) / 4)?;
            self.case.orders *= orders();
        }
        Ok(())
    }

    pub fn deck(&mut self, cards: &List) -> Step<Rc<Deck>> {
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
    pub fn new_shuffle(&mut self, deck: Rc<Deck>, count: usize) -> Step<Vec<Sym>> {
        self.effort.spend(1 + count / 4)?;
        self.effort.has_room_for((count as u64).saturating_mul(size_of::<Sym>() as u64))?;
        let card = deck.card.clone();
        let shuffle = Rc::make_mut(&mut self.case.places).add_shuffle(deck)?;
        let place = |index: u32| Sym::of_term(card.clone(), Some(Place { shuffle, index, generation: 0 }));
        Ok((0..count as u32).map(place).collect())
    }

    /// A cursor over a choice's results, if they are few enough for each to be a case.
    pub fn if_few(&self, choice: impl Choice, cards: usize) -> Step<Option<Box<dyn Cursor>>> {
        let mut budget = self.effort.budget.clone();
        // Where the tests force the solver, their small decks must take the way that large ones do.
        budget.limits.max_cases = if self.task.engine.is_solver() { 4 } else { 3000 };
        let cursor = choice.cursor(&budget).ok();
        self.effort.spend(cards.saturating_mul(cards)).map(|()| cursor)
    }

    /// A case for each result, which is a list.
    pub fn choose_from(&mut self, mut cursor: Box<dyn Cursor>) -> Step<List> {
        let chosen = self.choose(|solver| {
            let mut branches = Vec::new();
            loop {
                solver.effort.spend(32)?;
                let mut case = solver.case.clone();
                case.chance *= RBig::from(&cursor.weight());
                branches.push(Branch { value: Sym::known(cursor.value()), case });
                if !cursor.advance(&solver.effort.budget).map_err(|_| Stop::TooLarge)? {
                    return Ok(branches);
                }
            }
        })?;
        chosen.value().and_then(Value::as_list).cloned().ok_or(Stop::TooLarge)
    }

    /// A shuffle, and a split on where its first match lies. The test must be one that does nothing but answer.
    pub fn draw_until(&mut self, call: Use, wanted: &Sym, deck: &Sym) -> Step<Option<Sym>> {
        self.settle_guards()?;
        let items = self.unordered(deck)?;
        let test_all = |solver: &mut Self| solver.search(call, Search::Any, &[wanted.clone(), items.clone()], false);
        let Some(has_match) = self.probe(test_all)? else { return Ok(None) };
        let has_none = self.not(&has_match)?;
        self.fail_where(&has_none)?;
        let mut cards = self.draw_from(&items, None, false)?;
        let position = self.search(call, Search::Position(1), &[wanted.clone(), Sym::list(cards.clone())], true)?;
        cards.truncate(self.count_of(&position.unwrap_or(FALSE))?);
        let drawn = Sym::list(cards);
        self.case.record(call.site(), drawn.clone()).map(|()| Some(drawn))
    }
}

/// How many distinct orders a deck has.
pub fn orders(deck: &Deck) -> UBig {
    deck.copies.iter().fold(falling(deck.size, deck.size), |orders, &copies| orders / falling(copies, copies))
}

/// How many ways there are to draw some cards, with copies told apart.
pub fn draws(size: usize, count: usize, is_hand: bool) -> UBig {
    falling(size, count) / if is_hand { falling(count, count) } else { UBig::ONE }
}
