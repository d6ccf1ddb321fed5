//! Each limit from both sides, and each kind of input that tends to crash or hang a small interpreter.

use crate::support::{Run, folder_with, trick, trick_in, trick_reading};

fn run(program: impl Into<Vec<u8>>) -> Run {
    trick_reading(program, &[])
}

#[test]
fn nesting_in_source() {
    let nests =
        [("(", ")"), ("[", "]"), ("{ ", " }"), ("\"{", "}\""), ("- ", ""), ("1 ** ", ""), ("if true then ", " else 0")];
    for (open, close) in nests {
        let nested = |depth: usize| run(format!("{}1{}", open.repeat(depth), close.repeat(depth)));
        nested(256).success();
        nested(257).fails(1, "nesting limit of 256");
        nested(100_000).fails(1, "nesting limit of 256");
    }
    run("[".repeat(100_000)).fails(1, "nesting limit of 256");
    run("not ".repeat(100_000) + "true").fails(1, "nesting limit of 256");
    run("simulate ".repeat(100_000)).fails(1, "nesting limit of 256");
}

#[test]
fn nesting_in_data_and_in_values() {
    let json = |depth: usize| trick_reading("[".repeat(depth) + &"]".repeat(depth), &["-e", "load \"-\" | len"]);
    assert_eq!(json(256).success(), "1");
    json(257).fails(1, "256");
    for wrap in ["{ [it] }", "{ [a: it] }", "{ f -> { f it } }", "(copies 1)", "{ put 1 it [:] }"] {
        run(format!("let _ = repeat 256 {wrap} 0")).success();
        run(format!("repeat 257 {wrap} 0")).fails(1, "nesting limit of 256");
        run(format!("repeat 1_000_000 {wrap} []")).fails(1, "nesting limit of 256");
    }
}

#[test]
fn rounds_of_a_loop_in_one_case() {
    // A low limit on cases does not cut a loop short, and a loop that never ends still stops.
    let count = |test: &str| {
        trick(&["--max-cases", "1000", "-e", &format!("odds {{ var n = 0; while {test} do n += 1; n }} | mean")])
    };
    assert_eq!(count("n < 1_000_000").success(), "1000000");
    count("n >= 0").fails(1, "rounds in one case");
}

#[test]
fn long_flat_source_is_fine() {
    assert_eq!(run("0".to_owned() + &" + 1".repeat(200_000)).success(), "200000");
    assert_eq!(run("1..3".to_owned() + &" | rotate".repeat(200_000)).success(), "[3, 1, 2]");
    assert_eq!(run("true".to_owned() + &" and true".repeat(200_000)).success(), "true");
    assert_eq!(run("if false then 0 else ".repeat(100_000) + "1").success(), "1");
    assert_eq!(run(format!("[{}] | len", "AS KH ".repeat(500_000))).success(), "1000000");
    let lets = String::from_iter((0..100_000).map(|n| format!("let n{} = n{n} + 1\n", n + 1)));
    assert_eq!(run(format!("let n0 = 0\n{lets}n100000")).success(), "100000");
    assert_eq!(run(format!("let f n0 = {{\n{lets}n100000 }}\nf 1")).success(), "100001");
}

#[test]
fn without_never_starts_its_search_again() {
    // Starting again for each item would be 10^12 comparisons, far more than fit in the time limit.
    let removals = [
        "1..1_500_000 | without (2..1_500_000 | reverse) | len",
        "copies 1_000_000 Mage ++ 1..1_000_000 | without 1..1_000_000 | unique | len",
        "copies 1_000_000 AS ++ copies 1_000_000 ^AS | without (copies 1_000_000 ^AS) | unique | len",
        "copies 1_500_001 AH | without (copies 1_500_000 hearts) | len",
    ];
    for program in removals {
        assert_eq!(trick(&["--timeout", "300", "-e", program]).success(), "1");
    }
}

#[test]
fn calls_in_progress() {
    let down = "let down n = if n == 1 then 1 else 1 + down (n - 1)\n";
    assert_eq!(run(format!("{down}down 1_000_000")).success(), "1000000");
    run(format!("{down}down 1_000_001")).fails(1, "limit of 1,000,000 calls");
    let small = |program: &str| trick(&["--max-memory", "100M", "-e", &format!("{down}{program}")]);
    small("down 1_000_000").fails(1, "memory limit of 100 MiB").fails(1, "calls in progress");
    assert_eq!(small("1..20 | map { down 200_000 } | len").success(), "20");
    let ruin = "let ruin n = if n == 0 or n == 200 then n else ruin (n + choose [-1, 1])\n";
    let games = format!("{ruin}simulate 200 {{ ruin 100 }} | keys");
    assert_eq!(trick(&["--seed", "1", "--threads", "4", "-e", &games]).success(), "[0, 200]");
    let threaded = format!("{down}odds {{ down (9000 - choose 1..2000 % 2) }}");
    assert_eq!(trick(&["--threads", "4", "-e", &threaded]).success(), "[8999: 1/2, 9000: 1/2]");
    assert_eq!(run("let down n = if n == 0 then 0 else [n - 1] | map down | top\ndown 9000").success(), "0");
    for endless in
        ["map f [n]", "odds { f n }", "period f n", &format!("{}f n{}", "[1 + ".repeat(250), "]".repeat(250))]
    {
        assert!(run(format!("let f n = {endless}\nf 0")).fails(1, "calls in progress").errors.len() < 3000);
    }
    let through_the_solver = "let f n = odds { let d = shuffle pack; rank (top d) + len (f n) + rank (bottom d) }";
    run(format!("{through_the_solver}\nf 0")).fails(1, "calls in progress");
}

#[test]
fn the_solver_has_room_at_any_depth_and_the_same_limit_of_calls() {
    let program = |depth: usize| {
        format!(
            "let down n = if n == 1 then 1 else 0 + down (n - 1)
             let ace_after n card = if n == 1 then down {depth} == rank card else true == ace_after (n - 1) card
             let deep n = if n > 1 then [:] ++ deep (n - 1) else odds {{
               let d = shuffle pack
               ace_after 1000 (top d) and color (bottom d) == color (nth 20 d)
             }}
             deep 500_000 | chance true"
        )
    };
    assert_eq!(run(program(498_999)).success(), "25/663");
    run(program(499_000)).fails(1, "limit of 1,000,000 calls");
}

#[cfg(target_os = "linux")]
#[test]
fn little_address_space_is_needed_and_running_out_of_it_is_an_error() {
    let limited = |program: &str| -> Run {
        let script = "ulimit -v 120000; exec \"$0\" -e \"$1\"";
        std::process::Command::new("sh").args(["-c", script, crate::support::BINARY, program]).output().unwrap().into()
    };
    assert_eq!(limited("1 + 1").success(), "2");
    limited("let f n = 1 + f n; f 0").fails(1, "calls in progress");
}

#[test]
fn a_value_lasts_just_as_long_as_something_can_read_it() {
    let rounds = [
        "let _ = [1] | map { nth it d }",
        "let f n = if n == 0 then len d else [n - 1] | map { f it } | top; let _ = f 2",
        "let s = s | put \"f\" { len d + it }",
        "let kept = kept ++ [take 200 d, drop 999_800 d]",
        "let kept = kept ++ [[d] ++ copies 200 [[1]] | drop 1]",
    ];
    for round in rounds {
        let rounds = format!("let d = 1..1_000_000 | reverse; {round}\n").repeat(30);
        let program = format!("let s = [:]; let kept = []\n{rounds}len d");
        assert_eq!(trick(&["--max-memory", "100M", "-e", &program]).success(), "1000000", "{round}");
    }
    let readers = "let d = [1]; let f x = d; let g x = f x; let fs = [a: [{ d }, g]]
                   let d = [2]; let h = (map { d }); let f = 0; let g = 0; let d = 0
                   [fs.a | map { reader -> reader 0 }, h [0]]";
    assert_eq!(run(readers).success(), "[[[1], [1]], [[2]]]");
}

#[test]
fn the_choice_to_blame_is_the_same_on_any_number_of_threads() {
    // The wider choices come just after the limit, in the same job, where a worker that is behind with the count meets them.
    let program = "odds { let a = choose 1..2048; choose 1..(if a > 97 then 3000 + a else 2500) > 0 }";
    for threads in ["1", "2", "8"] {
        trick(&["--threads", threads, "--max-cases", "242_400", "-e", program])
            .fails(1, "`choose` has 2,500 results here");
    }
}

#[test]
fn digits_in_a_number() {
    assert_eq!(run("10 ** 99_999 * 9 | text | len").success(), "100000");
    assert_eq!(run(format!("{} % 10", "9".repeat(100_000))).success(), "9");
    let long = ["9".repeat(100_001), format!("0.{}1", "0".repeat(5_000_000))];
    let others = [
        "10 ** 99_999 * 10",
        "1 / 10 ** 99_999 / 10",
        "9 ** 9 ** 9",
        "factorial (10 ** 9)",
        "binomial (10 ** 9) (10 ** 8)",
    ];
    for program in others.into_iter().chain(long.iter().map(String::as_str)).chain(["repeat 99 { it * it } 2"]) {
        run(program).fails(1, "limit of 100,000 digits");
    }
}

#[test]
fn the_size_of_a_value() {
    let programs = [
        "copies (10 ** 15) 1",
        "permutations pack",
        "combinations 26 pack",
        "repeat 200 { [it, it] } 0",
        "1..(10 ** 15)",
        "1..(10 ** 15) | reverse",
        "1..(10 ** 15) | map { it }",
        "1..3 | deal_piles (10 ** 15)",
        "copies 1_000_000 pack | copies 1_000_000",
    ];
    for program in programs {
        run(program).fails(1, "memory limit of 2 GiB");
    }
    assert_eq!(
        run("let r = 1..(10 ** 15); [len r, sum r % 7, max r, position 5 r, [(r): 1] | get r]").success(),
        "[1000000000000000, 0, 1000000000000000, 5, 1]"
    );
}

#[test]
fn memory_for_all_values_together() {
    let limited = |program: &str| trick(&["--max-memory", "64M", "-e", program]);
    assert_eq!(limited("copies 7_000_000 1 | len").success(), "7000000");
    assert_eq!(limited("copies 60_000_000 AS | len").success(), "60000000");
    assert_eq!(limited(&("let d = copies 3_000_000 1\n".repeat(50) + "len d")).success(), "3000000");
    let seldom_chooses = "1..3_000_000 | fold 0 { sum x -> sum + 1 + (if x > 0 then 0 else choose 1..2) }";
    assert_eq!(limited(&format!("odds {{ {seldom_chooses} }}")).success(), "[3000000: 1]");
    trick_reading("1+".repeat(1_000_000) + "1", &["--max-memory", "64M"]).fails(1, "memory limit of 64 MiB");
    let many = String::from_iter((0..50).map(|n| format!("let d{n} = copies 1_000_000 {n}\n")));
    let held = "let f n = { let d = copies 5000 n; f (n + 1) + len d }; f 0";
    for program in [
        "copies 9_000_000 1",
        "[3] | repeat 99 triple3",
        "repeat 99 { it ++ it } \"x\"",
        "odds { draw 4 pack }",
        &many,
        held,
    ] {
        limited(program).fails(1, "memory limit of 64 MiB");
    }
}

#[test]
fn cases_and_decks() {
    let searches = [
        ("odds { choose 1..24 }", "this choice alone"),
        ("prove { choose 1..6 + choose 1..4 > 0 }", "`choose` has 6 results here"),
        ("odds { odds { choose 1..5 }; choose 1..19 }", "this search"),
        ("1..4 | reachable riffle", "`reachable`"),
        ("1..24 | period (cut 1)", "`period`"),
        ("1..4 | route [a: flip, b: rotate] { false }", "`route`"),
    ];
    for (search, saying) in searches {
        let search = search.replace("odds { odds", "odds { let _ = odds");
        trick(&["--max-cases", "24", "-e", &search]).success();
        trick(&["--max-cases", "23", "-e", &search]).fails(1, "limit of 23").fails(1, saying);
    }
    let wide = [
        "shuffle 1..1_000_000",
        "draw 6 pack",
        "draw_hand 13 pack",
        "draw_until AS pack",
        "riffle (map color pack)",
        "interleave (chunks 1 1..500)",
    ];
    for choice in wide {
        trick(&["--max-cases", "1_000_000", "-e", &format!("odds {{ {choice} }}")]).fails(1, "too many possibilities");
    }
}

#[test]
fn choices_in_one_case() {
    for body in ["1..N | map { choose [1] } | len", "0 | repeat N { it + choose [1] }"] {
        let search = |count: &str| run(format!("odds {{ {} }}", body.replace('N', count)));
        assert_eq!(search("10_000").success(), "[10000: 1]");
        search("10_001").fails(1, "limit of 10,000 choices").fails(1, "`simulate 1_000`");
    }
}

#[test]
fn time() {
    assert_eq!(trick(&["--timeout", "600", "-e", "1"]).success(), "1");
    for endless in ["1..(10 ** 15) | count { true }", "simulate (10 ** 15) { 1 }", "repeat (10 ** 15) abs 1"] {
        trick(&["--timeout", "0.2", "-e", endless]).fails(1, "time limit of 0.2 s");
    }
}

#[test]
fn the_size_of_a_file() {
    let script = |size: usize| format!("1 #{}", " ".repeat(size - 3));
    let folder = folder_with(&[("fits", script(64 << 20)), ("over", script((64 << 20) + 1))]);
    assert_eq!(trick_in(&folder, &["fits"]).success(), "1");
    trick_in(&folder, &["over"]).fails(2, "limit of 64 MiB");
    trick_in(&folder, &["-e", "load \"over\""]).fails(1, "limit of 64 MiB");
}

#[test]
fn number_edges_are_answered_or_refused() {
    let least = "let n = -9223372036854775808\n";
    assert_eq!(
        run(format!("{least}[n // -1, n % -1, n / -1, gcd n n, n - 1]")).success(),
        "[9223372036854775808, 0, 9223372036854775808, 9223372036854775808, -9223372036854775809]"
    );
    for refused in [
        "n / 0",
        "n // 0",
        "n % 0",
        "0 ** -1",
        "take n pack",
        "cut n pack",
        "copies 0.5 1",
        "n..(-n)",
        "bury 2_147_483_648 2_147_483_649 pack",
        "bury (-n - 1) (-n - 1) pack",
        "repeat (10 ** 30) abs 1",
    ] {
        run(format!("{least}{refused}")).fails(1, "<stdin>:2:");
    }
}

#[test]
fn a_report_stays_short_and_points_at_the_right_column() {
    let long = run(format!("[{}] | sortt", "1, ".repeat(350_000)));
    assert!(long.fails(1, "<stdin>:1:1050006").fails(1, "| sortt").errors.len() < 500);
    assert!(run("x".repeat(1_000_000)).fails(1, "has not been defined").errors.len() < 800);
    assert!(run("expect 1..1_000_000 == [] ").fails(1, "(1,000,000 items)").errors.len() < 1500);
    run("1 +").fails(1, "<stdin>:1:3");
    let wide = run("[\"♠é漢\", oops]");
    assert!(
        wide.fails(1, "<stdin>:1:9").errors.contains(" 1 │ [\"♠é漢\", oops]\n   ·          ────\n"),
        "{}",
        wide.errors
    );
}

#[test]
fn a_tab_in_a_quoted_name_is_spelt_out() {
    let run = trick_reading("Ice\tStorm\nMage", &["-e", "load \"-\""]);
    assert!(!run.fails(1, "`Ice\\tStorm`").errors.contains('\t'), "{:?}", run.errors);
}

#[test]
fn terminal_escapes_stay_text_in_a_report() {
    let folder = folder_with(&[
        ("a\x1b[31m.trick", "1 # \x1b[2J\n\"\x1b[2J\u{202E}\" + 1"),
        ("d.txt", "4 \x1b[2J\nMage\x1b[2J\n"),
    ]);
    let runs = [
        trick_in(&folder, &["a\x1b[31m.trick"]),
        trick_in(&folder, &["missing\x1b[31m"]),
        trick_in(&folder, &["-e", "load \"d.txt\""]),
        trick_in(&folder, &["--trace", "-e", "[\"\x1b[2J\"] | top"]),
        trick_in(&folder, &["-e", "prove { choose [\"\x1b[2J\"] == \"\" }"]),
    ];
    for run in runs {
        assert!(run.errors.contains("\\u{1b}[") && !run.errors.contains(['\x1b', '\u{202E}']), "{:?}", run.errors);
    }
}
