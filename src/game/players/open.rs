//! Games that are solved on their graph of states: those of perfect information, and those with one thinker. The player of
//! `decide` is such a thinker.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::rc::Rc;

use dashu_ratio::RBig;

use super::knowledge::Knowledge;
use super::messages;
use super::scores::Scores;
use super::strategy::strategy;
use crate::chance::{Attempt, Form, Site, Solution};
use crate::core::markov::{NodeId, Opponent};
use crate::game::beliefs::Beliefs;
use crate::game::best_play::BestPlay;
use crate::game::chain::{MarkovChain, Mean, with_mean, with_outcomes, with_value};
use crate::game::counts;
use crate::game::disproof::disproof;
use crate::game::explore::{GameState, START, StateGraph, StateKind};
use crate::game::interpreter::{GameEffort, Interpreter, Interruption, Result, spending};
use crate::game::leads::Lead;
use crate::game::worth::{approximate_mean, shortened};
use crate::value::Function;

/// What the thinkers play for.
pub struct Stakes<'a> {
    /// The reward of each action of the game.
    pub rewards: Vec<RBig>,
    /// Whether the first thinker wants the greatest total of those, or the least.
    pub direction: Ordering,
    /// It is `None` for the player of `decide`, whose score is the outcome itself.
    pub scores: Option<&'a Scores>,
    pub first_decision: Site,
}

/// The answer for players who are asked by name.
pub fn answer(
    interpreter: &mut Interpreter<'_>,
    graph: &mut StateGraph,
    (scores, lead): (&Scores, Vec<RBig>),
    known: (Vec<bool>, Option<Knowledge>),
    body: &Rc<Function>,
) -> Result<Attempt> {
    let Some(&first_decision) = scores.first_asked.first() else {
        return Ok(Attempt::Solved(with_every_seat_taken(interpreter, graph, scores)?.into()));
    };
    // The first thinker's score is the reward, so an opponent wants as little of it as can be.
    let mut rewards = rewards_of(graph, scores, 0);
    rewards.iter_mut().zip(lead).for_each(|(reward, gain)| *reward += gain);
    let stakes = Stakes { rewards, direction: Ordering::Greater, scores: Some(scores), first_decision };
    with_best_play(interpreter, graph, interpreter.form, stakes, known, body)
}

/// Whether the thinker gains the [lead](crate::game::leads) or loses it. It is `None` unless every count that ends the game is such
/// a lead, and it can be paid as a reward.
pub fn thinker_gains_the_lead(interpreter: &Interpreter<'_>, graph: &StateGraph, scores: &Scores) -> Option<bool> {
    let mut gainer = None;
    for state in graph.states() {
        match &state.kind {
            StateKind::Dropped => return None,
            StateKind::End(outcome) if state.ends_in_a_count() => {
                let lead = Lead::of(outcome, &interpreter.classes)?;
                if *gainer.get_or_insert(lead.gainer.clone()) != lead.gainer {
                    return None;
                }
            }
            _ => {}
        }
    }
    let [thinker] = scores.thinkers() else { return None };
    scores.follow_from_the_first().then_some(gainer? == *thinker)
}

/// `is_transparent` marks the states from which the thinkers always know the state. `knowledge` is how they know it, if
/// their observations alone do not tell them.
pub fn with_best_play(
    interpreter: &mut Interpreter<'_>,
    graph: &mut StateGraph,
    form: Form,
    Stakes { mut rewards, direction, scores, first_decision }: Stakes<'_>,
    (is_transparent, knowledge): (Vec<bool>, Option<Knowledge>),
    body: &Rc<Function>,
) -> Result<Attempt> {
    let effort = &interpreter.effort.clone();
    let solved = |mut solution: Solution| {
        solution.coverage.has_decisions = true;
        Ok(Attempt::Solved(solution.into()))
    };
    if direction == Ordering::Less {
        rewards.iter_mut().for_each(|reward| *reward = -&*reward);
    }
    let opponent = scores.filter(|scores| scores.are_opponents()).map(|scores| opponent(graph, scores));
    let beliefs = Beliefs::add_to(graph, is_transparent, &mut rewards, effort)?;
    let (graph, start) = (&*graph, beliefs.start());
    // The means of players with seats may depend on how the thinkers break ties, which bounds do not tell.
    if scores.is_none_or(Scores::follow_from_the_first)
        && let Some(mean) = approximate_mean(interpreter, graph, start, &rewards, opponent.as_ref())?
    {
        return solved(match scores {
            Some(scores) => with_value(scores.means_from_the_first(mean)?),
            None => with_mean(form, if direction == Ordering::Less { -mean } else { mean })?,
        });
    }
    let play = BestPlay::find(graph, &beliefs, &rewards, opponent.as_ref(), first_decision, effort)?;
    let mut play = BestPlay { direction, ..play };
    let chain = MarkovChain { graph, start, edges: &|node| graph.mdp.edges(play.actions[node]) };
    let drops = graph.states().any(|state| matches!(state.kind, StateKind::Dropped));
    let mean = play.mean_after(play.actions[start]);

    let mut solution = match (form, scores) {
        (Form::Strategy, Some(scores)) => strategy(&play, scores, effort)?,
        (Form::Strategy, None) => play.strategy(effort)?,
        (Form::ComparePlays, _) => with_value(play.compare_plays(effort)?),
        (Form::Prove, _) if chain.can_end_false() => {
            return disproof(interpreter, graph, Some(&play), body).ok_or(Interruption::TooLarge);
        }
        (Form::Worth, Some(scores)) if scores.follow_from_the_first() && !drops => {
            with_value(scores.means_from_the_first(mean)?)
        }
        (Form::Worth, Some(scores)) => means(&chain, scores, effort)?,
        (Form::Odds | Form::Mean, Some(scores)) => {
            let note = ties_may_matter(&play, scores).then(|| messages::OTHER_CHANCES.to_owned());
            Solution { note, ..chain.solution(Form::Odds, Mean::Known(mean), effort)? }
        }
        (Form::Odds, None) if graph.states().any(GameState::ends_in_a_count) => {
            with_outcomes(counts::outcomes(&play, effort)?, effort)?
        }
        _ => chain.solution(form, Mean::Known(mean), effort)?,
    };
    let policy = knowledge.map_or_else(|| play.policy(), |it| it.into_policy(|node| play.move_at(node)));
    solution.policy = Some(policy.into());
    solved(shortened(solution, interpreter.tolerance)?)
}

/// For each action, the score of the player with this index, if the game ends there.
fn rewards_of(graph: &StateGraph, scores: &Scores, player: usize) -> Vec<RBig> {
    graph.mdp.nodes().flat_map(|node| graph.mdp.actions(node).map(move |_| scores.score(node, player))).collect()
}

/// The second of two opponents. Endless play might be worth as much as any outcome, or as a draw.
fn opponent(graph: &StateGraph, scores: &Scores) -> Opponent {
    let is_second = |id| *graph.player(id) == scores.thinkers()[1];
    let acts_at = graph.states().map(|state| state.observation().is_some_and(is_second)).collect();
    let ends = || graph.mdp.nodes().filter(|&node| scores.is_end(node));
    let draws = ends().take(1).map(|end| (scores.score(end, 0) + scores.score(end, 1)) / RBig::from(2u8));
    let worths: BTreeSet<RBig> = ends().map(|end| scores.score(end, 0)).chain(draws).collect();
    let [least, most] = [worths.first(), worths.last()].map(|worth| worth.cloned().unwrap_or_default());
    Opponent { acts_at, endless: if least == most { [least - RBig::ONE, most + RBig::ONE] } else { [least, most] } }
}

fn with_every_seat_taken(interpreter: &Interpreter<'_>, graph: &StateGraph, scores: &Scores) -> Result<Solution> {
    let mean = |player| approximate_mean(interpreter, graph, START, &rewards_of(graph, scores, player), None);
    if let Some(means) = (0..scores.players.len()).map(mean).collect::<Result<Option<Vec<_>>>>()? {
        return Ok(with_value(scores.as_map(means.into_iter())?));
    }
    let chain = MarkovChain { graph, start: START, edges: &|node| graph.mdp.all_edges(node) };
    Ok(shortened(means(&chain, scores, &interpreter.effort)?, interpreter.tolerance)?)
}

fn means(chain: &MarkovChain<'_>, scores: &Scores, effort: &GameEffort) -> Result<Solution> {
    let mut ends = chain.graph.mdp.visits(vec![(chain.start, RBig::ONE)], chain.edges, &spending(effort))?;
    ends.retain(|&(node, _)| scores.is_end(node));
    // If `given` has dropped every case, a solution with nothing in it says so.
    Ok(if ends.is_empty() { Solution::default() } else { with_value(scores.means(&ends)?) })
}

/// Whether other ways of breaking ties might give other chances, though they give the same means.
fn ties_may_matter(play: &BestPlay<'_>, scores: &Scores) -> bool {
    let best_actions = &play.optimum.best_actions;
    let nodes = play.graph.mdp.reachable(play.beliefs.start(), |node| best_actions[node].iter().copied());
    let ends: Vec<NodeId> = nodes.iter().copied().filter(|&node| scores.is_end(node)).collect();
    !scores.mean_settles(&ends) && nodes.iter().any(|&node| best_actions[node].len() > 1)
}
