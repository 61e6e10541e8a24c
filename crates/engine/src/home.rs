//! The part of a monorepo in which the work began, which settles what a shared name means.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use sextant_index::{File, Folder, Snapshot};
use sextant_resolve::language::ancestors;
use sextant_resolve::{Conventions, Definition, Heir, Resolver, Use};

/// Of more definitions than this, none is picked by being used.
const MAX_TRIED: usize = 12;

/// The files that make a folder a package, besides the manifests that we read.
const PACKAGE_FILES: [&str; 9] = [
    "go.mod",
    "pom.xml",
    "build.gradle",
    "build.gradle.kts",
    "composer.json",
    "Gemfile",
    "Package.swift",
    "pubspec.yaml",
    "mix.exs",
];
const PACKAGE_ENDINGS: [&str; 2] = [".csproj", ".gemspec"];

pub(crate) struct Home<'s> {
    snapshot: &'s Snapshot<'s>,
    /// Its path from the root. It is empty at the root, where nothing is foreign.
    folder: &'s str,
}

/// How the definitions of one name stand to the working folder.
#[derive(Default)]
pub(crate) struct Namesakes<'s> {
    home: &'s str,
    /// Empty if nothing sets them apart.
    standings: HashMap<Definition<'s>, Standing<'s>>,
    /// The best standing in each package, in order, with the shortest name that tells it apart.
    packages: Vec<(Standing<'s>, &'s str)>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Standing<'s> {
    /// Lower is nearer.
    pub(crate) rank: usize,
    /// Code in the working folder means another.
    pub(crate) is_namesake: bool,
    package: &'s str,
    /// Another package has a definition with the same owner and name.
    has_twin: bool,
}

impl<'s> Home<'s> {
    /// The package that holds the working folder or, if that is the whole tree, the folder itself.
    pub(crate) fn of(snapshot: &'s Snapshot<'s>) -> Self {
        let working = snapshot.root().working_folder();
        let package = Some(package_around(snapshot, working)).filter(|it| !it.is_empty());
        Self { snapshot, folder: package.unwrap_or(working) }
    }

    pub(crate) fn holds(&self, file: &File) -> bool {
        is_inside(file.path(), self.folder)
    }

    /// Puts first the definitions that code here means: those made here or, failing that, those
    /// used here. The nearest packages come next. `uses` gives the uses of some definitions.
    pub(crate) fn sort(
        &self,
        resolver: &Resolver<'s>,
        found: &mut [Definition<'s>],
        uses: impl FnOnce(&[Definition<'s>]) -> Vec<Use<'s>>,
    ) -> Namesakes<'s> {
        if found.len() < 2 {
            return Namesakes::default();
        }
        let mut own: HashSet<_> = found.iter().copied().filter(|it| self.holds(it.file)).collect();
        if own.is_empty() && found.len() <= MAX_TRIED {
            let here = uses(found).into_iter().filter(|it| it.is_exact() && self.holds(it.file));
            own = here.map(|it| it.target).collect();
        }
        let is_namesake = |it: &Definition<'s>| !own.is_empty() && !own.contains(it);
        let mut by_folder = HashMap::new();
        let mut package = |it: &Definition<'s>| match it.file.folder() {
            folder if resolver.shares_module(it.file) => folder,
            folder => {
                *by_folder.entry(folder).or_insert_with(|| package_around(self.snapshot, folder))
            }
        };
        let working = self.snapshot.root().working_folder();
        found.sort_by_cached_key(|it| {
            (is_namesake(it), Reverse(shared_depth(package(it), working)))
        });
        let mut homes = HashMap::<_, HashSet<_>>::new();
        for definition in &*found {
            homes.entry(twin_key(*definition)).or_default().insert(package(definition));
        }
        let mut all = Namesakes { home: self.folder, ..Namesakes::default() };
        let mut ranks = HashMap::new();
        for definition in &*found {
            let (package, is_namesake) = (package(definition), is_namesake(definition));
            let has_twin = homes[&twin_key(*definition)].len() > 1;
            let next = ranks.len();
            let rank = *ranks.entry((is_namesake, has_twin.then_some(package))).or_insert(next);
            let standing = Standing { rank, is_namesake, package, has_twin };
            all.standings.insert(*definition, standing);
            all.packages.extend((rank == next && has_twin).then_some((standing, package)));
        }
        let paths: Vec<_> = all.packages.iter().map(|it| it.1).collect();
        all.packages.iter_mut().for_each(|(_, name)| *name = shortest_name(name, &paths));
        all
    }

    pub(crate) fn namesake_note(&self) -> String {
        format!("namesake, not {}'s", self.folder)
    }
}

impl<'s> Namesakes<'s> {
    pub(crate) fn of(&self, definition: Definition<'s>) -> Standing<'s> {
        self.standings.get(&definition).copied().unwrap_or_default()
    }

    pub(crate) fn of_heir(&self, heir: &Heir<'s>) -> Standing<'s> {
        heir.base.map(|base| self.of(base)).unwrap_or_default()
    }

    /// That of what a use means. A guess is taken to mean what its own package defines.
    pub(crate) fn of_use(&self, site: &Use<'s>) -> Standing<'s> {
        if site.is_exact() || site.via.is_some() {
            return self.of(site.target);
        }
        let around = self.packages.iter().filter(|(it, _)| is_inside(site.file.path(), it.package));
        let guess = match around.max_by_key(|(it, _)| it.package.len()) {
            _ if is_inside(site.file.path(), self.home) && !self.home.is_empty() => {
                Standing::default()
            }
            Some(&(standing, _)) => standing,
            None => Standing { is_namesake: false, ..self.of(site.target) },
        };
        Standing { has_twin: false, ..guess }
    }

    /// Says which package is meant, where another has a twin, unless it is the working folder's.
    pub(crate) fn note(&self, standing: Standing<'s>) -> Option<String> {
        let package = standing.package().filter(|&it| self.home.is_empty() || it != self.home)?;
        let (_, name) = self.packages.iter().find(|(it, _)| it.rank == standing.rank)?;
        Some(format!("of {}", if package.is_empty() { "the root" } else { name }))
    }
}

impl<'s> Standing<'s> {
    /// Its package, where another has a twin.
    pub(crate) fn package(self) -> Option<&'s str> {
        self.has_twin.then_some(self.package)
    }
}

fn twin_key(definition: Definition<'_>) -> (Option<&str>, &str) {
    (definition.owner().map(Definition::name), definition.name())
}

/// The nearest package at or above a folder; the root if there is none.
fn package_around<'s>(snapshot: &Snapshot<'_>, folder: &'s str) -> &'s str {
    let is_package = |folder: &Folder| {
        let manifests = Conventions::all().flat_map(|(_, it)| it.manifests).map(|it| it.name);
        manifests.chain(PACKAGE_FILES).any(|name| folder.file(name).is_some())
            || folder.files().any(|it| PACKAGE_ENDINGS.iter().any(|end| it.name().ends_with(end)))
    };
    let mut above = ancestors(folder).filter(|it| !it.is_empty());
    above.find(|it| snapshot.folder(it).is_some_and(is_package)).unwrap_or_default()
}

fn is_inside(path: &str, folder: &str) -> bool {
    folder.is_empty() || path.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/'))
}

/// How many folders two paths start with in common.
fn shared_depth(one: &str, other: &str) -> usize {
    let pairs = one.split_terminator('/').zip(other.split_terminator('/'));
    pairs.take_while(|(one, other)| one == other).count()
}

/// The fewest last folders of a path in which none of the others ends.
fn shortest_name<'s>(path: &'s str, all: &[&str]) -> &'s str {
    let is_shared = |end: &str| {
        let mut starts = all.iter().filter(|&&it| it != path).filter_map(|it| it.strip_suffix(end));
        starts.any(|start| start.is_empty() || start.ends_with('/'))
    };
    let mut ends = path.rmatch_indices('/').map(|(slash, _)| &path[slash + 1..]);
    ends.find(|end| !is_shared(end)).unwrap_or(path)
}
