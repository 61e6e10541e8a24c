//! `move`: a file or folder, what must go with it, and the imports of them and in them.

mod check;
mod manifests;
mod mentions;

use itertools::Itertools;
use rustc_hash::FxHashSet;
use sextant_facts::{Kind, Language};
use sextant_index::tree::{beneath, split};
use sextant_index::{File, Snapshot};
use sextant_syntax::dialect_of;

use crate::Refusal;
use crate::language::{self, Draft};

/// A move that has been drafted.
pub(crate) struct Moving<'s> {
    /// The source files that move, or that may name one that does.
    concerned: Vec<&'s File>,
    /// In a file that is left as it is, no other name can change its meaning unless one of these does.
    pub(crate) names: FxHashSet<String>,
}

impl<'s> Moving<'s> {
    pub(crate) fn draft(draft: &mut Draft<'_, 's>, from: &str, to: &str) -> Result<Self, Refusal> {
        let snapshot = draft.snapshot();
        let shown = |path: &str| snapshot.root().display(path);
        let language = snapshot.file(from).and_then(File::language);
        if language.is_some()
            && language != dialect_of(to).language()
            && split(from).1.contains('.')
        {
            let reason = format!(
                "`{}` is not a file of the same language; give the whole new path",
                shown(to)
            );
            return Err(Refusal::new(reason));
        }
        let all = companions(snapshot, from, to);
        for (from, to) in &all {
            if snapshot.file(to).is_some() || snapshot.folder(to).is_some() {
                let (from, to) = (shown(from), shown(to));
                return Err(Refusal::new(format!("`{from}` must move too, and `{to}` exists")));
            }
            draft.moves.add(from, to);
        }
        let moved = draft.moves.files(snapshot);
        let mut concerned = moved.clone();
        for file in &moved {
            concerned.extend(draft.resolver.possible_importers(file));
        }
        for (from, _) in draft.moves.iter() {
            concerned.extend(snapshot.files_spelling(mentions::stem(from)));
        }
        concerned.retain(|it| it.language().is_some() && it.skip().is_none());
        let concerned = concerned.into_iter().sorted().dedup().collect_vec();

        manifests::mend(draft);
        let families = concerned.iter().copied().into_group_map_by(|it| it.family());
        for (family, files) in
            families.into_iter().sorted_by_key(|(it, _)| it.map(|it| it as usize))
        {
            if let Some(language) = language::of(family) {
                (language.mend_imports)(draft, &files)?;
            }
        }
        for file in moved.iter().filter(|it| it.language().is_some()).unique_by(|it| it.family()) {
            draft.note_unread(file);
        }
        mentions::list(draft, &moved);
        Ok(Self { concerned, names: names_at_stake(draft, &moved) })
    }
}

/// The names that the moved files offer or go by.
fn names_at_stake<'s>(draft: &Draft<'_, 's>, moved: &[&'s File]) -> FxHashSet<String> {
    let symbols = moved.iter().flat_map(|&it| draft.resolver.source(it).symbols());
    let offered = symbols.filter(|it| {
        it.parent().is_none_or(|it| it.kind() == Kind::Module)
            && (it.kind() != Kind::Import || it.is_public())
    });
    let stems = draft.moves.iter().flat_map(|(from, to)| [from, to]).map(mentions::stem);
    let names = offered.map(|it| it.name().to_owned()).chain(stems.map(str::to_owned));
    names.filter(|it| !it.is_empty()).collect()
}

/// What must move if this does, itself included.
fn companions(snapshot: &Snapshot<'_>, from: &str, to: &str) -> Vec<(String, String)> {
    let inside = snapshot.folder(from).into_iter().flat_map(|it| it.all_files());
    let languages: Vec<Language> =
        inside.chain(snapshot.file(from)).filter_map(File::language).unique().collect();
    let mut all = Vec::new();
    for language in languages.into_iter().filter_map(|it| language::of(Some(it))) {
        all.extend((language.moves_with)(snapshot, from, to));
        let twins = language.twins(from).into_iter().zip(language.twins(to));
        all.extend(
            twins.filter(|(twin, _)| snapshot.file(from).and(snapshot.file(twin)).is_some()),
        );
    }
    // A folder comes before what it holds.
    all.insert(0, (from.to_owned(), to.to_owned()));
    all.sort_by_key(|(it, _)| beneath(from, it).is_none());
    all.into_iter().unique().collect()
}
