//! Reads a script from its file, and runs it as the flags ask.

use std::path::Path;

use crate::error::{Code, Result};
use crate::frontend::{Event, Frontend};
use crate::limits::{Budget, Limits};
use crate::session::{Script, Session};
use crate::terminal::files;
use crate::timer::Timer;

/// Reads a script, whether or not it may read files itself. Its path starts from `folder`.
pub fn read<'a>(folder: &Path, path: &Path, name: &'a str, frontend: &mut dyn Frontend) -> Result<Script<'a>> {
    let bytes = files::read(folder, path).map_err(|error| match name.contains([' ', '|']) {
        _ if error.code != Code::File => error,
        true => error.help("to run code rather than a file, put `-e` before it"),
        false => error.suggest(name, ["run", "check", "test", "help", "lsp", "completions"]),
    })?;
    let decoded = crate::load::decode(name, bytes)?;
    decoded.note.iter().try_for_each(|note| frontend.show(Event::Note(note), &Budget::new(Limits::default())))?;
    Ok(Script { name, text: decoded.text, path: (path.as_os_str() != "-").then(|| path.to_owned()) })
}

/// Runs a script in a new session, which started from `seed`.
pub fn run(session: &mut Session, seed: u64, script: Script<'_>, frontend: &mut dyn Frontend) -> Result<()> {
    let _timer = Timer::start(&session.budget);
    session.run(script, frontend).map(drop).map_err(|error| match session.chance.choices_made() {
        0 => error,
        _ => error.note(format!("This run made random choices; `--seed {seed}` makes the same ones.")),
    })
}
