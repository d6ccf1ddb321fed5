//! Loose playing cards, any number of them to a line.

use super::survey::{Kind, lines_of_items, survey};
use crate::core::cards::Card;
use crate::error::{Error, Result};
use crate::load::builder::shaped;
use crate::load::deck_line::{Count, DeckLine};
use crate::load::input::Input;
use crate::load::playing_cards::{CARD_SPELLINGS, card, items, run, suit_first};
use crate::load::text::{is_digits, short, without_bullet};
use crate::value::Value;

pub fn read(input: Input<'_>) -> Result<Value> {
    let suits_come_first = survey(input) == Kind::Cards { suits_come_first: true };
    let mut cards: Vec<Card> = Vec::new();
    for line in lines_of_items(input).map(without_bullet) {
        let start = cards.len();
        for item in items(line) {
            input.budget.poll()?;
            if let Some(card) = card(item).or_else(|| suit_first(item).filter(|_| suits_come_first)) {
                cards.push(card);
            } else if let Some(run) = run(item) {
                cards.extend(run);
            } else {
                // A count needs a line of its own, since in `AS 2X KH` it is more likely a slip for `2S`.
                let entry = DeckLine::parse(line);
                let (Count::Marked(copies), Some(card)) = (entry.count, card(entry.name)) else {
                    return Err(not_a_card(input, line, item));
                };
                input.reserve(line, start.saturating_add(copies))?;
                cards.truncate(start);
                cards.resize(start + copies, card);
                break;
            }
        }
    }
    shaped(input, cards.into())
}

fn not_a_card(input: Input<'_>, line: &str, item: &str) -> Error {
    let after = &input.text[input.range_of(item).end..input.range_of(line).end];
    let written = short(item);
    match items(after).next().filter(|next| is_digits(item) && card(next).is_some()).map(short) {
        Some(next) => input.error(
            item,
            format!("`{written} {next}` could be a count and a card, or two separate items"),
            format!("for copies, write `{written}x {next}` on a line of its own; for a card, add its suit, as in `2H`"),
        ),
        None => {
            let names = "in a list of names, start every line with a count such as `1x`";
            let help = format!("{CARD_SPELLINGS}; start a title with `# `; {names}");
            input.refuse(item, "is among playing cards, but is not one", help)
        }
    }
}
