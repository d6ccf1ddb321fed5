//! `trick test --update`: writes golden files, but never over anything that is not one.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::frontend::reason;
use crate::terminal::files::{self, IfPresent};

/// The files that the tests have read or tried to, each with the first script that did.
#[derive(Default)]
pub struct Inputs(HashMap<PathBuf, PathBuf>);

impl Inputs {
    pub fn add(&mut self, file: &Path, script: &Path) {
        self.0.entry(identity(file)).or_insert_with(|| script.to_owned());
    }
}

/// The same for every way of naming a file, even one that is not there.
fn identity(file: &Path) -> PathBuf {
    let file = Path::new(".").join(file);
    let in_real_folder = || Some(file.parent()?.canonicalize().ok()?.join(file.file_name()?));
    file.canonicalize().ok().or_else(in_real_folder).unwrap_or(file)
}

/// Writes a golden file whole, or says why it has been left as it was.
pub fn write(golden: &Path, printed: &str, inputs: &Inputs) -> Result<(), String> {
    if let Some(script) = inputs.0.get(&identity(golden)) {
        return Err(format!("{} reads it; give the data or the test another name", script.display()));
    } else if golden.is_symlink() {
        return Err("it is a link to another file; remove the link first".to_owned());
    }
    files::write_whole(golden, printed, IfPresent::Replace).map_err(|cause| reason(&cause))
}
