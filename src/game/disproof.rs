//! Explains why no way of playing makes a claim true in every case.
//!
//! One lost case shows little, since the player may just have played badly. So this looks for a reason: a case that no
//! option is sure to win, or two cases that look the same to the player and need different options.

use std::rc::Rc;

use super::best_play::BestPlay;
use super::explore::{START, StateGraph, StateKind};
use super::interpreter::Interpreter;
use super::witness::{PathStep, path, path_to, picks_along};
use crate::chance::{self, Attempt};
use crate::core::markov::{ActionId, NodeId};
use crate::error::Note;
use crate::value::{Function, Value};

/// For each state, whether it is *losing*: no way of playing from there is sure to win, even for a player who could see
/// the state itself.
struct LosingStates<'a> {
    graph: &'a StateGraph,
    is_losing: Vec<bool>,
}

/// A state, and the options that are sure to win in it.
type Needs = (NodeId, Vec<usize>);

fn is_false(graph: &StateGraph, node: NodeId) -> bool {
    matches!(graph.state(node).kind, StateKind::End(Value::False))
}

impl<'a> LosingStates<'a> {
    /// Works back from the false outcomes: a state is losing if every action of it may lead to one that is.
    fn of(graph: &'a StateGraph) -> LosingStates<'a> {
        let states = || graph.mdp.nodes().take(graph.states().len());
        let mut losing = LosingStates { graph, is_losing: states().map(|node| is_false(graph, node)).collect() };
        loop {
            let before = losing.is_losing.clone();
            for node in states().rev() {
                losing.is_losing[node] |= graph.mdp.actions(node).all(|action| losing.may_lose(action));
            }
            if losing.is_losing == before {
                return losing;
            }
        }
    }

    fn may_lose(&self, action: ActionId) -> bool {
        self.graph.mdp.edges(action).iter().any(|edge| self.is_losing[edge.to])
    }

    /// A path to a false outcome that starts with an option, and then stays among losing states. So at no later
    /// decision did the player pass up a sure win.
    fn path_to_loss(&self, start: NodeId, first_option: usize) -> Option<Vec<PathStep>> {
        let is_allowed = |node: NodeId, stage: usize, option: usize| {
            if stage == 0 { option == first_option } else { self.is_losing[node] }
        };
        path(
            self.graph,
            start,
            |node, stage, option| is_allowed(node, stage, option).then_some(1),
            |node, _| is_false(self.graph, node),
        )
    }

    /// If each state of an information set can be won, but no one option wins them all, gives two states that show
    /// this. One is the first. The other is one in which the first's earliest winning option may lose, and which shares
    /// the fewest winning options with it.
    fn conflict_among(&self, states: impl Iterator<Item = NodeId>) -> Option<[Needs; 2]> {
        let winning = |state: NodeId| {
            let actions = self.graph.mdp.actions(state).enumerate();
            (state, actions.filter(|&(_, action)| !self.may_lose(action)).map(|(option, _)| option).collect())
        };
        let needs: Vec<Needs> = states.map(winning).collect();
        let (_, wanted) = needs.first()?;
        let wins_all = |option: &usize| needs.iter().all(|(_, options)| options.contains(option));
        if needs.iter().any(|(_, options)| options.is_empty()) || wanted.iter().any(wins_all) {
            return None;
        }
        let overlap = |(_, options): &&Needs| {
            (options.contains(&wanted[0]), options.iter().filter(|it| wanted.contains(it)).count())
        };
        Some([needs[0].clone(), needs.iter().min_by_key(overlap)?.clone()])
    }
}

/// A case that fails, and notes on what that shows. Partners who know different things have no one `play`.
pub fn disproof(
    interpreter: &mut Interpreter<'_>,
    graph: &StateGraph,
    play: Option<&BestPlay<'_>>,
    body: &Rc<Function>,
) -> Option<Attempt> {
    interpreter.effort.allow_more();
    let losing = LosingStates::of(graph);
    let note = |text: &str| vec![Note { text: text.to_owned(), span: None }];
    let mut picks = |steps: &[PathStep]| picks_along(interpreter, graph, body, steps);
    if losing.is_losing[START] {
        let remark = "No option would have been sure to win, even for a player who could see all that had been dealt.";
        return Some(Attempt::Fails(picks(&losing.path_to_loss(START, 0)?)?, note(remark)));
    }

    let conflict = play.and_then(|play| {
        let conflict_at = |belief| Some((play, belief, losing.conflict_among(play.beliefs.information_set(belief))?));
        graph.mdp.nodes().filter_map(|node| play.as_belief(node)).find_map(conflict_at)
    });
    let Some((play, belief, [(one, one_needs), (other, other_needs)])) = conflict else {
        let lost = graph.mdp.nodes().take(graph.states().len()).find(|&node| is_false(graph, node))?;
        let remark = match play {
            Some(_) => "No way of playing makes the claim true in every case.",
            None => "The partners could win this case, but there is no code with which they win every case.",
        };
        return Some(Attempt::Fails(picks(&path_to(graph, lost)?)?, note(remark)));
    };

    // Both cases must look the same all along, so each path follows one history. Its stage is the number of sights so far.
    let history = play.beliefs.history(belief);
    let path_as_seen = |goal: NodeId| {
        let next_stage = |node: NodeId, stage: usize, option: usize| match play.sight(node) {
            None => Some(stage),
            seen => history
                .get(stage)
                .filter(|&&(before, taken)| play.sight(before) == seen && taken == option)
                .map(|_| stage + 1),
        };
        path(graph, START, next_stage, |node, stage| node == goal && stage == history.len())
    };
    let named = |options: &[usize]| {
        let name = |&option: &usize| play.option_value(belief, graph.mdp.action(belief, option)).brief();
        options.iter().take(5).map(name).collect::<Vec<_>>().join(" or ")
    };
    let failing = [path_as_seen(other)?, losing.path_to_loss(other, one_needs[0])?].concat();
    let heading = format!(
        "The player sees {}, and needs {}. This case looks just the same, but needs {}:",
        graph.seen(play.observation(belief)?).brief(),
        named(&other_needs),
        named(&one_needs)
    );
    Some(Attempt::Fails(picks(&failing)?, chance::told(heading, &picks(&path_as_seen(one)?)?)))
}
