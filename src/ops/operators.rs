//! What the operators mean, beyond the small whole numbers that the evaluator handles itself.
//!
//! An error here blames argument 0 for the left side, or 1 for the right.

use std::cmp::Ordering;
use std::rc::Rc;

use dashu_int::IBig;

use super::kinds::is_slip;
use crate::core::cards::{COLORS, Card, Suit};
use crate::core::faces::is_rank_name;
use crate::error::{Code, Error, Result};
use crate::limits::Budget;
use crate::load::is_number;
use crate::syntax::ast::Comparison;
use crate::value::number::Arithmetic;
use crate::value::{Items, Kind, List, ListBuilder, Map, Value};
use crate::wording::clipped;

pub fn arithmetic(operator: Arithmetic, left: &Value, right: &Value) -> Result<Value> {
    let number = |side: usize, value: &Value| {
        value.as_number().ok_or_else(|| {
            let error =
                Code::WrongKind.error(format!("`{}` needs numbers, but got {}", operator.sign(), value.described()));
            error.blame(side, value.brief()).help(match (operator, value.kind(), left.kind() == right.kind()) {
                (_, Kind::Map, _) if is_odds(value) => {
                    "to work with the outcomes of odds `a` and `b`, choose from them: `odds { choose a + choose b }`"
                }
                (Arithmetic::Add, Kind::List | Kind::Text | Kind::Map, true) => "`++` joins lists, texts and maps",
                (Arithmetic::Subtract, Kind::List, true) => {
                    "`without` takes cards out of a deck: `hand | without cards`, or `hand |= without cards` for a variable"
                }
                (Arithmetic::Add, Kind::List, _) if right.kind() == Kind::Card => {
                    "`++` joins lists, so put the card in brackets: `hand ++ [card]`, or `hand ++= [card]` for a variable"
                }
                (_, Kind::List, _) => {
                    "arithmetic in an argument or a range needs parentheses, as in `take (n - 1)` and `1..(n + 1)`; \
                     for each item, use `map`"
                }
                (_, Kind::Card, _) => {
                    "`rank` gives a card's number; arithmetic in an argument needs parentheses, as in `nth (n + 1)`"
                }
                (_, Kind::Text, _) => "`number` reads a number from a text, and \"{a}{b}\" puts values in one",
                (_, Kind::None, _) => "`none` means that nothing was found; test for it first, with `== none`",
                _ => "nothing is turned into a number silently",
            })
        })
    };
    operator.exact(number(0, left)?, number(1, right)?)
}

/// Whether it is a map from numbers to weights.
fn is_odds(value: &Value) -> bool {
    let is_weight = |(key, weight): (&Value, &Value)| key.kind() == Kind::Number && weight.kind() == Kind::Number;
    matches!(value, Value::Map(map) if !map.entries().is_empty() && map.entries().iter().all(is_weight))
}

pub fn negate(value: &Value) -> Result<Value> {
    let error = || Code::WrongKind.error(format!("`-` needs a number, but got {}", value.described()));
    Value::number(-value.as_number().ok_or_else(error)?)
}

pub fn join(left: Value, right: Value, budget: &Budget) -> Result<Value> {
    let joined: Value = match (left, right) {
        (Value::List(left), Value::List(right)) => left.join(right, budget)?.into(),
        (Value::Text(mut left), Value::Text(right)) => {
            budget.reserve(right.len() + if Rc::strong_count(&left) > 1 { left.len() } else { 0 }, 1)?;
            Rc::make_mut(&mut left).push_str(&right);
            left.into()
        }
        (Value::Map(mut left), Value::Map(right)) => {
            for (key, value) in right.entries() {
                budget.poll()?;
                left.put(key.clone(), value.clone());
            }
            left.into()
        }
        (left, right) => {
            let message = format!("`++` cannot join {} and {}", left.described(), right.described());
            return Err(Code::WrongKind.error(message).help(match (left.kind(), right.kind()) {
                (Kind::List, _) | (_, Kind::List) => {
                    "it joins two lists, so put a single item in brackets: `d ++ [AS]`"
                }
                (Kind::Text, _) | (_, Kind::Text) => "to put any value in a text, use braces: \"{n} cards\"",
                _ => "it joins two lists, two texts or two maps; `+` adds numbers",
            }));
        }
    };
    joined.admitted(budget)
}

pub fn compare(comparison: Comparison, left: &Value, right: &Value) -> Result<bool> {
    match comparison {
        Comparison::Equal => equal(left, right),
        Comparison::NotEqual => equal(left, right).map(|equal| !equal),
        _ => order(left, right).map(|ordering| comparison.holds(ordering)),
    }
}

fn equal(left: &Value, right: &Value) -> Result<bool> {
    if !is_slip(left, right) && !left.footprint().holds_function() && !right.footprint().holds_function() {
        return Ok(left == right);
    }
    Err(never_equal(left, right))
}

#[cold]
fn never_equal(left: &Value, right: &Value) -> Error {
    if let Some(side) = [left, right].iter().position(|value| value.footprint().holds_function()) {
        let error = Code::WrongKind.error("functions cannot be compared").blame(side, String::new());
        return error.help("compare what they give for a deck instead");
    }
    let error = Code::Slip.error(format!("{} can never equal {}", left.described(), right.described()));
    let (value, other) = if left.kind() == Kind::Text { (left, right) } else { (right, left) };
    help_with_kinds(error, value, other.kind())
}

/// Says what to write when a value is sought among, or compared with, things of another kind.
pub fn help_with_kinds(error: Error, value: &Value, other: Kind) -> Error {
    match (value, other) {
        (Value::Text(text), Kind::Card) => match Card::from_spelling(text) {
            Some(card) => error.help(format!("write the card without quotes: `{card}`")),
            None if let Some(help) = help_with_rank(text) => error.help(help),
            None if Suit::named(text).is_some() => error.help("`suit` gives a card's suit"),
            None if COLORS.contains(&text.as_str()) => error.help("`color` gives a card's colour"),
            None => error
                .help("the suits are `clubs`, `diamonds`, `hearts` and `spades`, and the colours `red` and `black`")
                .suggest(text, Suit::NAMES.into_iter().chain(COLORS)),
        },
        (Value::Text(text), Kind::Number) if is_number(text) => {
            error.help("write the number without quotes; `number` reads one from a text")
        }
        (Value::Text(text), Kind::Number) if is_rank_name(text.trim_end_matches('s')) => {
            error.help("ranks are numbers, from 1 for an ace to 13 for a king")
        }
        (Value::Int(_), Kind::Card) | (Value::Card(_), Kind::Number) => {
            error.help("`rank` gives a card's number, as in `rank it == 1`")
        }
        (Value::List(_), _) => error.help(
            "to match any one of its items, write `(one_of [1, 2])` or `(between 1 3)`; \
             to ask whether a deck has them all, `all_of [1, 2]`",
        ),
        (Value::Text(_), Kind::List) => error.help(
            "`top` takes one item from a list, and `contains` looks for one; among options that are lists, a pass is `[]`",
        ),
        (_, Kind::List) => error.help("`top` takes one item from a list, and `contains` looks for one"),
        _ => error.help("nothing is converted silently, so both must be of one kind"),
    }
}

/// How to ask for a rank, if this is the name of one.
pub fn help_with_rank(word: &str) -> Option<String> {
    let word = word.to_lowercase();
    let card = [word.as_str(), word.trim_end_matches('s')]
        .into_iter()
        .find_map(|word| Card::from_spelling(&format!("{word} of clubs")))?;
    Some(format!("a rank is a number, so test for it: `count {{ rank it == {} }}`", card.rank()?))
        .filter(|_| word.len() > 2)
}

/// The order of `<`, which is stricter than that of `sort`: numbers, texts, and lists of them.
pub fn order(left: &Value, right: &Value) -> Result<Ordering> {
    for (side, value) in [left, right].into_iter().enumerate() {
        check_ordered(value).map_err(|error| error.blame(side, value.brief()))?;
    }
    order_checked(left, right)
}

pub fn check_ordered(value: &Value) -> Result<()> {
    match value {
        Value::Int(_) | Value::Big(_) | Value::Text(_) => Ok(()),
        Value::List(list) if matches!(list.items(), Items::Range { .. } | Items::Ints(_)) => Ok(()),
        Value::List(list) => list.iter().try_for_each(|item| check_ordered(&item)),
        other => Err(Code::WrongKind
            .error(format!("{} is neither more nor less than anything", other.described()))
            .help(match other {
                Value::Card(_) => "games rank cards differently, so say how: `rank a < rank b`, or `max_by rank`",
                Value::None => "`none` means that nothing was found; test for it first, with `== none`",
                _ => "only numbers, texts and lists of them have an order",
            })),
    }
}

fn order_checked(left: &Value, right: &Value) -> Result<Ordering> {
    if left.kind() != right.kind() {
        let message = format!("{} is neither more nor less than {}", left.described(), right.described());
        return Err(Code::WrongKind.error(message).help("both must be numbers, both texts, or both lists"));
    }
    if let (Value::List(a), Value::List(b)) = (left, right)
        && let Some((a, b)) = [a, b].iter().any(|list| matches!(list.items(), Items::Values(_))).then_some((a, b))
        && let Some((a, b)) = a.iter().zip(b.iter()).find(|(a, b)| a != b)
    {
        return order_checked(&a, &b);
    }
    Ok(left.cmp(right))
}

pub fn range(start: &Value, end: &Value, budget: &Budget) -> Result<Value> {
    let whole = |side: usize, value: &Value| {
        value.as_whole().ok_or_else(|| {
            let error = Code::WrongKind.error(format!("a range needs whole numbers, but got {}", value.described()));
            error.blame(side, value.brief()).help("for an end that is worked out, use parentheses: `1..(len d)`")
        })
    };
    let first = whole(0, start)?;
    let last = whole(1, end)?;
    let len = &last - &first + IBig::ONE;
    if len < IBig::ZERO {
        let start = start.shortened(20);
        let end = end.shortened(20);
        let error = Code::Slip.error(format!("the range {start}..{end} runs backwards"));
        return Err(error.help(format!("to count down, write `{end}..{start} | reverse`")));
    }
    let len = isize::try_from(len)
        .map_err(|_| Code::Limit.error(format!("this range is past the limit of {} items in a list", isize::MAX)))?
        as usize;
    Ok(match (start, end) {
        (Value::Int(start), Value::Int(_)) => List::range(*start, len),
        _ => ListBuilder::collect((0..len).map(|index| Value::number(&first + index)), budget)?,
    }
    .into())
}

pub fn field(map: &Value, key: &Value) -> Result<Value> {
    let Value::Map(map) = map else {
        let error = Code::WrongKind.error(format!("`.` reads from a map, but this is {}", map.described()));
        return Err(match key.as_text().filter(|name| super::named(name).is_some()) {
            Some(name) => error.help(format!("to use the operation, write `| {name}`")),
            None => error,
        });
    };
    get(map, key)
}

pub fn get(map: &Map, key: &Value) -> Result<Value> {
    map.entries().get(key).cloned().ok_or_else(|| {
        let keys = Value::from(map.entries().keys().cloned().collect::<Vec<_>>()).brief();
        let error = Code::BadValue.error(format!("this map has no key {}", key.brief()));
        let error =
            error.help(format!("its keys are {keys}; for 0 in place of a missing key, write `map | get_or key 0`"));
        let names = map.entries().keys().filter_map(Value::as_text);
        error.suggest(&clipped(key.as_text().unwrap_or_default(), 80), names)
    })
}

pub fn repeated_key(key: &Value) -> Error {
    let error = Code::Slip.error(format!("the key {} is in this map twice", key.brief()));
    error.help("one value would be lost; remove one, or use `put` to replace a value on purpose")
}
