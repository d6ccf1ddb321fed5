//! Frees the value of a top-level name that has been given to something else, once no function can read it.
//!
//! Functions name globals by index and may name each other, so counting owners cannot tell. Instead, from time to time,
//! this follows every function that a name still holds.

use foldhash::HashSet;

use crate::eval::{Compiled, reach};
use crate::value::Value;

#[derive(Default)]
pub struct Collector {
    /// The globals of used files, which a later `use` can name again.
    exported: HashSet<usize>,
    /// The globals that have a name and hold a function.
    roots: HashSet<usize>,
    /// The globals that have lost their names, but not yet their values.
    hidden: HashSet<usize>,
    /// The steps of the last collection that are yet to be paid for. Each hidden value pays some, and a large one more,
    /// so collecting stays linear and little is kept for long.
    debt: u64,
}

impl Collector {
    pub fn export(&mut self, indexes: impl Iterator<Item = usize>) {
        self.exported.extend(indexes);
    }

    pub fn define(&mut self, index: usize, value: &Value) {
        self.roots.extend(value.footprint().holds_function().then_some(index));
    }

    pub fn hide(&mut self, indexes: impl Iterator<Item = usize>, functions: &[Compiled], globals: &mut [Value]) {
        let mut paid = 0u64;
        for index in indexes.filter(|index| !self.exported.contains(index)) {
            self.roots.remove(&index);
            self.hidden.insert(index);
            paid = paid.saturating_add(256 + globals[index].footprint().bytes / 64);
        }
        self.debt = self.debt.saturating_sub(paid);
        if paid > 0 && self.debt == 0 {
            let live = reach(self.roots.iter().map(|&index| &globals[index]).collect(), functions, globals);
            self.hidden
                .extract_if(|index| !live.globals.contains(index))
                .for_each(|index| globals[index] = Value::None);
            self.debt = live.steps;
        }
    }

    /// Forgets the globals from an index on, as a failed run needs.
    pub fn truncate(&mut self, globals: usize) {
        for set in [&mut self.exported, &mut self.roots, &mut self.hidden] {
            set.retain(|&index| index < globals);
        }
    }
}
