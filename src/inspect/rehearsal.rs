//! The rehearsal of one form, for the slips that no single call shows.
//!
//! In `let d = shuffle pack; take 2 d ++ take 2 d`, each call is sound, and yet the hand has the same cards twice. To see
//! that, something must follow the cards from call to call. So the evaluator runs the form's braces a few times, and tells
//! the [`Rehearsal`] of each call twice. [`Rehearsal::before`] sees the arguments, and says what the call will do with
//! cards, as a [`Dealing`]. [`Rehearsal::after`] sees the result, and records which cards are in it.
//!
//! Cards are followed by *number* (`deal.rs`). Here the shuffle numbers its cards from 0 to 51, each `take 2` gives the
//! numbers `[0, 1]`, and so `++` is seen to join two lists that have cards in common.
//!
//! On the way, it notes what `drawn_twice.rs` and `player.rs` need. They give their findings once the last performance
//! has ended.

use foldhash::HashSet;
use foldhash::fast::RandomState;
use indexmap::IndexMap;

use super::deal::{Deal, Dealing, TrackedCards};
use super::drawn_twice::{SeparateDraws, check_joined, overlap};
use super::finding::{Finding, Suspicions};
use super::names::texts_in;
use super::player::{Knowledge, Stock, has_another_hand, remember};
use super::tree::{InspectedCall, Listing};
use crate::ops::facts::{Content, Draws, SOME_ITEMS};
use crate::ops::rule::{Part, Rule};
use crate::source::Span;
use crate::value::{Kind, List, Text, Value};

/// How many times a rehearsal runs the form's braces.
pub const PERFORMANCES: u64 = 48;
/// How often something must have happened, without an exception, for a check to believe that it always does.
const ENOUGH: usize = 8;
/// More packets than this are not checked against each other when they are joined.
const MOST_PACKETS: usize = 8;

#[derive(Default)]
pub struct Rehearsal {
    pub form: Span,
    pub is_proof: bool,
    /// Whether it has left anything to chance. A `decide` does not count.
    pub has_chance: bool,
    /// Whether it has sorted a list, with `sort` or as `draw_hand` and `roll` do.
    pub sorts: bool,
    /// The names in the decks and the options that it has chosen from. `names.rs` takes any other name to be unknown.
    pub names: HashSet<Text>,
    /// For each test of a list's items, such as `all`, whether the list has always been empty.
    pub is_always_empty: IndexMap<Span, bool, RandomState>,
    /// A hand from `draw_hand` is sorted, so its `top` is its lowest card and not a random one. This has the place of each
    /// `draw_hand` whose order is read, with where it is read, and whether that is by comparing it with an unsorted list.
    /// `second_look.rs` then finds out whether the order changes the outcome.
    pub doubted_hands: IndexMap<Span, (Span, bool), RandomState>,
    /// The findings that are reported only if every performance that comes to the same place has them.
    pub suspicions: Suspicions,
    pub draws: SeparateDraws,
    pub knowledge: Knowledge,
    // The rest is about the present performance.
    pub deal: Deal,
    pub stock: Stock,
    /// Whether it has picked one of a list of numbers, which a later call may use as a position.
    pub has_chosen_a_number: bool,
    /// Whether it has come to a decision yet.
    pub has_asked: bool,
    /// What `show` has been given.
    pub shown: Vec<Value>,
    /// The joins that have put one card in a list twice. They are not checked again in this performance, since a later
    /// round of a loop that passed the check would clear the suspicion.
    pub faulty_joins: Vec<Span>,
}

impl Rehearsal {
    /// Notes a call that is about to run, and says what it will do with cards, if it does anything that can be followed.
    /// `is_chosen` says that its position or count may have been chosen, as in `nth (decide 1..5 row) row`. `listing` is the
    /// script, for a finding to quote.
    pub fn before(&mut self, call: InspectedCall<'_>, is_chosen: bool, listing: Listing<'_>) -> Option<Dealing> {
        let InspectedCall { operation, span: at, arguments } = call;
        let (last, settings) = arguments.split_last()?;
        self.sorts |= matches!(operation.rule, Rule::Sort | Rule::Roll) || operation.facts.gives == Some(Content::Hand);
        if operation.chooses {
            return self.choose(call);
        }
        // To put a card into a deck, or to flatten a few packets, joins cards just as `++` does.
        if operation.rule == Rule::Moves(&[Part::Read, Part::Item, Part::List]) {
            return Some(self.join(&arguments[1..], at, listing));
        }
        let list = last.as_list()?;
        if operation.rule == Rule::Flatten && list.len() <= MOST_PACKETS {
            return Some(self.join(&last.parts(), at, listing));
        }
        let Some(tracked) = self.deal.tracked(last).cloned() else {
            // This list is not known to come from a shuffle. But it may have been written as `[top deck, top deck]`.
            // Brackets are not a call, so the rehearsal did not see that list being made, and checks it here as a join.
            let cards = if list.len() == 2 { self.deal.identify(last) } else { &[] };
            let is_one_deck = matches!(cards, [one, other] if one.parent.is_some() && one.parent == other.parent);
            self.suspicions.note(at, check_joined(cards, &self.deal, listing).filter(|_| is_one_deck));
            let deals = operation.moves_by_position() && operation.facts.reads_order && !is_chosen;
            return deals.then(|| Dealing::MovesKnownCards(list.clone()));
        };
        // From here on, the list holds shuffled cards. First note how they are used, and then say where they will go.
        let picks = (is_chosen && operation.facts.reads_order) || operation.rule == Rule::Without;
        self.knowledge.takes_from_a_row |= picks && self.stock.has_shown(&tracked);
        if operation.facts.reads_order {
            self.stock.dealt_from.extend(tracked.range());
        } else if operation.rule == Rule::Unique {
            // Whoever calls `unique` knows that the list may have a card twice, so the join that made it is cleared.
            self.suspicions.note(tracked.made_at, None);
        }
        match (&tracked.numbers, operation.rule) {
            // A move such as `take 3` is made again on the cards' numbers, which shows exactly where each card goes.
            (Some(numbers), _) if operation.moves_by_position() => {
                // The counts help to tell the last hand that is dealt from the stock. Of a list of counts, as in
                // `deal [5, 5]`, only the last can be for that hand.
                let counts = settings.iter().map(|it| it.parts().pop().unwrap_or(it.clone()));
                counts.for_each(|count| remember(&mut self.stock.counts, &count));
                let arguments = settings.iter().cloned().chain([numbers.clone().into()]).collect();
                Some(Dealing::Moves(tracked, arguments))
            }
            // `map rank` changes each card where it lies, so the cards keep their numbers.
            (_, Rule::Map | Rule::EachItem { reverses: false }) => {
                Some(Dealing::Gives(TrackedCards { parent: last.address(), is_all_of_parent: true, ..tracked }))
            }
            // After `stock | reject hearts` the old numbers no longer fit. But what is left is still in a random order, so
            // it is numbered afresh, as if it had just been shuffled.
            _ if operation.facts.passes_on == SOME_ITEMS && self.stock.as_rest(&tracked, &self.deal).is_some() => {
                Some(Dealing::Takes(self.deal.takings[tracked.takings[0]].operation, list.clone()))
            }
            // After `sort` or `keep`, it is known which shuffle the cards came from, but not which is which.
            (_, rule) if rule == Rule::Sort || operation.facts.passes_on == SOME_ITEMS => {
                Some(Dealing::Gives(TrackedCards { numbers: None, ..tracked }))
            }
            _ => None,
        }
    }

    /// As [`Rehearsal::before`], for a choice or a decision.
    fn choose(&mut self, InspectedCall { operation, span, arguments }: InspectedCall<'_>) -> Option<Dealing> {
        let (is_decision, last) = (matches!(operation.rule, Rule::Decide(_)), arguments.last()?);
        if operation.rule == Rule::Show {
            self.stock.show(last, span, &self.deal);
            remember(&mut self.shown, last);
            return None;
        }
        let options = if is_decision { &arguments[arguments.len() - 2] } else { last };
        self.names.extend(texts_in(options));
        let is_one_option = is_decision || operation.facts.draws == Draws::AnOption;
        self.has_chosen_a_number |= is_one_option && options.as_list().is_some_and(|list| list.has_only(Kind::Number));
        if is_decision {
            if let ([player, _, seen], false) = (arguments, std::mem::replace(&mut self.has_asked, true))
                && has_another_hand(seen, player, &self.shown, &self.deal)
            {
                self.knowledge.other_hand_seen.get_or_insert(span);
            }
            remember(&mut self.knowledge.offered, options);
            remember(&mut self.knowledge.seen, last);
            arguments.iter().for_each(|shown| self.stock.show(shown, span, &self.deal));
            return None;
        }
        self.has_chance = true;
        remember(&mut self.knowledge.shuffled, last);
        // `choose pack` takes a card out of a deck, but `choose 1..6` is a die, whose faces do not get used up.
        let deck = last.as_list().filter(|deck| !deck.holds_function())?;
        let takes = operation.facts.draws == Draws::Cards || (is_one_option && deck.has_only(Kind::Card));
        (takes || operation.mixes()).then(|| Dealing::Takes(operation, deck.clone()))
    }

    /// Checks that some lists or cards, which are about to be put in one list, have no card in common.
    pub fn join(&mut self, sides: &[Value], at: Span, listing: Listing<'_>) -> Dealing {
        let sides: Vec<_> = sides.iter().filter(|side| side.as_list().is_none_or(|list| !list.is_empty())).collect();
        let mut parts: Vec<_> = sides.iter().flat_map(|side| self.deal.identify(side)).cloned().collect();
        // A single card is recognised only by its value. So in `[a] ++ [b]`, two different copies of one card would both be
        // taken for the one that was dealt last. That is no sign of a slip, so such a pair counts as one.
        parts.dedup_by(|one, other| one.cards.address().or(other.cards.address()).is_none() && overlap(one, other));
        if sides.len() > 1 && !self.faulty_joins.contains(&at) {
            let finding = check_joined(&parts, &self.deal, listing);
            self.faulty_joins.extend(finding.as_ref().map(|_| at));
            self.suspicions.note(at, finding);
        }
        // The joined list has the numbers of its parts, one after another, unless a number would be there twice.
        let has_overlap = (1..parts.len()).any(|index| parts[..index].iter().any(|it| overlap(it, &parts[index])));
        let numbers: Vec<_> = parts.iter().flat_map(|part| &part.numbers).flat_map(List::iter).collect();
        let mut takings: Vec<_> = parts.into_iter().flat_map(|part| part.takings).collect();
        takings.sort_unstable();
        takings.dedup();
        let numbers = (!has_overlap).then(|| numbers.into());
        Dealing::Gives(TrackedCards { numbers, takings, made_at: at, ..TrackedCards::default() })
    }

    /// Records which cards a call's result holds. `numbers` is what the same call gave for the cards' numbers.
    pub fn after(&mut self, dealing: Dealing, at: Span, result: &Value, numbers: Option<Value>) {
        match (dealing, numbers) {
            (Dealing::Takes(operation, deck), _) => {
                // `pick` and `draw … from` give the cards, and then the rest of the deck.
                let card =
                    matches!(operation.rule, Rule::Moves(_) | Rule::DrawOut).then(|| result.parts().swap_remove(0));
                self.deal.taken(operation, deck, at, card.as_ref().unwrap_or(result));
            }
            (Dealing::Moves(from, _), Some(numbers)) => self.moved(&from, at, result, &numbers),
            (Dealing::Gives(cards), _) if !cards.takings.is_empty() => self.deal.track(result, cards),
            (Dealing::MovesKnownCards(deck), _) => {
                // A move that gives back all the cards, as `faro` does and `take` does not, has rearranged them.
                let is_whole = |list: &List| list.len() == deck.len() && list.kinds().next() == deck.kinds().next();
                self.knowledge.rearranges |= deck.len() > 2 && result.as_list().is_some_and(is_whole);
                remember(&mut self.knowledge.dealt_unshuffled, &deck.into());
            }
            _ => {}
        }
    }

    /// A move has taken `cards`, which have these `numbers`, out of a shuffled list.
    fn moved(&mut self, from: &TrackedCards, at: Span, cards: &Value, numbers: &Value) {
        self.deal.moved(from, at, cards, numbers);
        let Some(result) = self.deal.identify(cards).first() else { return };
        let Some((all, taken)) = from.range().zip(result.range()) else { return };
        self.stock.dealt_from.extend((taken.end - taken.start == 1).then(|| taken.clone()));
        // `bottom row` and `drop_last 1 row` both play from the bottom, which is never done with a stock.
        let last = all.end - 1;
        let takes_the_bottom = all.start + 1 < last && [last..all.end, all.start..last].contains(&taken);
        self.knowledge.takes_from_a_row |= takes_the_bottom && self.stock.has_shown(from);
    }

    /// A pattern such as `[card, ..rest]` has dealt from a list. If it has a `..` part, `rest` is what that part got, and
    /// the index in the list where it starts.
    pub fn taken_apart(&mut self, list: &Value, rest: Option<(&Value, usize)>, at: Span) {
        let Some(tracked) = self.deal.tracked(list).cloned() else {
            if rest.is_some() {
                remember(&mut self.knowledge.dealt_unshuffled, list);
            }
            return;
        };
        self.stock.dealt_from.extend(tracked.range());
        if let (Some((rest @ Value::List(items), start)), Some(numbers)) = (rest, &tracked.numbers) {
            self.moved(&tracked, at, rest, &numbers.slice(start..start + items.len()).into());
        }
    }

    /// Keeps what the checks need from the present performance, and clears the rest for the next.
    pub fn end_performance(&mut self, is_complete: bool, listing: Listing<'_>) {
        self.draws.end_performance(&self.deal, is_complete, listing);
        self.knowledge.future_seen = self.knowledge.future_seen.or(self.stock.future_seen());
        (self.deal, self.stock, self.has_chosen_a_number, self.has_asked, self.shown, self.faulty_joins) =
            Default::default();
    }

    /// What the performances have shown. `earlier` has the values that came from chance before the form began.
    pub fn findings(self, earlier: &[(Value, Span)]) -> Vec<Finding> {
        let Rehearsal { form, is_proof, has_chance, knowledge, .. } = self;
        // A form with no choice or decision always goes one way, so to have seen something once is enough.
        let least_times = if has_chance || knowledge.has_a_player() { ENOUGH } else { 1 };
        (knowledge.chosen_outside(earlier, form).into_iter())
            .chain(knowledge.sees_the_deck())
            .chain(knowledge.sees_all_hands())
            .chain(knowledge.never_shuffled(form, is_proof).filter(|_| !has_chance))
            .chain(self.suspicions.confirmed(least_times))
            .chain(self.draws.findings(knowledge.has_a_player()))
            .collect()
    }
}

/// What `second_look.rs` gathers. It makes thousands of performances, to settle a doubt that the rehearsal has left.
#[derive(Default)]
pub struct SecondLook {
    /// The doubted `draw_hand`, if its hands are being cut to see whether their order changes the outcome.
    pub hand: Option<Span>,
    /// The options that the present performance has chosen from.
    pub offered: Vec<Value>,
    /// For each earlier performance, those options, and then `[outcome]`, or `[]` if it did not come to one.
    pub performances: Vec<[Value; 2]>,
}
