//! Tells a game statement by statement, where a trick is told call by call.
//!
//! Most of a game's calls only work something out: `keep hearts hand` finds the legal cards, and moves none. So from
//! the first `from` or decision on, a card moves only when a variable is set, as `variables.rs` works out. The lines are
//! those statements, the shuffles and other choices, and what the players play or are shown.

use super::captions::{announcement, meaning, transfers};
use super::entry::{EntryKind, RecordEntry, written};
use super::narrator::{Given, Narrator};
use super::table::{CardId, PartialMatch, cards_of, face_down};
use super::variables::items_of;
use crate::frontend::{Action, Line, Pile};
use crate::source::Span;
use crate::value::{Kind, Value};

impl Narrator<'_> {
    /// Whether a call is to be followed by [`Narrator::follow_in_game`].
    pub(super) fn is_part_of_game(&self, entry: &RecordEntry) -> bool {
        self.game.is_on || (self.game.has_variables && entry.has(|it| it.deals_out() || it.decides()))
    }

    /// Gives the card that the call gave, if it is known.
    pub(super) fn follow_in_game(&mut self, entry: &RecordEntry) -> Option<CardId> {
        if entry.deals_out() {
            self.begin_game(entry.inputs.last().and_then(|deck| deck.span).unwrap_or(entry.span));
            self.game.deals_left -= 1;
            self.game.is_random |= entry.is_choice;
            return None;
        }
        let has_play = entry.has(|it| it.deals_out() || it.decides() || !it.assigned.is_empty());
        if entry.shuffles() || (!has_play && self.moves_only_free_piles(entry)) {
            self.show_pending_moves();
            let card = self.follow_call(entry);
            if entry.shuffles() {
                let shuffled = self.table.piles.iter().filter(|pile| pile.is_in_use).flat_map(|pile| &pile.cards);
                self.variables.release(&Vec::from_iter(shuffled.map(|&(card, _)| card).chain(card)));
            }
            return card;
        } else if entry.is_choice {
            return self.show_choice(entry);
        }

        let (first, was_on, outer_names) = (self.outline.len(), self.game.is_on, self.table.names.clone());
        // The statements of a loop or function that plays are lines of their own, even if it is itself inside one.
        let outer_statements = self.game.open_statements;
        if has_play {
            self.show_pending_moves();
            self.game.open_statements = 0;
        }
        let is_loop = matches!(entry.kind, EntryKind::Loop);
        // The first turn works out its options before it comes to a decision.
        if is_loop && entry.has(RecordEntry::decides) && self.variables.list_any_cards() {
            self.begin_game(entry.span);
        }
        self.game.open_loops += usize::from(is_loop);
        self.follow_inner(entry);
        self.game.open_loops -= usize::from(is_loop);
        self.game.open_statements = outer_statements;
        if is_loop && outer_statements == 0 {
            self.end_game_after_last_deal();
        }
        if entry.has_own_variables() {
            self.table.restore_names(outer_names);
            self.game.is_on &= was_on || self.variables.list_any_cards();
        }
        if has_play {
            self.end_part_of_game(entry, first);
        }
        None
    }

    fn end_part_of_game(&mut self, entry: &RecordEntry, first: usize) {
        if entry.rounds_left_out.is_some() && self.outline.last().is_none_or(|line| line.action != Action::Gap) {
            let (label, meaning) = ("and so on".to_owned(), "The rest is too long to show.".to_owned());
            self.table.point_at(&[]);
            self.push(Line { label, meaning, ..self.line(Action::Gap, entry.span) }, true);
        }
        if let EntryKind::Round(round) = entry.kind {
            self.game.play = None;
            if entry.has(RecordEntry::decides) {
                self.variables.end_turn(&self.table);
            }
            if self.outline.len() > first + 1 {
                let mut heading = Line { round: Some(round), ..self.line(Action::Heading, entry.span) };
                // In `for player in players`, it says more whose turn it is.
                if let Some(EntryKind::Names(names)) = entry.inner.first().map(|first| &first.kind)
                    && let [(name, item @ Value::Text(_)), ..] = &names[..]
                {
                    heading.label = format!("{} = {}", self.sources.text(*name), item.as_name());
                }
                self.outline.put_under(first, heading, None);
            }
        } else if entry.seats_players() {
            self.show_outcome_of_game(entry);
        }
    }

    /// Such a pile is one that a `let` has named, and calls move its cards as they do in a trick.
    fn moves_only_free_piles(&self, entry: &RecordEntry) -> bool {
        let is_free = |list: &Value| self.table.lying_cards_of(list).is_some_and(|it| self.variables.are_free(&it));
        let gives_cards = entry.result.as_ref().is_some_and(|result| !self.decks.packets(result).is_empty());
        gives_cards && !entry.inputs.is_empty() && entry.inputs.iter().all(|input| is_free(&input.value))
    }

    /// Hands the cards on the table over to the variables that have been set so far.
    fn begin_game(&mut self, span: Span) {
        if !std::mem::replace(&mut self.game.is_on, true) {
            self.variables.settle(&mut self.table);
            self.show_moves(span, true);
        }
    }

    /// Moves the cards of a `let`, or of a statement that sets a variable, unless it is inside another.
    pub(super) fn end_statement_of_game(&mut self, entry: &RecordEntry, names: &[(Span, Value)], has_lines: bool) {
        if self.game.open_statements > 0 {
            // The variable that `from` follows is set in a statement of its own, which is within the first.
            self.game.pending = self.game.pending.filter(|it| it.contains(entry.span)).or(Some(entry.span));
            return;
        }
        self.game.pending = None;
        let mut loose = self.variables.settle(&mut self.table);
        for (name, value) in names {
            self.name_loose_cards(self.sources.text(*name), value, &mut loose);
        }
        self.show_moves(entry.span, has_lines);
        self.end_game_after_last_deal();
    }

    /// If a performance has no players, what is then done to the cards is a trick again.
    fn end_game_after_last_deal(&mut self) {
        self.game.is_on &= self.game.has_decisions || self.game.deals_left > 0 || self.game.open_loops > 0;
    }

    /// Shows what the statement that is under way has moved so far, so that another line can follow.
    fn show_pending_moves(&mut self) {
        if let Some(span) = self.game.pending.take() {
            self.variables.settle(&mut self.table);
            self.show_moves(span, false);
        }
    }

    /// A `let` names only cards that no variable holds, as `let card = top from stock` does.
    fn name_loose_cards(&mut self, name: &str, value: &Value, loose: &mut Vec<CardId>) {
        if self.variables.is_variable(name) {
            return;
        }
        for pile in self.table.piles.iter_mut().filter(|it| !it.is_variable && it.name.as_deref() == Some(name)) {
            (pile.name, pile.is_set_aside) = (None, true);
        }
        self.table.name_card(name, &Value::None, None);
        let known = self.table.lying_cards_of(value).filter(|cards| self.variables.are_free(cards));
        let mut search = PartialMatch::of(items_of(value));
        self.table.find_in(known.as_ref().unwrap_or(loose), &mut search, &mut Default::default());
        let Some(cards) = search.found.into_iter().collect::<Option<Vec<_>>>().filter(|it| !it.is_empty()) else {
            return;
        };
        loose.retain(|card| !cards.contains(card));
        match value.as_list() {
            Some(list) => {
                self.table.lay_beside(Pile { name: Some(name.to_owned()), ..Pile::facing_as(list, &cards) });
                self.table.remember(list, cards);
            }
            None => self.table.name_card(name, value, Some(cards[0])),
        }
    }

    /// Shows how the table differs from the latest line. If `may_rename`, piles that only have new names get them there.
    fn show_moves(&mut self, span: Span, may_rename: bool) {
        let is_random = std::mem::take(&mut self.game.is_random);
        let before = self.outline.last().map(|line| line.piles.clone()).unwrap_or_default();
        let lay_so = |pile: &Pile| pile.cards.is_empty() || before.iter().any(|old| old.cards == pile.cards);
        let (moved, meaning) = transfers(&before, &self.table);
        if moved.is_empty() || (may_rename && self.table.piles.iter().all(lay_so)) {
            if may_rename {
                self.redraw_last_line();
            }
        } else if let Some(card) = self.played_card_among(&moved) {
            self.table.point_at(&[card]);
            self.redraw_last_line();
            self.outline.last_mut().into_iter().for_each(|line| line.card = Some(card));
            self.game.play.take_if(|_| self.table.piles.iter().any(|pile| pile.is_in_use && pile.is_variable));
        } else {
            let has_new_cards = cards_of(&self.table.piles).count() > cards_of(&before).count();
            let action = match (has_new_cards, is_random) {
                (true, _) => Action::Start,
                (false, true) => Action::Choice,
                (false, false) => Action::Move,
            };
            self.table.point_at(&moved);
            let card = if let [only] = moved[..] { Some(only) } else { None };
            self.push(Line { meaning, card, ..self.line(action, span) }, true);
        }
    }

    /// If these moves only carry out the play of the latest line, gives a card that was played. They are then part of
    /// that line, so that `hand |= without [card]` and `table ++= [card]` are one step with their `ask`.
    fn played_card_among(&self, moved: &[CardId]) -> Option<CardId> {
        let played: Vec<_> = items_of(self.game.play.as_ref()?).into_iter().map(face_down).collect();
        let held = self.variables.held();
        let is_played = |card: &CardId| played.contains(&self.table.cards[*card]);
        // The card that it covers may go too, as after `pile = card`.
        let is_only_that = moved.iter().all(|card| is_played(card) || !held.contains(card));
        moved.iter().copied().find(is_played).filter(|_| is_only_that)
    }

    fn redraw_last_line(&mut self) {
        if let Some(line) = self.outline.last_mut() {
            (line.piles, line.names) = (self.table.piles.clone(), self.table.named_cards());
        }
    }

    /// A choice that is no shuffle, such as the throw of a die.
    fn show_choice(&mut self, entry: &RecordEntry) -> Option<CardId> {
        let value = entry.result.as_ref()?;
        self.show_pending_moves();
        self.variables.end_claims();
        let is_from_the_table = |input: &Value| input.parts().iter().all(|it| self.table.playing_card(it).is_some());
        let card = match value {
            // Each card of an endless shoe, as from `choose pack`, is one more on the table.
            Value::Card(_) if entry.inputs.iter().any(|input| !is_from_the_table(&input.value)) => {
                let card = self.table.add_card(face_down(value.clone()));
                self.table.lay_beside(Pile { cards: vec![(card, false)], is_set_aside: true, ..Pile::default() });
                Some(card)
            }
            _ => self.table.playing_card(value),
        };
        self.table.point_at(card.as_slice());
        let (meaning, value) = (meaning(entry, self.sources), Some(written(value)));
        self.push(Line { meaning, value, card, ..self.line(Action::Choice, entry.span) }, true);
        card
    }

    /// A player's play, or something that is shown. Gives it, if it is a card.
    pub(super) fn announce(&mut self, entry: &RecordEntry, given: &Given) -> Option<CardId> {
        let value = entry.result.as_ref()?;
        if entry.decides() && self.game.has_variables {
            self.begin_game(entry.span);
        }
        self.show_pending_moves();
        self.variables.end_claims();
        let card = if self.game.is_on { self.table.playing_card(value) } else { self.card_among(value, given) };
        self.table.point_at(card.as_slice());
        let (label, meaning) = announcement(entry, !self.table.piles.is_empty());
        self.push(Line { label, meaning, card, ..self.line(Action::Announcement, entry.span) }, true);
        self.game.play = entry.decides().then(|| value.clone());
        self.latest.value = value.clone();
        card
    }

    pub(super) fn show_outcome_of_game(&mut self, entry: &RecordEntry) {
        let Some(value) = entry.result.as_ref().filter(|value| value.kind() != Kind::Function) else { return };
        let is_shown = self.outline.last().is_some_and(|line| line.action == Action::Outcome);
        if !is_shown || !self.latest.value.is_same(value) {
            let card = self.table.playing_card(value);
            self.table.point_at(&self.table.lying_cards_of(value).unwrap_or(Vec::from_iter(card)));
            self.push(Line { value: Some(written(value)), card, ..self.line(Action::Outcome, entry.span) }, true);
            self.latest.value = value.clone();
        }
    }
}
