//! What a use meant before the change.

use rustc_hash::FxHashMap;
use sextant_facts::{Origin, Reference, ReferenceId, Role};
use sextant_resolve::{Definition, Module, Resolution};

use super::dangling::Lookup;
use super::{Candidate, Doubt, Evidence, Suspicion, base_name, doubt_if, is_member};
use crate::checks;
use crate::view::{ChangeFacts, EditFacts, FileFacts};

/// How many of a name's earlier uses in a file are consulted.
const MAX_EARLIER_USES: usize = 24;

/// What a name meant at its place before the change.
#[derive(Clone, Copy)]
pub enum Was<'s> {
    /// The use is new, or meant nothing of the project's.
    Nothing,
    /// An import, parameter or variable of the file itself.
    Binding(Definition<'s>),
    /// A definition of the project.
    Definition(Definition<'s>),
    /// A module of the project.
    Module(Module<'s>),
}

pub(super) fn of_unchanged_use<'c, 's>(
    change: ChangeFacts<'c, 's>,
    used: &Candidate<'c, 's>,
) -> Result<Was<'s>, Doubt> {
    let earlier = Candidate { tree: change.before(), ..*used };
    match earlier.tree.reference(used.source.file, used.id) {
        Resolution::Found(_) if was_missing(&earlier) => {
            Err(Doubt("it was out of reach before too"))
        }
        Resolution::Found(_) if has_new_receiver(&earlier, used) => Ok(Was::Nothing),
        Resolution::Found(definition) => Ok(Was::Definition(definition)),
        Resolution::Module(module) => Ok(Was::Module(module)),
        _ => Err(Doubt("it led nowhere in the project before the change either")),
    }
}

/// Whether a member is now looked up on another type, so that what it was says nothing.
fn has_new_receiver<'s>(before: &Candidate<'_, 's>, now: &Candidate<'_, 's>) -> bool {
    before.receiver().zip(now.receiver()).is_some_and(|(before, now)| before.name() != now.name())
}

type UsesByName<'s> = FxHashMap<&'s str, Vec<ReferenceId>>;

pub(super) fn uses_by_name(source: Option<FileFacts<'_>>) -> UsesByName<'_> {
    let mut uses = UsesByName::default();
    if let Some(FileFacts { facts, .. }) = source {
        for (id, used) in facts.references() {
            uses.entry(&facts[used.name]).or_default().push(id);
        }
    }
    uses
}

/// Goes by the nearest use of the same name in the old text.
pub(super) fn of_edited_use<'c, 's>(
    change: ChangeFacts<'c, 's>,
    edit: EditFacts<'c, 's>,
    used: &Candidate<'c, 's>,
    uses: &UsesByName<'s>,
) -> Result<Was<'s>, Doubt> {
    let Some(old) = edit.before() else { return Ok(Was::Nothing) };
    let line = used.source.line_of(used.reference().at);
    let old_line = edit.old_line(line);
    if old.facts.has_syntax_errors {
        doubt_if(old_line.is_some(), "its line is untouched, and the file did not parse before")?;
        return Ok(Was::Nothing);
    }
    let earlier = |id| Candidate { tree: change.before(), source: old, id, edit: None };
    let namesakes = uses.get(used.name()).into_iter().flatten().copied();
    let way = |it: &Reference| (is_member(it), it.role == Role::Injected, it.role == Role::Quoted);
    let mut namesakes: Vec<_> =
        namesakes.filter(|&id| way(&old.facts[id]) == way(used.reference())).collect();
    namesakes
        .sort_by_cached_key(|&id| old.line_of(old.facts[id].at).abs_diff(old_line.unwrap_or(line)));
    namesakes.truncate(MAX_EARLIER_USES);
    let Some(nearest) = namesakes.first().copied().map(earlier) else { return Ok(Was::Nothing) };
    doubt_if(
        namesakes.iter().any(|&id| was_missing(&earlier(id))),
        "the file already used the name while it was missing",
    )?;
    if let Origin::Bound(id) = nearest.reference().origin
        && !old.facts[id].is_definition()
    {
        return Ok(Was::Binding(old.definition(id)));
    }
    if has_new_receiver(&nearest, used) {
        return Ok(Was::Nothing);
    }
    let has_same_base =
        base_name(old.facts, nearest.reference()) == base_name(used.source.facts, used.reference());
    match change.before().reference(old.file, nearest.id) {
        Resolution::Found(definition) if has_same_base || old_line.is_some() => {
            Ok(Was::Definition(definition))
        }
        Resolution::Module(module) if has_same_base => Ok(Was::Module(module)),
        Resolution::Unknown
            if old_line.is_some() && used.is_member() && used.role() != Role::Import =>
        {
            Err(Doubt("its line is untouched, and nothing says that it was sound before"))
        }
        _ => Ok(Was::Nothing),
    }
}

/// Whether a use at the baseline already led nowhere.
pub(super) fn was_missing(used: &Candidate<'_, '_>) -> bool {
    let Some(checks) = checks::of(used.source.file).names() else { return false };
    match used.free_scope() {
        _ if used.role().is_tentative() => false,
        Some(_) => {
            matches!(used.evidence(checks), Lookup::Against(it) if it != Suspicion::Disturbed.into())
        }
        None => {
            used.tree.reference(used.source.file, used.id).proof().is_some()
                || matches!(used.evidence(checks), Lookup::Against(Evidence::Proof(it)) if it.settles_receiver())
        }
    }
}
