//! The errors of a failed operation.

use terrace_dialects::{Diagnostic, Loc};

/// One error or more, and any warnings that came with them.
#[derive(Debug)]
pub struct Failure(pub Vec<Diagnostic>);

impl Failure {
    /// An error without a source location.
    pub fn new(message: impl Into<String>) -> Self {
        Diagnostic::error(Loc::UNKNOWN, message).into()
    }
}

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(vec![diagnostic])
    }
}

impl From<Vec<Diagnostic>> for Failure {
    fn from(diagnostics: Vec<Diagnostic>) -> Self {
        Self(diagnostics)
    }
}
