//! Resolves the files that a move concerns again. Each name must lead where it did.

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use sextant_facts::{Facts, ImportId, Kind, NameId};
use sextant_index::File;
use sextant_resolve::{Definition, Resolution, Resolver};

use super::Moving;
use crate::Refusal;
use crate::draft::Shift;
use crate::language::Draft;

impl<'s> Moving<'s> {
    pub(crate) fn check(&self, draft: &Draft<'_, 's>, after: &Resolver<'_>) -> Result<(), Refusal> {
        let files = self.concerned.iter().copied().chain(draft.edited()).sorted().dedup();
        let faults: Vec<_> = (files.collect_vec().into_par_iter())
            .flat_map_iter(|old| {
                let new = after.snapshot.file(&draft.moves.after(old.path()));
                let faults =
                    new.map(|new| faults(draft, after, &self.names, old, new)).unwrap_or_default();
                faults.into_iter().map(move |(at, note)| (old, at, note))
            })
            .collect();
        if faults.is_empty() {
            return Ok(());
        }
        Err(draft.refusal("these places would break, and cannot be mended by a path", faults))
    }
}

/// Each offset in the old file at which something goes wrong, and what does.
fn faults<'a, 's>(
    draft: &Draft<'_, 's>,
    after: &Resolver<'a>,
    names: &FxHashSet<String>,
    old: &'s File,
    new: &'a File,
) -> Vec<(u32, String)> {
    let (before, shift) = (draft.resolver, Shift::new(draft.splices_of(old)));
    let (was, now) = (before.snapshot.facts(old), after.snapshot.facts(new));
    let back = |at| shift.back(at).unwrap_or_else(|start| start);
    let mut found = Vec::new();

    let (known, broken) = (unresolved(before, old), unresolved(after, new));
    if broken.len() > known.len() {
        let fresh = broken.into_iter().filter(|(_, it)| known.iter().all(|(_, known)| known != it));
        found.extend(fresh.map(|(at, it)| (back(at), format!("`{it}` would lead nowhere"))));
    }
    let is_moved = draft.moves.moved(old.path()).is_some();
    let changes =
        draft.splices_of(old).iter().flat_map(|it| [it.span.of(draft.text(old)), &it.text]);
    let written: FxHashSet<_> =
        changes.flat_map(|it| it.split(|c: char| !c.is_alphanumeric() && c != '_')).collect();
    let at_stake = |facts: &Facts| {
        let all = (0..facts.names.count()).map(NameId::new);
        all.map(|it| is_moved || names.contains(&facts[it]) || written.contains(&facts[it]))
            .collect_vec()
    };
    let (was_at_stake, is_at_stake) = (at_stake(was), at_stake(now));
    let earlier = was.references().filter(|(_, it)| was_at_stake[it.name.index()]);
    let earlier: FxHashMap<_, _> =
        earlier.map(|(id, it)| ((it.at, &was[it.name], it.role), id)).collect();
    for (id, used) in now.references().filter(|(_, it)| is_at_stake[it.name.index()]) {
        let name = &now[used.name];
        let earlier = shift.back(used.at).ok().and_then(|at| earlier.get(&(at, name, used.role)));
        let meant = earlier.map(|&id| before.referents(old, id)).unwrap_or_default();
        let means = after.referents(new, id);
        let is_kept = |it: &Definition<'s>| {
            let path = draft.moves.after(it.file.path());
            it.kind() == Kind::Module || means.iter().any(|it| it.file.path() == path)
        };
        let could_reach = meant.iter().all(|&it| before.can_reach(old, it));
        if !meant.is_empty() && !meant.iter().any(is_kept) {
            found.push((back(used.at), format!("`{name}` would not mean what it does")));
        } else if could_reach
            && !means.is_empty()
            && !means.iter().any(|&it| after.can_reach(new, it))
        {
            found.push((back(used.at), format!("`{name}` is not visible from there")));
        }
    }
    found
}

/// The offset and the specifier of each import that does not lead into the project.
fn unresolved<'s>(resolver: &Resolver<'s>, file: &'s File) -> Vec<(u32, &'s str)> {
    let facts = resolver.snapshot.facts(file);
    let is_lost = |&(index, _): &(usize, _)| {
        !matches!(
            resolver.import(file, ImportId::new(index)),
            Resolution::Found(_) | Resolution::Module(_)
        )
    };
    let lost = facts.imports.iter().enumerate().filter(is_lost);
    lost.map(|(_, it)| (it.span.start, &facts[it.specifier])).unique_by(|it| it.1).collect()
}
