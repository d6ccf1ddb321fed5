//! Decides which lists of a performance are cards.
//!
//! Playing cards always are. Numbers and texts may be cards, or counts, ranks and options, so they are judged by what
//! is done to them: in `1..8 | cut (choose 1..8)` only the first list is a deck.

use foldhash::HashSet;

use super::entry::{EntryKind, RecordEntry, count_items, is_flat};
use crate::ops::Handling;
use crate::value::{self, List, Value};

/// Lists are told apart by their addresses.
#[derive(Default)]
pub struct CardLists {
    /// What the performance's cards are. Lists of another kind are cards only if they are shuffled.
    kind: Option<value::Kind>,
    /// Whether any one list has a playing card twice. If none has, piles that share a card cannot lie side by side.
    has_equal_cards: bool,
    decks: HashSet<usize>,
    /// What was read from cards, as by `map rank`.
    readings: HashSet<usize>,
    /// Lists of ways that the cards might lie, as from `permutations`. No table could hold them all at once.
    possibilities: HashSet<usize>,
    /// Lists of the cards that were seen, as in a false count, and what is made of those. One card may be seen twice.
    glimpses: HashSet<usize>,
}

/// One pile of a value, with its key if it is in a map.
pub struct ListedPile {
    pub items: List,
    pub key: Option<Value>,
}

impl CardLists {
    pub fn of(entries: &[&RecordEntry]) -> CardLists {
        let kind = entries.iter().filter_map(|entry| likeliest_deck(entry)).max().map(|(.., kind)| kind);
        // A game has lists of players, bids and options, which are turned and joined just as cards are.
        let kind = kind.filter(|_| !entries.iter().any(|entry| entry.has(RecordEntry::decides)));
        let mut decks = CardLists {
            kind,
            has_equal_cards: entries.iter().any(|entry| entry.has(gets_or_gives_equal_cards)),
            ..CardLists::default()
        };
        entries.iter().for_each(|entry| decks.judge(entry, true));
        decks
    }

    /// The piles of cards in a value, from first to last.
    pub fn packets(&self, value: &Value) -> Vec<ListedPile> {
        match value {
            _ if self.is_possibilities(value) || is_in(&self.glimpses, value) => Vec::new(),
            Value::List(list) if is_flat(list) => {
                Vec::from_iter(self.is_deck(value).then(|| ListedPile { items: list.clone(), key: None }))
            }
            Value::List(list) => {
                // A card beside a pile, as `pick` gives, is a pile of its own. In any other list it is only named.
                let has_loose_cards = is_in(&self.decks, value);
                let packets = |item: Value| match item {
                    Value::List(_) | Value::Map(_) => self.packets(&item),
                    _ => Vec::from_iter(has_loose_cards.then(|| ListedPile { items: vec![item].into(), key: None })),
                };
                list.iter().flat_map(packets).collect()
            }
            Value::Map(map) => {
                let named = |(key, value): (&Value, &Value)| {
                    let mut packets = self.packets(value);
                    if let [only] = &mut packets[..] {
                        only.key = Some(key.clone());
                    }
                    packets
                };
                map.entries().iter().flat_map(named).collect()
            }
            _ => Vec::new(),
        }
    }

    pub fn is_possibilities(&self, value: &Value) -> bool {
        is_in(&self.possibilities, value) || (!self.has_equal_cards && has_playing_card_twice(&flat_lists(value)))
    }

    /// Whether a value that is no cards was made from some.
    pub fn is_about_cards(&self, value: &Value) -> bool {
        is_in(&self.readings, value) || is_in(&self.glimpses, value) || self.is_possibilities(value)
    }

    fn is_deck(&self, list: &Value) -> bool {
        is_in(&self.decks, list) || list.as_list().is_some_and(|list| list.has_only(value::Kind::Card))
    }

    fn could_be_deck(&self, list: &Value) -> bool {
        self.is_deck(list) || (!is_in(&self.readings, list) && kind_of(list).is_none_or(|kind| Some(kind) == self.kind))
    }

    fn judge(&mut self, entry: &RecordEntry, is_outermost: bool) {
        let is_let = matches!(entry.kind, EntryKind::Let(_));
        entry.inner.iter().for_each(|inner| self.judge(inner, is_outermost && is_let));
        let result = entry.result.as_ref().unwrap_or(&Value::None);
        let is_of_glimpses = entry.inputs.iter().any(|input| is_in(&self.glimpses, &input.value));
        if entry.only_glimpses() {
            self.decks.extend(entry.inputs[0].value.address());
        }
        if entry.only_glimpses() || (is_of_glimpses && !matches!(entry.kind, EntryKind::Function(_))) {
            return self.glimpses.extend(result.address());
        }
        // A loop's other lists, such as the one that `fold` starts with, need not be cards.
        let first = if entry.handling() == Handling::Delegates { entry.inputs.len().saturating_sub(1) } else { 0 };
        let mut inputs: Vec<_> = entry.inputs[first..].iter().flat_map(|input| flat_lists(&input.value)).collect();
        if !inputs.iter().any(|list| self.is_deck(list))
            && let Some(deck) = gathered_from(entry)
        {
            inputs = vec![deck.clone()];
        }
        let outputs = match &entry.kind {
            EntryKind::Let(names) => names.iter().flat_map(|(_, value)| flat_lists(value)).collect(),
            _ => flat_lists(result),
        };
        let has_deck = inputs.iter().any(|list| self.is_deck(list));
        let has_piles = result.as_list().is_some_and(|list| !is_flat(list));
        let moves_cards = self.moves_cards(entry, &inputs, &outputs);
        let is_of_possibilities = entry.inputs.iter().any(|input| self.is_possibilities(&input.value));
        if has_piles && (is_of_possibilities || ((has_deck || moves_cards) && repeats_cards(entry, result))) {
            self.possibilities.extend(result.address());
        }

        if moves_cards {
            let with_loose_cards = (has_piles && (entry.is_choice || entry.deals_out())).then_some(result);
            let lists =
                inputs.iter().chain(&outputs).filter(|list| !is_of_possibilities || !is_in(&self.readings, list));
            self.decks.extend(lists.chain(with_loose_cards).filter_map(Value::address));
        } else if has_deck || entry.is_large || entry.inputs.iter().any(|input| self.is_about_cards(&input.value)) {
            self.readings.extend(outputs.iter().chain([result]).filter_map(Value::address));
        } else if is_outermost && entry.operation().is_some_and(|operation| operation.facts.reads_order) {
            // Deeper in, `nth` and `position` are as often used to look something up.
            let decks: Vec<_> = inputs.iter().filter(|list| self.could_be_deck(list)).collect();
            self.decks.extend(decks.into_iter().filter_map(Value::address));
        }
    }

    /// Whether the flat lists that a call got and gave are all cards.
    fn moves_cards(&self, entry: &RecordEntry, inputs: &[Value], outputs: &[Value]) -> bool {
        let keeps_kind =
            |output: &Value| kind_of(output).is_none_or(|kind| inputs.iter().any(|input| kind_of(input) == Some(kind)));
        if inputs.is_empty() || outputs.is_empty() || !outputs.iter().all(keeps_kind) {
            // A deck that is picked from more than a table holds still has the rounds that lead to it.
            let is_retraced = matches!(entry.handling(), Handling::Moves | Handling::Picks)
                && entry
                    .inner
                    .last()
                    .is_some_and(|last| matches!(last.kind, EntryKind::Round(_)) && last.result == entry.result);
            return is_retraced || entry.shuffles();
        }
        let has_deck = inputs.iter().any(|list| self.is_deck(list));
        let all_could_be = inputs.iter().all(|list| self.could_be_deck(list));
        match (entry.handling(), &entry.kind) {
            (Handling::Moves, _) if entry.is_choice => true,
            (Handling::Moves | Handling::Other, _) => !entry.is_choice && (has_deck || all_could_be),
            (Handling::Picks, _) => has_deck,
            (Handling::Delegates, EntryKind::Let(_)) => all_could_be,
            // A function may give anything, so it must be its deck changed card by card, or in another order.
            (Handling::Delegates, _) => {
                let [before, after] = [inputs, outputs].map(items_of);
                let is_changed = has_deck && !outputs.iter().any(|list| is_in(&self.readings, list));
                let inner_results = entry.inner.iter().filter_map(|inner| inner.result.as_ref());
                let is_moved = before != after || inner_results.chain(outputs).any(|list| self.is_deck(list));
                let is_alike = inputs.len() == outputs.len() && before.len() == after.len();
                all_could_be && ((is_changed && is_alike) || (is_moved && sorted(before) == sorted(after)))
            }
            (Handling::Counts | Handling::Nothing, _) => false,
        }
    }
}

/// Whether an operation gave more than it got, as `combinations` does. One more may be a card that was inserted.
fn repeats_cards(entry: &RecordEntry, result: &Value) -> bool {
    let got: usize = entry.inputs.iter().map(|input| count_items(&input.value)).sum();
    entry.handling() != Handling::Delegates && !entry.is_choice && count_items(result) > got + 1
}

fn gets_or_gives_equal_cards(entry: &RecordEntry) -> bool {
    let values = entry.inputs.iter().map(|input| &input.value).chain(&entry.result);
    values.flat_map(flat_lists).any(|list| has_playing_card_twice(&[list]))
}

fn has_playing_card_twice(lists: &[Value]) -> bool {
    let mut seen = HashSet::default();
    items_of(lists).into_iter().filter(|item| item.kind() == value::Kind::Card).any(|card| !seen.insert(card))
}

/// The list that a loop picks its results from. In `1..8 | map { nth it d }` that is the deck, and not the positions.
fn gathered_from(entry: &RecordEntry) -> Option<&Value> {
    let results = entry.result.as_ref()?.as_list().filter(|_| entry.operation().is_some())?;
    let last = entry.inner.last().filter(|last| last.handling() == Handling::Moves)?;
    (last.result == results.iter().next_back())
        .then_some(&last.inputs.last()?.value)
        .filter(|list| list.as_list().is_some_and(is_flat))
}

fn items_of(lists: &[Value]) -> Vec<Value> {
    lists.iter().filter_map(Value::as_list).flat_map(List::iter).collect()
}

fn sorted(mut items: Vec<Value>) -> Vec<Value> {
    items.sort();
    items
}

fn is_in(addresses: &HashSet<usize>, value: &Value) -> bool {
    value.address().is_some_and(|address| addresses.contains(&address))
}

fn flat_lists(value: &Value) -> Vec<Value> {
    match value {
        Value::List(list) if is_flat(list) => vec![value.clone()],
        Value::List(list) => list.iter().flat_map(|item| flat_lists(&item)).collect(),
        Value::Map(map) => map.entries().values().flat_map(flat_lists).collect(),
        _ => Vec::new(),
    }
}

/// The kind of a flat list's items. One playing card makes them all cards.
fn kind_of(list: &Value) -> Option<value::Kind> {
    let list = list.as_list()?;
    list.kinds().find(|&kind| kind == value::Kind::Card).or_else(|| list.kinds().next())
}

/// The list that is most likely a deck, as a key to sort by: playing cards, or else one that is moved, and is long.
fn likeliest_deck(entry: &RecordEntry) -> Option<(bool, bool, usize, value::Kind)> {
    let is_moved = matches!(entry.handling(), Handling::Moves | Handling::Other);
    let key = |list: Value| {
        let kind = kind_of(&list)?;
        Some((kind == value::Kind::Card, is_moved, list.as_list()?.len(), kind))
    };
    let own = entry.inputs.iter().flat_map(|input| flat_lists(&input.value)).filter_map(key);
    own.chain(entry.inner.iter().filter_map(likeliest_deck)).max()
}
