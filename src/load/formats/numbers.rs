//! Loose numbers, any number of them to a line.

use dashu_ratio::RBig;

use super::Format;
use super::survey::{Kind, lines_of_items, survey};
use crate::error::{Error, Result};
use crate::load::deck::{Deck, Loaded};
use crate::load::input::Input;
use crate::load::number::{digit_bytes, has_thousands_points, may_be_one_number, number};
use crate::load::playing_cards::{card, is_gap, items};
use crate::load::text::short;

pub const FORMAT: Format = Format { recognises: |input| survey(input) == Kind::Numbers, read };

fn read(input: Input<'_>) -> Result<Loaded> {
    let mut notes: Vec<String> = Vec::new();
    let mut integers: Vec<i64> = Vec::new();
    let mut numbers: Vec<RBig> = Vec::new();
    let mut bytes: usize = 0;
    let mut commas_separate = false;
    for line in lines_of_items(input) {
        check_commas(input, line, &mut commas_separate)?;
        for (place, item) in items(line).enumerate() {
            input.budget.poll()?;
            if place > 0 && item == "000" {
                let help = "write a large number in one piece, as in `1000`, and zero as `0`";
                return Err(input.error(item, "`000` could be zero, or the end of the number before it", help));
            }
            if notes.is_empty() && item.ends_with('0') && has_thousands_points(item.trim_start_matches('-')) {
                let note =
                    format!("the point in `{}` was read as a decimal point, not as marking thousands", short(item));
                notes.push(input.about(item, note));
            }
            let value = number(item).map_err(|error| input.locate(item, error))?;
            let value = value.ok_or_else(|| not_a_number(input, item))?;
            match i64::try_from(value.numerator()) {
                Ok(small) if numbers.is_empty() && value.denominator().is_one() => integers.push(small),
                _ => {
                    bytes = bytes.saturating_add((integers.len() + 1) * size_of::<RBig>() + digit_bytes(&value));
                    input.reserve(item, bytes)?;
                    numbers.extend(std::mem::take(&mut integers).into_iter().map(RBig::from));
                    numbers.push(value);
                }
            }
        }
    }
    let deck = if numbers.is_empty() { Deck::Integers(integers) } else { Deck::Numbers(numbers) };
    Ok(Loaded { notes, ..deck.into() })
}

fn not_a_number(input: Input<'_>, item: &str) -> Error {
    let help = if card(item).is_some() {
        "a file holds numbers or playing cards, not both; give every card its suit, as in `2H`"
    } else {
        "numbers are written like `7`, `-2.5` or `1/3`; start a title with `# `; in a list of names, write counts like \
         `4x`; above a table, put a header such as `name,count`"
    };
    input.error(item, format!("`{}` is among numbers, but is not one", short(item)), help)
}

/// Refuses a comma that may belong inside a number. After a row like `1,2,3`, a row like `4,5` is in no doubt.
fn check_commas(input: Input<'_>, line: &str, commas_separate: &mut bool) -> Result<()> {
    for run in line.split(is_gap).map(|run| run.trim_matches(',')).filter(|run| run.contains(',')) {
        input.budget.poll()?;
        if !may_be_one_number(run.trim_start_matches(['-', '−', '+'])) {
            *commas_separate = true;
        } else if !(*commas_separate && run == line) {
            let message = format!("`{}` could be one number or several", short(run));
            let help = "for several, put a space after each comma; for one, write it like `1000` or `1.5`";
            return Err(input.error(run, message, help));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::load::tests::{assert_cured, assert_noted, assert_reads};

    #[test]
    fn numbers_and_cards_may_be_separated_any_way() {
        assert_reads(&[
            ("1 2,3,4;5\t6\u{A0}7\n\n8, 9,,\n", "integers 1 2 3 4 5 6 7 8 9"),
            ("# Scores, 2 rows\n1,2,3 # best\n4,5", "integers 1 2 3 4 5"),
            ("100,200,300", "integers 100 200 300"),
            ("\"1\",\"5\"", "integers 1 5"),
            ("-3 1e3 2.0 4/2", "integers -3 1000 2 2"),
            ("1 0.5,0.25 1/3 2", "numbers 1 1/2 1/4 1/3 2"),
            ("1 9223372036854775808", "numbers 1 9223372036854775808"),
            ("AS, KH 2D", "cards AS KH 2D"),
            ("th;10h ♠A,A♤\tA♠\u{FE0F} 🂡 joker ^qd", "cards 10H 10H AS AS AS AS Joker ^QD"),
            ("Ace of Spades, 2 OF hearts KD 10\u{A0}of\u{A0}Clubs", "cards AS 2H KD 10C"),
            ("Deck:\n\"AS\",\"KH\"\n2x Joker\nQD x2", "cards AS KH Joker Joker QD QD"),
            ("Joker", "cards Joker"),
            ("card\nAS\nKH", "cards AS KH"),
            ("[AS, ^KH]", "cards AS ^KH"),
            ("[1/2, 3]", "numbers 1/2 3"),
        ]);
        assert_noted(&[("3.125 4.000 1.500", "numbers 25/8 4 3/2", "`4.000` was read as a decimal point")]);
    }

    #[test]
    fn each_doubt_is_an_error_with_a_cure() {
        assert_cured(&[
            ("«2» Joker", "`2x Joker`", "2x Joker", "cards Joker Joker"),
            ("AS KH\n«2» Joker", "`2x Joker`", "AS KH\n2x Joker", "cards AS KH Joker Joker"),
            ("AS «2» KH", "`2H`", "AS 2H KH", "cards AS 2H KH"),
            ("AS KH «7»", "`10H`", "AS KH 7H", "cards AS KH 7H"),
            ("AS «2X» KH", "`AS`", "AS 2S KH", "cards AS 2S KH"),
            ("AS\n«1H»", "`AS`", "AS\nAH", "cards AS AH"),
            ("Ace of Spades, «Two of Harts»", "`Queen of Clubs`", "Ace of Spades, Two of Hearts", "cards AS 2H"),
            ("«My» stack\nAS KH QD", "`# `", "# My stack\nAS KH QD", "cards AS KH QD"),
            ("Ad «Nauseam»", "`1x`", "1x Ad Nauseam", "1 Ad Nauseam"),
            ("«#N/A», 2, 3\n4", "`7`", "1, 2, 3\n4", "integers 1 2 3 4"),
            ("1 2 «KH»", "`2H`", "AH 2H KH", "cards AH 2H KH"),
            ("1 2\n«3O» 4", "`7`", "1 2\n30 4", "integers 1 2 30 4"),
            ("1 «Spider-Man» 2099", "`4x`", "1x Spider-Man 2099", "1 Spider-Man 2099"),
            ("«Mage»,4,2.5", "`name,count`", "name,count,price\nMage,4,2.5", "4 Mage"),
            ("«1,000»", "`1000`", "1000", "integers 1000"),
            ("7\n«1,234,567.5»", "a space", "7\n1, 234, 567.5", "numbers 7 1 234 1135/2"),
            ("2; «-1,5»; 3", "`1.5`", "2; -1.5; 3", "numbers 2 -3/2 3"),
            ("1,2,3,\"«1,5»\"", "`1.5`", "1,2,3,\"1.5\"", "numbers 1 2 3 3/2"),
            ("«1.000,5»", "`1.5`", "1000.5", "numbers 2001/2"),
            ("1\u{A0}«000»", "`1000`", "1000", "integers 1000"),
            ("1\n«1/0»", "not be 0", "1\n1/2", "numbers 1 1/2"),
        ]);
    }
}
