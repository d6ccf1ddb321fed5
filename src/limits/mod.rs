//! The limits, and the one flag that stops work.
//!
//! There are three checkpoints. Each call, and each long native loop, [polls](Budget::poll) the flag. Whatever can
//! outgrow its input [reserves](Budget::reserve) first. Each new list, map or closure is [admitted](Budget::admit).

pub mod clock;
pub mod effort;
pub mod stack;

use std::sync::atomic::{AtomicU8, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use crate::error::{Code, Error, Result};
use crate::wording::grouped;

pub const MAX_FILE_BYTES: usize = 64 << 20;
pub const MAX_NESTING: usize = 256;
/// A call takes several times as much memory in a browser, which may be a phone's.
pub const MAX_CALLS: usize = if cfg!(target_family = "wasm") { 100_000 } else { 1_000_000 };
/// These take no stack, so the limit is there only to end a recursion that has no case where it stops.
pub const MAX_TAIL_CALLS: usize = 100_000_000;
/// A search may come to the same endless recursion in one case after another, so it gives up sooner.
pub const MAX_TAIL_CALLS_IN_A_CASE: usize = 1_000_000;
pub const MAX_DIGITS: usize = 100_000;
pub const MAX_CHOICES: usize = 10_000;
const MAX_THREADS: usize = 512;

/// The limits that a user may change. Start from [`Limits::default`] and set the fields that matter.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Limits {
    /// The largest that one value may be, in bytes, counted as if it shared nothing. 2 GiB by default.
    pub max_memory: u64,
    /// The most cases in one `prove` or `odds`, decks in one `period`, `reachable`, `route` or `distances`, and
    /// matchups of hands in one `equity`. 200,000,000 by default.
    pub max_cases: u64,
    /// How long one run may take. No limit by default.
    pub timeout: Option<Duration>,
    /// The most threads that the forms and `equity` use. All cores by default. Results never depend on it.
    pub threads: Option<usize>,
}

impl Default for Limits {
    fn default() -> Limits {
        Limits { max_memory: 2 << 30, max_cases: 200_000_000, timeout: None, threads: None }
    }
}

/// Why work must stop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    Interrupt = 1,
    Timeout,
    Memory,
}

/// Raised by Ctrl-C, the timer or the allocator, from any thread. Every call reads it, so it has cache lines to itself: a
/// neighbour that another thread writes would slow a search by a third.
#[derive(Debug, Default)]
#[repr(align(128))]
pub struct StopFlag(AtomicU8);

/// The bit that asks for each call to be shown to the checks' inspector. Sharing the flag makes that cost nothing.
const INSPECTING: u8 = 0x80;

impl StopFlag {
    /// The first reason stands.
    pub fn raise(&self, reason: Stop) {
        let _ = self.0.fetch_update(Relaxed, Relaxed, |flag| (flag & !INSPECTING == 0).then_some(flag | reason as u8));
    }

    pub fn lower(&self) {
        self.0.store(0, Relaxed);
    }

    pub fn is_raised(&self) -> bool {
        self.0.load(Relaxed) & !INSPECTING != 0
    }

    pub fn reason(&self) -> Option<Stop> {
        let raised = self.0.load(Relaxed) & !INSPECTING;
        [Stop::Interrupt, Stop::Timeout, Stop::Memory].into_iter().find(|&reason| reason as u8 == raised)
    }

    /// Whether a call must take the slow way: to stop, or to be inspected.
    pub fn needs_attention(&self) -> bool {
        self.0.load(Relaxed) != 0
    }

    pub fn is_inspecting(&self) -> bool {
        self.0.load(Relaxed) & INSPECTING != 0
    }

    /// Gives whether it was inspecting before.
    pub fn set_inspecting(&self, inspecting: bool) -> bool {
        let before =
            if inspecting { self.0.fetch_or(INSPECTING, Relaxed) } else { self.0.fetch_and(!INSPECTING, Relaxed) };
        before & INSPECTING != 0
    }
}

/// How far the current search has come.
#[derive(Clone, Copy, Debug, Default)]
pub struct Progress {
    /// The cases, trials or decks so far.
    pub done: u64,
    /// About how many there will be, if that can be told.
    pub total: Option<u64>,
}

/// What the host's users call its settings, so that an error can say which to change.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct SettingNames {
    pub max_memory: &'static str,
    pub max_cases: &'static str,
    pub timeout: &'static str,
    pub trace: &'static str,
}

/// The limits as running code meets them.
#[derive(Clone)]
pub struct Budget {
    pub limits: Limits,
    pub stop: Arc<StopFlag>,
    pub clock: clock::Clock,
    pub names: SettingNames,
    pub on_progress: Arc<dyn Fn(Progress) + Send + Sync>,
    /// The bytes that the whole process holds. Only the binary can count them; for a library this gives zero.
    pub memory_in_use: fn() -> u64,
    /// Adds to that count, or takes from it, for a stack, which does not come from the allocator.
    pub count_stack: fn(i64),
    /// Whether the system would give so many more bytes. A library takes it that it would.
    pub system_has: fn(usize) -> bool,
}

impl Budget {
    pub fn new(limits: Limits) -> Budget {
        let names = SettingNames {
            max_memory: "`max_memory`",
            max_cases: "`max_cases`",
            timeout: "`timeout`",
            trace: "a trace",
        };
        Budget {
            limits,
            stop: Arc::default(),
            clock: clock::Clock::default(),
            names,
            on_progress: Arc::new(drop),
            memory_in_use: || 0,
            count_stack: drop,
            system_has: |_| true,
        }
    }

    /// How many threads work may be shared among.
    pub fn threads(&self) -> usize {
        static CORES: LazyLock<usize> = LazyLock::new(|| std::thread::available_parallelism().map_or(1, Into::into));
        self.limits.threads.unwrap_or_else(|| *CORES).min(MAX_THREADS)
    }

    pub fn report_progress(&self, done: u64, total: Option<u64>) {
        (self.on_progress)(Progress { done, total });
    }

    pub fn poll(&self) -> Result<()> {
        if self.stop.is_raised() { Err(self.stopped()) } else { Ok(()) }
    }

    #[cold]
    pub fn stopped(&self) -> Error {
        match self.stop.reason() {
            Some(Stop::Memory) => self.out_of_memory(),
            Some(Stop::Timeout) => self.out_of_time(),
            Some(Stop::Interrupt) | None => Code::Interrupted.error("interrupted"),
        }
    }

    /// Checks that there is room for `count` things of `size` bytes each, before they are allocated.
    pub fn reserve(&self, count: usize, size: usize) -> Result<()> {
        const WORTH_ASKING: u64 = 1 << 16;
        let bytes = (count as u64).saturating_mul(size as u64);
        // No allocation can be larger than `isize::MAX`, whatever the limit says.
        let limit = self.limits.max_memory.min(isize::MAX as u64);
        if bytes >= WORTH_ASKING && bytes.saturating_add((self.memory_in_use)()) > limit {
            return Err(self.out_of_memory());
        }
        Ok(())
    }

    /// Checks the depth and the unshared size of a value that has just been made.
    pub fn admit(&self, depth: usize, bytes: u64) -> Result<()> {
        if depth > MAX_NESTING || bytes > self.limits.max_memory { Err(self.not_admitted(depth)) } else { Ok(()) }
    }

    #[cold]
    fn not_admitted(&self, depth: usize) -> Error {
        if depth <= MAX_NESTING {
            return self.out_of_memory();
        }
        too_deep("this value").help("lists, maps and functions that hold one another all count as nesting")
    }

    #[cold]
    pub fn out_of_memory(&self) -> Error {
        Code::Limit
            .error(format!("this needs more than the memory limit of {}", in_units(self.limits.max_memory)))
            .help(format!("work with less at once, or raise the limit with {}", self.names.max_memory))
    }

    pub fn out_of_time(&self) -> Error {
        let seconds = self.limits.timeout.unwrap_or_default().as_secs_f64();
        let error = Code::Limit.error(format!("this ran past the time limit of {seconds} s"));
        error.help(format!("allow more time with {}", self.names.timeout))
    }
}

#[cold]
pub fn too_deep(what: &str) -> Error {
    Code::Limit.error(format!("{what} is past the nesting limit of {MAX_NESTING} levels"))
}

#[cold]
pub fn too_many_digits() -> Error {
    Code::Limit.error(format!("this number is past the limit of {} digits", grouped(MAX_DIGITS))).help(
        "numbers are exact, so every digit is kept, in both parts of a fraction; `round` or `%` can keep one small",
    )
}

#[cold]
pub fn too_large_a_file(name: &str) -> Error {
    Code::Limit.error(format!("{name} is past the limit of {} for one file", in_units(MAX_FILE_BYTES as u64)))
}

fn in_units(bytes: u64) -> String {
    let units = [(1 << 30, "GiB"), (1 << 20, "MiB"), (1 << 10, "KiB")];
    match units.into_iter().find(|&(size, _)| bytes >= size && bytes.is_multiple_of(size)) {
        Some((size, unit)) => format!("{} {unit}", bytes / size),
        None => format!("{} bytes", grouped(bytes)),
    }
}
