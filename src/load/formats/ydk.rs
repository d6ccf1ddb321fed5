//! Yu-Gi-Oh's `.ydk`: a passcode for each copy, under `#main`, `#extra` and `!side`.

use super::Format;
use crate::error::Result;
use crate::load::deck::{Deck, Loaded};
use crate::load::input::Input;
use crate::load::left_out::LeftOut;
use crate::load::sections::{Heading, Section, heading};
use crate::load::text::{is_comment, is_digits, short, split_remark, trim};

pub const FORMAT: Format = Format { recognises, read };

/// With only `#main`, the file is a list of numbers like any other.
fn recognises(input: Input<'_>) -> bool {
    let is_aside = |line: &str| line.starts_with(['#', '!']) && matches!(heading(line), Some(Heading::Aside(_)));
    let first = input.head().content().find(|line| !is_aside(line));
    first.and_then(passcode).is_some() && input.head().lines().any(is_aside)
}

fn read(input: Input<'_>) -> Result<Loaded> {
    let mut left_out = LeftOut::default();
    let mut section = Section::default();
    let mut passcodes: Vec<i64> = Vec::new();
    for line in input.lines().filter(|line| !line.is_empty()) {
        input.budget.poll()?;
        match (heading(line), passcode(line), section.aside) {
            (_, Some(_), Some(aside)) => left_out.add(aside, 1),
            (_, Some(passcode), None) => passcodes.push(passcode),
            (Some(heading), ..) => section.enter(heading),
            _ if is_comment(line) => {}
            _ => {
                let message = format!("`{}` is among Yu-Gi-Oh passcodes, but is not one", short(line));
                return Err(input.error(line, message, "write one number on each line, and start a title with `# `"));
            }
        }
    }
    let notes = left_out.note(input, passcodes.len()).into_iter().collect();
    Ok(Loaded { notes, ..Deck::Integers(passcodes).into() })
}

/// Some apps put the card's name after `--`.
fn passcode(line: &str) -> Option<i64> {
    let code = trim(split_remark(line).0.split("--").next()?);
    code.parse().ok().filter(|_| is_digits(code))
}
