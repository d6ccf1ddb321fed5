//! A run that stops for each turn of a person, as the playground's does.

use std::io;

use trick::unstable::{Output, ResumableRun, Thing, Turn, Viewer};
use trick::{Host, Prompt, Reply, Session};

/// The lines that a run shows, and how many traces.
#[derive(Default)]
struct Page {
    lines: String,
    traces: usize,
}

impl Viewer for Page {
    fn show(&mut self, output: Output, printed: Option<String>) -> io::Result<()> {
        self.traces += usize::from(matches!(output, Output::Trace(_)));
        self.lines.extend(printed.map(|text| text + "\n"));
        Ok(())
    }
}

/// A front end that can wait for its replies.
struct Terminal {
    lines: String,
    replies: std::vec::IntoIter<Reply>,
}

impl Host for Terminal {
    fn print(&mut self, text: &str) -> io::Result<()> {
        self.lines.print(text)
    }

    fn ask(&mut self, _: Prompt<'_>) -> io::Result<Reply> {
        Ok(self.replies.next().expect("a reply for each turn"))
    }
}

fn session(seed: u64) -> Session {
    let mut session = Session::new();
    session.set_seed(seed);
    session
}

fn first_turn(options: &str, seen: &str) -> Turn {
    let source = format!("seat [You: human] {{ decide ({options}) ({seen}) }}");
    let mut run = ResumableRun::new(session(0), "page", &source, &mut Page::default()).unwrap();
    run.resume(None, &mut Page::default()).unwrap().unwrap()
}

#[test]
fn it_shows_what_an_unbroken_run_does_and_no_trace_of_a_game_that_is_not_over() {
    // A rule asks its person twice for one play, and one statement has two games.
    let source = r#"
        let game () = {
          var stock = shuffle (keep spades pack)
          var scores = [You: 0, Ann: 0]
          for round in 1..2 do for player in [Ann, You] do {
            let hand = take 3 from stock
            scores[player] += rank (ask player hand hand) * choose 1..6
            print "{round}: {scores}"
          }
          scores
        }
        let twice options seen = human (without [human options seen] options) seen
        choose 1..100
        var total = 0
        for _ in 1..2 do total += (seat [You: human, Ann: bot 20] { game () }).You
        print total
        seat [You: twice, Ann: bot 20] { game () }
        choose 1..1000"#;
    let [first, second] = [0, 1].map(Reply::Pick);
    let mut replies = vec![first.clone(), Reply::Undo, Reply::Hint, second.clone(), Reply::Typed("?".into())];
    replies.extend([&first, &second, &first, &second, &second, &first, &second].map(Reply::clone));
    for seed in 0..5 {
        let mut terminal = Terminal { lines: String::new(), replies: replies.clone().into_iter() };
        session(seed).run("page", source, &mut terminal).unwrap();

        let mut page = Page::default();
        let mut run = ResumableRun::new(session(seed), "page", source, &mut page).unwrap();
        let mut turn = run.resume(None, &mut page).unwrap();
        let traces = page.traces;
        for (index, reply) in replies.iter().enumerate() {
            assert!(turn.is_some());
            assert!(index >= 8 || page.traces == traces);
            turn = run.resume(Some(reply.clone()), &mut page).unwrap();
        }
        assert!(turn.is_none() && page.traces > traces);
        assert_eq!(page.lines, terminal.lines);
    }
}

#[test]
fn the_hand_is_the_part_of_what_is_seen_that_the_options_come_from() {
    for (options, seen, label, places) in [
        ("[KH]", "[mine: [AS KH], table: [2C]]", Some("mine"), vec![Some(vec![1])]),
        ("[AS, Pass]", "[2C AS AS]", Some("You see"), vec![Some(vec![1]), None]),
        ("[[AS AS], []]", "[hand: [2C AS AS]]", Some("hand"), vec![Some(vec![1, 1]), Some(vec![])]),
        ("[[AS AS]]", "[hand: [2C AS]]", None, vec![None]),
        ("[Guard, King]", "[hand: [King, Guard]]", Some("hand"), vec![Some(vec![1]), Some(vec![0])]),
        ("[Heads, Tails]", "[past: [Heads, Tails]]", None, vec![None, None]),
        ("[Guard, King]", "[hand: [King]]", None, vec![None, None]),
    ] {
        let turn = first_turn(options, seen);
        assert_eq!(turn.hand.as_ref().map(|hand| hand.label.as_str()), label, "{options}");
        assert_eq!(Vec::from_iter(turn.options.into_iter().map(|option| option.from_hand)), places, "{options}");
    }
    let turn = first_turn("1..50000", "[dice: [1, 2, 3]]");
    assert!(turn.option_count == 50_000 && turn.options.len() < 5_000);
    assert!(matches!(&turn.seen[0].thing, Thing::Words(dice) if dice == "1, 2, 3"));
}
