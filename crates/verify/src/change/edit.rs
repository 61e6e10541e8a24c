//! One edited file, before and after.

use std::sync::OnceLock;

use sextant_facts::Span;
use sextant_syntax::{SyntaxError, syntax_errors};

use super::Source;
use crate::diff::{self, Hunk};
use crate::words::mentions;

/// A file that was written, with what it came from: itself, or the file that was moved there.
pub(crate) struct Edit<'s> {
    pub(crate) old: Option<Source<'s>>,
    pub(crate) new: Source<'s>,
    pub(crate) hunks: Vec<Hunk>,
    new_errors: OnceLock<Vec<SyntaxError>>,
    old_errors: OnceLock<Vec<SyntaxError>>,
}

impl<'s> Edit<'s> {
    pub(super) fn new(old: Option<Source<'s>>, new: Source<'s>) -> Self {
        let hunks = diff::hunks(old.map_or("", |old| old.text), new.text);
        Self { old, new, hunks, new_errors: OnceLock::new(), old_errors: OnceLock::new() }
    }

    /// The old number of a line of the new text; none if the change wrote the line.
    pub(crate) fn old_line(&self, line: u32) -> Option<u32> {
        let earlier = self.hunks.partition_point(|hunk| hunk.after.start < line);
        match earlier.checked_sub(1).map(|last| &self.hunks[last]) {
            Some(hunk) => (line > hunk.after.end).then(|| line - hunk.after.end + hunk.before.end),
            None => Some(line),
        }
    }

    /// Whether the change wrote the line that holds `offset`.
    pub(crate) fn wrote(&self, offset: u32) -> bool {
        self.old_line(self.new.line_of(offset)).is_none()
    }

    /// Whether a line that the change wrote holds `word`.
    pub(crate) fn writes_word(&self, word: &str) -> bool {
        let mut written = self.hunks.iter().flat_map(|hunk| hunk.after.clone());
        written.any(|index| mentions(self.new.line(index + 1), word))
    }

    /// Whether the change wrote or removed a line within `span` of the new text.
    pub(crate) fn touches(&self, span: Span) -> bool {
        let (first, last) = (self.new.line_of(span.start), self.new.line_of(span.end));
        let next = self.hunks.partition_point(|hunk| hunk.after.end < first);
        self.hunks.get(next).is_some_and(|hunk| hunk.after.start < last)
    }

    pub(crate) fn syntax_errors(&self) -> &[SyntaxError] {
        self.new_errors.get_or_init(|| syntax_errors(self.new.file.dialect(), self.new.text))
    }

    /// Spares the new text the closer look for syntax errors.
    pub(crate) fn take_as_sound(&self) {
        self.new_errors.get_or_init(Vec::new);
    }

    pub(crate) fn old_syntax_errors(&self) -> &[SyntaxError] {
        let errors = |old: Source<'_>| syntax_errors(old.file.dialect(), old.text);
        self.old_errors.get_or_init(|| self.old.map(errors).unwrap_or_default())
    }

    /// Whether the new text parses, so that its facts can be trusted.
    pub(crate) fn parses(&self) -> bool {
        !self.new.facts.has_syntax_errors
    }

    /// Why the new text does not parse, where that need not be the change's fault.
    pub(crate) fn why_unparsed(&self) -> Option<&'static str> {
        if self.parses() {
            None
        } else if self.old.is_some_and(|old| old.facts.has_syntax_errors) {
            Some("it did not parse before the change either")
        } else {
            self.syntax_errors()
                .is_empty()
                .then_some("it uses syntax that the parser does not know")
        }
    }
}
