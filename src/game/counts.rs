//! The odds of each value of a counter, in a game with decisions.
//!
//! Whether a count has a bound can depend on the play: a player who could go on for ever may do best to stop at once. So
//! the game is solved with the count left out of its states, and the count is put back afterwards, along just the
//! paths that the best play takes.

use std::hash::Hash;

use dashu_ratio::RBig;
use foldhash::fast::RandomState;
use indexmap::IndexSet;

use super::best_play::BestPlay;
use super::encoding::CounterUpdate;
use super::explore::{START, StateKind};
use super::interpreter::{GameEffort, Interruption, Result, spending};
use super::messages;
use super::rewards::CounterFlow;
use crate::core::markov::{ActionId, ChanceId, Chances, Edge, Mdp, NodeId};
use crate::value::Value;

/// A state of the game, together with what the player remembers there.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct PlayedState {
    state: NodeId,
    belief: Option<NodeId>,
    action: ActionId,
}

/// Each way for the game to end with the best play, and its chance.
pub fn outcomes(play: &BestPlay<'_>, effort: &GameEffort) -> Result<Vec<(Value, RBig)>> {
    let graph = play.graph;
    let tracking = play.tracking();
    let arrive = |state: NodeId, belief: Option<NodeId>| {
        let tracked = |seen| tracking.get(&(belief, seen)).or_else(|| tracking.get(&(None, seen)));
        let (belief, option) = match play.sight(state).and_then(tracked) {
            Some(&node) => (play.as_belief(node), play.option_taken(node)),
            None => (belief, 0),
        };
        PlayedState { state, belief, action: graph.mdp.action(state, option) }
    };
    let (chain, played) = markov_chain(arrive(START, None), Chances::default(), effort, |from| {
        graph.mdp.edges(from.action).iter().map(|edge| (arrive(edge.to, from.belief), edge.chance)).collect()
    })?;

    let flow = CounterFlow::along(graph, &chain, |node| (played[node.index()].state, played[node.index()].action));
    if let Some(at) = flow.endless_count(graph) {
        return Err(Interruption::Refused(messages::endless_outcomes(at)));
    }
    // The counts are put back by making a second chain. Each of its nodes is a node of the first, together with a value
    // for each counter there.
    let (unfolded, nodes) = markov_chain((START, Vec::new()), graph.mdp.chances.clone(), effort, |(from, values)| {
        let edges = graph.mdp.edge_ids(played[from.index()].action).zip(chain.all_edges(*from));
        let successor = |(id, edge): (_, &Edge)| {
            // A counter that cannot reach the outcome may well be endless, so it is held at 0.
            let value =
                |(counter, update)| if flow.may_count(edge.to, counter) { updated(values, update) } else { RBig::ZERO };
            ((edge.to, graph.updates(id).iter().enumerate().map(value).collect()), edge.chance)
        };
        edges.map(successor).collect()
    })?;

    let visits = unfolded.visits(vec![(START, RBig::ONE)], |node| unfolded.all_edges(node), &spending(effort))?;
    let mut outcomes = Vec::new();
    for (node, chance) in visits {
        let (node, values) = &nodes[node.index()];
        if let StateKind::End(outcome) = &graph.state(played[node.index()].state).kind {
            outcomes.push((values.first().cloned().map_or(Ok(outcome.clone()), Value::number)?, chance));
        }
    }
    Ok(outcomes)
}

fn updated(values: &[RBig], update: &CounterUpdate) -> RBig {
    let inherited = values.iter().enumerate().filter(|&(counter, _)| update.from.has(counter));
    inherited.fold(update.increase.0.as_number().unwrap_or_default(), |sum, (_, value)| sum + value)
}

/// The Markov chain of all that can be reached from a start, and what each of its nodes stands for.
fn markov_chain<T: Hash + Eq>(
    start: T,
    chances: Chances,
    effort: &GameEffort,
    successors: impl Fn(&T) -> Vec<(T, ChanceId)>,
) -> Result<(Mdp, IndexSet<T, RandomState>)> {
    let mut chain = Mdp::with_chances(chances);
    let mut nodes = IndexSet::from_iter([start]);
    while let Some(next) = nodes.get_index(chain.nodes().len()).map(&successors) {
        effort.spend(8 + 8 * next.len())?;
        effort.hold(128 + 8 * next.len() as u64)?;
        chain
            .add_action(next.into_iter().map(|(to, chance)| Edge { to: NodeId::new(nodes.insert_full(to).0), chance }));
        chain.finish_node();
    }
    Ok((chain, nodes))
}
