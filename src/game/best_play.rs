//! A game with decisions, once it is solved: what each node is worth, and which option the player takes there.

use std::cmp::Ordering;

use dashu_ratio::RBig;
use foldhash::{HashMap, HashSet};

use super::beliefs::Beliefs;
use super::explore::{ObservationId, SightId, StateGraph, StateKind};
use super::interpreter::{GameEffort, Interruption, Result, spending};
use super::messages;
use crate::chance::{Move, PlayerPolicy, Policy, Site, Worths};
use crate::core::markov::{ActionId, NodeId, Opponent, Optimum, TieBreaker, Unsolved, components};
use crate::ops::rule::Asking;
use crate::value::Value;

pub struct BestPlay<'a> {
    pub graph: &'a StateGraph,
    pub beliefs: &'a Beliefs,
    /// It is always a maximum. For a player who wants the least outcome, the rewards were negated first.
    pub optimum: Optimum<'a>,
    pub direction: Ordering,
    /// The action that is taken at each node, with the ties broken.
    pub actions: Vec<ActionId>,
    /// The nodes whose values would depend on what endless play is worth. The start is not one of them.
    pub unsettled: HashSet<NodeId>,
}

/// How the player keeps track of the game. It maps their last belief and a new sight to the node that they are
/// now at. The last belief is `None` at the first decision, and where the observation alone tells the state.
pub type Tracking = HashMap<(Option<NodeId>, SightId), NodeId>;

impl<'a> BestPlay<'a> {
    /// Finds the play that gets the most reward. An opponent plays for the least.
    pub fn find(
        graph: &'a StateGraph,
        beliefs: &'a Beliefs,
        rewards: &'a [RBig],
        opponent: Option<&'a Opponent>,
        first_decision: Site,
        effort: &GameEffort,
    ) -> Result<BestPlay<'a>> {
        let (start, spend) = (beliefs.start(), &spending(effort));
        let (optimum, actions, unsettled) = if let Some(opponent) = opponent {
            let standoff = opponent.solve(start, &graph.mdp, rewards, spend)?;
            (standoff.optimum, standoff.policy, standoff.unsettled)
        } else {
            let optimum = Optimum::find(&[start], &graph.mdp, rewards, spend).map_err(|why| match why {
                Unsolved::Unbounded => Interruption::Refused(messages::unbounded_gain(first_decision)),
                Unsolved::OutOfSteps => Interruption::TooLarge,
            })?;
            let actions = TieBreaker::new(&graph.mdp, optimum.best_actions.clone()).into_policy(start, spend)?;
            (optimum, actions, HashSet::default())
        };
        let play = BestPlay { graph, beliefs, optimum, direction: Ordering::Greater, actions, unsettled };
        play.check_is_settled(start).map(|()| play)
    }

    /// Refuses to give the value of a node from which a player might do best to stall.
    pub fn check_is_settled(&self, node: NodeId) -> Result<()> {
        if !self.unsettled.contains(&node) {
            return Ok(());
        }
        // The state to show is one that the game can keep coming back to, and not one on the way there.
        let trap = components([node], |node| self.graph.mdp.all_edges(node), |node| self.unsettled.contains(&node));
        let shown = trap[0].iter().find_map(|&node| self.observation(node)).map(|id| self.graph.observation(id));
        Err(Interruption::Refused(messages::stalls(self.graph.state(self.some_state(trap[0][0])).at, shown)))
    }

    /// The state at a node, or any one of a belief's. They all have the same observation.
    pub fn some_state(&self, node: NodeId) -> NodeId {
        self.beliefs.information_set(node).next().unwrap_or(node)
    }

    /// What the player is shown at a node, if it is a decision.
    pub fn observation(&self, node: NodeId) -> Option<ObservationId> {
        self.graph.state(self.some_state(node)).observation()
    }

    /// What is seen at a node: by whoever decides there, or else by the player who holds the beliefs.
    pub fn sight(&self, node: NodeId) -> Option<SightId> {
        let told = || self.graph.sight_at(self.some_state(node), self.graph.first_player());
        self.observation(node).map(SightId::Asked).or_else(told)
    }

    /// The position of the option that the player takes.
    pub fn option_taken(&self, node: NodeId) -> usize {
        self.graph.mdp.option(node, self.actions[node])
    }

    /// The option that an action of a decision stands for.
    pub fn option_value(&self, node: NodeId, action: ActionId) -> Value {
        let options = self.observation(node).and_then(|id| self.graph.options(id).as_list());
        options.map(|options| options.at(self.graph.mdp.option(node, action))).into()
    }

    /// The mean outcome after an action.
    pub fn mean_after(&self, action: ActionId) -> RBig {
        let value = self.optimum.action_value(action);
        if self.direction == Ordering::Less { -value } else { value }
    }

    /// The nodes that the game can come to when it is played this way.
    pub fn nodes_played(&self) -> Vec<NodeId> {
        self.graph.mdp.reachable(self.beliefs.start(), |node| [self.actions[node]])
    }

    pub fn as_belief(&self, node: NodeId) -> Option<NodeId> {
        (node > self.beliefs.start()).then_some(node)
    }

    pub fn tracking(&self) -> Tracking {
        let mut tracking = Tracking::default();
        let mut add = |from: Option<NodeId>, to: NodeId| tracking.extend(self.sight(to).map(|seen| ((from, seen), to)));
        for node in self.nodes_played() {
            if node < self.beliefs.start() {
                self.observation(node).inspect(|_| add(None, node));
            } else {
                let next_beliefs =
                    self.graph.mdp.edges(self.actions[node]).iter().filter_map(|edge| self.as_belief(edge.to));
                next_beliefs.for_each(|to| add(self.as_belief(node), to));
            }
        }
        tracking
    }

    /// The option that the player takes, and what each is worth. With several players, that is to the first of them.
    pub fn move_at(&self, node: NodeId) -> Move {
        if !self.unsettled.is_empty() {
            return Move::Take(self.option_taken(node));
        }
        let sign = if self.direction == Ordering::Less { -1.0 } else { 1.0 };
        let means = self.graph.mdp.actions(node).map(|action| sign * self.optimum.estimate_action(action).0).collect();
        let has_counters = |state: NodeId| !self.graph.state(state).counters.is_empty();
        let is_relative = self.beliefs.information_set(node).chain([self.some_state(node)]).any(has_counters);
        let kind = &self.graph.state(self.some_state(node)).kind;
        let is_alone = matches!(kind, StateKind::Decision { asking: Asking::Alone(_), .. });
        let to = (!is_alone).then(|| self.graph.first_player().clone());
        Move::Best(self.option_taken(node), Worths { means, to, is_relative })
    }

    /// This play in the form that a random performance can follow.
    pub fn policy(&self) -> Policy {
        let mut players: Vec<PlayerPolicy> = Vec::new();
        for ((from, sight), to) in self.tracking() {
            let (player, chosen) = match sight {
                SightId::Asked(id) => (self.graph.player(id), self.move_at(to)),
                SightId::Told(_) => (self.graph.first_player(), Move::Note),
            };
            let index = players.iter().position(|known| known.player == *player).unwrap_or_else(|| {
                players.push(PlayerPolicy { player: player.clone(), moves: HashMap::default() });
                players.len() - 1
            });
            players[index].moves.insert((from.map(NodeId::index), self.graph.sight(sight)), (to.index(), chosen));
        }
        Policy { players }
    }
}
