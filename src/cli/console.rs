//! The command's frontend: results to standard output, all else to standard error, and files from the disk.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use super::arguments::Flags;
use super::style::{BOLD, colored_card, is_colored, paint};
use super::{Status, files, json, terminal, trace};
use crate::display;
use crate::error::{Code, Error, Result};
use crate::frontend::{Event, Frontend, cannot_write, without_detours};
use crate::limits::Budget;
use crate::report::Report;
use crate::session::Script;
use crate::source::Sources;
use crate::value::Value;
use crate::value::print::{plain_card, terminal_safe, write_bare};

pub struct Console {
    pub arguments: Vec<String>,
    pub json: bool,
    pub out: Stream,
    pub errors: Stream,
    /// Where relative paths start.
    folder: PathBuf,
    no_files: bool,
    /// What a test has printed, which goes nowhere else.
    captured: Option<String>,
    /// Set once standard output has failed.
    broken: Option<io::ErrorKind>,
}

#[derive(Clone, Copy, Default)]
pub struct Stream {
    pub is_terminal: bool,
    pub is_colored: bool,
}

impl Console {
    pub fn on_terminal(flags: &Flags) -> Console {
        let out =
            Stream { is_terminal: io::stdout().is_terminal(), is_colored: is_colored(flags.color, &io::stdout()) };
        let errors =
            Stream { is_terminal: io::stderr().is_terminal(), is_colored: is_colored(flags.color, &io::stderr()) };
        Console { json: flags.json, out, errors, captured: None, ..Console::for_test(PathBuf::new(), flags) }
    }

    /// A console that gathers the results and any error, for 80 columns and with no colour.
    pub fn for_test(folder: PathBuf, flags: &Flags) -> Console {
        let (out, errors, captured) = (Stream::default(), Stream::default(), Some(String::new()));
        Console {
            arguments: Vec::new(),
            json: false,
            out,
            errors,
            folder,
            no_files: flags.no_files,
            captured,
            broken: None,
        }
    }

    pub fn into_captured(self) -> String {
        self.captured.unwrap_or_default()
    }

    pub fn width(&self) -> usize {
        terminal::width(self.out.is_terminal.then(|| terminal_size::terminal_size_of(io::stdout())).flatten())
    }

    pub fn error_width(&self) -> usize {
        terminal::width(self.errors.is_terminal.then(|| terminal_size::terminal_size_of(io::stderr())).flatten())
    }

    /// Reads a script, whether or not it may read files itself.
    pub fn read_script<'a>(&mut self, path: &Path, name: &'a str) -> Result<Script<'a>> {
        let bytes = files::read(&self.folder, path).map_err(|error| match name.contains([' ', '|']) {
            true => error.help("to run code rather than a file, put `-e` before it"),
            false => error.suggest(name, ["run", "check", "test", "help", "completions"]),
        })?;
        let decoded = crate::load::decode(name, bytes)?;
        decoded.note.inspect(|note| self.note(note));
        Ok(Script { name, text: decoded.text, path: (path.as_os_str() != "-").then(|| path.to_owned()) })
    }

    /// Writes text, which must be safe for a terminal already, to standard output.
    pub fn write(&mut self, text: &str) -> Result<()> {
        match &mut self.captured {
            Some(captured) => captured.push_str(text),
            None => terminal::write_out(text).map_err(|cause| self.output_failed(&cause))?,
        }
        Ok(())
    }

    pub fn write_line(&mut self, text: &str) -> Result<()> {
        self.write(text).and_then(|()| self.write("\n"))
    }

    fn output_failed(&mut self, cause: &io::Error) -> Error {
        self.broken = Some(cause.kind());
        cannot_write(cause)
    }

    pub fn note(&mut self, note: &str) {
        if self.captured.is_none() {
            let note = format!("note: {}", terminal_safe(note));
            let width = if self.errors.is_terminal { self.error_width() } else { usize::MAX };
            let lines = display::wrap(&note, width, 6).join("\n");
            terminal::write_error(&(lines.replacen("note:", &paint("note:", BOLD, self.errors.is_colored), 1) + "\n"));
        }
    }

    /// Reports an error, and gives the status that it calls for.
    pub fn fail(&mut self, error: &Error, sources: &Sources) -> Status {
        // Whoever closed the pipe has read all that they wanted.
        if self.broken == Some(io::ErrorKind::BrokenPipe) && error.code == Code::Output {
            return Status::Success;
        }
        let report = Report::new(error, sources).render(self.error_width(), self.errors.is_colored);
        match &mut self.captured {
            Some(captured) => captured.push_str(&report),
            None => terminal::write_error(&report),
        }
        if error.code == Code::Interrupted { Status::Interrupted } else { Status::Failure }
    }

    /// Writes what is still buffered. If that fails, so does the command.
    pub fn finish(mut self, status: Status) -> Status {
        match terminal::flush() {
            Err(cause) if self.broken.is_none() => {
                let error = self.output_failed(&cause);
                status.max(self.fail(&error, &Sources::default()))
            }
            _ => status,
        }
    }

    /// Prints a whole value, piece by piece, so that a long one needs no copy as text.
    fn print(&mut self, value: &Value, budget: &Budget) -> Result<()> {
        value.check_printable(budget)?;
        if self.json {
            return self.write_line(&json::to_json(value, budget)?);
        }
        let value = match value {
            Value::Text(text) if self.out.is_terminal => &Value::from(&*terminal_safe(text)),
            other => other,
        };
        let style = if self.out.is_colored { colored_card } else { plain_card };
        let mut pieces = Pieces { console: self, budget, pending: String::new(), outcome: Ok(()) };
        let _ = write_bare(value, style, &mut pieces);
        let Pieces { pending, outcome, .. } = pieces;
        outcome.and_then(|()| self.write(&(pending + "\n")))
    }
}

/// Gathers small pieces of text, and writes them out in large ones.
struct Pieces<'a> {
    console: &'a mut Console,
    budget: &'a Budget,
    pending: String,
    outcome: Result<()>,
}

impl std::fmt::Write for Pieces<'_> {
    fn write_str(&mut self, piece: &str) -> std::fmt::Result {
        self.pending += piece;
        if self.pending.len() >= 1 << 16 {
            self.outcome = self.budget.poll().and_then(|()| self.console.write(&self.pending));
            self.pending.clear();
        }
        if self.outcome.is_ok() { Ok(()) } else { Err(std::fmt::Error) }
    }
}

impl Frontend for Console {
    fn show(&mut self, event: Event<'_>, budget: &Budget) -> Result<()> {
        match event {
            Event::Result(value, _) | Event::Print(value) => self.print(value, budget)?,
            Event::Chart(weights) if self.json => {
                let rows =
                    weights.rows.iter().map(|(outcome, weight)| Ok((outcome.clone(), Value::number(weight.clone())?)));
                self.print(&rows.collect::<Result<crate::value::Map>>()?.into(), budget)?;
            }
            Event::Chart(weights) => self.write_line(&display::chart(weights, self.width(), budget)?)?,
            Event::Proved { covered, dropped } if self.json => {
                self.write_line(&format!(r#"{{"proved":true,"cases":{covered},"dropped":{dropped}}}"#))?;
            }
            Event::Proved { covered, dropped } => self.write_line(&display::proved(covered, dropped))?,
            Event::Note(note) => self.note(note),
            Event::Trace(step) => {
                terminal::write_error(&trace::lines(&step, self.error_width(), self.errors.is_colored))
            }
        }
        // A reader at the end of a pipe sees each result before the next, which may be slow, is begun.
        let is_result = matches!(event, Event::Result(..) | Event::Proved { .. } | Event::Chart(_));
        if is_result && self.captured.is_none() {
            terminal::flush().map_err(|cause| self.output_failed(&cause))
        } else {
            Ok(())
        }
    }

    fn read(&mut self, path: &Path) -> Result<Vec<u8>> {
        if self.no_files {
            return Err(Code::File.error("files are turned off").help("`--no-files` refuses `load` and `use`"));
        } else if path.as_os_str() == "-" && self.captured.is_some() {
            return Err(Code::File
                .error("a test has no standard input")
                .help("put the data in a file beside the script"));
        }
        files::read(&self.folder, path)
    }

    fn identify(&self, path: &Path) -> PathBuf {
        self.folder.join(path).canonicalize().unwrap_or_else(|_| without_detours(path))
    }

    fn arguments(&self) -> &[String] {
        &self.arguments
    }
}
