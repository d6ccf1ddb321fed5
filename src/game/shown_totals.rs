//! Running totals that the player is shown, though the best play does not depend on them.
//!
//! People put the score in `seen`, since it is on the table. That reads it, so it cannot be a counter, and the game has a state
//! for every score. But if the score is only added to the outcome, a player who knows the rest of the state has no use for it.
//! So once a game proves large, such totals are tried as counters after all, and the player is shown 0 in their place. In the same
//! way, a [collected](super::collected) list of the plays so far is shown sorted.
//!
//! The answer is still exact, if that player never has to guess the state. The real player can do at least as well, since they
//! see all that this one does. And they can do no better, since nobody can beat the best play with the state in full view. If
//! the player does have to guess, a total may have been their clue, so the game is explored again with everything shown.

use super::collected::sorted;
use super::hidden::{Classes, Hidden, holds_hidden, replace_hidden};
use crate::value::{Kind, Value};

/// A `seen` of more bytes than this is never masked. A list with more items is surely larger, so it need not be taken apart.
const MOST_BYTES: u64 = 4096;

#[derive(Clone, Copy, PartialEq)]
pub enum ShownTotals {
    /// They are read, while the game is still small.
    ReadSoFar,
    LeftOut,
    /// They are read, and must be.
    Needed,
}

/// The parts of `seen` that the player is not shown, each as a path of indexes. They are the same at every decision, even where
/// they hold no count. Otherwise which parts were missing might tell the player something of the state.
#[derive(Default)]
pub struct Mask(Vec<Vec<usize>>);

impl Mask {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Adds the place of each count or collected list in a value, and gives whether any is new.
    pub fn cover_counts(&mut self, value: &Value, path: &mut Vec<usize>) -> bool {
        let before = self.0.len();
        if let Some(Hidden::Count { .. } | Hidden::Collected { .. }) = Hidden::of(value) {
            self.0.extend((!self.0.contains(path)).then(|| path.clone()));
        } else if holds_hidden(value) {
            for (index, part) in value.parts().iter().enumerate() {
                path.push(index);
                self.cover_counts(part, path);
                path.pop();
            }
        }
        self.0.len() > before
    }

    pub fn apply(&self, seen: Value) -> Value {
        self.0.iter().fold(seen, |seen, path| {
            // To sort a list and to mask one of its items give different results in different orders, which could tell the player
            // whether that list was collected. So a part that has another masked part inside it is left out whole.
            let holds_another = self.0.iter().any(|other| other.len() > path.len() && other.starts_with(path));
            let masked = |part: &Value| {
                if holds_another || part.kind() == Kind::Number { Some(Value::Int(0)) } else { sorted(part) }
            };
            changed_at(&seen, path, &masked).unwrap_or(seen)
        })
    }
}

/// Gives `None` if the value has no part there, or `change` gives that.
fn changed_at(value: &Value, path: &[usize], change: &dyn Fn(&Value) -> Option<Value>) -> Option<Value> {
    let [index, rest @ ..] = path else { return change(value) };
    if value.as_list().is_some_and(|list| list.len() as u64 > MOST_BYTES) {
        return None;
    }
    let mut parts = value.parts();
    parts[*index] = changed_at(parts.get(*index)?, rest, change)?;
    value.with_parts(parts)
}

/// What the player is shown of the counts and the collected lists in `seen`.
pub fn without_counts(seen: &Value, classes: &Classes) -> Value {
    if seen.footprint().bytes > MOST_BYTES {
        return seen.clone();
    }
    replace_hidden(seen, &mut |hidden| match hidden {
        Hidden::Count { .. } => Value::Int(0),
        _ => classes.sorted_items(&hidden.into()).unwrap_or(hidden.into()),
    })
}
