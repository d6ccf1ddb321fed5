//! Loose playing cards, any number of them to a line.

use super::Format;
use super::survey::{Kind, lines_of_items, survey};
use crate::core::cards::Card;
use crate::error::{Error, Result};
use crate::load::deck::{Deck, Loaded};
use crate::load::deck_line::{Count, DeckLine};
use crate::load::input::Input;
use crate::load::playing_cards::{CARD_SPELLINGS, card, items, run, suit_first};
use crate::load::text::{is_digits, short, without_bullet};

pub const FORMAT: Format = Format { recognises: |input| matches!(survey(input), Kind::Cards { .. }), read };

fn read(input: Input<'_>) -> Result<Loaded> {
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
    Ok(Deck::Cards(cards).into())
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
        None => input.error(
            item,
            format!("`{written}` is among playing cards, but is not one"),
            format!(
                "{CARD_SPELLINGS}; start a title with `# `; in a list of names, start every line with a \
                 count such as `1x`"
            ),
        ),
    }
}

#[cfg(test)]
mod tests {
    use crate::load::tests::{assert_cured, assert_reads};

    #[test]
    fn cards_may_be_run_together_or_have_their_suits_first() {
        assert_reads(&[
            ("AhKd Qs10s2c\n7H", "cards AH KD QS 10S 2C 7H"),
            ("A♠\u{FE0F}K♥", "cards AS KH"),
            ("AHKD", "cards AH KD"),
            ("SA, h10, D2, Joker", "cards AS 10H 2D Joker"),
            ("S2\nH3\nD4", "cards 2S 3H 4D"),
            ("0h 0S", "cards 10H 10S"),
            ("- AS\n- Red Joker\n- black joker KH", "cards AS Joker Joker KH"),
        ]);
    }

    #[test]
    fn names_that_only_look_like_cards_stay_names() {
        assert_reads(&[
            ("D4\nD6\nD8\nD10", "1 D4|1 D6|1 D8|1 D10"),
            ("C4\nD4", "1 C4|1 D4"),
            ("HQ\nSA\nTank\nJeep", "1 HQ|1 SA|1 Tank|1 Jeep"),
            ("Asks", "1 Asks"),
            ("ASKS\nTELLS", "1 ASKS|1 TELLS"),
            ("Red Joker\nBlack Joker\nJoker", "1 Red Joker|1 Black Joker|1 Joker"),
        ]);
    }

    #[test]
    fn a_slip_among_them_is_refused() {
        assert_cured(&[
            ("SA HK D2 «C1»", "`AS`", "SA HK D2 CA", "cards AS KH 2D AC"),
            ("AhKd «QsJx»", "`AS`", "AhKd QsJs", "cards AH KD QS JS"),
            ("«AhKdQsJx»", "`AS`", "AhKdQsJs", "cards AH KD QS JS"),
            ("«D4 D6 D8»", "own line", "D4\nD6\nD8", "1 D4|1 D6|1 D8"),
        ]);
    }
}
