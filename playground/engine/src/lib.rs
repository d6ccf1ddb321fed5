//! The library as a WebAssembly module. A request goes in as JSON, and messages come out as JSON.
//!
//! `page/engine/protocol.ts` has the type of each.

mod editor;
mod files;
mod json;
mod offsets;
mod page;
mod run;
mod skim;
mod turn;

use std::sync::Mutex;

use serde::Deserialize;

use self::files::File;
use self::run::Script;
use self::turn::Answer;

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
enum Request {
    Run { script: Script, seed: String },
    Answer { answer: Answer },
    Check { script: Script },
    Highlight { source: String },
    Complete { source: String, typed: String },
    Hint { source: String, typed: String },
    Help { topic: String },
    HasHelp { topic: String },
    Definitions { example: String, earlier: Vec<String> },
    Decode { file: File },
    Mentions { source: String },
    IsLikeAList { text: String },
}

static REQUEST: Mutex<Vec<u8>> = Mutex::new(Vec::new());

/// Makes room for a request of this many bytes, and says where to write it.
#[unsafe(no_mangle)]
pub extern "C" fn request_buffer(len: usize) -> *mut u8 {
    let mut request = REQUEST.lock().expect("a panic ends the module");
    *request = vec![0; len];
    request.as_mut_ptr()
}

/// Answers the request that has been written.
#[unsafe(no_mangle)]
pub extern "C" fn answer() {
    std::panic::set_hook(Box::new(|panic| {
        page::send(&serde_json::json!({ "kind": "panic", "message": panic.to_string() }));
    }));
    trick::unstable::set_stack_host(page::on_more_stack);
    let request = std::mem::take(&mut *REQUEST.lock().expect("a panic ends the module"));
    let reply = match serde_json::from_slice(&request).expect("the page follows the protocol") {
        Request::Run { script, seed } => run::run(script, seed.parse().expect("the page checks the seed")),
        Request::Answer { answer } => run::resume(answer.into()),
        Request::Check { script } => run::check(&script),
        Request::Highlight { source } => editor::highlight(&source),
        Request::Complete { source, typed } => editor::complete(&source, &typed),
        Request::Hint { source, typed } => editor::hint(&source, &typed),
        Request::Help { topic } => editor::help(&topic),
        Request::HasHelp { topic } => trick::unstable::has_help(&topic).into(),
        Request::Definitions { example, earlier } => {
            serde_json::json!(trick::unstable::definitions_for(&example, &earlier))
        }
        Request::Decode { file } => file.decode(),
        Request::Mentions { source } => skim::mentions(&source),
        Request::IsLikeAList { text } => skim::is_like_a_list(&text).into(),
    };
    page::send(&serde_json::json!({ "kind": "reply", "reply": reply }));
}
