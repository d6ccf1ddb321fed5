//! Random choices: that they are as likely as the exact odds say, and that a seed fixes them.

use trick::Session;

#[test]
fn each_sampler_agrees_with_its_exact_distribution() {
    const TRIALS: f64 = 40_000.0;
    let bodies = [
        "choose [1, 2, 2]",
        "choose [a: 1/3, b: 1/6, c: 2]",
        "choose [a: 2 ** 70, b: 2 ** 71 + 1]",
        "1..5 | free_cut",
        "1..4 | shuffle | reverse",
        "[1] ++ copies 19 0 | shuffle | position 1",
        "[1, 1, 2, 3, 4] | draw 3",
        "[1] ++ copies 69 0 | draw 9 | position 1",
        "[1, 1] ++ copies 1998 0 | draw 20 | position 1",
        "copies 1000 1 ++ copies 1000 0 | draw 20 | sum",
        "[1, 1, 2, 3, 4] | draw_hand 3",
        "[1, 1, 2, 3, 4] | draw_until { it > 2 }",
        "roll 3 4",
        "roll 3 [a: 1/3, b: 2]",
        "1..4 | riffle",
        "[1, 1, 2, 1, 3] | pick",
        "1..5 | overhand 3",
        "[1, 2, 1, 1, 2, 3] | overhand 2.5",
        "[1] ++ copies 51 0 | repeat 2 (overhand 8) | position 1",
        "interleave [[1, 2], [3], [4, 1]]",
    ];
    for body in bodies {
        let mut session = Session::new();
        session.set_seed(3);
        session.eval(&format!("let exact = odds {{ {body} }}; let sampled = simulate {TRIALS} {{ {body} }}")).unwrap();
        assert_eq!(session.eval("keys sampled | all (one_of (keys exact))").unwrap().as_bool(), Some(true), "{body}");
        for pair in session.eval("entries exact | map { [k, p] -> [p, get_or k 0 sampled] }").unwrap().items().unwrap()
        {
            let pair: Vec<f64> = pair.items().unwrap().map(|number| number.to_f64().unwrap()).collect();
            let (expected, deviation) = (pair[0] * TRIALS, (pair[0] * (1.0 - pair[0]) * TRIALS).sqrt());
            assert!((pair[1] - expected).abs() < 4.5 * deviation + 1.0, "{body}: {} for {expected}", pair[1]);
        }
    }
}

/// A seed's choices may change between releases, but only on purpose, and never between machines.
#[test]
fn a_seed_gives_these_choices() {
    let choices = [
        ("choose 1..1000", "630"),
        ("choose [a: 1/3, b: 2 ** 70, c: 2 ** 71]", "c"),
        ("1..9 | free_cut", "[6, 7, 8, 9, 1, 2, 3, 4, 5]"),
        ("1..9 | shuffle", "[6, 2, 5, 8, 3, 9, 1, 4, 7]"),
        ("1..5000 | draw 3", "[3150, 600, 1943]"),
        ("pack | draw_hand 4", "[8C, 9D, 7H, KH]"),
        ("1..9 | draw_until 4", "[2, 9, 5, 1, 3, 4]"),
        ("1..9 | riffle", "[5, 1, 2, 6, 3, 7, 8, 4, 9]"),
        ("interleave [(1..4), (5..9)]", "[5, 1, 6, 7, 2, 8, 3, 4, 9]"),
        ("1..9 | pick", "[6, [1, 2, 3, 4, 5, 7, 8, 9]]"),
        ("1..9 | overhand 3", "[8, 9, 5, 6, 7, 2, 3, 4, 1]"),
        ("simulate 100 { choose 1..3 }", "[1: 33, 2: 39, 3: 28]"),
    ];
    for (program, expected) in choices {
        let mut session = Session::new();
        session.set_seed(7);
        assert_eq!(session.eval(program).unwrap().to_string(), expected, "{program}");
    }
}
