//! `draw_hand` from a deck of playing cards, which has far too many results to follow one by one.
//!
//! Lumping makes them few, but a hand is sorted, so the cards of a class must lie together in the sorted deck. If aces are
//! told from other cards, there are eight classes: the ace of clubs, the other clubs, the ace of diamonds, and so on.

use super::hidden::{Hidden, Refinement};
use super::interpreter::{Interpreter, Interruption};
use super::run::{FAILS, Paused, Run};
use crate::chance::choices::{Choice, Cursor, Draw, Indexed, SortedDraw};
use crate::value::{List, Same, Value};

impl Interpreter<'_> {
    pub fn sorted_hands(&mut self, run: &Run, count: &Value, deck: &List) -> Paused<Box<dyn Cursor>> {
        let count = self.reveal(run, count)?.as_count().filter(|&count| count <= deck.len()).ok_or(FAILS)?;
        let mut cards = Vec::from_iter(deck.iter());
        cards.sort_by(Value::strict_cmp);
        let lumped = self.lump(run, &cards.clone().into())?.parts();
        // For each card, where the stretch of its class starts.
        let mut starts: Vec<Value> = Vec::new();
        for stretch in lumped.chunk_by(Value::is_same) {
            starts.extend(vec![Value::from(starts.len()); stretch.len()]);
        }
        for (index, card) in lumped.iter().enumerate().skip(1) {
            if let Some(Hidden::Lumped(table)) = Hidden::of(card).filter(|_| starts[index] != starts[index - 1])
                && lumped[..index].contains(card)
            {
                let table = self.classes.table(table);
                let start =
                    |Same(member): &Same| cards.iter().position(|it| it.is_same(member)).map(|at| starts[at].clone());
                let keys = table.values.iter().map(|member| Same(start(member).into())).collect();
                return Err(table
                    .class
                    .map_or(Interruption::TooLarge, |class| Interruption::Refine(Refinement { class, keys }.into()))
                    .into());
            }
        }
        let mut budget = self.effort.budget.clone();
        budget.limits.max_cases = (self.effort.steps_left() / 64).max(1000);
        let mut hands = SortedDraw(Draw { count, deck: starts.into() }).cursor(&budget).map_err(Interruption::from)?;
        self.effort.has_room_for(hands.count().saturating_mul(128 + 16 * count as u64))?;
        let mut rows = Vec::new();
        hands.for_each(&budget, |hand| {
            let cards = hand
                .value()
                .parts()
                .iter()
                .filter_map(Value::as_count)
                .map(|start| lumped[start].clone())
                .collect::<Vec<_>>();
            rows.push((cards.into(), hand.weight()));
            self.effort.spend(count)
        })?;
        Ok(Indexed::of_rows(rows.into()))
    }
}
