//! The record of a performance: a tree of calls, with what each got and gave.

use crate::chance::Move;
use crate::ops::rule::Rule;
use crate::ops::{Handling, Operation};
use crate::source::Span;
use crate::value::{self, FunctionId, Items, List, Value};
use crate::wording::{grouped, one_line};

/// Eight packs, as in a casino's shoe.
pub const MOST_CARDS: usize = 416;
const MOST_BYTES: u64 = 1 << 16;
/// About two lines.
const LONGEST_VALUE: usize = 120;

/// It keeps its values alive, so no two lists in a record have one address.
pub struct RecordEntry {
    pub kind: EntryKind,
    pub span: Span,
    /// The arguments that may be cards, in order.
    pub inputs: Vec<CallInput>,
    /// Whether the last of them came through a pipe.
    pub is_piped: bool,
    /// An operation's other arguments, each with its index.
    pub settings: Vec<(usize, CallInput)>,
    /// A call that failed has none. One that is too large to keep is a text that describes it.
    pub result: Option<Value>,
    /// Whether it got or gave more than a table can hold.
    pub is_large: bool,
    /// Whether the call made a choice itself.
    pub is_choice: bool,
    /// For each card of the result, the position that it came from, if that is known.
    pub positions: Option<Value>,
    /// For a decision that followed the best play, what that was.
    pub best_play: Option<Move>,
    /// The variables that a statement set, and their new values. Each span starts with its variable's name.
    pub assigned: Vec<(Span, Value)>,
    pub inner: Vec<RecordEntry>,
    /// If the end of the call was not recorded, how many rounds were in that.
    pub rounds_left_out: Option<usize>,
}

#[derive(Clone)]
pub struct CallInput {
    pub value: Value,
    /// The deck of a step is not written anywhere.
    pub span: Option<Span>,
}

pub enum EntryKind {
    Operation(&'static Operation),
    Join,
    /// A call of the script's function with this index.
    Function(FunctionId),
    /// A `for` or a `while`.
    Loop,
    /// A round of a loop, from 1. Its span is that of the loop's step.
    Round(usize),
    /// A `let`, or a statement that sets a variable, with the names that it gave and their values. Its input is the list
    /// that it took apart, if any.
    Let(Vec<(Span, Value)>),
    /// Names that came with their values, as parameters do.
    Names(Vec<(Span, Value)>),
    /// What the whole performance gave.
    Outcome,
}

impl RecordEntry {
    pub fn new(kind: EntryKind, span: Span) -> RecordEntry {
        RecordEntry {
            kind,
            span,
            inputs: Vec::new(),
            is_piped: false,
            settings: Vec::new(),
            result: None,
            is_large: false,
            is_choice: false,
            positions: None,
            best_play: None,
            assigned: Vec::new(),
            inner: Vec::new(),
            rounds_left_out: None,
        }
    }

    pub fn add_input(&mut self, value: &Value, span: Option<Span>) {
        if !fits(value) {
            self.is_large |= value.as_list().is_some();
        } else if matches!(value, Value::Card(_) | Value::List(_) | Value::Map(_)) {
            self.inputs.push(CallInput { value: value.clone(), span });
        }
    }

    pub fn set_result(&mut self, value: &Value) {
        let is_whole = fits(value);
        self.is_large |= !is_whole && value.as_list().is_some() && !self.inputs.is_empty();
        self.result = Some(match value.as_list() {
            _ if is_whole => value.clone(),
            Some(list) if !is_flat(list) => in_all(list).into(),
            _ => written(value).into(),
        });
    }

    pub fn operation(&self) -> Option<&'static Operation> {
        if let EntryKind::Operation(operation) = self.kind { Some(operation) } else { None }
    }

    pub fn handling(&self) -> Handling {
        match self.kind {
            EntryKind::Operation(operation) => operation.handling(),
            EntryKind::Join => Handling::Other,
            _ => Handling::Delegates,
        }
    }

    /// Whether it is called for what it does, as `each` is, so that its result is of no interest.
    pub fn is_quiet(&self) -> bool {
        self.operation().is_some_and(|operation| operation.quiet)
    }

    /// Whether it takes cards `from` a variable.
    pub fn deals_out(&self) -> bool {
        self.operation().is_some_and(|operation| operation.facts.deals_out)
    }

    /// Whether it mixes cards, or draws some at random.
    pub fn shuffles(&self) -> bool {
        self.is_choice && self.handling() == Handling::Moves
    }

    pub fn decides(&self) -> bool {
        self.operation().is_some_and(|operation| matches!(operation.rule, Rule::Decide(_)))
    }

    /// Whether it is a play, or shows the players something.
    pub fn announces(&self) -> bool {
        self.decides() || self.operation().is_some_and(|operation| operation.rule == Rule::Show)
    }

    pub fn seats_players(&self) -> bool {
        self.operation().is_some_and(|operation| operation.rule == Rule::Seat)
    }

    /// Whether the statements inside it are those of another function than its caller's.
    pub fn has_own_variables(&self) -> bool {
        matches!(self.kind, EntryKind::Function(_) | EntryKind::Operation(_))
    }

    /// Whether it gives some cards more than once without adding any, as `elmsley_shows` does. That is no pile.
    pub fn only_glimpses(&self) -> bool {
        let (Some(positions), [deck]) = (self.positions.as_ref().and_then(Value::as_list), &self.inputs[..]) else {
            return false;
        };
        let is_repeated = |position: Value| positions.copies_of(&position) > 1;
        is_flat(positions) && positions.len() <= count_items(&deck.value) && positions.iter().any(is_repeated)
    }

    /// Whether this entry passes a test, or any inside it does.
    pub fn has(&self, test: fn(&RecordEntry) -> bool) -> bool {
        test(self) || self.inner.iter().any(|inner| inner.has(test))
    }

    /// This entry, and all those inside it.
    pub fn with_all_inside(&self) -> Vec<&RecordEntry> {
        std::iter::once(self).chain(self.inner.iter().flat_map(RecordEntry::with_all_inside)).collect()
    }

    /// How many entries this is, with those inside it.
    pub fn size(&self) -> usize {
        1 + self.inner.iter().map(RecordEntry::size).sum::<usize>()
    }
}

/// Whether a value is small enough to keep, and to lay on the table.
pub fn fits(value: &Value) -> bool {
    value.footprint().bytes <= MOST_BYTES && count_items(value) <= MOST_CARDS
}

/// Whether a list could be one pile, rather than several.
pub fn is_flat(list: &List) -> bool {
    list.kinds().all(|kind| kind != value::Kind::List)
}

pub fn count_items(value: &Value) -> usize {
    match value {
        Value::List(list) => match list.items() {
            Items::Values(items) => items.iter().map(count_items).fold(0, usize::saturating_add),
            _ => list.len(),
        },
        Value::Map(map) => map.entries().values().map(count_items).fold(0, usize::saturating_add),
        _ => 1,
    }
}

/// What a line shows of more piles than a table can hold.
pub fn in_all(piles: &List) -> String {
    format!("{} in all", grouped(piles.len()))
}

/// A value as a line shows it. A text is bare, as it is when printed.
pub fn written(value: &Value) -> String {
    match value.as_text() {
        Some(text) if !text.is_empty() => one_line(text, 2 * LONGEST_VALUE),
        _ => value.shortened(LONGEST_VALUE),
    }
}
