//! From a package's name to its declarations in `node_modules`.

use std::sync::Arc;

use itertools::Itertools;
use sextant_facts::Dialect;
use sextant_index::tree::{join, split};
use sextant_index::{File, Libraries};
use sextant_resolve::language::{ancestors, normalise};

use crate::typescript::resolve::settings::{Json, Package};

/// Whatever these conditions choose comes first. The others' files are candidates too.
const CONDITIONS: [&str; 4] = ["types", "import", "module", "node"];

/// Stands under the path of a package's folder.
pub(super) struct Manifest(Option<Package>);

impl Manifest {
    pub(super) fn at(libraries: &Libraries<'_>, folder: &str) -> Arc<Self> {
        libraries.remember(folder, || {
            let real = libraries
                .file(&join(folder, "package.json"))
                .and_then(|_| libraries.real_path(folder));
            Self(real.and_then(|real| {
                Package::parse(&real, &libraries.read(&join(&real, "package.json"))?)
            }))
        })
    }

    /// The package that code in `folder` gets by this name, as Node looks for it.
    pub(super) fn find(libraries: &Libraries<'_>, folder: &str, name: &str) -> Option<Arc<Self>> {
        let homes = ancestors(folder).filter(|it| split(it).1 != "node_modules");
        let mut found =
            homes.map(|it| Self::at(libraries, &join(it, &format!("node_modules/{name}"))));
        found.find(|it| it.0.is_some())
    }

    /// The installed package that holds `path`.
    pub(super) fn around(libraries: &Libraries<'_>, path: &str) -> Option<Arc<Self>> {
        let (above, rest) = path.rsplit_once("node_modules/")?;
        let name = crate::typescript::resolve::package_of(rest);
        Some(Self::at(libraries, &format!("{above}node_modules/{name}")))
    }

    pub(super) fn package(&self) -> Option<&Package> {
        self.0.as_ref()
    }
}

/// The declarations that `.` or `./subpath` may mean, the likeliest first.
pub(super) fn declarations<'s>(
    libraries: &'s Libraries<'_>,
    package: &Package,
    subpath: &str,
) -> Vec<&'s File> {
    let paths = match package.exported(subpath) {
        Some(target) => [target.chosen(&|key| CONDITIONS.contains(&key)), target.all()].concat(),
        None => Vec::new(),
    };
    let exported =
        paths.iter().filter_map(|path| declaration_at(libraries, path)).unique().collect_vec();
    if !exported.is_empty() {
        return exported;
    }
    // Projects on the older resolution ignore `exports`, and so some packages give their types thus.
    let fields = ["types", "typings", "main"].map(|it| package.manifest.get(it).text());
    let inner = match subpath.strip_prefix("./") {
        Some(inner) => inner,
        None => fields.into_iter().flatten().next().unwrap_or("index").trim_start_matches("./"),
    };
    let any_version = package
        .manifest
        .get("typesVersions")
        .entries()
        .iter()
        .filter(|(range, _)| !range.starts_with('<'));
    let mapped = any_version.filter_map(|(_, table)| table.best_match(inner));
    let mapped =
        mapped.flat_map(|(_, targets, star)| targets.texts().map(move |it| it.replace('*', star)));
    let paths =
        mapped.chain([inner.to_owned()]).chain((subpath == ".").then(|| "index".to_owned()));
    let mut paths = paths.filter_map(|it| normalise(&package.folder, &it));
    Vec::from_iter(paths.find_map(|path| declaration_at(libraries, &path)))
}

/// The declarations of the file or folder at `path`, which may lack its ending.
pub(super) fn declaration_at<'s>(libraries: &'s Libraries<'_>, path: &str) -> Option<&'s File> {
    let endings = [
        (".js", ".d.ts"),
        (".jsx", ".d.ts"),
        (".mjs", ".d.mts"),
        (".cjs", ".d.cts"),
        (".ts", ".d.ts"),
    ];
    let beside = endings
        .iter()
        .find_map(|(end, declared)| Some([path.strip_suffix(end)?, declared].concat()));
    let is_typed = |file: &&File| {
        matches!(
            file.dialect(),
            Dialect::TypeScriptDeclaration | Dialect::TypeScript | Dialect::Tsx
        )
    };
    let exact = path.ends_with("ts").then(|| path.to_owned());
    let usual = [".d.ts", ".ts", ".tsx"].map(|end| [path, end].concat());
    let in_folder = || {
        let own = Manifest::at(libraries, path);
        let fields = own.package().map_or(&Json::Absent, |it| &it.manifest);
        let named =
            ["types", "typings"].iter().find_map(|it| normalise(path, fields.get(it).text()?));
        named
            .and_then(|it| libraries.file(&it))
            .or_else(|| libraries.file(&join(path, "index.d.ts")))
    };
    let mut files =
        exact.into_iter().chain(beside).chain(usual).filter_map(|it| libraries.file(&it));
    files.find(is_typed).or_else(in_folder)
}

/// Whether a package may have anything, typed or not, for `./subpath`.
pub(super) fn may_offer(libraries: &Libraries<'_>, package: &Package, subpath: &str) -> bool {
    let Some(path) = normalise(&package.folder, subpath) else { return true };
    let (folder, name) = split(&path);
    let stem = format!("{}.", name.split('.').next().unwrap_or(name));
    package.exported(subpath).is_some()
        || package.manifest.get("exports").entries().iter().any(|(key, _)| key.ends_with('/'))
        || !package.manifest.get("browser").entries().is_empty()
        || libraries.exists(&path)
        || libraries.folder(folder).is_some_and(|it| it.files_starting_with(&stem).next().is_some())
}
