//! The command line.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::PossibleValuesParser;
use clap::{Args, ColorChoice, CommandFactory, Parser, Subcommand};

use crate::limits::Limits;

/// A pipeline language for decks of cards: perform a trick, prove it, and get exact odds.
#[derive(Parser)]
#[command(name = "trick", version, disable_help_subcommand = true)]
#[command(override_usage = "trick [OPTIONS]                 the REPL, or a script from standard input\n       \
                            trick [OPTIONS] FILE [ARG]...   runs a script\n       \
                            trick [OPTIONS] -e CODE [ARG]...\n       \
                            trick [OPTIONS] COMMAND")]
pub struct CommandLine {
    /// Runs CODE, with what follows it as its arguments
    #[arg(short = 'e', value_name = "CODE", num_args = 1.., allow_hyphen_values = true)]
    pub code: Vec<OsString>,

    #[command(flatten)]
    pub flags: Flags,

    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Runs a script
    Run {
        /// The script, and then its arguments
        #[arg(value_name = "FILE", required = true, trailing_var_arg = true, value_hint = clap::ValueHint::FilePath)]
        script: Vec<OsString>,
    },
    /// Reads scripts and checks their names, without running them
    Check {
        /// The scripts
        #[arg(value_name = "FILE", required = true)]
        scripts: Vec<PathBuf>,
    },
    /// Runs each NAME.trick and compares what it prints with NAME.out
    Test {
        /// Rewrites the .out files instead of comparing them
        #[arg(long)]
        update: bool,
        /// Scripts, or folders to search for them
        #[arg(value_name = "PATH", default_value = ".")]
        paths: Vec<PathBuf>,
    },
    /// Lists the operations, explains one, or searches them for a word
    Help {
        /// An operation, a keyword, a group, or words to search for
        #[arg(value_name = "NAME")]
        words: Vec<String>,
    },
    /// Prints a script that teaches a shell to complete this command
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    #[command(external_subcommand)]
    Script(Vec<OsString>),
}

#[derive(Args, Clone)]
pub struct Flags {
    /// Makes the random choices repeatable
    #[arg(long, global = true, value_name = "N")]
    pub seed: Option<u64>,
    /// Shows each stage and each choice on standard error, and replays a failed proof
    #[arg(long, global = true)]
    pub trace: bool,
    /// Prints one JSON value a line
    #[arg(long, global = true)]
    pub json: bool,
    /// When to use colour; auto follows NO_COLOR
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    pub color: ColorChoice,
    /// Threads for prove, odds and simulate [default: all cores]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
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
    /// Refuses load and use
    #[arg(long, global = true)]
    pub no_files: bool,
}

/// The script that makes a shell complete the command line.
pub fn completions(shell: clap_complete::Shell) -> String {
    // `help` takes any word, so only the shell is told of a list.
    let topics = PossibleValuesParser::new(crate::help::names());
    let mut command =
        CommandLine::command().mut_subcommand("help", |help| help.mut_arg("words", |words| words.value_parser(topics)));
    // The generator panics if a write fails, so it is given memory rather than a pipe that may close.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "trick", &mut script);
    String::from_utf8_lossy(&script).into_owned()
}

impl Flags {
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

fn count(written: &str) -> Result<u64, &'static str> {
    written.replace(['_', ','], "").parse().ok().filter(|&count| count > 0).ok_or("write a whole number from 1 up")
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
    let duration = written.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.filter(|duration| !duration.is_zero()).ok_or("write a number of seconds above zero, such as 10 or 0.5")
}
