//! The budgets of the rounds; and `example` against the oracle's odds, under each engine.

use super::{FIRST_BUDGET, next_budget};
use crate::chance::{Engine, Random};
use crate::flow::Restart;
use crate::generated::{Grammar, intended, programs, run};

const GRAMMARS: [Grammar; 2] = [
    Grammar(include_str!("../../tests/grammars/search.txt")),
    Grammar(include_str!("../../tests/grammars/choices.txt")),
];

#[test]
fn an_example_is_an_outcome_of_the_generated_program_and_none_only_if_there_is_none() {
    let (mut found, mut empty, mut missed) = (0, 0, 0);
    for (grammar, seed) in GRAMMARS.iter().flat_map(|grammar| (0..programs(100)).map(move |seed| (grammar, seed))) {
        let program = grammar.fill("program", 2, &mut Random::new(seed));
        let Some(braces) = program.strip_prefix("odds ") else { continue };
        let mut oracle = grammar.oracle(3000);
        oracle.inner.chance.oracle_errors = Some(Vec::new());
        let outcomes = match oracle.eval(&intended(&format!("let outcomes = odds {braces} | keys"))) {
            Ok(_) => run("outcomes", &mut oracle).unwrap(),
            Err(error)
                if error.to_string().contains("every case, so `odds`") && braces.matches("odds").count() == 0 =>
            {
                empty += 1;
                "[none]".to_owned()
            }
            Err(_) => continue,
        };
        for engine in [None, Some(Engine::Solver), Some(Engine::Game), Some(Engine::LocalSearch)] {
            let mut session = grammar.session(1, 4_000_000);
            session.inner.chance.engine = engine;
            let is_right = run(
                &format!("let found = example {braces}\n{} | map {{ [it] }} | contains [found]", outcomes.trim()),
                &mut session,
            );
            if engine == Some(Engine::LocalSearch) && is_right.as_ref().is_err_and(|it| it.code() == "trick::limit") {
                missed += usize::from(outcomes.trim() != "[none]");
                continue;
            }
            assert_eq!(is_right.map_err(|error| error.report()), Ok("true\n".to_owned()), "{engine:?} on {program}");
            found += 1;
        }
    }
    assert!(found > 300 && empty > 2 && missed * 50 < found, "{found} {empty} {missed}");
}

/// The first number is tested last, which defeats backtracking, and the remainder defeats the solver.
#[test]
fn a_rare_example_is_found_by_luck_and_is_the_same_with_any_number_of_threads() {
    let program = "let [a, b, c] = example {
          let [a, b, c] = [choose 1..100_000, choose 1..100_000, choose 1..100_000]
          given (a * b + c * c) % 150_001 == 7 and a > 50_000
          [a, b, c]
        }
        expect (a * b + c * c) % 150_001 == 7 and a > 50_000
        [a, b, c]";
    let [alone, shared] = [1, 3].map(|threads| run(program, &mut GRAMMARS[0].session(threads, 26_000_000)).unwrap());
    assert_eq!(alone, shared);
}

/// A few thousand shuffles would find none of these, and each is tested only once all its choices are made.
#[test]
fn a_rare_stack_is_found_by_small_changes_however_its_test_is_worded() {
    let clash = "let clash [a, b] = suit a == suit b or rank a == rank b";
    let questions = [
        ("shuffle pack", "d | windows 2 | all { not clash it }"),
        ("shuffle pack", "not (d | windows 2 | any clash)"),
        ("shuffle pack", "d | windows 2 | count clash == 0"),
        ("shuffle pack", "for pair in windows 2 d do if clash pair then return false; true"),
        ("shuffle pack", "var bad = []; for pair in windows 2 d do if clash pair then bad ++= [pair]; bad == []"),
        ("shuffle pack", "d | deal_hands 2 5 | all { poker_name it == \"full house\" }"),
        ("1..36 | map { choose 0..1 }", "unique (windows 5 d) == windows 5 d"),
    ];
    for (choice, test) in questions {
        let program =
            format!("{clash}\nlet works d = {{ {test} }}\nworks (example {{ let d = {choice}; given works d; d }})");
        let found = run(&program, &mut GRAMMARS[0].session(1, 200_000_000));
        assert_eq!(found.map_err(|error| error.report()), Ok("true\n".to_owned()), "{test}");
    }
}

#[test]
fn a_rare_stack_is_the_same_with_any_number_of_threads_and_inside_another_form() {
    let stack = "example { let d = 1..36 | map { choose 0..1 }; given unique (windows 5 d) == windows 5 d; d }";
    let program = format!("let alone = {stack}\nexpect odds {{ let _ = choose 1..2; {stack} }} == [(alone): 1]\nalone");
    let [alone, shared] = [1, 3].map(|threads| run(&program, &mut GRAMMARS[0].session(threads, 200_000_000)).unwrap());
    assert_eq!(alone, shared);
}

/// The later items of an `any` are tried only to measure a near miss, so an error in one of them is no error of the case.
#[test]
fn counting_what_is_wrong_raises_no_error_that_the_program_would_not() {
    let mut session = GRAMMARS[0].session(1, 200_000);
    session.inner.chance.engine = Some(Engine::LocalSearch);
    let program = "example { let d = shuffle 1..6; given not ([1, 0] | any { top d != 3 and 6 // it > 0 }); top d }";
    assert_eq!(run(program, &mut session).unwrap(), "3\n");
}

#[test]
fn the_rounds_grow_and_end_at_what_the_search_wants() {
    let rounds = |wanted: u64| {
        let next = |&budget: &u64| (budget < wanted.min(100_000_000)).then(|| next_budget(budget, wanted, 100_000_000));
        Vec::from_iter(std::iter::successors(Some(FIRST_BUDGET), next).skip(1))
    };
    assert_eq!(rounds(50_000_000), [781_250, 6_250_000, 50_000_000]);
    assert_eq!(rounds(Restart::COUNTLESS), [1_562_500, 12_500_000, 100_000_000]);
    assert_eq!(rounds(FIRST_BUDGET + 1), [800_000]);
}
