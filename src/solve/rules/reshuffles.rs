//! Shuffling, or drawing from, cards that are unknown already.
//!
//! Some of the cards may be unread. Those are exchangeable, so it makes no difference which of them goes where, and a
//! [`Renewal`] mixes them at no cost. That leaves the cards that are known or have been read. If there are few ways to
//! place those among the rest, each way is a case. Otherwise the solver shuffles the indexes of all the cards, and each
//! card of the result is "the card at this unknown index".

use dashu_int::UBig;
use foldhash::fast::RandomState;
use indexmap::IndexSet;

use super::moves::Placeholders;
use crate::chance::choices::{Choice, Draw, SortedDraw};
use crate::solve::diagram::{CardPlace, Deck, Diagram, Renewal, TableShuffle, falling_factorial, numbered};
use crate::solve::effort::{Result, SolverStop};
use crate::solve::symbolic::{Answer, Control, LazyList, LogKey, Sym};
use crate::solve::walk::Solver;
use crate::source::Span;
use crate::value::{List, Value};

/// Draws `count` of some cards, of which at least one is unknown.
pub fn draw_unknown(
    solver: &mut Solver<'_>,
    at: Span,
    count: usize,
    mut cards: Vec<Sym>,
    is_hand: bool,
) -> Result<Vec<Sym>> {
    let alike = solver.state.exchangeable(&cards);
    if alike.len() < cards.len() && solver.state.are_all_unread(&cards) {
        return draw_with_mixed_tables(solver, count, &cards);
    }
    let mut placeholders = Placeholders::shared();
    let labels = placeholders.list(with_first_for_all(&cards, &alike));
    let alike_label = alike.first().map(|&index| labels.at(index));
    let draw = || Draw { count, deck: labels.clone() };
    let drawn = if is_hand {
        one_of_few(solver, at, count, || SortedDraw(draw()))
    } else {
        one_of_few(solver, at, count, draw)
    };
    let Some(labels) = drawn? else {
        let indexes = solver.state.deck(&List::range(0, cards.len()))?;
        solver.state.count_orders(count, || draws(cards.len(), count, is_hand))?;
        let cards = Sym::list(cards);
        return solver.state.new_shuffle(indexes, count)?.iter().map(|index| solver.item_at(index, &cards)).collect();
    };
    let is_alike = |label: &Value| Some(label) == alike_label.as_ref();
    let taken = labels.iter().filter(is_alike).count();
    solver.state.count_orders(taken, || draws(alike.len(), taken, is_hand))?;
    solver.state.renew(&mut cards, &alike);
    let mut renewed: Vec<_> = alike.iter().map(|&index| cards[index].clone()).collect();
    let card = |label: Value| renewed.pop_if(|_| is_alike(&label)).unwrap_or_else(|| placeholders.restore(&label));
    Ok(labels.iter().map(card).collect())
}

/// The items of a lazy list in a random order, in place of one that would be costly to work out. A claim that holds for
/// every order holds for the real one, so a proof tries this first, and starts again without it if it fails.
pub fn forget_order(solver: &mut Solver<'_>, lazy: &LazyList) -> Result<Option<Sym>> {
    if !solver.state.may_forget_orders {
        return Ok(None);
    } else if let Some(order) = solver.state.forgotten_order(lazy) {
        return Ok(Some(order.clone()));
    }
    let Sym::List(cards) = solver.state.unordered(&lazy.items)? else { return Ok(None) };
    let (mut cards, alike) = (cards.to_vec(), solver.state.exchangeable(&cards));
    let values = cards[0].as_table().map_or(0, |(_, table)| table.children().len());
    let hands = || draws(values + cards.len() - 1, cards.len(), true);
    if alike.len() < cards.len() || hands() <= solver.settings.most_combinations.into() {
        return Ok(None);
    }
    solver.state.renew(&mut cards, &alike);
    let order = Sym::list(cards);
    solver.state.forget_order(lazy, order.clone());
    Ok(Some(order))
}

/// The cards, with each of those at the indexes in `alike` replaced by the first of them. They then share a
/// placeholder, so a choice does not count their orders as different results.
pub fn with_first_for_all(cards: &[Sym], alike: &[usize]) -> Vec<Sym> {
    (0..cards.len())
        .map(|index| cards[if alike.binary_search(&index).is_ok() { alike[0] } else { index }].clone())
        .collect()
}

/// Draws from unread cards that have different tables, as when some are face up. The places are renewed, and a separate
/// shuffle says which table each new place has.
fn draw_with_mixed_tables(solver: &mut Solver<'_>, count: usize, cards: &[Sym]) -> Result<Vec<Sym>> {
    let mut cards: Vec<_> = cards.iter().filter_map(Sym::as_table).collect();
    cards.sort_by_key(|&(place, _)| place);
    let (places, tables): (Vec<CardPlace>, Vec<&Diagram>) = cards.into_iter().unzip();
    let numbers = numbered(tables.iter());
    let deck = solver.state.deck(&numbers.iter().map(|&number| i64::from(number)).collect::<Vec<_>>().into())?;
    solver.state.count_orders(deck.size, || orders(&deck))?;
    let shuffle = solver.state.places().shuffles.len().into();
    let drawn = solver.state.new_shuffle(deck, count)?;
    let distinct: IndexSet<_, RandomState> = tables.into_iter().collect();
    let tables = Some(TableShuffle { before: numbers, after: shuffle });
    solver.state.add_renewal(Renewal { places: places.clone(), tables });
    let card = |(number, place): (&Sym, &CardPlace)| {
        let by_each_table = distinct.iter().map(|&table| Sym::of_table(table, place.renewed()));
        solver.item_at(number, &Sym::list(by_each_table.collect()))
    };
    drawn.iter().zip(&places).map(card).collect()
}

/// Forks into a case for each result of a choice among so many cards, and gives the list that it picks in the running
/// case. Gives `None` if the results are too many.
pub fn one_of_few<C: Choice>(
    solver: &mut Solver<'_>,
    at: Span,
    cards: usize,
    choice: impl Fn() -> C,
) -> Result<Option<List>> {
    let mut budget = solver.effort().budget.clone();
    budget.limits.max_cases = solver.settings.most_results;
    let mut cursor = None;
    let is_few = solver.once(LogKey::Call(at), |solver| {
        solver.effort().spend(cards.saturating_mul(cards))?;
        cursor = choice().cursor(&budget).ok();
        Ok(Answer::Gave(cursor.is_some().into()))
    })?;
    if !matches!(is_few, Answer::Gave(Value::True)) {
        return Ok(None);
    }
    let chosen = solver.state.choose(at, |state| {
        let mut cursor = cursor.map_or_else(|| choice().cursor(&budget), Ok)?;
        let mut branches = Vec::new();
        cursor.for_each(&state.effort().budget, |result| {
            branches.push(state.branch(Sym::known(result.value()), &result.weight(), Vec::new()));
            state.effort().spend(32)
        })?;
        Ok(branches)
    })?;
    chosen.value().and_then(Value::as_list).cloned().ok_or(SolverStop::TooLarge).map(Some)
}

/// How many distinct orders a deck has.
pub fn orders(deck: &Deck) -> UBig {
    let factorial = |n: usize| falling_factorial(n, n);
    deck.copies.iter().fold(factorial(deck.size), |orders, &copies| orders / factorial(copies))
}

/// How many ways there are to draw `count` of `size` cards, with copies told apart. The order of a hand does not count.
pub fn draws(size: usize, count: usize, is_hand: bool) -> UBig {
    falling_factorial(size, count) / if is_hand { falling_factorial(count, count) } else { UBig::ONE }
}
