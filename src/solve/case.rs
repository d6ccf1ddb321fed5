//! One case of the solver, and the history from which the next one is run.
//!
//! As in the plain search, the body runs from its start for each case. What it met before the choice that changed is
//! read back from the history.

use std::rc::Rc;

use dashu_int::UBig;
use dashu_ratio::RBig;

use super::effort::{Effort, Step, Stop};
use super::places::Places;
use super::sym::Sym;
use super::term::Term;
use crate::chance::{Pick, Site, Trail};
use crate::limits::MAX_CHOICES;
use crate::value::Value;

/// The results of some choices, and all the orders of its shuffles that agree with what it has learnt.
#[derive(Clone)]
pub struct Case {
    /// A truth, which some deal always makes true.
    pub learnt: Term,
    pub places: Rc<Places>,
    /// The order of each pending shuffle, once something has read it.
    pub settled: Rc<Vec<Option<Sym>>>,
    /// The chance of its choices, apart from what it has learnt.
    pub chance: RBig,
    /// How many orders its shuffles have, before it has learnt anything.
    pub orders: UBig,
    /// What a performance would pick, for the replay of a failure.
    pub picks: Trail<Sym>,
}

impl Case {
    pub fn record(&mut self, site: Site, value: Sym) -> Step<()> {
        self.picks = self.picks.then(vec![Pick { site, value }]);
        if self.picks.len() > MAX_CHOICES { Err(Stop::Endless) } else { Ok(()) }
    }
}

/// One way to go on: a value, and the case in which it is the value.
#[derive(Clone)]
pub struct Branch {
    pub value: Sym,
    pub case: Case,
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

enum Event {
    Answer(Answer),
    /// The branches that are left, with the current one last.
    Choice(Vec<Branch>),
}

#[derive(Default)]
pub struct History {
    /// Each with its estimated size.
    events: Vec<(Event, u64)>,
    next: usize,
}

impl History {
    pub fn recall_answer(&mut self) -> Option<Answer> {
        let Event::Answer(answer) = self.recall()? else { unreachable!("a case repeats the one before it") };
        Some(answer.clone())
    }

    pub fn recall_branch(&mut self) -> Option<Branch> {
        let Event::Choice(branches) = self.recall()? else { unreachable!("a case repeats the one before it") };
        branches.last().cloned()
    }

    fn recall(&mut self) -> Option<&Event> {
        let (event, _) = self.events.get(self.next)?;
        self.next += 1;
        Some(event)
    }

    pub fn add_answer(&mut self, answer: Answer, effort: &Effort) -> Step<()> {
        let bytes = if let Answer::Gave(value) = &answer { value.footprint().bytes } else { 0 };
        self.add(Event::Answer(answer), 48 + bytes, effort)
    }

    /// Gives the first branch.
    pub fn add_choice(&mut self, mut branches: Vec<Branch>, effort: &Effort) -> Step<Branch> {
        let first = branches.first().ok_or(Stop::Dropped)?.clone();
        let bytes = branches.iter().map(Branch::bytes).sum();
        branches.reverse();
        self.add(Event::Choice(branches), bytes, effort).map(|()| first)
    }

    fn add(&mut self, event: Event, bytes: u64, effort: &Effort) -> Step<()> {
        self.events.push((event, bytes));
        self.next += 1;
        effort.hold(bytes)
    }

    /// Moves to the next case, if there is one.
    pub fn advance(&mut self, effort: &Effort) -> bool {
        self.next = 0;
        while let Some((event, bytes)) = self.events.last_mut() {
            if let Event::Choice(branches) = event
                && branches.len() > 1
            {
                branches.pop();
                return true;
            }
            effort.release(*bytes);
            self.events.pop();
        }
        false
    }
}

impl Branch {
    pub fn bytes(&self) -> u64 {
        let known = self.value.value().map_or(0, |value| value.footprint().bytes);
        400 + known + 48 * self.value.facts().size as u64
    }
}
