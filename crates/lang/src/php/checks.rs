//! What the rules about names ask of PHP.
//!
//! A class or function that a change removes is missed wherever it was used. One that was never
//! there is missed only in a namespace that `composer.json` maps to a folder of the project.

use sextant_facts::{Expr, Flags, Import, Kind, Mention, MentionKind, Node, Origin, Role};
use sextant_index::File;
use sextant_resolve::language::Value;
use sextant_resolve::{Definition, Resolution};
use sextant_verify::checks::{Audience, Members, NameChecks, ReachChecks, RemovalChecks};
use sextant_verify::names::{
    Candidate, Dangling, Doubt, Evidence, Proof, Removal, Suspicion, Was, doubt_if,
};
use sextant_verify::view::{EditFacts, TreeFacts};

use super::Php;
use super::resolve::{is_class_name, is_global, is_namespace, namespace_of};

/// Whether the use is the name of a class, function or constant, and not of a member.
fn names_global(used: &Candidate<'_, '_>) -> bool {
    match used.reference().origin {
        Origin::Member(base) => is_namespace(used.source.facts, base),
        _ => true,
    }
}

/// Whether running the use loads its class. `catch`, `instanceof` and a written type do not.
fn loads_class(used: &Candidate<'_, '_>) -> bool {
    let has_member = || {
        let base = Origin::Member(Expr::Reference(used.id));
        used.source
            .facts
            .references
            .get(used.id.index() + 1)
            .is_some_and(|it| it.origin == base && !it.role.is_tentative())
    };
    matches!(used.role(), Role::Call | Role::Inherit)
        || (used.role() == Role::Qualifier && has_member())
}

/// The type itself, and those of its ancestors that the project defines.
fn lineage<'s>(tree: TreeFacts<'_, 's>, of: Definition<'s>) -> (Vec<Definition<'s>>, bool) {
    let ancestors = tree.ancestors_of(of);
    let own = ancestors
        .iter()
        .filter_map(|it| if let Value::Object(it, _) = it { Some(*it) } else { None });
    let lineage: Vec<_> = std::iter::once(of).chain(own).collect();
    let is_whole = lineage.len() == ancestors.len() + 1;
    (lineage, is_whole)
}

impl NameChecks for Php {
    fn transforms_module(&self, _: &str) -> bool {
        false
    }

    fn survives_failure_of(&self, import: &Import) -> bool {
        import.is_optional
    }

    fn examine_bare_name(&self, _: &Candidate<'_, '_>) -> Option<Evidence> {
        None
    }

    /// Any name that the project lacks passes for a library's, so it is looked at if it was ours.
    fn examine_member(&self, used: &Candidate<'_, '_>) -> Option<Evidence> {
        let is_outside = || used.tree.reference(used.source.file, used.id) == Resolution::External;
        // A class that leaves its namespace loses sight of its neighbours, which have not changed.
        let is_neighbour =
            !used.is_member() && used.source.facts.package.is_some() && is_class_name(used.name());
        let suspicion = if is_neighbour { Suspicion::Unbound } else { Suspicion::Disturbed };
        (names_global(used) && is_outside()).then_some(suspicion.into())
    }

    fn examine_resolved<'s>(&self, _: &Candidate<'_, 's>, _: Definition<'s>) -> Option<Evidence> {
        None
    }

    fn sees_every_global(&self, _: &Candidate<'_, '_>) -> bool {
        false
    }

    fn judge_undefined(&self, used: &Dangling<'_, '_>) -> Result<Evidence, Doubt> {
        let proof = used.proof().ok_or(Doubt("a library may define it"))?;
        doubt_if(used.is_probed(), "the file tests whether the class exists")?;
        doubt_if(
            used.is_missing_elsewhere(|it| it.folder() == used.source.file.folder()),
            "untouched files already count on it",
        )?;
        let lost = Proof::lost_binding(used);
        Ok(lost
            .or(Some(proof).filter(|_| loads_class(used)))
            .map_or(Suspicion::Unbound.into(), Evidence::from))
    }

    fn rule_out_other_builds(&self, _: &Dangling<'_, '_>) -> Result<(), Doubt> {
        Ok(())
    }

    fn rule_out_module_member(&self, _: &Dangling<'_, '_>, _: &str) -> Result<(), Doubt> {
        Ok(())
    }

    fn rule_out_inline_member<'s>(
        &self,
        _: &Dangling<'_, 's>,
        _: Definition<'s>,
    ) -> Result<(), Doubt> {
        Err(Doubt("any file may add to a namespace"))
    }

    fn rule_out_type_member<'s>(
        &self,
        used: &Dangling<'_, 's>,
        owner: Definition<'s>,
    ) -> Result<(), Doubt> {
        let facts = used.source.facts;
        let is_certain = match used.reference().origin {
            Origin::Member(Expr::Reference(class)) => facts[class].role == Role::Qualifier,
            Origin::Member(Expr::Symbol(_)) => true,
            Origin::Member(Expr::Node(id)) => matches!(facts[id], Node::Instance(Expr::Symbol(_))),
            _ => false,
        };
        let is_static = !matches!(used.reference().origin, Origin::Member(Expr::Node(_)));
        doubt_if(!is_certain, "the type of its receiver is only inferred")?;
        doubt_if(
            used.role() != Role::Call && !is_static,
            "any code may give an object a property",
        )?;
        doubt_if(
            owner.kind() == Kind::Trait
                || owner.has(Flags::ABSTRACT)
                || !used.tree.subtypes(owner).is_empty(),
            "another class may supply it",
        )?;
        let is_here = |it: &Mention| {
            it.kind == MentionKind::Narrowed
                && used.source.line_of(it.at) == used.source.line_of(used.reference().at)
        };
        doubt_if(facts.mentions_of("this").any(is_here), "a closure may run as another object")?;
        let is_namesake = |it: Definition<'_>| {
            it.kind() == Kind::Method && it.name().eq_ignore_ascii_case(used.name())
        };
        let (lineage, _) = lineage(used.tree, owner);
        doubt_if(
            lineage.iter().any(|it| it.children().any(is_namesake)),
            "a method's name is the same in any case",
        )
    }
}

impl ReachChecks for Php {
    fn module_name<'f>(&self, file: &'f File) -> &'f str {
        file.name().split('.').next().unwrap_or_default()
    }

    fn audience(&self, binding: Definition<'_>) -> Audience {
        if binding.kind() == Kind::Import { Audience::Nobody } else { Audience::Users }
    }

    fn types_belong_to_folder(&self) -> bool {
        false
    }

    fn fields_are_parameters(&self, _: Definition<'_>) -> bool {
        false
    }

    fn is_compiled(&self, _: TreeFacts<'_, '_>, _: &File) -> bool {
        true
    }
}

impl RemovalChecks for Php {
    fn members(&self, _: &File) -> Members {
        Members::Assignable
    }

    fn share_namespace(&self, one: Kind, other: Kind) -> bool {
        one == other || (one.is_type() && other.is_type())
    }

    fn may_define_unseen_names(&self, edit: EditFacts<'_, '_>) -> bool {
        edit.writes_name("eval")
    }

    fn is_standard_member(&self, name: &str) -> bool {
        name.starts_with("__")
    }

    fn rule_out_global(&self, used: &Dangling<'_, '_>) -> Result<(), Doubt> {
        let (name, Was::Definition(was)) = (used.name(), used.was) else { return Ok(()) };
        if !is_global(was) {
            return Ok(());
        }
        let found = used.tree.reference(used.source.file, used.id);
        doubt_if(found == Resolution::Unknown, "several files declare it")?;
        doubt_if(
            used.is_probed() || was.facts.has_mention(MentionKind::Probed, name),
            "the code tests whether it exists",
        )?;
        let declares = |file, word| used.tree.facts(file).has_mention(MentionKind::Declared, word);
        doubt_if(
            used.tree.files_spelling(name).into_iter().any(|it| declares(it, name)),
            "an alias or `define` may stand in",
        )?;
        let is_respelled = |edit: EditFacts<'_, '_>| {
            let facts = edit.now().facts;
            facts.symbols.iter().any(|it| {
                facts[it.name] != *name
                    && facts[it.name].eq_ignore_ascii_case(name)
                    && it.kind == was.kind()
            })
        };
        doubt_if(
            was.kind() != Kind::Constant && used.change.edits().any(is_respelled),
            "its name is the same in any case",
        )?;
        doubt_if(
            !was.kind().is_type() && !used.is_member() && !namespace_of(was).is_empty(),
            "PHP's own function or constant of this name may stand in",
        )?;
        // A class that has only been renamed or moved leaves a new one behind it.
        let has_successor = |edit: EditFacts<'_, '_>| {
            edit.now()
                .facts
                .symbols
                .iter()
                .any(|it| it.kind == was.kind() && it.parent.is_none() && edit.wrote(it.at))
                && (edit.now().file.path() == was.file.path()
                    || edit.now().facts.symbols_named(name).next().is_some())
        };
        if !used.change.edits().any(has_successor) {
            let is_manifest = |edit: EditFacts<'_, '_>| {
                matches!(edit.now().file.name(), "composer.json" | "composer.lock" | ".gitmodules")
            };
            doubt_if(used.change.edits().any(is_manifest), "a package may supply it now")?;
            doubt_if(used.tree.would_ignore(was.file.path()), "it may be generated now")?;
        }
        Ok(())
    }

    fn lost_export<'s>(&self, used: &Dangling<'_, 's>, _: &Removal<'s>) -> bool {
        names_global(used)
    }

    fn rule_out_other_owner<'s>(
        &self,
        used: &Dangling<'_, 's>,
        removal: &Removal<'s>,
    ) -> Result<(), Doubt> {
        let Some(receiver) = used.receiver() else { return Ok(()) };
        let is_method = removal.was.kind() == Kind::Method;
        let magic: &[_] = if is_method { &["__call", "__callStatic"] } else { &["__get"] };
        let stands_in = |it: Definition<'_>| {
            it.kind() == Kind::Method
                && (magic.contains(&it.name())
                    || (is_method && it.name().eq_ignore_ascii_case(used.name())))
        };
        doubt_if(
            receiver.kind() == Kind::Trait
                && (removal.was.has(Flags::ABSTRACT) || !removal.is_rename()),
            "the class that uses the trait may have it",
        )?;
        doubt_if(removal.was.has(Flags::IMPLICIT), "only a comment declared it")?;
        let (lineage, is_whole) = lineage(used.tree, receiver);
        doubt_if(
            removal.was.has(Flags::ABSTRACT) && !is_whole,
            "a base from a library may have been its body",
        )?;
        doubt_if(
            lineage.iter().any(|it| it.children().any(stands_in)),
            "its class answers for it in another way",
        )
    }

    fn rule_out_inheritance<'s>(
        &self,
        used: &Dangling<'_, 's>,
        removal: &Removal<'s>,
    ) -> Result<(), Doubt> {
        let is_whole = used.receiver().is_some_and(|it| lineage(used.tree, it).1);
        doubt_if(
            !is_whole && (!removal.is_rename() || removal.was_override()),
            "a base from a library may have it",
        )
    }
}
