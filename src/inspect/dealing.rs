//! Tells a rehearsal what each call and each pattern does with cards.

use super::hindsight::hindsight;
use super::inspector::Inspector;
use super::rehearsal::Rehearsal;
use crate::ops::Operation;
use crate::ops::facts::{Content, Draws, Facts, SOME_ITEMS};
use crate::ops::rule::Rule;
use crate::source::Span;
use crate::value::{Kind, List, Value};

/// What a call that is about to run will do. A deck is known by its number in the rehearsal.
pub enum Dealing {
    /// It gives a deck in an order that is left to chance.
    Shuffles(Option<usize>),
    Draws(usize, Draws),
    /// It moves the list at this address, and these are its arguments with the cards' numbers in their place.
    Moves(usize, Vec<Value>),
    /// It moves so many cards that have not been shuffled.
    MovesKnownCards(usize),
    /// It changes each card where it lies.
    Changes(List),
    /// It draws a hand, which a second look wants cut.
    DrawsHandToCut(usize),
}

impl Inspector {
    pub(super) fn dealing(&mut self, operation: &Operation, arguments: &[Value], at: Span) -> Option<Dealing> {
        let (rehearsal, last) = (self.rehearsals.last_mut()?, arguments.last()?);
        if let Rule::Decide(_) = operation.rule {
            arguments.iter().for_each(|shown| rehearsal.deal.show(shown, at));
            rehearsal.options = arguments[0].as_list().cloned();
            return None;
        }
        rehearsal.has_chance |= operation.chooses;
        let Facts { draws, reads_order, tests_items, gives, passes_on, .. } = operation.facts;
        let list = last.as_list()?;
        if tests_items {
            *rehearsal.tests.entry(at).or_insert(true) &= list.is_empty();
        } else if reads_order && !operation.chooses {
            rehearsal.deal.order_is_read(last);
        } else if gives == Some(Content::Hand) && !rehearsal.hands.contains(&at) {
            rehearsal.hands.push(at);
        }
        if operation.chooses && !list.holds_function() {
            let deck = rehearsal.chose_from(list);
            let is_draw = draws == Draws::Cards || (draws == Draws::AnOption && list.has_only(Kind::Card));
            let is_in_match = self.choosing_steps.iter().any(|step| step.contains(at));
            let drawn = deck.filter(|_| is_draw && !is_in_match).map(|deck| Dealing::Draws(deck, draws));
            return if operation.mixes() { Some(Dealing::Shuffles(deck)) } else { drawn };
        }
        match rehearsal.deal.numbers(last).cloned() {
            None => (operation.moves_by_position() && is_deck(list)).then(|| Dealing::MovesKnownCards(list.len())),
            Some(numbers) if operation.moves_by_position() => {
                let settings = arguments[..arguments.len() - 1].iter().cloned();
                let last_count =
                    |setting: Value| setting.as_list().and_then(|it| it.iter().next_back()).unwrap_or(setting);
                rehearsal.deal.counts.extend(settings.clone().map(last_count).filter(|it| it.kind() == Kind::Number));
                self.deals_from_a_shuffle(at);
                Some(Dealing::Moves(last.address()?, settings.chain([numbers.into()]).collect()))
            }
            Some(numbers) if matches!(operation.rule, Rule::Map | Rule::EachItem { reverses: false }) => {
                Some(Dealing::Changes(numbers))
            }
            // Some of the rest of a shuffle, in the same order, is as good as a new one.
            Some(_) => {
                (passes_on == SOME_ITEMS && rehearsal.deal.as_rest(last).is_some()).then_some(Dealing::Shuffles(None))
            }
        }
    }

    pub(super) fn dealt(&mut self, dealing: Dealing, at: Span, result: &mut Value, numbers: Option<Value>) {
        let Some(Rehearsal { deal, deals_known_cards, .. }) = self.rehearsals.last_mut() else { return };
        match (dealing, result.as_list()) {
            (Dealing::Shuffles(deck), _) => deal.shuffled(result, deck, true),
            (Dealing::Draws(deck, how), _) => deal.drawn(at, result, deck, how),
            (Dealing::Moves(list, _), _) => numbers.iter().for_each(|numbers| deal.moved(at, list, result, numbers)),
            (Dealing::MovesKnownCards(len), rest) => {
                *deals_known_cards |= rest.is_some_and(|rest| rest.len() + 1 == len && is_deck(rest));
            }
            (Dealing::Changes(numbers), _) => deal.number(result, &numbers.into()),
            (Dealing::DrawsHandToCut(cards), Some(hand)) if hand.len() > 1 => {
                let cut = 1 + cards % (hand.len() - 1);
                *result = hand.gather((cut..hand.len()).chain(0..cut)).into();
            }
            (Dealing::DrawsHandToCut(_), _) => {}
        }
    }

    /// A pattern has taken a list apart, and these are the items that it left as the rest, from this index on.
    pub fn taken_apart(&mut self, list: &Value, rest: Option<(&Value, usize)>, at: Span) {
        self.order_is_read(list, at);
        let Some(Rehearsal { deal, deals_known_cards, .. }) = self.rehearsals.last_mut() else { return };
        deal.order_is_read(list);
        let Some((rest @ Value::List(items), start)) = rest else { return };
        let Some(numbers) = deal.numbers(list) else { return *deals_known_cards |= start == 1 && is_deck(items) };
        deal.number(rest, &numbers.slice(start..start + items.len()).into());
        self.deals_from_a_shuffle(at);
    }

    fn deals_from_a_shuffle(&mut self, at: Span) {
        let bests = self.hindsight_if_shuffled.iter().filter(|(body, _)| body.contains(at)).map(|&(_, best)| best);
        for best in bests {
            if self.found.iter().all(|finding| finding.place() != best) {
                self.found.push(hindsight(best));
            }
        }
    }
}

/// Numbers may be a puzzle's, which the player is meant to know.
fn is_deck(list: &List) -> bool {
    list.len() > 2 && matches!(list.at(0).kind(), Kind::Card | Kind::Text)
}
