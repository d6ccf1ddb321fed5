//! All that a running script can ask of the world outside: the command, the REPL, a test or an embedding program.

use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};

use dashu_ratio::RBig;

use crate::chance::{Announcement, Coverage, Form};
use crate::error::{Code, Error, Result};
use crate::limits::Budget;
use crate::source::{Place, Sources};
use crate::syntax::spelling;
use crate::value::{Map, Value, Weights};
use crate::wording::clipped;

#[derive(Clone, Copy)]
pub enum Event<'a> {
    /// The value of an expression at the top level, and the form that it came straight from, if any.
    Result(&'a Value, Option<Origin>),
    Print(&'a Value),
    Chart(&'a Weights),
    Plot {
        points: &'a [Point],
        /// The same numbers, for a program to read.
        table: &'a Map,
    },
    Proved(&'a Coverage),
    Note(&'a str),
    Warning(&'a Error, &'a Sources),
    Trace(&'a Trace<Value>),
    /// The end of a game that people have played.
    GameOver {
        /// What came after their last turns.
        news: &'a [Announcement],
        /// All that has reached any of them.
        history: &'a [Announcement],
    },
}

/// A person's turn to play. It holds only what their player knows.
pub struct Prompt {
    pub player: Value,
    /// What was played and shown before the news. It ends with their own last play.
    pub past: Vec<Announcement>,
    /// What has been played and shown since their last play.
    pub news: Vec<Announcement>,
    pub seen: Value,
    /// No two are the same.
    pub options: Vec<Value>,
    /// Whether they have made a play in this game.
    pub can_undo: bool,
    /// Whether another person may be at the screen, who must not see this.
    pub changes_seats: bool,
    pub feedback: Option<Feedback>,
}

/// What came of a reply that was not a play.
pub enum Feedback {
    /// This play was taken back, so the prompt is that of the earlier turn.
    Undone(Value),
    Hint(Value),
    /// A sentence that says what was wrong with it.
    Refused(String),
}

/// What a person does when they are asked to play.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reply {
    /// A line just as they typed it: an option's name or number, or `undo`, `hint` or `stop`.
    Typed(String),
    /// Plays the option with this index, from 0.
    Pick(usize),
    /// Takes back their last play, and all that has happened since.
    Undo,
    /// Asks what a bot would play.
    Hint,
    /// Ends the script, with the error `trick::stopped`.
    Stop,
}

/// One number of a plot.
pub struct Point {
    pub label: Value,
    /// Which of its label's numbers it is, if there are several.
    pub series: Option<Value>,
    pub number: RBig,
}

/// The form that a result came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Odds,
    Simulate,
    Strategy,
    Worth,
}

impl Origin {
    pub fn of(form: Form) -> Option<Origin> {
        match form {
            Form::Odds => Some(Origin::Odds),
            Form::Simulate => Some(Origin::Simulate),
            Form::Strategy => Some(Origin::Strategy),
            Form::Worth => Some(Origin::Worth),
            _ => None,
        }
    }

    /// Whether the result is a map from outcomes to their chances or counts.
    pub fn has_weights(self) -> bool {
        matches!(self, Origin::Odds | Origin::Simulate)
    }
}

/// What happened to the cards in one performance.
#[derive(Clone, Debug)]
pub struct Trace<Card> {
    /// What was performed.
    pub occasion: Occasion,
    /// Every card that comes on the table, face down. The lines name a card by its index here, so equal cards differ.
    pub cards: Vec<Card>,
    /// In the order that they happened.
    pub lines: Vec<Line>,
    /// How many of the lines are of earlier statements, which made the values that this one uses.
    pub lead_up: usize,
}

/// What a trace is of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Occasion {
    /// A statement at the top level.
    Statement,
    /// One performance, picked at random, of a form in which no case fails.
    Sample,
    /// The case of a form that fails.
    Failure,
}

/// One thing that was done, and the table after it.
#[derive(Clone, Debug)]
pub struct Line {
    /// What kind of thing it was.
    pub action: Action,
    /// Its source, on one line.
    pub label: String,
    /// Whether it goes on with the cards of the line before, as after a `|`.
    pub is_piped: bool,
    /// What it does, in words, with code in backticks. It may be empty.
    pub meaning: String,
    /// Where it is written.
    pub place: Place,
    /// How many headings it is under.
    pub depth: usize,
    /// If it is a whole round of a loop, which one, from 1.
    pub round: Option<usize>,
    /// All that lies on the table, from left to right.
    pub piles: Vec<Pile>,
    /// What it gave, unless that is piles.
    pub value: Option<String>,
    /// The card on the table that this value is, if it is one.
    pub card: Option<usize>,
    /// The script's names for single cards, each with its card.
    pub names: Vec<(String, usize)>,
}

/// What a line of a trace shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// Cards are laid out for the next line: new ones, or old ones in an order that they had before.
    Start,
    /// Cards are moved, turned, changed or picked out.
    Move,
    /// A choice, of cards or of anything else.
    Choice,
    /// A player makes a play, or something is shown. The label is a sentence that says what.
    Announcement,
    /// Something is read from the cards, which stay as they are.
    Look,
    /// A call or a round that is made of the deeper lines after it. It has no table of its own.
    Heading,
    /// What a call or the whole performance gave, if the line before does not show that.
    Outcome,
    /// The rest of a call that was too long to show, and what it gave.
    Gap,
}

/// Some cards that lie together.
#[derive(Clone, Debug, Default)]
pub struct Pile {
    /// From the top: each card, and whether it is face up.
    pub cards: Vec<(usize, bool)>,
    /// If it was made with others, its number among them. It keeps that while it lies there.
    pub number: Option<usize>,
    /// The script's name for it.
    pub name: Option<String>,
    /// Whether a game's variable of that name holds it. It then keeps its place, even when it is empty.
    pub is_variable: bool,
    /// Whether this line gave it, or looked at it.
    pub is_in_use: bool,
    /// Whether it was left over from a move, and is not used again.
    pub is_set_aside: bool,
}

/// A point in a run that prints nothing, but helps a front end to say what it is showing.
pub enum Landmark<'a> {
    /// One of the script's own statements is about to run.
    Statement(Place),
    /// A `simulate` has given these counts.
    Estimate(&'a Map),
    /// `strategy`, `compare_plays` or `worth` has given this table.
    Answer {
        form: Form,
        table: &'a Map,
        /// The source of what the player is shown, in parts if it is written as a list. It is empty unless there is one
        /// player, and the source is the same at each of their decisions.
        seen: Vec<String>,
    },
}

pub trait Frontend {
    fn show(&mut self, event: Event<'_>, budget: &Budget) -> Result<()>;

    fn reach(&mut self, _landmark: Landmark<'_>, _budget: &Budget) -> Result<()> {
        Ok(())
    }

    /// Shows a prompt to a person, and waits for their reply.
    fn ask(&mut self, prompt: &Prompt, _budget: &Budget) -> Result<Reply> {
        Err(cannot_ask(prompt, &std::io::ErrorKind::Unsupported.into()))
    }

    /// A file's bytes. The path `-` is standard input.
    fn read(&mut self, path: &Path) -> Result<Vec<u8>>;

    /// A path that is the same for every way of naming one file, so that `use` runs each file once.
    fn identify(&self, path: &Path) -> PathBuf {
        without_detours(path)
    }

    fn arguments(&self) -> &[String] {
        &[]
    }
}

/// The path without its `.` and `name/..` parts.
pub fn without_detours(path: &Path) -> PathBuf {
    let mut direct = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if direct.file_name().is_some() => drop(direct.pop()),
            _ => direct.push(part),
        }
    }
    direct
}

/// The path as the disk has it. A text in a script has its accents composed and its spaces made plain, whereas a Mac
/// may name a file with `e` and a separate accent, or with a no-break space.
pub fn path_on_disk(path: &Path) -> PathBuf {
    let mut found = PathBuf::new();
    for part in path.iter() {
        let is_alike = |name: &OsString| name.to_str().is_some_and(|name| *part == *spelling(name));
        let alike =
            || Path::new(".").join(&found).read_dir().ok()?.flatten().map(|entry| entry.file_name()).find(is_alike);
        let name = if found.join(part).exists() { None } else { alike() };
        found.push(name.as_deref().unwrap_or(part));
    }
    found
}

pub fn cannot_read(path: &Path, cause: &std::io::Error) -> Error {
    Code::File.error(format!("cannot read `{}`: {}", clipped(&path.to_string_lossy(), 200), reason(cause)))
}

pub fn cannot_ask(prompt: &Prompt, cause: &std::io::Error) -> Error {
    let player = prompt.player.as_name();
    match cause.kind() {
        std::io::ErrorKind::Unsupported => Code::File
            .error(format!("the seat for {player} is `human`, but there is no way to ask a person here"))
            .help(
                "play with the `trick` command or from Python; or let a bot play, with `bot 100` in place of `human`",
            ),
        std::io::ErrorKind::UnexpectedEof => Code::File
            .error(format!("the input ended before the game did, with {player} to play"))
            .help("each turn of a `human` needs one line; to leave a game early, answer `stop`"),
        _ => Code::File.error(format!("cannot read the answer for {player}: {}", reason(cause))),
    }
}

pub fn cannot_write(cause: &std::io::Error) -> Error {
    Code::Output.error(format!("cannot write the output: {}", reason(cause)))
}

/// An I/O error in words that are the same on every system, where there are such.
pub fn reason(cause: &std::io::Error) -> String {
    use std::io::ErrorKind;
    match cause.kind() {
        ErrorKind::NotFound => "there is no such file".to_owned(),
        ErrorKind::IsADirectory => "it is a folder".to_owned(),
        ErrorKind::StorageFull => "the disk is full".to_owned(),
        _ => cause.to_string(),
    }
}
