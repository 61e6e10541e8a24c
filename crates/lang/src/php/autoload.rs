//! The namespaces that `composer.json` says are the project's own, and their folders.

use itertools::Itertools;
use serde_json::Value;
use sextant_facts::MentionKind;
use sextant_index::tree::join;
use sextant_index::{Folder, Snapshot};
use sextant_resolve::Resolver;
use sextant_resolve::language::{manifests, normalise};

/// Each PSR-4 prefix, as names, with a folder that it stands for.
struct Prefixes(Vec<(Vec<String>, String)>);

fn prefixes(snapshot: &Snapshot<'_>) -> Prefixes {
    let mut all = Vec::new();
    for (home, text) in manifests(snapshot, "composer.json") {
        let Ok(manifest) = serde_json::from_str::<Value>(text) else { continue };
        let tables = ["autoload", "autoload-dev"].map(|key| manifest[key]["psr-4"].as_object());
        for (prefix, folders) in tables.into_iter().flatten().flatten() {
            let folders = folders.as_array().map_or(std::slice::from_ref(folders), Vec::as_slice);
            let folders = folders.iter().filter_map(|it| normalise(home, it.as_str()?));
            all.extend(folders.map(|folder| (steps(prefix).map(str::to_owned).collect(), folder)));
        }
    }
    Prefixes(all)
}

fn steps(namespace: &str) -> impl Iterator<Item = &str> {
    namespace.split(['\\', '.']).filter(|it| !it.is_empty())
}

/// The one folder from which the classes of a namespace are loaded. A library may share the
/// project's prefix, but then has a namespace of its own beneath it, for which there is no folder.
pub(super) fn folder_of<'s>(resolver: &Resolver<'s>, namespace: &str) -> Option<&'s Folder> {
    let (snapshot, wanted) = (resolver.snapshot, steps(namespace).collect_vec());
    let prefixes = snapshot.layout(|| prefixes(snapshot));
    let fits = |prefix: &[String]| {
        !wanted.is_empty() && wanted.get(..prefix.len()).is_some_and(|it| it == prefix)
    };
    let paths = prefixes.0.iter().filter(|(prefix, _)| fits(prefix)).map(|(prefix, root)| {
        wanted[prefix.len()..].iter().fold(root.clone(), |path, step| join(&path, step))
    });
    paths.unique().filter_map(|path| snapshot.folder(&path)).exactly_one().ok()
}

/// Whether the loader could come by a class in this folder, though no file of the tree declares it.
pub(super) fn may_load<'s>(resolver: &Resolver<'s>, folder: &'s Folder, name: &str) -> bool {
    let (snapshot, file_name) = (resolver.snapshot, format!("{name}.php"));
    let path = join(folder.path(), &file_name);
    // Names are the same in any case, and a file that is not read whole may hold anything.
    let may_hold_it = |file| {
        let source = resolver.source(file);
        !source.is_whole()
            || source
                .symbols()
                .any(|it| it.kind().is_type() && it.name().eq_ignore_ascii_case(name))
    };
    folder.files().filter(|it| it.name().eq_ignore_ascii_case(&file_name)).any(may_hold_it)
        || snapshot.may_exist(&path)
        || snapshot.is_unseen(&path)
        || snapshot.folder(&join(folder.path(), name)).is_some()
        || snapshot
            .files_spelling(name)
            .into_iter()
            .any(|it| snapshot.facts(it).has_mention(MentionKind::Declared, name))
}
