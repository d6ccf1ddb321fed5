//! `trick test`: runs each NAME.trick and compares what it prints with NAME.out.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anstyle::{AnsiColor, Style};
use similar::TextDiff;

use super::script;
use crate::error::{Code, Result};
use crate::frontend::{Event, Frontend, cannot_read, reason};
use crate::limits::Budget;
use crate::present::report::Report;
use crate::present::text::{self, WIDTH};
use crate::source::Sources;
use crate::terminal::console::Console;
use crate::terminal::files::{self, Disk, IfPresent};
use crate::terminal::flags::Flags;
use crate::terminal::style::paint;
use crate::terminal::{Status, supervisor};
use crate::value::print::terminal_safe;
use crate::wording::clipped;

enum Verdict {
    Passed,
    Updated,
    Failed(String),
    Interrupted,
}

pub fn test(paths: &[PathBuf], update: bool, flags: &Flags, console: &mut Console) -> Status {
    let mut scripts = Vec::new();
    if let Err(error) = paths.iter().try_for_each(|path| find_scripts(path, true, &mut scripts)) {
        return console.refuse(&error);
    } else if scripts.is_empty() {
        let error =
            Code::File.error("no tests were found").help("a test is a script NAME.trick, with its output in NAME.out");
        return console.fail(&error, &Sources::default());
    }
    let _watch = supervisor::watch_script(None);
    let flags = Flags { seed: Some(0), trace: false, ..flags.clone() };
    let mut failed = 0;
    let mut written = Ok(());
    for script in &scripts {
        let name = terminal_safe(&script.to_string_lossy()).into_owned();
        let line = match judge(script, update, &flags, console.out.is_colored) {
            Verdict::Passed => format!("ok      {name}"),
            Verdict::Updated => format!("updated {name}"),
            Verdict::Failed(why) => {
                failed += 1;
                format!("FAILED  {name}\n{why}")
            }
            Verdict::Interrupted => return console.fail(&Code::Interrupted.error("interrupted"), &Sources::default()),
        };
        written = written.and_then(|()| console.write_line(&line));
    }
    let status = if failed == 0 { Status::Success } else { Status::Failure };
    match written.and_then(|()| console.write_line(&format!("{} passed, {failed} failed", scripts.len() - failed))) {
        Ok(()) => status,
        Err(error) => status.max(console.fail(&error, &Sources::default())),
    }
}

/// Adds the scripts under a path, in order. Within a folder, hidden entries and links to folders are passed over.
fn find_scripts(path: &Path, is_named: bool, scripts: &mut Vec<PathBuf>) -> Result<()> {
    let unreadable = |cause: std::io::Error| cannot_read(path, &cause);
    let is_script = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("trick"));
    if if is_named { path.metadata() } else { path.symlink_metadata() }.map_err(unreadable)?.is_dir() {
        let entries = path.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.file_name())).collect());
        let mut names: Vec<std::ffi::OsString> = entries.map_err(unreadable)?;
        names.retain(|name| !name.as_encoded_bytes().starts_with(b"."));
        names.sort();
        names.iter().try_for_each(|name| find_scripts(&path.join(name), false, scripts))?;
    } else if is_script {
        scripts.push(path.strip_prefix(".").unwrap_or(path).to_owned());
    } else if is_named {
        return Err(
            Code::File.error(format!("`{}` is not a .trick file or a folder", clipped(&path.to_string_lossy(), 200)))
        );
    }
    Ok(())
}

/// A test's frontend, which gathers the results.
struct Capture {
    disk: Disk,
    printed: String,
}

impl Frontend for Capture {
    fn show(&mut self, event: Event<'_>, budget: &Budget) -> Result<()> {
        text::printed(event, WIDTH, budget).map(|text| self.printed.extend(text.map(|text| text + "\n")))
    }

    fn read(&mut self, path: &Path) -> Result<Vec<u8>> {
        if path.as_os_str() == "-" && !self.disk.is_off {
            return Err(Code::File
                .error("a test has no standard input")
                .help("put the data in a file beside the script"));
        }
        self.disk.read(path)
    }

    fn identify(&self, path: &Path) -> PathBuf {
        self.disk.identify(path)
    }
}

fn judge(script: &Path, update: bool, flags: &Flags, colored: bool) -> Verdict {
    let folder = script.parent().unwrap_or(Path::new(""));
    let mut capture =
        Capture { disk: Disk { folder: folder.to_owned(), is_off: flags.no_files }, printed: String::new() };
    let file = Path::new(script.file_name().unwrap_or_default());
    let name = file.to_string_lossy();
    let (mut session, seed) = flags.new_session();
    match script::read(folder, file, &name, &mut capture)
        .map(|read| script::run(&mut session, seed, read, &mut capture))
    {
        Ok(Ok(())) => {}
        Ok(Err(error)) if error.code == Code::Interrupted => return Verdict::Interrupted,
        Ok(Err(error)) => capture.printed += &Report::new(&error, &session.sources).render(WIDTH, false),
        Err(error) => return Verdict::Failed(terminal_safe(&error.message).into_owned()),
    }

    let printed = capture.printed;
    let golden = script.with_extension("out");
    let name = terminal_safe(&golden.to_string_lossy()).into_owned();
    match read_golden(&golden, &printed) {
        Ok(None) => Verdict::Passed,
        _ if update => match files::write_whole(&golden, &printed, IfPresent::Replace) {
            Ok(()) => Verdict::Updated,
            Err(cause) => Verdict::Failed(format!("cannot write {name}: {}", reason(&cause))),
        },
        Ok(Some(expected)) => Verdict::Failed(diff(&expected, &printed, &name, colored)),
        Err(_) if !golden.exists() => Verdict::Failed(format!("{name} is missing; `trick test --update` writes it")),
        Err(error) => Verdict::Failed(terminal_safe(&error.message).into_owned()),
    }
}

/// The text of a golden file, unless it matches what was printed. An editor may have changed its encoding or line ends.
fn read_golden(golden: &Path, printed: &str) -> Result<Option<String>> {
    let bytes = files::read(Path::new(""), golden)?;
    if bytes == printed.as_bytes() {
        return Ok(None);
    }
    let expected = crate::load::decode(&golden.to_string_lossy(), bytes)?.text;
    Ok((expected != printed).then_some(expected))
}

fn diff(expected: &str, printed: &str, name: &str, colored: bool) -> String {
    const MOST_LINES: usize = 200;
    let changes = TextDiff::configure().timeout(Duration::from_secs(1)).diff_lines(expected, printed);
    let unified = changes.unified_diff().header(name, "printed now").to_string();
    let line = |line: &str| {
        let color =
            [('-', AnsiColor::Red), ('+', AnsiColor::Green)].into_iter().find(|(sign, _)| line.starts_with(*sign));
        paint(&terminal_safe(&clipped(line, 500)), Style::new().fg_color(color.map(|(_, color)| color.into())), colored)
    };
    let cut = unified.lines().nth(MOST_LINES).map(|_| "…".to_owned());
    unified.lines().take(MOST_LINES).map(line).chain(cut).collect::<Vec<_>>().join("\n")
}
