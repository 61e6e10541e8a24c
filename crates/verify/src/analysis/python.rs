//! What Python's built-in classes give to the classes that extend them.

use sextant_facts::{Language, Origin, Reference};
use sextant_index::resolve::Definition;

const BASES: &str = "object dict list set tuple BaseException Exception ValueError TypeError KeyError \
    LookupError RuntimeError";
/// Every member of those, apart from the ones between double underscores.
const MEMBERS: &str = "add add_note append args clear copy count difference difference_update discard extend \
    fromkeys get index insert intersection intersection_update isdisjoint issubset issuperset items keys pop \
    popitem remove reverse setdefault sort symmetric_difference symmetric_difference_update union update \
    values with_traceback";

/// Whether `base`, which `class` extends, is a built-in class that has no such member.
pub(crate) fn builtin_lacks(class: Definition<'_>, base: &Reference, member: &str) -> bool {
    let facts = class.facts;
    class.file.language() == Some(Language::Python)
        && matches!(base.origin, Origin::Free(_))
        && facts.globs.is_empty()
        && BASES.split(' ').any(|name| facts[base.name] == *name)
        && !member.starts_with("__")
        && !MEMBERS.split(' ').any(|name| name == member)
}
