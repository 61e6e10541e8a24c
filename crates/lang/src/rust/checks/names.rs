//! How a name can exist that we do not see: through a macro, a `cfg` or a wrapper.

use sextant_facts::{
    Expr, Flags, Import, ImportKind, Kind, MarkKind, MentionKind, Origin, Reference, Role, ScopeId,
    ScopeKind, Symbol,
};
use sextant_index::File;
use sextant_resolve::{Definition, Module, Resolution};
use sextant_verify::checks::NameChecks;
use sextant_verify::names::members::rule_out_other_types;
use sextant_verify::names::{
    Candidate, Dangling, Doubt, Evidence, Proof, Slip, Suspicion, Was, base_name, doubt_if,
};
use sextant_verify::view::{FileFacts, TreeFacts};

use super::members::{has_no_stand_in, prove_absent};
use super::receivers::{
    has_plain_receiver, is_on_plain_parameter, may_be_wrappers, sees_library_trait,
};
use crate::rust::Rust;

/// Imports may lead to each other without end.
const MAX_PATH_STEPS: usize = 16;

impl NameChecks for Rust {
    fn transforms_module(&self, _: &str) -> bool {
        false
    }

    /// An import under `cfg` still fails in the builds that have it.
    fn survives_failure_of(&self, _: &Import) -> bool {
        false
    }

    fn examine_bare_name(&self, used: &Candidate<'_, '_>) -> Option<Evidence> {
        misspelled_local(used).map(|_| Suspicion::Unbound.into())
    }

    fn examine_member(&self, used: &Candidate<'_, '_>) -> Option<Evidence> {
        prove_absent(used).map(Evidence::from)
    }

    fn examine_resolved<'s>(
        &self,
        used: &Candidate<'_, 's>,
        found: Definition<'s>,
    ) -> Option<Evidence> {
        // A getter shares its field's name, but the field cannot answer a method call.
        if used.role() == Role::Call && found.kind() == Kind::Field {
            return Some(Suspicion::Disturbed.into());
        }
        let is_plain = has_plain_privacy(used, found) || is_private_member(used, found);
        let proof = is_plain.then(|| Proof::private_item(used, found))?;
        proof.map(Evidence::from)
    }

    fn sees_every_global(&self, _: &Candidate<'_, '_>) -> bool {
        false
    }

    fn judge_undefined(&self, used: &Dangling<'_, '_>) -> Result<Evidence, Doubt> {
        match used.evidence {
            Evidence::Proof(_) if may_be_tool_crate(used) => {
                Err(Doubt("the tool that its `cfg` names may supply the crate"))
            }
            Evidence::Suspicion(Suspicion::Disturbed) => {
                let proof = Proof::lost_binding(used).filter(|_| lost_its_use_declaration(used));
                proof.map(Evidence::from).ok_or(Doubt("a macro or a glob may define it"))
            }
            Evidence::Suspicion(_) => {
                let proof =
                    misspelled_local(used).and_then(|it| Proof::misspelled_binding(used, it));
                Ok(proof.map_or(used.evidence, Evidence::from))
            }
            Evidence::Proof(_) => Ok(used.evidence),
        }
    }

    fn rule_out_other_builds(&self, used: &Dangling<'_, '_>) -> Result<(), Doubt> {
        doubt_if(
            varies_by_build(used.tree, used.source, used.reference()),
            "its path means another module in another build",
        )
    }

    fn rule_out_module_member(&self, used: &Dangling<'_, '_>, path: &str) -> Result<(), Doubt> {
        let (tree, file, name) = (used.tree, used.source.file, used.name());
        rule_out_variable(used)?;
        let includes = |it: &File| tree.facts(it).has_mention(MentionKind::Included, file.name());
        doubt_if(
            path == file.path() && tree.files_using("include").into_iter().any(includes),
            "its file is pasted into another, and shares that one's names",
        )?;
        let declares = |home| tree.facts(home).has_mention(MentionKind::Declared, name);
        doubt_if(tree.file(path).is_some_and(declares), "a macro or its attribute declares it")?;
        doubt_if(
            tree.named(name).iter().any(|it| it.kind() == Kind::Macro),
            "a macro of this name may be exported there",
        )
    }

    fn rule_out_inline_member<'s>(
        &self,
        used: &Dangling<'_, 's>,
        module: Definition<'s>,
    ) -> Result<(), Doubt> {
        rule_out_variable(used)?;
        doubt_if(!is_same_in_every_build(module), "its module differs between builds")?;
        doubt_if(module.name() == "str", "the path falls back on the primitive type")?;
        doubt_if(used.is_in_module_named(module.name()), "another module of the same name has it")
    }

    fn rule_out_type_member<'s>(
        &self,
        used: &Dangling<'_, 's>,
        owner: Definition<'s>,
    ) -> Result<(), Doubt> {
        let (facts, reference) = (used.source.facts, used.reference());
        doubt_if(!matches!(owner.kind(), Kind::Struct | Kind::Enum), "any type may stand for it")?;
        doubt_if(
            owner.has(Flags::CONDITIONAL) || used.tree.has_twin(owner, |twin| twin == owner.file),
            "another build declares its type differently",
        )?;
        let is_for_alias = |block: Definition<'s>| {
            block.kind() == Kind::Impl
                && !reference.receiver.is_dotted()
                && block.name() == base_name(facts, reference)
        };
        doubt_if(
            used.tree.named(used.name()).iter().filter_map(|it| it.parent()).any(is_for_alias),
            "an `impl` for the alias that it is written with has it",
        )?;
        doubt_if(
            used.role() == Role::Call && sees_library_trait(used),
            "a library's trait may extend every type",
        )?;
        if has_plain_receiver(facts, reference) {
            return Ok(());
        }
        let is_slip = || !may_be_wrappers(facts, reference) && used.similar_name().is_some();
        doubt_if(
            !is_on_plain_parameter(facts, reference, owner.name()) && !is_slip(),
            "the inferred type of its receiver may be wrong",
        )?;
        rule_out_other_types(used)
    }
}

fn rule_out_variable(used: &Dangling<'_, '_>) -> Result<(), Doubt> {
    doubt_if(
        used.reference().receiver.is_dotted(),
        "a module never comes before a dot, so that is a variable of the same name",
    )
}

/// The local variable that a newly written name seems to be a slip for. A macro among the module's
/// items cannot define a variable, and nothing in the file spells this name for it.
fn misspelled_local<'s>(used: &Candidate<'_, 's>) -> Option<&'s str> {
    let (facts, name) = (used.source.facts, used.name());
    let is_candidate = used.role() == Role::Read
        && name.starts_with(char::is_lowercase)
        && facts.globs.is_empty()
        && used.is_written()
        && !used.edit?.before()?.spells(name);
    let scopes = facts.scope_chain(used.free_scope().filter(|_| is_candidate)?);
    let around: Vec<_> = scopes.take_while(|&id| facts[id].kind != ScopeKind::Module).collect();
    let is_local = |it: &Symbol| {
        around.contains(&it.scope) && matches!(it.kind, Kind::Variable | Kind::Parameter)
    };
    let is_in_macro =
        |it: &Reference| it.name == used.reference().name && it.role == Role::Tentative;
    let locals = facts.symbols.iter().filter(|it| is_local(it)).map(|it| &facts[it.name]);
    Slip::among(name, locals).map(|(_, meant)| meant).filter(|_| {
        around.iter().all(|&id| !facts[id].is_open)
            && !facts.references.iter().any(is_in_macro)
            && facts.mentions_of(name).next().is_none()
    })
}

/// Whether a path ends at an item of another module whose privacy no macro, glob or namesake blurs.
fn has_plain_privacy<'s>(used: &Candidate<'_, 's>, item: Definition<'s>) -> bool {
    let symbol = item.symbol();
    let is_alone = || {
        let mut namesakes = item.facts.symbols_named(item.name());
        item.facts.globs.iter().all(|glob| glob.scope != symbol.scope)
            && namesakes
                .all(|(id, it)| id == item.id || it.scope != symbol.scope || it.kind == Kind::Impl)
    };
    let is_in_macro = || {
        let (facts, at) = (used.source.facts, used.reference().at);
        facts.symbols_around(at).any(|(_, it)| it.kind == Kind::Macro)
            || facts.marked(MarkKind::MacroArgument).any(|it| it.contains(at))
    };
    let is_elsewhere = || match item.parent() {
        None => !may_be_within(used.source.file, item.file),
        Some(module) => {
            item.file == used.source.file
                && module.kind() == Kind::Module
                && !module.has(Flags::DECORATED)
                && used.base() == Some(Resolution::Found(module))
                && is_same_in_every_build(module)
                && !is_in_macro()
        }
    };
    matches!(used.reference().origin, Origin::Member(Expr::Module(_) | Expr::Reference(_)))
        && !item.has(Flags::EXPORTED | Flags::DECORATED | Flags::CONDITIONAL)
        && (symbol.kind.is_type() || matches!(symbol.kind, Kind::Function | Kind::Constant))
        && is_elsewhere()
        && !item.facts[symbol.scope].is_open
        && is_alone()
}

/// Whether a use ends at a field or a method that another file's module keeps to itself.
fn is_private_member<'s>(used: &Candidate<'_, 's>, member: Definition<'s>) -> bool {
    !member.has(Flags::EXPORTED | Flags::DECORATED | Flags::CONDITIONAL)
        && member.owner().is_some_and(|it| it.parent().is_none())
        && !may_be_within(used.source.file, member.file)
        && has_no_stand_in(used, member)
}

/// A file is beneath a root or a `mod.rs` in ways that macros and `#[path]` may hide from us.
fn may_be_within(file: &File, module: &File) -> bool {
    file.path().starts_with(module.path().trim_end_matches(".rs"))
        || matches!(module.name(), "lib.rs" | "main.rs")
        || (module.name() == "mod.rs" && file.path().starts_with(module.folder()))
}

/// A macro nearby could define any name, but not one that a `use` supplied until now: the two
/// would have clashed.
fn lost_its_use_declaration(used: &Dangling<'_, '_>) -> bool {
    let (Was::Binding(binding), Some(edit)) = (used.was, used.edit) else { return false };
    // Not `use a::b::{self}` or `use b`, where `b` may be a crate.
    let is_item = match binding.symbol().value {
        Expr::Reference(id) => {
            let leaf = &binding.facts[id];
            leaf.role == Role::Import && matches!(leaf.origin, Origin::Member(_))
        }
        _ => false,
    };
    binding.kind() == Kind::Import
        && is_item
        && !used.sees_glob()
        && !matches!(used.role(), Role::Macro | Role::Decorator)
        && !edit.writes_name(used.name())
}

/// Under `#[cfg(kani)]`, the tool supplies a crate `kani` that no manifest lists.
fn may_be_tool_crate(used: &Dangling<'_, '_>) -> bool {
    let facts = used.source.facts;
    let conditions =
        || facts.mentions_of(used.name()).filter(|it| it.kind == MentionKind::Condition);
    used.is_new()
        && used.role() == Role::Qualifier
        && facts.marked(MarkKind::ConditionalCode).any(|span| {
            span.contains(used.reference().at) && conditions().any(|it| span.contains(it.at))
        })
}

/// Whether a module or enumeration is alone under its name, and has no `cfg` or `#[path]`.
fn is_same_in_every_build(module: Definition<'_>) -> bool {
    let (facts, symbol) = (module.facts, module.symbol());
    let namesakes = facts.symbols_named(module.name());
    matches!(module.kind(), Kind::Module | Kind::Enum)
        && !module.has(Flags::CONDITIONAL)
        && !matches!(symbol.value, Expr::Module(id) if facts[id].kind == ImportKind::File)
        && namesakes.filter(|(_, it)| it.scope == symbol.scope && it.kind != Kind::Impl).count()
            == 1
}

/// Whether a step of the path that ends in `used` means another module in another build.
pub(super) fn varies_by_build<'s>(
    tree: TreeFacts<'_, 's>,
    source: FileFacts<'s>,
    used: &'s Reference,
) -> bool {
    let facts = source.facts;
    let previous = |step: &&'s Reference| match step.origin {
        Origin::Member(Expr::Reference(base)) => Some(&facts[base]),
        Origin::Bound(id) if let Expr::Reference(path) = facts[id].value => Some(&facts[path]),
        _ => None,
    };
    let varies = |step: &Reference| {
        let module = match step.origin {
            Origin::Member(Expr::Module(import)) => tree.import(source.file, import),
            Origin::Member(Expr::Reference(base)) => tree.reference(source.file, base),
            _ => Resolution::Module(Module::File(source.file)),
        };
        let Resolution::Module(Module::File(file)) = module else { return false };
        let home = tree.facts(file);
        let bindings = || {
            let named = home.symbols_named(&facts[step.name]).map(|(_, it)| it);
            named.filter(|it| {
                it.scope == ScopeId::FILE && matches!(it.kind, Kind::Module | Kind::Import)
            })
        };
        let has_conditional_path =
            |it: &Symbol| home.mentions_of("cfg_attr(path)").any(|path| it.span.contains(path.at));
        bindings().filter(|it| it.flags.contains(Flags::CONDITIONAL)).count() > 1
            || bindings().any(has_conditional_path)
    };
    std::iter::successors(Some(used), previous).skip(1).take(MAX_PATH_STEPS).any(varies)
}
