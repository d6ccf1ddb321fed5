//! Tail calls, which take no stack, so that a function can call itself as its last act any number of times.
//!
//! This is a *trampoline*: the function ends with [`Exit::TailCall`], and the call that started it makes the next call in
//! its place. That is slower than an ordinary call, and leaves the caller out of traces and errors. So it is used only once
//! the stack is deep, and most programs never come here.

use std::rc::Rc;

use super::machine::{Machine, TailCall};
use crate::flow::{Exit, Flow};
use crate::limits::{MAX_CALLS, MAX_TAIL_CALLS, MAX_TAIL_CALLS_IN_A_CASE};
use crate::source::Span;
use crate::value::{Function, FunctionId, Value};
use crate::wording::grouped;

/// With this many calls in progress, tail calls take no more stack.
pub const DEEP: usize = 100;

impl Machine<'_> {
    /// Ends the running function, and leaves this call for [`Machine::make_tail_calls`].
    #[cold]
    #[inline(never)]
    pub(super) fn end_in_tail_call(
        &mut self,
        code: FunctionId,
        closure: Option<Rc<Function>>,
        arguments: &mut [Value],
        name: Span,
    ) -> Flow<Value> {
        let arguments = arguments.iter_mut().map(std::mem::take).collect();
        self.tail_call = TailCall { code, closure, arguments, name, waiting: None };
        Err(Exit::TailCall.into())
    }

    /// Makes the call that a function has just ended in, and the one that that ends in, and so on.
    #[cold]
    pub(super) fn make_tail_calls(&mut self) -> Flow<Value> {
        let most = if self.chance.is_searching() { MAX_TAIL_CALLS_IN_A_CASE } else { MAX_TAIL_CALLS };
        let mut waiting = Vec::new();
        for _ in 0..most {
            let TailCall { code, closure, arguments: mut frame, name, waiting: one } =
                std::mem::take(&mut self.tail_call);
            waiting.extend(one.filter(|_| waiting.len() < MAX_CALLS));
            let function = &self.functions[code];
            frame.resize(function.frame_size, Value::None);
            closure.inspect(|closure| function.fill_captures(&mut frame, closure));
            match self.enter_once(function, &mut frame) {
                Ok(result) => {
                    waiting.into_iter().for_each(|call| self.memoise(call, &result));
                    return Ok(result);
                }
                Err(exit) if matches!(*exit, Exit::TailCall) => {}
                Err(exit) => return Err(exit.map_error(|error| error.or_at(name))),
            }
        }
        let message = format!("this is past the limit of {} calls in a row", grouped(most));
        let name = std::mem::take(&mut self.tail_call).name;
        Err(self.too_deep(message).at(name).into())
    }
}
