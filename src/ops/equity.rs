//! Checks that poker hands and the players of `equity` hold different cards, and runs `equity` within the limits.

use super::Context;
use super::arguments::{cards_of, weights};
use super::hand_range::hand_range;
use crate::core::cards::Card;
use crate::core::jobs::JobRunner;
use crate::core::poker::equity::{Equity, MOST_PLAYERS, Range, drop_impossible_hands};
use crate::core::poker::variants::PokerGame;
use crate::core::poker::{Hand, Misdeal};
use crate::error::{Code, Error, Result};
use crate::value::{Items, List, Value};
use crate::wording::{counted, grouped};

const EXAMPLE: &str = "write `equity [[AS AH], hand_range \"QQ+, AK\"] board`, with `[]` as the board before the flop";

pub fn equity(cx: &mut Context<'_>, players: List, board: List) -> Result<Vec<Value>> {
    let shown = cards_of(cx, 1, &board).map_err(|error| error.help(EXAMPLE))?;
    if shown.len() > 5 {
        return Err(cx.refuse(Code::BadValue, 1, "a board of up to five cards", &board.clone().into()).help(EXAMPLE));
    } else if !(2..=MOST_PLAYERS).contains(&players.len()) {
        let message = format!("`equity` needs 2 to {MOST_PLAYERS} players, but got {}", grouped(players.len()));
        return Err(Code::BadValue.error(message).blame(0, Value::from(players).brief()).help(EXAMPLE));
    }
    let board = hand_of(cx, 1, shown)?;
    check_known_cards(&players, shown)?;
    let mut size = None;
    let ranges = (0..players.len()).map(|player| range_of(cx, &players, player, &mut size));
    let mut ranges = ranges.collect::<Result<Vec<_>>>()?;
    drop_impossible_hands(&mut ranges, board);
    check_matchups(cx, &ranges)?;

    let equity = Equity::new(if size == Some(4) { PokerGame::Omaha } else { PokerGame::Holdem }, &ranges, board);
    let budget = cx.budget;
    budget.reserve(equity.bytes(), 1)?;
    // A form has the threads and the progress bar already.
    let is_alone = cx.runtime.chance().repeated_by().is_none();
    let may_go_on = || {
        if is_alone {
            let (done, total) = equity.progress();
            budget.report_progress(done, Some(total));
        }
        budget.poll().is_ok()
    };
    let threads = if is_alone && equity.is_worth_threads() { budget.threads() } else { 1 };
    let shares = equity.shares(JobRunner { threads, may_go_on: &may_go_on });
    if is_alone {
        budget.report_progress(0, None);
    }
    match shares.ok_or_else(|| budget.stopped())? {
        shares if shares.is_empty() => Err(no_deal("whichever hands they hold, some card is needed twice")),
        shares => shares.into_iter().map(Value::number).collect(),
    }
}

/// A player's hands. All that there are must have one `size`.
fn range_of(cx: &mut Context<'_>, players: &List, player: usize, size: &mut Option<usize>) -> Result<Range> {
    let weighted = match players.at(player) {
        hand @ Value::List(_) => vec![(hand, 1u8.into())],
        Value::Map(range) => weights(cx, 0, range)?.into_whole()?,
        Value::Text(text) => {
            let range = hand_range(cx, text)?;
            weights(cx, 0, range)?.into_whole()?
        }
        _ => return Err(cx.refuse_item(0, "a hand or a range for each player", players, player).help(EXAMPLE)),
    };
    let hand = |(hand, weight): (Value, _)| {
        let refuse = |wanted: &str| {
            let message = format!("`equity` needs {wanted}, but player {} has {}", player + 1, hand.described());
            Code::BadValue.error(message).blame(0, String::new())
        };
        match hand.as_list().map(List::items) {
            Some(Items::Cards(cards @ ([_, _] | [_, _, _, _]))) if *size.get_or_insert(cards.len()) == cards.len() => {
                Ok((Hand::new(cards).map_err(|misdeal| misdealt(cx, 0, cards, misdeal))?, weight))
            }
            Some(Items::Cards([_, _] | [_, _, _, _])) => Err(refuse("hands that are all of one size")
                .help("hands of two cards play hold'em, and hands of four play Omaha")),
            _ => Err(refuse("hands of two cards, or of four for Omaha").help(
                "a hand is a list such as `[AS AH]`; `hand_range` makes a range of a text, and `tally` of a list",
            )),
        }
    };
    weighted.into_iter().map(hand).collect()
}

/// A range may overlap other cards, but a hand that is written out may not.
fn check_known_cards(players: &List, board: &[Card]) -> Result<()> {
    let mut holders: Vec<(Card, String)> = board.iter().map(|card| (card.facing(false), "the board".into())).collect();
    for (index, player) in players.iter().enumerate() {
        let Some(Items::Cards(cards @ ([_, _] | [_, _, _, _]))) = player.as_list().map(List::items) else { continue };
        holders.extend(cards.iter().map(|card| (card.facing(false), format!("player {}", index + 1))));
    }
    let cards: Vec<Card> = holders.iter().map(|&(card, _)| card).collect();
    let Err(Misdeal::Repeated(card)) = Hand::new(&cards) else { return Ok(()) };
    let mut places: Vec<_> = holders.into_iter().filter(|(held, _)| *held == card).map(|(_, place)| place).collect();
    places.dedup();
    let message = format!("{card} is held twice, by {}", places.join(" and by "));
    Err(Code::BadValue.error(message).blame(0, String::new()).help("a pack has one of each card, so change a suit"))
}

fn check_matchups(cx: &Context<'_>, ranges: &[Range]) -> Result<()> {
    if let Some(player) = ranges.iter().position(Vec::is_empty) {
        let reason = format!("each hand of player {} needs a card of the board or of another player", player + 1);
        return Err(no_deal(&reason));
    }
    let most = cx.budget.limits.max_cases;
    if ranges.iter().try_fold(1u64, |count, range| count.checked_mul(range.len() as u64)).is_some_and(|all| all <= most)
    {
        return Ok(());
    }
    let sizes: Vec<_> = ranges.iter().map(|range| grouped(range.len())).collect();
    let message = format!("ranges of {} hands are past the limit of {}", sizes.join(" × "), counted(most, "matchup"));
    Err(Code::Limit.error(message).blame(0, String::new()).help(format!(
        "narrow the ranges, or estimate with `simulate`, where `choose range` gives a hand; {} raises the limit",
        cx.budget.names.max_cases
    )))
}

fn no_deal(reason: &str) -> Error {
    let error = Code::BadValue.error(format!("these ranges leave no possible deal: {reason}"));
    error.blame(0, String::new()).help("a pack has one of each card, so widen a range, or change a suit")
}

pub fn hand_of(cx: &Context<'_>, argument: usize, cards: &[Card]) -> Result<Hand> {
    Hand::new(cards).map_err(|misdeal| misdealt(cx, argument, cards, misdeal))
}

#[cold]
pub fn misdealt(cx: &Context<'_>, argument: usize, cards: &[Card], misdeal: Misdeal) -> Error {
    let name = cx.operation.name;
    let (message, help) = match misdeal {
        Misdeal::Joker => {
            (format!("`{name}` has no wild cards, but got a joker"), "take the jokers out first, with `reject Joker`")
        }
        Misdeal::Repeated(card) => (
            format!("`{name}` needs different cards, but got {card} twice"),
            "take the known cards out of the pack before you deal the rest, as in `pack | without hand | draw 5`",
        ),
    };
    Code::BadValue.error(message).blame(argument, Value::from(cards.to_vec()).brief()).help(help)
}
