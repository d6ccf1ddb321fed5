//! Saves redoing work when a body is run again.
//!
//! A case starts with the same choices as the one before it, and as long as they last it must compute the same values
//! in the same order. So each expression that comes before a choice writes its value here, and the next case reads it
//! back, unless the expression made a choice that has since changed.
//!
//! Entries are numbered by when their expression began. Any of them may be dropped, at the cost of only time.

use std::collections::BTreeMap;
use std::ops::{Bound, RangeBounds};

use super::{Chance, Source};
use crate::limits::Budget;
use crate::value::Value;

#[derive(Default)]
pub struct Journal {
    entries: BTreeMap<usize, Entry>,
    /// The number that the next expression to begin will have.
    next: usize,
    bytes: u64,
}

struct Entry {
    value: Value,
    /// How many choices the case had made by the end of the expression.
    choices_made: usize,
    /// The number of the first expression after this one and those inside it.
    next: usize,
}

pub enum Recall {
    Known(Value),
    /// Work the value out, and hand it to [`Chance::remember`] with this mark.
    Wanted(Mark),
    Unwanted,
}

/// How far a case had come.
#[derive(Clone, Copy)]
pub struct Mark {
    number: usize,
    choices_made: usize,
}

impl Journal {
    pub fn rewind(&mut self) {
        self.next = 0;
    }

    pub fn position(&self) -> usize {
        self.next
    }

    #[inline]
    pub fn forget(&mut self, numbers: impl RangeBounds<usize>) {
        if self
            .entries
            .last_key_value()
            .is_some_and(|(last, _)| (numbers.start_bound(), Bound::Unbounded).contains(last))
        {
            self.bytes -= self
                .entries
                .extract_if(numbers, |_, _| true)
                .map(|(_, entry)| entry.value.footprint().bytes)
                .sum::<u64>();
        }
    }
}

impl Chance {
    #[inline]
    pub fn mark(&self) -> Mark {
        Mark { number: self.scene.journal.next, choices_made: self.scene.position }
    }

    #[inline]
    pub fn recall(&mut self) -> Recall {
        let mark = self.mark();
        let scene = &mut *self.scene;
        let unchanged = match &scene.source {
            Source::Search(tape) => tape.unchanged(),
            Source::Trials(_) if scene.position == 0 => 0,
            _ => return Recall::Unwanted,
        };
        let journal = &mut scene.journal;
        match journal.entries.get(&mark.number) {
            Some(entry) if entry.choices_made <= unchanged => {
                (journal.next, scene.position) = (entry.next, entry.choices_made);
                return Recall::Known(entry.value.clone());
            }
            Some(_) => journal.forget(mark.number..=mark.number),
            None => {}
        }
        journal.next += 1;
        Recall::Wanted(mark)
    }

    pub fn remember(&mut self, mark: Mark, value: &Value, budget: &Budget) {
        self.forget_unless_chosen(mark);
        let (choices_made, journal) = (self.scene.position, &mut self.scene.journal);
        let bytes = journal.bytes.saturating_add(value.footprint().bytes);
        // The first entry is the likeliest to be a large table that is about to be chosen from.
        if journal.entries.is_empty() || bytes <= budget.limits.max_memory / 8 {
            journal.entries.insert(mark.number, Entry { value: value.clone(), choices_made, next: journal.next });
            journal.bytes = bytes;
        }
    }

    /// Drops what was written since the mark, if no choice came of it. Otherwise a long loop through a function that
    /// only sometimes chooses would keep every value that it ever made.
    #[inline]
    pub fn forget_unless_chosen(&mut self, mark: Mark) {
        let journal = &mut self.scene.journal;
        if self.scene.position == mark.choices_made && journal.next > mark.number {
            journal.forget(mark.number..journal.next);
        }
    }
}
