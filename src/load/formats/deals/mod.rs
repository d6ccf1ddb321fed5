//! Bridge deals in the notation of PBN, `N:AK4.J32..QT98765 …`: in the tags of a PBN file, or on lines of their own.

mod hands;
mod lines;
mod pbn;

use self::hands::{Hand, SEATS, cards_of};
pub use self::lines::{has_full_hand, starts_with_deal};
pub use self::pbn::has_tags;
use crate::error::Result;
use crate::load::builder::{DeckBuilder, Entry};
use crate::load::input::Input;
use crate::value::{List, ListBuilder, Value};
use crate::wording::counted;

/// The deck is the hands of the first deal, in the order that they are written.
pub fn read_first(input: Input<'_>) -> Result<Value> {
    let deals = find(input)?;
    if deals.len() > 1 {
        let all = counted(deals.len(), "deal");
        input.note(deals[0][0].written, &format!("read only the first of {all}; `load_deals` reads them all"));
    }
    let mut builder = DeckBuilder::new(input);
    for (hand, cards) in deals[0].iter().zip(cards_of(input, &deals[0])?) {
        let details = [("seat", hand.seat.map_or("", |seat| &SEATS[seat][..1]))];
        for card in cards {
            builder.add(card.into(), Entry { details: &details, ..Entry::one(hand.written) })?;
        }
    }
    builder.finish()
}

/// Each deal as four hands, north first. Hands with no seat are taken to start from north.
pub fn read_all(input: Input<'_>) -> Result<Value> {
    let by_seat = |deal: Vec<Hand<'_>>| {
        let mut hands = vec![Value::from(List::range(0, 0)); SEATS.len()];
        for (place, (hand, cards)) in deal.iter().zip(cards_of(input, &deal)?).enumerate() {
            hands[hand.seat.unwrap_or(place)] = cards.into();
        }
        Ok(hands)
    };
    Ok(ListBuilder::collect(find(input)?.into_iter().map(by_seat), input.budget)?.into())
}

/// At least one deal, each of at least one hand.
fn find(input: Input<'_>) -> Result<Vec<Vec<Hand<'_>>>> {
    let mut deals = pbn::deals(input)?;
    if deals.is_empty() {
        deals = lines::deals(input)?;
    }
    if deals.is_empty() {
        let help = "export the file with the hands, which are written like `[Deal \"N:AK4.J32..QT98765 …\"]`";
        return Err(input.error(input.content().next().unwrap_or(input.body), "this file holds no bridge deal", help));
    }
    Ok(deals)
}
