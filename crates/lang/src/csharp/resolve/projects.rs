//! The projects of a tree: which files each compiles, and what its code can see.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use sextant_index::{File, Snapshot};
use sextant_resolve::language::ancestors;
use smallvec::SmallVec;

use super::generators::{MARKUP, has_inputs};
use super::msbuild::{Evaluated, Item};
use super::packages::is_self_contained;
use crate::globs;

/// What each SDK imports, where `ImplicitUsings` is on. All import those of the first.
const IMPLICIT_USINGS: [(&str, &str); 4] = [
    (
        "",
        "System System.Collections.Generic System.IO System.Linq System.Net.Http System.Threading \
         System.Threading.Tasks",
    ),
    (
        ".Web",
        "System.Net.Http.Json Microsoft.AspNetCore.Builder Microsoft.AspNetCore.Hosting \
         Microsoft.AspNetCore.Http Microsoft.AspNetCore.Routing Microsoft.Extensions.Configuration \
         Microsoft.Extensions.DependencyInjection Microsoft.Extensions.Hosting \
         Microsoft.Extensions.Logging",
    ),
    (
        ".Worker",
        "Microsoft.Extensions.Configuration Microsoft.Extensions.DependencyInjection \
         Microsoft.Extensions.Hosting Microsoft.Extensions.Logging",
    ),
    (
        ".BlazorWebAssembly",
        "Microsoft.Extensions.Configuration Microsoft.Extensions.DependencyInjection \
         Microsoft.Extensions.Logging",
    ),
];

/// A `using` that a project file gives to all its sources.
pub(in crate::csharp) struct Using {
    pub(in crate::csharp) path: String,
    pub(in crate::csharp) alias: Option<String>,
    pub(in crate::csharp) is_static: bool,
}

pub(in crate::csharp) struct Project {
    pub(in crate::csharp) folder: String,
    pub(in crate::csharp) usings: Vec<Using>,
    settings: Evaluated,
    /// It takes the sources under its folder without their being listed.
    takes_folder: bool,
    /// Patterns from the root, in order, and whether each adds files or takes them away.
    sources: Vec<(String, bool)>,
    /// Itself and the projects that it references, directly or not.
    reach: FxHashSet<usize>,
    /// It references a project, or compiles a file, that could not be found.
    has_lost_parts: bool,
    /// Neither it nor any project that it reaches has a library but the standard one.
    is_self_contained: bool,
}

impl Project {
    fn new(snapshot: &Snapshot<'_>, file: &File) -> Self {
        let settings = Evaluated::of(snapshot, file);
        let is_off = |name| settings.values(name).any(|it| it.eq_ignore_ascii_case("false"));
        let takes_folder = !(settings.sdks.is_empty()
            || is_off("enabledefaultcompileitems")
            || is_off("enabledefaultitems"))
            || settings.is_incomplete;
        let (mut sources, mut has_lost_parts) = (Vec::new(), settings.is_incomplete);
        for item in settings.items.iter().filter(|it| it.kind == "Compile") {
            match settings.path(&item.value) {
                _ if item.is_removal && item.is_conditional => {}
                Some(pattern) => {
                    let is_one = !item.is_removal && !pattern.contains('*');
                    has_lost_parts |= is_one && snapshot.file(&pattern).is_none();
                    sources.push((pattern, !item.is_removal));
                }
                None => has_lost_parts |= !item.is_removal,
            }
        }
        let (folder, usings) = (file.folder().to_owned(), usings(&settings));
        let (reach, is_self_contained) = (FxHashSet::default(), is_self_contained(&settings));
        Self {
            folder,
            usings,
            settings,
            takes_folder,
            sources,
            reach,
            has_lost_parts,
            is_self_contained,
        }
    }

    fn items(&self, kind: &str) -> impl Iterator<Item = &Item> {
        self.settings.items.iter().filter(move |it| it.kind == kind && !it.is_removal)
    }

    fn compiles(&self, path: &str, is_beneath: bool) -> bool {
        let last = self.sources.iter().rfind(|(pattern, _)| globs::fits(pattern, path));
        last.map_or(is_beneath && self.takes_folder, |(_, is_added)| *is_added)
    }
}

fn usings(settings: &Evaluated) -> Vec<Using> {
    let is_on = settings.values("implicitusings").any(|it| matches!(it, "enable" | "true"));
    let has_sdk = |end: &str| is_on && settings.sdks.iter().any(|sdk| sdk.ends_with(end));
    let implicit = IMPLICIT_USINGS.iter().filter(|it| has_sdk(it.0)).flat_map(|it| it.1.split(' '));
    let mut all: Vec<_> =
        implicit.map(|path| Using { path: path.into(), alias: None, is_static: false }).collect();
    for item in settings.items.iter().filter(|it| it.kind == "Using") {
        if !item.is_removal {
            let is_static =
                item.metadata("Static").is_some_and(|it| it.eq_ignore_ascii_case("true"));
            let alias = item.metadata("Alias").map(str::to_owned);
            all.push(Using { path: item.value.clone(), alias, is_static });
        } else if !item.is_conditional {
            all.retain(|using| using.path != item.value);
        }
    }
    all
}

pub(in crate::csharp) struct Projects {
    all: Vec<Project>,
    /// For each source file, the projects that compile it.
    owners: FxHashMap<String, SmallVec<[usize; 2]>>,
    /// The names of the files that become parts of classes, up to their first dot.
    markup: FxHashSet<String>,
}

impl Projects {
    pub(in crate::csharp) fn of(snapshot: &Snapshot<'_>) -> Arc<Self> {
        snapshot.layout(|| {
            let files: Vec<_> =
                snapshot.files().filter(|it| it.name().ends_with(".csproj")).collect();
            let mut all: Vec<_> = files.iter().map(|file| Project::new(snapshot, file)).collect();
            link(&mut all, &files);
            let owners = owners(snapshot, &all);
            let names = snapshot.files().map(File::name);
            let markup = names.filter(|name| MARKUP.iter().any(|end| name.ends_with(end)));
            let markup = markup.filter_map(|it| Some(it.split_once('.')?.0.to_owned())).collect();
            Self { all, owners, markup }
        })
    }

    fn owners_of(&self, file: &File) -> &[usize] {
        self.owners.get(file.path()).map_or(&[], |owners| owners)
    }

    /// The projects that compile a file.
    pub(in crate::csharp) fn compiling(&self, file: &File) -> impl Iterator<Item = &Project> {
        self.owners_of(file).iter().map(|&index| &self.all[index])
    }

    /// Whether any build takes in a file. Where there is no project file, an editor may write one.
    pub(in crate::csharp) fn is_compiled(&self, file: &File) -> bool {
        self.all.is_empty() || !self.owners_of(file).is_empty()
    }

    /// Whether some build of a file has only the tree's code and the standard library.
    pub(in crate::csharp) fn is_self_contained(&self, file: &File) -> bool {
        self.compiling(file).any(|it| it.is_self_contained)
    }

    /// Whether a page, a view or a file of resources bears the name of a class.
    pub(super) fn has_markup(&self, class: &str) -> bool {
        self.markup.contains(class)
    }

    /// Whether a file's build may make sources that no attribute or markup asks for.
    pub(super) fn may_generate(&self, file: &File) -> bool {
        self.owners_of(file).is_empty()
            || self.compiling(file).any(|it| it.has_lost_parts || has_inputs(&it.settings))
    }

    /// Whether a file may be compiled with sources that are ignored, or too large to read.
    pub(super) fn has_unread_sources(&self, snapshot: &Snapshot<'_>, file: &File) -> bool {
        let hides_some = |folder: &str| {
            let mut files = snapshot.folder(folder).into_iter().flat_map(|it| it.files());
            files.any(|it| it.skip().is_some() && may_hold_source(it.name()))
                || snapshot.unindexed_names(folder).any(|it| may_hold_source(&it))
        };
        self.compiling(file).map(|it| it.folder.as_str()).chain([file.folder()]).any(hides_some)
    }

    /// Whether a package that a file is built with may have types in the namespaces around `name`,
    /// as `Shop.Core` has around `Shop.Plugin`.
    pub(in crate::csharp) fn may_share_namespace(&self, file: &File, name: &str) -> bool {
        let root = |name: &'_ str| name.split('.').next().map(str::to_lowercase);
        let reached = self.compiling(file).flat_map(|it| &it.reach).map(|&it| &self.all[it]);
        let mut packages =
            reached.flat_map(|it| it.items("PackageReference").chain(it.items("Reference")));
        self.owners_of(file).is_empty() || packages.any(|it| root(&it.value) == root(name))
    }

    /// Whether two files are compiled together. Files of no project are taken to be.
    pub(in crate::csharp) fn are_together(&self, one: &File, other: &File) -> bool {
        let (ours, theirs) = (self.owners_of(one), self.owners_of(other));
        ours == theirs || ours.iter().any(|it| theirs.contains(it))
    }

    /// Whether code in `from` may use what `to` declares. Where a project does not say, it may.
    pub(in crate::csharp) fn sees(&self, from: &File, to: &File) -> bool {
        let theirs = self.owners_of(to);
        let reaches =
            |it: &Project| it.has_lost_parts || theirs.iter().any(|one| it.reach.contains(one));
        self.owners_of(from).is_empty() || self.compiling(from).any(reaches)
    }
}

/// Whether an entry of a folder is a source, or a folder of generated ones.
pub(in crate::csharp) fn may_hold_source(name: &str) -> bool {
    name.ends_with(".cs") || name.contains("enerated")
}

/// Follows the references between projects.
fn link(all: &mut [Project], files: &[&File]) {
    // Paths are written on systems that mind no case.
    let index = |key: fn(&File) -> &str| -> FxHashMap<_, _> {
        files.iter().map(|file| key(file).to_lowercase()).zip(0..).collect()
    };
    let (by_path, by_name) = (index(File::path), index(|it| it.name().trim_end_matches(".csproj")));
    let mut direct = Vec::new();
    for project in all.iter_mut() {
        let find = |item: &Item| by_path.get(&project.settings.path(&item.value)?.to_lowercase());
        let listed: Vec<Option<&usize>> = project.items("ProjectReference").map(find).collect();
        // A project's output may be referenced as a library.
        let built = project.items("Reference").map(|it| by_name.get(&it.value.to_lowercase()));
        direct.push(listed.iter().copied().chain(built).flatten().copied().collect::<Vec<_>>());
        project.has_lost_parts |= listed.contains(&None);
    }
    let own: Vec<_> = all.iter().map(|it| (it.has_lost_parts, it.is_self_contained)).collect();
    for (index, project) in all.iter_mut().enumerate() {
        let mut pending: Vec<usize> = vec![index];
        while let Some(next) = pending.pop() {
            if project.reach.insert(next) {
                pending.extend(&direct[next]);
                let (has_lost_parts, is_self_contained) = own[next];
                project.has_lost_parts |= has_lost_parts;
                project.is_self_contained &= is_self_contained && !has_lost_parts;
            }
        }
    }
}

fn owners(snapshot: &Snapshot<'_>, all: &[Project]) -> FxHashMap<String, SmallVec<[usize; 2]>> {
    // Each project, under the folders from which it may take a file.
    let mut takers = FxHashMap::<&str, SmallVec<[usize; 2]>>::default();
    for (index, project) in all.iter().enumerate() {
        let added = project.sources.iter().filter(|it| it.1);
        let fixed = added.map(|(pattern, _)| pattern.split(['*', '?']).next().unwrap_or_default());
        let folders = fixed.map(|it| sextant_index::tree::split(it).0);
        for folder in folders.chain([project.folder.as_str()]) {
            let list = takers.entry(folder).or_default();
            if list.last() != Some(&index) {
                list.push(index);
            }
        }
    }
    let owners = |file: &File| {
        let near = ancestors(file.folder()).filter_map(|it| takers.get(it)).flatten().copied();
        let mut owners: SmallVec<[usize; 2]> = near.collect();
        owners.sort_unstable();
        owners.dedup();
        owners.retain(|&mut index| {
            let is_beneath = ancestors(file.folder()).any(|it| it == all[index].folder);
            all[index].compiles(file.path(), is_beneath)
        });
        (file.path().to_owned(), owners)
    };
    snapshot.files().filter(|it| it.name().ends_with(".cs")).map(owners).collect()
}
