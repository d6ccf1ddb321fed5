//! Bridge hands, on a whole shuffled pack, and the files that `pbn` writes.

use crate::support::{refused, value};

#[test]
fn points_and_shape_are_exact_on_a_whole_pack() {
    for hand in ["pack | shuffle | take 13", "pack | draw_hand 13", "pack | shuffle | deal_hands 4 13 | nth 3"] {
        let hands = |question: &str| value(&format!("odds {{ {hand} | {question} * binomial 52 13"));
        assert_eq!(hands("points } | chance 10"), "59723754816", "{hand}");
        assert_eq!(hands("shape } | chance [4, 3, 3, 3]"), "66905856160", "{hand}");
    }
    assert_eq!(
        value("[pack | map points | sum, points [], shape [], shape [^AS]]"),
        "[40, 0, [0, 0, 0, 0], [1, 0, 0, 0]]"
    );
}

#[test]
fn a_pbn_file_reads_back_and_numbers_its_boards_as_at_duplicate() {
    let program =
        "let hands = pack | shuffle | chunks 13; [hands] | pbn | deck | chunks 13 | map sort == map sort hands";
    assert_eq!(value(program), "true");
    let file = value("copies 17 (chunks 13 pack) | pbn");
    let tags = |name: &str| {
        let values = file.lines().filter_map(|line| line.strip_prefix(&format!("[{name} \""))?.strip_suffix("\"]"));
        values.collect::<Vec<_>>().join(" ")
    };
    assert_eq!(tags("Dealer"), "N E S W N E S W N E S W N E S W N");
    assert_eq!(tags("Vulnerable"), "None NS EW All NS EW All None EW All None NS All None NS EW None");
    assert_eq!(file.split("\n\n").count(), 17);
}

#[test]
fn bad_input_is_told_what_to_do() {
    refused(&[
        ("points [AS Joker]", "`reject Joker`"),
        ("shape [AS Joker]", "`reject Joker`"),
        ("points 1..3", "every item to be a card"),
        ("odds { pack ++ [Joker] | shuffle | take 13 | shape }", "`reject Joker`"),
        ("pack | chunks 13 | pbn", "`[deal] | pbn`"),
        ("[pack | chunks 14] | pbn", "all of one size"),
        ("[pack | chunks 26] | pbn", "four hands"),
        ("[chunks 13 pack, [[AS], [AS], [2C], [3C]]] | pbn", "got AS twice in deal 2"),
    ]);
}
