//! What Watch shows: the table in each line of a trace, for tricks and for games.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;
use std::{fs, io};

use trick::unstable::{self, Action, Line, Output, Trace, View, Viewer};
use trick::{Prompt, Reply, Session};

/// It plays a person's turns from some answers, and then always takes the first option.
struct Onlooker {
    traces: Vec<Trace<View>>,
    answers: std::vec::IntoIter<Reply>,
}

impl Viewer for Onlooker {
    fn show(&mut self, output: Output, _: Option<String>) -> io::Result<()> {
        if let Output::Trace(trace) = output {
            self.traces.push(trace);
        }
        Ok(())
    }

    fn ask(&mut self, _: Prompt<'_>) -> io::Result<Reply> {
        Ok(self.answers.next().unwrap_or(Reply::Pick(0)))
    }

    fn read_file(&mut self, path: &Path) -> io::Result<Vec<u8>> {
        fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("scripts").join(path))
    }
}

fn traces_of(name: &str, source: &str, answers: Vec<Reply>) -> Vec<Trace<View>> {
    let (mut session, mut onlooker) = (Session::new(), Onlooker { traces: Vec::new(), answers: answers.into_iter() });
    session.set_seed(1);
    let ending = unstable::run(&mut session, name, source, true, &mut onlooker);
    assert!(ending.as_ref().err().is_none_or(|error| error.code() == "trick::disproved"), "{name}: {ending:?}");
    onlooker.traces
}

fn trace_of(source: &str) -> Trace<View> {
    traces_of("game", source, Vec::new()).pop().unwrap()
}

/// A script of the gallery, made quicker in ways that change none of its moves.
fn quick(path: &Path) -> String {
    let with_count = |source: String, (word, count): (&str, usize)| {
        let mut pieces = source.split(word).map(str::to_owned);
        let start = pieces.next().unwrap();
        pieces.fold(start, |text, piece| match piece.trim_start_matches(|it: char| it.is_numeric() || it == '_') {
            rest if rest != piece => format!("{text}{word}{count}{rest}"),
            _ => text + word + &piece,
        })
    };
    let source = fs::read_to_string(path).unwrap().replace("copies 51 0", "copies 9 0");
    [("bot ", 2), ("simulate ", 200)].into_iter().fold(source, with_count)
}

fn steps(trace: &Trace<View>) -> impl Iterator<Item = &Line> {
    trace.lines.iter().filter(|line| line.action != Action::Heading)
}

fn cards_on_table(line: &Line) -> Vec<usize> {
    line.piles.iter().flat_map(|pile| &pile.cards).map(|&(card, _)| card).collect()
}

/// Each pile after its name, as in `hand: AS KH / -: 2C`.
fn table(trace: &Trace<View>, line: &Line) -> String {
    let card = |&(card, is_face_up): &(usize, bool)| match &trace.cards[card] {
        View::Card(card) => format!("{}{card}", if is_face_up { "^" } else { "" }),
        View::Number(text) | View::Name { text, .. } => text.clone(),
        other => panic!("{other:?} is no card"),
    };
    let piles = line.piles.iter().map(|pile| {
        let name = pile.name.as_deref().unwrap_or(if pile.is_set_aside { "aside" } else { "-" });
        format!("{name}: {}", Vec::from_iter(pile.cards.iter().map(card)).join(" ")).trim_end().to_owned()
    });
    Vec::from_iter(piles).join(" / ")
}

fn story(source: &str) -> Vec<String> {
    let trace = trace_of(source);
    steps(&trace).map(|line| format!("{} => {}", line.label, table(&trace, line))).collect()
}

fn meanings(source: &str) -> Vec<String> {
    steps(&trace_of(source)).map(|line| line.meaning.clone()).collect()
}

#[test]
fn no_step_of_a_script_in_the_gallery_makes_or_loses_a_card() {
    /// These operations really do give other cards than they get.
    const ENCHANTMENTS: [&str; 4] = ["double", "triple3", "capitalize", "decode"];
    let folders = ["scripts", "scripts/games"].map(|folder| Path::new(env!("CARGO_MANIFEST_DIR")).join(folder));
    let paths = folders.iter().flat_map(|folder| fs::read_dir(folder).unwrap()).map(|entry| entry.unwrap().path());
    let mut checked = 0;
    for path in paths.filter(|path| path.extension().is_some_and(|it| it == "trick")) {
        for trace in traces_of(&path.to_string_lossy(), &quick(&path), Vec::new()) {
            let mut before = BTreeSet::new();
            for line in steps(&trace) {
                let place = format!("{}, at `{}`", path.display(), line.label);
                let lying = cards_on_table(line);
                let after = BTreeSet::from_iter(lying.iter().copied());
                let playing_card = |&card: &usize| if let View::Card(it) = trace.cards[card] { Some(it) } else { None };
                let playing_cards = Vec::from_iter(lying.iter().filter_map(playing_card));
                assert_eq!(after.len(), lying.len(), "a card lies in two places in {place}");
                assert_eq!(HashSet::<_>::from_iter(&playing_cards).len(), playing_cards.len(), "a copy in {place}");
                if !ENCHANTMENTS.iter().any(|name| line.label.starts_with(name)) {
                    assert!(after.is_superset(&before), "a card is lost in {place}");
                    assert!(after == before || line.action == Action::Start, "a card is made in {place}");
                }
                before = after;
                checked += usize::from(!before.is_empty());
            }
        }
    }
    assert!(checked > 500, "only {checked} steps had cards");
}

#[test]
fn a_card_that_has_been_picked_out_turns_at_the_step_that_turns_it() {
    assert_eq!(story("[AS KH] | top | turn_over").pop().unwrap(), "turn_over => -: ^AS KH");
    let named = story("let d = [AS KH]\nlet c = bottom d\nlet shown = turn_over c\nshown");
    assert_eq!(named[2], "turn_over c => d: AS ^KH");
    assert_eq!(story("[AS KH] | cut 1 | contains (face_up AS)").pop().unwrap(), "contains (face_up AS) => -: KH AS");
}

#[test]
fn a_false_count_is_only_looked_at() {
    let trace = trace_of("let d = 1..4 | elmsley\nelmsley_shows d ++ jordan_shows d | reverse");
    assert_eq!(trace.cards.len(), 4);
    assert!(steps(&trace).skip(1).all(|line| table(&trace, line) == "d: 1 4 2 3"));
    assert_eq!(steps(&trace).nth(2).unwrap().value.as_deref(), Some("[1, 4, 3, 1]"));
}

#[test]
fn captions_give_the_real_numbers() {
    assert_eq!(meanings("1..6 | chunks 2")[1], "Splits a list into packets of 2.");
    assert_eq!(meanings("1..6 | repeat 1 (cut 4)")[1], "Moves the top 4 cards to the bottom.");
    let trace = trace_of("1..40 | repeat 9 free_cut | repeat 9 riffle");
    for [before, after] in Vec::from_iter(steps(&trace)).array_windows() {
        let [old, new] = [before, after].map(|line| cards_on_table(line));
        let size = after.meaning.split(' ').find_map(|word| word.parse().ok()).unwrap_or(0);
        let (top, rest) = old.split_at(size);
        let keeps_order = |packet: &[usize]| new.iter().filter(|card| packet.contains(card)).eq(packet);
        assert!(keeps_order(top) && keeps_order(rest), "{}", after.meaning);
        assert!(after.label == "riffle" || new == [rest, top].concat(), "{}", after.meaning);
    }
}

#[test]
fn a_decision_says_what_each_option_is_worth_there() {
    let reroll = "let r = choose [2]; if decide [Keep, Reroll] none == Keep then r else choose 1..6";
    assert_eq!(meanings(&format!("odds {{ {reroll} }}"))[1], "Worth on average: 3.5 for Reroll, 2 for Keep.");
    let least = reroll.replace("decide", "decide_least");
    assert_eq!(meanings(&format!("odds {{ {least} }}"))[1], "Worth on average: 2 for Keep, 3.5 for Reroll.");

    let duel =
        meanings("odds { let a = ask Ann 1..2 none; let b = ask Bob 1..2 none; [Ann: a - 3 * b, Bob: 3 * b - a] }");
    assert_eq!(
        duel[..2],
        ["Worth to Ann on average: -4 for 2, -5 for 1.", "Worth to Ann on average: -4 for 2, -1 for 1."]
    );
    let pennies = meanings("odds { if ask_secretly Ann [H, T] none == ask Bob [H, T] none then Bob else Ann }");
    assert_eq!(pennies[0], "The best play here is a mix: 50.00% for H, 50.00% for T.");

    // The engine keeps a count of turns out of its states, so it knows only how the options differ.
    let turns = "var n = 1; while choose 1..(decide_least [50, 100] none) > 1 do n += 1; n";
    assert_eq!(
        meanings(&format!("odds {{ {turns} }} | mean"))[..].iter().rfind(|it| it.starts_with("Worth")).unwrap(),
        "Worth on average, beside the best: 0 for 50, +0.5 for 100."
    );
}

#[test]
fn cards_that_only_make_numbers_to_choose_from_are_not_laid_out() {
    assert_eq!(story("let card () = choose (pack | map rank)\nodds { card () > 0 }").len(), 2);
    assert!(steps(&trace_of("odds { choose (pack | map rank) }")).all(|line| line.piles.is_empty()));
}

const TRICKS: &str = "let tricks () = {
  var stock = [AS 2H 3S 4S 5H]
  var hands = [Ann: take 2 from stock, Bob: take 2 from stock]
  for round in 1..2 do {
    var table = []
    for player in [Ann, Bob] do {
      var legal = hands[player]
      if any spades legal then legal = keep spades legal
      let card = ask player legal table
      hands[player] |= without [card]
      table ++= [card]
    }
    show \"{table | keep spades | max_by rank} wins.\"
  }
  Ann
}
seat [Ann: { options seen -> top options }, Bob: human] { tricks () }";

#[test]
fn each_play_is_one_step_and_a_list_of_options_moves_nothing() {
    let expected = [
        "stock => stock: AS 2H 3S 4S 5H",
        "var hands = [Ann: take 2 from stock, Bob: take 2 from stock] => stock: 5H / hands[Ann]: AS 2H / hands[Bob]: 3S 4S",
        "Ann played AS. => stock: 5H / hands[Ann]: 2H / hands[Bob]: 3S 4S / table: AS",
        "Bob played 3S. => stock: 5H / hands[Ann]: 2H / hands[Bob]: 4S / table: AS 3S",
        "3S wins. => stock: 5H / hands[Ann]: 2H / hands[Bob]: 4S / table: AS 3S",
        "var table = [] => stock: 5H / hands[Ann]: 2H / hands[Bob]: 4S / table: / -: AS 3S",
        "Ann played 2H. => stock: 5H / hands[Ann]: / hands[Bob]: 4S / table: 2H / aside: AS 3S",
        "Bob played 4S. => stock: 5H / hands[Ann]: / hands[Bob]: / table: 2H 4S / aside: AS 3S",
    ];
    assert_eq!(story(TRICKS)[..8], expected);
    let with_no_deal = TRICKS.replacen("take 2 from stock", "[AS 2H]", 1).replace("take 2 from stock", "[3S 4S]");
    assert_eq!(story(&with_no_deal)[1], "Ann played AS. => hands[Ann]: 2H / hands[Bob]: 3S 4S / table: AS");
    let (leaves, arrives) = ("hands[player] |= without [card]", "table ++= [card]");
    let the_other_way_round = TRICKS.replace(arrives, "").replace(leaves, &format!("{arrives}; {leaves}"));
    assert_eq!(story(&the_other_way_round)[..8], expected);
}

#[test]
fn a_play_that_is_taken_back_and_a_bots_trial_games_leave_no_trace() {
    let told = |answers| {
        let game = TRICKS
            .replace("{ options seen -> top options }", "bot 20")
            .replace("4S 5H", "4H 5H")
            .replace("if any spades", "if false and any spades");
        let trace = traces_of("game", &game.replace("keep spades | max_by", "max_by"), answers).pop().unwrap();
        Vec::from_iter(steps(&trace).filter(|line| line.label.contains(" played ")).map(|line| line.label.clone()))
    };
    let plays = told(vec![Reply::Pick(0), Reply::Undo, Reply::Hint, Reply::Pick(1)]);
    assert_eq!((plays.len(), &*plays[1], &*plays[3]), (4, "Bob played 4H.", "Bob played 3S."));
}

#[test]
fn a_whole_deal_of_hearts_is_shown_with_every_hand() {
    let trace = trace_of(&quick(&Path::new(env!("CARGO_MANIFEST_DIR")).join("scripts/games/hearts.trick")));
    let lines = Vec::from_iter(steps(&trace));
    let mut plays = 0;
    for [before, line] in lines.array_windows() {
        let Some((player, _)) = line.label.split_once(" played ") else { continue };
        let holder =
            |at: &Line| at.piles.iter().find(|it| it.cards.iter().any(|card| Some(card.0) == line.card))?.name.clone();
        assert_eq!([holder(before), holder(line)], [Some(format!("hands[{player}]")), Some("table".to_owned())]);
        plays += 1;
    }
    assert_eq!(plays, 52);
    assert!(lines.len() < 52 + 2 * 13 + 10, "{} steps", lines.len());
}

#[test]
fn a_statement_is_one_step_however_many_variables_it_sets() {
    let steps = story(
        "var s = [AS 2H 3C]\nvar a = top from s\nvar b = none\nfor _ in [1] do { b = top from s; [a, b] = [b, a] }",
    );
    assert_eq!(steps[2..], ["b = top from s => s: 3C / a: AS / b: 2H", "[a, b] = [b, a] => s: 3C / a: 2H / b: AS"]);
}

#[test]
fn a_score_is_not_taken_for_a_card_and_discards_are_one_pile() {
    let sums = story("var stock = [3, 1, 2, 3]\nvar total = 0\nfor _ in 1..3 do total += top from stock\ntotal");
    assert_eq!(sums[3], "total += top from stock => stock: 3 / -: 2 / aside: 1 3");
    let by_colour = "var piles = [AS 2H 3C] | group_by color\nvar row = []\nfor c in [red, black] do row ++= [top from piles[c]]\nrow";
    assert!(
        story(by_colour).pop().unwrap().ends_with("piles[black]: 3C / piles[red]: / row: 2H AS"),
        "{:#?}",
        story(by_colour)
    );
    let recursion =
        story("let reds d = if d == [] then 0 else count red [top d] + reds (drop 1 d)\nreds [AS 2H 3C 4D 5S 6H]");
    assert!(recursion.iter().all(|step| step.matches("aside").count() <= 1), "{recursion:#?}");
}
