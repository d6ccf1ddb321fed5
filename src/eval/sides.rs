//! Points an operator's error at the side that is to blame.

use crate::error::{Error, Result};
use crate::ops::operators;
use crate::resolve::tree::Expr;
use crate::source::Span;
use crate::syntax::ast::Comparison;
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
    pub fn arithmetic(&self, operator: Arithmetic, left: Value, right: Value) -> Result<Value> {
        operators::arithmetic(operator, &left, &right).map_err(|error| self.locate(error))
    }

    pub fn compare(&self, comparison: Comparison, left: &Value, right: &Value) -> Result<bool> {
        operators::compare(comparison, left, right).map_err(|error| self.locate(error))
    }
}
