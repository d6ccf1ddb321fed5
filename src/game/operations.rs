//! The operators and operations that can do their work without reading every hidden part of their arguments: `drop` only
//! moves cards, and `contains` stops at the first match. An operation's [`Rule`] says which kind it is. Any other reads
//! all that it is given, which is always right, and only makes more states.

use super::bytecode::Opcode;
use super::hidden::{Hidden, holds_hidden, is_hidden};
use super::interpreter::{Computation, Interpreter};
use super::run::{FAILS, Paused, Run};
use crate::core::cards::Card;
use crate::ops::Like;
use crate::ops::rule::{Part, Rule, Search};
use crate::resolve::tree::Binary;
use crate::solve::OperationCall;
use crate::syntax::ast::Comparison;
use crate::value::number::Arithmetic;
use crate::value::{Kind, List, Value};

impl Interpreter<'_> {
    pub fn run_opcode(&mut self, run: &Run, opcode: Opcode, operands: &mut [Value]) -> Paused<Value> {
        let computation = Computation::Opcode(opcode);
        match (opcode, &mut *operands) {
            (Opcode::Arithmetic(operator @ (Arithmetic::Add | Arithmetic::Subtract)), [left, right]) => {
                return self.add(run, operator, left, right);
            }
            (Opcode::Negate, [number]) if let Some(Hidden::Count { .. }) = Hidden::of(number) => {
                return self.add(run, Arithmetic::Subtract, &Value::Int(0), number);
            }
            (Opcode::Arithmetic(Arithmetic::Remainder), [number, Value::Int(divisor)])
                if let Ok(divisor @ 2..) = u16::try_from(*divisor) =>
            {
                *number = self.with_same_remainder(number, divisor)?;
                return self.compute(run, computation, operands, run.loop_at);
            }
            (Opcode::Binary(Binary::Join), [list, more] | [more, list])
                if let Some(joined) = self.collect(run, list, more)? =>
            {
                return Ok(joined);
            }
            // These only put values into a container, or take them out.
            (Opcode::Closure { .. }, _) => {}
            (Opcode::Binary(Binary::Join), [Value::List(_), Value::List(_)] | [Value::Map(_), Value::Map(_)]) => {}
            (Opcode::Binary(Binary::Field), [Value::Map(_), key]) if !holds_hidden(key) => {}
            (Opcode::Map, parts) => self.reveal_all(run, parts.iter_mut().step_by(2))?,
            // What these give does not depend on what the list or the map holds, as in `deck == []`.
            (Opcode::Compare(Comparison::Equal | Comparison::NotEqual), [Value::List(a), Value::List(b)])
                if a.len() != b.len() => {}
            (
                Opcode::Compare(_),
                [Value::List(_) | Value::Map(_), Value::None] | [Value::None, Value::List(_) | Value::Map(_)],
            ) => {}
            (Opcode::Form(_), parts) => self.reveal_all(run, parts)?,
            _ => return self.compute(run, computation, operands, run.loop_at),
        }
        self.compute_directly(computation, operands, run.loop_at)
    }

    /// Runs an operation that makes no choice, and is given no function that might.
    pub fn operate(&mut self, run: &Run, call: OperationCall, arguments: &mut [Value]) -> Paused<Value> {
        let computation = Computation::Operation(call.id);
        let rule = call.operation().rule;
        if let Some(score) = self.score(run, call, arguments)? {
            return Ok(score);
        }
        self.sort_if_order_is_unread(rule, arguments);
        if rule.ignores_order(arguments.len())
            && let Some(Value::List(list)) = arguments.last_mut().filter(|list| holds_hidden(list))
            && hides_only_whole_items(list)
        {
            *list = self.in_any_order(run, list)?;
        }
        let list = arguments.last().and_then(Value::as_list).cloned();
        match (rule, list) {
            _ if !arguments.iter().any(holds_hidden) => {}
            (Rule::Moves(parts), _) if self.prepare_move(run, parts, arguments)? => {}
            (Rule::Flatten, _) if self.prepare_move(run, &[Part::Lists], arguments)? => {}
            (Rule::Length | Rule::Unchanged, _) if !is_hidden(&arguments[0]) => {}
            (Rule::EachItem { reverses }, Some(list)) if hides_only_whole_items(&list) => {
                let mut changed = self.compute_for_each(run, Computation::OnItem(call.id), &[], &list, call.span)?;
                if reverses {
                    changed.reverse();
                }
                return Ok(changed.into());
            }
            (Rule::Turns, Some(list)) if hides_only_whole_items(&list) => {
                return self.turn(run, call, arguments, &list);
            }
            (Rule::Sum, Some(list)) => {
                return list.iter().try_fold(Value::Int(0), |sum, item| self.add(run, Arithmetic::Add, &sum, &item));
            }
            (Rule::Search(search), Some(list)) if self.can_search(run, [arguments[0].clone()], &list)? => {
                return self.search(run, call, search, &arguments[0], &list);
            }
            (Rule::Counts, Some(list))
                if let Value::List(matches) = &arguments[0]
                    && self.can_search(run, matches.iter(), &list)? =>
            {
                let count = |wanted: Value| self.search(run, call, Search::Count, &wanted, &list);
                return Ok(matches.iter().map(count).collect::<Paused<Vec<_>>>()?.into());
            }
            _ => return self.compute(run, computation, arguments, call.span),
        }
        self.compute_directly(computation, arguments, call.span)
    }

    /// Whether an operation that moves cards can be run with them still hidden. If so, this reveals the arguments that it
    /// does read, such as how many cards to move.
    pub fn prepare_move(&mut self, run: &Run, parts: &[Part], arguments: &mut [Value]) -> Paused<bool> {
        let has_known_shape = |(part, argument): (&Part, &Value)| match part {
            Part::Read | Part::Item => true,
            Part::List => argument.as_list().is_some(),
            Part::Map | Part::Whole => !is_hidden(argument),
            Part::Lists => argument.as_list().is_some_and(|lists| lists.iter().all(|list| !is_hidden(&list))),
        };
        let moves_hidden =
            parts.iter().zip(&*arguments).any(|(part, argument)| *part != Part::Read && holds_hidden(argument));
        if !moves_hidden || !parts.iter().zip(&*arguments).all(has_known_shape) {
            return Ok(false);
        }
        self.reveal_all(
            run,
            parts.iter().zip(arguments).filter(|(part, _)| **part == Part::Read).map(|(_, read)| read),
        )?;
        Ok(true)
    }

    /// Runs an operation that turns some cards over, without reading them. It is first run on a stand-in deck of the
    /// same length, all face down. Wherever that comes out face up, the real card is turned.
    fn turn(&mut self, run: &Run, call: OperationCall, arguments: &[Value], cards: &List) -> Paused<Value> {
        let model = Card::pack().take(1).flat_map(|card| std::iter::repeat_n(card, cards.len())).collect::<Vec<_>>();
        let before = arguments[..arguments.len() - 1].iter().map(|argument| self.reveal(run, argument));
        let mut arguments = before.chain([Ok(model.into())]).collect::<Paused<Vec<_>>>()?;
        let mut turned = self.compute_directly(Computation::Operation(call.id), &mut arguments, call.span)?.parts();
        for (index, card) in turned.iter_mut().enumerate() {
            let turn = Computation::Turn(matches!(card, Value::Card(word) if word.card().is_face_up()));
            *card = self.compute_for_each(run, turn, &[], &cards.slice(index..index + 1), call.span)?.swap_remove(0);
        }
        Ok(turned.into())
    }

    /// Whether a list can be searched for each of some values without reading all of it. It cannot if an item might be
    /// of a kind that makes the search an error, since stopping early would hide that.
    fn can_search(&mut self, run: &Run, sought: impl IntoIterator<Item = Value>, list: &List) -> Paused<bool> {
        for wanted in sought {
            if wanted.footprint().holds_function()
                || !holds_hidden(&list.clone().into())
                || !hides_only_whole_items(list)
            {
                return Ok(false);
            }
            let like = Like::new(self.reveal(run, &wanted)?);
            self.effort.spend(list.len())?;
            if !self
                .can_only_be(&Vec::from_iter(list.iter()), &|item| item.kind() == Kind::None || like.fits(item.kind()))
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Reads the items in turn, and only until the answer is known.
    fn search(&mut self, run: &Run, call: OperationCall, search: Search, wanted: &Value, list: &List) -> Paused<Value> {
        // `all` and `reject` are after the items that do not match.
        let sought = !matches!(search, Search::All | Search::Reject);
        let mut hits = Vec::new();
        for (index, item) in list.iter().enumerate() {
            let matches = self.compute(run, Computation::Matches, &mut [wanted.clone(), item], call.span)?;
            if self.reveal(run, &matches)?.as_truth().ok_or(FAILS)? == sought {
                hits.push(index);
                if !matches!(search, Search::Count | Search::Keep | Search::Reject) {
                    break;
                }
            }
        }
        Ok(match search {
            Search::Count => hits.len().into(),
            Search::Any => (!hits.is_empty()).into(),
            Search::All => hits.is_empty().into(),
            Search::Keep | Search::Reject => list.gather(hits.into_iter()).into(),
            Search::First => hits.first().map(|&index| list.at(index)).into(),
            Search::Position(top) => hits.first().map(|&index| index as i64 + top).into(),
        })
    }
}

/// Whether a list is a plain deck: it has no functions, and each item is either hidden or wholly known.
pub fn hides_only_whole_items(list: &List) -> bool {
    let is_whole = |item: Value| is_hidden(&item) || !holds_hidden(&item);
    // A list with nothing hidden is not walked, since it may be a huge range.
    !list.holds_function() && (!holds_hidden(&list.clone().into()) || list.iter().all(is_whole))
}
