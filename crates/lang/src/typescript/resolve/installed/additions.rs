//! How a package can have more than its declarations say: others merge theirs into them, and
//! JavaScript is held to none.

use itertools::Itertools;
use sextant_facts::{Dialect, Flags, Kind, Reference};
use sextant_index::tree::join;
use sextant_index::{File, Folder, Snapshot};
use sextant_resolve::language::{SourceFile, Walk, ancestors};
use sextant_resolve::{Definition, Resolver, Searched};

use super::packages::Manifest;
use crate::typescript::narrowing::{Member, Provenance, provenance};
use crate::typescript::resolve::is_module;
use crate::typescript::resolve::settings::{Package, Packages};

pub(super) fn may_add<'s>(
    walk: &mut Walk<'_, 's>,
    from: SourceFile<'s>,
    used: &Reference,
    searched: Searched<'s>,
) -> bool {
    let (resolver, name) = (walk.resolver, &from.facts[used.name]);
    // A guard can make a value of any type. To look its function up from here might never end.
    if matches!(searched, Searched::Type(_))
        && provenance(&Member { facts: from.facts, name: used, definition: &|_| None })
            == Provenance::Narrowed
    {
        return true;
    }
    let (holders, mut paths) = match searched {
        Searched::Module(module) if module.is_library() => (Vec::new(), vec![module.path()]),
        Searched::InlineModule(module) => (vec![module], Vec::new()),
        Searched::Type(of) => (walk.types_behind(of), Vec::new()),
        _ => return false,
    };
    paths.extend(holders.iter().filter(|it| it.file.is_library()).map(|it| it.file.path()));
    if paths.is_empty() {
        return false;
    }
    let libraries = resolver.snapshot.libraries();
    let homes = paths.iter().filter_map(|path| Manifest::around(libraries, path)).collect_vec();
    let homes = homes.iter().filter_map(|it| it.package()).unique_by(|it| &it.folder).collect_vec();
    if !is_checked(from.file) {
        // What runs is the package's code, whatever its declarations leave out.
        let files = libraries.beneath(homes.iter().map(|it| it.folder.clone()));
        let code = files.map(|all| {
            all.into_iter().filter(|it| it.dialect() == Dialect::JavaScript).collect_vec()
        });
        return matches!(searched, Searched::Type(_))
            || homes.iter().any(|it| it.name().starts_with("@types/"))
            || code
                .is_none_or(|code| code.is_empty() || !libraries.holding(code, name).is_empty())
            || resolver.snapshot.files_using(name).into_iter().any(|file| file != from.file);
    }
    let names = homes.iter().map(|it| it.name().trim_start_matches("@types/")).collect_vec();
    let is_related = |package: &Package| {
        let text = libraries.read(&join(&package.folder, "package.json")).unwrap_or_default();
        package.name().starts_with("@types/")
            || names.iter().any(|name| text.contains(&format!("{name}\"")))
    };
    let Some(files) = declaring(resolver.snapshot, from.file, &homes, is_related, name) else {
        return true;
    };
    let merges = |it: Definition<'s>| {
        let owner = it.parent().filter(|_| it.kind() != Kind::Parameter);
        // What another module declares for itself is apart, as a copy for an older compiler is.
        let can_merge = |owner: Definition<'s>| {
            std::iter::successors(Some(owner), |it| it.parent()).any(is_block)
                || !is_module(owner.facts)
                || paths.contains(&owner.file.path())
        };
        let is_namesake = |owner: Definition<'s>| {
            holders.iter().any(|holder| {
                holder.name().trim_start_matches("node:")
                    == owner.name().trim_start_matches("node:")
            })
        };
        owner.is_some_and(|owner| (is_namesake(owner) && can_merge(owner)) || (is_block(owner) && !matches!(searched, Searched::Type(_))))
            // A block may give a type a new base, and with it any member.
            || (matches!(searched, Searched::Type(_)) && extends_in_block(it.source(), &holders))
    };
    let own = resolver.snapshot.files_defining(name).into_iter();
    files.into_iter().chain(own).any(|file| resolver.source(file).named(name).any(merges))
        || holders.iter().any(|&holder| is_merged_by_project(resolver, holder))
        || (matches!(searched, Searched::Type(_))
            && gains_a_base(resolver, from.file, &homes, is_related, &holders))
}

/// Whether the compiler holds a file to the declarations.
pub(super) fn is_checked(file: &File) -> bool {
    matches!(file.dialect(), Dialect::TypeScript | Dialect::Tsx | Dialect::TypeScriptDeclaration)
}

/// Whether a `declare module` or `declare global` in a file gives one of these types another base.
fn extends_in_block<'s>(source: SourceFile<'s>, holders: &[Definition<'s>]) -> bool {
    let mut namesakes =
        holders.iter().filter(|it| !it.name().is_empty()).flat_map(|it| source.named(it.name()));
    namesakes.any(|it| {
        !holders.contains(&it)
            && it.symbol().bases.len > 0
            && std::iter::successors(it.parent(), |it| it.parent()).any(is_block)
    })
}

fn is_merged_by_project<'s>(resolver: &Resolver<'s>, holder: Definition<'s>) -> bool {
    let files = resolver.snapshot.files_defining(holder.name());
    files.into_iter().any(|file| extends_in_block(resolver.source(file), &[holder]))
}

fn gains_a_base<'s>(
    resolver: &Resolver<'s>,
    from: &File,
    homes: &[&Package],
    is_related: impl Fn(&Package) -> bool,
    holders: &[Definition<'s>],
) -> bool {
    let mut names = holders
        .iter()
        .filter(|it| it.file.is_library())
        .map(|it| format!("interface {}", it.name()));
    names.any(|header| {
        let files = declaring(resolver.snapshot, from, homes, &is_related, &header);
        files.is_none_or(|all| {
            all.into_iter().any(|file| extends_in_block(resolver.source(file), holders))
        })
    })
}

/// The declarations that hold `text`: those of `homes`, and of the packages in reach of `from` that
/// are related to them. None if they are too many to search.
pub(super) fn declaring<'s>(
    snapshot: &'s Snapshot<'_>,
    from: &File,
    homes: &[&Package],
    is_related: impl Fn(&Package) -> bool,
    text: &str,
) -> Option<Vec<&'s File>> {
    let (libraries, packages) = (snapshot.libraries(), Packages::of(snapshot));
    let direct = packages.around(from.folder()).flat_map(Package::dependencies).map(str::to_owned);
    let types = ancestors(from.folder())
        .filter_map(|it| libraries.folder(&join(it, "node_modules/@types")));
    let types = types.flat_map(Folder::folders).map(|it| format!("@types/{}", it.name()));
    let installed = direct
        .chain(types)
        .unique()
        .filter_map(|name| Manifest::find(libraries, from.folder(), &name))
        .collect_vec();
    let related = installed.iter().filter_map(|it| it.package()).filter(|it| is_related(it));
    let mut files = Vec::new();
    for package in homes.iter().copied().chain(related).unique_by(|it| &it.folder) {
        let all = libraries.beneath([package.folder.clone()])?.into_iter();
        files.extend(all.filter(|it| it.dialect() == Dialect::TypeScriptDeclaration));
    }
    Some(libraries.holding(files, text))
}

/// `declare module` or `declare global`.
pub(super) fn is_block(it: Definition<'_>) -> bool {
    it.kind() == Kind::Module && it.has(Flags::UNSCOPED)
}
