//! For the engines' tests: programs written from a grammar, and the oracle's verdict on what an engine makes of them.
//!
//! A grammar in `tests/grammars/` has lines `name = a ¦ b`, which list what may fill the hole `‹name›`. Those with `+` in
//! place of `=` are used only while the holes are not yet nested too deeply.

use crate::chance::{Dice, Random};
use crate::{Error, Limits, Session};

pub struct Grammar(pub &'static str);

impl Grammar {
    fn options(&self, name: &str, sign: &str) -> Vec<&'static str> {
        let lines = self.0.lines().filter_map(|line| line.strip_prefix(name)?.strip_prefix(sign));
        lines.flat_map(|line| line.split('¦')).map(str::trim).collect()
    }

    pub fn fill(&self, name: &str, depth: usize, dice: &mut Random) -> String {
        let built = self.options(name, " +");
        let nests = !built.is_empty();
        let options = if !nests || depth == 0 || dice.below(4) == 0 { self.options(name, " =") } else { built };
        let pieces = options[dice.index(options.len())].split(['‹', '›']).enumerate();
        let filled = |(index, piece): (usize, &str)| match index % 2 {
            0 => piece.replace("\\n", "\n"),
            _ => self.fill(piece, depth.saturating_sub(nests.into()), dice),
        };
        pieces.map(filled).collect()
    }

    /// A session that has run the lines called `prelude`.
    pub fn session(&self, threads: usize, max_cases: u64) -> Session {
        let mut session = Session::with_limits(Limits { threads: Some(threads), max_cases, ..Limits::default() });
        session.set_seed(0);
        session.eval(&self.options("prelude", " =").join("\n")).unwrap();
        session
    }

    pub fn oracle(&self, max_cases: u64) -> Session {
        let mut oracle = self.session(1, max_cases);
        oracle.inner.options.shortcuts = false;
        oracle
    }
}

pub fn run(program: &str, session: &mut Session) -> Result<String, Error> {
    let mut output = String::new();
    session.run("generated", program, &mut output).map(|_| output)
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    Odds,
    Proof,
    Error,
    GaveUp,
    TooLargeForOracle,
}

/// Panics unless the two agree. Each engine itself asserts that a failure that it finds fails on replay.
pub fn compare(program: &str, oracle: &mut Session, engine: &mut Session) -> Verdict {
    oracle.inner.chance.oracle_errors = Some(Vec::new());
    let expected = run(program, oracle);
    if expected.as_ref().is_err_and(|error| error.code() == "trick::limit") {
        return Verdict::TooLargeForOracle;
    }
    let found = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| run(program, engine)));
    match (expected, found.unwrap_or_else(|_| panic!("for {program}"))) {
        (_, Err(error)) if error.code() == "trick::limit" => Verdict::GaveUp,
        (Ok(expected), Ok(found)) if expected.starts_with("proved") && found.starts_with("proved") => Verdict::Proof,
        (Ok(expected), Ok(found)) if expected == found => Verdict::Odds,
        // The two go through the cases in different orders, so they may meet different errors first.
        (Err(_), Err(found))
            if oracle.inner.chance.oracle_errors.iter().flatten().any(|raised| found.to_string().ends_with(raised)) =>
        {
            Verdict::Error
        }
        (expected, found) => panic!("the oracle gave {expected:?} but the engine gave {found:?} for {program}"),
    }
}
