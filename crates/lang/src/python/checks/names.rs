//! How a name can exist that no scope, module or class declares.

use sextant_facts::{
    Call, Dialect, Facts, Flags, Import, Kind, MentionKind, Origin, ReceiverForm, Reference, Role,
};
use sextant_index::{File, Folder};
use sextant_resolve::language::{Words, ancestors};
use sextant_resolve::{Definition, is_test_path};
use sextant_verify::checks::{NameChecks, ReachChecks};
use sextant_verify::names::classes::{base_names, rule_out_additions};
use sextant_verify::names::members::rule_out_assignment;
use sextant_verify::names::{
    Candidate, Dangling, Doubt, Evidence, Proof, Suspicion, base_name, doubt_if,
};

use super::globals;
use crate::python::Python;
use crate::python::imported::source_of;
use crate::python::resolve::bases::ENUMERATIONS;

static PYTHON_2_BUILTINS: Words =
    Words::new("unicode basestring xrange long raw_input unichr execfile reload cmp");

impl NameChecks for Python {
    fn transforms_module(&self, _: &str) -> bool {
        false
    }

    fn survives_failure_of(&self, import: &Import) -> bool {
        import.is_optional
    }

    fn examine_bare_name(&self, used: &Candidate<'_, '_>) -> Option<Evidence> {
        let proof = Proof::open_to_attributes_only(used);
        proof.filter(|_| !is_loaded_submodule(used)).map(Evidence::from)
    }

    fn examine_member(&self, used: &Candidate<'_, '_>) -> Option<Evidence> {
        super::records::absent_attribute(used).map(Evidence::from)
    }

    fn examine_resolved<'s>(&self, _: &Candidate<'_, 's>, _: Definition<'s>) -> Option<Evidence> {
        None
    }

    fn sees_every_global(&self, _: &Candidate<'_, '_>) -> bool {
        false
    }

    fn judge_undefined(&self, used: &Dangling<'_, '_>) -> Result<Evidence, Doubt> {
        let proof = used.proof().ok_or(Doubt("a star import or reflection may define it"))?;
        doubt_if(is_injected(used), "it is put among the built-ins")?;
        doubt_if(
            is_for_python_2(used),
            "it is a built-in of Python 2, which the code provides for",
        )?;
        Ok(if globals::may_be_supplied(used)? { Suspicion::Unbound.into() } else { proof.into() })
    }

    fn rule_out_other_builds(&self, _: &Dangling<'_, '_>) -> Result<(), Doubt> {
        Ok(())
    }

    fn rule_out_module_member(&self, used: &Dangling<'_, '_>, path: &str) -> Result<(), Doubt> {
        doubt_if(used.role() == Role::Write, "an assignment creates the name")?;
        doubt_if(path.ends_with(".pyi"), "a stub may leave names out")?;
        doubt_if(
            is_test_path(path) && !is_test_path(used.source.file.path()),
            "a package among the tests may be named after a library",
        )?;
        let name = used
            .tree
            .file(path)
            .map_or(path.rsplit('/').next().unwrap_or(path), |it| self.module_name(it));
        doubt_if(
            used.role() != Role::Import && used.is_in_module_named(name),
            "another module of the same name has it",
        )?;
        rule_out_assignment(used)?;
        doubt_if(is_taken_from_module_elsewhere(used), "untouched files already count on it")
    }

    fn rule_out_inline_member<'s>(
        &self,
        _: &Dangling<'_, 's>,
        _: Definition<'s>,
    ) -> Result<(), Doubt> {
        Err(Doubt("the variable may hold another module"))
    }

    fn rule_out_type_member<'s>(
        &self,
        used: &Dangling<'_, 's>,
        class: Definition<'s>,
    ) -> Result<(), Doubt> {
        doubt_if(
            is_fallback(used.source.facts, class.name()),
            "its class only stands in for a library's",
        )?;
        if is_final_enumeration(used, class) {
            return rule_out_assignment(used);
        }
        doubt_if(!matches!(used.role(), Role::Call | Role::Read), "it is neither read nor called")?;
        doubt_if(class.file.dialect() == Dialect::PythonStub, "a stub may leave names out")?;
        doubt_if(
            class.facts.children_named(class.id, "__get__").next().is_some(),
            "a descriptor gives another value than itself",
        )?;
        doubt_if(base_names(class).contains(&"Protocol"), "a protocol lists only some members")?;
        doubt_if(
            used.reference().receiver != ReceiverForm::Own && used.tree.has_allocator(class),
            "`__new__` may return something of another class",
        )?;
        rule_out_additions(used, class)
    }
}

/// In a package's `__init__.py`, `from .tax import rate` binds `tax` too.
fn is_loaded_submodule(used: &Candidate<'_, '_>) -> bool {
    let (file, facts, name) = (used.source.file, used.source.facts, used.name());
    let has_it = |package: &Folder| {
        package.folder(name).is_some() || package.files().any(|it| Python.module_name(it) == name)
    };
    file.name() == "__init__.py"
        && facts.imports.iter().any(|it| facts[it.specifier].split('.').any(|part| part == name))
        && used.tree.folder(file.folder()).is_some_and(has_it)
}

/// Whether the project puts the name among the built-ins.
fn is_injected(used: &Dangling<'_, '_>) -> bool {
    let (name, tree) = (used.name(), used.tree);
    let installs_gettext = |file: &&File| {
        let facts = tree.facts(file);
        let is_asked_for =
            name.ends_with("gettext") && facts.has_mention(MentionKind::Quoted, name);
        facts.names.find("install").is_some() && (name == "_" || is_asked_for)
    };
    let assigns_builtin = |file: &&File| {
        let facts = tree.facts(file);
        let assigns = |(id, it): (_, &Reference)| {
            it.role == Role::Write
                && facts[it.name] == *name
                && (base_name(facts, it).trim_matches('_') == "builtins"
                    || source_of(facts, id) == Some(("builtins", name)))
        };
        let reflects = ["setattr", "vars", "__dict__", "__builtins__"]
            .iter()
            .any(|it| facts.names.find(it).is_some());
        let is_keyword = |call: &Call| call.keywords.iter().any(|&it| facts[it] == *name);
        let spells_it =
            || facts.mentions_of(name).next().is_some() || facts.calls.iter().any(is_keyword);
        file.language() == used.source.file.language()
            && (facts.references().any(assigns) || (reflects && spells_it()))
    };
    // A project tells Pyright of such names in a stub, which holds for the folders below it.
    let has_stub = |folder| {
        let stub = tree.folder(folder).and_then(|it| it.file("__builtins__.pyi"));
        stub.is_some_and(|it| tree.facts(it).symbols_named(name).any(|(_, it)| it.parent.is_none()))
    };
    ancestors(used.source.file.folder()).any(has_stub)
        || (used.is_new() && tree.files_using("gettext").iter().any(installs_gettext))
        || ["builtins", "__builtins__"]
            .iter()
            .any(|it| tree.files_using(it).iter().any(assigns_builtin))
}

fn is_for_python_2(used: &Dangling<'_, '_>) -> bool {
    let tells_versions_apart = || {
        ["version_info", "PY2", "PY3", "ImportError"].iter().any(|sign| used.source.spells(sign))
    };
    used.is_new()
        && PYTHON_2_BUILTINS.contains(used.name())
        && (tells_versions_apart() || used.is_missing_elsewhere(|_| true))
}

/// Whether an untouched file already takes the name from a module that seems to lack it, by any
/// path, as it would one that is added at run time.
fn is_taken_from_module_elsewhere<'s>(used: &Dangling<'_, 's>) -> bool {
    let before = used.change.before();
    let counts_on_it = |file: &'s File| {
        let facts = before.facts(file);
        facts.references().any(|(id, other)| {
            facts[other.name] == *used.name()
                && matches!(other.origin, Origin::Member(_))
                && before.reference(file, id).proof().is_some()
                && before.receiver(file, id).is_none()
        })
    };
    let users = used.tree.files_using(used.name()).into_iter();
    users
        .filter(|file| file.dialect() == Dialect::Python && used.change.edit(file.path()).is_none())
        .any(counts_on_it)
}

/// Whether a file imports this name from one place or another, as it finds them installed.
pub(super) fn is_fallback(facts: &Facts, name: &str) -> bool {
    facts.symbols_named(name).any(|(_, it)| {
        it.kind == Kind::Import && it.previous.is_some() && it.flags.contains(Flags::CONDITIONAL)
    })
}

/// Whether a class is a standard enumeration that nothing extends, so that its cases are all there.
fn is_final_enumeration<'s>(used: &Dangling<'_, 's>, class: Definition<'s>) -> bool {
    base_names(class).into_iter().any(|base| ENUMERATIONS.contains(base))
        && !class.has(Flags::CONDITIONAL)
        && used.tree.subtypes(class).is_empty()
}
