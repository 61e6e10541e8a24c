//! `go.mod` and `go.work`: which modules a build takes from the tree, and which it downloads.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use sextant_index::Snapshot;
use sextant_resolve::language::{ancestors, manifests, normalise};

/// Where a module's code is, for some importer.
#[derive(Clone, Copy)]
pub(super) enum Home<'m> {
    /// In this folder, though no manifest says so. A `go.work` that is not committed may.
    Unlisted(&'m str),
    /// In a release, be it downloaded or vendored, or in a folder outside the tree.
    Elsewhere,
    /// In this folder.
    Listed(&'m str),
}

/// The directives of a `go.mod` or `go.work`.
#[derive(Default)]
struct Manifest {
    module: String,
    /// The least version of Go.
    go: Option<String>,
    /// Module paths with their versions.
    requires: Vec<(String, String)>,
    replaces: Vec<Replace>,
    /// The folders of a workspace's modules.
    uses: Vec<String>,
}

struct Replace {
    module: String,
    /// The only version that it applies to.
    version: Option<String>,
    /// None for another release, or a folder outside the tree.
    folder: Option<String>,
}

impl Manifest {
    fn parse(folder: &str, text: &str) -> Self {
        let place = |path: &str| {
            normalise(folder, &path.replace('\\', "/")).filter(|_| !path.starts_with('/'))
        };
        let (mut manifest, mut block) = (Self::default(), None);
        for line in text.lines() {
            let line =
                line.split("//").next().unwrap_or(line).replace('(', " ( ").replace("=>", " => ");
            let words = line.split_whitespace().map(|word| word.trim_matches(['"', '`']));
            let words: Vec<_> = block.as_deref().into_iter().chain(words).collect();
            match words[..] {
                [directive, "("] => block = Some(directive.to_owned()),
                [_, ")"] => block = None,
                ["module", path] => path.clone_into(&mut manifest.module),
                ["go", version] => manifest.go = Some(version.into()),
                ["require", path, version] => manifest.requires.push((path.into(), version.into())),
                ["use", path] => manifest.uses.extend(place(path)),
                ["replace", module, ref version @ .., "=>", path]
                | ["replace", module, ref version @ .., "=>", path, _] => {
                    manifest.replaces.push(Replace {
                        module: module.to_owned(),
                        version: version.first().map(|&it| it.to_owned()),
                        folder: place(path).filter(|_| path.starts_with('.')),
                    })
                }
                _ => {}
            }
        }
        manifest
    }
}

/// The manifests of the tree, by folder.
pub(crate) struct Modules {
    modules: FxHashMap<String, Manifest>,
    workspaces: FxHashMap<String, Manifest>,
}

impl Modules {
    pub(crate) fn of(snapshot: &Snapshot<'_>) -> Arc<Self> {
        let read = |name| {
            let all = manifests(snapshot, name);
            all.map(|(folder, text)| (folder.to_owned(), Manifest::parse(folder, text))).collect()
        };
        snapshot.layout(|| Self { modules: read("go.mod"), workspaces: read("go.work") })
    }

    /// The folder of the module that holds `folder`.
    pub(super) fn home_of<'f>(&self, folder: &'f str) -> Option<&'f str> {
        ancestors(folder).find(|it| self.modules.contains_key(*it))
    }

    pub(super) fn required_by(&self, home: &str) -> impl Iterator<Item = &(String, String)> {
        self.modules.get(home).into_iter().flat_map(|it| &it.requires)
    }

    pub(super) fn go_version(&self, home: &str) -> Option<&str> {
        self.modules.get(home)?.go.as_deref()
    }

    /// The module and the version that the one at `home` takes `import` from, and the rest of the
    /// import. None where a replacement or a workspace may choose another.
    pub(super) fn release_of<'i>(
        &self,
        home: &str,
        import: &'i str,
    ) -> Option<(&str, &str, &'i str)> {
        let manifest = self
            .modules
            .get(home)
            .filter(|_| !ancestors(home).any(|it| self.workspaces.contains_key(it)))?;
        let fitting = manifest.requires.iter().filter_map(|(module, version)| {
            Some((&**module, &**version, rest_after(import, module)?))
        });
        let found = fitting.min_by_key(|(.., rest)| rest.len())?;
        (!manifest.replaces.iter().any(|it| rest_after(import, &it.module).is_some()))
            .then_some(found)
    }

    /// The paths by which the module in `folder` may be imported.
    pub(crate) fn paths_of(&self, folder: &str) -> impl Iterator<Item = &str> {
        let replaces =
            self.modules.values().chain(self.workspaces.values()).flat_map(|it| &it.replaces);
        let replaced =
            replaces.filter(move |it| it.folder.as_deref() == Some(folder)).map(|it| &it.module);
        self.modules
            .get(folder)
            .map(|it| &it.module)
            .into_iter()
            .chain(replaced)
            .map(String::as_str)
    }

    /// The module with the longest path that starts `import`, as code in `folder` sees it, and the
    /// rest of the import.
    pub(super) fn providing<'i>(
        &self,
        folder: &str,
        import: &'i str,
    ) -> Option<(Home<'_>, &'i str)> {
        let rest_after = |module: &str| rest_after(import, module);
        let own = ancestors(folder).find_map(|it| self.modules.get_key_value(it));
        let workspace = ancestors(folder).find_map(|it| self.workspaces.get(it));
        let workspace = workspace.filter(|it| own.is_some_and(|(home, _)| it.uses.contains(home)));
        let used = workspace
            .iter()
            .flat_map(|it| &it.uses)
            .filter_map(|it| self.modules.get_key_value(it));
        let mains: Vec<_> = own.into_iter().chain(used).collect();
        let manifests = || workspace.into_iter().chain(mains.iter().map(|&(_, it)| it));
        let requires = || manifests().flat_map(|it| &it.requires);
        let applies = |it: &&Replace| {
            it.version.as_ref().is_none_or(|only| {
                requires().any(|(path, version)| *path == it.module && version == only)
            })
        };
        let replaces = || manifests().flat_map(|it| &it.replaces).filter(applies);
        let main = mains.iter().map(|&(home, it)| (&it.module, Home::Listed(home)));
        let replaced = replaces()
            .map(|it| (&it.module, it.folder.as_deref().map_or(Home::Elsewhere, Home::Listed)));
        let required = requires().map(|(path, _)| (path, Home::Elsewhere));
        let listed = main
            .chain(replaced)
            .chain(required)
            .filter_map(|(module, home)| Some((home, rest_after(module)?)));
        // Of two copies of a module, the nearer is meant.
        let shared =
            |home: &str| home.bytes().zip(folder.bytes()).take_while(|(a, b)| a == b).count();
        let others = self
            .modules
            .iter()
            .filter_map(|(home, it)| Some((home.as_str(), rest_after(&it.module)?)));
        let other =
            others.min_by_key(|&(home, rest)| (rest.len(), usize::MAX - shared(home), home));
        listed
            .chain(other.map(|(home, rest)| (Home::Unlisted(home), rest)))
            .min_by_key(|(_, rest)| rest.len())
    }
}

/// The path of `import` inside `module`, if it lies there.
fn rest_after<'i>(import: &'i str, module: &str) -> Option<&'i str> {
    let rest = import.strip_prefix(module)?;
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
}
