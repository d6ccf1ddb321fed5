//! Games with decisions. The player of `decide` needs only `open.rs`, and the rest is for players who are asked by name.
//! `docs/players-engine.md` defines the terms, and names the methods.
//!
//! The states have been found as for any game. A *thinker* is a player with no seat, whose best play is wanted. How the
//! game is solved depends on what the thinkers know:
//!
//! | The thinkers | It is | Solved in |
//! |---|---|---|
//! | Each knows the state whenever they decide | A stochastic game of perfect information | `open.rs` |
//! | One, who may not know the state | A partially observable Markov decision process | `open.rs`, with beliefs |
//! | Two opponents who may not | A zero-sum game in extensive form | `opponents.rs` |
//! | Partners who may not | A search for a code | `partners.rs` |

mod knowledge;
mod messages;
mod mixes;
mod open;
mod opponents;
mod partners;
mod scores;
mod sights;
mod strategy;
mod unfolding;

use std::rc::Rc;

use dashu_ratio::RBig;

use self::knowledge::Knowledge;
pub use self::messages::use_bots;
pub use self::open::{Stakes, with_best_play};
use self::scores::Scores;
use self::sights::Sights;
use self::unfolding::Unfolding;
use super::beliefs::transparent_states;
use super::counters::Counters;
use super::explore::{START, StateGraph};
use super::interpreter::{Interpreter, Interruption, Result};
use super::rewards::CounterFlow;
use crate::chance::{Attempt, Form, Site};
use crate::inspect::Finding;
use crate::resolve::tree::{Callee, Expr, Node};
use crate::syntax::ast::Comparison;
use crate::value::{Callable, Function, Value};

pub fn answer(
    interpreter: &mut Interpreter<'_>,
    graph: &mut StateGraph,
    counters: &mut Counters,
    body: &Rc<Function>,
) -> Result<Attempt> {
    let scores = Scores::of(interpreter, graph);
    let counter = graph.states().find(|state| state.ends_in_a_count()).map(|end| end.counters[0]);
    let mut lead = Vec::new();
    if let Some(counter) = counter {
        let gains = scores.as_ref().ok().and_then(|scores| open::thinker_gains_the_lead(interpreter, graph, scores));
        let Some(gains) = gains else {
            // The scores will be read from the states that end the game, so those must be known.
            counters.rule_out(counter);
            return Err(Interruption::GuessesChanged);
        };
        lead = CounterFlow::of(graph).rewards(graph, counters, &interpreter.effort)?;
        lead.iter_mut().filter(|_| !gains).for_each(|reward| *reward = -&*reward);
    }
    let scores = scores.map_err(Interruption::Refused)?;
    if let Some(&site) = scores.first_asked.first() {
        check_seats_are_used(interpreter, &scores.players, site)?;
    }
    if scores.are_partners() {
        check_partners_are_meant(interpreter, &scores, body)?;
    }
    let mut attempt = solve(interpreter, graph, &scores, lead, body)?;
    if let Attempt::Solved(solution) = &mut attempt {
        solution.coverage.has_decisions = !scores.thinkers().is_empty();
        solution.coverage.has_partners = scores.are_partners();
        if scores.are_partners() && matches!(interpreter.form, Form::Odds | Form::Mean | Form::Simulate) {
            solution.note = Some(messages::playing_as_partners(scores.thinkers()));
        }
    }
    Ok(attempt)
}

/// `lead` is what each action adds to the first thinker's score, or is empty if the game has no [lead](super::leads).
fn solve(
    interpreter: &mut Interpreter<'_>,
    graph: &mut StateGraph,
    scores: &Scores,
    lead: Vec<RBig>,
    body: &Rc<Function>,
) -> Result<Attempt> {
    let is_transparent = transparent_states(graph);
    let is_alone = scores.thinkers().len() == 1;
    // Beliefs cost more than perfect knowledge does, but the other forms show more with them.
    if is_transparent[START] || (is_alone && interpreter.form != Form::Worth) {
        return open::answer(interpreter, graph, (scores, lead), (is_transparent, None), body);
    }
    let sights = Sights::of(graph);
    let effort = &interpreter.effort.clone();
    let knowledge = Knowledge::if_perfect(&sights, scores.thinkers(), effort)?;
    if knowledge.is_some() || is_alone {
        let is_transparent = is_transparent.into_iter().map(|it| it || knowledge.is_some()).collect();
        return open::answer(interpreter, graph, (scores, lead), (is_transparent, knowledge), body);
    }
    let tree = Unfolding::new(&sights, scores);
    if let Some(at) = tree.endless_loop() {
        return Err(Interruption::Refused(messages::hidden_and_endless(scores.thinkers(), at)));
    }
    let Ok(tree) = tree.walk(None, effort) else {
        return Ok(Attempt::TooLarge(messages::too_many_histories(scores.thinkers(), scores.first_asked[0])));
    };
    if scores.are_partners() {
        partners::answer(interpreter, &tree, body)
    } else {
        opponents::answer(&tree, interpreter.form, interpreter.tolerance, effort)
    }
}

/// Refuses a seat for someone who is no part of the game. It is likely a misspelt name, whose player would then play their
/// best, unnoticed.
pub fn check_seats_are_used(interpreter: &Interpreter<'_>, players: &[Value], decision: Site) -> Result<()> {
    let unused = interpreter.seated.iter().find(|(player, asking)| asking.is_none() && !players.contains(player));
    unused.map_or(Ok(()), |(player, _)| Err(Interruption::Refused(messages::unused_seat(player, decision))))
}

/// Refuses `prove { game () == Ann }`. Its outcome is a truth, so the opponent would play for Ann's win too.
fn check_partners_are_meant(interpreter: &Interpreter<'_>, scores: &Scores, body: &Function) -> Result<()> {
    let Callable::Script(id) = body.callable else { unreachable!("the body of a form is script code") };
    let last = result_of(&interpreter.program.functions[id].body);
    let Node::Compare(comparison, sides) = &last.node else { return Ok(()) };
    let thinker = |expr: &Expr| {
        expr.as_constant().filter(|name| name.as_text().is_some() && scores.thinkers().contains(name)).cloned()
    };
    // This finds `winner == Ann`, `scores.Ann > 0` and `scores | get Ann > 0`. It leaves `guess == hands.Ann` alone, since
    // that is what partners play for.
    let named_in = |side: &Expr| match &side.node {
        _ if matches!(comparison, Comparison::Equal | Comparison::NotEqual) => thinker(side),
        Node::Binary(..) => side.parts().into_iter().find_map(thinker),
        Node::Call(call) if matches!(call.callee, Callee::Operation(_)) && !side.chooses => {
            side.parts().into_iter().find_map(thinker)
        }
        _ => None,
    };
    if let Some(player) = sides.iter().map(result_of).find_map(named_in)
        && let Some(sources) = interpreter.evaluator.sources()
        && let Some(error) = Finding::from(messages::opponent_helps(last.span, &player)).into_report(sources)
    {
        return Err(Interruption::Refused(error));
    }
    Ok(())
}

/// The part of an expression that gives its value, without the marks that the resolver and the optimiser put around it.
fn result_of(expr: &Expr) -> &Expr {
    match &expr.tail().node {
        Node::Claim(_, inner) | Node::Returning(inner) | Node::Merged(inner) => result_of(inner),
        Node::Remembered(inner) | Node::Remembering(inner) => result_of(inner),
        _ => expr.tail(),
    }
}
