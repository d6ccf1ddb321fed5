//! Finds what the rest of a function still needs of each slot, so that a state need keep no more than that.

use std::collections::BTreeSet;
use std::ops::Range;

use super::bytecode::{Bytecode, Instruction, Opcode, SlotOrConstant, SlotsByInstruction};
use super::collected::sorted;
use crate::ops::rule::Rule;
use crate::resolve::tree::{Binary, Slot};
use crate::value::Value;

/// Works out [`Bytecode::live`] and [`Bytecode::unordered`].
pub fn live_and_unordered(instructions: &[Instruction]) -> (SlotsByInstruction, SlotsByInstruction) {
    let (live, ordered) = (needed_slots(instructions, |_, _| true), needed_slots(instructions, reads_order));
    let slots = |(live, ordered): (&BTreeSet<Slot>, _)| {
        (live.iter().copied().collect(), live.difference(ordered).copied().collect())
    };
    live.iter().zip(&ordered).map(slots).unzip()
}

impl Bytecode {
    /// A function with the same frame, which does only some of these instructions, and returns a slot. They keep their
    /// indexes, so their jumps need no change.
    pub fn part(&self, part: Range<usize>, result: Slot) -> Bytecode {
        let mut instructions = vec![Instruction::Jump(part.start); part.start];
        instructions.extend_from_slice(&self.instructions[part]);
        instructions.push(Instruction::Return(SlotOrConstant::Slot(result)));
        let (live, unordered) = live_and_unordered(&instructions);
        Bytecode { live, unordered, instructions, ..self.clone() }
    }

    /// The value of a slot before some instruction, sorted, if it is a list whose order cannot matter.
    pub fn sorted_if_unordered(&self, index: usize, slot: Slot, value: &Value) -> Option<Value> {
        self.unordered[index].contains(&slot).then(|| sorted(value))?
    }
}

/// Whether the order of what an instruction reads may matter, given the slots whose order matters after it.
fn reads_order(instruction: &Instruction, ordered: &BTreeSet<Slot>) -> bool {
    match instruction {
        Instruction::Copy { to, .. } | Instruction::Compute { opcode: Opcode::Binary(Binary::Join), to, .. } => {
            ordered.contains(to)
        }
        // `count` with a test is a function of one argument too, but that test could tell the order.
        Instruction::Call { callee: SlotOrConstant::Constant(Value::Function(callee)), arguments, .. }
            if arguments.len() == 1 && callee.captured.is_empty() =>
        {
            !instruction.rule().is_some_and(|rule| rule.ignores_order(1) || rule == Rule::Length)
        }
        _ => true,
    }
}

/// For each instruction, the slots that it or a later one may read, counting only the instructions that `needs` picks out.
///
/// It works from the last instruction to the first. A slot that is needed at the start of a loop is needed at its end too, but
/// a pass comes to the end first. So passes are made until nothing changes.
fn needed_slots(instructions: &[Instruction], needs: fn(&Instruction, &BTreeSet<Slot>) -> bool) -> Vec<BTreeSet<Slot>> {
    let mut needed = vec![BTreeSet::new(); instructions.len()];
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for (index, instruction) in instructions.iter().enumerate().rev() {
            let successors = match *instruction {
                Instruction::Return(_) => vec![],
                Instruction::Jump(to) | Instruction::EndRound { start: to, .. } => vec![to],
                Instruction::JumpIf { to, .. } | Instruction::NextItem { exit: to, .. } => vec![index + 1, to],
                _ => vec![index + 1],
            };
            let mut slots: BTreeSet<Slot> = successors.into_iter().flat_map(|next| &needed[next]).copied().collect();
            let needs_reads = needs(instruction, &slots);
            instruction.writes().iter().for_each(|slot| _ = slots.remove(slot));
            slots.extend(instruction.reads().filter(|_| needs_reads));
            has_changed |= slots.len() > needed[index].len();
            needed[index] = slots;
        }
    }
    needed
}

/// Works out [`Bytecode::is_total`].
pub fn totals(instructions: &[Instruction], frame_size: usize) -> Vec<bool> {
    let mut is_total = vec![true; frame_size];
    // A map may be the players' scores.
    let gives =
        |it: &Instruction| matches!(it, Instruction::Return(_) | Instruction::Compute { opcode: Opcode::Map, .. });
    let reads_value = |it: &&Instruction| !it.adds_or_subtracts() && !gives(it);
    instructions.iter().filter(reads_value).flat_map(Instruction::reads).for_each(|slot| is_total[slot] = false);
    is_total
}
