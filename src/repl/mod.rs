//! The REPL.

use rustyline::DefaultEditor;
use rustyline::error::ReadlineError;

use crate::cli::arguments::Flags;
use crate::cli::console::Console;
use crate::cli::{Status, new_session, supervisor};
use crate::error::Code;
use crate::session::Script;

pub fn run(flags: &Flags, console: &mut Console) -> Status {
    let unusable = |cause: ReadlineError| Code::File.error(format!("cannot use the terminal: {cause}"));
    let mut editor = match DefaultEditor::new() {
        Ok(editor) => editor,
        Err(cause) => return console.refuse(&unusable(cause)),
    };
    let mut session = new_session(flags);
    session.options.interactive = true;
    for number in 1.. {
        let entry = match editor.readline("> ") {
            Ok(entry) => entry,
            Err(ReadlineError::Interrupted) => continue,
            Err(ReadlineError::Eof) => break,
            Err(cause) => return console.refuse(&unusable(cause)),
        };
        let _ = editor.add_history_entry(&entry);
        let _watch = supervisor::watch_entry();
        if let Err(error) = session.run(Script::new(&format!("entry {number}"), &entry), console) {
            console.fail(&error, &session.sources);
        }
    }
    Status::Success
}
