//! The value of each node of a Markov decision process, and the actions that get it.
//!
//! Strongly connected components are solved from the end of the game backwards, so whatever an edge that leaves one
//! leads to already has its value. A node that is on no cycle just takes its best action. A component with a cycle is
//! solved by *policy iteration* (Howard, 1960): work out the values under some proper policy, switch each node to an
//! action that is better given those values, and repeat until there is none.
//!
//! Exact fractions are slow, so floating point helps in two ways, neither of which can change an answer. *Value
//! iteration* in floating point suggests the first policy, which is usually the last too. And an action is not valued
//! exactly if its estimate is below another's by more than the two can be out.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use dashu_base::BitTest;
use dashu_ratio::RBig;
use foldhash::{HashMap, HashSet};
use smallvec::SmallVec;

use super::components::{components, has_cycle};
use super::equations::{Equation, solve};
use super::mdp::{ActionId, Mdp, NodeId, OutOfSteps, Spend};

/// Some of one node's actions.
pub type Actions = SmallVec<[ActionId; 2]>;

#[derive(Debug, PartialEq)]
pub enum Unsolved {
    OutOfSteps,
    /// Some cycle gains on average each time round, so there is no greatest value.
    Unbounded,
}

impl From<OutOfSteps> for Unsolved {
    fn from(_: OutOfSteps) -> Unsolved {
        Unsolved::OutOfSteps
    }
}

pub struct Optimum<'a> {
    pub(super) mdp: &'a Mdp,
    /// The reward of each action.
    rewards: &'a [RBig],
    /// The nodes at which an opponent acts, who wants the least total. It may stop short of the last nodes.
    is_opponents: &'a [bool],
    values: Vec<RBig>,
    /// For each node that has been solved, the actions that get its value, in order.
    pub best_actions: Vec<Actions>,
    estimated_values: Vec<f64>,
    estimated_chances: Vec<f64>,
}

/// A number in floating point: 0 if it is tiny, and NaN if it is so large that sums of it might overflow. Every
/// comparison with NaN is false, so no action is ever dismissed because of such a number.
pub(super) fn estimate(number: &RBig) -> f64 {
    match number.numerator().bit_len() as i64 - number.denominator().bit_len() as i64 {
        _ if number.is_zero() => 0.0,
        ..-1000 => 0.0,
        1000.. => f64::NAN,
        _ => number.to_f64_fast(),
    }
}

/// The rounding error in an estimated sum is less than this times the sum of the sizes of its terms, for any number of
/// terms that fits in memory.
const RELATIVE_ERROR: f64 = 1e-7;
/// More than any number that [`estimate`] takes for 0.
const TINY: f64 = 1e-290;

impl<'a> Optimum<'a> {
    /// Solves every node that can be reached from the roots. From each, some path must lead to a terminal node.
    pub fn find(roots: &[NodeId], mdp: &'a Mdp, rewards: &'a [RBig], spend: Spend<'_>) -> Result<Self, Unsolved> {
        let mut optimum = Optimum::new(mdp, rewards, &[]);
        optimum.solve(roots, spend, |optimum, nodes| optimum.iterate_policies(nodes, spend))?;
        Ok(optimum)
    }

    pub(super) fn new(mdp: &'a Mdp, rewards: &'a [RBig], is_opponents: &'a [bool]) -> Self {
        let size = mdp.nodes().len();
        Optimum {
            mdp,
            rewards,
            is_opponents,
            values: vec![RBig::ZERO; size],
            best_actions: vec![Actions::new(); size],
            estimated_values: vec![0.0; size],
            estimated_chances: mdp.chances.iter().map(estimate).collect(),
        }
    }

    /// `solve_cycles` sets the values and the best actions of a component that has a cycle.
    pub(super) fn solve<E: From<OutOfSteps>>(
        &mut self,
        roots: &[NodeId],
        spend: Spend<'_>,
        mut solve_cycles: impl FnMut(&mut Self, &[NodeId]) -> Result<(), E>,
    ) -> Result<(), E> {
        let mdp = self.mdp;
        let edges = |node: NodeId| mdp.all_edges(node);
        for nodes in components(roots.iter().copied(), edges, |_| true) {
            if has_cycle(&nodes, edges) {
                solve_cycles(self, &nodes)?;
            } else {
                let (actions, value) = self.best_of(nodes[0], self.plausible_actions(nodes[0]));
                self.best_actions[nodes[0]] = actions;
                self.set_value(nodes[0], value, spend)?;
            }
        }
        Ok(())
    }

    pub fn value(&self, node: NodeId) -> &RBig {
        &self.values[node]
    }

    /// The mean total of rewards from taking an action, and the best actions after it.
    pub fn action_value(&self, action: ActionId) -> RBig {
        self.action_value_without(action, |_| false)
    }

    fn action_value_without(&self, action: ActionId, is_left_out: impl Fn(NodeId) -> bool) -> RBig {
        let edges =
            self.mdp.edges(action).iter().filter(|edge| !is_left_out(edge.to) && !self.values[edge.to].is_zero());
        edges.fold(self.rewards[action].clone(), |sum, edge| {
            sum + &self.mdp.chances[edge.chance] * &self.values[edge.to]
        })
    }

    /// An action's value in floating point, and the most that this can be out.
    pub fn estimate_action(&self, action: ActionId) -> (f64, f64) {
        let edges = self.mdp.edges(action).iter();
        let terms = edges.map(|edge| (self.estimated_chances[edge.chance], self.estimated_values[edge.to]));
        terms.chain([(1.0, estimate(&self.rewards[action]))]).fold((0.0, TINY), |(sum, error), (chance, value)| {
            (sum + chance * value, error + (chance * RELATIVE_ERROR + TINY) * value.abs())
        })
    }

    /// A node's actions, without those that floating point shows to be worse than another. At least one is left.
    pub(super) fn plausible_actions(&self, node: NodeId) -> Actions {
        let actions = self.mdp.actions(node);
        if actions.len() == 1 {
            return actions.collect();
        }
        let sign = if self.minimises(node) { -1.0 } else { 1.0 };
        let estimates = actions.clone().map(|action| self.estimate_action(action));
        let estimates: Vec<_> = estimates.map(|(value, error)| (sign * value, error)).collect();
        let assured = estimates.iter().map(|(value, error)| value - error).fold(f64::NEG_INFINITY, f64::max);
        let is_worse = |(value, error): (f64, f64)| value + error < assured;
        actions.zip(estimates).filter(|&(_, estimate)| !is_worse(estimate)).map(|(action, _)| action).collect()
    }

    fn minimises(&self, node: NodeId) -> bool {
        self.is_opponents.get(node.index()) == Some(&true)
    }

    /// Those of a node's actions that have the best exact value, and that value.
    fn best_of(&self, node: NodeId, actions: Actions) -> (Actions, RBig) {
        let mut best = Actions::new();
        let mut greatest = RBig::ZERO;
        for action in actions {
            let value = self.action_value(action);
            if best.is_empty() || if self.minimises(node) { value < greatest } else { value > greatest } {
                (best, greatest) = (Actions::from_elem(action, 1), value);
            } else if value == greatest {
                best.push(action);
            }
        }
        (best, greatest)
    }

    pub(super) fn set_value(&mut self, node: NodeId, value: RBig, spend: Spend<'_>) -> Result<(), OutOfSteps> {
        // Arithmetic on a long fraction takes time in about the square of its length.
        let words = value.denominator().bit_len() / 64;
        spend((1 + self.mdp.all_edges(node).len()) * (6 + words * (4 + words / 16)))?;
        self.estimated_values[node] = estimate(&value);
        self.values[node] = value;
        Ok(())
    }

    /// Solves a component that has a cycle, for one player.
    fn iterate_policies(&mut self, nodes: &[NodeId], spend: Spend<'_>) -> Result<(), Unsolved> {
        let mdp = self.mdp;
        self.iterate_estimates(nodes, &RBig::ZERO, spend)?;
        let plausible_first = |node| self.plausible_actions(node).into_iter().chain(mdp.actions(node)).collect();
        let mut policy = leaving_policy(mdp, nodes, plausible_first, |_| false);
        // The first policy is proper. After it, a node changes its action only for a strictly better one, so if the policy
        // can no longer leave the component, it has found a cycle that gains.
        while policy.len() == nodes.len() {
            self.evaluate(&policy, nodes, spend)?;
            if !self.improve(&mut policy, nodes.iter().copied()) {
                return Ok(());
            }
            policy = leaving_policy(mdp, nodes, |node| Actions::from_elem(policy[&node], 1), |_| false);
        }
        Err(Unsolved::Unbounded)
    }

    /// Notes the best actions of some nodes, going by the present values, and switches a policy to one of them wherever it
    /// has another. Gives whether it did.
    pub(super) fn improve(
        &mut self,
        policy: &mut HashMap<NodeId, ActionId>,
        nodes: impl Iterator<Item = NodeId>,
    ) -> bool {
        let mut has_improved = false;
        for node in nodes {
            let plausible = self.plausible_actions(node);
            let best = if plausible.len() == 1 { plausible } else { self.best_of(node, plausible).0 };
            if !best.contains(&policy[&node]) {
                policy.insert(node, best[0]);
                has_improved = true;
            }
            self.best_actions[node] = best;
        }
        has_improved
    }

    /// Value iteration: sets each node's estimate to that of its best action, again and again, until they settle.
    pub(super) fn iterate_estimates(
        &mut self,
        nodes: &[NodeId],
        first: &RBig,
        spend: Spend<'_>,
    ) -> Result<(), OutOfSteps> {
        const MOST_SWEEPS: usize = 300;
        if nodes.iter().all(|&node| self.mdp.actions(node).len() == 1) {
            return Ok(());
        }
        nodes.iter().for_each(|&node| self.estimated_values[node] = estimate(first));
        for _ in 0..MOST_SWEEPS {
            let mut has_moved = false;
            for &node in nodes {
                spend(1 + self.mdp.all_edges(node).len() / 4)?;
                let best = if self.minimises(node) { f64::min } else { f64::max };
                let value = self.mdp.actions(node).map(|action| self.estimate_action(action).0).fold(f64::NAN, best);
                let before = std::mem::replace(&mut self.estimated_values[node], value);
                has_moved |= (value - before).abs() > value.abs() * 1e-9;
            }
            if !has_moved {
                break;
            }
        }
        Ok(())
    }

    /// Sets the exact values of some nodes under a policy. With one action each they have fewer edges, so they may fall
    /// into smaller components, and then each set of equations is smaller.
    pub(super) fn evaluate(
        &mut self,
        policy: &HashMap<NodeId, ActionId>,
        nodes: &[NodeId],
        spend: Spend<'_>,
    ) -> Result<(), OutOfSteps> {
        let mdp = self.mdp;
        let edges = |node: NodeId| mdp.edges(policy[&node]);
        for part in components(nodes.iter().copied(), edges, |node| policy.contains_key(&node)) {
            let values = if has_cycle(&part, edges) {
                let unknowns: HashMap<NodeId, usize> = part.iter().copied().zip(0..).collect();
                let equation = |&node: &NodeId| {
                    let terms = edges(node)
                        .iter()
                        .filter_map(|edge| Some((*unknowns.get(&edge.to)?, &mdp.chances[edge.chance])));
                    let constant = self.action_value_without(policy[&node], |to| unknowns.contains_key(&to));
                    Equation { terms: terms.collect(), constant }
                };
                solve(&part.iter().map(equation).collect::<Vec<_>>(), spend)?
            } else {
                vec![self.action_value(policy[&part[0]])]
            };
            part.into_iter().zip(values).try_for_each(|(node, value)| self.set_value(node, value, spend))?;
        }
        Ok(())
    }
}

/// A policy that is sure to leave a component, made of each node's candidates, with early ones preferred. It leaves out the
/// nodes at which the candidates allow no such policy. At a node that `is_hostile`, any of them might be taken instead.
///
/// It works back from the edges that leave. An action is *ready* if it has such an edge, or an edge to a node that has
/// already been given its action. Only ready actions are taken, so every node has a path out. A hostile node must wait
/// until all its candidates are ready. The nodes that are found in this way are known as an *attractor*.
pub(super) fn leaving_policy(
    mdp: &Mdp,
    nodes: &[NodeId],
    candidates: impl Fn(NodeId) -> Actions,
    is_hostile: impl Fn(NodeId) -> bool,
) -> HashMap<NodeId, ActionId> {
    let inside: HashSet<NodeId> = nodes.iter().copied().collect();
    let candidates: Vec<Actions> = nodes.iter().map(|&node| candidates(node)).collect();
    // A candidate is named by its position in its node's list, and then by the position of that node.
    let mut ready = Vec::new();
    let mut waiting_for: HashMap<NodeId, Vec<_>> = HashMap::default();
    for (position, actions) in candidates.iter().enumerate() {
        for (rank, &action) in actions.iter().enumerate() {
            let edges = mdp.edges(action);
            if edges.iter().any(|edge| !inside.contains(&edge.to)) {
                ready.push((rank, position));
            } else {
                edges.iter().for_each(|edge| waiting_for.entry(edge.to).or_default().push((rank, position)));
            }
        }
    }
    let mut policy = HashMap::default();
    let mut unready = candidates.clone();
    // The ready actions of a hostile node are no choice of the player's, so they go before those that are.
    let queued = |(rank, position): (usize, usize)| Reverse((rank > 0 && !is_hostile(nodes[position]), rank, position));
    let mut ready: BinaryHeap<_> = ready.into_iter().map(queued).collect();
    while let Some(Reverse((_, rank, position))) = ready.pop() {
        let (node, action) = (nodes[position], candidates[position][rank]);
        unready[position].retain(|other| *other != action);
        if unready[position].is_empty() || !is_hostile(node) {
            policy.entry(node).or_insert(action);
            ready.extend(waiting_for.remove(&node).into_iter().flatten().map(queued));
        }
    }
    policy
}
