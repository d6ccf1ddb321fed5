//! Standard output, standard error and the progress bar, behind one lock so that they never write over each other.

use std::io::{self, BufWriter, IsTerminal, Stdout, Write};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use super::Status;
use crate::limits::Progress;

struct Terminal {
    out: BufWriter<Stdout>,
    out_is_terminal: bool,
    bar: Option<ProgressBar>,
    /// When the user last saw something happen. `None` while the script waits for them to type.
    quiet_since: Option<Instant>,
    /// When the bar last went on to another search.
    search_since: Instant,
}

static TERMINAL: LazyLock<Mutex<Terminal>> = LazyLock::new(|| {
    let out = io::stdout();
    Mutex::new(Terminal {
        out_is_terminal: out.is_terminal(),
        out: BufWriter::new(out),
        bar: None,
        quiet_since: None,
        search_since: Instant::now(),
    })
});

fn lock() -> MutexGuard<'static, Terminal> {
    TERMINAL.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Terminal {
    fn clear_progress(&mut self) {
        self.bar.take().inspect(|bar| bar.finish_and_clear());
        self.quiet_since = Some(Instant::now());
    }
}

/// Writes to standard output: at once on a terminal, and otherwise by the next [`flush`].
pub fn write_out(text: &str) -> io::Result<()> {
    let mut terminal = lock();
    if !terminal.out_is_terminal {
        return terminal.out.write_all(text.as_bytes());
    }
    terminal.clear_progress();
    terminal.out.write_all(text.as_bytes()).and_then(|()| terminal.out.flush())
}

pub fn flush() -> io::Result<()> {
    lock().out.flush()
}

/// Writes to standard error, after any results that came first. If that fails there is nowhere left to say so.
pub fn write_error(text: &str) {
    let mut terminal = lock();
    terminal.clear_progress();
    let _ = terminal.out.flush();
    let _ = io::stderr().write_all(text.as_bytes());
}

/// The columns of the terminal that a stream goes to, or 80.
pub fn width(size: Option<(terminal_size::Width, terminal_size::Height)>) -> usize {
    size.map_or(crate::present::columns::WIDTH, |(width, _)| width.0.into())
}

pub fn restart_progress() {
    lock().clear_progress();
}

/// Does something that waits for the user, with no progress shown meanwhile.
pub fn without_progress<T>(wait: impl FnOnce() -> T) -> T {
    restart_progress();
    lock().quiet_since = None;
    let result = wait();
    restart_progress();
    result
}

/// After a second with nothing to see, draws a bar if the total is known, and otherwise a count.
pub fn show_progress(Progress { done, total }: Progress) {
    // The lock may be held by a write that is blocked, and the caller has a deadline to keep.
    let Ok(mut terminal) = TERMINAL.try_lock() else { return };
    let Some(quiet) = terminal.quiet_since.map(|since| since.elapsed()).filter(|&quiet| quiet > Duration::from_secs(1))
    else {
        return;
    };
    let total = total.unwrap_or(0);
    // A count that falls belongs to a new search. Its pace cannot be told at once, and if a script makes many short
    // searches, their progress says nothing of its own.
    let is_starting = terminal.bar.as_ref().is_none_or(|bar| done < bar.position() || bar.position() == 0);
    if is_starting {
        terminal.search_since = Instant::now();
    }
    let is_new = terminal.search_since.elapsed() < Duration::from_millis(500);
    let template = match (done, total) {
        _ if done == 0 || is_new => "{spinner} working, {elapsed}",
        (_, 0) => "{spinner} {human_pos} so far, {elapsed}",
        // The line stops short of the edge, or the `^C` that a terminal echoes would wrap it beyond clearing.
        _ => "{bar:24} {percent}% done, about {eta} left",
    };
    let bar = terminal.bar.get_or_insert_with(|| ProgressBar::new(total).with_elapsed(quiet));
    bar.set_style(ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_spinner()));
    bar.update(|state| {
        state.set_len(total);
        state.set_pos(done);
    });
    if is_starting {
        bar.reset_eta();
    }
    bar.tick();
}

/// Ends the process from another thread, keeping whatever output can be kept without waiting.
pub fn abandon(reason: &str, status: Status) -> ! {
    let message = format!("error: {reason}\n");
    // Either stream may be a pipe that nobody is reading, so the farewell gets a thread and a moment of its own.
    let _ = std::thread::Builder::new().spawn(move || {
        if let Ok(mut terminal) = TERMINAL.try_lock() {
            terminal.clear_progress();
            let _ = terminal.out.flush();
        }
        let _ = io::stderr().write_all(message.as_bytes());
    });
    std::thread::sleep(Duration::from_millis(100));
    status.exit()
}
