//! Tests over the whole table, so that a new operation is covered as soon as it is declared.

use std::collections::HashSet;

use super::all;
use crate::{Limits, Session};

#[test]
fn every_operation_has_a_summary_and_examples_that_use_it() {
    for operation in all() {
        assert!(!operation.examples.is_empty() && operation.summary.ends_with('.'), "{}", operation.name);
        assert!(operation.examples.iter().all(|(program, _)| program.contains(operation.name)), "{}", operation.name);
    }
}

#[test]
fn related_operations_exist_and_search_words_are_not_names() {
    assert!(all().flat_map(|operation| operation.related).all(|name| super::named(name).is_some()));
    assert!(all().flat_map(|operation| operation.search_words).all(|word| super::named(word).is_none()));
}

#[test]
fn no_name_is_declared_twice_and_no_call_is_too_wide_for_the_evaluator() {
    let mut names = HashSet::new();
    assert!(all().flat_map(|operation| operation.names()).all(|name| names.insert(name)));
    assert!(all().all(|operation| operation.variant.map_or(operation, |(_, variant)| variant).parameters.len() <= 4));
}

const EDGES: [&str; 30] = [
    "none",
    "true",
    "0",
    "1",
    "2",
    "(-1)",
    "(1/2)",
    "(2 ** 63 - 1)",
    "(-(2 ** 63))",
    "(10 ** 30)",
    "AS",
    "Joker",
    "\"\"",
    "hearts",
    "\"é \\u{1b}\"",
    "[]",
    "[AS]",
    "[^AS, Joker, 2H, 2H]",
    "[1, Mage, none, [AS]]",
    "[-(2 ** 63), 2 ** 63 - 1, 3, 2]",
    "[[1, 2], [], [3]]",
    "(1..(10 ** 15))",
    "((2 ** 63 - 2)..(2 ** 63 - 1))",
    "[(1..(10 ** 15)), (0..(10 ** 15))]",
    "[{ it }, reverse]",
    "[:]",
    "[a: 1, 2: 1/2]",
    "{ it }",
    "{ a b -> [a, b] }",
    "{ it == it }",
];

#[test]
fn no_operation_panics_on_edge_arguments() {
    let mut session =
        Session::with_limits(Limits { max_memory: 1 << 20, max_cases: 1000, timeout: None, threads: Some(1) });
    for (index, edge) in EDGES.iter().enumerate() {
        session.eval(&format!("let e{index} = {edge}")).unwrap();
    }
    // Some of these calls are loops without end, and the timeout is what ends them.
    session.inner.budget.limits.timeout = Some(std::time::Duration::from_millis(10));
    let (mut answered, mut refused) = (0, 0);
    for operation in all() {
        let combinations = EDGES.len().pow(operation.parameters.len() as u32);
        // Every combination for up to two parameters. For more, a stride with no common factor spreads a sample.
        for combination in (0..combinations.min(900)).map(|nth| nth * 7919 % combinations) {
            let edge = |place: usize| format!(" e{}", combination / EDGES.len().pow(place as u32) % EDGES.len());
            let call = operation.name.to_owned() + &String::from_iter((0..operation.parameters.len()).map(edge));
            let searched = operation.chooses.then(|| format!("odds {{ {call} }}"));
            for program in [call].into_iter().chain(searched) {
                match session.run("sweep", &program, &mut String::new()) {
                    Ok(_) => answered += 1,
                    Err(error) => {
                        assert!(error.place().is_some() && error.report().len() < 2000, "{program}: {error:?}");
                        assert_ne!(error.code(), "trick::unknown_name", "{program}");
                        refused += 1;
                    }
                }
            }
        }
    }
    assert!(answered > 2000 && refused > 2000, "{answered} answered and {refused} refused");
}
