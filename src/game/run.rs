//! A *run* is one way that the game is going, from one state to the next: a call stack, and the cards that are left.
//!
//! At a choice, the run is copied once for each result.

use std::rc::Rc;

use super::bytecode::{Bytecode, Instruction, SlotOrConstant};
use super::hidden::{CardType, Classes, Hidden, PileId, holds_hidden, replace_hidden};
use super::interpreter::{Interpreter, Interruption, Result};
use super::learned::Summary;
use crate::chance::choices::Cursor;
use crate::chance::{Announcement, Observation, Pick, Site, Trail};
use crate::core::markov::{ChanceId, Chances};
use crate::error::Error;
use crate::ops::rule::Asking;
use crate::resolve::tree::Slot;
use crate::solve::OperationCall;
use crate::source::Span;
use crate::value::{Function, Items, Value};

#[derive(Clone)]
pub struct CallFrame {
    pub code: Rc<Bytecode>,
    /// The index of the instruction that runs next. In a frame that waits for a callee, it is the one after the call.
    pub next: usize,
    /// Where its slots start among those of the run.
    pub base: usize,
    /// What the callers that kept no frame would do to its result, such as add a number, or `none`. See `tail_calls.rs`.
    pub continuation: Value,
}

/// What is left to do with a function's result, on behalf of callers that have kept no frame. It is stored as a value, so
/// that a state can hold it as it does any other. `is_negated` is what those callers would count for in [`Run::is_negated`].
pub enum Continuation {
    Unchanged,
    Add(Value),
    SubtractFrom {
        number: Value,
        is_negated: bool,
    },
    /// For each of the results in [`super::learned::ResultsSeen`], a list of what it becomes, which is empty if the caller
    /// would fail.
    Table {
        outcomes: Value,
        is_negated: bool,
    },
}

impl Continuation {
    pub fn of(value: &Value) -> Continuation {
        match value {
            Value::None => Continuation::Unchanged,
            Value::List(list) => match (list.at(0), list.at(1) == Value::True) {
                (outcomes @ Value::List(_), is_negated) => Continuation::Table { outcomes, is_negated },
                (number, is_negated) => Continuation::SubtractFrom { number, is_negated },
            },
            number => Continuation::Add(number.clone()),
        }
    }

    pub fn negates(&self) -> bool {
        matches!(
            self,
            Continuation::SubtractFrom { is_negated: true, .. } | Continuation::Table { is_negated: true, .. }
        )
    }
}

impl From<Continuation> for Value {
    fn from(continuation: Continuation) -> Value {
        match continuation {
            Continuation::Unchanged => Value::None,
            Continuation::Add(number) => number,
            Continuation::SubtractFrom { number: first, is_negated }
            | Continuation::Table { outcomes: first, is_negated } => vec![first, is_negated.into()].into(),
        }
    }
}

/// Some shuffled cards. Its places are numbered from 0.
#[derive(Clone)]
pub struct ShuffledPile {
    pub places: usize,
    /// How many cards of each type lie at the places that are still unread.
    pub left: Vec<u32>,
    /// If this run split it off another pile (see `hands.rs`): that pile, and for each place here, its place there.
    pub part_of: Option<(PileId, Rc<[usize]>)>,
}

/// What a run has found at a place. Values that mention the place are brought up to date only when they are used.
#[derive(Clone, Copy)]
pub struct ReadCard {
    pub pile: PileId,
    pub place: usize,
    pub card_type: CardType,
}

#[derive(Clone, Default)]
pub struct Run {
    pub frames: Vec<CallFrame>,
    /// The slots of all the frames.
    pub slots: Vec<Value>,
    pub piles: Vec<ShuffledPile>,
    pub reads: Vec<ReadCard>,
    /// Whether the player has made a decision since the start of the game.
    pub has_decided: bool,
    /// Whether this is no part of the game, and only finds out what a caller would do with a result.
    pub is_look_ahead: bool,
    /// Whether this is no part of the game, and only finds the results of an expression.
    pub is_for_summary: bool,
    /// The chance of coming here from the last state.
    pub chance: ChanceId,
    /// Whether it could have gone another way since the last state.
    pub has_forked: bool,
    /// Whether it has gone past a place where it could have met other runs. See [`Run::end_round`].
    pub is_overdue: bool,
    /// How often it has gone round a `while`, or entered a function that calls itself, since the last state.
    pub rounds: usize,
    /// The latest loop or recursive call in the script's own text, for an error to point at.
    pub loop_at: Span,
    /// The result of each choice and decision since the last state. It is `None` except while `witness.rs` runs a path
    /// again.
    pub picks: Option<Trail>,
    /// The last of its forks, whose storage the next one uses again.
    pub spare: Option<Box<Run>>,
}

/// How a run ends, and so what kind of state it has come to.
pub enum RunEnd {
    /// The game goes on, but other runs may come to this same point, so it is made a state.
    Checkpoint,
    /// It has only stopped on its way to a state, which `explore.rs` may know already. If not, it is followed on from here.
    Overdue,
    Decides(Box<PendingDecision>),
    Announces(Box<Announcement>, Site),
    /// The body of the form gives its outcome.
    Gives(Value),
    /// A `given` is false.
    Dropped(Span),
    Fails,
}

impl RunEnd {
    pub fn goes_on(&self) -> bool {
        matches!(self, RunEnd::Checkpoint | RunEnd::Overdue | RunEnd::Decides(_) | RunEnd::Announces(..))
    }
}

/// Is told how each run ends.
pub type OnEnd<'v> = dyn FnMut(&mut Interpreter<'_>, &mut Run, RunEnd) -> Result<()> + 'v;

pub struct PendingDecision {
    pub observation: Observation,
    pub asking: Asking,
    pub call: OperationCall,
}

/// Why an instruction has not been done.
pub enum Pause {
    /// It needs to know the type of card at a place, and is then tried again.
    Read {
        pile: PileId,
        place: usize,
    },
    /// It needs to know which types lie at these places, but not in which order, and is then tried again.
    Hand {
        pile: PileId,
        places: Vec<usize>,
    },
    /// It is a call, whose result is one of these, picked by chance.
    Choice(Box<dyn Cursor>, Site),
    /// It starts an expression that has this summary, ends before this instruction, and gives its value to this slot.
    Summary(Rc<Summary>, (usize, Slot)),
    End(RunEnd),
    Interrupted(Interruption),
}

pub type Paused<T> = Result<T, Pause>;
/// The script has an error here. Which error does not matter, since the ordinary evaluator will replay the case.
pub const FAILS: Pause = Pause::End(RunEnd::Fails);

impl From<Interruption> for Pause {
    fn from(interruption: Interruption) -> Pause {
        Pause::Interrupted(interruption)
    }
}

impl From<Error> for Pause {
    fn from(_: Error) -> Pause {
        FAILS
    }
}

impl CallFrame {
    /// Whether the result of the call that it is about to make would count against its own, by `sides.rs`.
    pub fn negates_callee(&self) -> bool {
        Continuation::of(&self.continuation).negates() != self.code.instructions[self.next].is_negated_recursion()
    }

    /// The slot for the result of the call at an index.
    pub fn result_slot(&self, index: usize) -> Slot {
        let Instruction::Call { to, .. } = self.code.instructions[index] else {
            unreachable!("only a call is waited for")
        };
        to
    }
}

impl ShuffledPile {
    /// The type of each unread card, in no particular order.
    pub fn unread_types(&self) -> impl Iterator<Item = CardType> {
        self.left
            .iter()
            .enumerate()
            .flat_map(|(index, &count)| std::iter::repeat_n(CardType::new(index), count as usize))
    }
}

impl Run {
    /// Is called between two rounds of a loop or a recursion, and ends the run there if the caller wants a state.
    ///
    /// It also ends a run that has gone many rounds. Otherwise `while true do …` with no choice in it would run until
    /// the steps were used up. This way it comes back to an earlier state, and is reported as stuck.
    ///
    /// A round often starts with a decision, which is a state anyway. So in a function that decides, the run goes on, but
    /// is *overdue*: it ends before it does anything that might fork it or take long.
    pub fn end_round(&mut self, is_worth_a_state: bool) -> Paused<()> {
        const MOST_ROUNDS: usize = 64;
        if !is_worth_a_state && self.rounds <= MOST_ROUNDS {
            return Ok(());
        }
        self.end_if_overdue()?;
        self.is_overdue = true;
        if !self.frame().code.decides || self.is_look_ahead {
            return self.end_if_overdue();
        }
        // It is the throws of dice that often meet here. The key of a run with cards or counters would cost too much.
        let hides = |frame: &CallFrame| {
            holds_hidden(&frame.continuation) || self.live(frame).any(|(_, value)| holds_hidden(value))
        };
        let may_meet = self.chance != Chances::CERTAIN && self.piles.is_empty() && !self.frames.iter().any(hides);
        if may_meet { Err(Pause::End(RunEnd::Overdue)) } else { Ok(()) }
    }

    pub fn end_if_overdue(&self) -> Paused<()> {
        if self.is_overdue { Err(Pause::End(RunEnd::Checkpoint)) } else { Ok(()) }
    }

    pub fn new(loop_at: Span) -> Run {
        Run { chance: Chances::CERTAIN, loop_at, ..Run::default() }
    }

    /// A run that has only a copy of the running function's frame, with no callers and no cards.
    pub fn with_frame_alone(&self) -> Run {
        let frame = self.frame();
        Run {
            frames: vec![CallFrame { base: 0, continuation: Value::None, ..frame.clone() }],
            slots: self.slots[frame.base..].to_vec(),
            ..Run::new(self.loop_at)
        }
    }

    /// Becomes a copy of another run, in the storage that it has. A slot that is not live may keep what it held.
    pub fn copy_from(&mut self, other: &Run) {
        let Run {
            frames,
            slots,
            piles,
            reads,
            picks,
            has_decided,
            is_look_ahead,
            is_for_summary,
            chance,
            has_forked,
            is_overdue,
            rounds,
            loop_at,
            spare: _,
        } = self;
        frames.clone_from(&other.frames);
        slots.resize(other.slots.len(), Value::None);
        for frame in &other.frames {
            other.live(frame).for_each(|(slot, value)| slots[frame.base + slot].set(value.clone()));
        }
        if !(piles.is_empty() && other.piles.is_empty()) {
            piles.clone_from(&other.piles);
            reads.clone_from(&other.reads);
        }
        picks.clone_from(&other.picks);
        (*has_decided, *is_look_ahead, *is_for_summary, *chance) =
            (other.has_decided, other.is_look_ahead, other.is_for_summary, other.chance);
        (*has_forked, *is_overdue, *rounds, *loop_at) =
            (other.has_forked, other.is_overdue, other.rounds, other.loop_at);
    }

    /// The frame of the function that is running.
    pub fn frame(&self) -> &CallFrame {
        &self.frames[self.frames.len() - 1]
    }

    pub fn jump_to(&mut self, instruction: usize) {
        let last = self.frames.len() - 1;
        self.frames[last].next = instruction;
    }

    pub fn get<'a>(&'a self, operand: &'a SlotOrConstant) -> &'a Value {
        operand.among(&self.slots[self.frame().base..])
    }

    /// The last argument of the call that is the next instruction.
    pub fn last_argument(&self) -> &Value {
        let Instruction::Call { arguments, .. } = &self.frame().code.instructions[self.frame().next] else {
            unreachable!("this is asked only at a decision")
        };
        self.get(&arguments[arguments.len() - 1])
    }

    /// At a decision, puts a value in place of `seen`, unless anything else will read that.
    pub fn replace_if_only_shown(&mut self, seen: Value) {
        let CallFrame { code, next, .. } = self.frame();
        if let Instruction::Call { arguments, .. } = &code.instructions[*next]
            && let [_, SlotOrConstant::Slot(slot)] = arguments[..]
            && !matches!(arguments[0], SlotOrConstant::Slot(options) if options == slot)
            && !code.live[next + 1].contains(&slot)
        {
            self.set(slot, seen);
        }
    }

    pub fn set(&mut self, slot: Slot, value: Value) {
        let base = self.frame().base;
        self.slots[base + slot].set(value);
    }

    /// `closure` is the function as a value, which holds what it captured. The prelude's loops are entered without one.
    pub fn push_frame(
        &mut self,
        code: Rc<Bytecode>,
        closure: Option<&Rc<Function>>,
        arguments: impl IntoIterator<Item = Value>,
        continuation: Value,
    ) {
        let base = self.slots.len();
        self.slots.extend(arguments);
        self.slots.resize(base + code.frame_size, Value::None);
        if let Some(closure) = closure {
            for (slot, value) in code.capture_slots.iter().zip(&closure.captured) {
                self.slots[base + slot] = value.clone();
            }
            if let Some(slot) = code.own_slot {
                self.slots[base + slot] = Value::Function(closure.clone());
            }
        }
        self.frames.push(CallFrame { code, next: 0, base, continuation });
    }

    pub fn pop_frame(&mut self) {
        self.slots.truncate(self.frame().base);
        self.frames.pop();
    }

    /// Gives a result to the call that is the next instruction, and moves past it.
    pub fn finish_call(&mut self, result: Value) {
        let call = self.frame().next;
        self.set(self.frame().result_slot(call), result);
        self.jump_to(call + 1);
    }

    pub fn record_picks(&mut self, picks: impl FnOnce() -> Vec<Pick>) {
        if let Some(earlier) = self.picks.take() {
            self.picks = Some(earlier.then(picks()));
        }
    }

    /// Each live slot of a frame, with its value.
    pub fn live<'a>(&'a self, frame: &'a CallFrame) -> impl Iterator<Item = (Slot, &'a Value)> {
        frame.code.live[frame.next].iter().map(|&slot| (slot, &self.slots[frame.base + slot]))
    }

    /// Whether the result of the running function counts against the outcome, because it is to be negated an odd number
    /// of times on its way back.
    pub fn is_negated(&self) -> bool {
        let negates = |caller: &&CallFrame| caller.code.instructions[caller.next - 1].is_negated_recursion();
        let by_callers = self.frames.iter().rev().skip(1).filter(negates).count();
        let by_tail_calls = self.frames.iter().filter(|frame| Continuation::of(&frame.continuation).negates());
        (by_callers + by_tail_calls.count()) % 2 == 1
    }

    pub fn pile(&self, pile: PileId) -> &ShuffledPile {
        &self.piles[pile.index()]
    }

    pub fn cards_left(&mut self, pile: PileId) -> &mut [u32] {
        &mut self.piles[pile.index()].left
    }

    /// The type of the card at a place, if this run has read it.
    pub fn type_at(&self, pile: PileId, place: usize) -> Option<CardType> {
        self.reads.iter().find(|read| read.place == place && read.pile == pile).map(|read| read.card_type)
    }

    /// The value, with the cards that this run has read put in their places.
    pub fn up_to_date(&self, value: &Value, classes: &Classes) -> Value {
        let read = |hidden: Hidden| match hidden {
            Hidden::Unread { pile, place, table } => Some(classes.value(table, self.type_at(pile, place)?)),
            _ => None,
        };
        let may_change = |item: &Value| Hidden::of(item).map_or(holds_hidden(item), |hidden| read(hidden).is_some());
        match value {
            Value::Hidden(_) => Hidden::of(value).and_then(read).unwrap_or(value).clone(),
            // A deck that has not changed keeps its storage, which other states share.
            _ if self.reads.is_empty() || !may_change(value) => value.clone(),
            Value::List(list) if matches!(list.items(), Items::Values(items) if !items.iter().any(may_change)) => {
                value.clone()
            }
            _ => replace_hidden(value, &mut |hidden| read(hidden).cloned().unwrap_or(hidden.into())),
        }
    }
}
