//! The stack that scripts run on. A run starts on one segment, and deep recursion adds more, one at a time.
//!
//! In WebAssembly, those segments hold only a part of each call. The rest is on a stack of the *host*, such as a browser,
//! which has room for under a thousand calls, and ends the whole program if it overflows. The program cannot see that stack.
//! So each time that its own has grown by a little, it asks the host whether it may go on, which the host may let it do
//! on a new stack.

use std::cell::Cell;

/// Frames are several times larger in a build that is not optimised.
pub const SEGMENT_BYTES: usize = if cfg!(debug_assertions) { 48 << 20 } else { 16 << 20 };

/// Enough for the deepest expression between two calls, and for whatever an operation does at the bottom of it.
const HEADROOM: usize = SEGMENT_BYTES / 4;

/// The most that one thread may add. It is what ends an endless recursion whose calls are each very large.
pub const MOST_ADDED_BYTES: usize = 768 << 20;

/// How much of a segment may be used before the host is asked again. The host's stack grows several times as fast.
const HOST_STEP: usize = 32 << 10;

/// Does the work that it is given on a stack with room for a few hundred calls, or leaves it undone if it has none.
pub type StackHost = fn(&mut dyn FnMut());

thread_local! {
    static HOST: Cell<StackHost> = const { Cell::new(|work| work()) };
    /// The address at which the host must next be asked. It is zero until the first segment is made.
    static HOST_FLOOR: Cell<usize> = const { Cell::new(0) };
    static HOST_REFUSALS: Cell<usize> = const { Cell::new(0) };
}

/// Says how to get more of the host's stack, for a program that runs as WebAssembly.
pub fn set_stack_host(host: StackHost) {
    HOST.set(host);
}

/// Does some work on a new segment, which is enough to read, resolve and compile the deepest source.
pub fn on_new_segment<T>(work: impl FnOnce() -> T) -> T {
    grow(SEGMENT_BYTES, work)
}

/// Does some work on a new segment of this size. That gives it no more of the host's stack than it had.
pub fn grow<T>(bytes: usize, work: impl FnOnce() -> T) -> T {
    let left = address().saturating_sub(HOST_FLOOR.get()).min(HOST_STEP);
    stacker::grow(bytes, || with_host_room(left, work))
}

fn with_host_room<T>(bytes: usize, work: impl FnOnce() -> T) -> T {
    let before = HOST_FLOOR.replace(address() - bytes);
    let result = work();
    HOST_FLOOR.set(before);
    result
}

#[inline(always)]
pub fn must_ask_host() -> bool {
    cfg!(target_family = "wasm") && address() < HOST_FLOOR.get()
}

/// Does some work on more of the host's stack. Gives `None` if it has no more.
#[cold]
pub fn ask_host<T>(work: impl FnOnce() -> T) -> Option<T> {
    let (mut work, mut result) = (Some(work), None);
    HOST.get()(&mut || result = work.take().map(|work| with_host_room(HOST_STEP, work)));
    HOST_REFUSALS.set(HOST_REFUSALS.get() + usize::from(result.is_none()));
    result
}

/// How often the host has had no more stack.
pub fn host_refusals() -> usize {
    HOST_REFUSALS.get()
}

/// Does one level of an engine's recursion. Gives `None` if the segment has fewer bytes left than `headroom`, or the host's
/// stack is full.
#[inline(always)]
pub fn with_room<T>(headroom: usize, work: impl FnOnce() -> T) -> Option<T> {
    if stacker::remaining_stack().is_some_and(|bytes| bytes < headroom) {
        None
    } else if must_ask_host() {
        ask_host(work)
    } else {
        Some(work())
    }
}

/// The lowest address of the current segment that a call may start at.
pub fn floor() -> usize {
    let room = stacker::remaining_stack().map_or(usize::MAX, |bytes| bytes.saturating_sub(HEADROOM));
    address().saturating_sub(room)
}

/// About how far down the stack has come.
pub fn address() -> usize {
    let marker = 0u8;
    std::ptr::from_ref(&marker).addr()
}
