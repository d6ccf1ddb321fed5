//! The best play as a person reads it: the tables of `strategy` and `compare_plays`.

use std::collections::BTreeMap;

use foldhash::HashSet;
use foldhash::fast::RandomState;
use indexmap::IndexMap;

use super::best_play::BestPlay;
use super::chain::with_value;
use super::explore::StateKind;
use super::interpreter::{GameEffort, Interruption, Result, spending};
use super::messages;
use crate::chance::Solution;
use crate::core::markov::{ActionId, NodeId, TieBreaker, components};
use crate::ops::YOU;
use crate::value::{Distinct, Entries, Map, Same, Value};

/// The decisions that each entry of the table is for. They are grouped by `==`, as the keys of a map are.
type DecisionsBySeen = IndexMap<Value, Vec<NodeId>, RandomState>;

/// One decision of a thinker's.
pub struct Row {
    pub thinker: usize,
    /// The keys that it could have, from the one that says most to the one that says least, which is `seen` alone.
    pub keys: Vec<Value>,
    /// An option, or a map from options to their chances.
    pub play: Value,
}

/// For each thinker, a map from what they see to their play. Each row gets the shortest key that no row with another play
/// has. This also gives the keys for which that could not be done, whose entries list several plays.
pub fn table(thinkers: &[Value], mut rows: Vec<Row>) -> (Value, Vec<Value>) {
    let groups = loop {
        let mut groups: BTreeMap<(usize, Value), Vec<usize>> = BTreeMap::new();
        for (index, row) in rows.iter().enumerate() {
            groups.entry((row.thinker, row.keys[row.keys.len() - 1].clone())).or_default().push(index);
        }
        let disagree = |group: &&Vec<usize>| group.iter().any(|&row| !rows[row].play.is_same(&rows[group[0]].play));
        let unclear = groups.values().filter(disagree).flatten().copied();
        let can_say_more: Vec<usize> = unclear.filter(|&row| rows[row].keys.len() > 1).collect();
        if can_say_more.is_empty() {
            break groups;
        }
        can_say_more.into_iter().for_each(|row| _ = rows[row].keys.pop());
    };
    let mut tables = vec![Vec::new(); thinkers.len()];
    let mut several = Vec::new();
    for ((thinker, key), group) in groups {
        let plays: Distinct<()> = group.into_iter().map(|row| (Same(rows[row].play.clone()), ())).collect();
        let mut plays: Vec<_> = plays.into_keys().map(|Same(play)| play).collect();
        several.extend((plays.len() > 1).then(|| key.clone()));
        tables[thinker].push((key, if plays.len() > 1 { plays.into() } else { plays.swap_remove(0) }));
    }
    let tables = tables.into_iter().map(|entries| Map::from_iter(entries).into());
    (Map::from_iter(thinkers.iter().cloned().zip(tables)).into(), several)
}

impl BestPlay<'_> {
    /// For the player of `decide`: a map from each thing seen to its best option, and a note if some entry has to list several.
    ///
    /// One `seen` may come up at many nodes, and the table has one entry for them all. So ties are broken afresh, for a
    /// whole entry at a time: it gets the earliest option that is best at all its nodes, and still lets the game end.
    pub fn strategy(&mut self, effort: &GameEffort) -> Result<Solution> {
        let spend = &spending(effort);
        let groups = self.decisions_by_seen();
        let mut ties = TieBreaker::new(&self.graph.mdp, self.optimum.best_actions.clone());
        for nodes in groups.values() {
            for &action in &self.optimum.best_actions[nodes[0]] {
                let option = self.option_value(nodes[0], action);
                let everywhere = nodes.iter().map(|&node| Some((node, self.best_action_for(node, &option)?)));
                if let Some(choices) = everywhere.collect::<Option<Vec<_>>>()
                    && ties.try_to_settle(&choices, spend)?
                {
                    break;
                }
            }
        }
        self.actions = ties.into_policy(self.beliefs.start(), spend)?;

        let played: HashSet<NodeId> = self.nodes_played().into_iter().collect();
        let mut rows = Vec::new();
        for (seen, mut nodes) in groups {
            // Now that ties are broken, some of these nodes may never be played. They are left out, so that they do not
            // make the entry list several options.
            if nodes.iter().any(|node| played.contains(node)) {
                nodes.retain(|node| played.contains(node));
            }
            nodes.sort_by_key(|&node| self.option_taken(node));
            let plays = nodes.into_iter().map(|node| self.option_value(node, self.actions[node]));
            rows.extend(plays.map(|play| Row { thinker: 0, keys: vec![seen.clone()], play }));
        }
        let (tables, several) = table(&[YOU.into()], rows);
        Ok(Solution { note: messages::depends_on_more(&several), ..with_value(tables.parts().swap_remove(0)) })
    }

    /// Groups the decisions by their `seen`. If best play can lead to some `seen`, its group has only the nodes that
    /// best play can come to, so a node that follows a mistake cannot spoil its entry. A `seen` that comes up only
    /// after a mistake still gets a group, with all its nodes.
    fn decisions_by_seen(&self) -> DecisionsBySeen {
        let (graph, start) = (self.graph, self.beliefs.start());
        let group = |nodes: Vec<NodeId>| {
            let mut groups = DecisionsBySeen::default();
            for (node, observation) in nodes.into_iter().filter_map(|node| Some((node, self.observation(node)?))) {
                groups.entry(graph.seen(observation)).or_default().push(node);
            }
            groups
        };
        let mut groups = group(graph.mdp.reachable(start, |node| self.optimum.best_actions[node].iter().copied()));
        for (seen, nodes) in group(graph.mdp.reachable(start, |node| graph.mdp.actions(node))) {
            groups.entry(seen).or_insert(nodes);
        }
        groups
    }

    fn best_action_for(&self, node: NodeId, option: &Value) -> Option<ActionId> {
        self.optimum.best_actions[node].iter().copied().find(|&action| self.option_value(node, action).is_same(option))
    }

    /// A map from each option of the first decision to the mean outcome after it.
    pub fn compare_plays(&self, effort: &GameEffort) -> Result<Value> {
        let mdp = &self.graph.mdp;
        let edges = |node: NodeId| if self.observation(node).is_some() { &[][..] } else { mdp.all_edges(node) };
        let up_to_a_decision = components([self.beliefs.start()], edges, |_| true).into_iter().flatten();
        let firsts: Vec<_> = up_to_a_decision.filter_map(|node| Some((node, self.observation(node)?))).collect();
        let (first, observation) = firsts[0];
        let StateKind::Decision { site, .. } = self.graph.state(self.some_state(first)).kind else {
            unreachable!("only a decision has an observation")
        };
        if let Some(&(_, other)) = firsts.get(1) {
            let observed = [other, observation].map(|id| self.graph.observation(id));
            return Err(Interruption::Refused(messages::several_first_decisions(site, firsts.len(), observed)));
        }
        effort.spend(mdp.all_edges(first).len())?;
        mdp.all_edges(first).iter().try_for_each(|edge| self.check_is_settled(edge.to))?;
        let mut means = Entries::default();
        for action in mdp.actions(first) {
            let (option, mean) = (self.option_value(first, action), Value::number(self.mean_after(action))?);
            if means.insert(option.clone(), mean.clone()).is_some_and(|earlier| earlier != mean) {
                return Err(Interruption::Refused(messages::equal_options_differ(site, &option)));
            }
        }
        Ok(Map::from(means).into())
    }
}
