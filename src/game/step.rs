//! The interpreter's loop: runs instructions, and forks the run wherever chance has a say.

use super::bytecode::{Instruction, Opcode, SlotOrConstant};
use super::calls::CallArguments;
use super::hidden::{CardType, PileId, holds_hidden, is_hidden};
use super::interpreter::{Computation, Interpreter, Interruption, Result};
use super::run::{CallFrame, FAILS, OnEnd, Pause, Paused, ReadCard, Run, RunEnd};
use crate::chance::choices::{Cursor, Weight};
use crate::chance::{Pick, Site};
use crate::core::markov::ChanceId;
use crate::limits::stack;
use crate::ops::rule::Rule;
use crate::resolve::tree::{Binary, Pattern, Slot};
use crate::resolve::{Portion, portions};
use crate::syntax::ast::Comparison;
use crate::value::{Callable, Value};

/// Each fork is followed by a recursive call, so the engine gives up when less of Rust's stack than this is left.
const STACK_RESERVE: usize = 4 << 20;

impl Interpreter<'_> {
    /// Follows each way that a run can go, depth first, and tells `on_end` how it ends.
    pub fn follow(&mut self, run: &mut Run, on_end: &mut OnEnd<'_>) -> Result<()> {
        stack::with_room(STACK_RESERVE, || self.follow_with_room(run, on_end)).unwrap_or(Err(Interruption::TooLarge))
    }

    fn follow_with_room(&mut self, run: &mut Run, on_end: &mut OnEnd<'_>) -> Result<()> {
        loop {
            self.do_simple_steps(run);
            let Err(pause) = self.step(run) else { continue };
            match pause {
                Pause::End(end) => return on_end(self, run, end),
                Pause::Interrupted(interruption) => return Err(interruption),
                Pause::Hand { .. } | Pause::Read { .. } if run.is_overdue => {
                    return on_end(self, run, RunEnd::Checkpoint);
                }
                Pause::Choice(results, site) => return self.follow_results(run, results, site, on_end),
                Pause::Summary(summary, ending) => return self.follow_summary(run, &summary, ending, on_end),
                Pause::Hand { pile, places } => return self.follow_hands(run, pile, &places, on_end),
                Pause::Read { pile, place } => {
                    let left = &run.pile(pile).left;
                    let total: u32 = left.iter().sum();
                    // With only one type of card left, reading it is no fork.
                    if let Some(only) = left.iter().position(|&count| count == total) {
                        read_card(run, pile, place, CardType::new(only));
                        continue;
                    }
                    for (index, count) in left.clone().into_iter().enumerate().filter(|&(_, count)| count > 0) {
                        let chance = self.chances.ratio(count.into(), total.into());
                        self.follow_fork(run, chance, on_end, |fork| {
                            read_card(fork, pile, place, CardType::new(index))
                        })?;
                    }
                    return Ok(());
                }
            }
        }
    }

    /// Follows a copy of the run, which has this chance, once `change` has sent it its own way.
    pub fn follow_fork(
        &mut self,
        run: &mut Run,
        chance: ChanceId,
        on_end: &mut OnEnd<'_>,
        change: impl FnOnce(&mut Run),
    ) -> Result<()> {
        self.effort.spend(3 + run.slots.len() / 8 + run.reads.len())?;
        let mut fork = run.spare.take().unwrap_or_default();
        fork.copy_from(run);
        (fork.chance, fork.has_forked) = (self.chances.times(run.chance, chance), true);
        change(&mut fork);
        self.follow(&mut fork, on_end)?;
        run.spare = Some(fork);
        Ok(())
    }

    pub fn chance_of(&mut self, weight: &Weight) -> ChanceId {
        match ((&weight.ways).try_into(), (&weight.out_of).try_into()) {
            (Ok(ways), Ok(out_of)) => self.chances.ratio(ways, out_of),
            _ => self.chances.intern(weight.into()),
        }
    }

    /// Follows each result of a choice.
    fn follow_results(
        &mut self,
        run: &mut Run,
        mut results: Box<dyn Cursor>,
        site: Site,
        on_end: &mut OnEnd<'_>,
    ) -> Result<()> {
        let effort = self.effort.clone();
        let uniform = results.is_uniform().then(|| self.chance_of(&results.weight()));
        results.for_each(&effort.budget, |result| {
            let chance = uniform.unwrap_or_else(|| self.chance_of(&result.weight()));
            let value = result.value();
            self.effort.spend((value.footprint().bytes / 64) as usize)?;
            self.follow_fork(run, chance, on_end, |fork| {
                fork.record_picks(|| {
                    result.trail().map_or_else(|| vec![Pick { site, value: value.clone() }], |trail| trail.picks())
                });
                fork.finish_call(value);
            })
        })
    }

    /// Does instructions for as long as they only copy, jump, look up a part, or work on small whole numbers and names.
    /// Those are most of what a game does, and they cannot pause, so this loop can keep hold of the frame.
    pub fn do_simple_steps(&mut self, run: &mut Run) {
        let Some(CallFrame { code, next, base, .. }) = run.frames.last_mut() else { return };
        let slots = &mut run.slots[*base..];
        loop {
            match &code.instructions[*next] {
                Instruction::Copy { from, to } => {
                    let value = from.among(slots).clone();
                    slots[*to].set(value);
                }
                Instruction::Compute { opcode, from, to }
                    if let [left, right] = &from[..]
                        && let Some(value) = self.compute_simply(opcode, left.among(slots), right.among(slots)) =>
                {
                    slots[*to].set(value)
                }
                Instruction::Call { gets_part: true, arguments, to, .. }
                    if let Some(part) = known_part(arguments[0].among(slots), arguments[1].among(slots)) =>
                {
                    slots[*to].set(part)
                }
                Instruction::Destructure { pattern: Pattern::Ignore, .. } => {}
                Instruction::JumpIf { condition, is, to } if let Some(truth) = condition.among(slots).as_truth() => {
                    *next = if truth == *is { *to } else { *next + 1 };
                    continue;
                }
                Instruction::Jump(to) => {
                    *next = *to;
                    continue;
                }
                _ => return,
            }
            *next += 1;
        }
    }

    #[inline]
    fn compute_simply(&mut self, opcode: &Opcode, left: &Value, right: &Value) -> Option<Value> {
        match (opcode, left, right) {
            (Opcode::Arithmetic(operator), &Value::Int(a), &Value::Int(b)) => operator.small(a, b).map(Value::Int),
            (Opcode::Compare(comparison), Value::Int(a), Value::Int(b)) => {
                self.greatest_compared = self.greatest_compared.max(a.unsigned_abs().max(b.unsigned_abs()));
                Some(comparison.holds(a.cmp(b)).into())
            }
            (Opcode::Compare(Comparison::Equal), Value::Text(_), Value::Text(_)) => Some((left == right).into()),
            (Opcode::Binary(Binary::Field), Value::Map(_), key) => known_part(key, left),
            _ => None,
        }
    }

    /// Does the next instruction, which is one that [`Interpreter::do_simple_steps`] has stopped at. If it pauses to read
    /// cards, the run is left as it was, so that it can be tried again.
    ///
    /// Most instructions are too quick to be worth counting one by one, so a call or a round is charged for those in it.
    pub fn step(&mut self, run: &mut Run) -> Paused<()> {
        let (code, index) = (run.frame().code.clone(), run.frame().next);
        let mut next = index + 1;
        match &code.instructions[index] {
            Instruction::Copy { .. } | Instruction::Jump(_) => unreachable!("these are always simple"),
            Instruction::Compute { opcode: Opcode::List, from, to } => {
                self.effort.spend(1 + from.len() / 8)?;
                let list = Value::from(from.iter().map(|item| run.get(item).clone()).collect::<Vec<_>>());
                run.set(*to, list.admitted(&self.effort.budget)?);
            }
            Instruction::Compute { opcode, from, to } => {
                let mut operands = CallArguments::new();
                from.iter().for_each(|operand| operands.push(run.get(operand).clone()));
                let value = self.run_opcode(run, *opcode, &mut operands)?;
                run.set(*to, value);
            }
            Instruction::Call { callee, arguments, span, to, .. } => {
                let Value::Function(function) = run.get(callee).clone() else { return Err(FAILS) };
                let span = if code.is_prelude { run.loop_at } else { *span };
                let mut given = CallArguments::new();
                arguments.iter().for_each(|argument| given.push(run.get(argument).clone()));
                // The commonest call, such as `len hand`, has nothing in it that the game could pause for.
                let is_plain = |value: &Value| !holds_hidden(value) && !value.footprint().holds_function();
                if let Callable::Native(id) = function.callable
                    && function.captured.is_empty()
                    && function.arity == given.len()
                    && !id.operation().chooses
                    && given.iter().all(is_plain)
                {
                    let value = self.compute_directly(Computation::Operation(id), &mut given, span)?;
                    run.finish_call(value);
                    return Ok(());
                }
                // A random cut has the same results however the deck was cut before. The run is about to end at this
                // choice, so if nothing else will read the deck, all its cuts can be made one state.
                if let (Callable::Native(id), &[SlotOrConstant::Slot(slot)]) = (function.callable, &arguments[..])
                    && run.has_forked
                    && id.operation().rule == Rule::FreeCut
                    && (slot == *to || !code.live[next].contains(&slot))
                {
                    self.cut_to_least(run, slot)?;
                }
                return self.call(run, &function, given, span);
            }
            Instruction::Destructure { from, pattern } => {
                let mut bound = Vec::new();
                self.destructure(run, pattern, run.get(from).clone(), &mut bound)?;
                bound.into_iter().for_each(|(slot, value)| run.set(slot, value));
            }
            Instruction::Items { from, to } => {
                let whole = run.get(from);
                let whole = if is_hidden(whole) { self.reveal(run, whole)? } else { whole.clone() };
                run.set(*to, whole.items_or_entries().ok_or(FAILS)?.into());
            }
            &Instruction::NextItem { list, to, exit } => {
                match run.get(&SlotOrConstant::Slot(list)).as_list().cloned() {
                    Some(items) if !items.is_empty() => {
                        run.set(to, items.at(0));
                        run.set(list, items.slice(1..items.len()).into());
                    }
                    _ => next = exit,
                }
            }
            &Instruction::EndRound { start, heading, may_be_endless, chooses } => {
                self.effort.spend(1 + (index - start) / 16)?;
                run.jump_to(start);
                run.loop_at = heading;
                run.rounds += usize::from(may_be_endless);
                self.may_be_endless |= may_be_endless;
                // A loop that cannot fork the run, as one that compares some dice cannot, needs no state for each round.
                let may_fork = chooses || !run.piles.is_empty();
                return run.end_round((run.has_forked && may_fork) || run.is_look_ahead);
            }
            &Instruction::Summarise { end, to } => {
                if !run.is_look_ahead
                    && let Some(summary) = self.summary(run, end, to)?
                {
                    // As at any choice, runs that have forked may meet here.
                    let may_meet = run.has_forked || run.is_overdue;
                    return Err(if may_meet {
                        Pause::End(RunEnd::Checkpoint)
                    } else {
                        Pause::Summary(summary, (end, to))
                    });
                }
            }
            Instruction::JumpIf { condition, is, to } if self.truth(run, condition)? == *is => next = *to,
            Instruction::Expect(condition) if !self.truth(run, condition)? => return Err(FAILS),
            Instruction::Given(condition, span) if !self.truth(run, condition)? => {
                return Err(Pause::End(RunEnd::Dropped(*span)));
            }
            Instruction::JumpIf { .. } | Instruction::Expect(_) | Instruction::Given(..) => {}
            Instruction::Return(result) => return self.leave(run, run.get(result).clone()),
        }
        run.jump_to(next);
        Ok(())
    }

    fn truth(&self, run: &Run, condition: &SlotOrConstant) -> Paused<bool> {
        let value = run.get(condition);
        value.as_truth().map_or_else(|| self.reveal(run, value)?.as_truth().ok_or(FAILS), Ok)
    }

    /// Adds to `bound` what each name in a pattern gets. Nothing is stored yet, since a later part may pause.
    fn destructure(&self, run: &Run, pattern: &Pattern, value: Value, bound: &mut Vec<(Slot, Value)>) -> Paused<()> {
        match pattern {
            Pattern::Ignore => {}
            Pattern::Bind(slot) => bound.push((*slot, value)),
            Pattern::List { items, rest, .. } => {
                let value = if is_hidden(&value) { self.reveal(run, &value)? } else { value };
                let list = value.as_list().ok_or(FAILS)?;
                for (part, portion) in portions(items, *rest, list.len()).ok_or(FAILS)? {
                    match portion {
                        Portion::Item(index) => self.destructure(run, part, list.at(index), bound)?,
                        Portion::Rest(range) => self.destructure(run, part, list.slice(range).into(), bound)?,
                    }
                }
            }
        }
        Ok(())
    }
}

/// An item of a list or a value of a map, if there is one for this key, and it is not hidden.
#[inline]
fn known_part(key: &Value, whole: &Value) -> Option<Value> {
    let part = match (key, whole) {
        (Value::Int(_) | Value::Text(_), Value::Map(map)) => map.entries().get(key)?.clone(),
        (_, Value::List(list)) => list.at(key.as_count()?.checked_sub(1).filter(|&index| index < list.len())?),
        _ => return None,
    };
    (!is_hidden(&part)).then_some(part)
}

fn read_card(run: &mut Run, pile: PileId, place: usize, card_type: CardType) {
    run.cards_left(pile)[card_type] -= 1;
    run.reads.push(ReadCard { pile, place, card_type });
}
