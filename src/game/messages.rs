//! What to say of a game that has no answer.

use dashu_ratio::RBig;

use crate::chance::{Form, Observation, Site};
use crate::check::BOTH_SIDES;
use crate::error::{Code, Error};
use crate::source::Span;
use crate::value::Value;
use crate::wording::counted;

pub const CAP: &str = "end the game when it comes to some cap";

pub fn stuck(at: Span, chance: &RBig, holding: &[Value], has_decisions: bool) -> Error {
    let chance = Value::number(chance.clone()).unwrap_or_default().brief();
    let play = if has_decisions { ", if options are picked at random" } else { "" };
    let holding: Vec<_> = holding.iter().map(|value| value.shortened(80)).collect();
    let label = if holding.is_empty() {
        "it never gets out of this".to_owned()
    } else {
        format!("it never gets out of this, once at {}", holding.join(" and "))
    };
    Code::Chance
        .error(format!("this game can get stuck and never end, with the chance {chance}{play}"))
        .label(at, label)
        .help("give the game a way to end from there, such as another test in its loop, and an outcome for that")
}

pub fn endless_outcomes(at: Span) -> Error {
    Code::Limit
        .error("the outcome is a count with no bound, so a table of its odds would never end")
        .label(at, "it grows each time round")
        .help(format!("put `| mean` straight after the braces for its exact mean; or for its odds, {CAP}"))
}

pub fn does_not_mix(one: Site, other: Site) -> Error {
    let (one_name, other_name) = (one.chooser.name, other.chooser.name);
    Code::Chance
        .error(format!("this form has both `{one_name}` and `{other_name}`, but `decide` is for a game with one player"))
        .at(other.span)
        .label(one.span, "this plays for something else")
        .help("give each player a name and `ask` them, as in `ask Ann options seen`; or write the other side's play as a rule")
}

pub fn both_sides(site: Site, call: Span) -> Error {
    BOTH_SIDES
        .at(site.span, format!("this `{}` plays for both sides, so the opponent would play to lose", site.chooser.name))
        .label(call, "this result is turned round, as if it were the opponent's")
}

pub fn decision_inside(site: Site) -> Error {
    Code::Chance
        .error(format!("a decision cannot be made in what is given to `{}`", site.chooser.name))
        .at(site.span)
        .help("make the decisions first, with `map`")
}

pub fn outcome_has_no_order(site: Site, outcome: &Value) -> Error {
    Code::WrongKind
        .error(format!("`{}` cannot tell how good {} is as an outcome", site.chooser.name, outcome.described()))
        .at(site.span)
        .help("end the braces with a number, such as the winnings, or with a truth, such as whether the game is won")
}

pub fn has_no_mean(outcome: &Value) -> Error {
    Code::WrongKind
        .error(format!("`worth` cannot tell how good {} is as an outcome", outcome.described()))
        .help("end the braces with a number or a truth; for the chance of each outcome, use `odds`")
}

pub fn given_after_decision(at: Span) -> Error {
    Code::Chance
        .error("this `given` drops a case after a decision, so the player could win by getting losses dropped")
        .at(at)
        .help("put it before the first decision, or use `if`, and give such a case an outcome")
}

pub fn unbounded_gain(site: Site) -> Error {
    Code::Chance
        .error("there is no best play, since going on for longer is always better")
        .label(site.span, "this can gain without end")
        .help("give the game a last turn, or make going on cost something")
}

pub fn stalls(at: Span, decision: Option<Observation>) -> Error {
    let seen = decision.map(|it| format!(", as when {} sees {}", it.player.as_name(), it.seen.0.brief()));
    Code::Chance
        .error("a player can do best to keep this game going for ever, and nothing says what that is worth")
        .label(at, format!("it can go round here without end{}", seen.unwrap_or_default()))
        .help("make it a draw after so many moves: write the loop as `for _ in 1..50 do`, and put `none` after it")
}

pub fn no_decision(form: Form) -> Error {
    Code::Chance
        .error(format!("nothing is decided in these braces, so `{}` has nothing to say", form.name()))
        .help("a decision is `decide options seen`, or an `ask` of a player with no seat; for a game of pure chance, use `odds`")
}

pub fn several_first_decisions(site: Site, count: usize, [one, other]: [Observation; 2]) -> Error {
    let label = match [[&one.seen.0, &other.seen.0], [&one.options.0, &other.options.0]].iter().find(|[a, b]| a != b) {
        Some([one, other]) => format!("the player may have {} or {}", one.brief(), other.brief()),
        None => "what comes before this may differ".to_owned(),
    };
    Code::Chance
        .error(format!(
            "the first decision can be met in {}, so its options have no one value",
            counted(count, "situation")
        ))
        .label(site.span, label)
        .help("fix one situation with `given` before the decision, or see the best option in each with `strategy`")
}

pub fn equal_options_differ(site: Site, option: &Value) -> Error {
    Code::Chance
        .error(format!(
            "two options are equal to {}, but have different means, so one map cannot hold both",
            option.brief()
        ))
        .label(site.span, "they differ only in the order of a map's entries, which the game goes on to read")
        .help("decide between names or positions, and then look up each one's map")
}

/// The note for a table of `strategy` in which the entries for these keys list several options.
pub fn depends_on_more(seen: &[Value]) -> Option<String> {
    let others = if seen.len() > 1 { format!(" and {}", counted(seen.len() - 1, "other")) } else { String::new() };
    Some(format!(
        "for {}{others}, the best option depends on more than the key shows, so several are listed; to tell those \
         apart, add to `seen` what else the player knows, such as the cards so far or the turns that are left",
        seen.first()?.brief()
    ))
}
