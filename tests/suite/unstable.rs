//! What a second front end sees.

use std::sync::{Arc, Mutex};

use proptest::prelude::*;
use trick::Session;
use trick::unstable::{
    self, Action, Block, Chart, Class, Figures, Occasion, Output, Pile, Problem, Shape, Table, Trace, View, Viewer,
};

struct Gathered(Vec<Output>);

impl Viewer for Gathered {
    fn show(&mut self, output: Output, _: Option<String>) -> std::io::Result<()> {
        self.0.push(output);
        Ok(())
    }
}

fn outputs(source: &str, traced: bool) -> Vec<Output> {
    let (mut session, mut viewer) = (Session::new(), Gathered(Vec::new()));
    session.set_seed(1);
    unstable::run(&mut session, "page", source, traced, &mut viewer).unwrap();
    viewer.0
}

fn shown(source: &str, traced: bool) -> Vec<Output> {
    let mut all = outputs(source, traced);
    all.retain(|output| !matches!(output, Output::Statement(_) | Output::Estimate(_)));
    all
}

fn shape(source: &str) -> Shape {
    match shown(source, false).pop() {
        Some(Output::Value(_, shape)) => shape,
        Some(Output::Chart(figures)) => Shape::Chart(figures),
        other => panic!("{source} gave {other:?}"),
    }
}

fn figures(source: &str) -> Figures {
    let Shape::Chart(figures) = shape(source) else { panic!("{source} gave no chart") };
    *figures
}

fn chart(source: &str) -> Chart {
    figures(source).exactly.chart
}

fn cells(table: &Table) -> Vec<Vec<&str>> {
    table.rows.iter().map(|row| row.iter().map(|cell| &*cell.text).collect()).collect()
}

#[test]
fn piles_of_cards_arrive_as_cards() {
    let [Output::Value(summary, Shape::Cards(View::Piles(piles, 2)))] = &shown("[[^AS], []]", false)[..] else {
        panic!()
    };
    let View::Deck(cards, 1) = &piles[0] else { panic!("{piles:?}") };
    assert!(matches!(cards[..], [View::Card(card)] if card.rank() == Some(1) && card.is_face_up()));
    assert_eq!((&*summary.text, &piles[1]), ("[[^AS], []]", &View::Deck(Vec::new(), 0)));
}

#[test]
fn a_long_value_gives_its_length() {
    let [Output::Value(list, Shape::Cards(View::Deck(start, len))), Output::Value(text, _)] =
        &shown("1..1_000_000_000; copies 2000 \"é\" | join \"\"", false)[..]
    else {
        panic!()
    };
    assert!(
        !list.is_whole && list.text.ends_with("(1,000,000,000 items)") && (start.len(), *len) == (208, 1_000_000_000)
    );
    assert!(!text.is_whole && text.text.ends_with("é… (2,000 characters)"));
}

#[test]
fn a_decimal_says_whether_it_is_exact_and_keeps_its_significant_digits() {
    let cases = [
        ("1/4", "= 0.25"),
        ("-2/3", "≈ -0.6667"),
        ("1/221", "≈ 0.004525"),
        ("999999/1000000", "= 0.999999"),
        ("2999999/3000000", "≈ 0.9999996667"),
        ("1/3000000000000000", "≈ 3.333 × 10^-16"),
        ("-10000000000000000/3", "≈ -3.333 × 10^15"),
    ];
    for (fraction, expected) in cases {
        let [Output::Value(summary, _)] = &shown(fraction, false)[..] else { panic!() };
        assert_eq!(summary.decimal.as_deref(), Some(expected));
    }
}

#[test]
fn odds_arrive_as_bars_and_an_estimate_has_a_margin_that_is_never_zero() {
    let bars = chart("odds { choose [1, 2, 2] }").bars;
    let rows: Vec<_> = bars.iter().map(|bar| (&*bar.label, &*bar.weight, &*bar.percent, bar.length())).collect();
    assert_eq!(rows, [("1", "1/3", "33.33%", 0.5), ("2", "2/3", "66.67%", 1.0)]);
    assert!(
        chart("simulate 10_000 { choose 1..2 }").remarks[0].contains("10,000 trials: each percentage is within ±0.9")
    );
    assert!(chart("simulate 10 { 1 }").remarks[0].contains("±28 points"));
}

#[test]
fn a_long_chart_keeps_the_likeliest_rows_and_accounts_for_the_rest() {
    let chart = chart("odds { choose (1..100 | map { [it, it] } | to_map) }");
    assert_eq!(
        (&*chart.bars[0].label, chart.bars.len(), &*chart.total.as_ref().unwrap().percent),
        ("81", 20, "100.00%")
    );
    assert!(chart.remarks[0].contains("80 more outcomes, none likelier than these, with 64.16%"), "{chart:?}");
}

fn traces(source: &str) -> Vec<Trace<View>> {
    let traces = outputs(source, true).into_iter();
    traces.filter_map(|output| if let Output::Trace(trace) = output { Some(trace) } else { None }).collect()
}

#[test]
fn a_trace_follows_each_of_some_equal_cards() {
    let [trace] = &traces("[A, B, A, B] | cut 2 | faro in | take_last 1")[..] else { panic!() };
    let ids = |pile: &Pile| Vec::from_iter(pile.cards.iter().map(|&(id, _)| id));
    let tables = Vec::from_iter(trace.lines.iter().map(|line| Vec::from_iter(line.piles.iter().map(ids))));
    assert_eq!(tables[..3], [[[0, 1, 2, 3]], [[2, 3, 0, 1]], [[0, 2, 1, 3]]]);
    assert_eq!(tables[3], [vec![0, 2, 1], vec![3]]);
    assert_eq!(Vec::from_iter(trace.lines[3].piles.iter().map(|pile| pile.is_set_aside)), [true, false]);
}

#[test]
fn a_trace_starts_with_the_statements_that_made_its_values_or_named_their_cards() {
    let source = "let d = 1..5 | cut 1; let key = top d; let n = len d; let a = d | cut 2; let b = reverse d; a | milk";
    let trace = traces(source).pop().unwrap();
    let labels = Vec::from_iter(trace.lines.iter().map(|line| &*line.label));
    assert_eq!((&labels[..], trace.lead_up), (&["1..5", "cut 1", "top d", "cut 2", "milk"][..], 4));
    let [(name, card)] = &trace.lines[4].names[..] else { panic!() };
    assert_eq!((&**name, &trace.cards[*card]), ("key", &View::Number("2".into())));
}

#[test]
fn a_second_pack_has_cards_of_its_own_but_a_card_that_is_sought_does_not() {
    for (source, cards) in [
        ("let a = shuffle pack; let b = shuffle pack; top a == top b", 104),
        ("let c = choose pack; pack | shuffle | position c", 52),
        ("let d = shuffle pack; [AS AH] | map { position it d }", 52),
        ("let d = shuffle pack; let f some all = take 1 some ++ take_last 1 all; f (take 2 d) d", 52),
    ] {
        assert_eq!(traces(source).pop().unwrap().cards.len(), cards, "{source}");
    }
}

/// A pipeline of moves, each written in one of several ways.
fn moves() -> impl Strategy<Value = String> {
    const DECKS: &[&str] = &["(1..8)", "(pack | take 8)", "[A, B, A, A, B, C, A, B]", "[1, 1, 2, 2, 3, 3, 1, 2]"];
    const MOVES: &[&str] = &[
        "(cut 3 DECK)",
        "(DECK | faro in)",
        "(DECK | riffle)",
        "(DECK | free_cut)",
        "(DECK | on_bottom 3 (cut 1))",
        "(DECK | repeat 2 free_cut)",
        "(DECK | on_top 3 (reverse | cut 1))",
        "(DECK | deal_piles 3 | map reverse | reverse | flatten)",
        "(DECK | cut_off 3 | interleave)",
        "(DECK | { drop 2 it ++ take 2 it })",
        "(DECK | { [a, b, ..rest] -> [b] ++ rest ++ [a] })",
        "(DECK | fold [] { dealt card -> [card] ++ dealt })",
        "(DECK | pick | { [card, rest] -> rest | insert 3 card })",
        "(DECK | reachable free_cut | choose)",
        "(DECK | { d -> let other = monge d; cut (len other - 1) d })",
        "(deal_all [] DECK)",
        "(DECK | { d -> let c = choose d; keep c d ++ reject c d })",
        "(DECK | chunks 3 | map { cut 1 it } | shuffle | weave)",
        "(DECK | group_by { len (text it) } | values | flatten)",
        "(DECK | sort_by { choose 1..3 })",
        "(DECK | { d -> [d, 0] | until { bottom it == 2 } { [d, n] -> [milk d, n + 1] } | top })",
        "(DECK | { d -> [3, 1, 2, 4, 8, 6, 7, 5] | map { nth it d } })",
    ];
    let moves = proptest::collection::vec(proptest::sample::select(MOVES), 1..5);
    let nested =
        |(deck, moves): (&str, Vec<&str>)| moves.iter().fold(deck.to_owned(), |deck, it| it.replace("DECK", &deck));
    (proptest::sample::select(DECKS), moves).prop_map(nested)
}

proptest! {
    #[test]
    fn no_card_is_lost_or_made_and_the_table_ends_on_the_result(moves in moves()) {
        let source = format!("let deal_all to d = if d == [] then to else deal_all ([top d] ++ to) (drop 1 d)\n{moves} | join \" \"");
        let all = shown(&source, true);
        let [Output::Trace(trace), .., Output::Value(result, _)] = &all[..] else { panic!("{all:?}") };
        let lines = Vec::from_iter(trace.lines.iter().filter(|line| line.action != Action::Heading));
        let size = if moves.contains("pack") { 52 } else { 8 };
        for line in lines.iter().skip_while(|line| line.piles.is_empty()) {
            let mut ids = Vec::from_iter(line.piles.iter().flat_map(|pile| &pile.cards).map(|&(id, _)| id));
            ids.sort_unstable();
            prop_assert_eq!(ids, Vec::from_iter(0..size), "at {}", line.label);
        }
        let name = |&(id, _): &(usize, bool)| match &trace.cards[id] {
            View::Card(card) => card.to_string(),
            View::Number(text) | View::Name { text, .. } => text.clone(),
            other => panic!("{other:?}"),
        };
        let in_use = lines[lines.len() - 1].piles.iter().filter(|pile| pile.is_in_use);
        let written = Vec::from_iter(in_use.map(|pile| Vec::from_iter(pile.cards.iter().map(name)).join(" ")));
        prop_assert_eq!(written, [result.text.clone()]);
        let [.., Output::Value(untraced, _)] = &shown(&source, false)[..] else { panic!() };
        prop_assert_eq!(&untraced.text, &result.text);
    }
}

#[test]
fn checking_runs_and_defines_nothing() {
    let (mut session, mut viewer) = (Session::new(), Gathered(Vec::new()));
    assert!(unstable::check(&mut session, "page", "let n = 1 / 0; print n", &mut viewer).is_empty());
    assert!(viewer.0.is_empty() && unstable::names(&session).is_empty());
    assert_eq!(unstable::check(&mut session, "page", "sortt", &mut viewer)[0].code(), "trick::unknown_name");
}

#[test]
fn a_search_reports_progress_until_it_is_stopped() {
    let mut session = Session::new();
    let (stop, totals) = (unstable::stopper(&session), Arc::new(Mutex::new(Vec::new())));
    let seen = totals.clone();
    unstable::on_progress(&mut session, move |progress| {
        if progress.done > 100 {
            seen.lock().unwrap().push(progress.total);
            stop();
        }
    });
    assert_eq!(session.eval("simulate (10 ** 15) { 1 }").unwrap_err().code(), "trick::interrupted");
    assert_eq!(totals.lock().unwrap()[0], Some(10u64.pow(15)));
    assert_eq!(session.eval("1 + 1").unwrap().as_i64(), Some(2));
}

#[test]
fn an_editor_gets_help_with_the_users_names_in_mind() {
    let mut session = Session::new();
    let value = session.eval("let reversal = [AS, 1/2]; reversal").unwrap();
    assert_eq!(unstable::to_json(&mut session, &value).unwrap(), r#"["AS","1/2"]"#);
    let names = unstable::names(&session);
    assert_eq!(unstable::complete("pack | rever", &names, &[]), ("rever", vec!["reversal".into(), "reverse".into()]));
    assert_eq!(unstable::hint("pack | take ", &names), Some(("deck | take n".into(), "The top n cards.")));
    assert!(unstable::highlight("reversal | top", &names).contains(&("top", Class::Operation)));
    assert_eq!(unstable::help("take", "help").unwrap()[0], Block::Heading("take n deck".into()));
}

#[test]
fn the_librarys_errors_name_no_flag() {
    let mut limits = trick::Limits::default();
    (limits.max_memory, limits.max_cases) = (1 << 20, 10);
    let programs = [
        "copies (10 ** 9) 1",
        "odds { choose 1..11 }",
        "odds { choose 1..4 + choose 1..4 }",
        "1..11 | period rotate",
        "odds { print 1 }",
        "choose [0] / 0",
    ];
    for program in programs {
        let report = Session::with_limits(limits.clone()).eval(program).unwrap_err().report();
        assert!(!report.contains("--"), "{report}");
    }
}

#[test]
fn a_plot_and_a_summary_are_charts_with_no_total() {
    let plot = chart("plot [20: [play: 1/2, draw: -2], 24: 1]");
    let bars: Vec<_> =
        plot.bars.iter().map(|bar| (&*bar.label, bar.series.as_deref(), &*bar.weight, bar.length())).collect();
    assert_eq!(bars, [("20", Some("play"), "0.5", 0.25), ("20", Some("draw"), "-2.0", -1.0), ("24", None, "1.0", 0.5)]);
    assert!(plot.total.is_none() && plot.bars.iter().all(|bar| bar.percent.is_empty()));

    let summary = chart("summary [2, 4, 4, 4, 5, 5, 7, 9]");
    let figures: Vec<_> = summary.bars.iter().map(|bar| &*bar.weight).collect();
    assert_eq!(figures, ["5.0", "2.0", "2.0", "4.0", "4.5", "5.0", "9.0"]);
}

#[test]
fn statements_moves_and_choices_say_where_they_are_written() {
    let source = "# é\nlet n = 2\n1..3 | cut (choose [n])";
    let places = outputs(source, true).into_iter().flat_map(|output| match output {
        Output::Statement(place) => vec![place],
        Output::Trace(trace) => trace.lines.into_iter().map(|line| line.place).collect(),
        _ => Vec::new(),
    });
    let written: Vec<_> = places.map(|place| &source[place.bytes]).collect();
    assert_eq!(written, ["let n = 2", "1..3 | cut (choose [n])", "choose [n]", "1..3", "cut (choose [n])"]);
}

#[test]
fn a_proof_that_holds_is_performed_once_in_a_case_that_given_keeps() {
    let all = shown("let mix d = d | reverse\nprove { let n = choose 1..50; given n == 7; [n] | mix == [7] }", true);
    let [Output::Proof(_), Output::Trace(Trace { occasion: Occasion::Sample, lines, .. })] = &all[..] else {
        panic!("{all:?}")
    };
    assert_eq!(Vec::from_iter(lines.iter().map(|line| &*line.label)), ["choose 1..50", "[n]", "mix", "reverse"]);
    assert_eq!((lines[0].action, lines[0].value.as_deref()), (Action::Choice, Some("7")));
}

#[test]
fn a_sample_changes_no_later_choice() {
    let last = |traced| {
        let all = shown("prove { choose 1..9 > 0 }; let _ = simulate 5 { choose 1..9 }; shuffle pack", traced);
        let Some(Output::Value(summary, _)) = all.last() else { panic!() };
        summary.text.clone()
    };
    assert_eq!(last(true), last(false));
}

#[test]
fn every_simulate_gives_its_margin_even_if_its_counts_are_never_shown() {
    let all = outputs("simulate 10 { 1 } | chance 1", false);
    assert!(matches!(&all[1], Output::Estimate(margin) if margin.contains("±31 points")), "{all:?}");
}

#[test]
fn a_chart_of_numbers_has_running_totals_and_a_mean() {
    let totals = |source| figures(source).totals;
    let counts = totals("[10: 1, 1: 2, 2: 1] | chart").unwrap();
    let row = |bar: &unstable::Bar| format!("{} {} {}", bar.label, bar.weight, bar.percent);
    assert_eq!(
        Vec::from_iter(counts.at_least.chart.bars.iter().map(row)),
        ["1 4 100.00%", "2 2 50.00%", "10 1 25.00%"]
    );
    assert_eq!(Vec::from_iter(counts.at_most.chart.bars.iter().map(row)), ["1 2 50.00%", "2 3 75.00%", "10 4 100.00%"]);
    assert_eq!(counts.mean.text, "7/2");
    assert!(totals("odds { choose [1, A] }").is_none() && totals("[1: 1/4, 2: 1/4] | chart").is_none());
}

#[test]
fn a_table_keeps_texts_as_texts_and_fractions_as_numbers_in_its_csv() {
    let source = r#"[[name: "=1,2", p: 1/4], [p: -3, card: AS]]"#;
    let Shape::Table(table) = shape(source) else { panic!() };
    assert_eq!(cells(&table), [["=1,2", "1/4", ""], ["", "-3", "AS"]]);
    assert_eq!(table.csv.text, "name,p,card\n\"'=1,2\",0.25,\n,-3,AS\n");
}

#[test]
fn the_table_of_a_shortened_chart_has_every_outcome() {
    let table = figures("odds { choose 1..100 }").exactly.table;
    assert!(
        table.csv.text.starts_with("outcome,chance,fraction\n1,0.01,1 / 100\n")
            && table.csv.text.lines().count() == 101
    );
}

#[test]
fn each_way_to_read_an_estimate_has_its_own_margin_and_table() {
    let simulate = "simulate 1000 { choose 1..99 }";
    for source in [simulate.to_owned(), format!("let f n = {simulate}; let counts = f 1; 2; counts | chart")] {
        let Figures { exactly, totals, .. } = figures(&source);
        let at_least = totals.unwrap().at_least;
        assert!(exactly.chart.remarks.last().unwrap().contains("±1."), "{:?}", exactly.chart.remarks);
        let whole = at_least.longer.unwrap_or(at_least.chart);
        assert!(matches!(&whole.remarks[..], [margin] if margin.contains("±3.1 ")), "{:?}", whole.remarks);
        assert!(at_least.table.csv.text.starts_with("at least,chance,count\n1,1,1000\n"));
    }
}

#[test]
fn a_value_is_drawn_by_its_shape() {
    type Test = fn(&Shape) -> bool;
    let kinds: [(Test, &[&str]); 6] = [
        (
            |shape| matches!(shape, Shape::Cards(_)),
            &["AS", "[]", "[Island, AS]", "3..9 | cut 2", "1..7 | deal_piles 2", "1..99_999 | chunks 1"],
        ),
        (
            |shape| matches!(shape, Shape::Plain),
            &["[4, 3, 3, 3]", "[18, 20]", "[7]", "[true]", "[2, none]", "[percent 0.5]", "[:]", "\"So, no\"", "Mage"],
        ),
        (
            |shape| matches!(shape, Shape::Chart(_)),
            &["let f n = odds { choose 1..n }; f 3", "[[1, 1]: 1/4, [1, 2]: 3/4]", "[simulate 9 { 1 }] | top"],
        ),
        (
            |shape| matches!(shape, Shape::Table(_)),
            &[
                "[1: Reroll, 2: [Keep, Reroll]]",
                "[1: 0, 2: 1]",
                "[20: 9/10, 21: 19/20]",
                "[1/3, 2]",
                "[Bolt, Bolt] | tally | entries",
                "[[1, 1]: 1/4, [1, 2]: 1/4]",
                "1..9 | map { [[it, 1], it] } | to_map",
                "[[1, 2]: Hit, [1]: Hit]",
            ],
        ),
        (|shape| matches!(shape, Shape::Grid(_)), &["[[1, 2]: true, [1, 3]: false]", "[[AS, 1]: KH, [2S, 1]: [3, 4]]"]),
        (|shape| matches!(shape, Shape::Csv(_)), &["csv [a: 1]", "csv [[1], [2]]", "csv [[\"Jace, Mage\", 1], [2]]"]),
    ];
    for (is_right, sources) in kinds {
        for source in sources {
            assert!(is_right(&shape(source)), "{source} gave {:?}", shape(source));
        }
    }
}

#[test]
fn a_map_of_maps_has_the_columns_that_csv_gives_it() {
    let source = "[20: [play: 1/3], 24: [draw: 2, play: 1]]";
    let (Shape::Table(table), Shape::Csv(csv)) = (shape(source), shape(&format!("csv {source}"))) else { panic!() };
    assert_eq!(table.header, ["", "play", "draw"]);
    assert_eq!(cells(&table), [["20", "1/3", ""], ["24", "1", "2"]]);
    assert_eq!((table.rows[0][1].decimal.as_deref(), &table.csv.text), (Some("≈ 0.3333"), &csv.text));
}

#[test]
fn a_grid_is_in_order_with_gaps_and_signs_that_differ() {
    let Shape::Grid(grid) = shape("[[17, 10]: Stand, [9, 2]: [Split, Hit], [9, 10]: Hit]") else { panic!() };
    assert_eq!(Vec::from_iter(grid.legend.iter().map(|swatch| &*swatch.sign)), ["H", "Sp", "St"]);
    assert_eq!(grid.cells, [[vec![1, 0], vec![0]], [vec![], vec![2]]]);
    assert!(grid.table.csv.text.starts_with(",2,10\n9,") && grid.table.csv.text.ends_with("\n17,,Stand\n"));
}

#[test]
fn the_mean_of_an_estimate_has_a_margin() {
    // The dice give ones and sevens about evenly, so the deviation is just under 3, and 1.96 × 3 / √10,000 is 0.0588.
    let source = "simulate 10_000 { choose [1, 7] }";
    assert!(figures(source).totals.unwrap().mean.text.ends_with(" ± 0.059"));
    assert!(matches!(&outputs(source, false)[1], Output::Estimate(margin) if margin.contains("mean within ±0.059,")));
    assert_eq!(figures("simulate 100 { 4 }").totals.unwrap().mean.text, "4");
}

#[test]
fn an_answer_about_a_game_keeps_its_headings_through_names_and_functions() {
    let mixed = "strategy { if ask_secretly Ann [H, T] 1 == ask_secretly Bob [H, T] 2 then Ann else Bob }";
    let headers: [(&str, &[&str]); 8] = [
        ("let f n = strategy { let die = choose 1..n; decide 1..2 die == die }; f 2", &["die", "plays"]),
        ("strategy { let a = choose 1..2; decide 1..2 [a, a + 1, 0] }", &["a", "a + 1", "0", "plays"]),
        ("strategy { let c = choose 1..2; decide 1..2 [coin: c] == c }", &["coin", "plays"]),
        ("strategy { let a = choose 1..2; decide 1..2 a + decide 1..2 (a + 5) }", &["sees", "plays"]),
        (&format!("{mixed} | get Bob"), &["sees", "plays"]),
        // These add up to 1, but are no chances.
        ("compare_plays { decide [1/4, 3/4] none }", &["first play", "mean outcome"]),
        (&mixed.replace("strategy", "worth 0"), &["player", "worth"]),
        ("playtest 10 [Ann: at_random] { ask Ann 1..2 none }", &["", "mean", "margin"]),
    ];
    for (source, header) in headers {
        let Shape::Table(table) = shape(source) else { panic!("{source} gave {:?}", shape(source)) };
        assert_eq!(table.header, header, "{source}");
    }
}

#[test]
fn a_long_table_shows_where_it_changes() {
    let Shape::Table(table) = shape("1..500 | map { [it, it > 300 and it != 400] } | to_map") else { panic!() };
    assert_eq!(table.outline(), [0, 299, 300, 398, 399, 400, 499]);
}

#[test]
fn an_error_comes_in_parts() {
    let source = "1..5 | drop 2 | sandwich";
    let problem = Problem::from(&Session::new().eval(source).unwrap_err());
    let parts: Vec<_> =
        problem.underlined.iter().map(|part| (&source[part.place.bytes.clone()], &*part.label)).collect();
    assert_eq!(parts, [("sandwich", ""), ("drop 2", "this gives [3, 4, 5]")]);
    assert!(problem.code == "trick::bad_value" && problem.help.unwrap().contains("middle pair"));
}

#[test]
fn a_scripts_own_names_are_found_before_it_is_finished() {
    let source = "let deal card [a, ..b] = map { x y -> top x == 1 }\npack | top\nlet d = take (";
    assert_eq!(unstable::own_names(source), ["a", "b", "card", "d", "deal", "x", "y"]);
}

#[test]
fn an_example_gets_just_the_earlier_definitions_that_it_needs() {
    let earlier = ["let d = pack; let n = 1; let unused = 2; d".into(), "let [d, _] = d | cut_off 4\nlet m = 3".into()];
    assert_eq!(
        unstable::definitions_for("let m = 5; d | cut m", &earlier),
        ["let d = pack", "let [d, _] = d | cut_off 4"]
    );
}
