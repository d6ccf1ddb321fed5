//! Doing something to values that may have hidden parts, and looking at no more of them than it takes.

use std::rc::Rc;

use super::code::Work;
use super::engine::{Action, Engine};
use super::hidden::{Hidden, MOST_TABLES, Split, Table, TableId, replace_hidden};
use super::run::{Ending, FAILS, Pause, Paused, Run};
use super::stop::Stop;
use crate::chance::Form;
use crate::error::Code;
use crate::flow::{Exit, Flow, unboxed};
use crate::ops::{Like, operators};
use crate::resolve::tree::Binary;
use crate::solve::{Use, run_compiled};
use crate::source::Span;
use crate::value::number::Arithmetic;
use crate::value::{Callable, Entries, Function, List, Map, Same, Value};

pub fn is_hidden(value: &Value) -> bool {
    value.footprint().holds_hidden()
}

fn split_by(table: &Table, by: Vec<Same>) -> Pause {
    table.class.map_or(Stop::TooLarge, |class| Stop::TellsApart(Split { class, by }.into())).into()
}

impl Engine<'_> {
    /// Does an action to known values.
    pub fn act(&mut self, action: Action, arguments: &mut [Value], span: Span) -> Flow<Value> {
        let budget = &self.effort.budget;
        let wrong = || Code::WrongKind.error("the replay tells what is wrong");
        Ok(match (action, &mut *arguments) {
            (Action::Operation(id), _) => return Use { id, span }.run(self.evaluator, budget, arguments),
            (Action::OnItem(id), [item]) => {
                let changed = Use { id, span }.run(self.evaluator, budget, &mut [vec![item.clone()].into()])?;
                changed.as_list().map(|list| list.at(0)).into()
            }
            (Action::Call, [Value::Function(function), given @ ..]) if function.arity == given.len() => match function
                .callable
            {
                Callable::Native(id) => {
                    return Use { id, span }.run(self.evaluator, budget, &mut [&function.captured, &*given].concat());
                }
                Callable::Script(_) => return run_compiled(self.evaluator, function, given),
            },
            (Action::Matches, [wanted, item]) => Like::new(wanted.clone()).matches(item).into(),
            (Action::Turn(turns), [Value::Card(word)]) => if turns { word.card().turned() } else { word.card() }.into(),
            (Action::Work(work), _) => match (work, arguments) {
                (Work::Negate, [number]) => operators::negate(number)?,
                (Work::Not, [truth]) => (!truth.as_truth().ok_or_else(wrong)?).into(),
                (Work::Arithmetic(operator), [left, right]) => operators::arithmetic(operator, left, right)?,
                (Work::Compare(comparison), [left, right]) => operators::compare(comparison, left, right)?.into(),
                (Work::Binary(Binary::Range), [first, last]) => operators::range(first, last, budget)?,
                (Work::Binary(Binary::Field), [map, key]) => operators::field(map, key)?,
                (Work::Binary(Binary::Join), [left, right]) => {
                    operators::join(std::mem::take(left), std::mem::take(right), budget)?
                }
                (Work::List, items) => Value::from(items.to_vec()).admitted(budget)?,
                (Work::Closure { code, arity, chooses }, captured) => {
                    Value::from(Function::new(Callable::Script(code), arity, captured.to_vec(), chooses))
                        .admitted(budget)?
                }
                (Work::Map, parts) => {
                    let entries: Entries = parts.chunks(2).map(|entry| (entry[0].clone(), entry[1].clone())).collect();
                    entries.keys().try_for_each(Map::check_key)?;
                    (2 * entries.len() == parts.len())
                        .then(|| Value::from(Map::from(entries)))
                        .ok_or_else(wrong)?
                        .admitted(budget)?
                }
                (Work::Text, pieces) => {
                    let mut text = String::new();
                    pieces.iter().try_for_each(|piece| piece.append_to(&mut text, budget))?;
                    text.into()
                }
                (Work::Form(form), [body]) if form != Form::Simulate => return self.evaluator.run_form(form, body),
                _ => return Err(wrong().into()),
            },
            _ => return Err(wrong().into()),
        })
    }

    /// As [`Engine::act`], for an action that makes no choice.
    pub fn act_plainly(&mut self, action: Action, arguments: &mut [Value], span: Span) -> Paused<Value> {
        let size = arguments.iter().map(|argument| argument.footprint().bytes / 128).sum::<u64>();
        let before = self.evaluator.calls_made();
        let result = unboxed(self.act(action, arguments, span));
        let calls = self.evaluator.calls_made().wrapping_sub(before);
        self.effort.spend(calls.saturating_mul(12).saturating_add(size.min(1 << 20) as usize + 2))?;
        match result {
            Ok(value) => Ok(value),
            Err(Exit::Failed(_)) => Err(self.effort.poll().map_or_else(Pause::Stop, |()| FAILS)),
            Err(Exit::Dropped) => Err(Pause::End(Ending::Dropped(span))),
            Err(Exit::Paused | Exit::Restart(_)) => Err(Stop::TooLarge.into()),
        }
    }

    /// The value with nothing hidden in it, if the game already knows that much.
    pub fn known(&self, run: &Run, value: &Value) -> Paused<Value> {
        let value = run.as_read(value, &self.classes);
        match self.cards_in(std::slice::from_ref(&value))?.first() {
            Some(table) => Err(split_by(table, table.values.to_vec())),
            None => Ok(value),
        }
    }

    /// The tables of the cards that are known by class. Any other hidden part must be looked at first.
    fn cards_in(&self, values: &[Value]) -> Paused<Vec<Rc<Table>>> {
        let mut found = Vec::new();
        values.iter().for_each(|value| Hidden::all_in(value, &mut found));
        let table = |hidden: Hidden| match hidden {
            Hidden::Alike(table) => Ok(self.classes.table(table).clone()),
            Hidden::Unread { pile, place, .. } => Err(Pause::Read { pile, place }),
            Hidden::Count { counters, .. } => Err(Stop::ReadsCounters(counters).into()),
        };
        found.into_iter().map(table).collect()
    }

    /// Does an action that reads all its arguments. If they hold one card that is known by class, it is tried on each
    /// member, and the result is again known by class.
    pub fn look(&mut self, run: &Run, action: Action, arguments: &mut [Value], span: Span) -> Paused<Value> {
        // To put a card into a list or a map is to build that anew.
        let mut items = 0;
        for argument in arguments.iter_mut().filter(|argument| is_hidden(argument)) {
            items += (argument.footprint().bytes / 16) as usize;
            *argument = run.as_read(argument, &self.classes);
        }
        self.effort.spend(2 * items)?;
        let table = match &self.cards_in(arguments)?[..] {
            [] => return self.act_plainly(action, arguments, span),
            [only] => only.clone(),
            [first, ..] => return Err(split_by(first, first.values.to_vec())),
        };
        let key = (action, arguments.iter().cloned().map(Same).collect());
        if let Some(result) = self.results.get(&key) {
            return Ok(result.clone());
        }
        self.effort.spend(items.saturating_mul(2 * table.values.len()))?;
        let mut results = Vec::new();
        for Same(member) in &table.values {
            let mut arguments: Vec<_> =
                arguments.iter().map(|argument| replace_hidden(argument, &mut |_| member.clone())).collect();
            results.push(match self.act_plainly(action, &mut arguments, span) {
                Ok(result) if result.footprint().holds_function() => {
                    return Err(split_by(&table, table.values.to_vec()));
                }
                Err(Pause::Stop(stop)) => return Err(stop.into()),
                result => result,
            });
        }
        let ending = |result: &Paused<Value>| {
            Same(Value::from(result.as_ref().err().map(|pause| matches!(pause, Pause::End(Ending::Fails)))))
        };
        let endings: Vec<_> = results.iter().map(ending).collect();
        if endings.iter().any(|ending| *ending != endings[0]) {
            return Err(split_by(&table, endings));
        }
        let result = self.classes.one_of(table.class.unwrap_or_default(), results.into_iter().collect::<Paused<_>>()?);
        self.remember(key, &result, table.values.len())?;
        Ok(result)
    }

    fn remember(&mut self, key: (Action, Vec<Same>), result: &Value, size: usize) -> Paused<()> {
        self.effort.hold(128 + 16 * size as u64)?;
        self.results.insert(key, result.clone());
        if self.classes.table_count() < MOST_TABLES / 2 { Ok(()) } else { Err(Stop::TooLarge.into()) }
    }

    /// Does an action with one more argument to each item, and leaves unread cards unread.
    pub fn look_at_each(
        &mut self,
        run: &Run,
        action: Action,
        given: &[Value],
        list: &List,
        span: Span,
    ) -> Paused<Vec<Value>> {
        let look = |engine: &mut Self, item: &Value| {
            engine.look(run, action, &mut [given, std::slice::from_ref(item)].concat(), span)
        };
        let mut results = Vec::with_capacity(list.len());
        for item in list.iter().map(|item| run.as_read(&item, &self.classes)).collect::<Vec<_>>() {
            let Some(Hidden::Unread { pile, place, table }) = Hidden::of(&item) else {
                results.push(look(self, &item)?);
                continue;
            };
            let key = (
                action,
                given.iter().cloned().chain([Hidden::Unread { pile: 0, place: 0, table }.into()]).map(Same).collect(),
            );
            if !self.results.contains_key(&key) {
                let sorts = self.classes.table(table).clone();
                let changed = match sorts.values.iter().map(|Same(sort)| look(self, sort)).collect::<Paused<Vec<_>>>() {
                    // The sort that fails may not be the one that lies here.
                    Err(Pause::End(_)) => return Err(Pause::Read { pile, place }),
                    changed => changed?,
                };
                let changed = self.classes.add_table(None, changed);
                self.remember(key.clone(), &Value::Int(changed.into()), sorts.values.len())?;
            }
            let table = self.results[&key].as_count().unwrap_or_default() as TableId;
            results.push(Hidden::Unread { pile, place, table }.into());
        }
        Ok(results)
    }

    /// A number as some counters and what is added to them.
    pub fn counted(&self, number: &Value) -> (u16, Value) {
        match Hidden::of(number) {
            Some(Hidden::Count { counters, offset }) => (counters, self.classes.table(offset).values[0].0.clone()),
            _ => (0, number.clone()),
        }
    }

    pub fn count(&mut self, counters: u16, offset: Value) -> Value {
        if counters == 0 {
            offset
        } else {
            Hidden::Count { counters, offset: self.classes.add_table(None, [offset]) }.into()
        }
    }

    /// Adds or subtracts, which a counter can take part in without being read.
    pub fn add(&mut self, run: &Run, operator: Arithmetic, left: &Value, right: &Value) -> Paused<Value> {
        let [(ours, left), (theirs, right)] = [left, right].map(|side| self.counted(side));
        let action = Action::Work(Work::Arithmetic(operator));
        let lost = if operator == Arithmetic::Add { ours & theirs } else { theirs };
        if ours | theirs == 0 {
            return self.look(run, action, &mut [left, right], run.loop_at);
        } else if lost != 0 {
            return Err(Stop::ReadsCounters(lost).into());
        }
        let offset = |counters: u16, side: Value| {
            if counters != 0 && side == Value::None { Ok(Value::Int(0)) } else { self.known(run, &side) }
        };
        let offset = match [offset(ours, left)?, offset(theirs, right)?] {
            [Value::Int(a), Value::Int(b)] if let Some(small) = operator.small(a, b) => Value::Int(small),
            mut sides => self.act_plainly(action, &mut sides, run.loop_at)?,
        };
        Ok(self.count(ours | theirs, offset))
    }
}
