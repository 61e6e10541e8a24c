//! How a library's module, class or function can be other than its own source says.

use itertools::Itertools;
use sextant_facts::{
    Call, Dialect, Expr, Flags, ImportKind, Kind, MentionKind, Node, Origin, Reference,
    ReferenceId, Role,
};
use sextant_index::tree::join;
use sextant_index::{File, Folder};
use sextant_resolve::language::{SourceFile, Walk};
use sextant_resolve::{Definition, Resolution, Resolver, Searched, is_test_path};

use super::environment::Environment;

/// How many steps lead back from a value to where it was made, at most.
const MAX_STEPS: usize = 16;
/// Where Python and its libraries say which release they are.
const VERSIONS: [&str; 5] =
    ["version_info", "hexversion", "python_version_tuple", "__version__", "VERSION"];

pub(super) fn may_add<'s>(
    walk: &mut Walk<'_, 's>,
    from: SourceFile<'s>,
    used: &Reference,
    searched: Searched<'s>,
) -> bool {
    let (resolver, name) = (walk.resolver, &from.facts[used.name]);
    // Stubs, proxies and patches have private names, and some that are for the type checker alone.
    let is_unpromised = name.starts_with('_')
        || matches!(used.origin, Origin::Member(Expr::Module(id)) if from.facts[id].kind == ImportKind::TypeOnly);
    match searched {
        _ if is_unpromised || follows_version_test(from, used) => true,
        Searched::Module(module) if module.is_library() => {
            let is_listed = |it: SourceFile<'s>| {
                it.file.path() == module.path() && it.facts.has_mention(MentionKind::Quoted, name)
            };
            let is_put_in_module = |it: SourceFile<'s>| {
                let on_import = |base| matches!(base, Expr::Reference(id) if is_imported(it, id));
                writes(it, name).any(on_import)
            };
            naming(resolver, &[module.path()], name)
                .is_none_or(|all| all.into_iter().any(|it| is_listed(it) || is_put_in_module(it)))
        }
        Searched::Type(of) => {
            let types = walk.types_behind(of);
            let homes = types
                .iter()
                .filter(|it| it.file.is_library())
                .map(|it| it.file.path())
                .collect_vec();
            if homes.is_empty() {
                return false;
            }
            // Mixins and the subclasses in other projects are for the project's own rules to weigh.
            let is_plain = of.file.is_library()
                && types
                    .iter()
                    .all(|it| it.file.dialect() == Dialect::Python && !it.has(Flags::CONDITIONAL))
                && is_traceable(resolver, from, used, Trust::Annotations);
            let Some(files) = is_plain.then(|| naming(resolver, &homes, name)).flatten() else {
                return true;
            };
            // An annotation may name one of several classes that a library can give.
            let may_be_other = resolver.has_allocator(of)
                || !is_traceable(resolver, from, used, Trust::Constructors);
            if types.iter().map(|it| it.source()).unique().any(sets_by_reflection) {
                return true;
            }
            files.into_iter().any(|it| {
                let is_home = homes.contains(&it.file.path());
                writes(it, name).any(|base| !is_receiver(it, base))
                    || (is_home && it.facts.has_mention(MentionKind::Quoted, name))
                    || owners(it, name)
                        .any(|other| may_be_other || walk.types_behind(other).contains(&of))
            })
        }
        _ => false,
    }
}

pub(super) fn holds_to_signature<'s>(
    walk: &mut Walk<'_, 's>,
    from: SourceFile<'s>,
    callee: &Reference,
    function: Definition<'s>,
) -> bool {
    let (resolver, name) = (walk.resolver, function.name());
    // A fallback stands in for a compiled function, and a later `import *` may replace any.
    let is_final = function.file.dialect() == Dialect::Python
        && !function.has(Flags::CONDITIONAL)
        && function.facts.globs.iter().all(|glob| matches!(glob.source, Expr::Module(id) if function.facts[id].span.start < function.symbol().at));
    let Some(files) = (is_final
        && !follows_version_test(from, callee)
        && is_traceable(resolver, from, callee, Trust::Annotations))
    .then(|| naming(resolver, &[function.file.path()], name))
    .flatten() else {
        return false;
    };
    let class = function.owner().filter(|_| name != "__init__");
    !files.into_iter().any(|it| {
        let overrides = |other| {
            Some(other) != class
                && class.is_some_and(|class| walk.types_behind(other).contains(&class))
        };
        (name != "__init__" && writes(it, name).next().is_some()) || owners(it, name).any(overrides)
    })
}

/// Whether the statement, function or class around a use asks which release is running.
fn follows_version_test(from: SourceFile<'_>, used: &Reference) -> bool {
    let facts = from.facts;
    let outermost = facts.symbols_around(used.at).map(|it| it.1).max_by_key(|it| it.span.len());
    let around =
        outermost.map(|it| it.span).or_else(|| facts.lines.span(facts.lines.line_of(used.at)));
    let mut others =
        facts.references.iter().filter(|it| around.is_some_and(|span| span.contains(it.at)));
    others.any(|it| VERSIONS.contains(&&facts[it.name]))
}

/// The files that may hold `name`: in the project, in the packages of `paths`, and in their plugins.
/// None if they are too many to search.
fn naming<'s>(resolver: &Resolver<'s>, paths: &[&str], name: &str) -> Option<Vec<SourceFile<'s>>> {
    let (snapshot, mut places) = (resolver.snapshot, Vec::new());
    for path in paths {
        let environment = Environment::around(snapshot, path)?;
        let (root, top) = environment.top_of(path)?;
        let (folder, plugin) = (snapshot.libraries().folder(root)?, format!("{top}_"));
        let entries = folder.folders().map(Folder::name).chain(folder.files().map(File::name));
        let is_part = |it: &&str| {
            it.strip_suffix(".py").unwrap_or(it) == top
                || (it.starts_with(&plugin) && !it.contains('-'))
        };
        places.extend(entries.filter(is_part).map(|it| join(root, it)));
    }
    let mut files = snapshot.libraries().beneath(places.into_iter().unique())?;
    files.retain(|it| it.dialect() == Dialect::Python && !it.path().contains("/tests/"));
    let own = snapshot.files_using(name).into_iter().chain(snapshot.files_defining(name));
    let all = snapshot
        .libraries()
        .holding(files, name)
        .into_iter()
        .chain(own.filter(|it| it.dialect() == Dialect::Python));
    Some(all.map(|file| resolver.source(file)).collect())
}

/// The values on which a file sets a member of this name.
fn writes<'s>(source: SourceFile<'s>, name: &str) -> impl Iterator<Item = Expr> + use<'s> {
    let name = source.facts.names.find(name);
    source.facts.references.iter().filter_map(move |it| match it.origin {
        Origin::Member(base) if it.role == Role::Write && Some(it.name) == name => Some(base),
        _ => None,
    })
}

/// Whether a file sets attributes by name on some value that it is handed.
fn sets_by_reflection(source: SourceFile<'_>) -> bool {
    let facts = source.facts;
    let is_setter =
        |call: &&Call| facts.called(call).is_some_and(|it| facts[facts[it].name] == *"setattr");
    facts
        .calls
        .iter()
        .filter(is_setter)
        .any(|call| facts[call.arguments].first().is_none_or(|&it| !is_receiver(source, it)))
}

/// The classes of a file that have a member of this name.
fn owners<'s>(
    source: SourceFile<'s>,
    name: &str,
) -> impl Iterator<Item = Definition<'s>> + use<'s> {
    source.named(name).filter_map(Definition::owner)
}

fn is_receiver(source: SourceFile<'_>, value: Expr) -> bool {
    let is_self = |id| source.definition(id).has(Flags::RECEIVER);
    matches!(value, Expr::Reference(id) if matches!(source.facts[id].origin, Origin::Bound(it) if is_self(it)))
}

fn is_imported(source: SourceFile<'_>, id: ReferenceId) -> bool {
    match source.facts[id].origin {
        Origin::Bound(symbol) => source.facts[symbol].kind == Kind::Import,
        Origin::Member(Expr::Reference(base)) => is_imported(source, base),
        _ => false,
    }
}

/// Whether the type of what a member is taken from follows from constructors and annotations alone.
/// A class's attribute does not, as a framework may put something else in its place.
fn is_traceable<'s>(
    resolver: &Resolver<'s>,
    source: SourceFile<'s>,
    used: &Reference,
    trust: Trust,
) -> bool {
    // A value that is passed in may have been given more attributes, or may be a mock.
    let is_call = used.role == Role::Call && !is_test_path(source.file.path());
    let trust = if is_call && trust == Trust::Annotations { Trust::Parameters } else { trust };
    let Origin::Member(base) = used.origin else { return true };
    Trace { resolver, trust }.value(source, base, 0)
}

/// What may say of which type a value is. Each case takes in those before it.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Trust {
    Constructors,
    Annotations,
    Parameters,
}

struct Trace<'r, 's> {
    resolver: &'r Resolver<'s>,
    trust: Trust,
}

impl<'s> Trace<'_, 's> {
    fn value(&self, source: SourceFile<'s>, expr: Expr, steps: usize) -> bool {
        let (facts, steps) = (source.facts, steps + 1);
        match expr {
            _ if steps > MAX_STEPS => false,
            Expr::Module(_) => true,
            Expr::Call(id) => self.value(source, facts[id].callee, steps),
            Expr::Node(id) => match facts[id] {
                Node::Instance(_) => self.trust >= Trust::Annotations,
                Node::Entered(inner) | Node::Awaited(inner) => self.value(source, inner, steps),
                _ => false,
            },
            Expr::Reference(id) => {
                let is_base_sure = match facts[id].origin {
                    Origin::Member(base) => {
                        is_receiver(source, base) || self.value(source, base, steps)
                    }
                    _ => true,
                };
                is_base_sure
                    && !facts.has_mention(MentionKind::Narrowed, &facts[facts[id].name])
                    && match self.resolver.reference(source.file, id) {
                        Resolution::Module(_) => true,
                        Resolution::Found(found) => self.definition(found, steps),
                        _ => false,
                    }
            }
            _ => false,
        }
    }

    fn definition(&self, found: Definition<'s>, steps: usize) -> bool {
        let is_bound_once = || found.bindings().count() == 1;
        match found.kind() {
            Kind::Class => is_bound_once(),
            Kind::Function | Kind::Method => {
                self.trust >= Trust::Annotations
                    && found.has(Flags::ANNOTATED)
                    && !found.has(Flags::DECORATED)
                    && is_bound_once()
            }
            Kind::Parameter => {
                self.trust == Trust::Parameters && found.has(Flags::ANNOTATED) && is_bound_once()
            }
            Kind::Field if !found.has(Flags::ASSIGNED_MEMBER) => false,
            Kind::Field | Kind::Variable | Kind::Constant => {
                is_bound_once() && self.value(found.source(), found.symbol().value, steps)
            }
            _ => false,
        }
    }
}
