//! What each player plays for: their *score* for each way that the game can end.

use dashu_ratio::RBig;
use foldhash::HashMap;
use foldhash::fast::RandomState;
use indexmap::{IndexMap, IndexSet};

use super::messages;
use crate::chance::Site;
use crate::core::markov::NodeId;
use crate::error::Result;
use crate::game::explore::{StateGraph, StateKind};
use crate::game::interpreter::Interpreter;
use crate::game::leads::Lead;
use crate::value::{Map, Prize, Value};

pub struct Scores {
    /// The thinkers, in the order that they are first asked, and then the others.
    pub players: Vec<Value>,
    /// Where each thinker is first asked.
    pub first_asked: Vec<Site>,
    is_truth: bool,
    /// For each state that ends the game, a score for each player.
    by_end: IndexMap<NodeId, Vec<RBig>, RandomState>,
    /// For each of those states in turn, a number that it shares with those whose outcomes are equal to its own.
    outcome_numbers: Vec<usize>,
}

impl Scores {
    /// Refuses a game in which it is not clear what a thinker wants, or in which there is no one best play.
    pub fn of(interpreter: &Interpreter<'_>, graph: &StateGraph) -> Result<Scores> {
        let mut thinkers: IndexMap<Value, Site, RandomState> = IndexMap::default();
        let mut ends = Vec::new();
        for (node, state) in graph.mdp.nodes().zip(graph.states()) {
            match &state.kind {
                &StateKind::Decision { observation, site, .. } => {
                    let player = graph.player(observation);
                    if !thinkers.contains_key(player) {
                        thinkers.insert(player.clone(), site);
                    }
                }
                StateKind::End(outcome) => ends.push((
                    node,
                    Lead::of(outcome, &interpreter.classes).map_or_else(|| outcome.clone(), |lead| lead.rest),
                )),
                _ => {}
            }
        }
        let ends: Vec<_> = ends.iter().map(|(node, outcome)| (*node, outcome)).collect();
        let seated = interpreter.seated.iter().filter(|(_, asking)| asking.is_some()).map(|(player, _)| player);
        let mut players: IndexSet<Value, RandomState> = thinkers.keys().chain(seated).cloned().collect();
        let mut prizes: Vec<Prize<'_>> = Vec::new();
        for &(_, outcome) in &ends {
            let prize = Prize::of(outcome, |player| players.contains(player))
                .ok_or_else(|| Prize::refusal(outcome, &players[0]))?;
            if prizes.first().is_some_and(|first| std::mem::discriminant(first) != std::mem::discriminant(&prize)) {
                return Err(messages::mixed_outcomes(ends[0].1, outcome));
            }
            prizes.push(prize);
        }

        let is_truth = matches!(prizes.first(), None | Some(Prize::Truth(_)));
        let named: IndexSet<Value, RandomState> = prizes.iter().flat_map(Prize::names).collect();
        if let Some((player, &site)) = thinkers.iter().find(|(player, _)| !is_truth && !named.contains(*player)) {
            return Err(messages::in_no_outcome(player, site, ends[0].1));
        } else if let Some(Prize::Scores(_)) = prizes.first() {
            // A player with a seat, such as a dealer, need not have a score.
            players.retain(|player| named.contains(player));
        }
        players.extend(named);
        let mut by_end = IndexMap::default();
        for (&(node, outcome), prize) in ends.iter().zip(prizes) {
            let score = |player| prize.score(player, players.len()).ok_or_else(|| Prize::no_score(player, outcome));
            by_end.insert(node, players.iter().map(score).collect::<Result<_>>()?);
        }

        let mut outcomes: IndexSet<&Value, RandomState> = IndexSet::default();
        let outcome_numbers = ends.iter().map(|&(_, outcome)| outcomes.insert_full(outcome).0).collect();
        let scores = Scores {
            players: players.into_iter().collect(),
            first_asked: thinkers.into_values().collect(),
            is_truth,
            by_end,
            outcome_numbers,
        };
        if !is_truth && scores.thinkers().len() > 2 {
            return Err(messages::too_many_thinkers(scores.thinkers(), scores.first_asked[2]));
        } else if scores.are_opponents()
            && let Some(other) = scores.end_with_another_total()
        {
            let outcomes = [ends[0].1, ends[other].1];
            return Err(messages::not_opposed(scores.thinkers(), scores.first_asked[1], outcomes));
        }
        Ok(scores)
    }

    pub fn thinkers(&self) -> &[Value] {
        &self.players[..self.first_asked.len()]
    }

    pub fn are_partners(&self) -> bool {
        self.is_truth && self.thinkers().len() > 1
    }

    pub fn are_opponents(&self) -> bool {
        !self.is_truth && self.thinkers().len() == 2
    }

    /// The index of an end at which the first two players' scores do not add up to what they do at the first end.
    fn end_with_another_total(&self) -> Option<usize> {
        let total = |scores: &Vec<RBig>| &scores[0] + &scores[1];
        self.by_end.values().position(|scores| total(scores) != total(&self.by_end[0]))
    }

    /// The score at a state of the player with this index, which is 0 unless the game ends there.
    pub fn score(&self, node: NodeId, player: usize) -> RBig {
        self.by_end.get(&node).map(|scores| scores[player].clone()).unwrap_or_default()
    }

    pub fn first_score(&self, node: NodeId) -> RBig {
        self.score(node, 0)
    }

    /// Whether the first player's mean settles everyone's: they are alone, or all score alike, or two share a fixed total.
    pub fn follow_from_the_first(&self) -> bool {
        self.is_truth || self.players.len() == 1 || (self.players.len() == 2 && self.end_with_another_total().is_none())
    }

    /// The answer of `worth`, if the means [follow from the first](Scores::follow_from_the_first).
    pub fn means_from_the_first(&self, first: RBig) -> Result<Value> {
        let other = match &self.by_end[0][..] {
            [one, two] if !self.is_truth => one + two - &first,
            _ => first.clone(),
        };
        self.as_map(std::iter::once(first).chain(std::iter::repeat(other)))
    }

    /// The answer of `worth`, from the chance of each end. Those add up to less than 1 if `given` drops some cases.
    pub fn means(&self, ends: &[(NodeId, RBig)]) -> Result<Value> {
        let kept = ends.iter().fold(RBig::ZERO, |kept, (_, chance)| kept + chance);
        let total =
            |player| ends.iter().fold(RBig::ZERO, |sum, (end, chance)| sum + chance * &self.by_end[end][player]);
        self.as_map((0..self.players.len()).map(|player: usize| total(player) / &kept))
    }

    pub fn as_map(&self, means: impl Iterator<Item = RBig>) -> Result<Value> {
        let entries = self.players.iter().zip(means).map(|(player, mean)| Ok((player.clone(), Value::number(mean)?)));
        Ok(entries.collect::<Result<Map>>()?.into())
    }

    /// Whether the first player's mean settles the chance of each of these ends, as it does for a win and a loss.
    pub fn mean_settles(&self, ends: &[NodeId]) -> bool {
        let scores: HashMap<_, _> = ends.iter().map(|&end| (self.outcome_number(end), self.first_score(end))).collect();
        scores.len() < 2 || matches!(&Vec::from_iter(scores.values())[..], [one, other] if one != other)
    }

    pub fn outcome_number(&self, end: NodeId) -> usize {
        self.by_end.get_index_of(&end).map_or(0, |index| self.outcome_numbers[index])
    }

    /// How far apart the first player's best and worst scores are.
    pub fn range(&self) -> RBig {
        let firsts = || self.by_end.values().map(|scores| &scores[0]);
        firsts().max().zip(firsts().min()).map(|(best, worst)| best - worst).unwrap_or_default()
    }

    pub fn ends(&self) -> Vec<NodeId> {
        self.by_end.keys().copied().collect()
    }

    pub fn is_end(&self, node: NodeId) -> bool {
        self.by_end.contains_key(&node)
    }
}
