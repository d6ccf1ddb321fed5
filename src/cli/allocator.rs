//! Counts the memory that the whole process holds, and raises the stop flag when that passes the limit.
//!
//! Each thread keeps its own count until it amounts to something, so allocating touches nothing shared.

#![allow(unsafe_code, reason = "an allocator cannot be written without it")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use crate::limits::{Stop, StopFlag};

/// The system's allocator, counted.
pub struct CountingAllocator;

const BATCH: i64 = 64 << 10;

static IN_USE: AtomicI64 = AtomicI64::new(0);
static ALARM: OnceLock<(u64, Arc<StopFlag>)> = OnceLock::new();

thread_local! {
    static UNREPORTED: Cell<i64> = const { Cell::new(0) };
}

pub fn bytes_in_use() -> u64 {
    IN_USE.load(Relaxed).try_into().unwrap_or(0)
}

/// From now on, raises the flag whenever more than `limit` bytes are in use.
pub fn set_alarm(limit: u64, flag: &Arc<StopFlag>) {
    ALARM.get_or_init(|| (limit, flag.clone()));
}

/// What a block really takes: the system keeps a word beside it, and rounds up to sixteen bytes.
#[inline]
fn cost(size: usize) -> i64 {
    ((size + 23) & !15) as i64
}

#[inline]
fn count(change: i64) {
    let unreported = UNREPORTED.get() + change;
    if unreported.abs() < BATCH {
        return UNREPORTED.set(unreported);
    }
    UNREPORTED.set(0);
    IN_USE.fetch_add(unreported, Relaxed);
    if let Some((_, flag)) = ALARM.get().filter(|(limit, _)| unreported > 0 && bytes_in_use() > *limit) {
        flag.raise(Stop::Memory);
    }
}

// SAFETY: every call goes to `System` unchanged, and counting neither allocates nor unwinds.
unsafe impl GlobalAlloc for CountingAllocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(cost(layout.size()));
        unsafe { System.alloc(layout) }
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        count(-cost(layout.size()));
        unsafe { System.dealloc(block, layout) }
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        count(cost(new_size) - cost(layout.size()));
        unsafe { System.realloc(block, layout, new_size) }
    }
}
