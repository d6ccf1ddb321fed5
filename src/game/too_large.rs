//! Says why a game is too large, and what can be done instead. That depends on how far the engine got: it finds the states,
//! then adds the player's beliefs, and then solves the graph.

use dashu_base::Abs;
use dashu_ratio::RBig;
use foldhash::HashSet;
use foldhash::fast::RandomState;
use indexmap::{IndexMap, IndexSet};

use super::bytecode::{Instruction, Opcode, SlotOrConstant};
use super::explore::{StateGraph, StateKind};
use super::growth::Growth;
use super::interpreter::Interpreter;
use super::messages::CAP;
use super::players::use_bots;
use super::run::Run;
use crate::chance::{Attempt, Form};
use crate::core::markov::NodeId;
use crate::error::Code;
use crate::ops::YOU;
use crate::ops::rule::Asking;
use crate::source::Span;
use crate::value::{Callable, Distinct, FunctionId, Same, Value};
use crate::wording::grouped;

/// A number is blamed for the states only if it has come to a new high or low on this many turns.
const STILL_GROWING: usize = 200;
/// Calls that wait for one another are blamed for the states only if there are this many at once.
const MANY_CALLS: usize = 200;
/// How many states are looked at to find a list to blame, and how many of them it must differ in. Fewer are enough for a list that
/// grows, since it will come to many more.
const SAMPLE: usize = 2000;
const MANY_VALUES: usize = 100;
const MANY_VALUES_IF_GROWING: usize = 20;

const KEEP_LESS: &str = "each value of that list makes another state, so keep only what matters of it: its total, its length, or \
                         if the order does not matter, its items sorted. To throw dice or mix cards, use `roll`, \
                         `shuffle`, `riffle` or `interleave`, and not a loop";

/// For `worth`, a question with no players is `Unsuited`, which lets the other engines try it.
pub fn explain(interpreter: &mut Interpreter<'_>, graph: &StateGraph, start: &Run) -> Attempt {
    let asking = first_asking(interpreter, start.frame().code.function, &mut HashSet::default());
    let bots = bots_advice(interpreter, graph, asking);
    let states = grouped(graph.states().len());
    let first_decision = graph.states().find_map(|state| match state.kind {
        StateKind::Decision { site, .. } => Some(site.span),
        _ => None,
    });
    let (error, cure) = if let Some(at) = first_decision.filter(|_| graph.is_adding_beliefs && !graph.has_doubt) {
        let error = Code::Limit
            .error(format!("this game has {states} states, which is too many to follow the player's memory through"))
            .label(at, "the player needs their memory to tell apart states that look the same here");
        let cure = "show in `seen` all that the rest of the game depends on, even what the player could remember";
        (error, Some(cure.to_owned()))
    } else if let Some(at) = first_decision.filter(|_| graph.is_adding_beliefs) {
        let error = Code::Limit
            .error("the player can come to know too many different things to work out the best play exactly")
            .label(at, "what is not shown here has to be guessed from all that came before");
        (error, Some("if the player would know more at the table, show it in `seen`".to_owned()))
    } else if graph.is_explored() && interpreter.tolerance > 0.0 {
        let message = format!("this game has {states} states, and it takes too long to make sure of its worth");
        (Code::Limit.error(message), Some("allow a larger error, or make the game shorter".to_owned()))
    } else if graph.is_explored() {
        let message = format!("this game has {states} states, and its exact fractions grow too long to work out");
        let cure = "`worth 0.0001 { … }` needs no fractions: it gives the mean outcome, or the chance of `true`, to within \
                    that error";
        (Code::Limit.error(message), (!interpreter.form.is_proof()).then(|| cure.to_owned()))
    } else {
        let error = Code::Limit.error("this game can go in too many ways to be worked out exactly");
        if let Some(Growth { latest, loop_at, .. }) = endless_number(interpreter, graph) {
            let label = format!("a number here keeps coming to new values, such as {}", latest.shortened(24));
            (error.label(*loop_at, label), Some(format!("if that number has no bound, {CAP}")))
        } else if let Some(run) = deep_run(interpreter, graph) {
            let label = format!("each call here waits for the next, and {} are waiting", grouped(run.frames.len()));
            let cure = "make that call the last thing that the function does, and pass it what has changed, as in \
                        `winner (next player)` in place of `next (winner ())`";
            (error.label(run.loop_at, label), Some(cure.to_owned()))
        } else {
            let at = graph.states().last().map_or(start.loop_at, |state| state.at);
            let count =
                if graph.states().len() > 1000 { format!(", with over {states} states") } else { String::new() };
            let error = error.label(at, format!("they grow too many here{count}"));
            match most_varied_list(interpreter, graph) {
                Some(name) => {
                    (error.label(name, "this list comes to many different values"), Some(KEEP_LESS.to_owned()))
                }
                None => (error, None),
            }
        }
    };
    let cures: Vec<_> = cure.into_iter().chain(bots).collect();
    let error = if cures.is_empty() { error } else { error.help(cures.join("; or ")) };
    let error = interpreter.effort.with_what_ran_out(error);
    let has_players = asking.is_some() || first_decision.is_some() || !interpreter.seated.is_empty();
    if interpreter.form == Form::Worth && !has_players { Attempt::Unsuited(error) } else { Attempt::TooLarge(error) }
}

/// A number that is still growing, with no sign that the game will stop it: the game has a loop that need not end, and has
/// compared nothing with a number well beyond this one, as it would in `while turns < 1000`.
fn endless_number<'a>(interpreter: &Interpreter<'_>, graph: &'a StateGraph) -> Option<&'a Growth> {
    let growth = graph.watcher.fastest_growing().filter(|growth| growth.records >= STILL_GROWING)?;
    let farthest = graph.states().last()?.distance;
    let has_cap = growth.latest.as_number()?.abs() < RBig::from(interpreter.greatest_compared / 20 * 19);
    (interpreter.may_be_endless && !has_cap && growth.distance >= farthest - farthest / 10).then_some(growth)
}

/// The last state that was found, if it has so many calls in progress that they are likely to blame.
fn deep_run(interpreter: &mut Interpreter<'_>, graph: &StateGraph) -> Option<Run> {
    let mut latest_first = (0..graph.states().len()).rev().map(NodeId::new);
    latest_first.find_map(|node| graph.run_at(interpreter, node)).filter(|run| run.frames.len() >= MANY_CALLS)
}

/// The name of the list that has the most different values, if it has many. A record of all that has happened is the usual
/// reason that a small game has millions of states. A list whose length never changes is likely a few scores, and is not blamed.
fn most_varied_list(interpreter: &mut Interpreter<'_>, graph: &StateGraph) -> Option<Span> {
    let mut lists: IndexMap<Span, Distinct<usize>, RandomState> = IndexMap::default();
    for node in (0..graph.states().len()).step_by(1 + graph.states().len() / SAMPLE) {
        let Some(run) = graph.run_at(interpreter, NodeId::new(node)) else { continue };
        for frame in run.frames.iter().filter(|frame| !frame.code.is_prelude) {
            let names = &interpreter.program.functions[frame.code.function].names;
            for (slot, value) in run.live(frame) {
                let value = &interpreter.classes.sorted_items(value).unwrap_or_else(|| value.clone());
                if let (Some(list), Some(&(_, name))) = (value.as_list(), names.iter().find(|name| name.0 == slot)) {
                    lists.entry(name).or_default().insert(Same(value.clone()), list.len());
                }
            }
        }
    }
    lists.retain(|_, lengths| {
        let (least, most) = (lengths.values().min(), lengths.values().max());
        let grows = lengths.values().next() == least;
        least != most && lengths.len() >= if grows { MANY_VALUES_IF_GROWING } else { MANY_VALUES }
    });
    lists.into_iter().max_by_key(|(_, values)| values.len()).map(|(name, _)| name)
}

/// How to let bots play, if anyone has no seat. The players who would be asked later in the game are not known.
fn bots_advice(interpreter: &Interpreter<'_>, graph: &StateGraph, asking: Option<Asking>) -> Option<String> {
    let players: IndexSet<&Value, RandomState> = graph.observation_ids().map(|id| graph.player(id)).collect();
    let players: Vec<Value> = players.into_iter().cloned().collect();
    match asking {
        _ if interpreter.form.is_proof() || matches!(interpreter.form, Form::Strategy) => None,
        _ if players.is_empty() && (graph.is_explored() || !interpreter.seated.is_empty()) => None,
        _ if graph.is_explored() || players == [YOU.into()] => Some(use_bots(&players)),
        Some(Asking::Alone(_)) => Some(use_bots(&[YOU.into()])),
        None if players.is_empty() => None,
        _ => Some(format!("{}, with a seat for each player of the game", use_bots(&players))),
    }
}

/// How the first decision in a function's text is asked, or in those that it names. The engine may have given up before it
/// came to any.
fn first_asking(
    interpreter: &mut Interpreter<'_>,
    function: FunctionId,
    seen: &mut HashSet<FunctionId>,
) -> Option<Asking> {
    let code = seen.insert(function).then(|| interpreter.bytecode(function))?;
    code.instructions.iter().find_map(|instruction| match instruction {
        Instruction::Call { callee: SlotOrConstant::Constant(Value::Function(callee)), .. }
            if let Callable::Script(code) = callee.callable =>
        {
            first_asking(interpreter, code, seen)
        }
        Instruction::Compute { opcode: Opcode::Closure { code, .. }, .. } => first_asking(interpreter, *code, seen),
        _ => instruction.asking(),
    })
}
