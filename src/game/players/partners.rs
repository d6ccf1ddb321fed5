//! Partners who do not know all that the others know. They may agree beforehand on a *code*: an option for every turn
//! that any of them can have. `core/extensive/` searches for one with which they never lose.

use std::rc::Rc;

use dashu_ratio::RBig;

use super::messages;
use super::unfolding::Unfolding;
use crate::chance::{Attempt, Coverage, Form, Solution};
use crate::core::extensive::{SequenceId, Sequences, find_code};
use crate::game::chain::{with_outcomes, with_value};
use crate::game::disproof::disproof;
use crate::game::interpreter::{Interpreter, Interruption, Result, spending};
use crate::game::messages::depends_on_more;
use crate::game::strategy::table;
use crate::value::{Function, Value};

pub fn answer(interpreter: &mut Interpreter<'_>, tree: &Unfolding<'_>, body: &Rc<Function>) -> Result<Attempt> {
    let (effort, scores, form) = (&interpreter.effort.clone(), tree.scores, interpreter.form);
    let site = scores.first_asked[0];
    if form == Form::ComparePlays {
        return Err(Interruption::Refused(messages::no_best_for_partners(scores.thinkers(), site)));
    }
    let losses = tree.leaves().filter(|&(end, _)| scores.first_score(end).is_zero());
    let losses: Vec<SequenceId> = losses.flat_map(|(_, sequences)| sequences).copied().collect();
    let Ok(code) = find_code(&tree.sequences, &losses, &spending(effort)) else {
        return Ok(Attempt::TooLarge(messages::too_many_codes(site)));
    };
    let Some(code) = code else {
        return match form {
            Form::Holds => Ok(Attempt::Solved(with_value(Value::False).into())),
            Form::Prove => disproof(interpreter, tree.sights.graph, None, body).ok_or(Interruption::TooLarge),
            _ => Err(Interruption::Refused(messages::no_code(scores.thinkers(), site))),
        };
    };

    let pure = |(thinker, plays): (usize, &Vec<usize>)| tree.pure_strategy(thinker, |set, _| plays[set]);
    let mut strategies: Vec<_> = code.iter().enumerate().map(pure).collect();
    let cases = keep_what_is_used(tree, &mut strategies);
    let solution = match form {
        Form::Strategy => {
            let (table, several) = table(scores.thinkers(), tree.rows(&strategies)?);
            Solution { note: depends_on_more(&several), ..with_value(table) }
        }
        Form::Worth => with_value(scores.means_from_the_first(RBig::ONE)?),
        Form::Prove | Form::Holds => Solution {
            coverage: Coverage { covered: cases.into(), counts_groups: true, ..Coverage::default() },
            ..Solution::default()
        },
        _ => with_outcomes(vec![(Value::True, RBig::ONE)], effort)?,
    };
    Ok(Attempt::Solved(Solution { policy: Some(tree.policy(&strategies)?.into()), ..solution }.into()))
}

/// Clears the turns that never come when everyone keeps to the code, such as the answer to a signal that is never sent.
/// Gives the number of leaves that do come.
fn keep_what_is_used(tree: &Unfolding<'_>, strategies: &mut [Vec<RBig>]) -> usize {
    let plans: Vec<_> = tree.sequences.iter().zip(&*strategies).map(|(it, strategy)| it.plan(strategy)).collect();
    let is_played = |leaf: &&[SequenceId]| plans.iter().zip(*leaf).all(|(plan, &sequence)| !plan[sequence].is_zero());
    let played: Vec<_> = tree.leaves().map(|(_, sequences)| sequences).filter(is_played).collect();
    for (thinker, (sequences, strategy)) in tree.sequences.iter().zip(strategies).enumerate() {
        let mut used = vec![RBig::ZERO; strategy.len()];
        used[Sequences::EMPTY] = RBig::ONE;
        played.iter().for_each(|leaf| used[leaf[thinker]] = RBig::ONE);
        for set in sequences.information_sets().rev() {
            if sequences.options(set).any(|sequence| !used[sequence].is_zero()) {
                used[sequences.parent(set)] = RBig::ONE;
            }
        }
        *strategy = used;
    }
    played.len()
}
