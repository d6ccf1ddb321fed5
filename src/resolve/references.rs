//! What each name in the source stands for. The resolver notes this as it goes, so an editor need know nothing of scopes.

use crate::source::Span;

/// One place where a name is written. The name of an operation has none.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the language server reads these"))]
pub struct Reference {
    pub span: Span,
    pub referent: Referent,
}

#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the language server reads these"))]
pub enum Referent {
    /// A name of the script's own, and where it was given. For `it`, that is the opening brace.
    Own { definition: Span, is_function: bool },
    /// A word that stands for its own text, as in `stack mnemonica` and `m.rank`.
    Word,
}
