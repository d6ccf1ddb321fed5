//! Looks for an example by changing a near miss a little, again and again. That is *stochastic local search*.
//!
//! Few orders of a pack have no two neighbours of one suit, so luck will not find one. But an order with five such pairs is a
//! swap away from one with four. So this keeps one performance, makes a small change to its luck, and keeps the change unless
//! the performance then comes less near to passing. Nearness is the *branch distance* of search-based testing (Korel, 1990),
//! so the search needs to know nothing of what a `given` means.
//!
//! It can never show that there is no example, and what it finds is replayed as any other engine's case is.

use std::cmp::Reverse;
use std::rc::Rc;

use crate::chance::{self, Body, Dice, Luck, NearMiss, Pick, Plan, Random, World};
use crate::flow::Exit;

/// After so many changes with no gain, a climb starts afresh. A gain may be rare: only about one swap in a few thousand makes a
/// full house.
const PATIENCE: usize = 20_000;

/// What counts for most among performances that have passed as many `given`s.
#[derive(Clone, Copy)]
enum Guide {
    /// How much one did before it was dropped, and then its distance. That suits `and`, and a loop that stops at the first thing
    /// that is wrong.
    Length,
    /// Its distance alone, since a loop that collects what is wrong does more when more is wrong.
    Distance,
}

/// One search, from one start.
struct Climb {
    guide: Guide,
    world: World,
    /// More is nearer.
    nearness: Option<(usize, usize, Reverse<u64>)>,
    since_gain: usize,
}

impl Climb {
    fn new(guide: Guide) -> Climb {
        Climb { guide, world: World::new(), nearness: None, since_gain: 0 }
    }

    /// A change that makes no difference is kept too, since a gain may need several.
    fn consider(&mut self, NearMiss { givens_passed, steps, distance }: NearMiss, world: World) {
        let length = if let Guide::Length = self.guide { steps } else { 0 };
        let nearness = Some((givens_passed, length, Reverse(distance)));
        self.since_gain = if nearness > self.nearness { 0 } else { self.since_gain + 1 };
        if self.since_gain > PATIENCE {
            *self = Climb::new(self.guide);
        } else if nearness >= self.nearness {
            (self.nearness, self.world) = (nearness, world);
        }
    }
}

/// The picks of a performance that no `given` drops, if one is found within so many calls. It may have ended in an error.
/// The body's code must be watched.
pub fn search(body: &mut dyn Body, plan: Plan, calls: u64, report: impl Fn(u64)) -> Option<Vec<Pick>> {
    let mut dice = Random::new(calls);
    let mut climbs = [Guide::Length, Guide::Distance].map(Climb::new);
    let mut made = 0;
    for turn in 0u64.. {
        // The text does not say which guide suits it, so they take turns. The first is more often right, and gets more.
        let climb = &mut climbs[usize::from(turn % 4 == 3)];
        let world = changed(climb.world.clone(), &mut dice);
        let most_calls = usize::try_from(calls.checked_sub(made)?).unwrap_or(usize::MAX);
        let tried = chance::perform_with_luck(body, plan, world, dice.next_seed(), most_calls);
        match tried.result {
            Err(Exit::Dropped) if !tried.world.is_empty() => {}
            Ok(_) => return Some(tried.picks),
            Err(Exit::Failed(error)) if !error.code.is_stop() => return Some(tried.picks),
            Err(_) => break,
        }
        made += (tried.calls + tried.world.len()) as u64;
        climb.consider(tried.near_miss, tried.world);
        if turn % 256 == 255 {
            report(made);
        }
    }
    None
}

/// Makes one small change, or sometimes a few. A lot is picked in proportion to the number of cards that it gave.
fn changed(mut world: World, dice: &mut Random) -> World {
    let cards = |luck: &Luck| if let Luck::Order(order) = luck { order.taken.max(1) } else { 1 };
    let weights = Vec::from_iter(world.iter().map(|lot| cards(&lot.luck) as f64));
    while !world.is_empty() {
        let index = dice.weighted(&weights);
        let is_repeated = world.iter().filter(|lot| lot.site == world[index].site).count() > 1;
        match &mut world[index].luck {
            Luck::Order(order) if order.taken > 1 => {
                let order = Rc::make_mut(order);
                rearrange(&mut order.cards, dice.index(order.taken), dice);
            }
            luck if !is_repeated || dice.index(2) == 0 => *luck = Luck::Open,
            // A choice that is made in a loop gets its lots in turn, so this rearranges its results. To move any other lot
            // would change nothing.
            _ => rearrange(&mut world, index, dice),
        }
        if dice.index(4) > 0 {
            break;
        }
    }
    world
}

/// Swaps an item with another, or reverses or cuts the items from one to the other. The last two keep most neighbours together.
fn rearrange<T>(items: &mut [T], one: usize, dice: &mut Random) {
    let other = dice.index(items.len());
    let between = &mut items[one.min(other)..=one.max(other)];
    match dice.index(4) {
        0 => between.reverse(),
        1 => between.rotate_left(dice.index(between.len())),
        _ => between.swap(0, between.len() - 1),
    }
}
