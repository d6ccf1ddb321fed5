//! The real binary on a pseudo-terminal. Every step waits for output, so a slow machine only makes it slower.

use std::path::Path;
use std::process::Command;

use rexpect::process::{Signal, WaitStatus};
use rexpect::session::{PtySession, spawn_command};

/// The editor turns bracketed paste on when it starts to read keys, and off when it has an entry.
pub const READING: &str = "\u{1b}[?2004h";
pub const ENTERED: &str = "\u{1b}[?2004l";
pub const CTRL_C: &str = "\u{3}";
pub const CTRL_D: &str = "\u{4}";
pub const CTRL_R: &str = "\u{12}";
pub const UP: &str = "\u{1b}[A";

/// Only a test that has failed waits this long.
const PATIENCE_MS: u64 = 120_000;

/// The command, run in `folder` and with its history there. `words` are read by a shell, so they may redirect.
pub fn trick(folder: &Path, columns: usize, words: &str) -> Command {
    let mut command = Command::new("sh");
    let script = format!("stty cols {columns} rows 50 && exec \"$0\" {words}");
    command.args(["-c", &script, env!("CARGO_BIN_EXE_trick")]).current_dir(folder);
    command.env("TRICK_HISTORY", folder.join("history")).env("HOME", folder).env_remove("XDG_STATE_HOME");
    command.env("TERM", "xterm").env("NO_COLOR", "1").env_remove("CLICOLOR_FORCE").env_remove("CLICOLOR");
    command
}

pub struct Terminal(PtySession);

impl Terminal {
    pub fn spawn(command: Command) -> Terminal {
        Terminal(spawn_command(command, Some(PATIENCE_MS)).unwrap())
    }

    /// A REPL that is at its first prompt.
    pub fn repl(folder: &Path, flags: &str) -> Terminal {
        let mut terminal = Terminal::spawn(trick(folder, 200, flags));
        terminal.until(READING);
        terminal
    }

    pub fn press(&mut self, keys: &str) {
        assert_eq!(self.0.send(keys).unwrap(), keys.len());
        self.0.flush().unwrap();
    }

    /// Waits for some ASCII text, and gives all that came before it.
    pub fn until(&mut self, awaited: &str) -> String {
        // rexpect makes a character of each byte.
        let bytes = Vec::from_iter(self.0.exp_string(awaited).unwrap().chars().map(|byte| byte as u8));
        String::from_utf8_lossy(&bytes).replace("\r\n", "\n")
    }

    /// Presses the keys and Enter, and gives what is shown between the entry and the next prompt.
    pub fn enter(&mut self, keys: &str) -> String {
        self.press(&format!("{keys}\r"));
        self.until(ENTERED);
        self.until(READING).trim().to_owned()
    }

    /// Enters something, and checks that the answer has some text in it.
    #[track_caller]
    pub fn answers(&mut self, keys: &str, expected: &str) {
        let answer = self.enter(keys);
        assert!(answer.contains(expected), "{keys:?} gave no {expected:?} in:\n{answer}");
    }

    /// Waits for the process to end by itself, and gives its status.
    pub fn status(mut self) -> i32 {
        self.0.exp_eof().unwrap();
        match self.0.process().wait().unwrap() {
            WaitStatus::Exited(_, status) => status,
            other => panic!("the process did not exit: {other:?}"),
        }
    }

    pub fn kill(mut self) {
        self.0.process_mut().kill(Signal::SIGKILL).unwrap();
    }
}

/// Text as a terminal sends it when it is pasted.
pub fn pasted(text: &str) -> String {
    format!("\u{1b}[200~{}\u{1b}[201~", text.replace('\n', "\r"))
}
