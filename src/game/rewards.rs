//! Gives each action a reward, so that the mean total of the rewards is the mean outcome.
//!
//! An outcome that is known is the reward of the state that ends the game. An outcome that is a counter is paid bit by
//! bit, as it goes up. Each increase is then worth itself times the chance that its counter ends up in the outcome. That
//! is 1 for a count of turns. It is less for a streak that may be broken, or where a `given` may yet drop the case.

use std::cmp::Ordering;

use dashu_ratio::RBig;
use foldhash::{HashMap, HashSet};

use super::counters::Counters;
use super::explore::{StateGraph, StateKind};
use super::hidden::CounterSet;
use super::interpreter::{GameEffort, Interruption, Result, spending};
use crate::core::markov::{ActionId, Chances, Edge, Mdp, NodeId, Optimum, components};
use crate::source::Span;
use crate::value::Value;

/// Where the value of a counter ends up: in the outcome, or thrown away.
const COUNTED: NodeId = NodeId::new(0);
const LOST: NodeId = NodeId::new(1);

/// Where the values of counters go. It is a graph with a node for each counter at each node of a game, and the two
/// nodes above. Each edge of the game gives each counter an edge, to the counter of the next state that its value is
/// added into, or to `LOST` if there is none. A counter at the end of the game leads to `COUNTED`.
pub struct CounterFlow {
    mdp: Mdp,
    /// For each node of the game, the node here of its first counter.
    first: Vec<NodeId>,
    /// For each node here, its state, and which of that state's counters it is.
    owners: Vec<(NodeId, usize)>,
    /// For each edge here, the sign of the increase along it.
    signs: Vec<Ordering>,
    /// For each node here, whether its value can end up in the outcome.
    may_count: Vec<bool>,
}

impl CounterFlow {
    /// The flow in a whole game, with every option open.
    pub fn of(graph: &StateGraph) -> CounterFlow {
        CounterFlow::along(graph, &graph.mdp, |state| (state, graph.mdp.action(state, 0)))
    }

    /// The flow in `copy`, which is the game's own graph, or the part of it that one way of playing uses. `original`
    /// takes a node of `copy` to its state, and to the action of the game at which its edges start. They must be in the
    /// game's order from there on, since that is how each edge's counter updates are found.
    pub fn along(graph: &StateGraph, copy: &Mdp, original: impl Fn(NodeId) -> (NodeId, ActionId)) -> CounterFlow {
        let mut mdp = Mdp::default();
        let mut owners = Vec::new();
        for _ in [COUNTED, LOST] {
            mdp.add_action([]);
            mdp.finish_node();
            owners.push(Default::default());
        }
        let mut first = Vec::new();
        for (state, _) in copy.nodes().map(&original) {
            first.push(NodeId::new(owners.len()));
            owners.extend((0..graph.state(state).counters.len()).map(|counter| (state, counter)));
        }
        let mut signs = Vec::new();
        for node in copy.nodes() {
            let (state, action) = original(node);
            for counter in (0..graph.state(state).counters.len()).map(CounterSet::only) {
                if copy.is_terminal(node) {
                    mdp.add_action([Edge { to: COUNTED, chance: Chances::CERTAIN }]);
                    signs.push(Ordering::Equal);
                } else {
                    mdp.add_action(graph.mdp.edge_ids(action).zip(copy.all_edges(node)).map(|(id, edge)| {
                        let heir =
                            graph.updates(id).iter().enumerate().find(|(_, update)| update.from.overlaps(counter));
                        signs.push(heir.map_or(Ordering::Equal, |(_, update)| update.increase.0.cmp(&Value::Int(0))));
                        Edge {
                            to: heir.map_or(LOST, |(index, _)| NodeId::new(first[edge.to].index() + index)),
                            ..*edge
                        }
                    }));
                }
                mdp.finish_node();
            }
        }
        let may_count = mdp.can_reach(|node| node == COUNTED, |_, _| true);
        CounterFlow { mdp, first, owners, signs, may_count }
    }

    fn node_for(&self, node: NodeId, counter: usize) -> NodeId {
        NodeId::new(self.first[node].index() + counter)
    }

    /// Whether a counter at a node of the game can end up in the outcome.
    pub fn may_count(&self, node: NodeId, counter: usize) -> bool {
        self.may_count[self.node_for(node, counter)]
    }

    /// Where the game has a loop that gives it endlessly many outcomes, if it does. That is a cycle on which a counter
    /// only rises, or only falls, and from which it can end up in the outcome. If one rises and another falls they may cancel
    /// out, so then it cannot tell.
    pub fn endless_count(&self, graph: &StateGraph) -> Option<Span> {
        // `None` if the counter never changes on this cycle, and `Some(None)` if it goes both ways.
        let one_way = |nodes: &[NodeId]| {
            let inside: HashSet<_> = nodes.iter().collect();
            let edges = nodes
                .iter()
                .flat_map(|&node| self.mdp.edge_ids(self.mdp.action(node, 0)).zip(self.mdp.all_edges(node)));
            let mut signs = edges
                .filter(|(_, edge)| inside.contains(&edge.to))
                .map(|(id, _)| self.signs[id])
                .filter(|sign| sign.is_ne());
            signs.next().map(|first| Some(first).filter(|_| signs.all(|sign| sign == first)))
        };
        let components = components(self.mdp.nodes(), |node| self.mdp.all_edges(node), |_| true);
        let counted = components.iter().filter(|nodes| self.may_count[nodes[0]]);
        let moving: Vec<_> = counted.filter_map(|nodes| Some((nodes[0], one_way(nodes)?))).collect();
        let &(node, way) = moving.first()?;
        if way.is_none() || moving.iter().any(|&(_, other)| other != way) {
            return None;
        }
        Some(graph.state(self.owners[node].0).at)
    }

    /// For each counter that may be counted but may also be lost, the chance that it is counted.
    fn shares(
        &mut self,
        graph: &StateGraph,
        counters: &mut Counters,
        effort: &GameEffort,
    ) -> Result<HashMap<NodeId, RBig>> {
        let may_be_lost = self.mdp.can_reach(|node| node == LOST, |_, _| true);
        let unsure: Vec<_> = self.mdp.nodes().filter(|&node| self.may_count[node] && may_be_lost[node]).collect();
        let Some(&first) = unsure.first() else { return Ok(HashMap::default()) };
        if graph.observation_ids().len() > 0 {
            // With a total that can be lost, the best play depends on how much is at stake, so that must be in the state.
            let (state, counter) = self.owners[first];
            counters.rule_out(graph.state(state).counters[counter]);
            return Err(Interruption::GuessesChanged);
        }
        self.mdp.chances = graph.mdp.chances.clone();
        // Each node has one action, so the value of a reward of 1 at `COUNTED` is the chance of coming there.
        let rewards: Vec<_> = self.mdp.nodes().map(|node| RBig::from(u8::from(node == COUNTED))).collect();
        let chances =
            Optimum::find(&unsure, &self.mdp, &rewards, &spending(effort)).map_err(|_| Interruption::TooLarge)?;
        Ok(unsure.into_iter().map(|node| (node, chances.value(node).clone())).collect())
    }

    /// The reward of each action of the game. An outcome of `true` is worth 1, and any other that is no number, 0.
    pub fn rewards(mut self, graph: &StateGraph, counters: &mut Counters, effort: &GameEffort) -> Result<Vec<RBig>> {
        let shares = self.shares(graph, counters, effort)?;
        let mdp = &graph.mdp;
        let mut rewards = Vec::new();
        for (node, state) in mdp.nodes().zip(graph.states()) {
            for action in mdp.actions(node) {
                let mut reward = match &state.kind {
                    StateKind::End(outcome) => outcome.as_number().unwrap_or(u8::from(*outcome == Value::True).into()),
                    _ => RBig::ZERO,
                };
                for (id, edge) in mdp.edge_ids(action).zip(mdp.edges(action)) {
                    for (counter, update) in graph.updates(id).iter().enumerate() {
                        if self.may_count(edge.to, counter) && update.increase.0 != Value::Int(0) {
                            effort.spend(8)?;
                            let increase =
                                update.increase.0.as_number().unwrap_or_default() * &mdp.chances[edge.chance];
                            reward += match shares.get(&self.node_for(edge.to, counter)) {
                                Some(share) => increase * share,
                                None => increase,
                            };
                        }
                    }
                }
                rewards.push(reward);
            }
        }
        Ok(rewards)
    }
}
