//! A change under review, for the rules that read only facts.

use std::fmt;

use sextant_facts::Span;
use sextant_index::File;
use sextant_resolve::Definition;

use crate::analysis::Review;
use crate::analysis::reach::Reach;
use crate::report::quote;
use crate::view::{ChangeFacts, EditFacts};

/// Source text that is fit for a message, and for nothing else.
pub(crate) struct Quotation(String);

impl fmt::Display for Quotation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// What a rule is given if it must not read source text. A rule's `check` picks this or the whole
/// [`Review`] by the type of its first parameter.
#[derive(Clone, Copy)]
pub(crate) struct FactsReview<'r, 'c, 's>(&'r Review<'c, 's>);

impl<'r, 'c, 's> FactsReview<'r, 'c, 's> {
    pub(crate) fn change(self) -> ChangeFacts<'c, 's> {
        self.0.change.into()
    }

    /// The edited source files whose facts can be trusted.
    pub(crate) fn parsed_edits(self) -> impl Iterator<Item = EditFacts<'c, 's>> {
        self.0.parsed_edits().map(EditFacts::from)
    }

    pub(crate) fn reach(self) -> &'r Reach<'s> {
        self.0.reach()
    }

    /// A declaration's header and its place, as the help of a finding that does not fit it.
    pub(crate) fn declaration(self, of: Definition<'s>) -> String {
        let (change, symbol) = (self.change(), of.symbol());
        let header = Span::new(symbol.at, symbol.header_end);
        let edit = change.edit(of.file.path());
        let is_changed = edit.is_some_and(|edit| edit.before().is_some() && edit.touches(header));
        format!(
            "{} {}, at {}:{}",
            if is_changed { "the change wrote" } else { "see" },
            self.quote(of.file, header),
            change.shown(of.file.path()),
            of.line()
        )
    }

    /// Some of a file's present text, on one line and with its secrets masked.
    pub(crate) fn quote(self, file: &'s File, span: Span) -> Quotation {
        Quotation(self.0.change.now.source(file).map(|it| quote(it, span)).unwrap_or_default())
    }
}

impl<'r, 'c, 's> From<&'r Review<'c, 's>> for FactsReview<'r, 'c, 's> {
    fn from(review: &'r Review<'c, 's>) -> Self {
        Self(review)
    }
}
