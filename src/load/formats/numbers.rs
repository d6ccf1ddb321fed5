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
