//! A deck as `trick` prints it, such as `[AS, KH]` or `[1/2, 3]`, which is not JSON.

use serde::de::IgnoredAny;

use super::survey::{Kind, survey};
use super::{Format, cards, numbers};
use crate::error::Result;
use crate::load::deck::Loaded;
use crate::load::input::Input;
use crate::load::text::trim;

pub const FORMAT: Format = Format { recognises, read };

fn recognises(input: Input<'_>) -> bool {
    !input.has_extension("json")
        && inside(input).is_some_and(|inside| survey(inside) != Kind::Names)
        && serde_json::from_str::<IgnoredAny>(trim(input.body)).is_err()
}

fn read(input: Input<'_>) -> Result<Loaded> {
    let inside = inside(input).unwrap_or(input);
    let format = if survey(inside) == Kind::Numbers { numbers::FORMAT } else { cards::FORMAT };
    (format.read)(inside)
}

fn inside(input: Input<'_>) -> Option<Input<'_>> {
    let inside = trim(input.body).strip_prefix('[')?.strip_suffix(']')?;
    (!inside.contains(['"', '[', '{'])).then_some(input.with_body(inside))
}
