//! What the text says of a call, once it is followed into the script's own functions.

use std::cell::Cell;

use crate::ops::Operation;
use crate::resolve::tree::{Call, Callee, Expr, Function, Node, Slot};
use crate::source::Span;
use crate::value::{Callable, Value};

/// Keeps the checks of a huge script quick. Past it they find less.
pub const MOST_SOURCE: usize = 50_000;

#[derive(Clone, Copy)]
pub struct Functions<'a> {
    pub all: &'a [Function],
    /// How many calls deep a question may still go, which also ends it at a function that calls itself.
    depth: usize,
    /// How many bytes of source have been followed into.
    followed: &'a Cell<usize>,
}

impl<'a> Functions<'a> {
    pub fn new(all: &'a [Function], followed: &'a Cell<usize>) -> Functions<'a> {
        Functions { all, depth: 3, followed }
    }

    /// The function that an expression is, if it is written there or named with nothing to capture.
    pub fn written(self, expr: &Expr) -> Option<&'a Function> {
        match &expr.tail().node {
            Node::Closure { code, .. } => Some(&self.all[*code]),
            Node::Constant(Value::Function(function)) if let Callable::Script(code) = function.callable => {
                Some(&self.all[code])
            }
            _ => None,
        }
    }

    /// The script's function that a call runs, and the means to ask about its body.
    pub fn called(self, call: &Call) -> Option<(&'a Function, Functions<'a>)> {
        let function = match &call.callee {
            Callee::Operation(_) => None,
            Callee::Known(code) => Some(&self.all[*code]),
            Callee::Value(callee) => self.written(callee),
        }?;
        self.followed.update(|bytes| bytes.saturating_add(function.body.span.range().len()));
        (self.followed.get() < MOST_SOURCE)
            .then_some((function, Functions { depth: self.depth.checked_sub(1)?, ..self }))
    }

    /// The first call that runs such an operation while this is worked out.
    pub fn call_of(self, expr: &Expr, is_wanted: fn(&Operation) -> bool) -> Option<Span> {
        let is_found = |call: &Call| match call.callee {
            Callee::Operation(id) => is_wanted(id.operation()),
            _ => self.called(call).is_some_and(|(function, inner)| {
                function.chooses && inner.call_of(&function.body, is_wanted).is_some()
            }),
        };
        match &expr.node {
            Node::Call(call) if is_found(call) => Some(expr.span),
            _ => expr.parts().into_iter().find_map(|part| self.call_of(part, is_wanted)),
        }
    }

    /// Whether a call runs its argument at this index as a step, round after round.
    pub fn repeats(self, call: &Call, index: usize) -> bool {
        if let Callee::Operation(id) = call.callee {
            return id.operation().facts.repeats_step == Some(index);
        }
        self.called(call).is_some_and(|(function, inner)| {
            has_call(&function.body, &|call| {
                (function.calls_itself && arguments(call).enumerate().any(|(at, next)| is_step_on(next, index, at)))
                    || arguments(call).enumerate().any(|(at, step)| is_local(step, index) && inner.repeats(call, at))
            })
        })
    }

    /// If a call hands its argument at this index to a parameter that has a name, and is never read: that name.
    pub fn unread_parameter(self, call: &Call, index: usize) -> Option<Span> {
        let (function, inner) = self.called(call)?;
        inner.unread(function, index)
    }

    pub fn unread(self, function: &Function, parameter: Slot) -> Option<Span> {
        let name = function.names.iter().find(|&&(slot, _)| slot == parameter).map(|&(_, name)| name);
        name.or(function.it).filter(|_| parameter < function.arity && !self.reads(&function.body, parameter))
    }

    /// To hand a local to a parameter that is never read is not to read it.
    pub fn reads(self, expr: &Expr, slot: Slot) -> bool {
        let Node::Call(call) = &expr.node else {
            return is_local(expr, slot) || expr.parts().into_iter().any(|part| self.reads(part, slot));
        };
        matches!(&call.callee, Callee::Value(callee) if self.reads(callee, slot))
            || arguments(call).enumerate().any(|(index, argument)| match is_local(argument, slot) {
                true => self.unread_parameter(call, index).is_none(),
                false => self.reads(argument, slot),
            })
    }
}

/// Whether this applies one local to another.
fn is_step_on(expr: &Expr, step: Slot, deck: Slot) -> bool {
    let Node::Call(call) = &expr.tail().node else { return false };
    matches!(&call.callee, Callee::Value(callee) if is_local(callee, step))
        && arguments(call).any(|it| is_local(it, deck))
}

/// In the order of the parameters.
pub fn arguments(call: &Call) -> impl Iterator<Item = &Expr> {
    call.arguments.iter().chain(&call.piped)
}

pub fn has_call(expr: &Expr, is_wanted: &dyn Fn(&Call) -> bool) -> bool {
    matches!(&expr.node, Node::Call(call) if is_wanted(call))
        || expr.parts().into_iter().any(|part| has_call(part, is_wanted))
}

pub fn is_local(expr: &Expr, wanted: Slot) -> bool {
    matches!(expr.node, Node::Local { slot, .. } if slot == wanted)
}

pub fn locals(expr: &Expr) -> Vec<Slot> {
    match expr.node {
        Node::Local { slot, .. } => vec![slot],
        _ => expr.parts().into_iter().flat_map(locals).collect(),
    }
}
