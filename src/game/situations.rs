//! What a player knows. Decisions that look the same, after all that was seen and done before, are one *situation*: a set
//! of states with their chances. Each is added to the process as a node, whose options lead to the next situations.

use std::collections::BTreeMap;

use dashu_ratio::RBig;
use foldhash::fast::RandomState;
use indexmap::IndexMap;

use super::explore::Game;
use super::stop::{Effort, Result, Stop};
use crate::core::markov::{Edge, Node};

type Weighted = Vec<(Node, RBig)>;

pub struct Situations {
    /// For each state, whether every decision that it can lead to looks unlike all others. Such a state is its own
    /// situation, so a game with nothing hidden has no more.
    is_clear: Vec<bool>,
    /// The first is the start, which is no decision. Each other has the situation and the option that first led to it.
    found: IndexMap<Weighted, Option<(Node, usize)>, RandomState>,
}

impl Situations {
    pub fn add_to(game: &mut Game, rewards: &mut Vec<RBig>, effort: &Effort) -> Result<Situations> {
        let mut looking_so = vec![0usize; game.observations.len()];
        game.states().filter_map(|state| state.observation()).for_each(|observation| looking_so[observation] += 1);
        let has_a_twin =
            |node: Node| game.state(node).observation().is_some_and(|observation| looking_so[observation] > 1);
        let is_clear = game.process.reaching(has_a_twin, |_, _| true).into_iter().map(|reaches| !reaches).collect();
        let mut situations = Situations { is_clear, found: IndexMap::from_iter([(vec![(0, RBig::ONE)], None)]) };
        let mut index = 0;
        while let Some(states) = situations.found.get_index(index).map(|(states, _)| states.clone()) {
            let node = situations.start() + index;
            for option in 0..game.process.actions(states[0].0).len() {
                let (next, reward) = situations.after(game, rewards, &states, option, effort)?;
                let edges: Vec<_> = next
                    .into_iter()
                    .map(|(states, chance)| {
                        let to = situations.node_of(states, (node, option), effort)?;
                        Ok(Edge::new(to, game.process.chances.id(chance)))
                    })
                    .collect::<Result<_>>()?;
                effort.hold(96 * edges.len() as u64)?;
                game.process.add_action(edges);
                rewards.push(reward);
            }
            game.process.finish_node();
            index += 1;
        }
        Ok(situations)
    }

    /// The node at which the game starts.
    pub fn start(&self) -> Node {
        self.is_clear.len()
    }

    /// The states that the player may be in.
    pub fn states(&self, node: Node) -> Vec<Node> {
        let situation = node.checked_sub(self.start()).and_then(|index| self.found.get_index(index));
        situation.map_or_else(|| vec![node], |(states, _)| states.iter().map(|&(state, _)| state).collect())
    }

    /// The situations before one that is no state, from the first decision on, each with the option that was taken.
    pub fn history(&self, node: Node) -> Vec<(Node, usize)> {
        let before = |node: Node| self.found[node - self.start()];
        let mut history: Vec<_> = std::iter::successors(before(node), |&(node, _)| before(node)).collect();
        history.pop();
        history.reverse();
        history
    }

    fn node_of(&mut self, states: Weighted, from: (Node, usize), effort: &Effort) -> Result<Node> {
        if self.is_clear[states[0].0] {
            return Ok(states[0].0);
        }
        let start = self.start();
        let entry = self.found.entry(states);
        let node = start + entry.index();
        if let indexmap::map::Entry::Vacant(new) = entry {
            effort.hold(128 + 64 * new.key().len() as u64)?;
            new.insert(Some(from));
        }
        Ok(node)
    }

    /// The situations that an option leads to, each with its chance, and the mean reward on the way.
    fn after(
        &self,
        game: &Game,
        rewards: &[RBig],
        states: &Weighted,
        option: usize,
        effort: &Effort,
    ) -> Result<(Vec<(Weighted, RBig)>, RBig)> {
        let process = &game.process;
        let mut reward = RBig::ZERO;
        let mut starts = Vec::new();
        for (state, chance) in states {
            let action = process.actions(*state).start + option;
            effort.spend(8 * process.edges(action).len())?;
            reward += chance * &rewards[action];
            starts.extend(process.edges(action).iter().map(|edge| (edge.to(), chance * &process.chances[edge.chance])));
        }
        let stops = |node: Node| self.is_clear[node] || game.state(node).observation().is_some();
        let edges = |node: Node| if stops(node) { &[][..] } else { process.all_edges(node) };
        let mut next = Vec::new();
        let mut alike: BTreeMap<usize, Weighted> = BTreeMap::new();
        for (node, visits) in process.visits(starts, edges, &|steps| effort.spend(steps).ok()).ok_or(Stop::TooLarge)? {
            match game.state(node).observation() {
                _ if self.is_clear[node] => next.push((vec![(node, RBig::ONE)], visits)),
                Some(observation) => alike.entry(observation).or_default().push((node, visits)),
                None => reward += visits * &rewards[process.actions(node).start],
            }
        }
        for mut states in alike.into_values() {
            let total = states.iter().fold(RBig::ZERO, |total, (_, chance)| total + chance);
            states.iter_mut().for_each(|(_, chance)| *chance /= &total);
            states.sort_by_key(|&(state, _)| state);
            next.push((states, total));
        }
        Ok((next, reward))
    }
}
