//! What one run of a checker found, and how far it got.

use serde::{Deserialize, Serialize};

/// A compiler's passes, in order. An error in one keeps it from the later ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Pass {
    /// Reading its settings, and parsing.
    Syntax,
    Imports,
    #[default]
    Types,
    /// Borrows, patterns and the like.
    Flow,
    Lints,
}

/// How much a diagnostic says that it matters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Level {
    Error,
    #[default]
    Unstated,
    /// A warning or a note.
    Lesser,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Diagnostic {
    /// From the root, or absolute if it is outside.
    pub(crate) path: String,
    /// Counted from 1.
    pub(crate) line: u32,
    /// Counted from 1; 0 if none is given.
    pub(crate) column: u32,
    pub(crate) level: Level,
    pub(crate) code: String,
    pub(crate) message: String,
    pub(crate) help: Option<String>,
    /// The folder or first file of what is compiled in one go, such as a crate. Empty if all is.
    pub(crate) unit: String,
    pub(crate) pass: Pass,
    /// The units that depend on this one are not checked.
    pub(crate) stops_dependents: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Reading {
    pub(crate) diagnostics: Vec<Diagnostic>,
    /// The units that are known to have been checked without an error.
    pub(crate) passed: Vec<String>,
    /// The files of the units that passed, if the checker tells them.
    pub(crate) read: Option<Vec<String>>,
    /// Nothing tells where the checker stops, as with a build or a script.
    pub(crate) is_opaque: bool,
}

impl Reading {
    pub(crate) fn of(diagnostics: Vec<Diagnostic>) -> Self {
        Self { diagnostics, ..Self::default() }
    }

    pub(crate) fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.diagnostics.iter().filter(|it| it.level == Level::Error)
    }

    /// Whether the file is known to be in no unit, as when it is for another platform or feature.
    pub(crate) fn leaves_out(&self, path: &str, holds: impl Fn(&str, &str) -> bool) -> bool {
        self.read.as_ref().is_some_and(|read| !read.iter().any(|it| it == path))
            && !self.errors().any(|it| it.stops_dependents && !self.passed_with(path, &holds))
    }

    fn passed_with(&self, path: &str, holds: impl Fn(&str, &str) -> bool) -> bool {
        self.passed.iter().any(|it| holds(it, path))
    }

    /// An error that may have kept the checker from the types of the file at `path`.
    pub(crate) fn obstacle_to(
        &self,
        path: &str,
        holds: impl Fn(&str, &str) -> bool,
    ) -> Option<&Diagnostic> {
        let own = || self.errors().filter(|it| holds(&it.unit, path));
        if own().any(|it| it.pass >= Pass::Types) || self.passed_with(path, &holds) {
            return None;
        }
        own().next().or_else(|| self.errors().find(|it| it.stops_dependents))
    }
}
