//! Shuffles that keep some order: `riffle`, `interleave` and the like.

use dashu_int::UBig;

use super::moves::{Tokens, as_tokens, fits, moves};
use super::reshuffles::{draws, one_of_few, orders, with_first_for_all};
use crate::chance::choices::{Choice, Interleave, Riffle, Weight, way_to_drop};
use crate::ops::rule::{Mixing, Part};
use crate::solve::diagram::Work;
use crate::solve::effort::{Result, Stop};
use crate::solve::symbolic::{Control, Order, Sym};
use crate::solve::walk::{Solver, Use};
use crate::source::Span;
use crate::value::{Kind, List, Value};

pub fn mixes(
    solver: &mut Solver<'_>,
    call: Use,
    mixing: Mixing,
    parts: &[Part],
    arguments: &[Sym],
) -> Result<Option<Sym>> {
    if !fits(parts, arguments) {
        return Ok(None);
    }
    solver.cases.settle_guards()?;
    let mut tokens = Tokens::default();
    let moved = as_tokens(solver, parts, arguments, &mut tokens)?;
    let mixed = match mixing {
        _ if solver.cases.unread_alike(&tokens.items).len() == tokens.items.len() => {
            mix_unread(solver, call, moved, tokens)?
        }
        Mixing::Other => return moves(solver, call, parts, arguments),
        Mixing::Riffle => riffle(solver, call.span, tokens.items)?,
        Mixing::Interleave => {
            let packets = moved[0].as_list().into_iter().flat_map(List::iter);
            interleave(
                solver,
                call.span,
                tokens.items,
                packets.filter_map(|packet| Some(packet.as_list()?.len())).collect(),
            )?
        }
    };
    solver.cases.record(call.site(), mixed.clone()).map(|()| Some(mixed))
}

/// A free cut waits to be needed. After another, the deck is as likely to be cut anywhere as it was, so that one never is.
pub fn free_cut(solver: &mut Solver<'_>, call: Use, deck: &Sym) -> Result<Option<Sym>> {
    let uncut = match deck {
        Sym::Pending(pending) if matches!(pending.order, Order::Cut(..)) => pending.items.clone(),
        _ if deck.value().is_some() || !deck.is(Kind::List) => return Ok(None),
        _ => Sym::list(solver.listed(deck)?),
    };
    if uncut.value().is_some() {
        return Ok(None);
    }
    solver.cases.settle_guards()?;
    let number = solver.cases.put_off_shuffle();
    let cut = solver.cases.pending(uncut, Order::Cut(number, call.span), Vec::new());
    solver.cases.record(call.site(), cut.clone()).map(|()| Some(cut))
}

/// A case for each cut of some cards.
pub fn each_cut(solver: &mut Solver<'_>, at: Span, deck: &Sym) -> Result<Sym> {
    let mut cards = solver.listed(deck)?;
    let size = cards.len();
    let cut = solver.choose(at, |solver| {
        solver.effort().spend(8 * size)?;
        let weight = Weight { ways: UBig::ONE, out_of: size.into() };
        Ok((0..size).map(|cut| solver.cases.branch(Sym::known(cut), &weight, Vec::new())).collect())
    })?;
    cards.rotate_left(solver.cases.count_of(&cut)?);
    Ok(Sym::list(cards))
}

/// Cards that nothing has read stay as well shuffled as they were, so any one way of mixing them stands for all.
fn mix_unread(solver: &mut Solver<'_>, call: Use, arguments: Vec<Value>, mut tokens: Tokens) -> Result<Sym> {
    let mixed = solver.perform(call, arguments);
    solver.effort().spend(tokens.items.len())?;
    let Some(mixed) = mixed else { return solver.cases.fail() };
    tokens.items = solver.cases.renew(&tokens.items);
    Ok(tokens.restore(&mixed))
}

/// A case for each result, if they are few once the unread cards are taken as alike. `cuts` has the sizes of the packets
/// that the choice may start from.
fn each_of_few<C: Choice>(
    solver: &mut Solver<'_>,
    at: Span,
    cards: &[Sym],
    choice: impl Fn(List) -> C,
    mut cuts: impl Iterator<Item = Vec<usize>>,
) -> Result<Option<Sym>> {
    let alike = solver.cases.unread_alike(cards);
    let mut tokens = Tokens::shared();
    let labels = tokens.list(with_first_for_all(cards, &alike));
    let Some(mixed) = one_of_few(solver, at, cards.len(), || choice(labels.clone()))? else { return Ok(None) };
    if alike.is_empty() {
        return Ok(Some(tokens.restore(&mixed.into())));
    }
    // Any unread card may lie at any of their places, but a failure must be shown by a real way of dropping them.
    solver.effort().spend(cards.len() * cards.len() / 2)?;
    let (labels, mixed) = (Value::from(labels).parts(), Value::from(mixed).parts());
    let sources = cuts.find_map(|sizes| way_to_drop(&sizes, |place, card| mixed[place].is_same(&labels[card])));
    let mut cards = cards.to_vec();
    let renewed = solver.cases.renew(&alike.iter().map(|&index| cards[index].clone()).collect::<Vec<_>>());
    alike.into_iter().zip(renewed).for_each(|(index, card)| cards[index] = card);
    Ok(Some(Sym::list(sources.ok_or(Stop::TooLarge)?.into_iter().map(|index| cards[index].clone()).collect())))
}

fn riffle(solver: &mut Solver<'_>, at: Span, cards: Vec<Sym>) -> Result<Sym> {
    let cuts = (0..=cards.len()).map(|cut| vec![cut, cards.len() - cut]);
    if let Some(mixed) = each_of_few(solver, at, &cards, Riffle, cuts)? {
        return Ok(mixed);
    }
    // The cut falls as the heads of so many coins do, and then every way of interleaving is equally likely.
    let size = cards.len();
    let cut = solver.choose(at, |solver| {
        solver.effort().spend(size.saturating_mul(size))?;
        let branch = |cut: usize| {
            let weight = Weight { ways: draws(size, cut, true), out_of: UBig::ONE << size };
            solver.cases.branch(Sym::known(cut), &weight, Vec::new())
        };
        Ok((0..=size).map(branch).collect())
    })?;
    let cut = solver.cases.count_of(&cut)?;
    interleave(solver, at, cards, vec![cut, size - cut])
}

/// Packets of these sizes, laid end to end. Which packet each place is filled from is a shuffle of their numbers.
fn interleave(solver: &mut Solver<'_>, at: Span, cards: Vec<Sym>, sizes: Vec<usize>) -> Result<Sym> {
    let choice = |deck: List| Interleave { deck, sizes: sizes.clone() };
    if let Some(mixed) = each_of_few(solver, at, &cards, choice, std::iter::once(sizes.clone()))? {
        return Ok(mixed);
    }
    let labels = (0..).zip(&sizes).flat_map(|(packet, &size)| std::iter::repeat_n(packet, size));
    let deck = solver.cases.deck(&labels.collect::<Vec<i64>>().into())?;
    solver.cases.count_orders(deck.size, || orders(&deck))?;
    let labels = solver.cases.new_shuffle(deck, cards.len())?;

    // Each packet's cards if they are known, and otherwise their indexes.
    let cards = Sym::list(cards);
    let whole = cards.value().and_then(Value::as_list).filter(|_| cards.is_single()).cloned();
    let sources = whole.clone().unwrap_or_else(|| List::range(0, labels.len()));
    let packet = |start: &mut usize, &size: &usize| {
        *start += size;
        Some(Value::from(sources.slice(*start - size..*start)))
    };
    let packets = Sym::known(sizes.iter().scan(0, packet).collect::<Vec<_>>());

    let mut dropped = Sym::known(vec![0i64; sizes.len()]);
    let mut mixed = Vec::new();
    for label in &labels {
        let next = solver.cases.leaf_by_leaf(Work::NextOfPacket, &[&dropped, label], next_of_packet)?;
        let card = solver.cases.leaf_by_leaf(Work::CardOfPacket, &[&next, &packets], card_of_packet)?;
        mixed.push(if whole.is_some() { card } else { solver.item_at(&card, &cards)? });
        dropped = solver.cases.leaf_by_leaf(Work::OneMoreDropped, &[&dropped, label], one_more_dropped)?;
    }
    Ok(Sym::list(mixed))
}

/// From how many have dropped from each packet, and a packet: that packet and the index of its next card.
fn next_of_packet(leaves: &[&Value]) -> Option<Value> {
    Some(vec![leaves[1].clone(), leaves[0].as_list()?.at(leaves[1].as_count()?)].into())
}

/// No deal takes more from a packet than it has, so past its end any card will do.
fn card_of_packet(leaves: &[&Value]) -> Option<Value> {
    let next = leaves[0].as_list()?;
    let packet = leaves[1].as_list()?.at(next.at(0).as_count()?);
    let packet = packet.as_list()?;
    Some(packet.at(next.at(1).as_count()?.min(packet.len().checked_sub(1)?)))
}

fn one_more_dropped(leaves: &[&Value]) -> Option<Value> {
    let mut counts: Vec<_> = leaves[0].as_list()?.iter().collect();
    let packet = leaves[1].as_count()?;
    counts[packet] = (counts[packet].as_count()? + 1).into();
    Some(counts.into())
}
