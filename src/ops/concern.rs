//! What the warnings need to know about an operation, beyond its rule.

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Concern {
    None,
    /// It mixes the cards of one deck together, and so is easily given two packets.
    Weaves,
    MakesPackets,
    /// It moves cards, but what was sorted before it is as good as sorted after.
    KeepsHandOrder,
    /// It takes cards out of a deck, in a way that its rule does not say.
    Picks,
    Flips,
    Copies,
    Charts,
    /// It looks for a match among a map's keys.
    SeeksOutcome,
    Ranks,
    Tallies,
    Keys,
    Values,
    Reaches,
}
