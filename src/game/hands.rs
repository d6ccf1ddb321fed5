//! Cards that are read in no particular order. They become a pile of their own, whose sorts are known and whose order is
//! still open, so there is one way for each hand and not for each order.

use super::engine::Engine;
use super::hidden::{Hidden, MOST_PILES, replace_hidden};
use super::run::{Pause, Paused, Pile, Run};
use super::step::Visit;
use super::stop::{Result, Stop};
use crate::chance::choices::{Choice, Draw, Hand};
use crate::value::{Kind, List, Value};

impl Engine<'_> {
    /// The list with its unread cards in one of the orders that they may be in, for an operation to which all are alike.
    pub fn in_some_order(&mut self, run: &Run, list: &List) -> Paused<List> {
        self.effort.spend(list.len())?;
        let mut items: Vec<_> = list.iter().map(|item| run.as_read(&item, &self.classes)).collect();
        let mut seen = Vec::new();
        // Whether lists or maps can be compared may depend on which of them meet.
        let is_simple = |kind: Kind| !matches!(kind, Kind::List | Kind::Map | Kind::Function);
        if !items.iter().all(|item| self.has_only(item, &is_simple, &mut seen)) {
            return Ok(list.clone());
        }
        let unread = |(index, item): (usize, &Value)| match Hidden::of(item)? {
            Hidden::Unread { pile, place, table } => Some((pile, place, table, index)),
            _ => None,
        };
        let mut unread: Vec<_> = items.iter().enumerate().filter_map(unread).collect();
        unread.sort_unstable();
        for cards in unread.chunk_by(|a, b| a.0 == b.0).filter(|cards| cards.len() > 1) {
            let (pile, _, table, _) = cards[0];
            let left = &run.piles[pile].left;
            if cards.windows(2).any(|pair| pair[0].1 == pair[1].1 || pair[0].2 != pair[1].2) {
                continue;
            } else if cards.len() < left.iter().sum::<u32>() as usize {
                return Err(Pause::Hand { pile, places: cards.iter().map(|card| card.1).collect() });
            }
            for (card, sort) in cards.iter().zip(each_card(left)) {
                items[card.3] = self.classes.table(table).values[sort].0.clone();
            }
        }
        Ok(items.into())
    }

    /// Follows each hand that may lie at some places of a pile, which are in order.
    pub fn follow_hands(&mut self, mut run: Run, pile: usize, places: &[usize], visit: &mut Visit<'_>) -> Result<()> {
        let (hand, rest) = (run.piles.len(), run.piles.len() + 1);
        if rest >= MOST_PILES {
            return Err(Stop::TooLarge);
        }
        self.effort.spend(run.piles[pile].places)?;
        let left = run.piles[pile].left.clone();
        let is_rest = |place: &usize| run.sort_at(pile, *place).is_none() && places.binary_search(place).is_err();
        let others: Vec<_> = (0..run.piles[pile].places).filter(is_rest).collect();
        let mut moved = |hidden: Hidden| match hidden {
            Hidden::Unread { pile: old, place, table } if old == pile => {
                let within = |pile: usize, places: &[usize]| {
                    places.binary_search(&place).map(|place| Hidden::Unread { pile, place, table })
                };
                within(hand, places).or(within(rest, &others)).unwrap_or(hidden).into()
            }
            _ => hidden.into(),
        };
        run.slots.iter_mut().for_each(|value| *value = replace_hidden(value, &mut moved));
        for places in [places, &others] {
            run.piles.push(Pile { places: places.len(), left: left.clone(), part_of: Some((pile, places.into())) });
        }

        let deck = each_card(&left).map(Value::from).collect::<Vec<_>>().into();
        let mut hands = Hand(Draw { count: places.len(), deck }).cursor(&self.effort.budget)?;
        loop {
            let mut fork = self.fork_by_weight(&run, &hands.weight())?;
            fork.piles[hand].left.fill(0);
            for sort in hands.value().parts().iter().filter_map(Value::as_count) {
                fork.piles[hand].left[sort] += 1;
                fork.piles[rest].left[sort] -= 1;
            }
            self.follow(fork, visit)?;
            if !hands.advance(&self.effort.budget)? {
                return Ok(());
            }
        }
    }
}

/// The sort of each card, from how many there are of each sort.
pub fn each_card(counts: &[u32]) -> impl Iterator<Item = usize> {
    counts.iter().enumerate().flat_map(|(sort, &count)| std::iter::repeat_n(sort, count as usize))
}
