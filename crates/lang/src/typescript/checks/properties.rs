//! When the compiler would say that a value's type lacks a property.

use sextant_facts::{Dialect, Facts, Flags, Kind, Origin, Role};
use sextant_index::File;
use sextant_resolve::language::Words;
use sextant_resolve::{Definition, Fields};
use sextant_verify::names::classes::has_heir_with;
use sextant_verify::names::{Candidate, Doubt, Proof, doubt_if};
use sextant_verify::view::TreeFacts;

use crate::typescript::narrowing::{Member, Provenance, provenance};

static OBJECT_MEMBERS: Words = Words::new(
    "constructor __proto__ toString toLocaleString valueOf hasOwnProperty isPrototypeOf \
    propertyIsEnumerable should",
);

pub(super) fn is_typed(file: &File) -> bool {
    matches!(file.dialect(), Dialect::TypeScript | Dialect::Tsx)
}

/// Whether a file takes values from the project by `require`. To the compiler they are `any`.
pub(super) fn requires_own_modules(facts: &Facts) -> bool {
    let is_own = |at| {
        facts.imports.iter().any(|it| it.span.start == at && facts[it.specifier].contains('/'))
    };
    facts.mentions_of("require").any(|it| is_own(it.at))
}

/// Shows that no case of the receiver's type has the property.
pub(super) fn absent_property(used: &Candidate<'_, '_>) -> Option<Proof> {
    let Origin::Member(receiver) = used.reference().origin else { return None };
    let is_checked = is_typed(used.source.file) || used.source.file.dialect() == Dialect::Angular;
    if !is_checked || !matches!(used.role(), Role::Read | Role::Write | Role::Call) {
        return None;
    }
    let cases = used.tree.fields(used.source.file, receiver);
    let proof = Proof::absent_field(&cases, used.name())?;
    rule_out_other_types(used, &cases).map_err(|doubt| used.log_dropped(doubt)).ok()?;
    Some(proof)
}

fn rule_out_other_types<'s>(used: &Candidate<'_, 's>, cases: &[Fields<'s>]) -> Result<(), Doubt> {
    let (tree, name) = (used.tree, used.name());
    doubt_if(is_on_every_object(tree, name), "every object has it")?;
    doubt_if(requires_own_modules(used.source.facts), "the value may come from `require`")?;
    doubt_if(name == "children", "React adds it to the props of a component")?;
    doubt_if(cases.iter().any(|it| may_gain_members(tree, it)), "its type may be added to")?;
    doubt_if(cases.iter().any(|it| it.get("then").is_some()), "awaiting it gives another value")?;
    let definition = &|id| tree.definition(used.source.file, id);
    match provenance(&Member { facts: used.source.facts, name: used.reference(), definition }) {
        Provenance::Declared => Ok(()),
        Provenance::Inferred => doubt_if(
            cases
                .iter()
                .filter_map(|it| it.holders.first())
                .any(|&it| has_heir_with(tree, it, name)),
            "it may be of a subtype, which has the member",
        ),
        Provenance::Narrowed => Err(Doubt("a test may have narrowed its type")),
    }
}

pub(super) fn is_on_every_object(tree: TreeFacts<'_, '_>, name: &str) -> bool {
    OBJECT_MEMBERS.contains(name) || is_member_of(tree, name, &["Object"])
}

/// Whether the project declares such a member for a type of one of these names.
pub(super) fn is_member_of(tree: TreeFacts<'_, '_>, name: &str, owners: &[&str]) -> bool {
    tree.named(name).iter().filter_map(|it| it.parent()).any(|it| owners.contains(&it.name()))
}

/// Whether declarations that the resolver does not join to these types may add to them.
pub(super) fn may_gain_members<'s>(tree: TreeFacts<'_, 's>, fields: &Fields<'s>) -> bool {
    let is_in_ambient_block = |it: Definition<'_>| {
        let mut around = std::iter::successors(it.parent(), |it| it.parent());
        around.any(|it| it.kind() == Kind::Module && it.has(Flags::UNSCOPED))
    };
    let is_augmented = |holder: Definition<'s>| {
        let namesakes = tree.named(holder.name()).into_iter();
        namesakes.filter(|it| it.kind() == Kind::Interface).any(is_in_ambient_block)
    };
    fields.holders.iter().any(|&holder| match holder.kind() {
        _ if holder.file.dialect() == Dialect::JavaScript => true,
        Kind::Enum | Kind::Variant | Kind::Function => true,
        Kind::Interface | Kind::Class if !holder.name().is_empty() => {
            // An empty interface is there to be added to, often by a generated file.
            let is_empty = holder.children().next().is_none() && holder.symbol().bases.len == 0;
            is_empty
                || !holder.facts.has_module_syntax
                || holder.parent().is_some_and(|it| it.kind() == Kind::Module)
                || is_augmented(holder)
        }
        _ => false,
    })
}
