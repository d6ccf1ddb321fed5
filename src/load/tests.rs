//! What must hold for all readers together. The cases of each format are in `tests/suite/decks/`.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::{Deck, Loaded, decode, read, read_table};
use crate::error::{Code, Error, Result};
use crate::limits::{Budget, Limits, Stop};

fn budget() -> Budget {
    Budget::new(Limits { max_memory: 1 << 20, ..Limits::default() })
}

fn load(name: &str, text: &str) -> Result<Loaded> {
    read(name, text, &budget())
}

/// The text is refused at the part between `«` and `»`.
fn refusal(marked: &str) -> Error {
    let (start, end) = (marked.find('«').unwrap(), marked.find('»').unwrap() - '«'.len_utf8());
    let Err(error) = load("deck", &marked.replace(['«', '»'], "")) else { panic!("{marked:?} was accepted") };
    assert_eq!(error.data.as_ref().unwrap().range, start..end, "{marked:?}: {}", error.message);
    let line = marked[..start].matches('\n').count() + 1;
    assert!(error.message.starts_with(&format!("line {line} of deck: ")), "{marked:?}: {}", error.message);
    error
}

#[test]
fn what_would_outgrow_a_limit_is_refused_where_it_stands() {
    let cases = [
        "1 Opt\n«99999999999999 Mage»",
        "«Mage x99999999999999999999999999»",
        "30000 Opt\n«30000 Mage»",
        "AS KH\n«99999999999999x Joker»",
        "600000x AS\n«600000x KH»",
        "name,count\n«Mage,99999999999999»",
        "<Deck>\n«<Cards Quantity='99999999999999999999' Name='Mage'/>»</Deck>",
        "[metadata]\n[Main]\n«99999999999999 Mage|M21»",
        "«# 99999999999999x (1) Wisp»",
        "Pokémon: 1\n«99999999999999 Iono PAL 185»",
        "1\n«1e999999999»",
        "[1,\n«1e999999999»]",
        &format!("{}«1e99999»", "1e99999 ".repeat(25)),
        &format!("[{}«1e99999»]", "1e99999,".repeat(25)),
    ];
    for marked in cases {
        assert_eq!(refusal(marked).code, Code::Limit, "{marked}");
    }
    assert!(matches!(load("deck", "1000000x AS").unwrap().deck, Deck::Cards(cards) if cards.len() == 1_000_000));
}

#[test]
fn every_reader_can_be_interrupted() {
    let budget = Budget::new(Limits::default());
    budget.stop.raise(Stop::Interrupt);
    let texts = "1 2|AS KH|4 Mage|name,count\nMage,4|[1]|<cockatrice_deck/>|# 1x (1) Wisp|N:A...|♠AK|1\n#extra|1. AS|\
                 Ace,Spades|1\nAS\nBackDesign=Blue";
    for text in texts.split('|') {
        assert_eq!(read("deck", text, &budget).unwrap_err().code, Code::Interrupted, "{text}");
    }
}

/// Random bytes seldom get past the first checks, so most cases are made of pieces that the readers know.
fn any_file() -> impl Strategy<Value = Vec<u8>> {
    let pieces = "\n|\n|\n|\r| | | |,|,|;|\t|\"|\"|[|]|{|}|:|(|)|*|^|#|//|\\|.|/|-|x|×|e|0|1|4|60|000|\
                  99999999999999999999|AS|Joker|♠|of|Mage|é|\u{301}|\u{A0}|\u{FEFF}|(XLN)|name|count|\
                  board|Total|Deck|Lands|Sideboard|SB:|About|null|\
                  <|>|/>|</Deck>|&|=|'|#extra|2x|PAL|Energy|suit|Tokens";
    let starts = vec![
        "",
        "",
        "",
        "name,count\n",
        "card;board\n",
        "sep=",
        "[",
        "{\"a\":",
        "4 ",
        "AS KH ",
        "1 2 ",
        "<Deck><Cards ",
        "[metadata]\n",
        "Pokémon: 1\n4 ",
        "N:A.K.",
        "♠AK",
        "rank,suit\n",
        "1. ",
        "# 2x (1) ",
    ];
    let text = (select(starts), prop::collection::vec(select(pieces.split('|').collect::<Vec<&str>>()), 0..16));
    let marks: Vec<&[u8]> = vec![b"", b"\xEF\xBB\xBF", b"\xFF\xFE", b"\xFE\xFF"];
    let bytes = (select(marks), prop::collection::vec(any::<u8>(), 0..32));
    prop_oneof![
        5 => text.prop_map(|(start, pieces)| (start.to_owned() + &pieces.concat()).into_bytes()),
        1 => bytes.prop_map(|(mark, bytes)| [mark, &bytes].concat()),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 10_000,
        rng_seed: RngSeed::Fixed(52),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_bytes_give_a_deck_or_an_error_in_place(bytes in any_file(), name in select(vec!["a", "a.csv", "a.json"])) {
        let decoded = decode(name, bytes);
        let is_text = decoded.is_ok();
        if let Err(error) = decoded.and_then(|decoded| read_table(name, &decoded.text, &budget())) {
            prop_assert!(error.help.is_some());
            match &error.data {
                Some(place) => prop_assert!(place.text.get(place.range.clone()).is_some()),
                None => prop_assert!(!is_text || error.message.contains("is JSON, not a table")),
            }
        }
    }
}
