//! Strategies for an unfolded game, as a performance follows them and as a person reads them.

use dashu_ratio::RBig;
use foldhash::HashMap;

use super::unfolding::{Turn, Unfolding};
use crate::chance::{Move, PlayerPolicy, Policy, Sight};
use crate::game::interpreter::Result;
use crate::game::strategy::Row;
use crate::value::{Map, Value, Weights};

/// What a thinker does at one turn: each option that they may take, with its chance.
struct Mix<'a> {
    thinker: usize,
    turn: &'a Turn,
    options: Vec<(Value, RBig)>,
}

impl Unfolding<'_> {
    /// The mix at each turn that its own thinker's strategy can lead to, whatever the others do.
    fn mixes<'a>(&'a self, strategies: &'a [Vec<RBig>]) -> Vec<Mix<'a>> {
        let mut mixes = Vec::new();
        for (thinker, (sequences, strategy)) in self.sequences.iter().zip(strategies).enumerate() {
            let plan = sequences.plan(strategy);
            for (set, turn) in sequences.information_sets().zip(&self.turns[thinker]) {
                let taken = sequences.options(set).zip(turn.plays.iter()).filter(|&(it, _)| !plan[it].is_zero());
                let options: Vec<_> = taken
                    .map(|(sequence, play)| {
                        (self.sights.announcement(play.announcement).value.0.clone(), strategy[sequence].clone())
                    })
                    .collect();
                mixes.extend((!options.is_empty()).then_some(Mix { thinker, turn, options }));
            }
        }
        mixes
    }

    /// A player's situation is just their history.
    pub fn policy(&self, strategies: &[Vec<RBig>]) -> Result<Policy> {
        let new = |player: &Value| PlayerPolicy { player: player.clone(), moves: HashMap::default() };
        let mut players: Vec<_> = self.scores.thinkers().iter().map(new).collect();
        for Mix { thinker, turn, options } in self.mixes(strategies) {
            let weights = Weights { rows: options, total: RBig::ONE, are_counts: false };
            let mut chosen = Some(Move::Mix(weights.into_running_totals()?));
            for (before, sight, after) in self.steps(turn.history) {
                let key = (before.map(|id| id.index()), self.sights.sight(sight));
                // The turns come in order, so an earlier decision on the way is there already, with all that leads to it.
                if players[thinker].moves.contains_key(&key) {
                    break;
                }
                players[thinker].moves.insert(key, (after.index(), chosen.take().unwrap_or(Move::Note)));
            }
        }
        Ok(Policy { players })
    }

    pub fn rows(&self, strategies: &[Vec<RBig>]) -> Result<Vec<Row>> {
        let row = |Mix { thinker, turn, mut options }: Mix<'_>| {
            let play = match options.len() {
                1 => options.swap_remove(0).0,
                _ => {
                    let entries = options.into_iter().map(|(option, chance)| Ok((option, Value::number(chance)?)));
                    entries.collect::<Result<Map>>()?.into()
                }
            };
            let mut history: Vec<_> = self.steps(turn.history).map(|(_, sight, _)| self.sights.sight(sight)).collect();
            history.reverse();
            Ok(Row { thinker, keys: keys(&history), play })
        };
        self.mixes(strategies).into_iter().map(row).collect()
    }
}

/// The keys that a history could have in a table. The last is `seen`. The one before adds what has been played and shown,
/// as in `[QS, "Check", "Bet"]`. The first tells the whole history, with who played what, and the options.
fn keys(history: &[Sight]) -> Vec<Value> {
    let Some((Sight::Asked(now), before)) = history.split_last() else {
        unreachable!("a turn's history ends in its asking")
    };
    let seen = now.seen.0.clone();
    let told =
        before.iter().filter_map(|sight| if let Sight::Told(it) = sight { Some(it.value.0.clone()) } else { None });
    let mut parts: Vec<Value> = (seen != Value::None).then(|| seen.clone()).into_iter().chain(told).collect();
    let with_plays = if parts.len() > 1 { parts.into() } else { parts.pop().unwrap_or_default() };
    let in_full = |sight: &Sight| {
        let entries = match sight {
            Sight::Asked(it) => vec![("seen".into(), it.seen.0.clone()), ("options".into(), it.options.0.clone())],
            Sight::Told(it) => {
                let who = it.by.clone().unwrap_or_else(|| if it.to.is_some() { "shown_to" } else { "shown" }.into());
                vec![(who, it.value.0.clone())]
            }
        };
        Value::from(Map::from_iter(entries))
    };
    vec![history.iter().map(in_full).collect::<Vec<_>>().into(), with_plays, seen]
}
