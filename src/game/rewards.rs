//! Turns the increases of counters into rewards, whose mean total is the mean outcome.
//!
//! An increase is worth itself times the chance that its counter ends up in the outcome. That is 1 for a count of turns,
//! and less for a streak that may be broken, or where a `given` may yet drop the case.

use std::cmp::Ordering;

use dashu_ratio::RBig;
use foldhash::HashMap;

use super::counters::Counters;
use super::explore::{Game, Kind};
use super::stop::{Effort, Result, Stop};
use crate::core::markov::{Best, Edge, Node, Process, components};
use crate::source::Span;

const COUNTED: Node = 0;
const LOST: Node = 1;

/// A process with a node for each counter of each state, whose edges follow where its value goes.
pub struct Fates {
    process: Process,
    /// The node of each state's first counter.
    first: Vec<Node>,
    /// For each edge, the sign of the increase along it.
    signs: Vec<Ordering>,
    may_count: Vec<bool>,
}

impl Fates {
    pub fn of(game: &Game) -> Fates {
        let first = game
            .states()
            .scan(2, |next, state| Some(std::mem::replace(next, *next + state.origins.len())))
            .collect::<Vec<_>>();
        let mut process = Process::default();
        let mut signs = Vec::new();
        for _ in [COUNTED, LOST] {
            process.add_action([]);
            process.finish_node();
        }
        for (node, state) in game.states().enumerate() {
            for counter in 0..state.origins.len() {
                let numbers = game.process.edge_numbers(game.process.actions(node).start).start..;
                let fate = |(number, edge): (usize, &Edge)| {
                    let carried =
                        game.carried(number).iter().enumerate().find(|(_, carried)| carried.from >> counter & 1 == 1);
                    signs.push(carried.map_or(Ordering::Equal, |(_, carried)| carried.increase.0.cmp(&0i64.into())));
                    Edge::new(carried.map_or(LOST, |(index, _)| first[edge.to()] + index), edge.chance)
                };
                match state.kind {
                    Kind::End(_) => {
                        process.add_action([Edge::new(COUNTED, 0)]);
                        signs.push(Ordering::Equal);
                    }
                    _ => process.add_action(numbers.zip(game.process.all_edges(node)).map(fate)),
                }
                process.finish_node();
            }
        }
        let may_count = process.reaching(|node| node == COUNTED, |_, _| true);
        Fates { process, first, signs, may_count }
    }

    /// A loop in which a counter that may be the outcome only ever moves one way, if there is one.
    pub fn endless_count(&self, game: &Game) -> Option<Span> {
        let cycles = components(self.process.nodes(), |node| self.process.all_edges(node), |_| true);
        let grows = |nodes: &[Node]| {
            let mut nodes = nodes.to_vec();
            nodes.sort_unstable();
            let edges = nodes.iter().flat_map(|&node| self.process.edge_numbers(node).zip(self.process.edges(node)));
            let mut signs = edges
                .filter(|(_, edge)| nodes.binary_search(&edge.to()).is_ok())
                .map(|(number, _)| self.signs[number])
                .filter(|sign| sign.is_ne());
            signs.next().is_some_and(|first| signs.all(|sign| sign == first))
        };
        let node = cycles.iter().find(|nodes| self.may_count[nodes[0]] && grows(nodes))?[0];
        Some(game.state(self.first.partition_point(|&first| first <= node) - 1).at)
    }

    /// The reward of each action of a game, which for one that ends it is the outcome, as far as that is a number.
    pub fn rewards(mut self, game: &Game, counters: &mut Counters, effort: &Effort) -> Result<Vec<RBig>> {
        let may_be_lost = self.process.reaching(|node| node == LOST, |_, _| true);
        let unsure: Vec<_> = self.process.nodes().filter(|&node| self.may_count[node] && may_be_lost[node]).collect();
        if let Some(&node) = unsure.first().filter(|_| !game.observations.is_empty()) {
            // The best play might then depend on the count so far.
            let state = self.first.partition_point(|&first| first <= node) - 1;
            counters.rule_out(game.state(state).origins[node - self.first[state]]);
            return Err(Stop::CountersChanged);
        }
        let mut shares = HashMap::default();
        if !unsure.is_empty() {
            self.process.chances = game.process.chances.clone();
            let is_counted: Vec<_> = self.process.nodes().map(|node| RBig::from(u8::from(node == COUNTED))).collect();
            let best = Best::from(&unsure, &self.process, &is_counted, &|steps| effort.spend(steps).ok())
                .map_err(|_| Stop::TooLarge)?;
            shares.extend(unsure.iter().map(|&node| (node, best.value(node).clone())));
        }

        let mut rewards = Vec::with_capacity(game.process.action_count());
        for (node, state) in game.states().enumerate() {
            for action in game.process.actions(node) {
                let mut reward = match &state.kind {
                    Kind::End(outcome) => {
                        outcome.as_number().unwrap_or(u8::from(outcome.as_truth() == Some(true)).into())
                    }
                    _ => RBig::ZERO,
                };
                for (number, edge) in game.process.edge_numbers(action).zip(game.process.edges(action)) {
                    let counted =
                        (self.first[edge.to()]..).zip(game.carried(number)).filter(|&(node, _)| self.may_count[node]);
                    for (node, carried) in counted.filter(|(_, carried)| carried.increase.0 != 0i64.into()) {
                        effort.spend(8)?;
                        let increase =
                            carried.increase.0.as_number().unwrap_or_default() * &game.process.chances[edge.chance];
                        reward += shares.get(&node).map_or(increase.clone(), |share| increase * share);
                    }
                }
                rewards.push(reward);
            }
        }
        Ok(rewards)
    }
}
