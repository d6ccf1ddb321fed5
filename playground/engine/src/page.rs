//! The one way out of the module.

use serde_json::Value as Json;

#[link(wasm_import_module = "page")]
unsafe extern "C" {
    /// The page only reads the bytes, and is done with them before it returns.
    safe fn receive(start: *const u8, len: usize);
}

/// Hands a message to the page, and gives its size in bytes.
pub fn send(message: &Json) -> usize {
    let text = message.to_string();
    receive(text.as_ptr(), text.len());
    text.len()
}
