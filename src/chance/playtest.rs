//! The figures of `playtest`: who wins, how long a game lasts, and how much there is to choose from.
//!
//! A playtest runs as `simulate` does, but it does not count each distinct outcome, since a game with scores may have a new
//! one every time. It keeps only the few [`Sum`]s that a mean and its margin need. They go in the same [`Outcomes`] tally,
//! with each game's amount as the weight. So they are exact, and threads merge them as they merge any outcomes.

use std::collections::BTreeMap;

use dashu_base::UnsignedAbs;
use dashu_int::UBig;
use dashu_ratio::RBig;
use indexmap::IndexSet;

use super::choices::Weight;
use super::tally::Outcomes;
use crate::core::estimates::{margin, margin_of_mean};
use crate::error::{Code, Result};
use crate::limits::Budget;
use crate::value::number::rounded_up;
use crate::value::{Map, Prize, Same, Value};

type Players = IndexSet<Value, foldhash::fast::RandomState>;

/// What is counted while one game is played.
#[derive(Default)]
pub struct TurnCount {
    /// Those with seats, and then any others who were asked.
    pub players: Players,
    turns: u64,
    /// The options of all the turns together.
    options: u128,
}

impl TurnCount {
    pub fn add_turn(&mut self, player: &Value, options: usize) {
        self.players.insert(player.clone());
        self.turns += 1;
        self.options += options as u128;
    }
}

/// A total over all the games. The first four are kept for each player.
#[derive(Clone, Copy)]
enum Sum {
    Wins,
    /// A weight cannot be negative, so scores below zero are added up apart, as `Losses`.
    Gains,
    Losses,
    SquaredScores,
    Draws,
    Turns,
    SquaredTurns,
    Options,
    SquaredOptions,
    OptionsTimesTurns,
    /// The games that end in each kind of outcome. These are kept for each list of players that a game has had.
    EndInTruths,
    EndInWinners,
    EndInScores,
}

impl Sum {
    fn key(self, about: &Value) -> Value {
        vec![Value::Int(self as i64), about.clone()].into()
    }
}

/// Adds one game to the sums.
pub(super) fn add_game(sums: &mut Outcomes, outcome: &Value, count: TurnCount, budget: &Budget) -> Result<()> {
    let mut add = |sum: Sum, about: &Value, amount: RBig| {
        let (ways, out_of) = amount.into_parts();
        sums.add(Same(sum.key(about)), &Weight { ways: ways.unsigned_abs(), out_of }, || (), budget)
    };
    let TurnCount { mut players, turns, options } = count;
    let (turns, options) = (RBig::from(turns), RBig::from(options));
    add(Sum::OptionsTimesTurns, &Value::None, &options * &turns)?;
    add(Sum::SquaredOptions, &Value::None, options.sqr())?;
    add(Sum::SquaredTurns, &Value::None, turns.sqr())?;
    add(Sum::Options, &Value::None, options)?;
    add(Sum::Turns, &Value::None, turns)?;

    // A number is the score of a named player who is alone, as it is for `decide`.
    let is_alone = |player: &&Value| players.len() == 1 && player.as_text().is_some();
    let solo = players.first().filter(is_alone).filter(|_| outcome.as_number().is_some());
    let as_score = solo.map(|player| Value::from(Map::from_iter([(player.clone(), outcome.clone())])));
    let prize = Prize::of(as_score.as_ref().unwrap_or(outcome), |player| players.contains(player));
    let prize = prize.ok_or_else(|| Prize::refusal(outcome, players.first().unwrap_or(&"Ann".into())))?;
    players.extend(prize.names());
    let scores =
        Vec::from_iter(players.iter().filter_map(|player| Some((player, prize.score(player, players.len())?))));
    let is_level = scores.len() > 1 && scores.iter().all(|(_, score)| *score == scores[0].1);
    let is_draw = match &prize {
        Prize::Truth(_) => false,
        Prize::Winners(winners) => is_level || winners.is_empty(),
        Prize::Scores(_) => is_level,
    };
    add(Sum::Draws, &Value::None, u8::from(is_draw).into())?;
    let cast = Vec::from_iter(scores.iter().map(|&(player, _)| player.clone())).into();
    match prize {
        Prize::Truth(truth) => {
            add(Sum::Wins, &Value::None, u8::from(truth).into())?;
            add(Sum::EndInTruths, &cast, RBig::ONE)
        }
        Prize::Winners(_) => {
            for (player, share) in scores.into_iter().filter(|_| !is_draw) {
                add(Sum::Wins, player, share)?;
            }
            add(Sum::EndInWinners, &cast, RBig::ONE)
        }
        Prize::Scores(_) => {
            for (player, score) in scores {
                add(Sum::SquaredScores, player, score.sqr())?;
                add(if score < RBig::ZERO { Sum::Losses } else { Sum::Gains }, player, score)?;
            }
            add(Sum::EndInScores, &cast, RBig::ONE)
        }
    }
}

/// The value of a playtest, from the sums of all its games.
pub(super) fn report(mut sums: Outcomes, games: &UBig) -> Result<Value> {
    let sums: BTreeMap<Value, RBig> =
        sums.rows().map(|(Same(key), sum, ())| (key.clone(), RBig::from_parts(sum.ways.into(), sum.out_of))).collect();
    let total = |sum: Sum, about: &Value| sums.get(&sum.key(about)).cloned().unwrap_or_default();
    let overall = |sum: Sum| total(sum, &Value::None);
    let casts = |end: Sum| {
        let of_this_end = sums.keys().map(Value::parts).filter(move |key| key[0] == Value::Int(end as i64));
        Vec::from_iter(of_this_end.map(|key| key[1].parts()))
    };
    let [truths, winners, scores] = [Sum::EndInTruths, Sum::EndInWinners, Sum::EndInScores].map(casts);
    if [&truths, &winners, &scores].iter().filter(|casts| !casts.is_empty()).count() > 1 {
        return Err(Code::WrongKind
            .error("these games end in different kinds of outcome, which cannot be added up")
            .help("let every outcome be a winner or `none`, or every one a map of scores, or every one a truth"));
    }
    let players: Players = winners.iter().chain(&scores).flatten().cloned().collect();
    if let Some(player) = players.iter().find(|player| scores.iter().any(|cast| !cast.contains(player))) {
        return Err(Code::Chance
            .error(format!("{} has a score in only some of these games", player.as_name()))
            .help("give every player a score in every outcome, even if it is 0"));
    }

    let games = RBig::from(games.clone());
    let share = |count: RBig| {
        let share = count / &games;
        let margin = RBig::try_from(margin(share.to_f64().value(), games.to_f64().value())).ok();
        (share, margin)
    };
    let mean = |sum: RBig, squares: RBig| {
        let mean = &sum / &games;
        let margin = margin_of_mean(&(squares - sum * &mean), &games);
        (mean, margin)
    };
    let mut rows = Vec::new();
    rows.extend((!truths.is_empty()).then(|| ("wins".to_owned(), share(overall(Sum::Wins)))));
    for player in &players {
        let name = player.as_text().map_or_else(|| player.brief(), str::to_owned);
        let score = total(Sum::Gains, player) - total(Sum::Losses, player);
        rows.push(match scores.is_empty() {
            true => (format!("wins for {name}"), share(total(Sum::Wins, player))),
            false => (format!("score for {name}"), mean(score, total(Sum::SquaredScores, player))),
        });
    }
    if players.len() > 1 || !overall(Sum::Draws).is_zero() {
        rows.push(("draws".to_owned(), share(overall(Sum::Draws))));
    }
    let turns = overall(Sum::Turns);
    if turns.is_zero() {
        return Err(Code::Slip
            .error("nobody was asked to play in any of these games")
            .help("a turn is an `ask` or a `decide`; for a game of pure chance, use `simulate`"));
    }
    rows.push(("turns".to_owned(), mean(turns.clone(), overall(Sum::SquaredTurns))));

    // The turns of one game are not independent, so the margin of this ratio comes from how far each whole game's options
    // are from what its number of turns would predict. That is the usual ratio estimator.
    let ratio = overall(Sum::Options) / &turns;
    let misses = overall(Sum::SquaredOptions) - RBig::from(2) * &ratio * overall(Sum::OptionsTimesTurns)
        + ratio.sqr() * overall(Sum::SquaredTurns);
    let margin = margin_of_mean(&misses, &games).map(|margin| margin * &games / turns);
    rows.push(("options".to_owned(), (ratio, margin)));

    let row = |(name, (mean, margin)): (String, (RBig, Option<RBig>))| {
        let margin = margin.map(|margin| Value::number(rounded_up(&margin))).transpose()?;
        let figures = Map::from_iter([("mean".into(), Value::number(mean)?), ("margin".into(), margin.into())]);
        Ok((name.into(), figures.into()))
    };
    Ok(rows.into_iter().map(row).collect::<Result<Map>>()?.into())
}
