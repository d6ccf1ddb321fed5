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

/// A browser is told a file's name but not its folder, so only the last part of a path counts.
pub fn name_in(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

pub fn read(files: &[File], name: &str) -> io::Result<Vec<u8>> {
    files.iter().find(|file| file.name == name).ok_or(io::ErrorKind::NotFound)?.bytes()
}
