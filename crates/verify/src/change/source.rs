//! The tree at one moment, and a file's text in it.

use sextant_facts::{Facts, MarkKind, ReferenceId, Span, Symbol};
use sextant_index::{File, Snapshot};
use sextant_resolve::{Definition, Resolution, Resolver};

use crate::baseline::is_read;

/// The tree at one moment.
pub(crate) struct View<'s> {
    pub(crate) snapshot: &'s Snapshot<'s>,
    pub(crate) resolver: Resolver<'s>,
}

impl<'s> View<'s> {
    pub(crate) fn new(snapshot: &'s Snapshot<'s>) -> Self {
        Self { snapshot, resolver: Resolver::new(snapshot) }
    }

    pub(crate) fn with_libraries(snapshot: &'s Snapshot<'s>) -> Self {
        Self { snapshot, resolver: Resolver::with_libraries(snapshot) }
    }

    /// What a use refers to, if that is a definition in the project.
    pub(crate) fn definition(&self, file: &'s File, used: ReferenceId) -> Option<Definition<'s>> {
        match self.resolver.reference(file, used) {
            Resolution::Found(definition) => Some(definition),
            _ => None,
        }
    }

    /// A file's text and facts; none if it has none.
    pub(crate) fn source(&self, file: &'s File) -> Option<Source<'s>> {
        let text = if is_read(file.dialect()) { self.snapshot.whole_text(file)? } else { "" };
        Some(Source { file, text, facts: self.snapshot.facts(file) })
    }
}

/// One version of a file.
#[derive(Clone, Copy)]
pub(crate) struct Source<'s> {
    pub(crate) file: &'s File,
    pub(crate) text: &'s str,
    pub(crate) facts: &'s Facts,
}

impl<'s> Source<'s> {
    pub(crate) fn line_of(&self, offset: u32) -> u32 {
        self.facts.lines.line_of(offset)
    }

    pub(crate) fn line(&self, line: u32) -> &'s str {
        self.facts.lines.text(line, self.text)
    }

    /// The text of the line that holds `offset`.
    pub(crate) fn line_at(&self, offset: u32) -> &'s str {
        self.line(self.line_of(offset))
    }

    pub(crate) fn is_marked(&self, offset: u32, kinds: &[MarkKind]) -> bool {
        self.facts.marks.iter().any(|mark| mark.span.contains(offset) && kinds.contains(&mark.kind))
    }

    pub(crate) fn functions_around(
        &self,
        offset: u32,
    ) -> impl Iterator<Item = &'s Symbol> + use<'s> {
        self.facts.symbols_around(offset).map(|(_, it)| it).filter(|it| it.kind.is_callable())
    }

    /// Each line's number, counted from 1, with its span.
    pub(crate) fn line_spans(&self) -> impl Iterator<Item = (u32, Span)> + use<'s> {
        let lines = &self.facts.lines;
        (1..).map_while(|line| Some((line, lines.span(line)?)))
    }
}
