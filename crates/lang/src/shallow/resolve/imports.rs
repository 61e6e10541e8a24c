//! Which file an import names. No build file is read, so where two files fit, the nearer wins.

use itertools::Itertools;
use sextant_facts::{Import, ImportKind, Language};
use sextant_index::File;
use sextant_resolve::language::{Located, SourceFile, file_names};
use sextant_resolve::{Definition, Module, Resolver};

use crate::by_name::{by_path, is_public_shape, nearest};

pub(super) fn locate<'s>(
    resolver: &Resolver<'s>,
    source: SourceFile<'s>,
    import: &Import,
) -> Located<'s> {
    let specifier = &source.facts[import.specifier];
    // Lua searches from the working folder for any name.
    let may_be_near = source.file.language() == Some(Language::Lua);
    let find = |path: &str| by_path(resolver, source.file, path, import.kind, may_be_near);
    let found = match source.file.language() {
        Some(Language::Lua) => {
            let path = specifier.replace('.', "/");
            find(&format!("{path}.lua")).or_else(|| find(&format!("{path}/init.lua")))
        }

        _ if import.kind == ImportKind::File => find(specifier),
        _ => return by_name(resolver, source, specifier),
    };
    found.map_or(Located::Unknown, |file| Located::Module(Module::File(file)))
}

pub(super) fn import_names<'s>(resolver: &Resolver<'s>, file: &'s File) -> Vec<String> {
    let mut names = file_names(file, &["init"]);
    if !matches!(file.language(), Some(Language::Lua | Language::Bash)) {
        let is_importable = |it: &Definition<'_>| {
            is_public_shape(*it) && (it.parent().is_none() || it.kind().has_members())
        };
        names.extend(
            resolver.source(file).symbols().filter(is_importable).map(|it| it.name().to_owned()),
        );
    }
    names
}

/// The file that declares `package.Name`, or the type that `package.Name.member` belongs to.
fn by_name<'s>(resolver: &Resolver<'s>, from: SourceFile<'s>, specifier: &'s str) -> Located<'s> {
    let language = from.file.language();
    let paths = std::iter::successors(Some(specifier), |path| Some(path.rsplit_once('.')?.0));
    let depth = if language == Some(Language::Elixir) { 1 } else { 3 };
    for path in paths.take(depth) {
        let (package, name) = path.rsplit_once('.').unwrap_or(("", path));
        let named = resolver.all_named(language, name);
        let fitting = named.iter().filter(|it| is_in(**it, package)).map(|it| it.file).dedup();
        if fitting.clone().next().is_some() {
            let found = nearest(from.file, fitting);
            return found.map_or(Located::Unknown, |file| Located::Module(Module::File(file)));
        }
    }
    Located::Unknown
}

fn is_in(definition: Definition<'_>, package: &str) -> bool {
    let parent = definition.parent();
    if definition.file.language() == Some(Language::Elixir) {
        let owner = package.rsplit('.').next().unwrap_or(package);
        return definition.kind().has_members() && parent.map_or("", Definition::name) == owner;
    }
    let declared = definition.source().package().unwrap_or_default();
    parent.is_none()
        && is_public_shape(definition)
        && declared.split(['.', '\\']).eq(package.split('.'))
}
