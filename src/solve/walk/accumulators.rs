//! Recognises an *accumulator*: a variable of a loop, or the first parameter of a step, that is changed but never looked at.
//! The rounds of a loop that has only those do not depend on one another.

use super::Solver;
use crate::resolve::tree::{Binary, Expr, Loop, Node, Slot};
use crate::solve::symbolic::Sym;
use crate::value::number::Arithmetic::{Add, Subtract};
use crate::value::{Callable, Same, Value};

/// All that is ever done to an accumulator.
#[derive(Clone, PartialEq)]
pub enum Update {
    /// As in `total += die`.
    Adds,
    /// As in `dice ++= [die]`.
    Collects,
    /// As in `found = true`.
    Sets(Same),
}

/// What a loop does to each variable that it changes, if they are all accumulators, and it has no exit.
pub fn accumulators(Loop { body, carried, .. }: &Loop) -> Option<Vec<(Slot, Update)>> {
    if body.has(&|node| matches!(node, Node::Break | Node::Return(_))) {
        return None;
    }
    let mut found = Vec::new();
    for &variable in carried {
        let (mut waiting, mut updates) = (vec![body], Vec::new());
        while let Some(expr) = waiting.pop() {
            match &expr.node {
                Node::Assign(slot, value) if *slot == variable => updates.push(update(value, variable)?),
                Node::Local { slot, .. } if *slot == variable => return None,
                _ => waiting.extend(expr.parts()),
            }
        }
        if updates.iter().any(|update| *update != updates[0]) {
            return None;
        }
        found.extend(updates.pop().map(|update| (variable, update)));
    }
    Some(found)
}

impl Solver<'_> {
    /// What a function does to its first parameter, if that is an accumulator.
    pub fn update_by(&self, step: &Sym) -> Option<Update> {
        let code = match step {
            Sym::Closure { code, .. } => *code,
            Sym::Known(Same(Value::Function(known))) if let Callable::Script(code) = known.callable => code,
            _ => return None,
        };
        let body = &self.program.functions[code].body;
        if body.has_effects() { None } else { update(body, 0) }
    }
}

/// How an expression makes the next value of a variable from the present one.
fn update(next: &Expr, variable: Slot) -> Option<Update> {
    match &next.node {
        Node::Constant(constant) => Some(Update::Sets(Same(constant.clone()))),
        _ if reads(next, variable) != 1 || next.sets(variable) => None,
        _ => [Update::Adds, Update::Collects].into_iter().find(|update| is_operand(next, variable, update)),
    }
}

fn reads(expr: &Expr, variable: Slot) -> usize {
    let own = usize::from(matches!(expr.node, Node::Local { slot, .. } if slot == variable));
    own + expr.parts().into_iter().map(|part| reads(part, variable)).sum::<usize>()
}

/// Whether an expression is a sum that has the variable as a term, or a join that has it as a part.
fn is_operand(expr: &Expr, variable: Slot, update: &Update) -> bool {
    let expr = expr.tail();
    let operands = match (&expr.node, update) {
        (Node::Local { slot, .. }, _) => return *slot == variable,
        (Node::Arithmetic(Subtract, sides), Update::Adds) => vec![&sides[0]],
        (Node::Arithmetic(Add, _), Update::Adds) | (Node::Binary(Binary::Join, _), Update::Collects) => expr.parts(),
        _ => return false,
    };
    operands.into_iter().any(|operand| is_operand(operand, variable, update))
}
