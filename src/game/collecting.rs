//! What can be done with a [collected](super::collected) list: to join more to it, to score it, and to use its items in no order.
//! Anything else reads its counter.

use std::sync::LazyLock;

use super::collected::{Collected, Keeping, sorted};
use super::hidden::{Count, Hidden, holds_hidden};
use super::interpreter::{Computation, Interpreter, Interruption};
use super::run::{Pause, Paused, Run};
use crate::ops;
use crate::ops::rule::{Rule, Search};
use crate::solve::OperationCall;
use crate::value::number::Arithmetic::Add;
use crate::value::{Callable, Function, Kind, List, OperationId, Value};

static SUM: LazyLock<OperationId> = LazyLock::new(|| ops::named("sum").expect("`sum` is an operation"));

impl Interpreter<'_> {
    /// Joins more items to a collected list, if it is one, and they can be kept as it keeps its own. Which end they go on does
    /// not matter.
    pub fn collect(&mut self, run: &Run, list: &Value, more: &Value) -> Paused<Option<Value>> {
        let Some(list) = self.classes.split_collected(list) else { return Ok(None) };
        let more = self.classes.sorted_items(more).unwrap_or_else(|| run.up_to_date(more, &self.classes));
        if more.kind() != Kind::List {
            return Ok(None);
        }
        let items = || [list.items.parts(), more.parts()].concat();
        let joined = match &list.keeping {
            Keeping::Nothing => list,
            Keeping::Score(scorer) => {
                let count = self.scored(run, scorer, items(), list.count)?;
                Collected { keeping: list.keeping, count, items: List::range(0, 0).into() }
            }
            Keeping::SortedItems if let Some(items) = sorted(&items().into()) => Collected { items, ..list },
            Keeping::SortedItems => match Hidden::all_in(&[more]).first() {
                Some(&Hidden::Unread { pile, place, .. }) => return Err(Pause::Read { pile, place }),
                _ => return Ok(None),
            },
        };
        Ok(Some(self.classes.collected(joined)))
    }

    /// Gives the result of an operation that scores a collected list, if it is one.
    pub fn score(&mut self, run: &Run, call: OperationCall, arguments: &[Value]) -> Paused<Option<Value>> {
        let rule = call.operation().rule;
        let [given @ .., list] = arguments else { return Ok(None) };
        let Some(Collected { keeping, count, items }) = self.classes.split_collected(list) else { return Ok(None) };
        let adds_up =
            matches!(rule, Rule::Length | Rule::Sum | Rule::SumOfItems | Rule::Search(Search::Count) | Rule::Map);
        if !adds_up || given.iter().any(|argument| holds_hidden(argument) || argument.footprint().may_choose()) {
            return Ok(None);
        }
        let scorer = as_function(call.id, given);
        match keeping {
            Keeping::Nothing => Err(Interruption::NeedsScore(count.counters, scorer).into()),
            Keeping::Score(kept) if kept.is_same(&scorer) => {
                let count = self.scored(run, &scorer, items.parts(), count)?;
                if rule != Rule::Map {
                    return Ok(Some(self.classes.count(count)));
                }
                // `map rank` gives a list of numbers, of which just the sum is known.
                let keeping = Keeping::Score(as_function(*SUM, &[]));
                Ok(Some(self.classes.collected(Collected { keeping, count, items: List::range(0, 0).into() })))
            }
            _ => Ok(None),
        }
    }

    /// A score with that of some more items added. Each is scored alone, so that a lumped card's class is split only by its score.
    fn scored(&mut self, run: &Run, scorer: &Value, items: Vec<Value>, score: Count) -> Paused<Count> {
        let add_one = |offset: Value, item: Value| {
            let mut points =
                self.compute(run, Computation::Call, &mut [scorer.clone(), vec![item].into()], run.loop_at)?;
            if self.can_only_be(std::slice::from_ref(&points), &|points| points.kind() == Kind::List) {
                points = self.compute(run, Computation::Operation(*SUM), &mut [points], run.loop_at)?;
            }
            let points = self.reveal(run, &points)?;
            self.add(run, Add, &offset, &points)
        };
        match items.into_iter().try_fold(score.offset, add_one) {
            Ok(offset) => Ok(Count { offset, ..score }),
            // The program may never score this list, so it cannot be said to fail here.
            Err(Pause::End(_)) => Err(Interruption::ReadsCounters(score.counters).into()),
            Err(pause) => Err(pause),
        }
    }

    /// Puts its sorted items in place of a collected list, if the operation would give the same for any order of them.
    pub fn sort_if_order_is_unread(&self, rule: Rule, arguments: &mut [Value]) {
        let ignores_order = rule.ignores_order(arguments.len())
            || matches!(rule, Rule::Length | Rule::Search(Search::Any | Search::All));
        // A test could tell the order, by failing at one item and not at another.
        let has_test = arguments.iter().any(|argument| argument.footprint().holds_function());
        let list = match arguments {
            [unwanted, _] if rule == Rule::Without => unwanted,
            [.., list] if ignores_order && !has_test => list,
            _ => return,
        };
        // `without` takes the first match for each item in turn, so their order matters if two can match one card.
        let matches_only_its_like = |item: &Value| {
            matches!(item, Value::Int(_)) || matches!(item, Value::Card(word) if !word.card().is_face_up())
        };
        if let Some(items) = self.classes.sorted_items(list)
            && (rule != Rule::Without || items.parts().iter().all(matches_only_its_like))
        {
            *list = items;
        }
    }
}

/// An operation that has been given all its arguments but the list.
fn as_function(id: OperationId, given: &[Value]) -> Value {
    Function::new(Callable::Native(id), 1, given.to_vec(), false).into()
}
