//! Packets riffled together.
//!
//! If some cards are alike, many ways of dropping them give the same deck, and those should be one case. So the cursor
//! builds each *result* card by card, and keeps track of every *state* that could lie behind it. A state is what is
//! left of the packets. If both packets have a red card on top, then after "red" there are two states, one for each
//! packet that it could have come from. Each state has the number of ways to reach it. This is the subset construction,
//! which makes an automaton deterministic.

use dashu_int::UBig;
use foldhash::{HashMap, HashMapExt, HashSet};
use smallvec::SmallVec;

use super::groups::{DrawOrder, Groups, count_draws};
use super::{Choice, Cursor, Draw, Likeness, Sampled, Weight, step_to_any, within_limit};
use crate::chance::dice::Dice;
use crate::error::Result;
use crate::limits::Budget;
use crate::value::number::{binomial, check_digits};
use crate::value::{List, Value};

/// The Gilbert–Shannon–Reeds shuffle: each place in the result is filled from the top or the bottom packet, on the
/// toss of a coin.
pub struct Riffle(pub List);

/// Packets of these sizes, laid end to end in one deck.
pub struct Interleave {
    pub deck: List,
    pub sizes: Vec<usize>,
}

impl Choice for Riffle {
    const IS_PARTIAL_SHUFFLE: bool = true;

    fn sample(self, dice: &mut impl Dice, budget: &Budget) -> Result<Value> {
        budget.reserve(self.0.len(), self.0.item_size() + 1)?;
        let tosses: Vec<bool> = (0..self.0.len()).map(|_| dice.below(2) == 1).collect();
        let cut = tosses.iter().filter(|&&bottom| !bottom).count();
        Ok(drop_cards(&self.0, &mut [0, cut], tosses.into_iter().map(usize::from)))
    }

    fn cursor(self, budget: &Budget) -> Result<Box<dyn Cursor>> {
        let size = self.0.len();
        let groups = Groups::of(&self.0, budget)?;
        let out_of = UBig::ONE << size;
        check_digits(&out_of)?;
        let mut packets = Packets::default();
        let mut states = Vec::new();
        for cut in 0..=size {
            let (top, bottom) = groups.of_card.split_at(cut);
            states.push((packets.state([top, bottom], budget)?, UBig::ONE));
        }
        Interleavings::boxed(groups, packets, states, out_of, budget)
    }

    fn measure(self, dice: &mut impl Dice, budget: &Budget) -> Result<Sampled> {
        let deck = self.0;
        let cursor = Riffle(deck.clone()).cursor(budget)?;
        if Groups::of(&deck, budget)?.sizes.len() < deck.len() {
            return step_to_any(cursor, dice, budget);
        }
        // With no two cards alike, each result but the deck itself comes from just one way of tossing the coins.
        let value = Riffle(deck.clone()).sample(dice, budget)?;
        let stands_for = if value.is_same(&deck.clone().into()) { 1 } else { 2u64.saturating_pow(deck.len() as u32) };
        Ok(Sampled { value, stands_for })
    }

    fn find(self, wanted: &Likeness, budget: &Budget) -> Option<Value> {
        let size = self.0.len();
        (0..=size)
            .find_map(|cut| Interleave { deck: self.0.clone(), sizes: vec![cut, size - cut] }.find(wanted, budget))
    }
}

impl Choice for Interleave {
    const IS_PARTIAL_SHUFFLE: bool = true;

    fn sample(self, dice: &mut impl Dice, budget: &Budget) -> Result<Value> {
        budget.reserve(self.deck.len(), size_of::<i64>() + self.deck.item_size())?;
        let mut starts = Vec::new();
        let mut sources = Vec::new();
        for (packet, size) in self.sizes.into_iter().enumerate() {
            starts.push(sources.len());
            sources.resize(sources.len() + size, packet);
        }
        let order = Draw { count: sources.len(), deck: List::range(0, sources.len()) }.at_random(dice, budget)?;
        let source = |place: Value| if let Value::Int(place) = place { sources[place as usize] } else { 0 };
        Ok(drop_cards(&self.deck, &mut starts, order.iter().map(source)))
    }

    fn cursor(self, budget: &Budget) -> Result<Box<dyn Cursor>> {
        let groups = Groups::of(&self.deck, budget)?;
        let mut cards = &groups.of_card[..];
        let mut out_of = UBig::ONE;
        let mut split = Vec::new();
        for size in self.sizes {
            out_of *= binomial(&cards.len().into(), &size.into(), budget)?;
            check_digits(&out_of)?;
            split.extend(cards.split_off(..size));
        }
        let mut packets = Packets::default();
        let states = vec![(packets.state(split, budget)?, UBig::ONE)];
        Interleavings::boxed(groups, packets, states, out_of, budget)
    }

    fn find(self, wanted: &Likeness, budget: &Budget) -> Option<Value> {
        let cards = wanted.value.parts();
        let fits = |place: usize, card: usize| budget.poll().is_ok() && wanted.fits(&cards[place], &self.deck.at(card));
        Some(self.deck.gather(way_to_drop(&self.sizes, fits)?.into_iter()).into())
    }
}

/// Finds an interleaving of packets of these sizes in which `fits(place, card)` holds at every place. Cards are numbered
/// through the packets, end to end. Gives the card at each place.
pub fn way_to_drop(sizes: &[usize], fits: impl Fn(usize, usize) -> bool) -> Option<Vec<usize>> {
    let ends: Vec<usize> = sizes.iter().scan(0, |end, size| Some(std::mem::replace(end, *end + size) + size)).collect();
    let starts: SmallVec<[usize; 2]> = ends.iter().zip(sizes).map(|(end, size)| end - size).collect();
    let mut tried = HashSet::default();
    let mut dropped = Vec::new();
    // Depth first. Each entry has the place to fill, the card for it, and then the next card of each packet.
    let mut waiting = vec![(0, None, starts)];
    while let Some((place, card, next)) = waiting.pop() {
        dropped.truncate(place);
        dropped.extend(card);
        if next[..] == ends[..] {
            return Some(dropped);
        }
        for packet in (0..ends.len()).filter(|&packet| next[packet] < ends[packet] && fits(dropped.len(), next[packet]))
        {
            let mut after = next.clone();
            after[packet] += 1;
            waiting.extend(tried.insert(after.clone()).then_some((dropped.len(), Some(next[packet]), after)));
        }
    }
    None
}

/// Takes the next card from each of these packets in turn. `next` has the place in the deck of each packet's top card.
fn drop_cards(deck: &List, next: &mut [usize], packets: impl Iterator<Item = usize>) -> Value {
    let take = |packet: usize| {
        next[packet] += 1;
        next[packet] - 1
    };
    deck.gather(packets.map(take)).into()
}

/// What is left of a packet. Packets with the same cards have the same number, wherever they came from.
type PacketId = u32;
const EMPTY: PacketId = PacketId::MAX;

/// The packets that still have cards, sorted.
type PacketState = SmallVec<[PacketId; 4]>;
type PacketStates = Vec<(PacketState, UBig)>;

#[derive(Clone, Copy)]
struct Packet {
    /// Its top card, as its group, and what lies under that.
    group: usize,
    under: PacketId,
    len: usize,
    /// Whether its cards are all of that group.
    is_plain: bool,
}

#[derive(Default)]
struct Packets {
    parts: Vec<Packet>,
    numbers: HashMap<(usize, PacketId), PacketId>,
}

impl Packets {
    fn state<'a>(&mut self, packets: impl IntoIterator<Item = &'a [usize]>, budget: &Budget) -> Result<PacketState> {
        budget.poll()?;
        budget.admit(0, 4 * size_of_val(&self.parts[..]) as u64)?;
        let mut add = |under: PacketId, &group: &usize| {
            *self.numbers.entry((group, under)).or_insert_with(|| {
                let below = self.parts.get(under as usize);
                let is_plain = below.is_none_or(|below| below.is_plain && below.group == group);
                self.parts.push(Packet { group, under, len: 1 + below.map_or(0, |below| below.len), is_plain });
                (self.parts.len() - 1) as PacketId
            })
        };
        let numbered = packets.into_iter().map(|cards| cards.iter().rfold(EMPTY, &mut add));
        let mut state: PacketState = numbered.filter(|&packet| packet != EMPTY).collect();
        state.sort_unstable();
        Ok(state)
    }

    /// If the cards that are left are all alike, their group and number, and the ways for them to drop from these states.
    /// When one card is followed through a riffle, this saves all the work after it has dropped.
    fn plain_ending(&self, states: &PacketStates, budget: &Budget) -> Result<Option<(usize, usize, UBig)>> {
        let part = |packet: &PacketId| self.parts[*packet as usize];
        // Every state has the same cards left, so the first speaks for all.
        let mut packets = states[0].0.iter().map(part);
        let group = packets.clone().next().map_or(0, |packet| packet.group);
        if !packets.all(|packet| packet.group == group && packet.is_plain) {
            return Ok(None);
        }
        let (mut cards, mut total) = (0, UBig::ZERO);
        for (state, ways) in states {
            let mut ways = ways.clone();
            cards = 0;
            for Packet { len, .. } in state.iter().map(part) {
                cards += len;
                ways *= binomial(&cards.into(), &len.into(), budget)?;
            }
            total += ways;
        }
        Ok(Some((group, cards, total)))
    }

    /// Each card that could drop next, with the states that it leaves. The lowest group comes last.
    fn branches(&self, states: &PacketStates, budget: &Budget) -> Result<Vec<(usize, PacketStates)>> {
        let mut drops = Vec::with_capacity(2 * states.len());
        for (state, ways) in states {
            budget.poll()?;
            budget.reserve(state.len(), size_of_val(&state[..]))?;
            for (index, &packet) in state.iter().enumerate() {
                let Packet { group, under, .. } = self.parts[packet as usize];
                let mut left = PacketState::from_slice(state);
                left[index] = under;
                left.sort_unstable();
                left.retain(|packet| *packet != EMPTY);
                drops.push((group, left, ways.clone()));
            }
        }
        drops.sort_unstable_by(|a, b| (b.0, &b.1).cmp(&(a.0, &a.1)));
        let mut branches: Vec<(usize, PacketStates)> = Vec::new();
        for (group, state, ways) in drops {
            match branches.last_mut().filter(|(last, _)| *last == group) {
                None => branches.push((group, vec![(state, ways)])),
                Some((_, states)) => match states.last_mut().filter(|(last, _)| *last == state) {
                    None => states.push((state, ways)),
                    Some((_, total)) => *total += ways,
                },
            }
        }
        Ok(branches)
    }

    /// The number of distinct results, or `None` as soon as it is known to be past the limit on cases.
    fn count_results(&self, start: &PacketStates, size: usize, budget: &Budget) -> Result<Option<u64>> {
        // A prefix is the first few cards of a result. Two prefixes that leave the same states can be finished in the
        // same ways. So for each length, `level` maps a set of states to the number of prefixes that leave it.
        let mut level = HashMap::from_iter([(start.clone(), 1u64)]);
        for _ in 0..size {
            let mut next = HashMap::with_capacity(level.len());
            let mut total = 0u64;
            for (states, prefixes) in level {
                let branches = self.branches(&states, budget)?;
                // If the packets have n different top cards, those alone can fall in n! orders, which may be past the limit.
                let tops = if states.len() == 1 { branches.len() as u64 } else { 1 };
                let orders = (1..=tops).fold(prefixes, u64::saturating_mul);
                total = total.saturating_add(prefixes.saturating_mul(branches.len() as u64));
                if total.max(orders) > budget.limits.max_cases.min(u64::MAX - 1) {
                    return Ok(None);
                }
                for (_, states) in branches {
                    *next.entry(states.into_iter().map(|(state, _)| (state, UBig::ONE)).collect()).or_default() +=
                        prefixes;
                }
            }
            level = next;
        }
        Ok(Some(level.values().sum()))
    }
}

struct Interleavings {
    faces: List,
    packets: Packets,
    /// The current result, as groups, and for each card before its plain ending, the branches that are still to be tried.
    groups: Vec<usize>,
    untried: Vec<Vec<(usize, PacketStates)>>,
    weight: Weight,
    count: u64,
}

impl Interleavings {
    fn boxed(
        groups: Groups,
        packets: Packets,
        start: PacketStates,
        out_of: UBig,
        budget: &Budget,
    ) -> Result<Box<dyn Cursor>> {
        let size = groups.of_card.len();
        // There are no more results than ways to drop the cards, or than orders of the deck.
        let orders = count_draws(&groups.sizes, size, DrawOrder::Matters, budget)?;
        let ways = u64::try_from(&out_of).ok().filter(|&ways| ways <= budget.limits.max_cases);
        let count = match orders.into_iter().chain(ways).min() {
            Some(bound) => Some(bound),
            None => packets.count_results(&start, size, budget)?,
        };
        let count = within_limit(count, budget)?;
        let weight = Weight { ways: UBig::ONE, out_of };
        let mut interleavings =
            Interleavings { faces: groups.faces, packets, groups: Vec::new(), untried: Vec::new(), weight, count };
        interleavings.descend(start, budget)?;
        Ok(Box::new(interleavings))
    }

    /// Follows the first branch from these states until every card has dropped.
    fn descend(&mut self, mut states: PacketStates, budget: &Budget) -> Result<()> {
        loop {
            if let Some((group, cards, ways)) = self.packets.plain_ending(&states, budget)? {
                self.groups.extend(std::iter::repeat_n(group, cards));
                self.weight.ways = ways;
                return Ok(());
            }
            let mut branches = self.packets.branches(&states, budget)?;
            let Some((group, next)) = branches.pop() else { unreachable!("an ending with no cards is plain") };
            self.groups.push(group);
            self.untried.push(branches);
            states = next;
        }
    }
}

impl Cursor for Interleavings {
    fn count(&self) -> u64 {
        self.count
    }

    fn value(&self) -> Value {
        self.faces.gather(self.groups.iter().copied()).into()
    }

    fn weight(&self) -> Weight {
        self.weight.clone()
    }

    fn advance(&mut self, budget: &Budget) -> Result<bool> {
        self.groups.truncate(self.untried.len());
        while let Some(branches) = self.untried.last_mut() {
            self.groups.pop();
            if let Some((group, states)) = branches.pop() {
                self.groups.push(group);
                return self.descend(states, budget).map(|()| true);
            }
            self.untried.pop();
        }
        Ok(false)
    }
}
