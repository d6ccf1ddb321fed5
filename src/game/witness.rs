//! Turns a way through the states into the picks of one real performance, for the ordinary evaluator to replay.

use std::collections::VecDeque;
use std::rc::Rc;

use foldhash::HashMap;

use super::engine::Engine;
use super::explore::{Game, follow};
use super::hands::each_card;
use super::hidden::{Hidden, replace_hidden};
use super::run::{Ending, Run};
use super::state::Coder;
use super::stop::Stop;
use crate::chance::choices::Likeness;
use crate::chance::{self, Pick, Trail};
use crate::core::markov::Node;
use crate::ops::body_of;
use crate::solve::run_compiled;
use crate::value::{Function, Value};

/// One step of a path: a state, the index of an action of its, and one of that action's ways to end.
#[derive(Clone, Copy)]
pub struct Move {
    from: Node,
    option: usize,
    way: u32,
}

/// The shortest path from a state to a goal. It goes through *stages*, from 0: for a state, a stage and an option,
/// `next_stage` gives the stage after, or `None` if that option is not to be taken.
pub fn path(
    game: &Game,
    start: Node,
    next_stage: impl Fn(Node, usize, usize) -> Option<usize>,
    is_goal: impl Fn(Node, usize) -> bool,
) -> Option<Vec<Move>> {
    let mut came_by: HashMap<(Node, usize), Option<(Move, usize)>> = HashMap::from_iter([((start, 0), None)]);
    let mut waiting = VecDeque::from([(start, 0)]);
    while let Some((node, stage)) = waiting.pop_front() {
        if is_goal(node, stage) {
            let steps = std::iter::successors(came_by[&(node, stage)], |&(step, stage)| came_by[&(step.from, stage)]);
            return Some(steps.map(|(step, _)| step).collect::<Vec<_>>().into_iter().rev().collect());
        }
        let actions = if game.process.nodes().contains(&node) { game.process.actions(node) } else { 0..0 };
        for (option, action) in actions.enumerate() {
            let Some(next) = next_stage(node, stage, option) else { continue };
            for (number, edge) in game.process.edge_numbers(action).zip(game.process.edges(action)) {
                came_by.entry((edge.to(), next)).or_insert_with(|| {
                    waiting.push_back((edge.to(), next));
                    Some((Move { from: node, option, way: game.details[number].way }, stage))
                });
            }
        }
    }
    None
}

pub fn path_to(game: &Game, goal: Node) -> Option<Vec<Move>> {
    path(game, 0, |_, _, _| Some(0), |node, _| node == goal)
}

/// The picks of a performance that takes a path from the start, and ends its picks where the path does.
pub fn picks_along(engine: &mut Engine<'_>, game: &Game, body: &Rc<Function>, path: &[Move]) -> Option<Vec<Pick>> {
    // For each shuffle of the whole performance, the sort at each place.
    let mut dealt: Vec<Vec<usize>> = Vec::new();
    // For each pile of the current state, which shuffle it is, and which place of that each of its own is.
    let mut piles: Vec<(usize, Vec<usize>)> = Vec::new();
    let mut hidden = Vec::new();
    let mut rough_picks = Vec::new();
    for &step in path {
        let (run, goes_on) = take(engine, game, step)?;
        for pile in &run.piles[piles.len()..] {
            piles.push(match &pile.part_of {
                Some((whole, places)) => {
                    (piles[*whole].0, places.iter().map(|&place| piles[*whole].1[place]).collect())
                }
                None => (dealt.len(), (0..pile.places).collect()),
            });
            dealt.extend(pile.part_of.is_none().then(|| vec![0; pile.places]));
        }
        // An unread place gets any card that is left, until a later step or a later pile knows better.
        for (index, (pile, (shuffle, places))) in run.piles.iter().zip(&piles).enumerate() {
            let mut rest = each_card(&pile.left);
            for (own, &place) in places.iter().enumerate() {
                dealt[*shuffle][place] = run.sort_at(index, own).or_else(|| rest.next())?;
            }
        }
        let mut number = |found: Hidden| {
            hidden.push(match found {
                Hidden::Unread { pile, place, table } => {
                    Hidden::Unread { pile: piles[pile].0, place: piles[pile].1[place], table }
                }
                other => other,
            });
            Value::Hidden(hidden.len() as u64 - 1)
        };
        rough_picks
            .extend(run.picks.iter().flat_map(Trail::picks).map(|pick| replace_hidden(&pick.value, &mut number)));
        if goes_on {
            let mut coder = Coder::default();
            coder.write(engine, &run, None).ok()?;
            let renumbered = |(index, (old, _)): (usize, &(usize, _))| {
                (piles[*old].0, coder.old_places(&run, index).into_iter().map(|place| piles[*old].1[place]).collect())
            };
            piles = coder.piles.iter().enumerate().map(renumbered).collect();
        }
    }

    let candidates = |hidden: &Hidden| {
        let card = match *hidden {
            Hidden::Unread { pile, place, table } => engine.classes.table(table).values[dealt[pile][place]].0.clone(),
            other => other.into(),
        };
        let Some(Hidden::Alike(table)) = Hidden::of(&card) else { return Some(vec![card]) };
        Some(engine.classes.table(table).values.iter().map(|value| value.0.clone()).collect())
    };
    let candidates: Rc<[_]> = hidden.iter().map(candidates).collect::<Option<_>>()?;
    let likenesses = rough_picks.into_iter().map(|value| Likeness { value, candidates: candidates.clone() }).collect();
    let mut body =
        body_of(engine.evaluator, &engine.effort.budget, |evaluator, _, _| run_compiled(evaluator, body, &mut []));
    chance::like(&mut body, likenesses)
}

/// The run at the end of a step, and whether the game goes on from there.
fn take(engine: &mut Engine<'_>, game: &Game, step: Move) -> Option<(Run, bool)> {
    let start = game.runs_from(engine, step.from, Some(Trail::default())).swap_remove(step.option);
    let mut ways = 0..step.way;
    let mut taken = None;
    let _ = follow(engine, start, &mut |_, run, ending| {
        taken = ways.next().is_none().then(|| (run.clone(), matches!(ending, Ending::Waits | Ending::Decides(_))));
        if taken.is_some() { Err(Stop::TooLarge) } else { Ok(()) }
    });
    taken
}
