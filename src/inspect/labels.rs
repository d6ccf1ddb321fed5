//! Where some lists and maps came from.

use foldhash::HashMap;

use crate::ops::facts::Content;
use crate::source::Span;
use crate::value::{List, Value};

const MOST_BYTES: u64 = 1 << 20;

#[derive(Clone)]
pub struct Label {
    pub content: Content,
    /// The call that it started from.
    pub made_at: Span,
    /// If other cards have been joined to a hand, the hand's own.
    pub own_cards: Option<List>,
}

impl Label {
    pub fn is_hand(&self) -> bool {
        matches!(self.content, Content::Hand | Content::ChangedHand)
    }
}

/// Equal lists may have come from different places, so a label belongs to one list in memory, which is kept alive.
/// Whatever makes a new list from a labelled one must pass the label on.
#[derive(Default)]
pub struct Labels {
    by_address: HashMap<usize, (Value, Label)>,
    bytes: u64,
}

impl Labels {
    pub fn get(&self, value: &Value) -> Option<Label> {
        self.by_address.get(&value.address()?).map(|(_, label)| label.clone())
    }

    /// Old labels are forgotten to make room, which can only lose a warning.
    pub fn add(&mut self, value: &Value, label: Label) {
        let bytes = value.footprint().bytes;
        let Some(address) = value.address().filter(|_| bytes < MOST_BYTES / 2) else { return };
        self.bytes += bytes;
        if self.bytes > MOST_BYTES {
            *self = Labels { by_address: HashMap::default(), bytes };
        }
        self.by_address.insert(address, (value.clone(), label));
    }
}
