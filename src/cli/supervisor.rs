//! What watches work from outside it: Ctrl-C, the memory alarm, the last word of the timeout, and the progress bar.

use std::io::IsTerminal;
use std::sync::{Arc, LazyLock, mpsc};
use std::time::{Duration, Instant};

use super::{Status, allocator, terminal};
use crate::limits::{Budget, Progress, Stop, StopFlag, out_of_time};

/// How long a script has to reach a checkpoint and stop itself, before the process is ended for it.
const GRACE: Duration = Duration::from_millis(600);

/// One flag and one gauge serve the whole process, which runs one script at a time.
static STOP: LazyLock<Arc<StopFlag>> = LazyLock::new(Arc::default);
static PROGRESS: LazyLock<Arc<Progress>> = LazyLock::new(Arc::default);

/// Connects a budget to the process's flag, gauge and count of memory.
pub fn adopt(budget: &mut Budget) {
    (budget.stop, budget.progress, budget.memory_in_use) = (STOP.clone(), PROGRESS.clone(), allocator::bytes_in_use);
    allocator::set_alarm(budget.limits.max_memory, &STOP);
    // What stopped the last script says nothing about the next, unless it was the user.
    if STOP.reason() != Some(Stop::Interrupt) {
        STOP.lower();
    }
}

/// Watches a script until the result is dropped. Ctrl-C and the timeout end the process if the script is slow to stop.
pub fn watch_script(timeout: Option<Duration>) -> Watch {
    on_interrupt(|| {
        std::thread::sleep(GRACE);
        terminal::abandon("interrupted", Status::Interrupted);
    });
    Watch::start(timeout)
}

/// Watches one entry of the REPL until the result is dropped. Ctrl-C stops only the work, at its next checkpoint.
pub fn watch_entry() -> Watch {
    on_interrupt(|| {});
    STOP.lower();
    Watch::start(None)
}

/// Whether Ctrl-C has been pressed since this was last asked. From now on, Ctrl-C does not end the process.
pub fn take_interrupt() -> bool {
    on_interrupt(|| {});
    let was_pressed = STOP.reason() == Some(Stop::Interrupt);
    STOP.lower();
    was_pressed
}

fn on_interrupt(then: fn()) {
    // Only the first handler is installed. With none, Ctrl-C still ends the process, as the system's default.
    let _ = ctrlc::set_handler(move || {
        STOP.raise(Stop::Interrupt);
        then();
    });
}

/// A thread that shows progress and keeps the deadline. There is none where neither is wanted.
pub struct Watch(Option<(mpsc::Sender<()>, std::thread::JoinHandle<()>)>);

impl Watch {
    fn start(timeout: Option<Duration>) -> Watch {
        let shows_progress = std::io::stderr().is_terminal();
        if !shows_progress && timeout.is_none() {
            return Watch(None);
        }
        let ((finish, finished), started) = (mpsc::channel(), Instant::now());
        terminal::restart_progress();
        let thread = std::thread::Builder::new().spawn(move || {
            while finished.recv_timeout(Duration::from_millis(100)) == Err(mpsc::RecvTimeoutError::Timeout) {
                if let Some(timeout) = timeout.filter(|&timeout| started.elapsed() > timeout.saturating_add(GRACE)) {
                    terminal::abandon(&out_of_time(timeout).message, Status::Failure);
                } else if shows_progress {
                    terminal::show_progress(&PROGRESS);
                }
            }
        });
        Watch(thread.ok().map(|thread| (finish, thread)))
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        if let Some((finish, thread)) = self.0.take() {
            drop(finish);
            let _ = thread.join();
            terminal::restart_progress();
        }
    }
}
