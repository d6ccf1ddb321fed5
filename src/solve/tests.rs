//! The solver against the oracle, on generated programs and on every operation of the table.

use super::Settings;
use crate::Session;
use crate::chance::Engine;
use crate::generated::{Grammar, Verdict, compare, compare_many, every_operation, programs};
use crate::ops::Operation;
use crate::ops::rule::{Rule, Search};

const GRAMMAR: Grammar = Grammar(include_str!("../../tests/grammars/solver.txt"));
const CHOICES: Grammar = Grammar(include_str!("../../tests/grammars/choices.txt"));

fn solver(rule_of: fn(&Operation) -> Rule) -> Session {
    solver_for(&GRAMMAR, rule_of)
}

fn solver_for(grammar: &Grammar, rule_of: fn(&Operation) -> Rule) -> Session {
    let mut session = grammar.session(1, 4_000_000);
    session.inner.chance.engine = Some(Engine::Solver);
    session.inner.solver_settings = Settings { most_results: 4, most_conditions: 2, most_combinations: 2, rule_of };
    session
}

fn judges() -> (Session, Session) {
    (GRAMMAR.oracle(3000), solver(Settings::default().rule_of))
}

#[test]
fn the_solver_agrees_with_the_oracle_on_generated_programs() {
    let count = programs(4000);
    let [odds, proofs, errors, gave_up, _] = compare_many(count, |dice| GRAMMAR.fill("program", 2, dice), judges);
    assert!(odds > count / 4 && proofs > count / 50 && errors > count / 8 && gave_up < count / 50);
}

#[test]
fn the_shortcuts_for_choices_agree_with_the_oracle_on_generated_programs() {
    let count = programs(1000);
    let judges = || (CHOICES.oracle(3000), solver_for(&CHOICES, Settings::default().rule_of));
    let [odds, proofs, errors, gave_up, _] = compare_many(count, |dice| CHOICES.fill("program", 2, dice), judges);
    assert!(odds > count / 3 && proofs > count / 50 && errors > count / 20 && gave_up < count / 50);
}

#[test]
fn the_traps_hold() {
    let (mut oracle, mut solver) = judges();
    for program in [
        "prove { let e = [1, 1, 2] | shuffle; top e != bottom e }",
        "prove { let e = [AS, Joker] | shuffle; given top e == AS; e | shuffle | any { rank it == 1 } }",
        "odds { 1..4 | shuffle | repeat 2 { cut (top it % 2) it } | top }",
        "odds { let c = 1..3 | shuffle | cut 1 | top; odds { choose 1..3 <= c } | chance true }",
        "odds { let _ = [AS Joker] | shuffle | map rank; 1 }",
        "odds { let [a, b, _] = [AS KH Joker] | shuffle; if a == AS and b == AS then 1 // 0 else 1 }",
        "odds { let e = 1..3 | shuffle; given top e > 1; let f = shuffle e; [top f, top f, bottom f] }",
        "odds { let e = 1..4 | shuffle; [e | drop 1 | shuffle | top, nth 2 e, nth 3 e, nth 4 e] }",
        "odds { let e = 1..4 | shuffle; e | drop 1 | shuffle | top == nth 2 e }",
        "odds { [[a: 1, b: 2], [b: 2, a: 1]] | shuffle | shuffle | sort | unique | map keys }",
        "odds { [[0, 1], [1, \"a\"], [1, 2]] | shuffle | { given top it == [0, 1]; it } | shuffle | min }",
        "odds { let n = 1..3 | shuffle | top; { it + n } }",
        "odds { let e = 1..4 | draw 3; given top e > 1; let f = shuffle e; [top f, top f] }",
        "odds { let e = [AS ^AS KH] | shuffle; e | without [bottom e] | count is_face_up }",
        "odds { var a = [:]; var b = [:]; let x = choose 1..3; let y = choose 1..3
           for _ in 1..2 do { let z = choose 1..3; a[z] = 1; a[x] = 1; b[x] = 1; b[z] = 1 }
           keys a == keys b }",
        "prove { let n = choose [3, 4]; let _ = [1, 2, 3] | draw_until { given it != n; it == 1 }; n == 4 }",
    ] {
        assert!(matches!(compare(program, &mut oracle, &mut solver), Verdict::Odds | Verdict::Error), "{program}");
    }
}

#[test]
fn performances_overrule_a_fault_in_the_solver() {
    let mut session = Session::new();
    let takes_all_for_any = |operation: &Operation| match operation.rule {
        Rule::Search(Search::All) => Rule::Search(Search::Any),
        rule => rule,
    };
    session.inner.solver_settings.rule_of = takes_all_for_any;
    // To the faulty solver, each of these is true of every shuffle.
    let proof = session.eval("prove { pack | shuffle | drop 1 | all red }").unwrap_err();
    assert_eq!(proof.code(), "trick::disproved");
    let odds = session.eval("odds { pack | shuffle | drop 1 | all red }").unwrap_err();
    assert!(odds.to_string().contains("left out false"), "{odds}");
}

#[test]
fn every_operation_gives_the_right_answer_with_its_rule_and_without() {
    let only_shuffles = |operation: &Operation| if operation.rule.shuffles() { operation.rule } else { Rule::None };
    every_operation(|| (GRAMMAR.oracle(3000), vec![solver(Settings::default().rule_of), solver(only_shuffles)]));
}
