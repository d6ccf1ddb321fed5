//! Elyse's seven enchantments. A deck is a `Vec`, top card first.
//!
//! ```
//! use trick::enchantments::{perfectly_ordered, three_of_each_three};
//!
//! assert_eq!(perfectly_ordered(three_of_each_three(vec![9, 3, 1])), [1, 3, 3, 3, 9]);
//! ```

/// Doubles every card, or gives `None` if one would overflow.
pub fn seeing_double(mut deck: Vec<i64>) -> Option<Vec<i64>> {
    for card in &mut deck {
        *card = card.checked_mul(2)?;
    }
    Some(deck)
}

/// Turns every 3 into three of them.
pub fn three_of_each_three<T: Clone + PartialEq + From<u8>>(mut deck: Vec<T>) -> Vec<T> {
    let three = T::from(3);
    let Some(first_three) = deck.iter().position(|card| *card == three) else { return deck };
    let size = deck.len();
    let mut gap = 2 * deck[first_three..].iter().filter(|card| **card == three).count();
    // The new threes go on the bottom, and the cards above sink past them to their places.
    deck.reserve_exact(gap);
    deck.resize(size + gap, three.clone());
    for place in (first_three..size).rev() {
        if deck[place] == three {
            gap -= 2;
        } else {
            deck.swap(place, place + gap);
        }
    }
    deck
}

/// The two middle cards, or `None` unless the deck has an even size from 2.
pub fn middle_two<T>(mut deck: Vec<T>) -> Option<Vec<T>> {
    let half = half_of_even(&deck)?;
    Some(deck.drain(half - 1..=half).collect())
}

/// Moves the bottom card and then the top card into the middle, or gives `None` unless the deck has an even size
/// from 2.
pub fn sandwich_trick<T>(mut deck: Vec<T>) -> Option<Vec<T>> {
    let half = half_of_even(&deck)?;
    deck[..half].rotate_left(1);
    deck[half..].rotate_right(1);
    deck.swap(half - 1, half);
    Some(deck)
}

/// Keeps only the twos.
pub fn two_is_special<T: PartialEq + From<u8>>(mut deck: Vec<T>) -> Vec<T> {
    let two = T::from(2);
    deck.retain(|card| *card == two);
    deck
}

/// Sorts the deck, lowest card on top. Equal cards keep their order.
pub fn perfectly_ordered<T: Ord>(mut deck: Vec<T>) -> Vec<T> {
    deck.sort();
    deck
}

/// Reverses the deck.
pub fn reorder<T>(mut deck: Vec<T>) -> Vec<T> {
    deck.reverse();
    deck
}

fn half_of_even<T>(deck: &[T]) -> Option<usize> {
    (!deck.is_empty() && deck.len().is_multiple_of(2)).then_some(deck.len() / 2)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn doubling_reports_overflow() {
        assert_eq!(seeing_double(vec![1, -2, 10]), Some(vec![2, -4, 20]));
        assert_eq!(seeing_double(vec![1, i64::MIN]), None);
    }

    #[test]
    fn threes_triple_wherever_they_lie() {
        for code in 0..4u32.pow(6) {
            let deck: Vec<u32> = (0..6).map(|place| code / 4u32.pow(place) % 4).collect();
            let expected: Vec<u32> = deck.iter().flat_map(|&card| vec![card; if card == 3 { 3 } else { 1 }]).collect();
            assert_eq!(three_of_each_three(deck), expected);
        }
    }

    #[test]
    fn the_middle_needs_an_even_deck() {
        assert_eq!(middle_two((1..=10).collect()), Some(vec![5, 6]));
        assert_eq!(middle_two(vec![1, 2]), Some(vec![1, 2]));
        assert_eq!(middle_two(vec![1, 2, 3]), None);
        assert_eq!(middle_two(Vec::<u8>::new()), None);
    }

    #[test]
    fn the_sandwich_puts_the_bottom_card_first() {
        assert_eq!(sandwich_trick(vec![1, 2, 3, 5, 6, 10]), Some(vec![2, 3, 10, 1, 5, 6]));
        assert_eq!(sandwich_trick(vec![1, 2]), Some(vec![2, 1]));
        assert_eq!(sandwich_trick(vec![1]), None);
    }

    #[test]
    fn twos_order_and_reversal() {
        assert_eq!(two_is_special(vec![1, 2, 3, 2]), [2, 2]);
        assert_eq!(perfectly_ordered(vec![10, 1, 5]), [1, 5, 10]);
        assert_eq!(reorder(vec![10, 1, 5]), [5, 1, 10]);
    }
}
