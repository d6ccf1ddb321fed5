//! Which values of different kinds may be compared, or sought among one another. Every engine asks here.
//!
//! A deck may mix numbers, cards and names, so those are simply unequal. But a text that spells what it is compared
//! with is a slip, and so is any other mixture.

use crate::core::cards::{COLORS, Card, Suit};
use crate::core::faces::is_rank_name;
use crate::value::{Kind, Value};

/// The kinds that one deck may mix.
pub const MIXABLE: [Kind; 3] = [Kind::Number, Kind::Card, Kind::Text];

/// Whether it is an error to ask if these are equal, because "no" would be a wrong answer to what was meant.
pub fn is_slip(one: &Value, other: &Value) -> bool {
    match [one.kind(), other.kind()] {
        [ours, theirs] if ours == theirs => false,
        [Kind::None, _] | [_, Kind::None] => false,
        [ours, theirs] if !MIXABLE.contains(&ours) || !MIXABLE.contains(&theirs) => true,
        [ours, theirs] => [(one, theirs), (other, ours)]
            .into_iter()
            .any(|(value, kind)| value.as_text().is_some_and(|text| stands_for(text, kind))),
    }
}

/// Whether a text looks like an attempt to write something of this kind. A name such as `King` or `"+2"` may well lie
/// among numbers, but not among playing cards.
fn stands_for(text: &str, kind: Kind) -> bool {
    let is_numeral = !text.starts_with('+') && crate::load::is_number(text);
    if kind == Kind::Number {
        return is_numeral || (text.len() == 1 && is_rank_name(text));
    }
    let singular = text.trim_end_matches(['s', 'S']);
    let is_suit = |name: &&str| name.trim_end_matches('s').eq_ignore_ascii_case(singular);
    is_numeral
        || is_rank_name(singular)
        || Suit::NAMES.iter().chain(&COLORS).any(is_suit)
        || Card::from_spelling(text).is_some()
}
