//! The files that the page has been given.

use std::io;
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;
use serde_json::{Value as Json, json};
use trick::unstable::{self, Problem};

#[derive(Deserialize)]
pub struct File {
    name: String,
    base64: String,
}

impl File {
    fn bytes(&self) -> io::Result<Vec<u8>> {
        BASE64_STANDARD.decode(&self.base64).map_err(|_| io::Error::other("the copy in this browser is damaged"))
    }

    /// Its text, or why it has none.
    pub fn decode(&self) -> Json {
        match self.bytes().map(|bytes| unstable::decode(&self.name, bytes)) {
            Ok(Ok((text, note))) => json!({ "text": text, "note": note }),
            Ok(Err(error)) => json!({ "refusal": Problem::from(&error).message }),
            Err(error) => json!({ "refusal": error.to_string() }),
        }
    }
}

/// A browser is told a file's name but not its folder, so a path means the first file with its last part as its name.
pub fn read(files: &[File], path: &Path) -> io::Result<Vec<u8>> {
    let named = files.iter().find(|file| path.file_name().is_some_and(|name| *name == *file.name));
    named.ok_or(io::ErrorKind::NotFound)?.bytes()
}
