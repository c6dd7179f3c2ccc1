//! Errors and warnings about the input, and how they are shown.

use crate::{Loc, Sources};
use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub severity: Severity,
    pub message: String,
    pub loc: Loc,
    /// Text to show under `loc` or under other locations.
    pub labels: Vec<(Loc, String)>,
    pub help: Vec<String>,
}

impl Diagnostic {
    pub fn error(loc: Loc, message: impl Into<String>) -> Self {
        Self { severity: Severity::Error, message: message.into(), loc, labels: Vec::new(), help: Vec::new() }
    }

    pub fn warning(loc: Loc, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(loc, message) }
    }

    pub fn with_label(mut self, loc: Loc, text: impl Into<String>) -> Self {
        self.labels.push((loc, text.into()));
        self
    }

    pub fn with_help(mut self, text: impl Into<String>) -> Self {
        self.help.push(text.into());
        self
    }

    /// Adds "did you mean" when one of `known` is close to `name`.
    pub fn with_suggestion<'a>(self, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        match closest(name, known) {
            Some(candidate) => self.with_help(format!("did you mean `{candidate}`?")),
            None => self,
        }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// The message with the source underlined, without a final newline.
    pub fn render(&self, sources: &Sources, color: bool) -> String {
        let level = if self.is_error() { Level::ERROR } else { Level::WARNING };
        let own_label = self.labels.iter().find(|(loc, _)| *loc == self.loc).map(|(_, text)| text.as_str());
        let others = self.labels.iter().filter(|(loc, _)| *loc != self.loc);
        let marks: Vec<_> = std::iter::once((self.loc, AnnotationKind::Primary, own_label))
            .chain(others.map(|(loc, text)| (*loc, AnnotationKind::Context, Some(text.as_str()))))
            .filter(|(loc, ..)| sources.position(*loc).is_some())
            .collect();
        let snippets = marks.chunk_by(|a, b| a.0.file == b.0.file).map(|marks| {
            let file = marks[0].0.file;
            let annotations = marks.iter().map(|(loc, kind, label)| kind.span(loc.bytes()).label(*label));
            Snippet::source(sources.text(file)).path(sources.name(file)).annotations(annotations)
        });
        let group = Group::with_title(level.primary_title(&self.message))
            .elements(snippets)
            .elements(self.help.iter().map(|text| Level::HELP.message(text)));
        if color { Renderer::styled() } else { Renderer::plain() }.render(&[group])
    }
}

/// The name in `known` that `name` is most likely a misspelling of.
pub fn closest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let distances = known.into_iter().map(|candidate| (strsim::damerau_levenshtein(name, candidate), candidate));
    distances.filter(|&(distance, _)| distance <= name.len().div_ceil(3)).min().map(|(_, candidate)| candidate)
}
