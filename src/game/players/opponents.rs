//! Two opponents who may not know the state. Their best play is an equilibrium, and may need to be *mixed*, which is to
//! leave some options to chance, as a bluff must be. `core/extensive/` finds it, and proves it with both best responses.

use dashu_ratio::RBig;

use super::messages;
use super::unfolding::{Opening, Unfolding};
use crate::chance::{Attempt, Form, Solution};
use crate::core::extensive::{SequenceForm, Sequences, Side, approximate, best_response, exact, varies};
use crate::core::markov::NodeId;
use crate::game::chain::{with_outcomes, with_value};
use crate::game::explore::StateKind;
use crate::game::interpreter::{GameEffort, Interruption, Result, spending};
use crate::game::messages::{depends_on_more, several_first_decisions};
use crate::game::strategy::table;
use crate::game::worth::{as_fraction, short_decimal, shortened};
use crate::ops::rule::Asking;
use crate::value::{Entries, Map, Value};

/// A strategy that cannot be found exactly may give away this share of the range of the scores.
const ROUGH_SHARE: u32 = 2000;

pub fn answer(tree: &Unfolding<'_>, form: Form, tolerance: f64, effort: &GameEffort) -> Result<Attempt> {
    let (game, scores) = (tree.sequence_form(), tree.scores);
    let too_large = || Ok(Attempt::TooLarge(messages::too_large_to_be_exact(scores.first_asked[0])));
    let (solution, strategies) = match form {
        Form::Worth if let Some(tolerance) = as_fraction(tolerance).filter(|_| scores.follow_from_the_first()) => {
            let near = approximate(&game, &tolerance, &spending(effort))?;
            let mean = short_decimal(&near.lower, &near.upper, &tolerance);
            (with_value(scores.means_from_the_first(mean)?), near.strategies)
        }
        Form::Strategy | Form::Simulate => {
            // Half of the steps are kept back, in case the exact equilibrium is out of reach.
            let half = GameEffort::new(effort.steps_left() / 2, &effort.budget);
            let (strategies, note) = match exact(&game, &spending(&half)) {
                Ok(equilibrium) => (equilibrium.strategies, None),
                Err(_) => {
                    let near = approximate(&game, &(scores.range() / RBig::from(ROUGH_SHARE)), &spending(effort))?;
                    let gap = &near.upper - &near.lower;
                    (near.strategies, (!gap.is_zero()).then(|| messages::not_exact(&gap)))
                }
            };
            let rows = if form == Form::Strategy { tree.rows(&strategies)? } else { Vec::new() };
            let (table, several) = table(scores.thinkers(), rows);
            (Solution { note: note.or_else(|| depends_on_more(&several)), ..with_value(table) }, strategies)
        }
        _ => {
            let Ok(equilibrium) = exact(&game, &spending(effort)) else { return too_large() };
            let ends = || tree.ends(&equilibrium.strategies, effort);
            let solution = match form {
                Form::ComparePlays => {
                    with_value(compare_plays(tree, &game, &equilibrium.strategies[Side::Second], effort)?)
                }
                Form::Worth => shortened(with_value(scores.means(&ends()?)?), tolerance)?,
                _ => {
                    // If the mean of unrelated numbers, one for each outcome, is the same for all equilibria, so are the odds.
                    let measure = || tree.measure(|end| (scores.outcome_number(end) as f64).sqrt().sin());
                    let may_vary = !scores.mean_settles(&scores.ends())
                        && varies(&game, &equilibrium, &measure(), &spending(effort)).unwrap_or(true);
                    let outcomes = ends()?.into_iter().map(|(end, chance)| (outcome(tree, end), chance)).collect();
                    let note = may_vary.then(|| messages::OTHER_CHANCES.to_owned());
                    Solution { note, ..with_outcomes(outcomes, effort)? }
                }
            };
            (solution, equilibrium.strategies)
        }
    };
    Ok(Attempt::Solved(Solution { policy: Some(tree.policy(&strategies)?.into()), ..solution }.into()))
}

fn outcome(tree: &Unfolding<'_>, end: NodeId) -> Value {
    if let StateKind::End(outcome) = &tree.sights.graph.state(end).kind { outcome.clone() } else { Value::None }
}

/// The first player's mean after each option of the first decision. After an open play, the game is solved afresh, since
/// the opponent knows of it and makes the best reply to it. A secret play meets the opponent's usual strategy.
fn compare_plays(tree: &Unfolding<'_>, game: &SequenceForm, second: &[RBig], effort: &GameEffort) -> Result<Value> {
    let (sights, spend) = (tree.sights, &spending(effort));
    let decision = |&Opening { thinker, set }: &Opening| match sights.graph.state(tree.turns[thinker][set].state).kind {
        StateKind::Decision { observation, asking, site } => (sights.graph.observation(observation), asking, site),
        _ => unreachable!("a turn is a decision"),
    };
    let openings: Vec<_> = tree.openings.keys().collect();
    let (observation, asking, site) = decision(openings[0]);
    if let Some(other) = openings.get(1) {
        let observed = [decision(other).0, observation];
        return Err(Interruption::Refused(several_first_decisions(site, openings.len(), observed)));
    }
    let (set, chance) = (openings[0].set, tree.among_kept(&tree.openings[0]));
    let plays = &tree.turns[0][set].plays;
    let totals: Vec<RBig> = if asking == Asking::Openly {
        // The games that end before any decision are no part of these means.
        let undecided = game.payoffs.iter().filter(|payoff| payoff.sequences == [Sequences::EMPTY; 2]);
        let undecided = undecided.fold(RBig::ZERO, |total, payoff| total + &game.amounts[payoff.amount]);
        let after = |index| {
            let forced = Unfolding::new(sights, tree.scores).walk(Some(index), effort)?;
            Ok(exact(&forced.sequence_form(), spend)?.value - &undecided)
        };
        (0..plays.len()).map(after).collect::<Result<_>>()?
    } else {
        let totals = best_response(game, Side::First, second, spend)?;
        tree.sequences[0].options(set).map(|sequence| totals[sequence].clone()).collect()
    };
    let mut means = Entries::default();
    for (play, total) in plays.iter().zip(totals) {
        means.insert(sights.announcement(play.announcement).value.0.clone(), Value::number(total / &chance)?);
    }
    Ok(Map::from(means).into())
}
