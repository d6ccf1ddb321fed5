//! What to say of a game for several players that has no answer.

use dashu_ratio::RBig;

use crate::chance::Site;
use crate::check::OPPONENT_HELPS;
use crate::error::{Code, Error};
use crate::source::Span;
use crate::value::Value;
use crate::value::number::{decimal, leading_zeros, rounded_up};

pub const OTHER_CHANCES: &str = "other ways of playing are just as good, and may give other chances; each player's best \
                                 mean, which `worth` gives, is the same for them all";

fn listed(players: &[Value]) -> String {
    let names: Vec<_> = players.iter().take(6).map(Value::as_name).collect();
    match names.split_last() {
        Some((last, others)) if names.len() == players.len() => format!("{} and {last}", others.join(", ")),
        _ => format!("{} and others", names.join(", ")),
    }
}

/// The cure for a game whose best play cannot be worked out. There are no players if none has been asked yet.
pub fn use_bots(players: &[Value]) -> String {
    let seats: Vec<_> = players.iter().take(6).map(|player| format!("{}: bot 100", player.as_name())).collect();
    let seats = if seats.is_empty() { "Name: bot 100, …".to_owned() } else { seats.join(", ") };
    format!(
        "let bots play, though they may do far worse than the best play: `simulate 200 {{ seat [{seats}] {{ … }} }}`"
    )
}

pub fn playing_as_partners(players: &[Value]) -> String {
    format!("the outcome is a truth, so {} play as partners, to make it true", listed(players))
}

pub fn mixed_outcomes(one: &Value, other: &Value) -> Error {
    Code::WrongKind
        .error(format!(
            "this game can end in {} or in {}, which cannot be weighed against each other",
            one.brief(),
            other.brief()
        ))
        .help("let every outcome be a winner or `none`, or every one a map of scores, or every one a truth")
}

pub fn in_no_outcome(player: &Value, site: Site, outcome: &Value) -> Error {
    let name = player.as_name();
    Code::Chance
        .error(format!("{name} is in no outcome, and so has nothing to play for"))
        .label(site.span, format!("{name} is asked here, but the outcomes are like {}", outcome.brief()))
        .help(format!(
            "check how the name is spelt; if {name} can never win, or only keeps to a rule, give a seat: \
             `seat [{name}: at_random] {{ … }}`"
        ))
}

pub fn too_many_thinkers(players: &[Value], site: Site) -> Error {
    Code::Chance
        .error(format!("{} all play their best, but with three or more there is no one best play", listed(players)))
        .label(site.span, "what is best here depends on who sides with whom")
        .help(format!("give seats to all but one, to find the best play against them; or {}", use_bots(players)))
}

pub fn not_opposed(players: &[Value], site: Site, [one, other]: [&Value; 2]) -> Error {
    Code::Chance
        .error(format!("the gains of {} do not always add up to the same, so there is no one best play", listed(players)))
        .label(site.span, format!("the game can end in {} or in {}", one.brief(), other.brief()))
        .help(format!(
            "write a draw as `none`; for opponents, end with the winner, or score each by their lead over the other; for \
             partners, end with a truth; or {}",
            use_bots(players)
        ))
}

pub fn unused_seat(player: &Value, decision: Site) -> Error {
    Code::Slip
        .error(format!("there is a seat for {}, who is never asked", player.as_name()))
        .label(decision.span, "the player here has no seat, and so would play their best")
        .help("check how the names are spelt; the player of `decide` is `You`")
}

pub fn opponent_helps(claim: Span, player: &Value) -> Error {
    let name = player.as_name();
    OPPONENT_HELPS
        .at(claim, format!("this outcome is a truth, so the others would play as {name}'s partners, to make it true"))
}

pub fn hidden_and_endless(players: &[Value], at: Span) -> Error {
    Code::Limit
        .error("this game hides something from a player and can also go round for ever, so its best play cannot be worked out")
        .label(at, "the players could have more to remember each time round")
        .help(format!(
            "if nothing is hidden at the table, `show` each roll or card, or put all that matters in `seen`; otherwise \
             give the game a last round, with `for`; or {}",
            use_bots(players)
        ))
}

pub fn too_many_histories(players: &[Value], site: Site) -> Error {
    Code::Limit
        .error("this game can go in too many ways that its players can tell apart, to work out the best play")
        .label(site.span, "each player must remember every play and all that they have seen")
        .help(format!("try fewer cards or rounds, and show only what matters, such as ranks; or {}", use_bots(players)))
}

pub fn too_large_to_be_exact(site: Site) -> Error {
    Code::Limit
        .error("the players have too many different turns to work out their best play in exact fractions")
        .at(site.span)
        .help("`worth 0.001 { … }` gives each player's mean to within that error, and `strategy` gives a play that is close to the best")
}

pub fn not_exact(gap: &RBig) -> String {
    let gain = decimal(&rounded_up(gap), leading_zeros(gap) + 2);
    format!("this play is not exact, since the game is large: an opponent who knew it could gain at most {gain} a game")
}

pub fn too_many_codes(site: Site) -> Error {
    Code::Limit
        .error("the partners have too many possible codes to find one, or to be sure that there is none")
        .at(site.span)
        .help("try fewer cards; or write your own code as a rule for each partner, with `seat`, and prove that")
}

pub fn no_code(players: &[Value], site: Site) -> Error {
    Code::Limit
        .error(format!("{} have no code that wins every case, and trick looks for no lesser one", listed(players)))
        .label(site.span, "the outcome is a truth, so the players are partners")
        .help(ONE_PARTNER_AT_A_TIME)
}

pub fn no_best_for_partners(players: &[Value], site: Site) -> Error {
    Code::Chance
        .error(format!(
            "{} are partners, so an option is worth whatever they have agreed that it means",
            listed(players)
        ))
        .at(site.span)
        .help(ONE_PARTNER_AT_A_TIME)
}

const ONE_PARTNER_AT_A_TIME: &str = "give all but one a rule, with `seat`, to get the best that the last can do; if they \
                                     are opponents, end the game with the winner's name";
