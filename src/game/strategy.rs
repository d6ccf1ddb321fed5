//! The best play, as a performance follows it and as a person reads it.

use std::collections::BTreeMap;

use dashu_ratio::RBig;

use super::explore::{Game, Kind};
use super::messages;
use super::situations::Situations;
use super::stop::{Effort, Result, Stop};
use crate::chance::Policy;
use crate::core::markov::{Action, Best, Node, components};
use crate::value::{Map, Value};

pub struct Play<'a> {
    pub game: &'a Game,
    pub situations: &'a Situations,
    pub best: Best<'a>,
    /// 1, or −1 if the outcome is to be least, when all the rewards have been negated.
    pub sign: RBig,
}

impl Play<'_> {
    pub fn observation(&self, node: Node) -> Option<usize> {
        self.game.state(self.situations.states(node)[0]).observation()
    }

    fn option(&self, node: Node, action: Action) -> usize {
        action - self.game.process.actions(node).start
    }

    /// The nodes that some actions lead to from the start.
    pub fn reached(&self, actions: impl Fn(Node) -> Vec<Action>) -> Vec<Node> {
        let mut is_reached = vec![false; self.game.process.nodes().len()];
        let mut reached = vec![self.situations.start()];
        let mut next = 0;
        while let Some(&node) = reached.get(next) {
            let edges = actions(node).into_iter().flat_map(|action| self.game.process.edges(action));
            reached.extend(edges.map(|edge| edge.to()).filter(|&to| !std::mem::replace(&mut is_reached[to], true)));
            next += 1;
        }
        reached
    }

    pub fn policy(&self) -> Policy {
        let start = self.situations.start();
        let mut policy = Policy::default();
        let mut add = |from: Option<Node>, to: Node| {
            if let Some(observation) = self.observation(to) {
                let best = self.option(to, self.best.action(to));
                policy.moves.insert((from, self.game.observations[observation].clone()), (to, best));
            }
        };
        for node in self.reached(|node| vec![self.best.action(node)]) {
            if node < start {
                add(None, node);
                continue;
            }
            let next = self.game.process.edges(self.best.action(node)).iter().map(|edge| edge.to());
            next.filter(|&to| to > start).for_each(|to| add(Some(node).filter(|&node| node > start), to));
        }
        policy
    }

    fn best_actions(&self, node: Node) -> Vec<Action> {
        match self.game.process.actions(node) {
            only if only.len() == 1 => vec![only.start],
            _ => self.best.best_actions(node).into_iter().map(|(action, _)| action).collect(),
        }
    }

    fn option_taken(&self, node: Node, action: Action) -> Value {
        let options =
            self.observation(node).and_then(|observation| self.game.observations[observation].options.as_list());
        options.map(|options| options.at(self.option(node, action))).into()
    }

    /// The map from each thing seen to its best option, and a note if some have several.
    pub fn table(&self) -> (Value, Option<String>) {
        let process = &self.game.process;
        // What can be seen with the best play is settled by that alone, and the rest by any play.
        let mut seen_at: BTreeMap<&Value, Vec<Node>> = BTreeMap::new();
        for reached in
            [self.reached(|node| self.best_actions(node)), self.reached(|node| process.actions(node).collect())]
        {
            let mut found: BTreeMap<&Value, Vec<Node>> = BTreeMap::new();
            for (node, observation) in reached.into_iter().filter_map(|node| Some((node, self.observation(node)?))) {
                found.entry(&self.game.observations[observation].seen).or_default().push(node);
            }
            found.append(&mut seen_at);
            seen_at = found;
        }

        let mut actions: Vec<Action> = process.nodes().map(|node| self.best.action(node)).collect();
        for nodes in seen_at.values().filter(|nodes| nodes.len() > 1) {
            let best: Vec<_> = nodes.iter().map(|&node| (node, self.best_actions(node))).collect();
            let everywhere = |option: Value| {
                let taking = |(node, best): &(Node, Vec<Action>)| {
                    best.iter().copied().find(|&it| self.option_taken(*node, it) == option)
                };
                best.iter().map(taking).collect::<Option<Vec<_>>>()
            };
            let mut options = best[0].1.iter().map(|&action| self.option_taken(nodes[0], action));
            options
                .find_map(everywhere)
                .into_iter()
                .flatten()
                .zip(nodes)
                .for_each(|(action, &node)| actions[node] = action);
        }
        // Options that tie may go round for ever when they are put together.
        let ends = process.reaching(|node| process.all_edges(node).is_empty(), |node, action| actions[node] == action);
        if seen_at.values().flatten().any(|&node| !ends[node]) {
            actions = process.nodes().map(|node| self.best.action(node)).collect();
        }

        let mut several = Vec::new();
        let entry = |(seen, mut nodes): (&Value, Vec<Node>)| {
            nodes.sort_by_key(|&node| self.option(node, actions[node]));
            let mut options = Vec::new();
            for option in nodes.into_iter().map(|node| self.option_taken(node, actions[node])) {
                options.extend((!options.contains(&option)).then_some(option));
            }
            several.extend((options.len() > 1).then(|| seen.clone()));
            (seen.clone(), if options.len() > 1 { options.into() } else { options.swap_remove(0) })
        };
        let table: Map = seen_at.into_iter().map(entry).collect();
        (table.into(), messages::depends_on_more(&several))
    }

    /// The mean outcome after each option of the first decision.
    pub fn first_options(&self, effort: &Effort) -> Result<Value> {
        let process = &self.game.process;
        let edges = |node: Node| if self.observation(node).is_some() { &[][..] } else { process.all_edges(node) };
        let before = components([self.situations.start()], edges, |_| true).into_iter().flatten();
        let firsts: Vec<_> = before.filter_map(|node| Some((node, self.observation(node)?))).collect();
        let (first, observation) = firsts[0];
        if let Some(&(_, other)) = firsts.get(1) {
            let Kind::Decision { site, .. } = self.game.state(self.situations.states(first)[0]).kind else {
                return Err(Stop::TooLarge);
            };
            let observed = [other, observation].map(|index| &self.game.observations[index]);
            return Err(Stop::Refused(messages::several_first_decisions(site, firsts.len(), observed)));
        }
        effort.spend(process.all_edges(first).len())?;
        let entry = |action: Action| {
            Ok((self.option_taken(first, action), Value::number(self.best.worth(action) * &self.sign)?))
        };
        Ok(process.actions(first).map(entry).collect::<Result<Map>>()?.into())
    }
}
