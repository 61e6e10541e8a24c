//! How a member can exist that its module or type does not declare.

use sextant_facts::{
    Dialect, Expr, Flags, Import, Kind, MentionKind, Origin, ReceiverForm, ReferenceId, Role,
    ScopeId,
};
use sextant_resolve::language::{Rules, Words};
use sextant_resolve::{Definition, Resolution};
use sextant_syntax::dialect_of;
use sextant_verify::checks::NameChecks;
use sextant_verify::names::classes::{base_names, rule_out_additions};
use sextant_verify::names::members::{rule_out_assignment, rule_out_other_types};
use sextant_verify::names::{
    Candidate, Dangling, Doubt, Evidence, Proof, Suspicion, base_name, doubt_if,
};
use sextant_verify::view::TreeFacts;

use super::properties::{absent_property, is_typed};
use super::type_packages::{Global, look_up};
use super::undefined;
use crate::typescript::TypeScript;

/// What a namespace has from a function that it merges with.
static FUNCTION_MEMBERS: Words =
    Words::new("apply arguments bind call caller length name prototype");
static UNIVERSAL_INTERFACES: Words = Words::new("Object Function CallableFunction");

impl NameChecks for TypeScript {
    /// With a query or a loader, a bundler makes another module of the file.
    fn transforms_module(&self, specifier: &str) -> bool {
        specifier.contains(['?', '!'])
    }

    fn survives_failure_of(&self, import: &Import) -> bool {
        import.is_optional
    }

    fn examine_bare_name(&self, used: &Candidate<'_, '_>) -> Option<Evidence> {
        let facts = used.source.facts;
        // The file's scope, and a type's, are open to more members, but not to more bare names.
        let is_open = |scope: ScopeId| {
            scope != ScopeId::FILE
                && facts[scope].is_open
                && facts[scope].owner.is_none_or(|owner| !facts[owner].kind.is_type())
        };
        // What opens a component's scopes is weighed later.
        let is_unbound = used.source.file.dialect().is_component()
            || !facts.scope_chain(used.free_scope()?).any(is_open);
        is_unbound.then_some(Suspicion::Unbound.into())
    }

    fn examine_member(&self, used: &Candidate<'_, '_>) -> Option<Evidence> {
        let in_namespace =
            || is_on_own_namespace(used).then(|| Proof::undeclared_in_namespace(used))?;
        absent_property(used).or_else(in_namespace).map(Evidence::from)
    }

    /// The resolver finds a property that `Pick` or `Omit` leaves out.
    fn examine_resolved<'s>(
        &self,
        used: &Candidate<'_, 's>,
        found: Definition<'s>,
    ) -> Option<Evidence> {
        let is_own = found.owner().is_none() || found.owner() == used.receiver();
        if is_own { None } else { absent_property(used).map(Evidence::from) }
    }

    fn sees_every_global(&self, used: &Candidate<'_, '_>) -> bool {
        used.source.file.dialect() != Dialect::JavaScript
            && !used.source.file.dialect().is_component()
            && look_up(used.tree, used.source.file, used.name()) != Global::Unknown
    }

    fn judge_undefined(&self, used: &Dangling<'_, '_>) -> Result<Evidence, Doubt> {
        undefined::judge(used)
    }

    fn rule_out_other_builds(&self, _: &Dangling<'_, '_>) -> Result<(), Doubt> {
        Ok(())
    }

    fn rule_out_module_member(&self, used: &Dangling<'_, '_>, path: &str) -> Result<(), Doubt> {
        let is_checked = used.source.file.dialect() != Dialect::JavaScript;
        doubt_if(used.role() == Role::Write, "an assignment creates the name")?;
        doubt_if(
            !is_checked && (used.role() == Role::Read || is_optional(used)),
            "reading an absent property is how JavaScript asks whether it is there",
        )?;
        doubt_if(
            is_checked && dialect_of(path) == Dialect::JavaScript,
            "the types of built JavaScript are declared apart from it",
        )?;
        rule_out_assignment(used)?;
        let is_ambient = |block: Definition<'_>| {
            block.kind() == Kind::Module && block.has(Flags::UNSCOPED) && block.name() != "global"
        };
        doubt_if(
            used.tree.named(used.name()).iter().filter_map(|it| it.parent()).any(is_ambient),
            "a `declare module` block may add it",
        )
    }

    fn rule_out_inline_member<'s>(
        &self,
        used: &Dangling<'_, 's>,
        _: Definition<'s>,
    ) -> Result<(), Doubt> {
        doubt_if(!is_on_own_namespace(used), "a namespace merges with others of its name")?;
        let is_universal = |it: Definition<'_>| UNIVERSAL_INTERFACES.contains(it.name());
        doubt_if(
            used.tree.named(used.name()).iter().filter_map(|it| it.parent()).any(is_universal),
            "the project gives it to every object or function",
        )?;
        rule_out_assignment(used)
    }

    fn rule_out_type_member<'s>(
        &self,
        used: &Dangling<'_, 's>,
        owner: Definition<'s>,
    ) -> Result<(), Doubt> {
        let role = used.role();
        let is_typed = is_typed(used.source.file);
        doubt_if(
            is_typed
                && owner.kind() == Kind::Enum
                && base_name(used.source.facts, used.reference()) != owner.name(),
            "a case of an enumeration is a string or a number, with all their methods",
        )?;
        if !is_typed || owner.file.dialect() == Dialect::JavaScript {
            doubt_if(role != Role::Call || is_optional(used), "the code allows for its absence")?;
            rule_out_merging(used, owner)?;
            doubt_if(lends_prototype(used.tree, owner), "code may add to its class's prototype")?;
            return rule_out_additions(used, owner);
        }
        if is_on_known_instance(used, owner) && rule_out_merging(used, owner).is_ok() {
            return if role == Role::Call { rule_out_assignment(used) } else { Ok(()) };
        }
        doubt_if(
            role != Role::Call
                && (role != Role::Read || !matches!(owner.kind(), Kind::Class | Kind::Enum)),
            "its type may be narrowed, or merged with another, in ways that we do not follow",
        )?;
        rule_out_other_types(used)
    }
}

/// Whether typed code looks in a namespace that no library can add to, as it is inside a module, and
/// that no class, enumeration or variable merges with.
fn is_on_own_namespace(used: &Candidate<'_, '_>) -> bool {
    let Some(Resolution::Found(base)) = is_typed(used.source.file).then(|| used.base()).flatten()
    else {
        return false;
    };
    let adds_no_members = |it: Definition<'_>| {
        matches!(it.kind(), Kind::Module | Kind::Function | Kind::Interface | Kind::Type)
    };
    let mut blocks = std::iter::successors(base.parent(), |it| it.parent());
    adds_no_members(base)
        && is_typed(base.file)
        && base.facts.has_module_syntax
        && matches!(used.role(), Role::Read | Role::Call | Role::Type)
        && !FUNCTION_MEMBERS.contains(used.name())
        && !TypeScript.is_universal_member(used.name())
        && !blocks.any(|it| it.has(Flags::UNSCOPED))
        && base
            .source()
            .named(base.name())
            .all(|it| it.kind() == Kind::Import || adds_no_members(it))
}

fn is_optional(used: &Dangling<'_, '_>) -> bool {
    used.source.facts.has_mention(MentionKind::Optional, used.name())
}

/// Whether code handles the prototype of a class or its base as a whole, and not by a member's
/// name: `Object.assign(A.prototype, more)`, `A.prototype[name] = method`.
fn lends_prototype(tree: TreeFacts<'_, '_>, class: Definition<'_>) -> bool {
    let mut classes = base_names(class);
    classes.push(class.name());
    tree.files_using("prototype").into_iter().map(|it| tree.facts(it)).any(|facts| {
        facts.references.iter().enumerate().any(|(index, it)| {
            let member = Origin::Member(Expr::Reference(ReferenceId::new(index)));
            &facts[it.name] == "prototype"
                && classes.contains(&base_name(facts, it))
                && facts.references.iter().all(|other| other.origin != member)
        })
    })
}

fn rule_out_merging<'s>(used: &Dangling<'_, 's>, class: Definition<'s>) -> Result<(), Doubt> {
    doubt_if(is_merged(used.tree, class), "an interface merges with its class")
}

/// Whether an interface of its name may add to a class.
pub(super) fn is_merged(tree: TreeFacts<'_, '_>, class: Definition<'_>) -> bool {
    tree.named(class.name()).iter().any(|it| it.kind() == Kind::Interface)
}

/// Whether the use calls or sets a member of `this`, or calls one of a field of `this`, where no
/// test can have narrowed the value to a type other than `class`.
fn is_on_known_instance<'s>(used: &Dangling<'_, 's>, class: Definition<'s>) -> bool {
    let (facts, at) = (used.source.facts, used.reference().at);
    let subject = match (used.reference().receiver, used.role(), used.reference().origin) {
        (ReceiverForm::Own, Role::Call, _) => "this",
        (ReceiverForm::Own, Role::Write, _) if class.file == used.source.file => "this",
        (ReceiverForm::Dot, Role::Call, Origin::Member(Expr::Reference(field)))
            if facts[field].receiver == ReceiverForm::Own =>
        {
            &facts[facts[field].name]
        }
        _ => return false,
    };
    let functions = facts.symbols_around(at).filter(|(_, it)| it.kind.is_callable());
    let start = functions.map(|(_, function)| function.header_end).min().unwrap_or(at);
    let mut tests = facts.mentions_of(subject).filter(|it| it.kind == MentionKind::Narrowed);
    class.kind() == Kind::Class
        && !tests.any(|test| (start..at).contains(&test.at))
        && (subject == "this" || used.tree.subtypes(class).is_empty())
}
