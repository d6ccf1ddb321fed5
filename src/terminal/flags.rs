//! The flags, and the session that they ask for.

use std::time::Duration;

use clap::{Args, ColorChoice};

use super::supervisor;
use crate::chance::{Engine, random_seed};
use crate::limits::{Limits, SettingNames};
use crate::session::Session;

#[derive(Args, Clone)]
pub struct Flags {
    /// Makes the random choices repeatable
    #[arg(long, global = true, value_name = "N", value_parser = seed)]
    pub seed: Option<u64>,
    /// Shows each move and each choice on standard error, and replays a failed proof
    #[arg(long, global = true)]
    pub trace: bool,
    /// Prints one JSON value a line
    #[arg(long, global = true)]
    pub json: bool,
    /// When to use colour; auto follows NO_COLOR
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    pub color: ColorChoice,
    /// Threads for prove, odds and simulate [default: all cores]
    #[arg(long, global = true, value_name = "N", value_parser = count)]
    pub threads: Option<u64>,
    /// The most cases in one search [default: 200_000_000]
    #[arg(long, global = true, value_name = "N", value_parser = count)]
    pub max_cases: Option<u64>,
    /// The most memory to use, such as 500M or 4G [default: 2G]
    #[arg(long, global = true, value_name = "SIZE", value_parser = size)]
    pub max_memory: Option<u64>,
    /// Stops a script, or one entry of the REPL, after this long
    #[arg(long, global = true, value_name = "SECONDS", value_parser = seconds)]
    pub timeout: Option<Duration>,
    /// Makes warnings errors
    #[arg(long, global = true)]
    pub strict: bool,
    /// Refuses load and use
    #[arg(long, global = true)]
    pub no_files: bool,
}

impl Flags {
    /// A session with the process's memory counted against its limit, and the seed that it starts from.
    pub fn new_session(&self) -> (Session, u64) {
        let mut session = Session::new(self.limits());
        supervisor::adopt(&mut session.budget);
        session.budget.names = SettingNames {
            max_memory: "`--max-memory`",
            max_cases: "`--max-cases`",
            timeout: "`--timeout`",
            trace: "`--trace`",
        };
        session.chance.engine = match std::env::var("TRICK_ENGINE").as_deref() {
            Ok("plain") => Some(Engine::Plain),
            Ok("solver") => Some(Engine::Solver),
            Ok("game") => Some(Engine::Game),
            _ => None,
        };
        session.inspector.get_mut().is_strict = self.strict;
        session.chance.set_traced(self.trace);
        let seed = self.seed.unwrap_or_else(random_seed);
        session.set_seed(seed);
        (session, seed)
    }

    pub fn limits(&self) -> Limits {
        let defaults = Limits::default();
        Limits {
            max_memory: self.max_memory.unwrap_or(defaults.max_memory),
            max_cases: self.max_cases.unwrap_or(defaults.max_cases),
            timeout: self.timeout,
            threads: self.threads.map(|threads| threads.try_into().unwrap_or(usize::MAX)),
        }
    }
}

pub fn seed(written: &str) -> Result<u64, &'static str> {
    written.replace(['_', ','], "").parse().map_err(|_| "write a whole number of up to 19 digits")
}

fn count(written: &str) -> Result<u64, &'static str> {
    seed(written).ok().filter(|&count| count > 0).ok_or("write a whole number from 1 up")
}

/// A number of bytes. Units are powers of 1,024, however they are spelt.
fn size(written: &str) -> Result<u64, &'static str> {
    let (number, unit) = written.split_at(written.find(char::is_alphabetic).unwrap_or(written.len()));
    let shift = match unit.to_ascii_lowercase().as_str() {
        "" | "b" => Some(0),
        "k" | "kb" | "kib" => Some(10),
        "m" | "mb" | "mib" => Some(20),
        "g" | "gb" | "gib" => Some(30),
        "t" | "tb" | "tib" => Some(40),
        _ => None,
    };
    let bytes =
        number.trim().replace('_', "").parse::<f64>().ok().zip(shift).map(|(number, shift)| number * 2f64.powi(shift));
    bytes.filter(|&bytes| bytes >= 1.0).map(|bytes| bytes as u64).ok_or("write a size such as 500M or 4G")
}

fn seconds(written: &str) -> Result<Duration, &'static str> {
    let duration = written.replace('_', "").parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.filter(|duration| !duration.is_zero()).ok_or("write a number of seconds above zero, such as 10 or 0.5")
}
