//! The command line.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::builder::PossibleValuesParser;
use clap::{CommandFactory, Parser, Subcommand};

use crate::terminal::flags::Flags;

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
    /// Reads scripts and reports their mistakes, without running them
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
    /// Serves an editor, by the Language Server Protocol on standard input and output
    Lsp {
        /// Serves even where a script is called `lsp`
        #[arg(long)]
        stdio: bool,
    },
    /// Prints a script that teaches a shell to complete this command
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    #[command(external_subcommand)]
    Script(Vec<OsString>),
}

impl CommandLine {
    /// Reads the words of a command line, of which the first is the command's own name.
    pub fn read(words: &[OsString]) -> Result<CommandLine, clap::Error> {
        let words = &with_run_before_a_script_called_lsp(words);
        let (own, arguments) = words.split_at(start_of_arguments(words).unwrap_or(words.len()));
        let mut line = CommandLine::try_parse_from(own)?;
        line.code.extend_from_slice(arguments);
        Ok(line)
    }

    /// The flags for answering a command line that will not be run: the usual ones, and its `--color` if that is sound.
    pub fn flags_for_usage(words: &[OsString]) -> Flags {
        let mut line = CommandLine::parse_from(["trick"]);
        let parts: Vec<_> =
            words.iter().filter_map(|word| word.to_str()).flat_map(|word| word.splitn(2, '=')).collect();
        let choice = parts.windows(2).find(|pair| pair[0] == "--color").and_then(|pair| pair[1].parse().ok());
        line.flags.color = choice.unwrap_or_default();
        line.flags
    }
}

/// Before there was a language server, `trick lsp` ran the script of that name, and where there is one, it still does.
fn with_run_before_a_script_called_lsp(words: &[OsString]) -> Vec<OsString> {
    let is_the_command = |index: usize| {
        matches!(
            CommandLine::try_parse_from(&words[..=index]),
            Ok(CommandLine { command: Some(Command::Lsp { .. }), .. })
        )
    };
    let mut words_now = words.to_vec();
    if let Some(index) = words.iter().position(|word| word == "lsp")
        && words.get(index + 1).is_none_or(|next| next != "--stdio")
        && Path::new("lsp").is_file()
        && is_the_command(index)
    {
        words_now.insert(index, "run".into());
    }
    words_now
}

/// Where the script's arguments start after code that is joined to its `-e`. clap would take them for a command.
fn start_of_arguments(words: &[OsString]) -> Option<usize> {
    let is_joined_code = |word: &str| word.starts_with("-e") && word.len() > 2;
    words.iter().find(|word| is_joined_code(&word.to_string_lossy()))?;
    let takes_value = |name: &str| {
        CommandLine::command()
            .get_arguments()
            .any(|flag| flag.get_long() == Some(name) && flag.get_action().takes_values())
    };
    let mut has_code = false;
    let mut words = words.iter().map(|word| word.to_string_lossy()).enumerate().skip(1);
    while let Some((index, word)) = words.next() {
        match word.strip_prefix("--") {
            Some("") => return has_code.then_some(index + 1),
            Some(name) if takes_value(name) => drop(words.next()),
            Some(_) => {}
            None if is_joined_code(&word) && !has_code => has_code = true,
            None => return has_code.then_some(index),
        }
    }
    None
}

/// The script that makes a shell complete the command line.
pub fn completions(shell: clap_complete::Shell) -> String {
    // `help` takes any word, so only the shell is told of a list.
    let topics = PossibleValuesParser::new(crate::present::help::names());
    let mut command =
        CommandLine::command().mut_subcommand("help", |help| help.mut_arg("words", |words| words.value_parser(topics)));
    // The generator panics if a write fails, so it is given memory rather than a pipe that may close.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "trick", &mut script);
    String::from_utf8_lossy(&script).into_owned()
}
