//! What the module asks of the page: to take a message, and to give it more stack.

use std::ffi::c_void;

use serde_json::Value as Json;

#[link(wasm_import_module = "page")]
unsafe extern "C" {
    /// The page only reads the bytes, and is done with them before it returns.
    safe fn receive(start: *const u8, len: usize);

    /// The page passes `work` on to [`resume`] before it returns, unless it has no stack to spare.
    fn go_deeper(work: *mut c_void);
}

/// Hands a message to the page, and gives its size in bytes.
pub fn send(message: &Json) -> usize {
    let text = message.to_string();
    receive(text.as_ptr(), text.len());
    text.len()
}

/// Does some work on more of the browser's stack, if there is any. `page/engine/stack.ts` is the other half of this.
pub fn on_more_stack(work: &mut dyn FnMut()) {
    let mut is_under_way = false;
    let mut noted: &mut dyn FnMut() = &mut || {
        is_under_way = true;
        work();
        is_under_way = false;
    };
    // SAFETY: the page is done with the pointer before it returns.
    unsafe { go_deeper((&raw mut noted).cast()) };
    // A trap ends only the stack that it is on, but it leaves all of the module's memory half changed.
    if is_under_way {
        std::process::abort();
    }
}

/// The page calls this with the pointer that `go_deeper` gave it.
#[unsafe(no_mangle)]
extern "C" fn resume(work: &mut &mut dyn FnMut()) {
    work();
}
