//! Loose numbers, any number of them to a line.

use super::survey::lines_of_items;
use crate::error::{Error, Result};
use crate::load::builder::shaped;
use crate::load::input::Input;
use crate::load::number::{has_thousands_points, may_be_one_number, number};
use crate::load::playing_cards::{card, is_gap, items};
use crate::value::{ListBuilder, Value};

pub fn read(input: Input<'_>) -> Result<Value> {
    let mut numbers = ListBuilder::expecting(0);
    let mut commas_separate = false;
    for line in lines_of_items(input) {
        check_commas(input, line, &mut commas_separate)?;
        for (place, item) in items(line).enumerate() {
            input.budget.poll()?;
            if place > 0 && item == "000" {
                let help = "write a large number in one piece, as in `1000`, and zero as `0`";
                return Err(input.refuse(item, "could be zero, or the end of the number before it", help));
            }
            if item.ends_with('0') && has_thousands_points(item.trim_start_matches('-')) {
                input.note(item, "the point in {few} was read as a decimal point, not as marking thousands");
            }
            let value = number(item).map_err(|error| input.locate(item, error))?;
            let value = Value::number(value.ok_or_else(|| not_a_number(input, item))?)?;
            numbers.push(value, input.budget).map_err(|error| input.locate(item, error))?;
        }
    }
    shaped(input, numbers.finish())
}

fn not_a_number(input: Input<'_>, item: &str) -> Error {
    let help = if card(item).is_some() {
        "a file holds numbers or playing cards, not both; give every card its suit, as in `2H`"
    } else {
        "numbers are written like `7`, `-2.5` or `1/3`; start a title with `# `; in a list of names, write counts like \
         `4x`; above a table, put a header such as `name,count`"
    };
    input.refuse(item, "is among numbers, but is not one", help)
}

/// Refuses a comma that may belong inside a number. After a row like `1,2,3`, a row like `4,5` is in no doubt.
fn check_commas(input: Input<'_>, line: &str, commas_separate: &mut bool) -> Result<()> {
    for run in line.split(is_gap).map(|run| run.trim_matches(',')).filter(|run| run.contains(',')) {
        input.budget.poll()?;
        if !may_be_one_number(run.trim_start_matches(['-', '−', '+'])) {
            *commas_separate = true;
        } else if !(*commas_separate && run == line) {
            let help = "for several, put a space after each comma; for one, write it like `1000` or `1.5`";
            return Err(input.refuse(run, "could be one number or several", help));
        }
    }
    Ok(())
}
