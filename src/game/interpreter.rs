//! What all the runs of one game share, and the reasons that they may all be stopped.
//!
//! The methods that run instructions are in the files named for them, starting from `step.rs`.

use std::ops::Range;
use std::rc::Rc;

use foldhash::HashMap;
use foldhash::fast::RandomState;
use indexmap::IndexMap;

use super::bytecode::{Bytecode, Opcode};
use super::hidden::{Classes, CountStyle, CounterSet, Hidden, PileId, Refinement, TableId};
use super::learned::{ResultsSeen, Summaries};
use super::lower::lower;
use super::shown_totals::ShownTotals;
use crate::chance::{Form, Task};
use crate::core::markov::{Chances, OutOfSteps};
use crate::error::Error;
use crate::limits::Budget;
use crate::limits::effort::{Effort, Exhausted};
use crate::ops::rule::Asking;
use crate::solve::{Evaluator, ProgramView};
use crate::source::Span;
use crate::value::{FunctionId, List, OperationId, Same, Value};

pub type Result<T, E = Interruption> = std::result::Result<T, E>;
pub type GameEffort = Effort<Interruption>;

/// Why the exploration of a game stops short. After `Refine`, `GuessesChanged` or `ResultsChanged`, it starts again.
/// `guesses.rs` turns each `Reads…` and `Needs…` into `GuessesChanged`, once it has made the change.
pub enum Interruption {
    /// The program tells apart some cards that were in one class.
    Refine(Box<Refinement>),
    /// The program reads the values of these counters, so they cannot be left out of the state.
    ReadsCounters(CounterSet),
    /// The program reads a card again, in a deck of this length, so its cards cannot be left out either.
    ReadsSpentCard {
        deck_length: usize,
    },
    /// The program subtracts these counters, or takes their remainder. It need not read them if they are given this style.
    NeedsStyle(CounterSet, CountStyle),
    /// The program scores the collected list that has this counter, with this function.
    NeedsScore(CounterSet, Value),
    /// A guess about what the states can leave out has been made, corrected or ruled out.
    GuessesChanged,
    /// Continuations must be made for other results than they were. See `tail_calls.rs`.
    ResultsChanged,
    /// The question has no answer, and this says why.
    Refused(Error),
    TooLarge,
}

impl From<Exhausted> for Interruption {
    fn from(_: Exhausted) -> Interruption {
        Interruption::TooLarge
    }
}

impl From<OutOfSteps> for Interruption {
    fn from(_: OutOfSteps) -> Interruption {
        Interruption::TooLarge
    }
}

/// The only errors that the engine's own work can raise are those of the limits.
impl From<Error> for Interruption {
    fn from(_: Error) -> Interruption {
        Interruption::TooLarge
    }
}

/// Something that makes no choice, and can be done to values that are known.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Computation {
    Opcode(Opcode),
    Operation(OperationId),
    /// An operation that changes each item of a list, such as `face_up`, done to one item.
    OnItem(OperationId),
    /// Calls the first argument with the rest.
    Call,
    /// Whether the second argument matches the first, as a card may match `red`.
    Matches,
    /// Checks that the argument is a card, and turns it over if this is `true`.
    Turn(bool),
}

pub struct Interpreter<'a> {
    pub program: ProgramView<'a>,
    /// Runs whatever involves no choice and nothing hidden, far quicker than bytecode could.
    pub evaluator: &'a mut dyn Evaluator,
    pub form: Form,
    /// The most that the answer may be out by.
    pub tolerance: f64,
    pub effort: Rc<GameEffort>,
    pub classes: Classes,
    pub chances: Chances,
    /// The results of computations on hidden cards, by their arguments. They are worth keeping, since each was found by
    /// running the computation on every card that the hidden one may be.
    pub memo: HashMap<(Computation, Vec<Same>), Value>,
    /// By the function that an expression is in, and the instruction that starts it.
    pub summaries: HashMap<(FunctionId, usize), Summaries>,
    pub results_seen: ResultsSeen,
    pub shown_totals: ShownTotals,
    /// Whether announcements are passed over, or `None` if that may yet be tried. See `seats.rs`.
    pub skips_announcements: Option<bool>,
    /// For each `decide` that has been run, what `Run::is_negated` was then. It is `None` once that has been both true
    /// and false, and the script has said that this is intended. See `sides.rs`.
    pub is_negated_at: HashMap<Span, Option<bool>>,
    /// Each player who has had a seat, and how they were asked, if they have been.
    pub seated: IndexMap<Value, Option<Asking>, RandomState>,
    /// Whether a `while`, an `until` or a recursion has been run, and the size of the largest whole number that has been
    /// compared. They help to tell whether a game that is too large has a cap.
    pub may_be_endless: bool,
    pub greatest_compared: u64,
    bytecodes: HashMap<FunctionId, Rc<Bytecode>>,
    /// The unread cards of a whole pile, in order. Lists of them share this, so that `drop 1 deck` copies nothing.
    rows: HashMap<(PileId, TableId), Rc<[Value]>>,
}

impl<'a> Interpreter<'a> {
    pub fn new(program: ProgramView<'a>, evaluator: &'a mut dyn Evaluator, task: Task, budget: &Budget) -> Self {
        let (classes, chances, memo, summaries, results_seen, is_negated_at, seated, bytecodes, rows) =
            Default::default();
        Interpreter {
            program,
            evaluator,
            form: task.form,
            tolerance: task.tolerance,
            effort: GameEffort::new(task.steps, budget).into(),
            classes,
            chances,
            memo,
            summaries,
            results_seen,
            skips_announcements: None,
            // Any other form needs the best play itself, and not just what it is worth.
            shown_totals: if matches!(task.form, Form::Mean | Form::Worth) {
                ShownTotals::ReadSoFar
            } else {
                ShownTotals::Needed
            },
            is_negated_at,
            seated,
            may_be_endless: false,
            greatest_compared: 0,
            bytecodes,
            rows,
        }
    }

    /// A function's bytecode, which is made when it is first needed.
    pub fn bytecode(&mut self, function: FunctionId) -> Rc<Bytecode> {
        self.bytecodes.entry(function).or_insert_with(|| lower(function, self.program).into()).clone()
    }

    /// The unread cards at some places of a pile, as a list.
    pub fn unread(&mut self, pile: PileId, table: TableId, places: Range<usize>) -> List {
        let row = self.rows.entry((pile, table)).or_default();
        if row.len() < places.end {
            *row = (0..places.end).map(|place| Hidden::Unread { pile, place, table }.into()).collect();
        }
        List::row(row, places)
    }

    /// Splits a class of cards. No hidden value that was made before means anything after this.
    pub fn refine(&mut self, refinement: Refinement) {
        self.classes.refine(refinement);
        self.memo.clear();
    }
}

/// The allowance of steps, in the form that the solvers of `core/markov/` take it.
pub fn spending(effort: &GameEffort) -> impl Fn(usize) -> Result<(), OutOfSteps> {
    |steps| effort.spend(steps).map_err(|_| OutOfSteps)
}
