//! A function as a list of instructions, so that a place in it is just a number, with the slots that are still to be read.

use std::collections::BTreeSet;

use crate::chance::Form;
use crate::resolve::tree::{Binary, Pattern, Slot};
use crate::source::Span;
use crate::syntax::ast::Comparison;
use crate::value::Value;
use crate::value::number::Arithmetic;

pub struct Code {
    /// The function's index. Those of the prelude come after the script's.
    pub id: usize,
    pub is_prelude: bool,
    pub calls_itself: bool,
    pub is_repeat: bool,
    pub frame_size: usize,
    pub capture_slots: Vec<Slot>,
    pub own_slot: Option<Slot>,
    pub instructions: Vec<Instruction>,
    /// For each instruction, the slots that it or a later one may read.
    pub live: Vec<Box<[Slot]>>,
}

#[derive(Clone)]
pub enum Operand {
    Slot(Slot),
    Constant(Value),
}

/// Every jump is forwards, since the language has no loops of its own.
pub enum Instruction {
    Copy { from: Operand, to: Slot },
    Compute { work: Work, from: Vec<Operand>, to: Slot },
    Call { callee: Operand, arguments: Vec<Operand>, to: Slot, span: Span },
    TakeApart { from: Operand, pattern: Pattern },
    Jump(usize),
    JumpIf { condition: Operand, is: bool, to: usize },
    Expect(Operand),
    Given(Operand, Span),
    Return(Operand),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Work {
    Negate,
    Not,
    Arithmetic(Arithmetic),
    Binary(Binary),
    Compare(Comparison),
    Text,
    List,
    /// From keys and values in turn.
    Map,
    Closure {
        code: usize,
        arity: usize,
        chooses: bool,
    },
    Form(Form),
}

impl Instruction {
    pub fn reads(&self) -> impl Iterator<Item = Slot> {
        use Instruction::*;
        let (one, more) = match self {
            Copy { from, .. } | TakeApart { from, .. } | JumpIf { condition: from, .. } => (Some(from), &[][..]),
            Expect(from) | Given(from, _) | Return(from) => (Some(from), &[][..]),
            Compute { from, .. } => (None, &from[..]),
            Call { callee, arguments, .. } => (Some(callee), &arguments[..]),
            Jump(_) => (None, &[][..]),
        };
        more.iter().chain(one).filter_map(|from| if let Operand::Slot(slot) = from { Some(*slot) } else { None })
    }

    fn writes(&self) -> Vec<Slot> {
        fn bound(pattern: &Pattern) -> Vec<Slot> {
            match pattern {
                Pattern::Bind(slot) => vec![*slot],
                Pattern::Ignore => Vec::new(),
                Pattern::List { items, .. } => items.iter().flat_map(bound).collect(),
            }
        }
        match self {
            Instruction::Copy { to, .. } | Instruction::Compute { to, .. } | Instruction::Call { to, .. } => vec![*to],
            Instruction::TakeApart { pattern, .. } => bound(pattern),
            _ => Vec::new(),
        }
    }
}

pub fn live_slots(instructions: &[Instruction]) -> Vec<Box<[Slot]>> {
    let mut live: Vec<Box<[Slot]>> = vec![Box::default(); instructions.len()];
    for (index, instruction) in instructions.iter().enumerate().rev() {
        let following = match *instruction {
            Instruction::Return(_) => vec![],
            Instruction::Jump(to) => vec![to],
            Instruction::JumpIf { to, .. } => vec![index + 1, to],
            _ => vec![index + 1],
        };
        let mut slots: BTreeSet<Slot> = following.into_iter().flat_map(|next| live[next].iter().copied()).collect();
        instruction.writes().iter().for_each(|slot| _ = slots.remove(slot));
        slots.extend(instruction.reads());
        live[index] = slots.into_iter().collect();
    }
    live
}
