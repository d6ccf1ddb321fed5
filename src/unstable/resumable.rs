//! A run for a front end that cannot wait for a person, as a web page cannot.
//!
//! A running statement cannot be set aside half done, since its calls are on Rust's own stack. So when a person is to play, the
//! statement is abandoned. Once they reply, it is run again from its start, with the same dice and all the replies so far. It
//! then comes to the same turn, and goes on. That is quick, since earlier statements are not run again, and the bots'
//! [`Thoughts`] are kept. Nothing is shown a second time, so the script seems only to have paused.

use std::path::Path;

use super::{Turn, Viewer, Viewing};
use crate::embed::{Error, Session};
use crate::error::{self, Code};
use crate::frontend::{Event, Frontend, Landmark, Prompt, Reply};
use crate::limits::{Budget, stack};
use crate::present::output::Presenter;
use crate::seats::Thoughts;
use crate::session::{self, Reading, Script};

/// A traced run of a script, which stops at each turn of a person until it is given their reply.
pub struct ResumableRun {
    session: Session,
    bookmark: Bookmark,
}

/// How far a script has come.
struct Bookmark {
    script: Reading,
    presenter: Presenter,
    /// How many statements have run to their end.
    statements_done: usize,
    /// Those that have been given in the statement after them.
    replies: Vec<Reply>,
}

impl ResumableRun {
    /// Reads a script, and runs none of it. The session needs a seed.
    pub fn new(mut session: Session, name: &str, source: &str, viewer: &mut dyn Viewer) -> Result<ResumableRun, Error> {
        session.inner.chance.set_traced(true);
        let mut presenter = Presenter::default();
        let mut viewing = Viewing { viewer, presenter: &mut presenter };
        let script = Script::in_file(name, source);
        let script = session.attempt(|session| stack::on_new_segment(|| session.prepare(script, &mut viewing)))?;
        Ok(ResumableRun { session, bookmark: Bookmark { script, presenter, statements_done: 0, replies: Vec::new() } })
    }

    /// Runs on to the next turn of a person, and gives it; or to the end of the script. The reply is to the last turn.
    pub fn resume(&mut self, reply: Option<Reply>, viewer: &mut dyn Viewer) -> Result<Option<Turn>, Error> {
        self.bookmark.replies.extend(reply);
        self.session.attempt(|session| stack::on_new_segment(|| self.bookmark.run_on(session, viewer)))
    }
}

impl Bookmark {
    fn run_on(&mut self, session: &mut session::Session, viewer: &mut dyn Viewer) -> error::Result<Option<Turn>> {
        while self.statements_done < self.script.statements.len() {
            let dice = session.chance.dice().clone();
            session.thoughts.get_or_insert_with(Thoughts::default).rewind();
            let viewing = Viewing { viewer, presenter: &mut self.presenter };
            let mut replay = Replay { viewing, replies: &self.replies, turn: None };
            let result = session.run_statement(&self.script, self.statements_done, &mut replay);
            if let Some(turn) = replay.turn {
                *session.chance.dice() = dice;
                return Ok(Some(turn));
            }
            result?;
            (self.replies, session.thoughts) = (Vec::new(), None);
            self.statements_done += 1;
        }
        Ok(None)
    }
}

/// The front end for one try at a statement.
struct Replay<'a> {
    viewing: Viewing<'a>,
    /// Those that the statement has not yet asked for.
    replies: &'a [Reply],
    /// The turn that had no reply, once the statement has come to it.
    turn: Option<Turn>,
}

impl Replay<'_> {
    /// What comes before the last reply has been shown already. What comes after the turn is the trace of a game that is
    /// not over, which would give away every hand.
    fn is_showing(&self) -> bool {
        self.replies.is_empty() && self.turn.is_none()
    }
}

impl Frontend for Replay<'_> {
    fn show(&mut self, event: Event<'_>, budget: &Budget) -> error::Result<()> {
        if self.is_showing() { self.viewing.show(event, budget) } else { Ok(()) }
    }

    fn reach(&mut self, landmark: Landmark<'_>, budget: &Budget) -> error::Result<()> {
        if self.is_showing() { self.viewing.reach(landmark, budget) } else { Ok(()) }
    }

    fn ask(&mut self, prompt: &Prompt, _budget: &Budget) -> error::Result<Reply> {
        self.replies.split_off_first().cloned().ok_or_else(|| {
            self.turn = Some(Turn::of(prompt));
            Code::Stopped.error("the game is waiting for a play")
        })
    }

    fn read(&mut self, path: &Path) -> error::Result<Vec<u8>> {
        self.viewing.read(path)
    }
}
