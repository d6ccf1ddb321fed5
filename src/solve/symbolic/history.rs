//! What one case met, for the next to read back.
//!
//! As in the plain search, the body runs from its start for each case, and repeats the last up to the choice that changed.

use super::case::Branch;
use crate::solve::diagram::Term;
use crate::solve::effort::{Effort, Result, Stop};
use crate::source::Span;
use crate::value::Value;

/// What was asked. A case that reads an event back checks this, since any other would give it a wrong answer.
#[derive(PartialEq)]
pub enum Question {
    Call(Span),
    Choice(Span),
    IsPossible(Term),
    Split(Term),
    Drop(Term),
}

/// How a call with nothing unknown in it ended.
#[derive(Clone)]
pub enum Answer {
    Gave(Value),
    Failed,
    Dropped,
    /// It came to a choice, so the solver must run it after all.
    Chooses,
}

pub(super) enum Event {
    Answer(Answer),
    /// The branches that are left, with the current one last.
    Choice(Vec<Branch>),
}

#[derive(Default)]
pub(super) struct History {
    /// Each with its estimated size.
    events: Vec<(Question, Event, u64)>,
    next: usize,
}

impl History {
    /// What an earlier case got here, if one came so far.
    pub fn recall(&mut self, question: &Question) -> Result<Option<&Event>> {
        let Some((asked, event, _)) = self.events.get(self.next) else { return Ok(None) };
        self.next += 1;
        if asked == question { Ok(Some(event)) } else { Err(Stop::Diverged) }
    }

    pub fn add(&mut self, question: Question, event: Event, effort: &Effort) -> Result<()> {
        let bytes = match &event {
            Event::Answer(Answer::Gave(value)) => 48 + value.footprint().bytes,
            Event::Answer(_) => 48,
            Event::Choice(branches) => branches.iter().map(Branch::bytes).sum(),
        };
        self.events.push((question, event, bytes));
        self.next += 1;
        effort.hold(bytes)
    }

    /// Moves to the next case, if there is one.
    pub fn advance(&mut self, effort: &Effort) -> Result<bool> {
        if std::mem::take(&mut self.next) < self.events.len() {
            return Err(Stop::Diverged);
        }
        while let Some((_, event, bytes)) = self.events.last_mut() {
            if let Event::Choice(branches) = event
                && branches.len() > 1
            {
                branches.pop();
                return Ok(true);
            }
            effort.release(*bytes);
            self.events.pop();
        }
        Ok(false)
    }

    pub fn release(self, effort: &Effort) {
        effort.release(self.events.iter().map(|(_, _, bytes)| bytes).sum());
    }
}
