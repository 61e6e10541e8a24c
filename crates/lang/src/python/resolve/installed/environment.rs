//! The virtual or conda environment in which some code runs, found without running Python.

use std::env;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use sextant_index::tree::{join, split};
use sextant_index::{Folder, Libraries, PYTHON_ENVIRONMENTS, PYTHON_VARIABLES, Snapshot};
use sextant_resolve::language::{Release, ancestors};

use super::requirements::{Requirements, plain};

pub(super) struct Environment {
    /// The standard library's folder, and the version of Python.
    pub(super) standard: Option<Release>,
    /// Where installed packages are, in the order of the search.
    pub(super) sites: Vec<String>,
    /// The installed distributions, by their [`plain`] names.
    pub(super) releases: FxHashMap<String, Release>,
    /// It also sees the packages of the system, which are not searched.
    pub(super) sees_more: bool,
    /// The text of the hooks by which projects are installed in place.
    pub(super) finders: String,
}

/// Stands under the path of each folder of code.
struct Nearest(Option<Arc<Environment>>);

impl Environment {
    /// The one in or above `folder`. Failing that, the activated one, if it looks like this project's.
    pub(super) fn of(snapshot: &Snapshot<'_>, folder: &str) -> Option<Arc<Self>> {
        let libraries = snapshot.libraries();
        let at = |path: &str| {
            libraries
                .remember(&format!("{path}/"), || Nearest(Self::read(libraries, path)))
                .0
                .clone()
        };
        let nearest = libraries.remember(folder, || {
            let mut places =
                ancestors(folder).flat_map(|it| PYTHON_ENVIRONMENTS.map(|name| join(it, name)));
            let activated = || {
                let paths = PYTHON_VARIABLES.iter().filter_map(|name| {
                    libraries.real_path(env::var_os(name).filter(|it| !it.is_empty())?)
                });
                paths
                    .filter_map(|path| at(&path))
                    .find(|it| Requirements::of(snapshot).share_in(it) >= 0.5)
            };
            Nearest(places.find_map(|path| at(&path)).or_else(activated))
        });
        nearest.0.clone()
    }

    /// The one whose files include `path`, among those that this request has met.
    pub(super) fn around(snapshot: &Snapshot<'_>, path: &str) -> Option<Arc<Self>> {
        let libraries = snapshot.libraries();
        let known =
            |folder: &str| libraries.recall::<Nearest>(&format!("site {folder}"))?.0.clone();
        ancestors(path).find_map(known)
    }

    fn read(libraries: &Libraries<'_>, prefix: &str) -> Option<Arc<Self>> {
        let settings = libraries.read(&join(prefix, "pyvenv.cfg"));
        if settings.is_none() && !libraries.exists(&join(prefix, "conda-meta")) {
            return None;
        }
        let setting = |key: &str| {
            let mut pairs =
                settings.iter().flat_map(|it| it.lines()).filter_map(|it| it.split_once('='));
            pairs.find(|(name, _)| name.trim() == key).map(|(_, value)| value.trim())
        };
        let versioned =
            libraries.folder(&join(prefix, "lib")).into_iter().flat_map(Folder::folders);
        let libs = versioned.map(|it| it.path().to_owned()).chain([join(prefix, "Lib")]);
        let site = libs.filter_map(|it| libraries.real_path(join(&it, "site-packages"))).next()?;
        let lib = split(&site).0;
        // The interpreter is in `bin` beside `lib/python3.N`, or on Windows beside `Lib`.
        let homes = [
            setting("executable").map(|it| format!("{it}/..")),
            setting("home").map(str::to_owned),
        ];
        let homes = homes.into_iter().flatten().flat_map(|home| {
            let real = libraries.real_path(home.trim_end_matches("/..")).unwrap_or_default();
            let home = if home.ends_with("/..") { split(&real).0.to_owned() } else { real };
            [format!("{}/lib/{}", split(&home).0, split(lib).1), join(&home, "Lib")]
        });
        let standard = [lib.to_owned()]
            .into_iter()
            .chain(homes)
            .find(|it| libraries.exists(&join(it, "os.py")));
        let version = setting("version").or(setting("version_info"));
        let version = version.unwrap_or(split(lib).1.trim_start_matches(char::is_alphabetic));
        let version = version.split('.').take(2).collect::<Vec<_>>().join(".");

        let folder = libraries.folder(&site)?;
        let releases = folder.folders().filter_map(|it| {
            let stem =
                it.name().strip_suffix(".dist-info").or(it.name().strip_suffix(".egg-info"))?;
            let mut parts = stem.split('-');
            let (name, version) = (parts.next()?.to_owned(), parts.next()?.to_owned());
            Some((plain(&name), Release { name, version }))
        });
        let texts = |is_meant: fn(&str) -> bool| {
            let files = folder.files().filter(|it| is_meant(it.name()));
            files.filter_map(|it| libraries.read(it.path())).collect::<Vec<_>>().join("\n")
        };
        let paths = texts(|name| name.ends_with(".pth"));
        let added =
            paths.lines().filter(|line| !line.starts_with("import") && !line.trim().is_empty());
        let added = added
            .filter_map(|line| libraries.real_path(std::path::Path::new(&site).join(line.trim())));
        let environment = Arc::new(Self {
            standard: standard.map(|name| Release { name, version }),
            sites: [site.clone()].into_iter().chain(added).collect(),
            releases: releases.collect(),
            sees_more: setting("include-system-site-packages")
                .is_some_and(|it| it.eq_ignore_ascii_case("true")),
            finders: texts(|name| {
                name.starts_with("__editable__") || name.starts_with("_editable")
            }),
        });
        for root in environment.roots() {
            libraries.remember(&format!("site {root}"), || Nearest(Some(environment.clone())));
        }
        Some(environment)
    }

    /// The folders that are searched for a top-level module, in order.
    pub(super) fn roots(&self) -> impl Iterator<Item = &str> {
        self.standard.iter().map(|it| &it.name).chain(&self.sites).map(String::as_str)
    }

    /// The root that holds `path`, and the top-level module that it is part of.
    pub(super) fn top_of<'p>(&self, path: &'p str) -> Option<(&str, &'p str)> {
        let within = self
            .roots()
            .filter_map(|root| Some((root, path.strip_prefix(root)?.strip_prefix('/')?)));
        let (root, rest) = within.max_by_key(|(root, _)| root.len())?;
        Some((root, rest.split(['/', '.']).next()?))
    }

    /// The distribution that is named after a top-level module, as `PyYAML` is after `yaml`.
    pub(super) fn release_of(&self, top: &str) -> Option<&Release> {
        let top = plain(top);
        let holding = || {
            self.releases
                .iter()
                .filter(|(name, _)| name.ends_with(&top) && !name.starts_with("types"))
        };
        self.releases
            .get(&top)
            .or_else(|| Some(holding().min_by_key(|(name, _)| (name.len(), *name))?.1))
    }
}
