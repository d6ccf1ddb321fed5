//! Tail calls, which keep no frame for the caller, so that a recursive game comes back to the same states however deep
//! it goes.
//!
//! `1 + turns next` counts as a tail call too. The caller would only add to the result, so the callee's frame just keeps
//! what is left to do: its *continuation*. That is the usual rewriting of a sum with an accumulator, done as the game runs.
//! The number to be added grows, and so it soon becomes a counter and leaves the state. In the same way, `1 - wins rest`
//! leaves a number to subtract the result from. If the results are few, the caller may do anything with them that makes no
//! choice. It leaves a table of what each becomes: `not wins rest` has a row for `true` and one for `false`, and
//! `other (winner ())` has one for each player.
//!
//! To find out what a caller would do, a *look-ahead* runs the rest of a copy of it before the call is made. For a table, that
//! is done once for each row. Otherwise a special counter stands in for the result, the *pending result*. If the copy returns
//! "the pending result plus 1", the continuation is to add 1. If it reads that counter, it does more than add.

use super::bytecode::{Bytecode, Instruction, Opcode};
use super::hidden::{Count, CounterSet, Hidden, holds_hidden};
use super::interpreter::{Interpreter, Interruption};
use super::learned::{ResultsSeen, Stage};
use super::run::{Continuation, FAILS, Pause, Paused, Run, RunEnd};
use super::sides::swaps_two_names;
use crate::value::number::Arithmetic::{Add, Subtract};
use crate::value::{Same, Value};

/// With this many calls of one function waiting, it is worth finding out whether its results are few.
const PILED_UP: usize = 6;
const MOST_RESULTS: usize = 16;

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
        match (first_use, &later[first_use]) {
            (0, Instruction::Return(_)) => Ok(Some(Continuation::of(&caller.continuation))),
            // There is only one counter for a pending result, so look-aheads cannot nest.
            _ if run.is_look_ahead => Ok(None),
            // A caller that goes on round a loop has more to do than add.
            _ if later.iter().take_while(|it| !matches!(it, Instruction::Return(_))).any(Instruction::ends_round) => {
                Ok(None)
            }
            (0, Instruction::JumpIf { .. } | Instruction::Compute { opcode: Opcode::Not, .. })
                if callee.calls_itself =>
            {
                unless_it_has_more_to_do(self.continuation_as_table(run))
            }
            (_, first_use) => {
                let may_add = first_use.adds_or_subtracts()
                    || matches!(first_use, Instruction::Return(_) | Instruction::Copy { .. });
                if may_add && let Some(continuation) = unless_it_has_more_to_do(self.continuation_of_number(run))? {
                    return Ok(Some(continuation));
                }
                self.continuation_if_results_are_few(run, callee)
            }
        }
    }

    /// A table for a recursion that does more than add, once its calls have been seen to pile up.
    fn continuation_if_results_are_few(&mut self, run: &Run, callee: &Bytecode) -> Paused<Option<Continuation>> {
        if !callee.calls_itself || !run.frame().code.calls_itself || callee.is_prelude {
            return Ok(None);
        }
        let calls = || run.frames.iter().filter(|frame| frame.code.function == callee.function).count();
        match self.results_seen.stage {
            Stage::Collecting => unless_it_has_more_to_do(self.continuation_as_table(run)),
            Stage::Unneeded if !run.is_for_summary && calls() >= PILED_UP => {
                self.results_seen.stage = Stage::Collecting;
                Err(Interruption::ResultsChanged.into())
            }
            _ => Ok(None),
        }
    }

    fn continuation_as_table(&mut self, run: &Run) -> Paused<Option<Continuation>> {
        let (mut outcomes, mut changes) = (Vec::new(), Vec::new());
        for Same(result) in self.results_seen.rows.clone() {
            let outcome = match self.look_ahead(run, result.clone()) {
                Ok(Some(ahead)) if !holds_hidden(&ahead.returns) => {
                    changes.push((result, ahead.returns.clone()));
                    self.continue_with(run, ahead.returns)
                }
                Ok(_) => return Ok(None),
                Err(pause) => Err(pause),
            };
            outcomes.push(Value::from(match outcome {
                // Each row would need a counter of its own, and a state can have only a few.
                Ok(outcome) if holds_hidden(&outcome) && self.results_seen.rows.len() > 2 => return Ok(None),
                Ok(outcome) => vec![outcome],
                Err(Pause::End(RunEnd::Fails)) => Vec::new(),
                // Only one of the rows will be used, so no card is read for their sake.
                Err(Pause::Read { .. } | Pause::Hand { .. }) => return Ok(None),
                Err(pause) => return Err(pause),
            }));
        }
        let is_negated = run.frame().negates_callee() != swaps_two_names(&changes);
        Ok(Some(Continuation::Table { outcomes: outcomes.into(), is_negated }))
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
            Continuation::Table { .. } => return Ok(None),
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
        let (piles, reads) = (real.piles.clone(), real.reads.clone());
        let run = &mut Run { piles, reads, is_look_ahead: true, ..real.with_frame_alone() };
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
            Continuation::Table { outcomes, .. } => {
                let row = self.row_of(run, result)?;
                outcomes.parts()[row].parts().pop().ok_or(FAILS)
            }
        }
    }

    fn row_of(&mut self, run: &Run, result: Value) -> Paused<usize> {
        let is_collecting = self.results_seen.stage == Stage::Collecting;
        let result = run.up_to_date(&result, &self.classes);
        // To reveal a result that may be anything would tell apart cards that the game may never need to.
        let result = Same(if is_collecting { result } else { self.reveal(run, &result)? });
        let seen = &mut self.results_seen;
        if let Some(row) = seen.rows.iter().position(|row| *row == result) {
            return Ok(row);
        } else if !is_collecting {
            return Err(FAILS);
        } else if seen.rows.len() < MOST_RESULTS && !holds_hidden(&result.0) {
            seen.rows.push(result);
        } else {
            *seen = ResultsSeen { stage: Stage::TooMany, ..ResultsSeen::default() };
        }
        Err(Interruption::ResultsChanged.into())
    }
}

/// If a look-ahead comes to a choice or an end, or reads a counter, the caller keeps its frame, and does that when the time
/// comes. It may also have paused to read a card. To read one early is harmless, since a player knows only what is shown.
fn unless_it_has_more_to_do(continuation: Paused<Option<Continuation>>) -> Paused<Option<Continuation>> {
    match continuation {
        Err(Pause::End(_) | Pause::Choice(..) | Pause::Interrupted(Interruption::ReadsCounters(_))) => Ok(None),
        continuation => continuation,
    }
}
