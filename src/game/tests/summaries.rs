//! Expressions that are followed once, apart from the game.

use super::{assert_agrees_with_the_oracle, eval};
use crate::chance::Engine;
use crate::generated::Grammar;

const GRAMMAR: Grammar = Grammar(include_str!("../../../tests/grammars/summaries.txt"));

#[test]
fn generated_summaries_agree_with_the_oracle() {
    assert_agrees_with_the_oracle(&GRAMMAR);
}

/// With a state for each die that has been thrown, these take several times the limit.
#[test]
fn dice_that_are_thrown_one_by_one_cost_no_more_than_a_roll() {
    for throw in [
        "roll n 6",
        "1..n | map { choose 1..6 } | sort",
        "{ var dice = []; for _ in 1..n do dice ++= [choose 1..6]; sort dice }",
    ] {
        let risk = format!(
            "let throw n = {throw}
            let fight a d = if a == 0 or d == 0 then d == 0 else {{
              let attack = throw (min [a, 3]) | reverse
              let defence = throw (min [d, 2]) | reverse
              let pairs = min [a, d, 2]
              let won = 1..pairs | count {{ attack[it] > defence[it] }}
              fight (a - pairs + won) (d - won)
            }}
            odds {{ fight 10 10 }} | chance true | decimal 3"
        );
        let mut session = GRAMMAR.session(1, 4_000_000);
        session.inner.chance.engine = Some(Engine::Game);
        assert_eq!(eval(&mut session, &risk).unwrap().to_string(), "0.568", "{throw}");
    }
}
