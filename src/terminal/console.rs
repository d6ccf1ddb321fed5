//! The command's frontend: results to standard output, all else to standard error, and files from the disk.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use super::files::Disk;
use super::flags::Flags;
use super::person::{Keyboard, change_of_seats};
use super::style::{BOLD, colored_card, enable_escapes, is_colored, paint};
use super::{Status, streams, trace};
use crate::chance::Coverage;
use crate::error::{Code, Error, Result};
use crate::frontend::{Event, Frontend, Occasion, Origin, Prompt, Reply, cannot_write};
use crate::limits::Budget;
use crate::present::columns::wrap;
use crate::present::prompt::Pen;
use crate::present::report::Report;
use crate::present::{json, players, text};
use crate::source::Sources;
use crate::value::Value;
use crate::value::print::{CardStyle, line_safe, plain_card, terminal_safe, write_bare};

pub struct Console {
    pub arguments: Vec<String>,
    pub json: bool,
    pub out: Stream,
    pub errors: Stream,
    disk: Disk,
    keyboard: Keyboard,
    /// Set once standard output has failed.
    broken: Option<io::ErrorKind>,
}

#[derive(Clone, Copy)]
pub struct Stream {
    pub is_terminal: bool,
    pub is_colored: bool,
}

impl Stream {
    fn style(self) -> CardStyle {
        if self.is_colored { colored_card } else { plain_card }
    }
}

impl Console {
    pub fn new(flags: &Flags) -> Console {
        let [out_takes_escapes, errors_take_escapes] = enable_escapes();
        let out = Stream {
            is_terminal: io::stdout().is_terminal(),
            is_colored: is_colored(flags.color, &io::stdout(), out_takes_escapes),
        };
        let errors = Stream {
            is_terminal: io::stderr().is_terminal(),
            is_colored: is_colored(flags.color, &io::stderr(), errors_take_escapes),
        };
        let disk = Disk { folder: PathBuf::new(), is_off: flags.no_files };
        Console { arguments: Vec::new(), json: flags.json, out, errors, disk, keyboard: Keyboard::new(), broken: None }
    }

    pub fn width(&self) -> usize {
        streams::width(self.out.is_terminal.then(|| terminal_size::terminal_size_of(io::stdout())).flatten())
    }

    pub fn error_width(&self) -> usize {
        streams::width(self.errors.is_terminal.then(|| terminal_size::terminal_size_of(io::stderr())).flatten())
    }

    /// Writes text, which must be safe for a terminal already, to standard output.
    pub fn write(&mut self, text: &str) -> Result<()> {
        streams::write_out(text).map_err(|cause| self.output_failed(&cause))
    }

    pub fn write_line(&mut self, text: &str) -> Result<()> {
        self.write(text).and_then(|()| self.write("\n"))
    }

    /// Whether a game's prompts go to standard output. They do not if it is JSON, or if someone at the terminal would not
    /// see them there.
    fn plays_on_output(&self) -> bool {
        !self.json && (self.out.is_terminal || !self.keyboard.is_terminal)
    }

    fn pen(&self) -> Pen {
        let (stream, width) =
            if self.plays_on_output() { (self.out, self.width()) } else { (self.errors, self.error_width()) };
        Pen { width, style: stream.style() }
    }

    /// Writes to the person who is playing a game, at once.
    fn tell_player(&mut self, text: &str) -> Result<()> {
        if !self.plays_on_output() {
            streams::write_error(text);
            return Ok(());
        }
        self.write(text)?;
        streams::flush().map_err(|cause| self.output_failed(&cause))
    }

    fn ask_player(&mut self, question: &str, prompt: &Prompt, budget: &Budget) -> Result<String> {
        self.tell_player(question)?;
        let line = self.keyboard.read_line(prompt, budget);
        // A terminal shows what is typed. Answers from a pipe are written out, so that the transcript reads the same.
        if !self.keyboard.is_terminal || line.is_err() {
            self.tell_player(&(line_safe(line.as_deref().unwrap_or_default()) + "\n"))?;
        }
        line
    }

    fn output_failed(&mut self, cause: &io::Error) -> Error {
        self.broken = Some(cause.kind());
        cannot_write(cause)
    }

    pub fn note(&mut self, note: &str) {
        let note = format!("note: {}", terminal_safe(note));
        let width = if self.errors.is_terminal { self.error_width() } else { usize::MAX };
        let lines = wrap(&note, width, 6).join("\n");
        streams::write_error(&(lines.replacen("note:", &paint("note:", BOLD, self.errors.is_colored), 1) + "\n"));
    }

    pub fn reader_has_gone(&self) -> bool {
        self.broken == Some(io::ErrorKind::BrokenPipe)
    }

    /// As [`Console::report`], but a closed pipe is a quiet success.
    pub fn fail(&mut self, error: &Error, sources: &Sources) -> Status {
        // Whoever closed the pipe has read all that they wanted.
        if self.reader_has_gone() && error.code == Code::Output { Status::Success } else { self.report(error, sources) }
    }

    /// Reports an error, and gives the status that it calls for.
    pub fn report(&mut self, error: &Error, sources: &Sources) -> Status {
        if error.code == Code::Stopped {
            // They asked for it, so there is nothing to explain.
            self.note(&error.message);
            return Status::Failure;
        }
        let report = Report::new(error, sources).render(self.error_width(), self.errors.is_colored);
        streams::write_error(&report);
        if error.code == Code::Interrupted { Status::Interrupted } else { Status::Failure }
    }

    /// Reports that the command cannot start on what it was given.
    pub fn refuse(&mut self, error: &Error) -> Status {
        self.fail(error, &Sources::default()).max(Status::Misuse)
    }

    /// Writes what is still buffered. If that fails, so does the command.
    pub fn finish(mut self, status: Status) -> Status {
        match streams::flush() {
            Err(cause) if self.broken.is_none() => {
                let error = self.output_failed(&cause);
                status.max(self.fail(&error, &Sources::default()))
            }
            _ => status,
        }
    }

    /// The results of a game for several players as a table. Those of `strategy` and `worth` get one only at a terminal, since
    /// a program that reads the output needs their values.
    pub fn table(&self, value: &Value, origin: Option<Origin>) -> Option<String> {
        let for_a_person =
            || players::for_each_player(value, origin.filter(|_| self.out.is_terminal)?, self.out.style());
        players::playtest(value).or_else(for_a_person).filter(|_| !self.json)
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
        let style = self.out.style();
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
            Event::Result(value, origin) if let Some(table) = self.table(value, origin) => self.write_line(&table)?,
            Event::Result(value, _) | Event::Print(value) => self.print(value, budget)?,
            Event::Chart(weights) if self.json => {
                let rows =
                    weights.rows.iter().map(|(outcome, weight)| Ok((outcome.clone(), Value::number(weight.clone())?)));
                self.print(&rows.collect::<Result<crate::value::Map>>()?.into(), budget)?;
            }
            Event::Plot { table, .. } if self.json => self.print(&table.clone().into(), budget)?,
            Event::Proved(Coverage { covered, dropped, .. }) if self.json => {
                self.write_line(&format!(r#"{{"proved":true,"cases":{covered},"dropped":{dropped}}}"#))?;
            }
            Event::Chart(_) | Event::Plot { .. } | Event::Proved(_) => {
                self.write_line(&text::printed(event, self.width(), budget)?.unwrap_or_default())?;
            }
            Event::GameOver { news: [], .. } => {}
            Event::GameOver { news, .. } => self.tell_player(&format!("\n{}\n", self.pen().news(news)))?,
            Event::Note(note) => self.note(note),
            Event::Warning(warning, sources) => {
                let report = Report::warning(warning, sources).render(self.error_width(), self.errors.is_colored);
                streams::write_error(&(report + "\n"));
            }
            Event::Trace(performance) => {
                if performance.occasion == Occasion::Sample {
                    self.note("no case fails; here is one performance, picked at random");
                }
                streams::write_error(&trace::lay_out(performance, self.error_width(), self.errors.is_colored));
            }
        }
        // A reader at the end of a pipe sees each result before the next, which may be slow, is begun.
        let is_result = matches!(event, Event::Result(..) | Event::Proved(_) | Event::Chart(_) | Event::Plot { .. });
        if is_result { streams::flush().map_err(|cause| self.output_failed(&cause)) } else { Ok(()) }
    }

    fn ask(&mut self, prompt: &Prompt, budget: &Budget) -> Result<Reply> {
        self.keyboard.check(prompt)?;
        if prompt.changes_seats && self.keyboard.is_terminal {
            let [before, after] = change_of_seats(prompt);
            self.ask_player(&before, prompt, budget)?;
            self.tell_player(&after)?;
        }
        self.ask_player(&self.pen().prompt(prompt), prompt, budget).map(Reply::Typed)
    }

    fn read(&mut self, path: &Path) -> Result<Vec<u8>> {
        self.disk.read(path)
    }

    fn identify(&self, path: &Path) -> PathBuf {
        self.disk.identify(path)
    }

    fn arguments(&self) -> &[String] {
        &self.arguments
    }
}
