//! What a magician's hands do to a deck of anything. A deck is listed top card first.
//!
//! Counts must be within the deck. The caller checks them, since it knows which argument to blame.

/// Which half of a faro shuffle supplies the top card.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Faro {
    /// The top card stays on top.
    Out,
    /// The top card goes second.
    In,
}

/// Moves the top `count` cards to the bottom.
pub fn cut<T>(count: usize, deck: &mut [T]) {
    deck.rotate_left(count);
}

/// Deals `count` cards to a pile, which reverses them, and drops the rest on top.
pub fn coat<T>(count: usize, deck: &mut [T]) {
    deck[..count].reverse();
    deck.rotate_left(count);
}

/// Puts the top `count` cards in under the next `depth` cards.
pub fn bury<T>(count: usize, depth: usize, deck: &mut [T]) {
    deck[..count + depth].rotate_left(count);
}

/// Moves the card at one index so that it ends at another.
pub fn move_card<T>(from: usize, to: usize, deck: &mut [T]) {
    if from <= to {
        deck[from..=to].rotate_left(1);
    } else {
        deck[to..=from].rotate_right(1);
    }
}

/// Deals the whole deck in turn to `count` piles, of which there must be at least one.
pub fn deal_piles<T: Clone>(count: usize, deck: &[T]) -> Vec<Vec<T>> {
    let pile = |first: usize| deck.iter().skip(first).step_by(count).rev().cloned().collect();
    (0..count).map(pile).collect()
}

/// Cuts the deck in half and weaves the halves perfectly. An odd deck's extra card is in the half that leads.
pub fn faro<T: Clone>(way: Faro, deck: &[T]) -> Vec<T> {
    let (leading, following) = match way {
        Faro::Out => deck.split_at(deck.len().div_ceil(2)),
        Faro::In => {
            let (top, bottom) = deck.split_at(deck.len() / 2);
            (bottom, top)
        }
    };
    let mut woven = Vec::with_capacity(deck.len());
    woven.extend(leading.iter().zip(following).flat_map(|(first, second)| [first.clone(), second.clone()]));
    woven.extend_from_slice(&leading[following.len()..]);
    woven
}

/// Undoes [`faro`].
pub fn unfaro<T: Clone>(way: Faro, deck: &[T]) -> Vec<T> {
    let first = usize::from(way == Faro::In);
    every_other(first, deck).chain(every_other(1 - first, deck)).cloned().collect()
}

/// Slides the top and bottom cards off together, pair after pair, onto a pile.
pub fn milk<T: Clone>(deck: &[T]) -> Vec<T> {
    let mut cards = deck.iter();
    let mut pile = Vec::with_capacity(deck.len());
    while let Some(bottom) = cards.next_back() {
        pile.push(bottom.clone());
        pile.extend(cards.next().cloned());
    }
    pile.reverse();
    pile
}

/// Passes the cards to the other hand, the second over the first, the third under, and so on.
pub fn monge<T: Clone>(deck: &[T]) -> Vec<T> {
    every_other(1, deck).rev().chain(every_other(0, deck)).cloned().collect()
}

/// Deals one card down to a pile and puts the next under the deck, until the deck is gone.
pub fn down_under<T: Clone>(deck: &[T]) -> Vec<T> {
    let mut hand = std::collections::VecDeque::from(deck.to_vec());
    let mut pile = Vec::with_capacity(deck.len());
    while let Some(card) = hand.pop_front() {
        pile.push(card);
        hand.rotate_left(hand.len().min(1));
    }
    pile.reverse();
    pile
}

/// As [`down_under`], but the first card goes under.
pub fn under_down<T: Clone>(deck: &[T]) -> Vec<T> {
    let mut hand = deck.to_vec();
    cut(deck.len().min(1), &mut hand);
    down_under(&hand)
}

/// A count of four cards from hand to hand that hides one of them, as indexes into the packet.
pub struct FalseCount {
    /// The card in view on each beat.
    pub shows: [usize; 4],
    /// The packet at the end, top card first.
    pub leaves: [usize; 4],
}

/// The first card is stolen back on the second beat, under cover of the second and the hidden third.
pub const ELMSLEY: FalseCount = FalseCount { shows: [0, 1, 3, 0], leaves: [0, 3, 1, 2] };
/// The first two cards are stolen back on the third beat, under cover of the third and the hidden fourth.
pub const JORDAN: FalseCount = FalseCount { shows: [0, 1, 2, 0], leaves: [0, 2, 3, 1] };

/// The cycles of a move that takes the card at each index `i` to `destinations[i]`, which must be a permutation.
pub fn cycles(destinations: &[usize]) -> Vec<Vec<usize>> {
    let mut visited = vec![false; destinations.len()];
    let mut cycles = Vec::new();
    for start in 0..destinations.len() {
        let mut cycle = Vec::new();
        let mut place = start;
        while !std::mem::replace(&mut visited[place], true) {
            cycle.push(place);
            place = destinations[place];
        }
        if !cycle.is_empty() {
            cycles.push(cycle);
        }
    }
    cycles
}

fn every_other<T>(first: usize, deck: &[T]) -> impl DoubleEndedIterator<Item = &T> {
    deck.iter().skip(first).step_by(2)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_odd_deck_has_its_extra_card_in_the_leading_half() {
        assert_eq!(faro(Faro::Out, &[1, 2, 3, 4, 5]), [1, 4, 2, 5, 3]);
        assert_eq!(faro(Faro::In, &[1, 2, 3, 4, 5]), [3, 1, 4, 2, 5]);
    }

    #[test]
    fn milking_an_odd_deck_leaves_its_middle_card_on_top() {
        assert_eq!(milk(&[1, 2, 3, 4, 5]), [3, 2, 4, 1, 5]);
    }

    #[test]
    fn spare_piles_are_empty() {
        assert_eq!(deal_piles(3, &[1, 2]), [vec![1], vec![2], vec![]]);
    }

    #[test]
    fn a_card_moves_either_way() {
        let mut deck = [1, 2, 3, 4];
        move_card(3, 1, &mut deck);
        assert_eq!(deck, [1, 4, 2, 3]);
        move_card(1, 3, &mut deck);
        assert_eq!(deck, [1, 2, 3, 4]);
    }
}
