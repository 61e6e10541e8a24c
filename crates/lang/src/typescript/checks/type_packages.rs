//! The packages of types that a project takes globals from, and whether they can be read.

use std::collections::VecDeque;

use javascript_globals::GLOBALS;
use sextant_facts::{Dialect, Facts, Flags, MentionKind};
use sextant_index::File;
use sextant_index::tree::join;
use sextant_resolve::language::{ancestors, normalise};
use sextant_verify::view::TreeFacts;

use super::globals::{folders_above, manifests};
use crate::typescript::resolve::types_of;
use crate::typescript::resolve::{Json, package_of};

/// Packages outside `@types` that do nothing but declare globals.
const PLATFORM_TYPES: [&str; 2] = ["typescript/lib", "@cloudflare/workers-types"];
/// Packages whose types declare modules, namespaces and interfaces, but no global value. A name
/// stands for those that start with it too: `vite-plugin-svgr`.
const WITHOUT_GLOBALS: [&str; 12] = [
    "vite",
    "@vitejs",
    "next",
    "react",
    "@react-router",
    "@remix-run",
    "@docusaurus",
    "svelte",
    "@sveltejs",
    "@testing-library",
    "unplugin-icons",
    "jsdom",
];
/// Platforms whose globals are the web's, a test runner's, or start with a capital.
const WITH_CAPITALISED_GLOBALS: [&str; 5] =
    ["bun", "astro", "cypress", "@edge-runtime", "@cloudflare"];
/// How many installed files and folders are searched for one name.
const MAX_ENTRIES: usize = 4000;
/// More configs than this are a cycle of `extends`.
const MAX_CONFIGS: usize = 64;

/// What the packages say of a name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Global {
    Declared,
    /// One that may declare it is not installed, or is too large to search.
    Unknown,
    Undeclared,
}

pub(super) fn look_up(tree: TreeFacts<'_, '_>, file: &File, name: &str) -> Global {
    let entries = |folder: &str| -> Vec<_> {
        let names = tree.unread_names(folder).filter(|it| it != "node_modules");
        names.map(|it| join(folder, &it)).collect()
    };
    let installed = |package: &str| -> Vec<_> {
        let homes = ancestors(file.folder()).map(|it| join(it, &join("node_modules", package)));
        homes.flat_map(|it| entries(&it)).collect()
    };
    // An ignored declaration file beside the code is as good as an installed one.
    let mut waiting: VecDeque<_> =
        ancestors(file.folder()).flat_map(entries).filter(|it| is_declaration(it)).collect();
    let (packages, roots) = sources(tree, file);
    let mut is_complete = true;
    for package in &packages {
        let own = installed(package);
        match GLOBALS.get(package.as_str()) {
            Some(known) if known.contains_key(name) => return Global::Declared,
            Some(_) => {}
            None => {
                is_complete &= !own.is_empty()
                    || !installed(&types_of(package)).is_empty()
                    || cannot_declare(tree, package, name)
            }
        }
        waiting.extend(own);
    }
    for root in roots.iter().filter(|it| !it.ends_with("node_modules/@types")) {
        let found = entries(root);
        is_complete &= !found.is_empty() || !root.contains("node_modules");
        waiting.extend(found);
    }
    waiting.extend(["@types"].into_iter().chain(PLATFORM_TYPES).flat_map(installed));
    for _ in 0..MAX_ENTRIES {
        let Some(path) = waiting.pop_front() else {
            return if is_complete { Global::Undeclared } else { Global::Unknown };
        };
        if !is_declaration(&path) {
            waiting.extend(entries(&path));
        } else if tree.unread_facts(&path, name).is_some_and(|it| declares(&it, name)) {
            return Global::Declared;
        }
    }
    Global::Unknown
}

/// Whether a package that is not installed is known not to make a global of this name.
fn cannot_declare(tree: TreeFacts<'_, '_>, package: &str, name: &str) -> bool {
    let is_in_family = |family: &&str| {
        package
            .strip_prefix(family)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with(['-', '/']))
    };
    // The declarations of the tree's own packages are searched like any others.
    let is_own = |manifest: &File| {
        let json =
            tree.settings_text(manifest).filter(|it| it.contains(package)).and_then(Json::parse);
        json.is_some_and(|it| it.get("name").text() == Some(package))
    };
    WITHOUT_GLOBALS.iter().any(is_in_family)
        || (name.starts_with(char::is_lowercase)
            && WITH_CAPITALISED_GLOBALS.iter().any(is_in_family))
        || tree.files().filter(|it| it.name() == "package.json").any(is_own)
}

/// Whether some code imports the module that `@types/NAME` describes.
fn is_imported(tree: TreeFacts<'_, '_>, name: &str) -> bool {
    let types = format!("@types/{name}");
    let word = name.rsplit(['_', '.']).next().unwrap_or(name);
    tree.files_using(word).into_iter().map(|it| tree.facts(it)).any(|facts| {
        facts.imports.iter().any(|it| types_of(package_of(&facts[it.specifier])) == types)
    })
}

/// The packages that the project loads for their globals, and its `typeRoots`.
fn sources(tree: TreeFacts<'_, '_>, file: &File) -> (Vec<String>, Vec<String>) {
    let (mut packages, mut roots) = (Vec::new(), Vec::new());
    let configs = configs(tree, file);
    // With `types`, the compiler no longer loads all of `@types`.
    let lists_types = |config: &Json| config.get("compilerOptions").get("types").is_given();
    let loads_all = !configs.iter().any(|(_, it)| lists_types(it))
        || configs.iter().any(|(_, it)| !lists_types(it) && !it.get("extends").is_given());
    for (folder, config) in &configs {
        let option = |name| config.get("compilerOptions").get(name).texts();
        let (paths, named): (Vec<_>, Vec<_>) = option("types").partition(|it| it.starts_with('.'));
        let named = named.into_iter().map(package_of);
        packages.extend(named.map(|it| it.strip_prefix("@types/").unwrap_or(it).to_owned()));
        let folders = option("typeRoots").chain(paths);
        roots.extend(folders.filter_map(|it| normalise(folder, it)));
    }
    let manifests: Vec<_> = manifests(tree, file).filter_map(Json::parse).collect();
    let tables = (manifests.iter()).flat_map(|it| {
        ["dependencies", "devDependencies", "peerDependencies"].map(|of| it.get(of))
    });
    let listed: Vec<_> = tables.flat_map(Json::entries).map(|(name, _)| name).collect();
    let declarations = tree.files().filter(|it| it.dialect() == Dialect::TypeScriptDeclaration);
    let referring: Vec<_> = (declarations.map(|it| tree.facts(it)))
        .filter(|it| it.has_mention(MentionKind::Directive, "<reference"))
        .collect();
    for &dependency in &listed {
        let package = dependency.strip_prefix("@types/").unwrap_or(dependency);
        // Types for code that the project does not depend on describe its surroundings.
        let is_ambient = loads_all
            && package != dependency
            && !listed.iter().any(|it| types_of(it) == *dependency)
            && (GLOBALS.get(package).is_some() || !is_imported(tree, package));
        if is_ambient || referring.iter().any(|it| it.has_mention(MentionKind::Directive, package))
        {
            packages.push(package.to_owned());
        }
    }
    packages.sort_unstable();
    packages.dedup();
    (packages, roots)
}

/// Every config above `file`, and those that they extend by path, each with its folder.
fn configs<'s>(tree: TreeFacts<'_, 's>, file: &File) -> Vec<(&'s str, Json)> {
    let mut waiting: Vec<_> = folders_above(tree, file)
        .flat_map(|it| it.files_starting_with("tsconfig"))
        .filter(|it| it.dialect() == Dialect::Json)
        .collect();
    let mut found = Vec::new();
    while let Some(config) = waiting.pop().filter(|_| found.len() < MAX_CONFIGS) {
        let Some(json) = tree.settings_text(config).and_then(Json::parse) else { continue };
        let bases = json.get("extends").texts().filter_map(|it| normalise(config.folder(), it));
        waiting.extend(bases.filter_map(|it| tree.file(&it).or(tree.file(&format!("{it}.json")))));
        found.push((config.folder(), json));
    }
    found
}

fn is_declaration(path: &str) -> bool {
    [".d.ts", ".d.mts", ".d.cts"].iter().any(|it| path.ends_with(it))
}

fn declares(facts: &Facts, name: &str) -> bool {
    facts.symbols_named(name).any(|(_, symbol)| match symbol.parent {
        // `export as namespace React` is implicit.
        None => !facts.has_module_syntax || symbol.flags.contains(Flags::IMPLICIT),
        Some(parent) => &facts[facts[parent].name] == "global",
    })
}
