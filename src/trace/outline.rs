//! The lines of a trace as they are written, and the headings that go over them as each call ends.

use foldhash::HashSet;

use crate::frontend::{Action, Line, Pile};
use crate::value::FunctionId;

#[derive(Default)]
pub struct Outline(Vec<Draft>);

struct Draft {
    line: Line,
    /// Whether the call that it is part of deserves a heading for it. Mere sums about the cards do not.
    matters: bool,
    /// If it is the heading of one of the script's functions, which.
    function: Option<FunctionId>,
}

impl Outline {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn push(&mut self, line: Line, matters: bool) {
        self.0.push(Draft { line, matters, function: None });
    }

    pub fn last(&self) -> Option<&Line> {
        self.0.last().map(|draft| &draft.line)
    }

    pub fn last_mut(&mut self) -> Option<&mut Line> {
        self.0.last_mut().map(|draft| &mut draft.line)
    }

    /// Gives whether any of the lines from `first` on matters. If none does they go, but for those that lay out cards.
    pub fn keep_if_any_matters(&mut self, first: usize) -> bool {
        let any_matters = self.0[first..].iter().any(|draft| draft.matters);
        self.0.extract_if(first.., |draft| !any_matters && draft.line.action != Action::Start).for_each(drop);
        any_matters
    }

    /// A function that calls itself gets a row of headings, as a loop does, rather than a staircase.
    pub fn put_under(&mut self, first: usize, heading: Line, function: Option<FunctionId>) {
        let is_own = |draft: &&mut Draft| function.is_none() || draft.function != function || draft.line.depth > 0;
        let own: Vec<_> = self.0[first..].iter_mut().take_while(is_own).collect();
        if !own.is_empty() {
            own.into_iter().for_each(|draft| draft.line.depth += 1);
            self.0.insert(first, Draft { line: Line { action: Action::Heading, ..heading }, matters: true, function });
        }
    }

    /// A round that is just one thing needs no heading of its own.
    pub fn close_round(&mut self, first: usize, heading: Line, round: usize) {
        let mut own = self.0[first..].iter_mut().filter(|draft| draft.line.depth == 0);
        match (own.next(), own.next()) {
            (Some(only), None) => only.line.round = Some(round),
            _ => self.put_under(first, Line { round: Some(round), ..heading }, None),
        }
    }

    /// Only now is it known which of the piles that were left over are never used again.
    pub fn finish(self) -> Vec<Line> {
        let mut lines: Vec<_> = self.0.into_iter().map(|draft| draft.line).collect();
        let mut used = HashSet::default();
        for pile in lines.iter_mut().rev().flat_map(|line| &mut line.piles) {
            if pile.is_in_use {
                used.extend(pile.cards.iter().map(|&(id, _)| id));
            }
            pile.is_set_aside &= !pile.cards.iter().any(|(id, _)| used.contains(id));
        }
        gather_discards(&mut lines);
        lines
    }

    /// Takes the cards off the table if they serve only to make some numbers to choose from, as in
    /// `choose (pack | map rank)`. They would lie there untouched, as if they were what was chosen.
    pub fn clear_idle_cards(&mut self) {
        let is_choice = |draft: &Draft| matches!(draft.line.action, Action::Choice | Action::Announcement);
        let uses_cards = |Draft { line, .. }: &Draft| {
            let gives_piles = matches!(line.action, Action::Move | Action::Choice | Action::Gap | Action::Outcome);
            line.card.is_some()
                || line
                    .piles
                    .iter()
                    .any(|pile| pile.is_variable || (gives_piles && line.value.is_none() && pile.is_in_use))
        };
        let is_about_cards = |draft: &Draft| matches!(draft.line.action, Action::Start | Action::Look);
        if self.0.iter().any(is_choice) && !self.0.iter().any(uses_cards) {
            self.0.retain(|draft| !is_about_cards(draft));
            self.0.iter_mut().for_each(|draft| (draft.line.piles, draft.line.names) = Default::default());
        }
    }
}

/// Puts the nameless piles that have been set aside in one heap, with the latest on top. The few of a trick stay apart.
fn gather_discards(lines: &mut [Line]) {
    const MOST_APART: usize = 3;
    let is_discard = |pile: &Pile| pile.is_set_aside && pile.name.is_none();
    let needs_heap = |Line { piles, .. }: &Line| {
        piles.iter().any(|pile| pile.is_variable) || piles.iter().filter(|pile| is_discard(pile)).count() > MOST_APART
    };
    if !lines.iter().any(needs_heap) {
        return;
    }
    let mut heap = Vec::new();
    for line in lines.iter_mut().filter(|line| line.action != Action::Heading) {
        let discards = line.piles.extract_if(.., |pile| is_discard(pile));
        let mut cards: Vec<_> = discards.flat_map(|pile| pile.cards).collect();
        cards.sort_by_cached_key(|card| heap.iter().position(|old| old == card));
        heap.clone_from(&cards);
        line.piles.extend((!cards.is_empty()).then(|| Pile { cards, is_set_aside: true, ..Pile::default() }));
    }
}
