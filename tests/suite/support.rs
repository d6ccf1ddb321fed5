//! Ways to run trick, shared by the tests.

use std::path::Path;
use std::process::{Command, Output};

use tempfile::TempDir;

pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");
pub const BINARY: &str = env!("CARGO_BIN_EXE_trick");

/// What a run of the binary showed.
#[derive(Debug, PartialEq)]
pub struct Run {
    pub status: Option<i32>,
    pub out: String,
    pub errors: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Run {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run { status: output.status.code(), out: text(output.stdout), errors: text(output.stderr) }
    }
}

impl Run {
    /// The output of a run that must have succeeded.
    #[track_caller]
    pub fn success(&self) -> &str {
        assert_eq!(self.status, Some(0), "{}", self.errors);
        self.out.trim_end()
    }

    /// Checks that the run ended with this status and said this on standard error.
    #[track_caller]
    pub fn fails(&self, status: i32, saying: &str) -> &Run {
        assert_eq!(self.status, Some(status), "{}", self.errors);
        assert!(on_one_line(&self.errors).contains(saying), "{saying:?} is not in {}", self.errors);
        self
    }
}

/// A report with its wrapping undone.
pub fn on_one_line(report: &str) -> String {
    report.split_whitespace().filter(|word| *word != "│").collect::<Vec<_>>().join(" ")
}

/// The binary, with nothing from the environment that would change how it looks.
pub fn command(folder: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(BINARY);
    command.current_dir(folder).args(arguments).env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
    command
}

pub fn trick_in(folder: impl AsRef<Path>, arguments: &[&str]) -> Run {
    command(folder.as_ref(), arguments).output().unwrap().into()
}

pub fn trick(arguments: &[&str]) -> Run {
    trick_in(ROOT, arguments)
}

pub fn trick_reading(input: impl Into<Vec<u8>>, arguments: &[&str]) -> Run {
    assert_cmd::Command::from_std(command(Path::new(ROOT), arguments)).write_stdin(input).output().unwrap().into()
}

/// A new folder that holds these files.
pub fn folder_with<B: AsRef<[u8]>>(files: &[(&str, B)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, contents) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, contents).unwrap();
    }
    folder
}

/// The value of a program, as it prints.
#[track_caller]
pub fn value(program: &str) -> String {
    trick::Session::new().eval(program).unwrap().to_string()
}

/// Checks that each program is refused, with a report that points at the source and says this.
#[track_caller]
pub fn refused(programs: &[(&str, &str)]) {
    for (program, saying) in programs {
        let error = trick::Session::new().eval(program).expect_err(program);
        let report = on_one_line(&error.report());
        assert!(error.place().is_some() && report.contains(saying), "{saying:?} is not in {report}");
    }
}
