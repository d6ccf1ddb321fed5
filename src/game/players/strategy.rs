//! The table of `strategy`, for a game that has been solved on its graph of states.

use super::scores::Scores;
use super::sights::Sights;
use super::unfolding::{Turn, Unfolding};
use crate::chance::Solution;
use crate::core::extensive::exact;
use crate::core::markov::NodeId;
use crate::game::best_play::BestPlay;
use crate::game::chain::with_value;
use crate::game::interpreter::{GameEffort, Result, spending};
use crate::game::messages::depends_on_more;
use crate::game::strategy::{Row, table};

/// If `seen` is not enough to tell the play, the plays so far are needed too, and only the unfolded game has those. If it
/// cannot be unfolded, the entry lists several plays.
pub fn strategy(play: &BestPlay<'_>, scores: &Scores, effort: &GameEffort) -> Result<Solution> {
    let graph = play.graph;
    let row = |node: NodeId| {
        let observation = play.observation(node)?;
        let thinker = scores.thinkers().iter().position(|player| player == graph.player(observation))?;
        Some(Row { thinker, keys: vec![graph.seen(observation)], play: play.option_value(node, play.actions[node]) })
    };
    let nodes = graph.mdp.reachable(play.beliefs.start(), |node| graph.mdp.actions(node));
    let (mut entries, mut several) = table(scores.thinkers(), nodes.into_iter().filter_map(row).collect());
    if !several.is_empty()
        && let Ok(Some(rows)) = rows_by_history(play, scores, effort)
    {
        (entries, several) = table(scores.thinkers(), rows);
    }
    effort.poll()?;
    Ok(Solution { note: depends_on_more(&several), ..with_value(entries) })
}

fn rows_by_history(play: &BestPlay<'_>, scores: &Scores, effort: &GameEffort) -> Result<Option<Vec<Row>>> {
    let sights = Sights::of(play.graph);
    let tree = Unfolding::new(&sights, scores);
    if tree.endless_loop().is_some() {
        return Ok(None);
    }
    let tree = tree.walk(None, effort)?;
    let as_solved = |_, turn: &Turn| {
        let option = play.option_taken(turn.state);
        turn.plays.iter().position(|it| it.option == option).unwrap_or_default()
    };
    let strategies = match scores.thinkers().len() {
        // One thinker may not know the state, and then the play was found for beliefs and not for states.
        1 => exact(&tree.sequence_form(), &spending(effort))?.strategies.into(),
        thinkers => (0..thinkers).map(|thinker| tree.pure_strategy(thinker, as_solved)).collect::<Vec<_>>(),
    };
    tree.rows(&strategies).map(Some)
}
