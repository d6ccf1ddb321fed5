//! Shuffles that keep some order: `riffle`, `interleave` and the like.

use dashu_int::UBig;
use dashu_ratio::RBig;

use super::calls::{OperationBody, Use};
use super::case::Branch;
use super::dealing::falling;
use super::diagrams::Work;
use super::draws::orders;
use super::effort::Step;
use super::moves::{Tokens, fits};
use super::solver::Solver;
use super::sym::Sym;
use crate::chance::choices::{Interleave, Riffle};
use crate::chance::perform;
use crate::ops::rule::{Mixing, Part};
use crate::value::{List, Value};

impl Solver<'_> {
    pub fn mixes(&mut self, call: Use, mixing: Mixing, parts: &[Part], arguments: &[Sym]) -> Step<Option<Sym>> {
        if !fits(parts, arguments) {
            return Ok(None);
        }
        self.settle_guards()?;
        self.has_riffled = true;
        let mut tokens = Tokens::default();
        let moved = self.as_tokens(parts, arguments, &mut tokens)?;
        let mixed = match mixing {
            _ if self.blanks(&tokens.items).len() == tokens.items.len() => self.mix_unread(call, moved, tokens)?,
            Mixing::Other => return self.moves(call, parts, arguments),
            Mixing::Riffle => self.riffle(tokens.items)?,
            Mixing::Interleave => {
                let packets = moved[0].as_list().into_iter().flat_map(List::iter);
                self.interleave(tokens.items, packets.filter_map(|packet| Some(packet.as_list()?.len())).collect())?
            }
        };
        self.case.record(call.site(), mixed.clone()).map(|()| Some(mixed))
    }

    /// Cards that nothing has read stay as well shuffled as they were, so any one way of mixing them stands for all.
    fn mix_unread(&mut self, call: Use, arguments: Vec<Value>, mut tokens: Tokens) -> Step<Sym> {
        let budget = self.effort.budget.clone();
        let mixed = perform(&mut OperationBody { evaluator: self.evaluator, budget, call, arguments }, 0);
        self.effort.spend(tokens.items.len())?;
        let Ok(mixed) = mixed else { return self.fail() };
        tokens.items = self.renew(&tokens.items);
        Ok(tokens.restore(&mixed))
    }

    fn riffle(&mut self, cards: Vec<Sym>) -> Step<Sym> {
        let mut tokens = Tokens::shared();
        if let Some(cursor) = self.if_few(Riffle(tokens.list(cards.clone())), cards.len())? {
            return Ok(tokens.restore(&self.choose_from(cursor)?.into()));
        }
        // The cut falls as the heads of so many coins do, and then every way of interleaving is equally likely.
        let size = cards.len();
        let cut = self.choose(|solver| {
            solver.effort.spend(size.saturating_mul(size))?;
            let branch = |cut: usize| {
                let mut case = solver.case.clone();
                case.chance *= RBig::from_parts((falling(size, cut) / falling(cut, cut)).into(), UBig::ONE << size);
                Branch { value: Sym::known(cut), case }
            };
            Ok((0..=size).map(branch).collect())
        })?;
        let cut = self.count_of(&cut)?;
        self.interleave(cards, vec![cut, size - cut])
    }

    /// Packets of these sizes, laid end to end. Which packet each place is filled from is a shuffle of their numbers.
    fn interleave(&mut self, cards: Vec<Sym>, sizes: Vec<usize>) -> Step<Sym> {
        let mut tokens = Tokens::shared();
        if let Some(cursor) =
            self.if_few(Interleave { deck: tokens.list(cards.clone()), sizes: sizes.clone() }, cards.len())?
        {
            return Ok(tokens.restore(&self.choose_from(cursor)?.into()));
        }
        let labels = (0..).zip(&sizes).flat_map(|(packet, &size)| std::iter::repeat_n(packet, size));
        let deck = self.deck(&labels.collect::<Vec<i64>>().into())?;
        self.count_orders(deck.size, || orders(&deck))?;
        let labels = self.new_shuffle(deck, cards.len())?;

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
            let next = self.leaf_by_leaf(Work("next of packet", 0), &[&dropped, label], next_of_packet)?;
            let card = self.leaf_by_leaf(Work("card of packet", 0), &[&next, &packets], card_of_packet)?;
            mixed.push(if whole.is_some() { card } else { self.item_at(&card, &cards)? });
            dropped = self.leaf_by_leaf(Work("one more dropped", 0), &[&dropped, label], one_more_dropped)?;
        }
        Ok(Sym::list(mixed))
    }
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
