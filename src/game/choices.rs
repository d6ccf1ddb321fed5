//! Choices and decisions. A shuffle is no choice until a card of it is read, and then only of that card's class.

use std::cmp::Ordering;

use super::code::Operand;
use super::engine::{Action, Engine};
use super::hidden::{Hidden, MOST_PILES, MOST_PLACES};
use super::operations::has_only_single_cards;
use super::run::{Decision, Ending, FAILS, Pause, Paused, Pile, Run};
use super::stop::Stop;
use crate::chance::choices::{Cursor, Indexed};
use crate::chance::{self, Observation, Pick, Trail};
use crate::error::Code;
use crate::flow::{Exit, Restart, unboxed};
use crate::ops::body_of;
use crate::ops::rule::{DECK, Drawing, Rule};
use crate::resolve::tree::Slot;
use crate::solve::Use;
use crate::value::{Distinct, Items, List, Same, Value};

impl Engine<'_> {
    /// An operation that makes a choice, or is given a function that might.
    pub fn choose(&mut self, run: &mut Run, call: Use, arguments: &mut [Value]) -> Paused<Value> {
        let rule = call.operation().rule;
        let deck = arguments.last().and_then(Value::as_list).cloned();
        match (rule, deck) {
            (Rule::Decide(direction), _) => return Err(self.decide(run, call, direction, arguments)?),
            (Rule::Draws(drawing), Some(deck)) if drawing != Drawing::Hand && has_only_single_cards(&deck) => {
                return self.draw(run, call, drawing, arguments, &deck);
            }
            // Runs that have forked may meet here, and then the choice is followed only once.
            _ if run.has_forked => return Err(Pause::End(Ending::Waits)),
            (Rule::Choose, Some(options)) if !matches!(options.items(), Items::Cards(_)) => {}
            (Rule::Choose | Rule::FreeCut | Rule::Moves(_) | Rule::Mixes(..), Some(deck)) => {
                arguments[arguments.len() - 1] = self.blur(run, &deck)?
            }
            _ => {}
        }
        let parts = match rule {
            Rule::Moves(parts) | Rule::Mixes(_, parts) => Some(parts),
            Rule::Choose | Rule::FreeCut => Some(DECK),
            _ => None,
        };
        let mut hidden = Vec::new();
        arguments.iter().for_each(|argument| Hidden::all_in(argument, &mut hidden));
        let has_count = hidden.iter().any(|hidden| matches!(hidden, Hidden::Count { .. }));
        if has_count || !parts.map_or(Ok(false), |parts| self.can_move(run, parts, arguments))? {
            arguments.iter_mut().try_for_each(|argument| self.known(run, argument).map(|known| *argument = known))?;
        }
        Err(Pause::Choice(
            self.results_of(run, call, arguments, parts.is_some() || matches!(rule, Rule::Draws(_) | Rule::Roll))?,
            call.site(),
        ))
    }

    /// Cuts a deck that is only kept for a free cut to where it is least, so that all of its cuts are one state.
    pub fn cut_to_least(&mut self, run: &mut Run, slot: Slot) -> Paused<()> {
        let Value::List(deck) = run.get(&Operand::Slot(slot)).clone() else { return Ok(()) };
        let mut cards = self.blur(run, &deck)?.parts();
        let from = |cut: usize| cards[cut..].iter().chain(&cards[..cut]);
        let order = |&a: &usize, &b: &usize| from(a).zip(from(b)).map(|(a, b)| a.strict_cmp(b)).find(|it| it.is_ne());
        let least = (0..cards.len()).min_by(|a, b| order(a, b).unwrap_or(Ordering::Equal));
        cards.rotate_left(least.unwrap_or(0));
        run.set(slot, cards.into());
        Ok(())
    }

    /// A deck whose cards are known only by their classes.
    pub fn blur(&mut self, run: &Run, deck: &List) -> Paused<Value> {
        self.effort.spend(deck.len().saturating_mul(2))?;
        self.effort.has_room_for((deck.len() as u64).saturating_mul(128))?;
        let cards: Vec<_> = deck.iter().map(|card| run.as_read(&card, &self.classes)).collect();
        // A list of packets is left as it is, since it will be taken apart again.
        Ok(if cards.iter().any(|card| card.as_list().is_some()) { cards } else { self.classes.blur(cards) }.into())
    }

    /// The results of an operation, each with its chance. Most make one choice, which is their result.
    fn results_of(
        &mut self,
        run: &mut Run,
        call: Use,
        arguments: &[Value],
        is_one_choice: bool,
    ) -> Paused<Box<dyn Cursor>> {
        let effort = self.effort.clone();
        let mut budget = effort.budget.clone();
        budget.limits.max_cases = effort.steps_left() / 16;
        effort.spend(16)?;
        let mut body =
            body_of(self.evaluator, &budget, |evaluator, _, _| call.run(evaluator, &budget, &mut arguments.to_vec()));
        let mut ways = Vec::new();
        let mut trails = Vec::new();
        let results = if is_one_choice {
            chance::first_choice(&mut body).map(Some)
        } else {
            let dropped = chance::each_way(&mut body, |result, weight, picks| {
                let failed = |_: &_| run.picks = run.picks.take().map(|earlier| earlier.then(picks.clone()));
                ways.push((result.inspect_err(failed)?, weight.clone()));
                trails.push(Trail::default().then(picks));
                effort.has_room_for(256 * ways.len() as u64).map_err(|_| budget.out_of_memory())
            });
            dropped.map(|dropped| (dropped == 0).then(|| Indexed::of_rows(ways.into()).after_merge(trails, 0) as _))
        };
        match unboxed(results) {
            Ok(Some(results)) => Ok(results),
            Err(Exit::Failed(error)) if !error.code.is_stop() => Err(FAILS),
            Err(Exit::Restart(Restart::Decision)) => {
                let message = format!("a decision cannot be made in what is given to `{}`", call.operation().name);
                let error = Code::Chance.error(message).at(call.span).help("make the decisions first, with `map`");
                Err(Stop::Refused(error).into())
            }
            // The other engines can tell which of an operation's own cases are dropped.
            _ => Err(Stop::TooLarge.into()),
        }
    }

    fn decide(&mut self, run: &Run, call: Use, direction: Ordering, arguments: &[Value]) -> Paused<Pause> {
        let [options, seen] = [self.known(run, &arguments[0])?, self.known(run, &arguments[1])?];
        let count = options.as_list().map_or(0, List::len);
        self.effort.spend(count)?;
        self.effort.has_room_for((count as u64).saturating_mul(512))?;
        // The operation checks its arguments, and then pauses at its choice.
        match unboxed(self.act(Action::Operation(call.id), &mut [options.clone(), seen.clone()], call.span)) {
            Err(Exit::Paused) => {
                let decision = Decision { observation: Observation { options, seen }, direction, site: call.site() };
                Ok(Pause::End(Ending::Decides(decision.into())))
            }
            _ => Err(FAILS),
        }
    }

    fn draw(&mut self, run: &mut Run, call: Use, drawing: Drawing, arguments: &[Value], deck: &List) -> Paused<Value> {
        let count = match arguments {
            [count, _] => self.known(run, count)?.as_count().ok_or(FAILS)?,
            _ if drawing == Drawing::Shuffle => deck.len(),
            _ => 1,
        };
        if count > deck.len() || (count == 0 && drawing == Drawing::CardOfShuffle) {
            return Err(FAILS);
        } else if run.piles.len() >= MOST_PILES || deck.len() >= MOST_PLACES {
            return Err(Stop::TooLarge.into());
        }
        let sorts = self.sorts_in(run, deck)?;
        let pile = run.piles.len();
        run.piles.push(Pile { places: deck.len(), left: sorts.values().copied().collect(), part_of: None });
        let table = self.classes.add_table(None, sorts.into_keys().map(|Same(sort)| sort));
        let cards = self.unread(pile, table, 0..count);
        let drawn = if drawing == Drawing::CardOfShuffle { cards.at(0) } else { cards.into() };
        run.picks = run.picks.take().map(|picks| picks.then(vec![Pick { site: call.site(), value: drawn.clone() }]));
        Ok(drawn)
    }

    /// How many cards of each sort a deck has. All the unread cards of a pile are known without a look at any.
    fn sorts_in(&mut self, run: &Run, deck: &List) -> Paused<Distinct<u32>> {
        let mut sorts = Distinct::default();
        let mut unread = Vec::new();
        let Value::List(deck) = run.as_read(&deck.clone().into(), &self.classes) else { return Err(FAILS) };
        let cards = self.blur(run, &deck)?.parts();
        for card in cards {
            match Hidden::of(&card) {
                Some(Hidden::Unread { pile, place, table }) => unread.push((pile, place, table)),
                Some(Hidden::Count { counters, .. }) => return Err(Stop::ReadsCounters(counters).into()),
                _ => *sorts.entry(Same(card)).or_default() += 1,
            }
        }
        unread.sort_unstable();
        for cards in unread.chunk_by(|a, b| a.0 == b.0) {
            let (pile, first, table) = cards[0];
            let is_elsewhere = |&place: &usize| {
                run.sort_at(pile, place).is_none() && cards.binary_search(&(pile, place, table)).is_err()
            };
            let others: Vec<_> = (0..run.piles[pile].places).filter(is_elsewhere).collect();
            let are_alike = cards.windows(2).all(|pair| pair[0].1 != pair[1].1 && pair[0].2 == pair[1].2);
            // Otherwise the fewer are read: these, or those that are left out.
            match others.first() {
                None if are_alike => {}
                Some(&place) if are_alike && others.len() < cards.len() => return Err(Pause::Read { pile, place }),
                _ => return Err(Pause::Read { pile, place: first }),
            }
            for (sort, &left) in self.classes.table(table).values.iter().zip(&run.piles[pile].left) {
                *sorts.entry(sort.clone()).or_default() += left;
            }
        }
        // One order for the sorts lets piles that were put together in different ways be the same.
        sorts.retain(|_, count| *count > 0);
        sorts.sort_by(|Same(a), _, Same(b), _| a.strict_cmp(b));
        Ok(sorts)
    }
}
