//! `seat`, which says who plays for each player, and the seats that are built in. `src/seats/` has their workings.

use std::cell::RefCell;
use std::rc::Rc;

use super::arguments::typed;
use super::context::Callback;
use super::players::{check_options, is_operation, turn_count};
use super::rule::Rule;
use super::{Context, Group, Misuse, Operation, Variant};
use crate::chance::choices::OneOf;
use crate::error::{Code, Error, Result};
use crate::flow::{Exit, Flow, unboxed};
use crate::frontend::{Event, Feedback, Prompt, Reply};
use crate::seats::{EarlierChance, GameRecord, Menu, Seats, Sitting, Thought, Thoughts, TrialGame};
use crate::value::print::line_safe;
use crate::value::{Function, List, Map, Prize, Value};
use crate::wording::grouped;

/// The name of a parameter whose braces hold a whole game, and are no function of `it`.
pub const GAME: &str = "game";

pub static GROUP: Group = Group {
    title: "Seats",
    about: "A seat plays in a player's place. It is a function of their options and what they see. A player with no seat \
            plays their best.",
    operations: &[
        Operation::new("seat", &["seats", GAME], typed!(seat))
            .rule(Rule::Seat)
            .related(&["at_random", "bot", "human", "ask"])
            .summary(
                "Plays the game in the braces, and gives its outcome. The seats are a map from players to who plays for \
                 them, such as `at_random`, `bot 100`, `human` or a rule, `{ options seen -> … }`. The player of `decide` is `You`.",
            )
            .examples(&[("seat [Ann: { options seen -> max options }] { ask Ann 1..3 none }", "3")]),
        Operation::new("at_random", &["options", "seen"], typed!(at_random))
            .chooses()
            .related(&["seat", "choose"])
            .summary("A seat that picks any of its options, each as likely as the others.")
            .examples(&[("odds { seat [Ann: at_random] { ask Ann [H, T] none } }", "[\"H\": 1/2, \"T\": 1/2]")]),
        Operation::new("bot", &["trials"], typed!(bot))
            .chooses()
            .variant(Variant::Result, &BOT_AT_PLAY)
            .help_with(|misuse| match misuse {
                Misuse::Count([_, _, ..], _) => Some("to use a bot within a rule, write `(bot 100) options seen`"),
                _ => Some("say how many games it tries out before each move, as in `bot 100`"),
            })
            .search_words(&["computer", "ai", "mcts"])
            .related(&["seat", "at_random"])
            .summary(
                "A seat that tries out so many games before each move, and takes the option that does best. It knows only \
                 what its player knows. It belongs in `simulate`, or in one performance.",
            )
            .examples(&[("seat [You: bot 100] { let n = decide 1..5 none; n * (6 - n) }", "9")]),
        Operation::new("human", &["options", "seen"], typed!(human))
            .chooses()
            .search_words(&["person", "keyboard"])
            .related(&["seat", "bot"])
            .summary(
                "A seat for a person, who is shown what their player knows and picks an option. They can also undo a play, \
                 or ask for a hint. It belongs in a game that is played once, and not in a form.",
            )
            .examples(&[(
                "let toss () = seat [You: human] { decide [Heads, Tails] none == choose [Heads, Tails] }\n\
                 \"Run `toss ()` to call it.\"",
                "Run `toss ()` to call it.",
            )]),
    ],
};

static BOT_AT_PLAY: Operation = Operation::new("bot", &["trials", "options", "seen"], typed!(bot_play)).chooses();

fn at_random(cx: &mut Context<'_>, options: List, _seen: Value) -> Flow<Value> {
    check_options(cx, &options)?;
    cx.pick(OneOf(options))
}

pub fn check_seats(seats: &Map) -> Result<()> {
    for (player, seat) in seats.entries() {
        let message = if !player.is_player() {
            format!("a player is a name or a number, but there is a seat for {}", player.described())
        } else if is_operation(seat, "bot") && !matches!(seat, Value::Function(rule) if rule.arity == 2) {
            format!("the bot for {} needs a number of trial games for each move", player.as_name())
        } else if !matches!(seat, Value::Function(rule) if rule.arity == 2) {
            format!(
                "a seat must be a function of `options` and `seen`, but {} has {}",
                player.as_name(),
                seat.described()
            )
        } else {
            continue;
        };
        let error = Code::WrongKind.error(message).blame(0, String::new());
        return Err(
            error.help("write the seats as in `[Ann: bot 100, Bob: at_random, Cy: { options seen -> top options }]`")
        );
    }
    Ok(())
}

fn seat(cx: &mut Context<'_>, seats: Map, mut game: Callback<1>) -> Flow<Value> {
    check_seats(&seats)?;
    let may_think = seats.entries().values().any(may_be_bot_or_human) && cx.runtime.chance().is_performing();
    let (dice, loose_choices) = (cx.runtime.chance().dice().clone(), cx.runtime.chance().loose_choices());
    let earlier_chance = cx.runtime.seats().chance_so_far(loose_choices);
    if let Some(count) = turn_count(cx) {
        count.players.extend(seats.entries().keys().cloned());
    }
    let is_played_once = cx.runtime.chance().repeated_by().is_none();
    loop {
        let record = may_think.then(GameRecord::default);
        let people = seats.entries().iter().filter(|(_, seat)| is_played_once && is_operation(seat, "human"));
        let people = people.map(|(player, _)| player.clone()).collect();
        let sitting = Sitting { seats: seats.clone(), people, game: game.function(), earlier_chance, record };
        cx.runtime.seats().sit_down(sitting);
        let outcome = game.call(cx, Value::None);
        let told = if is_played_once && outcome.is_ok() { cx.runtime.seats().last_news_and_history() } else { None };
        if cx.runtime.seats().stand_up() {
            *cx.runtime.chance().dice() = dice.clone();
            continue;
        } else if let Some([news, history]) = &told {
            cx.show(Event::GameOver { news, history })?;
        }
        let is_playing = |player: &Value| seats.entries().contains_key(player);
        if outcome.as_ref().is_ok_and(|it| it.is_player() || Prize::of(it, is_playing).is_some()) {
            cx.runtime.chance().settle_choices(loose_choices);
        }
        return outcome;
    }
}

/// A bot or a human may be inside a rule, but each counts as a choice, so not inside one that makes none.
fn may_be_bot_or_human(seat: &Value) -> bool {
    matches!(seat, Value::Function(rule) if rule.may_choose()) && !is_operation(seat, "at_random")
}

/// Asks a person until they make a play, take one back, or stop.
fn human(cx: &mut Context<'_>, options: List, seen: Value) -> Flow<Value> {
    /// A program at the other end of a pipe could go on giving wrong answers for ever.
    const MOST_REPLIES: usize = 100;
    let mut prompt = first_prompt(cx, &options, seen)?;
    for _ in 0..MOST_REPLIES {
        cx.budget.poll()?;
        let mut reply = Ok(cx.runtime.frontend().ask(&prompt, cx.budget)?);
        if let Ok(Reply::Typed(line)) = &reply {
            reply = Menu::of(&prompt.options).read(line);
        }
        let feedback = match reply {
            Ok(Reply::Pick(index)) if let Some(option) = prompt.options.get(index) => return cx.pick(option.clone()),
            Ok(Reply::Pick(_) | Reply::Typed(_)) => Feedback::Refused("That is not an option.".to_owned()),
            Ok(Reply::Undo) if let Some(exit) = cx.runtime.seats().take_back() => return Err(exit),
            Ok(Reply::Undo) => Feedback::Refused("You have no play to take back.".to_owned()),
            Ok(Reply::Hint) => hint(cx, &prompt)?,
            Ok(Reply::Stop) => return Err(Code::Stopped.error("the game was stopped").into()),
            Err(why) => Feedback::Refused(why),
        };
        (prompt.feedback, prompt.changes_seats) = (Some(feedback), false);
    }
    let message = format!("{MOST_REPLIES} answers in a row for {} were not plays", prompt.player.as_name());
    Err(Code::BadValue.error(message).help("each answer must be one of the options, on a line of its own").into())
}

fn first_prompt(cx: &mut Context<'_>, options: &List, seen: Value) -> Result<Prompt> {
    const MOST_OPTIONS: usize = 100_000;
    check_options(cx, options)?;
    if let Some(form) = cx.runtime.chance().repeated_by() {
        let message = format!("a `human` cannot be asked inside `{form}`, which runs its code many times");
        return Err(Code::Chance
            .error(message)
            .help("to play once, write `seat … { … }` with no form around it; or seat `bot 100`"));
    } else if options.len() > MOST_OPTIONS {
        let message = format!(
            "{} options are too many for a person; the most is {}",
            grouped(options.len()),
            grouped(MOST_OPTIONS)
        );
        return Err(Code::Limit.error(message).help("ask for the play in several smaller steps"));
    }
    cx.runtime.seats().prompt(options, seen).ok_or_else(|| {
        let error = Code::Slip.error("`human` is a seat, so it can pick an option only for a player who is asked");
        error.help("write `seat [You: human] { decide options seen }`")
    })
}

/// What a bot would play. The dice are put back, so that to ask for a hint changes nothing in the game.
fn hint(cx: &mut Context<'_>, prompt: &Prompt) -> Flow<Feedback> {
    const TRIALS: usize = 1_000;
    let dice = cx.runtime.chance().dice().clone();
    let play = bot_play(cx, TRIALS, prompt.options.clone().into(), Value::None);
    *cx.runtime.chance().dice() = dice;
    match unboxed(play) {
        Ok(play) => Ok(Feedback::Hint(play)),
        // A game that a bot cannot play is no reason to end a person's.
        Err(Exit::Failed(error)) if !cx.budget.stop.is_raised() => {
            Ok(Feedback::Refused(format!("There is no hint: {}.", line_safe(&error.message))))
        }
        Err(exit) => Err(exit.into()),
    }
}

fn bot(cx: &mut Context<'_>, trials: usize) -> Result<Option<Value>> {
    if trials == 0 {
        let error = cx.refuse(Code::BadValue, 0, "at least one trial game", &trials.into());
        return Err(error.help("for a seat that does not think, use `at_random`"));
    }
    let at_play = super::named("bot").and_then(|bot| bot.variant(Variant::Result));
    Ok(at_play.map(|at_play| at_play.as_function(vec![trials.into()])))
}

/// What a bot picks at the decision that a seat is making.
pub fn bot_play(cx: &mut Context<'_>, trials: usize, options: List, _seen: Value) -> Flow<Value> {
    check_options(cx, &options)?;
    if cx.runtime.chance().is_rehearsing() {
        return cx.pick(OneOf(options));
    } else if !cx.runtime.chance().is_performing() {
        return Err(bot_in_exact_form().into());
    }
    cx.budget.reserve(options.len(), 3 * size_of::<f64>())?;
    let seeds = [(); 2].map(|()| cx.runtime.chance().dice().next_seed());
    let Some((decision, Sitting { seats, game, earlier_chance, record: Some(_), .. })) = cx.runtime.seats().deciding()
    else {
        let error = Code::Slip.error("a bot can pick an option only as a player's seat, since it must know the game");
        return Err(error.help("write `seat [Ann: bot 100] { … }`, with the whole game in the braces").into());
    };
    check_for_earlier_chance(*earlier_chance, game, seats)?;
    if let Some(stray) = options.iter().find(|option| decision.options.copies_of(option) == 0) {
        let message =
            format!("this bot was given {}, which is not an option for {}", stray.brief(), decision.player.as_name());
        return Err(Code::BadValue.error(message).help("hand a bot the seat's own options, or some of them").into());
    } else if options.len() == 1 {
        return cx.pick(options.at(0));
    }

    let player = decision.player.clone();
    let thought = match cx.runtime.seats().thoughts.as_mut().and_then(Thoughts::advance) {
        Some(thought) => thought,
        None => think(cx, trials, &options, seeds)?,
    };
    if let Some(thoughts) = &mut cx.runtime.seats().thoughts {
        thoughts.keep(thought.clone());
    }
    if let Some((_, Sitting { record: Some(record), .. })) = cx.runtime.seats().deciding() {
        record.bots.insert(player, thought.bot);
    }
    cx.pick(options.at(thought.picked))
}

/// Plays a bot's trial games, with the real game's seats set aside.
fn think(cx: &mut Context<'_>, trials: usize, options: &List, [tree_seed, seed]: [u64; 2]) -> Flow<Thought> {
    let Some((decision, Sitting { seats, game, record: Some(record), .. })) = cx.runtime.seats().deciding() else {
        unreachable!("`bot_play` has checked that a seat is deciding")
    };
    let player = decision.player.clone();
    let history = record.history(&player).cloned().collect();
    let mut bot = record.bots.remove(&player).map(Rc::unwrap_or_clone).unwrap_or_default();
    let trial = Rc::new(RefCell::new(TrialGame::new(player, decision.aim, options.clone(), history, tree_seed)));
    let (seated, game) = (Vec::from_iter(seats.entries().keys().cloned()), game.clone());
    let mut game = Callback::<1>::new(cx, game, 0)?;

    let real_seats = std::mem::replace(cx.runtime.seats(), Seats::for_a_trial(trial.clone()));
    let was_inspecting = cx.budget.stop.is_inspecting() && cx.budget.stop.set_inspecting(false);
    let picked = bot.pick(&mut game.as_body(cx), &trial, &seated, trials, seed);
    if was_inspecting {
        cx.budget.stop.set_inspecting(true);
    }
    *cx.runtime.seats() = real_seats;
    Ok(Thought { picked: picked?, bot: bot.into() })
}

fn bot_in_exact_form() -> Error {
    Code::Chance.error("a bot plays by random trials, so it has no place where the answer must be exact").help(
        "for an estimate, write `simulate 200 { seat … { … } }` and give every player a seat; or take the bot's seat away, \
         and that player plays their best",
    )
}

/// Refuses a game whose braces may hold something that came from a choice outside them.
fn check_for_earlier_chance(earlier_chance: EarlierChance, game: &Function, seats: &Map) -> Result<()> {
    let is_handed_values = || game.captured.iter().any(|value| !value.is_same(&seats.clone().into()));
    let error = Code::Slip.error("a choice was made outside the braces of `seat`, so a bot would know how it came out");
    let error = error.help("shuffle, deal and choose inside the braces: `seat … { let deck = shuffle pack; … }`");
    match earlier_chance {
        EarlierChance::Name(name) => Err(error.label(name, "this came from chance")),
        EarlierChance::Choice if is_handed_values() => Err(error),
        _ => Ok(()),
    }
}
