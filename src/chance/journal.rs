//! Saves redoing work when a body is run again.
//!
//! A case starts with the same choices as the one before it, and as long as they last it must compute the same values
//! in the same order. So each expression that comes before a choice writes its value here, and the next case reads it
//! back, unless the expression made a choice that has since changed.

use super::{Chance, Source};
use crate::value::Value;

#[derive(Default)]
pub struct Journal {
    /// One for each expression, in the order they were begun. `None` until it finishes.
    entries: Vec<Option<Entry>>,
    next: usize,
}

struct Entry {
    value: Value,
    /// How many choices the case had made by the end of the expression.
    choices_made: usize,
    /// The journal's position after the entries of the expressions inside this one.
    next: usize,
}

pub enum Recall {
    Known(Value),
    /// Work the value out, and hand it to [`Chance::remember`] with this place.
    Wanted(usize),
    Unwanted,
}

impl Journal {
    pub fn rewind(&mut self) {
        self.next = 0;
    }

    pub fn position(&self) -> usize {
        self.next
    }

    /// Forgets all that was begun after a choice that is about to change.
    pub fn truncate(&mut self, position: usize) {
        self.entries.truncate(position);
    }
}

impl Chance {
    #[inline]
    pub fn recall(&mut self) -> Recall {
        let scene = &mut *self.scene;
        let unchanged = match &scene.source {
            Source::Search(tape) => tape.unchanged(),
            Source::Trials(_) if scene.position == 0 => 0,
            _ => return Recall::Unwanted,
        };
        let journal = &mut scene.journal;
        let place = journal.next;
        match journal.entries.get_mut(place) {
            Some(Some(entry)) if entry.choices_made <= unchanged => {
                (journal.next, scene.position) = (entry.next, entry.choices_made);
                return Recall::Known(entry.value.clone());
            }
            Some(stale) => *stale = None,
            None => journal.entries.push(None),
        }
        journal.next += 1;
        Recall::Wanted(place)
    }

    pub fn remember(&mut self, place: usize, value: &Value) {
        let scene = &mut *self.scene;
        let entry = Entry { value: value.clone(), choices_made: scene.position, next: scene.journal.next };
        scene.journal.entries[place] = Some(entry);
    }
}
