//! Runs or checks a script, and passes on as much of its output as a page can hold.

use std::cell::Cell;
use std::io;
use std::path::Path;

use serde::Deserialize;
use serde_json::{Value as Json, json};
use trick::unstable::{self, Output, Problem, Progress, ResumableRun, SettingNames, Trace, View, Viewer};
use trick::{Error, Limits, Reply, Session};

use crate::files::{self, File};
use crate::offsets::Offsets;
use crate::{json, page, turn};

const MOST_RESULTS: usize = 1000;
/// For all results, and as much again for all traces.
const MOST_BYTES: usize = 16 << 20;

#[derive(Deserialize)]
pub struct Script {
    name: String,
    source: String,
    files: Vec<File>,
}

/// A run that has stopped for a person's turn.
struct Waiting {
    run: ResumableRun,
    script: Script,
    sent: Sent,
}

thread_local! {
    static WAITING: Cell<Option<Waiting>> = const { Cell::new(None) };
}

/// Sends each output as it comes, and then any errors, or else the turn that it has stopped for.
pub fn run(script: Script, seed: u64) -> Json {
    WAITING.take();
    let mut session = session();
    session.set_seed(seed);
    unstable::on_progress(&mut session, |Progress { done, total }| {
        page::send(&json!({ "kind": "progress", "done": done, "total": total }));
    });
    let mut relay = Relay::new(&script, Sent::default());
    match ResumableRun::new(session, &script.name, &script.source, &mut relay) {
        Ok(run) => run_on(Waiting { run, sent: relay.sent, script }, None),
        Err(error) => {
            // A run stops at the first mistake in the text, and a check finds the others too.
            let mistakes =
                unstable::check(&mut self::session(), &script.name, &script.source, &mut Unheard(&script.files));
            relay.send_errors(if mistakes.is_empty() { std::slice::from_ref(&error) } else { &mistakes });
        }
    }
    Json::Null
}

/// Goes on with the run that is waiting.
pub fn resume(reply: Reply) -> Json {
    run_on(WAITING.take().expect("the page answers only a turn that it was sent"), Some(reply));
    Json::Null
}

fn run_on(Waiting { mut run, script, sent }: Waiting, reply: Option<Reply>) {
    let mut relay = Relay::new(&script, sent);
    match run.resume(reply, &mut relay) {
        Ok(Some(turn)) => {
            page::send(&json!({ "kind": "turn", "turn": turn::turn(&turn) }));
            WAITING.set(Some(Waiting { run, sent: relay.sent, script }));
        }
        Ok(None) => {}
        Err(error) => relay.send_errors(&[error]),
    }
}

/// As [`run`], for the mistakes that can be seen without running.
pub fn check(script: &Script) -> Json {
    let mut relay = Relay::new(script, Sent::default());
    let mistakes = unstable::check(&mut session(), &script.name, &script.source, &mut relay);
    relay.send_errors(&mistakes);
    Json::Null
}

fn session() -> Session {
    // The solver's reach follows the limits, so with any others the page would answer less than the command.
    let mut limits = Limits::default();
    limits.threads = Some(1);
    let mut session = Session::with_limits(limits);
    let names = SettingNames {
        max_memory: "an option of the `trick` command",
        max_cases: "an option of the `trick` command",
        timeout: "an option of the `trick` command",
        trace: "Watch",
    };
    unstable::name_settings(&mut session, names);
    session
}

/// Supplies files, and tells the page nothing.
struct Unheard<'a>(&'a [File]);

impl Viewer for Unheard<'_> {
    fn show(&mut self, _: Output, _: Option<String>) -> io::Result<()> {
        Ok(())
    }

    fn read_file(&mut self, path: &Path) -> io::Result<Vec<u8>> {
        files::read(self.0, &files::name_in(path))
    }
}

/// Passes a script's output to the page, and counts it.
struct Relay<'a> {
    files: &'a [File],
    offsets: Offsets<'a>,
    lacked_a_file: bool,
    sent: Sent,
}

/// How much of a run the page has been sent.
#[derive(Clone, Copy, Default)]
struct Sent {
    results: usize,
    result_bytes: usize,
    is_full: bool,
    trace_bytes: usize,
}

impl Viewer for Relay<'_> {
    fn show(&mut self, output: Output, printed: Option<String>) -> io::Result<()> {
        match output {
            Output::Value(summary, shape) => self.send_result(|| json::value(&summary, &shape), printed),
            Output::Chart(figures) => self.send_result(|| json::chart(&figures), printed),
            Output::Proof(text) => self.send_result(|| json!({ "kind": "proof", "text": text }), printed),
            Output::Note(text) => self.send_result(|| json!({ "kind": "note", "text": text }), printed),
            Output::Estimate(text) => self.send_result(|| json!({ "kind": "estimate", "text": text }), printed),
            Output::Trace(trace) => self.send_trace(&trace),
            Output::GameOver { news, history } => {
                page::send(&json!({ "kind": "gameOver", "news": turn::news(&news), "history": turn::news(&history) }));
            }
            Output::Statement(place) => {
                page::send(&json!({ "kind": "statement", "range": self.offsets.range(&place) }));
            }
        }
        Ok(())
    }

    fn warning(&mut self, warning: Error) -> io::Result<()> {
        let result = json::problem("warning", &Problem::from(&warning), &self.offsets);
        self.send_result(|| result, None);
        Ok(())
    }

    fn read_file(&mut self, path: &Path) -> io::Result<Vec<u8>> {
        let name = files::name_in(path);
        page::send(&json!({ "kind": "read", "name": name }));
        files::read(self.files, &name).inspect_err(|_| self.lacked_a_file = true)
    }
}

impl<'a> Relay<'a> {
    fn new(script: &'a Script, sent: Sent) -> Relay<'a> {
        Relay { files: &script.files, offsets: Offsets::new(&script.name, &script.source), lacked_a_file: false, sent }
    }

    fn send_result(&mut self, result: impl FnOnce() -> Json, printed: Option<String>) {
        if self.sent.results < MOST_RESULTS && self.sent.result_bytes < MOST_BYTES {
            self.sent.results += 1;
            self.sent.result_bytes += page::send(&json!({ "kind": "result", "result": result(), "printed": printed }));
        } else if !self.sent.is_full {
            self.sent.is_full = true;
            let text = "The page is full, so later results are left out. An error would still be shown.";
            page::send(&json!({ "kind": "result", "result": { "kind": "note", "text": text }, "printed": null }));
        }
    }

    fn send_trace(&mut self, trace: &Trace<View>) {
        if self.sent.trace_bytes < MOST_BYTES {
            self.sent.trace_bytes +=
                page::send(&json!({ "kind": "trace", "trace": json::trace(trace, &self.offsets) }));
        }
    }

    /// Each is sent however full the page is.
    fn send_errors(&self, errors: &[Error]) {
        for error in errors {
            let mut problem = Problem::from(error);
            // The library's help speaks of folders, which a page has none of.
            if self.lacked_a_file && problem.code == "trick::file" {
                problem.help = Some("drop the file on this page, or add it under Files".to_owned());
            }
            let result = json::problem("error", &problem, &self.offsets);
            page::send(&json!({ "kind": "result", "result": result, "printed": error.report().trim_end() }));
        }
    }
}
