//! How near a performance came to passing every `given`, which guides the local search for an example.

use crate::value::Value;

#[derive(Clone, Copy, Default)]
pub struct NearMiss {
    pub givens_passed: usize,
    /// The calls and comparisons that it made.
    pub steps: usize,
    /// How far apart the sides of its last comparison were, or how many items decided its last `all` or `any`. The last test is
    /// usually the one that got it dropped.
    pub distance: u64,
}

impl NearMiss {
    /// No more items of a list are looked at, since it may be a huge range.
    pub const MOST_ITEMS: usize = 2048;

    /// Notes a comparison. To become equal, two lists must first have the same length, and then the same items.
    pub fn compared(&mut self, sides: &[Value; 2]) {
        self.steps += 1;
        self.distance = match sides {
            [Value::Int(left), Value::Int(right)] => left.abs_diff(*right),
            [Value::List(left), Value::List(right)] if left.len() == right.len() => {
                let pairs = left.iter().zip(right.iter()).take(Self::MOST_ITEMS);
                pairs.filter(|(left, right)| left != right).count() as u64
            }
            [Value::List(left), Value::List(right)] => {
                Self::MOST_ITEMS.saturating_add(left.len().abs_diff(right.len())) as u64
            }
            _ => 1,
        };
    }
}
