//! The stack that scripts run on. A run starts on one segment, and deep recursion adds more, one at a time.

/// Frames are several times larger in a build that is not optimised.
pub const SEGMENT_BYTES: usize = if cfg!(debug_assertions) { 48 << 20 } else { 16 << 20 };

/// Enough for the deepest expression between two calls, and for whatever an operation does at the bottom of it.
const HEADROOM: usize = SEGMENT_BYTES / 4;

/// The most that one thread may add. It is what ends an endless recursion whose calls are each very large.
pub const MOST_ADDED_BYTES: usize = 768 << 20;

/// Does some work on a new segment, which is enough to read, resolve and compile the deepest source.
pub fn on_new_segment<T>(work: impl FnOnce() -> T) -> T {
    stacker::grow(SEGMENT_BYTES, work)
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
