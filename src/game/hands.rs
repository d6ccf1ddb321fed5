//! Reads several unread cards at once, for an operation such as `sum` or `poker` that does not depend on their order.
//!
//! Reading five cards one by one would fork once for each order. Instead their places are split off as a pile of their
//! own, with a fork for each *hand*: each count of the types that they may hold. Their order within it stays unread.

use super::hidden::{Hidden, MOST_PILES, PileId, TableId, replace_hidden};
use super::interpreter::{Interpreter, Interruption, Result};
use super::run::{OnEnd, Pause, Paused, Run, ShuffledPile};
use crate::chance::choices::{Choice, Draw, SortedDraw};
use crate::value::{Kind, List, Value};

/// The unread cards of a list that come from one pile.
pub struct UnreadGroup {
    pub pile: PileId,
    /// Their places in the pile, in order, and their positions in the list.
    pub places: Vec<usize>,
    positions: Vec<usize>,
    /// Their table, if they all have the same one and no place comes twice. Only then are they just some cards of the
    /// pile, whose order can be ignored.
    pub table: Option<TableId>,
}

pub fn unread_by_pile(items: &[Value]) -> Vec<UnreadGroup> {
    let unread = |(position, item): (usize, &Value)| match Hidden::of(item)? {
        Hidden::Unread { pile, place, table } => Some((pile, place, table, position)),
        _ => None,
    };
    let mut cards: Vec<_> = items.iter().enumerate().filter_map(unread).collect();
    cards.sort_unstable();
    let group = |cards: &[(PileId, usize, TableId, usize)]| {
        let (pile, _, table, _) = cards[0];
        let (places, positions): (Vec<_>, _) = cards.iter().map(|&(_, place, _, position)| (place, position)).unzip();
        let are_alike = places.is_sorted_by(|a, b| a < b) && cards.iter().all(|&(_, _, other, _)| other == table);
        UnreadGroup { pile, places, positions, table: are_alike.then_some(table) }
    };
    cards.chunk_by(|a, b| a.0 == b.0).map(group).collect()
}

/// The unread places of a pile, apart from some, which are in order.
pub fn other_places(run: &Run, pile: PileId, places: &[usize]) -> Vec<usize> {
    let is_other = |place: &usize| run.type_at(pile, *place).is_none() && places.binary_search(place).is_err();
    (0..run.pile(pile).places).filter(is_other).collect()
}

impl Interpreter<'_> {
    /// For an operation that ignores order: the list with its unread cards filled in, in any order. That needs to know
    /// how many of each type they are, which is known if they are all that is left of their pile. If they are not, it
    /// pauses for [`Interpreter::follow_hands`] to make them a pile of their own.
    pub fn in_any_order(&mut self, run: &Run, list: &List) -> Paused<List> {
        self.effort.spend(list.len())?;
        let mut items: Vec<_> = list.iter().map(|item| run.up_to_date(&item, &self.classes)).collect();
        // Whether a sort of lists or maps fails may depend on which of them are compared, and so on their order.
        if !self.can_only_be(&items, &|item| !matches!(item.kind(), Kind::List | Kind::Map | Kind::Function)) {
            return Ok(list.clone());
        }
        for UnreadGroup { pile, places, positions, table } in unread_by_pile(&items) {
            let Some(table) = table.filter(|_| places.len() > 1) else { continue };
            if places.len() < run.pile(pile).left.iter().sum::<u32>() as usize {
                return Err(Pause::Hand { pile, places });
            }
            for (position, card_type) in positions.into_iter().zip(run.pile(pile).unread_types()) {
                items[position] = self.classes.value(table, card_type).clone();
            }
        }
        Ok(items.into())
    }

    /// Splits a pile into two, one with these places and one with the rest, and follows each way to share out its cards.
    pub fn follow_hands(
        &mut self,
        run: &mut Run,
        pile: PileId,
        places: &[usize],
        on_end: &mut OnEnd<'_>,
    ) -> Result<()> {
        let (hand, rest) = (PileId::new(run.piles.len()), PileId::new(run.piles.len() + 1));
        if rest.index() >= MOST_PILES {
            return Err(Interruption::TooLarge);
        }
        self.effort.spend(run.pile(pile).places)?;
        let others = other_places(run, pile, places);
        let mut moved = |hidden: Hidden| match hidden {
            Hidden::Unread { pile: old, place, table } if old == pile => {
                let within = |pile: PileId, places: &[usize]| {
                    places.binary_search(&place).map(|place| Hidden::Unread { pile, place, table })
                };
                within(hand, places).or(within(rest, &others)).unwrap_or(hidden).into()
            }
            _ => hidden.into(),
        };
        run.slots.iter_mut().for_each(|value| *value = replace_hidden(value, &mut moved));
        let left = run.pile(pile).left.clone();
        for places in [places, &others] {
            run.piles.push(ShuffledPile {
                places: places.len(),
                left: left.clone(),
                part_of: Some((pile, places.into())),
            });
        }

        let deck =
            run.pile(pile).unread_types().map(|card_type| Value::from(card_type.index())).collect::<Vec<_>>().into();
        let effort = self.effort.clone();
        SortedDraw(Draw { count: places.len(), deck }).cursor(&effort.budget)?.for_each(&effort.budget, |cards| {
            let chance = self.chance_of(&cards.weight());
            self.follow_fork(run, chance, on_end, |fork| {
                fork.cards_left(hand).fill(0);
                for card_type in cards.value().parts().iter().filter_map(Value::as_count) {
                    fork.cards_left(hand)[card_type] += 1;
                    fork.cards_left(rest)[card_type] -= 1;
                }
            })
        })
    }
}
