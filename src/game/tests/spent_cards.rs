//! Decks that are read by position.

use super::{engine_within, eval};
use crate::generated::{Grammar, compare_many, programs};

const GRAMMAR: Grammar = Grammar(include_str!("../../../tests/grammars/spent_cards.txt"));

#[test]
fn generated_games_that_read_a_deck_by_position_agree_with_the_oracle() {
    // With so low a limit, cards are spent from the twentieth state on.
    let judges = || (GRAMMAR.oracle(10_000), engine_within(&GRAMMAR, 200_000));
    let count = programs(150);
    let [odds, ..] = compare_many(count, |dice| GRAMMAR.fill("program", 2, dice), judges);
    assert!(odds > count / 2);
}

/// The colours have 5 × 10¹⁴ orders. The worth is that of the same game dealt with `top from`.
#[test]
fn a_deck_that_is_read_by_position_costs_no_more_than_one_that_is_dealt() {
    for game in [
        "var next = 1; var won = 0
         while next <= 52 and decide [Stop, Draw] [next, won] == Draw do { won += gain deck[next]; next += 1 }
         won",
        "let play next won =
           if next <= 52 and decide [Stop, Draw] [next, won] == Draw then play (next + 1) (won + gain deck[next]) else won
         play 1 0",
    ] {
        let program = format!(
            "let gain card = if color card == red then 1 else -1
             odds {{ let deck = shuffle pack; {game} }} | mean | decimal 4"
        );
        assert_eq!(eval(&mut GRAMMAR.session(1, 3_000_000), &program).unwrap().to_string(), "2.6245", "{game}");
    }
}
