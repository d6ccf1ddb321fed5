//! Choices, and what to do with their odds.

use dashu_ratio::RBig;

use super::arguments::{comparable_items, enough, index_of, typed, weights};
use super::distribution::Distribution;
use super::facts::Mistake;
use super::facts::{Content, DRAWN, Draws, Seeks};
use super::matcher::Matcher;
use super::moves::INTERLEAVE;
use super::rule::{DECK, Drawing, Mixing, Part, Rule};
use super::{Context, Group, Operation, Variant};
use crate::chance::choices::{Cut, Draw, DrawUntil, Interleave, OneOf, Riffle, Roll, SortedDraw, Weighted};
use crate::check::CHART_TOTAL;
use crate::error::{Code, Error, Result};
use crate::flow::{Exit, Flow, unboxed};
use crate::frontend::Event;
use crate::value::{Kind, List, ListBuilder, Map, Value, Weights};

pub static GROUP: Group = Group {
    title: "Choices and odds",
    about: "On its own, or in `simulate`, a choice is made at random. `prove` and `odds` follow every way that it can \
            go. `chance`, `mean` and `chart` read *weights*: a map from each outcome to its chance or its count, such \
            as `odds`, `simulate` and `tally` give. `chance` and `chart` take whole numbers as counts, and divide them \
            by their total. They take fractions as chances already.",
    operations: &[
        Operation::new("choose", &["options"], typed!(choose))
            .chooses()
            .verb("picked")
            .rule(Rule::Choose)
            .search_words(&["random", "rand", "coin", "toss"])
            .related(&["pick", "draw", "roll"])
            .draws(Draws::AnOption)
            .passes_on(&[(Content::JoinedOdds, Content::MergedMap)])
            .weighs_alike()
            .reads_odds()
            .summary(
                "Chooses one item of a list, each as likely as any other. Given a map of weights, such as `[Hit: 1, \
                 Miss: 3]`, it chooses a key, and here Miss is three times as likely as Hit.",
            )
            .examples(&[("odds { choose [a: 1, b: 3] }", "[\"a\": 1/4, \"b\": 3/4]")]),
        Operation::new("roll", &["count", "die"], typed!(roll))
            .chooses()
            .verb("rolled")
            .rule(Rule::Roll)
            .search_words(&["dice", "die", "pool", "throw"])
            .related(&["choose", "draw_hand"])
            .weighs_alike()
            .reads_odds()
            .summary(
                "Rolls this many dice, and gives their faces with the lowest first. A die is a number of sides, a list \
                 of faces, or a map from each face to how many sides show it. As the order is ignored, there are far \
                 fewer cases to follow than with a `choose` for each die.",
            )
            .examples(&[
                ("odds { roll 4 6 | drop 1 | sum } | mean", "15869/1296"),
                ("odds { roll 2 [Hit: 1, Miss: 2] | count Hit }", "[0: 4/9, 1: 4/9, 2: 1/9]"),
            ]),
        Operation::new("free_cut", &["deck"], typed!(|cx: &mut Context<'_>, deck: List| cx.pick(Cut(deck))))
            .chooses()
            .moves(DECK)
            .rule(Rule::FreeCut)
            .summary("Cuts the deck anywhere, or not at all.")
            .examples(&[("odds { 1..2 | free_cut }", "[[1, 2]: 1/2, [2, 1]: 1/2]")]),
        Operation::new("shuffle", &["deck"], typed!(|cx: &mut Context<'_>, deck: List| draw(cx, deck.len(), deck)))
            .chooses()
            .variant(Variant::DeferredShuffle, &DEFERRED_SHUFFLE)
            .rule(Rule::Draws(Drawing::Shuffle))
            .search_words(&["mix", "randomize", "wash"])
            .related(&["riffle", "overhand", "free_cut", "draw", "deal"])
            .passes_on(DRAWN)
            .summary("Shuffles so that every order is equally likely.")
            .examples(&[("odds { pack | shuffle | top | color }", "[\"black\": 1/2, \"red\": 1/2]")]),
        Operation::new("draw", &["n", "deck"], typed!(draw))
            .chooses()
            .rule(Rule::Draws(Drawing::InOrder))
            .search_words(&["sample"])
            .related(&["draw_hand", "deal", "pick", "shuffle"])
            .draws(Draws::Cards)
            .passes_on(DRAWN)
            .summary("Draws n cards at random, and gives them in the order that they came.")
            .examples(&[("odds { [1, 1, 2] | draw 2 }", "[[1, 1]: 1/3, [1, 2]: 1/3, [2, 1]: 1/3]")]),
        Operation::new("draw_hand", &["n", "deck"], typed!(draw_hand))
            .chooses()
            .rule(Rule::Draws(Drawing::Hand))
            .related(&["draw"])
            .draws(Draws::Cards)
            .gives(Content::Hand)
            .summary(
                "Draws a hand of n cards at random, and sorts it. So its top card is the lowest, not the first drawn. \
                 As the order is ignored, there are far fewer cases to follow than with `draw`.",
            )
            .examples(&[("odds { [1, 1, 2] | draw_hand 2 }", "[[1, 1]: 1/3, [1, 2]: 2/3]")]),
        Operation::new("draw_until", &["match", "deck"], typed!(draw_until))
            .chooses()
            .rule(Rule::DrawUntil)
            .seeks(Seeks::Match)
            .draws(Draws::Cards)
            .summary(
                "Draws cards at random until one matches, and gives all that were drawn, with that one last. It is an \
                 error if nothing matches.",
            )
            .examples(&[("odds { pack | map color | draw_until red | len } | mean", "53/27")]),
        Operation::new("riffle", &["deck"], typed!(|cx: &mut Context<'_>, deck: List| cx.pick(Riffle(deck))))
            .chooses()
            .rule(Rule::Mixes(Mixing::Riffle, DECK))
            .related(&["interleave", "shuffle", "faro"])
            .reads_order()
            .mistaken_for(INTERLEAVE)
            .search_words(&["dovetail"])
            .summary(
                "A riffle shuffle as people do it: a cut near the middle, and the halves dropped together unevenly. \
                 The chances are those of the Gilbert–Shannon–Reeds model.",
            )
            .examples(&[("odds { 1..3 | riffle } | chance 1..3", "1/2")]),
        Operation::new("interleave", &["packets"], typed!(interleave))
            .chooses()
            .rule(Rule::Mixes(Mixing::Interleave, &[Part::Lists]))
            .reads_order()
            .summary(
                "Riffles packets together, so that each keeps its own order. Every way to do so is equally likely.",
            )
            .examples(&[("odds { interleave [[1], [2, 3]] } | len", "3")]),
        Operation::new("chance", &["match", "weights"], typed!(chance))
            .search_words(&["probability", "prob", "likelihood"])
            .seeks(Seeks::Match)
            .reads_odds()
            .summary("The probability of one outcome, or of all the outcomes that pass a test.")
            .examples(&[("odds { choose 1..6 } | chance { it > 4 }", "1/3"), ("[a: 3, b: 1] | chance \"a\"", "3/4")]),
        Operation::new("mean", &["numbers"], typed!(mean))
            .rule(Rule::Mean)
            .reads_only_mean()
            .search_words(&["average", "avg", "expected", "expectation"])
            .weighs_alike()
            .reads_odds()
            .summary(
                "The average of a list of numbers, or the average outcome of `odds`, `simulate` or `tally`. If the \
                 outcomes are maps, it gives the average for each key, with `true` as 1.",
            )
            .examples(&[
                ("odds { choose 1..6 } | mean", "7/2"),
                ("mean [1, 2, 6]", "3"),
                ("odds { [won: choose [true, false], turns: choose 1..6] } | mean", "[\"won\": 1/2, \"turns\": 7/2]"),
            ]),
        Operation::new("chart", &["weights"], typed!(chart))
            .quiet()
            .search_words(&["graph"])
            .related(&["plot"])
            .mistaken_for(PLOT)
            .summary(
                "Prints a bar chart: each outcome with its chance or count and its percentage, and then the total.",
            )
            .examples(&[(
                "[Mage, Rogue, Mage] | tally | chart",
                "Mage   ████████████████████████████████████████  2   66.67%\n\
                 Rogue  ████████████████████                      1   33.33%\n\
                 total                                            3  100.00%",
            )]),
    ],
};

const PLOT: Mistake = Mistake {
    meant: "plot",
    check: &CHART_TOTAL,
    complaint: |_, chances, _| {
        let Value::Map(chances) = chances else { return None };
        let numbers = || chances.entries().values().filter_map(Value::as_number);
        // Numbers above 1 are weights, and chances that have been rounded may come to a little over 1.
        let are_chances = numbers().all(|number| number <= RBig::ONE) && numbers().any(|number| !number.is_int());
        let is_too_much = numbers().fold(RBig::ZERO, |total, number| total + number) * RBig::from(20) > RBig::from(21);
        let message = "these chances come to more than 1, so they are not the outcomes of one question";
        (are_chances && is_too_much).then(|| message.to_owned())
    },
};

static DEFERRED_SHUFFLE: Operation =
    Operation::new("shuffle", &["deck"], typed!(|deck: List| deck)).rule(Rule::Unchanged);
pub static TAKE_AFTER_SHUFFLE: Operation = Operation::new("take", &["n", "deck"], typed!(draw))
    .chooses()
    .rule(Rule::Draws(Drawing::TopOfShuffle))
    .draws(Draws::Cards)
    .passes_on(DRAWN);
pub static NTH_AFTER_SHUFFLE: Operation = Operation::new("nth", &["position", "deck"], typed!(any_card))
    .chooses()
    .rule(Rule::Draws(Drawing::CardOfShuffle))
    .draws(Draws::Cards);
pub static TOP_AFTER_SHUFFLE: Operation =
    Operation::new("top", &["deck"], typed!(|cx: &mut Context<'_>, deck: List| any_card(cx, 1, deck)))
        .chooses()
        .rule(Rule::Draws(Drawing::CardOfShuffle))
        .draws(Draws::Cards);

fn choose(cx: &mut Context<'_>, options: Value) -> Flow<Value> {
    match options {
        Value::List(list) if list.is_empty() => {
            Err(Code::BadValue.error("there is nothing to choose from").blame(0, "[]".to_owned()).into())
        }
        Value::List(list) => cx.pick(OneOf(list)),
        Value::Map(map) => cx.pick(weighted(cx, 0, &map)?),
        other => Err(cx
            .refuse(Code::WrongKind, 0, "a list or a map of weights", &other)
            .help("to choose a number, give a range: `choose 1..6`")
            .into()),
    }
}

fn roll(cx: &mut Context<'_>, count: usize, die: Value) -> Flow<Value> {
    let faces = match (&die, die.as_count()) {
        (Value::Map(map), _) => return cx.pick(Roll { count, die: weighted(cx, 1, map)? }),
        (Value::List(faces), _) if !faces.is_empty() => comparable_items(cx, faces).map(|()| faces.clone())?,
        (_, Some(sides @ 1..)) => List::range(1, sides),
        _ => {
            let code = if let Kind::Number | Kind::List = die.kind() { Code::BadValue } else { Code::WrongKind };
            let error = cx.refuse(code, 1, "a die with at least one side", &die);
            return Err(error.help("write `roll 2 6`, `roll 4 [-1, 0, 1]` or `roll 3 [Hit: 2, Miss: 4]`").into());
        }
    };
    cx.pick(Roll { count, die: OneOf(faces) })
}

fn weighted(cx: &Context<'_>, argument: usize, map: &Map) -> Result<Weighted> {
    map.running_totals(|| weights(cx, argument, map.clone())?.into_running_totals()).map(Weighted)
}

#[inline(always)]
fn draw(cx: &mut Context<'_>, count: usize, deck: List) -> Flow<Value> {
    enough(cx, count, &deck)?;
    cx.pick(Draw { count, deck })
}

/// The card at a position of a deck that is yet to be shuffled, which is any card at all.
fn any_card(cx: &mut Context<'_>, position: usize, deck: List) -> Flow<Value> {
    index_of(cx, 0, position, &deck)?;
    cx.pick(OneOf(deck))
}

fn draw_hand(cx: &mut Context<'_>, count: usize, deck: List) -> Flow<Value> {
    enough(cx, count, &deck)?;
    comparable_items(cx, &deck)?;
    cx.pick(SortedDraw(Draw { count, deck }))
}

/// The test counts only for the cards that are drawn: one that it fails on, or drops the case for, may never come up.
fn draw_until(cx: &mut Context<'_>, wanted: Value, deck: List) -> Flow<Value> {
    cx.budget.reserve(deck.len(), deck.item_size())?;
    let may_choose = wanted.footprint().may_choose();
    let mut matcher = Matcher::new(cx, wanted, &deck)?;
    if may_choose {
        return draw_one_by_one(cx, matcher, deck);
    }
    let mut piles = [0, 0].map(ListBuilder::expecting);
    for card in deck.iter() {
        let is_last = match unboxed(matcher.matches(cx, card.clone())) {
            Err(Exit::Failed(error)) if !error.code.is_stop() && !matches!(error.code, Code::Check(_)) => true,
            Err(Exit::Dropped) => true,
            matches => matches?,
        };
        piles[usize::from(is_last)].push(card, cx.budget)?;
    }
    let [misses, hits] = piles.map(ListBuilder::finish);
    if hits.is_empty() {
        return Err(no_card_matches(deck).into());
    }
    let drawn = cx.pick(DrawUntil { misses, hits })?;
    // Only now does the last card's error or `given` count.
    matcher.matches(cx, drawn.as_list().and_then(|cards| cards.iter().next_back()).into())?;
    Ok(drawn)
}

fn draw_one_by_one(cx: &mut Context<'_>, mut matcher: Matcher, deck: List) -> Flow<Value> {
    let mut left = deck.clone();
    let mut drawn = Vec::new();
    while !left.is_empty() {
        let index = cx.pick(OneOf(List::range(1, left.len())))?.as_count().unwrap_or(1) - 1;
        drawn.push(left.at(index));
        if matcher.matches(cx, left.at(index))? {
            return Ok(drawn.into());
        }
        left = left.gather((0..left.len()).filter(|&other| other != index));
    }
    Err(no_card_matches(deck).into())
}

fn no_card_matches(deck: List) -> Error {
    Code::BadValue.error("no card matches, so `draw_until` would run out of cards").blame(1, Value::from(deck).brief())
}

fn interleave(cx: &mut Context<'_>, packets: List) -> Flow<Value> {
    let deck = super::arguments::flatten(cx, packets.clone())?;
    let size = |packet: Value| if let Value::List(packet) = packet { packet.len() } else { 0 };
    cx.pick(Interleave { deck, sizes: packets.iter().map(size).collect() })
}

fn outcomes(weights: &Weights) -> List {
    weights.rows.iter().map(|(outcome, _)| outcome.clone()).collect::<Vec<_>>().into()
}

pub fn chance(cx: &mut Context<'_>, wanted: Value, weights: Weights) -> Flow<Value> {
    let mut matcher = Matcher::new(cx, wanted, &outcomes(&weights))?;
    let mut matching = RBig::ZERO;
    for (outcome, weight) in &weights.rows {
        if matcher.matches(cx, outcome.clone())? {
            matching += weight;
        }
    }
    let chance = weights.chance(&matching);
    if chance > RBig::ONE {
        let error = Code::BadValue
            .error("these weights come to more than 1, so they cannot be chances")
            .blame(1, String::new());
        return Err(error
            .help("a map with a fraction in it is read as chances; for shares of a total, use whole numbers")
            .into());
    }
    Ok(Value::number(chance)?)
}

fn mean(cx: &mut Context<'_>, numbers: Value) -> Result<Value> {
    match numbers {
        Value::List(list) => {
            enough(cx, 1, &list)?;
            let count = list.len();
            Value::number(super::loops::total(cx, &list)? / RBig::from(count))
        }
        Value::Map(ref map) if let Some(Value::Map(first)) = map.entries().keys().next() => {
            let mean_of = |key: &Value| {
                let part = super::maps::part(cx, key.clone(), weights(cx, 0, map.clone())?)?;
                // The mean of a truth is its chance.
                let as_number = |(outcome, weight): (&Value, &Value)| {
                    (outcome.as_truth().map_or(outcome.clone(), |truth| usize::from(truth).into()), weight.clone())
                };
                let are_truths = part.entries().keys().all(|outcome| outcome.kind() == Kind::Truth);
                let part = if are_truths { part.entries().iter().map(as_number).collect() } else { part };
                Ok((key.clone(), mean(cx, part.into())?))
            };
            let all_keys = map.entries().keys().filter_map(|it| if let Value::Map(it) = it { Some(it) } else { None });
            let most =
                all_keys.fold(first, |most, it| if it.entries().len() > most.entries().len() { it } else { most });
            most.entries().keys().map(mean_of).collect::<Result<Map>>().map(Value::from)
        }
        Value::Map(map) => {
            let weights = weights(cx, 0, map)?;
            Value::number(Distribution::of_weights(cx, &weights)?.mean(cx.budget)?)
        }
        other => Err(cx.refuse(Code::WrongKind, 0, "a list of numbers or a map of weights", &other)),
    }
}

fn chart(cx: &mut Context<'_>, map: Map) -> Result<Value> {
    cx.show(Event::Chart(&weights(cx, 0, map.clone())?)).map(|()| map.into())
}
