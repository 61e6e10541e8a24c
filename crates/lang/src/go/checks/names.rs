//! How a name can exist that no file of its package declares.

use sextant_facts::{Expr, Flags, Import, Kind, MentionKind, Origin, Role};
use sextant_index::File;
use sextant_index::tree::{join, split};
use sextant_resolve::{Definition, is_deep};
use sextant_verify::checks::NameChecks;
use sextant_verify::names::{Candidate, Dangling, Doubt, Evidence, Proof, doubt_if};
use sextant_verify::view::TreeFacts;

use crate::go::Go;
use crate::go::resolve::{is_generator_target, is_standard_path};

impl NameChecks for Go {
    fn transforms_module(&self, _: &str) -> bool {
        false
    }

    fn survives_failure_of(&self, _: &Import) -> bool {
        false
    }

    fn examine_bare_name(&self, _: &Candidate<'_, '_>) -> Option<Evidence> {
        None
    }

    fn examine_member(&self, _: &Candidate<'_, '_>) -> Option<Evidence> {
        None
    }

    /// Another package's unexported member is out of reach, unless a namesake is embedded beneath it.
    fn examine_resolved<'s>(
        &self,
        used: &Candidate<'_, 's>,
        found: Definition<'s>,
    ) -> Option<Evidence> {
        let is_hidden = !found.has(Flags::EXPORTED)
            && found.file.folder() != used.source.file.folder()
            && found.owner().is_some_and(|it| !it.name().is_empty())
            && used.receiver().is_some_and(|it| it.symbol().bases.len == 0);
        is_hidden.then(|| Proof::private_item(used, found))?.map(Evidence::from)
    }

    fn sees_every_global(&self, _: &Candidate<'_, '_>) -> bool {
        false
    }

    fn judge_undefined(&self, used: &Dangling<'_, '_>) -> Result<Evidence, Doubt> {
        let proof =
            used.proof().ok_or(Doubt("its package may have names that are out of sight"))?;
        if used.is_new() {
            let folder = used.source.file.folder();
            doubt_if(
                used.is_missing_elsewhere(|other| other.folder() == folder),
                "untouched files of its package already count on it",
            )?;
            if !is_standard_package(used) {
                rule_out_generated_code(used, folder)?;
            }
        }
        Ok(proof.into())
    }

    fn rule_out_other_builds(&self, _: &Dangling<'_, '_>) -> Result<(), Doubt> {
        Ok(())
    }

    fn rule_out_module_member(&self, used: &Dangling<'_, '_>, path: &str) -> Result<(), Doubt> {
        rule_out_generated_code(used, path)
    }

    fn rule_out_inline_member<'s>(
        &self,
        _: &Dangling<'_, 's>,
        _: Definition<'s>,
    ) -> Result<(), Doubt> {
        Err(Doubt("no package is declared inside a file"))
    }

    fn rule_out_type_member<'s>(
        &self,
        used: &Dangling<'_, 's>,
        owner: Definition<'s>,
    ) -> Result<(), Doubt> {
        doubt_if(
            used.role() == Role::Write && owner.kind() != Kind::Struct,
            "the keys of a literal may be those of a map",
        )?;
        let is_beside = |twin: &File| twin.folder() == owner.file.folder();
        doubt_if(
            used.tree.has_twin(owner, is_beside),
            "another build declares its type differently",
        )?;
        rule_out_generated_code(used, owner.file.folder())
    }
}

/// Whether the use is the `fmt` of `fmt.Println`. Each file imports for itself, so a generated one
/// cannot supply that.
fn is_standard_package(used: &Dangling<'_, '_>) -> bool {
    let imports_it = |file: &File| {
        let facts = used.tree.facts(file);
        let mut paths = facts.imports.iter().map(|it| &facts[it.specifier]);
        paths.any(|path| is_standard_path(path) && split(path).1 == used.name())
    };
    let selects = Origin::Member(Expr::Reference(used.id));
    used.source.facts.references.iter().any(|it| it.origin == selects)
        && (is_standard_path(used.name())
            || used.tree.files_using(used.name()).into_iter().any(imports_it))
}

/// The package in `folder` may have files that are ignored, whether or not they are there yet.
pub(super) fn rule_out_generated_code(used: &Dangling<'_, '_>, folder: &str) -> Result<(), Doubt> {
    rule_out_generated_files(used.tree, folder)?;
    doubt_if(
        used.is_new()
            && used.name().starts_with(char::is_uppercase)
            && has_stray_input(used.tree, folder)
            && used.similar_name().is_none(),
        "a generator may write to its package from another folder",
    )
}

/// The same, going by what is in that folder alone.
pub(super) fn rule_out_generated_files(tree: TreeFacts<'_, '_>, folder: &str) -> Result<(), Doubt> {
    doubt_if(
        tree.unread_names(folder).any(|name| name.ends_with(".go")),
        "its package has files that are not indexed",
    )?;
    doubt_if(awaits_generator(tree, folder), "its package has files yet to be generated")
}

/// Whether a folder without Go holds a generator's input whose output would be ignored in `folder`.
fn has_stray_input(tree: TreeFacts<'_, '_>, folder: &str) -> bool {
    let has_go = |path| {
        tree.folder(path).is_some_and(|it| it.files().any(|file| file.name().ends_with(".go")))
    };
    !tree.ignored_names(folder, ".go").is_empty()
        && tree.files().any(|file| is_input_for(tree, file, folder) && !has_go(file.folder()))
}

/// Generators name their output after their input: `page_templ.go`, `parser.y.go`, `cart.pb.go`.
fn is_input_for(tree: TreeFacts<'_, '_>, file: &File, folder: &str) -> bool {
    let Some((stem, extension)) = file.name().rsplit_once('.') else { return false };
    let middle = if extension == "proto" { "pb" } else { extension };
    let outputs =
        || [format!("{stem}_{middle}.go"), format!("{stem}.{middle}.go"), format!("{stem}.go")];
    !is_deep(file) && outputs().iter().any(|it| tree.would_ignore(&join(folder, it)))
}

/// An ignore pattern such as `*_gen.go` fits every package, so this one must show a sign of its own.
fn awaits_generator(tree: TreeFacts<'_, '_>, folder: &str) -> bool {
    let files = || tree.folder(folder).into_iter().flat_map(|it| it.files());
    let has_directive =
        |file: &File| tree.facts(file).has_mention(MentionKind::Directive, "go:generate");
    let ignored = tree.ignored_names(folder, ".go");
    let is_singled_out = || ignored.iter().any(|name| !tree.would_ignore(&join("any", name)));
    let is_placeholder = || files().all(|file| tree.facts(file).symbols.is_empty());
    !ignored.is_empty()
        && (files().any(|file| has_directive(file) || is_input_for(tree, file, folder))
            || is_singled_out()
            || is_placeholder()
            || is_generator_target(folder, tree.files(), |file| tree.facts(file)))
}
