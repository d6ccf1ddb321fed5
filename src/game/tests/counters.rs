//! Numbers that are left out of the state, however they are added, subtracted or divided.

use super::{engine, eval};
use crate::generated::{Grammar, compare_many, programs};

const GRAMMAR: Grammar = Grammar(include_str!("../../../tests/grammars/counters.txt"));

#[test]
fn generated_counts_agree_with_the_oracle() {
    let count = programs(600);
    let judges = || (GRAMMAR.oracle(3000), engine(&GRAMMAR));
    let [odds, .., gave_up, _] = compare_many(count, |dice| GRAMMAR.fill("program", 2, dice), judges);
    assert!(odds > count / 2 && gave_up == 0);
}

#[test]
fn a_count_with_no_bound_may_be_subtracted_or_give_a_remainder() {
    let rolls = "var rolls = 1; var ones = 0
        while true do { let die = choose 1..6; if die == 6 then break; rolls += 1; if die == 1 then ones += 1 }";
    for (question, answer) in [
        ("rolls % 2 == 1 } | chance true", "6/11"),
        ("rolls % 3 == 1 and rolls % 2 == 1 } | chance true", "7776/31031"),
        ("10 - rolls } | mean", "4"),
        ("rolls - ones } | mean", "5"),
        ("(rolls - ones) % 2 } | mean", "5/9"),
        ("rolls - rolls % 2 } | mean", "60/11"),
    ] {
        let found = eval(&mut engine(&GRAMMAR), &format!("odds {{ {rolls}\n{question}"));
        assert_eq!(found.unwrap().to_string(), answer, "{question}");
    }
}
