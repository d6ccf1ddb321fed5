//! One version of a document, and what a check found in it.

use std::path::Path;

use foldhash::HashMap;
use gen_lsp_types::{Location, Uri};

use super::text::Text;
use crate::frontend::{Frontend, without_detours};
use crate::limits::Limits;
use crate::resolve::Referent;
use crate::session::{Checked, Script, Session};
use crate::source::{Sources, Span};

pub struct Analysis {
    pub version: i32,
    pub text: Text,
    /// The document is the first, so its spans are offsets in `text`.
    pub sources: Sources,
    pub checked: Checked,
    uri: Uri,
    /// By the offset that each name starts at.
    referents: HashMap<usize, Referent>,
}

impl Analysis {
    pub fn of(
        uri: &Uri,
        version: i32,
        path: Option<&Path>,
        text: &Text,
        limits: &Limits,
        files: &mut dyn Frontend,
    ) -> Analysis {
        let name = path.map_or(uri.as_ref().into(), Path::to_string_lossy);
        let mut session = Session::new(limits.clone());
        let checked =
            session.check(Script { path: path.map(Path::to_owned), ..Script::new(&name, text.as_str()) }, files);
        let referents = checked.references.iter().map(|name| (name.span.range().start, name.referent)).collect();
        Analysis { version, text: text.clone(), sources: session.sources, checked, uri: uri.clone(), referents }
    }

    /// What the name that starts here stands for.
    pub fn referent(&self, start: usize) -> Option<Referent> {
        self.referents.get(&start).copied()
    }

    /// Whether a span is in the document, and not in a file that it uses.
    pub fn contains(&self, span: Span) -> bool {
        span.range().end <= self.text.as_str().len()
    }

    pub fn location(&self, span: Span) -> Option<Location> {
        if self.contains(span) {
            return Some(Location { uri: self.uri.clone(), range: self.text.range(span.range()) });
        }
        let source = self.sources.containing(span);
        let address = url::Url::from_file_path(without_detours(&std::path::absolute(&source.name).ok()?)).ok()?;
        Some(Location { uri: address.as_str().into(), range: Text::new(&source.text).range(source.range_of(span)) })
    }
}
