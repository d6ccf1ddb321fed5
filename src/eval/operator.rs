//! Operators and conditions. Small whole numbers are handled in line, and all else by [`operators`].

use super::compile::Compiler;
use super::operand::Operand;
use super::{Code, Machine, code};
use crate::error::{self, Error, Result};
use crate::ops::operators;
use crate::resolve::tree::{Binary, Expr, Node, Slot};
use crate::source::Span;
use crate::syntax::ast::{Comparison, Logic};
use crate::value::Value;
use crate::value::number::Arithmetic;

/// Where an operator and its two sides were written.
#[derive(Clone, Copy)]
pub struct Sides {
    pub whole: Span,
    pub each: [Span; 2],
}

impl Sides {
    pub fn of(sides: &[Expr; 2], whole: Span) -> Sides {
        Sides { whole, each: sides.each_ref().map(|side| side.span) }
    }

    #[cold]
    pub fn locate(&self, mut error: Error) -> Error {
        match error.blame.take() {
            Some(blame) => error.at(self.each[blame.argument]),
            None => error.at(self.whole),
        }
    }

    #[inline(never)]
    fn arithmetic(&self, operator: Arithmetic, left: Value, right: Value) -> Result<Value> {
        operators::arithmetic(operator, &left, &right).map_err(|error| self.locate(error))
    }

    #[inline(never)]
    pub fn compare(&self, comparison: Comparison, left: &Value, right: &Value) -> Result<bool> {
        operators::compare(comparison, left, right).map_err(|error| self.locate(error))
    }
}

/// A condition. Comparing a local with a number is so common that it is done in line.
pub enum Test {
    LocalWithInt { slot: Slot, comparison: Comparison, int: i64, sides: Sides },
    Code(Code<bool>),
}

impl Test {
    #[inline(always)]
    pub fn holds(&self, machine: &mut Machine<'_>, frame: &mut [Value]) -> Result<bool> {
        match self {
            Test::LocalWithInt { slot, comparison, int, sides } => match &frame[*slot] {
                Value::Int(local) => Ok(comparison.holds(local.cmp(int))),
                other => sides.compare(*comparison, other, &Value::Int(*int)),
            },
            Test::Code(code) => code(machine, frame),
        }
    }
}

impl Compiler<'_> {
    pub fn negate(&mut self, operand: &Expr) -> Code {
        let (span, operand) = (operand.span, self.operand(operand));
        code(move |machine, frame| match operand.get(machine, frame)? {
            Value::Int(int) if int != i64::MIN => Ok(Value::Int(-int)),
            other => operators::negate(&other).map_err(|error| error.at(span)),
        })
    }

    pub fn arithmetic(&mut self, operator: Arithmetic, sides: &[Expr; 2], span: Span) -> Code {
        let (left, right, sides) = (self.operand(&sides[0]), self.operand(&sides[1]), Sides::of(sides, span));
        // Each arm makes a copy of the code with its operator built in.
        macro_rules! for_each_operator {
            ($($name:ident)*) => {
                match operator {
                    $(Arithmetic::$name => arithmetic(|| Arithmetic::$name, left, right, sides),)*
                }
            };
        }
        for_each_operator!(Add Subtract Multiply Divide FloorDivide Remainder Power)
    }

    pub fn binary(&mut self, operator: Binary, sides: &[Expr; 2], span: Span) -> Code {
        let (left, right, sides) = (self.operand(&sides[0]), self.operand(&sides[1]), Sides::of(sides, span));
        code(move |machine, frame| {
            let (left, right) = (left.get(machine, frame)?, right.get(machine, frame)?);
            let result = match operator {
                Binary::Join => operators::join(left, right, machine.budget),
                Binary::Range => operators::range(&left, &right, machine.budget),
                Binary::Field => operators::field(&left, &right),
            };
            result.map_err(|error| sides.locate(error))
        })
    }

    /// A condition as a value.
    pub fn truth(&mut self, condition: &Expr) -> Code {
        let test = self.test(condition);
        code(move |machine, frame| test.holds(machine, frame).map(Value::from))
    }

    pub fn conditional(&mut self, arms: &[[Expr; 2]], otherwise: &Expr) -> Code {
        let mut arms =
            Vec::from_iter(arms.iter().map(|[condition, result]| (self.test(condition), self.operand(result))));
        let otherwise = self.operand(otherwise);
        if arms.len() == 1 {
            let (test, result) = arms.swap_remove(0);
            return code(move |machine, frame| {
                if test.holds(machine, frame)? { result.get(machine, frame) } else { otherwise.get(machine, frame) }
            });
        }
        code(move |machine, frame| {
            for (test, result) in &arms {
                if test.holds(machine, frame)? {
                    return result.get(machine, frame);
                }
            }
            otherwise.get(machine, frame)
        })
    }

    pub fn test(&mut self, condition: &Expr) -> Test {
        Test::Code(match &condition.node {
            Node::Compare(comparison, sides) if self.watched => {
                self.watched_comparison(*comparison, sides, condition.span)
            }
            Node::Compare(comparison, sides) => return self.comparison(*comparison, sides, condition.span),
            Node::Not(inner) => {
                let inner = self.test(inner);
                code(move |machine, frame| inner.holds(machine, frame).map(|holds| !holds))
            }
            Node::Logic(logic, operands) => {
                let (tests, decisive) =
                    (Vec::from_iter(operands.iter().map(|operand| self.test(operand))), *logic == Logic::Or);
                code(move |machine, frame| {
                    for test in &tests {
                        if test.holds(machine, frame)? == decisive {
                            return Ok(decisive);
                        }
                    }
                    Ok(!decisive)
                })
            }
            _ => {
                let (value, span) = (self.operand(condition), condition.span);
                code(move |machine, frame| {
                    let value = value.get(machine, frame)?;
                    value.as_truth().ok_or_else(|| not_a_truth(&value).at(span))
                })
            }
        })
    }

    fn comparison(&mut self, comparison: Comparison, sides: &[Expr; 2], span: Span) -> Test {
        let (left, right, sides) = (self.operand(&sides[0]), self.operand(&sides[1]), Sides::of(sides, span));
        if let (Operand::Copy(slot) | Operand::Move(slot), Operand::Int(int)) = (&left, &right) {
            return Test::LocalWithInt { slot: *slot, comparison, int: *int, sides };
        }
        Test::Code(code(move |machine, frame| match (left.get(machine, frame)?, right.get(machine, frame)?) {
            (Value::Int(left), Value::Int(right)) => Ok(comparison.holds(left.cmp(&right))),
            (left, right) => sides.compare(comparison, &left, &right),
        }))
    }
}

fn arithmetic(
    operator: impl Fn() -> Arithmetic + Send + Sync + 'static,
    left: Operand,
    right: Operand,
    sides: Sides,
) -> Code {
    match (left, right) {
        (Operand::Copy(slot) | Operand::Move(slot), Operand::Int(int)) => code(move |_, frame| match &frame[slot] {
            Value::Int(local) if let Some(result) = operator().small(*local, int) => Ok(Value::Int(result)),
            other => sides.arithmetic(operator(), other.clone(), Value::Int(int)),
        }),
        (left, right) => code(move |machine, frame| {
            let (left, right) = (left.get(machine, frame)?, right.get(machine, frame)?);
            if let (Value::Int(a), Value::Int(b)) = (&left, &right)
                && let Some(result) = operator().small(*a, *b)
            {
                std::mem::forget((left, right));
                return Ok(Value::Int(result));
            }
            sides.arithmetic(operator(), left, right)
        }),
    }
}

#[cold]
pub fn not_a_truth(value: &Value) -> Error {
    let error =
        error::Code::WrongKind.error(format!("this must be `true` or `false`, but it is {}", value.described()));
    error.help(match value {
        Value::List(_) => "to test every item of a list, use `all`; to test its size, `len d > 0`",
        Value::Function(_) => "a function gives an answer only when it has a deck to work on",
        _ => "nothing else counts as true or false, so compare it: `n != 0`, or `x != none`",
    })
}
