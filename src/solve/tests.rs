//! The solver against the oracle, on generated programs and on every operation of the table.

use std::collections::BTreeSet;

use super::Settings;
use crate::chance::{Engine, Random};
use crate::generated::{Grammar, Verdict, compare};
use crate::ops::Operation;
use crate::ops::rule::{Rule, Search};
use crate::{Session, ops};

const GRAMMAR: Grammar = Grammar(include_str!("../../tests/grammars/solver.txt"));

/// The oracle, and the solver with and without the operations' rules.
struct Judges {
    oracle: Session,
    solvers: [Session; 2],
}

impl Judges {
    fn new() -> Judges {
        let only_shuffles = |operation: &Operation| if operation.rule.shuffles() { operation.rule } else { Rule::None };
        let solvers = [Settings::default().rule_of, only_shuffles].map(|rule_of| {
            let mut session = GRAMMAR.session(1, 4_000_000);
            session.inner.chance.engine = Some(Engine::Solver);
            session.inner.solver_settings = Settings { most_results: 4, most_conditions: 2, rule_of };
            session
        });
        Judges { oracle: GRAMMAR.oracle(3000), solvers }
    }

    fn compare(&mut self, program: &str, with_rules: bool) -> Verdict {
        compare(program, &mut self.oracle, &mut self.solvers[usize::from(!with_rules)])
    }
}

/// `TRICK_PROGRAMS=100000 cargo test --lib generated` makes a longer run.
#[test]
fn the_solver_agrees_with_the_oracle_on_generated_programs() {
    let programs = std::env::var("TRICK_PROGRAMS").map_or(4000, |count| count.parse().unwrap());
    let mut judges = Judges::new();
    let mut seen = [0; 5];
    for seed in 0..programs {
        // Each replay compiles all that a session has defined, so a long session is slow.
        if seed % 50 == 0 {
            judges = Judges::new();
        }
        seen[judges.compare(&GRAMMAR.fill("program", 2, &mut Random::new(seed)), true) as usize] += 1;
    }
    let [odds, proofs, errors, gave_up, too_large] = seen;
    println!(
        "{odds} odds, {proofs} proofs and {errors} errors agree; the solver gave up on {gave_up}, the oracle on {too_large}"
    );
    assert!(odds > programs / 4 && proofs > programs / 50 && errors > programs / 8 && gave_up < programs / 50);
}

#[test]
fn the_traps_hold() {
    let mut judges = Judges::new();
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
        "prove { let n = choose [3, 4]; let _ = [1, 2, 3] | draw_until { given it != n; it == 1 }; n == 4 }",
    ] {
        assert!(matches!(judges.compare(program, true), Verdict::Odds | Verdict::Error), "{program}");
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

/// Something unknown of each kind, and in each way that the solver can hold it.
const ARGUMENTS: &str = "d ¦ ns ¦ (top d) ¦ n ¦ 2 ¦ (suit (top d)) ¦ (map text ns) ¦ (d | keep red) ¦ (sort ns) \
    ¦ (chunks 2 d) ¦ (ns | zip d) ¦ [1: n, 2: 1] ¦ (tally ns) ¦ { it } ¦ { [it, n] } ¦ { n > 1 or it == it } ¦ { a b -> [b, n] } \
    ¦ reverse ¦ out ¦ (text n) ¦ (d ++ [3C, 4C]) ¦ (nth n [Mage, Rogue, Mage]) ¦ [(reverse d), [n]] ¦ [1] ¦ 1 ¦ (1/n) ¦ [a: reverse]";

#[test]
fn every_operation_gives_the_right_answer_with_its_rule_and_without() {
    let arguments: Vec<_> = ARGUMENTS.split('¦').collect();
    let mut never_answered = BTreeSet::new();
    // `until` would go round for ever on these arguments. The generated programs have it.
    for operation in ops::all().filter(|operation| operation.name != "until") {
        let combinations = arguments.len().pow(operation.parameters.len() as u32);
        let mut judges = Judges::new();
        let mut answered = 0;
        let mut refused = 0;
        for combination in (0..combinations.min(1500)).map(|nth| nth * 7919 % combinations) {
            let argument = |place: usize| arguments[combination / arguments.len().pow(place as u32) % arguments.len()];
            let call =
                operation.name.to_owned() + " " + &(0..operation.parameters.len()).map(argument).collect::<String>();
            let opening = "let d = shuffle [AS KH 2H]; let ns = d | map { rank it % 10 }; let n = bottom ns";
            // Most arguments are of the wrong kind, so only the first few that are refused are compared.
            if refused > 10 && judges.oracle.eval(&format!("{opening}; {call}")).is_err() {
                continue;
            }
            let program = format!("odds {{ {opening}; {call} }}");
            match [true, false].map(|with_rules| judges.compare(&program, with_rules)) {
                [Verdict::Odds, Verdict::Odds] => answered += 1,
                _ => refused += 1,
            }
            if answered == 25 || refused > 100 {
                break;
            }
        }
        never_answered.extend((answered == 0).then_some(operation.name));
    }
    // These are errors inside a form, give a function, or need a text that no argument here is.
    let expected = [
        "chart",
        "load",
        "load_deals",
        "load_rows",
        "load_sections",
        "load_table",
        "make_shuffle",
        "plot",
        "print",
        "stack",
        "summary",
    ];
    assert_eq!(Vec::from_iter(never_answered), expected);
}
