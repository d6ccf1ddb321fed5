//! The four tasks of Spellbound Steel, a game whose cards are names.
//!
//! ```
//! use trick::spellbound::{calculate_power_level, decode_card};
//!
//! assert_eq!(decode_card("Wbalrrrlimoqr"), "Warrior");
//! assert_eq!(calculate_power_level(&["Rogue", "ice storm"]), Ok(55));
//! ```

use unicode_segmentation::UnicodeSegmentation;

pub(crate) const POWER_LEVELS: [(&str, u64); 6] =
    [("Warrior", 10), ("Mage", 20), ("Rogue", 30), ("Fireball", 15), ("Ice Storm", 25), ("Lightning Bolt", 35)];

/// The index, from 0, of the first card equal to `card`.
pub fn find_card<T: PartialEq>(deck: &[T], card: &T) -> Option<usize> {
    deck.iter().position(|candidate| candidate == card)
}

/// Raises the first letter of each word of each name, and lowers the rest.
pub fn capitalize_cards<S: AsRef<str>>(names: &[S]) -> Vec<String> {
    names.iter().map(|name| capitalize(name.as_ref())).collect()
}

/// The total power of the cards, whose names may be in any letter case and spacing.
///
/// # Errors
///
/// Gives the first name that is not a card of the game.
pub fn calculate_power_level<S: AsRef<str>>(names: &[S]) -> Result<u64, &str> {
    names.iter().map(|name| power_level(name.as_ref()).ok_or(name.as_ref())).sum()
}

/// Drops every second letter. A letter is a grapheme, so an accent stays with its base.
pub fn decode_card(name: &str) -> String {
    name.graphemes(true).step_by(2).collect()
}

pub(crate) fn capitalize(name: &str) -> String {
    let mut result = String::with_capacity(name.len());
    for word in name.split_inclusive(char::is_whitespace) {
        // A quote or bracket may come before the word's first letter.
        let (lead, letters) = word.split_at(word.find(char::is_alphanumeric).unwrap_or(word.len()));
        result.push_str(lead);
        if let Some(initial) = letters.chars().next() {
            result.extend(initial.to_uppercase());
            // The whole word is lowered at once, since a Greek sigma depends on what comes before it.
            result.extend(letters.to_lowercase().chars().skip(initial.to_lowercase().count()));
        }
    }
    result
}

pub(crate) fn power_level(name: &str) -> Option<u64> {
    fn letters(name: &str) -> impl Iterator<Item = char> {
        name.chars().filter(|letter| !letter.is_whitespace()).flat_map(char::to_lowercase)
    }
    POWER_LEVELS.iter().find(|(known, _)| letters(known).eq(letters(name))).map(|&(_, level)| level)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_first_copy() {
        assert_eq!(find_card(&["Warrior", "Mage", "Mage"], &"Mage"), Some(1));
        assert_eq!(find_card(&["Warrior"], &"Mage"), None);
    }

    #[test]
    fn capitalizes_each_word_and_keeps_the_spacing() {
        let names = ["ice  STORM", "(élan)", "ΩΣ", "thief's 2nd", ""];
        assert_eq!(capitalize_cards(&names), ["Ice  Storm", "(Élan)", "Ως", "Thief's 2nd", ""]);
    }

    #[test]
    fn power_ignores_case_and_spacing_but_not_spelling() {
        assert_eq!(calculate_power_level(&["LIGHTNINGBOLT", " fire ball "]), Ok(50));
        assert_eq!(calculate_power_level(&["Mage", "Warior"]), Err("Warior"));
        assert_eq!(calculate_power_level::<&str>(&[]), Ok(0));
    }

    #[test]
    fn decoding_keeps_accents_with_their_letters() {
        assert_eq!(decode_card("e\u{301}xa"), "e\u{301}a");
    }
}
