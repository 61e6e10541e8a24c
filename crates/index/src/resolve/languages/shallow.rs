//! The languages whose names are matched by spelling. Only their imports are resolved.

use itertools::Itertools;
use sextant_facts::{Import, ImportKind};

use super::{Rules, file_names, normalise};
use crate::resolve::definition::Source;
use crate::resolve::{Module, Resolution, Resolver};

pub(super) static RULES: Rules =
    Rules { locate, import_names: |_, file| file_names(file, &["init"]), ..Rules::BY_NAME };

/// A path beside the importer, or else the one file whose path ends as the specifier does.
fn locate<'s>(resolver: &Resolver<'s>, source: Source<'s>, import: &Import) -> Resolution<'s> {
    let specifier = &source.facts[import.specifier];
    let path = if import.kind == ImportKind::File {
        specifier.to_owned()
    } else {
        specifier.replace(['.', '\\'], "/")
    };
    let beside = normalise(source.file.folder(), &path).and_then(|it| resolver.snapshot.file(&it));
    let ends_so = |whole: &str| {
        whole.strip_suffix(&path).is_some_and(|start| start.is_empty() || start.ends_with('/'))
    };
    let found = beside.or_else(|| {
        let kin = resolver.snapshot.files().filter(|it| it.language() == source.file.language());
        kin.filter(|it| {
            ends_so(it.path()) || it.path().rsplit_once('.').is_some_and(|(stem, _)| ends_so(stem))
        })
        .exactly_one()
        .ok()
    });
    found.map_or(Resolution::Unknown, |file| Resolution::Module(Module::File(file)))
}
