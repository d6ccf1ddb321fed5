//! Turns a path through the states into a *witness*: the picks of one real performance, for the ordinary evaluator to
//! replay.
//!
//! States know their cards only by class, and renumber their piles at every step. So each step of the path is run again,
//! keeping track of which place of which shuffle each unread card is. That gives a class for every card that a choice
//! gave. Then the script itself is run, and at each choice takes a real result whose cards are in those classes.

use std::collections::VecDeque;
use std::rc::Rc;

use foldhash::HashMap;

use super::encoding::StateEncoder;
use super::explore::{START, StateGraph};
use super::hidden::{CardType, Hidden, PileId, replace_hidden};
use super::interpreter::{Interpreter, Interruption};
use super::run::Run;
use crate::chance::choices::Likeness;
use crate::chance::{self, Pick, Trail};
use crate::core::markov::NodeId;
use crate::ops::body_of;
use crate::solve::run_compiled;
use crate::value::{Function, Value};

/// One edge of a path: a state, one of its options, and which of the runs that the option forks into.
#[derive(Clone, Copy)]
pub struct PathStep {
    from: NodeId,
    option: usize,
    run: u32,
}

/// The shortest path from a state to a goal, using only the options that the caller allows. What is allowed may depend
/// on the path so far, which the caller sums up in a number, the *stage*, such as how many decisions have been made.
/// The path starts in stage 0. For a state, a stage and an option, `next_stage` gives the stage after, or `None` if the
/// option may not be taken.
pub fn path(
    graph: &StateGraph,
    start: NodeId,
    next_stage: impl Fn(NodeId, usize, usize) -> Option<usize>,
    is_goal: impl Fn(NodeId, usize) -> bool,
) -> Option<Vec<PathStep>> {
    let mut came_by: HashMap<(NodeId, usize), Option<(PathStep, usize)>> = HashMap::from_iter([((start, 0), None)]);
    let mut waiting = VecDeque::from([(start, 0)]);
    while let Some((node, stage)) = waiting.pop_front() {
        if is_goal(node, stage) {
            let steps = std::iter::successors(came_by[&(node, stage)], |&(step, stage)| came_by[&(step.from, stage)]);
            return Some(steps.map(|(step, _)| step).collect::<Vec<_>>().into_iter().rev().collect());
        } else if node.index() >= graph.mdp.nodes().len() {
            // Exploration stopped at a failure before it came to this state.
            continue;
        }
        for (option, action) in graph.mdp.actions(node).enumerate() {
            let Some(next) = next_stage(node, stage, option) else { continue };
            for (id, edge) in graph.mdp.edge_ids(action).zip(graph.mdp.edges(action)) {
                came_by.entry((edge.to, next)).or_insert_with(|| {
                    waiting.push_back((edge.to, next));
                    Some((PathStep { from: node, option, run: graph.details[id].run }, stage))
                });
            }
        }
    }
    None
}

pub fn path_to(graph: &StateGraph, goal: NodeId) -> Option<Vec<PathStep>> {
    path(graph, START, |_, _, _| Some(0), |node, _| node == goal)
}

/// Where the places of a pile are in the shuffle that it came from.
struct PileOrigin {
    /// The shuffles of the whole performance are numbered in the order that they are made.
    shuffle: PileId,
    places: Vec<usize>,
}

impl PileOrigin {
    fn select(&self, places: &[usize]) -> PileOrigin {
        PileOrigin { shuffle: self.shuffle, places: places.iter().map(|&place| self.places[place]).collect() }
    }
}

/// The picks of a performance that follows a path from the start, up to where the path ends.
pub fn picks_along(
    interpreter: &mut Interpreter<'_>,
    graph: &StateGraph,
    body: &Rc<Function>,
    path: &[PathStep],
) -> Option<Vec<Pick>> {
    // For each shuffle, the type of card at each place.
    let mut shuffles: Vec<Vec<CardType>> = Vec::new();
    // One for each pile of the present state.
    let mut origins: Vec<PileOrigin> = Vec::new();
    // What each choice gave, with each hidden part replaced by its index in `hidden`.
    let mut results = Vec::new();
    let mut hidden = Vec::new();
    for &step in path {
        let (run, goes_on) = run_again(interpreter, graph, step)?;
        for pile in &run.piles[origins.len()..] {
            origins.push(match &pile.part_of {
                Some((whole, places)) => origins[*whole].select(places),
                None => {
                    shuffles.push(vec![CardType::default(); pile.places]);
                    PileOrigin { shuffle: PileId::new(shuffles.len() - 1), places: (0..pile.places).collect() }
                }
            });
        }
        // A place that has been read gets its type. The others get the types that are left, in any order. They are
        // overwritten if a later step reads them, or if they have been split off as a later pile.
        for (index, (pile, origin)) in run.piles.iter().zip(&origins).enumerate() {
            let mut left = pile.unread_types();
            for (place, &original) in origin.places.iter().enumerate() {
                shuffles[origin.shuffle][original] = run.type_at(PileId::new(index), place).or_else(|| left.next())?;
            }
        }
        let mut set_aside = |part: Hidden| {
            hidden.push(match part {
                Hidden::Unread { pile, place, table } => {
                    Hidden::Unread { pile: origins[pile].shuffle, place: origins[pile].places[place], table }
                }
                other => other,
            });
            Value::Hidden(hidden.len() as u64 - 1)
        };
        results.extend(run.picks.iter().flat_map(Trail::picks).map(|pick| replace_hidden(&pick.value, &mut set_aside)));
        if goes_on {
            // The next step starts from this run's key, so its piles are numbered as the encoder numbers them.
            let mut encoder = StateEncoder::default();
            encoder.write_run(&interpreter.classes, &run, None).ok()?;
            origins = encoder.piles.iter().map(|pile| origins[pile.old].select(&pile.old_places(&run))).collect();
        }
    }

    let classes = &interpreter.classes;
    let candidates = |part: &Hidden| {
        let card = match *part {
            Hidden::Unread { pile, place, table } => classes.value(table, shuffles[pile][place]).clone(),
            other => other.into(),
        };
        match Hidden::of(&card) {
            Some(Hidden::Lumped(table)) => classes.table(table).values.iter().map(|value| value.0.clone()).collect(),
            _ => vec![card],
        }
    };
    let candidates: Rc<[_]> = hidden.iter().map(candidates).collect();
    let likenesses = results.into_iter().map(|value| Likeness { value, candidates: candidates.clone() }).collect();
    let mut body = body_of(interpreter.evaluator, &interpreter.effort.budget, |evaluator, _, _| {
        run_compiled(evaluator, body, &mut [])
    });
    chance::like(&mut body, likenesses)
}

/// The run at the end of a step, with its picks, and whether the game goes on from there.
fn run_again(interpreter: &mut Interpreter<'_>, graph: &StateGraph, step: PathStep) -> Option<(Run, bool)> {
    let mut start = Run { picks: Some(Trail::default()), ..graph.run_at(interpreter, step.from)? };
    graph.take_option(&mut start, step.from, step.option);
    let mut runs_before = 0..step.run;
    let mut found = None;
    // An interruption is the way to stop once the run has been found.
    let _ = interpreter.follow(&mut start, &mut |_, run, end| {
        found = runs_before.next().is_none().then(|| (run.clone(), end.goes_on()));
        if found.is_some() { Err(Interruption::TooLarge) } else { Ok(()) }
    });
    found
}
