//! Moves: the ordinary operation is run on tokens, and the items are rearranged to match.

use foldhash::fast::RandomState;
use indexmap::IndexSet;

use crate::core::cards::Card;
use crate::ops::rule::Part;
use crate::solve::diagram::Work;
use crate::solve::effort::{Result, Stop};
use crate::solve::symbolic::{Control, Item, Sym, all_known};
use crate::solve::walk::{Solver, Use};
use crate::value::{Kind, List, Map, Value};

/// The items that tokens stand for.
#[derive(Default)]
pub struct Tokens {
    pub items: Vec<Sym>,
    /// If present, equal items share a token, which makes fewer results for a choice.
    shared: Option<IndexSet<Sym, RandomState>>,
}

impl Tokens {
    pub fn shared() -> Tokens {
        Tokens { shared: Some(IndexSet::default()), ..Tokens::default() }
    }

    pub fn token(&mut self, item: Sym) -> Value {
        let index = self.shared.as_mut().map_or(self.items.len(), |shared| shared.insert_full(item.clone()).0);
        if index == self.items.len() {
            self.items.push(item);
        }
        Value::Hidden(index as u64)
    }

    pub fn list(&mut self, items: Vec<Sym>) -> List {
        items.into_iter().map(|item| self.token(item)).collect::<Vec<_>>().into()
    }

    pub fn restore(&self, value: &Value) -> Sym {
        match value {
            Value::Hidden(index) => self.items[*index as usize].clone(),
            Value::List(list) => Sym::list(list.iter().map(|item| self.restore(&item)).collect()),
            Value::Map(map) => {
                let keys: Vec<_> = map.entries().keys().cloned().collect();
                Sym::map(keys.into(), map.entries().values().map(|value| self.restore(value)).collect())
            }
            other => Sym::known(other.clone()),
        }
    }
}

pub fn moves(solver: &mut Solver<'_>, call: Use, parts: &[Part], arguments: &[Sym]) -> Result<Option<Sym>> {
    if !fits(parts, arguments) || all_known(arguments).is_some() {
        return Ok(None);
    }
    let chooses = call.operation().chooses;
    let mut tokens = if chooses { Tokens::shared() } else { Tokens::default() };
    let arguments = as_tokens(solver, parts, arguments, &mut tokens)?;
    if chooses {
        return solver.each_way(call, arguments, |result| tokens.restore(result)).map(Some);
    }
    let moved =
        solver.run_operation(call, arguments)?.and_then(|moved| moved.value().cloned()).ok_or(Stop::TooLarge)?;
    // A list of tokens may be far smaller than the items that it stands for.
    let bytes = moved.footprint().bytes;
    solver.effort().has_room_for(bytes.saturating_mul(4))?;
    solver.effort().spend((bytes / 16) as usize)?;
    Ok(Some(tokens.restore(&moved)))
}

/// The arguments, which must [fit](fits), with a token for each item that the move does not read.
pub fn as_tokens(
    solver: &mut Solver<'_>,
    parts: &[Part],
    arguments: &[Sym],
    tokens: &mut Tokens,
) -> Result<Vec<Value>> {
    let argument = |(part, argument): (&Part, &Sym)| {
        Ok(match part {
            Part::Read => solver.force(argument)?,
            Part::Item => tokens.token(argument.clone()),
            Part::List => tokens.list(solver.listed(argument)?).into(),
            Part::Lists => {
                let lists = solver.listed(argument)?;
                let lists = lists.iter().map(|list| Ok(tokens.list(solver.listed(list)?).into()));
                lists.collect::<Result<Vec<Value>>>()?.into()
            }
            Part::Map => {
                let (keys, values) = argument.entries().ok_or(Stop::TooLarge)?;
                solver.effort().spend(values.len())?;
                keys.iter().zip(values.into_iter().map(|value| tokens.token(value))).collect::<Map>().into()
            }
        })
    };
    parts.iter().zip(arguments).map(argument).collect()
}

/// `on_top`, or `on_bottom`.
pub fn on_end(solver: &mut Solver<'_>, call: Use, is_top: bool, arguments: &[Sym]) -> Result<Sym> {
    let [count, step, deck] = arguments else { return Err(Stop::TooLarge) };
    let count = solver.cases.count_of(count)?;
    solver.check_function(step, 1)?;
    let mut cards = solver.listed(deck)?;
    let Some(others) = cards.len().checked_sub(count) else { return solver.cases.fail() };
    let lower = Sym::list(cards.split_off(if is_top { count } else { others }));
    let mut packets = [Sym::list(cards), lower];
    let moved = &mut packets[usize::from(!is_top)];
    *moved = solver.call(step, vec![moved.clone()], call.span)?;
    let [upper, lower] = packets;
    solver.join_lists(upper, lower)
}

/// What the operation gives for a list of one item, for each item. If that is a list, it is its first item.
pub fn each_alone(solver: &mut Solver<'_>, call: Use, list: &Sym) -> Result<Vec<Item>> {
    let mut results = Vec::new();
    for Item { present, value } in solver.items(list)? {
        let run = |solver: &mut Solver<'_>| {
            solver.operation_by_leaves(Work::EachItem(call.id), &[value.stand_in()], |evaluator, budget, item| {
                let result = call.run(evaluator, budget, &mut [item.into()])?;
                Ok(result.as_list().map_or_else(|| result.clone(), |list| list.at(0)))
            })
        };
        results.extend(solver.under(&present, run)?.map(|value| Item { present, value }));
    }
    Ok(results)
}

pub fn each_item(solver: &mut Solver<'_>, call: Use, list: &Sym, reverses: bool) -> Result<Sym> {
    let mut changed = each_alone(solver, call, list)?;
    if reverses {
        changed.reverse();
    }
    Ok(Sym::of_items(changed))
}

/// Runs the operation on cards that are all face down, to see which it turns.
pub fn turns(solver: &mut Solver<'_>, call: Use, arguments: &[Sym]) -> Result<Sym> {
    let (deck, before) = arguments.split_last().ok_or(Stop::TooLarge)?;
    let mut known = all_known(&solver.force_each(before)?).unwrap_or_default();
    let cards = solver.listed(deck)?;
    known.push(Card::pack().take(1).flat_map(|card| std::iter::repeat_n(card, cards.len())).collect::<Vec<_>>().into());
    let turned = solver.run_operation(call, known)?.ok_or(Stop::TooLarge)?;
    let turn = |(card, model): (Sym, Sym)| {
        let card = solver.cases.of_kind(Kind::Card, card)?;
        solver.cases.leaf_by_leaf(Work::Turn, &[&card, &model], |cards| match cards {
            [Value::Card(card), Value::Card(model)] if model.card().is_face_up() => Some(card.card().turned().into()),
            _ => Some(cards[0].clone()),
        })
    };
    let models: Vec<_> =
        turned.value().and_then(Value::as_list).into_iter().flat_map(List::iter).map(Sym::known).collect();
    Ok(Sym::list(cards.into_iter().zip(models).map(turn).collect::<Result<_>>()?))
}

/// Whether the arguments are surely of the kinds that the move takes apart.
pub fn fits(parts: &[Part], arguments: &[Sym]) -> bool {
    parts.iter().zip(arguments).all(|(part, argument)| match part {
        Part::Read | Part::Item => true,
        Part::List | Part::Lists => argument.is(Kind::List),
        Part::Map => argument.is(Kind::Map) && !matches!(argument, Sym::Unknown(_)),
    })
}
