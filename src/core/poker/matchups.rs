//! The matchups of some ranges: one hand for each player. Those that look alike are counted together.

use dashu_int::UBig;
use foldhash::fast::RandomState;
use indexmap::{IndexMap, IndexSet};
use smallvec::SmallVec;

use super::runouts::Class;
use super::strength::Hand;

/// The hands that a player may hold, each with its weight.
pub type Range = Vec<(Hand, UBig)>;

/// One thing for each player.
pub type Each<T> = SmallVec<[T; 9]>;

/// The matchups of classes of hands.
pub struct Matchups<'a> {
    /// Those of all the players.
    pub classes: IndexSet<Class, RandomState>,
    players: Vec<Vec<Members<'a>>>,
    views: usize,
}

/// A player's hands in one class, from each point of view.
struct Members<'a> {
    class: usize,
    by_view: Vec<Vec<&'a (Hand, UBig)>>,
}

impl<'a> Matchups<'a> {
    /// Each view tells one suit from the rest, or none. A matchup is counted once for each.
    pub fn new(ranges: &'a [Range], views: &[Option<usize>]) -> Matchups<'a> {
        let mut classes = IndexSet::default();
        let player = |range: &'a Range| {
            let mut members: IndexMap<usize, Members<'a>, RandomState> = IndexMap::default();
            for (view, &suit) in views.iter().enumerate() {
                for hand in range {
                    let class = classes.insert_full(Class::of(hand.0, suit)).0;
                    let new = || Members { class, by_view: vec![Vec::new(); views.len()] };
                    members.entry(class).or_insert_with(new).by_view[view].push(hand);
                }
            }
            members.into_values().collect()
        };
        Matchups { players: ranges.iter().map(player).collect(), classes, views: views.len() }
    }

    pub fn count(&self) -> u64 {
        self.players.iter().fold(1, |count, classes| count.saturating_mul(classes.len() as u64))
    }

    /// The index of each player's class in a matchup.
    pub fn classes_in(&self, matchup: u64) -> Each<usize> {
        self.members(matchup).map(|members| members.class).collect()
    }

    /// The weight of all the deals that a matchup stands for.
    pub fn weight(&self, matchup: u64) -> UBig {
        let in_view = |view: usize| {
            let hands: Each<_> = self.members(matchup).map(|members| &members.by_view[view][..]).collect();
            weight_of_deals(&hands, Hand::default())
        };
        (0..self.views).map(in_view).sum()
    }

    fn members(&self, mut matchup: u64) -> impl Iterator<Item = &Members<'a>> {
        self.players.iter().map(move |classes| {
            let members = &classes[(matchup % classes.len() as u64) as usize];
            matchup /= classes.len() as u64;
            members
        })
    }
}

/// The weight of all the ways to give each player one of their hands, with no card dealt twice.
fn weight_of_deals(players: &[&[&(Hand, UBig)]], dealt: Hand) -> UBig {
    let Some((hands, others)) = players.split_first() else { return UBig::ONE };
    let possible = hands.iter().filter(|(hand, _)| !hand.overlaps(dealt));
    if others.is_empty() {
        return possible.map(|(_, weight)| weight).sum();
    }
    possible.map(|(hand, weight)| weight * weight_of_deals(others, dealt.join(*hand))).sum()
}
