//! The history file, in rustyline's format: a `#V2` line, then one entry a line, with `\` and line ends escaped.
//!
//! rustyline reads it, but entries are appended here. Its own `append_history` empties the file and writes it afresh
//! whenever another REPL has added to it, so a kill or a full disk at that moment would lose everything.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use rustyline::Config;
use rustyline::error::ReadlineError;
use rustyline::history::{FileHistory, History};

use crate::value::print::terminal_safe;

const HEADER: &str = "#V2\n";

/// Where the history is kept. An empty `TRICK_HISTORY` keeps none.
pub fn place() -> Option<PathBuf> {
    match std::env::var_os("TRICK_HISTORY") {
        Some(path) => Some(PathBuf::from(path)).filter(|path| !path.as_os_str().is_empty() && path != "/dev/null"),
        None => dirs::state_dir().or_else(dirs::data_local_dir).map(|folder| folder.join("trick").join("history")),
    }
}

/// The latest entries, oldest first and safe for a terminal. A file that gives an error must be left alone.
pub fn read(path: &Path, config: &Config) -> io::Result<Vec<String>> {
    match path.metadata() {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
        // Opening a named pipe would wait for ever.
        Ok(found) if !found.is_file() => return Err(io::Error::other("it is not an ordinary file")),
        _ => check_header(&File::open(path)?)?,
    }
    let mut history = FileHistory::with_config(config);
    history.load(path).map_err(|cause| match cause {
        ReadlineError::Io(cause) => cause,
        other => io::Error::other(other),
    })?;
    Ok(history.iter().map(|entry| terminal_safe(entry).into_owned()).collect())
}

fn check_header(file: &File) -> io::Result<()> {
    let mut start = Vec::new();
    file.take(HEADER.len() as u64).read_to_end(&mut start)?;
    let is_history = start.is_empty() || start == HEADER.as_bytes() || start == b"#V2\r";
    if is_history { Ok(()) } else { Err(io::Error::other("it is not a history file")) }
}

/// Adds an entry whole, or not at all.
pub fn append(path: &Path, entry: &str) -> io::Result<()> {
    path.parent().map(fs::create_dir_all).transpose()?;
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    // Windows cannot shorten a file that is open for appending, so it is the lock that keeps writers apart.
    let mut file = options.read(true).write(true).create(true).truncate(false).open(path)?;
    file.lock()?;
    check_header(&file)?;

    let length = file.metadata()?.len();
    let mut last = [b'\n'];
    if length > 0 {
        file.seek(SeekFrom::End(-1))?;
        file.read_exact(&mut last)?;
    }
    let before = match (length, last) {
        (0, _) => HEADER,
        (_, [b'\n']) => "",
        _ => "\n",
    };
    let line = format!("{before}{}\n", entry.replace('\\', "\\\\").replace('\n', "\\n"));
    file.seek(SeekFrom::Start(length))?;
    file.write_all(line.as_bytes()).inspect_err(|_| drop(file.set_len(length)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_file_is_byte_for_byte_what_rustyline_writes() {
        let folder = tempfile::tempdir().unwrap();
        let (ours, theirs) = (folder.path().join("new/ours"), folder.path().join("theirs"));
        let (entries, mut history) = (["pack", "[\n  A♠\n]", r#""a\nb\\""#], FileHistory::new());
        for entry in entries {
            append(&ours, entry).unwrap();
            history.add(entry).unwrap();
        }
        history.save(&theirs).unwrap();
        assert_eq!(fs::read(&ours).unwrap(), fs::read(&theirs).unwrap());
        assert_eq!(read(&ours, &Config::default()).unwrap(), entries);
    }

    #[test]
    fn an_entry_starts_its_own_line_and_escapes_come_back_as_text() {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, "#V2\n\u{1b}[2J").unwrap();
        append(file.path(), "pack").unwrap();
        assert_eq!(read(file.path(), &Config::default()).unwrap(), ["\\u{1b}[2J", "pack"]);
    }
}
