//! The package that goes with a folder, for Java and Kotlin.

use itertools::Itertools;
use sextant_index::tree::{beneath, join, split};
use sextant_index::{File, Snapshot};
use sextant_refactor::language::Draft;
use sextant_resolve::language::ancestors;
use sextant_resolve::{Resolver, is_nominal};

/// The folders at which packages start, by convention.
const ROOTS: [&str; 2] = ["java", "kotlin"];

/// A folder of sources, and the package that it stands for. Kotlin may leave out a shared start.
fn root_of<'a>(folder: &'a str, package: &'a str) -> (&'a str, &'a str) {
    let shared =
        folder.rsplit('/').zip(package.rsplit('.')).take_while(|(a, b)| a == b && !a.is_empty());
    let length: usize = shared.map(|(it, _)| it.len() + 1).sum();
    (
        &folder[..folder.len().saturating_sub(length)],
        &package[..package.len().saturating_sub(length)],
    )
}

fn package_under(folder: &str, (root, start): (&str, &str)) -> Option<String> {
    let rest = if folder == root { "" } else { beneath(folder, root)? };
    Some(start.split('.').chain(rest.split('/')).filter(|it| !it.is_empty()).join("."))
}

/// The package that a file will declare.
pub(super) fn package_after<'s>(draft: &Draft<'_, 's>, file: &'s File) -> String {
    let package = draft.resolver.source(file).package().unwrap_or_default();
    let Some(path) = draft.moves.moved(file.path()) else { return package.to_owned() };
    let (folder, (root, start)) = (split(&path).0, root_of(file.folder(), package));
    let by_neighbour = || {
        let files = ancestors(folder)
            .filter_map(|it| draft.snapshot().folder(it))
            .flat_map(|it| it.files());
        let other = files
            .filter(|it| it.family() == file.family())
            .find(|it| draft.moves.moved(it.path()).is_none())?;
        let package = draft.resolver.source(other).package().filter(|it| !it.is_empty())?;
        package_under(folder, root_of(other.folder(), package))
    };
    let by_name = || {
        package_under(
            folder,
            (ancestors(folder).filter(|it| ROOTS.contains(&split(it).1)).last()?, ""),
        )
    };
    // A build script, or a module's description, is in no package wherever it lies.
    let has_none = file.name() == "module-info.java" || file.name().ends_with(".kts");
    let own = package_under(folder, (&draft.moves.after(root), start)).filter(|_| !has_none);
    let other = || by_neighbour().or_else(by_name).filter(|_| !has_none);
    own.or_else(other).unwrap_or_else(|| package.to_owned())
}

/// A package's folders in the other source sets of its module, as its tests are, move with it.
pub(crate) fn moves_with(snapshot: &Snapshot<'_>, from: &str, to: &str) -> Vec<(String, String)> {
    let resolver = Resolver::new(snapshot);
    let mut files = snapshot.folder(from).into_iter().flat_map(|it| it.all_files());
    let found = files.find(|it| is_nominal(it)).and_then(|file| {
        let root = root_of(file.folder(), resolver.source(file).package()?).0;
        let sources = snapshot.folder(ancestors(root).nth(2).filter(|it| split(it).1 == "src")?)?;
        Some((sources, root, beneath(from, root)?, beneath(to, root)?))
    });
    let Some((sources, own, old, new)) = found else { return Vec::new() };
    let roots = sources.folders().flat_map(|it| it.folders());
    let roots = roots
        .filter(|it| it.path() != own && (ROOTS.contains(&it.name()) || it.name() == "resources"));
    let mirrors = roots.map(|it| (join(it.path(), old), join(it.path(), new)));
    mirrors.filter(|(it, _)| snapshot.folder(it).is_some()).collect()
}
