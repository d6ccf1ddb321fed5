//! Says in words what each line of a trace does, for someone who has the cards in their hands.

use dashu_int::UBig;
use dashu_ratio::RBig;

use super::entry::{CallInput, EntryKind, RecordEntry, written};
use super::table::{CardId, Tabletop};
use crate::chance::{Move, Worths};
use crate::frontend::Pile;
use crate::ops::rule::{Asking, Mixing, Rule};
use crate::ops::{Handling, Operation, YOU};
use crate::source::Sources;
use crate::value::number::percent;
use crate::value::{Callable, RunningTotals, Value};
use crate::wording::counted;

/// How many of a decision's options a caption has room for.
const MOST_OPTIONS: usize = 6;

/// What a call does, from its operation's summary.
pub fn meaning(entry: &RecordEntry, sources: &Sources) -> String {
    let settings = Vec::from_iter(entry.settings.iter().map(|(index, setting)| (*index, &setting.value)));
    let mut sentences = match entry.kind {
        EntryKind::Join => vec!["Puts the first packet on top of the second.".to_owned()],
        _ if entry.is_choice && entry.handling() == Handling::Picks => vec!["One is chosen freely.".to_owned()],
        // This is a shuffle that has been fused with the stage after it.
        EntryKind::Operation(operation) if operation.summary.is_empty() => {
            vec!["Takes cards at random, as a shuffle would bring them.".to_owned()]
        }
        EntryKind::Operation(operation) => vec![summary(operation, &settings)],
        _ => Vec::new(),
    };
    for (index, CallInput { value, span }) in &entry.settings {
        let parameter = entry.operation().map(|operation| operation.parameters[*index]);
        match (value, parameter) {
            (Value::Function(step), _) if let Callable::Native(id) = step.callable => {
                let given = Vec::from_iter(step.captured.iter().enumerate());
                sentences.push(format!("`{}`: {}", id.operation().name, summary(id.operation(), &given)));
            }
            (Value::Function(_), _) | (_, None) | (Value::Int(0..), Some("n")) => {}
            // What is written out in the call needs no telling.
            (_, Some(parameter)) => {
                let plain = |text: &str| text.replace(['"', '`', ',', ' '], "");
                if span.is_none_or(|span| plain(sources.text(span)) != plain(&value.brief())) {
                    sentences.push(format!("Here `{parameter}` is {}.", prose(value)));
                }
            }
        }
    }
    sentences.join(" ")
}

/// The first sentence of an operation's summary, with the real number in place of its `n`.
fn summary(operation: &Operation, arguments: &[(usize, &Value)]) -> String {
    let sentence = operation.summary.split_inclusive(". ").next().unwrap_or_default().trim_end();
    match arguments.iter().find(|&&(index, _)| operation.parameters.get(index) == Some(&"n")) {
        Some((_, Value::Int(count @ 0..))) => {
            let fill = |word: &str| match word.strip_prefix('n') {
                Some(rest) if !rest.starts_with(char::is_alphanumeric) => format!("{count}{rest}"),
                _ => word.to_owned(),
            };
            Vec::from_iter(sentence.split(' ').map(fill)).join(" ").replace(" 1 cards", " 1 card")
        }
        // The later sentences say what a negative number does.
        Some(_) => operation.summary.to_owned(),
        None => sentence.to_owned(),
    }
}

/// Where a free cut or a riffle split the deck. `places` has, for each card from the top, where the move put it.
pub fn split(operation: &Operation, places: &[usize]) -> Option<String> {
    // Each packet keeps its order, so the second starts at the one card that has come above the card before it.
    let mut starts = (1..places.len()).filter(|&index| places[index] < places[index - 1]);
    let top = starts.next().filter(|_| starts.next().is_none());
    match (operation.rule, top) {
        (Rule::FreeCut | Rule::Mixes(Mixing::Riffle, _), None) if places.is_sorted() => {
            Some("The cards happen to stay in their order.".to_owned())
        }
        (Rule::FreeCut, Some(top)) if places[top - 1] + 1 == places.len() && places[0] == places.len() - top => {
            Some(format!("A free cut, which here moves the top {} to the bottom.", counted(top, "card")))
        }
        (Rule::Mixes(Mixing::Riffle, _), Some(top)) => {
            Some(format!("Cuts off the top {}, and riffles the two packets together.", counted(top, "card")))
        }
        _ => None,
    }
}

/// The cards that a game has moved since the table was `before`, and from where to where.
pub fn transfers(before: &[Pile], table: &Tabletop) -> (Vec<CardId>, String) {
    let name = |pile: &Pile| pile.name.as_ref().map(|name| format!("`{name}`"));
    let (mut moved, mut sentences) = (Vec::new(), Vec::new());
    let mut tell = |cards: Vec<CardId>, verb: [&str; 2], rest: String| {
        match cards[..] {
            [] => {}
            [only] => sentences.push(format!("The {} {} {rest}.", prose(&table.cards[only]), verb[0])),
            _ => sentences.push(format!("{} {} {rest}.", counted(cards.len(), "card"), verb[1])),
        }
        moved.extend(cards);
    };
    for pile in &table.piles {
        let cards = || pile.cards.iter().map(|&(card, _)| card);
        let is_new = |card: &CardId| !before.iter().any(|old| old.holds(*card));
        tell(cards().filter(is_new).collect(), ["starts", "start"], format!("as {}", name(pile).unwrap_or_default()));
        for old in before.iter().filter(|old| old.is_variable || pile.is_variable) {
            let shared: Vec<_> = cards().filter(|&card| old.holds(card)).collect();
            let is_mixed =
                shared.len() == old.cards.len() && shared.len() == pile.cards.len() && old.cards != pile.cards;
            match (name(old), name(pile)) {
                (Some(from), Some(to)) if from != to => tell(shared, ["goes", "go"], format!("from {from} to {to}")),
                (Some(_), Some(to)) if is_mixed => tell(shared, ["now lies", "now lie"], format!("like this in {to}")),
                (Some(from), None) => tell(shared, ["leaves", "leave"], from),
                (None, Some(to)) => tell(shared, ["goes", "go"], format!("to {to}")),
                _ => {}
            }
        }
    }
    (moved, sentences.join(" "))
}

/// A sentence that says who played what or what was shown, and some that say more of a play.
pub fn announcement(entry: &RecordEntry, has_cards: bool) -> (String, String) {
    let (Some(operation), Some(value)) = (entry.operation(), &entry.result) else { return Default::default() };
    let argument = |name: &str| {
        let found = entry.settings.iter().find(|&&(index, _)| operation.parameters[index] == name);
        found.map(|(_, setting)| &setting.value)
    };
    let player = argument("player").map(Value::as_name);
    let Rule::Decide(asking) = operation.rule else {
        let label = match player {
            Some(player) => format!("Shown to {player}: {}", written(value)),
            None if value.as_text().is_some_and(|text| text.contains(' ')) => written(value),
            None => format!("Shown to all: {}", written(value)),
        };
        return (label, String::new());
    };
    let player = player.as_deref().unwrap_or(if let Asking::Alone(_) = asking { YOU } else { "A player" });
    let secretly = if asking == Asking::Secretly { " in secret" } else { "" };
    let options = argument("options").map(Value::parts).unwrap_or_default();
    let mut sentences = Vec::from_iter(match (&entry.best_play, &options[..]) {
        (_, []) => None,
        (_, [_]) => Some("It was the only option.".to_owned()),
        (Some(Move::Best(taken, worths)), _) => Some(worth_of_each(&options, *taken, worths)),
        (Some(Move::Mix(totals)), _) if totals.len() > 1 => Some(mixture(totals)),
        _ => Some(format!("The options were {}.", first_few(options.iter().map(prose).collect()))),
    });
    // With no cards on the table, this is all that shows how the game stands.
    if let Some(seen) = argument("seen").filter(|seen| !has_cards && **seen != Value::None) {
        sentences.push(format!("{player} saw {}.", written(seen).replace(['`', '"'], "")));
    }
    (format!("{player} played {}{secretly}.", written(value)), sentences.join(" "))
}

/// The option that was taken comes first, and then those that are nearest to it.
fn worth_of_each(options: &[Value], taken: usize, Worths { means, to, is_relative }: &Worths) -> String {
    let gap = |index: usize| means[index] - means[taken];
    let mut order = Vec::from_iter(0..options.len().min(means.len()));
    order.sort_by(|&a, &b| (a != taken).cmp(&(b != taken)).then(gap(a).abs().total_cmp(&gap(b).abs())));
    let worth = |index: usize| {
        let sign = if *is_relative && gap(index) > 0.0 { "+" } else { "" };
        format!(
            "{sign}{} for {}",
            rounded(if *is_relative { gap(index) } else { means[index] }),
            prose(&options[index])
        )
    };
    let to = to.as_ref().map(|player| format!(" to {}", prose(player))).unwrap_or_default();
    let beside = if *is_relative { ", beside the best" } else { "" };
    format!("Worth{to} on average{beside}: {}.", first_few(order.into_iter().map(worth).collect()))
}

fn mixture(totals: &RunningTotals) -> String {
    let (mut before, all) = (RBig::ZERO, RBig::from(totals[totals.len() - 1].1.clone()));
    let share = |(option, total): &(Value, UBig)| {
        let so_far = RBig::from(total.clone()) / &all;
        let share = &so_far - std::mem::replace(&mut before, so_far.clone());
        format!("{} for {}", percent(&share), prose(option))
    };
    format!("The best play here is a mix: {}.", first_few(totals.iter().map(share).collect()))
}

/// To four places, with no zeros at the end.
fn rounded(number: f64) -> String {
    // Adding zero turns -0 into 0.
    ((number * 1e4).round() / 1e4 + 0.0).to_string()
}

fn first_few(mut items: Vec<String>) -> String {
    if items.len() > MOST_OPTIONS + 1 {
        let more = items.drain(MOST_OPTIONS..).len();
        items.push(format!("and {more} more"));
    }
    items.join(", ")
}

/// A value within a sentence, where a backtick would start some code.
fn prose(value: &Value) -> String {
    written(value).replace('`', "'")
}
