//! `let`, and taking lists apart.

use super::compile::Compiler;
use super::machine::Machine;
use super::operand::{Evaluate, Operand};
use crate::error::{Code, Error, Result};
use crate::flow::Flow;
use crate::ops;
use crate::resolve::tree::{Callee, Expr, Node, Pattern};
use crate::resolve::{Portion, portions};
use crate::source::Span;
use crate::value::Value;
use crate::wording::counted;

impl Compiler<'_> {
    /// Compiles a statement of a block. Nearly all are a `let`, so any other is treated as `let _ = statement`, and a
    /// block needs only one kind of step.
    pub fn statement(&mut self, statement: &Expr) -> Binding {
        match &statement.node {
            Node::Let(pattern, value) if self.watched => {
                Binding { pattern: Pattern::Ignore, value: self.watched_let(pattern, value, statement) }
            }
            Node::Let(pattern, value) => Binding { pattern: pattern.clone(), value: self.operand(value) },
            // Setting a part of a variable is reported under the part's own name.
            &Node::Assign(slot, ref value) if self.watched && new_part(value).is_none() => {
                Binding { pattern: Pattern::Ignore, value: self.watched_let(&Pattern::Bind(slot), value, statement) }
            }
            &Node::Assign(slot, ref value) => Binding { pattern: Pattern::Bind(slot), value: self.operand(value) },
            _ => Binding { pattern: Pattern::Ignore, value: self.operand(statement) },
        }
    }
}

/// If a variable's new value is its old one with one part changed, gives that part.
pub(super) fn new_part(value: &Expr) -> Option<&Expr> {
    match &value.node {
        Node::Remembered(work) => new_part(work),
        Node::Call(call) if matches!(call.callee, Callee::Operation(id) if id == ops::set_part()) => {
            call.arguments.get(1)
        }
        _ => None,
    }
}

/// A compiled `let`.
pub struct Binding {
    pattern: Pattern,
    value: Operand,
}

impl Binding {
    #[inline(always)]
    pub fn run(&self, machine: &mut Machine<'_>, frame: &mut [Value]) -> Flow<()> {
        Binding::bind(&self.pattern, self.value.get(machine, frame)?, machine, frame)
    }

    #[inline(always)]
    pub fn bind(pattern: &Pattern, value: Value, machine: &mut Machine<'_>, frame: &mut [Value]) -> Flow<()> {
        if let Pattern::List { items, rest, span } = pattern
            && machine.budget.stop.is_inspecting()
        {
            return Ok(machine.take_apart_and_inspect(items, *rest, *span, value, frame)?);
        }
        Ok(bind(pattern, value, frame)?)
    }
}

impl Machine<'_> {
    /// Takes a list apart, and shows the checks which cards went to `..rest`.
    #[cold]
    fn take_apart_and_inspect(
        &mut self,
        patterns: &[Pattern],
        rest: Option<usize>,
        span: Span,
        value: Value,
        frame: &mut [Value],
    ) -> Result<()> {
        take_apart(patterns, rest, span, value.clone(), frame)?;
        let rest =
            rest.and_then(|at| if let Pattern::Bind(slot) = patterns[at] { Some((&frame[slot], at)) } else { None });
        self.inspect(1, |inspector, _| inspector.taken_apart(&value, rest, span)).map(drop)
    }
}

#[inline(always)]
fn bind(pattern: &Pattern, value: Value, frame: &mut [Value]) -> Result<()> {
    match pattern {
        Pattern::Bind(slot) => frame[*slot].set(value),
        Pattern::Ignore => value.discard(),
        Pattern::List { items, rest, span } => return take_apart(items, *rest, *span, value, frame),
    }
    Ok(())
}

fn take_apart(patterns: &[Pattern], rest: Option<usize>, span: Span, value: Value, frame: &mut [Value]) -> Result<()> {
    match value {
        // With no `..rest`, the items can be moved out of a list that has no other owner. That saves counting references.
        Value::List(list) if rest.is_none() && list.len() == patterns.len() => list.give_each(
            #[inline(always)]
            |index, item| bind(&patterns[index], item, frame),
        ),
        Value::List(ref list) if let Some(mut parts) = portions(patterns, rest, list.len()) => {
            parts.try_for_each(|(pattern, portion)| match (pattern, portion) {
                (Pattern::Ignore, _) => Ok(()),
                (_, Portion::Item(index)) => bind(pattern, list.at(index), frame),
                (_, Portion::Rest(range)) => bind(pattern, list.slice(range).into(), frame),
            })
        }
        value => Err(does_not_fit(patterns.len(), rest.is_some(), &value).at(span)),
    }
}

#[cold]
fn does_not_fit(patterns: usize, has_rest: bool, value: &Value) -> Error {
    let wanted =
        if has_rest { format!("at least {}", counted(patterns - 1, "item")) } else { counted(patterns, "item") };
    let error = Code::Pattern.error(format!("this pattern needs a list of {wanted}, but got {}", value.described()));
    match value {
        Value::List(list) if list.len() > patterns => error.help("end the pattern with `..rest` to take any more"),
        Value::List(_) => error.help("check the size first, with `len`"),
        _ => error.help("to name a whole value, leave out the brackets"),
    }
}
