//! Computes with values that may have hidden parts, and reveals no more of them than it must.
//!
//! A lumped card need not be revealed at all: `rank card` is worked out for each member of its class, and the result is
//! lumped in turn. A class is split only when the program needs one definite value, as `if` does, and the members
//! disagree.

use std::rc::Rc;

use dashu_base::Gcd;

use super::bytecode::Opcode;
use super::hidden::{
    Count, CountStyle, CounterSet, Hidden, PileId, Refinement, ValueTable, holds_hidden, replace_hidden,
};
use super::interpreter::{Computation, Interpreter, Interruption};
use super::run::{FAILS, Pause, Paused, Run, RunEnd};
use crate::chance::Form;
use crate::error::{Code, Error};
use crate::flow::{Exit, Flow, unboxed};
use crate::ops::{Like, operators};
use crate::resolve::tree::Binary;
use crate::solve::{OperationCall, run_compiled};
use crate::source::Span;
use crate::value::number::Arithmetic;
use crate::value::{Callable, Entries, Function, List, Map, Same, Value};

/// The pause that has a table's class split. There is a key for each member, and those with equal keys stay together.
fn split_by(table: &ValueTable, keys: &[Same]) -> Pause {
    let refine = |class| Interruption::Refine(Refinement { class, keys: keys.to_vec() }.into());
    table.class.map_or(Interruption::TooLarge, refine).into()
}

fn needs_negating(count: &Count) -> Interruption {
    Interruption::NeedsStyle(count.counters, CountStyle { step: 1, is_negated: true })
}

/// Nobody sees this error, since the ordinary evaluator replays the case and makes its own.
fn wrong_kind() -> Error {
    Code::WrongKind.error("the replay tells what is wrong")
}

impl Interpreter<'_> {
    /// Does a computation just as the ordinary evaluator would. It must not need to look at anything hidden.
    pub fn evaluate(&mut self, computation: Computation, arguments: &mut [Value], span: Span) -> Flow<Value> {
        let budget = &self.effort.budget;
        match (computation, arguments) {
            (Computation::Opcode(opcode), operands) => self.evaluate_opcode(opcode, operands),
            (Computation::Operation(id), arguments) => {
                OperationCall { id, span }.run(self.evaluator, budget, arguments)
            }
            (Computation::OnItem(id), [item]) => {
                let changed =
                    OperationCall { id, span }.run(self.evaluator, budget, &mut [vec![item.clone()].into()])?;
                Ok(changed.as_list().map(|list| list.at(0)).into())
            }
            (Computation::Call, [Value::Function(function), given @ ..]) if function.arity == given.len() => {
                let Callable::Native(id) = function.callable else {
                    return run_compiled(self.evaluator, function, given);
                };
                OperationCall { id, span }.run(self.evaluator, budget, &mut [&function.captured, &*given].concat())
            }
            (Computation::Matches, [wanted, item]) => Ok(Like::new(wanted.clone()).matches(item).into()),
            (Computation::Turn(turns), [Value::Card(word)]) => {
                Ok(if turns { word.card().turned() } else { word.card() }.into())
            }
            _ => Err(wrong_kind().into()),
        }
    }

    fn evaluate_opcode(&mut self, opcode: Opcode, operands: &mut [Value]) -> Flow<Value> {
        let budget = &self.effort.budget;
        Ok(match (opcode, operands) {
            (Opcode::Negate, [number]) => operators::negate(number)?,
            (Opcode::Not, [truth]) => (!truth.as_truth().ok_or_else(wrong_kind)?).into(),
            (Opcode::Arithmetic(operator), [left, right]) => operators::arithmetic(operator, left, right)?,
            (Opcode::Compare(comparison), [left, right]) => operators::compare(comparison, left, right)?.into(),
            (Opcode::Binary(Binary::Range), [first, last]) => operators::range(first, last, budget)?,
            (Opcode::Binary(Binary::Field), [map, key]) => operators::field(map, key)?,
            (Opcode::Binary(Binary::Join), [left, right]) => {
                operators::join(std::mem::take(left), std::mem::take(right), budget)?
            }
            (Opcode::Closure { code, arity, chooses }, captured) => {
                Value::from(Function::new(Callable::Script(code), arity, captured.to_vec(), chooses))
                    .admitted(budget)?
            }
            (Opcode::Map, parts) => {
                let entries: Entries = parts.chunks(2).map(|entry| (entry[0].clone(), entry[1].clone())).collect();
                entries.keys().try_for_each(Map::check_key)?;
                let repeats_a_key = 2 * entries.len() < parts.len();
                if repeats_a_key {
                    return Err(wrong_kind().into());
                }
                Value::from(Map::from(entries)).admitted(budget)?
            }
            (Opcode::Text, pieces) => {
                let mut text = String::new();
                pieces.iter().try_for_each(|piece| piece.append_to(&mut text, budget))?;
                text.into()
            }
            (Opcode::Form(form), [.., body]) if form != Form::Simulate => self.evaluator.run_form(form, body)?,
            _ => return Err(wrong_kind().into()),
        })
    }

    /// As [`Interpreter::evaluate`], but it counts the work, and an error or a false `given` ends the run.
    pub fn compute_directly(&mut self, computation: Computation, arguments: &mut [Value], span: Span) -> Paused<Value> {
        let size = arguments.iter().map(|argument| argument.footprint().bytes / 256).sum::<u64>();
        let before = self.evaluator.calls_made();
        let result = unboxed(self.evaluate(computation, arguments, span));
        let calls = self.evaluator.calls_made().wrapping_sub(before);
        self.effort.spend(calls.saturating_mul(4).saturating_add(size.min(1 << 20) as usize + 1))?;
        match result {
            Err(Exit::Break | Exit::Return | Exit::TailCall) => unreachable!("a jump does not leave its function"),
            Ok(value) => Ok(value),
            Err(Exit::Failed(_)) => Err(self.effort.poll().map_or_else(Pause::Interrupted, |()| FAILS)),
            Err(Exit::Dropped) => Err(Pause::End(RunEnd::Dropped(span))),
            Err(Exit::Paused | Exit::Restart(_)) => Err(Interruption::TooLarge.into()),
        }
    }

    /// The value with nothing hidden in it. If the run does not know that much, it pauses for what it lacks: a card to
    /// be read, a class to be split, or a counter to be given up.
    pub fn reveal(&self, run: &Run, value: &Value) -> Paused<Value> {
        if !holds_hidden(value) {
            return Ok(value.clone());
        }
        let value = run.up_to_date(value, &self.classes);
        match self.lumped_in(std::slice::from_ref(&value))?.first() {
            Some(table) => Err(split_by(table, &table.values)),
            None => Ok(value),
        }
    }

    pub fn reveal_all<'v>(&self, run: &Run, values: impl IntoIterator<Item = &'v mut Value>) -> Paused<()> {
        let mut hidden = values.into_iter().filter(|value| holds_hidden(value));
        hidden.try_for_each(|value| self.reveal(run, value).map(|known| *value = known))
    }

    /// The table of each lumped card in some values. It pauses if they have any other hidden part.
    fn lumped_in(&self, values: &[Value]) -> Paused<Vec<Rc<ValueTable>>> {
        let table = |hidden: Hidden| match hidden {
            Hidden::Lumped(table) => Ok(self.classes.table(table).clone()),
            Hidden::Unread { pile, place, .. } => Err(Pause::Read { pile, place }),
            Hidden::Count { counters, .. } | Hidden::Collected { counters, .. } => {
                Err(Interruption::ReadsCounters(counters).into())
            }
            Hidden::Spent { deck_length } => Err(Interruption::ReadsSpentCard { deck_length }.into()),
        };
        Hidden::all_in(values).into_iter().map(table).collect()
    }

    /// Does a computation that may read every part of its arguments, so it pauses for any unread card in them.
    ///
    /// If they hold one lumped card, the computation is done for each member of its class, and the result is lumped.
    /// With two, it would have to be done for every pair, without knowing whether the two are the same card. So then
    /// the class of the first is split instead.
    pub fn compute(
        &mut self,
        run: &Run,
        computation: Computation,
        arguments: &mut [Value],
        span: Span,
    ) -> Paused<Value> {
        if !arguments.iter().any(holds_hidden) {
            return self.compute_directly(computation, arguments, span);
        }
        // To fill in a hidden card, the list or map that holds it must be built anew, so the cost goes by its size.
        let mut items = 0;
        for argument in arguments.iter_mut().filter(|argument| holds_hidden(argument)) {
            items += (argument.footprint().bytes / 16) as usize;
            *argument = run.up_to_date(argument, &self.classes);
        }
        self.effort.spend(2 * items)?;
        let table = match &self.lumped_in(arguments)?[..] {
            [] => return self.compute_directly(computation, arguments, span),
            [only] => only.clone(),
            [first, ..] => return Err(split_by(first, &first.values)),
        };
        let key = (computation, arguments.iter().cloned().map(Same).collect());
        if let Some(result) = self.memo.get(&key) {
            return Ok(result.clone());
        }
        self.effort.spend(items.saturating_mul(2 * table.values.len()))?;
        let mut results = Vec::new();
        for Same(member) in &table.values {
            let mut arguments: Vec<_> =
                arguments.iter().map(|argument| replace_hidden(argument, &mut |_| member.clone())).collect();
            results.push(match self.compute_directly(computation, &mut arguments, span) {
                Ok(result) if result.footprint().holds_function() => return Err(split_by(&table, &table.values)),
                Err(Pause::Interrupted(interruption)) => return Err(interruption.into()),
                result => result,
            });
        }
        // Members can stay together only if they all give a value, or all fail, or are all dropped.
        let ending = |result: &Paused<Value>| match result {
            Ok(_) => Same(Value::None),
            Err(pause) => Same(matches!(pause, Pause::End(RunEnd::Fails)).into()),
        };
        let endings: Vec<_> = results.iter().map(ending).collect();
        if endings.iter().any(|ending| *ending != endings[0]) {
            return Err(split_by(&table, &endings));
        }
        let result = self.classes.one_of(table.class, results.into_iter().collect::<Paused<_>>()?);
        self.memoise(key, &result, table.values.len())?;
        Ok(result)
    }

    fn memoise(&mut self, key: (Computation, Vec<Same>), result: &Value, table_size: usize) -> Paused<()> {
        self.effort.hold(128 + 16 * table_size as u64)?;
        self.memo.insert(key, result.clone());
        if self.classes.is_nearly_full() { Err(Interruption::TooLarge.into()) } else { Ok(()) }
    }

    /// Does a computation for each item of a list, with that item after the `given` arguments. An unread card stays
    /// unread: it is the same place of the same pile, with a new table that has the result for each type of card.
    pub fn compute_for_each(
        &mut self,
        run: &Run,
        computation: Computation,
        given: &[Value],
        list: &List,
        span: Span,
    ) -> Paused<Vec<Value>> {
        let with = |item: &Value| [given, std::slice::from_ref(item)].concat();
        let mut results = Vec::with_capacity(list.len());
        for item in list.iter() {
            let item = run.up_to_date(&item, &self.classes);
            let Some(Hidden::Unread { pile, place, table }) = Hidden::of(&item) else {
                results.push(self.compute(run, computation, &mut with(&item), span)?);
                continue;
            };
            // The new table does not depend on the place, so it is memoised for the first place of the first pile.
            let anywhere = |table| Value::from(Hidden::Unread { pile: PileId::new(0), place: 0, table });
            let key = (computation, with(&anywhere(table)).into_iter().map(Same).collect());
            let table = match self.memo.get(&key).and_then(Hidden::of) {
                Some(Hidden::Unread { table, .. }) => table,
                _ => {
                    let cards = self.classes.table(table).clone();
                    let changed =
                        cards.values.iter().map(|Same(card)| self.compute(run, computation, &mut with(card), span));
                    let changed = match changed.collect::<Paused<Vec<_>>>() {
                        // It fails, or is dropped, for some type of card. But that may not be the type that lies here,
                        // so the card has to be read.
                        Err(Pause::End(_)) => return Err(Pause::Read { pile, place }),
                        changed => changed?,
                    };
                    let table = self.classes.add_table(None, changed);
                    self.memoise(key, &anywhere(table), cards.values.len())?;
                    table
                }
            };
            results.push(Hidden::Unread { pile, place, table }.into());
        }
        Ok(results)
    }

    /// Adds or subtracts, without reading any counter.
    pub fn add(&mut self, run: &Run, operator: Arithmetic, left: &Value, right: &Value) -> Paused<Value> {
        let [left, mut right] = [left, right].map(|side| self.classes.split_count(side));
        let computation = Computation::Opcode(Opcode::Arithmetic(operator));
        let counters = left.counters.union(right.counters);
        if counters.is_empty() {
            return self.compute(run, computation, &mut [left.offset, right.offset], run.loop_at);
        }
        right.style.is_negated ^= operator == Arithmetic::Subtract;
        // A count has each of its counters just once, and either adds them all or takes them all away.
        let style = match [&left, &right] {
            _ if left.counters.overlaps(right.counters) => {
                return Err(Interruption::ReadsCounters(left.counters.intersection(right.counters)).into());
            }
            _ if right.style.is_negated && right.counters.overlaps(CounterSet::PENDING_RESULT) => {
                return Err(Interruption::ReadsCounters(right.counters).into());
            }
            [known, count] | [count, known] if known.counters.is_empty() => count.style,
            [added, taken] | [taken, added] if taken.style.is_negated && !added.style.is_negated => {
                return Err(needs_negating(taken).into());
            }
            _ => CountStyle { step: left.style.step.gcd(right.style.step), ..left.style },
        };
        // The offset of the pending result in `tail_calls.rs` is `none` until something is added to it, and counts as 0 here.
        let offset = |side: Count| match side.offset {
            Value::None if !side.counters.is_empty() => Ok(Value::Int(0)),
            offset => self.reveal(run, &offset),
        };
        let offset = match [offset(left)?, offset(right)?] {
            [Value::Int(a), Value::Int(b)] if let Some(small) = operator.small(a, b) => Value::Int(small),
            mut sides => self.compute_directly(computation, &mut sides, run.loop_at)?,
        };
        Ok(self.classes.count(Count { counters, style, offset }))
    }

    /// A number with the same remainder as this one. For a count, that is its offset, so long as its counters are multiples of
    /// the divisor. If they are not, exploration starts again, to make them so.
    pub fn with_same_remainder(&self, number: &Value, divisor: u16) -> Paused<Value> {
        let Count { counters, style, offset } = self.classes.split_count(number);
        if counters.is_empty() || style.step.is_multiple_of(divisor) {
            Ok(offset)
        } else if counters.overlaps(CounterSet::PENDING_RESULT) {
            Ok(number.clone())
        } else {
            Err(Interruption::NeedsStyle(counters, CountStyle { step: divisor, is_negated: false }).into())
        }
    }

    /// Puts a count that ends the game in the plain style. Its whole value then goes into the last state's counter, which is
    /// where `rewards.rs` looks for it. A negated count cannot be put so until its counters have changed their style.
    pub fn as_outcome(&mut self, count: &Value) -> Paused<Value> {
        match self.classes.split_count(count) {
            count if count.style.is_negated => Err(needs_negating(&count).into()),
            Count { counters, offset, .. } => Ok(self.classes.count(Count::plain(counters, offset))),
        }
    }

    /// Whether each of some values is sure to pass a test. A hidden card is if all that it may be passes. What has been left
    /// out of the state could be anything, so for that the answer is `false`.
    pub fn can_only_be(&self, values: &[Value], is_wanted: &dyn Fn(&Value) -> bool) -> bool {
        let mut waiting: Vec<&Value> = values.iter().collect();
        let mut tested = Vec::new();
        while let Some(value) = waiting.pop() {
            match Hidden::of(value) {
                None if is_wanted(value) => {}
                None | Some(Hidden::Count { .. } | Hidden::Collected { .. } | Hidden::Spent { .. }) => return false,
                Some(Hidden::Lumped(table) | Hidden::Unread { table, .. }) if tested.contains(&table) => {}
                Some(Hidden::Lumped(table) | Hidden::Unread { table, .. }) => {
                    tested.push(table);
                    waiting.extend(self.classes.table(table).values.iter().map(|value| &value.0));
                }
            }
        }
        true
    }
}
