//! The folders from which Nuxt, and the plugins that copy it, import names by themselves.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use sextant_facts::Dialect;
use sextant_index::tree::join;
use sextant_index::{File, Folder, Snapshot};
use sextant_resolve::language::ancestors;
use sextant_syntax::terms::parts;

use super::Packages;
use crate::typescript::markup::{camel_case, pascal_case};

const PLUGINS: [&str; 2] = ["unplugin-auto-import", "unplugin-vue-components"];
const FOR_PAGES: [&str; 3] = ["composables", "utils", "stores"];

/// The projects that import by themselves, by folder.
pub(crate) struct AutoImports(FxHashMap<String, Project>);

#[derive(Default)]
pub(crate) struct Project {
    /// The folders whose exports its pages get, and those that its server gets.
    for_pages: Vec<String>,
    for_server: Vec<String>,
    server: String,
    /// The files whose default export bears each name.
    by_name: FxHashMap<String, Vec<String>>,
}

impl AutoImports {
    pub(crate) fn of(snapshot: &Snapshot<'_>) -> Arc<Self> {
        snapshot.layout(|| {
            let packages = Packages::of(snapshot);
            let projects = snapshot.tree().top().all_folders().filter_map(|folder| {
                let is_nuxt = folder.files_starting_with("nuxt.config.").next().is_some();
                let has_plugin = || {
                    let package = packages.at(folder.path());
                    package
                        .is_some_and(|it| PLUGINS.iter().any(|name| it.requirement(name).is_some()))
                };
                (is_nuxt || has_plugin())
                    .then(|| (folder.path().to_owned(), Project::read(folder, is_nuxt)))
            });
            Self(projects.collect())
        })
    }

    /// The projects that hold a file, the innermost first.
    pub(crate) fn around(&self, file: &File) -> impl Iterator<Item = &Project> {
        ancestors(file.folder()).take_while(|_| !self.0.is_empty()).filter_map(|it| self.0.get(it))
    }

    /// The names under which a file's default export is imported.
    pub(crate) fn names_of(&self, file: &File) -> Vec<String> {
        let all = self.around(file).flat_map(|it| &it.by_name);
        all.filter(|(_, paths)| paths.iter().any(|it| it == file.path()))
            .map(|(name, _)| name.clone())
            .collect()
    }
}

impl Project {
    fn read(root: &Folder, is_nuxt: bool) -> Self {
        let mut project = Self { server: join(root.path(), "server"), ..Self::default() };
        let layers = root.folder("layers").into_iter().flat_map(Folder::folders);
        for layer in std::iter::once(root).chain(layers) {
            for home in
                [layer.folder("app"), layer.folder("src"), Some(layer)].into_iter().flatten()
            {
                for folder in FOR_PAGES.iter().filter_map(|it| home.folder(it)) {
                    project.for_pages.push(folder.path().to_owned());
                    for file in folder.files() {
                        project.add(camel_case(stem(file)).into_owned(), file);
                    }
                }
                home.folder("components")
                    .into_iter()
                    .for_each(|it| project.add_components(it, is_nuxt));
            }
            project.for_pages.push(join(layer.path(), "shared"));
            project.for_server.extend(["server/utils", "shared"].map(|it| join(layer.path(), it)));
        }
        project
    }

    fn add_components(&mut self, folder: &Folder, is_nuxt: bool) {
        let mut plain = Vec::new();
        for file in folder.all_files().filter(|it| it.dialect() == Dialect::Vue) {
            let name = sextant_resolve::component_name(file);
            if is_nuxt {
                let prefixed = prefixed(&file.folder()[folder.path().len()..], stem(file));
                self.add(format!("Lazy{prefixed}"), file);
                self.add(prefixed, file);
            }
            plain.push((name, file));
        }
        // Settings may leave the folders out of the name, but a name with them comes first.
        plain.into_iter().for_each(|(name, file)| self.add(name, file));
    }

    fn add(&mut self, name: String, file: &File) {
        self.by_name.entry(name).or_default().push(file.path().to_owned());
    }

    pub(crate) fn files_called(&self, name: &str) -> impl Iterator<Item = &str> {
        self.by_name.get(name).into_iter().flatten().map(String::as_str)
    }

    pub(crate) fn offers_exports(&self, file: &File, user: &File) -> bool {
        let is_in = |file: &File, folder: &str| ancestors(file.folder()).any(|it| it == folder);
        let folders = if is_in(user, &self.server) { &self.for_server } else { &self.for_pages };
        folders.iter().any(|it| is_in(file, it))
    }
}

fn stem(file: &File) -> &str {
    file.name().split('.').next().unwrap_or_default()
}

/// Nuxt's name for a component: the words of its folders, less those that its own name repeats.
fn prefixed(folders: &str, stem: &str) -> String {
    let words = |name: &str| {
        let cut = name.split(['/', '-', '_']).filter(|it| !it.starts_with('(')).flat_map(parts);
        cut.map(pascal_case).collect::<Vec<_>>()
    };
    let (mut prefix, own) =
        (words(folders), if stem == "index" { Vec::new() } else { words(stem) });
    let repeated = (0..prefix.len()).find(|&at| own.starts_with(&prefix[at..]));
    prefix.truncate(repeated.unwrap_or(prefix.len()));
    prefix.concat() + &own.concat()
}
