//! The tree as a draft would leave it, and the checks that are made there.

use itertools::Itertools;
use sextant_facts::{Dialect, Span};
use sextant_index::{File, Overlay, Skip, Snapshot};
use sextant_resolve::Resolver;
use sextant_syntax::Splice;
use sextant_verify::Planned;

use super::Draft;
use crate::{Line, Refusal};

/// Carries offsets across one file's splices.
pub(crate) struct Shift(Vec<(Span, Span)>);

impl Shift {
    pub(crate) fn new(splices: &[Splice]) -> Self {
        let (mut old_end, mut new_end) = (0, 0);
        let pair = |it: &Splice| {
            let start = new_end + (it.span.start - old_end);
            (old_end, new_end) = (it.span.end, start + it.text.len() as u32);
            (it.span, Span::new(start, new_end))
        };
        Self(splices.iter().map(pair).collect())
    }

    /// What each splice writes.
    pub(crate) fn written(&self) -> impl Iterator<Item = (Span, Span)> {
        self.0.iter().copied()
    }

    /// The new offset of an old one. Inside a splice, the error is where its text starts.
    pub(crate) fn forward(&self, at: u32) -> Result<u32, u32> {
        let last = self.0[..self.0.partition_point(|(old, _)| old.start <= at)].last();
        Self::across(at, last.copied())
    }

    /// The reverse of [`Self::forward`].
    pub(crate) fn back(&self, at: u32) -> Result<u32, u32> {
        let last = self.0[..self.0.partition_point(|(_, new)| new.start <= at)].last();
        Self::across(at, last.map(|&(old, new)| (new, old)))
    }

    fn across(at: u32, last: Option<(Span, Span)>) -> Result<u32, u32> {
        match last {
            Some((here, there)) if here.contains(at) => Err(there.start),
            Some((here, there)) => Ok(at - here.end + there.end),
            None => Ok(at),
        }
    }
}

impl<'s> Draft<'_, 's> {
    pub(crate) fn new_text(&self, file: &File) -> String {
        let text = self.text(file);
        Splice::apply(self.splices_of(file), text, (0..text.len()).into())
    }

    /// The tree with all that has been drafted so far.
    pub fn view(&self) -> Snapshot<'s> {
        self.snapshot().with(self.overlays())
    }

    fn overlays(&self) -> Vec<(String, Overlay)> {
        let moved = self.moves.files(self.snapshot());
        let gone = moved.iter().map(|it| (it.path().to_owned(), Overlay::Absent));
        let written = self.edited().chain(moved.iter().copied()).unique().map(|file| {
            let overlay = match (file.skip(), file.dialect()) {
                (Some(skip), _) => Overlay::Skipped(skip),
                (_, Dialect::Data | Dialect::Binary) => Overlay::Skipped(Skip::Binary),
                _ => Overlay::Text(self.new_text(file)),
            };
            (self.moves.after(file.path()), overlay)
        });
        let created =
            self.created.iter().map(|(path, it)| (path.clone(), Overlay::Text(it.clone())));
        gone.chain(written).chain(created).collect()
    }

    /// The file and the offset that are now what these will be. None for a new file.
    pub(crate) fn origin(&self, file: &File, at: u32) -> Option<(&'s File, u32)> {
        let old = self.snapshot().file(&self.moves.before(file.path()))?;
        Some((old, Shift::new(self.splices_of(old)).back(at).unwrap_or_else(|start| start)))
    }

    /// Refuses the draft if `keeps_meaning` does, which is given the tree after it, or if verify
    /// finds an error there.
    pub(crate) fn check(
        &self,
        planned: Planned<'_>,
        disabled_rules: &[String],
        keeps_meaning: impl FnOnce(&Self, &Resolver<'_>) -> Result<(), Refusal> + Send,
    ) -> Result<(), Refusal> {
        for file in self.edited() {
            let mut pairs = self.splices_of(file).iter().tuple_windows();
            if let Some((_, second)) = pairs.find(|(a, b)| a.span.end > b.span.start) {
                let place = (file, second.span.start, String::new());
                return Err(self.refusal("two changes fall on the same text", [place]));
            }
        }
        let overlays = self.overlays();
        let paths = overlays.iter().map(|(path, _)| path.clone()).collect_vec();
        let after = self.snapshot().with(overlays);
        tracing::debug!(files = paths.len(), "laid the draft over the tree");
        let (kept, errors) = rayon::join(
            || keeps_meaning(self, &Resolver::new(&after)),
            || {
                sextant_verify::errors_between(
                    [self.snapshot(), &after],
                    &paths,
                    planned,
                    disabled_rules,
                )
            },
        );
        tracing::debug!("checked the draft");
        kept?;
        let errors = errors.map_err(Refusal::new)?;
        if errors.is_empty() {
            return Ok(());
        }
        let placed = errors.iter().filter_map(|error| {
            let file = after.file(&error.path)?;
            let (file, at) = self.origin(file, after.facts(file).lines.span(error.line)?.start)?;
            Some((file, at, error.message.clone()))
        });
        let mut refusal = self.refusal("verify finds errors in the result", placed);
        let in_new_files = errors.iter().filter(|it| self.created.contains_key(&it.path));
        refusal.lines.extend(in_new_files.map(|it| Line {
            path: it.path.clone(),
            number: it.line,
            new_path: it.path.clone(),
            new_number: it.line,
            text: String::new(),
            note: it.message.clone(),
        }));
        Err(refusal)
    }
}
