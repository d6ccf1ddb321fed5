//! Published figures for card games. The poker tables are tested beside the evaluator.

use crate::support::{refused, value};

#[test]
fn aces_against_kings() {
    let program = "
        let [mine, yours] = [[AS AH], [KD KC]]
        odds {
          let board = pack | without (mine ++ yours) | draw_hand 5
          let lead = poker (mine ++ board) - poker (yours ++ board)
          if lead > 0 then 1 else if lead < 0 then 2 else 3
        } | values | map { it * binomial 48 5 }";
    assert_eq!(value(program), "[1388072, 317694, 6538]");
}

#[test]
fn aces_take_85_2_percent_of_the_pot_against_any_two_cards() {
    let mut session = trick::Session::new();
    session.set_seed(1);
    let program = "
        simulate 500_000 {
          let [theirs, board] = pack | without [AS AH] | draw 7 | deal [2, 5]
          let lead = poker ([AS AH] ++ board) - poker (theirs ++ board)
          if lead > 0 then 2 else if lead == 0 then 1 else 0
        } | mean / 2";
    let share = session.eval(program).unwrap().to_f64().unwrap();
    // Three standard errors.
    assert!((share - 0.852).abs() < 0.0015, "{share}");
}

#[test]
fn the_spread_of_high_card_points() {
    let program = "let points = odds { pack | map { max [high_rank it - 10, 0] } | draw_hand 13 | sum }
                   [mean points, variance points, median points, quantile 0.9 points]";
    assert_eq!(value(program), "[10, 290/17, 10, 15]");
}

#[test]
fn the_banker_at_baccarat_with_eight_decks() {
    let program = "
        let shoe = deck ([0: 128] ++ (1..9 | map { [it, 32] } | to_map))
        let banker_draws total third = total <= 2 or (total == 3 and third != 8)
          or (total <= 6 and total >= 4 and between (2 * total - 6) 7 third)
        odds {
          let [a, b, c, d, e, f] = shoe | draw 6
          let [player, banker] = [(a + b) % 10, (c + d) % 10]
          if player >= 8 or banker >= 8 then banker > player
          else if player >= 6 then (if banker <= 5 then banker + e else banker) % 10 > player
          else (if banker_draws banker e then banker + f else banker) % 10 > (player + e) % 10
        } | chance true | decimal 6";
    assert_eq!(value(program), "0.458597");
}

#[test]
fn a_blackjack_dealer_who_shows_a_six() {
    let program = "
        let best hand = if contains 1 hand and sum hand <= 11 then sum hand + 10 else sum hand
        let play hand shoe = if best hand >= 17 then best hand else {
          let [next, rest] = pick shoe
          play (hand ++ [next]) rest
        }
        odds { pack | map { min [rank it, 10] } | sort | without [6] | play [6] } | chance (at_least 22) | percent";
    assert_eq!(value(program), "42.08%");
}

#[test]
fn counts_agrees_with_count_for_every_kind_of_match() {
    let program = "
        let matches = suits ++ [red, AS, ^AS, Joker, is_face_up]
        [pack, [^AS AS Joker 2H], []] | all { cards -> counts matches cards == matches | map { count it cards } }";
    assert_eq!(value(program), "true");
    assert_eq!(value("[hearts, AS, 2H] | counts suits"), "[0, 0, 2, 1]");
}

#[test]
fn facing_changes_no_hand_and_a_mate_keeps_it() {
    assert_eq!(value("[poker [^AS KS ^QS JS 10S], mate ^AS, card_name ^AS]"), "[7462, ^AC, \"ace of spades\"]");
}

#[test]
fn bad_input_is_told_what_to_do() {
    refused(&[
        ("poker [AS KS QS JS]", "`poker (hand ++ board)`"),
        ("poker []", "five to seven cards, but got 0"),
        ("pack | take 8 | poker_name", "`combinations 5 | max_by poker`"),
        ("poker [AS KS QS JS ^AS]", "got AS twice"),
        ("poker 1..5", "every item to be a card"),
        ("poker_name (take 5 pack) == \"Flush\"", "did you mean `flush`?"),
        ("mate Joker", "a joker has no mate"),
        ("high_rank Joker", "`reject Joker`"),
        ("pack | counts red", "for one match, use `count`"),
    ]);
}
