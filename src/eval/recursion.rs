//! Remembers what recursive functions give, for as long as their arguments are seen to repeat.
//!
//! Most recursion never repeats, and must not pay for a table. So calls are looked up only in short *samples*, which go on
//! for as long as enough of them are found.

use std::ops::Range;

use foldhash::HashMap;
use smallvec::SmallVec;

use crate::limits::Budget;
use crate::value::{FunctionId, Same, Value};

const SAMPLE: usize = 1024;
const ENOUGH_FOUND: usize = 8;
/// The calls between two samples. The wait doubles each time that a sample finds too few.
const WAITS: Range<usize> = 1 << 12..1 << 20;
/// Hashing larger arguments may cost more than the call, and keeping them stops their being changed in place.
const LARGEST_ARGUMENT: u64 = 2048;
const LARGEST_RESULT: u64 = 1 << 16;

/// A function, whether it was called inside a form, and all that it was given or has captured.
pub type CallKey = (FunctionId, bool, SmallVec<[Same; 3]>);

/// A call whose result is to be memoised, unless it turns out to have printed or chosen. The counts are from its start.
pub struct Unfinished {
    pub call: CallKey,
    pub effects_and_choices: (usize, usize),
}

#[derive(Default)]
pub struct Recursion {
    recent: HashMap<CallKey, Value>,
    recent_bytes: u64,
    older: HashMap<CallKey, Value>,
    sampled: usize,
    found: usize,
    wait: usize,
}

impl Recursion {
    /// Counts a call of any function, and gives how many after it need not be looked at.
    pub fn calls_to_skip(&mut self) -> usize {
        self.sampled += 1;
        if self.sampled < SAMPLE {
            return 0;
        }
        self.sampled = 0;
        self.wait = if std::mem::take(&mut self.found) >= ENOUGH_FOUND {
            0
        } else {
            (2 * self.wait).clamp(WAITS.start, WAITS.end)
        };
        self.wait
    }

    pub fn call<'a>(
        function: FunctionId,
        is_in_a_form: bool,
        given: impl Iterator<Item = &'a Value>,
    ) -> Option<CallKey> {
        let is_plain = |value: &Value| value.footprint().bytes <= LARGEST_ARGUMENT && !value.footprint().may_choose();
        Some((
            function,
            is_in_a_form,
            given.map(|value| is_plain(value).then(|| Same(value.clone()))).collect::<Option<_>>()?,
        ))
    }

    pub fn recall(&mut self, call: &CallKey) -> Option<Value> {
        self.recent.get(call).or_else(|| self.older.get(call)).inspect(|_| self.found += 1).cloned()
    }

    /// When its share of the memory is full, it forgets the older half. A recursion mostly asks for what it has just worked
    /// out, and if that were forgotten too, all the calls below it would be made again.
    pub fn remember(&mut self, call: CallKey, result: &Value, budget: &Budget) {
        let bytes =
            call.2.iter().map(|given| &given.0).chain([result]).map(|value| 64 + value.footprint().bytes).sum::<u64>();
        if result.footprint().bytes > LARGEST_RESULT {
            return;
        } else if self.recent_bytes + bytes > budget.limits.max_memory / 16 {
            self.older = std::mem::take(&mut self.recent);
            self.recent_bytes = 0;
        }
        self.recent_bytes += bytes;
        self.recent.insert(call, result.clone());
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::limits::Limits;

    #[test]
    fn a_full_table_keeps_its_recent_results_and_forgets_its_oldest() {
        let budget = Budget::new(Limits { max_memory: 1 << 20, ..Limits::default() });
        let call = |n: i64| Recursion::call(FunctionId::new(0), false, [Value::Int(n)].iter()).unwrap();
        let mut recursion = Recursion::default();
        for n in 0..5000 {
            recursion.remember(call(n), &Value::Int(n), &budget);
            let earlier = (n - 100).max(0);
            assert_eq!(recursion.recall(&call(earlier)), Some(Value::Int(earlier)));
        }
        assert_eq!(recursion.recall(&call(0)), None);
    }
}
