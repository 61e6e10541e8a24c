//! Members that a type surely lacks, though a macro or a library's trait is near.
//!
//! Neither a derive nor a trait can add a field or a variant. Only `Deref` lends fields, and only
//! a macro that is given a type's name can write an `impl` for it.

use sextant_facts::{Decorator, Expr, Kind, Origin, ReceiverForm, Reference, ReferenceId, Role};
use sextant_index::File;
use sextant_resolve::language::{Value, Words};
use sextant_resolve::{Definition, Field, Fields};
use sextant_verify::names::{Candidate, Proof, spelling};
use sextant_verify::view::TreeFacts;

use super::declarations::{is_as_written, is_meant_in_every_build, may_gain};
use super::receivers::{
    has_declared_receiver, is_in_literal_or_pattern, may_be_wrappers, sees_library_trait,
};
use crate::rust::known_macros::{PLAIN_DERIVES, TRAIT_DERIVES, TRAIT_WORDS, gains_of_derive};
use crate::rust::standard_methods::Provider;

/// Library traits that have no methods but those that an `impl` must write, or that any value has.
static SMALL_TRAITS: Words = Words::new(
    "AsRef AsMut Borrow Into TryInto IntoIterator FromIterator IntoResponse Send Sync Drop From \
    TryFrom FromStr Index IndexMut Add AddAssign Sub SubAssign Mul Div Neg Not",
);
/// The methods that `Error` provides.
static OF_ERRORS: Words = Words::new("source description cause provide");

pub(super) fn prove_absent(used: &Candidate<'_, '_>) -> Option<Proof> {
    let (facts, reference, tree) = (used.source.facts, used.reference(), used.tree);
    let (owner, name) = (used.receiver()?, used.name());
    let is_dotted = reference.receiver.is_dotted();
    let is_variant_name = name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase);
    let kind = match used.role() {
        Role::Read | Role::Write if is_dotted => Kind::Field,
        Role::Read | Role::Call | Role::Import if !is_dotted && is_variant_name => Kind::Variant,
        Role::Read | Role::Call => Kind::Method,
        _ => return None,
    };
    let whole = settled_type(used, owner)?;
    let (holder, nothing_adds_it) = match kind {
        Kind::Field if is_in_literal_or_pattern(facts, reference) => (owner, true),
        Kind::Field => (owner, owner.kind() == Kind::Struct && !may_deref(tree, owner)),
        Kind::Variant => {
            let is_added = || is_declared_for(used, owner) || is_given_to_macro(tree, owner, name);
            (owner, owner.kind() == Kind::Enum && !is_added())
        }
        _ => {
            let is_listed = whole.members(name).any(|it| it.kind() == Kind::Variant);
            (whole, !is_listed && !is_declared_for(used, whole) && !may_get_method(used, whole))
        }
    };
    let known = holder.children_of_kind(kind).map(Field::of).collect();
    let members =
        Fields { holders: vec![holder], known, is_open: !nothing_adds_it || tree.is_partial() };
    Proof::absent_field(&[members], name)
}

/// Whether a use that reaches a private field or method can reach nothing else in its place.
pub(super) fn has_no_stand_in<'s>(used: &Candidate<'_, 's>, member: Definition<'s>) -> bool {
    let Some(owner) = used.receiver().and_then(|it| settled_type(used, it)) else { return false };
    let is_in_trait = |it: Definition<'_>| it.owner().is_some_and(|it| it.kind() == Kind::Trait);
    let has_rival = || {
        let blocks = used.tree.extensions_of(owner).into_iter();
        blocks.flat_map(|it| it.members(used.name())).any(|it| it != member)
            || used.tree.named(used.name()).into_iter().any(is_in_trait)
    };
    match member.kind() {
        Kind::Field => {
            used.role() != Role::Call
                && member.parent() == Some(owner)
                && !may_deref(used.tree, owner)
        }
        Kind::Method => !has_rival() && !may_get_method(used, owner),
        _ => false,
    }
}

/// The struct or enumeration behind `owner`, if the use certainly looks in it as it is written.
fn settled_type<'s>(used: &Candidate<'_, 's>, owner: Definition<'s>) -> Option<Definition<'s>> {
    let (facts, reference) = (used.source.facts, used.reference());
    let whole = owner.parent().filter(|_| owner.kind() == Kind::Variant).unwrap_or(owner);
    let is_settled = matches!(whole.kind(), Kind::Struct | Kind::Enum)
        && is_as_written(whole)
        && reference.receiver != ReceiverForm::GenericPath
        && !facts.symbols_around(reference.at).any(|(_, it)| it.kind == Kind::Macro)
        && has_declared_receiver(used)
        && is_meant_in_every_build(used.tree, used.source, reference, whole);
    is_settled.then_some(whole)
}

/// Whether a trait or a block of the project that may apply to `owner` has an item of this name.
fn is_declared_for<'s>(used: &Candidate<'_, 's>, owner: Definition<'s>) -> bool {
    let is_for_another = |block: Definition<'s>| {
        let target = used.tree.evaluate(block.file, block.symbol().value);
        block.name() != owner.name()
            && matches!(target.as_instance(), Value::Object(it, _) if *it != owner)
    };
    let mut holders = used.tree.named(used.name()).into_iter().filter_map(Definition::owner);
    holders.any(|it| match it.kind() {
        // An `impl` stands for itself if it is for a library's type, or for every type.
        Kind::Trait => {
            let may_apply =
                |it: &Definition<'s>| it.kind() == Kind::Impl || it.name() == owner.name();
            !is_as_written(it) || used.tree.subtypes(it).iter().any(may_apply)
        }
        Kind::Impl => !is_for_another(it),
        _ => false,
    })
}

/// Whether a wrapper, a library's trait, a derive or a macro may supply the method.
fn may_get_method<'s>(used: &Candidate<'_, 's>, of: Definition<'s>) -> bool {
    let (tree, name) = (used.tree, used.name());
    let may_derive_it = |derive: &str| {
        !PLAIN_DERIVES.contains(derive)
            && (!TRAIT_DERIVES.contains(derive)
                || name.split('_').any(|it| TRAIT_WORDS.contains(it)))
    };
    let may_provide_it = |block: Definition<'s>| {
        block.facts[block.symbol().bases].iter().any(|&base| {
            let declared = match block.facts.without_arguments(base) {
                Expr::Reference(id) => tree.definition(block.file, id),
                _ => None,
            };
            match (declared, spelling(block.facts, base)) {
                (Some(it), _) => {
                    it.kind() != Kind::Trait || !is_as_written(it) || may_gain(it, name)
                }
                (None, it) => !PLAIN_DERIVES.contains(it) && !SMALL_TRAITS.contains(it),
            }
        })
    };
    Provider::Derive.has(name)
        || Provider::Universal.has(name)
        || OF_ERRORS.contains(name)
        || may_be_wrappers(used.source.facts, used.reference())
        || derives(of).any(may_derive_it)
        || tree.extensions_of(of).into_iter().any(may_provide_it)
        || is_given_to_macro(tree, of, name)
        || sees_library_trait(used)
}

/// The last name of each of a type's derives.
fn derives(of: Definition<'_>) -> impl Iterator<Item = &str> {
    let (facts, symbol) = (of.facts, of.symbol());
    let is_listed = move |used: &&Reference| {
        let holds_it =
            |list: &Decorator| facts[list.name] == *"derive" && list.span.contains(used.at);
        (symbol.span.start..symbol.at).contains(&used.at)
            && facts.decorators_of(symbol).iter().any(holds_it)
    };
    let is_last = move |id| {
        let next = facts.references.get(ReferenceId::index(id) + 1);
        next.is_none_or(|it| it.origin != Origin::Member(Expr::Reference(id)))
    };
    let listed = facts.references().filter(move |(id, it)| is_listed(it) && is_last(*id));
    listed.map(|(_, it)| &facts[it.name])
}

fn may_deref<'s>(tree: TreeFacts<'_, 's>, of: Definition<'s>) -> bool {
    // A type that stands in for another wraps it, and little else.
    let is_wrapper = of.children_of_kind(Kind::Field).count() <= 2;
    let may_derive_it =
        |name: &str| name.contains("Deref") || (is_wrapper && gains_of_derive(name).is_some());
    // The trait may be imported under another name, but its `Target` cannot be.
    derives(of).any(may_derive_it)
        || tree.extensions_of(of).iter().any(|it| it.members("Target").next().is_some())
        || is_given_to_macro(tree, of, "deref")
}

/// Whether a macro, or a file that does not parse, may hold an `impl` with this member for a type.
fn is_given_to_macro<'s>(tree: TreeFacts<'_, 's>, of: Definition<'s>, member: &str) -> bool {
    let hides_impl = |file: &'s File| {
        let facts = tree.facts(file);
        let name = facts.names.find(of.name());
        let is_in_macro = |used: &Reference| {
            let around = || facts.symbols_around(used.at).map(|(_, it)| it.kind);
            around().all(|it| it == Kind::Module)
                || (used.role == Role::Tentative && around().any(|it| it == Kind::Macro))
        };
        facts.has_syntax_errors
            || facts.references.iter().any(|it| Some(it.name) == name && is_in_macro(it))
    };
    let mut users = tree.files_using(of.name()).into_iter().chain([of.file]);
    tree.extensions_of(of).iter().any(|&it| !is_as_written(it) || may_gain(it, member))
        || users.any(|it| it.language() == of.file.language() && hides_impl(it))
}
