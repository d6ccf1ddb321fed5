//! Expressions that are followed once, apart from the game.

use super::{assert_agrees_with_the_oracle, engine_within, eval};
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
        assert_eq!(within_a_low_limit(&risk), "0.568", "{throw}");
    }
}

#[test]
fn dice_that_a_loop_collects_in_each_turn_cost_no_more_than_a_roll() {
    let risk = "odds { var a = 10; var d = 10
        while a > 0 and d > 0 do {
          var attack = []; var defence = []
          for _ in 1..(min [a, 3]) do attack ++= [choose 1..6]
          while len defence < min [d, 2] do defence ++= [choose 1..6]
          attack |= sort; defence |= sort
          while attack != [] and defence != [] do if bottom from attack > bottom from defence then d -= 1 else a -= 1
        }
        d == 0 } | chance true | decimal 3";
    assert_eq!(within_a_low_limit(risk), "0.568");
}

/// The throws have 4¹² orders. The best of them has the mean 4 - (3/4)¹² - (2/4)¹² - (1/4)¹².
#[test]
fn a_list_whose_order_is_never_read_has_one_state_for_all_its_orders() {
    let game = "odds { var thrown = []
        while len thrown < 12 do thrown ++= [choose 1..4]
        if decide [Best, Two] (sum thrown) == Best then max thrown else 2 } | mean | decimal 3";
    assert_eq!(within_a_low_limit(game), "3.968");
}

fn within_a_low_limit(program: &str) -> String {
    let mut session = engine_within(&GRAMMAR, 4_000_000);
    eval(&mut session, program).unwrap().to_string()
}
