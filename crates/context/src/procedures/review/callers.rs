//! The uses of changed definitions that the change leaves as they were.

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use sextant_facts::Role;
use sextant_index::Snapshot;
use sextant_resolve::{Definition, Resolver, Use};
use sextant_syntax::counted;

use super::code::Placed;
use super::pieces::Fate;
use crate::draft::{DiffLine, Draft};
use crate::paths::Part;
use crate::procedures::{definition, uses};

const MAX_DEFINITIONS: usize = 12;
/// A name in more files than this takes too long to resolve.
const MAX_HOLDERS: usize = 300;
/// Code may take all but one part in this many of the room.
const SHARE: usize = 4;
/// A list needs this much to say anything, and says enough in this much.
const LIST_BYTES: (usize, usize) = (300, 2500);
/// About what a list's heading takes, and each of its rows.
const ROW_BYTES: usize = 160;

pub(super) struct Callers<'s>(Vec<(Definition<'s>, Vec<Use<'s>>)>);

impl<'s> Callers<'s> {
    /// `all` come best first.
    pub(super) fn find(now: &'s Snapshot<'s>, all: &[Placed<'_, 's>]) -> Self {
        let resolver = Resolver::new(now);
        let written: FxHashSet<_> = (all.iter())
            .flat_map(|it| it.piece.whole.iter().map(move |line| (it.file, line)))
            .filter_map(|(file, line)| {
                Some((file?, line.present()?)).filter(|_| matches!(line, DiffLine::Written(_)))
            })
            .collect();
        let changed = (all.iter())
            .filter(|it| matches!(it.piece.fate, Fate::NewSignature | Fate::Edited))
            .filter_map(|it| Some(resolver.definition(it.file?, it.piece.symbol?)))
            .filter(|it| !it.is_test() && now.files_using(it.name()).len() <= MAX_HOLDERS)
            .take(MAX_DEFINITIONS)
            .collect_vec();
        let untouched = |changed: Definition<'s>| {
            let mut uses = resolver.uses_reaching(&[changed]);
            uses.retain(|used| {
                used.role() != Role::Import && !written.contains(&(used.file, used.line()))
            });
            uses.sort_by_cached_key(|it| {
                (it.is_test(), !it.is_exact(), Part::of(it.file), it.file, it.at())
            });
            uses.dedup_by_key(|used| (used.file, used.line()));
            (!uses.is_empty()).then_some((changed, uses))
        };
        Self(changed.into_par_iter().filter_map(untouched).collect())
    }

    /// The bytes to keep free for the lists.
    pub(super) fn room(&self, draft: &Draft<'_>) -> usize {
        let rows: usize = self.0.iter().map(|(_, uses)| 1 + uses.len()).sum();
        (draft.free() / SHARE).min(rows * ROW_BYTES)
    }

    /// Leaves `spare` bytes free.
    pub(super) fn write(&self, draft: &mut Draft<'s>, spare: usize) {
        for (index, (changed, uses)) in self.0.iter().enumerate() {
            let free = draft.free().saturating_sub(spare);
            let bytes = (free / (self.0.len() - index)).clamp(LIST_BYTES.0, LIST_BYTES.1);
            let room = draft.wanting(bytes.min(free));
            let (count, name) = (counted(uses.len(), "use"), changed.qualified_name());
            let rest = format!("`refs {}`", definition::target(draft, *changed));
            let title = format!("{count} of {name} that the change does not touch");
            draft.rows(&title, &uses.iter().map(uses::row).collect_vec(), &rest, room);
        }
    }
}
