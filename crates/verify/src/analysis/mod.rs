//! What several rules need to know of a change, each part worked out once and only if asked for.

pub(crate) mod calls;
pub(crate) mod elision;
pub(crate) mod faults;
pub(crate) mod implementers;
pub(crate) mod literals;
pub(crate) mod losses;
pub(crate) mod mentions;
pub(crate) mod reach;
pub(crate) mod retyped;
mod signature;

use std::cell::OnceCell;

use sextant_facts::{Facts, Reference, Span, Symbol};

use crate::change::{Change, Edit};
use crate::names::{Dangling, dangling};
use crate::view::FileFacts;
use reach::Reach;

/// A file with this many faults of one kind is not searched for more.
pub(crate) const MAX_FINDINGS_PER_FILE: usize = 1000;

pub(crate) struct Review<'c, 's> {
    pub(crate) change: &'c Change<'s>,
    reach: OnceCell<Reach<'s>>,
    dangling: OnceCell<Vec<Dangling<'c, 's>>>,
}

impl<'c, 's> Review<'c, 's> {
    pub(crate) fn new(change: &'c Change<'s>) -> Self {
        Self { change, reach: OnceCell::new(), dangling: OnceCell::new() }
    }

    /// The edited source files whose facts can be trusted.
    pub(crate) fn parsed_edits(&self) -> impl Iterator<Item = &'c Edit<'s>> + use<'c, 's> {
        self.change.edits.iter().filter(|edit| edit.new.file.dialect().is_source() && edit.parses())
    }

    pub(crate) fn reach(&self) -> &Reach<'s> {
        self.reach.get_or_init(|| Reach::new(self.change))
    }

    pub(crate) fn dangling(&self) -> &[Dangling<'c, 's>] {
        self.dangling.get_or_init(|| {
            let sites = self.reach().sites.iter();
            let files =
                sites.map(|it| (FileFacts { file: it.file, facts: it.facts }, &it.affected));
            dangling::find(self.change.into(), &files.collect::<Vec<_>>())
        })
    }
}

pub(crate) fn name_span(facts: &Facts, symbol: &Symbol) -> Span {
    Span::new(symbol.at, symbol.at + facts[symbol.name].len() as u32)
}

pub(crate) fn use_span(facts: &Facts, used: &Reference) -> Span {
    Span::new(used.at, used.at + facts[used.name].len() as u32)
}
