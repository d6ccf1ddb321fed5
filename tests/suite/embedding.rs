//! The library, as a program that embeds it would use it.

use std::io;
use std::path::Path;

use trick::{Host, Limits, Session};

#[test]
fn names_last_from_run_to_run_and_a_failed_run_leaves_none() {
    let mut session = Session::new();
    session.eval("let n = 1; let add = { it + n }").unwrap();
    session.eval("let n = 2; let m = 3; 1 / 0").unwrap_err();
    assert_eq!(session.eval("[n, add 1]").unwrap().to_string(), "[1, 2]");
    assert_eq!(session.eval("m").unwrap_err().code(), "trick::unknown_name");
    assert_eq!(session.eval("let n = 10; [n, add 1]").unwrap().to_string(), "[10, 2]");
}

#[test]
fn values_can_be_taken_apart() {
    let value = Session::new().eval("[hand: [1, Mage, true, none], share: 1/4]").unwrap();
    let entries: Vec<_> = value.entries().unwrap().collect();
    let hand: Vec<_> = entries[0].1.items().unwrap().collect();
    assert_eq!((entries[0].0.as_str(), entries[1].1.to_f64(), entries[1].1.as_i64()), (Some("hand"), Some(0.25), None));
    assert_eq!((hand[0].as_i64(), hand[1].as_str(), hand[2].as_bool()), (Some(1), Some("Mage"), Some(true)));
    assert!(hand[3].is_none() && value.items().is_none());
}

#[test]
fn an_error_knows_its_place_and_outlives_its_session() {
    let mut session = Session::new();
    session.run("first.trick", "let f c = rank c", &mut String::new()).unwrap();
    let error = session.run("second.trick", "\"é\"; f 1", &mut String::new()).unwrap_err();
    drop(session);
    assert_eq!(error.to_string(), "first.trick:1:16: `rank` needs a card, but got the number 1");
    let error: Box<dyn std::error::Error + Send + Sync> = Box::new(error);
    assert!(format!("{error:?}").contains("second.trick:1:6"), "{error:?}");
}

#[test]
fn files_are_off_unless_the_host_supplies_them() {
    struct Shelf;
    impl Host for Shelf {
        fn print(&mut self, _: &str) -> io::Result<()> {
            Err(io::Error::other("no room"))
        }

        fn read_file(&mut self, path: &Path) -> io::Result<Vec<u8>> {
            Ok(if path == Path::new("lib/b.trick") { "let d = load \"d\"" } else { "AS KH" }.into())
        }
    }
    let mut session = Session::new();
    assert_eq!(session.eval("load \"Cargo.toml\"").unwrap_err().code(), "trick::file");
    assert_eq!(session.run("a", "use \"Cargo.toml\"", &mut String::new()).unwrap_err().code(), "trick::file");
    session.run("lib/a.trick", "use \"b.trick\"", &mut Shelf).unwrap();
    assert_eq!(session.eval("d").unwrap().to_string(), "[AS, KH]");
    assert_eq!(session.run("a", "d", &mut Shelf).unwrap_err().code(), "trick::output");
}

#[test]
fn a_session_has_limits_and_goes_on_after_one() {
    let mut limits = Limits::default();
    (limits.max_memory, limits.max_cases) = (1 << 20, 100);
    let mut session = Session::with_limits(limits.clone());
    for program in ["1..1000 | map { copies 1000 it }", "1..(10 ** 9) | reject 0", "odds { choose 1..101 }"] {
        assert_eq!(session.eval(program).unwrap_err().code(), "trick::limit", "{program}");
    }
    assert_eq!(session.eval("odds { choose 1..100 } | len").unwrap().as_i64(), Some(100));

    limits.timeout = Some(std::time::Duration::from_millis(50));
    let error = Session::with_limits(limits).eval("0 | until { it < 0 } { it }").unwrap_err();
    assert!(error.to_string().contains("time limit"), "{error}");
}

#[test]
fn deep_calls_need_little_of_the_callers_stack() {
    let deep =
        || Session::new().eval("let down n = if n == 0 then 0 else 1 + down (n - 1); down 9000").unwrap().as_i64();
    assert_eq!(std::thread::Builder::new().stack_size(256 << 10).spawn(deep).unwrap().join().unwrap(), Some(9000));
}

#[test]
fn a_failed_run_does_not_use_up_a_seeds_choices() {
    let [untroubled, troubled] = ["1", "shuffle pack; 1 / 0"].map(|first| {
        let mut session = Session::new();
        session.set_seed(4);
        let _ = session.eval(first);
        session.eval("shuffle pack").unwrap().to_string()
    });
    assert_eq!(untroubled, troubled);
}
