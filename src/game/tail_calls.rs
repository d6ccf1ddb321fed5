//! Tail calls, which keep no frame for the caller, so that a recursive game comes back to the same states however deep
//! it goes.
//!
//! `1 + turns next` counts as a tail call too. The caller would only add to the result, so the callee's frame just keeps
//! what is left to do: its *continuation*. That is the usual rewriting of a sum with an accumulator, done as the game runs.
//! The number to be added grows, and so it soon becomes a counter and leaves the state. In the same way, `1 - wins rest`
//! leaves a number to subtract the result from, and `not wins rest` leaves a result for `true` and one for `false`.
//!
//! To find out what a caller would do, a *look-ahead* runs the rest of a copy of it before the call is made. If the result
//! must be a truth, that is done once for each. Otherwise a special counter stands in for it, the *pending result*. If the
//! copy returns "the pending result plus 1", the continuation is to add 1. If it reads that counter, the call is no tail call.

use super::bytecode::{Bytecode, Instruction, Opcode};
use super::hidden::{Count, CounterSet, Hidden, holds_hidden};
use super::interpreter::{Interpreter, Interruption};
use super::run::{CallFrame, Continuation, FAILS, Pause, Paused, Run};
use crate::value::Value;
use crate::value::number::Arithmetic::{Add, Subtract};

/// What a look-ahead found that the caller does.
#[derive(Default)]
struct LookAhead {
    returns: Value,
    uses_result: bool,
    adds_to_result: bool,
    /// If so, the pending result in what it returns stands for minus the callee's result.
    negates_result: bool,
}

fn holds_pending(value: &Value) -> bool {
    let is_pending = |hidden: &Hidden| matches!(hidden, Hidden::Count { counters, .. } if counters.overlaps(CounterSet::PENDING_RESULT));
    Hidden::all_in(std::slice::from_ref(value)).iter().any(is_pending)
}

impl Interpreter<'_> {
    /// Gives `None` if the call that is about to be made is no tail call, and otherwise the callee's continuation, which
    /// includes the caller's own.
    pub fn continuation_if_tail_call(&mut self, run: &Run, callee: &Bytecode) -> Paused<Option<Continuation>> {
        let caller = run.frame();
        let result = caller.result_slot(caller.next);
        let later = &caller.code.instructions[caller.next + 1..];
        let Some(first_use) = later.iter().position(|it| it.reads().any(|slot| slot == result)) else {
            return Ok(None);
        };
        let continuation = match (first_use, &later[first_use]) {
            (0, Instruction::Return(_)) => return Ok(Some(Continuation::of(&caller.continuation))),
            // There is only one counter for a pending result, so look-aheads cannot nest.
            _ if run.is_look_ahead => return Ok(None),
            // A caller that goes on round a loop has more to do than add.
            _ if later.iter().take_while(|it| !matches!(it, Instruction::Return(_))).any(Instruction::ends_round) => {
                return Ok(None);
            }
            (0, Instruction::JumpIf { .. } | Instruction::Compute { opcode: Opcode::Not, .. })
                if callee.calls_itself =>
            {
                match self.continuation_of_truth(run) {
                    // Only one of the two branches will be taken, so no card is read for their sake.
                    Err(Pause::Read { .. } | Pause::Hand { .. }) => Ok(None),
                    continuation => continuation,
                }
            }
            (_, Instruction::Return(_) | Instruction::Copy { .. }) => self.continuation_of_number(run),
            (_, first_use) if first_use.adds_or_subtracts() => self.continuation_of_number(run),
            _ => Ok(None),
        };
        match continuation {
            // The caller has more to do, so it keeps its frame, and does that when the time comes.
            Err(Pause::End(_) | Pause::Choice(..) | Pause::Interrupted(Interruption::ReadsCounters(_))) => Ok(None),
            // It may have paused to read a card. To read one early is harmless, since a player knows only what is shown.
            continuation => continuation,
        }
    }

    fn continuation_of_truth(&mut self, run: &Run) -> Paused<Option<Continuation>> {
        let caller = run.frame();
        let mut results = Vec::new();
        for truth in [Value::True, Value::False] {
            let Some(ahead) = self.look_ahead(run, truth)?.filter(|it| !holds_hidden(&it.returns)) else {
                return Ok(None);
            };
            results.push(self.continue_with(run, ahead.returns)?);
        }
        let is_negated = caller.negates_callee();
        Ok(results.try_into().ok().map(|[if_true, if_false]: [_; 2]| Continuation::Either {
            if_true,
            if_false,
            is_negated,
        }))
    }

    fn continuation_of_number(&mut self, run: &Run) -> Paused<Option<Continuation>> {
        let caller = run.frame();
        let pending = self.classes.count(Count::plain(CounterSet::PENDING_RESULT, Value::None));
        let Some(ahead) = self.look_ahead(run, pending)? else { return Ok(None) };
        let Count { counters, style, mut offset } = self.classes.split_count(&ahead.returns);
        // In `let next = result + 1; result`, the result is returned unchanged, but the caller fails if it is no
        // number. To skip the caller must not lose that failure, so 0 is added, which fails in the same way. After
        // any other use of a result that is returned unchanged, the caller has to keep its frame.
        if offset == Value::None && ahead.adds_to_result {
            offset = Value::Int(0);
        }
        if !counters.overlaps(CounterSet::PENDING_RESULT) || (offset == Value::None && ahead.uses_result) {
            return Ok(None);
        }
        let subtracts = match Continuation::of(&caller.continuation) {
            outer if offset == Value::None => return Ok(Some(outer)),
            Continuation::Either { .. } => return Ok(None),
            outer => matches!(outer, Continuation::SubtractFrom { .. }) != ahead.negates_result,
        };
        let number =
            self.classes.count(Count { counters: counters.without(CounterSet::PENDING_RESULT), style, offset });
        let (number, is_negated) = (self.continue_with(run, number)?, caller.negates_callee());
        if subtracts {
            return Ok(Some(Continuation::SubtractFrom { number, is_negated }));
        }
        Ok((!is_negated).then_some(Continuation::Add(number)))
    }

    /// Runs the rest of a copy of the caller, as if the call had given this result. Gives `None` if that might choose.
    fn look_ahead(&mut self, real: &Run, result: Value) -> Paused<Option<LookAhead>> {
        let caller = real.frame();
        let run = &mut Run {
            frames: vec![CallFrame { base: 0, continuation: Value::None, ..caller.clone() }],
            slots: real.slots[caller.base..].to_vec(),
            piles: real.piles.clone(),
            reads: real.reads.clone(),
            is_look_ahead: true,
            ..Run::new(real.loop_at)
        };
        run.finish_call(result);
        let is_pending = |value: &Value| matches!(value, Value::Hidden(_)) && holds_pending(value);
        let mut found = LookAhead::default();
        loop {
            // A simple step may copy the pending result, but never uses it.
            self.do_simple_steps(run);
            let frame = run.frame().clone();
            let instruction = &frame.code.instructions[frame.next];
            match instruction {
                Instruction::Return(result) if run.frames.len() == 1 => {
                    let returns = self.continue_with(run, run.get(result).clone())?;
                    return Ok(Some(LookAhead { returns, ..found }));
                }
                Instruction::Call { callee, arguments, .. }
                    if arguments.iter().chain([callee]).any(|operand| run.get(operand).footprint().may_choose()) =>
                {
                    return Ok(None);
                }
                Instruction::Compute { opcode: Opcode::Negate | Opcode::Arithmetic(Subtract), from, to }
                    if let [left @ .., right] = &from[..]
                        && is_pending(run.get(right)) =>
                {
                    // `left - (pending + offset)` is `(left - offset) + -pending`. From here on the counter stands for
                    // `-pending`, so nothing else may still hold it.
                    let Count { counters, offset, .. } = self.classes.split_count(run.get(right));
                    let left = left.first().map_or(Value::Int(0), |left| run.get(left).clone());
                    run.set(*to, Value::None);
                    run.jump_to(frame.next + 1);
                    let is_held = holds_pending(&left) || run.live(run.frame()).any(|(_, value)| holds_pending(value));
                    if is_held || counters != CounterSet::PENDING_RESULT || run.frames.len() > 1 {
                        return Ok(None);
                    }
                    let offset = if offset == Value::None { Value::Int(0) } else { offset };
                    let rest = self.add(run, Subtract, &left, &offset)?;
                    let negated = self.classes.count(Count::plain(counters, Value::None));
                    let difference = self.add(run, Add, &rest, &negated)?;
                    run.set(*to, difference);
                    found.negates_result = !found.negates_result;
                    continue;
                }
                Instruction::Call { .. } | Instruction::Compute { .. }
                    if instruction.reads().any(|slot| is_pending(&run.slots[frame.base + slot])) =>
                {
                    found.uses_result = true;
                    found.adds_to_result |= instruction.adds_or_subtracts();
                }
                _ => {}
            }
            self.step(run)?;
        }
    }

    /// The result of the running function, once its frame's continuation has been done to it.
    pub fn continue_with(&mut self, run: &Run, result: Value) -> Paused<Value> {
        match Continuation::of(&run.frame().continuation) {
            Continuation::Unchanged => Ok(result),
            Continuation::Add(number) => self.add(run, Add, &number, &result),
            Continuation::SubtractFrom { number, .. } => self.add(run, Subtract, &number, &result),
            Continuation::Either { if_true, if_false, .. } => {
                Ok(if self.reveal(run, &result)?.as_truth().ok_or(FAILS)? { if_true } else { if_false })
            }
        }
    }
}
