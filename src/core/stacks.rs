//! Famous orders of the pack, top card first.

use super::cards::Card;

const STACKS: [(&str, &str); 6] = [
    // A new Bicycle deck.
    (
        "new",
        "AH 2H 3H 4H 5H 6H 7H 8H 9H 10H JH QH KH AC 2C 3C 4C 5C 6C 7C 8C 9C 10C JC QC KC \
         KD QD JD 10D 9D 8D 7D 6D 5D 4D 3D 2D AD KS QS JS 10S 9S 8S 7S 6S 5S 4S 3S 2S AS",
    ),
    // A new Fournier deck.
    (
        "fournier",
        "AS 2S 3S 4S 5S 6S 7S 8S 9S 10S JS QS KS AH 2H 3H 4H 5H 6H 7H 8H 9H 10H JH QH KH \
         KD QD JD 10D 9D 8D 7D 6D 5D 4D 3D 2D AD KC QC JC 10C 9C 8C 7C 6C 5C 4C 3C 2C AC",
    ),
    // Si Stebbins: each rank is three more than the last, and the suits run clubs, hearts, spades, diamonds.
    (
        "stebbins",
        "AC 4H 7S 10D KC 3H 6S 9D QC 2H 5S 8D JC AH 4S 7D 10C KH 3S 6D 9C QH 2S 5D 8C JH \
         AS 4D 7C 10H KS 3D 6C 9H QS 2D 5C 8H JS AD 4C 7H 10S KD 3C 6H 9S QD 2C 5H 8S JD",
    ),
    // Eight Kings: the ranks follow a rhyme, and the suits run as in Si Stebbins.
    (
        "eight_kings",
        "8C KH 3S 10D 2C 7H 9S 5D QC 4H AS 6D JC 8H KS 3D 10C 2H 7S 9D 5C QH 4S AD 6C JH \
         8S KD 3C 10H 2S 7D 9C 5H QS 4D AC 6H JS 8D KC 3H 10S 2D 7C 9H 5S QD 4C AH 6S JD",
    ),
    // Juan Tamariz's memorised deck.
    (
        "mnemonica",
        "4C 2H 7D 3C 4H 6D AS 5H 9S 2S QH 3D QC 8H 6S 5S 9H KC 2D JH 3S 8S 6H 10C 5D KD \
         2C 3H 8D 5C KS JD 8C 10S KH JC 7S 10H AD 4S 7H 4D AC 9C JS QD 7C QS 10D 6C AH 9D",
    ),
    // Simon Aronson's memorised deck.
    (
        "aronson",
        "JS KC 5C 2H 9S AS 3H 6C 8D AC 10S 5H 2D KD 7D 8C 3S AD 7S 5S QD AH 8S 3D 7H QH \
         5D 7C 4H KH 4D 10D JC JH 10C JD 4S 10H 6H 3C 2S 9H KS 6S 4C 8H 9C QS 6D QC 2C 9D",
    ),
];

pub fn names() -> Vec<&'static str> {
    STACKS.map(|(name, _)| name).into()
}

pub fn stack(name: &str) -> Option<Vec<Card>> {
    let (_, order) = STACKS.iter().find(|(known, _)| *known == name)?;
    order.split(' ').map(Card::from_literal).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_stack_is_a_whole_pack() {
        for name in names() {
            let mut cards = stack(name).unwrap();
            cards.sort();
            assert!(cards.into_iter().eq(Card::pack()), "{name}");
        }
    }

    #[test]
    fn stebbins_adds_three() {
        for pair in stack("stebbins").unwrap().windows(2) {
            assert_eq!((pair[0].rank().unwrap() + 3) % 13, pair[1].rank().unwrap() % 13);
        }
    }
}
