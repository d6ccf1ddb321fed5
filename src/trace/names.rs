//! Puts the script's names on the cards and piles that they stand for.

use super::decks::ListedPile;
use super::entry::RecordEntry;
use super::narrator::{Narrator, Need, pool};
use super::table::{CardId, Provenance, cards_of};
use crate::frontend::{Action, Line};
use crate::source::Span;
use crate::value::Value;

impl Narrator<'_> {
    /// A `let` is a line of its own only if no other can show what it did. A pattern can cut a deck, as a move does.
    pub(super) fn follow_let(&mut self, entry: &RecordEntry, names: &[(Span, Value)]) {
        let first = self.outline.len();
        self.game.open_statements += 1;
        let given = self.follow_all(&entry.inner);
        self.game.open_statements -= 1;
        self.variables.set(entry, self.sources);
        if self.game.is_on {
            return self.end_statement_of_game(entry, names, self.outline.len() > first);
        }
        let handled = self.handled(entry, Provenance::Anywhere);
        self.lay_out(entry, &handled, Need::Presence);
        let old_names = self.table.named_cards();

        let mut pool = pool(entry, &handled);
        // A pattern may name a card that has come out beside a pile, as `pick` gives them.
        if names.iter().any(|(_, value)| !self.decks.packets(value).is_empty()) {
            pool.extend(
                self.table.piles.iter().filter(|it| it.is_in_use && it.cards.len() == 1).map(|it| it.cards[0].0),
            );
        }
        let mut named = Vec::new();
        let mut has_moved = false;
        for (name, value) in names {
            let name = self.sources.text(*name);
            let packets = self.decks.packets(value);
            if packets.is_empty() {
                let card =
                    self.table.single_out(value, pool.iter().copied()).or_else(|| self.card_among(value, &given));
                self.table.name_card(name, value, card);
                named.extend(card);
            } else if !handled.is_empty() || packets.iter().all(|packet| self.table.has_given(&packet.items)) {
                has_moved |= self.name_piles(name, &packets, &pool, &mut named);
            }
            pool.retain(|card| !named.contains(card));
        }

        let has_lines = self.outline.len() > first;
        let is_parameter = entry.inputs.iter().any(|input| input.span.is_none());
        if has_moved || (!has_lines && !is_parameter && self.table.named_cards() != old_names) {
            self.table.point_at(&named);
            let (action, meaning) = match has_moved {
                true => (Action::Move, "Separates the cards that it names from the rest."),
                false => (Action::Look, "Only gives names. Nothing moves."),
            };
            self.push(Line { meaning: meaning.to_owned(), ..self.line(action, entry.span) }, has_moved);
        } else if has_lines && let Some(line) = self.outline.last_mut() {
            line.names = self.table.named_cards();
            for pile in line.piles.iter_mut().filter(|pile| !pile.is_variable) {
                pile.name = self.table.pile_mut(pile).and_then(|now| now.name.clone());
            }
        }
    }

    /// Adds their cards to `named`, and gives whether any had to be moved.
    fn name_piles(&mut self, name: &str, packets: &[ListedPile], pool: &[CardId], named: &mut Vec<CardId>) -> bool {
        let piles = self.table.identify(packets, Provenance::Preferably(pool));
        let must_move = !self.table.has_as_they_are(&piles);
        if must_move {
            self.table.lay(&piles);
        }
        if let [only] = &piles[..]
            && let Some(pile) = self.table.pile_mut(only)
        {
            pile.name = Some(name.to_owned());
        }
        named.extend(cards_of(&piles));
        must_move
    }

    /// A parameter names a pile only if that has no name yet, since the caller's says more.
    pub(super) fn suggest_name(&mut self, name: Span, value: &Value) {
        let name = self.sources.text(name);
        if let Value::Card(_) = value {
            self.table.name_card(name, value, None);
        } else if value.as_list().is_some_and(|list| self.table.has_given(list))
            && let [only] = &self.table.identify(&self.decks.packets(value), Provenance::Anywhere)[..]
            && let Some(pile) = self.table.pile_mut(only)
        {
            pile.name.get_or_insert_with(|| name.to_owned());
        }
    }
}
