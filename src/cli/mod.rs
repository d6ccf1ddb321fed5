//! The `trick` command. This module is public only so that the binary can reach it: it is no part of the API.

mod allocator;
pub(crate) mod arguments;
pub(crate) mod console;
pub(crate) mod files;
mod golden;
mod json;
pub(crate) mod style;
pub(crate) mod supervisor;
pub(crate) mod terminal;
mod trace;

use std::ffi::OsString;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

pub use allocator::CountingAllocator;
use clap::{CommandFactory, Parser};

use self::arguments::{Command, CommandLine, Flags};
use self::console::Console;
use crate::error::{Code, Error, Result};
use crate::help::Layout;
use crate::session::{Script, Session};
use crate::source::Sources;

/// How the command ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Status {
    Success = 0,
    /// An error in a script, its data, an `expect`, a `prove` or a test.
    Failure = 1,
    /// A wrong command line, or a script that cannot be read.
    Misuse = 2,
    Interrupted = 130,
}

/// Runs the command.
pub fn main() -> ExitCode {
    let CommandLine { code, flags, command } = CommandLine::parse();
    let mut console = Console::on_terminal(&flags);
    let status = match (code.split_first(), command) {
        (Some((code, arguments)), _) => {
            let script = texts(std::slice::from_ref(code)).map(|code| Script::new("<code>", &code[0]));
            run(script, arguments, &flags, &mut console)
        }
        (None, Some(Command::Run { script } | Command::Script(script))) => {
            let path = Path::new(&script[0]);
            let name = path.to_string_lossy();
            run(console.read_script(path, &name), &script[1..], &flags, &mut console)
        }
        (None, Some(Command::Check { scripts })) => check(&scripts, &flags, &mut console),
        (None, Some(Command::Test { update, paths })) => golden::test(&paths, update, &flags, &mut console),
        (None, Some(Command::Help { words })) => {
            let layout = Layout { width: console.width(), is_colored: console.out.is_colored };
            console.conclude(help(&words.join(" "), layout))
        }
        (None, Some(Command::Completions { shell })) => console.conclude(Ok(arguments::completions(shell))),
        (None, None) if std::io::stdin().is_terminal() => crate::repl::run(&flags, &mut console),
        (None, None) => run(console.read_script(Path::new("-"), "<stdin>"), &[], &flags, &mut console),
    };
    ExitCode::from(console.finish(status) as u8)
}

/// A session as the flags ask for it, with the process's memory counted against its limit.
pub(crate) fn new_session(flags: &Flags) -> Session {
    let mut session = Session::new(flags.limits());
    supervisor::adopt(&mut session.budget);
    session.chance.set_traced(flags.trace);
    if let Some(seed) = flags.seed {
        session.set_seed(seed);
    }
    session
}

fn run(script: Result<Script<'_>>, arguments: &[OsString], flags: &Flags, console: &mut Console) -> Status {
    let (script, arguments) = match script.and_then(|script| Ok((script, texts(arguments)?))) {
        Ok(both) => both,
        Err(error) => return console.refuse(&error),
    };
    if let Some(flag) = arguments.iter().find(|argument| is_flag(argument)).filter(|_| !script.text.contains("args")) {
        console.note(&format!("`{flag}` comes after the script, so it is one of the script's `args`; flags go before"));
    }
    console.arguments = arguments;
    let mut session = new_session(flags);
    let _watch = supervisor::watch_script(flags.timeout);
    let status = match session.run(script, console) {
        Ok(_) => Status::Success,
        Err(error) => console.fail(&error, &session.sources),
    };
    // The process is about to end, and freeing a large session piece by piece would only delay that.
    std::mem::forget(session);
    status
}

fn check(paths: &[PathBuf], flags: &Flags, console: &mut Console) -> Status {
    let _watch = supervisor::watch_script(None);
    let mut worst = Status::Success;
    for path in paths {
        let (mut session, name) = (new_session(flags), path.to_string_lossy());
        let status = match console.read_script(path, &name).map(|script| session.check(script, console)) {
            Ok(Ok(())) => Status::Success,
            Ok(Err(error)) => console.fail(&error, &session.sources),
            Err(error) => console.refuse(&error),
        };
        worst = worst.max(status);
        if worst == Status::Interrupted {
            break;
        }
    }
    worst
}

/// The help for a subcommand, or else for the language.
fn help(topic: &str, layout: Layout) -> Result<String> {
    let mut command = CommandLine::command();
    command.build();
    match command.find_subcommand_mut(topic) {
        Some(subcommand) => Ok(layout.lines(&subcommand.render_help().to_string(), 0)),
        None => crate::help::page(topic, "trick help", layout),
    }
}

fn texts(arguments: &[OsString]) -> Result<Vec<String>> {
    let text = |argument: &OsString| {
        argument.to_str().map(str::to_owned).ok_or_else(|| {
            let shown = crate::error::clipped(&argument.to_string_lossy(), 60).into_owned();
            Code::File.error(format!("the argument `{shown}` is not UTF-8 text"))
        })
    };
    arguments.iter().map(text).collect()
}

fn is_flag(argument: &str) -> bool {
    let name = argument.strip_prefix("--").and_then(|flag| flag.split('=').next());
    name.is_some() && CommandLine::command().get_arguments().any(|flag| flag.get_long() == name)
}

impl Console {
    /// Prints all that a command has to say, or why it could not.
    fn conclude(&mut self, text: Result<String>) -> Status {
        match text.and_then(|text| self.write(&text)) {
            Ok(()) => Status::Success,
            Err(error) => self.fail(&error, &Sources::default()),
        }
    }

    /// Reports that the command cannot start on what it was given.
    pub(crate) fn refuse(&mut self, error: &Error) -> Status {
        self.fail(error, &Sources::default());
        Status::Misuse
    }
}
