//! Games for several players: asking them, and showing them things. `seats.rs` says who plays for them.
//!
//! Every play and every showing is also made as a choice, even if it has only one result. That keeps it out of the
//! tables that remember what a function gave, and lists it in the report of a failing case.

use std::cell::RefCell;
use std::cmp::Ordering;

use super::arguments::{comparable, typed};
use super::context::Callback;
use super::rule::{Asking, Rule};
use super::{Context, Group, Operation, Variant};
use crate::chance::choices::{OneOf, Weighted};
use crate::chance::{Announcement, Imagination, Move, Observation, Sight, TurnCount, messages};
use crate::error::{Code, Result};
use crate::flow::Flow;
use crate::frontend::Event;
use crate::seats::{Aim, RecordedPlay, TrialGame};
use crate::value::{Callable, List, Same, Value};

/// The player who makes each `decide`.
pub const YOU: &str = "You";

pub static GROUP: Group = Group {
    title: "Several players",
    about: "A player is a name or a number. They know their own `seen` and options, all the open plays, all that was \
            shown to them, and their own past, and nothing else. They play for the outcome: the winner, a list of \
            winners, `none` for a draw, or a map from players to scores. If it is a truth, they are partners. A player \
            with no seat plays their best.",
    operations: &[
        Operation::new("ask", &["player", "options", "seen"], typed!(ask))
            .chooses()
            .verb("picked")
            .rule(Rule::Decide(Asking::Openly))
            .variant(Variant::Play, &PLAY)
            .search_words(&["opponent", "player", "partner", "bluff", "bid"])
            .related(&["ask_secretly", "show", "seat", "decide"])
            .summary("The option that a player picks. Everyone learns who played what, but not what the options were.")
            .examples(&[(
                "odds { let a = ask Ann [H, T] none; if ask Bob [H, T] none == a then Bob else Ann }",
                "[\"Bob\": 1]",
            )]),
        Operation::new("ask_secretly", &["player", "options", "seen"], typed!(ask))
            .chooses()
            .verb("picked")
            .rule(Rule::Decide(Asking::Secretly))
            .search_words(&["simultaneous", "secret", "sealed"])
            .related(&["ask", "show"])
            .summary(
                "The option that a player picks. Nobody else learns of it, not even that it took place. This is also \
                 how players move at once.",
            )
            .examples(&[(
                "odds { let a = ask_secretly Ann [H, T] none; if ask Bob [H, T] none == a then Bob else Ann }",
                "[\"Ann\": 1/2, \"Bob\": 1/2]",
            )]),
        Operation::new("show", &["value"], typed!(|cx: &mut Context<'_>, value: Value| show(cx, None, value)))
            .chooses()
            .verb("showed")
            .rule(Rule::Show)
            .search_words(&["announce", "commentary"])
            .related(&["show_to", "ask", "print"])
            .summary("Lets every player see a value, and gives it back. A text is also commentary, which a game in `seat` prints if it is played once.")
            .examples(&[("odds { let c = show (choose [H, T]); ask Ann [H, T] none == c }", "[true: 1]")]),
        Operation::new("show_to", &["player", "value"], typed!(show_to))
            .chooses()
            .verb("showed")
            .rule(Rule::Show)
            .related(&["show"])
            .summary("Lets one player see a value, and gives it back. Nobody else learns that anything was shown.")
            .examples(&[(
                "odds { let c = show_to Bob (choose [H, T]); ask Ann [H, T] none == c }",
                "[false: 1/2, true: 1/2]",
            )]),
    ],
};

/// The engine for games runs a seat's rule itself, and then calls this.
static PLAY: Operation = Operation::new(
    "ask",
    &["player", "options", "play"],
    typed!(|cx: &mut Context<'_>, player: Value, options: List, play: Value| offered(cx, &player, &options, &play)),
)
.chooses()
.verb("picked")
.rule(Rule::Play);

/// A function of the options and the play. `by` is who is seen to make it, or `none` if it is secret.
pub fn play_as_function(by: Value) -> Value {
    super::named("ask").and_then(|ask| ask.variant(Variant::Play)).map(|play| play.as_function(vec![by])).into()
}

fn check_player(cx: &Context<'_>, player: &Value) -> Result<()> {
    if player.is_player() {
        return Ok(());
    }
    let error = cx.refuse(Code::WrongKind, 0, "a player, which is a name or a number", player);
    Err(error.help(format!("it is used as `{}`", cx.operation.usage())))
}

pub fn ask(cx: &mut Context<'_>, player: Value, options: List, seen: Value) -> Flow<Value> {
    check_player(cx, &player)?;
    check_options(cx, &options)?;
    let is_open = cx.operation.rule == Rule::Decide(Asking::Openly);
    let play = match cx.runtime.seats().trial.clone() {
        Some(trial) => in_a_trial(cx, &trial, observation(&player, &options, seen), options, is_open)?,
        None => real_play(cx, &player, options, seen)?,
    };
    announce(cx, || Announcement::of_play(&player, play.clone(), is_open))?;
    Ok(play)
}

fn observation(player: &Value, options: &List, seen: Value) -> Observation {
    Observation { player: player.clone(), options: Same(options.clone().into()), seen: Same(seen) }
}

fn in_a_trial(
    cx: &mut Context<'_>,
    trial: &RefCell<TrialGame>,
    asked: Observation,
    options: List,
    is_open: bool,
) -> Flow<Value> {
    let dice = imagination(cx)?;
    let play = trial.borrow_mut().ask(asked, is_open, dice)?;
    match play {
        Some(play) => cx.pick(play),
        None => cx.pick(OneOf(options)),
    }
}

/// The dice of the trial game that is running. There are none within a step such as that of `reachable`, which is run for
/// many decks at once.
fn imagination<'a>(cx: &'a mut Context<'_>) -> Result<&'a mut Imagination> {
    let (site, chance) = (cx.site(), cx.runtime.chance());
    let step_of = chance.repeated_by().unwrap_or_default();
    chance.imagination().ok_or_else(|| messages::decision_in_step(site, step_of))
}

fn real_play(cx: &mut Context<'_>, player: &Value, options: List, seen: Value) -> Flow<Value> {
    let aim = match cx.operation.rule {
        Rule::Decide(Asking::Alone(Ordering::Less)) => Aim::Least,
        Rule::Decide(Asking::Alone(_)) => Aim::Most,
        _ => Aim::Prize,
    };
    if let Some(count) = turn_count(cx) {
        count.add_turn(player, options.len());
    }
    let seats = cx.runtime.seats();
    seats.record_sight(|| Sight::Asked(observation(player, &options, seen.clone())));
    let (option, by_human) = if let Some(RecordedPlay { option, dice, by_human }) = seats.replayed() {
        *cx.runtime.chance().dice() = dice;
        (cx.pick(option)?, by_human)
    } else if let Some((seat, decision)) = seats.seat_for(player, &options, aim) {
        let mut seat = Callback::<2>::new(cx, seat, 0)?;
        let around = cx.runtime.seats().decision.replace(decision);
        let play = seat.call(cx, options.clone().into(), seen);
        let decision = std::mem::replace(&mut cx.runtime.seats().decision, around);
        let option = offered(cx, player, &options, &play?)?;
        (cx.pick(option)?, decision.filter(|it| it.is_by_human).map(|it| it.player))
    } else {
        (best_play(cx, player, options, seen)?, None)
    };
    if cx.runtime.seats().is_recording() {
        let dice = cx.runtime.chance().dice().clone();
        cx.runtime.seats().record_play(&RecordedPlay { option: option.clone(), dice, by_human });
    }
    Ok(option)
}

/// Where `playtest` counts this game's turns, if it does. A game that a seat plays while it thinks is no part of it.
pub fn turn_count<'a>(cx: &'a mut Context<'_>) -> Option<&'a mut TurnCount> {
    let is_thinking = cx.runtime.seats().decision.is_some();
    cx.runtime.chance().turn_count().filter(|_| !is_thinking)
}

/// Tells whoever needs to know of a play, or of a value that is shown. It is made only if someone does.
fn announce(cx: &mut Context<'_>, announcement: impl Fn() -> Announcement) -> Flow<()> {
    let seats = cx.runtime.seats();
    if let Some(trial) = seats.trial.clone() {
        return trial.borrow_mut().announce(announcement(), imagination(cx)?);
    }
    seats.record_sight(|| Sight::Told(announcement()));
    cx.runtime.chance().announce(announcement);
    Ok(())
}

pub fn check_options(cx: &Context<'_>, options: &List) -> Result<()> {
    let argument = cx.last() - 1;
    if options.is_empty() {
        let error = Code::BadValue.error("there are no options to decide between").blame(argument, "[]".to_owned());
        return Err(error.help("if there may be none, test for that first, with `== []`"));
    }
    comparable(cx, argument, &options.clone().into())
        .map_err(|error| error.help("decide between names, and then look up each one's move"))
}

fn best_play(cx: &mut Context<'_>, player: &Value, options: List, seen: Value) -> Flow<Value> {
    comparable(cx, cx.last(), &seen)?;
    if cx.runtime.seats().is_outside_the_form(player) {
        let message = format!("the seat for {} is outside the form, and does not reach into it", player.as_name());
        return Err(Code::Slip.error(message).help("put `seat` inside the braces: `odds { seat … { … } }`").into());
    }
    let thinks = |seat: &Value| is_operation(seat, "bot") || is_operation(seat, "human");
    if let Some(seats) = cx.runtime.seats().running().find(|seats| seats.entries().values().any(thinks)) {
        let message =
            format!("{} has no seat, and with a bot or a human in the game, every player needs one", player.as_name());
        let seated = Vec::from_iter(seats.entries().keys().take(8).map(Value::as_name)).join(", ");
        return Err(Code::Chance
            .error(message)
            .help(format!("add a seat, or check the spelling of these: {seated}"))
            .into());
    }
    let site = cx.site();
    match cx.runtime.chance().decide(observation(player, &options, seen), site)? {
        Some(Move::Take(index) | Move::Best(index, _)) => cx.pick(OneOf(options.slice(index..index + 1))),
        Some(Move::Mix(weights)) => cx.pick(Weighted(weights)),
        Some(Move::Note) | None => cx.pick(OneOf(options)),
    }
}

/// The option that a seat's answer stands for.
fn offered(cx: &Context<'_>, player: &Value, options: &List, play: &Value) -> Result<Value> {
    if options.holds_function() {
        comparable(cx, 1, &options.clone().into())?;
    } else if options.copies_of(play) > 0 {
        return Ok(play.clone());
    }
    options.iter().find(|option| option == play).ok_or_else(|| {
        let message = format!("the seat for {} picked {}, which is not an option", player.as_name(), play.brief());
        let error = Code::BadValue.error(message).blame(cx.last() - 1, Value::from(options.clone()).brief());
        error.help(
            "a seat's rule must give one of the options that it is handed, as `{ options seen -> top options }` does",
        )
    })
}

fn show_to(cx: &mut Context<'_>, player: Value, value: Value) -> Flow<Value> {
    check_player(cx, &player)?;
    show(cx, Some(player), value)
}

fn show(cx: &mut Context<'_>, to: Option<Value>, value: Value) -> Flow<Value> {
    comparable(cx, cx.last(), &value)?;
    let value = cx.pick(value)?;
    announce(cx, || Announcement { to: to.clone(), by: None, value: Same(value.clone()) })?;
    let is_commentary = to.is_none() && value.as_text().is_some() && cx.runtime.chance().repeated_by().is_none();
    if is_commentary && cx.runtime.seats().prints_commentary() {
        cx.show(Event::Print(&value))?;
    }
    Ok(value)
}

pub fn is_operation(seat: &Value, name: &str) -> bool {
    matches!(seat, Value::Function(rule) if matches!(rule.callable, Callable::Native(id) if id.operation().name == name))
}
