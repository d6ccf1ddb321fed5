//! The operations that choose or decide. Most fork the run once for each result, but a shuffle or a draw does not: it
//! makes a pile, and the forks come later, as its cards are read.

use std::cmp::Ordering;

use super::bytecode::SlotOrConstant;
use super::hands::{other_places, unread_by_pile};
use super::hidden::{Hidden, MOST_PILES, MOST_PLACES, PileId, holds_hidden};
use super::interpreter::{Computation, Interpreter, Interruption, Result};
use super::messages;
use super::operations::hides_only_whole_items;
use super::run::{FAILS, Pause, Paused, PendingDecision, Run, RunEnd, ShuffledPile};
use super::shown_totals::{ShownTotals, without_counts};
use crate::chance::choices::{Choice, Cursor, Indexed, OneOf};
use crate::chance::{self, Observation, Pick, Trail};
use crate::core::markov::Chances;
use crate::flow::{Exit, Restart, unboxed};
use crate::inspect::Finding;
use crate::ops::body_of;
use crate::ops::rule::{Asking, DECK, Drawing, Rule};
use crate::resolve::tree::Slot;
use crate::solve::OperationCall;
use crate::value::{Distinct, Items, List, Same, Value};

/// The most results that a choice may have and still count as a die.
const MOST_SIDES: usize = 8;

impl Interpreter<'_> {
    /// Runs an operation that makes a choice, or is given a function that might.
    pub fn choose(&mut self, run: &mut Run, call: OperationCall, arguments: &mut [Value]) -> Paused<Value> {
        let rule = call.operation().rule;
        let deck = arguments.last().and_then(Value::as_list).cloned();
        // The options of a decision seldom lead to the same place, so a die that is thrown straight after one gets no state.
        let is_die = rule == Rule::Choose && deck.as_ref().is_some_and(|sides| sides.len() <= MOST_SIDES);
        let is_cheaper_than_a_state = is_die && run.chance == Chances::CERTAIN;
        match (rule, deck) {
            (Rule::Decide(asking), _) => {
                return Err(Pause::End(RunEnd::Decides(self.decision(run, call, asking, arguments)?.into())));
            }
            (Rule::Show | Rule::Play, _) => return self.announce(run, call, arguments),
            (Rule::Draws(drawing), Some(deck)) if drawing != Drawing::Hand && hides_only_whole_items(&deck) => {
                return self.draw(run, call, drawing, arguments, &deck);
            }
            // Runs that have forked may meet here, and then this choice is followed once for them all.
            _ if run.has_forked && !is_cheaper_than_a_state => return Err(Pause::End(RunEnd::Checkpoint)),
            (Rule::Draws(Drawing::Hand), Some(deck)) if matches!(deck.items(), Items::Cards(_)) => {
                return Err(Pause::Choice(self.sorted_hands(run, &arguments[0], &deck)?, call.site()));
            }
            // A die or a list of names is nearly always told apart in full, so lumping it would only cost restarts.
            (Rule::Choose, Some(options)) if !matches!(options.items(), Items::Cards(_)) => {
                // A die is thrown in nearly every state of its game, so it is spared the search in `results_of`.
                let is_plain_die = is_die && !options.is_empty() && !holds_hidden(&arguments[0]);
                if is_plain_die {
                    self.effort.spend(8)?;
                    let sides = OneOf(options).cursor(&self.effort.budget).map_err(Interruption::from)?;
                    return Err(Pause::Choice(sides, call.site()));
                }
            }
            (Rule::Choose | Rule::FreeCut | Rule::Moves(_) | Rule::Mixes(..), Some(deck)) => {
                arguments[arguments.len() - 1] = self.lump(run, &deck)?
            }
            _ => {}
        }
        let parts = match rule {
            Rule::Moves(parts) | Rule::Mixes(_, parts) => Some(parts),
            Rule::Choose | Rule::FreeCut => Some(DECK),
            _ => None,
        };
        let has_left_out = Hidden::all_in(arguments).into_iter().any(Hidden::is_left_out);
        if has_left_out || !parts.map_or(Ok(false), |parts| self.prepare_move(run, parts, arguments))? {
            self.reveal_all(run, &mut *arguments)?;
        }
        let is_one_choice = parts.is_some() || matches!(rule, Rule::Draws(_) | Rule::Roll);
        Err(Pause::Choice(self.results_of(run, call, arguments, is_one_choice)?, call.site()))
    }

    /// Cuts the deck in a slot to whichever of its cuts sorts first. So `[2, 3, 1]` and `[3, 1, 2]` both become
    /// `[1, 2, 3]`, and are then one state.
    pub fn cut_to_least(&mut self, run: &mut Run, slot: Slot) -> Paused<()> {
        let Value::List(deck) = run.get(&SlotOrConstant::Slot(slot)).clone() else { return Ok(()) };
        let mut cards = self.lump(run, &deck)?.parts();
        let from = |cut: usize| cards[cut..].iter().chain(&cards[..cut]);
        let order = |&a: &usize, &b: &usize| from(a).zip(from(b)).map(|(a, b)| a.strict_cmp(b)).find(|it| it.is_ne());
        let least = (0..cards.len()).min_by(|a, b| order(a, b).unwrap_or(Ordering::Equal));
        cards.rotate_left(least.unwrap_or(0));
        run.set(slot, cards.into());
        Ok(())
    }

    /// The deck, with its cards known only by their classes.
    pub fn lump(&mut self, run: &Run, deck: &List) -> Paused<Value> {
        self.effort.spend(deck.len().saturating_mul(2))?;
        self.effort.has_room_for((deck.len() as u64).saturating_mul(128))?;
        let cards: Vec<_> = deck.iter().map(|card| run.up_to_date(&card, &self.classes)).collect();
        // A list of packets is left as it is, since it will be taken apart again.
        Ok(if cards.iter().any(|card| card.as_list().is_some()) { cards } else { self.classes.lump(cards) }.into())
    }

    /// The results of an operation, each with its chance. `is_one_choice` says that the operation makes one choice and
    /// gives its result unchanged, as `choose` does, so the results can be taken from that choice one at a time.
    /// Otherwise the plain search runs the operation in every way that it can go, and they are all stored.
    fn results_of(
        &mut self,
        run: &mut Run,
        call: OperationCall,
        arguments: &[Value],
        is_one_choice: bool,
    ) -> Paused<Box<dyn Cursor>> {
        let effort = self.effort.clone();
        let mut budget = effort.budget.clone();
        // A small choice is always let through, so that it is the steps themselves that are seen to run out.
        budget.limits.max_cases = (effort.steps_left() / 16).max(1000);
        effort.spend(8)?;
        let mut body =
            body_of(self.evaluator, &budget, |evaluator, _, _| call.run(evaluator, &budget, &mut arguments.to_vec()));
        let mut ways = Vec::new();
        let mut trails = Vec::new();
        let results = if is_one_choice {
            chance::first_choice(&mut body).map(Some)
        } else {
            let dropped = chance::each_way(&mut body, |result, weight, picks| {
                ways.push((result.inspect_err(|_| run.record_picks(|| picks.clone()))?, weight.clone()));
                trails.push(Trail::default().then(picks));
                effort.has_room_for(256 * ways.len() as u64).map_err(|_| budget.out_of_memory())
            });
            dropped.map(|dropped| (dropped == 0).then(|| Indexed::of_rows(ways.into()).after_merge(trails, 0) as _))
        };
        match unboxed(results) {
            Ok(Some(results)) => Ok(results),
            Err(Exit::Failed(error)) if !error.code.is_stop() => Err(FAILS),
            Err(Exit::Restart(Restart::Decision)) => {
                Err(Interruption::Refused(messages::decision_inside(call.site())).into())
            }
            // A limit was met, or a `given` inside the operation dropped some of its ways. Another engine may do better.
            _ => Err(Interruption::TooLarge.into()),
        }
    }

    /// What the player is asked. The options and `seen` are revealed in full, since the player may tell anything apart.
    fn decision(
        &mut self,
        run: &Run,
        call: OperationCall,
        asking: Asking,
        arguments: &mut [Value],
    ) -> Paused<PendingDecision> {
        if let (ShownTotals::LeftOut, Asking::Alone(_), [.., seen]) = (self.shown_totals, asking, &mut *arguments) {
            *seen = without_counts(seen, &self.classes);
        }
        self.reveal_all(run, &mut *arguments)?;
        let player = self.player_asked(run, asking, arguments)?;
        let [.., options, seen] = &*arguments else { unreachable!("every decision ends in these two arguments") };
        let observation = Observation { player, options: Same(options.clone()), seen: Same(seen.clone()) };
        let count = options.as_list().map_or(0, List::len);
        self.effort.spend(count)?;
        self.effort.has_room_for((count as u64).saturating_mul(512))?;
        Ok(PendingDecision { observation, asking, call })
    }

    /// Whether a decision can be made, or is an error. This is asked once for each state, and not for each run.
    pub fn check_decision(&mut self, run: &Run, decision: &PendingDecision) -> Result<bool> {
        let PendingDecision { observation: Observation { player, options, seen }, asking, call } = decision;
        let is_alone = matches!(asking, Asking::Alone(_));
        let arguments = &mut [player.clone(), options.0.clone(), seen.0.clone()][usize::from(is_alone)..];
        // The operation checks its arguments, and if they are right, pauses at its choice.
        let checked = self.evaluate(Computation::Operation(call.id), arguments, call.span);
        if !matches!(unboxed(checked), Err(Exit::Paused)) {
            return Ok(false);
        } else if is_alone {
            self.check_side(run, *call)?;
        }
        Ok(true)
    }

    /// Refuses a `decide` that has counted for the outcome at one time and against it at another. See `sides.rs`.
    fn check_side(&mut self, run: &Run, call: OperationCall) -> Result<()> {
        let is_negated = run.is_negated();
        let earlier = self.is_negated_at.entry(call.span).or_insert(Some(is_negated));
        if earlier.take_if(|earlier| *earlier != is_negated).is_some()
            && let Some(sources) = self.evaluator.sources()
            && let Some(error) = Finding::from(messages::both_sides(call.site(), run.loop_at)).into_report(sources)
        {
            return Err(Interruption::Refused(error));
        }
        Ok(())
    }

    /// Makes a new pile of a deck, and gives as many of its unread cards as are drawn.
    fn draw(
        &mut self,
        run: &mut Run,
        call: OperationCall,
        drawing: Drawing,
        arguments: &[Value],
        deck: &List,
    ) -> Paused<Value> {
        let count = match arguments {
            [count, _] => self.reveal(run, count)?.as_count().ok_or(FAILS)?,
            _ if drawing == Drawing::Shuffle => deck.len(),
            _ => 1,
        };
        if count > deck.len() || (count == 0 && drawing == Drawing::CardOfShuffle) {
            return Err(FAILS);
        } else if run.piles.len() >= MOST_PILES || deck.len() >= MOST_PLACES {
            return Err(Interruption::TooLarge.into());
        }
        let counts = self.count_types(run, deck)?;
        let pile = PileId::new(run.piles.len());
        run.piles.push(ShuffledPile { places: deck.len(), left: counts.values().copied().collect(), part_of: None });
        let table = self.classes.add_table(None, counts.into_keys().map(|Same(card)| card));
        let cards = self.unread(pile, table, 0..count);
        let drawn = if drawing == Drawing::CardOfShuffle { cards.at(0) } else { cards.into() };
        run.record_picks(|| vec![Pick { site: call.site(), value: drawn.clone() }]);
        Ok(drawn)
    }

    /// How many cards of each type a deck has. If it holds all the unread cards of a pile, their counts are known
    /// without reading any. If it holds only some, this pauses to read a card, until it holds all or none. So to
    /// shuffle 50 unread cards of 52, the run reads the other 2, and to shuffle 5, it reads those 5.
    fn count_types(&mut self, run: &Run, deck: &List) -> Paused<Distinct<u32>> {
        let cards = self.lump(run, deck)?.parts();
        let mut counts = Distinct::default();
        for card in &cards {
            match Hidden::of(card) {
                Some(Hidden::Unread { .. }) => {}
                Some(hidden) if hidden.is_left_out() => _ = self.reveal(run, card)?,
                _ => *counts.entry(Same(card.clone())).or_default() += 1,
            }
        }
        for group in unread_by_pile(&cards) {
            let (pile, first) = (group.pile, group.places[0]);
            let Some(table) = group.table else { return Err(Pause::Read { pile, place: first }) };
            let others = other_places(run, pile, &group.places);
            if let Some(&other) = others.first() {
                return Err(Pause::Read { pile, place: if others.len() < group.places.len() { other } else { first } });
            }
            for (card, &left) in self.classes.table(table).values.iter().zip(&run.pile(pile).left) {
                *counts.entry(card.clone()).or_default() += left;
            }
        }
        // One order for the types lets piles that were put together in different ways be the same.
        counts.retain(|_, count| *count > 0);
        counts.sort_by(|Same(a), _, Same(b), _| a.strict_cmp(b));
        Ok(counts)
    }
}
