//! The strength of a poker hand.
//!
//! A set of ranks is 13 bits, with the two lowest and the ace highest. Of two sets of one size, the greater number is
//! then the better at poker, so a hand's strength comes from a few sets, with no sorting and no trying of each five.

use std::sync::LazyLock;

use crate::core::cards::Card;
use crate::core::faces::high_rank;

pub type Ranks = u16;

/// The number of ranks. One on its own is the place of its bit in a set.
pub const RANKS: usize = 13;

/// The names of the categories, weakest first.
pub const CATEGORY_NAMES: [&str; 10] = [
    "high card",
    "pair",
    "two pair",
    "three of a kind",
    "straight",
    "flush",
    "full house",
    "four of a kind",
    "straight flush",
    "five of a kind",
];

// The weakest strength of each category is that of the one before, plus the number of strengths in it.
const HIGH_CARD: u16 = 1;
const PAIR: u16 = HIGH_CARD + 1277;
const TWO_PAIR: u16 = PAIR + 13 * 220;
const THREE_OF_A_KIND: u16 = TWO_PAIR + 78 * 11;
const STRAIGHT: u16 = THREE_OF_A_KIND + 13 * 66;
pub const FLUSH: u16 = STRAIGHT + 10;
pub const FULL_HOUSE: u16 = FLUSH + 1277;
pub const FOUR_OF_A_KIND: u16 = FULL_HOUSE + 13 * 12;
const STRAIGHT_FLUSH: u16 = FOUR_OF_A_KIND + 13 * 12;
pub const FIVE_OF_A_KIND: u16 = STRAIGHT_FLUSH + 10;

/// For each set of ranks, how many sets of its size it beats. The compiler fills this in.
static SETS_BEATEN: [u16; 1 << 13] = {
    let mut table = [0; 1 << 13];
    let mut seen_of_size = [0; 14];
    let mut ranks = 0;
    while ranks < table.len() {
        let size = ranks.count_ones() as usize;
        table[ranks] = seen_of_size[size];
        seen_of_size[size] += 1;
        ranks += 1;
    }
    table
};

/// The size of each set. Not every processor can count bits in one step, so a portable build counts them slowly.
static SIZES: [u8; 1 << 13] = {
    let mut table = [0; 1 << 13];
    let mut ranks = 0;
    while ranks < table.len() {
        table[ranks] = ranks.count_ones() as u8;
        ranks += 1;
    }
    table
};

/// The best straight in each set, from 0 for five high to 9 for ace high.
static STRAIGHTS: [Option<u8>; 1 << 13] = {
    let mut table = [None; 1 << 13];
    let mut ranks = 0;
    while ranks < table.len() {
        let with_low_ace = ranks << 1 | ranks >> 12;
        let lowest_cards = with_low_ace & with_low_ace >> 1 & with_low_ace >> 2 & with_low_ace >> 3 & with_low_ace >> 4;
        if lowest_cards != 0 {
            table[ranks] = Some(lowest_cards.ilog2() as u8);
        }
        ranks += 1;
    }
    table
};

const JOKER_BIT: u64 = 1 << 15;

/// Each card's bit among the ranks of four suits, by its byte.
static CARD_BITS: LazyLock<[u64; 256]> = LazyLock::new(|| {
    let mut bits = [JOKER_BIT; 256];
    for card in Card::pack().flat_map(|card| [card, card.turned()]) {
        let place = card.suit().zip(high_rank(card)).map(|(suit, rank)| 16 * suit as u8 + rank - 2);
        bits[usize::from(card.to_byte())] = place.map_or(JOKER_BIT, |place| 1 << place);
    }
    bits
});

/// Why some cards are not different cards of the 52.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Misdeal {
    Joker,
    Repeated(Card),
}

/// Different cards, as the ranks held in each suit.
#[derive(Clone, Copy, Default)]
pub struct Hand(pub(super) [Ranks; 4]);

impl Hand {
    /// The way that the cards face does not matter.
    pub fn new(cards: &[Card]) -> Result<Hand, Misdeal> {
        // The four sets are gathered in one word, which can stay in a register.
        let table = &*CARD_BITS;
        let bits = cards.iter().map(|card| table[usize::from(card.to_byte())]);
        let (held, twice) = bits.fold((0, 0), |(held, twice), bit| (held | bit, twice | (held & bit)));
        if twice != 0 || held & JOKER_BIT != 0 {
            return Err(misdeal(cards));
        }
        Ok(Hand([0, 16, 32, 48].map(|shift| (held >> shift) as Ranks)))
    }

    /// The strength of the best five of five to seven cards, from 1 to 7,462. The greater wins.
    pub fn strength(self) -> u16 {
        // Seven cards are too few to hold both a flush and a full house or four of a kind.
        self.0.into_iter().find_map(flush).unwrap_or_else(|| self.unsuited().strength())
    }

    pub(super) fn unsuited(self) -> Unsuited {
        let [c, d, h, s] = self.0;
        let twice = (c & d) | (h & s) | ((c | d) & (h | s));
        let thrice = (c & d & (h | s)) | (h & s & (c | d));
        Unsuited([c | d | h | s, twice, thrice, c & d & h & s])
    }

    pub(super) fn overlaps(self, other: Hand) -> bool {
        self.0.into_iter().zip(other.0).fold(0, |shared, (ours, theirs)| shared | (ours & theirs)) != 0
    }

    pub(super) fn join(self, other: Hand) -> Hand {
        Hand(std::array::from_fn(|suit| self.0[suit] | other.0[suit]))
    }
}

#[cold]
fn misdeal(cards: &[Card]) -> Misdeal {
    let mut seen = [false; 256];
    let mut faces = cards.iter().map(|card| card.facing(false)).filter(|&card| card != Card::JOKER);
    let repeated = faces.find(|card| std::mem::replace(&mut seen[usize::from(card.to_byte())], true));
    repeated.map_or(Misdeal::Joker, Misdeal::Repeated)
}

/// Cards whose suits are ignored, as the ranks that are held at least once, twice, three times and four times.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Unsuited([Ranks; 4]);

impl Unsuited {
    /// These cards, and one more of each of some ranks. A fifth card of a rank is lost.
    pub fn with(self, ranks: Ranks) -> Unsuited {
        let [held, twice, thrice, four_times] = self.0;
        Unsuited([held | ranks, twice | (held & ranks), thrice | (twice & ranks), four_times | (thrice & ranks)])
    }

    pub fn join(self, other: Unsuited) -> Unsuited {
        other.0.into_iter().fold(self, Unsuited::with)
    }

    pub fn copies(self, rank: usize) -> usize {
        self.0.into_iter().filter(|ranks| ranks >> rank & 1 == 1).count()
    }

    /// Each card, as a set of one rank.
    pub fn cards(self) -> impl Iterator<Item = Ranks> {
        self.0.into_iter().flat_map(each_rank)
    }

    /// As [`Hand::strength`], for cards that make no flush.
    #[inline(always)]
    pub fn strength(self) -> u16 {
        let [held, twice, thrice, four_times] = self.0;
        if four_times != 0 {
            FOUR_OF_A_KIND + 12 * beaten(four_times) + kickers(1, held, four_times)
        } else if thrice != 0 && size(twice) >= 2 {
            let three = highest(1, thrice);
            FULL_HOUSE + 12 * beaten(three) + kickers(1, twice, three)
        } else if let Some(place) = best_straight(held) {
            STRAIGHT + place
        } else if thrice != 0 {
            THREE_OF_A_KIND + 66 * beaten(thrice) + kickers(2, held, thrice)
        } else if size(twice) >= 2 {
            let pairs = highest(2, twice);
            TWO_PAIR + 11 * beaten(pairs) + kickers(1, held, pairs)
        } else if twice != 0 {
            PAIR + 220 * beaten(twice) + kickers(3, held, twice)
        } else {
            HIGH_CARD + unmatched(held)
        }
    }

    /// The weakest strength in the category of fewer than five cards.
    pub fn least_strength(self) -> u16 {
        match self.0.map(size) {
            [_, _, _, 1] => FOUR_OF_A_KIND,
            [_, _, 1, _] => THREE_OF_A_KIND,
            [_, 2, _, _] => TWO_PAIR,
            [_, 1, _, _] => PAIR,
            _ => HIGH_CARD,
        }
    }
}

/// The strength of the best flush or straight flush in one suit's ranks, if there are enough of them.
#[inline(always)]
pub fn flush(suited: Ranks) -> Option<u16> {
    let best = || best_straight(suited).map_or_else(|| FLUSH + unmatched(suited), |place| STRAIGHT_FLUSH + place);
    (size(suited) >= 5).then(best)
}

/// The index in [`CATEGORY_NAMES`] of the category that a strength is in.
pub fn category(strength: u16) -> usize {
    const STARTS: [u16; 9] =
        [PAIR, TWO_PAIR, THREE_OF_A_KIND, STRAIGHT, FLUSH, FULL_HOUSE, FOUR_OF_A_KIND, STRAIGHT_FLUSH, FIVE_OF_A_KIND];
    STARTS.into_iter().filter(|&start| start <= strength).count()
}

/// Each rank of a set, as a set of one.
pub fn each_rank(mut ranks: Ranks) -> impl Iterator<Item = Ranks> {
    std::iter::from_fn(move || {
        let lowest = ranks & ranks.wrapping_neg();
        ranks ^= lowest;
        (lowest != 0).then_some(lowest)
    })
}

pub fn size(ranks: Ranks) -> u32 {
    SIZES[usize::from(ranks)].into()
}

fn beaten(ranks: Ranks) -> u16 {
    SETS_BEATEN[usize::from(ranks)]
}

/// The highest `count` ranks of a set.
fn highest(count: u32, ranks: Ranks) -> Ranks {
    (count..size(ranks)).fold(ranks, |ranks, _| ranks & (ranks - 1))
}

/// How many other choices of `count` kickers the best of these ranks beat. No kicker can be of a `used` rank.
#[inline(always)]
fn kickers(count: u32, mut ranks: Ranks, mut used: Ranks) -> u16 {
    // Each used rank is cut out and the gap closed, so that the sets that would hold it are not counted.
    while used != 0 {
        let below = (1 << used.ilog2()) - 1;
        ranks = (ranks & below) | (ranks >> 1 & !below);
        used &= below;
    }
    beaten(highest(count, ranks))
}

fn best_straight(ranks: Ranks) -> Option<u16> {
    STRAIGHTS[usize::from(ranks)].map(u16::from)
}

/// How many sets of five ranks the best five of these beat, where none is a straight.
fn unmatched(ranks: Ranks) -> u16 {
    const FIVE_HIGH: Ranks = 1 << 12 | 0b1111;
    let five = highest(5, ranks);
    // A straight is the greatest set with its top rank, so these beat only those with a lower top.
    let straights = five.ilog2() as u16 - 4;
    beaten(five) - straights - u16::from(five > FIVE_HIGH)
}

#[cfg(test)]
mod tests {
    use std::cmp::Reverse;
    use std::collections::BTreeMap;

    use proptest::prelude::*;
    use proptest::sample::subsequence;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    /// The rules as a book gives them: the category, and then the ranks that break a tie.
    fn by_the_book(five: &[Card]) -> (usize, Vec<u8>) {
        let all: Vec<u8> = five.iter().map(|card| card.rank().unwrap()).map(|r| if r == 1 { 14 } else { r }).collect();
        let copies = |rank: &u8| all.iter().filter(|&other| other == rank).count();
        let mut ranks = all.clone();
        ranks.sort_by_key(|rank| Reverse((copies(rank), *rank)));
        ranks.dedup();
        if ranks == [14, 5, 4, 3, 2] {
            ranks = vec![5, 4, 3, 2, 1];
        }
        let is_straight = ranks.len() == 5 && ranks[0] - ranks[4] == 4;
        let is_flush = five.iter().all(|card| card.suit() == five[0].suit());
        let name = match ranks.iter().map(copies).collect::<Vec<_>>()[..] {
            _ if is_straight && is_flush => "straight flush",
            [4, 1] => "four of a kind",
            [3, 2] => "full house",
            _ if is_flush => "flush",
            _ if is_straight => "straight",
            [3, 1, 1] => "three of a kind",
            [2, 2, 1] => "two pair",
            [2, 1, 1, 1] => "pair",
            _ => "high card",
        };
        (CATEGORY_NAMES.iter().position(|known| *known == name).unwrap(), ranks)
    }

    fn fives(cards: &[Card]) -> impl Iterator<Item = Vec<Card>> {
        let chosen = |bits: u32| (0..cards.len()).filter(|at| bits >> at & 1 == 1).map(|at| cards[at]).collect();
        (0..1u32 << cards.len()).filter(|bits| bits.count_ones() == 5).map(chosen)
    }

    fn strength(cards: &[Card]) -> u16 {
        Hand::new(cards).unwrap().strength()
    }

    /// Visits one of each set of hands that differ only by swapping suits, with the size of that set.
    fn each_hand(size: u32, visit: &mut impl FnMut(Hand, u64)) {
        fn deal(left: u32, options: &[Ranks], suits: &mut Vec<Ranks>, visit: &mut impl FnMut(Hand, u64)) {
            if let Ok(hand) = <[Ranks; 4]>::try_from(&suits[..]) {
                let repeats = hand.chunk_by(|a, b| a == b).map(|same| (1..=same.len() as u64).product::<u64>());
                return visit(Hand(hand), 24 / repeats.product::<u64>());
            }
            // The suits come longest first, so this one has at least its share of what is left.
            let shortest = left.div_ceil(4 - suits.len() as u32);
            let shorter_than = |length: u32| options.partition_point(|ranks| ranks.count_ones() < length);
            for index in shorter_than(shortest)..shorter_than(left + 1) {
                suits.push(options[index]);
                deal(left - options[index].count_ones(), &options[..=index], suits, visit);
                suits.pop();
            }
        }
        let mut options: Vec<Ranks> = (0..1 << 13).collect();
        options.sort_by_key(|ranks| ranks.count_ones());
        deal(size, &options, &mut Vec::new(), visit);
    }

    #[test]
    fn five_cards_have_7462_strengths_in_the_order_of_the_book() {
        let mut strengths = BTreeMap::new();
        each_hand(5, &mut |hand, _| {
            let is_held =
                |card: &Card| hand.0[card.suit().unwrap() as usize] >> (high_rank(*card).unwrap() - 2) & 1 == 1;
            let cards: Vec<Card> = Card::pack().filter(is_held).collect();
            let book = by_the_book(&cards);
            assert_eq!(category(strength(&cards)), book.0, "{cards:?}");
            assert_eq!(*strengths.entry(book).or_insert(strength(&cards)), strength(&cards), "{cards:?}");
        });
        assert!(strengths.into_values().eq(1..=7462));
    }

    #[test]
    fn seven_cards_give_the_published_table() {
        let mut hands = [0; CATEGORY_NAMES.len()];
        let mut reached = [false; 7463];
        each_hand(7, &mut |hand, alike| {
            let strength = hand.strength();
            hands[category(strength)] += alike;
            reached[usize::from(strength)] = true;
        });
        let published =
            [23_294_460, 58_627_800, 31_433_400, 6_461_620, 6_180_020, 4_047_644, 3_473_184, 224_848, 41_584, 0];
        assert_eq!(hands, published);
        assert_eq!(reached.into_iter().filter(|&reached| reached).count(), 4824);
    }

    #[test]
    fn a_misdeal_names_a_repeated_card_before_a_joker() {
        let cards = |names: &str| Vec::from_iter(names.split(' ').map(|name| Card::from_literal(name).unwrap()));
        let ace = Misdeal::Repeated(cards("AS")[0]);
        for (names, misdeal) in [
            ("AS AS AS AS AS AS AS", ace),
            ("2C AS AS 2C Joker", ace),
            ("AS Joker AS 2C 3C", ace),
            ("AS 2C 3C 4C Joker", Misdeal::Joker),
            ("AS 2C 3C Joker Joker", Misdeal::Joker),
        ] {
            assert_eq!(Hand::new(&cards(names)).err(), Some(misdeal), "{names}");
        }
    }

    /// Packs with few ranks or few suits make the rare hands common.
    fn hands() -> impl Strategy<Value = Vec<Card>> {
        let from = |is_kept: fn(&Card) -> bool| subsequence(Card::pack().filter(is_kept).collect::<Vec<_>>(), 5..=7);
        prop_oneof![
            from(|_| true),
            from(|card| matches!(card.rank(), Some(1 | 2 | 7 | 13))),
            from(|card| card.suit().unwrap().is_red()),
            from(|card| card.suit().unwrap().is_red() && card.rank() <= Some(7)),
        ]
    }

    proptest! {
        #![proptest_config(Config {
            cases: 5000,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..Config::default()
        })]

        #[test]
        fn a_hand_is_as_strong_as_its_best_five_and_wins_as_the_book_says(a in hands(), b in hands()) {
            let [best_a, best_b] = [&a, &b].map(|cards| fives(cards).max_by_key(|five| by_the_book(five)).unwrap());
            prop_assert_eq!(strength(&a), strength(&best_a));
            prop_assert_eq!(strength(&a).cmp(&strength(&b)), by_the_book(&best_a).cmp(&by_the_book(&best_b)));
        }
    }
}
