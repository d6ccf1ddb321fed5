//! Cockatrice's `.cod`: `<card number="4" name="Shock"/>` in a `<zone name="main">`.

use super::Format;
use crate::error::Result;
use crate::load::deck::Loaded;
use crate::load::input::Input;
use crate::load::sections::Aside;
use crate::load::xml;

pub const FORMAT: Format = Format { recognises, read };

fn recognises(input: Input<'_>) -> bool {
    xml::first_names(input).first().is_some_and(|root| root == "cockatrice_deck")
}

fn read(input: Input<'_>) -> Result<Loaded> {
    let mut zone: Option<String> = None;
    xml::read(input, |element, builder| {
        if element.depth == 1 {
            zone = element.is("zone").then(|| element.get("name").to_lowercase());
        }
        if !element.is("card") {
            return Ok(());
        }
        let aside = match zone.as_deref() {
            Some("main") => None,
            Some("side") => Some(Aside::SIDEBOARD),
            Some("tokens") => Some(Aside::TOKENS),
            Some(_) => Some(Aside::OTHER),
            None => return Err(element.error("this card is in no zone", "move it into `<zone name=\"main\">`")),
        };
        let details = [("set", element.get("setShortName")), ("number", element.get("collectorNumber"))];
        element.add_card(builder, "number", aside, &details)
    })
}
