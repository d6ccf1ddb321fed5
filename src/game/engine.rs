//! What all the runs of one game share.

use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

use foldhash::HashMap;

use super::code::{Code, Work};
use super::hidden::{Classes, Hidden, TableId};
use super::lower::{Scope, lower};
use super::prelude::Prelude;
use super::stop::Effort;
use crate::chance::Form;
use crate::core::markov::Chances;
use crate::ops::rule::Rule;
use crate::solve::{Evaluator, Program};
use crate::value::{List, OperationId, Same, Value};

/// Something that can be done to values that are known.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Action {
    Work(Work),
    Operation(OperationId),
    /// The operation on a list of just its one argument, and then the one item of its result.
    OnItem(OperationId),
    /// The first argument is called with the rest.
    Call,
    /// Whether the first argument, which is no function, matches the second.
    Matches,
    /// A card is turned over, or else only checked to be a card.
    Turn(bool),
}

pub struct Engine<'a> {
    pub program: Program<'a>,
    pub evaluator: &'a mut dyn Evaluator,
    pub form: Form,
    pub effort: Rc<Effort>,
    pub classes: Classes,
    pub chances: Chances,
    /// What each action has given for arguments with a hidden card in them.
    pub results: HashMap<(Action, Vec<Same>), Value>,
    codes: HashMap<usize, Rc<Code>>,
    /// For a pile and a table, what stands for each place.
    rows: HashMap<(usize, TableId), Rc<[Value]>>,
}

thread_local! {
    static PRELUDE: OnceCell<Rc<Prelude>> = const { OnceCell::new() };
}

fn prelude() -> Rc<Prelude> {
    PRELUDE.with(|prelude| prelude.get_or_init(|| Prelude::read().into()).clone())
}

impl<'a> Engine<'a> {
    pub fn new(program: Program<'a>, evaluator: &'a mut dyn Evaluator, form: Form, effort: Effort) -> Engine<'a> {
        let (classes, chances, results, codes, rows) = Default::default();
        Engine { program, evaluator, form, effort: effort.into(), classes, chances, results, codes, rows }
    }

    pub fn code(&mut self, id: usize) -> Rc<Code> {
        let Program { functions, globals } = self.program;
        let lowered = || match id < functions.len() {
            true => lower(id, Scope { functions, first_id: 0, globals }),
            false => {
                let Prelude { functions: own, stand_ins } = &*prelude();
                let is_repeat = stand_ins
                    .iter()
                    .any(|(of, index)| of.operation().rule == Rule::Repeat && functions.len() + index == id);
                Code { is_repeat, ..lower(id, Scope { functions: own, first_id: functions.len(), globals: &[] }) }
            }
        };
        self.codes.entry(id).or_insert_with(|| lowered().into()).clone()
    }

    /// The unread cards at some places of a pile.
    pub fn unread(&mut self, pile: usize, table: TableId, places: Range<usize>) -> List {
        let row = self.rows.entry((pile, table)).or_default();
        if row.len() < places.end {
            *row = (0..places.end).map(|place| Hidden::Unread { pile, place, table }.into()).collect();
        }
        List::row(row, places)
    }

    /// The number of the prelude's function for an operation.
    pub fn stand_in(&self, operation: OperationId) -> Option<usize> {
        prelude().stand_ins.get(&operation).map(|index| self.program.functions.len() + index)
    }
}
