//! What players and magicians read from the face of a card.

use super::cards::{Card, RANK_SIGNS, RANK_WORDS, Suit};

/// The name as it is spoken, such as `queen of spades`.
pub fn name(card: Card) -> String {
    match card.rank().zip(card.suit()) {
        Some((rank, suit)) => format!("{} of {}", RANK_WORDS[usize::from(rank) - 1], suit.name()),
        None => "joker".to_owned(),
    }
}

/// The other card of the same rank and colour, facing the same way. A joker has none.
pub fn mate(card: Card) -> Option<Card> {
    let suit = match card.suit()? {
        Suit::Clubs => Suit::Spades,
        Suit::Diamonds => Suit::Hearts,
        Suit::Hearts => Suit::Diamonds,
        Suit::Spades => Suit::Clubs,
    };
    Some(Card::new(card.rank()?, suit)?.facing(card.is_face_up()))
}

/// From 2 to 14, the ace. A joker has none.
pub fn high_rank(card: Card) -> Option<u8> {
    card.rank().map(|rank| if rank == 1 { 14 } else { rank })
}

/// Whether this is a rank's sign or word, such as `K` or `king`, in either letter case.
pub fn is_rank_name(text: &str) -> bool {
    RANK_SIGNS.iter().chain(&RANK_WORDS).chain(&["T"]).any(|name| name.eq_ignore_ascii_case(text))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_reads_back_as_its_card() {
        for card in Card::pack().chain([Card::JOKER]) {
            assert_eq!(Card::from_spelling(&name(card.turned())), Some(card));
        }
    }

    #[test]
    fn mates_differ_only_in_suit() {
        let features = |card: Card| (card.rank(), card.suit().map(Suit::color), card.is_face_up());
        for card in Card::pack().flat_map(|card| [card, card.turned()]) {
            let other = mate(card).unwrap();
            assert!(other != card && features(other) == features(card), "{card} and {other}");
        }
    }
}
