//! Magic Online's `.dek`: `<Cards Quantity="4" Sideboard="false" Name="Shock"/>`.

use super::Format;
use crate::error::Result;
use crate::load::deck::Loaded;
use crate::load::input::Input;
use crate::load::sections::Aside;
use crate::load::xml;

pub const FORMAT: Format = Format { recognises, read };

/// Other apps also call their root `deck`.
fn recognises(input: Input<'_>) -> bool {
    let names = xml::first_names(input);
    names.first().is_some_and(|root| root == "deck") && names.iter().any(|name| name == "cards" || name == "netdeckid")
}

fn read(input: Input<'_>) -> Result<Loaded> {
    xml::read(input, |element, builder| {
        if !element.is("cards") {
            return Ok(());
        }
        let aside = match element.get("Sideboard").to_lowercase().as_str() {
            "false" | "" => None,
            "true" => Some(Aside::SIDEBOARD),
            _ => {
                let help = "write `Sideboard=\"true\"` or `Sideboard=\"false\"`";
                return Err(element.error("this does not say whether the card is in the deck", help));
            }
        };
        element.add_card(builder, "Quantity", aside, &[])
    })
}
