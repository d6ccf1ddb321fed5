//! False counts, and what a set of moves can reach.

use crate::support::{refused, value};

#[test]
fn the_moves_work_on_a_whole_shuffled_pack() {
    for claim in [
        "d | on_bottom 20 reverse == d | reverse | on_top 20 reverse | reverse",
        "d | on_top 4 (elmsley | jordan) == d",
        "not (d | take 4 | elmsley_shows | contains (nth 3 d))",
        "not (d | take_last 4 | jordan_shows | contains (bottom d))",
    ] {
        assert_eq!(value(&format!("odds {{ let d = shuffle pack; {claim} }}")), "[true: 1]", "{claim}");
    }
}

#[test]
fn group_order_agrees_with_reachable_and_distances_on_small_decks() {
    let mut session = trick::Session::new();
    session.set_seed(1);
    let program = "
        let some_move size = {
          let order = 1..size | on_top (choose 0..size) shuffle | (choose [{ it }, reverse, milk, cut 1])
          { d -> order | map { nth it d } }
        }
        1..300 | map {
          let size = choose 1..7
          let moves = 1..(choose 1..3) | map { some_move size }
          let order = group_order moves size
          expect order == 1..size | reachable { (choose moves) it } | len
          expect order == 1..size | distances moves | len
          order
        } | unique | len";
    assert!(session.eval(program).unwrap().to_f64().unwrap() > 15.0);
}

#[test]
fn large_groups_have_their_published_orders() {
    assert_eq!(value("group_order [reverse, monge] 12"), "95040");
    assert_eq!(value("group_order [in: faro in, out: faro out] 64"), "384");
    assert_eq!(value("group_order [cut 1, move 1 2] 416 == factorial 416"), "true");
    assert_eq!(value("[group_order [] 5, group_order [reverse] 0]"), "[1, 1]");
}

#[test]
fn distances_are_the_lengths_of_routes() {
    let program = "let moves = [a: cut 1, b: on_top 3 reverse]
                   1..5 | distances moves | entries | all { [d, far] -> 1..5 | route moves d | len == far }";
    assert_eq!(value(program), "true");
}

#[test]
fn bad_input_is_told_what_to_do() {
    refused(&[
        ("1..5 | elmsley", "counts four cards, but the packet has 5"),
        ("1..3 | on_bottom 4 reverse", "needs 4 cards"),
        ("1..3 | on_bottom 2 sum", "must give a list"),
        ("group_order (faro out) 8", "in brackets"),
        ("group_order [faro out] pack", "the number of cards"),
        ("group_order [drop 1] 8", "the cards 1..8 in some order"),
        ("group_order [sort] 8", "never look at the cards"),
        ("group_order [{ cut (top it) it }] 8", "never look at the cards"),
        ("group_order [shuffle] 8", "`group_order`"),
        ("1..3 | distances [1]", "each move to be a step"),
        ("1..3 | distances [free_cut]", "`distances`"),
    ]);
}
