//! Carries what a script shows from the session's thread to the caller's.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::mpsc::{self, Receiver, Sender};

use trick::unstable::{self, Output, Portable, Shape, Viewer};
use trick::{Error, Host, Prompt, Reply};

use crate::html;

/// A loop may print without end, and a notebook slows with each picture. Later results are text.
const MOST_PICTURES: usize = 100;
/// One byte past the library's limit is enough for it to refuse a file, even one that has no end.
const MOST_FILE_BYTES: u64 = (64 << 20) + 1;

pub enum Message {
    Text(String),
    Picture {
        text: String,
        html: String,
    },
    Note(String),
    Warning(Error),
    /// It is this player's turn, and the screen must be handed to them first.
    ChangeSeats(String),
    /// A turn to show, and the start of the line to type on.
    Ask {
        text: String,
        html: String,
        cursor: String,
    },
    Done(Result<Portable, Error>),
}

pub struct Relay {
    messages: Sender<Message>,
    /// The script waits for this after each message, so that an exception from the listener stops it there. It has the
    /// line that was typed, if one was asked for and the input has not ended.
    go_on: Receiver<Option<String>>,
    files: bool,
    pictures: usize,
    /// The margins of this statement's `simulate`s that no chart has shown.
    estimates: Vec<String>,
}

impl Relay {
    pub fn new(files: bool) -> (Relay, Receiver<Message>, Sender<Option<String>>) {
        let (messages, inbox) = mpsc::channel();
        let (reply, go_on) = mpsc::channel();
        (Relay { messages, go_on, files, pictures: 0, estimates: Vec::new() }, inbox, reply)
    }

    pub fn finish(mut self, outcome: Result<Portable, Error>) {
        let _ = self.send_estimates();
        let _ = self.messages.send(Message::Done(outcome));
    }

    fn send(&self, message: Message) -> io::Result<()> {
        self.exchange(message).map(drop)
    }

    fn exchange(&self, message: Message) -> io::Result<Option<String>> {
        let heard = self.messages.send(message).ok().and_then(|()| self.go_on.recv().ok());
        heard.ok_or_else(|| io::ErrorKind::BrokenPipe.into())
    }

    fn send_picture(&mut self, text: String, html: Option<String>) -> io::Result<()> {
        self.pictures += usize::from(html.is_some());
        match html {
            Some(html) if self.pictures <= MOST_PICTURES => self.send(Message::Picture { text, html }),
            _ => self.send(Message::Text(text)),
        }
    }

    fn send_estimates(&mut self) -> io::Result<()> {
        std::mem::take(&mut self.estimates).into_iter().try_for_each(|sentence| self.send(Message::Text(sentence)))
    }
}

impl Host for Relay {
    fn print(&mut self, text: &str) -> io::Result<()> {
        self.send(Message::Text(text.to_owned()))
    }

    fn note(&mut self, text: &str) -> io::Result<()> {
        self.send(Message::Note(text.to_owned()))
    }

    fn warning(&mut self, warning: &Error) -> io::Result<()> {
        self.send(Message::Warning(warning.clone()))
    }

    fn ask(&mut self, prompt: Prompt<'_>) -> io::Result<Reply> {
        let (passages, cursor) = unstable::passages(prompt);
        if prompt.changes_seats() {
            self.send(Message::ChangeSeats(cursor.trim_end_matches("> ").to_owned()))?;
        }
        let text = Vec::from_iter(passages.iter().map(|passage| passage.text.as_str())).join("\n");
        let line = self.exchange(Message::Ask { text, html: html::of_prompt(&passages), cursor })?;
        line.map(Reply::Typed).ok_or_else(|| io::ErrorKind::UnexpectedEof.into())
    }

    fn read_file(&mut self, path: &Path) -> io::Result<Vec<u8>> {
        if !self.files {
            return Err(io::Error::other("files are turned off"));
        }
        let mut bytes = Vec::new();
        File::open(unstable::path_on_disk(path))?.take(MOST_FILE_BYTES).read_to_end(&mut bytes).map(|_| bytes)
    }
}

impl Viewer for Relay {
    fn show(&mut self, output: Output, printed: Option<String>) -> io::Result<()> {
        if let Output::Chart(figures) | Output::Value(_, Shape::Chart(figures)) = &output
            && figures.is_estimate
        {
            self.estimates.pop();
        }
        match output {
            Output::Value(summary, shape) => {
                let decimal = summary.decimal.map(|decimal| format!("  {decimal}")).unwrap_or_default();
                self.send_picture(printed.unwrap_or(summary.text) + &decimal, html::of_shape(&shape))
            }
            Output::Chart(figures) => {
                let text = printed.unwrap_or_else(|| "(a chart that is too long to write out)".to_owned());
                self.send_picture(text, html::of_shape(&Shape::Chart(figures)))
            }
            Output::Proof(text) => self.send(Message::Text(text)),
            Output::GameOver { .. } => printed.map_or(Ok(()), |text| self.send(Message::Text(text))),
            Output::Note(text) => self.send(Message::Note(text)),
            Output::Estimate(sentence) => {
                self.estimates.retain(|earlier| *earlier != sentence);
                self.estimates.push(sentence);
                Ok(())
            }
            Output::Statement(_) => self.send_estimates(),
            // The rest belong to a trace.
            _ => Ok(()),
        }
    }

    fn warning(&mut self, warning: Error) -> io::Result<()> {
        Host::warning(self, &warning)
    }

    fn ask(&mut self, prompt: Prompt<'_>) -> io::Result<Reply> {
        Host::ask(self, prompt)
    }

    fn read_file(&mut self, path: &Path) -> io::Result<Vec<u8>> {
        Host::read_file(self, path)
    }
}
