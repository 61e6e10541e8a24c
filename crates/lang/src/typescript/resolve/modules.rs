//! From a specifier to a source file.

mod files;

use itertools::Itertools;
use sextant_facts::{Dialect, Import, ImportKind, Kind, NameId, ScopeId, Span};
use sextant_index::tree::{beneath, join, split};
use sextant_index::{File, Snapshot};
use sextant_resolve::language::{Located, SourceFile, Words, file_names, normalise};
use sextant_resolve::{Definition, Module, Resolver};

use self::files::{Lookup, is_typed};
use super::package_of;
use super::settings::{Alias, Aliases, Config, Configs, Projects};
use super::settings::{Package, Packages, Provider, Target};
use crate::candidates::best_fit;

/// Node takes these before any package of the same name.
pub(super) static BUILT_IN: Words = Words::new(
    "assert async_hooks buffer child_process cluster console constants crypto dgram \
     diagnostics_channel dns domain events fs http http2 https inspector module net os path \
     perf_hooks process punycode querystring readline repl stream string_decoder sys timers tls \
     trace_events tty url util v8 vm wasi worker_threads zlib",
);

pub(super) fn locate<'s>(
    resolver: &Resolver<'s>,
    source: SourceFile<'s>,
    import: &Import,
) -> Located<'s> {
    locate_as(resolver, source, import, &source.facts[import.specifier])
}

/// The file that `specifier` would lead to, if `from` imported it.
pub(crate) fn file_named<'s>(
    resolver: &Resolver<'s>,
    from: &'s File,
    specifier: &str,
) -> Option<&'s File> {
    let source = resolver.source(from);
    let written = source.facts.imports.iter().find(|it| source.facts[it.specifier] == *specifier);
    let made_up = Import {
        specifier: NameId::new(0),
        kind: ImportKind::Static,
        span: Span::default(),
        scope: ScopeId::FILE,
        is_optional: false,
    };
    match locate_as(resolver, source, written.unwrap_or(&made_up), specifier) {
        Located::Module(Module::File(file)) => Some(file),
        _ => None,
    }
}

/// How the `paths` of a file's projects could spell `path`, the shortest first.
pub(crate) fn aliases_for(snapshot: &Snapshot<'_>, from: &File, path: &str) -> Vec<String> {
    let configs = Configs::of(snapshot);
    let projects = configs.projects_of(snapshot, from);
    let entries = projects.configs.iter().flat_map(|it| it.paths.entries());
    let spelled = entries.flat_map(|(pattern, targets)| {
        targets.texts().filter_map(|target| {
            let start = normalise("", target.split_once('*')?.0)?;
            Some(pattern.replace('*', beneath(path, &start)?))
        })
    });
    spelled.sorted_by_key(String::len).collect()
}

fn locate_as<'s>(
    resolver: &Resolver<'s>,
    source: SourceFile<'s>,
    import: &Import,
    specifier: &str,
) -> Located<'s> {
    let snapshot = resolver.snapshot;
    if specifier.contains(['?', '!']) {
        // A bundler makes something else of the file.
        return Located::Unknown;
    }
    if specifier.starts_with("node:") {
        return Located::External;
    }
    let configs = Configs::of(snapshot);
    let projects = configs.projects_of(snapshot, source.file);
    let suffixes: Vec<_> =
        projects.configs.iter().flat_map(|it| it.module_suffixes.clone()).collect();
    let is_javascript = source.file.dialect() == Dialect::JavaScript;
    let lookup = Lookup { snapshot, is_javascript, suffixes: &suffixes };
    let request = Request { resolver, source, import, specifier, projects, lookup };
    match specifier.split('/').next() {
        Some("." | "..") => request.relative(),
        // A template's address is relative unless a loader serves it.
        _ if import.kind == ImportKind::File => match request.relative() {
            Located::Missing => Located::Unknown,
            found => found,
        },
        _ => request.named(),
    }
}

/// One import, and the settings under which it is read.
struct Request<'s, 'a> {
    resolver: &'a Resolver<'s>,
    source: SourceFile<'s>,
    import: &'a Import,
    specifier: &'a str,
    projects: Projects<'a>,
    lookup: Lookup<'s, 'a>,
}

impl<'s> Request<'s, '_> {
    fn best(&self, files: impl IntoIterator<Item = &'s File>) -> Option<Located<'s>> {
        let files: Vec<_> = files.into_iter().unique_by(|it| it.path()).collect();
        let file = best_fit(self.resolver, self.source, self.import, &files)?;
        Some(Located::Module(Module::File(file)))
    }

    fn relative(&self) -> Located<'s> {
        let (lookup, importer) = (self.lookup, self.source.file);
        let Some(path) = normalise(importer.folder(), self.specifier) else {
            return Located::Unknown;
        };
        let is_folder = self.specifier.ends_with(['/', '.']);
        let files = |path: &str| if is_folder { lookup.index(path) } else { lookup.files(path) };
        let mut found = files(&path);
        // A folder's manifest comes before its index.
        let is_package = found.first().is_none_or(|it| it.folder() == path)
            && lookup.snapshot.file(&join(&path, "package.json")).is_some();
        if is_package && let Some(package) = Packages::of(lookup.snapshot).at(&path) {
            let exported = package.exported(".").map(|it| self.choices(&it));
            found.extend(self.mains(package).into_iter().chain(exported.into_iter().flatten()));
        }
        if let Some(found) = self.best(found).or_else(|| self.best(lookup.source_of(&path))) {
            return found;
        }
        let merged = self.projects.configs.iter().flat_map(|config| {
            let rests = config.root_dirs.iter().filter_map(|root| beneath(&path, root));
            rests.flat_map(|rest| config.root_dirs.iter().map(move |root| join(root, rest)))
        });
        let places: Vec<_> = merged.chain([path.clone()]).collect();
        self.best(places.iter().flat_map(|it| files(it))).unwrap_or_else(|| {
            // An ES module's specifier is a URL, with escapes and a fragment.
            let is_supplied = is_package
                || self.specifier.contains(['#', '%'])
                || places.iter().any(|it| lookup.may_be_built(it, importer))
                || Packages::of(lookup.snapshot)
                    .around(importer.folder())
                    .any(|it| it.replaces(&path));
            if is_supplied { Located::Unknown } else { Located::Missing }
        })
    }

    fn named(&self) -> Located<'s> {
        let (specifier, folder) = (self.specifier, self.source.file.folder());
        if let Some(found) = self.best(self.projects.configs.iter().flat_map(|it| self.aliased(it)))
        {
            return found;
        }
        if let Some(located) = self.by_framework() {
            return located;
        }
        let packages = Packages::of(self.lookup.snapshot);
        if specifier.starts_with('#') {
            let target = packages.around(folder).next().and_then(|it| it.imported(specifier));
            return target.and_then(|it| self.best(self.choices(&it))).unwrap_or(Located::Unknown);
        }
        if BUILT_IN.contains(specifier) {
            return Located::External;
        }
        match packages.providing(self.lookup.snapshot, folder, specifier) {
            Provider::Local(package, subpath) => {
                self.in_package(package, &subpath).unwrap_or(Located::Unknown)
            }
            // Only an alias that no package could be called proves anything.
            Provider::Installed
                if !specifier.starts_with(['~', '$', '/']) && !specifier.starts_with("@/") =>
            {
                Located::External
            }
            Provider::Installed if self.is_dead_alias(&packages) => Located::Missing,
            Provider::Installed | Provider::Unknown => Located::Unknown,
        }
    }

    /// Where the alias of a framework or a bundler leads, if that can be told.
    fn by_framework(&self) -> Option<Located<'s>> {
        let (snapshot, importer) = (self.lookup.snapshot, self.source.file);
        let aliases = Aliases::of(snapshot);
        let fitting = aliases.around(snapshot, importer);
        let fitting: Vec<_> =
            fitting.filter_map(|(home, it)| Some((home, it, it.paths(self.specifier)?))).collect();
        let &(home, nearest, _) = fitting.first()?;
        let packages = Packages::of(snapshot);
        // A package inside the project may be built by settings that we do not know.
        let is_own = packages
            .around(importer.folder())
            .next()
            .is_none_or(|it| beneath(home, &it.folder).is_some() || home == it.folder);
        // A name that a package could bear may be swapped only for tests, or in one build.
        let is_sign =
            nearest.name.starts_with(['~', '$', '#']) || nearest.name.bytes().all(|it| it == b'@');
        let mut paths = fitting.iter().flat_map(|(.., paths)| paths);
        let found = paths.clone().map(|it| self.lookup.sources(it)).find(|it| !it.is_empty());
        if let Some(found) = self.best(found.unwrap_or_default()) {
            let is_required = |it: &Package| it.requirement(package_of(self.specifier)).is_some();
            let is_package = BUILT_IN.contains(self.specifier)
                || packages.around(importer.folder()).any(is_required);
            return (is_sign || !is_package).then_some(found);
        }
        let is_read = |(_, alias, _): &(_, &Alias, _)| {
            !alias.targets.is_empty()
                && alias.targets.iter().all(|it| snapshot.folder(it).is_some())
        };
        let is_dead = is_sign
            && is_own
            && fitting.iter().all(is_read)
            && self.projects.configs.iter().all(|it| it.paths.best_match(self.specifier).is_none())
            && !paths.any(|it| self.lookup.may_be_built(it, importer))
            && !is_declared(self.resolver, self.specifier, |_| true);
        is_dead.then_some(Located::Missing)
    }

    /// The files that one project's `paths` or `baseUrl` lead to.
    fn aliased(&self, config: &Config) -> Vec<&'s File> {
        let targets =
            config.paths.best_match(self.specifier).into_iter().flat_map(|(_, targets, star)| {
                targets.texts().filter_map(move |it| normalise("", &it.replace('*', star)))
            });
        let under_base = config.base_url.iter().filter_map(|it| normalise(it, self.specifier));
        let found = targets.map(|it| self.lookup.sources(&it));
        found
            .chain(under_base.map(|it| self.lookup.files(&it)))
            .find(|it| !it.is_empty())
            .unwrap_or_default()
    }

    /// Whether an alias surely applies, and nothing can stand where it leads.
    fn is_dead_alias(&self, packages: &Packages) -> bool {
        let (snapshot, importer) = (self.lookup.snapshot, self.source.file);
        let is_dead = |pattern: &str, target: &str, star: &str| {
            let home = split(target.split('*').next().unwrap_or(target)).0;
            let Some(path) = normalise("", &target.replace('*', star)) else { return false };
            // Under `~*`, `~icons/home` may be a plugin's, which only its own package declares.
            let may_be_plugins =
                pattern.split_once('*').is_some_and(|(start, _)| !start.ends_with('/'))
                    && packages.around(importer.folder()).any(Package::has_dependencies)
                    && star.split('/').next().is_some_and(|top| {
                        !top.is_empty() && snapshot.folder(&join(home, top)).is_none()
                    });
            // An alias to no folder at all is one that we misread, or that a build fills.
            snapshot.folder(home).is_some()
                && (self.projects.hold_it || beneath(importer.path(), home).is_some())
                && !may_be_plugins
                && !self.lookup.may_be_built(&path, importer)
                && packages.at(&path).is_none()
        };
        let aliases =
            self.projects.configs.iter().filter_map(|it| it.paths.best_match(self.specifier));
        let mut aliases = aliases.filter(|(pattern, ..)| !pattern.starts_with('*')).peekable();
        !self.specifier.starts_with(['$', '/'])
            && aliases.peek().is_some()
            && aliases.all(|(pattern, targets, star)| {
                targets.texts().next().is_some()
                    && targets.texts().all(|it| is_dead(pattern, it, star))
            })
            && !is_declared(self.resolver, self.specifier, |_| true)
    }

    fn in_package(&self, package: &Package, subpath: &str) -> Option<Located<'s>> {
        let listed = package.exported(subpath).and_then(|it| self.best(self.choices(&it)));
        let main = || self.best(self.mains(package).into_iter().filter(|_| subpath == "."));
        let usual = || {
            let paths =
                [subpath, &format!("src/{subpath}")].map(|it| normalise(&package.folder, it));
            let found: Vec<_> =
                paths.iter().flatten().flat_map(|it| self.lookup.sources(it)).collect();
            self.best(sources_first(found))
        };
        listed.or_else(main).or_else(usual)
    }

    fn mains(&self, package: &Package) -> Vec<&'s File> {
        sources_first(package.mains().iter().flat_map(|it| self.lookup.sources(it)).collect())
    }

    /// The files that a target may mean here. The compiler's conditions follow from its project,
    /// but nothing in the tree says where JavaScript will run.
    fn choices(&self, target: &Target<'_>) -> Vec<&'s File> {
        let is_javascript = self.lookup.is_javascript;
        let files = |paths: Vec<String>| paths.into_iter().flat_map(|it| self.lookup.sources(&it));
        let under = |loader: &str, is_node: bool, custom: &[String]| {
            files(target.chosen(&|key| match key {
                "source" => true,
                "types" => !is_javascript,
                "node" => is_node,
                _ => key == loader || custom.iter().any(|it| it == key),
            }))
        };
        let is_call = self.import.kind == ImportKind::Dynamic;
        let loaders = if is_call { ["require", "import"] } else { ["import", "require"] };
        let mut found = Vec::new();
        for config in &self.projects.configs {
            let platforms = config.is_for_node.map_or(vec![true, false], |it| vec![it]);
            for (loader, is_node) in loaders.into_iter().cartesian_product(platforms) {
                found.extend(under(loader, is_node, &config.custom_conditions));
            }
        }
        let is_unchecked = found.iter().all(|it| it.dialect() == Dialect::JavaScript);
        if is_unchecked || is_javascript || !self.projects.hold_it {
            found.extend(under(loaders[0], true, &[]).chain(files(target.all())));
        }
        found
    }
}

/// Whether a `declare module` answers to the specifier, outright or as `start*end`. One such as
/// `*.svg` only gives a type to files that must still be there.
pub(super) fn is_declared<'s>(
    resolver: &Resolver<'s>,
    specifier: &str,
    counts: impl Fn(Definition<'s>) -> bool,
) -> bool {
    let marks = specifier.match_indices(|c: char| c.is_ascii_punctuation());
    let cuts: Vec<_> = marks
        .flat_map(|(at, _)| [at, at + 1])
        .chain([specifier.len()])
        .filter(|&at| at > 0)
        .dedup()
        .collect();
    let patterns = cuts.iter().enumerate().flat_map(|(nth, &start)| {
        cuts[nth..].iter().map(move |&end| format!("{}*{}", &specifier[..start], &specifier[end..]))
    });
    patterns.chain([specifier.to_owned()]).any(|name| {
        let files = resolver.snapshot.files_defining(&name);
        files.into_iter().any(|it| {
            resolver.source(it).named(&name).any(|it| it.kind() == Kind::Module && counts(it))
        })
    })
}

/// A bundle that is committed beside its source must not hide what the source has lost.
fn sources_first(mut files: Vec<&File>) -> Vec<&File> {
    if files.iter().any(|it| is_typed(it)) {
        files.retain(|it| is_typed(it));
    }
    files
}

pub(super) fn import_names<'s>(resolver: &Resolver<'s>, file: &File) -> Vec<String> {
    let snapshot = resolver.snapshot;
    let (configs, packages) = (Configs::of(snapshot), Packages::of(snapshot));
    let lookup = Lookup { snapshot, is_javascript: false, suffixes: &[] };
    let leads_here = |path: &str| lookup.sources(path).contains(&file);
    let is_fixed = |pattern: &&String| !pattern.contains('*');
    let aliases = Aliases::of(snapshot);
    let aliases = aliases.around(snapshot, file).map(|(_, alias)| alias);
    let aliases = aliases.filter(|it| it.targets.iter().any(|it| leads_here(it)));
    let mut specifiers: Vec<_> = aliases.map(|it| it.name.as_str()).collect();
    for (pattern, targets) in configs.all(snapshot).into_iter().flat_map(|it| it.paths.entries()) {
        if is_fixed(&pattern) && targets.texts().any(leads_here) {
            specifiers.push(pattern.as_str());
        }
    }
    if let Some(package) = packages.around(file.folder()).next() {
        let offers = |target: Option<Target<'_>>| {
            target.is_some_and(|it| it.all().iter().any(|it| leads_here(it)))
        };
        let keys =
            ["exports", "imports"].into_iter().flat_map(|it| package.manifest.get(it).entries());
        let keys = keys.map(|(key, _)| key).filter(is_fixed);
        specifiers.extend(
            keys.filter(|it| offers(package.exported(it).or(package.imported(it))))
                .map(String::as_str),
        );
        if file.name().starts_with("index.")
            || offers(package.exported("."))
            || package.mains().iter().any(|it| leads_here(it))
        {
            specifiers.extend([package.name(), split(&package.folder).1]);
            specifiers.extend(packages.all().flat_map(|it| it.aliases_of(package)));
        }
    }
    let last_words =
        specifiers.into_iter().filter_map(|it| it.split(['/', '.']).rfind(|it| !it.is_empty()));
    file_names(file, &["index"]).into_iter().chain(last_words.map(str::to_owned)).collect()
}
