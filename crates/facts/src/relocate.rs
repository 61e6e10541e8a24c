//! Carries the facts of code over to the text that the code was lifted from.

use crate::{Facts, Lines, Span};

impl Facts {
    /// Makes these the facts of `text`. `place` gives the offset there of each offset in the code,
    /// and keeps their order.
    pub fn relocate(&mut self, text: &str, place: impl Fn(u32) -> u32) {
        self.lines = Lines::new(text);
        let moved = |at: &mut u32| *at = place(*at);
        let spans = (self.symbols.iter_mut().map(|it| &mut it.span))
            .chain(self.imports.iter_mut().map(|it| &mut it.span))
            .chain(self.handovers.iter_mut().map(|it| &mut it.span))
            .chain(self.assignments.iter_mut().map(|it| &mut it.span))
            .chain(self.matches.iter_mut().map(|it| &mut it.span))
            .chain(self.literals.iter_mut().map(|it| &mut it.head))
            .chain(self.marks.iter_mut().map(|it| &mut it.span))
            .chain(self.decorators.iter_mut().map(|it| &mut it.span));
        spans.flat_map(|Span { start, end }| [start, end]).for_each(moved);
        (self.symbols.iter_mut().flat_map(|it| [&mut it.at, &mut it.header_end]))
            .chain(self.references.iter_mut().map(|it| &mut it.at))
            .chain(self.keywords.iter_mut().map(|it| &mut it.at))
            .chain(self.mentions.iter_mut().map(|it| &mut it.at))
            .chain(self.literals.iter_mut().flat_map(|it| &mut it.keys).map(|it| &mut it.at))
            .for_each(moved);
    }
}
