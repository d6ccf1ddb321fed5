//! What the player knows.
//!
//! A player does not see the state, only *observations*, so the game is a partially observable Markov decision process.
//! The states that fit all that they have seen and done are their *information set*. With a chance for each, that is a
//! *belief*, and the best option depends on nothing else (Åström, 1965). So each belief that can arise is added to the
//! process as a node, whose options lead to the next beliefs, and it is those nodes that are solved.
//!
//! This takes all decisions to be one player's, who forgets nothing: *perfect recall*.

use std::collections::BTreeMap;

use dashu_ratio::RBig;
use foldhash::fast::RandomState;
use indexmap::IndexMap;
use indexmap::map::Entry;

use super::explore::{START, SightId, StateGraph, StateKind};
use super::interpreter::{GameEffort, Interruption, Result, spending};
use crate::core::markov::{Edge, NodeId};

/// States at which the player has one and the same sight, in order, with chances that add up to 1.
type Belief = Vec<(NodeId, RBig)>;

pub struct Beliefs {
    /// For each state, whether the player always knows the state from there on, so that it needs no belief.
    is_transparent: Vec<bool>,
    /// The beliefs in the order of their nodes, each with the node and the option that first led to it. The first is
    /// the start of the game, which is no decision.
    found: IndexMap<Belief, Option<(NodeId, usize)>, RandomState>,
}

/// Sends the game to one state in place of others that have the same observation and the same actions. Such states are
/// *bisimilar*, so a player has no need to tell them apart. They differ only in how they hold the same facts, as a pot of 3
/// and a die of 4 do from a pot of 5 and a die of 2, if only their sum is ever used.
pub fn merge_bisimilar(graph: &mut StateGraph) {
    let mdp = &graph.mdp;
    let behaviour = |node: NodeId| {
        let asking = if let StateKind::Decision { asking, .. } = graph.state(node).kind { Some(asking) } else { None };
        (asking, graph.state(node).counters.len(), mdp.all_edges(node))
    };
    let actions = |node: NodeId| mdp.actions(node).map(|action| mdp.edges(action).len());
    let updates =
        |node: NodeId| mdp.edge_ids(mdp.action(node, 0)).take(mdp.all_edges(node).len()).map(|id| graph.updates(id));
    let mut first_with = vec![None; graph.observation_ids().len()];
    let stand_in = |node: NodeId| {
        let first = graph.state(node).observation().map_or(node, |it| *first_with[it].get_or_insert(node));
        let is_alike = first != node
            && behaviour(first) == behaviour(node)
            && actions(first).eq(actions(node))
            && updates(first).eq(updates(node));
        if is_alike { first } else { node }
    };
    let stand_ins: Vec<_> = mdp.nodes().map(stand_in).collect();
    graph.mdp.redirect(&stand_ins);
}

/// For each state, whether every decision that it can lead to has an observation that no other state has. In a game that
/// shows the players everything, that is true of every state.
pub fn transparent_states(graph: &StateGraph) -> Vec<bool> {
    let mdp = &graph.mdp;
    let mut is_used = vec![false; graph.states().len()];
    mdp.nodes().flat_map(|node| mdp.all_edges(node)).for_each(|edge| is_used[edge.to] = true);
    let mut states_with = vec![0usize; graph.observation_ids().len()];
    let used = graph.states().zip(is_used).filter_map(|(state, is_used)| state.observation().filter(|_| is_used));
    used.for_each(|observation| states_with[observation] += 1);
    let is_ambiguous = |node: NodeId| graph.state(node).observation().is_some_and(|it| states_with[it] > 1);
    mdp.can_reach(is_ambiguous, |_, _| true).into_iter().map(|can| !can).collect()
}

impl Beliefs {
    /// Adds a node for each belief to the graph's process, and the rewards of its actions to `rewards`.
    pub fn add_to(
        graph: &mut StateGraph,
        is_transparent: Vec<bool>,
        rewards: &mut Vec<RBig>,
        effort: &GameEffort,
    ) -> Result<Beliefs> {
        graph.is_adding_beliefs = !is_transparent[START];
        let mut beliefs = Beliefs { is_transparent, found: IndexMap::from_iter([(vec![(START, RBig::ONE)], None)]) };
        while let Some((belief, _)) = beliefs.found.get_index(graph.mdp.nodes().len() - beliefs.start().index()) {
            let (belief, node) = (belief.clone(), NodeId::new(graph.mdp.nodes().len()));
            graph.has_doubt |= belief.len() > 1;
            if graph.has_doubt && graph.allows_no_doubt {
                return Err(Interruption::TooLarge);
            }
            for option in 0..graph.mdp.actions(belief[0].0).len() {
                let (successors, reward) = beliefs.update(graph, rewards, &belief, option, effort)?;
                effort.hold(96 * successors.len() as u64)?;
                let mut edges = Vec::new();
                for (successor, chance) in successors {
                    let to = beliefs.node_for(successor, (node, option), effort)?;
                    edges.push(Edge { to, chance: graph.mdp.chances.intern(chance) });
                }
                graph.mdp.add_action(edges);
                rewards.push(reward);
            }
            graph.mdp.finish_node();
        }
        graph.is_adding_beliefs = false;
        Ok(beliefs)
    }

    /// The node at which the game starts. The states come before it, and the other beliefs after it.
    pub fn start(&self) -> NodeId {
        NodeId::new(self.is_transparent.len())
    }

    /// The states that the game may be in at a node.
    pub fn information_set(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        let belief = node.index().checked_sub(self.start().index()).and_then(|index| self.found.get_index(index));
        belief
            .into_iter()
            .flat_map(|(states, _)| states)
            .map(|&(state, _)| state)
            .chain(belief.is_none().then_some(node))
    }

    /// The beliefs on one way to a belief, from the first on, each with the option that was taken.
    pub fn history(&self, node: NodeId) -> Vec<(NodeId, usize)> {
        let before = |node: NodeId| self.found[node.index() - self.start().index()];
        let mut history: Vec<_> = std::iter::successors(before(node), |&(node, _)| before(node)).collect();
        // The walk back ends at the start of the game, which is no decision.
        history.pop();
        history.reverse();
        history
    }

    fn node_for(&mut self, belief: Belief, from: (NodeId, usize), effort: &GameEffort) -> Result<NodeId> {
        if self.is_transparent[belief[0].0] {
            return Ok(belief[0].0);
        }
        let start = self.start();
        let entry = self.found.entry(belief);
        let node = NodeId::new(start.index() + entry.index());
        if let Entry::Vacant(new) = entry {
            effort.hold(128 + 64 * new.key().len() as u64)?;
            new.insert(Some(from));
        }
        Ok(node)
    }

    /// The *belief update*. Takes an option in each state of a belief, lets chance run on to whatever the
    /// player sees next, and groups the states by that sight. Gives each new belief with its chance, and the mean reward on the way.
    fn update(
        &self,
        graph: &StateGraph,
        rewards: &[RBig],
        belief: &Belief,
        option: usize,
        effort: &GameEffort,
    ) -> Result<(Vec<(Belief, RBig)>, RBig)> {
        let mdp = &graph.mdp;
        let mut reward = RBig::ZERO;
        let mut starts = Vec::new();
        for (state, chance) in belief {
            let action = mdp.action(*state, option);
            effort.spend(8 * mdp.edges(action).len())?;
            reward += chance * &rewards[action];
            starts.extend(mdp.edges(action).iter().map(|edge| (edge.to, chance * &mdp.chances[edge.chance])));
        }
        let sight_at = |node: NodeId| graph.sight_at(node, graph.first_player());
        let stops_at = |node: NodeId| self.is_transparent[node] || sight_at(node).is_some();
        let edges = |node: NodeId| if stops_at(node) { &[][..] } else { mdp.all_edges(node) };
        let mut successors = Vec::new();
        let mut by_sight: BTreeMap<SightId, Belief> = BTreeMap::new();
        for (node, visits) in mdp.visits(starts, edges, &spending(effort))? {
            match sight_at(node) {
                _ if self.is_transparent[node] => successors.push((vec![(node, RBig::ONE)], visits)),
                Some(sight) => by_sight.entry(sight).or_default().push((node, visits)),
                None => reward += visits * &rewards[mdp.action(node, 0)],
            }
        }
        for mut states in by_sight.into_values() {
            // Bayes' rule.
            let total = states.iter().fold(RBig::ZERO, |total, (_, chance)| total + chance);
            states.iter_mut().for_each(|(_, chance)| *chance /= &total);
            states.sort_by_key(|&(state, _)| state);
            successors.push((states, total));
        }
        Ok((successors, reward))
    }
}
