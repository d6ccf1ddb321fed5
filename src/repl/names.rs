//! The user's own names, kept up to date at a cost that does not grow with the session.

use crate::ops;
use crate::session::Session;

/// The commands that need no colon.
pub const BARE_COMMANDS: [&str; 3] = ["help", "quit", "exit"];

#[derive(Default)]
pub struct UserNames {
    /// Only Tab looks through these.
    pub all: Vec<String>,
    /// The few that hide an operation or a command, which every key press asks about.
    pub hiding: Vec<String>,
}

impl UserNames {
    /// Adds the names that the session has gained.
    pub fn catch_up(&mut self, session: &Session) {
        for name in session.names_after(self.all.len()) {
            self.all.push(name.to_owned());
            if ops::named(name).is_some() || BARE_COMMANDS.contains(&name) {
                self.hiding.push(name.to_owned());
            }
        }
    }
}
