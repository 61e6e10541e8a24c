//! What each module is called before and after a move. A module's path has no ending.

use itertools::Itertools;
use sextant_index::Snapshot;
use sextant_index::tree::{beneath, join, split};
use sextant_refactor::language::{Draft, Moves, is_identifier};
use sextant_resolve::Module;
use sextant_resolve::language::ancestors;

const INITIALISER: &str = "__init__.py";

/// The path of the module that a file or folder is.
pub(super) fn path_of(entry: &str) -> &str {
    let path = entry.strip_suffix(".py").or(entry.strip_suffix(".pyi")).unwrap_or(entry);
    if split(path).1 == "__init__" { split(path).0 } else { path }
}

fn is_package(snapshot: &Snapshot<'_>, folder: &str) -> bool {
    [INITIALISER, "__init__.pyi"].iter().any(|it| snapshot.file(&join(folder, it)).is_some())
}

/// Folders that hold packages, and are no part of their names.
fn is_root(snapshot: &Snapshot<'_>, folder: &str) -> bool {
    let has = |name| snapshot.file(&join(folder, name)).is_some();
    matches!(split(folder).1, "" | "src")
        || ["pyproject.toml", "setup.py", "setup.cfg"].into_iter().any(has)
}

/// Makes a package of each new folder, where the project's code lives in packages.
pub(super) fn add_initialisers(draft: &mut Draft<'_, '_>) {
    let snapshot = draft.snapshot();
    for (from, to) in draft.moves.clone().iter() {
        let new =
            ancestors(split(to).0).take_while(|it| snapshot.folder(it).is_none()).collect_vec();
        let above = new.last().map_or("", |it| split(it).0);
        let is_python =
            snapshot.folder(from).map_or(path_of(from) != from, |_| is_package(snapshot, from));
        if is_python && [from, split(from).0, above].iter().any(|it| is_package(snapshot, it)) {
            let packages = new.into_iter().take_while(|it| !is_root(snapshot, it));
            let files = packages.map(|it| join(it, INITIALISER)).filter(|it| it != to);
            draft.created.extend(files.map(|it| (it, String::new())));
        }
    }
}

/// Names in the tree as it will be.
pub(super) struct Names<'a> {
    pub(super) before: &'a Snapshot<'a>,
    pub(super) after: &'a Snapshot<'a>,
    pub(super) moves: Moves,
}

impl Names<'_> {
    /// A module's path now, and after the move.
    pub(super) fn paths(&self, module: Module<'_>) -> (String, String) {
        (path_of(module.path()).to_owned(), path_of(&self.moves.after(module.path())).to_owned())
    }

    /// The dotted name of the module that will be at `path`. Imports of it started at `old_root`.
    pub(super) fn absolute(&self, path: &str, old_root: &str) -> Option<String> {
        let old_root = self.moves.moved(old_root).unwrap_or_else(|| old_root.to_owned());
        let is_outside = |it: &&str| {
            let is_namespace = beneath(it, &old_root).is_some() && !is_root(self.after, it);
            **it == old_root || !(is_package(self.after, it) || is_namespace)
        };
        dotted(path, ancestors(split(path).0).find(is_outside).unwrap_or_default())
    }

    /// The folder from which the module at `path` is imported now, going by its packages.
    pub(super) fn root_of<'p>(&self, path: &'p str) -> &'p str {
        ancestors(split(path).0).find(|it| !is_package(self.before, it)).unwrap_or_default()
    }

    /// The relative name of `path` from `folder`, if a package holds both. `base` is one for sure.
    pub(super) fn relative(&self, folder: &str, path: &str, base: &str) -> Option<String> {
        let holds = |&(_, it): &(usize, &str)| it == path || beneath(path, it).is_some();
        let (levels, shared) = ancestors(folder).enumerate().find(holds)?;
        let is_inside =
            is_package(self.after, shared) || shared == base || beneath(shared, base).is_some();
        let rest = if shared == path { String::new() } else { dotted(path, shared)? };
        is_inside.then(|| ".".repeat(levels + 1) + &rest)
    }
}

/// The name of `path` beneath `root`, if an import could spell it.
pub(super) fn dotted(path: &str, root: &str) -> Option<String> {
    let rest = beneath(path, root)?;
    let is_name = |it: &str| is_identifier(it) && !super::KEYWORDS.contains(it);
    rest.split('/').all(is_name).then(|| rest.replace('/', "."))
}

/// The folder at which an absolute import of the module at `path` starts.
pub(super) fn root_by_import<'p>(path: &'p str, specifier: &str) -> Option<&'p str> {
    let root = path.strip_suffix(&specifier.replace('.', "/"))?;
    if root.is_empty() { Some(root) } else { root.strip_suffix('/') }
}
