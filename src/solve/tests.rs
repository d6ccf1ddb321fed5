//! The solver against the oracle, on generated programs and on every operation of the table.

use std::collections::BTreeSet;

use crate::chance::{Dice, Engine, Random};
use crate::{Limits, Session, ops};

const PRELUDE: &str = r#"
let some n d = d | take (min [n, len d])
let pad d = d ++ [2C, 3D]
let or_zero x = if x == none then 0 else x
let value c = if face_down c == Joker then 0 else rank c
let run d = if len d == 0 or value (top d) == 1 then 0 else 1 + run (drop 1 d)
let until_red d = if len d == 0 then [] else if contains red [top d] then [top d] else [top d] ++ until_red (drop 1 d)
let mixers = [shuffle, reverse]
"#;

/// For each kind of hole, what fills it at the greatest depth, and what fills it above that.
const GRAMMAR: &[(char, &str, &str)] = &[
    // A deck.
    (
        'd',
        "a ¦ a ¦ a ¦ a ¦ b ¦ b ¦ [AS KH 2S] ¦ [c] ¦ (drop 1 a)",
        "(‹d› | ‹s›) ¦ (‹d› | ‹s›) ¦ (‹d› | ‹s›) ¦ (‹d› | ‹s› | ‹s›) ¦ (if ‹t› then ‹d› else ‹d›) ¦ [‹c›, ‹c›] \
         ¦ (some 2 ‹d› ++ some 2 ‹d›) ¦ (interleave [some 2 ‹d›, some 2 ‹d›]) ¦ (weave [some 1 ‹d›, some 3 ‹d›]) \
         ¦ (if ‹t› then a ++ [c] else a) ¦ (until_red ‹d›) ¦ (cards | without (some 1 a)) ¦ (a | without [‹c›]) \
         ¦ (copies 2 ‹c›) ¦ (‹d› | group_by value | values | ‹l›) ¦ ([x: ‹d›, y: ‹d›] | put \"x\" ‹d› | get \"y\") \
         ¦ (‹d› | ‹p› | ‹l›) ¦ (‹d› | ‹p› | ‹l›) ¦ (‹d› | pick | nth 2) ¦ (‹d› | without (some 2 (shuffle a)))",
    ),
    // A step from a deck to a deck.
    (
        's',
        "shuffle ¦ shuffle ¦ riffle ¦ free_cut ¦ reverse ¦ sort ¦ unique ¦ turn_over ¦ face_up ¦ face_down ¦ milk ¦ monge \
         ¦ (draw 2) ¦ (draw_hand 2) ¦ (shuffle | take 2) ¦ (faro out) ¦ (unfaro in) ¦ down_under ¦ under_down ¦ rotate ¦ flip \
         ¦ (some 2) ¦ (drop 1) ¦ (take_last 1) ¦ (drop_last 1) ¦ (overhand 2) ¦ (spell \"a\") ¦ (turn_nth 1) ¦ (bury 1 1) \
         ¦ (move 1 2) ¦ (coat 2) ¦ (sort_by value) ¦ (map mate) ¦ (top mixers) ¦ (undo (cut 1)) ¦ deck ¦ (draw 1) \
         ¦ (some 2 | pad | sandwich) ¦ (some 2 | pad | middle) ¦ { (make_shuffle reverse rotate) 3 (some 2 it) }",
        "(keep ‹m›) ¦ (keep ‹m›) ¦ (reject ‹m›) ¦ (draw_until ‹m›) ¦ (cut (‹n› % 2)) ¦ (some ‹n›) ¦ (insert 1 ‹c›) \
         ¦ (repeat 2 ‹s›) ¦ (on_top 2 ‹s›) ¦ (map { if ‹i› then turn_over it else it }) ¦ (sort_by { ‹v› }) \
         ¦ (flat_map { if ‹i› then [it] else [] }) ¦ (each { expect ‹i› or ‹t› }) ¦ (until { len it < 2 or ‹t› } (drop 1)) \
         ¦ (fold [] { kept it -> if ‹i› then [it] ++ kept else kept }) ¦ { d -> given ‹t›; d | ‹s› } \
         ¦ { d -> let [first_card, ..rest] = d; rest ++ [first_card] } ¦ { d -> 1..2 | fold d { e _ -> e | ‹s› } }",
    ),
    // From a deck to piles, and from piles to a deck.
    (
        'p',
        "(cut_off 1) ¦ (deal_off 2) ¦ (deal_piles 2) ¦ (chunks 2) ¦ (windows 2) ¦ (deal [1, 1]) ¦ (deal_hands 2 1) \
         ¦ (some 3 | combinations 2) ¦ (some 2 | permutations) ¦ { zip (reverse it) it }",
        "(cut_off (‹n› % 2)) ¦ (chunks 2 | map ‹s›) ¦ (deal_piles 2 | keep (any ‹m›)) ¦ (chunks 2 | shuffle)",
    ),
    (
        'l',
        "top ¦ bottom ¦ (flatten | some 4) ¦ (max_by len) ¦ choose ¦ (sort | top) ¦ (unique | bottom)",
        "(map ‹s› | top)",
    ),
    // A card.
    (
        'c',
        "c ¦ (top a) ¦ (bottom a) ¦ (nth 2 a) ¦ (at 0 b) ¦ AS ¦ KH",
        "(top ‹d›) ¦ (bottom ‹d›) ¦ (choose ‹d›) ¦ (‹d› | shuffle | nth 2) ¦ (‹d› | shuffle | top) ¦ (first ‹m› ‹d›) \
         ¦ (if ‹t› then ‹c› else ‹c›) ¦ (turn_over ‹c›) ¦ (max_by value ‹d›) ¦ (min_by { ‹v› } ‹d›) ¦ (card (1 + ‹n›) hearts)",
    ),
    // A number.
    (
        'n',
        "1 ¦ 2 ¦ (value c) ¦ (value (top a)) ¦ (rank (bottom a)) ¦ (choose 0..1) ¦ (choose [1: 1/3, 2: 2/3])",
        "(‹n› + ‹n›) ¦ (6 // ‹n›) ¦ (-‹n›) ¦ (len ‹d›) ¦ (len ‹d›) ¦ (count ‹m› ‹d›) ¦ (count ‹m› ‹d›) ¦ (run ‹d›) \
         ¦ (position ‹m› ‹d› | or_zero) ¦ (find ‹m› ‹d› | or_zero) ¦ (‹d› | map { ‹v› } | ‹r›) ¦ (‹d› | map value | ‹r›) \
         ¦ (if ‹t› then ‹n› else ‹n›) ¦ (‹d› | fold 0 { total it -> total * 2 + ‹v› }) ¦ (choose 0..(‹n› % 3)) \
         ¦ (odds { ‹n› } | len) ¦ (odds { choose 0..2 < value c } | chance true) ¦ (len \"{‹c›}-{‹n›}\") ¦ [x: ‹n›].x \
         ¦ (0 | repeat 2 { it + ‹n› }) ¦ (high_rank ‹c›) ¦ (card_name ‹c› | len) ¦ (‹d› | tally | len) \
         ¦ (‹d› | counts [red, spades] | max) ¦ ([1: 5] | get_or ‹n› ‹n›)",
    ),
    (
        'r',
        "sum ¦ min ¦ max ¦ mean ¦ median ¦ variance ¦ (double | sum) ¦ (triple3 | len) ¦ (twos | len) ¦ (sort | top) \
         ¦ (tally | values | max) ¦ (unique | sum) ¦ (join \"\" | len) ¦ (shuffle | sum)",
        "sum",
    ),
    // A truth.
    (
        't',
        "(c == top a) ¦ (top a != bottom a) ¦ (value c > 1) ¦ (is_face_up c) ¦ (contains red b) ¦ (value (nth 2 a) < 3)",
        "(‹n› < 3) ¦ (‹n› != ‹n›) ¦ (‹d› == ‹d›) ¦ (sort ‹d› == sort ‹d›) ¦ (‹c› == ‹c›) ¦ (‹t› or ‹t›) ¦ (‹t› and ‹t›) \
         ¦ (not ‹t›) ¦ (any ‹m› ‹d›) ¦ (all ‹m› ‹d›) ¦ (contains ‹c› ‹d›) ¦ (one_of ‹d› ‹c›) ¦ (between 1 2 ‹n›) \
         ¦ (map value ‹d› < [‹n›]) ¦ (‹d› | chunks 2 | contains [‹c›, ‹c›]) ¦ (if ‹t› then { given ‹t›; true } else ‹t›)",
    ),
    // A match, and the truth and the value of the card `it`.
    (
        'm',
        "red ¦ spades ¦ AS ¦ ^AS ¦ c ¦ is_face_up ¦ none ¦ { ‹i› }",
        "{ ‹i› } ¦ { ‹i› } ¦ ‹c› ¦ (one_of ‹d›) ¦ (value c)",
    ),
    (
        'i',
        "(value it == 1) ¦ (rank it > 1) ¦ (it != c) ¦ (color it == color c)",
        "(‹v› > 1) ¦ (‹i› or ‹t›) ¦ (‹i› and ‹t›) ¦ (if ‹i› then { given ‹t›; true } else false)",
    ),
    ('v', "(value it) ¦ (rank it % 2)", "(value it + ‹n›) ¦ (if ‹i› then ‹n› else 0)"),
];

/// Each defines the cards, two decks and a card.
const OPENINGS: &str = "let cards = [AS KH 2S 2H]; let a = shuffle cards; let b = take 2 a; let c = bottom a
let cards = [AS AS KH 2H]; let a = shuffle cards; let b = a | keep red; let c = top a
let cards = [AS ^AS KH Joker]; let a = shuffle cards; let b = take_last 2 a; let c = nth 2 a
let cards = [AS KH 2S Joker]; let a = cards | draw 3; let b = cards | without a; let c = choose [AS KH]
let cards = [AS KH 2S 2H]; let a = cards | draw_hand 3; let b = cards | draw 2; let c = top b
let cards = [AS AS KH KH 2D]; let [c, ..rest] = shuffle cards; let a = rest | draw 3; let b = [c, c]
let cards = [AS KH 2S]; let a = shuffle cards; given top a != KH; let b = shuffle a; let c = top b
let cards = [AS KH 2S]; let a = cards | shuffle | turn_nth 2 | shuffle; let b = drop 1 a; let c = top a
let cards = [AS KH 2S 2H]; let b = cards | draw 3; given top b != KH; let a = shuffle b; let c = top a
let cards = [AS KH 2S 3D]; let a = riffle cards; let b = [AS Joker] | shuffle; let c = top a";

fn one_of<'a>(options: impl Iterator<Item = &'a str>, dice: &mut Random) -> &'a str {
    let options: Vec<_> = options.collect();
    options[dice.index(options.len())].trim()
}

fn fill(pattern: &str, depth: usize, dice: &mut Random) -> String {
    let mut text = String::new();
    for (index, piece) in pattern.split(['‹', '›']).enumerate() {
        match GRAMMAR.iter().find(|(hole, ..)| index % 2 == 1 && piece.starts_with(*hole)) {
            Some((_, plain, built)) => {
                let options = if depth == 0 || dice.below(4) == 0 { plain } else { built };
                text += &fill(one_of(options.split('¦'), dice), depth.saturating_sub(1), dice);
            }
            None => text += piece,
        }
    }
    text
}

fn program(dice: &mut Random) -> String {
    let opening = one_of(OPENINGS.lines(), dice);
    let middle =
        one_of("¦ ¦ ¦ given ‹t› ¦ let a = ‹d› ¦ let b = ‹d› ¦ let c = ‹c› ¦ prove { ‹t› or ‹t› }".split('¦'), dice);
    let form = one_of("odds ‹d› ¦ odds ‹n› ¦ odds [‹n›, ‹c›] ¦ odds ‹t› ¦ prove ‹t› or ‹t›".split('¦'), dice);
    let (form, result) = form.split_once(' ').unwrap();
    format!("{form} {{\n{opening}\n{}\n{}\n}}", fill(middle, 1, dice), fill(result, 2, dice))
}

#[derive(Clone, Copy, Debug)]
enum Verdict {
    Odds,
    Proof,
    Error,
    GaveUp,
    TooLargeForOracle,
}

/// The oracle, and the solver with and without the operations' rules.
struct Judges {
    oracle: Session,
    solvers: [Session; 2],
}

impl Judges {
    fn new() -> Judges {
        let session = |max_cases| {
            let mut session = Session::with_limits(Limits { threads: Some(1), max_cases, ..Limits::default() });
            session.set_seed(0);
            session
        };
        let mut judges = Judges { oracle: session(3000), solvers: [session(4_000_000), session(4_000_000)] };
        judges.oracle.inner.options.shortcuts = false;
        judges.solvers[0].inner.chance.engine = Engine::Solver;
        judges.solvers[1].inner.chance.engine = Engine::SolverWithoutRules;
        judges.solvers.iter_mut().chain([&mut judges.oracle]).for_each(|judge| drop(judge.eval(PRELUDE).unwrap()));
        judges
    }

    /// The solver itself asserts that a failure that it finds fails on replay, from picks that could have been made.
    fn compare(&mut self, program: &str, with_rules: bool) -> Verdict {
        let run = |session: &mut Session| {
            let mut output = String::new();
            session.run("generated", program, &mut output).map(|_| output)
        };
        self.oracle.inner.chance.oracle_errors = Some(Vec::new());
        let expected = run(&mut self.oracle);
        if expected.as_ref().is_err_and(|error| error.code() == "trick::limit") {
            return Verdict::TooLargeForOracle;
        }
        let solver = std::panic::AssertUnwindSafe(|| run(&mut self.solvers[usize::from(!with_rules)]));
        match (expected, std::panic::catch_unwind(solver).unwrap_or_else(|_| panic!("for {program}"))) {
            (_, Err(error)) if error.code() == "trick::limit" => Verdict::GaveUp,
            (Ok(expected), Ok(found)) if expected.starts_with("proved") => {
                assert!(found.starts_with("proved"), "{found} for {program}");
                Verdict::Proof
            }
            (Ok(expected), Ok(found)) => {
                assert_eq!(expected, found, "for {program}");
                Verdict::Odds
            }
            (Err(expected), Err(found)) => {
                let raised = self.oracle.inner.chance.oracle_errors.as_ref().unwrap();
                let is_raised = raised.iter().any(|message| found.to_string().ends_with(message));
                assert!(is_raised, "{found:?} is not in {raised:?} ({expected:?}) for {program}");
                Verdict::Error
            }
            (expected, found) => panic!("the oracle gave {expected:?} but the solver gave {found:?} for {program}"),
        }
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
        seen[judges.compare(&program(&mut Random::new(seed)), true) as usize] += 1;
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
