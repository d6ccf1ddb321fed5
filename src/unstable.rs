//! What a second front end needs: results and traces as data, checking, stopping, progress, help and completion.
//!
//! **This module is outside the promise that programs keep working.** Any release may change it.

mod resumable;

use std::io;
use std::path::Path;
use std::sync::Arc;

pub use self::resumable::ResumableRun;
pub use crate::core::cards::{Card, Suit};
use crate::embed::{Error, Prompt, Session, Value, files_are_off};
pub use crate::exchange::{card, eval, give, ratio};
use crate::frontend::{self, Event, Frontend, Landmark, Reply, cannot_ask, cannot_read, cannot_write};
pub use crate::frontend::{Action, Line, Occasion, Pile, Trace, path_on_disk};
pub use crate::limits::stack::set_stack_host;
use crate::limits::{Budget, Stop};
pub use crate::limits::{Progress, SettingNames};
pub use crate::present::chart::{Bar, Chart};
pub use crate::present::figure::{Figure, Figures, Totals};
pub use crate::present::grid::{Grid, Swatch};
pub use crate::present::help::{Block, has_help};
pub use crate::present::highlight::{Class, highlight};
pub use crate::present::names::{definitions_for, own_names};
pub use crate::present::output::Output;
use crate::present::output::Presenter;
pub use crate::present::prompt::Passage;
use crate::present::prompt::{Pen, cursor};
use crate::present::report::Report;
pub use crate::present::report::Underlined;
pub use crate::present::shape::{Shape, View};
pub use crate::present::summary::Summary;
pub use crate::present::table::{Cell, Csv, Gauge, PlayedOption, Table};
pub use crate::present::turn::{Hand, NewsItem, SeenPart, Thing, Turn, TurnOption};
pub use crate::present::typing::{complete, hint, hinted_name};
use crate::session::{Script, in_order};
pub use crate::source::Place;
pub use crate::value::Portable;
use crate::{error, load, present};

/// As [`Host`](crate::Host), but it gets data rather than text.
pub trait Viewer {
    /// Takes one thing that the script shows. An error stops the script.
    ///
    /// `printed` is what the command would write for it on standard output, unless that is nothing, or is very long.
    fn show(&mut self, output: Output, printed: Option<String>) -> io::Result<()>;

    /// Takes a warning. By default it is ignored.
    fn warning(&mut self, _warning: Error) -> io::Result<()> {
        Ok(())
    }

    /// As [`Host::ask`](crate::Host::ask). By default there is nobody to ask.
    fn ask(&mut self, _prompt: Prompt<'_>) -> io::Result<Reply> {
        Err(io::ErrorKind::Unsupported.into())
    }

    /// Reads a file for `load` or `use`. By default every file is refused.
    fn read_file(&mut self, _path: &Path) -> io::Result<Vec<u8>> {
        Err(files_are_off())
    }
}

/// A viewer, and the presenter of the run that it is viewing.
struct Viewing<'a> {
    viewer: &'a mut dyn Viewer,
    presenter: &'a mut Presenter,
}

impl Frontend for Viewing<'_> {
    fn show(&mut self, event: Event<'_>, budget: &Budget) -> error::Result<()> {
        let shown = match event {
            Event::Warning(warning, sources) => self.viewer.warning(Error::warning(warning, sources)),
            _ => {
                let output = self.presenter.show(event, budget)?;
                output.map_or(Ok(()), |output| self.viewer.show(output, printed(event, budget)))
            }
        };
        shown.map_err(|cause| cannot_write(&cause))
    }

    fn reach(&mut self, landmark: Landmark<'_>, budget: &Budget) -> error::Result<()> {
        let output = self.presenter.reach(landmark, budget)?;
        output.map_or(Ok(()), |output| self.viewer.show(output, None)).map_err(|cause| cannot_write(&cause))
    }

    fn ask(&mut self, prompt: &frontend::Prompt, budget: &Budget) -> error::Result<Reply> {
        budget.clock.paused(|| self.viewer.ask(Prompt(prompt))).map_err(|cause| cannot_ask(prompt, &cause))
    }

    fn read(&mut self, path: &Path) -> error::Result<Vec<u8>> {
        self.viewer.read_file(path).map_err(|cause| cannot_read(path, &cause))
    }
}

fn printed(event: Event<'_>, budget: &Budget) -> Option<String> {
    const MOST_BYTES: usize = 1 << 16;
    let mut budget = budget.clone();
    budget.limits.max_memory = MOST_BYTES as u64;
    let text = present::text::printed(event, present::columns::WIDTH, &budget).ok()??;
    (text.len() <= MOST_BYTES).then_some(text)
}

/// As [`Session::run`]. If `traced`, the viewer also gets what happens to the cards: in each statement, in a
/// case that fails, and in one sample performance of each form at the top level in which none does.
pub fn run(
    session: &mut Session,
    name: &str,
    source: &str,
    traced: bool,
    viewer: &mut dyn Viewer,
) -> Result<(), Error> {
    session.inner.chance.set_traced(traced);
    let mut viewing = Viewing { viewer, presenter: &mut Presenter::default() };
    let result = session.attempt(|session| session.run(Script::in_file(name, source), &mut viewing));
    session.inner.chance.set_traced(false);
    result.map(drop)
}

/// Finds all the mistakes that can be seen without running a script, from its top down. The viewer supplies its files.
pub fn check(session: &mut Session, name: &str, source: &str, viewer: &mut dyn Viewer) -> Vec<Error> {
    let mut viewing = Viewing { viewer, presenter: &mut Presenter::default() };
    let checked = session.attempt(|session| Ok(session.check(Script::in_file(name, source), &mut viewing).mistakes));
    let report =
        |mistakes| in_order(mistakes).iter().map(|mistake| Error::new(mistake, &session.inner.sources)).collect();
    checked.map_or_else(|error| vec![error], report)
}

/// A prompt in parts, for a front end that draws cards: its paragraphs, and the start of the line to type on.
pub fn passages(prompt: Prompt<'_>) -> (Vec<Passage>, String) {
    (Pen::PLAIN.passages(prompt.0), cursor(prompt.0))
}

/// An error in parts, for a front end that draws its own reports.
#[derive(Clone, Debug)]
pub struct Problem {
    /// Such as `trick::unknown_name`.
    pub code: &'static str,
    /// What is wrong.
    pub message: String,
    /// What to do about it.
    pub help: Option<String>,
    /// The guilty part comes first.
    pub underlined: Vec<Underlined>,
    /// Further lines, such as the choices of a failing case.
    pub notes: Vec<String>,
}

impl From<&Error> for Problem {
    fn from(error: &Error) -> Problem {
        let Report { code, message, help, underlined, notes, .. } = (*error.0).clone();
        Problem { code: code.name(), message, help, underlined, notes }
    }
}

/// Says what the front end's users call its settings, so that an error can tell them which to change.
pub fn name_settings(session: &mut Session, names: SettingNames) {
    session.inner.budget.names = names;
}

/// A file's text, read as `use` and `load` would read it, and a note if its encoding was a guess.
pub fn decode(name: &str, bytes: Vec<u8>) -> Result<(String, Option<String>), Error> {
    let decoded = load::decode(name, bytes).map_err(|error| Error::new(&error, &Default::default()))?;
    Ok((decoded.text, decoded.note))
}

/// A function that any thread may call, to stop what the session is running.
pub fn stopper(session: &Session) -> impl Fn() + Send + Sync + use<> {
    let flag = session.inner.budget.stop.clone();
    move || flag.raise(Stop::Interrupt)
}

/// Has a function called from time to time during each long search.
pub fn on_progress(session: &mut Session, report: impl Fn(Progress) + Send + Sync + 'static) {
    session.inner.budget.on_progress = Arc::new(report);
}

/// The names that the session's scripts have defined, for [`complete`], [`highlight`] and [`hint`].
pub fn names(session: &Session) -> Vec<String> {
    session.inner.names().into_iter().map(|(name, _)| name.to_owned()).collect()
}

/// The page for a name or a group, the results of a search for any other words, or with no words, the contents.
/// `command` is what the reader types to get another page.
pub fn help(topic: &str, command: &str) -> Result<Vec<Block>, Error> {
    present::help::page(topic, command).map_err(|error| Error::new(&error, &Default::default()))
}

/// A value as JSON, in the form that the command prints.
pub fn to_json(session: &mut Session, value: &Value) -> Result<String, Error> {
    session.attempt(|session| present::json::to_json(&value.0, &session.budget))
}
