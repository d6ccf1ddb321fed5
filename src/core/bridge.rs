//! Bridge: valuing a hand, and writing a deal in Portable Bridge Notation.

use super::cards::{Card, Suit};
use super::faces::high_rank;

/// The high-card points of some cards, from 4 for an ace to 1 for a jack, unless there is a joker.
pub fn points(cards: &[Card]) -> Option<usize> {
    const BY_RANK: [usize; 16] = [0, 4, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 3, 0, 0];
    cards.iter().try_fold(0, |points, card| Some(points + BY_RANK[usize::from(card.rank()?)]))
}

/// The lengths of the four suits, longest first, unless there is a joker.
pub fn shape(cards: &[Card]) -> Option<[i64; 4]> {
    let mut lengths = [0; 4];
    for card in cards {
        lengths[card.suit()? as usize] += 1;
    }
    lengths.sort_unstable_by(|a: &i64, b| b.cmp(a));
    Some(lengths)
}

/// The lines that start a PBN file.
pub const PBN_HEADER: &str = "% PBN 2.1";

/// The fifteen tags that PBN asks of each board. Its number, from 1, sets the dealer and who is vulnerable, as at
/// duplicate. The hands are north's, east's, south's and west's.
pub fn pbn_board(number: usize, hands: &[Vec<Card>]) -> String {
    let index = number - 1;
    let unknown = |tag| (tag, "?".to_owned());
    let deal = hands.iter().map(|hand| pbn_hand(hand)).collect::<Vec<_>>().join(" ");
    let tags = [
        unknown("Event"),
        unknown("Site"),
        ("Date", "????.??.??".to_owned()),
        ("Board", number.to_string()),
        unknown("West"),
        unknown("North"),
        unknown("East"),
        unknown("South"),
        ("Dealer", ["N", "E", "S", "W"][index % 4].to_owned()),
        ("Vulnerable", ["None", "NS", "EW", "All"][(index + index / 4) % 4].to_owned()),
        ("Deal", format!("N:{deal}")),
        unknown("Scoring"),
        unknown("Declarer"),
        unknown("Contract"),
        unknown("Result"),
    ];
    tags.map(|(tag, value)| format!("[{tag} \"{value}\"]")).join("\n")
}

/// Spades first, and each suit from the ace down.
fn pbn_hand(hand: &[Card]) -> String {
    let holding = |suit: Suit| {
        let is_held = |rank: u8| hand.iter().any(|&card| card.suit() == Some(suit) && high_rank(card) == Some(rank));
        let ranks = (2..=14).rev().zip("AKQJT98765432".chars());
        ranks.filter(|&(rank, _)| is_held(rank)).map(|(_, sign)| sign).collect::<String>()
    };
    [Suit::Spades, Suit::Hearts, Suit::Diamonds, Suit::Clubs].map(holding).join(".")
}
