//! Lists of which a state keeps only the score, or the items in no order.

use super::{engine_within, eval};
use crate::generated::{Grammar, compare_many, programs};

const GRAMMAR: Grammar = Grammar(include_str!("../../../tests/grammars/collected.txt"));

#[test]
fn generated_games_that_collect_lists_agree_with_the_oracle() {
    // With so low a limit, lists are collected from the sixtieth state on.
    let judges = || (GRAMMAR.oracle(10_000), engine_within(&GRAMMAR, 600_000));
    let count = programs(150);
    let [odds, ..] = compare_many(count, |dice| GRAMMAR.fill("program", 2, dice), judges);
    assert!(odds > count / 2);
}

fn within_a_low_limit(program: &str) -> String {
    eval(&mut GRAMMAR.session(1, 2_000_000), program).unwrap().to_string()
}

/// Each round is worth the greater of the die and 7 less the die, which is 5 on average.
#[test]
fn piles_that_are_only_summed_add_no_states() {
    let game = "odds { var won = [me: [], you: []]
          for round in 1..20 do {
            let die = choose 1..6
            if decide [Keep, Give] [round, die] == Keep then won.me ++= [die] else { won.you ++= [die]; won.me ++= [7] }
          }
          sum won.me - sum won.you } | mean";
    assert_eq!(within_a_low_limit(game), "100");
}

/// The throws have 4¹² orders. The best of them has the mean 4 - (3/4)¹² - (2/4)¹² - (1/4)¹².
#[test]
fn a_list_that_is_shown_has_one_state_for_all_its_orders() {
    for seen in ["thrown", "[len thrown, thrown]"] {
        let game = format!(
            "odds {{ var thrown = []
              while len thrown < 12 do thrown ++= [choose 1..4]
              if decide [Best, Two] {seen} == Best then max thrown else 2 }} | mean | decimal 3"
        );
        assert_eq!(within_a_low_limit(&game), "3.968", "{seen}");
    }
}

/// Only the first throw tells the secret, so a player who saw the throws sorted would often guess wrong.
#[test]
fn an_order_that_is_the_only_clue_is_shown_after_all() {
    let game = "odds { let secret = choose 0..1; var thrown = [secret]
          while len thrown < 9 do thrown ++= [choose 0..1]
          if decide 0..1 thrown == secret then 1 else 0 } | mean";
    assert_eq!(within_a_low_limit(game), "1");
}

/// The two lists are equal, so the player cannot tell which they are shown, though only one of them is collected.
#[test]
fn showing_a_list_sorted_tells_the_player_nothing() {
    // After these rounds, the first item of every `seen` is masked too.
    let rounds = "for round in 1..30 do { won += choose 0..1; if decide [Yes, No] [won, round] == Yes then won += 1 }";
    for (before, limit, worth) in [("won = 0", 200_000, "1/2"), (rounds, 5_000_000, "91/2")] {
        let game = format!(
            "odds {{ var won = 0; {before}
              let secret = choose 0..1; var dealt = []
              for n in reverse 1..40 do dealt ++= [choose [n, n]]
              won + (if decide 0..1 (if secret == 1 then dealt else reverse 1..40) == secret then 1 else 0) }} | mean"
        );
        assert_eq!(eval(&mut GRAMMAR.session(1, limit), &game).unwrap().to_string(), worth);
    }
}

/// If `AS` were taken out first, it would take the face-up ace, and `^AS` would find none.
#[test]
fn cards_that_may_match_each_other_are_taken_out_in_their_order() {
    let game = "odds { var gone = [^AS, AS]
          while len gone < 9 do gone ++= [choose [KH, QH]]
          [^AS, AS] ++ copies 7 KH ++ copies 7 QH | without gone | len } | mean";
    let mut engine = engine_within(&GRAMMAR, 200_000);
    assert_eq!(eval(&mut engine, game).unwrap().to_string(), "7");
}

/// Each round is worth the greater of a card's rank and 7 less that, which is 5 on average.
#[test]
fn piles_of_cards_that_are_only_scored_add_no_states() {
    for (score, worth) in [("pile | map rank | sum", "100"), ("len pile", "20"), ("count red pile", "20")] {
        let game = format!(
            "let score pile = {score}
             odds {{ var mine = []; var yours = []
               for round in 1..20 do {{
                 let card = choose [AH 2H 3H 4H 5H 6H]
                 if decide [Keep, Give] [round, card] == Keep then mine ++= [card] else {{ yours ++= [card]; mine ++= [7H] }}
               }}
               score mine - score yours }} | mean"
        );
        assert_eq!(within_a_low_limit(&game), worth, "{score}");
    }
}

/// Bob's rule never looks at what he is shown, so a trial at his turn does not find that it is read. Ann's says nothing of the secret.
#[test]
fn what_a_seat_ignores_is_still_shown_to_a_thinker() {
    for (start, noise, grow) in [("[]", "[[1, 2], [2, 1]]", "++= [choose 0..2]"), ("0", "[1, 2]", "+= choose 0..2")] {
        let game = format!(
            "let blind options seen = top options
             worth 0 {{ seat [Bob: blind] {{ var past = {start}; var secret = 0; var guess = 0
               for player in copies 6 Bob ++ [Ann] do {{
                 if player == Ann then {{ secret = choose 0..1; past = nth (1 + (secret + choose 0..1) % 2) {noise} }}
                 guess = ask_secretly player 0..1 past
                 past {grow}
               }}
               if guess == secret then Ann else Bob }} }} | get Ann"
        );
        assert_eq!(eval(&mut GRAMMAR.session(1, 300_000), &game).unwrap().to_string(), "1/2", "{start}");
    }
}

#[test]
fn a_game_may_have_more_lists_than_a_state_has_counters() {
    let game = "worth 0 { var piles = copies 5 (copies 4 []); var place = 0
          for round in 1..30 do {
            place = (place + choose 1..2) % 5
            if round == 2 then piles = copies 5 (copies 4 [1])
          }
          sum piles[1][1] + sum piles[5][4] + place - place }";
    let mut engine = engine_within(&GRAMMAR, 400_000);
    assert_eq!(eval(&mut engine, game).unwrap().to_string(), "2");
}
