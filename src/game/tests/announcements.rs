//! What is shown to a player, and when it can be skipped.

use super::eval;
use crate::chance::Random;
use crate::generated::{Grammar, programs};

const GRAMMAR: Grammar = Grammar(include_str!("../../../tests/grammars/announcements.txt"));

/// The oracle plays a twin of each game, whose `seen` has all that would have been shown.
#[test]
fn generated_games_that_show_a_die_agree_with_the_oracle() {
    for seed in 0..programs(100) {
        let program = GRAMMAR.fill("program", 2, &mut Random::new(seed));
        let with = |tell, told| program.replace("TELL", tell).replace("TOLD", told);
        let mut oracle = GRAMMAR.oracle(100_000);
        oracle.inner.chance.oracle_errors = Some(Vec::new());
        let expected = eval(&mut oracle, &with("told ++= [x]", "told")).unwrap().to_string();
        // With so low a limit, announcements may be skipped from the twentieth state on.
        let shown = with("show x", "none");
        assert_eq!(eval(&mut GRAMMAR.session(1, 200_000), &shown).unwrap().to_string(), expected, "{shown}");
    }
}

/// With a state for each roll that is shown, the first takes more than the limit. In the second, the roll is the only clue.
#[test]
fn what_is_shown_is_skipped_only_if_the_player_knows_the_state_without_it() {
    let game = |turn: &str| {
        let program = format!(
            "worth 0 {{ var place = 0; var won = 0; var round = 0
               while round < 40 do {{ round += 1; {turn} }}
               won }}"
        );
        eval(&mut GRAMMAR.session(1, 1_500_000), &program).unwrap().to_string()
    };
    let shown = "place += show (show (show (choose 1..6)))\nif place >= 30 then place = 0\nif decide [Stop, Go] [round, place] == Go then won += 1";
    assert_eq!(game(shown), "40");
    let clue = "let die = show (choose 1..4)\nif round > 30 and decide 1..4 round == die then won += 1";
    assert_eq!(game(clue), "10");
}
