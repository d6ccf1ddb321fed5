//! Builds the record of a performance as it runs, and keeps that within bounds.

use std::collections::VecDeque;

use crate::chance::Site;
use crate::ops::{self, Handling};
use crate::source::Span;
use crate::trace::{CallInput, EntryKind, RecordEntry};
use crate::value::{List, Value};

/// Enough for the 52 in-faros that restore a pack. A loop in which players decide may have more.
const MOST_ROUNDS: usize = 52;
/// A watched call takes more stack, of which a browser has little.
const DEEPEST: usize = 64;
/// What a performance may spend inside its outermost calls, after which those run unwatched, at full speed. A call
/// costs 1, and more if it is kept.
const ALLOWANCE: usize = 100_000;
/// A game is worth seeing to its end, so each of its first decisions adds to the allowance, enough for a turn.
const MOST_DECISIONS: usize = 400;
const ALLOWANCE_FOR_A_DECISION: usize = 3_000;
const COST_OF_AN_ENTRY: usize = 50;
const BYTES_COSTING_ONE: u64 = 256;

#[derive(Default)]
pub struct Recorder {
    /// The finished entries of the performance, and after them, those of each call in progress.
    entries: Vec<RecordEntry>,
    open: Vec<Open>,
    spent: usize,
    decisions: usize,
    /// Whether the calls that are ending do so because a person has taken back a play.
    pub is_undoing: bool,
    pub explorations: Explorations,
}

/// The latest lists of the decks that a step can reach. They outlast a statement, since a later one may pick from them.
#[derive(Default)]
pub struct Explorations(VecDeque<Exploration>);

#[derive(Clone)]
pub struct Exploration {
    pub step: CallInput,
    pub start: Value,
    pub decks: List,
}

impl Explorations {
    pub fn add(&mut self, exploration: Exploration) {
        const MOST_KEPT: usize = 4;
        self.0.truncate(MOST_KEPT - 1);
        self.0.push_front(exploration);
    }

    /// The one that found this very deck.
    pub fn finder_of(&self, deck: &Value) -> Option<&Exploration> {
        let address = deck.address()?;
        self.0.iter().find(|found| found.decks.iter().any(|other| other.address() == Some(address)))
    }
}

/// A call in progress.
struct Open {
    entry: RecordEntry,
    /// Where its inner entries start, and those of its current round.
    first: usize,
    first_of_round: usize,
    rounds: usize,
    /// The recorder's counts when it began.
    spent_before: usize,
    decisions_before: usize,
    /// What the round before this one gave.
    so_far: Value,
    /// The last function that it was given.
    step: Option<CallInput>,
    /// What a test or a sort key does with a card is no move, and neither are the tries of a search such as `route`.
    hides_moves: bool,
}

impl Open {
    fn span_of_step(&self) -> Span {
        self.step.as_ref().and_then(|step| step.span).unwrap_or(self.entry.span)
    }
}

impl Recorder {
    pub fn take(&mut self) -> Vec<RecordEntry> {
        std::mem::take(&mut self.entries)
    }

    pub fn is_outermost(&self) -> bool {
        self.open.is_empty()
    }

    /// Whether the calls within the innermost one are being recorded.
    pub fn is_looking(&self) -> bool {
        self.open.last().is_none_or(|open| !open.hides_moves && open.entry.rounds_left_out.is_none())
    }

    /// Whether there is room for one more thing in the innermost call. If not, there will be none until it ends.
    pub fn has_room(&mut self) -> bool {
        let allowance = ALLOWANCE + self.decisions.min(MOST_DECISIONS) * ALLOWANCE_FOR_A_DECISION;
        let is_too_much = self.spent > allowance || self.open.len() >= DEEPEST;
        if let Some(open) = self.open.last_mut().filter(|_| is_too_much) {
            open.entry.rounds_left_out.get_or_insert(0);
        }
        self.open.last().is_none_or(|open| open.entry.rounds_left_out.is_none())
    }

    pub fn begin(&mut self, entry: RecordEntry) {
        let so_far = entry.inputs.last().map(|input| input.value.clone()).unwrap_or_default();
        let first = self.entries.len();
        let mut settings = entry.settings.iter().map(|(_, setting)| setting);
        let step = settings.rfind(|setting| matches!(setting.value, Value::Function(_))).cloned();
        let hides_moves = entry.handling() != Handling::Delegates;
        let (spent_before, decisions_before) = (self.spent, self.decisions);
        self.decisions += usize::from(entry.decides());
        self.open.push(Open {
            entry,
            first,
            first_of_round: first,
            rounds: 0,
            spent_before,
            decisions_before,
            so_far,
            step,
            hides_moves,
        });
    }

    /// Ends the innermost call, and lends its entry if that is kept. Sums that no list or card is part of are not.
    pub fn end(&mut self, result: Option<&Value>) -> Option<&mut RecordEntry> {
        let Open { mut entry, first, .. } = self.open.pop()?;
        // The game starts again and is replayed up to the play that was taken back, so only that run of it is kept.
        if let Some(game) = self.open.last_mut().filter(|open| self.is_undoing && open.entry.seats_players()) {
            self.entries.truncate(game.first);
            (self.spent, self.decisions, self.is_undoing) = (game.spent_before, game.decisions_before, false);
            game.entry.rounds_left_out = None;
            return None;
        }
        self.spent += 1;
        entry.inner = self.since(first);
        let is_sum = entry.inputs.is_empty() && result.is_none_or(|value| value.address().is_none());
        if is_sum && entry.inner.is_empty() && !entry.is_choice && !entry.is_large {
            return None;
        }
        result.into_iter().for_each(|result| entry.set_result(result));
        self.add(entry);
        self.entries.last_mut()
    }

    pub fn add(&mut self, entry: RecordEntry) {
        let values = entry.inputs.iter().map(|input| &input.value).chain(&entry.result);
        let bytes: u64 = values.map(|value| value.footprint().bytes).sum();
        self.spent += COST_OF_AN_ENTRY + (bytes / BYTES_COSTING_ONE) as usize;
        self.entries.push(entry);
    }

    /// A mark for [`Recorder::since`].
    pub fn mark(&self) -> usize {
        self.entries.len()
    }

    /// Takes the entries that have been made since a mark.
    pub fn since(&mut self, mark: usize) -> Vec<RecordEntry> {
        self.entries.split_off(mark)
    }

    pub fn choice(&mut self, site: Site, value: &Value) {
        // How a seat comes to its play is no part of the game.
        if let Some(open) = self.open.last_mut().filter(|open| open.entry.decides()) {
            open.entry.is_choice = true;
            return;
        }
        let mut span = site.span;
        if let Some(open) = self.open.last_mut().filter(|open| open.entry.span == site.span) {
            if open.entry.operation().is_some_and(|operation| operation.name == site.chooser.name) {
                open.entry.is_choice = true;
                return;
            }
            // The operation was passed as a function, as in `repeat 3 riffle`.
            span = open.span_of_step();
        }
        if let Some(id) = ops::named(site.chooser.name).filter(|_| self.has_room()) {
            let mut entry =
                RecordEntry { is_choice: true, ..RecordEntry::new(EntryKind::Operation(id.operation()), span) };
            entry.set_result(value);
            self.add(entry);
        }
    }

    pub fn is_innermost(&self, call: Span) -> bool {
        self.open.last().is_some_and(|open| open.entry.span == call)
    }

    /// Makes a loop of the innermost call, which is none itself.
    pub fn begin_rounds(&mut self, step: CallInput, start: &Value) {
        if let Some(open) = self.open.last_mut() {
            (open.step, open.so_far, open.first_of_round) = (Some(step), start.clone(), self.entries.len());
            open.hides_moves = false;
        }
    }

    /// Gathers what the innermost call has done since its last round. A round of `for` or `while` gives no value.
    pub fn end_round(&mut self, value: Option<&Value>) {
        let has_room = self.has_room();
        let Some(open) = self.open.last_mut() else { return };
        if !has_room {
            open.entry.rounds_left_out.iter_mut().for_each(|rounds| *rounds += 1);
            return;
        }
        open.rounds += 1;
        let mut round = RecordEntry::new(EntryKind::Round(open.rounds), open.span_of_step());
        round.settings.extend(open.step.clone().map(|step| (0, step)));
        round.add_input(&open.so_far, None);
        value.inspect(|value| round.set_result(value));
        round.inner = self.entries.split_off(open.first_of_round);
        open.so_far = round.result.clone().unwrap_or_default();
        open.first_of_round += 1;
        open.entry.rounds_left_out =
            (open.rounds == MOST_ROUNDS && self.decisions == open.decisions_before).then_some(0);
        self.add(round);
    }
}
