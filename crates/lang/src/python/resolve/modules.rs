//! From a dotted name to a file.

mod built;
pub(super) mod packaging;

use sextant_facts::{Expr, Import, Kind, Language, MentionKind, Origin, ScopeId};

use self::built::{may_be_built, may_move_packages};
use self::packaging::{Layout, initialiser, is_project};
use super::{is_dunder, is_standard_python_module};
use crate::candidates::{best_fit, serves};
use sextant_index::tree::{join, split};
use sextant_index::{File, Folder, Snapshot};
use sextant_resolve::language::{Located, Meaning, SourceFile, Space, Walk, ancestors};
use sextant_resolve::{Definition, Module, Resolver, is_test_path};

fn package(folder: &Folder) -> Module<'_> {
    initialiser(folder).map_or(Module::Folder(folder), Module::File)
}

/// The module `name` directly inside a folder.
fn child<'s>(folder: &'s Folder, name: &str) -> Option<Module<'s>> {
    let inner = folder.folder(name);
    let file = inner
        .and_then(initialiser)
        .or_else(|| [".py", ".pyi"].iter().find_map(|end| folder.file(&[name, end].concat())));
    let holds_python =
        |it: &&Folder| it.all_files().any(|file| file.language() == Some(Language::Python));
    file.map(Module::File).or_else(|| inner.filter(holds_python).map(Module::Folder))
}

/// The folder that holds a package's submodules.
fn folder_of<'s>(snapshot: &'s Snapshot<'_>, module: Module<'s>) -> Option<&'s Folder> {
    match module {
        Module::Folder(folder) => Some(folder),
        Module::File(file) => {
            file.name().starts_with("__init__.").then(|| snapshot.folder(file.folder()))?
        }
    }
}

pub(super) fn locate<'s>(
    resolver: &Resolver<'s>,
    source: SourceFile<'s>,
    import: &Import,
) -> Located<'s> {
    let (snapshot, specifier) = (resolver.snapshot, &source.facts[import.specifier]);
    let dotted = specifier.trim_start_matches('.');
    if let Some(levels) = (specifier.len() - dotted.len()).checked_sub(1) {
        if ancestors(source.file.folder()).take(levels).any(|it| Layout::of(snapshot).is_moved(it))
        {
            return Located::Unknown;
        }
        let folder = ancestors(source.file.folder()).nth(levels).and_then(|it| snapshot.folder(it));
        return folder
            .map_or(Located::Unknown, |folder| descend(resolver, package(folder), dotted));
    }
    let (top, rest) = dotted.split_once('.').unwrap_or((dotted, ""));
    if is_standard_python_module(top) {
        // Only a script's own folder comes before the standard library.
        let beside = snapshot
            .folder(source.file.folder())
            .filter(|it| initialiser(it).is_none())
            .and_then(|it| child(it, top));
        // A folder with no `__init__.py` may be a namespace package, whose modules are no scripts.
        let is_meant = |file| is_script(source) || serves(resolver, source, import, file);
        return match beside {
            Some(module @ Module::File(file))
                if rest.is_empty() && file != source.file && is_meant(file) =>
            {
                Located::Module(module)
            }
            _ => Located::External,
        };
    }
    let layout = Layout::of(snapshot);
    let above = || ancestors(source.file.folder()).filter_map(|it| snapshot.folder(it));
    let is_root = |it: &&Folder| {
        it.path().is_empty()
            || (initialiser(it).is_none()
                && (!layout.is_namespace(it) || it.path() == source.file.folder()))
    };
    let near =
        above().filter(is_root).flat_map(|it| [Some(it), it.folder("src"), it.folder("lib")]);
    let far = layout
        .roots_of(top)
        .iter()
        .filter(|it| is_test_path(source.file.path()) || !is_test_path(&join(it, "_.py")));
    let (installable, stray): (Vec<_>, Vec<_>) =
        far.filter_map(|it| snapshot.folder(it)).partition(|it| layout.is_installable(it));
    let top_in = |root| {
        child(root, top).filter(|&it| it != Module::File(source.file) || is_initialiser(source))
    };
    let file_in = |root| match descend(resolver, top_in(root)?, rest) {
        Located::Module(Module::File(file)) => Some(file),
        _ => None,
    };
    let best = |files: &[_]| {
        best_fit(resolver, source, import, files).map(|it| Located::Module(Module::File(it)))
    };
    // A script has its own folder on the path even if that is a package, and tests often put the
    // packages above them there.
    let packages = || above().filter(|it| !is_root(it));
    let beside =
        || packages().take(1).filter(|it| it.path() == source.file.folder()).find_map(file_in);
    let mapped = layout.mapped(None, top).and_then(|it| snapshot.folder(it)).map(package);
    let near = near.flatten().filter_map(top_in).map(|it| (it, true));
    let installed = mapped.into_iter().chain(installable.into_iter().filter_map(top_in));
    let mut otherwise = Located::External;
    for (module, is_near) in near.chain(installed.map(|it| (it, false))) {
        match descend(resolver, module, rest) {
            Located::Module(Module::File(file)) => {
                return best(&Vec::from_iter([file].into_iter().chain(beside())))
                    .unwrap_or(Located::Unknown);
            }
            // A folder with no `__init__.py` yields to a real package, even an installed one.
            found @ Located::Module(_) if otherwise == Located::External => otherwise = found,
            Located::Missing if is_near && matches!(module, Module::File(_)) => {
                otherwise = Located::Missing
            }
            _ if otherwise == Located::External => otherwise = Located::Unknown,
            _ => {}
        }
    }
    // A package that nothing installs may only share its name with a library.
    let project = above().find(|it| is_project(it)).map_or("", Folder::path);
    let is_in_reach =
        |root: &&Folder| !layout.is_required(top) && ancestors(root.path()).any(|it| it == project);
    let strays: Vec<_> = stray.iter().copied().filter(is_in_reach).filter_map(file_in).collect();
    if !strays.is_empty() || otherwise == Located::Missing {
        let own = packages().find_map(file_in);
        return best(&own.map_or(strays, |it| vec![it])).unwrap_or(otherwise);
    }
    let is_namesake =
        |it| matches!(child(it, top), Some(Module::File(file)) if file != source.file);
    if otherwise == Located::External && (!stray.is_empty() || above().any(is_namesake)) {
        return Located::Unknown;
    }
    otherwise
}

/// Whether a file lies outside every package, or asks if it was started by itself.
fn is_script(source: SourceFile<'_>) -> bool {
    source.file.folder().is_empty() || source.facts.has_mention(MentionKind::Quoted, "__main__")
}

fn is_initialiser(source: SourceFile<'_>) -> bool {
    source.file.name().starts_with("__init__.")
}

fn descend<'s>(resolver: &Resolver<'s>, mut module: Module<'s>, dotted: &str) -> Located<'s> {
    for name in dotted.split_terminator('.') {
        // A plain module may pose as a package, as `six.moves` does.
        let Some(folder) = folder_of(resolver.snapshot, module) else { return Located::Unknown };
        module = match submodule(resolver.snapshot, folder, name) {
            Some(inner) => inner,
            None if may_be_elsewhere(resolver, folder, name)
                || may_be_built(resolver.snapshot, folder, name) =>
            {
                return Located::Unknown;
            }
            None => return Located::Missing,
        };
    }
    Located::Module(module)
}

/// The module `name` of the package at `folder`, wherever its files are kept.
fn submodule<'s>(snapshot: &'s Snapshot<'_>, folder: &'s Folder, name: &str) -> Option<Module<'s>> {
    child(folder, name).or_else(|| {
        let layout = Layout::of(snapshot);
        let mapped =
            layout.mapped(Some(folder), name).and_then(|it| snapshot.folder(it)).map(package);
        mapped.or_else(|| {
            layout.portions(folder).into_iter().find_map(|it| child(snapshot.folder(it)?, name))
        })
    })
}

/// Whether the package at `folder` may have a module `name` in some other folder.
fn may_be_elsewhere<'s>(resolver: &Resolver<'s>, folder: &'s Folder, name: &str) -> bool {
    let snapshot = resolver.snapshot;
    if let Some(file) = initialiser(folder) {
        return may_hook_imports(snapshot, file);
    }
    let mut above = ancestors(folder.path()).filter_map(|it| snapshot.folder(it));
    let is_portion = |it: &&Folder| it.name() == folder.name() && initialiser(it).is_none();
    Layout::of(snapshot).is_namespace(folder)
        || may_move_packages(snapshot, folder)
        || (above.all(|it| initialiser(it).is_none())
            && snapshot
                .tree()
                .top()
                .all_folders()
                .filter(is_portion)
                .any(|it| child(it, name).is_some()))
}

/// Whether an `__init__.py` may supply modules that are not in its folder.
pub(super) fn may_hook_imports(snapshot: &Snapshot<'_>, file: &File) -> bool {
    let has = |word| snapshot.facts(file).names.find(word).is_some();
    extends_path(snapshot, file) || (has("sys") && (has("modules") || has("meta_path")))
}

/// Whether an `__init__.py` adds folders to its package, as the older kinds of namespace do.
pub(super) fn extends_path(snapshot: &Snapshot<'_>, file: &File) -> bool {
    ["__path__", "declare_namespace"].iter().any(|it| snapshot.facts(file).names.find(it).is_some())
}

pub(super) fn export<'s>(
    walk: &mut Walk<'_, 's>,
    module: Module<'s>,
    name: &'s str,
    space: Space,
) -> Meaning<'s> {
    let snapshot = walk.resolver.snapshot;
    let folder = folder_of(snapshot, module);
    let submodule = folder.and_then(|it| submodule(snapshot, it, name)).map(Meaning::Module);
    let Module::File(file) = module else {
        // Other distributions may add to a package that has no `__init__.py`.
        return submodule.unwrap_or_default();
    };
    let source = walk.resolver.source(file);
    let binds = || {
        source
            .named(name)
            .any(|it| it.symbol().scope == ScopeId::FILE && !imports_own_submodule(it))
    };
    let bound = submodule
        .clone()
        .filter(|_| !binds())
        .unwrap_or_else(|| walk.in_scope(source, ScopeId::FILE, name, space));
    match bound {
        Meaning::Unknown => submodule.unwrap_or_default(),
        Meaning::Missing if is_dunder(name) && !matches!(name, "__version__" | "__all__") => {
            Meaning::builtin(name)
        }
        Meaning::Missing
            if folder.is_some_and(|it| {
                extends_path(snapshot, file) || may_be_built(snapshot, it, name)
            }) =>
        {
            Meaning::Unknown
        }
        bound => bound,
    }
}

/// `from . import name` in an `__init__.py`, which would otherwise lead back to itself.
pub(super) fn imports_own_submodule(binding: Definition<'_>) -> bool {
    let facts = binding.facts;
    let (Kind::Import, Expr::Reference(id)) = (binding.kind(), binding.symbol().value) else {
        return false;
    };
    let Origin::Member(Expr::Module(import)) = facts[id].origin else { return false };
    let specifier = &facts[facts[import].specifier];
    let folder = binding.file.folder();
    facts[id].name == binding.symbol().name
        && is_initialiser(binding.source())
        && (specifier == "."
            || (!specifier.starts_with('.')
                && specifier.rsplit('.').next() == Some(split(folder).1)
                && folder.ends_with(&specifier.replace('.', "/"))))
}
