//! All that a running script can ask of the world outside: the command, the REPL, a test or an embedding program.

use std::path::{Component, Path, PathBuf};

use dashu_ratio::RBig;

use crate::chance::Coverage;
use crate::error::{Code, Error, Result};
use crate::limits::Budget;
use crate::source::{Place, Sources};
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
        #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the command prints JSON"))]
        table: &'a Map,
    },
    Proved(&'a Coverage),
    Note(&'a str),
    Warning(&'a Error, &'a Sources),
    Trace(Trace<'a>),
}

/// One number of a plot.
pub struct Point {
    pub label: Value,
    /// Which of its label's numbers it is, if there are several.
    pub series: Option<Value>,
    pub number: RBig,
}

/// The form that a map of outcomes came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Odds,
    Simulate,
}

/// One line of a trace.
#[derive(Clone, Copy)]
pub struct Trace<'a> {
    pub step: Step,
    /// Whether a pipeline starts here, as it may with a choice.
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the command sets pipelines apart"))]
    pub is_first: bool,
    /// The source of the stage or choice, on one line.
    pub label: &'a str,
    pub place: &'a Place,
    /// The width of the longest label in this pipeline.
    pub label_width: usize,
    /// How many pipelines this one is inside of.
    pub depth: usize,
    /// The deck that a stage was given.
    pub before: Option<&'a Value>,
    pub value: &'a Value,
}

/// What a line of a trace shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// The deck that a pipeline starts with.
    Start,
    /// A stage after a `|`.
    Stage,
    /// A choice.
    Choice,
}

/// A point in a run that prints nothing, but helps a front end to say what it is showing.
pub enum Landmark<'a> {
    /// One of the script's own statements is about to run.
    Statement(Place),
    /// A `simulate` has given these counts.
    Estimate(&'a Map),
    /// The trace that follows is of one sample performance of a form.
    Sample,
}

pub trait Frontend {
    fn show(&mut self, event: Event<'_>, budget: &Budget) -> Result<()>;

    fn reach(&mut self, _landmark: Landmark<'_>, _budget: &Budget) -> Result<()> {
        Ok(())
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

pub fn cannot_read(path: &Path, cause: &std::io::Error) -> Error {
    Code::File.error(format!("cannot read `{}`: {}", clipped(&path.to_string_lossy(), 200), reason(cause)))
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
