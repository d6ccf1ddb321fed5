//! Finds the last use of each local, in a walk from the end of a function to its start.

use crate::resolve::tree::{Expr, Node, Pattern, Slot};

/// Marks each read of a local that no later read can follow. The `kept` slots are never moved from.
pub fn mark_last_uses(body: &mut Expr, frame_size: usize, kept: impl Iterator<Item = Slot>) {
    let mut liveness = Liveness { live: vec![false; frame_size], woken: Vec::new() };
    kept.for_each(|slot| liveness.live[slot] = true);
    liveness.walk(body);
}

struct Liveness {
    /// Whether each slot is read later.
    live: Vec<bool>,
    /// The slots in the order they came to life, so that a branch's can be taken back.
    woken: Vec<Slot>,
}

impl Liveness {
    fn walk(&mut self, expr: &mut Expr) {
        match &mut expr.node {
            Node::Local { slot, last_use } => *last_use = self.wake(*slot),
            Node::If(arms, otherwise) => {
                // Only one result is run, so none of them is later than another.
                let results: Vec<_> = arms.iter_mut().map(|[_, result]| self.branch(result)).collect();
                self.walk(otherwise);
                for ([condition, _], read) in arms.iter_mut().zip(results).rev() {
                    for slot in read {
                        self.wake(slot);
                    }
                    self.walk(condition);
                }
            }
            // The slot of a long chain is assigned again and again, and each value is dead before the next.
            Node::Let(Pattern::Bind(slot), value) => {
                self.live[*slot] = false;
                self.walk(value);
            }
            _ => expr.children().into_iter().rev().for_each(|child| self.walk(child)),
        }
    }

    /// Walks code that may not run, and gives the slots that it alone reads.
    fn branch(&mut self, expr: &mut Expr) -> Vec<Slot> {
        let mark = self.woken.len();
        self.walk(expr);
        let mut read = self.woken.split_off(mark);
        read.retain(|&slot| std::mem::take(&mut self.live[slot]));
        read
    }

    /// Notes a read, and gives whether it is the last.
    fn wake(&mut self, slot: Slot) -> bool {
        let is_last = !std::mem::replace(&mut self.live[slot], true);
        self.woken.extend(is_last.then_some(slot));
        is_last
    }
}
