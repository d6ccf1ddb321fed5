//! The checks on what an operation is given.

use super::comparisons::is_poker_name;
use super::dealing::Dealing;
use super::finding::Finding;
use super::inspector::Inspector;
use super::labels::Label;
use super::names::names_in;
use super::text::choice_in_match;
use crate::core::faces::high_rank;
use crate::ops::Operation;
use crate::ops::facts::{Content, Draws, EACH_CHANGED, Facts, Mistake};
use crate::ops::rule::Rule;
use crate::resolve::tree::Function;
use crate::source::Span;
use crate::value::{Callable, Items, Kind, List, Map, Value};
use crate::warning::{HAND_ORDER, MAP_ORDER, RUNNING_TOTALS, SHORT_DECK, WEIGHTS_LOST};

/// Too many cards to lack all the twos to fives by chance.
const LEAST_OF_A_SHORT_DECK: usize = 28;

/// A call that is about to run.
#[derive(Clone, Copy)]
pub struct Seen<'a> {
    pub operation: &'static Operation,
    pub span: Span,
    pub arguments: &'a [Value],
}

/// What is left to do once a call has given its result.
#[derive(Default)]
pub struct Afterwards {
    label: Option<Label>,
    /// A hand with other cards joined to it, and the call that reads their order. It may take only the others.
    joined_hand: Option<(Label, Span)>,
    dealing: Option<(Dealing, Span)>,
}

impl Afterwards {
    /// The arguments with which the operation is to be run again, to see where it moves each card.
    pub fn numbered_arguments(&mut self, result: &Value) -> Option<&mut [Value]> {
        match &mut self.dealing {
            Some((Dealing::Moves(_, arguments), _)) if result.footprint().bytes < 1 << 14 => Some(arguments),
            _ => None,
        }
    }
}

impl Seen<'_> {
    /// About how many items the checks would look at.
    pub fn size(&self) -> usize {
        let size = |argument: &Value| match argument {
            Value::List(list) => list.len(),
            Value::Map(map) => map.entries().len(),
            _ => 0,
        };
        self.arguments.iter().map(size).fold(8, usize::saturating_add) / 8
    }
}

impl Inspector {
    pub fn before(&mut self, call: Seen<'_>, functions: &[Function]) -> Afterwards {
        let Seen { operation, span, arguments } = call;
        let Some(last) = arguments.last() else { return Afterwards::default() };
        if let Some(look) = &mut self.second_look {
            let dealing = look.see(span, last).map(|cards| (Dealing::DrawsHandToCut(cards), span));
            return Afterwards { dealing, ..Afterwards::default() };
        }
        let label = self.labels.get(last);
        let content = label.as_ref().map(|label| label.content);
        self.mixtures.note(last);
        self.check_step(call, functions);
        if let Some(Mistake { meant, warning, check }) = operation.facts.mistaken_for
            && let Some(message) = check(operation.name, last, content)
        {
            let written = if arguments.len() > 1 { "" } else { operation.name };
            self.add(Finding::mended(warning.at(span, message), span, written, meant));
        }
        match last {
            Value::List(list) => self.check_list(call, list, content),
            Value::Map(map) => self.check_weights(call, map, content),
            _ => {}
        }
        if operation.facts.builds_deck {
            self.give(arguments.iter().flat_map(names_in));
        } else if operation.facts.compares {
            self.ordered([&arguments[0], last], span);
        }
        self.check_sought(call, content);

        // To take all of a hand is to read none of its order.
        let takes_all = matches!(arguments, [count, Value::List(list)] if *count == list.len().into());
        let hand = label.clone().filter(|label| label.is_hand() && operation.facts.reads_order && !takes_all);
        let joined_hand = hand.clone().filter(|hand| hand.own_cards.is_some()).map(|hand| (hand, span));
        if hand.is_some() && joined_hand.is_none() {
            self.order_is_read(last, span);
        }
        Afterwards {
            label: result_label(call, label),
            joined_hand,
            dealing: self.dealing(operation, arguments, span).map(|it| (it, span)),
        }
    }

    /// The `numbers` are what the operation gave for its [numbered arguments](Afterwards::numbered_arguments).
    pub fn after(&mut self, afterwards: Afterwards, result: &mut Value, numbers: Option<Value>) {
        let Afterwards { label, joined_hand, dealing } = afterwards;
        if let Some((dealing, at)) = dealing {
            self.dealt(dealing, at, result, numbers);
        }
        let result = &*result;
        label.into_iter().for_each(|label| self.labels.add(result, label));
        if let Some((Label { made_at, own_cards: Some(cards), .. }, at)) = joined_hand {
            let is_taken =
                |card: &Value| card == result || result.as_list().is_some_and(|list| list.iter().any(|it| it == *card));
            let taken = cards.iter().filter(is_taken).count();
            self.found.extend((1..cards.len()).contains(&taken).then(|| hand_order(made_at, at)));
        }
    }

    /// The label for what `++` makes of two lists.
    pub fn before_join(&mut self, sides: [&Value; 2]) -> Afterwards {
        let hand = sides.into_iter().find_map(|side| Some((self.labels.get(side).filter(Label::is_hand)?, side)));
        let joined =
            |(hand, side): (Label, &Value)| Label { own_cards: hand.own_cards.or(side.as_list().cloned()), ..hand };
        let label = hand.map(joined);
        // The longer side is the deck, and its names were seen when it was made.
        let added = sides.into_iter().filter(|side| side.as_list().is_some_and(|list| list.len() <= 8));
        self.give(added.flat_map(names_in));
        Afterwards { label, ..Afterwards::default() }
    }

    /// Warns if the list is a hand.
    pub(super) fn order_is_read(&mut self, list: &Value, at: Span) {
        if let Some(hand) = self.labels.get(list).filter(Label::is_hand)
            && hand.own_cards.as_ref().or(list.as_list()).is_some_and(|cards| cards.len() > 1)
        {
            self.add(hand_order(hand.made_at, at));
        }
    }

    fn check_step(&mut self, call: Seen<'_>, functions: &[Function]) {
        if let (true, Value::Function(test)) = (call.operation.facts.takes_a_match(), &call.arguments[0])
            && let Callable::Script(code) = test.callable
            && let Some(choice) = functions[code].choice_in_step
        {
            self.choosing_steps.extend((!self.choosing_steps.contains(&choice)).then_some(choice));
            self.add(choice_in_match(choice));
        }
    }

    fn check_list(&mut self, Seen { operation, span, .. }: Seen<'_>, list: &List, content: Option<Content>) {
        let Facts { weighs_alike, needs_full_pack, .. } = operation.facts;
        self.hold(list.iter());
        self.note_table(list);
        if let Items::Cards(cards) = list.items() {
            let is_short = || cards.iter().all(|&card| high_rank(card) >= Some(6));
            if cards.len() >= LEAST_OF_A_SHORT_DECK {
                self.has_short_deck = is_short() && cards.iter().any(|card| card.rank() == Some(6));
            } else if needs_full_pack
                && self.has_short_deck
                && cards.len() >= 5
                && is_short()
                && !std::mem::replace(&mut self.has_warned_of_short_deck, true)
            {
                let message =
                    format!("`{}` goes by the rules for 52 cards, but this deck starts at the six", operation.name);
                self.add(SHORT_DECK.at(span, message).into());
            }
        }
        if operation.rule == Rule::Sort && list.len() > 1 && !is_poker_name(&list.at(0)) {
            self.ordered([&list.at(0), &list.at(1)], span);
        }
        let weights_matter = match operation.chooses {
            true => self.rehearsals.last().is_some_and(|rehearsal| !rehearsal.is_proof),
            false => list.has_only(Kind::Number),
        };
        if weighs_alike && weights_matter && content == Some(Content::Outcomes) {
            let message = format!("`{}` takes these outcomes to be equally likely", operation.name);
            self.add(WEIGHTS_LOST.at(span, message).into());
        }
    }

    fn check_weights(
        &mut self,
        Seen { operation, span, arguments }: Seen<'_>,
        weights: &Map,
        content: Option<Content>,
    ) {
        // The chance of one number is just its entry.
        let reads_one = operation.facts.takes_a_match() && arguments[0].kind() != Kind::Function;
        if operation.facts.reads_odds && content == Some(Content::RunningTotals) && !reads_one {
            let message = format!("`{}` takes these running totals to be the odds of each number", operation.name);
            self.add(RUNNING_TOTALS.at(span, message).into());
        }
        if operation.facts.draws != Draws::AnOption {
            return;
        } else if let Some(rehearsal) = self.rehearsals.last_mut() {
            rehearsal.chose_from(&weights.entries().keys().cloned().collect::<Vec<_>>().into());
        }
        if content == Some(Content::JoinedOdds) {
            let message = "these odds have joined maps that differ in order, and this gets just one of them";
            self.add(MAP_ORDER.at(span, message).into());
        }
    }
}

fn hand_order(drawn: Span, at: Span) -> Finding {
    let error = HAND_ORDER.at(drawn, "this sorts the cards that it draws, and their order is then read");
    Finding::mended(error.label(at, "this reads their order"), drawn, "draw_hand", "draw")
}

fn result_label(Seen { operation, span, arguments }: Seen<'_>, before: Option<Label>) -> Option<Label> {
    let Facts { gives, passes_on, .. } = operation.facts;
    let passed_on = before.and_then(|label| {
        let &(_, content) = passes_on.iter().find(|(given, _)| *given == label.content)?;
        Some(Label { content, ..label })
    });
    // A list of what an operation gives for each item holds what that operation gives.
    let mapped = match &arguments[0] {
        Value::Function(each) if let Callable::Native(id) = each.callable => id.operation().facts.gives,
        _ => None,
    };
    let gives = gives.or(mapped.filter(|&each| each == Content::Ranks && passes_on == EACH_CHANGED));
    passed_on.or(gives.map(|content| Label { content, made_at: span, own_cards: None }))
}
