//! Dealing, handling and `undo`.

use trick::Session;

use crate::support::{refused, value};

/// The value of a program that makes its own random cases.
fn seeded(program: &str) -> String {
    let mut session = Session::new();
    session.set_seed(1);
    session.eval(program).unwrap_or_else(|error| panic!("{}", error.report())).to_string()
}

#[test]
fn the_step_turns_what_undo_gives_into_the_deck() {
    // Decks run past 52, where stand-ins repeat, and have equal cards, jokers, and cards that face up.
    let program = "
        let faces = pack ++ [Joker] ++ face_up (pack | take 5)
        0..130 | each { size ->
          let n = choose 0..size
          let moves = [
            cut n, coat n, deal_off n | flatten, cut_off n | weave, deal_piles 3 | flatten, faro in, milk, monge
            down_under, reverse, on_top n (deal [n // 2, n - n // 2] | flatten)
          ]
          let places = 1..size | draw n
          let turns = [turn_over, on_top n turn_over, turn_nth places]
          [[faces, moves ++ turns], [[AS, ^AS], moves ++ turns], [[Land, 1, [2], none], moves], [[AS, Land], moves]]
          | each { [kinds, steps] ->
            let cards = 1..size | map { choose kinds }
            let chosen = steps | draw 4
            let step d = chosen | fold d { now next -> next now }
            expect cards | undo step | step == cards
            expect cards | step | undo step == cards
          }
        } | len";
    assert_eq!(seeded(program), "131");
}

#[test]
fn undo_never_gives_a_set_up_that_fails_for_a_step_that_reads_its_cards() {
    let mut answered = 0;
    for index in 1..=24 {
        let program = format!(
            "let step d = cut (top d % 2) d; let goal = permutations 1..4 | nth {index}
             goal | undo step | step == goal"
        );
        match Session::new().eval(&program) {
            Ok(holds) => answered += usize::from(holds.as_bool().filter(|&holds| holds).expect(&program)),
            Err(error) => assert!(error.to_string().contains("cannot find a set-up"), "{error}"),
        }
    }
    // The stand-ins show a cut of one, which is right when the goal's bottom card is odd.
    assert_eq!(answered, 12);
}

#[test]
fn the_deals_and_the_weave_agree_with_simpler_moves() {
    let program = "
        0..60 | each { size ->
          let cards = 1..size | map { choose 1..20 }
          let [n, players] = [choose 0..size, choose 1..6]
          let [first, rest] = cards | deal_off n
          expect cards | deal [n, 0, size - n] == [first, [], reverse rest]
          let hands = cards | deal_hands players (size // players)
          expect hands | map reverse | weave == cards | take (size - size % players)
          expect cards | cut_off ((size + 1) // 2) | weave == faro out cards
          expect cards | spell (copies n \"é\" | join \", \") == coat n cards
          expect cards | overhand 1 == reverse cards and cards | overhand 4 | sort == sort cards
        } | len";
    assert_eq!(seeded(program), "61");
}

#[test]
fn a_selection_can_be_put_back_and_equal_neighbours_are_one_case() {
    assert_eq!(value("odds { let [c, rest] = pick pack; sort ([c] ++ rest) == pack }"), "[true: 1]");
    assert_eq!(value("odds { pick [1, 1, 2, 1] }"), "[[1, [1, 1, 2]]: 1/4, [1, [1, 2, 1]]: 1/2, [2, [1, 1, 1]]: 1/4]");
    assert_eq!(value("odds { let [f, _] = pick [cut 1, cut 2]; 1..3 | f | top }"), "[2: 1/2, 3: 1/2]");
}

#[test]
fn one_card_among_blanks_goes_where_it_would_among_different_cards() {
    let follow = |deck: &str| value(&format!("odds {{ {deck} | repeat 2 (overhand 3) | position 3 }}"));
    assert_eq!(follow("[0, 0, 3, 0, 0, 0, 0, 0]"), follow("1..8"));
    // Threads skip through the patterns of a deck this long.
    assert_eq!(value("odds { 1..18 | overhand 4 | position 1 } | chance 18"), "1/4");
}

#[test]
fn a_deck_from_counts_undoes_a_tally() {
    assert_eq!(value("deck (tally [Mage, 2, Mage])"), "[2, \"Mage\", \"Mage\"]");
    assert_eq!(value("deck [\"ace of spades\": 2, KH: 0, 2D: 1]"), "[AS, AS, 2D]");
}

#[test]
fn a_script_keeps_its_own_meaning_for_any_name_of_an_operation() {
    let (_, names) = trick::unstable::complete("", &[], &[]);
    let is_keyword = |name: &str| Session::new().eval(&format!("let {name} = 1; 1")).is_err();
    let mut checked = 0;
    for name in names.iter().filter(|name| !is_keyword(name)) {
        assert_eq!(value(&format!("let {name} a b c d e = a + e; {name} 1 2 3 4 5")), "6");
        assert_eq!(value(&format!("7 | ({{ {name} -> {name} + 1 }})")), "8");
        assert_eq!(value(&format!("deck [{name}, x]")), format!("[\"{name}\", \"x\"]"));
        checked += usize::from(["deal", "suits", "plot"].contains(&name.as_str()));
    }
    assert_eq!(checked, 3);
}

#[test]
fn bad_input_is_told_what_to_do() {
    refused(&[
        ("pack | deal [30, 30]", "needs 60 cards, but the deck has 52"),
        ("pack | deal [2 ** 63 - 1, 2 ** 63 - 1, 2]", "needs 18,446,744,073,709,551,616 cards"),
        ("pack | deal [2, -1]", "item 2 is the number -1"),
        ("pack | deal_hands 11 5", "deal fewer or smaller hands"),
        ("pack | deal_hands (2 ** 32) (2 ** 32)", "deal fewer or smaller hands"),
        ("pack | deal_hands 0 5", "a number from 1 up"),
        ("pick []", "the deck is empty"),
        ("weave [1, 2]", "give it a list of packets"),
        ("pack | overhand (1/8)", "how many cards drop at a time"),
        ("odds { pack | overhand 8 }", "they grow too many here"),
        ("odds { pack | map rank | overhand 8 }", "they grow too many here"),
        ("pack | spell AS", "`spell (card_name AS)`"),
        ("1..4 | spell \"seven\"", "use a shorter text or more cards"),
        ("1..3 | turn_nth 1", "only playing cards"),
        ("[AS KH] | turn_nth [2, 2]", "position 2 is in this list twice"),
        ("[AS KH] | turn_nth [0]", "positions count from 1"),
        ("[AS KH] | turn_nth 3", "needs 3 cards"),
        ("pack | undo (deal_piles 4)", "end the step with `flatten`"),
        ("pack | undo shuffle", "`shuffle` makes a choice"),
        ("pack | undo top", "must give a deck"),
        ("[2, 1] | undo sort", "cannot find a set-up"),
        ("[1, 2] | undo { [top it, top it] }", "cannot find a set-up"),
        ("[^AS KH] | undo face_down", "cannot find a set-up"),
        ("1..5 | undo (cut 9)", "`cut` needs 9 cards"),
        ("deck [Land: 61, Spell: 60 - 61]", "copies of \"Spell\", but got the number -1"),
    ]);
}
