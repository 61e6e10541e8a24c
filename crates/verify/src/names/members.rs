//! What the rest of a project says of a member's name, whatever type it is on.

use sextant_facts::{Reference, Role};
use sextant_index::File;

use super::{Dangling, Doubt, doubt_if, is_member};
use crate::view::TreeFacts;

/// Whether any code assigns to a member of this name.
pub fn is_assigned_anywhere(tree: TreeFacts<'_, '_>, name: &str) -> bool {
    is_assigned_where(tree, name, |_, _| true)
}

/// Whether any code assigns to a member of this name, in a way that `counts`.
pub(super) fn is_assigned_where(
    tree: TreeFacts<'_, '_>,
    name: &str,
    counts: impl Fn(&File, &Reference) -> bool,
) -> bool {
    tree.files_using(name).into_iter().any(|file| {
        let facts = tree.facts(file);
        let name = facts.names.find(name);
        let assigns =
            |it: &&Reference| Some(it.name) == name && it.role == Role::Write && is_member(it);
        facts.references.iter().filter(assigns).any(|it| counts(file, it))
    })
}

/// An assignment anywhere may be to this very value.
pub fn rule_out_assignment(used: &Dangling<'_, '_>) -> Result<(), Doubt> {
    let is_assigned = is_assigned_anywhere(used.tree, used.name());
    doubt_if(is_assigned, "some code assigns to a member of this name")
}

/// The value may be of another type than the inferred one, if any has or is given such a member.
pub fn rule_out_other_types(used: &Dangling<'_, '_>) -> Result<(), Doubt> {
    let name = used.name();
    let has_member = |file: &&File| {
        file.language() == used.source.file.language()
            && used.tree.facts(file).symbols_named(name).any(|(_, it)| it.parent.is_some())
    };
    doubt_if(name.starts_with("__"), "such names are the runtime's or a tool's")?;
    doubt_if(
        used.tree.files_defining(name).iter().any(has_member),
        "another type has a member of this name",
    )?;
    rule_out_assignment(used)
}

/// A name that other files used before the change must come from somewhere.
pub fn rule_out_earlier_uses(used: &Dangling<'_, '_>) -> Result<(), Doubt> {
    let began_with_change = |file: &File| {
        let old = used.change.edit(file.path()).and_then(|edit| edit.before());
        file == used.source.file || old.is_some_and(|old| !old.spells(used.name()))
    };
    let is_new = used.tree.files_using(used.name()).into_iter().all(began_with_change);
    doubt_if(!is_new, "other files already use this name")
}
