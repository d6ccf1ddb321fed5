//! Where some lists and maps came from.

use foldhash::HashMap;

use crate::source::Span;
use crate::value::Value;

const MOST_BYTES: u64 = 1 << 20;

#[derive(Clone, Copy, PartialEq)]
pub enum Label {
    /// Cards in the order that the `draw_hand` here gave them, or what has been made of them one by one.
    Hand {
        drawn: Span,
        is_changed: bool,
    },
    Packets,
    Ranks,
    Tally,
    /// The values of a tally.
    Counts,
    /// The result of a form.
    Odds {
        joined_maps: bool,
    },
    /// Outcomes without their weights.
    Outcomes,
}

/// A value is known by its address. Holding on to it keeps any other from getting that address.
#[derive(Default)]
pub struct Labels {
    by_address: HashMap<usize, (Value, Label)>,
    bytes: u64,
}

impl Labels {
    pub fn get(&self, value: &Value) -> Option<Label> {
        self.by_address.get(&value.address()?).map(|&(_, label)| label)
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
