//! Installed packages and the standard library. Their source is believed, and a stub only finds
//! what the source cannot show.

mod additions;
mod environment;
mod requirements;

use sextant_facts::{Import, ImportKind, MentionKind, Reference, ScopeId};
use sextant_index::tree::{join, split};
use sextant_index::{File, Folder, Libraries};
use sextant_resolve::language::{
    Installed, Located, Meaning, Release, SourceFile, Space, Walk, ancestors,
};
use sextant_resolve::{Definition, Module, Resolver, Searched};

use self::environment::Environment;
use self::requirements::Requirements;
use super::modules::{extends_path, imports_own_submodule, may_hook_imports};
use super::{is_dunder, is_standard_python_module};
use crate::python::Python;

/// An environment with less than this part of what the project asks for was never set up for it.
const SET_UP: f32 = 0.3;

impl Installed for Python {
    fn locate<'s>(
        &self,
        resolver: &Resolver<'s>,
        from: SourceFile<'s>,
        import: &Import,
    ) -> Located<'s> {
        let (snapshot, specifier) = (resolver.snapshot, &from.facts[import.specifier]);
        let (libraries, dotted) = (snapshot.libraries(), specifier.trim_start_matches('.'));
        if let Some(levels) = (specifier.len() - dotted.len()).checked_sub(1) {
            let (above, name) =
                split(ancestors(from.file.folder()).nth(levels).unwrap_or_default());
            return descend(resolver, child(libraries, above, name), dotted);
        }
        let environment = match from.file.is_library() {
            true => Environment::around(snapshot, from.file.folder()),
            false => Environment::of(snapshot, from.file.folder()),
        };
        let Some(environment) = environment else { return Located::External };
        let (top, rest) = dotted.split_once('.').unwrap_or((dotted, ""));
        // A folder with no `__init__.py` yields to a real module further on.
        let found: Vec<_> = environment.roots().map(|root| child(libraries, root, top)).collect();
        let is_real =
            |it: &&Located<'_>| matches!(it, Located::Module(Module::File(_)) | Located::Unknown);
        let module =
            found.iter().find(is_real).or_else(|| found.iter().find(|it| **it != Located::Missing));
        let is_as_declared =
            || environment.release_of(top).is_none_or(|it| Requirements::of(snapshot).accepts(it));
        match module {
            None => Located::External,
            Some(&module) if is_standard_python_module(top) || is_as_declared() => {
                descend(resolver, module, rest)
            }
            Some(_) => Located::Unknown,
        }
    }

    fn export<'s>(
        &self,
        walk: &mut Walk<'_, 's>,
        module: Module<'s>,
        name: &'s str,
        space: Space,
    ) -> Meaning<'s> {
        let (resolver, libraries) = (walk.resolver, walk.resolver.snapshot.libraries());
        let submodule = || match folder_of(module).map(|it| child(libraries, it, name)) {
            Some(found) => Meaning::from_located(found, name),
            None => Meaning::Missing,
        };
        let Module::File(file) = module else { return submodule().unproven() };
        let source = resolver.source(file);
        let binds = source
            .named(name)
            .any(|it| it.symbol().scope == ScopeId::FILE && !imports_own_submodule(it));
        let inner = if binds { Meaning::Missing } else { submodule() };
        let meaning = if inner.is_missing() {
            walk.in_scope(source, ScopeId::FILE, name, space)
        } else {
            inner
        };
        let is_stub = file.name().ends_with(".pyi");
        match meaning {
            Meaning::Unknown | Meaning::External(_) if !is_stub => match stub_of(resolver, file) {
                Some(stub) => self.export(walk, Module::File(stub), name, space).or(|| meaning),
                None => meaning,
            },
            Meaning::Missing
                if is_stub || is_dunder(name) || extends_path(resolver.snapshot, file) =>
            {
                Meaning::Unknown
            }
            meaning => meaning,
        }
    }

    fn may_add<'s>(
        &self,
        walk: &mut Walk<'_, 's>,
        from: SourceFile<'s>,
        used: &Reference,
        searched: Searched<'s>,
    ) -> bool {
        additions::may_add(walk, from, used, searched)
    }

    fn holds_to_signature<'s>(
        &self,
        walk: &mut Walk<'_, 's>,
        from: SourceFile<'s>,
        callee: &Reference,
        function: Definition<'s>,
    ) -> bool {
        additions::holds_to_signature(walk, from, callee, function)
    }

    fn undeclared(
        &self,
        resolver: &Resolver<'_>,
        from: SourceFile<'_>,
        import: &Import,
    ) -> Option<String> {
        let (snapshot, top) = (resolver.snapshot, from.facts[import.specifier].split('.').next()?);
        if top.starts_with('_')
            || is_standard_python_module(top)
            || import.kind == ImportKind::TypeOnly
        {
            return None;
        }
        let (environment, requirements) =
            (Environment::of(snapshot, from.file.folder())?, Requirements::of(snapshot));
        let is_named = |name: &str| name.split('.').next() == Some(top);
        let is_in_tree = |folder: &Folder| {
            is_named(folder.name()) || folder.files_starting_with(top).any(|it| is_named(it.name()))
        };
        // A script may declare its own needs, and any code may add to the path.
        let text = snapshot.text(from.file)?;
        let may_be_supplied = environment.sees_more
            || environment.finders.contains(top)
            || requirements.share_in(&environment) < SET_UP
            || requirements.may_supply(top)
            || ["# /// script", "sys.path", "site.addsitedir"]
                .iter()
                .any(|sign| text.contains(sign))
            || from.facts.has_mention(MentionKind::Quoted, top)
            || snapshot.tree().top().all_folders().any(is_in_tree)
            || ancestors(from.file.folder())
                .any(|it| snapshot.unindexed_names(it).any(|name| is_named(&name)));
        (!may_be_supplied).then(|| top.to_owned())
    }

    fn release(&self, resolver: &Resolver<'_>, path: &str) -> Option<Release> {
        let environment = Environment::around(resolver.snapshot, path)?;
        let (root, top) = environment.top_of(path)?;
        match environment.standard.as_ref().filter(|it| it.name == root) {
            Some(standard) => {
                Some(Release { name: "Python".into(), version: standard.version.clone() })
            }
            None => environment.release_of(top).cloned(),
        }
    }
}

/// The module `name` directly inside a folder. One that is compiled is known by its stub, if at all.
fn child<'s>(libraries: &'s Libraries<'_>, folder: &str, name: &str) -> Located<'s> {
    let Some(folder) = libraries.folder(folder) else { return Located::Unknown };
    let inner = folder.folder(name).and_then(|it| libraries.folder(it.path()));
    let file = |ending: &str| {
        let initialiser = inner.and_then(|it| it.file(&["__init__", ending].concat()));
        initialiser.or_else(|| folder.file(&[name, ending].concat()))
    };
    let is_compiled =
        |it: &File| [".so", ".pyd", ".pyc"].iter().any(|end| it.name().ends_with(end));
    let has_compiled = |folder: &Folder, stem: &str| {
        folder.files_starting_with(&format!("{stem}.")).any(is_compiled)
    };
    match (file(".py").or_else(|| file(".pyi")), inner) {
        (Some(file), _) => Located::Module(Module::File(file)),
        _ if has_compiled(folder, name) || inner.is_some_and(|it| has_compiled(it, "__init__")) => {
            Located::Unknown
        }
        (None, Some(inner)) => Located::Module(Module::Folder(inner)),
        (None, None) => Located::Missing,
    }
}

/// The folder that holds a package's submodules.
fn folder_of(module: Module<'_>) -> Option<&str> {
    match module {
        Module::Folder(folder) => Some(folder.path()),
        Module::File(file) => file.name().starts_with("__init__.").then(|| file.folder()),
    }
}

fn descend<'s>(resolver: &Resolver<'s>, mut found: Located<'s>, dotted: &str) -> Located<'s> {
    let (snapshot, mut above) = (resolver.snapshot, Vec::new());
    for name in dotted.split_terminator('.') {
        // A plain module may pose as a package, as `os` does for `os.path`.
        let Located::Module(module) = found else { return Located::Unknown };
        let Some(folder) = folder_of(module) else { return Located::Unknown };
        above.push(module);
        found = child(snapshot.libraries(), folder, name);
        // Other distributions may add to a folder that is no package.
        let is_closed = |module: Module<'s>| {
            matches!(module, Module::File(file) if file.name().ends_with(".py")
                && resolver.source(file).is_whole()
                && !may_hook_imports(snapshot, file))
        };
        if found == Located::Missing {
            let is_proven = is_closed(module)
                && above.iter().all(|&it| matches!(it, Module::Folder(_)) || is_closed(it));
            return if is_proven { Located::Missing } else { Located::Unknown };
        }
    }
    if found == Located::Missing { Located::Unknown } else { found }
}

/// The stub beside a module, or in its package of stubs.
fn stub_of<'s>(resolver: &Resolver<'s>, file: &File) -> Option<&'s File> {
    let libraries = resolver.snapshot.libraries();
    libraries.file(&format!("{}i", file.path())).or_else(|| {
        let environment = Environment::around(resolver.snapshot, file.folder())?;
        let (root, top) = environment.top_of(file.path())?;
        let rest =
            file.path()[root.len() + 1 + top.len()..].strip_prefix('/').unwrap_or("__init__.py");
        libraries.file(&join(root, &format!("{top}-stubs/{rest}i")))
    })
}
