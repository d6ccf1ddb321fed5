//! Finds a *witness* to a failure: one real performance in which the program fails.
//!
//! The failing case has recorded what each choice picked, as symbolic values. This finds one deal that satisfies the
//! case's path condition, and evaluates those values in it. The ordinary evaluator then replays the picks, and makes
//! the error that the user sees.

use crate::chance::Pick;
use crate::ops::operators;
use crate::solve::effort::{Result, SolverStop};
use crate::solve::symbolic::{DealtFaces, LazyOrder, Sym};
use crate::solve::walk::{OperationCall, Solver};
use crate::value::{Callable, Function, Map, Same, Value};

pub fn witness(solver: &mut Solver<'_>) -> Result<Vec<Pick>> {
    let deal = solver.state.find_deal()?;
    let picks = solver.state.picks();
    let pick = |Pick { site, value }: Pick<Sym>| Ok(Pick { site, value: value_in(solver, &value, &deal)? });
    picks.into_iter().map(pick).collect()
}

/// The ordinary value that a symbolic one has in a deal.
fn value_in(solver: &mut Solver<'_>, value: &Sym, deal: &DealtFaces) -> Result<Value> {
    Ok(match value {
        Sym::Known(Same(value)) => value.clone(),
        Sym::Unknown(unknown) => solver.state.leaf_in(unknown, deal),
        Sym::List(items) => each_in(solver, items, deal)?.into(),
        Sym::Filtered { present, items } => {
            let items = each_in(solver, present, deal)?.into_iter().zip(items.iter());
            let kept: Vec<_> =
                items.filter(|(present, _)| *present == Value::True).map(|(_, item)| item.clone()).collect();
            each_in(solver, &kept, deal)?.into()
        }
        Sym::Map { keys: Same(keys), values } => {
            let keys = keys.as_list().into_iter().flat_map(|keys| keys.iter());
            keys.zip(each_in(solver, values, deal)?).collect::<Map>().into()
        }
        Sym::Closure { code, arity, chooses, captured } => {
            Function::new(Callable::Script(*code), *arity, each_in(solver, captured, deal)?, *chooses).into()
        }
        Sym::Lazy(lazy) => {
            let budget = solver.effort().budget.clone();
            let mut inputs = each_in(solver, &lazy.inputs, deal)?;
            let result = match lazy.order {
                LazyOrder::AtNames | LazyOrder::Lost => return Err(SolverStop::TooLarge),
                LazyOrder::Shuffled(number, _) | LazyOrder::Cut(number, _) => {
                    // If nothing read the order, the failure does not depend on it, and any order will do.
                    let order = solver.state.forced_order(number).unwrap_or(&lazy.items).clone();
                    Some(value_in(solver, &order, deal)?)
                }
                LazyOrder::Sorted => {
                    let items = Sym::known(value_in(solver, &lazy.items, deal)?);
                    solver.sorted(&items)?.value().cloned()
                }
                LazyOrder::Joined => operators::join(inputs.remove(0), inputs.remove(0), &budget).ok(),
                LazyOrder::After(id, span) | LazyOrder::MapAfter(id, span) => {
                    solver.perform(OperationCall { id, span }, inputs)
                }
                LazyOrder::GroupAfter(id, span) => {
                    let key = inputs.pop().unwrap_or_default();
                    let groups = solver.perform(OperationCall { id, span }, inputs);
                    groups.and_then(|groups| operators::field(&groups, &key).ok())
                }
            };
            result.ok_or(SolverStop::Impossible)?
        }
    })
}

fn each_in(solver: &mut Solver<'_>, values: &[Sym], deal: &DealtFaces) -> Result<Vec<Value>> {
    values.iter().map(|value| value_in(solver, value, deal)).collect()
}
