//! Turns a failing case into the picks of one real performance, for the ordinary evaluator to replay.

use crate::chance::Pick;
use crate::ops::operators;
use crate::solve::effort::{Result, Stop};
use crate::solve::symbolic::{Deal, Order, Sym};
use crate::solve::walk::{Solver, Use};
use crate::value::{Callable, Function, Map, Same, Value};

pub fn witness(solver: &mut Solver<'_>) -> Result<Vec<Pick>> {
    let deal = solver.cases.find_deal()?;
    let picks = solver.cases.picks();
    let pick = |Pick { site, value }: Pick<Sym>| Ok(Pick { site, value: value_in(solver, &value, &deal)? });
    picks.into_iter().map(pick).collect()
}

fn value_in(solver: &mut Solver<'_>, value: &Sym, deal: &Deal) -> Result<Value> {
    Ok(match value {
        Sym::Known(Same(value)) => value.clone(),
        Sym::Unknown(unknown) => solver.cases.leaf_in(unknown, deal),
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
        Sym::Pending(pending) => {
            let budget = solver.effort().budget.clone();
            let mut inputs = each_in(solver, &pending.inputs, deal)?;
            let result = match pending.order {
                Order::Shuffled(number, _) | Order::Cut(number, _) => {
                    let order = solver.cases.settled_shuffle(number).unwrap_or(&pending.items).clone();
                    Some(value_in(solver, &order, deal)?)
                }
                Order::Sorted => {
                    let items = Sym::known(value_in(solver, &pending.items, deal)?);
                    solver.sorted(&items)?.value().cloned()
                }
                Order::Joined => operators::join(inputs.remove(0), inputs.remove(0), &budget).ok(),
                Order::After(id, span) => solver.perform(Use { id, span }, inputs),
                Order::GroupAfter(id, span) => {
                    let key = inputs.pop().unwrap_or_default();
                    let groups = solver.perform(Use { id, span }, inputs);
                    groups.and_then(|groups| operators::field(&groups, &key).ok())
                }
            };
            result.ok_or(Stop::Impossible)?
        }
    })
}

fn each_in(solver: &mut Solver<'_>, values: &[Sym], deal: &Deal) -> Result<Vec<Value>> {
    values.iter().map(|value| value_in(solver, value, deal)).collect()
}
