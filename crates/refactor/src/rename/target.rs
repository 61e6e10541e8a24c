//! What is to be renamed, and whether it may be.

use itertools::Itertools;
use sextant_facts::{Expr, Kind, Role, Span};
use sextant_index::{File, Snapshot};
use sextant_resolve::{Definition, Resolution, is_nominal};
use sextant_syntax::printable;

use super::family::Family;
use super::spots::Form;
use crate::Refusal;
use crate::language::{self, Draft};
use crate::words::span_of;

/// The one definition that a target means, and its family.
pub(super) fn find<'s>(
    draft: &Draft<'_, 's>,
    target: &str,
) -> Result<(Definition<'s>, Family<'s>), Refusal> {
    let (resolver, shown) = (draft.resolver, printable(target));
    let mut found = resolver.find_anywhere(target).map_err(Refusal::new)?;
    if found.is_empty() {
        found = resolver.undeclared(target);
    }
    let spelling = resolver.spelling(target);
    if spelling == Some("") {
        return Err(Refusal::new(format!("no definition or use of a name stands at `{shown}`")));
    }
    let Some(&root) = found.first() else {
        return Err(Refusal::new(format!(
            "the project does not define `{shown}`. A library's symbol cannot be renamed, and a \
             module is renamed by `move`"
        )));
    };
    let refuse = |why: &str| Err(draft.refusal(format!("`{}` {why}", root.title()), [row(root)]));
    if root.file.is_library() {
        return Err(Refusal::new(format!(
            "`{shown}` belongs to a library, in {}",
            root.file.path()
        )));
    }
    if language::of(root.file.language()).is_none() {
        return refuse(
            "is in a language that is only matched by name, so its uses are not certain",
        );
    }
    let name = spelling.map_or(root.name(), |it| resolver.keep(it));
    let is_file = root.kind() == Kind::Component || matches!(root.symbol().value, Expr::Module(_));
    if is_file && root.kind() != Kind::Field && root.kind() != Kind::Variable {
        return refuse("is called after its file, so `move` renames it");
    }
    if root.kind() == Kind::Module && is_nominal(root.file) {
        return refuse("is a namespace, which is not renamed");
    }
    let is_spelled = span_of(root.symbol().at, name).of(draft.text(root.file)) == name;
    let is_derived = [root.spellings(), root.kin_spellings()].concat().iter().any(|it| it == name);
    if name.is_empty() || (name == root.name() && !is_spelled && !root.is_constructor()) {
        return refuse("has no name of its own");
    }
    let family = Family::gather(resolver, root, if is_derived { root.name() } else { name });
    if found.iter().any(|it| !family.members.contains(it)) {
        let reason = format!("`{shown}` may mean any of these; give one as PATH:LINE");
        return Err(draft.refusal(reason, found.into_iter().map(row)));
    }
    Ok((root.owner().filter(|it| family.members.contains(it)).unwrap_or(root), family))
}

pub(super) fn row(it: Definition<'_>) -> (&File, u32, String) {
    (it.file, it.symbol().at, format!("{} {}", it.kind().label(), it.title()))
}

/// Fails unless the family can give up its name, and take the `new` one.
pub(super) fn check_names<'s>(
    draft: &Draft<'_, 's>,
    root: Definition<'s>,
    family: &Family<'s>,
    new: &str,
) -> Result<(), Refusal> {
    if new == family.name {
        return Err(Refusal::new(format!("it is called `{new}` already")));
    }
    let refusing = |it: Definition<'s>| (language::of(it.file.language())?.refuses_name)(it, new);
    if let Some(why) = family.members.iter().copied().chain([root]).find_map(refusing) {
        return Err(Refusal::new(format!("`{}` {why}", printable(new))));
    }
    if let Some((member, why)) = claim(draft.resolver.snapshot, family) {
        let reason = format!("`{}` must keep its name: {why}", member.title());
        return Err(draft.refusal(reason, [row(member)]));
    }
    // A field that embeds a type is called after it.
    let spots = family.spots.values().flatten().filter(|it| family.meant_at(it, false).0);
    let mut foreign = spots.filter(|spot| {
        spot.readings.iter().any(|it| match it.form {
            Form::Use(id, Role::Type | Role::Inherit) if it.meant.is_empty() => {
                draft.resolver.reference(spot.file, id) == Resolution::External
            }
            _ => false,
        })
    });
    foreign.next().map_or(Ok(()), |spot| {
        let reason = format!("`{}` is called after a library's type", root.title());
        Err(draft.refusal(reason, [(spot.file, spot.at, String::new())]))
    })
}

/// A member whose name is not the project's to choose, and why.
pub(super) fn claim<'s>(
    snapshot: &Snapshot<'_>,
    family: &Family<'s>,
) -> Option<(Definition<'s>, String)> {
    let is_fixed = |it: &Definition<'s>| {
        let header = Span::new(it.symbol().span.start, it.symbol().header_end);
        let header = header.of(snapshot.text(it.file).unwrap_or_default());
        language::of(it.file.language()).is_some_and(|language| (language.fixes_name)(*it, header))
    };
    let fixed = family.definitions().filter(is_fixed).sorted().next();
    (fixed.map(|it| (it, "the language or its standard library uses it by that name".to_owned())))
        .or_else(|| family.claims.first().cloned())
}
