//! Which of a game's variables holds each card.
//!
//! A game copies its cards freely: `legal` may list some cards of `hands[Ann]`, and both are variables. So a card
//! belongs to the variable that had it first, until that is set to a value without it. Only then may another take it.

use std::cmp::Reverse;

use foldhash::HashSet;

use super::entry::{EntryKind, RecordEntry, written};
use super::table::{CardId, PartialMatch, Tabletop, cards_of, is_face_up};
use crate::frontend::Pile;
use crate::source::{Sources, Span};
use crate::value::{Kind, Value};

#[derive(Default)]
pub struct CardVariables {
    /// The names that are set somewhere in the record. Any other keeps its first value, as a `let` does.
    names: HashSet<String>,
    /// The numbers and texts that are shuffled or dealt, and so are cards.
    deck: HashSet<Value>,
    /// The holders that at some time have a number or a text that is no card. So a score of 3 is not the card 3.
    scores: HashSet<String>,
    holders: Vec<Holder>,
    /// How many calls are in progress. Each has variables of its own.
    depth: usize,
    /// The cards that holders have given up and no other has taken, latest first.
    loose: Vec<CardId>,
    /// Those that were given up in a turn that is over. A number or text that equals one is not taken to be it.
    spent: HashSet<CardId>,
}

/// A variable, or a part of one such as `hands[Ann]`, that could be one pile.
#[derive(Default)]
struct Holder {
    variable: String,
    depth: usize,
    name: String,
    value: Value,
    /// The items of its value that are cards.
    items: Vec<Value>,
    /// For each item, the card on the table, unless another holder has that.
    cards: Vec<Option<CardId>>,
    claim: Claim,
    /// Once it has held a card it keeps a place on the table, even when it is empty.
    has_place: bool,
}

/// The right of a holder to the cards that it lists but does not have.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Claim {
    #[default]
    Lapsed,
    /// It gets them if they all come loose before the next choice, as after `table ++= [card]; hand |= without [card]`.
    Waiting,
    /// It has just been set, and gets any that are loose.
    New,
}

impl CardVariables {
    /// `entries` are all those of a record, at any depth.
    pub fn of(entries: &[&RecordEntry], sources: &Sources) -> CardVariables {
        let assigned = entries.iter().flat_map(|entry| &entry.assigned);
        let names = assigned.map(|&(place, _)| variable_at(place, sources).to_owned()).collect();
        let is_dealt = |entry: &&&RecordEntry| entry.deals_out() || entry.shuffles();
        let decks = entries.iter().filter(is_dealt).filter_map(|entry| entry.inputs.last());
        let deck = decks.flat_map(|input| input.value.parts()).collect();
        let mut variables = CardVariables { names, deck, ..CardVariables::default() };
        for entry in entries {
            for (variable, value) in variables.settings(entry, sources) {
                for (name, part) in parts(variable.to_owned(), value) {
                    if items_of(&part).iter().any(|item| item.kind() != Kind::Card && !variables.deck.contains(item)) {
                        variables.scores.insert(name);
                    }
                }
            }
        }
        variables
    }

    pub fn is_variable(&self, name: &str) -> bool {
        self.names.contains(name)
    }

    /// The variables that a statement starts or sets, with their new values.
    fn settings<'a>(&self, entry: &'a RecordEntry, sources: &'a Sources) -> Vec<(&'a str, &'a Value)> {
        let named = if let EntryKind::Let(names) = &entry.kind { &names[..] } else { &[] };
        let started = named.iter().map(|(name, value)| (sources.text(*name), value));
        let assigned = entry.assigned.iter().map(|(place, value)| (variable_at(*place, sources), value));
        started.filter(|(name, _)| self.is_variable(name)).chain(assigned).collect()
    }

    /// Notes the variables that a statement sets. No card moves until [`CardVariables::settle`].
    pub fn set(&mut self, statement: &RecordEntry, sources: &Sources) {
        for (variable, value) in self.settings(statement, sources) {
            let depth = self.depth;
            let is_own = |holder: &Holder| holder.variable == variable && holder.depth == depth;
            let mut parts = parts(variable.to_owned(), value);
            let gone = self.holders.iter().filter(|it| is_own(it) && parts.iter().all(|(name, _)| *name != it.name));
            parts.extend(Vec::from_iter(gone.map(|holder| (holder.name.clone(), Value::None))));
            for (name, value) in parts {
                let is_score = self.scores.contains(&name);
                let items =
                    items_of(&value).into_iter().filter(|item| item.kind() == Kind::Card || !is_score).collect();
                let index = self.holders.iter().position(|it| is_own(it) && it.name == name).unwrap_or_else(|| {
                    self.holders.push(Holder { variable: variable.to_owned(), depth, name, ..Holder::default() });
                    self.holders.len() - 1
                });
                let holder = &mut self.holders[index];
                if !holder.value.is_same(&value) {
                    (holder.value, holder.items, holder.claim) = (value, items, Claim::New);
                }
            }
        }
    }

    pub fn enter_call(&mut self) {
        self.depth += 1;
    }

    /// The call's cards stay where they lie, for its caller's variables to take.
    pub fn leave_call(&mut self) {
        self.depth -= 1;
        self.holders.retain(|holder| holder.depth <= self.depth);
    }

    pub fn list_any_cards(&self) -> bool {
        self.holders.iter().any(|holder| holder.has_place || !holder.items.is_empty())
    }

    pub fn held(&self) -> HashSet<CardId> {
        self.holders.iter().flat_map(|holder| holder.cards.iter().flatten().copied()).collect()
    }

    /// Whether no variable has these cards, and they have not been played either.
    pub fn are_free(&self, cards: &[CardId]) -> bool {
        let held = self.held();
        cards.iter().all(|card| !held.contains(card) && !self.spent.contains(card))
    }

    /// Takes cards from their holders, as a shuffle does.
    pub fn release(&mut self, cards: &[CardId]) {
        self.spent.retain(|card| !cards.contains(card));
        for holder in &mut self.holders {
            if holder.cards.iter().flatten().any(|card| cards.contains(card)) {
                holder.cards.iter_mut().for_each(|held| *held = held.filter(|card| !cards.contains(card)));
                (holder.claim, holder.has_place) = (Claim::Lapsed, holder.cards.iter().any(Option::is_some));
            }
        }
    }

    /// After a choice, a list from before it is taken for a list of options, and not for a place that cards are going to.
    pub fn end_claims(&mut self) {
        self.holders.iter_mut().filter(|it| it.claim == Claim::Waiting).for_each(|it| it.claim = Claim::Lapsed);
    }

    /// The loose cards are out of the game, apart from any that the script has a name for.
    pub fn end_turn(&mut self, table: &Tabletop) {
        let in_named_piles = table.piles.iter().filter(|pile| pile.name.is_some()).flat_map(|pile| &pile.cards);
        let named = table.named_cards().into_iter().map(|(_, card)| card);
        let named: HashSet<_> = in_named_piles.map(|&(card, _)| card).chain(named).collect();
        self.spent.extend(self.loose.iter().filter(|card| !named.contains(card)));
    }

    /// Moves the cards on the table to where the variables say that they are. Gives those that have just come loose.
    pub fn settle(&mut self, table: &mut Tabletop) -> Vec<CardId> {
        let held_before = self.held();
        for holder in self.holders.iter_mut().filter(|holder| holder.claim == Claim::New) {
            let own: Vec<_> = holder.cards.drain(..).flatten().collect();
            let mut kept = PartialMatch::of(holder.items.iter().cloned());
            table.find_in(&own, &mut kept, &mut HashSet::default());
            holder.cards = kept.found;
        }
        let mut held = self.held();
        let mut given_up: Vec<_> = cards_of(&table.piles).filter(|card| held_before.contains(card)).collect();
        given_up.retain(|card| !held.contains(card));
        self.loose.splice(..0, given_up.iter().copied());

        let mut order = Vec::from_iter(0..self.holders.len());
        order.sort_by_key(|&index| Reverse(self.holders[index].claim));
        for index in order {
            let holder = &self.holders[index];
            if holder.claim != Claim::Lapsed && holder.cards.contains(&None) {
                self.take_loose_cards(index, table, &mut held);
            }
        }
        for holder in &mut self.holders {
            holder.claim = holder.claim.min(Claim::Waiting);
            holder.has_place |= holder.cards.iter().any(Option::is_some);
        }
        self.loose.retain(|card| !held.contains(card));
        self.spent.retain(|card| !held.contains(card));
        self.lay_out(table, &held);
        given_up.retain(|card| !held.contains(card));
        given_up
    }

    fn take_loose_cards(&mut self, index: usize, table: &mut Tabletop, held: &mut HashSet<CardId>) {
        let lying: Vec<_> = cards_of(&table.piles).collect();
        let holder = &mut self.holders[index];
        let may_return = |card: &&CardId| !self.spent.contains(card) || table.cards[**card].kind() == Kind::Card;
        let others = self.loose.iter().chain(&lying).filter(may_return);
        let pool: Vec<_> = table.lying_cards_of(&holder.value).iter().flatten().chain(others).copied().collect();
        let mut search = PartialMatch { found: holder.cards.clone(), ..PartialMatch::of(holder.items.iter().cloned()) };
        table.find_in(&pool, &mut search, &mut held.clone());
        if holder.claim == Claim::Waiting && search.found.contains(&None) {
            return;
        }
        // A card that has no equal on the table is new to it, as those of a hand that is written out are.
        let mut new = Pile::default();
        for (card, item) in search.found.iter_mut().zip(search.items).filter(|(card, _)| card.is_none()) {
            if lying.iter().all(|&other| table.cards[other] != item) {
                new.cards.push((*card.insert(table.add_card(item)), false));
            }
        }
        table.piles.push(new);
        held.extend(search.found.iter().flatten());
        holder.cards = search.found;
    }

    /// The holders' piles come first, always in the same order, and then what is left of the others.
    fn lay_out(&self, table: &mut Tabletop, held: &HashSet<CardId>) {
        let old = std::mem::take(&mut table.piles);
        for holder in self.holders.iter().filter(|holder| holder.has_place) {
            let facing = |(card, item): (&Option<CardId>, &Value)| Some(((*card)?, is_face_up(item)));
            let cards: Vec<_> = holder.cards.iter().zip(&holder.items).filter_map(facing).collect();
            if let Some(list) = holder.value.as_list().filter(|list| list.len() == cards.len() && !list.is_empty()) {
                table.remember(list, cards.iter().map(|&(card, _)| card).collect());
            }
            let is_in_use = old.iter().any(|pile| pile.is_in_use && pile.cards == cards);
            let name = Some(holder.name.clone());
            table.piles.push(Pile { cards, name, is_in_use, is_variable: true, ..Pile::default() });
        }
        for pile in old {
            let cards: Vec<_> = pile.cards.iter().copied().filter(|(card, _)| !held.contains(card)).collect();
            if !cards.is_empty() {
                let is_left_over = pile.is_variable || cards.len() < pile.cards.len();
                table.piles.push(if is_left_over {
                    Pile { cards, is_set_aside: true, ..Pile::default() }
                } else {
                    pile
                });
            }
        }
    }
}

/// The variable that a place such as `hands[player]`, or a statement that sets one, starts with.
fn variable_at(place: Span, sources: &Sources) -> &str {
    sources.text(place).split(|letter: char| !letter.is_alphanumeric() && letter != '_').next().unwrap_or_default()
}

/// The parts of a value that could each be one pile, with their names.
fn parts(name: String, value: &Value) -> Vec<(String, Value)> {
    let part = |key: &Value, value: &Value| parts(format!("{name}[{}]", written(key)), value);
    match value {
        Value::Map(map) => map.entries().iter().flat_map(|(key, value)| part(key, value)).collect(),
        Value::List(list) if list.kinds().any(|kind| matches!(kind, Kind::List | Kind::Map)) => {
            list.iter().enumerate().flat_map(|(index, item)| part(&(index + 1).into(), &item)).collect()
        }
        _ => vec![(name, value.clone())],
    }
}

/// A part's items, or the part itself if it is no list. `none` is an empty place.
pub fn items_of(part: &Value) -> Vec<Value> {
    let items = if part.as_list().is_some() { part.parts() } else { vec![part.clone()] };
    items.into_iter().filter(|item| item.kind() != Kind::None).collect()
}
