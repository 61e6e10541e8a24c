//! Signs that a name which no scope binds is a global. Any script, declaration file, bundler or
//! test runner may add one.

use javascript_globals::GLOBALS;
use sextant_facts::{
    Dialect, Expr, Facts, Flags, Import, ImportId, Kind, MentionKind, Origin, Role, ScopeId, Symbol,
};
use sextant_index::{File, Folder};
use sextant_resolve::language::ancestors;
use sextant_verify::names::{Dangling, Doubt, Removal, Was, doubt_if};
use sextant_verify::view::{FileFacts, TreeFacts};

use super::type_packages::{Global, look_up};
use crate::typescript::resolve::{is_module, may_serve_tests};

/// Tools that make a project's own exports global, as a manifest spells them.
const AUTO_IMPORTERS: [&str; 6] =
    ["\"nuxt\"", "auto-import", "\"nitro", "\"wxt\"", "\"meteor", "\"@nuxt/"];
const GLOBAL_OBJECTS: [&str; 4] = ["globalThis", "window", "global", "self"];

/// Something in the file, the project or what is installed may make the name a global.
pub(super) fn rule_out_global(used: &Dangling<'_, '_>) -> Result<(), Doubt> {
    let (tree, source, name) = (used.tree, used.source, used.name());
    // A typed module that had the name from an import does not get it from some page's script now.
    let was_imported =
        matches!(used.was, Was::Binding(_)) && source.file.dialect() != Dialect::JavaScript;
    let is_witness = |file: &&File| {
        file.language() == source.file.language()
            && !(was_imported && file.dialect() == Dialect::JavaScript)
    };
    // Other users of an export that was imported for them have lost it too.
    let was_supplied = matches!(used.was, Was::Definition(was) if was.file != source.file && was.has(Flags::EXPORTED) && was.parent().is_none());
    let declares = |file| declares_global(tree.source(file), name);
    let assumes = |file: &File| {
        let is_established = used.change.edit(file.path()).is_none()
            && !file.dialect().is_component()
            && !was_supplied;
        assumes_global(file, tree.facts(file), name, is_established)
    };
    if source.file.dialect().is_component() {
        super::markup::rule_out_supply(used)?;
    }
    doubt_if(
        matches!(name, "toString" | "valueOf" | "hasOwnProperty"),
        "the global object inherits it",
    )?;
    doubt_if(is_declared_in_file(source, name), "its file declares it, or loads globals")?;
    doubt_if(
        tree.files_defining(name).into_iter().filter(is_witness).any(declares),
        "a script or a declaration file defines it",
    )?;
    doubt_if(
        tree.files_using(name).into_iter().filter(is_witness).any(assumes),
        "other code treats it as a global",
    )?;
    doubt_if(
        is_from_test_runner(tree, source.file, name),
        "the project's test runner supplies it",
    )?;
    doubt_if(is_configured(tree, source.file, name), "a page or a tool's settings name it")?;
    // Whatever a tool might import under the old name, it is not the code that was meant.
    let is_renamed = || matches!(used.was, Was::Definition(was) if Removal::of(used.change, used.checks, was).is_rename());
    let imports_for_it = |text: &str| AUTO_IMPORTERS.iter().any(|tool| text.contains(tool));
    doubt_if(
        manifests(tree, source.file).any(imports_for_it) && !is_renamed(),
        "a tool may import it by itself",
    )?;
    doubt_if(
        look_up(tree, source.file, name) == Global::Declared,
        "a package of types declares it",
    )?;
    doubt_if(
        !was_imported && has_listed_types(tree, source.file, name),
        "a manifest lists a package of types by its name",
    )?;
    doubt_if(
        !was_imported && loads_absent_submodule(tree, source),
        "a submodule that is not checked out may declare it",
    )
}

/// A runner's globals reach the files that it loads, and a package of its types declares them for all.
fn is_from_test_runner(tree: TreeFacts<'_, '_>, file: &File, name: &str) -> bool {
    let supplies = |runner: &&str| GLOBALS.get(runner).is_some_and(|it| it.contains_key(name));
    let is_listed = |words: &str| manifests(tree, file).any(|text| text.contains(words));
    let is_test = may_serve_tests(file.path());
    (is_test && name == "assert" && ["\"cypress\"", "karma-chai"].into_iter().any(is_listed))
        || ["jest", "mocha", "jasmine", "vitest", "qunit"].into_iter().filter(supplies).any(
            |runner| is_listed(&format!("\"@types/{runner}\"")) || (is_test && is_listed(runner)),
        )
}

fn is_declared_in_file(source: FileFacts<'_>, name: &str) -> bool {
    let facts = source.facts;
    let namesakes = || facts.symbols_named(name).map(|(_, symbol)| symbol);
    // Outside strict mode, a function in a block is visible after it.
    let is_hoisted = |symbol: &Symbol| {
        source.file.dialect() == Dialect::JavaScript
            && symbol.kind == Kind::Function
            && symbol.flags.contains(Flags::CONDITIONAL)
            && !symbol.flags.contains(Flags::UNSCOPED)
    };
    facts.has_mention(MentionKind::Declared, name)
        || ["eslint-env", "<reference"]
            .iter()
            .any(|it| facts.has_mention(MentionKind::Directive, it))
        || imports_for_effect(facts).any(|specifier| specifier.ends_with("/globals"))
        || (facts[ScopeId::FILE].is_open && facts.names.find("eval").is_some())
        || (declares_global(source, name) && namesakes().any(|it| it.scope != ScopeId::FILE))
        || namesakes().any(is_hoisted)
}

/// The specifiers of the imports that bind nothing: `import "zx/globals"`.
fn imports_for_effect(facts: &Facts) -> impl Iterator<Item = &str> {
    let binds_nothing = |&(index, _): &(usize, &Import)| {
        let module = Expr::Module(ImportId::new(index));
        facts.symbols.iter().all(|it| it.value != module)
            && facts.globs.iter().all(|it| it.source != module)
            && facts.references.iter().all(|it| it.origin != Origin::Member(module))
    };
    facts.imports.iter().enumerate().filter(binds_nothing).map(|(_, it)| &facts[it.specifier])
}

fn declares_global(FileFacts { file, facts }: FileFacts<'_>, name: &str) -> bool {
    let is_declaration = file.dialect() == Dialect::TypeScriptDeclaration;
    facts.symbols_named(name).any(|(_, symbol)| match symbol.parent {
        None if is_declaration => symbol.kind != Kind::Import,
        None => symbol.scope == ScopeId::FILE && !is_module(facts),
        Some(parent) => matches!(&facts[facts[parent].name], "global" | "Window" | "Global"),
    })
}

fn assumes_global(file: &File, facts: &Facts, name: &str, is_established: bool) -> bool {
    let name = facts.names.find(name);
    facts.references.iter().filter(|used| Some(used.name) == name).any(|used| match used.origin {
        Origin::Free(_) => {
            is_established
                || used.role == Role::Tentative
                || (used.role == Role::Write
                    && file.dialect() == Dialect::JavaScript
                    && !is_module(facts))
        }
        // A test runner's set-up may reach the global object by any name.
        Origin::Member(_) if used.role == Role::Write && file.name().contains("setup") => true,
        Origin::Member(Expr::Reference(base)) => GLOBAL_OBJECTS.contains(&&facts[facts[base].name]),
        _ => false,
    })
}

/// Whether a page or a tool's settings above `file` name the global.
fn is_configured(tree: TreeFacts<'_, '_>, file: &File, name: &str) -> bool {
    let may_define = |other: &&File| {
        let title = other.name();
        *other != file
            && (title.contains(".config.")
                || title.starts_with(".eslintrc")
                || title.starts_with("webpack")
                || title.ends_with(".html")
                || title.contains("setup")
                || title.starts_with("build."))
    };
    // A bundler's `define` gives constants. Other names in such a script are its own.
    let is_constant = !name.contains(char::is_lowercase);
    let names_it = |other: &File| match tree.settings_text(other) {
        Some(text) => text
            .split(|c: char| !c.is_alphanumeric() && !matches!(c, '_' | '$'))
            .any(|it| it == name),
        None => {
            let facts = tree.facts(other);
            (is_constant || other.name().contains("eslint"))
                && (facts.names.find(name).is_some() || facts.mentions_of(name).next().is_some())
        }
    };
    folders_above(tree, file).flat_map(Folder::files).filter(may_define).any(names_it)
}

/// Whether a manifest asks for `@types/gtag.js` or `@types/google.maps`, installed or not.
fn has_listed_types(tree: TreeFacts<'_, '_>, file: &File, name: &str) -> bool {
    let package = format!("\"@types/{}", name.to_lowercase());
    manifests(tree, file)
        .any(|text| text.split(&package).skip(1).any(|rest| rest.starts_with(['.', '-'])))
}

/// Whether the file's settings, or an import for side effects alone, name a submodule that is not
/// checked out.
fn loads_absent_submodule(tree: TreeFacts<'_, '_>, source: FileFacts<'_>) -> bool {
    let submodules = tree.absent_submodules();
    if submodules.is_empty() {
        return false;
    }
    let settings = folders_above(tree, source.file)
        .flat_map(|it| [it.file("tsconfig.json"), it.file("jsconfig.json")]);
    let texts = settings.filter_map(|it| tree.settings_text(it?));
    let mut parts =
        texts.chain(imports_for_effect(source.facts)).flat_map(|it| it.split(['/', '"']));
    parts.any(|part| submodules.iter().any(|path| path.rsplit('/').next() == Some(part)))
}

pub(super) fn manifests<'s>(tree: TreeFacts<'_, 's>, file: &File) -> impl Iterator<Item = &'s str> {
    folders_above(tree, file).filter_map(move |it| tree.settings_text(it.file("package.json")?))
}

pub(super) fn folders_above<'s>(
    tree: TreeFacts<'_, 's>,
    file: &File,
) -> impl Iterator<Item = &'s Folder> {
    ancestors(file.folder()).filter_map(move |folder| tree.folder(folder))
}
