//! The parts of an expression. The simplest are read in line, which saves a call for most of them.

use super::{Code, Machine, code};
use crate::error::Result;
use crate::resolve::tree::Slot;
use crate::value::Value;

pub enum Operand {
    Int(i64),
    Copy(Slot),
    Move(Slot),
    Global(usize),
    Code(Code),
}

impl Operand {
    #[inline(always)]
    pub fn get(&self, machine: &mut Machine<'_>, frame: &mut [Value]) -> Result<Value> {
        match self {
            Operand::Code(code) => code(machine, frame),
            Operand::Int(int) => Ok(Value::Int(*int)),
            Operand::Copy(slot) => Ok(frame[*slot].clone()),
            Operand::Move(slot) => Ok(std::mem::take(&mut frame[*slot])),
            Operand::Global(index) => Ok(machine.globals[*index].clone()),
        }
    }

    pub fn into_code(self) -> Code {
        match self {
            Operand::Code(code) => code,
            simple => code(move |machine, frame| simple.get(machine, frame)),
        }
    }
}

pub fn get_all(operands: &[Operand], machine: &mut Machine<'_>, frame: &mut [Value]) -> Result<Vec<Value>> {
    let mut values = Vec::with_capacity(operands.len());
    for operand in operands {
        values.push(operand.get(machine, frame)?);
    }
    Ok(values)
}
