//! What an engine other than the plain search is asked, and what it can come back with.

use std::rc::Rc;

use super::form::{Coverage, Form};
use super::picks::Pick;
use super::policy::Policy;
use super::tally::Outcomes;
use crate::error::{Error, Note};
use crate::value::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Engine {
    Plain,
    /// For shuffles with too many orders to try.
    Solver,
    /// For games that go round, or have decisions.
    Game,
}

#[derive(Clone, Copy)]
pub struct Task {
    pub engine: Engine,
    pub form: Form,
    /// The most work to do.
    pub steps: u64,
}

pub enum Attempt {
    Solved(Box<Solution>),
    /// The picks of a performance that should fail, and what more there is to say of it.
    Fails(Vec<Pick>, Vec<Note>),
    /// The question is wrong, in a way that no one performance shows.
    Refused(Error),
    TooLarge(Error, Outlook),
}

/// What an attempt that ran out has shown of the question.
#[derive(Clone, Copy, PartialEq)]
pub enum Outlook {
    Open,
    /// The solver has had no shuffle to leave unknown, and has not finished one case, as when a known deck is mixed many times.
    Unsuited,
    /// The game goes on for so many turns that neither a search nor the solver would come to its end.
    Long,
}

#[derive(Default)]
pub struct Solution {
    /// Each outcome with its chance, before `given` is made up for. A proof has none.
    pub outcomes: Outcomes,
    /// The form's value, if that is not made from its outcomes.
    pub value: Option<Value>,
    pub coverage: Coverage,
    pub policy: Option<Rc<Policy>>,
    pub note: Option<String>,
}
