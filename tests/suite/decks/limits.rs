//! What must hold for all readers together.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::run_within;

const MEMORY: u64 = 1 << 20;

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
        let before = marked.split('«').next().unwrap();
        let (line, column) = (before.split('\n').count(), before.rsplit('\n').next().unwrap().chars().count() + 1);
        let error = run_within(MEMORY, "load \"deck\"", marked.replace(['«', '»'], "")).unwrap_err();
        assert_eq!((error.code(), error.place()), ("trick::limit", Some(("deck", line, column))), "{marked}");
    }
    assert_eq!(run_within(MEMORY, "load \"deck\" | len", "1000000x AS").unwrap().0.as_i64(), Some(1_000_000));
}

/// Random bytes seldom get past the first checks, so most cases are made of pieces that the readers know.
fn any_file() -> impl Strategy<Value = Vec<u8>> {
    let pieces = "\n|\n|\n|\r| | | |,|,|;|\t|\"|\"|[|]|{|}|:|(|)|*|^|#|//|\\|.|/|-|x|×|e|0|1|4|60|000|\
                  99999999999999999999|AS|Joker|♠|of|Mage|é|\u{301}|\u{A0}|\u{FEFF}|(XLN)|name|count|\
                  board|Total|Deck|Lands|Sideboard|SB:|About|null|\
                  <|>|/>|</Deck>|&|=|'|#extra|2x|PAL|Energy|suit|Tokens|\
                  Deal|N:|n|A...|%|•|BT1-010|Runes:|duplication";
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
        "[Deal \"",
        "Legend:\n",
        "// 4 Maindeck\n",
        "3 influence spent\n",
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
    fn any_bytes_give_a_value_or_an_error_with_help(bytes in any_file(), name in select(vec!["a", "a.csv", "a.json"])) {
        for operation in ["load", "load_table", "load_rows", "load_sections", "load_deals"] {
            if let Err(error) = run_within(MEMORY, &format!("{operation} \"{name}\""), &bytes[..]) {
                prop_assert!(error.place().is_some() && error.report().contains("help: "), "{error:?}");
            }
        }
    }
}
