//! Rewrites the resolved tree into one that gives the same results sooner. Each pass has a file.

mod chains;
mod draws;
mod liveness;
mod means;
mod remembering;

use self::chains::Nester;
use crate::resolve::tree::{Function, Statement};

/// Rewrites a statement and the functions that were written in it. Only the tests' oracle does without `shortcuts`,
/// which are the passes that change the cases of a search.
pub fn optimize(statement: &mut Statement, functions: &mut [Function], shortcuts: bool) {
    let mut nester = Nester::new();
    for function in functions {
        means::mark(&mut function.body);
        if shortcuts {
            draws::fuse(&mut function.body);
        }
        nester.nest(&mut function.body, &mut function.frame_size, shortcuts);
        if function.chooses {
            function.body = remembering::remembering(std::mem::take(&mut function.body));
        }
        let kept = function.capture_slots.iter().copied().chain(function.own_slot);
        liveness::mark_last_uses(&mut function.body, function.frame_size, kept);
    }
    // The top level is never searched, and a trace should show its shuffles whole.
    let Function { body, frame_size, .. } = &mut statement.code;
    means::mark(body);
    nester.nest(body, frame_size, false);
    liveness::mark_last_uses(body, *frame_size, statement.defines.iter().map(|&(slot, _)| slot));
}
