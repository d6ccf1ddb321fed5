//! Cards drawn together, where the order does not count.

use dashu_int::UBig;

use super::groups::{DrawOrder, Groups, count_draws};
use super::{Choice, Cursor, Draw, Likeness, Sampled, Weight, within_limit};
use crate::chance::dice::Dice;
use crate::error::Result;
use crate::limits::Budget;
use crate::value::number::binomial;
use crate::value::{List, Unpacked, Value};

/// A draw, sorted. The deck may hold no functions.
pub struct SortedDraw(pub Draw);

/// Sorts a hand. Two maps that differ only in the order of their entries are equal, but a script can tell them apart, so even
/// those are put in a fixed order. Otherwise the hand would show which was drawn first.
pub(super) fn sorted(cards: List, budget: &Budget) -> Result<List> {
    Ok(match cards.unpack(budget)? {
        Unpacked::Values(mut cards) => {
            cards.sort_by(Value::strict_cmp);
            cards.into()
        }
        packed => packed.sorted(),
    })
}

impl Choice for SortedDraw {
    fn sample(self, dice: &mut impl Dice, budget: &Budget) -> Result<Value> {
        sorted(self.0.at_random(dice, budget)?, budget).map(Value::from)
    }

    fn measure(self, dice: &mut impl Dice, budget: &Budget) -> Result<Sampled> {
        let drawn = self.0.measure_as(DrawOrder::Ignored, dice, budget)?;
        Ok(Sampled { value: sorted(drawn.value.parts().into(), budget)?.into(), ..drawn })
    }

    fn find(self, wanted: &Likeness, budget: &Budget) -> Option<Value> {
        let hand = sorted(self.0.find(wanted, budget)?.as_list()?.clone(), budget).ok()?.into();
        wanted.fits(&wanted.value, &hand).then_some(hand)
    }

    fn cursor(self, budget: &Budget) -> Result<Box<dyn Cursor>> {
        let Draw { count: size, deck } = self.0;
        let deck = sorted(deck, budget)?;
        let Groups { sizes, of_card, .. } = Groups::of(&deck, budget)?;
        let count = within_limit(count_draws(&sizes, size, DrawOrder::Ignored, budget)?, budget)?;
        let ends = sizes.iter().scan(0, |end, size| {
            *end += size;
            Some(*end)
        });
        let ends: Vec<usize> = ends.collect();
        let mut hands = Hands {
            group_end: of_card.iter().map(|&group| ends[group]).collect(),
            has_twins: sizes.len() < deck.len(),
            places: (0..size).collect(),
            out_of: binomial(&deck.len().into(), &size.into(), budget)?,
            ways: UBig::ONE,
            deck,
            count,
        };
        hands.weigh(budget)?;
        Ok(Box::new(hands))
    }
}

/// A cursor over hands. A hand is held as the places of its cards in the sorted deck, in rising order. Of identical
/// cards it always takes the first ones, so that no hand is listed twice. Two cards from `[1, 1, 2]` are at the places
/// `[0, 1]` or `[0, 2]`, and never at `[1, 2]`.
struct Hands {
    deck: List,
    /// For each card, the place after the last one identical to it.
    group_end: Vec<usize>,
    has_twins: bool,
    places: Vec<usize>,
    count: u64,
    ways: UBig,
    out_of: UBig,
}

impl Hands {
    fn step(&mut self) -> bool {
        let size = self.places.len();
        let can_rise = |&card: &usize| self.group_end[self.places[card]] + size - card <= self.group_end.len();
        let Some(card) = (0..size).rev().find(can_rise) else { return false };
        let start = self.group_end[self.places[card]];
        self.places[card..].iter_mut().zip(start..).for_each(|(place, next)| *place = next);
        true
    }

    fn weigh(&mut self, budget: &Budget) -> Result<()> {
        if !self.has_twins {
            return Ok(());
        }
        self.ways = UBig::ONE;
        for twins in self.places.chunk_by(|&a, &b| self.group_end[a] == self.group_end[b]) {
            let group_size = self.group_end[twins[0]] - twins[0];
            self.ways *= binomial(&group_size.into(), &twins.len().into(), budget)?;
        }
        Ok(())
    }
}

impl Cursor for Hands {
    fn count(&self) -> u64 {
        self.count
    }

    fn value(&self) -> Value {
        self.deck.gather(self.places.iter().copied()).into()
    }

    fn weight(&self) -> Weight {
        Weight { ways: self.ways.clone(), out_of: self.out_of.clone() }
    }

    fn is_uniform(&self) -> bool {
        !self.has_twins
    }

    fn advance(&mut self, budget: &Budget) -> Result<bool> {
        let moved = self.step();
        self.weigh(budget).map(|()| moved)
    }

    fn skip(&mut self, most: u64, budget: &Budget) -> Result<u64> {
        let skipped = (0..most.min(1 << 16)).take_while(|_| self.step()).count();
        self.weigh(budget).map(|()| skipped as u64)
    }
}
