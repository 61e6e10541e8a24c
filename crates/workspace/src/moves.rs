//! Moves, which may change nothing but the spelling of a name.

use std::hash::BuildHasher;
use std::path::Path;

use itertools::Itertools;
use rustc_hash::FxBuildHasher;
use sextant_edit::EditPlan;
use sextant_index::Root;
use sextant_index::spelling::{composed, folded};

use crate::failure::Result;
use crate::roots::{Place, Roots};

/// Where a move of `from` to `path` ends. That may exist already.
pub(crate) fn destination(roots: &Roots, from: &Place, path: &str) -> Result<Place> {
    let to = roots.entry(path)?;
    let typed = Path::new(path).file_name().filter(|_| to.real == from.real);
    let respelled = typed.map(|name| roots.as_it_is(to.real.with_file_name(name)));
    Ok(respelled.filter(|it| differ_in_spelling(from, it)).unwrap_or(to))
}

/// Whether the disk finds `from` at `to`, and nothing else.
pub(crate) fn is_respelling(roots: &Roots, from: &Place, to: &Place) -> bool {
    differ_in_spelling(from, to) && roots.entry(&to.name).is_ok_and(|it| it.real == from.real)
}

fn differ_in_spelling(one: &Place, other: &Place) -> bool {
    one.name != other.name && folded(&one.name) == folded(&other.name)
}

/// Adds a move to `plan`. A name is respelled by way of a third: a shell may take the two for
/// one, and undoing tells whether a move was made by which of its ends exists.
pub(crate) fn add(
    roots: &Roots,
    plan: EditPlan<Place>,
    from: &Place,
    to: &Place,
) -> EditPlan<Place> {
    let between = differ_in_spelling(from, to).then(|| {
        let name = format!(".sextant-{:x}", FxBuildHasher.hash_one(&from.real));
        roots.as_it_is(from.real.with_file_name(name))
    });
    let stops = [from].into_iter().chain(&between).chain([to]);
    stops.tuple_windows().fold(plan, |plan, (from, to)| plan.rename(from, to))
}

/// What the user must still do after a move that git does not notice.
pub(crate) fn advice(root: &Root, from: &Place, to: &Place) -> Option<String> {
    let git = root.git()?;
    let overlooked = git.repository.overlooked();
    let is_unnoticed = overlooked.case
        && overlooked.key(&from.name) == overlooked.key(&to.name)
        && composed(&from.name) != composed(&to.name);
    is_unnoticed.then(|| {
        format!(
            "Git ignores case here, so it would go on committing `{from}` under that name. \
             If it is tracked, record the new one with `git rm -r --cached` and `git add`."
        )
    })
}
