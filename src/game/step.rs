//! Runs instructions, from one state of a game to the next.

use std::rc::Rc;

use smallvec::SmallVec;

use super::code::{Code, Instruction, Operand};
use super::engine::{Action, Engine};
use super::hidden::Hidden;
use super::looking::is_hidden;
use super::operations::has_only_single_cards;
use super::run::{Ending, FAILS, Frame, Pause, Paused, Read, Run};
use super::stop::{Result, Stop};
use crate::chance::choices::{Cursor, Weight};
use crate::chance::{Pick, Site};
use crate::core::markov::ChanceId;
use crate::ops::rule::{Rule, Search};
use crate::resolve::tree::{Pattern, Slot};
use crate::solve::Use;
use crate::source::Span;
use crate::value::{Callable, Function, Kind, Value};

/// A run that has not forked stops after this many rounds, so that a loop with no way out is seen to be one.
const MOST_ROUNDS: usize = 64;

type Arguments = SmallVec<[Value; 4]>;
pub type Visit<'v> = dyn FnMut(&mut Engine<'_>, &mut Run, Ending) -> Result<()> + 'v;

impl Engine<'_> {
    /// Follows each way that a run can go, and tells `visit` how it ends.
    pub fn follow(&mut self, mut run: Run, visit: &mut Visit<'_>) -> Result<()> {
        if stacker::remaining_stack().is_some_and(|bytes| bytes < 4 << 20) {
            return Err(Stop::TooLarge);
        }
        loop {
            let Err(pause) = self.step(&mut run) else { continue };
            match pause {
                Pause::End(ending) => return visit(self, &mut run, ending),
                Pause::Stop(stop) => return Err(stop),
                Pause::Choice(results, site) => return self.follow_each(&run, results, site, visit),
                Pause::Hand { pile, places } => return self.follow_hands(run, pile, &places, visit),
                Pause::Read { pile, place } => {
                    let left = run.piles[pile].left.clone();
                    let total: u32 = left.iter().sum();
                    for (sort, &count) in left.iter().enumerate().filter(|&(_, &count)| count > 0) {
                        let mut fork =
                            if count == total { None } else { Some(self.fork(&run, count.into(), total.into())?) };
                        let reader = fork.as_mut().unwrap_or(&mut run);
                        reader.piles[pile].left[sort] -= 1;
                        reader.reads.push(Read { pile, place, sort });
                        fork.map_or(Ok(()), |fork| self.follow(fork, visit))?;
                    }
                    if !left.contains(&total) {
                        return Ok(());
                    }
                }
            }
        }
    }

    fn fork(&mut self, run: &Run, ways: u64, out_of: u64) -> Result<Run> {
        let chance = self.chances.ratio(ways, out_of);
        self.fork_by(run, chance)
    }

    pub fn fork_by_weight(&mut self, run: &Run, weight: &Weight) -> Result<Run> {
        let chance = match ((&weight.ways).try_into(), (&weight.out_of).try_into()) {
            (Ok(ways), Ok(out_of)) => self.chances.ratio(ways, out_of),
            _ => self.chances.id(weight.into()),
        };
        self.fork_by(run, chance)
    }

    fn fork_by(&mut self, run: &Run, chance: ChanceId) -> Result<Run> {
        self.effort.spend(4 + run.slots.len() / 8 + run.reads.len())?;
        Ok(Run { chance: self.chances.times(run.chance, chance), has_forked: true, ..run.clone() })
    }

    fn follow_each(
        &mut self,
        run: &Run,
        mut results: Box<dyn Cursor>,
        site: Site,
        visit: &mut Visit<'_>,
    ) -> Result<()> {
        loop {
            let mut fork = self.fork_by_weight(run, &results.weight())?;
            let value = results.value();
            self.effort.spend((value.footprint().bytes / 64) as usize)?;
            let picks =
                || results.trail().map_or_else(|| vec![Pick { site, value: value.clone() }], |trail| trail.picks());
            fork.picks = fork.picks.map(|earlier| earlier.then(picks()));
            finish_call(&mut fork, value);
            self.follow(fork, visit)?;
            if !results.advance(&self.effort.budget)? {
                return Ok(());
            }
        }
    }

    /// Does the next instruction, or else leaves the run as it was.
    pub fn step(&mut self, run: &mut Run) -> Paused<()> {
        self.effort.spend(1)?;
        let Frame { code, next, .. } = run.frame();
        let (code, next) = (code.clone(), *next);
        let values = |operands: &[Operand]| {
            let mut values = Arguments::new();
            operands.iter().for_each(|operand| values.push(run.get(operand).clone()));
            values
        };
        match &code.instructions[next] {
            Instruction::Copy { from, to } => run.set(*to, run.get(from).clone()),
            Instruction::Compute { work, from, to } => {
                let value = self.compute(run, *work, &mut values(from))?;
                run.set(*to, value);
            }
            Instruction::Call { callee, arguments, span, to } => {
                let Value::Function(function) = run.get(callee).clone() else { return Err(FAILS) };
                let span = if code.is_prelude { run.loop_at } else { *span };
                let given = values(arguments);
                if let (Callable::Native(id), &[Operand::Slot(slot)]) = (function.callable, &arguments[..])
                    && run.has_forked
                    && id.operation().rule == Rule::FreeCut
                    && (slot == *to || !code.live[next + 1].contains(&slot))
                {
                    self.cut_to_least(run, slot)?;
                }
                return self.call(run, &function, given, span);
            }
            Instruction::TakeApart { from, pattern } => {
                let mut bound = Vec::new();
                self.take_apart(run, pattern, run.get(from).clone(), &mut bound)?;
                bound.into_iter().for_each(|(slot, value)| run.set(slot, value));
            }
            &Instruction::Jump(to) => run.frame().next = to - 1,
            &Instruction::JumpIf { ref condition, is, to } if self.truth(run, condition)? == is => {
                run.frame().next = to - 1
            }
            Instruction::Expect(condition) if !self.truth(run, condition)? => return Err(FAILS),
            Instruction::Given(condition, span) if !self.truth(run, condition)? => {
                return Err(Pause::End(Ending::Dropped(*span)));
            }
            Instruction::JumpIf { .. } | Instruction::Expect(_) | Instruction::Given(..) => {}
            Instruction::Return(result) => return self.leave(run, run.get(result).clone()),
        }
        run.frame().next += 1;
        Ok(())
    }

    fn truth(&self, run: &Run, condition: &Operand) -> Paused<bool> {
        let value = run.get(condition);
        value.as_truth().map_or_else(|| self.known(run, value)?.as_truth().ok_or(FAILS), Ok)
    }

    fn take_apart(&self, run: &Run, pattern: &Pattern, value: Value, bound: &mut Vec<(Slot, Value)>) -> Paused<()> {
        let (patterns, rest) = match pattern {
            Pattern::Bind(slot) => {
                bound.push((*slot, value));
                return Ok(());
            }
            Pattern::Ignore => return Ok(()),
            Pattern::List { items, rest, .. } => (items, *rest),
        };
        let value = if Hidden::of(&value).is_some() { self.known(run, &value)? } else { value };
        let list =
            value.as_list().filter(|list| list.len() + usize::from(rest.is_some()) >= patterns.len()).ok_or(FAILS)?;
        let extra = list.len() + 1 - patterns.len();
        let part = |index: usize| match rest {
            Some(rest) if index == rest => list.slice(rest..rest + extra).into(),
            Some(rest) if index > rest => list.at(index + extra - 1),
            _ => list.at(index),
        };
        if rest.is_none() && extra != 1 {
            return Err(FAILS);
        }
        patterns.iter().enumerate().try_for_each(|(index, pattern)| self.take_apart(run, pattern, part(index), bound))
    }

    fn call(&mut self, run: &mut Run, function: &Rc<Function>, mut arguments: Arguments, span: Span) -> Paused<()> {
        if function.arity != arguments.len() {
            return Err(FAILS);
        }
        let callee = Value::Function(function.clone());
        let may_choose = function.may_choose() || arguments.iter().any(|argument| argument.footprint().may_choose());
        let result = match function.callable {
            Callable::Native(id) => {
                if !function.captured.is_empty() {
                    arguments.insert_many(0, function.captured.iter().cloned());
                }
                let call = Use { id, span };
                let callback = arguments.iter().position(|argument| argument.kind() == Kind::Function);
                let is_loop = call.operation().rule == Rule::Until;
                match callback.filter(|_| may_choose || is_loop || arguments.iter().any(is_hidden)) {
                    Some(_) if let Some(mapped) = self.map_hidden(run, call, &arguments)? => mapped,
                    Some(_) if let Some(stand_in) = self.stand_in(id).filter(|_| fits_stand_in(call, &arguments)) => {
                        return self.enter_stand_in(run, call, stand_in, arguments);
                    }
                    Some(_) if may_choose && !matches!(call.operation().rule, Rule::Moves(_)) => {
                        self.choose(run, call, &mut arguments)?
                    }
                    _ if call.operation().chooses => self.choose(run, call, &mut arguments)?,
                    _ => self.operate(run, call, &mut arguments)?,
                }
            }
            Callable::Script(id) => {
                // A function of one card is tried on each member of its class, whatever it does with it.
                let is_one_card =
                    matches!(&arguments[..], [card] if matches!(Hidden::of(card), Some(Hidden::Alike(_))));
                let is_plain = !is_hidden(&callee) && (is_one_card || !arguments.iter().any(is_hidden));
                if may_choose || !is_plain || id >= self.program.functions.len() {
                    let code = self.code(id);
                    return self.enter(run, code, Some(function), arguments, span);
                }
                arguments.insert(0, callee);
                self.look(run, Action::Call, &mut arguments, span)?
            }
        };
        // A card that is known at once saves putting it into every list that it joins.
        let result = if Hidden::of(&result).is_some() { run.as_read(&result, &self.classes) } else { result };
        finish_call(run, result);
        Ok(())
    }

    /// `map` or `count` with a function that does nothing but answer, which needs no look at each unread card in turn.
    fn map_hidden(&mut self, run: &Run, call: Use, arguments: &[Value]) -> Paused<Option<Value>> {
        let (rule @ (Rule::Map | Rule::Search(Search::Count)), [function @ Value::Function(inner), Value::List(list)]) =
            (call.operation().rule, arguments)
        else {
            return Ok(None);
        };
        if inner.arity != 1 || inner.may_choose() || is_hidden(function) || !has_only_single_cards(list) {
            return Ok(None);
        }
        let mapped = self.look_at_each(run, Action::Call, &arguments[..1], list, call.span)?;
        if rule == Rule::Map {
            return Ok(Some(mapped.into()));
        }
        let mut seen = Vec::new();
        let are_truths = mapped.iter().all(|item| self.has_only(item, &|kind| kind == Kind::Truth, &mut seen));
        are_truths.then(|| self.operate(run, call, &mut [Value::True, mapped.into()])).transpose()
    }

    fn enter_stand_in(&mut self, run: &mut Run, call: Use, stand_in: usize, mut arguments: Arguments) -> Paused<()> {
        // The cards that a loop mixes are kept by class, so that decks which differ only within classes are one.
        let carried = match call.operation().rule {
            Rule::Until | Rule::Repeat => arguments.last_mut(),
            Rule::Fold => arguments.first_mut(),
            _ => None,
        };
        if let Some(deck) = carried
            && let Some(cards) = deck.as_list().filter(|cards| cards.len() > 3)
        {
            *deck = self.blur(run, cards)?;
        }
        let code = self.code(stand_in);
        if call.operation().rule == Rule::Until {
            run.loop_at = call.span;
        }
        self.enter(run, code, None, arguments, call.span)
    }

    pub fn enter(
        &mut self,
        run: &mut Run,
        code: Rc<Code>,
        function: Option<&Rc<Function>>,
        arguments: Arguments,
        span: Span,
    ) -> Paused<()> {
        let mut addend = Value::None;
        if let Some(added) = self.all_that_is_left(run)? {
            let Some(caller) = run.frames.pop() else { return Err(FAILS) };
            run.slots.truncate(caller.base);
            addend = added;
        } else if let Some(caller) = run.frames.last_mut() {
            let (to, _) = call_at(caller);
            caller.next += 1;
            run.set(to, Value::None);
        }
        let base = run.slots.len();
        run.slots.extend(arguments);
        run.slots.resize(base + code.frame_size, Value::None);
        if let Some(function) = function {
            code.capture_slots
                .iter()
                .zip(&function.captured)
                .for_each(|(slot, value)| run.slots[base + slot] = value.clone());
            code.own_slot.into_iter().for_each(|slot| run.slots[base + slot] = Value::Function(function.clone()));
        }
        let is_round = code.calls_itself;
        if is_round && !code.is_prelude {
            run.loop_at = span;
        }
        run.rounds += usize::from(is_round);
        // The step of a `repeat` seldom does much before its choice, where runs meet anyway.
        let may_meet = run.has_forked && !(run.rounds == 1 && run.reads.is_empty() && code.is_repeat);
        run.frames.push(Frame { code, next: 0, base, addend });
        if is_round && (may_meet || run.rounds > MOST_ROUNDS) { Err(Pause::End(Ending::Waits)) } else { Ok(()) }
    }

    fn leave(&mut self, run: &mut Run, result: Value) -> Paused<()> {
        let result = self.with_addend(run, result)?;
        if let [.., caller, callee] = &run.frames[..] {
            let (to, _) = call_at(&Frame { next: caller.next - 1, ..caller.clone() });
            run.slots.truncate(callee.base);
            run.frames.pop();
            run.set(to, result);
            return Ok(());
        }
        let is_count = matches!(Hidden::of(&result), Some(Hidden::Count { .. })) && !self.form.is_proof();
        let outcome = if is_count { result } else { self.known(run, &result)? };
        let is_wrong = match outcome.as_truth() {
            _ if !self.form.is_proof() => outcome.footprint().holds_function(),
            truth => truth.is_none_or(|holds| !holds && !run.has_decided),
        };
        Err(if is_wrong { FAILS } else { Pause::End(Ending::Gives(outcome)) })
    }
}

/// For a frame that has come to a call: the slot for its result, and the instructions after it.
pub fn call_at(frame: &Frame) -> (Slot, &[Instruction]) {
    match &frame.code.instructions[frame.next..] {
        [Instruction::Call { to, .. }, later @ ..] => (*to, later),
        _ => unreachable!("a frame waits only at a call"),
    }
}

pub fn finish_call(run: &mut Run, result: Value) {
    let (to, _) = call_at(run.frame());
    run.set(to, result);
    run.frame().next += 1;
}

/// Whether the arguments are of the kinds that the operation checks for before it starts.
fn fits_stand_in(call: Use, arguments: &[Value]) -> bool {
    let takes =
        |count: usize, function: &Value| matches!(function, Value::Function(function) if function.arity == count);
    let is_list = |list: &Value| list.as_list().is_some();
    match (call.operation().rule, arguments) {
        (Rule::Until, [test, step, _]) => takes(1, test) && takes(1, step),
        (Rule::Repeat, [rounds, step, _]) => rounds.as_count().is_some() && takes(1, step),
        (Rule::Fold, [_, function, list]) => takes(2, function) && is_list(list),
        (_, [.., function, list]) => takes(1, function) && is_list(list),
        _ => false,
    }
}
