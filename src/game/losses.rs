//! Why a claim cannot always be made true, however the game is played.

use std::rc::Rc;

use super::engine::Engine;
use super::explore::{Game, Kind};
use super::strategy::Play;
use super::witness::{Move, path, path_to, picks_along};
use crate::chance::{self, Attempt};
use crate::core::markov::{Action, Node};
use crate::error::Note;
use crate::value::{Function, Value};

fn is_false(game: &Game, node: Node) -> bool {
    matches!(game.state(node).kind, Kind::End(Value::False))
}

/// For each state, whether even a player who saw all that has been dealt could lose from there.
fn losing_states(game: &Game) -> Vec<bool> {
    let mut loses: Vec<_> = (0..game.states().len()).map(|node| is_false(game, node)).collect();
    loop {
        let before = loses.clone();
        for node in (0..loses.len()).rev() {
            loses[node] |= game.process.actions(node).all(|action| may_lose(game, &loses, action));
        }
        if loses == before {
            return loses;
        }
    }
}

fn may_lose(game: &Game, loses: &[bool], action: Action) -> bool {
    game.process.edges(action).iter().any(|edge| loses[edge.to()])
}

/// A case that fails, and what that shows.
pub fn disproof(engine: &mut Engine<'_>, play: &Play<'_>, body: &Rc<Function>) -> Option<Attempt> {
    let game = play.game;
    let loses = losing_states(game);
    let note = |text: String| Note { text, span: None };
    let mut picks = |moves: &[Move]| picks_along(engine, game, body, moves);
    // After its first move, this stays among the states that no play can be sure to win.
    let losing_path = |start: Node, first: Option<usize>| {
        let next_stage = |node: Node, stage: usize, option: usize| match first.filter(|_| stage == 0) {
            Some(first) => (option == first).then_some(1),
            None => loses[node].then_some(1),
        };
        path(game, start, next_stage, |node, _| is_false(game, node))
    };
    if loses[0] {
        let remark = "No option would have been sure to win, even for a player who could see all that had been dealt.";
        return Some(Attempt::Fails(picks(&losing_path(0, None)?)?, vec![note(remark.to_owned())]));
    }

    let winning = |state: Node| -> Vec<usize> {
        game.process
            .actions(state)
            .enumerate()
            .filter(|&(_, action)| !may_lose(game, &loses, action))
            .map(|(option, _)| option)
            .collect()
    };
    let clash = |situation: Node| {
        let states: Vec<_> =
            play.situations.states(situation).into_iter().map(|state| (state, winning(state))).collect();
        let is_open = states.iter().all(|(_, options)| !options.is_empty());
        let is_safe = |option: &usize| states.iter().all(|(_, options)| options.contains(option));
        let (one, options) = states.first().filter(|(_, options)| is_open && !options.iter().any(is_safe))?;
        let apart = states.iter().min_by_key(|(_, others)| {
            (others.contains(&options[0]), others.iter().filter(|it| options.contains(it)).count())
        })?;
        Some((situation, (*one, options.clone()), apart.clone()))
    };
    let situations = play.situations.start() + 1..game.process.nodes().end;
    let Some((situation, (one, its_options), (other, other_options))) =
        situations.filter(|_| play.sign.is_one()).find_map(clash)
    else {
        let lost = (0..loses.len()).find(|&node| is_false(game, node))?;
        let remark = "No way of playing makes the claim true in every case.";
        let remarks = play.sign.is_one().then(|| note(remark.to_owned()));
        return Some(Attempt::Fails(picks(&path_to(game, lost)?)?, remarks.into_iter().collect()));
    };

    let history = play.situations.history(situation);
    let path_as_seen = |goal: Node| {
        let next_stage = |node: Node, stage: usize, option: usize| match game.state(node).observation() {
            None => Some(stage),
            seen => history
                .get(stage)
                .filter(|&&(before, taken)| play.observation(before) == seen && taken == option)
                .map(|_| stage + 1),
        };
        path(game, 0, next_stage, |node, stage| node == goal && stage == history.len())
    };
    let observation = &game.observations[play.observation(situation)?];
    let named = |options: &[usize]| {
        let options: Vec<_> = options
            .iter()
            .filter_map(|&index| Some(observation.options.as_list()?.at(index).brief()))
            .take(5)
            .collect();
        options.join(" or ")
    };
    let failing = [path_as_seen(other)?, losing_path(other, Some(its_options[0]))?].concat();
    let heading = format!(
        "The player sees {}, and needs {}. This case looks just the same, but needs {}:",
        observation.seen.brief(),
        named(&other_options),
        named(&its_options)
    );
    Some(Attempt::Fails(picks(&failing)?, chance::told(heading, &picks(&path_as_seen(one)?)?)))
}
