//! Shuffling, or drawing from, cards that are unknown already.
//!
//! Cards that nothing has read are as good as shuffled, so it makes no difference which of them goes where. They are
//! just given new places. If one is later read at its old place, the solver starts again, and does without this.

use std::rc::Rc;

use foldhash::fast::RandomState;
use indexmap::IndexMap;

use super::draws::{draws, orders};
use super::effort::Step;
use super::moves::Tokens;
use super::partition::numbered;
use super::places::{Place, Renewal};
use super::solver::Solver;
use super::sym::Sym;
use super::term::Term;
use crate::chance::choices::{Draw, Hand};
use crate::value::{List, Value};

impl Solver<'_> {
    pub fn draw_unknown(&mut self, count: usize, cards: Vec<Sym>, is_hand: bool) -> Step<Vec<Sym>> {
        let blanks = self.blanks(&cards);
        if blanks.len() < cards.len() && self.are_all_unread(&cards) {
            return self.draw_sorts(count, &cards);
        }
        let mut tokens = Tokens::shared();
        let label = |index: usize| cards[if blanks.binary_search(&index).is_ok() { blanks[0] } else { index }].clone();
        let labels = tokens.list((0..cards.len()).map(label).collect());
        let blank = blanks.first().map(|&index| labels.at(index));
        let draw = Draw { count, deck: labels };
        let Some(cursor) = (if is_hand { self.if_few(Hand(draw), count)? } else { self.if_few(draw, count)? }) else {
            let indexes = self.deck(&List::range(0, cards.len()))?;
            self.count_orders(count, || draws(cards.len(), count, is_hand))?;
            let cards = Sym::list(cards);
            return self.new_shuffle(indexes, count)?.iter().map(|index| self.item_at(index, &cards)).collect();
        };
        let labels = self.choose_from(cursor)?;
        let is_blank = |label: &Value| Some(label) == blank.as_ref();
        let taken = labels.iter().filter(is_blank).count();
        self.count_orders(taken, || draws(blanks.len(), taken, is_hand))?;
        let mut renewed = self.renew(&blanks.iter().map(|&index| cards[index].clone()).collect::<Vec<_>>());
        let card = |label: Value| renewed.pop_if(|_| is_blank(&label)).unwrap_or_else(|| tokens.restore(&label));
        Ok(labels.iter().map(card).collect())
    }

    /// Draws from unread cards of several sorts, each with its own table. Which sort lies where is a shuffle of its own.
    fn draw_sorts(&mut self, count: usize, cards: &[Sym]) -> Step<Vec<Sym>> {
        let mut cards: Vec<_> = cards.iter().filter_map(Sym::as_table).collect();
        cards.sort_by_key(|&(place, _)| place);
        let (places, mut tables): (Vec<Place>, Vec<&Term>) = cards.into_iter().unzip();
        let sorts = numbered(tables.iter());
        let deck = self.deck(&sorts.iter().map(|&sort| i64::from(sort)).collect::<Vec<_>>().into())?;
        self.count_orders(deck.size, || orders(&deck))?;
        let shuffle = self.case.places.shuffles.len() as u32;
        let drawn = self.new_shuffle(deck, count)?;
        let mut seen = foldhash::HashSet::default();
        tables.retain(|table| seen.insert(table.id));
        let renewal = Renewal { places: places.clone(), sorts: Some((sorts, shuffle)) };
        Rc::make_mut(&mut self.case.places).renewals.push(renewal.into());
        let card = |(sort, place): (&Sym, &Place)| {
            let of_each_sort = tables.iter().map(|&table| Sym::of_term(table.clone(), Some(place.renewed())));
            self.item_at(sort, &Sym::list(of_each_sort.collect()))
        };
        drawn.iter().zip(&places).map(card).collect()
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
        only_use
            .retain(|&place, _| places.level_of(place).is_none() && !places.is_stale(place) && !kept.contains(&place));
        only_use.into_values().flatten().collect()
    }

    /// Whether they are all unread, and from one shuffle.
    pub fn are_all_unread(&self, cards: &[Sym]) -> bool {
        let unread = self.unread(cards);
        unread.len() == cards.len() && unread.windows(2).all(|pair| pair[0].1 == pair[1].1)
    }

    /// The indexes of the largest group of unread cards that have one shuffle and one table.
    pub fn blanks(&self, cards: &[Sym]) -> Vec<usize> {
        let mut groups: IndexMap<(u32, &Term), Vec<usize>, RandomState> = IndexMap::default();
        self.unread(cards)
            .into_iter()
            .for_each(|(index, shuffle, table)| groups.entry((shuffle, table)).or_default().push(index));
        groups.into_values().filter(|group| group.len() > 1).max_by_key(Vec::len).unwrap_or_default()
    }

    /// Mixes some blanks among themselves.
    pub fn renew(&mut self, blanks: &[Sym]) -> Vec<Sym> {
        let mut places: Vec<_> = blanks.iter().filter_map(|card| Some(card.as_table()?.0)).collect();
        places.sort_unstable();
        if !places.is_empty() {
            Rc::make_mut(&mut self.case.places).renewals.push(Renewal { places, sorts: None }.into());
        }
        blanks.iter().map(Sym::renewed).collect()
    }
}
