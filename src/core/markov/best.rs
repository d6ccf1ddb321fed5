//! The greatest mean total of rewards from each node, and actions that get it and are sure to end the game.
//!
//! Components are taken from the last. Within a cycle, a policy is valued and improved until nothing is better. Floating
//! point only suggests the first policy, and spares exact sums for actions that are plainly worse.

use dashu_base::BitTest;
use dashu_ratio::RBig;
use foldhash::{HashMap, HashSet};

use super::components::components;
use super::equations::{Equation, solve};
use super::process::{Action, Node, Process, Spend};

#[derive(Debug, PartialEq)]
pub enum Unsolved {
    Stopped,
    /// From this node, going round gains more and more.
    Unbounded(Node),
}

pub struct Best<'a> {
    process: &'a Process,
    rewards: &'a [RBig],
    values: Vec<RBig>,
    policy: Vec<Action>,
    rough_values: Vec<f64>,
    rough_chances: Vec<f64>,
}

fn roughly(number: &RBig) -> f64 {
    number.to_f64_fast()
}

impl<'a> Best<'a> {
    /// Solves all that can be reached from some nodes. Each action has a reward, and each node must have a way to an end.
    pub fn from(
        roots: &[Node],
        process: &'a Process,
        rewards: &'a [RBig],
        spend: Spend<'_>,
    ) -> Result<Best<'a>, Unsolved> {
        let mut best = Best {
            process,
            rewards,
            values: vec![RBig::ZERO; process.nodes().len()],
            policy: process.nodes().map(|node| process.actions(node).start).collect(),
            rough_values: vec![0.0; process.nodes().len()],
            rough_chances: process.chances.iter().map(roughly).collect(),
        };
        for nodes in components(roots.iter().copied(), |node| process.all_edges(node), |_| true) {
            match nodes[..] {
                [node] if process.all_edges(node).iter().all(|edge| edge.to() != node) => {
                    let (action, value) = best.best_actions(node).swap_remove(0);
                    best.policy[node] = action;
                    best.set(node, value, spend).ok_or(Unsolved::Stopped)?;
                }
                _ => best.solve_cycle(&nodes, spend)?,
            }
        }
        Ok(best)
    }

    pub fn value(&self, node: Node) -> &RBig {
        &self.values[node]
    }

    /// The earliest of the best actions that still ends the game.
    pub fn action(&self, node: Node) -> Action {
        self.policy[node]
    }

    /// The mean total after an action, with the best ones after it.
    pub fn worth(&self, action: Action) -> RBig {
        self.worth_without(action, |_| false)
    }

    fn worth_without(&self, action: Action, is_left_out: impl Fn(Node) -> bool) -> RBig {
        let edges = self
            .process
            .edges(action)
            .iter()
            .filter(|edge| !is_left_out(edge.to()) && !self.values[edge.to()].is_zero());
        edges.fold(self.rewards[action].clone(), |sum, edge| {
            sum + &self.process.chances[edge.chance] * &self.values[edge.to()]
        })
    }

    /// An action's worth in floating point, and a bound on how far that is out.
    fn rough_worth(&self, action: Action) -> (f64, f64) {
        let terms = self
            .process
            .edges(action)
            .iter()
            .map(|edge| (self.rough_chances[edge.chance as usize], self.rough_values[edge.to()]));
        let terms = terms.chain([(1.0, roughly(&self.rewards[action]))]);
        // A chance too small for floating point may have become zero.
        terms.fold((0.0, 1e-290), |(sum, error), (chance, value)| {
            (sum + chance * value, error + (chance * 1e-7 + 1e-290) * value.abs())
        })
    }

    /// The actions that may be the best. Where floating point has overflowed, every comparison fails, and all stay.
    fn likely_actions(&self, node: Node) -> Vec<Action> {
        let actions = self.process.actions(node);
        if actions.len() == 1 {
            return vec![actions.start];
        }
        let worths: Vec<_> = actions.clone().map(|action| self.rough_worth(action)).collect();
        let sure = worths.iter().map(|(worth, error)| worth - error).fold(f64::MIN, f64::max);
        let is_worse = |(worth, error): (f64, f64)| worth + error < sure;
        actions.zip(worths).filter(|&(_, worth)| !is_worse(worth)).map(|(action, _)| action).collect()
    }

    /// The actions that are worth the most, in order, each with that worth.
    pub fn best_actions(&self, node: Node) -> Vec<(Action, RBig)> {
        let mut best: Vec<(Action, RBig)> = Vec::new();
        for action in self.likely_actions(node) {
            let worth = self.worth(action);
            best.retain(|(_, most)| *most >= worth);
            if best.first().is_none_or(|(_, most)| *most == worth) {
                best.push((action, worth));
            }
        }
        best
    }

    fn set(&mut self, node: Node, value: RBig, spend: Spend<'_>) -> Option<()> {
        let words = value.denominator().bit_len() / 64;
        spend((1 + self.process.all_edges(node).len()) * (6 + words * (4 + words / 16)))?;
        self.rough_values[node] = roughly(&value);
        self.values[node] = value;
        Some(())
    }

    fn solve_cycle(&mut self, nodes: &[Node], spend: Spend<'_>) -> Result<(), Unsolved> {
        let process = self.process;
        let inside: HashSet<Node> = nodes.iter().copied().collect();
        if nodes.iter().all(|&node| process.actions(node).len() == 1) {
            return self.value_policy(nodes, &inside, spend).ok_or(Unsolved::Stopped);
        }
        self.iterate_roughly(nodes, spend).ok_or(Unsolved::Stopped)?;
        let mut allowed: Vec<Vec<Action>> = nodes
            .iter()
            .map(|&node| self.likely_actions(node).into_iter().chain(process.actions(node)).collect())
            .collect();
        let mut is_settled = false;
        loop {
            self.pick_ways_out(nodes, &inside, &allowed)?;
            if is_settled {
                return Ok(());
            }
            self.value_policy(nodes, &inside, spend).ok_or(Unsolved::Stopped)?;
            let best_at = |&node: &Node| match self.likely_actions(node) {
                only if only.len() == 1 => only,
                _ => self.best_actions(node).into_iter().map(|(action, _)| action).collect(),
            };
            allowed = nodes.iter().map(best_at).collect();
            is_settled = nodes.iter().zip(&allowed).all(|(&node, best)| best.contains(&self.policy[node]));
            // Only a change for the better may be made, since then a policy that never gets out has a gain in its cycle.
            for (&node, best) in nodes.iter().zip(&mut allowed).filter(|_| !is_settled) {
                *best = vec![if best.contains(&self.policy[node]) { self.policy[node] } else { best[0] }];
            }
        }
    }

    fn iterate_roughly(&mut self, nodes: &[Node], spend: Spend<'_>) -> Option<()> {
        const MOST_SWEEPS: usize = 300;
        for _ in 0..MOST_SWEEPS {
            let mut is_steady = true;
            for &node in nodes.iter().rev() {
                spend(1 + self.process.all_edges(node).len() / 4)?;
                let value =
                    self.process.actions(node).map(|action| self.rough_worth(action).0).fold(f64::MIN, f64::max);
                is_steady &=
                    (value - std::mem::replace(&mut self.rough_values[node], value)).abs() <= value.abs() * 1e-9;
            }
            if is_steady {
                break;
            }
        }
        Some(())
    }

    /// Gives each node the first of its allowed actions, unless that could never leave the cycle, and a later one can.
    fn pick_ways_out(
        &mut self,
        nodes: &[Node],
        inside: &HashSet<Node>,
        allowed: &[Vec<Action>],
    ) -> Result<(), Unsolved> {
        // For each node, the actions that lead to it, as the rank of the action and the index of its own node.
        let mut leading_to: HashMap<Node, Vec<(usize, usize)>> = HashMap::default();
        let mut ways_out = std::collections::BinaryHeap::new();
        for (index, actions) in allowed.iter().enumerate() {
            for (rank, &action) in actions.iter().enumerate() {
                let edges = self.process.edges(action);
                if edges.is_empty() || edges.iter().any(|edge| !inside.contains(&edge.to())) {
                    ways_out.push(std::cmp::Reverse((rank, index)));
                } else {
                    edges.iter().for_each(|edge| leading_to.entry(edge.to()).or_default().push((rank, index)));
                }
            }
        }
        let mut gets_out = vec![false; nodes.len()];
        while let Some(std::cmp::Reverse((rank, index))) = ways_out.pop() {
            if !std::mem::replace(&mut gets_out[index], true) {
                self.policy[nodes[index]] = allowed[index][rank];
                ways_out.extend(leading_to.remove(&nodes[index]).into_iter().flatten().map(std::cmp::Reverse));
            }
        }
        gets_out.iter().position(|gets_out| !gets_out).map_or(Ok(()), |index| Err(Unsolved::Unbounded(nodes[index])))
    }

    /// Works out the values of some nodes under their present actions.
    fn value_policy(&mut self, nodes: &[Node], inside: &HashSet<Node>, spend: Spend<'_>) -> Option<()> {
        let process = self.process;
        for part in
            components(nodes.iter().copied(), |node| process.edges(self.policy[node]), |node| inside.contains(&node))
        {
            let indexes: HashMap<Node, usize> = part.iter().copied().zip(0..).collect();
            let equation = |&node: &Node| {
                let edges = process.edges(self.policy[node]).iter();
                let terms = edges.filter_map(|edge| Some((*indexes.get(&edge.to())?, &process.chances[edge.chance])));
                Equation {
                    terms: terms.collect(),
                    constant: self.worth_without(self.policy[node], |to| indexes.contains_key(&to)),
                }
            };
            let mut equations: Vec<_> = part.iter().map(equation).collect();
            let values = if equations[0].terms.is_empty() {
                vec![equations.remove(0).constant]
            } else {
                solve(&equations, spend)?
            };
            part.into_iter().zip(values).try_for_each(|(node, value)| self.set(node, value, spend))?;
        }
        Some(())
    }
}
