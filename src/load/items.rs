//! Loose numbers or playing cards, any number to a line.

use dashu_ratio::RBig;

use super::input::{Input, is_comment, is_digits, is_space, short, split_remark, trim_cells};
use super::line::{Count, DeckLine, marked_count};
use super::number::{digit_bytes, is_number, number};
use super::sections::{Heading, heading};
use super::{Deck, Loaded};
use crate::core::cards::Card;
use crate::error::{Error, Result};

/// This many items settle what a file holds. A misfit after them is still an error where it stands.
const SAMPLE: usize = 10_000;

pub const CARD_SPELLINGS: &str = "playing cards are written like `AS`, `10H`, `K♦`, `Queen of Clubs` or `Joker`";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Numbers,
    Cards,
    Names,
}

#[derive(Clone, Copy, PartialEq)]
enum Item {
    Number,
    Card,
    /// Many games have one, so it does not show that the names around it are misspelt playing cards.
    Joker,
    Count,
    Word,
}

/// Goes by the majority, so that one slip among cards or numbers is an error rather than a deck of texts.
pub fn survey(body: &str) -> Kind {
    let mut seen: Vec<Item> = Vec::new();
    let mut lines = 0;
    let mut counted_lines = 0;
    let mut headed = false;
    for line in body.lines().map(trim_cells).filter(|line| !line.is_empty()).take(SAMPLE * 10) {
        match heading(line) {
            Some(Heading::Aside(_)) => return Kind::Names,
            _ if is_comment(line) => continue,
            Some(Heading::Type) => return Kind::Names,
            Some(Heading::Main) => headed = true,
            None => {
                let start = seen.len();
                seen.extend(items(split_remark(line).0).take(SAMPLE).map(classify));
                lines += 1;
                if let [Item::Number | Item::Count, name @ ..] = &seen[start..] {
                    counted_lines += usize::from(matches!(name, [Item::Card | Item::Joker] | [Item::Word, ..]));
                }
            }
        }
        if seen.len() >= SAMPLE {
            break;
        }
    }
    let total = |wanted: Item| seen.iter().filter(|&&item| item == wanted).count();
    let jokers = total(Item::Joker);
    let cards = total(Item::Card) + if total(Item::Card) > 0 || total(Item::Word) == 0 { jokers } else { 0 };
    // One line such as `2 Joker` is too little to show that its number is a count.
    if counted_lines == lines && (lines != 1 || headed) {
        Kind::Names
    } else if total(Item::Number) * 2 > seen.len() + total(Item::Count) {
        Kind::Numbers
    } else if cards > 0 && cards * 2 >= seen.len() {
        Kind::Cards
    } else {
        Kind::Names
    }
}

fn classify(item: &str) -> Item {
    match card(item) {
        Some(card) if card.suit().is_none() => Item::Joker,
        Some(_) => Item::Card,
        None if is_number(item) => Item::Number,
        None if marked_count(item).is_some() => Item::Count,
        None => Item::Word,
    }
}

/// Nearly every card is spelt as in source code, and that test allocates nothing.
pub fn card(item: &str) -> Option<Card> {
    Card::from_literal(item).or_else(|| Card::from_spelling(item))
}

fn is_gap(character: char) -> bool {
    is_space(character) || matches!(character, ';' | '"')
}

/// The items of a line. Three words such as `Ace of Spades` are one item.
pub fn items(mut rest: &str) -> impl Iterator<Item = &str> {
    let ends_item = |character: char| is_gap(character) || character == ',';
    let after_word = move |text| str::trim_start_matches(text, |character| !ends_item(character));
    std::iter::from_fn(move || {
        let start = rest.trim_start_matches(ends_item);
        rest = after_word(start);
        if let Some((of, suit)) = rest.trim_start_matches(is_space).split_at_checked(2)
            && of.eq_ignore_ascii_case("of")
            && suit.starts_with(is_space)
        {
            rest = after_word(suit.trim_start_matches(is_space));
        }
        Some(&start[..start.len() - rest.len()]).filter(|item| !item.is_empty())
    })
}

fn lines_of_items(body: &str) -> impl Iterator<Item = &str> {
    let lines = body.lines().map(trim_cells).filter(|line| !is_comment(line) && heading(line) != Some(Heading::Main));
    lines.map(|line| split_remark(line).0)
}

pub fn cards(input: Input<'_>, body: &str) -> Result<Deck> {
    let mut cards: Vec<Card> = Vec::new();
    for line in lines_of_items(body) {
        let start = cards.len();
        for item in items(line) {
            input.budget.poll()?;
            if let Some(card) = card(item) {
                cards.push(card);
                continue;
            }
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
    Ok(Deck::Cards(cards))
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

pub fn numbers(input: Input<'_>, body: &str) -> Result<Loaded> {
    let mut notes: Vec<String> = Vec::new();
    let mut integers: Vec<i64> = Vec::new();
    let mut numbers: Vec<RBig> = Vec::new();
    let mut bytes: usize = 0;
    let mut commas_separate = false;
    for line in lines_of_items(body) {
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
    Ok(Loaded { deck, notes })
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

fn may_be_one_number(run: &str) -> bool {
    let Some((first, rest)) = run.split_once(',') else { return false };
    let has_decimal_comma = (is_digits(first) || has_thousands_points(first)) && is_digits(rest);
    let groups = rest.split_once('.').filter(|(_, places)| is_digits(places)).map_or(rest, |(groups, _)| groups);
    let has_thousands = is_lead(first) && groups.split(',').all(is_group);
    // `100,200,300` is far more often three numbers than one.
    let is_even_row = rest.contains(',') && run.split(',').all(|digits| is_group(digits) && is_lead(digits));
    has_decimal_comma || (has_thousands && !is_even_row)
}

fn has_thousands_points(text: &str) -> bool {
    text.split_once('.').is_some_and(|(lead, groups)| is_lead(lead) && groups.split('.').all(is_group))
}

/// Whether digits could come before the first mark of thousands.
fn is_lead(digits: &str) -> bool {
    digits.len() <= 3 && is_digits(digits) && !digits.starts_with('0')
}

fn is_group(digits: &str) -> bool {
    digits.len() == 3 && is_digits(digits)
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
