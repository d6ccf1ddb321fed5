//! Callers that leave a table in place of their frames.

use super::{assert_agrees_with_the_oracle, engine, eval};
use crate::generated::Grammar;

const GRAMMAR: Grammar = Grammar(include_str!("../../../tests/grammars/results.txt"));

#[test]
fn generated_recursions_agree_with_the_oracle() {
    assert_agrees_with_the_oracle(&GRAMMAR);
}

#[test]
fn an_endless_recursion_may_do_anything_with_a_few_results() {
    for (game, answer) in [
        ("if six () then Me else if game () == Me then You else Me", r#"["Me": 6/11, "You": 5/11]"#),
        ("if six () then Win else [Win: Lose, Lose: Win][game ()]", r#"["Lose": 5/11, "Win": 6/11]"#),
        ("if six () then 0 else (game () + 1) % 3", "[0: 36/91, 1: 30/91, 2: 25/91]"),
        ("if six () then [1, 0] else reverse (game ())", "[[0, 1]: 5/11, [1, 0]: 6/11]"),
        ("if six () then 0 else max [choose 0..1, game ()]", "[0: 2/7, 1: 5/7]"),
    ] {
        let program = format!("let six () = choose 1..6 == 6\nlet game () = {game}\nodds {{ game () }}");
        assert_eq!(eval(&mut engine(&GRAMMAR), &program).unwrap().to_string(), answer, "{game}");
    }
}
