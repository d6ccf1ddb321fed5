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
    let (mut found, mut empty) = (0, 0);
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
        for engine in [None, Some(Engine::Solver), Some(Engine::Game)] {
            let mut session = grammar.session(1, 4_000_000);
            session.inner.chance.engine = engine;
            let is_right = run(
                &format!("let found = example {braces}\n{} | map {{ [it] }} | contains [found]", outcomes.trim()),
                &mut session,
            );
            assert_eq!(is_right.map_err(|error| error.report()), Ok("true\n".to_owned()), "{engine:?} on {program}");
            found += 1;
        }
    }
    assert!(found > 200 && empty > 2, "{found} {empty}");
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
