//! Tables of playing cards that give the rank and the suit a column each.

use super::records::Record;
use crate::core::cards::Card;
use crate::load::deck_line::whole_count;
use crate::load::playing_cards::{card, rank, suit};
use crate::load::text::is_digits;

/// The best comes first, since a table may have a `value` in points beside its `face`.
pub const RANK_LABELS: [&str; 3] = ["rank", "face", "value"];

/// The columns that make a card, if the first rows show that two do. A name such as `Assassin` stands by itself.
pub fn rank_and_suit_columns(labels: &[String], name: usize, rows: &[Record<'_>]) -> Option<(usize, usize)> {
    let column = |wanted: &&str| labels.iter().position(|label| label == wanted);
    let suits = column(&"suit")?;
    let holds_for_most = |test: &dyn Fn(&str, &str) -> bool, column: usize| {
        rows.iter().filter(|row| test(row.cell(column), row.cell(suits))).count() * 2 > rows.len()
    };
    let holds_ranks = |column: &usize| holds_for_most(&|rank, suit| playing_card(rank, suit).is_some(), *column);
    let has_no_names = RANK_LABELS.contains(&labels[name].as_str());
    let has_suits = rows.iter().any(|row| suit(row.cell(suits)).is_some());
    // A `card` column may only number the rows.
    let is_open = has_no_names || (has_suits && holds_ranks(&name)) || holds_for_most(&|cell, _| is_digits(cell), name);
    let mut candidates = [column(&"rank"), column(&"face"), Some(name), column(&"value")].into_iter().flatten();
    let ranks = candidates.find(holds_ranks).filter(|_| is_open).or(has_no_names.then_some(name))?;
    Some((ranks, suits))
}

/// A pair that is no playing card is a name, such as `Knight of Cups`.
pub fn name_from(rank: &str, suit: &str) -> String {
    match playing_card(rank, suit) {
        Some(card) => card.to_string(),
        None if rank.is_empty() || suit.is_empty() => rank.to_owned(),
        None => format!("{rank} of {suit}"),
    }
}

fn playing_card(rank_cell: &str, suit_cell: &str) -> Option<Card> {
    if card(rank_cell) == Some(Card::JOKER) || card(suit_cell) == Some(Card::JOKER) {
        return Some(Card::JOKER);
    }
    // Programs number the ace 1 or 14, and agree on the rest.
    let number = || whole_count(rank_cell).and_then(|number| u8::try_from(if number == 14 { 1 } else { number }).ok());
    Card::new(rank(rank_cell).or_else(number)?, suit(suit_cell)?)
}
