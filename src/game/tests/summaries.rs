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
            let fight armies = if min armies == 0 then armies[2] == 0 else {{
              let attack = throw (min [armies[1], 3]) | reverse
              let defence = throw (min [armies[2], 2]) | reverse
              let pairs = min [len attack, len defence]
              let won = 1..pairs | count {{ attack[it] > defence[it] }}
              fight [armies[1] - pairs + won, armies[2] - won]
            }}
            odds {{ fight [10, 10] }} | chance true | decimal 3"
        );
        let mut session = GRAMMAR.session(1, 4_000_000);
        session.inner.chance.engine = Some(Engine::Game);
        assert_eq!(eval(&mut session, &risk).unwrap().to_string(), "0.568", "{throw}");
    }
}
