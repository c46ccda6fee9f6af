//! Messages about a file.

use std::path::Path;
use std::sync::Arc;
use std::{fmt, io};

/// How much a [`Diagnostic`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// The effect did not load.
    Error,
    /// The effect plays, but perhaps not as its author meant.
    Warning,
}

/// A place in a text. Both numbers count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    /// The line.
    pub line: usize,
    /// The character within it.
    pub column: usize,
}

/// Something wrong with a file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Diagnostic {
    /// The file at fault, which may be one that the loaded file refers to.
    pub file: Arc<Path>,
    /// Where in it, unless the fault is the whole file's.
    pub position: Option<Position>,
    /// Whether it stopped an effect from loading.
    pub severity: Severity,
    /// What is wrong.
    pub cause: String,
    /// What to do about it.
    pub remedy: String,
    /// The names of the effects that it concerns; empty if it concerns them all.
    pub effects: Vec<String>,
}

impl Diagnostic {
    /// Whether it stopped an effect from loading.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// The warning for this error, where it only costs an effect its sprite.
    pub(super) fn with_stand_in(self) -> Self {
        self.forgiven("a built-in sprite is drawn instead")
    }

    /// The warning for this error, where the effect plays all the same.
    pub(super) fn forgiven(self, instead: &str) -> Self {
        Self { severity: Severity::Warning, cause: format!("{}; {instead}", self.cause), ..self }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", self.file.display())?;
        if let Some(Position { line, column }) = self.position {
            write!(f, ":{line}:{column}")?;
        }
        let severity = if self.is_error() { "error" } else { "warning" };
        write!(f, ": {severity}: {}\n  help: {}", self.cause, self.remedy)
    }
}

/// Why an effect could not be had. It displays as its diagnostics, one after another.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", .diagnostics.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n"))]
pub struct LoadError {
    /// The errors; there is at least one.
    pub diagnostics: Vec<Diagnostic>,
}

/// What a diagnostic points at.
#[derive(Clone, Debug)]
pub(super) struct Place {
    pub(super) file: Arc<Path>,
    pub(super) position: Option<Position>,
}

impl Place {
    pub(super) fn whole(file: &Path) -> Self {
        Self { file: file.into(), position: None }
    }

    pub(super) fn error(&self, cause: impl Into<String>, remedy: impl Into<String>) -> Diagnostic {
        Diagnostic {
            file: self.file.clone(),
            position: self.position,
            severity: Severity::Error,
            cause: cause.into(),
            remedy: remedy.into(),
            effects: Vec::new(),
        }
    }

    pub(super) fn warning(
        &self,
        cause: impl Into<String>,
        remedy: impl Into<String>,
    ) -> Diagnostic {
        Diagnostic { severity: Severity::Warning, ..self.error(cause, remedy) }
    }

    pub(super) fn unreadable(&self, error: &io::Error) -> Diagnostic {
        self.error(format!("cannot read the file: {error}"), "check its path, permissions and size")
    }
}

/// Turns byte offsets of one file's text into places.
pub(super) struct Lines<'a> {
    file: Arc<Path>,
    text: &'a str,
    starts: Vec<usize>,
}

impl<'a> Lines<'a> {
    pub(super) fn new(file: &Path, text: &'a str) -> Self {
        let ends = text.match_indices(['\n', '\r']).map(|(at, _)| at);
        let ends = ends.filter(|&at| !text[at..].starts_with("\r\n"));
        let starts = [0].into_iter().chain(ends.map(|at| at + 1)).collect();
        Self { file: file.into(), text, starts }
    }

    pub(super) fn place(&self, offset: usize) -> Place {
        let offset = offset.min(self.text.len());
        let line = self.starts.partition_point(|&start| start <= offset);
        let before = &self.text[self.starts[line - 1]..self.text.floor_char_boundary(offset)];
        // Counting characters along an endless line would make loading it quadratic.
        let column = 1 + if before.len() < 4096 { before.chars().count() } else { before.len() };
        Place { file: self.file.clone(), position: Some(Position { line, column }) }
    }
}
