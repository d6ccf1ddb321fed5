//! The search against its oracle, on generated programs.

use std::time::Duration;

use super::dice::{Dice, Random};
use crate::{Error, Limits, Session};

/// Writes small programs that mix every kind of choice with everything that a shortcut could get wrong.
struct Author {
    dice: Random,
    /// The deck-valued names in scope.
    decks: Vec<String>,
}

const PRELUDE: &str = "
let some n d = d | take (min [n, len d])
let twice f x = f (f x)
let coin x = choose [0, 1]
let show x = if x == none then 0 else x
";

impl Author {
    /// Picks a pattern, and fills each hole in it: `‹d›` a deck, `‹s›` a step, `‹n›` a number, `‹t›` a truth.
    fn write(&mut self, patterns: &[&str], depth: usize) -> String {
        let mut parts = patterns[self.dice.index(patterns.len())].split(['‹', '›']);
        let mut text = parts.next().unwrap().to_owned();
        while let (Some(hole), Some(after)) = (parts.next(), parts.next()) {
            text += &match hole {
                "d" => self.deck(depth.saturating_sub(1)),
                "s" => self.step(depth.saturating_sub(1)),
                "n" => self.number(depth.saturating_sub(1)),
                _ => self.truth(depth.saturating_sub(1)),
            };
            text += after;
        }
        text
    }

    fn deck(&mut self, depth: usize) -> String {
        if !self.decks.is_empty() && self.dice.below(3) == 0 {
            return self.decks[self.dice.index(self.decks.len())].clone();
        }
        let plain = [
            "(1..3)",
            "[1, 1, 2]",
            "[2, 1, 2, 1]",
            "[0, 0, 0, 1]",
            "[AS ^AS KH]",
            "[Mage, 1/2, Mage]",
            "[[a: 1, b: 2], [b: 2, a: 1], [a: 1, b: 2]]",
            "[(1..2), [1, 2], [2]]",
        ];
        let built = [
            "(‹d› | ‹s›)",
            "(‹d› | ‹s›)",
            "(‹d› | ‹s› | ‹s›)",
            "(if ‹t› then ‹d› else ‹d›)",
            "[‹n›, ‹n›, 1]",
            "(interleave [some 2 ‹d›, some 2 ‹d›])",
            "(interleave [[1], some 2 ‹d›, [1]])",
            "(‹d› | some 3 | reachable free_cut | choose)",
            "(take 2 (shuffle ‹d›))",
        ];
        self.write(if depth == 0 { &plain } else { &built }, depth)
    }

    fn step(&mut self, depth: usize) -> String {
        let plain = [
            "free_cut",
            "riffle",
            "shuffle",
            "reverse",
            "(draw 2)",
            "(draw_hand 2)",
            "(shuffle | take 2)",
            "(cut (choose 0..1))",
            "{ it | draw_until (top it) }",
            "{ [it | shuffle | top, it | shuffle | nth 2] }",
            "{ (choose [reverse, rotate, reverse]) it }",
            "{ given top it != bottom it or coin 0 == 1; it }",
            "(map { if text it | len > 9 then keys it else it })",
        ];
        let built = [
            "(repeat 2 ‹s›)",
            "(repeat 3 ‹s›)",
            "(repeat (choose 0..2) (‹s› | ‹s›))",
            "(twice ‹s›)",
            "(on_top 2 ‹s›)",
            "(cut (‹n› % 2))",
            "{ d -> given ‹t›; d | ‹s› }",
            "{ d -> expect ‹t› or coin 0 < 2; d | ‹s› }",
            "{ d -> [{ d }, { reverse d }] | repeat 2 free_cut | map { it 0 } | top }",
        ];
        let simple = depth == 0 || self.dice.below(3) == 0;
        self.write(if simple { &plain } else { &built }, depth)
    }

    fn number(&mut self, depth: usize) -> String {
        let plain = ["1", "2", "(choose 1..3)", "(choose [0, 2, 2])", "(choose [1: 1/3, 2: 1/6, 3: 0])", "(coin 0)"];
        let built = [
            "(‹n› + ‹n›)",
            "(choose 0..‹n›)",
            "(6 // ‹n›)",
            "(‹d› | unique | len)",
            "(‹d› | map text | position \"1\" | show)",
            "(choose (odds { ‹n› }))",
            "(odds { let n = ‹n›; given n != 1; n } | len)",
            "(0 | repeat 3 { it + ‹n› })",
            "(1..2 | map { it * ‹n› } | sum)",
            "(0 | until { it > 1 } { it + choose 1..2 })",
        ];
        self.write(if depth == 0 { &plain } else { &built }, depth)
    }

    fn truth(&mut self, depth: usize) -> String {
        self.write(&["‹n› < 3", "‹n› != ‹n›", "‹n› >= 0", "‹d› != ‹d›", "(‹n› > 1 or ‹n› < 9)", "len ‹d› > 1"], depth)
    }

    fn program(&mut self) -> String {
        self.decks.clear();
        let mut body = String::new();
        for name in ["a", "b"].into_iter().take(self.dice.index(3)) {
            body += &format!("let {name} = {}\n", self.deck(2));
            self.decks.push(name.to_owned());
        }
        body += &self.write(&["", "", "", "given ‹t›\n", "prove { ‹t› or ‹n› > 0 }\n"], 1);
        let (form, result) = match self.dice.below(4) {
            0 => ("prove", self.truth(3)),
            1 => ("odds", self.number(3)),
            _ => ("odds", self.deck(3)),
        };
        format!("{PRELUDE}{form} {{\n{body}{result}\n}}")
    }
}

fn session(threads: usize, max_cases: u64) -> Session {
    let mut session = Session::with_limits(Limits { threads: Some(threads), max_cases, ..Limits::default() });
    session.inner.chance.wait_for_threads = Duration::ZERO;
    session.set_seed(0);
    session
}

fn run(program: &str, session: &mut Session) -> Result<String, Error> {
    let mut output = String::new();
    session.run("generated", program, &mut output).map(|_| output)
}

/// What a user would see of a run that calls on threads straight after its first case.
fn seen(program: &str, threads: usize, max_cases: u64) -> Result<String, String> {
    run(program, &mut session(threads, max_cases)).map_err(|error| error.report())
}

#[test]
fn the_merged_and_threaded_search_agrees_with_the_plain_one() {
    let mut author = Author { dice: Random::new(1), decks: Vec::new() };
    let [mut tables, mut proofs, mut refutations, mut errors] = [0; 4];
    for _ in 0..1500 {
        let program = author.program();
        let mut oracle = session(1, 5000);
        oracle.inner.chance.oracle_errors = Some(Vec::new());
        oracle.inner.options.shortcuts = false;
        let plain = run(&program, &mut oracle);
        if plain.as_ref().is_err_and(|error| error.code() == "trick::limit") {
            continue;
        }
        // The search itself asserts that each failing case it reports fails again on replay.
        let merged = seen(&program, 1, 200_000);
        assert_eq!(merged, seen(&program, 3, 200_000), "threads changed something in{program}");
        match (plain, merged) {
            (Ok(plain), Ok(merged)) if plain.starts_with("proved") => {
                assert!(merged.starts_with("proved"), "{merged} for{program}");
                proofs += 1;
            }
            (Ok(plain), Ok(merged)) => {
                assert_eq!(plain, merged, "for{program}");
                assert_eq!(oracle.eval(&format!("{merged} | values | sum")).unwrap().as_i64(), Some(1));
                tables += 1;
            }
            (Err(plain), Err(merged)) => {
                assert!(!["trick::syntax", "trick::unknown_name"].contains(&plain.code()), "{plain:?}");
                // The two go through the cases in different orders, so they may meet different errors first.
                let raised = oracle.inner.chance.oracle_errors.unwrap();
                let error = run(&program, &mut session(1, 200_000)).unwrap_err().to_string();
                assert!(
                    raised.iter().any(|message| error.ends_with(message)),
                    "{error} is not in {raised:?} for{program}"
                );
                *if merged.contains("trick::disproved") { &mut refutations } else { &mut errors } += 1;
            }
            (plain, merged) => {
                panic!("plain gave {plain:?} but merged gave {merged:?} for{program}")
            }
        }
    }
    let seen = [tables, proofs, refutations, errors];
    assert!(tables > 400 && seen.iter().all(|&count| count > 50), "too few of some kind were compared: {seen:?}");
}

#[test]
fn the_limit_on_cases_falls_in_the_same_place_with_threads() {
    let mut author = Author { dice: Random::new(2), decks: Vec::new() };
    let mut refused = 0;
    for _ in 0..400 {
        let (program, most) = (author.program(), 5 + author.dice.below(60));
        // The choice that gets the blame may differ, since threads look further ahead.
        let [one, three] =
            [1, 3].map(|threads| seen(&program, threads, most).map_err(|report| report.contains("trick::limit")));
        assert_eq!(one, three, "with a limit of {most} for{program}");
        refused += usize::from(one == Err(true));
    }
    assert!((50..350).contains(&refused), "{refused}");
}
