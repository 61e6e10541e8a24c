//! Which Kotlin files are compiled, and what may supply a name that none of them declares.

use sextant_facts::{Dialect, Kind};
use sextant_verify::names::{Dangling, Doubt, Removal, Was, doubt_if};

use super::resolve::standard::{is_builtin, is_common_member};
use crate::java::checks::{NAMES as JAVA, is_template};
use crate::nominal::Names;

pub(super) const NAMES: Names = Names {
    is_partial: true,
    types_are_values: true,
    // Whatever runs a script gives it receivers and imports.
    is_compiled: |_, file| file.dialect() == Dialect::Kotlin && !is_template(file),
    rule_out_extension,
    rule_out_library_type: rule_out_default_import,
    ..JAVA
};

/// A contract or an assignment may cast a value where we do not see it.
fn rule_out_extension(used: &Dangling<'_, '_>) -> Result<(), Doubt> {
    let name = used.name();
    doubt_if(is_common_member(name), "a smart cast or a library may supply it")?;
    doubt_if(may_be_imported(used), "an import may bring a library's extension")?;
    doubt_if(
        used.tree.named(name).iter().any(|it| it.owner().is_some() && it.kind() != Kind::Variant),
        "a smart cast may give the value a type that has it",
    )?;
    (JAVA.rule_out_generated_type)(used)
}

/// A helper is often deleted because the standard library has one of its name. It is not renamed for that.
fn rule_out_default_import(used: &Dangling<'_, '_>) -> Result<(), Doubt> {
    let (facts, name) = (used.source.facts, used.name());
    let Was::Definition(was) = used.was else { return Err(Doubt("it meant nothing before")) };
    let removal = Removal::of(used.change, used.checks, was);
    doubt_if(
        !removal.is_rename() || removal.was_override(),
        "a default import or a base may have it",
    )?;
    doubt_if(is_builtin(name) || is_common_member(name), "the standard library has a namesake")?;
    doubt_if(!removal.is_final(used.change, used.checks), "the change may define it anew")?;
    let gains_import =
        used.edit.is_some_and(|edit| facts.imports.iter().any(|it| edit.wrote(it.span.start)));
    doubt_if(gains_import || is_imported(used), "an import may bring a library's namesake")
}

fn is_imported(used: &Dangling<'_, '_>) -> bool {
    used.source.facts.symbols_named(used.name()).any(|(_, it)| it.kind == Kind::Import)
}

/// A name that was a member until the change is not one that a library's package happens to have.
fn may_be_imported(used: &Dangling<'_, '_>) -> bool {
    is_imported(used)
        || (!used.source.facts.globs.is_empty() && !matches!(used.was, Was::Definition(_)))
}
