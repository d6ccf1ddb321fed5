//! Reading cards and hands, as games and tricks do.

use super::arguments::{all_of_kind, typed};
use super::cards::joker;
use super::facts::Seeks;
use super::rule::Rule;
use super::{Context, Group, Operation};
use crate::core::cards::{Card, Suit};
use crate::core::faces;
use crate::core::poker::{self, CATEGORY_NAMES, Hand, Misdeal};
use crate::error::{Code, Error, Result};
use crate::flow::Flow;
use crate::value::{Items, Kind, List, ListBuilder, Value};
use crate::wording::grouped;

pub static GROUP: Group = Group {
    title: "Games",
    about: "They read a card whichever way it faces. A poker hand is five to seven cards, with no joker and no card \
            twice.",
    operations: &[
        Operation::new("card_name", &["card"], typed!(faces::name))
            .summary("A card's name in words, to print or to `spell`.")
            .examples(&[("[QS, 10H, Joker] | map card_name", "[\"queen of spades\", \"ten of hearts\", \"joker\"]")]),
        Operation::new("mate", &["card"], typed!(mate))
            .summary("The other card of the same rank and colour, facing the same way. A joker has none.")
            .examples(&[("mate 7H", "7D")]),
        Operation::new("high_rank", &["card"], typed!(high_rank))
            .search_words(&["value"])
            .related(&["rank"])
            .summary("A card's number with aces high, from 2 to 14. A joker has none.")
            .examples(&[("[AS KH 2D] | map high_rank", "[14, 13, 2]")]),
        Operation::constant("suits", || Vec::from(Suit::NAMES.map(Value::from)).into())
            .summary("The four suits, in the order of `sort`.")
            .examples(&[("suits", "[\"clubs\", \"diamonds\", \"hearts\", \"spades\"]")]),
        Operation::new("counts", &["matches", "deck"], typed!(counts))
            .rule(Rule::Counts)
            .seeks(Seeks::Matches)
            .summary("The `count` of each match in a list, with the zeros that `tally` leaves out.")
            .examples(&[("[AS KS 2D] | counts suits", "[0, 1, 0, 2]")]),
        Operation::new("poker", &["cards"], typed!(poker))
            .rule(Rule::IgnoresOrder)
            .summary("The strength of the best five cards at poker, from 1 to 7,462. The greater wins, and equals tie.")
            .examples(&[("[poker [7C 5D 4H 3S 2C], poker [AS KS QS JS 10S 2D 3D]]", "[1, 7462]")]),
        Operation::new("poker_name", &["cards"], typed!(poker_name))
            .gives_one_of(&CATEGORY_NAMES)
            .rule(Rule::IgnoresOrder)
            .summary(
                "What the best five cards make, as a text: `high card`, `pair`, `two pair`, `three of a kind`, \
                 `straight`, `flush`, `full house`, `four of a kind` or `straight flush`.",
            )
            .examples(&[("poker_name [AS 2H 3D 4C 5S KD]", "straight")]),
    ],
};

thread_local! {
    /// Shared, so that naming a hand allocates nothing.
    static POKER_NAMES: [Value; 9] = CATEGORY_NAMES.map(Value::from);
}

fn mate(cx: &mut Context<'_>, card: Card) -> Result<Card> {
    faces::mate(card).ok_or_else(|| joker(cx, card))
}

fn high_rank(cx: &mut Context<'_>, card: Card) -> Result<u8> {
    faces::high_rank(card).ok_or_else(|| joker(cx, card))
}

fn counts(cx: &mut Context<'_>, matches: Value, deck: List) -> Flow<List> {
    let Value::List(matches) = matches else {
        let error = cx.refuse(Code::WrongKind, 0, "a list of matches", &matches);
        return Err(error.help("write `counts suits` or `counts [red, black]`; for one match, use `count`").into());
    };
    let mut counts = ListBuilder::expecting(matches.len());
    for wanted in matches.iter() {
        cx.budget.poll()?;
        let count = super::searches::count(cx, wanted, deck.clone())?;
        counts.push(count.into(), cx.budget)?;
    }
    Ok(counts.finish())
}

fn poker(cx: &mut Context<'_>, cards: List) -> Result<i64> {
    Ok(hand(cx, &cards)?.strength().into())
}

fn poker_name(cx: &mut Context<'_>, cards: List) -> Result<Value> {
    let category = poker::category(hand(cx, &cards)?.strength());
    Ok(POKER_NAMES.with(|names| names[category].clone()))
}

fn hand(cx: &Context<'_>, list: &List) -> Result<Hand> {
    let cards = match list.items() {
        Items::Cards(cards) => cards,
        _ => all_of_kind(cx, Kind::Card, list).map(|()| &[])?,
    };
    Hand::new(cards).map_err(|misdeal| not_a_hand(cx, misdeal, list))
}

#[cold]
fn not_a_hand(cx: &Context<'_>, misdeal: Misdeal, cards: &List) -> Error {
    let name = cx.operation.name;
    let wrong_size = || format!("`{name}` needs five to seven cards, but got {}", grouped(cards.len()));
    let (message, help) = match misdeal {
        Misdeal::WrongSize if cards.len() < 5 => {
            (wrong_size(), "join a player's cards to the shared ones first, as in `poker (hand ++ board)`")
        }
        Misdeal::WrongSize => (wrong_size(), "for the best hand among more, write `combinations 5 | max_by poker`"),
        Misdeal::Joker => {
            (format!("`{name}` has no wild cards, but got a joker"), "take the jokers out first, with `reject Joker`")
        }
        Misdeal::Repeated(card) => (
            format!("`{name}` needs different cards, but got {card} twice"),
            "take the known cards out of the pack before you deal the rest, as in `pack | without hand | draw 5`",
        ),
    };
    Code::BadValue.error(message).blame(0, Value::from(cards.clone()).brief()).help(help)
}
