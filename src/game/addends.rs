//! A caller that will only add something to the result of its call keeps no frame, just that *addend*. So `1 + turns next`
//! comes back to the same states, however deep it goes.

use super::code::{Instruction, Work};
use super::engine::Engine;
use super::run::{Frame, Pause, Paused, Run};
use super::step::call_at;
use super::stop::Stop;
use crate::value::Value;
use crate::value::number::Arithmetic;

/// The counter that stands for the result of a call that is yet to be made.
const RESULT: u16 = 1 << 15;

impl Engine<'_> {
    /// If all that the caller will do with the result of its call is to add something and return it: that, with its own
    /// addend. The rest of it is tried on a counter, to see.
    pub fn all_that_is_left(&mut self, run: &Run) -> Paused<Option<Value>> {
        let Some(caller) = run.frames.last() else { return Ok(None) };
        let (to, later) = call_at(caller);
        match later.iter().find(|instruction| instruction.reads().any(|slot| slot == to)) {
            Some(Instruction::Return(_)) if matches!(later[0], Instruction::Return(_)) => {
                return Ok(Some(caller.addend.clone()));
            }
            // There is only one such counter.
            _ if run.is_trial => return Ok(None),
            Some(Instruction::Compute { work: Work::Arithmetic(Arithmetic::Add | Arithmetic::Subtract), .. }) => {}
            Some(Instruction::Return(_) | Instruction::Copy { .. }) => {}
            _ => return Ok(None),
        }
        let mut trial = Run {
            frames: [Frame { next: caller.next + 1, base: 0, ..caller.clone() }].into_iter().collect(),
            slots: run.slots[caller.base..].to_vec(),
            piles: run.piles.clone(),
            reads: run.reads.clone(),
            is_trial: true,
            ..Run::new(run.loop_at)
        };
        trial.set(to, self.count(RESULT, Value::None));
        match self.result_by_no_choice(&mut trial) {
            Ok(Some(result)) => {
                let (counters, offset) = self.counted(&result);
                Ok((counters & RESULT != 0).then(|| self.count(counters & !RESULT, offset)))
            }
            Ok(None) | Err(Pause::End(_) | Pause::Choice(..) | Pause::Stop(Stop::ReadsCounters(_))) => Ok(None),
            // To look at a card early changes nothing, since a player knows only what they are shown.
            Err(look) => Err(look),
        }
    }

    /// Runs to the end, unless that comes to a call that might choose.
    fn result_by_no_choice(&mut self, run: &mut Run) -> Paused<Option<Value>> {
        loop {
            let frame = &run.frames[run.frames.len() - 1];
            match &frame.code.instructions[frame.next] {
                Instruction::Return(result) if run.frames.len() == 1 => {
                    return self.with_addend(run, run.get(result).clone()).map(Some);
                }
                Instruction::Call { callee, arguments, .. }
                    if arguments.iter().chain([callee]).any(|operand| run.get(operand).footprint().may_choose()) =>
                {
                    return Ok(None);
                }
                _ => self.step(run)?,
            }
        }
    }

    pub fn with_addend(&mut self, run: &Run, result: Value) -> Paused<Value> {
        match &run.frames[run.frames.len() - 1].addend {
            Value::None => Ok(result),
            addend => self.add(run, Arithmetic::Add, addend, &result),
        }
    }
}
