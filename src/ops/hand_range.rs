//! Reading a range of hold'em hands, with their weights.

use std::collections::BTreeMap;
use std::ops::Range;

use dashu_ratio::RBig;

use super::Context;
use crate::core::cards::Card;
use crate::core::poker::range::{Misreading, hands};
use crate::error::{Code, DataPlace, Error, Result};
use crate::value::{Map, Text, Value};
use crate::wording::clipped;

const HOW_TO_WRITE: &str =
    "write hands like `QQ+`, `AKs`, `KQo`, `A2s-A5s`, `TT-77`, `AhKh` or `random`, with commas or spaces between";

pub fn hand_range(cx: &mut Context<'_>, text: Text) -> Result<Map> {
    let mut weights: BTreeMap<[Card; 2], RBig> = BTreeMap::new();
    let parts = parts(&text);
    if parts.is_empty() {
        return Err(Code::BadValue.error("this range has no hands in it").blame(0, String::new()).help(HOW_TO_WRITE));
    }
    for range in parts {
        cx.budget.poll()?;
        let (hands, weight) = read_part(&text[range.clone()]).map_err(|mut error| {
            error.data = Some(DataPlace { name: "the range".into(), text: text.to_string(), range });
            error.blame(0, String::new())
        })?;
        weights.extend(hands.into_iter().map(|hand| (hand, weight.clone())));
    }
    weights.retain(|_, weight| !weight.is_zero());
    weights.into_iter().map(|(hand, weight)| Ok((hand.to_vec().into(), Value::number(weight)?))).collect()
}

/// Where each part lies. Spaces separate parts, except beside the sign of a run or a weight, as in `AA: 0.5`.
fn parts(text: &str) -> Vec<Range<usize>> {
    const JOINING: [char; 4] = ['-', '–', ':', '@'];
    let mut parts: Vec<Range<usize>> = Vec::new();
    for word in text.split(|sign: char| sign.is_whitespace() || sign == ',').filter(|word| !word.is_empty()) {
        let start = word.as_ptr().addr() - text.as_ptr().addr();
        let goes_on = |last: &&mut Range<usize>| {
            (word.starts_with(JOINING) || text[..last.end].ends_with(JOINING))
                && !text[last.end..start].contains([',', '\n'])
        };
        match parts.last_mut().filter(goes_on) {
            Some(last) => last.end = start + word.len(),
            None => parts.push(start..start + word.len()),
        }
    }
    parts
}

fn read_part(part: &str) -> Result<(Vec<[Card; 2]>, RBig)> {
    let (word, weight) = part.split_at(part.find([':', '@']).unwrap_or(part.len()));
    let word = word.trim();
    let hands = hands(word).map_err(|misreading| misread(if word.is_empty() { part } else { word }, misreading))?;
    if weight.is_empty() {
        return Ok((hands, RBig::ONE));
    }
    let whole = RBig::from(if weight.starts_with('@') || weight.ends_with('%') { 100 } else { 1 });
    let written = weight[1..].trim_end_matches('%').trim();
    match crate::load::number(written)?.filter(|number| (RBig::ZERO..=whole.clone()).contains(number)) {
        Some(number) => Ok((hands, number / whole)),
        None => Err(Code::BadValue
            .error(format!("the weight in `{}` is not a number from 0 to {whole}", clipped(part, 40)))
            .help(format!("for half of the time, write `{word}:0.5` or `{word}@50`"))),
    }
}

fn misread(word: &str, misreading: Misreading) -> Error {
    let word = clipped(word, 40);
    let (fault, help) = match misreading {
        Misreading::Unknown => ("is not a hand or a run of hands".to_owned(), HOW_TO_WRITE.to_owned()),
        Misreading::SameCard(card) => {
            (format!("holds {card} twice"), "the two cards of a pair have different suits, as in `AhAs`".to_owned())
        }
        Misreading::SuitedPair => ("has a pair that is suited".to_owned(), "a pair is written with no `s`".to_owned()),
        Misreading::UnlikeEnds => (
            "has ends that are not of one kind".to_owned(),
            "a run joins two pairs, as in `TT-77`, or keeps its high card, as in `A2s-A5s`, or its gap, as in \
             `T9s-65s`; both ends are suited, or both offsuit, or neither"
                .to_owned(),
        ),
        Misreading::PlusAfterConnectors(run) => (
            "means different things to different players".to_owned(),
            format!(
                "write `{}` for that hand alone, or `{run}` for it and each higher one",
                word.trim_end_matches('+')
            ),
        ),
    };
    Code::BadValue.error(format!("`{word}` {fault}")).help(help)
}
