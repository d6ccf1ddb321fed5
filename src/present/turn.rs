//! A person's turn as a table to sit at: the plays to show one by one, what the player can see, and the cards to tap.
//!
//! `prompt.rs` writes the same turn as lines of text. Both are made from a [`Prompt`], so neither can show more than the
//! player knows.

use std::slice;

use super::prompt::{Pen, title};
use super::shape::{Shape, View};
use crate::chance::Announcement;
use crate::frontend::{Feedback, Prompt};
use crate::seats::{Menu, spoken};
use crate::value::print::plain_card;
use crate::value::{Kind, List, Same, Value};

/// Enough for every set of cards from a hand of twelve. Options past these can only be typed.
const MOST_OPTIONS: usize = 4_096;
const LARGEST_HAND: usize = 104;
const MOST_PARTS: usize = 60;
/// Of a long game, only the latest plays are listed.
const MOST_NEWS_ITEMS: usize = 5_000;

/// All that a person is shown when it is their turn.
#[derive(Clone, Debug)]
pub struct Turn {
    /// Such as "Ann" or "Player 2".
    pub player: String,
    /// What they learnt before the news. It ends with their own last play.
    pub past: Vec<NewsItem>,
    /// What has been played and shown since their last play.
    pub news: Vec<NewsItem>,
    /// The parts of `seen`, other than the hand.
    pub seen: Vec<SeenPart>,
    /// The part of `seen` that the options are played from, if there is one.
    pub hand: Option<Hand>,
    /// The first of the options, in the order that [`Reply::Pick`](crate::Reply::Pick) counts them.
    pub options: Vec<TurnOption>,
    /// How many options there are.
    pub option_count: usize,
    /// Whether they have made a play that can be taken back.
    pub can_undo: bool,
    /// Whether another person may be at the screen, who must not see this.
    pub changes_seats: bool,
    /// What came of the last reply, if that was not a play.
    pub remark: Option<String>,
    /// The index of the option that a bot would play, if the last reply asked for that.
    pub hint: Option<usize>,
}

/// One play, or one value that was shown.
#[derive(Clone, Debug)]
pub struct NewsItem {
    /// Such as "Ann played 10S."
    pub sentence: String,
    /// Who made it, if it is a play.
    pub player: Option<String>,
    /// What was played or shown.
    pub thing: Thing,
}

/// A value on the table.
#[derive(Clone, Debug)]
pub enum Thing {
    /// A card, a deck or some piles.
    Cards(View),
    /// The entries of a map, such as each player's score.
    Parts(Vec<SeenPart>),
    /// Anything else, as a player would write it down.
    Words(String),
}

/// One entry of a map that a player sees.
#[derive(Clone, Debug)]
pub struct SeenPart {
    /// Its key.
    pub label: String,
    /// Its value.
    pub thing: Thing,
}

/// The cards that a person plays from.
#[derive(Clone, Debug)]
pub struct Hand {
    /// Their key in `seen`.
    pub label: String,
    /// Each card, with the index of the first card that is the same. To play either is the same play.
    pub cards: Vec<(View, usize)>,
}

/// One of a person's options.
#[derive(Clone, Debug)]
pub struct TurnOption {
    /// What they would type for it. No two options have the same name.
    pub name: String,
    /// How it looks once it is played.
    pub thing: Thing,
    /// If it is a card of the hand, or a list of them: for each, the index of the first such card.
    pub from_hand: Option<Vec<usize>>,
}

impl Turn {
    pub(crate) fn of(prompt: &Prompt) -> Turn {
        let menu = Menu::of(&prompt.options);
        let options = &prompt.options[..prompt.options.len().min(MOST_OPTIONS)];
        let mut seen = match &prompt.seen {
            Value::None => Vec::new(),
            Value::Map(map) => map.entries().iter().map(|(key, value)| (spoken(key, plain_card), value)).collect(),
            other => vec![("You see".to_owned(), other)],
        };
        let hand =
            seen.iter().rposition(|(label, part)| part.as_list().is_some_and(|list| is_hand(label, list, options)));
        let hand = hand.map(|index| seen.remove(index)).and_then(|(label, part)| Some((label, part.as_list()?)));
        let option = |option: &Value| TurnOption {
            name: menu.name(option, plain_card),
            thing: Thing::played(option),
            from_hand: hand.as_ref().and_then(|(_, hand)| places_in(hand, option)),
        };
        let hinted =
            if let Some(Feedback::Hint(option)) = &prompt.feedback { Some(Same(option.clone())) } else { None };
        Turn {
            player: title(&prompt.player),
            past: NewsItem::all(&prompt.past),
            news: NewsItem::all(&prompt.news),
            options: options.iter().map(option).collect(),
            option_count: prompt.options.len(),
            seen: seen.into_iter().map(|(label, part)| SeenPart { label, thing: Thing::seen(part) }).collect(),
            hand: hand.map(|(label, hand)| {
                let cards = hand.iter().filter_map(|card| Some((View::of(&card), place_in(hand, &card)?)));
                Hand { label, cards: cards.collect() }
            }),
            can_undo: prompt.can_undo,
            changes_seats: prompt.changes_seats,
            remark: prompt.feedback.as_ref().map(|feedback| Pen::PLAIN.feedback(feedback, &menu)),
            hint: hinted.and_then(|hinted| options.iter().position(|option| Same(option.clone()) == hinted)),
        }
    }
}

/// Whether a list is what the options are played from. Beside playing cards there may be other options, such as `Pass`. But
/// names and numbers may be in a list by chance, as in one of past plays. So they must all be there, and it must be called a
/// hand or cards.
fn is_hand(label: &str, list: &List, options: &[Value]) -> bool {
    let is_item = |item: Value| matches!(item.kind(), Kind::Card | Kind::Text | Kind::Number);
    if list.is_empty() || list.len() > LARGEST_HAND || !list.iter().all(is_item) {
        return false;
    }
    let is_held = |option: &Value| places_in(list, option).is_some();
    let cards = Vec::from_iter(options.iter().filter(|option| is_playing_cards(option)));
    let is_called_so = ["hand", "cards"].iter().any(|word| label.to_lowercase().contains(word));
    if cards.is_empty() { is_called_so && options.iter().all(is_held) } else { cards.into_iter().all(is_held) }
}

fn is_playing_cards(value: &Value) -> bool {
    match value {
        Value::List(cards) => !cards.is_empty() && cards.has_only(Kind::Card),
        other => other.kind() == Kind::Card,
    }
}

fn place_in(hand: &List, card: &Value) -> Option<usize> {
    hand.iter().position(|held| Same(held) == Same(card.clone()))
}

/// Where an option's cards are in the hand, if the hand has enough of each.
fn places_in(hand: &List, option: &Value) -> Option<Vec<usize>> {
    let Value::List(cards) = option else { return Some(vec![place_in(hand, option)?]) };
    let place = |card: Value| place_in(hand, &card).filter(|_| cards.copies_of(&card) <= hand.copies_of(&card));
    cards.iter().map(place).collect()
}

impl NewsItem {
    pub(crate) fn all(news: &[Announcement]) -> Vec<NewsItem> {
        let item = |told: &Announcement| NewsItem {
            sentence: Pen::PLAIN.news(slice::from_ref(told)),
            player: told.by.as_ref().map(title),
            thing: Thing::played(&told.value.0),
        };
        news[news.len().saturating_sub(MOST_NEWS_ITEMS)..].iter().map(item).collect()
    }
}

impl Thing {
    /// A play that is a name is more often a word such as `Hit` than a card, so only playing cards are drawn.
    fn played(value: &Value) -> Thing {
        if is_playing_cards(value) { Thing::Cards(View::of(value)) } else { Thing::Words(spoken(value, plain_card)) }
    }

    /// Numbers are always written out, so that some dice do not turn into cards when they happen to show a run.
    fn seen(value: &Value) -> Thing {
        let part = |(key, value)| SeenPart { label: spoken(key, plain_card), thing: Thing::seen(value) };
        match value {
            Value::Map(map) if (1..=MOST_PARTS).contains(&map.entries().len()) => {
                Thing::Parts(map.entries().iter().map(part).collect())
            }
            Value::List(list) if !list.is_empty() && list.has_only(Kind::Number) => Thing::played(value),
            Value::List(_) if let Shape::Cards(view) = Shape::of(value) => Thing::Cards(view),
            _ => Thing::played(value),
        }
    }
}
