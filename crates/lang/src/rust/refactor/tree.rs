//! A crate's tree of modules, before and after a move. A module's path starts at its crate's root.

use itertools::Itertools;
use sextant_facts::{Expr, ImportKind, Kind};
use sextant_index::tree::{beneath, join, split};
use sextant_index::{File, Snapshot};
use sextant_refactor::Refusal;
use sextant_refactor::language::Draft;
use sextant_resolve::language::SourceFile;
use sextant_resolve::{Definition, Resolver};

use super::KEYWORDS;
use crate::naming;
use crate::rust::resolve::{crate_root, parent};

pub(super) type Path = Vec<String>;

/// A module that gets another name or another parent, and takes its children with it.
pub(super) struct Uprooted<'s> {
    pub(super) declaration: Definition<'s>,
    pub(super) old: Path,
    pub(super) new: Path,
}

/// One crate in which modules move.
pub(super) struct Crate<'s> {
    pub(super) root: &'s File,
    pub(super) uprooted: Vec<Uprooted<'s>>,
}

/// The folder in which the children of a module's file lie.
pub(super) fn children_of(path: &str) -> &str {
    if split(path).1 == "mod.rs" { split(path).0 } else { path.strip_suffix(".rs").unwrap_or(path) }
}

/// A module's file and the folder of its children move together.
pub(super) fn moves_with(snapshot: &Snapshot<'_>, from: &str, to: &str) -> Vec<(String, String)> {
    let resolver = Resolver::new(snapshot);
    let is_module =
        |path: &str| snapshot.file(path).is_some_and(|it| parent(&resolver, it).is_some());
    let own_file = format!("{from}.rs");
    if snapshot.folder(from).is_some() {
        return Vec::from_iter(is_module(&own_file).then(|| (own_file, format!("{to}.rs"))));
    }
    let (old, new) = (children_of(from), children_of(to));
    let Some(folder) = snapshot.folder(old).filter(|_| is_module(from) && old != new) else {
        return Vec::new();
    };
    if old != split(from).0 && new != split(to).0 && beneath(new, old).is_none() {
        return vec![(old.to_owned(), new.to_owned())];
    }
    let entries = folder.files().map(File::path).chain(folder.folders().map(|it| it.path()));
    entries.filter(|it| *it != from).map(|it| (it.to_owned(), join(new, split(it).1))).collect()
}

fn path_by_place(file: &str, root: &str) -> Option<Path> {
    if file == root {
        return Some(Path::new());
    }
    Some(beneath(children_of(file), split(root).0)?.split('/').map(str::to_owned).collect())
}

impl<'s> Crate<'s> {
    /// The crates whose trees change.
    pub(super) fn all(draft: &Draft<'_, 's>, files: &[&'s File]) -> Result<Vec<Self>, Refusal> {
        let (resolver, mut all) = (draft.resolver, Vec::<Self>::new());
        for &file in files {
            let declaration = parent(resolver, file).filter(|it| {
                matches!(it.symbol().value, Expr::Module(id) if it.facts[id].kind == ImportKind::Child)
            });
            let (Some(path), Some(declaration), Some(root)) =
                (draft.moves.moved(file.path()), declaration, crate_root(resolver, file))
            else {
                continue;
            };
            let new_root = draft.moves.after(root.path());
            let refuse = |why: &str| {
                draft.refusal(why, [(declaration.file, declaration.symbol().at, String::new())])
            };
            let Some(old) = path_by_place(file.path(), root.path()) else { continue };
            let new = path_by_place(&path, &new_root)
                .ok_or_else(|| refuse("a module cannot leave its crate"))?;
            let home = path_by_place(&draft.moves.after(declaration.file.path()), &new_root)
                .unwrap_or_default();
            let inline = inline_path(declaration.source(), declaration.symbol().at);
            if new == [home, inline, vec![declaration.name().to_owned()]].concat() {
                continue;
            }
            if new.iter().any(|it| naming::refusal(it, &KEYWORDS).is_some()) {
                return Err(refuse(&format!(
                    "`{}` cannot be the path of a module",
                    new.join("::")
                )));
            }
            let known = all.iter().position(|it| it.root == root).unwrap_or_else(|| {
                all.push(Self { root, uprooted: Vec::new() });
                all.len() - 1
            });
            all[known].uprooted.push(Uprooted { declaration, old, new });
        }
        Ok(all)
    }

    /// The path of the module around an offset; none in a file of another crate.
    pub(super) fn around(
        &self,
        resolver: &Resolver<'s>,
        source: SourceFile<'s>,
        at: u32,
    ) -> Option<Path> {
        let is_own = crate_root(resolver, source.file) == Some(self.root);
        let file = path_by_place(source.file.path(), self.root.path()).filter(|_| is_own)?;
        Some([file, inline_path(source, at)].concat())
    }

    /// The path that a module will have.
    pub(super) fn after(&self, path: &[String]) -> Path {
        let moved = self
            .uprooted
            .iter()
            .filter(|it| path.starts_with(&it.old))
            .max_by_key(|it| it.old.len());
        moved.map_or_else(|| path.to_vec(), |it| [&it.new, &path[it.old.len()..]].concat())
    }
}

/// The names of the modules that are written around an offset, outermost first.
fn inline_path(source: SourceFile<'_>, at: u32) -> Path {
    let around = source
        .facts
        .symbols_around(at)
        .filter(|(_, it)| it.kind == Kind::Module && it.header_end <= at && it.at < at);
    let inline = around
        .filter(|(_, it)| !matches!(it.value, Expr::Module(_)))
        .sorted_by_key(|(_, it)| it.at);
    inline.map(|(_, it)| source.facts[it.name].to_owned()).collect()
}
