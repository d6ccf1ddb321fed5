//! From the states of a game to the answer that its form asks for.

use std::cmp::Ordering;
use std::rc::Rc;

use dashu_ratio::RBig;

use super::beliefs::{merge_bisimilar, transparent_states};
use super::chain::{MarkovChain, Mean, with_mean};
use super::counters::Counters;
use super::explore::{GameState, START, StateGraph, StateKind};
use super::interpreter::{Interpreter, Interruption, Result, spending};
use super::messages;
use super::players::{self, Stakes, with_best_play};
use super::rewards::CounterFlow;
use super::worth::{approximate_mean, shortened};
use crate::chance::{Attempt, Form, Site, Solution};
use crate::core::markov::{Edge, Mdp, components};
use crate::ops::rule::Asking;
use crate::value::{Function, Kind, Value};

pub fn answer(
    interpreter: &mut Interpreter<'_>,
    graph: &mut StateGraph,
    counters: &mut Counters,
    body: &Rc<Function>,
) -> Result<Attempt> {
    graph.mdp.chances = interpreter.chances.clone();
    let decision = check_decisions(graph)?;
    check_that_it_ends(interpreter, graph, decision.is_some())?;
    // A proof may have to show a failing case, and that is found by running the game along its edges again.
    if decision.is_some() && !interpreter.form.is_proof() {
        merge_bisimilar(graph);
    }
    let asks_by_name = |asking: &Asking| !matches!(asking, Asking::Alone(_));
    let has_named_players = match decision {
        Some((asking, _)) => asks_by_name(&asking),
        None => interpreter.form == Form::Worth && interpreter.seated.values().flatten().any(asks_by_name),
    };
    if has_named_players {
        return players::answer(interpreter, graph, counters, body);
    }
    // Only named players have a use for a lead, so for anyone else it must be known, as any other map is.
    let has_lead = |state: &&GameState| matches!(&state.kind, StateKind::End(Value::Map(_))) && state.ends_in_a_count();
    if let Some(end) = graph.states().find(has_lead) {
        counters.rule_out(end.counters[0]);
        return Err(Interruption::GuessesChanged);
    }
    let is_no_number = |state: &GameState| {
        matches!(&state.kind, StateKind::End(outcome) if outcome.kind() != Kind::Number) && !state.ends_in_a_count()
    };
    // If some outcome is no number, the form gives its odds instead. The `| mean` after it then reports the error.
    let form =
        if interpreter.form == Form::Mean && graph.states().any(is_no_number) { Form::Odds } else { interpreter.form };
    match decision {
        None => by_chance_alone(graph, counters, form, interpreter).map(|solution| Attempt::Solved(solution.into())),
        Some((asking, site)) => {
            players::check_seats_are_used(interpreter, &[], site)?;
            // In a proof the player tries to make the claim true, whichever word the game uses for its decisions.
            let wants_least = asking == Asking::Alone(Ordering::Less) && !form.is_proof();
            let direction = if wants_least { Ordering::Less } else { Ordering::Greater };
            let rewards = CounterFlow::of(graph).rewards(graph, counters, &interpreter.effort)?;
            let stakes = Stakes { rewards, direction, scores: None, first_decision: site };
            with_best_play(interpreter, graph, form, stakes, (transparent_states(graph), None), body)
        }
    }
}

fn by_chance_alone(
    graph: &StateGraph,
    counters: &mut Counters,
    form: Form,
    interpreter: &Interpreter<'_>,
) -> Result<Solution> {
    if matches!(form, Form::Strategy | Form::ComparePlays) {
        return Err(Interruption::Refused(messages::no_decision(form)));
    }
    for state in graph.states().filter(|state| form == Form::Worth && !state.ends_in_a_count()) {
        if let StateKind::End(outcome) = &state.kind
            && !matches!(outcome.kind(), Kind::Number | Kind::Truth)
        {
            return Err(Interruption::Refused(messages::has_no_mean(outcome)));
        }
    }
    let flow = CounterFlow::of(graph);
    if let Some(end) = graph.states().find(|state| state.ends_in_a_count()).filter(|_| form == Form::Odds) {
        if let Some(at) = flow.endless_count(graph).filter(|_| interpreter.form == Form::Odds) {
            return Err(Interruption::Refused(messages::endless_outcomes(at)));
        }
        // The odds of each value are wanted, and the count has not been shown to be endless. So it goes back into the
        // state, and the game is explored again.
        counters.rule_out(end.counters[0]);
        return Err(Interruption::GuessesChanged);
    }
    let effort = &interpreter.effort;
    let rewards = flow.rewards(graph, counters, effort)?;
    if let Some(mean) = approximate_mean(interpreter, graph, START, &rewards, None)? {
        return with_mean(form, mean);
    }
    let chain = MarkovChain { graph, start: START, edges: &|node| graph.mdp.all_edges(node) };
    Ok(shortened(chain.solution(form, Mean::OfRewards(&rewards), effort)?, interpreter.tolerance)?)
}

/// Refuses a game whose decisions have no best option. Otherwise gives the kind and the place of the first decision,
/// if there is one.
fn check_decisions(graph: &StateGraph) -> Result<Option<(Asking, Site)>> {
    let mut first = None;
    for state in graph.states() {
        let refusal = match (&state.kind, first) {
            (&StateKind::Decision { asking, site, .. }, _) => {
                let (first_asking, first_site) = *first.get_or_insert((asking, site));
                let has_decide = [first_asking, asking].iter().any(|asking| matches!(asking, Asking::Alone(_)));
                (has_decide && first_asking != asking).then(|| messages::does_not_mix(first_site, site))
            }
            (StateKind::Dropped, _) if state.has_decided => Some(messages::given_after_decision(state.at)),
            (StateKind::End(outcome), Some((Asking::Alone(_), site)))
                if state.has_decided && !state.ends_in_a_count() =>
            {
                (!matches!(outcome.kind(), Kind::Number | Kind::Truth))
                    .then(|| messages::outcome_has_no_order(site, outcome))
            }
            _ => None,
        };
        refusal.map_or(Ok(()), |error| Err(Interruption::Refused(error)))?;
    }
    Ok(first)
}

/// Refuses a game that can get *stuck*: come to a state from which no path leads to an end.
fn check_that_it_ends(interpreter: &mut Interpreter<'_>, graph: &StateGraph, has_decisions: bool) -> Result<()> {
    let mdp = &graph.mdp;
    let can_end = mdp.can_reach(|node| mdp.is_terminal(node), |_, _| true);
    let Some(first_stuck) = mdp.nodes().find(|&node| !can_end[node]) else { return Ok(()) };

    // The chance of that comes from a copy of the game in which options are picked at random, and a stuck state ends it.
    let mut at_random = Mdp::with_chances(mdp.chances.clone());
    for node in mdp.nodes() {
        let share = at_random.chances.ratio(1, mdp.actions(node).len() as u64);
        let edges = mdp.all_edges(node).iter().filter(|_| can_end[node]);
        let edges: Vec<_> =
            edges.map(|edge| Edge { chance: at_random.chances.times(share, edge.chance), ..*edge }).collect();
        at_random.add_action(edges);
        at_random.finish_node();
    }
    let visits =
        at_random.visits(vec![(START, RBig::ONE)], |node| at_random.all_edges(node), &spending(&interpreter.effort))?;
    let stuck = visits.into_iter().filter(|&(node, _)| !can_end[node]);
    let chance = stuck.fold(RBig::ZERO, |total, (_, chance)| total + chance);

    // The state to show is one that the game keeps coming back to, and not one on the way there.
    let trap = components([first_stuck], |node| mdp.all_edges(node), |_| true).swap_remove(0);
    let node = trap.into_iter().min().unwrap_or(first_stuck);
    let run = graph.run_at(interpreter, node).ok_or(Interruption::TooLarge)?;
    let held = run.frames.iter().flat_map(|frame| run.live(frame)).map(|(_, value)| value.clone());
    let held: Vec<_> = held.filter(|value| !matches!(value.kind(), Kind::Function | Kind::None)).take(4).collect();
    Err(Interruption::Refused(messages::stuck(graph.state(node).at, &chance, &held, has_decisions)))
}
