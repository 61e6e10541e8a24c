//! Whether a use fails once the definition that it meant is gone, or something stands in for that.

use sextant_facts::{Flags, Kind, ReceiverForm, Reference, Role, Symbol};
use sextant_index::File;
use sextant_resolve::{Definition, has_namespaces, is_deep, is_nominal};

use super::classes::{base_names, is_named_as_mixin};
use super::members::is_assigned_where;
use super::{Dangling, Doubt, Evidence, Proof, Removal, Suspicion, doubt_if, is_member};
use crate::checks::Members;

/// What there is against a use of `removal`'s definition.
pub(crate) fn judge<'s>(used: &Dangling<'_, 's>, removal: &Removal<'s>) -> Result<Evidence, Doubt> {
    if !used.is_member() {
        return bare_name(used, removal).map(Evidence::from);
    }
    doubt_if(used.is_probed(), "the file tests whether the member exists")?;
    doubt_if(
        used.checks.members(used.source.file) == Members::Assignable && used.role() == Role::Write,
        "an assignment creates the member",
    )?;
    if let Some(proof) = used.proof().filter(|it| it.settles_receiver()) {
        return Ok(proof.into());
    }
    if removal.was.has(Flags::EXTENSION) && used.proof().is_none() {
        return extension(used, removal);
    }
    if removal.was.parent().is_none_or(|owner| owner.kind() == Kind::Module) {
        return module_member(used, removal).map(Evidence::from);
    }
    type_member(used, removal).map(Evidence::from).or_else(|doubt| {
        rests_on_library(used, removal).then_some(Suspicion::LibraryBase.into()).ok_or(doubt)
    })
}

fn bare_name<'s>(used: &Dangling<'_, 's>, removal: &Removal<'s>) -> Result<Proof, Doubt> {
    used.checks.rule_out_global(used)?;
    match used.evidence {
        // Its language has ruled out every other provider.
        _ if used.role() == Role::Injected => {}
        Evidence::Proof(proof) => return Ok(proof),
        // Only a global could have bound it.
        Evidence::Suspicion(Suspicion::Unbound) => {}
        Evidence::Suspicion(_)
            if has_namespaces(used.source.file) && used.checks.lost_export(used, removal) => {}
        Evidence::Suspicion(_) => {
            doubt_if(used.sees_glob() && !removal.is_rename(), "a glob import may supply it")?;
            doubt_if(!removal.is_final(used.change, used.checks), "the change may define it anew")?;
        }
    }
    Ok(Proof::lost_definition(removal))
}

/// The receiver is a library's, which may have a member of its own by now. An extension is often
/// deleted for that very reason.
fn extension<'s>(used: &Dangling<'_, 's>, removal: &Removal<'s>) -> Result<Evidence, Doubt> {
    doubt_if(!used.checks.lost_export(used, removal), "a library may have a namesake")?;
    let is_renamed = removal.is_rename() && removal.is_final(used.change, used.checks);
    Ok(if is_renamed {
        Proof::lost_definition(removal).into()
    } else {
        Suspicion::LibraryBase.into()
    })
}

fn module_member<'s>(used: &Dangling<'_, 's>, removal: &Removal<'s>) -> Result<Proof, Doubt> {
    doubt_if(used.role() == Role::Key, "a key or an attribute may be given for nothing")?;
    // Without modules to own them, the names of a namespace are globals too.
    if !is_deep(used.source.file) {
        used.checks.rule_out_global(used)?;
    }
    if let Some(proof) = used.proof() {
        // A package, unlike a module, may go on in a library or in generated code.
        if is_nominal(used.source.file) {
            used.checks.rule_out_global(used)?;
        }
        return Ok(proof);
    }
    let was_renamed = removal.is_rename()
        && !used.is_written()
        && removal.was.facts.globs.is_empty()
        && removal.is_final(used.change, used.checks);
    doubt_if(
        !was_renamed && !used.checks.lost_export(used, removal),
        "its module may have names that are out of sight",
    )?;
    Ok(Proof::lost_definition(removal))
}

fn type_member<'s>(used: &Dangling<'_, 's>, removal: &Removal<'s>) -> Result<Proof, Doubt> {
    let (was, members) = (removal.was, used.checks.members(used.source.file));
    used.checks.rule_out_other_owner(used, removal)?;
    if let (Some(proof), Members::Fixed) = (used.proof(), members) {
        return Ok(proof);
    }
    let receiver = used.receiver().ok_or(Doubt("the type of its receiver is unknown"))?;
    doubt_if(
        members == Members::Assignable && !removal.is_rename() && may_be_mixed(used, receiver),
        "its class may be mixed with one that has the member",
    )?;
    let earlier = used.change.before().named(&receiver.qualified_name());
    let old_bases = earlier.into_iter().find(|old| old.file == receiver.file).map(base_names);
    if removal.is_kept() {
        let lost_a_base = old_bases.is_some_and(|old| old.len() > base_names(receiver).len());
        let proof = used.proof().filter(|_| lost_a_base && !used.is_written());
        return proof
            .ok_or(Doubt("the member is still there, and the value may be of another type now"));
    }
    rule_out_replacement(used, removal, members)?;
    if let Some(proof) = used.proof() {
        return Ok(proof);
    }
    doubt_if(old_bases != Some(base_names(receiver)), "its type has other bases now")?;
    doubt_if(
        !removal.is_rename() && was.parent().is_none_or(|owner| owner.name() != receiver.name()),
        "the receiver's other bases may have the member",
    )?;
    used.checks.rule_out_inheritance(used, removal)?;
    Ok(Proof::lost_definition(removal))
}

/// A subclass, an extension or an assignment may still give the value such a member.
fn rule_out_replacement<'s>(
    used: &Dangling<'_, 's>,
    removal: &Removal<'s>,
    members: Members,
) -> Result<(), Doubt> {
    let (change, was, is_checked) = (used.change, removal.was, members != Members::Assignable);
    for edit in change.edits() {
        let facts = edit.now().facts;
        let is_new_member = |(_, symbol): (_, &Symbol)| {
            matches!(symbol.kind, Kind::Method | Kind::Field) && edit.wrote(symbol.at)
        };
        // A type checker does not look in other types, so with a proof they do not count.
        doubt_if(
            !(is_checked && used.proof().is_some())
                && facts.symbols_named(was.name()).any(is_new_member),
            "the change adds a member of this name to another type",
        )?;
        let is_new_assignment = |it: &Reference| {
            it.role == Role::Write
                && facts[it.name] == *was.name()
                && is_member(it)
                && edit.wrote(it.at)
        };
        doubt_if(
            !is_checked && facts.references.iter().any(is_new_assignment),
            "the change assigns to a member of this name",
        )?;
    }
    let is_on_self = used.reference().receiver == ReceiverForm::Own;
    let is_kept = |&below: &Definition<'s>| Removal::of(change, used.checks, below).is_kept();
    doubt_if(
        !(is_on_self && (is_checked || removal.is_rename()))
            && change.before().overrides(was).iter().any(is_kept),
        "a subclass still has the member",
    )?;
    // Where a declared field has a new name, assignments to the old one in other files are stale too.
    let facts = used.source.facts;
    let assigns = |it: &Reference| it.role == Role::Write && facts[it.name] == *was.name();
    // A component follows only the state that it declares, and others' `this` is not its own.
    let is_state = was.parent().is_some_and(|it| it.kind() == Kind::Component);
    let is_stale = removal.is_rename()
        && !was.has(Flags::ASSIGNED_MEMBER)
        && (is_state || !facts.references.iter().any(assigns));
    let may_reach = |file: &File, write: &Reference| {
        !is_state || file == was.file || write.receiver != ReceiverForm::Own
    };
    doubt_if(
        !is_checked
            && was.kind() == Kind::Field
            && !is_stale
            && is_assigned_where(used.tree, was.name(), may_reach),
        "other code assigns to a member of this name",
    )
}

/// Whether a use of a deleted method, or a renamed field, fails unless a library's base has it too.
fn rests_on_library<'s>(used: &Dangling<'_, 's>, removal: &Removal<'s>) -> bool {
    let (Some(receiver), Some(owner)) = (used.receiver(), removal.was.parent()) else {
        return false;
    };
    let is_renamed_field = removal.is_rename() && !removal.was.has(Flags::ASSIGNED_MEMBER);
    used.proof().is_none()
        && (removal.was.kind() == Kind::Method || is_renamed_field)
        && owner.name() == receiver.name()
        && !base_names(receiver).is_empty()
        && !removal.was_override()
        && !used.checks.is_standard_member(used.name())
        && removal.is_final(used.change, used.checks)
        && !may_be_mixed(used, receiver)
}

/// Whether the class may be only part of its instances, whose other parts have the member.
fn may_be_mixed<'s>(used: &Dangling<'_, 's>, class: Definition<'s>) -> bool {
    let supplies = |below: &Definition<'s>| {
        below.symbol().bases.len > 1
            || below.facts.children_named(below.id, used.name()).next().is_some()
    };
    is_named_as_mixin(class.name()) || used.tree.subtypes(class).iter().any(supplies)
}
